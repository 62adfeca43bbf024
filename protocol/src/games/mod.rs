//! The games that Rollbook comes with.

mod follow_the_leader;
mod hunger_games;
mod swarm;
mod team_war;

use crate::game::Games;

impl Games {
    /// Every game that Rollbook comes with, in every version that was ever released.
    pub fn stock() -> Self {
        Games::default()
            .with::<follow_the_leader::FollowTheLeader>()
            .with::<team_war::TeamWar>()
            .with::<swarm::Swarm>()
            .with::<hunger_games::HungerGames>()
    }
}
