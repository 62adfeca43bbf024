//! One entry in the making: it draws the dice, and records and folds each event.

use super::{DiceSource, State, Table};
use crate::dice::{self, Stream};
use crate::game::erased::Cue;
use crate::game::{Die, Recorder};
use crate::record::bytes::hash;
use crate::record::{
    Audience, Entry, Event, Input, Lane, Opening, Outcome, Record, Roll, event_seal,
};
use crate::{Blob, Hash, MemberId, Names, Salt, SeatId, SeatSet, Seed, codec, limits};

pub(super) struct EntryBuilder<'table> {
    pub state: &'table mut State,
    seed: &'table Seed,
    dice: &'table mut dyn DiceSource,
    events: Vec<Event>,
    openings: Vec<Opening>,
    open_dice: Option<Stream>,
    /// Those that this entry releases.
    pub shares: Vec<Hash>,
    outcome: Option<Outcome>,
    pub game_played: bool,
    /// How many prompts the game has opened in this entry. Only the last is ever seen.
    asks: u32,
    asked_again: SeatSet,
    /// Each default played in this entry, with the value of `asks` at the time.
    defaulted: Vec<(SeatId, u32)>,
}

impl<D: DiceSource> Table<D> {
    /// Makes the next entry from an input that has been checked.
    pub(super) fn enact(
        &mut self,
        at: u64,
        input: Input,
        opening: Option<Opening>,
        play: impl FnOnce(&mut EntryBuilder),
    ) -> Record {
        let (entry, openings) = self.play_out(at, input, opening, play);
        self.append(&entry, openings)
    }

    /// Folds the entry's events into the state, and leaves the chain alone.
    pub(super) fn play_out(
        &mut self,
        at: u64,
        input: Input,
        opening: Option<Opening>,
        play: impl FnOnce(&mut EntryBuilder),
    ) -> (Entry, Vec<Opening>) {
        let (seq, at) = (self.ledger.next_seq(), self.state.time_for(at));
        self.state.begin_entry(seq, at, &input).expect("the input was checked");
        let mut entry = EntryBuilder {
            state: &mut self.state,
            seed: &self.seed,
            dice: &mut self.dice,
            events: Vec::new(),
            openings: opening.into_iter().collect(),
            open_dice: None,
            shares: Vec::new(),
            outcome: None,
            game_played: false,
            asks: 0,
            asked_again: SeatSet::EMPTY,
            defaulted: Vec::new(),
        };
        play(&mut entry);
        // An input that leaves the game alone, such as an extension, a nudge or downtime, must not
        // use up the time that absent players are given.
        if entry.game_played {
            entry.play_for_the_absent();
        }
        if entry.asks > 0 && !entry.state.vacant().is_empty() {
            entry.close_vacancies(entry.state.vacant());
            entry.play_for_the_absent();
        }
        entry.close();
        let EntryBuilder { events, openings, .. } = entry;
        (Entry { seq, at, input, events }, openings)
    }

    pub(super) fn append(&mut self, entry: &Entry, openings: Vec<Opening>) -> Record {
        let record = self.state.edition.format.link(&self.ledger.head(), entry, openings);
        self.ledger.push_hash(record.hash);
        self.state.end_entry(record.hash);
        record
    }
}

