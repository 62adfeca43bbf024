//! The full-screen UI in a real pseudo-terminal.
#![cfg(unix)]

use std::io::{Read, Write};
use std::process::{Child, ExitStatus};

use pty_process::Size;
use pty_process::blocking::{Command, Pty};
use rollbook_tests::{PATIENCE, Person, Server, strings, wait_until};
use rustix::process::{Pid, Signal, kill_process};
use rustix::termios::{LocalModes, tcgetattr};

const CTRL_C: &str = "\x03";
const CTRL_R: &str = "\x12";
const CTRL_U: &str = "\x15";
const DOWN: &str = "\x1b[B";
const END: &str = "\x1b[F";

/// Kills what a failed test leaves behind.
struct Process(Child);

impl Process {
    fn ended(&mut self) -> Option<ExitStatus> {
        self.0.try_wait().unwrap()
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.0.kill().ok();
        self.0.wait().ok();
    }
}

/// `rollbook` in a terminal of 80 by 24.
struct Window {
    pty: Pty,
    process: Process,
    emulator: vt100::Parser,
    modes_before: LocalModes,
}

impl Window {
    fn open(person: &Person, line: &str, no_color: &str) -> Self {
        let (pty, pts) = pty_process::blocking::open().unwrap();
        pty.resize(Size::new(24, 80)).unwrap();
        rustix::io::ioctl_fionbio(&pty, true).unwrap();
        let modes_before = tcgetattr(&pty).unwrap().local_modes;
        let command = Command::from(person.command(line));
        let child = command.env("TERM", "xterm-256color").env("NO_COLOR", no_color).spawn(pts);
        let (process, emulator) = (Process(child.unwrap()), vt100::Parser::new(24, 80, 0));
        let mut window = Self { pty, process, emulator, modes_before };
        window.wait_for("[Table]");
        assert!(window.emulator.screen().alternate_screen());
        assert_ne!(tcgetattr(&window.pty).unwrap().local_modes, modes_before);
        window
    }

    fn screen(&mut self) -> String {
        let mut bytes = [0; 4096];
        while let Ok(read @ 1..) = self.pty.read(&mut bytes) {
            self.emulator.process(&bytes[..read]);
        }
        self.emulator.screen().contents()
    }

    #[track_caller]
    fn wait_for(&mut self, text: &str) {
        let began = std::time::Instant::now();
        while !self.screen().contains(text) {
            assert!(began.elapsed() < PATIENCE, "no {text:?} in:\n{}", self.screen());
            std::thread::sleep(std::time::Duration::from_millis(10));
        }
    }

    fn press(&mut self, keys: &str) {
        self.pty.write_all(keys.as_bytes()).unwrap();
    }

    fn resize(&mut self, rows: u16, columns: u16) {
        self.emulator.screen_mut().set_size(rows, columns);
        self.pty.resize(Size::new(rows, columns)).unwrap();
    }

    fn has_colour(&self) -> bool {
        let cells =
            (0..24).flat_map(|y| (0..80).filter_map(move |x| self.emulator.screen().cell(y, x)));
        cells.map(vt100::Cell::fgcolor).any(|colour| colour != vt100::Color::Default)
    }

    /// Waits for the program to end, and gives what it left on the ordinary screen.
    #[track_caller]
    fn ends_restored(mut self, code: i32) -> String {
        let status = wait_until("rollbook ends", || {
            self.screen();
            self.process.ended()
        });
        let left = self.screen();
        assert_eq!(status.code(), Some(code), "{left}");
        let screen = self.emulator.screen();
        assert!(!screen.alternate_screen() && !screen.hide_cursor() && !screen.bracketed_paste());
        assert_eq!(tcgetattr(&self.pty).unwrap().local_modes, self.modes_before);
        left
    }
}

/// Ann hosts a table with three bots, and has it on her screen.
fn seated(server: &Server, no_color: &str) -> (Person, String, Window) {
    let ann = server.person();
    let table = ann.create("follow-the-leader --bots 3 --turn-time 1h");
    let window = Window::open(&ann, &format!("play {table} --name Ann"), no_color);
    (ann, table, window)
}

