//! One entry in the making: it draws the dice, and records and folds each event.

use std::ops::RangeInclusive;

use super::{State, Table};
use crate::bytes::hash;
use crate::dice::{self, Stream};
use crate::game::erased::Cue;
use crate::record::{
    Audience, Entry, Event, Input, Lane, Opening, Outcome, Record, Roll, event_seal,
};
use crate::testing::Script;
use crate::{Blob, Hash, Salt, SeatId, SeatSet, Seed, codec, limits};

pub(crate) struct Stage<'table> {
    pub state: &'table mut State,
    seed: &'table Seed,
    script: Option<&'table mut Script>,
    events: Vec<Event>,
    openings: Vec<Opening>,
    open_dice: Option<Stream>,
    outcome: Option<Outcome>,
    game_played: bool,
    /// How many prompts the game has opened in this entry. Only the last is ever seen.
    asks: u32,
    asked_again: SeatSet,
    /// Each default played in this entry, with the value of `asks` at the time.
    defaulted: Vec<(SeatId, u32)>,
}

impl Table {
    /// Makes the next entry from an input that has been checked.
    pub(super) fn enact(
        &mut self,
        at: u64,
        input: Input,
        opening: Option<Opening>,
        play: impl FnOnce(&mut Stage),
    ) -> Record {
        let (seq, at) = (self.ledger.next_seq(), self.state.time_for(at));
        self.state.begin_entry(seq, at, &input).expect("the input was checked");
        let mut stage = Stage {
            state: &mut self.state,
            seed: &self.seed,
            script: self.script.as_mut(),
            events: Vec::new(),
            openings: opening.into_iter().collect(),
            open_dice: None,
            outcome: None,
            game_played: false,
            asks: 0,
            asked_again: SeatSet::EMPTY,
            defaulted: Vec::new(),
        };
        play(&mut stage);
        // An input that leaves the game alone, such as an extension, a nudge or downtime, must not
        // use up the time that absent players are given.
        if stage.game_played {
            stage.play_for_the_absent();
        }
        stage.close();
        let Stage { events, openings, .. } = stage;
        let record = Record::link(&self.ledger.head(), &Entry { seq, at, input, events }, openings);
        self.ledger.push_hash(record.hash);
        self.state.end_entry(record.hash);
        record
    }
}

