//! Faults that players have met on other game servers.

use std::io::copy;
use std::net::{Shutdown, SocketAddr, TcpListener};
use std::sync::Barrier;
use std::thread;
use std::time::Duration;

use rollbook_protocol::record::Input;
use rollbook_protocol::wire::{ClientMessage, ServerMessage};
use rollbook_tests::wait_until;

use crate::daemon::{Daemon, connect, server};
use crate::peer::{Peer, Stop, manual};

/// More than a subscriber's queue and a socket's buffers hold.
const MANY: usize = 400;

fn roll_many(host: &mut Peer) {
    for _ in 0..MANY {
        host.play("roll 100d1000000").unwrap();
    }
}

fn started(daemon: &Daemon) -> Peer {
    Peer::host_of_waiting_game(daemon.address, manual(0))
}

fn json_guest(host: &Peer, address: SocketAddr) -> Peer {
    let mut guest = host.guest();
    guest.json = true;
    guest.connect(address).unwrap();
    guest
}

#[test]
fn twenty_simultaneous_choices_all_count() {
    let daemon = Daemon::new("");
    let mut host = Peer::host(daemon.address, manual(0));
    let mut players: Vec<_> =
        (0..21).map(|n| host.player(daemon.address, &format!("P{n}"))).collect();
    let start = host.play("start").unwrap();
    for player in &mut players {
        player.read_until(|player| player.state().seq() == start);
    }
    players.retain(|player| player.next_move().is_some());
    assert_eq!(players.len(), 20, "all but the Leader choose");
    let together = Barrier::new(players.len());
    let choose = |mut player: Peer| {
        let choice = player.words("rebel");
        together.wait();
        player.act(&choice).unwrap()
    };
    let mut entries: Vec<u64> = thread::scope(|scope| {
        let threads: Vec<_> = players.into_iter().map(|p| scope.spawn(|| choose(p))).collect();
        threads.into_iter().map(|thread| thread.join().unwrap()).collect()
    });
    entries.sort();
    entries.dedup();
    assert_eq!(entries.len(), 20);
    host.read_until(|host| host.state().seq() >= entries[19]);
    assert!(host.state().table_prompt() > 1 || host.state().outcome().is_some());
}

#[test]
fn a_double_click_or_a_resend_after_a_restart_rolls_once() {
    let folder = tempfile::tempdir().unwrap();
    let daemon = Daemon::on(folder.path(), "");
    let mut host = started(&daemon);
    let (roll, before) = (host.words("roll d20"), host.records.len());
    host.send(&roll).unwrap();
    let seq = host.act(&roll).unwrap();
    assert!(
        matches!(host.answer(), Ok(ServerMessage::Accepted { seq: again, .. }) if again == seq)
    );
    drop(daemon);
    let daemon = Daemon::on(folder.path(), "");
    host.come_back(daemon.address).unwrap();
    assert_eq!(host.act(&roll).unwrap(), seq);
    let acts =
        host.inputs().into_iter().skip(before).filter(|input| matches!(input, Input::Act(_)));
    assert_eq!(acts.count(), 1);
}

#[test]
fn a_connection_cut_at_any_entry_converges() {
    let daemon = Daemon::new("");
    let mut host = started(&daemon);
    let (mut watcher, entries) = (host.guest(), 60);
    thread::scope(|scope| {
        scope.spawn(|| {
            while host.records.len() < entries {
                host.play("roll d6").unwrap();
            }
        });
        for seq in 0..entries {
            watcher.json = seq % 2 == 1;
            watcher.connect(daemon.address).unwrap();
            watcher.subscribe(seq as u64).unwrap();
            watcher.read_until(|watcher| watcher.records.len() > seq);
            watcher.cut();
        }
    });
    assert_eq!(watcher.records[entries - 1].hash, host.records[entries - 1].hash);
}

#[test]
fn a_stalled_reader_holds_nobody_up_and_misses_nothing() {
    let daemon = Daemon::new("");
    let mut host = started(&daemon);
    let mut stalled = json_guest(&host, daemon.address);
    stalled.follow(0).unwrap();
    roll_many(&mut host);
    stalled.read_until(|stalled| stalled.records.len() >= host.records.len());
    assert_eq!(daemon.metric("dropped_connections_total"), 0.0);
}

#[test]
fn a_stalled_reader_is_dropped_and_a_slow_one_survives_a_huge_catch_up() {
    let folder = tempfile::tempdir().unwrap();
    let daemon = Daemon::on(folder.path(), "");
    let mut host = started(&daemon);
    roll_many(&mut host);
    drop(daemon);

    let daemon = Daemon::on(folder.path(), "--silence-time 4s");
    let (mut stalled, mut slow) =
        (json_guest(&host, daemon.address), json_guest(&host, daemon.address));
    stalled.subscribe(0).unwrap();
    slow.subscribe(0).unwrap();
    while !matches!(slow.receive().unwrap(), ServerMessage::CaughtUp { .. }) {
        thread::sleep(Duration::from_millis(25));
    }
    assert!(slow.records.len() > MANY);
    wait_until("the stalled reader is dropped", || {
        slow.ask(&ClientMessage::Tables).unwrap();
        (daemon.metric("dropped_connections_total") == 1.0).then_some(())
    });
    while stalled.receive().is_ok() {}
    assert!(stalled.records.len() < MANY);
}

/// Carries one connection, and cuts it once the server has been silent for `idle`, as nginx does.
fn proxy(server: SocketAddr, idle: Duration) -> SocketAddr {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = listener.local_addr().unwrap();
    thread::spawn(move || {
        let (client, server) = (listener.accept().unwrap().0, connect(server).unwrap());
        server.set_read_timeout(Some(idle)).unwrap();
        thread::scope(|scope| {
            scope.spawn(|| copy(&mut &client, &mut &server));
            let _ = copy(&mut &server, &mut &client);
            let _ = client.shutdown(Shutdown::Both);
        });
    });
    address
}

fn next_heartbeat(peer: &mut Peer) -> Result<u64, Stop> {
    loop {
        if let ServerMessage::Heartbeat { now } = peer.receive()? {
            return Ok(now);
        }
    }
}

#[test]
fn an_idle_socket_survives_a_proxy_at_a_tenth_of_the_real_times() {
    let (beating, idle) = (Daemon::new("--silence-time 3s"), Duration::from_secs(6));
    let unscaled = Daemon::new("");
    let mut control = Peer::at(proxy(unscaled.address, idle / 2));
    let mut peer = Peer::at(proxy(beating.address, idle));
    for _ in 0..8 {
        next_heartbeat(&mut peer).unwrap();
    }
    assert!(matches!(next_heartbeat(&mut control), Err(Stop::Cut)), "the proxy cuts nobody");
}

#[test]
fn the_default_heartbeat_is_well_within_a_minute() {
    let folder = tempfile::tempdir().unwrap();
    let daemon = Daemon::run(server(folder.path(), "").env_remove("ROLLBOOK_SILENCE_TIME"));
    let mut peer = Peer::at(daemon.address);
    peer.send(&ClientMessage::Ping).unwrap();
    let asked = next_heartbeat(&mut peer).unwrap();
    assert!(next_heartbeat(&mut peer).unwrap() - asked < 30_000);
}