impl EntryBuilder<'_> {
    pub fn emit(&mut self, event: Event) {
        assert!(self.outcome.is_none(), "the game went on after it had ended");
        self.state.fold_event(&event).expect("a table folds its own events");
        self.events.push(event);
    }

    pub fn end(&mut self, outcome: Outcome) {
        assert!(self.outcome.replace(outcome).is_none(), "the game ended twice");
    }

    pub fn has_ended(&self) -> bool {
        self.outcome.is_some()
    }

    fn pool(&self) -> Hash {
        self.state.edition.dice.pool_for(&self.state.dice.pool, &self.shares)
    }

    fn open_dice(&mut self) -> &mut Stream {
        let stream = self.open_dice.take().unwrap_or_else(|| {
            let n = self.state.dice.keys;
            let key: Hash = dice::key(self.seed, n);
            let next_promise = dice::promise(&dice::key(self.seed, n + 1));
            self.emit(Event::KeyRevealed { key, next_promise });
            Stream::open(&key, &self.pool())
        });
        self.open_dice.insert(stream)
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
        if self.state.vacant().contains(seat) {
            return self.close_vacancy(seat);
        }
        self.defaulted.push((seat, self.asks));
        self.cue(Cue::Default(seat));
    }

    /// Ends the open prompt, with the default for everybody who has not answered.
    /// `in_full`: the prompt has had all its time.
    pub(super) fn run_out(&mut self, in_full: bool) {
        let overdue = in_full && !self.state.timer.brief;
        // A bot that is still waited on was leaving the first choice to a person.
        let silent = self.waiting_on() - self.state.vacant();
        for seat in silent.filter(|seat| !self.state.is_bot(self.state.holder(seat))) {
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
            self.asks > 0 || self.outcome.is_some() || self.state.awaits_ruling(),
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
        if self.state.game.is_none() || self.state.hold().is_some() {
            return;
        }
        if self.asks > 0 {
            self.emit(Event::Asked { prompt: self.state.last_prompt + 1 });
        } else {
            for seat in self.asked_again {
                self.emit(Event::AskedAgain { seat, prompt: self.state.last_prompt + 1 });
            }
        }
        let stands = self.state.awaits_ruling();
        let brief = !stands && (self.waiting_on() - self.state.away()).is_empty();
        let stops = stands && self.state.timer.deadline.is_some();
        if self.asks > 0 || brief != self.state.timer.brief || stops {
            self.emit(Event::TimerSet(self.state.fresh_timer(brief)));
        }
    }
}

impl Recorder for EntryBuilder<'_> {
    fn emit(&mut self, event: Event) {
        EntryBuilder::emit(self, event);
    }

    fn emit_sealed(&mut self, audience: Audience, secret: &Event) {
        self.state.fold_event(secret).expect("a table folds its own events");
        let (seq, place) = (self.state.seq, self.events.len() as u32 + 1);
        let numbers = [seq.to_be_bytes(), u64::from(place).to_be_bytes()];
        let salt = Salt(hash("salt", &[&self.seed.0, &numbers[0], &numbers[1]]).first_half());
        let opening = Opening { place, salt, bytes: Blob(codec::encode(secret)) };
        self.emit(Event::Sealed { seal: event_seal(&self.state.id, seq, &opening), audience });
        self.openings.push(opening);
    }

    fn roll(&mut self, Die { lane, range, seat, why, among }: Die, to: Option<Audience>) -> u32 {
        let (low, high) = range.into_inner();
        assert!(low <= high, "the game rolled on the empty range {low}..={high}");
        let counts = &self.state.dice;
        let value = match lane {
            Lane::Secret => {
                Stream::secret(self.seed, counts.secret_rolls, &self.pool()).draw(low, high)
            }
            Lane::Free => Stream::free(self.seed, counts.free_rolls, &self.pool()).draw(low, high),
            Lane::Open => self.open_dice().draw(low, high),
        };
        let drawn = Roll { low, high, value, lane, seat, why: why.into() };
        let value = self.dice.value(&drawn, among, self.state.names());
        let rolled = Event::Rolled(Roll { value, ..drawn });
        match to {
            Some(audience) => self.emit_sealed(audience, &rolled),
            None => self.emit(rolled),
        }
        value
    }

    fn ask(&mut self) {
        self.asks += 1;
        self.asked_again = SeatSet::EMPTY;
    }

    fn ask_again(&mut self, seat: SeatId) {
        self.asked_again.insert(seat);
    }

    fn end(&mut self, outcome: Outcome) {
        EntryBuilder::end(self, outcome);
    }

    fn holder(&self, seat: SeatId) -> MemberId {
        self.state.holder(seat)
    }

    fn is_away(&self, seat: SeatId) -> bool {
        self.state.away().contains(seat)
    }

    fn has_left(&self, seat: SeatId) -> bool {
        self.state.seat_of(self.state.holder(seat)).is_none()
    }

    fn names(&self) -> &Names {
        self.state.names()
    }
}
