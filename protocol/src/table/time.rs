//! Deadlines, pauses, downtime and idleness: the inputs that come from the server and its clock.

use super::{DiceSource, EntryBuilder, Phase, State, Table};
use crate::limits::{self, MINUTE_MS};
use crate::record::{Event, Input, Outcome, Pace, Record, Timer};
use crate::{Refusal, text};

impl State {
    /// The time to put on the next entry when the clock says `now`.
    pub fn time_for(&self, now: u64) -> u64 {
        now.min(limits::LAST_TIME_MS).max(self.at)
    }

    /// The next input that time alone will bring, and when.
    pub fn next_due(&self) -> Option<(u64, Input)> {
        if self.outcome.is_some() {
            return None;
        }
        Some(match (self.running_deadline(), self.closes_at) {
            (Some(deadline), _) => (deadline, Input::Timeout),
            (None, Some(closes_at)) => (closes_at, Input::IdleClose),
            (None, None) => {
                (self.active_at.saturating_add(self.charter.idle_ms / 4 * 3), Input::IdleWarning)
            }
        })
    }

    /// The same, but for when a server should make it. A timeout may come late, so a game that
    /// waits for its host plays itself out only once it has lain idle.
    pub fn next_scheduled(&self) -> Option<(u64, Input)> {
        let (due, input) = self.next_due()?;
        let held = input == Input::Timeout && self.waits_for_host();
        let idle_at = self.acted_at.saturating_add(self.charter.idle_ms);
        Some((if held { due.max(idle_at) } else { due }, input))
    }

    /// At the manual pace, whether all the people who are still in the game are away.
    pub fn waits_for_host(&self) -> bool {
        if self.charter.pace != Pace::Manual || self.away().is_empty() {
            return false;
        }
        let people = self.seats_in_play().filter(|seat| !self.is_bot(self.holder(seat)));
        !people.is_empty() && (people - self.away()).is_empty()
    }

    /// Whether only the host's rulings move the game on.
    pub fn is_run_by_host(&self) -> bool {
        self.rules().is_some_and(|rules| rules.info().is_run_by_host())
    }

    /// Whether such a game waits on no player. It then has no deadline, and stands still.
    pub fn awaits_ruling(&self) -> bool {
        self.is_run_by_host() && self.live_game().is_some_and(|game| game.waiting_on().is_empty())
    }

    pub fn running_deadline(&self) -> Option<u64> {
        self.timer.deadline.filter(|_| self.pause.is_none() && self.hold().is_none())
    }

    /// Whether the table paused itself, and so resumes when a player returns.
    pub fn awaits_return(&self) -> bool {
        self.pause.is_some_and(|pause| !pause.by_host)
    }

    /// The time that clients take to show one roll.
    pub fn reveal_ms(&self) -> u64 {
        self.nominal_turn_ms().min(MINUTE_MS) / 120
    }

    fn nominal_turn_ms(&self) -> u64 {
        self.charter.turn_ms.unwrap_or(MINUTE_MS)
    }

    pub(super) fn allow_for_reveal(&mut self) {
        let latest = self.at + self.nominal_turn_ms().min(MINUTE_MS);
        self.revealed_by = latest.min(self.revealed_by.max(self.at) + self.reveal_ms());
    }

    /// A full turn's time, or a moment's, from when the rolls so far have been shown.
    pub(super) fn fresh_timer(&self, brief: bool) -> Timer {
        let now = self.pause.map_or(self.at, |pause| pause.at);
        let began = now + self.revealed_by.saturating_sub(self.at);
        let moment = (self.nominal_turn_ms() / 30).min(10 * MINUTE_MS);
        let length = if brief { Some(moment) } else { self.charter.turn_ms };
        let length = length.filter(|_| !self.awaits_ruling());
        Timer { began, deadline: length.map(|ms| began + ms), brief }
    }

    /// Whether the server may make this input at this time.
    pub(crate) fn check_timed(&self, at: u64, input: &Input) -> Result<(), Refusal> {
        let holds =
            |condition: bool, otherwise: &str| condition.then_some(()).ok_or(otherwise.into());
        holds(self.outcome.is_none(), "The table has ended.")?;
        self.check_overtaking(input, None)?;
        match input {
            Input::Timeout | Input::IdleWarning | Input::IdleClose => match self.next_due() {
                Some((due, expected)) if expected == *input && at < due => {
                    Err(format!("It came {} before its deadline.", text::duration(due - at)).into())
                }
                due => holds(
                    due.is_some_and(|(_, expected)| expected == *input),
                    "No such deadline was running.",
                ),
            },
            Input::Downtime { ms } => holds(
                (1..=at.saturating_sub(self.at)).contains(ms),
                "The downtime is not within the time since the last entry.",
            ),
            Input::Dropped => holds(
                self.charter.pace == Pace::Live
                    && self.phase() == Phase::Playing
                    && !self.is_paused(),
                "Only a running live game pauses itself.",
            ),
            Input::Returned => holds(self.awaits_return(), "The table had not paused itself."),
            Input::Restored => Ok(()),
            Input::Open(_) | Input::Act(_) | Input::Share(_) => {
                Err("That is not the server's to do.".into())
            }
        }
    }
}

impl<D: DiceSource> Table<D> {
    /// Applies an input of the server's own.
    pub fn tick(&mut self, now: u64, input: Input) -> Result<Record, Refusal> {
        self.state.check_timed(self.state.time_for(now), &input)?;
        if input == Input::Timeout {
            return Ok(self.enact_or_hold(now, input, None, None, |entry| entry.run_out(true)));
        }
        Ok(self.enact(now, input.clone(), None, |entry| match input {
            Input::Downtime { ms } => {
                entry.emit(Event::DowntimeAllowed { ms });
                if !entry.state.is_paused() && entry.state.hold().is_none() {
                    entry.shift_timer(ms);
                }
            }
            Input::Dropped => entry.emit(Event::Paused { by_host: false }),
            Input::Returned => entry.resume(false),
            Input::IdleWarning => {
                entry.emit(Event::IdleWarned { closes_in_ms: entry.state.charter.idle_ms / 4 });
            }
            Input::IdleClose => entry.end(Outcome::Closed),
            Input::Restored => entry.end(Outcome::Restored),
            Input::Open(_) | Input::Act(_) | Input::Share(_) | Input::Timeout => {}
        }))
    }
}

impl EntryBuilder<'_> {
    pub(super) fn resume(&mut self, by_host: bool) {
        let Some(pause) = self.state.pause else { return };
        self.emit(Event::Resumed { by_host });
        self.shift_timer(self.state.at - pause.at);
        // A lost connection takes a while to notice, and that time was nobody's to use.
        if !pause.by_host {
            self.give_a_full_turn();
        }
    }

    /// Restarts the open prompt's time, unless it has more than that left.
    pub(super) fn give_a_full_turn(&mut self) {
        let fresh = self.state.fresh_timer(self.state.timer.brief);
        if fresh.deadline.is_none() || fresh.deadline > self.state.timer.deadline {
            self.emit(Event::TimerSet(fresh));
        }
    }

    pub(super) fn shift_timer(&mut self, ms: u64) {
        if self.state.phase() == Phase::Playing {
            let Timer { began, deadline, brief } = self.state.timer;
            let deadline = deadline.map(|deadline| deadline.saturating_add(ms));
            self.emit(Event::TimerSet(Timer { began: began.saturating_add(ms), deadline, brief }));
        }
    }
}
