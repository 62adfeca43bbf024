//! A table's change as writes to the disk.

use rollbook_protocol::record::Record;

use crate::store::disk::{Disk, Write};
use crate::store::{Change, StoreError, TableMeta, layout, weight};

const RUN_BYTES: usize = 16 * 1024;

pub(super) fn lay_out(
    disk: &dyn Disk,
    change: &Change,
    writes: &mut Vec<Write>,
) -> Result<(), StoreError> {
    let table = change.table;
    if let (true, Some(first), Some(last)) =
        (change.repack, change.records.first(), change.records.last())
    {
        layout::remove(
            disk,
            writes,
            &layout::run(table, first.seq),
            &layout::run(table, last.seq),
        )?;
    }
    let mut rest = change.records.as_slice();
    while !rest.is_empty() {
        let (run, later) = rest.split_at(run_length(rest));
        layout::put(writes, &layout::run(table, run[run.len() - 1].seq), run);
        rest = later;
    }
    for stored in &change.chat {
        let key = layout::chat(table, stored.message.cursor);
        if stored.message.text.is_none() {
            layout::remove(disk, writes, &key, &key)?;
        }
        layout::put(writes, &key, stored);
    }
    let Some(meta) = &change.meta else { return Ok(()) };
    let key = layout::meta(table);
    // Damaged metadata must not fail the whole group. It leaves at worst a needless waking.
    let old: Option<TableMeta> = match layout::get(disk, &key) {
        Err(StoreError::Damaged(_)) => None,
        read => read?,
    };
    let old_wake = old.as_ref().and_then(|old| old.wake).map(|wake| layout::wake(wake, table));
    let old_listing = old.as_ref().and_then(|old| old.listing.as_ref()).map(layout::listing);
    for outdated in [old_wake, old_listing, old.map(|_| key.clone())].into_iter().flatten() {
        layout::remove(disk, writes, &outdated, &outdated)?;
    }
    layout::put(writes, &key, meta);
    if let Some(wake) = meta.wake {
        layout::put(writes, &layout::wake(wake, table), &());
    }
    if let Some(listing) = &meta.listing {
        layout::put(writes, &layout::listing(listing), listing);
    }
    Ok(())
}

/// How many of these records go into the next run: at least one.
fn run_length(records: &[Record]) -> usize {
    let mut bytes = 0;
    let fitting = records.iter().take_while(|record| {
        bytes += weight(record);
        bytes <= RUN_BYTES
    });
    fitting.count().max(1)
}
