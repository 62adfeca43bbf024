//! Each limit refuses clearly, and none keeps a game from ending.

use std::io::{Read, Write};

use rollbook_protocol::RefusalKind::{Forbidden, Limit, NotFound};
use rollbook_protocol::record::{Input, Outcome, Pace};
use rollbook_protocol::wire::{ClientMessage, Post, Settings};
use rollbook_protocol::{Salt, TableCode};
use rollbook_tests::{Running, command, wait_until};
use tokio_tungstenite::tungstenite::Message;

use crate::daemon::{Daemon, connect, get};
use crate::fresh;
use crate::peer::{Peer, Stop, manual, refused};

const PAGE: &str = include_str!("../../../docs/limits.md");

fn with_post(peer: &Peer, text: &str) -> ClientMessage {
    let mut submission = peer.submission(peer.next_move().unwrap());
    submission.post = Some(Post { text: text.into(), salt: Salt(fresh()) });
    ClientMessage::Act(Box::new(submission))
}

/// The host, and three players of whom the first has a move to make.
fn game(daemon: &Daemon, settings: Settings) -> (Peer, Vec<Peer>) {
    let mut host = Peer::host(daemon.address, settings);
    let mut players = Vec::from(["Ann", "Bob", "Cy"].map(|name| host.player(daemon.address, name)));
    let start = host.play("start").unwrap();
    players.iter_mut().for_each(|player| player.read_until(|p| p.state().seq() >= start));
    players.sort_by_key(|player| player.next_move().is_none());
    (host, players)
}

fn guess(peer: &mut Peer) -> Result<(), Stop> {
    peer.table = Some(TableCode::from_random(&fresh::<32>()));
    peer.follow(0)
}

#[test]
fn the_page_names_every_flag_with_its_default() {
    let help = Running::spawn(command("rollbook-server").arg("--help")).wait().ok().stdout;
    let flags: Vec<_> = help.split_once("Limits:").unwrap().1.split("  --").skip(1).collect();
    for flag in &flags {
        let name = flag.split_whitespace().next().unwrap();
        let default = flag.split_once("[default: ").unwrap().1.split(']').next().unwrap();
        assert!(PAGE.contains(&format!("| `--{name}` | {default} |")), "{name} is {default}");
    }
    assert_eq!(PAGE.matches("\n| `--").count(), flags.len());
    for line in include_str!("../../../protocol/src/limits.rs").lines() {
        let Some(constant) = line.strip_prefix("pub const ") else { continue };
        let name = constant.split(':').next().unwrap();
        let value = constant.split("= ").last().unwrap().trim_end_matches(';').replace('_', "");
        let value = value.parse::<u32>().map_or(String::new(), |value| format!("{value} |"));
        assert!(PAGE.contains(&format!("| `{name}` | {value}")), "{line}");
    }
}

#[test]
fn message_size() {
    let daemon = Daemon::new("--max-message-bytes 1000");
    let mut peer = Peer::at(daemon.address);
    peer.socket().send(Message::binary(vec![0; 1001])).unwrap();
    refused(peer.receive(), Limit, "at most 1000 bytes");
    assert!(matches!(peer.receive(), Err(Stop::Cut)));

    // A header that announces a terabyte is refused before any of it comes.
    let mut peer = Peer::at(daemon.address);
    let header = [&[0x82, 0xff][..], &(1u64 << 40).to_be_bytes(), &[0; 4]].concat();
    peer.socket().get_mut().write_all(&header).unwrap();
    refused(peer.receive(), Limit, "at most 1000 bytes");
}

#[test]
fn name_chat_and_post_size_and_the_number_of_messages() {
    let flags = "--max-name-chars 3 --max-chat-chars 5 --max-post-chars 7 --max-chat-messages 2";
    let daemon = Daemon::new(flags);
    let mut lobby = Peer::host(daemon.address, manual(0));
    refused(lobby.act(&lobby.join("Anna")), Limit, "at most 3 characters");
    let options = [("order".into(), "free".into())].into();
    let (mut host, mut players) =
        game(&daemon, Settings { game: "swarm".into(), options, ..manual(0) });
    let [first, second, ..] = &mut players[..] else { unreachable!() };
    refused(host.say("éééééé"), Limit, "at most 5 characters");
    host.say("ééééé").unwrap();
    refused(first.act(&with_post(first, "12345678")), Limit, "at most 7 characters");
    first.act(&with_post(first, "1234567")).unwrap();
    refused(host.say("more"), Limit, "limit of 2 messages");
    refused(second.act(&with_post(second, "more")), Limit, "still move");
    second.act(&second.input(second.next_move().unwrap())).unwrap();
}

