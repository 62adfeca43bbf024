//! Damage stays with its table, and data that must not be used is refused.

use std::fs;
use std::path::{Path, PathBuf};

use rollbook_protocol::RefusalKind::Damaged;
use rollbook_protocol::game::{
    Board, Game, GameInfo, Games, Move, Names, Options, Prompt, Refusal, SeatId, SeatSet, Sentence,
    Turn,
};
use rollbook_protocol::wire::Settings;
use rollbook_server::{Config, Server};
use rollbook_tests::{Running, wait_until};

use crate::daemon::{Daemon, get, server, tree};
use crate::peer::{Peer, manual, refused};

pub fn contents(folder: &Path) -> Vec<(PathBuf, Option<Vec<u8>>)> {
    let kept = tree(folder).into_iter().filter(|path| !path.ends_with("admin.sock"));
    kept.map(|path| (path.clone(), fs::read(path).ok())).collect()
}

pub fn plays_to_the_end(host: &mut Peer, address: std::net::SocketAddr) {
    host.come_back(address).unwrap();
    host.play("start").unwrap();
    host.read_until(|host| host.state().outcome().is_some());
    host.audit(address);
}

fn is_set_aside(daemon: &mut Daemon, host: &mut Peer) {
    let name = host.code().to_string();
    refused(host.come_back(daemon.address), Damaged, &name);
    assert_eq!(daemon.get(&format!("/api/tables/{name}/transcript")).0, 500);
    wait_until("the log names it", || daemon.log().contains(&name).then_some(()));
}

/// Changes one byte wherever this text lies in sled's log.
fn damage_log(data: &Path, text: &str) {
    let (path, text) = (data.join("sled/db"), text.as_bytes());
    let mut log = fs::read(&path).unwrap();
    let places: Vec<_> = (0..log.len()).filter(|&at| log[at..].starts_with(text)).collect();
    assert!(!places.is_empty());
    places.into_iter().for_each(|at| log[at] ^= 1);
    fs::write(path, log).unwrap();
}

#[test]
fn a_damaged_record_sets_aside_its_table_alone() {
    type Harm = fn(Vec<u8>) -> Option<Vec<u8>>;
    let flip: Harm = |mut value| {
        let middle = value.len() / 2;
        value[middle] ^= 1;
        Some(value)
    };
    let (cut, garble, remove): (Harm, Harm, Harm) =
        (|value| Some(value[..9].into()), |value| Some(vec![0xfe; value.len()]), |_| None);
    // The kind of key, which of the table's values of that kind, and what happens to it.
    let harms =
        [("e", 1, flip), ("e", 2, cut), ("e", 1, remove), ("c", 0, garble), ("c", 0, remove)];
    let folder = tempfile::tempdir().unwrap();
    let daemon = Daemon::on(folder.path(), "");
    let mut sound = Peer::host(daemon.address, manual(3));
    let mut hosts = harms.map(|_| Peer::host(daemon.address, manual(3)));
    for host in &mut hosts {
        host.act(&host.join("Host")).unwrap();
        host.play("lock").unwrap();
    }
    drop(daemon);
    let db =
        sled::Config::new().path(folder.path().join("sled")).flush_every_ms(None).open().unwrap();
    for (host, (kind, nth, harm)) in hosts.iter().zip(harms) {
        let prefix = [kind.as_bytes(), host.code().as_bytes()].concat();
        let (key, value) = db.scan_prefix(prefix).nth(nth).unwrap().unwrap();
        db.compare_and_swap(key, Some(&value), harm(value.to_vec())).unwrap().unwrap();
    }
    db.flush().unwrap();
    // sled frees its lock only some time after it is dropped.
    let copy = tempfile::tempdir().unwrap();
    crate::daemon::run(
        std::process::Command::new("cp").arg("-RT").args([folder.path(), copy.path()]),
    );

    let mut daemon = Daemon::on(copy.path(), "");
    hosts.iter_mut().for_each(|host| is_set_aside(&mut daemon, host));
    plays_to_the_end(&mut sound, daemon.address);
    assert_eq!(daemon.metric("tables_set_aside"), harms.len() as f64);
}

#[test]
fn a_log_that_has_rolled_back_is_refused_rather_than_forked() {
    let folder = tempfile::tempdir().unwrap();
    let daemon = Daemon::on(folder.path(), "");
    let mut host = Peer::host(daemon.address, manual(3));
    host.say("the middle of the log").unwrap();
    host.play("start").unwrap();
    drop(daemon);
    damage_log(folder.path(), "the middle of the log");
    for _start in 0..2 {
        let before = contents(folder.path());
        let refusal = Running::spawn(&mut server(folder.path(), "")).wait().exits(1);
        refusal.says("database is damaged").says("rollbook-server salvage");
        assert!(contents(folder.path()) == before);
    }
}

