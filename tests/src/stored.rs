//! What earlier formats stored, as kept in `tests/stored`.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::Person;

/// One folder of `tests/stored`. `tests/stored/record` made it.
pub struct Stored(PathBuf);

/// A game of such a folder.
pub struct StoredGame {
    /// Such as `swarm-unfinished`.
    pub name: String,
    pub table: String,
    pub rules: u32,
    pub transcript: PathBuf,
}

fn paths_in(folder: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<_> = fs::read_dir(folder).unwrap().map(|it| it.unwrap().path()).collect();
    paths.sort();
    paths
}

/// Git keeps neither empty folders nor private modes.
fn copy(from: &Path, to: &Path) {
    if from.is_dir() {
        fs::create_dir(to).unwrap();
        paths_in(from).iter().for_each(|path| copy(path, &to.join(path.file_name().unwrap())));
    } else {
        fs::copy(from, to).unwrap();
    }
    let mode = if from.is_dir() { 0o700 } else { 0o600 };
    fs::set_permissions(to, fs::Permissions::from_mode(mode)).unwrap();
}

fn hashes(transcript: &Path) -> Vec<Value> {
    let text = fs::read_to_string(transcript).unwrap();
    let lines = text.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
    lines.filter_map(|line| line.get("hash").cloned()).collect()
}

impl Stored {
    pub fn all() -> Vec<Self> {
        let folders = paths_in(&Path::new(env!("CARGO_MANIFEST_DIR")).join("stored"));
        let all: Vec<_> = folders.into_iter().filter(|path| path.is_dir()).map(Self).collect();
        assert!(!all.is_empty(), "nothing is stored");
        all
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.join(name)
    }

    /// Opening a store or a home changes it, so tests work on copies.
    pub fn copy(&self, name: &str, to: &Path) {
        copy(&self.path(name), to);
    }

    pub fn games(&self) -> Vec<StoredGame> {
        let game = |transcript: PathBuf| {
            let text = fs::read_to_string(&transcript).unwrap();
            let header: Value = serde_json::from_str(text.lines().next().unwrap()).unwrap();
            let name = transcript.file_stem().unwrap().to_str().unwrap().into();
            let rules = header["rules"].as_u64().unwrap() as u32;
            StoredGame { name, rules, table: header["table"].as_str().unwrap().into(), transcript }
        };
        paths_in(&self.path("transcripts")).into_iter().map(game).collect()
    }

    /// The host and player of every game, with the home that she had then.
    pub fn ann(&self, server: &str) -> Person {
        let ann = Person::at(server);
        self.copy("home", &ann.home());
        ann
    }

    /// Plays the unfinished games to their end on a server that has this folder's tables. All must
    /// then audit, and begin as their stored transcripts do.
    pub fn play_out(&self, server: &str) {
        let ann = self.ann(server);
        for game in self.games() {
            let (table, is_finished) = (&game.table, game.is_finished());
            let phase = if is_finished { "finished" } else { "playing" };
            assert_eq!(ann.status(table)["phase"], phase, "{}", game.name);
            ann.run(&format!("chat {table}")).ok().says(": Good luck, all.");
            match game.name.as_str() {
                _ if is_finished => {}
                "freeform-unfinished" => _ = ann.run(&format!("host {table} winner Ann")).ok(),
                "witnessed-unfinished" => {
                    assert_eq!(ann.status(table)["waiting_for_witnesses"][0], "Wit");
                    let wit = Person::at(server);
                    self.copy("witness", &wit.home());
                    let witness = wit.spawn(&format!("witness {table} --name Wit"));
                    ann.run(&format!("bot {table} --name Ann")).ok();
                    witness.wait().ok();
                    ann.run(&format!("audit {table}"))
                        .ok()
                        .says("Every roll was witnessed, by Wit");
                }
                _ => _ = ann.run(&format!("bot {table} --name Ann")).ok(),
            }
            ann.run(&format!("export {table} -o {table}.jsonl")).ok();
            ann.run(&format!("audit {table}.jsonl")).ok();
            let (then, now) =
                (hashes(&game.transcript), hashes(&ann.file(&format!("{table}.jsonl"))));
            assert!(!then.is_empty() && now.starts_with(&then), "{} has changed", game.name);
            assert_eq!(now.len() == then.len(), is_finished, "{}", game.name);
        }
        self.check_room(&ann);
    }

    /// If this format has a room, the server must give the standings that its stored export does.
    pub fn check_room(&self, ann: &Person) {
        if !self.path("room").exists() {
            return;
        }
        let then = ann.json(&format!("room audit '{}'", self.path("room").display()));
        let room = then["room"].as_str().unwrap();
        ann.run(&format!("room export {room} -o club")).ok();
        assert_eq!(then["standings"][0]["name"], "Ann");
        assert_eq!(ann.json("room audit club")["standings"], then["standings"]);
    }
}

impl StoredGame {
    pub fn is_finished(&self) -> bool {
        self.name.ends_with("-finished")
    }
}
