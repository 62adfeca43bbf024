//! A real server, on a free port of loopback, with a data folder of its own.

use std::path::{Path, PathBuf};

use tempfile::TempDir;

use crate::{Person, Running, command, wait_until};

pub struct Server {
    process: Running,
    url: String,
    flags: Vec<String>,
    folder: TempDir,
}

fn launch(folder: &Path, address: &str, flags: &[String]) -> Running {
    let mut server = command("rollbook-server");
    server.arg("--data").arg(folder.join("data")).args(["--listen", address]).args(flags);
    Running::spawn(&mut server)
}

impl Server {
    pub fn start() -> Self {
        Self::start_with(&[])
    }

    pub fn start_with(flags: &[&str]) -> Self {
        Self::start_in(tempfile::tempdir().unwrap(), flags)
    }

    /// On the data folder that `prepare` makes at the given path.
    pub fn start_on(prepare: impl FnOnce(&Path)) -> Self {
        let folder = tempfile::tempdir().unwrap();
        prepare(&folder.path().join("data"));
        Self::start_in(folder, &[])
    }

    fn start_in(folder: TempDir, flags: &[&str]) -> Self {
        let flags: Vec<String> = flags.iter().map(|&flag| flag.into()).collect();
        let mut process = launch(folder.path(), "127.0.0.1:0", &flags);
        let url = process.wait_for("listening on ").replace("listening on ", "");
        Self { process, url, flags, folder }
    }

    /// Such as `http://127.0.0.1:41234`.
    pub fn url(&self) -> &str {
        &self.url
    }

    pub fn data(&self) -> PathBuf {
        self.folder.path().join("data")
    }

    pub fn process(&mut self) -> &mut Running {
        &mut self.process
    }

    /// Somebody new, with an empty home, who uses this server.
    pub fn person(&self) -> Person {
        Person::at(&self.url)
    }

    /// On Unix, this is `kill -9`.
    pub fn kill(&mut self) {
        self.process.kill();
    }

    /// Kills it if it is running, and starts it again with the same port, data and flags.
    pub fn restart(&mut self) {
        self.kill();
        let address = self.url.trim_start_matches("http://");
        self.process = wait_until("the port is free again", || {
            let mut process = launch(self.folder.path(), address, &self.flags);
            if process.try_wait_for("listening on ").is_some() {
                return Some(process);
            }
            // An outgoing connection may have been given the port meanwhile.
            process.output().says("in use");
            None
        });
    }
}
