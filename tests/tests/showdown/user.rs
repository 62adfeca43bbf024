//! Somebody in a Showdown room, doing only what its web client could.

use std::net::{Shutdown, TcpStream};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use rollbook_tests::PATIENCE;
use tokio_tungstenite::tungstenite::protocol::Role;
use tokio_tungstenite::tungstenite::{self, Message, WebSocket};

use crate::service::{SHOWDOWN, assertion, user_id};

pub struct User {
    pub name: String,
    room: String,
    writer: WebSocket<TcpStream>,
    /// Every protocol line that has come, but for the room's backlog.
    lines: Arc<Mutex<Vec<String>>>,
    /// How many private messages [`Self::is_told`] has passed.
    read: usize,
}

impl User {
    pub fn registered(name: &str, room: &str) -> Self {
        Self::enter(name, room, true)
    }

    pub fn unregistered(name: &str, room: &str) -> Self {
        Self::enter(name, room, false)
    }

    fn enter(name: &str, room: &str, is_registered: bool) -> Self {
        let stream = TcpStream::connect(&SHOWDOWN.address).unwrap();
        let url = format!("ws://{}/showdown/websocket", SHOWDOWN.address);
        let (mut reader, _) = tungstenite::client(url, stream.try_clone().unwrap()).unwrap();
        let lines = Arc::new(Mutex::new(Vec::new()));
        let filled = lines.clone();
        std::thread::spawn(move || {
            while let Ok(frame) = reader.read() {
                let frame = frame.to_text().unwrap_or_default();
                let kept = if frame.contains("\n|init|") { 2 } else { usize::MAX };
                filled.lock().unwrap().extend(frame.lines().take(kept).map(String::from));
            }
        });
        let writer = WebSocket::from_raw_socket(stream, Role::Client, None);
        let mut user = Self { name: String::new(), room: room.into(), writer, lines, read: 0 };
        user.take_name(name, is_registered);
        user.confirm(&format!("|/join {room}"), "|init|chat");
        user
    }

    pub fn take_name(&mut self, name: &str, is_registered: bool) {
        let challenge = self.wait("a challenge", |user| {
            user.lines().iter().find_map(|line| line.strip_prefix("|challstr|").map(String::from))
        });
        let token = if is_registered { assertion(name, &challenge) } else { String::new() };
        // The 1 lets it register the name that it already has.
        self.confirm(&format!("|/trn {name},1,{token}"), &format!("{name}|1|"));
        self.name = name.into();
    }

    pub fn send(&mut self, frame: &str) {
        self.writer.send(Message::text(frame)).unwrap();
    }

    /// Sends a frame, and waits for a new line with this in it.
    #[track_caller]
    pub fn confirm(&mut self, frame: &str, reply: &str) {
        let seen = self.lines().len();
        self.send(frame);
        self.wait(reply, |user| user.lines()[seen..].iter().find(|it| it.contains(reply)).cloned());
    }

    #[track_caller]
    pub fn say(&mut self, text: &str) {
        self.confirm(&format!("{}|{text}", self.room), &format!("{}|{text}", self.name));
    }

    pub fn whisper(&mut self, text: &str) {
        self.send(&format!("|/pm bot{}, {text}", self.room));
    }

    /// The newest button with this label.
    #[track_caller]
    pub fn press(&mut self, label: &str) {
        let command = self.wait(label, |user| {
            let lines = user.lines();
            let mut buttons = lines.iter().rev().flat_map(|line| line.split("<button").skip(1));
            let button = buttons.find(|button| {
                let element = button.split("</button>").next().unwrap();
                readable(&format!("<{element}")).eq_ignore_ascii_case(label)
            });
            Some(button?.split_once(" value=\"")?.1.split('"').next()?.to_owned())
        });
        self.send(&format!("{}|{command}", self.room));
    }

    pub fn lines(&self) -> Vec<String> {
        self.lines.lock().unwrap().clone()
    }

