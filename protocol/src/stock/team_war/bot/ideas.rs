//! The moves that the bot considers.

use std::cmp::Reverse;

use super::worth::{BAR, OWN_SAFETY};
use crate::game::{SeatId, SeatSet};
use crate::stock::team_war::event::{Deed, Maneuver, Plan};
use crate::stock::team_war::state::{Phase, TeamWar};
use crate::stock::team_war::terms::{AMBUSHERS, CHAOS, Class, LAUNCH, Skill, Tactic};

/// A move and its worth.
pub type Idea = (i64, Plan);

pub struct Planner<'a> {
    /// Says what is legal.
    pub now: &'a TeamWar,
    /// The field after the team's sealed moves, which says what a move is worth.
    pub then: &'a TeamWar,
}

impl Planner<'_> {
    pub fn deeds(&self, troop: SeatId) -> Vec<Idea> {
        self.weighed_deeds(troop).map(|(worth, deed)| (worth, Plan::Deed(deed))).collect()
    }

    /// For those who have passed, if anybody has, since the others may yet move.
    pub fn orders(&self, leader: SeatId) -> Vec<Idea> {
        let orderable = self.now.orderable(leader);
        let passed = orderable.filter(|troop| self.now.players[troop].today.passed);
        let troops = if passed.is_empty() { orderable } else { passed };
        let order = |troop| {
            self.weighed_deeds(troop).map(move |(worth, deed)| (worth, Plan::Order { troop, deed }))
        };
        troops.iter().flat_map(order).collect()
    }

    fn weighed_deeds(&self, troop: SeatId) -> impl Iterator<Item = (i64, Deed)> {
        let worth = move |deed| self.then.worth_of_deed(troop, deed);
        let deeds = self.now.skills(troop).flat_map(move |skill| {
            let mut targets = self.now.targets(troop, skill).to_vec();
            if skill != Skill::LongRange {
                return targets.into_iter().map(|target| Deed::of(skill, target)).collect();
            }
            targets.sort_by_cached_key(|&target| Reverse(worth(Deed::of(skill, target))));
            Vec::from_iter(
                targets.first().map(|&best| Deed::LongRange(best, targets.get(1).copied())),
            )
        });
        deeds.map(move |deed| (worth(deed), deed))
    }

    pub fn maneuvers(&self, leader: SeatId) -> Vec<Idea> {
        let ideas = self.now.tactics(leader).flat_map(|tactic| self.forms(leader, tactic));
        ideas.map(|(worth, maneuver)| (worth, Plan::Maneuver(maneuver))).collect()
    }

    fn forms(&self, leader: SeatId, tactic: Tactic) -> Vec<(i64, Maneuver)> {
        let Self { now, then } = self;
        let attack = |maneuver: Maneuver, price: i64| {
            let blow = then.maneuver_blow(leader, &maneuver);
            (blow.map_or(0, |blow| then.worth_of_blow(&blow)) - price, maneuver)
        };
        match tactic {
            Tactic::Rally if then.can_complete_guard(leader) => {
                let guards = self.toughest(now.rallyable(leader), now.rally_slots(leader));
                vec![(OWN_SAFETY, Maneuver::Rally(guards))]
            }
            Tactic::Rally | Tactic::DefenderSwap => Vec::new(),
            Tactic::BackToBack => {
                // A pair breaks when either moves, so in the open only those who are done will hold.
                let holds = |seat| {
                    now.phase == Phase::Muster || now.is_sealing() || now.moves_left(seat) == 0
                };
                let free = now.unpaired(leader).filter(holds);
                let is_planned = now.players[leader].today.last_maneuver == Some(tactic);
                match self.toughest(free, 2)[..] {
                    [one, other] if !is_planned => {
                        vec![(2 * BAR, Maneuver::BackToBack(one, other))]
                    }
                    _ => Vec::new(),
                }
            }
            Tactic::DriveBy => vec![attack(Maneuver::DriveBy, 0)],
            Tactic::CannonBall => {
                let price = |defender| then.worth_of_damage(defender, LAUNCH);
                let cheapest = now.own(leader, Class::Defender).iter().min_by_key(|&d| price(d));
                let Some(defender) = cheapest else { return Vec::new() };
                let launch =
                    |target| attack(Maneuver::CannonBall { defender, target }, price(defender));
                now.in_the_open(leader).iter().map(launch).collect()
            }
            Tactic::Ambush => {
                let attackers = self.toughest(now.own(leader, Class::Attacker), AMBUSHERS);
                let risks = attackers.iter().map(|&seat| then.worth_of_damage(seat, CHAOS));
                let price = risks.sum::<i64>() / AMBUSHERS as i64;
                let ambush =
                    |tank| attack(Maneuver::Ambush { attackers: attackers.clone(), tank }, price);
                now.enemy_tanks(leader).iter().map(ambush).collect()
            }
        }
    }

    /// Defenders first, since only a guard can Defend a Leader who has three.
    fn toughest(&self, among: SeatSet, most: usize) -> Vec<SeatId> {
        let mut seats = among.to_vec();
        seats.sort_by_key(|&seat| {
            Reverse((self.now.is(seat, Class::Defender), self.now.players[seat].bars))
        });
        seats.truncate(most);
        seats
    }
}
