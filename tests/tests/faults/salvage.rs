//! Damage to sled's own files: it is noticed, and all that can be had is saved.

use std::collections::BTreeSet;
use std::fs;
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};
use std::process::Command;

use rollbook_protocol::RefusalKind::NotFound;
use rollbook_tests::{Output, Running, wait_until};
use serde_json::Value;
use tempfile::TempDir;

use crate::daemon::{Daemon, run, server};
use crate::damage::{contents, plays_to_the_end};
use crate::mount::Mount;
use crate::peer::{Peer, manual, refused};

const SALVAGE: &str = "rollbook-server salvage";

pub fn admin(data: &Path, words: &[&str]) -> Output {
    Running::spawn(server(data, "").args(words)).wait()
}

/// A stopped server's folder, after a clean restart.
struct Scene {
    scratch: TempDir,
    finished: Vec<Peer>,
    /// Its game has a pick of "Needle" halfway.
    running: Peer,
}

impl Scene {
    fn new(games: usize) -> Self {
        let scratch = tempfile::tempdir().unwrap();
        let data = scratch.path().join("sound");
        let daemon = Daemon::on(&data, "");
        let mut running = Peer::host_of_waiting_game(daemon.address, manual(0));
        // Enough on each side that the page holds nothing else.
        for roll in 0..81 {
            running.play(if roll == 40 { "pick Needle, Thread" } else { "roll d6" }).unwrap();
        }
        let mut finished: Vec<_> =
            (0..games).map(|_| Peer::host(daemon.address, manual(3))).collect();
        finished.iter_mut().for_each(|host| plays_to_the_end(host, daemon.address));
        drop(daemon);
        drop(Daemon::on(&data, ""));
        Self { scratch, finished, running }
    }

    fn path(&self, name: &str) -> PathBuf {
        self.scratch.path().join(name)
    }

    fn copy(&self, name: &str) -> PathBuf {
        run(Command::new("cp").arg("-RT").args([self.path("sound"), self.path(name)]));
        self.path(name)
    }

    /// A copy that has lost the page with "Needle". The log is made to grow until that is out of
    /// its last segment, where a server would not start.
    fn with_a_lost_page(&mut self) -> PathBuf {
        wait_until("the page lies further back", || {
            self.talk();
            let _ = fs::remove_dir_all(self.path("damaged"));
            let data = self.copy("damaged");
            blot_out(&data, "Needle");
            Daemon::try_run(&mut server(&data, "")).ok().map(|_| data)
        })
    }

    /// Fills more than a segment of the log, and restarts.
    fn talk(&mut self) {
        let daemon = Daemon::on(&self.path("sound"), "--max-chat-chars 60000");
        self.finished[0].come_back(daemon.address).unwrap();
        (0..10).for_each(|_| self.finished[0].say(&"x".repeat(60_000)).unwrap());
        drop(daemon);
        drop(Daemon::on(&self.path("sound"), ""));
    }

