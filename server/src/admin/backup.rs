//! Taking a backup.
//!
//! A retiring one goes in an order that a crash cannot turn into a loss or a fork: the store stops
//! changing, the file is written and read back, the store notes that, and the file gets its name.

use std::fs::{self, File};
use std::io::{BufWriter, Write};
use std::os::unix::fs::OpenOptionsExt;
use std::path::{Path, PathBuf};

use anyhow::{Context, bail, ensure};
use rollbook_protocol::{RoomCode, TableCode};

use super::errands::{Errand, ErrandStream};
use super::format::{self, BackupLine, Checksum, Heading, Reader, Server};
use super::pages::Pages;
use super::rooms::RoomPages;
use super::{say, tables_and_rooms};
use crate::clock::{self, Time};
use crate::store::{Damage, Database, Lifecycle, StoreError, TableMeta};

pub(super) async fn run(path: &Path, retire: bool, mut stream: ErrandStream) -> anyhow::Result<()> {
    let path = std::path::absolute(path)?;
    let (name, draft) = (path.display().to_string(), draft_of(&path));
    ensure!(path.symlink_metadata().is_err(), "{name} exists already. Choose a new name");
    let lifecycle: Lifecycle = stream.ask(&Errand::Lifecycle, |_| Ok(())).await?;
    let retired = Lifecycle::Retired { file: name.clone() };
    let file = if lifecycle == retired && draft.exists() {
        // All but the last step was done.
        File::open(&draft)?
    } else {
        let file = create(&draft).with_context(|| format!("cannot write {}", draft.display()))?;
        let fetched = fetch(&file, retire, &mut stream).await;
        fetched.inspect_err(|_| drop(fs::remove_file(&draft)))?;
        file
    };
    let mut reader = Reader::new(&file).context("the backup cannot be read back")?;
    let found = reader.verify().context("the backup cannot be read back")?;
    sync_folder_of(&path)?;
    // A running server of the first release does not know the question.
    let damage: Option<Damage> = stream.ask(&Errand::Damage, |_| Ok(())).await.unwrap_or(None);
    if retire && lifecycle != retired {
        let errand = Errand::HandOver { file: name.clone() };
        stream.ask::<()>(&errand, |_| Ok(())).await.context("run the same command again")?;
    }
    fs::rename(&draft, &path)?;
    sync_folder_of(&path)?;
    let unreadable = [found.unreadable_tables.as_slice(), &found.unreadable_rooms].concat();
    unreadable.iter().for_each(|line| say(line));
    say(&format!("Wrote {} to {name}.", tables_and_rooms(found.tables, found.rooms)));
    if reader.server.retired {
        say("The server has retired. Restore this file once, and its games go on.");
    }
    let lacking = tables_and_rooms(found.unreadable_tables.len(), found.unreadable_rooms.len());
    let lack = format!("the backup lacks {lacking}");
    match (unreadable.is_empty(), damage) {
        (true, None) => {}
        (true, Some(damage)) if !damage.hides_loss => {
            say(&format!("The backup is whole, but {damage}."))
        }
        (true, Some(damage)) => bail!("the backup holds all that could be read, but {damage}"),
        (false, None) => bail!(lack),
        (false, Some(damage)) => bail!("{lack}: {damage}"),
    }
    Ok(())
}

fn draft_of(path: &Path) -> PathBuf {
    let mut draft = path.as_os_str().to_owned();
    draft.push(".partial");
    draft.into()
}

fn sync_folder_of(path: &Path) -> std::io::Result<()> {
    File::open(path.parent().unwrap_or(path))?.sync_all()
}

/// Replaces the draft of a backup that was interrupted, but not of one that is under way.
fn create(draft: &Path) -> anyhow::Result<File> {
    if let Ok(left) = File::open(draft) {
        ensure!(left.try_lock().is_ok(), "another backup is writing it");
        fs::remove_file(draft)?;
    }
    let file = File::options().read(true).write(true).create_new(true).mode(0o600).open(draft)?;
    file.lock()?;
    Ok(file)
}

async fn fetch(file: &File, retire: bool, stream: &mut ErrandStream) -> anyhow::Result<()> {
    let mut writer = BufWriter::new(file);
    let unwritten = match retire {
        true => "the server has retired, but the backup cannot be written. Run the command again",
        false => "the backup cannot be written",
    };
    let keep = |line: &str| writeln!(writer, "{line}").context(unwritten);
    stream.ask::<()>(&Errand::Backup { retire }, keep).await?;
    writer.flush().and_then(|()| file.sync_all()).context(unwritten)
}

