//! A game of Follow the Leader that a room's owner has opened in the chat.

use rollbook_tests::{Person, strings};
use serde_json::Value;

use crate::user::{User, shown};

/// Only a prompt says what silence will do.
pub const PROMPT: &str = ", then: ";

pub struct Table {
    pub host: User,
    /// As the room was given it.
    pub link: String,
    /// Somebody outside the chat.
    pub outsider: Person,
}

impl Table {
    pub fn open(room: &str) -> Self {
        let mut host = User::registered(&format!("Host {room}"), room);
        host.say(".new follow the leader turn=10m");
        let opening = host.reads("Sign-up is open");
        let link = opening.split([' ', '"']).find(|word| word.contains("/t/")).unwrap().into();
        Self { host, link, outsider: Person::without_a_server() }
    }

    pub fn status(&self) -> Value {
        self.outsider.status(&self.link)
    }

    pub fn waiting_on(&self) -> Vec<String> {
        strings(&self.status()["waiting_on"])
    }

    pub fn is_paused(&self) -> bool {
        !matches!(self.status()["paused"], Value::Null | Value::Bool(false))
    }

    /// They all say `/me in` at once.
    pub fn sign_up(&self, room: &str, names: &[impl AsRef<str>]) -> Vec<User> {
        let mut users = Vec::from_iter(names.iter().map(|it| User::registered(it.as_ref(), room)));
        users.iter_mut().for_each(|user| user.send(&format!("{room}|/me in")));
        for user in &mut users {
            user.is_told(&format!("You are in, as {}.", user.name));
        }
        users
    }

    /// Gives whom the first prompt waits on.
    pub fn start(&mut self) -> Vec<String> {
        self.host.say(".start");
        self.host.is_told("Done: start");
        self.waiting_on()
    }

    /// Until the room has been told the standings, with the winner at their head.
    pub fn play_out(&mut self, users: &mut [User], mut meanwhile: impl FnMut(&Person, &str)) {
        let standings = self.host.wait("the standings", |host| {
            users.iter_mut().enumerate().for_each(|(place, user)| answer(user, place));
            meanwhile(&self.outsider, &self.link);
            host.find_public("Standings").map(|line| shown(&line))
        });
        let winner = strings(&self.status()["winners"]).remove(0);
        self.host.reads(&format!("{winner} wins."));
        let is_a_guest = users.iter().all(|user| user.name != winner);
        assert!(is_a_guest || standings.contains(&format!(": 1. {winner} (1)")), "{standings}");
    }

    /// Checks that the record audits with nobody timed out, and gives its story.
    pub fn audit(&self) -> String {
        self.outsider.run(&format!("export {} -o game.jsonl", self.link)).ok();
        let report = self.outsider.json("audit game.jsonl");
        assert_eq!((&report["verdict"], &report["timeouts"]), (&"complete".into(), &0.into()));
        self.outsider.run("replay game.jsonl").ok().stdout
    }
}

impl Drop for Table {
    fn drop(&mut self) {
        println!("{}", self.host.screen());
    }
}

/// Answers a new prompt, if there is one. Every other player prefers buttons.
fn answer(user: &mut User, place: usize) {
    let Some(prompt) = user.find_told(PROMPT) else { return };
    let is_a_choice = prompt.contains(">Rebel<") || prompt.contains("``.rebel``");
    let word = if is_a_choice { ["rebel", "follow", "follow"][place % 3] } else { "pass" };
    if prompt.contains("<button") && place % 2 == 1 {
        user.press(word);
    } else {
        user.whisper(word);
    }
}
