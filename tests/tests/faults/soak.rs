//! Games, chat, exports, backups, deletions and kills, mixed for a long time under a memory cap.

use std::collections::VecDeque;
use std::net::{SocketAddr, TcpStream};
use std::path::Path;
use std::sync::Mutex;
use std::sync::mpsc::{Sender, channel};
use std::thread::sleep;
use std::time::{Duration, Instant};

use rollbook_protocol::game::Games;
use rollbook_protocol::wire::Settings;
use rollbook_tests::{Output, Running, command, with_memory_cap};

use crate::daemon::{Daemon, server, tree};
use crate::growth::endless;
use crate::knob;
use crate::load::play_slowly;
use crate::peer::{Peer, manual};

const CAP_MIB: u64 = 256;
/// The largest tables reach their limit. The quotas would stop a long run, which has one address.
const FLAGS: &str = "--max-table-bytes 300000 --chat-bytes-per-hour 1000000000000 \
    --record-bytes-per-hour 1000000000000";
const HOSTS: usize = 2;
/// Finished games beyond this many are deleted, the oldest first.
const KEPT: usize = 30;
/// More than the server has places for.
const UNREAD: usize = 150;
/// The run is told in this many parts. Each has a backup.
const PARTS: u32 = 20;
/// A kill would hide a leak, so the later parts have none.
const PARTS_WITH_A_KILL: u32 = 8;
const MB: f64 = 1e6;

#[derive(Debug, Default)]
struct Totals {
    games: usize,
    entries: usize,
    messages: usize,
    bytes: usize,
    exports: usize,
    deletions: usize,
}

/// The most that was seen in one part of the run.
#[derive(Clone, Copy, Default)]
struct Peak {
    memory: u64,
    disk: u64,
}

struct Operator<'a> {
    data: &'a Path,
    daemon: Daemon,
    kept: VecDeque<Peer>,
    unread: VecDeque<TcpStream>,
    totals: Totals,
}

fn start(data: &Path) -> Daemon {
    Daemon::run(&mut with_memory_cap(&server(data, FLAGS), CAP_MIB))
}

fn admin(data: &Path, words: &[&str]) -> Output {
    let mut admin = command("rollbook-server");
    admin.arg("--data").arg(data).args(words);
    Running::spawn(&mut with_memory_cap(&admin, CAP_MIB)).wait().ok()
}

fn disk(data: &Path) -> u64 {
    tree(data).iter().filter_map(|path| path.metadata().ok()).map(|file| file.len()).sum()
}

fn host(number: usize, address: &Mutex<SocketAddr>, until: Instant, finished: &Sender<Peer>) {
    let games = Games::stock();
    let in_turn = games.newest().map(|rules| rules.info());
    let ids: Vec<_> = in_turn.filter(|info| !info.is_run_by_host()).map(|info| &info.id).collect();
    for turn in (number..).take_while(|_| Instant::now() < until) {
        let settings = match (number, turn % 8) {
            (0, 2) => endless(63),
            _ => Settings { game: ids[turn % ids.len()].clone(), public: true, ..manual(5) },
        };
        finished.send(play_slowly(settings, || *address.lock().unwrap())).unwrap();
    }
}

impl Operator<'_> {
    /// Audits a finished game, exports it, and deletes the oldest.
    fn file(&mut self, mut game: Peer) {
        let path = format!("/api/tables/{}", game.code());
        game.come_back(self.daemon.address).unwrap();
        game.cut();
        game.audit(self.daemon.address);
        assert_eq!(self.daemon.get(&format!("{path}/summary")).0, 200);
        let unread = if game.records.len() > 500 { 20 } else { 0 };
        self.unread.extend((0..unread).map(|_| self.daemon.ask(&format!("{path}/transcript"))));
        self.unread.drain(..self.unread.len().saturating_sub(UNREAD));

        let totals = &mut self.totals;
        totals.games += 1;
        totals.exports += 2 + unread;
        totals.entries += game.records.len();
        totals.messages += game.chat.len();
        totals.bytes += game.records.iter().map(|record| record.raw.0.len()).sum::<usize>();
        totals.bytes += game.chat.values().flatten().map(String::len).sum::<usize>();
        self.kept.push_back(game);
        if self.kept.len() > KEPT {
            let oldest = self.kept.pop_front().unwrap().code();
            admin(self.data, &["delete", &oldest.to_string()]);
            totals.deletions += 1;
        }
    }

    fn restart(&mut self) {
        assert!(!self.daemon.process.has_ended(), "{}", self.daemon.process.output());
        self.daemon.process.kill();
        self.daemon.process.output().never_says("panicked").never_says("ERROR");
        self.daemon = start(self.data);
    }
}

#[test]
#[ignore = "takes 20 minutes: tests/faults/soak.sh runs it"]
fn memory_levels_off_and_the_disk_follows_what_is_kept() {
    let length = Duration::from_secs(60 * knob("ROLLBOOK_SOAK_MINUTES", 20) as u64);
    let folder = tempfile::tempdir().unwrap();
    let [data, copy, backup] = ["data", "copy", "backup"].map(|name| folder.path().join(name));
    let (kept, unread, totals) = Default::default();
    let mut operator = Operator { data: &data, daemon: start(&data), kept, unread, totals };
    let back_up = || {
        std::fs::remove_file(&backup).ok();
        admin(&data, &["backup", backup.to_str().unwrap()]);
    };
    let (address, began, mut peaks) = (Mutex::new(operator.daemon.address), Instant::now(), vec![]);
    std::thread::scope(|scope| {
        let (tell, finished) = channel();
        for (number, tell) in vec![tell; HOSTS].into_iter().enumerate() {
            let address = &address;
            scope.spawn(move || host(number, address, began + length, &tell));
        }
        for part in 1..=PARTS {
            let mut peak = Peak::default();
            loop {
                finished.try_iter().take(HOSTS).for_each(|game| operator.file(game));
                peak.memory = peak.memory.max(operator.daemon.memory());
                peak.disk = peak.disk.max(disk(&data));
                if began.elapsed() >= length * part / PARTS {
                    break;
                }
                sleep(Duration::from_millis(250));
            }
            back_up();
            if part <= PARTS_WITH_A_KILL {
                let mut address = address.lock().unwrap();
                operator.restart();
                *address = operator.daemon.address;
            }
            let (memory, disk) = (peak.memory as f64 / MB, peak.disk as f64 / MB);
            println!("{part:2}: memory {memory:.1} MB, disk {disk:.1} MB, {:?}", operator.totals);
            peaks.push(peak);
        }
        finished.iter().for_each(|game| operator.file(game));
    });

    operator.restart();
    operator.kept.iter().for_each(|game| game.audit(operator.daemon.address));
    admin(&data, &["check"]).says("None is damaged");
    back_up();
    admin(&copy, &["restore", backup.to_str().unwrap()])
        .says(&format!("{} table", operator.kept.len()));
    admin(&data, &["compact"]);
    let (compacted, restored) = (disk(&data), disk(&copy));
    println!(
        "{compacted} bytes once compacted, and {restored} once restored: {:?}",
        operator.totals
    );

    let most = |parts: &[Peak], of: fn(&Peak) -> u64| parts.iter().map(of).max().unwrap() as f64;
    let (earlier, later) = (&peaks[10..15], &peaks[15..]);
    assert!(most(later, |it| it.memory) < 1.2 * most(earlier, |it| it.memory) + 5.0 * MB);
    assert!(most(later, |it| it.disk) < 1.2 * most(&peaks[..15], |it| it.disk) + 5.0 * MB);
    assert!((compacted as f64) < 1.5 * restored as f64 + 5.0 * MB);
}
