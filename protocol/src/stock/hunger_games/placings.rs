//! Who came where, and how each went out.

use super::HungerGames;
use crate::game::{Names, SeatId, SeatSet};
use crate::stock::chase::event::Menace;
use crate::stock::chase::narrate::swarm;
use crate::stock::placing::tiers;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Exit {
    /// Later exits have higher ones. Those whom a Swarm overwhelms together share theirs.
    pub order: u32,
    pub day: u32,
    pub cause: Cause,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) enum Cause {
    KilledBy(SeatId),
    KilledBySwarm(Menace),
    Overwhelmed(Menace),
    #[default]
    Ruling,
    Left,
}

pub(super) fn ranking(game: &HungerGames) -> Vec<SeatSet> {
    tiers(game.tributes.seats(), |seat| match game.tributes[seat].exit {
        Some(exit) => (false, exit.order),
        None => (true, game.tributes[seat].hp),
    })
}

pub(super) fn fate(game: &HungerGames, seat: SeatId, names: &Names) -> String {
    let Some(Exit { day, cause, .. }) = game.tributes[seat].exit else {
        let state = if game.living.len() == 1 { "the last one alive," } else { "alive" };
        return format!("{state} with {} HP", game.tributes[seat].hp);
    };
    match cause {
        Cause::KilledBy(by) => format!("killed by {} on day {day}", names[by]),
        Cause::KilledBySwarm(by) => format!("killed by the {} on day {day}", swarm(by)),
        Cause::Overwhelmed(by) => format!("overwhelmed by the {} on day {day}", swarm(by)),
        Cause::Ruling => format!("killed by the host's ruling on day {day}"),
        Cause::Left => format!("left on day {day}"),
    }
}