#[test]
fn a_table_past_its_entries_still_ends() {
    let daemon = Daemon::new("--max-entries 6");
    let (mut host, mut players) = game(&daemon, manual(0));
    while host.play("roll d6").is_ok() {}
    for words in ["roll d6", "pause", "nudge"] {
        refused(host.play(words), Limit, "limit of 6 entries");
    }
    let awaited = &mut players[0];
    awaited.act(&awaited.input(awaited.next_move().unwrap())).unwrap();
    while host.state().outcome().is_none() {
        host.play("force").unwrap();
    }
    host.audit(daemon.address);
}

#[test]
fn deadlines_end_a_game_whose_players_are_past_every_limit() {
    let folder = tempfile::tempdir().unwrap();
    let daemon = Daemon::on(folder.path(), "");
    let (mut host, mut players) =
        game(&daemon, Settings { pace: Pace::Live, turn_ms: Some(1000), ..manual(0) });
    drop(daemon);
    let daemon = Daemon::on(folder.path(), "--max-entries 1 --max-tables 0 --max-chat-messages 0");
    // Players who vanish together would pause it, and could do so for ever.
    players.iter_mut().for_each(|player| player.come_back(daemon.address).unwrap());
    drop(players);
    host.come_back(daemon.address).unwrap();
    host.read_until(|host| host.state().outcome().is_some());
    assert!(!host.inputs().contains(&Input::Dropped));
    host.audit(daemon.address);
}

#[test]
fn transcript_size() {
    let daemon = Daemon::new("--max-transcript-bytes 3000");
    let mut host = Peer::host_of_waiting_game(daemon.address, manual(0));
    let path = format!("/api/tables/{}/transcript", host.code());
    assert_eq!(daemon.get(&path).0, 200);
    host.play("roll 100d1000000").unwrap();
    let (status, body) = daemon.get(&path);
    assert!(status == 429 && body.contains("limit of 3000 bytes"), "{body}");
    host.come_back(daemon.address).unwrap();
}

#[test]
fn tables_in_all_and_by_address() {
    let folder = tempfile::tempdir().unwrap();
    let flags = "--max-tables 3 --max-tables-per-address 2 --trusted-proxy 127.0.0.1";
    let daemon = Daemon::on(folder.path(), flags);
    let create = |daemon: &Daemon, client| {
        let mut peer = Peer::offline();
        peer.connect_for(daemon.address, Some(client))?;
        peer.create(&peer.creation(manual(0))).map(|()| peer)
    };
    let mut first = create(&daemon, "192.0.2.1").unwrap();
    create(&daemon, "192.0.2.1").unwrap();
    refused(create(&daemon, "192.0.2.1"), Limit, "Your address has reached its limit of 2");
    create(&daemon, "192.0.2.2").unwrap();
    refused(create(&daemon, "192.0.2.3"), Limit, "The server has reached its limit of 3");
    first.follow(0).unwrap();
    first.play("abort").unwrap();
    create(&daemon, "192.0.2.1").unwrap();
    drop(daemon);
    refused(create(&Daemon::on(folder.path(), flags), "192.0.2.3"), Limit, "limit of 3");
}

#[test]
fn connections_in_all_and_by_address() {
    for flags in ["--max-connections 2", "--max-connections-per-address 2"] {
        let daemon = Daemon::new(flags);
        let (first, _second) = (Peer::at(daemon.address), Peer::at(daemon.address));
        // Nobody but a trusted proxy can claim another address.
        refused(
            Peer::offline().connect_for(daemon.address, Some("192.0.2.1")),
            Limit,
            "limit of 2 connections",
        );
        let (status, body) = daemon.get("/");
        assert!(status == 429 && body.contains("limit of 2 connections"), "{body}");
        drop(first);
        wait_until("its place is free", || Peer::offline().connect(daemon.address).ok());
    }
}

