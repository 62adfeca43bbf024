//! Who came where. A room's audit works this out again, so it can never change for an old game.

use super::State;
use crate::{MemberId, SeatSet};

impl State {
    /// The host's name for the game. A room records it too.
    pub(crate) fn given_title(&self) -> Option<String> {
        self.edition.game.as_ref().and_then(|(rules, options)| (rules.title)(options))
    }

    /// Once the table has ended: best first, ties together, and every player exactly once.
    pub fn places(&self) -> Option<Vec<Vec<MemberId>>> {
        let winners: SeatSet = self.outcome()?.winners().iter().copied().collect();
        let Some(game) = self.any_game() else {
            return Some([self.players()].into_iter().filter(|tied| !tied.is_empty()).collect());
        };
        let (names, ranking) = (self.names(), game.ranking());
        let board = game.board(names);
        let still_in = board.cards().filter(|card| !card.out).map(|card| card.seat).collect();
        let among_winners = ranking.iter().map(|&tied| tied & winners);
        let order = among_winners.chain([winners]).chain(ranking.iter().copied());
        let mut unplaced = names.seats();
        let places = order.chain([still_in, names.seats()]).filter_map(|seats| {
            let tied = seats & unplaced;
            unplaced = unplaced - tied;
            (!tied.is_empty()).then(|| tied.iter().map(|seat| self.holder(seat)).collect())
        });
        Some(places.collect())
    }
}
