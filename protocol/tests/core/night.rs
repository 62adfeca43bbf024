//! A table whose people go by name. When a test is done with one, its record must rebuild the
//! same table and pass the audit.

use std::ops::{Deref, DerefMut};

use rollbook_protocol::audit::{Expected, Report, Verdict, audit};
use rollbook_protocol::game::Games;
use rollbook_protocol::record::{Event, Input, Lane, Lens, Pace, Record, Roll};
use rollbook_protocol::sandbox::{Person, Sandbox};
use rollbook_protocol::table::Table;
use rollbook_protocol::transcript::Transcript;
use rollbook_protocol::view::{Phase, View};
use rollbook_protocol::wire::{Intent, Settings, Setup, Submission};
use rollbook_protocol::{Hash, MemberId, Refusal, Seed};

use crate::hands::Hands;

pub const SECOND: u64 = 1000;
pub const MINUTE: u64 = 60 * SECOND;
pub const DAY: u64 = 24 * 60 * MINUTE;

pub fn games() -> Games {
    Games::stock().with::<Hands<1>>().with::<Hands<2>>()
}

pub fn hands(pace: Pace) -> Settings {
    Settings { game: "hands".into(), pace, ..Settings::default() }
}

#[track_caller]
pub fn assert_has(text: impl ToString, part: &str) {
    let text = text.to_string();
    assert!(text.contains(part), "expected `{part}` in: {text}");
}

#[track_caller]
pub fn audit_text(text: &str, expected: &Expected) -> Report {
    audit(&games(), &Transcript::read(text.as_bytes()).unwrap(), expected)
}

#[derive(Clone)]
pub struct Night(pub Sandbox);

impl Night {
    #[track_caller]
    pub fn open(settings: &Settings, players: &[&str]) -> Self {
        Self::seeded(settings, players, Hash::ZERO)
    }

    #[track_caller]
    pub fn seeded(settings: &Settings, players: &[&str], seed: Hash) -> Self {
        Self::under(Some(1).filter(|_| settings.game == "hands"), settings, players, seed)
    }

    /// A table of Hands under table rules 2. The others here have 1.
    pub fn newest(pace: Pace, players: &[&str]) -> Self {
        Self::under(None, &hands(pace), players, Hash::ZERO)
    }

    #[track_caller]
    fn under(rules: Option<u32>, settings: &Settings, players: &[&str], seed: Hash) -> Self {
        let mut setup = Setup::from(settings);
        setup.rules = rules;
        let mut sandbox = Sandbox::open(&games(), setup, seed, true).unwrap();
        for name in players {
            sandbox.join(name).unwrap();
        }
        Self(sandbox)
    }

    /// A witnessed lobby of two rounds of Hands. Ann and Bob play, and Ann and Wit witness.
    pub fn witnessed(signing: bool) -> Self {
        let mut setup = Setup::from(hands(Pace::Live));
        setup.settings.options.insert("rounds".into(), "2".into());
        setup.witnessed = true;
        let mut night = Self(Sandbox::open(&games(), setup, Hash::ZERO, signing).unwrap());
        night.join("Ann").unwrap();
        night.join("Bob").unwrap();
        night.witness("Wit").unwrap();
        let ann = night.who("Ann");
        night.witness_as(&ann, "Ann").unwrap();
        night
    }

    /// One witness answers the open hold.
    #[track_caller]
    pub fn answers(&mut self, name: &str) -> &mut Self {
        let (member, due) = (self.id(name), self.shares_due(self.state()));
        self.answer(due.iter().find(|share| share.witness == member).unwrap()).unwrap();
        self
    }

    /// A live table of Hands.
    pub fn lobby(players: &[&str]) -> Self {
        Self::open(&hands(Pace::Live), players)
    }

    /// Ann, Bob and Cy have started Hands, under a host who does not play.
    pub fn at_pace(pace: Pace) -> Self {
        Self::open(&hands(pace), &["Ann", "Bob", "Cy"]).started()
    }

    pub fn playing() -> Self {
        Self::at_pace(Pace::Live)
    }

    /// The same, but the host plays too, as Hal.
    pub fn with_playing_host(pace: Pace) -> Self {
        let mut night = Self::open(&hands(pace), &["Ann", "Bob", "Cy"]);
        let host = night.who("Host");
        night.join_as(&host, "Hal").unwrap();
        night.started()
    }

    #[track_caller]
    pub fn started(mut self) -> Self {
        self.host("start");
        self
    }

    #[track_caller]
    pub fn id(&self, name: &str) -> MemberId {
        let state = self.state();
        let named = state.members().filter(|(id, _)| state.name(*id).as_str() == name).last();
        named.unwrap_or_else(|| panic!("nobody is called {name}")).0
    }

    #[track_caller]
    pub fn who(&self, name: &str) -> Person {
        self.person(self.id(name)).unwrap().clone()
    }

    #[track_caller]
    pub fn play(&mut self, name: &str, words: &str) -> &mut Self {
        let member = self.id(name);
        if let Err(refusal) = self.type_in(member, words) {
            panic!("{name}'s `{words}` was refused: {refusal}");
        }
        self
    }

    #[track_caller]
    pub fn host(&mut self, words: &str) -> &mut Self {
        let host = self.state().name(self.state().host());
        self.play(host.as_str(), words)
    }

