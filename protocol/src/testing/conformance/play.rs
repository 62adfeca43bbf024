//! One game of random play, from its start to its audit.

use super::offers::Vocabulary;
use super::secrecy;
use super::watchers::Watchers;
use crate::audit::{Expected, Verdict, audit};
use crate::game::{Arg, Bot, Games, Move, Scope};
use crate::record::Input;
use crate::sim::sandbox::Sandbox;
use crate::transcript::Transcript;
use crate::{MemberId, SeatId, SeatSet};

/// Past this many entries, and some more for each seat, everybody falls silent.
const PATIENCE: usize = 300;
/// A game that goes on for this long in silence is taken never to end.
const ENDLESS: usize = 100_000;

/// How a game's players behave, each in percent of the steps.
pub(super) struct Temper {
    pub silence: usize,
    /// Quitting, substitutes, rulings and the like.
    pub upsets: usize,
    /// The game's own bot moves, rather than chance.
    pub bots: usize,
}

pub(super) struct Trial {
    games: Games,
    sandbox: Sandbox,
    rng: Bot,
    temper: Temper,
    vocabulary: Vocabulary,
}

impl Trial {
    pub fn new(games: Games, sandbox: Sandbox, rng: Bot, temper: Temper) -> Self {
        Self { games, sandbox, rng, temper, vocabulary: Vocabulary::default() }
    }

    pub fn play_out(&mut self) {
        let mut before = Some(self.sandbox.table.clone());
        self.command(self.sandbox.state().host(), "start", []);
        let mut watchers = Watchers::new(&self.games, &self.sandbox, &mut self.rng);
        let patience = PATIENCE + 4 * self.sandbox.state().names().len();
        let compare_all_rolls = self.rng.chance(15);
        loop {
            if let Some(before) = before.take() {
                secrecy::check_audiences(before, &self.sandbox.records, &mut self.rng);
            }
            watchers.catch_up(&self.games, &self.sandbox);
            let entries = self.sandbox.records.len();
            if self.sandbox.state().outcome().is_some() {
                break;
            }
            assert!(entries < ENDLESS, "the game does not end");
            if entries > patience && self.sandbox.state().awaits_ruling() {
                self.sandbox.wait().expect("a game that its host has left closes for lying idle");
                continue;
            }
            if entries > patience {
                self.run_out_of_time();
                continue;
            }
            if self.rng.chance(25) {
                self.vocabulary.check(&mut self.sandbox, &watchers, &mut self.rng);
            }
            before =
                (compare_all_rolls && entries < PATIENCE / 2).then(|| self.sandbox.table.clone());
            self.step();
        }
        let text =
            Transcript::write(&self.games, &self.sandbox.records, Some(&self.sandbox.receipt()));
        let transcript =
            Transcript::read(text.expect("the record is sound").as_bytes()).expect("it reads back");
        assert_eq!(
            audit(&self.games, &transcript, &Expected::default()).verdict,
            Verdict::Complete
        );
        let game = self.sandbox.state().any_game().expect("a game");
        for seat in self.sandbox.state().names().seats() {
            assert!(game.roles(seat).iter().all(|role| !role.is_empty()), "a role has no name");
        }
        let ranked = game.ranking();
        let named = ranked.iter().fold(SeatSet::EMPTY, |all, &tied| all | tied);
        let places: usize = ranked.iter().map(|tied| tied.len()).sum();
        assert_eq!(named.len(), places, "a seat is ranked twice");
    }

    fn step(&mut self) {
        self.sandbox.now += 1;
        let waiting = self.sandbox.state().waiting_on();
        if self.rng.chance(self.temper.upsets) {
            return self.upset();
        }
        if self.sandbox.state().awaits_ruling() && self.rng.chance(85) {
            return self.give_a_ruling();
        }
        let seat =
            if self.rng.chance(10) { self.rng.pick(self.seated()) } else { self.rng.pick(waiting) };
        match seat {
            Some(seat) if !self.rng.chance(self.temper.silence) => {
                self.play_a_move(seat, waiting.contains(seat))
            }
            _ => self.run_out_of_time(),
        }
    }

    /// The seats that nobody has quit.
    fn seated(&self) -> SeatSet {
        let state = self.sandbox.state();
        state.names().seats().filter(|seat| state.seat_of(state.holder(seat)).is_some())
    }

