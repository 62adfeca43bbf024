//! Leaving a game. Under table rules 2 the seat stays open for a substitute until the prompt ends.

use super::{EntryBuilder, Standing, State, TableRules};
use crate::game::erased::Cue;
use crate::record::Event;
use crate::{MemberId, SeatId, SeatSet};

impl State {
    /// Seats whose players have left, and which have not yet quit the game.
    pub fn vacant(&self) -> SeatSet {
        self.seats.seats_where(|seat| seat.vacant)
    }

    /// Seats that the game has not put out, and whose players have not left.
    pub(crate) fn seats_in_play(&self) -> SeatSet {
        let Some(game) = self.live_game() else { return SeatSet::EMPTY };
        let board = game.board(self.names());
        let still_in = board.cards().filter(|card| !card.out).map(|card| card.seat);
        still_in.filter(|&seat| self.seat_of(self.holder(seat)).is_some()).collect()
    }

    pub(crate) fn bench(&self) -> impl Iterator<Item = MemberId> {
        self.members().filter(|(_, member)| member.standing == Standing::Bench).map(|(id, _)| id)
    }
}

impl EntryBuilder<'_> {
    pub(super) fn remove(&mut self, member: MemberId, by: MemberId) {
        let left = Event::Left { member, name: self.state.name(member), removed: member != by };
        let Some(seat) = self.state.seat_of(member) else { return self.emit(left) };
        if self.state.table_rules() == TableRules::One {
            self.emit(left);
            return self.cue(Cue::Quit(seat));
        }
        let (in_play, has_bench) =
            (self.state.seats_in_play(), self.state.bench().next().is_some());
        // A last opponent wins at once, unless somebody is ready to take the seat.
        let game_goes_on = in_play.without(seat).len() >= if has_bench { 1 } else { 2 };
        // A host's prompt may never end.
        let is_kept_open = has_bench || !self.state.is_run_by_host();
        if game_goes_on
            && is_kept_open
            && in_play.contains(seat)
            && member == by
            && by != self.state.host
        {
            self.emit(left);
            // The table waits out the deadline only for somebody on the bench.
            self.emit(Event::Missed { seat, away: !has_bench, overdue: true });
            return self.game_played = true;
        }
        self.emit(left);
        if !game_goes_on {
            self.close_vacancies(self.state.vacant());
        }
        self.cue(Cue::Quit(seat));
    }

    /// Nobody has taken these seats, so they quit.
    pub(super) fn close_vacancies(&mut self, seats: SeatSet) {
        seats.iter().for_each(|seat| self.close_vacancy(seat));
    }

    pub(super) fn close_vacancy(&mut self, seat: SeatId) {
        if !self.has_ended() {
            let member = self.state.holder(seat);
            self.emit(Event::Left { member, name: self.state.name(member), removed: false });
            self.cue(Cue::Quit(seat));
        }
    }
}
