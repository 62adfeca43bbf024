//! Storing a backup's lines in an empty store.

use std::panic::{AssertUnwindSafe, catch_unwind};

use anyhow::{bail, ensure};
use rollbook_protocol::game::Games;
use rollbook_protocol::record::{Input, Record};
use rollbook_protocol::table::Table;
use rollbook_protocol::{Seed, TableCode};

use super::format::{self, BackupLine, Heading, RestoreMark};
use super::rooms::RoomLoader;
use super::say;
use crate::clock::{self, Time};
use crate::random::Random;
use crate::store::{self, Change, ChatMarks, Database, Lifecycle, StoreError, TableMeta};

/// About how much is stored in one commit.
const GROUP_BYTES: usize = 1 << 20;

/// Closes an empty store to servers, or empties one whose restore was interrupted.
pub(super) async fn prepare(database: &dyn Database) -> anyhow::Result<RestoreMark> {
    match database.server_meta().await?.lifecycle {
        Lifecycle::Restoring { mark } => {
            while let Some(table) = database.next_table(None).await? {
                database.delete(table).await?;
            }
            let mut last = None;
            while let Some(room) = database.next_room(last).await? {
                database.delete_room(*last.insert(room)).await?;
            }
            database.tend().await?;
            Ok(mark)
        }
        Lifecycle::Open
            if database.next_table(None).await?.is_none()
                && database.next_room(None).await?.is_none() =>
        {
            let mark = Random::system().bytes();
            database.change_lifecycle(&Lifecycle::Open, &Lifecycle::Restoring { mark }).await?;
            Ok(mark)
        }
        Lifecycle::Open => bail!("it is not empty. Restore into a new one"),
        _ => bail!("it has retired for good. Restore into a new one"),
    }
}

pub(super) struct Loader<'a> {
    database: &'a dyn Database,
    /// Given if the next table is to be ended, should it be running.
    pub ending: Option<&'a Games>,
    clock: Time,
    current: Option<Loading>,
    group: Vec<Change>,
    bytes: usize,
    pub restored: usize,
    pub ended: usize,
    pub left_out: usize,
    pub rooms: RoomLoader<'a>,
}

struct Loading {
    meta: TableMeta,
    /// What has been read and not stored.
    change: Change,
    /// The game so far, if it may have to be ended.
    folded: Option<Table>,
    damage: Option<String>,
}

impl<'a> Loader<'a> {
    pub fn new(database: &'a dyn Database, ending: Option<&'a Games>, clock: Time) -> Self {
        let (current, group) = (None, Vec::new());
        Self {
            database,
            ending,
            clock,
            current,
            group,
            bytes: 0,
            restored: 0,
            ended: 0,
            left_out: 0,
            rooms: RoomLoader::new(database),
        }
    }

    pub async fn take(&mut self, line: BackupLine) -> anyhow::Result<()> {
        if line.is_a_rooms() {
            return self.rooms.take(line).await;
        }
        match (line, &mut self.current) {
            (BackupLine::Table(heading), _) => {
                self.end_table().await?;
                self.current = Some(Loading::new(*heading));
            }
            (BackupLine::Unreadable { table, why }, current) => {
                current.take_if(|loading| loading.change.table == table);
                self.end_table().await?;
                self.leave_out(table, &why).await?;
            }
            (BackupLine::Entry(record), Some(loading)) => {
                self.bytes += store::weight(&record);
                loading.add(record, self.ending);
            }
            (BackupLine::Chat(stored), Some(loading)) => {
                self.bytes += 100 + stored.message.text.as_ref().map_or(0, String::len);
                let marks = &mut loading.meta.chat;
                marks.messages += 1;
                marks.last_cursor = stored.message.cursor;
                marks.last_number = stored.message.number.unwrap_or(marks.last_number);
                loading.change.chat.push(stored);
            }
            _ => bail!("the backup changed while it was being read"),
        }
        if self.bytes >= GROUP_BYTES {
            self.group.extend(self.current.as_mut().map(Loading::take_change));
            self.flush().await?;
        }
        Ok(())
    }

    pub async fn finish(&mut self) -> anyhow::Result<()> {
        self.rooms.flush().await?;
        self.end_table().await?;
        self.flush().await
    }

    async fn end_table(&mut self) -> Result<(), StoreError> {
        let Some(mut loading) = self.current.take() else { return Ok(()) };
        if let Some(why) = &loading.damage {
            return self.leave_out(loading.change.table, why).await;
        }
        if let Some(mut table) = loading.folded.take() {
            (loading.meta.wake, loading.meta.listing) = (None, None);
            // It is refused if the game ended while the backup was being taken.
            if let Ok(record) = table.tick(clock::system_wall()(), Input::Restored) {
                loading.add(record, None);
                self.ended += 1;
            }
        }
        self.group.push(loading.take_change());
        self.restored += 1;
        Ok(())
    }

    async fn leave_out(&mut self, table: TableCode, why: &str) -> Result<(), StoreError> {
        if why != format::DELETED_MEANWHILE {
            say(&format::left_out(table, why));
            self.left_out += 1;
        }
        self.database.delete(table).await.map(drop)
    }

    async fn flush(&mut self) -> anyhow::Result<()> {
        self.bytes = 0;
        let turned_down = self.database.append(self.clock, std::mem::take(&mut self.group)).await?;
        ensure!(turned_down.is_empty(), "another restore is at work on this store");
        Ok(())
    }
}

impl Loading {
    fn new(Heading { table, seed, down, wake, listing, notices }: Heading) -> Self {
        let chat = ChatMarks::default();
        let meta = TableMeta { seed, down, wake, listing, entries: 0, packed: 0, chat, notices };
        Self { meta, change: Change::new(table), folded: None, damage: None }
    }

    fn add(&mut self, record: Record, games: Option<&Games>) {
        if let Some(games) = games.filter(|_| self.meta.wake.is_some() && self.damage.is_none()) {
            self.damage = fold(&mut self.folded, games, self.meta.seed, &record).err();
        }
        self.meta.entries += 1;
        self.meta.packed = self.meta.entries;
        self.change.records.push(record);
    }

    fn take_change(&mut self) -> Change {
        let next = Change::new(self.change.table);
        Change { meta: Some(self.meta.clone()), ..std::mem::replace(&mut self.change, next) }
    }
}

/// Folds a table's next record, which checks it against the chain.
pub(super) fn fold(
    so_far: &mut Option<Table>,
    games: &Games,
    seed: Seed,
    record: &Record,
) -> Result<(), String> {
    let fold = AssertUnwindSafe(|| match so_far {
        Some(table) => table.absorb(record).map(drop),
        None => Table::reopen(games, seed, record).map(|table| *so_far = Some(table)),
    });
    catch_unwind(fold).map_err(|_| "its rules panicked")?.map_err(|mismatch| mismatch.to_string())
}
