//! The set-ups of a channel's latest tables.

use rollbook_client::Error;
use rollbook_protocol::TableCode;
use rollbook_protocol::wire::Setup;

use crate::context::{Context, refused};
use crate::keys::fingerprint;
use crate::store::Shelf;

const KEPT: usize = 20;

/// The one that opened or ended last comes first.
type Latest = Vec<(TableCode, Setup)>;

fn file(channel: &str) -> String {
    fingerprint(&[channel], 16)
}

fn latest(context: &Context, channel: &str) -> Result<Latest, Error> {
    Ok(context.store.get(Shelf::Setups, &file(channel))?.unwrap_or_default())
}

pub fn remember(
    context: &Context,
    channel: &str,
    table: TableCode,
    setup: &Setup,
) -> Result<(), Error> {
    let others = latest(context, channel)?.into_iter().filter(|(code, _)| *code != table);
    let latest: Latest = [(table, setup.clone())].into_iter().chain(others).take(KEPT).collect();
    context.store.put(Shelf::Setups, &file(channel), &latest)
}

/// That table's, or else the latest.
pub fn recall(context: &Context, channel: &str, table: Option<TableCode>) -> Result<Setup, Error> {
    let mut latest = latest(context, channel)?.into_iter();
    let found = latest.find(|(code, _)| table.is_none_or(|table| table == *code));
    found.map(|(_, setup)| setup).ok_or(refused(match table {
        Some(_) => "That game is not among this channel's latest. Open one with `new`.",
        None => "No game has been played here yet.",
    }))
}