    /// Everybody who is waited on hides the left hand.
    #[track_caller]
    pub fn play_round(&mut self) -> &mut Self {
        for seat in self.state().waiting_on() {
            let name = self.state().names()[seat].clone();
            self.play(name.as_str(), "hide left");
        }
        self
    }

    /// Checks that it is refused for this reason, and changes nothing.
    #[track_caller]
    pub fn refuses(&mut self, name: &str, words: &str, reason: &str) -> Refusal {
        let (member, before) = (self.id(name), self.state().clone());
        assert!(!reason.is_empty(), "any refusal would pass");
        let Err(refusal) = self.type_in(member, words) else {
            panic!("{name} was allowed to play `{words}`");
        };
        assert_has(&refusal, reason);
        assert!(before == *self.state(), "the refused `{words}` changed the table");
        refusal
    }

    /// What somebody's client would send for these words now.
    #[track_caller]
    pub fn draft(&mut self, name: &str, words: &str) -> Submission {
        let (person, words) = (self.who(name), self.view(name).parse(words).unwrap());
        self.prepare(&person, Intent::Move(words)).unwrap()
    }

    pub fn after(&mut self, ms: u64) -> &mut Self {
        self.now += ms;
        self
    }

    /// Jumps to whatever is due next.
    #[track_caller]
    pub fn run_out(&mut self) -> &mut Self {
        self.wait().unwrap();
        self
    }

    /// The server is down for this long, and logs all the time since the last entry.
    #[track_caller]
    pub fn down_for(&mut self, ms: u64) -> &mut Self {
        let ms = self.after(ms).now - self.state().at();
        self.tick(Input::Downtime { ms }).unwrap();
        self
    }

    #[track_caller]
    pub fn view(&self, name: &str) -> View {
        self.state().view(Some(self.id(name)))
    }

    pub fn time_left(&self) -> Option<u64> {
        self.state().table_view().time_left_ms(self.now)
    }

    pub fn round(&self) -> u32 {
        self.state().table_view().board.map_or(0, |board| board.round)
    }

    pub fn players(&self) -> String {
        let table = self.state().table_view();
        table.players().map(|player| player.name.as_str()).collect::<Vec<_>>().join(", ")
    }

    pub fn waiting_on(&self) -> String {
        self.state().names().list(self.state().waiting_on())
    }

    pub fn lens(&self, name: &str) -> Lens {
        self.state().lens(Some(self.id(name)))
    }

    pub fn seen_through(&self, lens: Lens) -> Vec<Record> {
        self.records.iter().map(|record| record.through(&lens, &record.entry().unwrap())).collect()
    }

    /// What a viewer is told of each entry.
    pub fn story(&self, lens: Lens) -> Vec<String> {
        let tell = |record: Record| {
            let lines = self.state().roster().lines(&record.read(&self.state().id()).unwrap());
            lines.into_iter().map(|line| line.text).collect::<Vec<_>>().join("\n")
        };
        self.seen_through(lens).into_iter().map(tell).collect()
    }

    /// Checks what a spectator was told of the last entry.
    #[track_caller]
    pub fn said(&mut self, part: &str) -> &mut Self {
        assert_has(self.story(Lens::default()).pop().unwrap(), part);
        self
    }

    pub fn rolls(&self, lane: Lane) -> Vec<Roll> {
        let mut rolls = Vec::new();
        for record in &self.records {
            for (event, _) in record.read(&self.state().id()).unwrap().events() {
                if let Event::Rolled(roll) = event {
                    rolls.extend((roll.lane == lane).then(|| roll.clone()));
                }
            }
        }
        rolls
    }

    #[track_caller]
    pub fn export(&self, lens: Lens) -> String {
        Transcript::write(&games(), &self.seen_through(lens), Some(&self.receipt())).unwrap()
    }

    /// What a spectator would download now.
    #[track_caller]
    pub fn transcript(&self) -> String {
        self.export(self.state().lens(None))
    }

    #[track_caller]
    pub fn audit(&self) -> Report {
        audit_text(&self.transcript(), &Expected::default())
    }

    /// Ending a copy of the table is the one way to its seed.
    pub fn seed(&self) -> Seed {
        let last = self.table.clone().tick(self.now, Input::Restored);
        let last = last.as_ref().unwrap_or(self.records.last().unwrap());
        match last.entry().unwrap().events.pop() {
            Some(Event::SeedRevealed { seed }) => seed,
            other => panic!("the table ended with {other:?}"),
        }
    }

    /// Replaces the table by one rebuilt from its records, as a restart does.
    #[track_caller]
    pub fn restart(&mut self) -> &mut Self {
        let mut table = Table::reopen(&games(), self.seed(), &self.records[0]).unwrap();
        for record in &self.records[1..] {
            table.absorb(record).unwrap();
        }
        assert_eq!(table.state(), self.state(), "the rebuilt table differs");
        self.table = table;
        self
    }
}

impl Drop for Night {
    fn drop(&mut self) {
        if std::thread::panicking() {
            return;
        }
        self.restart();
        if self.state().phase() != Phase::Finished {
            self.host("abort");
        }
        assert_eq!(self.audit().verdict, Verdict::Complete);
    }
}

impl Deref for Night {
    type Target = Sandbox;

    fn deref(&self) -> &Sandbox {
        &self.0
    }
}

impl DerefMut for Night {
    fn deref_mut(&mut self) -> &mut Sandbox {
        &mut self.0
    }
}