/// sled finds the damage as it starts, or as it reads the page: it depends on where the page lies.
#[test]
fn a_bad_checksum_from_before_the_last_start_is_never_passed_over() {
    for later_messages in [0, 10] {
        let folder = tempfile::tempdir().unwrap();
        let daemon = Daemon::on(folder.path(), "--max-chat-chars 60000");
        let mut host = Peer::host_of_waiting_game(daemon.address, manual(0));
        // Enough on each side that the page holds nothing else.
        for roll in 0..81 {
            host.play(if roll == 40 { "pick Needle, Thread" } else { "roll d6" }).unwrap();
        }
        (0..later_messages).for_each(|_| host.say(&"x".repeat(60_000)).unwrap());
        drop(daemon);
        drop(Daemon::on(folder.path(), ""));
        damage_log(folder.path(), "Needle");
        match Daemon::try_run(&mut server(folder.path(), "")) {
            Ok(mut daemon) => {
                is_set_aside(&mut daemon, &mut host);
                plays_to_the_end(&mut Peer::host(daemon.address, manual(3)), daemon.address);
                println!("after {later_messages} messages, the table is set aside");
            }
            Err(refusal) => drop(refusal.exits(1).says("database is damaged").says("a backup")),
        }
    }
}

#[test]
fn a_second_server_is_refused_and_changes_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let first = Daemon::on(folder.path(), "");
    let mut host = Peer::host(first.address, manual(3));
    first.signal("STOP");
    // A write under way ends first.
    let before = wait_until("the first is still", || {
        let before = contents(folder.path());
        std::thread::sleep(std::time::Duration::from_millis(200));
        (contents(folder.path()) == before).then_some(before)
    });
    let second = Running::spawn(&mut server(folder.path(), "")).wait().exits(1);
    second.says("another Rollbook server is using it");
    assert!(contents(folder.path()) == before);
    first.signal("CONT");
    plays_to_the_end(&mut host, first.address);
}

#[test]
fn a_newer_format_is_refused_and_nothing_changes() {
    let folder = tempfile::tempdir().unwrap();
    drop(Daemon::on(folder.path(), ""));
    for (stamp, why) in [("rollbook data 3\n", "from a newer Rollbook"), ("?", "not Rollbook's")] {
        fs::write(folder.path().join("FORMAT"), stamp).unwrap();
        let before = contents(folder.path());
        Running::spawn(&mut server(folder.path(), "")).wait().exits(1).says(why);
        assert!(contents(folder.path()) == before);
    }
}

/// A game that panics when it starts, or else when its start is told.
#[derive(Clone, Debug, PartialEq)]
struct Brittle<const IN_PLAY: bool>;

impl<const IN_PLAY: bool> Game for Brittle<IN_PLAY> {
    type Action = ();
    type Event = u8;

    fn info() -> GameInfo {
        GameInfo::new(&format!("brittle-{IN_PLAY}"), 1, "Brittle", "It breaks.").seats(2..=4)
    }
    fn new(_: &Options, _: usize) -> Self {
        Self
    }
    fn fold(&mut self, _: &u8) {}
    fn start(turn: &mut Turn<Self>) {
        assert!(!IN_PLAY, "a bug in the rules");
        turn.emit(0);
        turn.ask();
    }
    fn check(&self, _: SeatId, words: &Move, _: &Names) -> Result<(), Refusal> {
        Err(words.unknown())
    }
    fn play(_: &mut Turn<Self>, (): ()) {}
    fn play_default(_: &mut Turn<Self>, _: SeatId) {}
    fn quit(_: &mut Turn<Self>, _: SeatId) {}
    fn waiting_on(&self) -> SeatSet {
        SeatSet::EMPTY
    }
    fn prompt(&self, _: SeatId, _: &Names) -> Option<Prompt> {
        None
    }
    fn board(&self, _: &Names) -> Board {
        Board::new("Brittle", 1, [])
    }
    fn narrate(_: &u8, _: &Names) -> Option<Sentence> {
        panic!("a bug in the telling")
    }
}

#[test]
fn a_panic_in_one_games_rules_sets_aside_its_table_alone() {
    let (folder, runtime) = (tempfile::tempdir().unwrap(), tokio::runtime::Runtime::new().unwrap());
    let games = Games::stock().with::<Brittle<true>>().with::<Brittle<false>>();
    let server = runtime.block_on(Server::start(Config::new(folder.path()), games)).unwrap();
    let address = server.address();
    let brittle = |game: &str| Peer::host(address, Settings { game: game.into(), ..manual(2) });
    let mut sound = Peer::host(address, manual(3));

    let mut host = brittle("brittle-true");
    host.play("start").unwrap_err();
    refused(host.come_back(address), Damaged, &host.code().to_string());

    let mut host = brittle("brittle-false");
    host.play("start").unwrap();
    host.json = true;
    host.connect(address).unwrap();
    refused(host.follow(0), Damaged, &host.code().to_string());

    plays_to_the_end(&mut sound, address);
    assert!(get(address, "/metrics", "").1.contains("rollbook_tables_set_aside 2\n"));
    runtime.block_on(server.stop());
}
