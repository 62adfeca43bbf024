//! The server as an operator meets it.

use std::os::unix::fs::PermissionsExt;

use rollbook_protocol::RefusalKind;
use rollbook_protocol::record::Event;
use rollbook_protocol::wire::{ClientMessage, Settings};
use rollbook_tests::{Running, command};
use serde_json::Value;
use tokio_tungstenite::tungstenite::Message;
use tokio_tungstenite::tungstenite::protocol::frame::coding::CloseCode;

use crate::daemon::{Daemon, server, tree};
use crate::peer::{Peer, manual, refused};

#[test]
fn it_listens_on_loopback_unless_told_otherwise() {
    let help = Running::spawn(command("rollbook-server").arg("--help")).wait().ok().stdout;
    let listen = help.split_once("--listen <ADDR>").unwrap().1;
    assert!(listen.split_once("[default: ").unwrap().1.starts_with("127.0.0.1:7655]"), "{help}");
}

#[test]
fn variables_set_what_flags_do_and_flags_win() {
    let folder = tempfile::tempdir().unwrap();
    let mut server = command("rollbook-server");
    server.env("ROLLBOOK_DATA", folder.path()).env("ROLLBOOK_LISTEN", "127.0.0.1:0");
    server.env("ROLLBOOK_MAX_CHAT_CHARS", "2").env("ROLLBOOK_MAX_NAME_CHARS", "2");
    let daemon = Daemon::run(server.args(["--max-name-chars", "4"]));
    let mut host = Peer::host(daemon.address, manual(0));
    refused(host.say("abc"), RefusalKind::Limit, "at most 2");
    host.act(&host.join("Anna")).unwrap();
    assert!(folder.path().join("FORMAT").exists());
    server.env("ROLLBOOK_MAX_TABLES", "many");
    Running::spawn(&mut server).wait().exits(2).says("--max-tables");
}

#[test]
fn health_readiness_and_metrics() {
    let daemon = Daemon::new("");
    assert_eq!(daemon.get("/healthz"), (200, "ok\n".into()));
    assert_eq!(daemon.get("/readyz"), (200, "ready\n".into()));
    let mut host = Peer::host(daemon.address, manual(0));
    host.act(&host.join("Host")).unwrap();
    host.play("start").unwrap_err();
    let metrics = ["entries_total", "refusals_total", "tables_unfinished", "store_writable"];
    assert_eq!(metrics.map(|name| daemon.metric(name)), [host.records.len() as f64, 1.0, 1.0, 1.0]);
    let text = daemon.get("/metrics").1;
    for sample in text.lines().filter(|line| !line.starts_with('#')) {
        let (name, value) = sample.split_once(' ').unwrap();
        assert!(
            value.parse::<f64>().is_ok() && text.contains(&format!("# TYPE {name} ")),
            "{sample}"
        );
    }
}

#[test]
fn sigterm_says_goodbye_and_loses_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let daemon = Daemon::on(folder.path(), "--log-format json");
    let mut host = Peer::host(daemon.address, manual(0));
    host.say("Back in a moment").unwrap();
    daemon.signal("TERM");
    let goodbye = loop {
        if let Message::Close(goodbye) = host.socket().read().unwrap() {
            break goodbye;
        }
    };
    assert_eq!(goodbye.unwrap().code, CloseCode::Restart);
    host.cut();
    let log = daemon.process.wait().ok().stderr;
    let lines: Vec<Value> =
        log.lines().map(|line| serde_json::from_str(line).expect(line)).collect();
    assert!(lines.iter().all(|line| line["timestamp"].is_string() && line["level"] == "INFO"));
    assert_eq!(lines.last().unwrap()["message"], "stopped");
    host.come_back(Daemon::on(folder.path(), "").address).unwrap();
}

#[test]
fn secrets_stay_out_of_logs_metrics_listings_and_other_peoples_reach() {
    let folder = tempfile::tempdir().unwrap();
    let (data, create_key) = (folder.path().join("data"), "open-sesame");
    let mut command = server(&data, "");
    command.env("RUST_LOG", "trace").env("ROLLBOOK_CREATE_KEY", create_key);
    let mut daemon = Daemon::run(&mut command);
    let mut host = Peer::offline();
    host.json = true;
    host.connect(daemon.address).unwrap();
    let mut create = host.creation(Settings { public: true, ..manual(2) });
    create.create_key = Some(create_key.into());
    host.create(&create).unwrap();
    host.follow(0).unwrap();
    let ann = host.player(daemon.address, "Ann");
    host.play("nonsense").unwrap_err();
    let mut shown = serde_json::to_string(&host.ask(&ClientMessage::Tables).unwrap()).unwrap();
    assert!(shown.contains(&host.code().to_string()));
    shown += &daemon.get("/metrics").1;
    shown += &daemon.get(&format!("/api/tables/{}/transcript", host.code())).1;
    host.play("abort").unwrap();
    daemon.process.kill();
    shown += &daemon.log();
    shown += &Running::spawn(command.arg("--help")).wait().ok().stdout;

    let events = host.records.last().unwrap().entry().unwrap().events;
    let Some(Event::SeedRevealed { seed }) = events.last() else { panic!("{events:?}") };
    let stored = sled::open(data.join("sled")).unwrap().get(b"i\0\0").unwrap().unwrap();
    for secret in [&seed.0[..], &host.token.0, &ann.token.0, &*stored, create_key.as_bytes()] {
        let hex: String = secret[..8].iter().map(|byte| format!("{byte:02x}")).collect();
        let list = format!("{:?}", &secret[..8]);
        assert!(!shown.contains(&hex) && !shown.contains(list.trim_matches(['[', ']'])));
    }
    assert!(!shown.contains(create_key));
}

#[test]
fn files_are_private_whatever_the_umask() {
    let folder = tempfile::tempdir().unwrap();
    let server = server(&folder.path().join("data"), "");
    let mut shell = std::process::Command::new("sh");
    shell
        .args(["-c", "umask 0; exec \"$@\"", "sh"])
        .arg(server.get_program())
        .args(server.get_args());
    for _start in 0..2 {
        let daemon = Daemon::run(&mut shell);
        Peer::host(daemon.address, manual(0));
        for path in tree(&folder.path().join("data")) {
            assert_eq!(path.metadata().unwrap().permissions().mode() & 0o077, 0, "{path:?}");
        }
    }
}

#[test]
fn a_file_is_not_sent_again_for_a_tag_that_the_browser_has() {
    use std::io::{Read, Write};

    let daemon = Daemon::new("");
    let (mut stream, mut head) = (crate::daemon::connect(daemon.address).unwrap(), String::new());
    stream.write_all(b"HEAD / HTTP/1.0\r\n\r\n").unwrap();
    stream.read_to_string(&mut head).unwrap();
    let tag = head.lines().find_map(|line| line.strip_prefix("etag: W/")).unwrap();
    let status = |known: &str| {
        crate::daemon::get(daemon.address, "/", &format!("if-none-match: {known}\r\n")).0
    };
    for known in [tag, &format!("W/{tag}"), &format!("\"old\", W/{tag}"), "*"] {
        assert_eq!(status(known), 304, "{known}");
    }
    assert_eq!(status("W/\"old\""), 200);
}
