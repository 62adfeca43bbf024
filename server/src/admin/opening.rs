//! Opening the store without running a server on it, so that its clock stands still.

use std::io::{self, ErrorKind};
use std::os::unix::fs::MetadataExt;
use std::sync::Arc;

use anyhow::{Context, bail, ensure};

use crate::config::Config;
use crate::store::{Database, Disk, Folder, Local, LogReader, Postgres, SledDisk};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Access {
    /// A folder is left untouched, and is read past any damage.
    Read,
    Write,
    Create,
}

pub(super) async fn open(config: &Config, access: Access) -> anyhow::Result<Arc<dyn Database>> {
    let opened: anyhow::Result<Arc<dyn Database>> = match config.database_url() {
        Some(url) => match Postgres::connect(url, access == Access::Create).await {
            Ok(postgres) => Ok(Arc::new(postgres)),
            Err(error) => Err(error.into()),
        },
        None => open_folder(config, access).map(|disk| Arc::new(Local::new(disk)) as _),
    };
    opened.context(config.unusable())
}

fn open_folder(config: &Config, access: Access) -> anyhow::Result<Arc<dyn Disk>> {
    let is_ours =
        config.data.join("FORMAT").try_exists()? || config.data.join("sled/db").try_exists()?;
    ensure!(
        is_ours || access == Access::Create,
        "it holds no Rollbook data. Give the folder with --data"
    );
    let busy = |error: io::Error| match error.kind() {
        ErrorKind::ResourceBusy => io::Error::other("a server or another command is using it"),
        _ => error,
    };
    if access == Access::Read {
        return Ok(Arc::new(LogReader::open(Folder::inspect(&config.data).map_err(busy)?)?));
    }
    // Opening makes files, which the server could not read if they were another user's.
    if let Ok(folder) = config.data.metadata()
        && folder.uid() != rustix::process::geteuid().as_raw()
        && rustix::process::geteuid().is_root()
    {
        bail!("it belongs to user {}. Run this command as that user", folder.uid());
    }
    let disk =
        SledDisk::open(Folder::claim(&config.data).map_err(busy)?, config.limits.min_free_bytes)?;
    disk.look_for_damage()?;
    Ok(Arc::new(disk))
}
