//! The models, driven from a table in memory. After a wanted change to a screen, run the tests
//! with `INSTA_UPDATE=always` and read the difference.

mod describing;
mod picking;
mod rolls;
mod screens;
mod witnessed;

use crossterm::event::{Event, KeyCode, KeyEvent, KeyModifiers};
use ratatui::backend::TestBackend;
use ratatui::buffer::Buffer;
use ratatui::{Frame, Terminal};
use rollbook_protocol::game::{Bot, Games};
use rollbook_protocol::record::{Pace, Record};
use rollbook_protocol::sandbox::Sandbox;
use rollbook_protocol::view::View;
use rollbook_protocol::wire::{Channel, ChatMessage, Settings, Setup};
use rollbook_protocol::{Hash, MemberId};
use unicode_width::UnicodeWidthStr;

use super::live::LiveTable;
use crate::Update;
use crate::story::Story;
use crate::ui::slash::Request;

const HOST: MemberId = MemberId(0);
const ANN: MemberId = MemberId(1);
const NAMES: [&str; 8] = ["Ann", "Bob", "Mary", "Mary Ann", "山田 太郎", "Zoë", "Cy", "Di"];
const GAMES: [&str; 4] = ["follow-the-leader", "hunger-games", "swarm", "team-war"];

/// A table with a host who does not play, and one viewer's screen.
struct Rig {
    sandbox: Sandbox,
    story: Story,
    bot: Bot,
    viewer: Option<MemberId>,
    live: LiveTable,
}

impl Rig {
    fn lobby(game: &str, players: usize, viewer: Option<MemberId>) -> Self {
        Self::open(game, players, viewer, false)
    }

    fn open(game: &str, players: usize, viewer: Option<MemberId>, witnessed: bool) -> Self {
        let (games, seed) = (Games::stock(), Hash([7; 32]));
        let settings = Settings {
            game: game.into(),
            options: Default::default(),
            pace: Pace::Live,
            turn_ms: None,
            seat_cap: None,
            bots: 0,
            public: false,
        };
        let mut setup = Setup::from(settings);
        setup.witnessed = witnessed;
        let mut sandbox = Sandbox::open(&games, setup, seed, false).unwrap();
        for index in 0..players {
            let name =
                NAMES.get(index).map_or(format!("Player {}", index + 1), |&name| name.into());
            sandbox.join(&name).unwrap();
        }
        let (about, view) = (sandbox.state().about(), sandbox.state().view(viewer));
        let invite = format!("http://localhost:7655/t/{}", about.table);
        let live = LiveTable::new(&games, about, view, invite);
        let story = Story::new(&games, &sandbox.records[0]).unwrap();
        let mut rig = Self { sandbox, story, bot: Bot::new(seed), viewer, live };
        rig.deliver(false);
        rig
    }

    fn started(game: &str, players: usize, viewer: Option<MemberId>) -> Self {
        let mut rig = Self::lobby(game, players, viewer);
        rig.sandbox.type_in(HOST, "start").unwrap();
        rig.deliver(false);
        rig
    }

    fn view(&self) -> View {
        self.sandbox.state().view(self.viewer)
    }

    fn update(&mut self, update: Update) {
        self.live.update(update, &self.view(), self.sandbox.now);
    }

    /// Sends the screen the new entries, without their secrets.
    fn deliver(&mut self, live: bool) {
        let next = self.story.records.len();
        for record in &self.sandbox.records[next..] {
            self.story.accept(&Record { openings: Vec::new(), ..record.clone() }, None).unwrap();
        }
        for entry in self.story.entries(next, live).collect::<Vec<_>>() {
            self.update(Update::Entry(entry));
        }
        self.update(Update::View);
    }

    /// Somebody makes the move that a bot would. The screen is not told.
    fn step(&mut self) {
        self.sandbox.now += 1000;
        let state = self.sandbox.state();
        let words = |seat| Some((state.holder(seat), state.bot_move(seat, &mut self.bot)?));
        match state.waiting_on().iter().find_map(words) {
            Some((member, words)) => self.sandbox.play(member, words).unwrap(),
            None => self.sandbox.wait().unwrap(),
        }
    }

    fn play_until(&mut self, is_there: impl Fn(&View) -> bool) {
        while !is_there(&self.view()) {
            self.step();
        }
        self.sandbox.now = self.sandbox.now.max(self.view().table.timer.began);
        self.deliver(false);
    }

    fn say(&mut self, cursor: u64, from: MemberId, channel: Channel, text: Option<&str>) {
        let number = matches!(channel, Channel::Table | Channel::Post(_)).then_some(cursor);
        let (name, text) = (self.sandbox.state().name(from), text.map(Into::into));
        let message = ChatMessage { cursor, number, from, name, channel, text, salt: None };
        self.update(Update::Chat(message));
    }

    /// Gives the last request that the keys made.
    fn keys(&mut self, keys: &str) -> Option<Request> {
        keys.chars().fold(None, |last, c| self.live.handle(key(c)).or(last))
    }

    fn screen(&mut self) -> String {
        self.screen_of(80, 24)
    }

    fn screen_of(&mut self, width: u16, height: u16) -> String {
        self.live.scene.read_dice(self.story.state(), &self.story.records);
        text(&frame(width, height, |frame| self.live.draw(frame)))
    }
}

/// A character stands for its key: `\n` is Enter, `⎋` is Esc, `Ⓣ` is Ctrl-T.
fn key(c: char) -> Event {
    let control = |c| KeyEvent::new(KeyCode::Char(c), KeyModifiers::CONTROL);
    Event::Key(match c {
        '\n' => KeyCode::Enter.into(),
        '\t' => KeyCode::Tab.into(),
        '⎋' => KeyCode::Esc.into(),
        '⌫' => KeyCode::Backspace.into(),
        '↑' => KeyCode::Up.into(),
        '↓' => KeyCode::Down.into(),
        '←' => KeyCode::Left.into(),
        '→' => KeyCode::Right.into(),
        '⇞' => KeyCode::PageUp.into(),
        '⇟' => KeyCode::PageDown.into(),
        '⇱' => KeyCode::Home.into(),
        '⇲' => KeyCode::End.into(),
        'Ⓣ' => control('t'),
        'Ⓡ' => control('r'),
        'Ⓟ' => control('p'),
        c => KeyCode::Char(c).into(),
    })
}

fn frame(width: u16, height: u16, draw: impl FnOnce(&mut Frame)) -> Buffer {
    let mut terminal = Terminal::new(TestBackend::new(width, height)).unwrap();
    terminal.draw(draw).unwrap().buffer.clone()
}

fn text(buffer: &Buffer) -> String {
    let row = |y| {
        let (mut row, mut x) = (String::new(), 0);
        while let Some(cell) = buffer.cell((x, y)) {
            row += cell.symbol();
            x += cell.symbol().width().max(1) as u16;
        }
        row.trim_end().to_owned() + "\n"
    };
    (0..buffer.area.height).map(row).collect()
}

fn round(view: &View) -> u32 {
    view.table.board.as_ref().map_or(0, |board| board.round)
}

fn is_asked(view: &View) -> bool {
    view.you.as_ref().is_some_and(|you| you.your_move)
}

fn offers(view: &View, verb: &str) -> bool {
    view.verbs().any(|offered| offered.name == verb)
}

#[track_caller]
fn assert_shows(screen: &str, text: &str) {
    assert!(screen.contains(text), "no {text:?} in:\n{screen}");
}
