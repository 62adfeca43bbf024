//! Saving all that can be had from a damaged data folder into a new one.

use std::collections::HashSet;
use std::path::Path;

use anyhow::{Context, ensure};
use rollbook_protocol::game::Games;
use rollbook_protocol::record::{Event, Record};
use rollbook_protocol::wire::Channel;
use rollbook_protocol::{SecretKey, Seed, TableCode};

use super::format::{BackupLine, Heading};
use super::loader::{self, Loader};
use super::{Access, open, say, tables_and_rooms};
use crate::clock::{self, Time};
use crate::config::Config;
use crate::random::Random;
use crate::store::{Database, Lifecycle, StoreError, StoredChat, TableMeta};

pub(super) async fn run(folder: &Path, config: &Config, games: &Games) -> anyhow::Result<()> {
    ensure!(
        config.database_url().is_none(),
        "salvage is for a data folder. From a database, `backup` saves all that can be read"
    );
    let source = open(config, Access::Read).await?;
    let existing =
        std::path::absolute(folder)?.ancestors().find_map(|path| path.canonicalize().ok());
    let is_inside = existing
        .zip(config.data.canonicalize().ok())
        .is_some_and(|(new, old)| new.starts_with(old));
    ensure!(!is_inside, "the new folder must lie outside the damaged one");
    let new = Config { data: folder.into(), ..config.clone() };
    let target = open(&new, Access::Create).await?;
    loader::prepare(&*target).await.context(new.unusable())?;

    let (damage, server) = (source.damage(), source.server_meta().await.ok());
    let key = server.as_ref().and_then(|server| server.key);
    let time = server.as_ref().and_then(|server| server.time);
    let goes_on = key.and(time).is_some()
        && server.is_some_and(|server| server.lifecycle == Lifecycle::Open)
        && damage.as_ref().is_none_or(|damage| !damage.hides_loss);
    let time = time.unwrap_or_else(|| Time { now: clock::system_wall()(), down: 0 });

    let (mut loader, mut last, mut partial) = (Loader::new(&*target, None, time), None, 0);
    while let Some(table) = source.next_table(last).await? {
        let remains = Remains { source: &*source, games, table };
        if let Some(loss) = remains.save(&mut loader, goes_on).await? {
            say(&format!("{table} is saved in part: {loss}"));
            partial += 1;
        }
        last = Some(table);
    }
    loader.finish().await?;
    loader.rooms.salvage(&*source, time.now).await?;
    target.move_in(key.unwrap_or_else(|| SecretKey(Random::system().bytes())), time).await?;

    say(&damage.map_or("The folder's files are sound.".into(), |damage| {
        format!("Found that {}.", damage.what)
    }));
    if key.is_none() {
        say("The server's key is lost, so the new folder has a new one. A backup has the old.");
    }
    let Loader { restored, ended, left_out, rooms, .. } = loader;
    say(&format!(
        "Saved {} to {}, and ended {ended} that had not finished.",
        tables_and_rooms(restored, rooms.restored),
        folder.display()
    ));
    say("Run the server on the new folder, and never again on the old one.");
    let lacking = tables_and_rooms(left_out + partial, rooms.damaged);
    ensure!(left_out + partial + rooms.damaged == 0, "{lacking} could not be saved whole");
    ensure!(key.is_some(), "the server's key could not be saved");
    Ok(())
}

/// What is left of one table.
struct Remains<'a> {
    source: &'a dyn Database,
    games: &'a Games,
    table: TableCode,
}

/// How far a table's chain holds.
#[derive(Default)]
struct Chain {
    entries: u64,
    has_ended: bool,
    erased: HashSet<u64>,
    broken: Option<String>,
}

/// The inner error is why it is damaged.
fn readable<T>(read: Result<T, StoreError>) -> Result<Result<T, String>, StoreError> {
    match read {
        Err(StoreError::Damaged(why)) => Ok(Err(why)),
        read => read.map(Ok),
    }
}

fn events(record: &Record) -> Vec<Event> {
    record.entry().map(|entry| entry.events).unwrap_or_default()
}

