//! A throwaway PostgreSQL on loopback. Its settings are the defaults, so every commit is synced.

use std::fs::File;
use std::net::TcpListener;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command};
use std::time::Duration;

use anyhow::{Context, Result, bail};
use rustix::process::{Pid, Signal, geteuid, kill_process};
use tempfile::TempDir;

use crate::machine::{Cores, Machine, run};
use crate::process::Stat;

/// PostgreSQL refuses to run as root.
const NOBODY: u32 = 65_534;

pub struct Postgres {
    postmaster: Child,
    pub url: String,
    _folder: TempDir,
}

/// The folder of PostgreSQL's programs: on the PATH, or where Debian puts them.
pub fn programs() -> Result<PathBuf> {
    let path = std::env::var_os("PATH").unwrap_or_default();
    let debian = std::fs::read_dir("/usr/lib/postgresql").into_iter().flatten().flatten();
    let mut folders = std::env::split_paths(&path).chain(debian.map(|v| v.path().join("bin")));
    // The PATH may hold a link to `initdb` alone.
    let initdb = folders.find_map(|folder| folder.join("initdb").canonicalize().ok());
    initdb.and_then(|path| Some(path.parent()?.into())).context("PostgreSQL is not installed")
}

impl Postgres {
    pub async fn start(machine: &Machine) -> Result<Self> {
        let (programs, folder) = (programs()?, machine.folder()?);
        if geteuid().is_root() {
            std::os::unix::fs::chown(&folder, Some(NOBODY), Some(NOBODY))?;
        }
        let command = |name| unprivileged(machine, &programs.join(name), folder.path());
        run(command("initdb")
            .args(["-D", "data", "-U", "bench", "-A", "trust", "-E", "UTF8", "-N"]))?;
        let port = TcpListener::bind("127.0.0.1:0")?.local_addr()?.port().to_string();
        let (log, address) = (folder.path().join("log"), ["-h", "127.0.0.1", "-p", &port]);
        let mut serve = command("postgres");
        serve.args(["-D", "data", "-k", ""]).args(address).stderr(File::create(&log)?);
        let mut is_ready = command("pg_isready");
        is_ready.args(address).args(["-U", "bench", "-d", "postgres"]);
        let url = format!("postgres://bench@127.0.0.1:{port}/postgres?sslmode=disable");
        let postgres = Self { postmaster: serve.spawn()?, url, _folder: folder };
        for _ in 0..600 {
            if run(&mut is_ready).is_ok() {
                return Ok(postgres);
            }
            tokio::time::sleep(Duration::from_millis(50)).await;
        }
        bail!("PostgreSQL did not start: {}", std::fs::read_to_string(log)?)
    }

    /// Of all its processes, those that have ended too.
    pub fn cpu(&self) -> Result<Duration> {
        let (pid, entries) = (self.postmaster.id(), std::fs::read_dir("/proc")?.flatten());
        let all =
            entries.filter_map(|entry| Stat::of(entry.file_name().to_str()?.parse().ok()?).ok());
        let family = all.filter(|stat| stat.parent == pid).chain([Stat::of(pid)?]);
        Ok(family.map(|stat| stat.cpu + stat.children_cpu).sum())
    }
}

impl Drop for Postgres {
    fn drop(&mut self) {
        // Its immediate shutdown, which also ends its children.
        let _ = kill_process(Pid::from_child(&self.postmaster), Signal::QUIT);
        let _ = self.postmaster.wait();
    }
}

fn unprivileged(machine: &Machine, program: &Path, folder: &Path) -> Command {
    let mut command = machine.command(Cores::Server, program);
    command.current_dir(folder);
    if geteuid().is_root() {
        command.uid(NOBODY).gid(NOBODY);
    }
    command
}
