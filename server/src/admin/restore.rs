//! Filling an empty store from a backup.
//!
//! No server starts on the store until all is in. A retiring backup is marked as used just before
//! that, with a mark that the store knows, so only the same store can finish an interrupted restore.

use std::fs::File;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;

use anyhow::{Context, bail, ensure};
use rollbook_protocol::game::Games;
use rollbook_protocol::record::{Input, Record};
use rollbook_protocol::table::Table;
use rollbook_protocol::{Seed, TableCode};

use super::format::{self, Heading, Line, Mark, Reader, UNUSED};
use super::{open, say, tables};
use crate::Config;
use crate::clock::{self, Time};
use crate::random::Random;
use crate::store::{self, Change, ChatMarks, Cover, Database, Standing, StoreError};

/// About how much is stored in one commit.
const GROUP_BYTES: usize = 1 << 20;

pub(super) async fn run(path: &Path, config: &Config, games: &Games) -> anyhow::Result<()> {
    let refused = || format!("cannot restore {}", path.display());
    let file = open_backup(path).with_context(refused)?;
    let database = open(config, true).await.context(config.unusable())?;
    let mark = prepare(&*database).await.context(config.unusable())?;

    let mut reader = Reader::new(&file).with_context(refused)?;
    let server = reader.server;
    let goes_on = server.retired && [UNUSED, mark].contains(&reader.mark);
    let mut loader = Loader::new(&*database, (!goes_on).then_some(games), server.clock);
    while let Some(line) = reader.next().with_context(refused)? {
        loader.take(line).await?;
    }
    loader.end_table().await?;
    loader.flush().await?;
    if goes_on {
        reader.leave_mark(mark).with_context(refused)?;
    }
    database.move_in(server.key, server.clock).await?;

    if server.retired && !goes_on {
        say("This backup has been restored before, and its games may have gone on there.");
    }
    let Loader { restored, ended, left_out, .. } = loader;
    say(&match goes_on {
        true => format!("Restored {}. Running games go on.", tables(restored)),
        false => format!("Restored {}, and ended {ended} that had not finished.", tables(restored)),
    });
    ensure!(left_out == 0, "the rest is restored, but {} could not be", tables(left_out));
    Ok(())
}

/// Reads all of it, before anything is changed.
fn open_backup(path: &Path) -> anyhow::Result<File> {
    let file = File::open(path)?;
    let mut reader = Reader::new(&file)?;
    reader.verify()?;
    if !reader.server.retired || reader.mark != UNUSED {
        return Ok(file);
    }
    let file = File::options().read(true).write(true).open(path);
    let file = file.context("a retiring backup must be writable, to be marked as used")?;
    ensure!(file.try_lock().is_ok(), "another restore is reading it");
    Ok(file)
}

/// Closes an empty store to servers, or empties one whose restore was interrupted.
async fn prepare(database: &dyn Database) -> anyhow::Result<Mark> {
    match database.house().await?.standing {
        Standing::Restoring { mark } => {
            while let Some(table) = database.next_table(None).await? {
                database.delete(table).await?;
            }
            Ok(mark)
        }
        Standing::Open if database.next_table(None).await?.is_none() => {
            let mark = Random::system().bytes();
            database.change_standing(&Standing::Open, &Standing::Restoring { mark }).await?;
            Ok(mark)
        }
        Standing::Open => bail!("it is not empty. Restore into a new one"),
        _ => bail!("it has retired for good. Restore into a new one"),
    }
}

struct Loader<'a> {
    database: &'a dyn Database,
    /// Given if running games are to be ended.
    games: Option<&'a Games>,
    clock: Time,
    current: Option<Loading>,
    group: Vec<Change>,
    bytes: usize,
    restored: usize,
    ended: usize,
    left_out: usize,
}

struct Loading {
    cover: Cover,
    /// What has been read and not stored.
    change: Change,
    /// The game so far, if it may have to be ended.
    folded: Option<Table>,
    damage: Option<String>,
}

impl<'a> Loader<'a> {
    fn new(database: &'a dyn Database, games: Option<&'a Games>, clock: Time) -> Self {
        let (current, group) = (None, Vec::new());
        Self {
            database,
            games,
            clock,
            current,
            group,
            bytes: 0,
            restored: 0,
            ended: 0,
            left_out: 0,
        }
    }

    async fn take(&mut self, line: Line) -> anyhow::Result<()> {
        match (line, &mut self.current) {
            (Line::Table(heading), _) => {
                self.end_table().await?;
                self.current = Some(Loading::new(*heading));
            }
            (Line::Unreadable { table, why }, current) => {
                current.take_if(|loading| loading.change.table == table);
                self.end_table().await?;
                self.leave_out(table, &why).await?;
            }
            (Line::Entry(record), Some(loading)) => {
                self.bytes += store::weight(&record);
                loading.add(record, self.games);
            }
            (Line::Chat(stored), Some(loading)) => {
                self.bytes += 100 + stored.message.text.as_ref().map_or(0, String::len);
                let marks = &mut loading.cover.chat;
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

    async fn end_table(&mut self) -> Result<(), StoreError> {
        let Some(mut loading) = self.current.take() else { return Ok(()) };
        if let Some(why) = &loading.damage {
            return self.leave_out(loading.change.table, why).await;
        }
        if let Some(mut table) = loading.folded.take() {
            (loading.cover.wake, loading.cover.listing) = (None, None);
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
        say(&format::left_out(table, why));
        self.left_out += 1;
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
        let cover = Cover { seed, down, wake, listing, entries: 0, packed: 0, chat, notices };
        Self { cover, change: Change::new(table), folded: None, damage: None }
    }

    fn add(&mut self, record: Record, games: Option<&Games>) {
        if let Some(games) = games.filter(|_| self.cover.wake.is_some() && self.damage.is_none()) {
            let fold = AssertUnwindSafe(|| fold(&mut self.folded, games, self.cover.seed, &record));
            self.damage = catch_unwind(fold).unwrap_or(Err("its rules panicked".into())).err();
        }
        self.cover.entries += 1;
        self.cover.packed = self.cover.entries;
        self.change.records.push(record);
    }

    fn take_change(&mut self) -> Change {
        let next = Change::new(self.change.table);
        Change { cover: Some(self.cover.clone()), ..std::mem::replace(&mut self.change, next) }
    }
}

fn fold(
    so_far: &mut Option<Table>,
    games: &Games,
    seed: Seed,
    record: &Record,
) -> Result<(), String> {
    let folded = match so_far {
        Some(table) => table.absorb(record).map(drop),
        None => Table::reopen(games, seed, record).map(|table| *so_far = Some(table)),
    };
    folded.map_err(|mismatch| mismatch.to_string())
}
