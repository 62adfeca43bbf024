//! Who came where, and how each went out.

use super::rules::{Attempt, Choice, Throw};
use super::state::FollowTheLeader;
use crate::game::{Names, SeatId, SeatSet};
use crate::stock::placing::tiers;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Exit {
    pub round: u32,
    pub cause: Cause,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Cause {
    Failed(Attempt),
    LostBattle { own: u32, to: Throw },
    LostFinal { own: u32, to: Throw },
    Deposed { by: SeatId },
    Overthrown,
    Forfeited,
    Quit,
}

impl Exit {
    pub fn gave_up(self) -> bool {
        matches!(self.cause, Cause::Forfeited | Cause::Quit)
    }
}

/// The spotlight's order is chance, so those who fall in one round tie.
pub fn ranking(game: &FollowTheLeader) -> Vec<SeatSet> {
    tiers(game.seats(), |seat| {
        game.exits[seat].map_or((u32::MAX, true), |exit| (exit.round, !exit.gave_up()))
    })
}

pub fn fate(game: &FollowTheLeader, seat: SeatId, names: &Names) -> String {
    let Some(Exit { round, cause }) = game.exits[seat] else {
        return if game.winner().is_some() { "the last one standing" } else { "still in" }.into();
    };
    let when = if round == 0 { "during the vote".into() } else { format!("in round {round}") };
    match cause {
        Cause::Failed(Attempt { choice, roll, against, .. }) => {
            let chose = if choice == Choice::Rebel { "rebelled" } else { "followed" };
            format!("{chose} {when}, and rolled {roll} against the Leader's {against}")
        }
        Cause::LostBattle { own, to } => {
            format!("lost a scapegoat battle to {} {when}, {own} to {}", names[to.seat], to.roll)
        }
        Cause::LostFinal { own, to } => {
            format!("lost the final to {}, {own} to {}", names[to.seat], to.roll)
        }
        Cause::Deposed { by } => format!("deposed by {} {when}", names[by]),
        Cause::Overthrown => format!("overthrown by a Rebellion {when}"),
        Cause::Forfeited => format!("forfeited {when}"),
        Cause::Quit => format!("left {when}"),
    }
}
