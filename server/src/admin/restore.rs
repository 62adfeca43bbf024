//! Filling an empty store from a backup.
//!
//! No server starts on the store until all is in. A retiring backup is marked as used just before
//! that, with a mark that the store knows, so only the same store can finish an interrupted restore.

use std::fs::File;
use std::path::Path;

use anyhow::{Context, ensure};
use rollbook_protocol::game::Games;

use super::format::{Reader, UNUSED};
use super::loader::{Loader, prepare};
use super::{Access, open, say, tables_and_rooms};
use crate::config::Config;

pub(super) async fn run(path: &Path, config: &Config, games: &Games) -> anyhow::Result<()> {
    let refused = || format!("cannot restore {}", path.display());
    let file = open_backup(path).with_context(refused)?;
    let database = open(config, Access::Create).await?;
    let mark = prepare(&*database).await.context(config.unusable())?;

    let mut reader = Reader::new(&file).with_context(refused)?;
    let server = reader.server;
    let goes_on = server.retired && [UNUSED, mark].contains(&reader.mark);
    let mut loader = Loader::new(&*database, (!goes_on).then_some(games), server.clock);
    while let Some(line) = reader.next().with_context(refused)? {
        loader.take(line).await?;
    }
    loader.finish().await?;
    if goes_on {
        reader.leave_mark(mark).with_context(refused)?;
    }
    database.move_in(server.key, server.clock).await?;

    if server.retired && !goes_on {
        say("This backup has been restored before, and its games may have gone on there.");
    }
    let Loader { restored, ended, left_out, rooms, .. } = loader;
    let restored = tables_and_rooms(restored, rooms.restored);
    say(&match goes_on {
        true => format!("Restored {restored}. Running games go on."),
        false => format!("Restored {restored}, and ended {ended} that had not finished."),
    });
    let lacking = tables_and_rooms(left_out, rooms.damaged);
    ensure!(left_out + rooms.damaged == 0, "the rest is restored, but {lacking} could not be");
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
