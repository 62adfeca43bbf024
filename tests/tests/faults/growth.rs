//! Nobody can make a table, or the server's disk, grow without bound.

use rollbook_protocol::RefusalKind::Limit;
use rollbook_protocol::record::{Input, Outcome, Pace};
use rollbook_protocol::wire::Settings;

use crate::daemon::Daemon;
use crate::peer::{Peer, manual, refused};

/// Left to itself, it would write hundreds of megabytes.
pub fn endless(bots: u8) -> Settings {
    let options = [("hp", "1000000"), ("day_limit", "10000")];
    Settings {
        game: "hunger-games".into(),
        options: options.map(|(key, value)| (key.into(), value.into())).into(),
        turn_ms: Some(50),
        bots,
        ..Settings::default()
    }
}

fn bytes(peer: &Peer) -> u64 {
    peer.records.iter().map(|record| record.raw.0.len() as u64).sum()
}

fn span_ms(peer: &Peer) -> u64 {
    peer.state().at() - peer.records[0].entry().unwrap().at
}

fn has_ended(peer: &Peer) -> bool {
    peer.state().outcome().is_some()
}

#[test]
fn bots_keep_a_pace_and_the_host_can_abort() {
    let daemon = Daemon::new("");
    let mut host = Peer::host(daemon.address, endless(64));
    host.play("start").unwrap();
    host.read_until(|host| span_ms(host) > 2000 && bytes(host) > 600_000);
    host.play("abort").unwrap();
    assert!(bytes(&host) < 600_000 + 132 * span_ms(&host), "{}", bytes(&host));
    assert!(matches!(host.state().outcome(), Some(Outcome::Aborted(_))));
    host.audit(daemon.address);
}

#[test]
fn a_table_of_bots_ends_at_either_limit_and_audits() {
    for flags in ["--max-entries 300", "--max-table-bytes 100000"] {
        let daemon = Daemon::new(flags);
        let mut host = Peer::host(daemon.address, endless(64));
        host.play("start").unwrap();
        host.read_until(has_ended);
        assert!(host.records.len() <= 300 + 64 || bytes(&host) < 150_000, "{flags}");
        host.audit(daemon.address);
    }
}

#[test]
fn the_bots_of_every_game_leave_at_the_limit() {
    let daemon = Daemon::new("--max-entries 4");
    for game in ["follow-the-leader", "hunger-games", "swarm", "team-war"] {
        let mut host = Peer::host(daemon.address, Settings { game: game.into(), ..manual(8) });
        host.play("start").unwrap();
        host.read_until(has_ended);
        assert!(host.records.len() <= 4 + 8, "{game}");
        host.audit(daemon.address);
    }
}

#[test]
fn a_deserted_game_under_the_first_rules_is_cut_short_as_a_last_resort() {
    let daemon = Daemon::new("--max-table-bytes 5000");
    let settings = Settings { pace: Pace::Post, ..endless(0) };
    let mut host = Peer::host_of_waiting_game(daemon.address, settings);
    host.read_until(has_ended);
    assert_eq!(host.inputs().last(), Some(&Input::Restored));
    assert!(bytes(&host) < 4 * 5000 + 2000);
}

#[test]
fn a_tables_bytes_of_chat_and_of_entries_are_counted_across_restarts() {
    let (folder, line) = (tempfile::tempdir().unwrap(), "é".repeat(468));
    let flags = "--max-chat-bytes 3500 --max-table-bytes 8000";
    let mut daemon = Daemon::on(folder.path(), flags);
    let mut host = Peer::host_of_waiting_game(daemon.address, manual(0));
    (0..3).for_each(|_| host.say(&line).unwrap());
    assert!((0..10).any(|_| host.play("roll 100d1000000").is_err()));
    for _ in 0..2 {
        refused(host.say(&line), Limit, "limit of 3500 bytes of chat");
        refused(host.play("roll d6"), Limit, "limit of 8000 bytes");
        host.say("Short").unwrap();
        drop(daemon);
        daemon = Daemon::on(folder.path(), flags);
        host.come_back(daemon.address).unwrap();
    }
}

#[test]
fn an_address_has_quotas_over_all_its_tables_and_can_still_abort() {
    let flags = "--chat-bytes-per-hour 3000 --record-bytes-per-hour 20000";
    let daemon = Daemon::new(&format!("{flags} --trusted-proxy 127.0.0.1"));
    let [mut first, mut second] =
        [(); 2].map(|()| Peer::host_of_waiting_game(daemon.address, manual(0)));
    (0..2).for_each(|_| first.say(&"a".repeat(2000)).unwrap());
    refused(second.say("Hello"), Limit, "3000 bytes of chat an hour");
    assert!((0..20).any(|_| first.play("roll 100d1000000").is_err()));
    refused(second.play("roll d6"), Limit, "20000 bytes of entries an hour");
    first.play("abort").unwrap();

    second.connect_for(daemon.address, Some("192.0.2.1")).unwrap();
    second.follow(0).unwrap();
    second.say("Hello").unwrap();
    second.play("roll d6").unwrap();
}

#[test]
fn the_bots_of_a_creator_past_the_quota_go_on_slowly() {
    let daemon = Daemon::new("--record-bytes-per-hour 10000");
    let mut host = Peer::host(daemon.address, endless(4));
    host.play("start").unwrap();
    host.read_until(|host| span_ms(host) > 3000);
    assert!(bytes(&host) < 20_000 + span_ms(&host), "{}", bytes(&host));
}
