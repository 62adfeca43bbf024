//! The extra bars that make up for the players whom a team lacks.

use super::event::Event;
use super::setup::pick_seat;
use super::state::TeamWar;
use crate::game::{SeatId, SeatSet, Turn};

/// The Leader's part for each troop beyond the second. The larger the armies, the less a few bars
/// on each troop count against an enemy who goes straight for the Leader.
const LEADERS_PART: u32 = 2;

pub fn share_out(turn: &mut Turn<TeamWar>) {
    let size = |war: &TeamWar, team| (war.army(team).members & war.living).len() as u32;
    let largest = turn.teams().map(|team| size(turn, team)).max().unwrap_or(0);
    for team in turn.teams() {
        let Some(leader) = turn.army(team).leader else { continue };
        let reserves = (largest - size(turn, team)) * turn.rules.reserves;
        let troops = turn.troops(leader);
        let leaders = (LEADERS_PART * (troops.len() as u32).saturating_sub(2)).min(reserves / 2);
        reinforce(turn, leader, leaders);
        share_among(turn, troops, reserves - leaders);
    }
}

/// Evenly, with the odd bars to random troops.
fn share_among(turn: &mut Turn<TeamWar>, troops: SeatSet, bars: u32) {
    let Some(each) = bars.checked_div(troops.len() as u32) else { return };
    let mut lucky = SeatSet::EMPTY;
    for _ in 0..bars % troops.len() as u32 {
        lucky = lucky | pick_seat(turn, troops - lucky, "odd bar").into_iter().collect();
    }
    for troop in troops {
        reinforce(turn, troop, each + u32::from(lucky.contains(troop)));
    }
}

fn reinforce(turn: &mut Turn<TeamWar>, seat: SeatId, bars: u32) {
    if bars > 0 {
        turn.emit(Event::Reinforced { seat, bars, now: turn.players[seat].bars + bars });
    }
}
