//! Exports over HTTP stream, and those that nobody reads cost little and keep nobody out.

use rollbook_protocol::game::Games;
use rollbook_protocol::transcript::Transcript;
use serde_json::Value;

use crate::daemon::Daemon;
use crate::peer::{Peer, manual};

/// Its transcript has over a megabyte.
fn large_table(daemon: &Daemon) -> Peer {
    let mut host = Peer::host_of_waiting_game(daemon.address, manual(0));
    for _ in 0..100 {
        host.play("roll 100d1000000").unwrap();
    }
    host.play("abort").unwrap();
    host
}

#[test]
fn a_large_export_is_whole_in_each_form() {
    let daemon = Daemon::new("");
    let host = large_table(&daemon);
    let get = |form: &str| daemon.get(&format!("/api/tables/{}/{form}", host.code()));
    let written = Transcript::write(&Games::stock(), &host.records, None).unwrap();
    assert!(written.len() > 1_000_000 && get("transcript").1.starts_with(&written));
    host.audit(daemon.address);

    let summary = get("summary").1;
    assert!(summary.len() > 100_000 && summary.contains("aborts the game"), "{}", summary.len());
    assert_eq!(get("summary?round=99").0, 400);
    let timeline: Value = serde_json::from_str(&get("timeline").1).unwrap();
    let frames = timeline["frames"].as_array().unwrap().iter().map(|frame| frame["seq"].as_u64());
    assert!(frames.eq(host.records.iter().map(|record| Some(record.seq))));
}

#[test]
#[cfg(target_os = "linux")]
fn unread_exports_take_little_memory_and_give_way() {
    use std::io::Read;

    let daemon = Daemon::new("");
    let host = large_table(&daemon);
    let (path, before) = (format!("/api/tables/{}/transcript", host.code()), daemon.memory());
    let mut unread = Vec::new();
    for _ in 0..140 {
        unread.push(daemon.ask(&path));
        let mut status = [0; 12];
        unread.last().unwrap().read_exact(&mut status).unwrap();
        assert!(status.ends_with(b"200"));
    }
    host.audit(daemon.address);
    let grown = daemon.memory().saturating_sub(before);
    println!("140 unread exports took {grown} bytes");
    assert!(grown < 60_000_000);
    assert!(daemon.metric("connections") < 135.0, "the stalest were cut off");
}
