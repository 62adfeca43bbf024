//! The games that Rollbook comes with.

mod chase;
mod exchange;
mod follow_the_leader;
mod freeform;
mod hunger_games;
mod placing;
mod swarm;
mod team_war;
mod version_1;

use self::version_1::Version1;
use crate::game::Games;

impl Games {
    /// Every game that Rollbook comes with, in every version that was ever released.
    pub fn stock() -> Self {
        Games::default()
            .with::<Version1<follow_the_leader::FollowTheLeader>>()
            .with::<follow_the_leader::FollowTheLeader>()
            .with::<Version1<team_war::TeamWar>>()
            .with::<team_war::TeamWar>()
            .with::<Version1<swarm::Swarm>>()
            .with::<swarm::Swarm>()
            .with::<Version1<hunger_games::HungerGames>>()
            .with::<hunger_games::HungerGames>()
            .with::<freeform::Freeform>()
    }
}