#[test]
fn behind_a_trusted_proxy_each_client_counts_alone() {
    let daemon =
        Daemon::new("--max-connections-per-address 1 --trusted-proxy 127.0.0.1,10.0.0.0/8");
    let open = |client| {
        let mut peer = Peer::offline();
        peer.connect_for(daemon.address, Some(client)).map(|()| peer)
    };
    let _held = ["192.0.2.1", "192.0.2.2", "2001:db8::1"].map(|client| open(client).unwrap());
    let the_same_again = [
        "192.0.2.1",
        "198.51.100.9, 192.0.2.1",
        "192.0.2.1, 10.1.2.3",
        "192.0.2.1:4711",
        "::ffff:192.0.2.1",
        "2001:db8::2",
    ];
    for client in the_same_again {
        refused(open(client), Limit, "Your address has reached its limit");
    }
    open("192.0.2.1, 2001:db8:0:1::1").unwrap();
}

#[test]
fn rates_of_inputs_and_creation() {
    let daemon = Daemon::new("--inputs-per-minute 6 --trusted-proxy 127.0.0.1");
    let mut peer = Peer::at(daemon.address);
    peer.ask(&ClientMessage::Tables).unwrap();
    refused(peer.ask(&ClientMessage::Tables), Limit, "6 messages a minute");
    let path = format!("/api/tables/{}/transcript", TableCode::from_random(&fresh::<32>()));
    assert_eq!(daemon.get(&path).0, 429);
    assert_eq!(get(daemon.address, &path, "x-forwarded-for: 192.0.2.1\r\n").0, 404);

    let daemon = Daemon::new("--creations-per-minute 1");
    let mut host = Peer::host(daemon.address, manual(3));
    refused(host.create(&host.creation(manual(0))), Limit, "1 new tables a minute");
    host.play("start").unwrap();
    assert_eq!(daemon.metric("limits_reached_total"), 1.0);
}

#[test]
fn a_guesser_learns_nothing_more_and_shuts_no_member_out() {
    let daemon = Daemon::new("--guesses-per-minute 1");
    let (mut host, mut guesser) = (Peer::host(daemon.address, manual(0)), Peer::at(daemon.address));
    refused(guess(&mut guesser), NotFound, "no table");
    refused(guess(&mut guesser), Limit, "wrong codes");
    refused(host.guest().come_back(daemon.address), Limit, "wrong codes");
    assert_eq!(daemon.get(&format!("/api/tables/{}/transcript", host.code())).0, 429);
    host.come_back(daemon.address).unwrap();
}

#[test]
fn a_creation_key_is_needed_and_cannot_be_guessed_quickly() {
    let daemon = Daemon::new("--create-key open-sesame --guesses-per-minute 1");
    let mut host = Peer::at(daemon.address);
    let mut create = |key: Option<&str>| {
        let mut create = host.creation(manual(0));
        create.create_key = key.map(String::from);
        host.create(&create)
    };
    refused(create(None), Forbidden, "needs a creation key");
    create(Some(" open-sesame\n")).unwrap();
    refused(create(Some("open")), Forbidden, "not this server's");
    refused(create(Some("open-sesame")), Limit, "wrong codes or keys");
}

#[test]
fn handshake_and_silence_time() {
    let daemon = Daemon::new("--handshake-time 1s --silence-time 1s");
    let mut mute = Peer::at(daemon.address);
    for start in ["", "GET /ws HTTP/1.1\r\nhost: "] {
        let mut stream = connect(daemon.address).unwrap();
        stream.write_all(start.as_bytes()).unwrap();
        stream.read_to_end(&mut Vec::new()).expect("the server hangs up");
    }
    mute.socket().get_mut().read_to_end(&mut Vec::new()).expect("the server hangs up");
}

#[test]
fn idle_time_at_each_pace() {
    for (flag, pace) in [("--idle-time-live 1s", Pace::Live), ("--idle-time-post 1s", Pace::Post)] {
        let daemon = Daemon::new(flag);
        let mut host = Peer::host(daemon.address, Settings { pace, ..manual(0) });
        host.read_until(|host| host.state().outcome() == Some(&Outcome::Closed));
    }
}

#[test]
fn the_defaults_admit_a_full_table_from_one_address() {
    let daemon = Daemon::new("");
    let mut host = Peer::host(daemon.address, manual(0));
    let mut players: Vec<_> =
        (0..64).map(|n| host.player(daemon.address, &format!("P{n}"))).collect();
    let start = host.play("start").unwrap();
    for player in &mut players {
        player.read_until(|player| player.state().seq() >= start);
        player.say("Good luck").unwrap();
        if let Some(choice) = player.next_move() {
            player.act(&player.input(choice)).unwrap();
        }
    }
    assert_eq!((host.state().players().len(), daemon.metric("refusals_total")), (64, 0.0));
}