impl Stage<'_> {
    pub fn emit(&mut self, event: Event) {
        assert!(self.outcome.is_none(), "the game went on after it had ended");
        self.state.fold_event(&event).expect("a table folds its own events");
        self.events.push(event);
    }

    pub fn emit_sealed(&mut self, audience: Audience, secret: &Event) {
        self.state.fold_event(secret).expect("a table folds its own events");
        let (seq, place) = (self.state.seq, self.events.len() as u32 + 1);
        let numbers = [seq.to_be_bytes(), u64::from(place).to_be_bytes()];
        let salt = Salt(hash("salt", &[&self.seed.0, &numbers[0], &numbers[1]]).first_half());
        let opening = Opening { place, salt, bytes: Blob(codec::encode(secret)) };
        self.emit(Event::Sealed { seal: event_seal(&self.state.id, seq, &opening), audience });
        self.openings.push(opening);
    }

    /// Draws a roll, which must go to [`Self::emit_roll`] before the next is drawn. For a pick,
    /// `among` lets a test's script name the seat to be picked.
    pub fn draw(
        &mut self,
        lane: Lane,
        range: RangeInclusive<u32>,
        seat: Option<SeatId>,
        why: &str,
        among: &[SeatId],
    ) -> Roll {
        let (low, high) = range.into_inner();
        assert!(low <= high, "the game rolled on the empty range {low}..={high}");
        let counts = &self.state.dice;
        let value = match lane {
            Lane::Secret => {
                Stream::secret(self.seed, counts.secret_rolls, &counts.pool).draw(low, high)
            }
            Lane::Free => Stream::free(self.seed, counts.free_rolls, &counts.pool).draw(low, high),
            Lane::Open => self.open_dice().draw(low, high),
        };
        let mut roll = Roll { low, high, value, lane, seat, why: why.into() };
        if let Some(script) = &mut self.script {
            roll.value = script.next(&roll, among, self.state.names());
        }
        roll
    }

    pub fn emit_roll(&mut self, roll: Roll, audience: Option<Audience>) -> u32 {
        let value = roll.value;
        match audience {
            Some(audience) => self.emit_sealed(audience, &Event::Rolled(roll)),
            None => self.emit(Event::Rolled(roll)),
        }
        value
    }

    fn open_dice(&mut self) -> &mut Stream {
        let stream = self.open_dice.take().unwrap_or_else(|| {
            let n = self.state.dice.keys;
            let key: Hash = dice::key(self.seed, n);
            let next_promise = dice::promise(&dice::key(self.seed, n + 1));
            self.emit(Event::KeyRevealed { key, next_promise });
            Stream::open(&key, &self.state.dice.pool)
        });
        self.open_dice.insert(stream)
    }

    pub fn ask(&mut self) {
        self.asks += 1;
        self.asked_again = SeatSet::EMPTY;
    }

    pub fn ask_again(&mut self, seat: SeatId) {
        self.asked_again.insert(seat);
    }

    pub fn end(&mut self, outcome: Outcome) {
        assert!(self.outcome.replace(outcome).is_none(), "the game ended twice");
    }

    /// Lets the game play, unless it is over.
    pub(super) fn cue(&mut self, cue: Cue) {
        // The game is out of the state while it plays, and folds its events itself.
        if self.outcome.is_none()
            && let Some(mut game) = self.state.game.take()
        {
            game.0.run(self, cue);
            self.state.game = Some(game);
            self.game_played = true;
        }
    }

    pub(super) fn waiting_on(&self) -> SeatSet {
        if self.outcome.is_some() { SeatSet::EMPTY } else { self.state.waiting_on() }
    }

    fn play_default(&mut self, seat: SeatId) {
        assert!(
            self.defaulted.len() < 64 * limits::SEATS,
            "the game's defaults never end its prompt"
        );
        self.defaulted.push((seat, self.asks));
        self.cue(Cue::Default(seat));
    }

    /// Ends the open prompt, with the default for everybody who has not answered.
    /// `in_full`: the prompt has had all its time.
    pub(super) fn run_out(&mut self, in_full: bool) {
        let overdue = in_full && !self.state.timer.brief;
        // A bot that is still waited on was leaving the first choice to a person.
        for seat in self.waiting_on().filter(|seat| !self.state.is_bot(self.state.holder(seat))) {
            let before = &self.state.seats[seat];
            if !self.state.away().contains(seat) || (overdue && !before.overdue) {
                self.emit(Event::Missed { seat, away: before.misses > 0, overdue });
            }
        }
        while self.asks == 0
            && let Some(seat) = self.waiting_on().first()
        {
            self.play_default(seat);
        }
        if self.asks == 0 {
            self.cue(Cue::TimeUp);
        }
        assert!(
            self.asks > 0 || self.outcome.is_some(),
            "the game stands still after its deadline"
        );
    }

    /// Plays defaults while only away seats are waited on. Each gets one prompt an entry, so that a
    /// deserted game goes on step by step, and whoever returns can step in.
    fn play_for_the_absent(&mut self) {
        while !self.state.is_paused() {
            let waiting = self.waiting_on();
            let Some(seat) = waiting.first().filter(|_| (waiting - self.state.away()).is_empty())
            else {
                return;
            };
            if self.defaulted.iter().any(|&(earlier, asks)| earlier == seat && asks != self.asks) {
                return;
            }
            self.play_default(seat);
        }
    }

    /// Announces the end, or the prompt that is open now and its deadline.
    fn close(&mut self) {
        if let Some(outcome) = self.outcome.take() {
            self.emit(Event::Ended { outcome });
            return self.emit(Event::SeedRevealed { seed: *self.seed });
        }
        if self.state.game.is_none() {
            return;
        }
        if self.asks > 0 {
            self.emit(Event::Asked { prompt: self.state.last_prompt + 1 });
        } else {
            for seat in self.asked_again {
                self.emit(Event::AskedAgain { seat, prompt: self.state.last_prompt + 1 });
            }
        }
        let brief = (self.waiting_on() - self.state.away()).is_empty();
        if self.asks > 0 || brief != self.state.timer.brief {
            self.emit(Event::TimerSet(self.state.fresh_timer(brief)));
        }
    }
}
