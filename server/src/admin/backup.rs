//! Taking a backup.
//!
//! A retiring one goes in an order that a crash cannot turn into a loss or a fork: the store stops
//! changing, the file is written and read back, the store notes that, and the file gets its name.

use std::fs::{self, File};
use std::io::{BufWriter, Write};
use std::os::unix::fs::OpenOptionsExt;
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use rollbook_protocol::TableCode;

use super::desk::{Errand, Visit};
use super::format::{self, Checksum, Heading, Line, Reader, Server};
use super::pages::Pages;
use super::{say, tables};
use crate::clock::{self, Time};
use crate::store::{Cover, Database, Standing, StoreError};

pub(super) async fn run(path: &Path, retire: bool, mut visit: Visit) -> anyhow::Result<()> {
    let path = std::path::absolute(path)?;
    let (name, draft) = (path.display().to_string(), draft_of(&path));
    ensure!(path.symlink_metadata().is_err(), "{name} exists already. Choose a new name");
    let standing: Standing = visit.ask(&Errand::Standing, |_| Ok(())).await?;
    let retired = Standing::Retired { file: name.clone() };
    let file = if standing == retired && draft.exists() {
        // All but the last step was done.
        File::open(&draft)?
    } else {
        let file = create(&draft).with_context(|| format!("cannot write {}", draft.display()))?;
        let fetched = fetch(&file, retire, &mut visit).await;
        fetched.inspect_err(|_| drop(fs::remove_file(&draft)))?;
        file
    };
    let mut reader = Reader::new(&file).context("the backup cannot be read back")?;
    let (count, unreadable) = reader.verify().context("the backup cannot be read back")?;
    sync_folder_of(&path)?;
    if retire && standing != retired {
        let errand = Errand::HandOver { file: name.clone() };
        visit.ask::<()>(&errand, |_| Ok(())).await.context("run the same command again")?;
    }
    fs::rename(&draft, &path)?;
    sync_folder_of(&path)?;
    unreadable.iter().for_each(|line| say(line));
    say(&format!("Wrote {} to {name}.", tables(count)));
    if reader.server.retired {
        say("The server has retired. Restore this file once, and its games go on.");
    }
    ensure!(unreadable.is_empty(), "the backup lacks {}", tables(unreadable.len()));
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

async fn fetch(file: &File, retire: bool, visit: &mut Visit) -> anyhow::Result<()> {
    let mut writer = BufWriter::new(file);
    let unwritten = match retire {
        true => "the server has retired, but the backup cannot be written. Run the command again",
        false => "the backup cannot be written",
    };
    let keep = |line: &str| writeln!(writer, "{line}").context(unwritten);
    visit.ask::<()>(&Errand::Backup { retire }, keep).await?;
    writer.flush().and_then(|()| file.sync_all()).context(unwritten)
}

/// The store's side: sends the file's lines.
pub(super) async fn write(
    database: &dyn Database,
    retire: bool,
    visit: &mut Visit,
) -> anyhow::Result<()> {
    let house = database.house().await?;
    match (&house.standing, retire) {
        (Standing::Restoring { .. }, _) | (Standing::Retired { .. }, true) => {
            house.standing.check_open().context("cannot back this store up")?;
        }
        _ => {}
    }
    let key = house.key.context("no server has run on this store")?;
    if retire {
        database.change_standing(&house.standing, &Standing::Retiring).await?;
    }
    let clock = database.house().await?.time;
    let clock = clock.unwrap_or_else(|| Time { now: clock::system_wall()(), down: 0 });
    visit.output(&format::first_line()).await?;
    let mut out = Out { visit, checksum: Checksum::default() };
    out.send(Line::Server(Server { key, clock, retired: retire })).await?;
    let mut last = None;
    while let Some(table) = database.next_table(last).await? {
        match out.send_table(database, table).await {
            Err(StoreError::Damaged(why)) => out.send(Line::Unreadable { table, why }).await?,
            sent => sent?,
        }
        last = Some(table);
    }
    Ok(out.send(Line::End { sha256: out.checksum.so_far() }).await?)
}

struct Out<'a> {
    visit: &'a mut Visit,
    checksum: Checksum,
}

impl Out<'_> {
    async fn send(&mut self, line: Line) -> std::io::Result<()> {
        self.visit.output(&self.checksum.spell(&line)).await
    }

    async fn send_table(
        &mut self,
        database: &dyn Database,
        table: TableCode,
    ) -> Result<(), StoreError> {
        let Some(mut pages) = Pages::open(database, table).await? else { return Ok(()) };
        let Cover { seed, down, wake, listing, notices, .. } = pages.cover.clone();
        let heading = Heading { table, seed, down, wake, listing, notices };
        self.send(Line::Table(Box::new(heading))).await?;
        while let Some(page) = pages.records().await? {
            for record in page {
                self.send(Line::Entry(record)).await?;
            }
        }
        while let Some(page) = pages.chat().await? {
            for stored in page {
                self.send(Line::Chat(stored)).await?;
            }
        }
        Ok(())
    }
}
