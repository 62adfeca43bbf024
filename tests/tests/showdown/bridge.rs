//! A Rollbook server and a bridge for one Showdown room.

use std::net::{Shutdown, TcpListener, TcpStream};
use std::process::Command;
use std::sync::{Arc, Mutex};

use rollbook_tests::{Output, Running, Server, command, wait_until};
use tempfile::TempDir;

use crate::service::{PASSWORD, SHOWDOWN};

pub struct Bridge {
    _server: Server,
    folder: TempDir,
    process: Option<Running>,
    /// Its connections to Showdown, which pass through here so that a test can cut them.
    connections: Arc<Mutex<Vec<TcpStream>>>,
}

impl Bridge {
    /// Set up for `Bot ROOM` to serve these channels, but not started.
    pub fn new(room: &str, channels: &[&str]) -> Self {
        let (server, folder) = (Server::start(), tempfile::tempdir().unwrap());
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let mut config = format!(
            "server = '{}'\ndata = 'data'\n[showdown]\nname = 'Bot {room}'\n\
             address = 'ws://{}/showdown/websocket'\nlogin = '{}'\n",
            server.url(),
            listener.local_addr().unwrap(),
            SHOWDOWN.login,
        );
        for channel in channels {
            config += &format!("[[channel]]\nid = '{channel}'\nname = 'The {channel} room'\n");
        }
        std::fs::write(folder.path().join("bridge.toml"), config).unwrap();
        let connections = Arc::new(Mutex::new(Vec::new()));
        let kept = connections.clone();
        std::thread::spawn(move || {
            for near in listener.incoming().flatten() {
                let far = TcpStream::connect(&SHOWDOWN.address).unwrap();
                relay(&near, &far);
                relay(&far, &near);
                kept.lock().unwrap().push(near);
            }
        });
        Self { _server: server, folder, process: None, connections }
    }

    pub fn running(room: &str) -> Self {
        let mut bridge = Self::new(room, &[room]);
        bridge.start();
        bridge
    }

    fn command(&self, verb: &str, password: &str) -> Command {
        let mut bridge = command("rollbook-bridge");
        bridge.arg("--config").arg(self.folder.path().join("bridge.toml")).arg(verb);
        bridge.env("ROLLBOOK_SHOWDOWN_PASSWORD", password).env_remove("RUST_LOG");
        bridge
    }

    /// Runs `check` or `run` to its end.
    pub fn finish(&self, verb: &str, password: &str) -> Output {
        Running::spawn(&mut self.command(verb, password)).wait().never_says(password)
    }

    pub fn start(&mut self) {
        self.process = Some(Running::spawn(&mut self.command("run", PASSWORD)));
        self.wait_for_login(1);
    }

    /// Until this process has been in its room so many times.
    pub fn wait_for_login(&mut self, times: usize) {
        wait_until("the bridge is in the room", || {
            let log = self.log();
            assert_eq!(log.code, None, "{log}");
            (log.to_string().matches("On Showdown as").count() >= times).then_some(())
        });
    }

    pub fn log(&mut self) -> Output {
        self.process.as_mut().expect("it was started").output().never_says(PASSWORD)
    }

    /// With -9.
    pub fn kill(&mut self) {
        self.process = None;
    }

    pub fn cut_connection(&self) {
        for stream in self.connections.lock().unwrap().drain(..) {
            stream.shutdown(Shutdown::Both).ok();
        }
    }
}

impl Drop for Bridge {
    fn drop(&mut self) {
        if let Some(process) = &mut self.process {
            println!("The bridge: {}", process.output());
        }
    }
}

fn relay(from: &TcpStream, to: &TcpStream) {
    let (mut from, mut to) = (from.try_clone().unwrap(), to.try_clone().unwrap());
    to.set_nodelay(true).unwrap();
    std::thread::spawn(move || {
        std::io::copy(&mut from, &mut to).ok();
        to.shutdown(Shutdown::Both).ok();
    });
}
