//! Seeded garbage, in messages, in frames and over HTTP, never hurts the server.

use std::io::{ErrorKind, Read, Write};
use std::net::{Shutdown, TcpStream};

use rollbook_protocol::game::Bot;
use rollbook_protocol::wire::{Channel, ClientMessage, Subscribe};
use rollbook_protocol::{InputId, codec};
use tokio_tungstenite::tungstenite::Message;

use crate::daemon::{Daemon, connect};
use crate::peer::{Peer, manual};
use crate::{fresh, knob, seeded};

const SPLINTERS: [&[u8]; 9] = [
    b"\xfd\xff\xff\xff\xff\xff\xff\xff\xff",
    b"18446744073709551615",
    b"-1e999",
    b"[[[[[[[[[[[[[[[[",
    b"\\ud800",
    b"%00%ff/../",
    b"\r\n",
    b"null",
    "\u{202e}🎲".as_bytes(),
];

fn mangle(chance: &mut Bot, mut bytes: Vec<u8>) -> Vec<u8> {
    for _ in 0..=chance.below(3) {
        let at = chance.below(bytes.len());
        let end = bytes.len().min(at + chance.below(3));
        match chance.below(6) {
            0 => bytes.truncate(at),
            1 | 2 => drop(bytes.splice(at..end, chance.pick(SPLINTERS).unwrap().to_vec())),
            _ => drop(bytes.splice(at..end, [chance.below(256) as u8])),
        }
    }
    bytes
}

/// Runs `pester` beside a table, which must be none the worse for it.
fn beside_a_table(pester: impl FnOnce(&Daemon, &Peer, usize)) {
    let rates = "--inputs-per-minute 9999999 --guesses-per-minute 9999999";
    let mut daemon = Daemon::new(&format!("{rates} --creations-per-minute 9999999"));
    let mut bystander = Peer::host(daemon.address, manual(3));
    pester(&daemon, &bystander, knob("ROLLBOOK_GARBAGE", 1000));
    bystander.play("start").unwrap();
    bystander.read_until(|bystander| bystander.state().outcome().is_some());
    bystander.audit(daemon.address);
    assert_eq!(daemon.metric("tables_set_aside"), 0.0);
    daemon.process.output().never_says("panicked");
}

/// The server must hang up once we have, whatever it was sent.
fn send_and_leave(stream: &mut TcpStream, bytes: &[u8]) {
    let _ = stream.write_all(bytes).and_then(|()| stream.shutdown(Shutdown::Write));
    let ended = stream.read_to_end(&mut Vec::new());
    assert!(!ended.is_err_and(|error| error.kind() == ErrorKind::WouldBlock), "it hangs");
}

fn mangled_messages(json: bool) {
    beside_a_table(|daemon, _, rounds| {
        let (mut chance, mut host) = (seeded(json.into()), Peer::host(daemon.address, manual(3)));
        let (table, token) = (host.code(), Some(host.token));
        let subscribe = Subscribe { table, from: Some(1), token, chat_after: Some(7) };
        let subscribe = ClientMessage::Subscribe(subscribe);
        host.json = json;
        host.come_back(daemon.address).unwrap();
        for round in 0..rounds {
            let message = match chance.below(6) {
                0 => ClientMessage::Create(Box::new(host.creation(manual(2)))),
                1 => subscribe.clone(),
                2 => {
                    ClientMessage::Say { id: InputId(fresh()), to: Channel::Team, text: "a".into() }
                }
                3 => host.join("Ann"),
                _ => host.words(chance.pick(["roll 2d6+1", "start", "cap 9", "erase 1"]).unwrap()),
            };
            let bytes =
                if json { serde_json::to_vec(&message).unwrap() } else { codec::encode(&message) };
            let bytes = mangle(&mut chance, bytes);
            let frame = match json != chance.chance(3) {
                true => Message::text(String::from_utf8_lossy(&bytes).into_owned()),
                false => Message::binary(bytes),
            };
            host.socket().send(frame).unwrap();
            if round % 10 == 0 {
                host.send(&subscribe).unwrap();
            }
            // Requests are answered in order, so the pong shows that the server is still with us.
            host.socket().send(Message::Ping("?".into())).unwrap();
            while !host.socket().read().unwrap().is_pong() {}
        }
        assert!(daemon.metric("refusals_total") > rounds as f64 / 2.0);
    });
}

#[test]
fn in_bincode_messages() {
    mangled_messages(false);
}

#[test]
fn in_json_messages() {
    mangled_messages(true);
}

#[test]
fn in_frames() {
    beside_a_table(|daemon, bystander, rounds| {
        let (mut chance, mut guest) = (seeded(2), bystander.guest());
        for _ in 0..rounds / 5 {
            guest.json = chance.chance(50);
            guest.come_back(daemon.address).unwrap();
            let kind = chance.pick([0x81, 0x82, 0x01, 0x80, 0x88, 0x89]).unwrap();
            let frame = [&[kind, 0x86, 0, 0, 0, 0][..], b"\"ping\""].concat();
            send_and_leave(guest.socket().get_mut(), &mangle(&mut chance, frame.repeat(2)));
        }
    });
}

#[test]
fn over_http() {
    beside_a_table(|daemon, bystander, rounds| {
        let (mut chance, api) = (seeded(3), format!("/api/tables/{}", bystander.code()));
        let exports = ["transcript", "timeline", "invite.svg", "summary?format=text&round=1"];
        let mut paths = Vec::from(exports.map(|export| format!("{api}/{export}")));
        paths.extend(["/ws", "/assets/index.html", "/rules/swarm", "/t/x"].map(String::from));
        let headers = "host: localhost\r\nconnection: upgrade, close\r\nupgrade: websocket\r\n\
            sec-websocket-version: 13\r\nsec-websocket-key: AAAAAAAAAAAAAAAAAAAAAA==\r\n\
            sec-websocket-protocol: rollbook.1.json\r\nx-forwarded-for: 192.0.2.1";
        for _ in 0..rounds {
            let mut parts = [chance.pick(&paths).unwrap().as_bytes().to_vec(), headers.into()];
            let part = &mut parts[chance.below(2)];
            *part = mangle(&mut chance, part.clone());
            let request = [&b"GET "[..], &parts[0], b" HTTP/1.1\r\n", &parts[1], b"\r\n\r\n"];
            let mut stream = connect(daemon.address).unwrap();
            stream.write_all(&request.concat()).unwrap();
            let mut status = [0; 10];
            let answered = stream.read_exact(&mut status).is_ok();
            assert!(!answered || &status != b"HTTP/1.1 5", "{}", request.concat().escape_ascii());
            send_and_leave(&mut stream, &[]);
        }
        let mut endless = connect(daemon.address).unwrap();
        send_and_leave(&mut endless, format!("GET /{}", "a".repeat(1 << 20)).as_bytes());
    });
}
