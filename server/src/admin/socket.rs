//! A Unix socket in the data folder, for the folder's owner alone.

use std::fs::{self, File, Permissions};
use std::io;
use std::os::fd::AsRawFd;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use tokio::net::{UnixListener, UnixStream};

use super::errands::ErrandRunner;
use crate::hub::Hub;

const NAME: &str = "admin.sock";
/// A socket's address holds little more than this.
const PATH_BYTES: usize = 100;

pub(crate) struct AdminSocket {
    listener: UnixListener,
    path: PathBuf,
}

/// The socket's address. A folder with a long path is reached through a handle, kept open here.
fn address(folder: &Path) -> io::Result<(PathBuf, File)> {
    let (plain, handle) = (folder.join(NAME), File::open(folder)?);
    let short = PathBuf::from(format!("/proc/self/fd/{}/{NAME}", handle.as_raw_fd()));
    Ok((if plain.as_os_str().len() <= PATH_BYTES { plain } else { short }, handle))
}

impl AdminSocket {
    /// The caller holds the folder's lock, so a socket that is there was left by a crash.
    pub fn open(folder: &Path) -> io::Result<Self> {
        let (path, (address, _handle)) = (folder.join(NAME), address(folder)?);
        let _ = fs::remove_file(&path);
        let socket = Self { listener: UnixListener::bind(address)?, path };
        fs::set_permissions(&socket.path, Permissions::from_mode(0o600))?;
        Ok(socket)
    }

    pub(super) async fn connect(folder: &Path) -> io::Result<UnixStream> {
        let (address, _handle) = address(folder)?;
        UnixStream::connect(address).await
    }

    pub async fn attend(self, hub: Arc<Hub>) {
        let allowed = [0, rustix::process::geteuid().as_raw()];
        loop {
            let Ok((stream, _)) = self.listener.accept().await else {
                tokio::time::sleep(Duration::from_millis(100)).await;
                continue;
            };
            if stream.peer_cred().is_ok_and(|peer| allowed.contains(&peer.uid())) {
                let (database, games) = (Arc::clone(&hub.store), hub.games.clone());
                hub.spawn(ErrandRunner { database, games, hub: Some(hub.clone()) }.serve(stream));
            }
        }
    }
}

impl Drop for AdminSocket {
    fn drop(&mut self) {
        let _ = fs::remove_file(&self.path);
    }
}
