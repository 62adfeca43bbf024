//! A Leader's maneuvers. Their damage counts as the Leader's.

use super::blow::{self, Blow, Weapon};
use super::event::{Cost, Event, Maneuver};
use super::state::{Phase, TeamWar};
use super::terms::{AMBUSH, CANNON_BALL, CHAOS, DRIVE_BY, LAUNCH, Tactic};
use crate::game::{SeatId, SeatSet, Turn};

impl TeamWar {
    /// The blow that a maneuver strikes, without its cost.
    pub(super) fn maneuver_blow(&self, leader: SeatId, maneuver: &Maneuver) -> Option<Blow> {
        let (targets, damage) = match *maneuver {
            Maneuver::DriveBy => (self.in_the_open(leader), DRIVE_BY),
            Maneuver::CannonBall { target, .. } => (SeatSet::one(target), CANNON_BALL),
            Maneuver::Ambush { tank, .. } => (SeatSet::one(tank), AMBUSH),
            Maneuver::Rally(_) | Maneuver::BackToBack(..) | Maneuver::DefenderSwap(..) => {
                return None;
            }
        };
        Some(Blow { by: leader, targets, damage, weapon: Weapon::Maneuver, cost: None })
    }

    /// Whether a silent Leader gets a Rally: in the muster, unless they have rallied already.
    pub(super) fn rallies_by_default(&self, leader: SeatId) -> bool {
        self.phase == Phase::Muster
            && self.leads(leader)
            && self.rallied(leader).is_empty()
            && self.obstacle(leader, Tactic::Rally).is_none()
    }
}

/// Folding [`Event::Maneuvered`] sets the guards, the pair or the swap. The rest happens here.
pub fn play(turn: &mut Turn<TeamWar>, leader: SeatId, maneuver: &Maneuver) {
    turn.emit(Event::Maneuvered { leader, maneuver: maneuver.clone() });
    let Some(blow) = turn.maneuver_blow(leader, maneuver) else { return };
    let cost = match maneuver {
        Maneuver::CannonBall { defender, .. } => Some((*defender, Cost::Launch, LAUNCH)),
        Maneuver::Ambush { attackers, .. } => {
            let unlucky = turn.pick(attackers.iter().copied(), "chaos");
            unlucky.map(|attacker| (attacker, Cost::Chaos, CHAOS))
        }
        _ => None,
    };
    blow::strike(turn, &Blow { cost, ..blow });
}

pub fn rally_at_random(turn: &mut Turn<TeamWar>, leader: SeatId) {
    let (troops, slots) = (turn.rallyable(leader), turn.rally_slots(leader));
    let mut guards = if troops.len() <= slots { troops } else { SeatSet::EMPTY };
    while guards.len() < slots
        && let Some(guard) = turn.pick(troops - guards, "rally")
    {
        guards.insert(guard);
    }
    play(turn, leader, &Maneuver::Rally(guards.to_vec()));
}