/// The store's side: sends the file's lines.
pub(super) async fn write(
    database: &dyn Database,
    retire: bool,
    stream: &mut ErrandStream,
) -> anyhow::Result<()> {
    let server_meta = database.server_meta().await?;
    match (&server_meta.lifecycle, retire) {
        (Lifecycle::Restoring { .. }, _) | (Lifecycle::Retired { .. }, true) => {
            server_meta.lifecycle.check_open().context("cannot back this store up")?;
        }
        _ => {}
    }
    let key = server_meta.key.context("no server has run on this store")?;
    if retire {
        database.change_lifecycle(&server_meta.lifecycle, &Lifecycle::Retiring).await?;
    }
    let clock = database.server_meta().await?.time;
    let clock = clock.unwrap_or_else(|| Time { now: clock::system_wall()(), down: 0 });
    let has_rooms = !matches!(database.next_room(None).await, Ok(None));
    stream.output(&format::first_line(has_rooms)).await?;
    let mut out = Out { stream, checksum: Checksum::default() };
    out.send(BackupLine::Server(Server { key, clock, retired: retire })).await?;
    // Rooms come first, so that every game which one counts has ended when its table is read.
    if has_rooms {
        out.send_rooms(database).await?;
    }
    let mut last = None;
    while let Some(table) = database.next_table(last).await? {
        match out.send_table(database, table).await {
            Err(StoreError::Damaged(_)) if Pages::is_gone(database, table).await => {
                out.send(BackupLine::Unreadable { table, why: format::DELETED_MEANWHILE.into() })
                    .await?
            }
            Err(StoreError::Damaged(why)) => {
                out.send(BackupLine::Unreadable { table, why }).await?
            }
            sent => sent?,
        }
        last = Some(table);
    }
    Ok(out.send(BackupLine::End { sha256: out.checksum.so_far() }).await?)
}

struct Out<'a> {
    stream: &'a mut ErrandStream,
    checksum: Checksum,
}

impl Out<'_> {
    async fn send(&mut self, line: BackupLine) -> std::io::Result<()> {
        self.stream.output(&self.checksum.spell(&line)).await
    }

    async fn send_rooms(&mut self, database: &dyn Database) -> Result<(), StoreError> {
        let mut last = None;
        loop {
            let room = match database.next_room(last).await {
                Ok(Some(room)) => *last.insert(room),
                Err(StoreError::Damaged(why)) => {
                    return Ok(self.send(BackupLine::UnreadableRoom { room: None, why }).await?);
                }
                end => return end.map(drop),
            };
            match self.send_room(database, room).await {
                Err(StoreError::Damaged(why)) => {
                    let is_gone = RoomPages::is_gone(database, room).await;
                    let why = if is_gone { format::DELETED_MEANWHILE.into() } else { why };
                    self.send(BackupLine::UnreadableRoom { room: Some(room), why }).await?
                }
                sent => sent?,
            }
        }
    }

    async fn send_room(
        &mut self,
        database: &dyn Database,
        room: RoomCode,
    ) -> Result<(), StoreError> {
        let Some(mut pages) = RoomPages::open(database, room).await? else { return Ok(()) };
        self.send(BackupLine::Room(room)).await?;
        while let Some(page) = pages.records().await? {
            for record in page {
                self.send(BackupLine::RoomEntry(record)).await?;
            }
        }
        while let Some(page) = pages.settings().await? {
            for setting in page {
                self.send(BackupLine::RoomSetting(setting)).await?;
            }
        }
        Ok(())
    }

    async fn send_table(
        &mut self,
        database: &dyn Database,
        table: TableCode,
    ) -> Result<(), StoreError> {
        let Some(mut pages) = Pages::open(database, table).await? else { return Ok(()) };
        let TableMeta { seed, down, wake, listing, notices, .. } = pages.meta.clone();
        let heading = Heading { table, seed, down, wake, listing, notices };
        self.send(BackupLine::Table(Box::new(heading))).await?;
        while let Some(page) = pages.records().await? {
            for record in page {
                self.send(BackupLine::Entry(record)).await?;
            }
        }
        while let Some(page) = pages.chat().await? {
            for stored in page {
                self.send(BackupLine::Chat(stored)).await?;
            }
        }
        Ok(())
    }
}