#[test]
fn a_game_is_played_and_replayed_and_the_terminal_is_restored() {
    let server = Server::start();
    let (ann, table, mut window) = seated(&server, "");
    window.wait_for("Start the game");
    assert!(window.has_colour());
    window.press("/say \x1b[200~good\nluck\x1b[201~\r");
    window.wait_for("#1 Ann: good");
    window.press(&format!("{DOWN}\r"));
    wait_until("the game is over", || {
        let screen = window.screen();
        window.press(&format!("{CTRL_U} "));
        if screen.contains("YOUR MOVE")
            && let Some(words) = strings(&ann.status(&table)["moves"]).first()
        {
            window.press(&format!("{words}\r"));
        }
        screen.contains("GAME OVER").then_some(())
    });
    window.press(CTRL_U);
    window.wait_for("PASSED");
    window.press(CTRL_C);
    let result = ann.status(&table)["result"].as_str().unwrap().to_owned();
    let left = window.ends_restored(0);
    assert!(left.contains(&result) && left.contains("PASSED"), "{left}");

    let mut replay = Window::open(&ann, &format!("replay {table} --to 2"), "");
    replay.wait_for("Entry 2 of");
    replay.press(END);
    replay.wait_for(&result);
    replay.press("q");
    replay.ends_restored(0);
}

#[test]
fn one_key_takes_a_rooms_players_and_their_witnessing_to_the_rematch() {
    let server = Server::start();
    let (ann, bob) = (server.person(), server.person());
    let room = ann.json("room create Dice Club")["room"].as_str().unwrap().to_owned();
    ann.run(&format!("room join {room} --name Ann")).ok();
    bob.run(&format!("room join {room} --name Bob")).ok();
    let table = ann.create(&format!("follow-the-leader --witnessed --room {room}"));
    let mut anns = Window::open(&ann, &format!("play {table} --name Ann"), "");
    let mut bobs = Window::open(&bob, &format!("play {table} --witness"), "");
    bobs.wait_for("Dice witnessed by Bob");
    ann.run(&format!("host {table} abort")).ok();
    anns.wait_for("In Dice Club");
    anns.wait_for("^R play again");
    anns.press(CTRL_R);
    bobs.wait_for("^R join the rematch");
    bobs.press(CTRL_R);
    anns.wait_for("2 of ");
    anns.wait_for("Dice witnessed by Bob");
}

#[test]
fn a_signal_restores_the_terminal() {
    let server = Server::start();
    for signal in [Signal::TERM, Signal::HUP, Signal::INT] {
        let (_ann, _, window) = seated(&server, "");
        kill_process(Pid::from_child(&window.process.0), signal).unwrap();
        assert!(window.ends_restored(0).contains("To come back: rollbook play"));
    }
}

#[test]
fn closing_the_window_ends_the_program_without_a_panic() {
    let server = Server::start();
    let (_ann, _, Window { pty, mut process, .. }) = seated(&server, "");
    drop(pty);
    let status = wait_until("rollbook ends", || process.ended());
    assert!(matches!(status.code(), Some(0 | 2)), "{status}");
}

#[test]
fn it_follows_a_resize_and_a_restart_without_colour() {
    let mut server = Server::start();
    let (_ann, _, mut window) = seated(&server, "1");
    window.resize(10, 40);
    window.wait_for("too small");
    window.resize(24, 80);
    window.wait_for("connected");
    server.kill();
    window.wait_for("OFFLINE");
    window.press("/say still here\r");
    server.restart();
    window.wait_for("#1 Ann: still here");
    assert!(!window.has_colour());
}

#[test]
fn a_mismatch_is_printed_on_the_restored_terminal() {
    let mut server = Server::start();
    let (_ann, _, window) = seated(&server, "");
    server.kill();
    std::fs::remove_dir_all(server.data()).unwrap();
    server.restart();
    assert!(window.ends_restored(1).contains("MISMATCH"));
}
