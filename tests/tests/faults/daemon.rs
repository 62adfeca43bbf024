//! A server process on a data folder that the test chooses.

use std::io::{Read, Write};
use std::net::{SocketAddr, TcpStream};
use std::path::Path;
use std::process::Command;

use rollbook_tests::{Output, PATIENCE, Running, command};
use tempfile::TempDir;

pub struct Daemon {
    pub process: Running,
    pub address: SocketAddr,
    _folder: Option<TempDir>,
}

/// A test's peers answer pings only while they read, so the server is told to be patient.
pub fn server(data: &Path, flags: &str) -> Command {
    let mut server = command("rollbook-server");
    server.arg("--data").arg(data).args(["--listen", "127.0.0.1:0"]);
    server.args(flags.split_whitespace()).env("ROLLBOOK_SILENCE_TIME", "10m");
    server
}

impl Daemon {
    pub fn new(flags: &str) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let daemon = Self::on(folder.path(), flags);
        Self { _folder: Some(folder), ..daemon }
    }

    pub fn on(data: &Path, flags: &str) -> Self {
        Self::run(&mut server(data, flags))
    }

    pub fn run(command: &mut Command) -> Self {
        Self::try_run(command).unwrap_or_else(|output| panic!("{output}"))
    }

    pub fn try_run(command: &mut Command) -> Result<Self, Output> {
        let mut process = Running::spawn(command);
        let line = process.try_wait_for("listening on ").ok_or_else(|| process.output())?;
        let address = line.trim_start_matches("listening on http://").parse().unwrap();
        Ok(Self { process, address, _folder: None })
    }

    pub fn signal(&self, name: &str) {
        run(Command::new("sh").arg("-c").arg(format!("kill -{name} {}", self.process.id())));
    }

    pub fn log(&mut self) -> String {
        self.process.output().stderr
    }

    pub fn get(&self, path: &str) -> (u16, String) {
        get(self.address, path, "")
    }

    /// Sends a request, and leaves its answer unread.
    pub fn ask(&self, path: &str) -> TcpStream {
        request(self.address, path, "")
    }

    /// Resident bytes, on Linux.
    pub fn memory(&self) -> u64 {
        let status = std::fs::read_to_string(format!("/proc/{}/status", self.process.id()));
        let status = status.expect("the server is running");
        let resident = status.split_once("VmRSS:").expect("the server is running").1;
        1024 * resident.split_whitespace().next().unwrap().parse::<u64>().unwrap()
    }

    pub fn metric(&self, name: &str) -> f64 {
        let (text, prefix) = (self.get("/metrics").1, format!("rollbook_{name} "));
        text.lines().find_map(|line| line.strip_prefix(&prefix)).expect(name).parse().unwrap()
    }
}

pub fn run(command: &mut Command) {
    let output = command.output().unwrap_or_else(|error| panic!("{command:?}: {error}"));
    assert!(output.status.success(), "{command:?}: {}", String::from_utf8_lossy(&output.stderr));
}

pub fn connect(address: SocketAddr) -> std::io::Result<TcpStream> {
    let stream = TcpStream::connect(address)?;
    stream.set_read_timeout(Some(PATIENCE))?;
    stream.set_nodelay(true)?;
    Ok(stream)
}

/// In HTTP/1.0, a streamed body comes as it is, and ends with the connection.
fn request(address: SocketAddr, path: &str, headers: &str) -> TcpStream {
    let mut stream = connect(address).unwrap();
    let request = format!("GET {path} HTTP/1.0\r\nhost: {address}\r\n{headers}\r\n");
    stream.write_all(request.as_bytes()).unwrap();
    stream
}

/// The status and the body. Each of `headers` ends its line.
pub fn get(address: SocketAddr, path: &str, headers: &str) -> (u16, String) {
    let mut response = String::new();
    request(address, path, headers).read_to_string(&mut response).unwrap();
    let (head, body) = response.split_once("\r\n\r\n").expect("an HTTP response");
    (head[9..12].parse().unwrap(), body.into())
}

/// Every file and folder under `path`, itself included, in order.
pub fn tree(path: &Path) -> Vec<std::path::PathBuf> {
    let inside = std::fs::read_dir(path).into_iter().flatten();
    let mut all: Vec<_> = inside.flat_map(|entry| tree(&entry.unwrap().path())).collect();
    all.push(path.into());
    all.sort();
    all
}
