//! A bot that plays the odds from what is public, and keeps the others guessing.

use super::rules::{Choice, Variant};
use super::state::{FollowTheLeader, Phase};
use crate::game::{Bot, Move, SeatId, SeatSet};

pub fn decide(game: &FollowTheLeader, seat: SeatId, bot: &mut Bot) -> Option<Move> {
    let (verb, target) = match game.phase {
        Phase::Vote => ("vote", bot.pick(game.alive.without(seat))?),
        Phase::Choices => return Some(Move::new(choose(game.setup.variant, bot).verb())),
        // The smaller die hinders only a Rebel, and people tend to repeat themselves.
        Phase::Suspicion => {
            let rebels = game.previous.as_ref().map_or(SeatSet::EMPTY, |round| round.rebels);
            ("suspect", pick_preferring(bot, game.exposed(), rebels)?)
        }
        // A player who has yet to roll may go out anyway.
        Phase::Scapegoat => {
            ("scapegoat", pick_preferring(bot, game.scapegoats(), game.round.rolled())?)
        }
        Phase::Rolling | Phase::Final => return None,
    };
    Some(Move::new(verb).seat(target))
}

fn choose(variant: Variant, bot: &mut Bot) -> Choice {
    let percent = match variant {
        Variant::Classic | Variant::TugOfWar => 50,
        // Each coup raises the Leader's roll, and whoever makes one is the next target.
        Variant::NoMercy => 25,
    };
    if bot.chance(percent) { Choice::Rebel } else { Choice::Follow }
}

fn pick_preferring(bot: &mut Bot, among: SeatSet, preferred: SeatSet) -> Option<SeatId> {
    bot.pick(among & preferred).or_else(|| bot.pick(among))
}
