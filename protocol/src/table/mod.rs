//! A table as a pure function: an input and a time go in, and an entry comes out.
//!
//! The server, the simulator and the auditor all run this. It serves Rollbook's own crates and is
//! no part of the stable API.

mod act;
mod command;
mod fold;
mod free_dice;
mod host;
mod ledger;
mod offer;
mod stage;
mod state;
mod submit;
mod time;

pub use act::Draft;
pub use ledger::Ledger;
pub use offer::is_table_verb;
pub(crate) use offer::table_verbs;
pub(crate) use stage::Stage;
pub use state::{Member, Standing, State};
pub use submit::Submitted;

use crate::game::{Bot, Games, Move};
use crate::record::{Act, Body, Charter, Event, Input, Mismatch, Reading, Record, Versions};
use crate::testing::Script;
use crate::{Hash, InputId, Refusal, Salt, Seed, dice, limits, text};

/// A table with its seed, and so with all its secrets.
#[derive(Clone, Debug)]
pub struct Table {
    state: State,
    ledger: Ledger,
    seed: Seed,
    /// Replaces the dice in rule tests.
    pub(crate) script: Option<Script>,
}

impl Table {
    /// Creates a table and its first entry.
    pub fn open(
        games: &Games,
        charter: Charter,
        seed: Seed,
        at: u64,
    ) -> Result<(Self, Record), Refusal> {
        check_charter(games, &charter)?;
        let state = State::new(games, charter.clone())?;
        let mut table = Self { state, ledger: Ledger::default(), seed, script: None };
        let bots = charter.bots;
        let record = table.enact(at, Input::Open(Box::new(charter)), None, |stage| {
            let promise = dice::promise(&dice::key(&seed, 0));
            stage.emit(Event::Opened { commitment: dice::commitment(&seed), promise });
            stage.seat_bots(bots.into());
        });
        Ok((table, record))
    }

    /// Begins to rebuild a stored table, whose other records then go to [`Self::absorb`].
    pub fn reopen(games: &Games, seed: Seed, first: &Record) -> Result<Self, Mismatch> {
        let state = State::before(games, first)?;
        if state.rules().is_none() {
            let Charter { game, rules, .. } = state.charter();
            return Err(first
                .mismatch(format!("version {rules} of {} is not known here", text::quote(game))));
        }
        let mut table = Self { state, ledger: Ledger::default(), seed, script: None };
        table.absorb(first)?;
        if table.state.dice.commitment != dice::commitment(&seed) {
            return Err(first.mismatch("the stored seed is not the one that it commits to"));
        }
        Ok(table)
    }

    /// Folds the next stored record. Nothing is rolled or decided again.
    pub fn absorb(&mut self, record: &Record) -> Result<Reading, Mismatch> {
        let reading = self.ledger.read_next(record)?;
        if reading.has_secrets() {
            return Err(record.mismatch("an opening is missing"));
        }
        self.ledger.push(record.hash, &reading.entry.input, reading.action.as_ref(), &self.state);
        self.state.fold(&reading, record.hash).map_err(|what| record.mismatch(what))?;
        Ok(reading)
    }

    /// Applies a recorded input again, to see what it should have given.
    pub(crate) fn redo(&mut self, record: &Record, reading: &Reading) -> Result<Record, Refusal> {
        let Input::Act(act) = &reading.entry.input else {
            return self.tick(reading.entry.at, reading.entry.input.clone());
        };
        act::check_extension(act)?;
        let salt = match &act.body {
            Body::Open { salt, .. } => Some(*salt),
            Body::Sealed(_) => record.input_opening().map(|opening| opening.salt),
        };
        let (salt, action) = salt.zip(reading.action.clone()).ok_or("The move is still sealed.")?;
        let Act { id, by, count, prompt, proof, .. } = **act;
        self.act(reading.entry.at, Draft { id, by, count, prompt, salt, action, proof })
    }

    pub fn state(&self) -> &State {
        &self.state
    }

    pub fn ledger(&self) -> &Ledger {
        &self.ledger
    }

    /// Plays one move for the first seated bot that wants to. `fresh` must be unpredictable: the
    /// input's id and salt come from it.
    pub fn move_a_bot(&mut self, at: u64, bot: &mut Bot, fresh: &Hash) -> Option<Record> {
        let (member, words) = self
            .state
            .waiting_bots()
            .find_map(|(member, seat)| Some((member, self.state.bot_move(seat, bot)?)))?;
        let id = InputId(crate::bytes::hash("bot id", &[&fresh.0]).first_half());
        let salt = Salt(crate::bytes::hash("bot salt", &[&fresh.0]).first_half());
        let draft = |words: Move| Draft::unsigned(&self.state, member, id, salt, words);
        // A refused bot is its game's bug. Its seat then gets the default, like any silent one.
        self.act(at, draft(words)).ok()
    }
}

fn check_charter(games: &Games, charter: &Charter) -> Result<(), Refusal> {
    if charter.versions != Versions::CURRENT {
        return Err(format!("This release does not know {}.", charter.versions).into());
    }
    let Some(rules) = games.exact(&charter.game, charter.rules) else {
        let game = text::quote(&charter.game);
        return Err(
            format!("This release does not know version {} of {game}.", charter.rules).into()
        );
    };
    let info = rules.info();
    (rules.check_options)(&info.frozen(&charter.options)?)?;
    if !(info.min_seats..=info.max_seats).contains(&charter.seat_cap.into()) {
        return Err(
            format!("{} seats {} to {}.", info.title, info.min_seats, info.max_seats).into()
        );
    }
    if charter.bots > charter.seat_cap {
        return Err(
            format!("{} bots do not fit in {} seats.", charter.bots, charter.seat_cap).into()
        );
    }
    let span = |range: std::ops::RangeInclusive<u64>| {
        format!("from {} to {}", text::duration(*range.start()), text::duration(*range.end()))
    };
    match (charter.pace.default_turn_ms(), charter.turn_ms) {
        (None, None) => {}
        (None, Some(_)) => return Err("The manual pace has no turn time.".into()),
        (Some(_), Some(ms)) if limits::TURN_MS.contains(&ms) => {}
        (Some(_), _) => {
            return Err(format!("The turn time must be {}.", span(limits::TURN_MS)).into());
        }
    }
    if !limits::IDLE_MS.contains(&charter.idle_ms) {
        return Err(format!("The idle time must be {}.", span(limits::IDLE_MS)).into());
    }
    act::check_key(&charter.host)
}