    /// Also gives the backup's entries and chat.
    fn backup(&self, data: &Path) -> (Output, BTreeSet<String>) {
        let file = self.path("backup");
        let output = admin(data, &["backup", file.to_str().unwrap()]);
        let text = fs::read_to_string(&file).unwrap_or_else(|_| panic!("{output}"));
        fs::remove_file(file).unwrap();
        let is_kept =
            |line: &&str| line.starts_with(r#"{"entry""#) || line.starts_with(r#"{"chat""#);
        (output, text.lines().filter(is_kept).map(String::from).collect())
    }

    fn salvage(&self, data: &Path, name: &str) -> Output {
        let before = contents(data);
        let output = admin(data, &["salvage", self.path(name).to_str().unwrap()]);
        assert!(contents(data) == before, "the original was touched");
        output
    }
}

fn overwrite(data: &Path, offset: usize, bytes: &[u8]) {
    let log = fs::File::options().write(true).open(data.join("sled/db")).unwrap();
    log.write_all_at(bytes, offset as u64).unwrap();
}

/// Ruins every copy of the text beyond mending.
fn blot_out(data: &Path, text: &str) {
    let log = fs::read(data.join("sled/db")).unwrap();
    let places = (0..log.len()).filter(|&at| log[at..].starts_with(text.as_bytes()));
    assert!(places.map(|at| overwrite(data, at, &vec![0; text.len()])).count() > 0);
}

#[test]
fn a_flipped_bit_costs_no_game_wherever_it_is() {
    let mut scene = Scene::new(crate::knob("ROLLBOOK_STORED_GAMES", 12));
    scene.talk();
    let (log, flips) =
        (fs::read(scene.path("sound/sled/db")).unwrap(), crate::knob("ROLLBOOK_FLIPS", 8));
    let (whole, chance) = (scene.backup(&scene.path("sound")).1, &mut crate::seeded(0));
    let (mut noticed, mut refused_starts) = (None, 0);
    for flip in 0..flips {
        let (data, new) = (scene.copy(&format!("flipped{flip}")), format!("new{flip}"));
        let at = (flip * log.len() + chance.below(log.len())) / flips;
        overwrite(&data, at, &[log[at] ^ 1 << chance.below(8)]);
        let (output, saved) = scene.backup(&data);
        assert!(saved == whole, "at {at}: {output}");
        // Elsewhere the bit was in no message.
        if output.ok().stdout.contains(SALVAGE) {
            admin(&data, &["check"]).exits(1).says("each is whole").says(SALVAGE);
            scene.salvage(&data, &new).ok().says("single bits").says("ended 0");
            assert!(scene.backup(&scene.path(&new)).1 == whole, "at {at}");
            noticed = Some(new);
        }
        if let Err(refusal) = Daemon::try_run(&mut server(&data, "")) {
            refusal.exits(1).says(SALVAGE);
            assert!(scene.backup(&data).1 == whole, "at {at}, a refused start did harm");
            refused_starts += 1;
        }
        fs::remove_dir_all(data).unwrap();
    }
    println!("{flips} flips in {} bytes: {refused_starts} starts were refused", log.len());
    let daemon = Daemon::on(&scene.path(&noticed.expect("no flip was noticed")), "");
    scene.running.come_back(daemon.address).unwrap();
    scene.running.play("roll d6").unwrap();
    scene.finished.iter().for_each(|host| host.audit(daemon.address));
}

#[test]
fn a_running_server_notices_a_lost_page_and_can_be_rid_of_its_table() {
    let mut scene = Scene::new(3);
    let (data, damaged) = (scene.with_a_lost_page(), scene.running.code().to_string());
    let mut daemon = Daemon::on(&data, "");
    wait_until("it is noticed unasked", || (daemon.metric("store_damaged") == 1.0).then_some(()));
    let (status, body) = daemon.get("/readyz");
    assert!(status == 503 && body.contains(SALVAGE), "{body}");
    wait_until("it is logged", || daemon.log().contains(SALVAGE).then_some(()));

    scene.backup(&data).0.exits(1).says(&damaged).says("Wrote 3 tables").says(SALVAGE);
    admin(&data, &["check"]).exits(1).says(&damaged).says("found 1 damaged").says(SALVAGE);
    admin(&data, &["compact"]).exits(1).says(SALVAGE);
    admin(&data, &["delete", &damaged]).ok();
    refused(scene.running.come_back(daemon.address), NotFound, "no table");
    scene.backup(&data).0.ok().says("Wrote 3 tables").never_says(&damaged);

    admin(&data, &["compact"]).ok();
    assert_eq!((daemon.get("/readyz").0, daemon.metric("store_damaged")), (200, 0.0));
    admin(&data, &["check"]).ok().says("Checked 3 tables");
    plays_to_the_end(&mut Peer::host(daemon.address, manual(3)), daemon.address);
}

#[test]
fn salvage_keeps_a_game_as_far_as_its_chain_holds_and_ends_it() {
    let mut scene = Scene::new(3);
    let (data, damaged) = (scene.with_a_lost_page(), scene.running.code().to_string());
    scene.backup(&data).0.exits(1).says(&damaged).says("Wrote 3 tables").says(SALVAGE);
    scene.salvage(&data, "damaged/inside").exits(1).says("outside");
    scene.salvage(&data, "sound").exits(1).says("not empty");
    let said = scene.salvage(&data, "new").exits(1).says(&format!("{damaged} is saved in part"));
    said.says("Saved 4 tables").says("ended 1");
    admin(&scene.path("new"), &["check"]).ok().says("Checked 4 tables");
    let daemon = Daemon::on(&scene.path("new"), "");
    scene.finished.iter().for_each(|host| host.audit(daemon.address));
    let transcript = daemon.get(&format!("/api/tables/{damaged}/transcript")).1;
    let lines = transcript.lines().filter_map(|line| serde_json::from_str::<Value>(line).ok());
    let hashes: Vec<Value> = lines.filter_map(|line| line.get("hash").cloned()).collect();
    let known = scene.running.records.iter().zip(&hashes);
    let kept = known.take_while(|(record, hash)| **hash == record.hash.to_string()).count();
    assert!(kept > 20 && kept == hashes.len() - 1 && transcript.contains("restored"), "{kept}");

    admin(&data, &["delete", &damaged]).ok();
    admin(&data, &["compact"]).ok();
    admin(&data, &["check"]).ok().says("Checked 3 tables");
}

#[test]
fn a_folder_that_sled_cannot_open_or_that_lacks_a_part_is_refused() {
    let scene = Scene::new(1);
    let refusal = |data: &Path| {
        let before = contents(data);
        let refusal = admin(data, &[]).exits(1);
        assert!(contents(data) == before);
        refusal
    };
    for (index, (gone, name)) in [("sled", "sled/"), ("sled/db", "sled/db")].into_iter().enumerate()
    {
        let data = scene.copy(&index.to_string());
        run(Command::new("rm").arg("-r").arg(data.join(gone)));
        refusal(&data).says(&format!("{name} is missing")).says("restore a backup");
        admin(&data, &["check"]).exits(1).says(&format!("{name} is missing"));
    }

    let data = scene.copy("uncounted");
    fs::remove_file(data.join("sled/synced")).unwrap();
    refusal(&data).says("sled/synced is missing").says(SALVAGE);
    scene.salvage(&data, "ended").ok().says("Saved 2 tables").says("ended 1");

    for prefix in ["snap.", "conf"] {
        let data = scene.copy(prefix);
        let files = fs::read_dir(data.join("sled")).unwrap().map(|file| file.unwrap());
        let named = files.filter(|file| file.file_name().to_str().unwrap().starts_with(prefix));
        assert!(named.map(|file| fs::write(file.path(), [7; 100]).unwrap()).count() > 0);
        refusal(&data).says(SALVAGE);
        scene.salvage(&data, &format!("{prefix}new")).ok().says("Saved 2 tables").says("ended 0");
    }
}

#[test]
fn backup_and_check_write_nothing_to_the_folder() {
    let scene = Scene::new(1);
    let data = scene.path("sound");
    let before = contents(&data);
    // This does not stop root, but the comparison would show a write.
    run(Command::new("chmod").args(["-R", "a-w"]).arg(&data));
    scene.backup(&data).0.ok().says("Wrote 2 tables");
    admin(&data, &["check"]).ok().says("None is damaged");
    assert!(contents(&data) == before);
    run(Command::new("chmod").args(["-R", "u+w"]).arg(&data));
}

#[test]
#[ignore = "needs root, to mount a loop image"]
fn a_read_only_file_system_is_backed_up_and_salvaged() {
    let (scene, mount) = (Scene::new(1), Mount::new(64));
    run(Command::new("cp").arg("-RT").args([scene.path("sound"), mount.data()]));
    run(Command::new("mount").args(["-o", "remount,ro"]).arg(mount.root()));
    scene.backup(&mount.data()).0.ok().says("Wrote 2 tables");
    scene.salvage(&mount.data(), "new").ok().says("Saved 2 tables");
}
