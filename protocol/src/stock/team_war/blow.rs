//! The one path that every attack takes, once it is known to be legal: full guard, Back-to-back,
//! one redirect or split, doubling, subtraction, own costs and counter, deaths, dismantling.

use super::event::{Cost, Drawback, Event, Hit, Landing};
use super::setup::pick_seat;
use super::state::TeamWar;
use super::terms::{COUNTER, Trait};
use super::traits;
use crate::game::{SeatId, SeatSet, Turn};

/// An attack on one or more named targets.
#[derive(Clone, Copy)]
pub struct Blow {
    /// For a maneuver, the Leader.
    pub by: SeatId,
    pub targets: SeatSet,
    pub damage: u32,
    pub weapon: Weapon,
    /// Who pays for a maneuver, and how much.
    pub cost: Option<(SeatId, Cost, u32)>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Weapon {
    /// The only kind that Back-to-back wards off.
    Hand,
    Gun,
    /// The only kind that a Defender shares with their ward.
    Shell,
    Maneuver,
}

/// Where a blow at one target goes.
enum Course {
    Warded {
        partner: SeatId,
    },
    /// To one of these guards, who have served equally long.
    Guards(SeatSet),
    Defender(SeatId),
    Split(SeatId),
    Direct,
}

/// One player's part of a blow, before doubling.
#[derive(Clone, Copy)]
struct Share {
    target: SeatId,
    taker: SeatId,
    landing: Landing,
    bars: u32,
}

impl TeamWar {
    fn course(&self, blow: &Blow, target: SeatId) -> Course {
        match (self.players[target].partner, self.protector(target)) {
            (_, None) if self.fully_guarded().contains(target) => {
                Course::Guards(self.longest_serving(target))
            }
            (Some(partner), _) if blow.weapon == Weapon::Hand => Course::Warded { partner },
            (_, Some(defender)) if blow.weapon == Weapon::Shell => Course::Split(defender),
            (_, Some(defender)) => Course::Defender(defender),
            (_, None) => Course::Direct,
        }
    }

    fn longest_serving(&self, leader: SeatId) -> SeatSet {
        self.army_of(leader).map_or(SeatSet::EMPTY, |army| {
            let earliest = army.guards.first().map(|guard| guard.since);
            army.guards_where(|guard| Some(guard.since) == earliest)
        })
    }

    fn is_veteran(&self, blow: &Blow) -> bool {
        blow.weapon != Weapon::Maneuver && self.players[blow.by].unlocked == Some(Trait::Veteran)
    }

    /// Who takes how much on this course. Of several guards it is the first.
    fn shares(&self, blow: &Blow, target: SeatId, course: &Course) -> Vec<Share> {
        let whole = blow.damage + u32::from(self.is_veteran(blow));
        let share = |taker, landing, bars| Share { target, taker, landing, bars };
        match *course {
            Course::Warded { .. } => Vec::new(),
            Course::Guards(guards) => guards
                .first()
                .map(|guard| share(guard, Landing::Guard, whole))
                .into_iter()
                .collect(),
            Course::Defender(defender) => vec![share(defender, Landing::Defender, whole)],
            Course::Split(defender) => vec![
                share(defender, Landing::Split, whole.div_ceil(2)),
                share(target, Landing::Split, whole / 2),
            ],
            Course::Direct => vec![share(target, Landing::Direct, whole)],
        }
    }

    /// What a blow at one of its targets would do as things stand. Nothing, if it is warded off.
    pub(super) fn likely_hits(&self, blow: &Blow, target: SeatId) -> Vec<Hit> {
        let shares = self.shares(blow, target, &self.course(blow, target));
        shares.into_iter().map(|share| self.hit(blow, share)).collect()
    }

    /// Doubling, Thick Skin and subtraction.
    fn hit(&self, blow: &Blow, share: Share) -> Hit {
        let Share { target, taker, landing, bars } = share;
        let player = &self.players[taker];
        let doubled = if player.exposed {
            Some(Drawback::Special)
        } else {
            player.marks.contains(blow.by).then_some(Drawback::PointBlank)
        };
        let raw = if doubled.is_some() { 2 * bars } else { bars };
        let thick_skin = player.unlocked == Some(Trait::ThickSkin) && raw > 1;
        let damage = raw - u32::from(thick_skin);
        Hit {
            by: blow.by,
            target,
            taker,
            landing,
            base: blow.damage,
            veteran: self.is_veteran(blow),
            share: bars,
            doubled,
            thick_skin,
            damage,
            left: player.bars.saturating_sub(damage),
        }
    }
}

pub fn strike(turn: &mut Turn<TeamWar>, blow: &Blow) {
    // Protection is fixed before any damage, so the order of the targets does not matter.
    let mut shares = Vec::new();
    for target in blow.targets {
        let course = match turn.course(blow, target) {
            Course::Warded { partner } => return ward_off(turn, blow.by, target, partner),
            Course::Guards(tied) => {
                Course::Guards(pick_seat(turn, tied, "guard").into_iter().collect())
            }
            course => course,
        };
        shares.extend(turn.shares(blow, target, &course));
    }
    for &share in &shares {
        turn.emit(Event::Hit(turn.hit(blow, share)));
    }
    if let Some((payer, cost, bars)) = blow.cost {
        pay(turn, payer, cost, bars);
        bury(turn, payer, None);
    }
    for taker in shares.iter().map(|share| share.taker).collect::<SeatSet>() {
        if bury(turn, taker, Some(blow.by)) {
            traits::on_death_by_attack(turn, taker, blow.by);
        } else {
            traits::on_surviving_a_blow(turn, taker);
        }
    }
}

fn ward_off(turn: &mut Turn<TeamWar>, attacker: SeatId, target: SeatId, partner: SeatId) {
    turn.emit(Event::Warded { attacker, target, partner });
    // A sealed attack can come from somebody who has died since.
    if turn.living.contains(attacker) {
        pay(turn, attacker, Cost::Counter, COUNTER);
        bury(turn, attacker, Some(partner));
    }
}

pub fn pay(turn: &mut Turn<TeamWar>, seat: SeatId, cost: Cost, bars: u32) {
    let left = turn.players[seat].bars.saturating_sub(bars);
    turn.emit(Event::Lost { seat, cost, bars, left });
}

/// Whether the player dies, having run out of bars with no Medic to save them from their killer.
/// A Leader's team is dismantled.
pub fn bury(turn: &mut Turn<TeamWar>, seat: SeatId, killer: Option<SeatId>) -> bool {
    if turn.players[seat].bars > 0 {
        return false;
    }
    if let Some(medic) = killer.and_then(|_| turn.rescuer(seat)) {
        turn.emit(Event::Saved { seat, medic });
        return false;
    }
    let led = turn.players[seat].team.filter(|_| turn.leads(seat));
    turn.emit(Event::Died { seat, killer });
    if let Some(killer) = killer {
        traits::on_kill(turn, killer);
    }
    if let Some(team) = led {
        let by = killer.and_then(|killer| turn.players[killer].team);
        turn.emit(Event::Dismantled { team, by });
    }
    true
}
