//! A second way to fight, which shares no judgement with the bot. It weighs nothing and ignores what
//! its team has sealed: everybody goes for the Leader by the shortest way.

use crate::game::{Move, SeatId, SeatSet};
use crate::stock::team_war::event::{Deed, Maneuver, Plan};
use crate::stock::team_war::state::{Phase, TeamWar};
use crate::stock::team_war::terms::{Class, Skill, Tactic};

pub fn fight(war: &TeamWar, seat: SeatId) -> Move {
    let plan = if war.leads(seat) {
        maneuver(war, seat).map(Plan::Maneuver)
    } else {
        deed(war, seat).map(Plan::Deed)
    };
    plan.map_or_else(|| Move::new("pass"), |plan| plan.words())
}

/// The Leader, then whoever Defends somebody, then the weakest.
fn priorities(war: &TeamWar, among: SeatSet) -> Vec<SeatId> {
    let mut targets = among.to_vec();
    targets.sort_by_key(|&seat| {
        (!war.leads(seat), war.players[seat].ward.is_none(), war.players[seat].bars)
    });
    targets
}

fn deed(war: &TeamWar, troop: SeatId) -> Option<Deed> {
    let (player, leader) = (&war.players[troop], war.leader_of(troop)?);
    let can = |skill| war.skills(troop).any(|own| own == skill);
    let on_leader = |skill| can(skill) && war.targets(troop, skill).contains(leader);
    if on_leader(Skill::Defend) && player.ward.is_none() && player.today.sealed == 0 {
        return Some(Deed::Defend(leader));
    }
    if on_leader(Skill::Heal) {
        return Some(Deed::Heal(war.protector(leader).unwrap_or(leader)));
    }
    let wanted = [Skill::Special, Skill::PointBlank, Skill::Fire, Skill::Attack, Skill::Aim];
    let skill = wanted.into_iter().find(|&skill| can(skill))?;
    let mut targets = war.targets(troop, skill);
    if skill == Skill::Aim {
        let out_of_reach = |seat| war.leads(seat) && war.day < war.rules.truce;
        targets = (targets - war.fully_guarded()).filter(|seat| !out_of_reach(seat));
    }
    priorities(war, targets).first().map(|&target| Deed::of(skill, target))
}

fn maneuver(war: &TeamWar, leader: SeatId) -> Option<Maneuver> {
    let can = |tactic| war.obstacle(leader, tactic).is_none();
    let has_called = war.players[leader].today.last_maneuver;
    if can(Tactic::Rally) && war.can_complete_guard(leader) && war.moves_left(leader) == 2 {
        let mut guards = war.rallyable(leader).to_vec();
        guards.sort_by_key(|&seat| !war.is(seat, Class::Defender));
        guards.truncate(war.rally_slots(leader));
        return Some(Maneuver::Rally(guards));
    }
    if war.phase == Phase::Muster {
        return None;
    }
    let sturdiest =
        war.own(leader, Class::Defender).iter().max_by_key(|&seat| war.players[seat].bars);
    if let Some(defender) = sturdiest.filter(|&seat| war.players[seat].bars > 8)
        && can(Tactic::CannonBall)
        && has_called != Some(Tactic::CannonBall)
    {
        let target = priorities(war, war.in_the_open(leader))[0];
        return Some(Maneuver::CannonBall { defender, target });
    }
    can(Tactic::DriveBy).then_some(Maneuver::DriveBy)
}