impl<'a> Remains<'a> {
    /// Says what it lacks, if it is saved but not whole.
    async fn save(&self, loader: &mut Loader<'a>, goes_on: bool) -> anyhow::Result<Option<String>> {
        let table = self.table;
        let meta = readable(self.source.meta(table).await)?.ok().flatten();
        let seed = match &meta {
            Some(meta) => Some(meta.seed),
            None => self.revealed_seed().await?,
        };
        let chain = match seed {
            Some(seed) => self.follow_chain(seed, meta.as_ref()).await?,
            None => Chain { broken: Some("its seed is missing".into()), ..Chain::default() },
        };
        let Some(seed) = seed.filter(|_| chain.entries > 0) else {
            let why = chain.broken.unwrap_or_default();
            return loader.take(BackupLine::Unreadable { table, why }).await.map(|()| None);
        };
        let messages = meta.as_ref().map_or(0, |meta| meta.chat.messages);
        let (down, wake, listing, notices) =
            meta.map(|meta| (meta.down, meta.wake, meta.listing, meta.notices)).unwrap_or_default();
        let (wake, listing) =
            if chain.has_ended { (None, None) } else { (wake.or(Some(0)), listing) };
        loader
            .take(BackupLine::Table(Box::new(Heading {
                table,
                seed,
                down,
                wake,
                listing,
                notices,
            })))
            .await?;
        loader.ending = (!goes_on || chain.broken.is_some()).then_some(self.games);
        let mut next = 0;
        while next < chain.entries {
            let page = self.source.records(table, next).await?;
            let first = next;
            for (record, seq) in page.into_iter().zip(first..chain.entries) {
                loader.take(BackupLine::Entry(record)).await?;
                next = seq + 1;
            }
            ensure!(next > first, "the folder changed while it was being read");
        }
        let lacks_chat = self.save_chat(loader, &chain).await? < messages;
        let cut = chain
            .broken
            .map(|why| format!("it ends after entry {}, because {why}", chain.entries - 1));
        Ok(cut.or(lacks_chat.then(|| "some of its chat is missing".into())))
    }

    /// A finished game has its seed in its record too.
    async fn revealed_seed(&self) -> Result<Option<Seed>, StoreError> {
        let (mut next, mut seed) = (0, None);
        while let Ok(page) = readable(self.source.records(self.table, next).await)?
            && let Some(last) = page.last().filter(|last| last.seq >= next)
        {
            next = last.seq + 1;
            seed = events(last).into_iter().find_map(|event| match event {
                Event::SeedRevealed { seed } => Some(seed),
                _ => None,
            });
        }
        Ok(seed)
    }

    async fn follow_chain(
        &self,
        seed: Seed,
        meta: Option<&TableMeta>,
    ) -> Result<Chain, StoreError> {
        let (mut chain, mut folded) = (Chain::default(), None);
        'pages: loop {
            let page = match readable(self.source.records(self.table, chain.entries).await)? {
                Ok(page) if page.is_empty() => break,
                Ok(page) => page,
                Err(why) => {
                    chain.broken = Some(why);
                    break;
                }
            };
            for record in page {
                chain.broken = loader::fold(&mut folded, self.games, seed, &record).err();
                let Some(state) =
                    folded.as_ref().map(|table| table.state()).filter(|_| chain.broken.is_none())
                else {
                    break 'pages;
                };
                if state.charter().table != self.table {
                    chain.broken = Some("its entries are another table's".into());
                    break 'pages;
                }
                (chain.entries, chain.has_ended) = (chain.entries + 1, state.outcome().is_some());
                chain.erased.extend(events(&record).into_iter().filter_map(|event| match event {
                    Event::Erased { message } => Some(message),
                    _ => None,
                }));
            }
        }
        if chain.entries < meta.map_or(1, |meta| meta.entries.max(1)) {
            chain.broken.get_or_insert(format!("entry {} is missing", chain.entries));
        }
        Ok(chain)
    }

    /// Gives the number of messages saved. A span of cursors that cannot be read is halved, until
    /// only the damaged messages are left.
    async fn save_chat(&self, loader: &mut Loader<'a>, chain: &Chain) -> anyhow::Result<u64> {
        let (mut spans, mut saved) = (vec![(0, u64::MAX)], 0);
        while let Some((after, last)) = spans.pop() {
            let page = match readable(self.source.chat(self.table, after, last).await)? {
                Ok(page) => page,
                Err(_) if last - after > 1 => {
                    spans.extend([(after.midpoint(last), last), (after, after.midpoint(last))]);
                    continue;
                }
                Err(_) => continue,
            };
            let latest = page.last().map(|stored| stored.message.cursor);
            spans.extend(latest.filter(|&latest| latest > after).map(|latest| (latest, last)));
            for mut stored in page {
                let StoredChat { message, .. } = &mut stored;
                // Damage can bring an older version of a page to light.
                if message.number.is_some_and(|number| chain.erased.contains(&number)) {
                    (message.text, message.salt) = (None, None);
                }
                if !matches!(message.channel, Channel::Post(seq) if seq >= chain.entries) {
                    loader.take(BackupLine::Chat(stored)).await?;
                    saved += 1;
                }
            }
        }
        Ok(saved)
    }
}
