//! Somebody at a terminal, with a home and a working folder of their own.

use std::path::PathBuf;
use std::process::Command;

use serde_json::Value;
use tempfile::TempDir;

use crate::{Output, Running, command};

pub struct Person {
    folder: TempDir,
    server: Option<String>,
}

/// Splits at spaces, except inside single quotes.
fn words(line: &str) -> Vec<&str> {
    let parts = line.split('\'').enumerate();
    let split = |(index, part)| match index % 2 {
        0 => str::split(part, ' ').filter(|word| !word.is_empty()).collect(),
        _ => vec![part],
    };
    parts.flat_map(split).collect()
}

impl Person {
    /// With `ROLLBOOK_SERVER` set to this.
    pub fn at(server: &str) -> Self {
        Self { server: Some(server.into()), ..Self::without_a_server() }
    }

    /// For files and links only: anything else would go to the default address.
    pub fn without_a_server() -> Self {
        Self { folder: tempfile::tempdir().unwrap(), server: None }
    }

    pub fn home(&self) -> PathBuf {
        self.file("home")
    }

    /// A path in the folder that their commands run in.
    pub fn file(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    /// `rollbook` with these arguments, which are split at spaces except inside single quotes.
    pub fn command(&self, line: &str) -> Command {
        let mut rollbook = command("rollbook");
        rollbook.current_dir(self.folder.path()).env("ROLLBOOK_HOME", self.home());
        rollbook.envs(self.server.iter().map(|server| ("ROLLBOOK_SERVER", server)));
        rollbook.args(words(line));
        rollbook
    }

    pub fn spawn(&self, line: &str) -> Running {
        Running::spawn(&mut self.command(line))
    }

    /// Runs to the end, with nothing on standard input.
    #[track_caller]
    pub fn run(&self, line: &str) -> Output {
        let mut running = self.spawn(line);
        running.close_input();
        running.wait()
    }

    /// Runs with `--json`, and must succeed.
    #[track_caller]
    pub fn json(&self, line: &str) -> Value {
        self.run(&format!("--json {line}")).ok().json()
    }

    /// Creates a table from a game and its options, and gives its code.
    #[track_caller]
    pub fn create(&self, game: &str) -> String {
        self.json(&format!("create {game}"))["table"].as_str().expect("a table's code").into()
    }

    #[track_caller]
    pub fn join(self, table: &str, name: &str) -> Self {
        self.run(&format!("join {table} --name '{name}'")).ok();
        self
    }

    #[track_caller]
    pub fn status(&self, table: &str) -> Value {
        self.json(&format!("status {table}"))
    }
}
