//! Backup, restore, moving house, the check and deletion, with the real binaries.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use rollbook_tests::{Output, Person, Running, Server, command, wait_until};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};
use tempfile::TempDir;

const GAME: &str = "follow-the-leader --pace manual --public --bots 4";

fn spawn(data: &Path, words: &[&str]) -> Running {
    let mut server = command("rollbook-server");
    Running::spawn(server.args(["--listen", "127.0.0.1:0"]).args(words).arg("--data").arg(data))
}

fn admin(data: &Path, words: &[&str]) -> Output {
    spawn(data, words).wait()
}

fn serve(data: &Path) -> (Running, String) {
    let mut server = spawn(data, &[]);
    let url = server.wait_for("listening on ").replace("listening on ", "");
    (server, url)
}

/// A server with one finished game, and one that waits for Ann.
struct Scene {
    server: Server,
    ann: Person,
    finished: String,
    running: String,
    scratch: TempDir,
}

impl Scene {
    fn new() -> Self {
        let server = Server::start();
        let ann = server.person();
        let finished = ann.create(GAME);
        ann.run(&format!("host {finished} start")).ok();
        wait_until("the bots finish", || {
            (ann.status(&finished)["phase"] == "finished").then_some(())
        });
        let running = ann.create(GAME);
        let ann = ann.join(&running, "Ann");
        ann.run(&format!("host {running} start")).ok();
        ann.run(&format!("say {running} 'Mind the dice'")).ok();
        Self { server, ann, finished, running, scratch: tempfile::tempdir().unwrap() }
    }

    fn path(&self, name: &str) -> PathBuf {
        self.scratch.path().join(name)
    }

    fn backup(&self, name: &str, flags: &[&str]) -> String {
        let file = self.path(name).display().to_string();
        admin(&self.server.data(), &[&["backup", &file], flags].concat()).ok().says("2 tables");
        file
    }

    fn ann_at(&self, url: &str, line: &str) -> Output {
        self.ann.run(&format!("--server {url} {line}"))
    }
}

