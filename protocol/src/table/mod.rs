//! A table as a pure function: an input and a time go in, and an entry comes out.
//!
//! The server, the simulator and the auditor all run this. It serves Rollbook's own crates and is
//! no part of the stable API.

mod act;
mod admission;
mod command;
mod dice_source;
mod edition;
mod entry_builder;
mod fold;
mod free_dice;
mod hold_check;
mod holding;
mod host;
mod ledger;
mod member;
mod offer;
mod places;
mod proxy;
pub mod replica;
mod roster;
mod sender;
mod size_limit;
mod state;
mod take_over;
mod time;
mod vacancy;
mod verbs;
mod witnesses;

pub(crate) use act::not_a_member;
pub use act::{Draft, Submitted};
pub(crate) use admission::name_taken;
pub use dice_source::{DiceSource, Fair};
pub(crate) use edition::for_new_table;
pub use edition::{TableRules, TooNew, too_new};
use entry_builder::EntryBuilder;
use holding::Waiting;
pub use ledger::Ledger;
pub use member::{Member, Standing};
pub use proxy::proxy_token_hash;
pub use roster::Roster;
pub(crate) use size_limit::TOO_LARGE;
pub use state::{Phase, State};
pub use verbs::TableVerb;
pub use witnesses::Hold;

use crate::game::{Bot, Games};
use crate::record::bytes::hash;
use crate::record::{Act, Body, Charter, Event, Input, Mismatch, Reading, Record};
use crate::{Hash, InputId, Refusal, Salt, Seed, dice, limits, text};

/// A table with its seed, and so with all its secrets.
#[derive(Clone, Debug)]
pub struct Table<D = Fair> {
    state: State,
    ledger: Ledger,
    seed: Seed,
    /// The input of the latest hold.
    waiting: Option<Box<Waiting>>,
    pub(crate) dice: D,
}

impl Table {
    /// Creates a table and its first entry.
    pub fn open(
        games: &Games,
        charter: Charter,
        seed: Seed,
        at: u64,
    ) -> Result<(Self, Record), Refusal> {
        let state = State::new(games, charter.clone())?;
        check_charter(&state)?;
        let mut table =
            Self { ledger: Ledger::new(&state), state, seed, waiting: None, dice: Fair };
        let bots = charter.bots;
        let record = table.enact(at, Input::Open(Box::new(charter)), None, |entry| {
            let promise = dice::promise(&dice::key(&seed, 0));
            entry.emit(Event::Opened { commitment: dice::commitment(&seed), promise });
            entry.seat_bots(bots.into());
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
        let mut table =
            Self { ledger: Ledger::new(&state), state, seed, waiting: None, dice: Fair };
        table.absorb(first)?;
        if table.state.dice.commitment != dice::commitment(&seed) {
            return Err(first.mismatch("the stored seed is not the one that it commits to"));
        }
        Ok(table)
    }

    pub(crate) fn with_dice<D>(self, dice: D) -> Table<D> {
        Table {
            state: self.state,
            ledger: self.ledger,
            seed: self.seed,
            waiting: self.waiting,
            dice,
        }
    }
}

impl<D: DiceSource> Table<D> {
    /// Folds the next stored record. Nothing is rolled or decided again.
    pub fn absorb(&mut self, record: &Record) -> Result<Reading, Mismatch> {
        let reading = self.ledger.read_next(record)?;
        if reading.has_secrets() {
            return Err(record.mismatch("an opening is missing"));
        }
        if let Some(Event::Held { .. }) = reading.entry.events.last() {
            let (at, input) = (reading.entry.at, reading.entry.input.clone());
            let (before, action) = (self.state.clone(), reading.action.clone());
            self.waiting = Some(Box::new(Waiting { before, at, input, action }));
        }
        self.ledger.push(record.hash, &reading.entry.input, reading.action.as_ref(), &self.state);
        self.state.fold(&reading, record.hash).map_err(|what| record.mismatch(what))?;
        Ok(reading)
    }

    /// Applies a recorded input again, to see what it should have given.
    pub(crate) fn redo(&mut self, record: &Record, reading: &Reading) -> Result<Record, Refusal> {
        let act = match &reading.entry.input {
            Input::Act(act) => act,
            Input::Share(share) => {
                self.state.check_share(share)?;
                let record = self.share(reading.entry.at, share)?;
                return record.ok_or_else(|| "The share was given before.".into());
            }
            timed => return self.tick(reading.entry.at, timed.clone()),
        };
        let salt = match &act.body {
            Body::Open { salt, .. } => Some(*salt),
            Body::Sealed(_) => record.input_opening().map(|opening| opening.salt),
        };
        let (salt, action) = salt.zip(reading.action.clone()).ok_or("The move is still sealed.")?;
        let Act { id, by, count, prompt, proof, .. } = **act;
        let extension = act.extension.clone();
        self.act(reading.entry.at, Draft { id, by, count, prompt, salt, action, extension, proof })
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
        let id = InputId(hash("bot id", &[&fresh.0]).first_half());
        let salt = Salt(hash("bot salt", &[&fresh.0]).first_half());
        let waiting: Vec<_> = self.state.waiting_bots().collect();
        waiting.into_iter().find_map(|(member, seat)| {
            let words = self.state.bot_move(seat, bot)?;
            // A refused bot is its game's bug. Its seat then gets the default, like any silent one.
            self.act(at, Draft::unsigned(&self.state, member, id, salt, words)).ok()
        })
    }
}

fn check_charter(state: &State) -> Result<(), Refusal> {
    let charter = state.charter();
    let Some((rules, options)) = &state.edition.game else {
        let game = text::quote(&charter.game);
        return Err(TooNew(format!("version {} of {game}", charter.rules)).into());
    };
    let info = rules.info();
    (rules.check_options)(options)?;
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
    admission::check_key(&charter.host)
}