    /// What the bot has said in the room, as it was sent.
    pub fn public(&self) -> Vec<String> {
        self.said_by_bot("|c:|", 3)
    }

    /// Its private messages and private boxes, as they were sent.
    pub fn private(&self) -> Vec<String> {
        let mine = |line: &String| match line.strip_prefix("|html|") {
            Some(html) => html.contains("[Private from ").then(|| format!("/raw {html}")),
            None => self.text_from_bot(line, "|pm|", 2),
        };
        self.lines().iter().filter_map(mine).collect()
    }

    fn said_by_bot(&self, start: &str, sender: usize) -> Vec<String> {
        self.lines().iter().filter_map(|line| self.text_from_bot(line, start, sender)).collect()
    }

    fn text_from_bot(&self, line: &str, start: &str, sender: usize) -> Option<String> {
        let parts: Vec<&str> = line.splitn(5, '|').collect();
        let is_bots =
            line.starts_with(start) && user_id(parts[sender]) == format!("bot{}", self.room);
        is_bots.then(|| parts[4].into())
    }

    /// The next private message with this text in it, after the last one found, if it has come.
    pub fn find_told(&mut self, text: &str) -> Option<String> {
        let private = self.private();
        let place = private[self.read..].iter().position(|it| shown(it).contains(text))?;
        self.read += place + 1;
        Some(private[self.read - 1].clone())
    }

    #[track_caller]
    pub fn is_told(&mut self, text: &str) -> String {
        self.wait(text, |user| user.find_told(text))
    }

    pub fn find_public(&self, text: &str) -> Option<String> {
        self.public().into_iter().find(|line| shown(line).contains(text))
    }

    /// Waits until the bot has said this in the room.
    #[track_caller]
    pub fn reads(&mut self, text: &str) -> String {
        self.wait(text, |user| user.find_public(text))
    }

    #[track_caller]
    pub fn wait<T>(&mut self, what: &str, mut ask: impl FnMut(&mut Self) -> Option<T>) -> T {
        let began = Instant::now();
        loop {
            if let Some(answer) = ask(self) {
                return answer;
            }
            assert!(began.elapsed() < PATIENCE, "{what:?} never came to {}", self.screen());
            std::thread::sleep(Duration::from_millis(50));
        }
    }

    /// The chat as they saw it.
    pub fn screen(&self) -> String {
        let show = |line: &String| {
            let parts: Vec<&str> = line.splitn(5, '|').collect();
            match parts[..] {
                ["", "c:", _, from, text] => Some(format!("{from}: {}", shown(text))),
                ["", "pm", from, to, text] => Some(format!("({from} to{to}) {}", shown(text))),
                ["", "html" | "raw" | "error" | "popup" | "nametaken", ..] => Some(readable(line)),
                _ => None,
            }
        };
        let lines: Vec<String> = self.lines().iter().filter_map(show).collect();
        format!("{}:\n{}\n", self.name, lines.join("\n"))
    }
}

impl Drop for User {
    fn drop(&mut self) {
        self.writer.get_ref().shutdown(Shutdown::Both).ok();
    }
}

/// The words of a chat line, be it HTML or not.
pub fn shown(text: &str) -> String {
    let is_html = text.starts_with("/raw ") || text.starts_with("/uhtml");
    if is_html { readable(text) } else { text.replace('\u{2060}', "").replace("**", "") }
}

fn readable(html: &str) -> String {
    let html = html.replace("</div>", " / ").replace('\u{2060}', "");
    let text: String =
        html.split('<').map(|part| part.split_once('>').map_or(part, |it| it.1)).collect();
    let entities = [
        ("&lt;", "<"),
        ("&gt;", ">"),
        ("&quot;", "\""),
        ("&#x27;", "'"),
        ("&#104;", "h"),
        ("&#72;", "H"),
        ("&amp;", "&"),
    ];
    entities.iter().fold(text, |text, (entity, plain)| text.replace(entity, plain))
}