fn lines(file: &str) -> Vec<Value> {
    let text = fs::read_to_string(file).unwrap();
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

/// Writes a backup by the documented format, with a checksum that fits.
fn write(file: &str, lines: &[Value]) {
    let body: String = lines[1..lines.len() - 1].iter().map(|line| format!("{line}\n")).collect();
    let end = json!({ "end": { "sha256": format!("{:x}", Sha256::digest(&body)) } });
    fs::write(file, format!("{}\n{body}{end}\n", lines[0])).unwrap();
}

#[test]
fn a_restore_keeps_finished_games_and_ends_running_ones() {
    let scene = Scene::new();
    let Scene { finished, running, .. } = &scene;
    let (file, data) = (scene.backup("nightly", &[]), scene.path("new"));
    assert_eq!(fs::metadata(&file).unwrap().permissions().mode() & 0o777, 0o600);
    assert_eq!(scene.ann.status(running)["phase"], "playing");
    admin(&scene.server.data(), &["backup", &file]).exits(1).says("exists already");

    admin(&data, &["restore", &file]).ok().says("Restored 2 tables, and ended 1");
    let (_server, url) = serve(&data);
    scene.ann_at(&url, &format!("audit {finished}")).ok();
    scene.ann_at(&url, &format!("audit {running}")).exits(3).says("restored from a backup");
    scene.ann_at(&url, &format!("export {running} -o ended.jsonl")).ok();
    assert!(fs::read_to_string(scene.ann.file("ended.jsonl")).unwrap().contains("seed_revealed"));
    admin(&data, &["check"]).ok().says("Checked 2 tables");

    let again = scene.path("again").display().to_string();
    admin(&data, &["backup", &again]).ok();
    let (before, after) = (lines(&file), lines(&again));
    assert_eq!(before[1]["server"]["key"], after[1]["server"]["key"]);
    assert!(before.iter().any(|line| line["chat"]["message"]["text"] == "Mind the dice"));
    for line in before.iter().filter(|line| line.get("entry").or(line.get("chat")).is_some()) {
        assert!(after.contains(line), "{line} is lost");
    }
    assert!(after.iter().all(|line| line["table"]["listing"].is_null()));
}

#[test]
fn games_go_on_after_moving_house_but_in_one_place_only() {
    let mut scene = Scene::new();
    let (running, old) = (scene.running.clone(), scene.server.data());
    let nowhere = scene.path("missing/move").display().to_string();
    admin(&old, &["backup", &nowhere, "--retire"]).exits(1).says("cannot write");
    let before = scene.ann.status(&running);

    let file = scene.backup("move", &["--retire"]);
    wait_until("the old server stops", || scene.server.process().has_ended().then_some(()));
    admin(&old, &[]).exits(1).says("retired for good").says(&file);
    admin(&old, &["backup", &format!("{file}2"), "--retire"]).exits(1).says("retired for good");
    admin(&old, &["restore", &file]).exits(1).says("retired for good");

    admin(&scene.path("new"), &["restore", &file]).ok().says("Running games go on");
    admin(&scene.path("twin"), &["restore", &file]).ok().says("restored before").says("ended 1");
    let (_server, url) = serve(&scene.path("new"));
    let status = || scene.ann_at(&url, &format!("--json status {running}")).ok().json();
    assert_eq!((&status()["phase"], &status()["moves"]), (&before["phase"], &before["moves"]));
    wait_until("the game ends", || {
        let status = status();
        if let Some(words) = status["moves"][0].as_str() {
            scene.ann_at(&url, &format!("move {running} '{words}'"));
        }
        (status["phase"] == "finished").then_some(())
    });
    scene.ann_at(&url, &format!("audit {running}")).ok();
}

#[test]
fn a_retirement_that_is_interrupted_can_be_finished() {
    use std::io::{BufRead, BufReader, Write};
    let mut scene = Scene::new();
    let data = scene.server.data();
    // What the command does first, before it dies.
    let mut door = std::os::unix::net::UnixStream::connect(data.join("admin.sock")).unwrap();
    writeln!(door, "{}", json!({ "Backup": { "retire": true } })).unwrap();
    BufReader::new(door).read_line(&mut String::new()).unwrap();
    fs::write(scene.path("move.partial"), "{\"rollbook_ba").unwrap();
    scene.server.kill();
    admin(&data, &[]).exits(1).says("backup is not finished");

    let file = scene.backup("move", &["--retire"]);
    // As if it had died just before the file got its name.
    fs::rename(&file, scene.path("move.partial")).unwrap();
    scene.backup("move", &["--retire"]);
    admin(&scene.path("new"), &["restore", &file]).ok().says("Running games go on");
}

#[test]
fn a_restore_that_is_interrupted_starts_no_server_and_can_be_run_again() {
    let scene = Scene::new();
    let (file, data) = (scene.backup("move", &["--retire"]), scene.path("new"));
    let (whole, broken) = (lines(&file), scene.path("broken").display().to_string());
    let mut long = whole.clone();
    // The line for a damaged table is printed midway, and a pipe that nobody reads holds it there.
    let unreadable = json!({ "unreadable": { "table": "0000000000", "why": "x".repeat(1 << 20) } });
    long.insert(whole.len() - 1, unreadable);
    write(&broken, &long);
    let mut restore = command("rollbook-server");
    restore.args(["restore", &broken, "--data"]).arg(&data).stdout(std::process::Stdio::piped());
    let mut restore = restore.spawn().unwrap();
    std::io::Read::read_exact(restore.stdout.as_mut().unwrap(), &mut [0]).unwrap();
    restore.kill().unwrap();
    restore.wait().unwrap();

    admin(&data, &[]).exits(1).says("restore into it has not finished");
    assert_eq!(lines(&broken)[0], whole[0], "the backup is not used up");
    admin(&data, &["restore", &file]).ok().says("Restored 2 tables. Running games go on");
    admin(&data, &["check"]).ok().says("Checked 2 tables");
}

#[test]
fn a_damaged_backup_is_refused_whole() {
    let scene = Scene::new();
    let text = fs::read_to_string(scene.backup("good", &[])).unwrap();
    let (file, data) = (scene.path("bad").display().to_string(), scene.path("new"));
    let without_its_end = &text[..=text.trim_end().rfind('\n').unwrap()];
    for (bad, why) in [
        ("", "not a Rollbook backup"),
        (&text[..text.len() / 2], "cut off"),
        (without_its_end, "cut off"),
        (&text.replace("Mind the dice", "Mind the mice"), "checksum"),
        (&text.replacen("\"entry\"", "\"entry", 1), "damaged at line 4"),
        (&text.replacen("\"used\":\"0", "\"used\":\"1", 1), "damaged at line 1"),
        (&text.replacen("backup\":1", "backup\":3", 1), "Upgrade"),
        (&text.repeat(2), "follows its end"),
    ] {
        fs::write(&file, bad).unwrap();
        admin(&data, &["restore", &file]).exits(1).says(why);
        assert!(!data.exists(), "{why}: something was restored");
    }
    fs::write(&file, format!("\u{feff}{}\r\n", text.replace('\n', "\r\n"))).unwrap();
    admin(&data, &["restore", &file]).ok();
    admin(&data, &["restore", &file]).exits(1).says("not empty");
    admin(&scene.server.data(), &["restore", &file]).exits(1).says("is using it");
}

#[test]
fn the_check_names_damaged_tables() {
    let scene = Scene::new();
    admin(&scene.server.data(), &["check"]).ok().says("None is damaged");
    let (file, data) = (scene.backup("move", &["--retire"]), scene.path("new"));
    let mut forged = lines(&file);
    let heading = forged.iter_mut().find(|line| line["table"]["table"] == *scene.running).unwrap();
    heading["table"]["seed"] = json!("07".repeat(32));
    write(&file, &forged);
    admin(&data, &["restore", &file]).ok();
    let named = format!("{} is damaged", scene.running);
    admin(&data, &["check"]).exits(1).says(&named).says("seed").never_says(&scene.finished);
    admin(&data, &["delete", &scene.running]).ok();
    admin(&data, &["check"]).ok().says("Checked 1 table.");
    // Such a game cannot be ended, so it must not come back at all.
    admin(&scene.path("twin"), &["restore", &file]).exits(1).says(&named).says("Restored 1 table");
}

#[test]
fn a_deleted_table_is_gone_for_everybody() {
    let mut scene = Scene::new();
    let (running, data) = (scene.running.clone(), scene.server.data());
    let mut watcher = scene.server.person().spawn(&format!("watch {running}"));
    watcher.wait_for("Ann");
    let link = format!("{}/t/{}", scene.server.url(), running.to_lowercase());
    admin(&data, &["delete", &link]).ok().says("Deleted");
    watcher.wait().says("no table");
    admin(&data, &["delete", &running]).exits(1).says("no table");
    scene.server.restart();
    scene.ann.run(&format!("status {running}")).exits(1).says("no table");
    let file = scene.path("after").display().to_string();
    admin(&data, &["backup", &file]).ok().says("1 table ");
    assert!(!fs::read_to_string(file).unwrap().contains(&running));
}

#[test]
fn commands_reach_a_server_in_a_folder_with_a_long_path_and_make_no_folder() {
    let scratch = tempfile::tempdir().unwrap();
    let data = scratch.path().join("a long name ".repeat(15));
    admin(&data, &["check"]).exits(1).says("no Rollbook data");
    assert!(!data.exists());
    let (_server, url) = serve(&data);
    Person::at(&url).create(GAME);
    admin(&data, &["check"]).ok().says("Checked 1 table.");
}
