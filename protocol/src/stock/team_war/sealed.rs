//! Sealed moves: kept from the enemy until everybody is ready, and then carried out in an order that
//! favours no team.

use super::event::{Deed, Ending, Event, Foil, Maneuver, Plan};
use super::state::TeamWar;
use super::terms::{Class, Skill, Team};
use super::{maneuvers, setup, troops};
use crate::game::{Fact, Names, SeatId, SeatSet, To, Turn};

pub fn seal(turn: &mut Turn<TeamWar>, seat: SeatId, plan: Plan) {
    turn.emit(Event::Sealed { seat });
    turn.emit_secret(To::Seats(turn.friends(seat)), Event::Planned { seat, plan });
}

/// The first team is drawn only now, so that nobody could plan for it.
pub fn reveal(turn: &mut Turn<TeamWar>) {
    let first = setup::pick_first_team(turn);
    let plans = turn.in_order_of_play(first);
    turn.emit(Event::Revealed { first });
    for (seat, plan) in plans {
        // The fallen may yet break a stalemate.
        if turn
            .verdict()
            .is_some_and(|ending| !matches!(ending, Ending::Stalemate | Ending::HeldTheField(_)))
        {
            return;
        }
        match turn.what_is_left_of(seat, &plan) {
            Ok(Plan::Deed(deed)) => play_deed(turn, seat, deed, None),
            Ok(Plan::Order { troop, deed }) => play_deed(turn, troop, deed, Some(seat)),
            Ok(Plan::Maneuver(maneuver)) => maneuvers::play(turn, seat, &maneuver),
            Err(by) => turn.emit(Event::Foiled { seat, plan, by }),
        }
    }
}

fn play_deed(turn: &mut Turn<TeamWar>, troop: SeatId, deed: Deed, ordered_by: Option<SeatId>) {
    if !turn.living.contains(troop) {
        turn.emit(Event::StruckInFalling { troop });
    }
    troops::play(turn, troop, deed, ordered_by);
}

impl TeamWar {
    /// The plans of these players in the order of their sealing, without Orders to troops who have
    /// sealed moves of their own.
    pub(super) fn plans_of(&self, seats: SeatSet) -> impl Iterator<Item = &(SeatId, Plan)> {
        self.plans.iter().filter(move |(seat, plan)| {
            let has_lapsed =
                matches!(*plan, Plan::Order { troop, .. } if self.players[troop].today.sealed > 0);
            seats.contains(*seat) && !has_lapsed
        })
    }

    /// Preparations come before attacks. Within each, the sides alternate move by move.
    fn in_order_of_play(&self, first: Option<Team>) -> Vec<(SeatId, Plan)> {
        let mut ranked = Vec::new();
        for (place, side) in self.sides_from(first).into_iter().enumerate() {
            let (mut so_far, mut attackers) = ([0, 0], SeatSet::EMPTY);
            for (seat, plan) in self.plans_of(self.players_of(side)) {
                // Brought forward, a Defend would be ended by the attack that it was meant to follow.
                let waits = plan.attacks() || attackers.contains(*seat);
                if waits && !self.leads(*seat) {
                    attackers.insert(*seat);
                }
                let round = &mut so_far[usize::from(waits)];
                *round += 1;
                ranked.push(((waits, *round, place), (*seat, plan.clone())));
            }
        }
        ranked.sort_by_key(|(rank, _)| *rank);
        ranked.into_iter().map(|(_, plan)| plan).collect()
    }

    /// As much of a plan as can still be carried out. A troop killed today still attacks, or else
    /// the draw for the first team would decide who gets to.
    pub(super) fn what_is_left_of(&self, seat: SeatId, plan: &Plan) -> Result<Plan, Foil> {
        let has_side = self.leader_of(seat).is_some() || self.exiles.contains(seat);
        match *plan {
            _ if !has_side => Err(Foil::OwnFall),
            _ if !self.living.contains(seat) && !plan.attacks() => Err(Foil::OwnFall),
            Plan::Deed(deed) => self.left_of_deed(seat, deed).map(Plan::Deed),
            Plan::Order { troop, .. } if !self.living.contains(troop) => Err(Foil::Loss),
            Plan::Order { troop, deed } => {
                self.left_of_deed(troop, deed).map(|deed| Plan::Order { troop, deed })
            }
            Plan::Maneuver(ref maneuver) => {
                self.left_of_maneuver(seat, maneuver).map(Plan::Maneuver)
            }
        }
    }

    fn left_of_deed(&self, troop: SeatId, deed: Deed) -> Result<Deed, Foil> {
        let mut named = deed.named().into_iter().collect::<SeatSet>() & self.living;
        // A troop may have become Leader since the move was sealed.
        named = named - (deed.attacked() & self.under_truce());
        if deed.skill() == Skill::Tweak {
            named = self.of_class(named, Class::Tank);
        }
        let mut each = named.iter();
        let first = each.next().ok_or(Foil::Loss)?;
        match deed {
            Deed::LongRange(..) => Ok(Deed::LongRange(first, each.next())),
            Deed::Fire(_) | Deed::Defend(_)
                if !self.targets(troop, deed.skill()).contains(first) =>
            {
                Err(Foil::FullGuard)
            }
            _ => Ok(deed),
        }
    }

    fn left_of_maneuver(&self, leader: SeatId, maneuver: &Maneuver) -> Result<Maneuver, Foil> {
        let named: SeatSet = maneuver.named().into_iter().collect();
        match *maneuver {
            Maneuver::Rally(_) => {
                let free = named & self.rallyable(leader);
                let guards: Vec<SeatId> = free.iter().take(self.rally_slots(leader)).collect();
                if guards.is_empty() { Err(Foil::NoTroops) } else { Ok(Maneuver::Rally(guards)) }
            }
            _ if !(named - self.living).is_empty() => Err(Foil::Loss),
            _ if self.obstacle(leader, maneuver.tactic()).is_some() => Err(Foil::NoTroops),
            Maneuver::BackToBack(..) if !(named - self.unpaired(leader)).is_empty() => {
                Err(Foil::NoTroops)
            }
            Maneuver::Ambush { tank, .. } if !self.is(tank, Class::Tank) => Err(Foil::Loss),
            Maneuver::CannonBall { target, .. } if self.under_truce().contains(target) => {
                Err(Foil::Loss)
            }
            Maneuver::CannonBall { target, .. } if !self.in_the_open(leader).contains(target) => {
                Err(Foil::FullGuard)
            }
            _ => Ok(maneuver.clone()),
        }
    }

    pub(super) fn plans_known_to(&self, seat: SeatId, names: &Names) -> Vec<Fact> {
        let known = self.plans_of(self.friends(seat)).filter(|_| self.living.contains(seat));
        known
            .map(|(by, plan)| Fact::new(format!("Sealed by {}", names[*by]), plan.describe(names)))
            .collect()
    }
}
