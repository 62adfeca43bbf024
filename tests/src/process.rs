//! A child process, and what it prints.

use std::fmt;
use std::io::{Read, Write};
use std::process::{Child, Command, Stdio};
use std::sync::{Arc, Mutex};
use std::thread::JoinHandle;

use serde_json::Value;

use crate::poll;

/// One of a child's outputs, read as it comes so that the child never blocks.
struct Capture {
    bytes: Arc<Mutex<Vec<u8>>>,
    reader: JoinHandle<()>,
}

impl Capture {
    fn of(mut pipe: impl Read + Send + 'static) -> Self {
        let bytes = Arc::new(Mutex::new(Vec::new()));
        let filled = bytes.clone();
        let reader = std::thread::spawn(move || {
            let mut buffer = [0; 8192];
            while let Ok(length @ 1..) = pipe.read(&mut buffer) {
                filled.lock().unwrap().extend(&buffer[..length]);
            }
        });
        Self { bytes, reader }
    }

    fn text(&self) -> String {
        String::from_utf8_lossy(&self.bytes.lock().unwrap()).into()
    }
}

/// It is killed when this is dropped.
pub struct Running {
    command: String,
    child: Child,
    stdout: Capture,
    stderr: Capture,
    /// How much of standard output [`Self::wait_for`] has passed.
    read: usize,
}

impl Running {
    pub fn spawn(command: &mut Command) -> Self {
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut child = command.spawn().expect("the binary starts");
        let stdout = Capture::of(child.stdout.take().unwrap());
        let stderr = Capture::of(child.stderr.take().unwrap());
        let command = format!("{:?}", command.get_args().collect::<Vec<_>>());
        Self { command, child, stdout, stderr, read: 0 }
    }

    pub fn id(&self) -> u32 {
        self.child.id()
    }

    /// A process that has just ended misses it.
    pub fn type_line(&mut self, line: &str) {
        let stdin = self.child.stdin.as_mut().expect("standard input is open");
        stdin.write_all(format!("{line}\n").as_bytes()).ok();
    }

    pub fn close_input(&mut self) {
        self.child.stdin = None;
    }

    /// All that it has printed so far.
    pub fn output(&mut self) -> Output {
        let code = self.child.try_wait().unwrap().and_then(|status| status.code());
        let (stdout, stderr) = (self.stdout.text(), self.stderr.text());
        Output { command: self.command.clone(), code, stdout, stderr }
    }

    /// Whether it has exited, and all of its output has been read.
    pub fn has_ended(&mut self) -> bool {
        let is_read = self.stdout.reader.is_finished() && self.stderr.reader.is_finished();
        is_read && self.child.try_wait().unwrap().is_some()
    }

    /// The next whole line with this text in it, after the last one found, if it has come.
    pub fn find_line(&mut self, text: &str) -> Option<String> {
        let stdout = self.stdout.text();
        let mut end = self.read;
        let line = stdout.get(self.read..)?.split_inclusive('\n').find(|line| {
            end += line.len();
            line.ends_with('\n') && line.contains(text)
        })?;
        self.read = end;
        Some(line.trim_end().into())
    }

    /// The same, but it waits. `None` if the process ends first.
    pub fn try_wait_for(&mut self, text: &str) -> Option<String> {
        let found = poll(|| {
            let has_ended = self.has_ended();
            self.find_line(text).map(Some).or(has_ended.then_some(None))
        });
        found.flatten()
    }

    #[track_caller]
    pub fn wait_for(&mut self, text: &str) -> String {
        let Some(line) = self.try_wait_for(text) else {
            panic!("{text:?} never came from {}", self.output())
        };
        line
    }

    #[track_caller]
    pub fn wait(mut self) -> Output {
        let ended = poll(|| self.has_ended().then_some(()));
        assert!(ended.is_some(), "it never ended: {}", self.output());
        self.output()
    }

    /// On Unix, this is `kill -9`.
    pub fn kill(&mut self) {
        self.child.kill().ok();
        self.child.wait().ok();
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        self.kill();
    }
}

pub struct Output {
    command: String,
    /// Absent while it runs, or if a signal ended it.
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Output {
    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, Some(code), "{self}");
        self
    }

    #[track_caller]
    pub fn ok(self) -> Self {
        self.exits(0)
    }

    fn has(&self, text: &str) -> bool {
        self.stdout.contains(text) || self.stderr.contains(text)
    }

    /// On either output.
    #[track_caller]
    pub fn says(self, text: &str) -> Self {
        assert!(self.has(text), "expected {text:?} from {self}");
        self
    }

    #[track_caller]
    pub fn never_says(self, text: &str) -> Self {
        assert!(!self.has(text), "did not expect {text:?} from {self}");
        self
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|error| panic!("{error} in {self}"))
    }
}

impl fmt::Display for Output {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self { command, code, stdout, stderr } = self;
        write!(f, "{command}, exit {code:?}\n--- stdout\n{stdout}--- stderr\n{stderr}")
    }
}