    fn play_a_move(&mut self, seat: SeatId, waited_on: bool) {
        let state = self.sandbox.state();
        let member = state.holder(seat);
        if state.vacant().contains(seat) {
            return self.run_out_of_time();
        }
        if state.is_bot(member) {
            return self.play_a_seated_bot(waited_on);
        }
        let Some(prompt) = state.you(member).and_then(|you| you.question) else {
            return assert!(!waited_on, "{} is waited on but has no move", state.name(member));
        };
        self.vocabulary.learn(state, &prompt);
        let words = if waited_on && self.rng.chance(self.temper.bots) {
            state.bot_move(seat, &mut self.rng).expect("the bot moves when no person is deciding")
        } else {
            self.rng.any_move(&prompt).expect("an offered verb can be filled")
        };
        assert!(prompt.offers(&words), "the bot plays {words:?}, which is not offered");
        secrecy::check_twins(&self.sandbox, member, &prompt, &words, &mut self.rng);
        self.accept(member, words);
    }

    fn play_a_seated_bot(&mut self, waited_on: bool) {
        let fresh = self.sandbox.fresh();
        let record = self.sandbox.table.move_a_bot(self.sandbox.now, &mut self.rng, &fresh);
        let state = self.sandbox.state();
        let person_decides = state.waits_for_host()
            || (state.waiting_on() - state.away())
                .iter()
                .any(|seat| !state.is_bot(state.holder(seat)));
        assert!(record.is_some() || !waited_on || person_decides, "a bot holds up the table");
        self.sandbox.keep(record).expect("an honest share is taken");
    }

    fn run_out_of_time(&mut self) {
        if matches!(self.sandbox.state().next_due(), Some((_, Input::Timeout))) {
            self.sandbox.wait().expect("a deadline passes");
        } else if self.sandbox.state().awaits_ruling() {
            self.give_a_ruling();
        } else {
            self.command(self.sandbox.state().host(), "force", []);
        }
    }

    fn upset(&mut self) {
        let state = self.sandbox.state();
        let host = state.host();
        let Some(player) = self.rng.pick(self.seated()).map(|seat| state.holder(seat)) else {
            panic!("everybody has left, and the game goes on");
        };
        let is_person = !state.is_bot(player);
        match self.rng.below(10) {
            0 | 1 if is_person => self.command(player, "leave", []),
            2 if player != host => self.command(host, "kick", [Arg::Member(player)]),
            3 | 4 => {
                if is_person {
                    self.command(player, "consent", [Arg::Word("yes".into())]);
                }
                let name = format!("Substitute {}", self.sandbox.records.len());
                let person = self.rng.chance(50).then(|| self.sandbox.bench(&name).ok()).flatten();
                let incoming = person.map_or(Arg::Word("bot".into()), Arg::Member);
                // Any input can set off defaults for the absent, and so end the game.
                if self.sandbox.state().outcome().is_none() {
                    self.command(host, "substitute", [Arg::Member(player), incoming]);
                }
            }
            5 if is_person && player != host && !state.is_run_by_host() => {
                self.command(host, "hand-over", [Arg::Member(player)])
            }
            _ => self.give_a_ruling(),
        }
    }

    /// Those that cannot be taken back come seldom, or they would end most games at once.
    fn give_a_ruling(&mut self) {
        let (state, host) = (self.sandbox.state(), self.sandbox.state().host());
        let Some(mut rulings) =
            state.you(host).filter(|you| you.referee).and_then(|you| you.question)
        else {
            return;
        };
        self.vocabulary.learn(state, &rulings);
        let can_wait = rulings.verbs.iter().any(|verb| verb.confirm.is_none());
        if state.is_run_by_host() && can_wait && self.rng.chance(85) {
            rulings.verbs.retain(|verb| verb.confirm.is_none());
        }
        let words = self.rng.any_move(&rulings).expect("an offered ruling can be filled");
        self.accept(host, words);
    }

    fn command<const N: usize>(&mut self, by: MemberId, verb: &str, args: [Arg; N]) {
        self.accept(by, Move { scope: Scope::Table, verb: verb.into(), args: args.into() });
    }

    fn accept(&mut self, by: MemberId, words: Move) {
        if let Err(refusal) = self.sandbox.play(by, words.clone()) {
            panic!("{} was refused {words:?}: {refusal}", self.sandbox.state().name(by));
        }
    }

    /// The table's settings and the end of its story.
    pub fn describe(&self) -> String {
        let state = self.sandbox.state();
        let recent = &self.sandbox.records[self.sandbox.records.len().saturating_sub(8)..];
        let readings = recent.iter().filter_map(|record| record.read(&state.id()).ok());
        let told = readings.flat_map(|reading| {
            let input =
                format!("{}: {}", reading.entry.seq, state.roster().readable_input(&reading));
            let lines =
                state.roster().lines(&reading).into_iter().map(|line| format!("    {}", line.text));
            [input].into_iter().chain(lines.take(40))
        });
        let (seats, options) = (state.names().len(), &state.charter().options);
        format!("{seats} seats, {options:?}\n{}", told.collect::<Vec<_>>().join("\n"))
    }
}
