//! Running every table again from its seed.

use anyhow::{bail, ensure};
use rollbook_protocol::audit::{Expected, Verdict, audit};
use rollbook_protocol::game::Games;
use rollbook_protocol::record::{Input, Record};
use rollbook_protocol::table::Table;
use rollbook_protocol::transcript::Transcript;
use rollbook_protocol::{Seed, TableCode, text};

use super::errands::ErrandStream;
use super::pages::Pages;
use super::rooms::{self, RoomPages};
use super::tables_and_rooms;
use crate::store::{Database, StoreError};

pub(super) async fn all(
    database: &dyn Database,
    games: &Games,
    stream: &mut ErrandStream,
) -> anyhow::Result<String> {
    let (mut last, mut checked, mut damaged) = (None, 0, 0);
    while let Some(table) = database.next_table(last).await? {
        match one(database, games, table).await {
            Err(StoreError::Damaged(_)) if Pages::is_gone(database, table).await => {}
            Err(StoreError::Damaged(why)) => {
                damaged += 1;
                stream.output(&format!("{table} is damaged: {}", text::one_line(&why))).await?;
            }
            other => other?,
        }
        (last, checked) = (Some(table), checked + 1);
    }
    let (mut last, mut rooms) = (None, 0);
    while let Some(room) = database.next_room(last).await? {
        match rooms::check(database, room).await {
            Err(StoreError::Damaged(_)) if RoomPages::is_gone(database, room).await => {}
            Err(StoreError::Damaged(why)) => {
                (rooms, damaged) = (rooms + 1, damaged + 1);
                stream.output(&format!("Room {room} is damaged: {}", text::one_line(&why))).await?;
            }
            other => rooms += usize::from(other?),
        }
        last = Some(room);
    }
    let checked = tables_and_rooms(checked, rooms);
    ensure!(damaged == 0, "checked {checked}, and found {damaged} damaged");
    if let Some(damage) = database.damage() {
        bail!("checked {checked}, and each is whole, but {damage}");
    }
    Ok(format!("Checked {checked}. None is damaged."))
}

async fn one(database: &dyn Database, games: &Games, table: TableCode) -> Result<(), StoreError> {
    let Some(mut pages) = Pages::open(database, table).await? else { return Ok(()) };
    let (mut records, mut messages) = (Vec::new(), 0);
    while let Some(page) = pages.records().await? {
        records.extend(page);
    }
    while let Some(page) = pages.chat().await? {
        messages += page.len() as u64;
    }
    if messages < pages.meta.chat.messages {
        return Err(StoreError::Damaged("some of its chat is missing".into()));
    }
    let (games, seed) = (games.clone(), pages.meta.seed);
    let replayed = tokio::task::spawn_blocking(move || replay(&games, table, seed, records)).await;
    replayed.unwrap_or_else(|_| Err("its rules panicked".into())).map_err(StoreError::Damaged)
}

fn replay(
    games: &Games,
    code: TableCode,
    seed: Seed,
    mut records: Vec<Record>,
) -> Result<(), String> {
    let why = |error: &dyn std::error::Error| error.to_string();
    let first = records.first().ok_or("its entries are missing")?;
    let mut table = Table::reopen(games, seed, first).map_err(|error| why(&error))?;
    for record in &records[1..] {
        table.absorb(record).map_err(|error| why(&error))?;
    }
    if table.state().charter().table != code {
        return Err("its entries are another table's".into());
    }
    // An audit replays only a game whose seed is revealed, so a running one is ended in this copy.
    records.extend(table.tick(0, Input::Restored).ok());
    let text = Transcript::write(games, &records, None).map_err(|error| why(&error))?;
    let transcript = Transcript::read(text.as_bytes()).map_err(|error| why(&error))?;
    let report = audit(games, &transcript, &Expected::default());
    match report.verdict {
        Verdict::Failed(mismatch) => Err(why(&mismatch)),
        _ if report.replayed => Ok(()),
        _ => Err("it cannot be run again from its seed".into()),
    }
}
