//! The arena, and how each event changes it.

use super::event::{Event, Gift, Orders};
use super::options::Setup;
use super::placings::{Cause, Exit};
use super::play::WEAPON_BONUS;
use crate::game::{PerSeat, SeatId, SeatSet};
use crate::stock::chase::event::{Attacker, Event as ChaseEvent};
use crate::stock::chase::{self, Pack};

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct HungerGames {
    pub(super) setup: Setup,
    pub(super) version_1: bool,
    pub(super) day: u32,
    /// Counted from the start of the game.
    pub(super) round: u32,
    /// Night falls when this round ends.
    pub(super) last_round_today: u32,
    pub(super) tributes: PerSeat<Tribute>,
    pub(super) living: SeatSet,
    pub(super) yet_to_post: SeatSet,
    /// Those whose sponsor roll is not settled yet.
    pub(super) unsettled: SeatSet,
    /// Those who have forced a gift today, in the order that they did.
    pub(super) forced: Vec<SeatId>,
    /// While a Swarm is loose.
    pub(super) pack: Option<Box<Pack>>,
    /// The [`Exit::order`] of whoever goes out next.
    next_exit: u32,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Tribute {
    pub hp: u32,
    pub armed: bool,
    pub quit: bool,
    /// Everybody in their fight, themselves included, or nobody.
    pub fight: SeatSet,
    /// Those whom a flight keeps them from attacking in this round.
    pub apart: SeatSet,
    pub apart_next_round: SeatSet,
    /// Secret: known to the seat and to a host who is not playing.
    pub sponsor_roll: Option<u8>,
    /// Secret: known to the player.
    pub orders: Option<Orders>,
    /// What last took HP from them.
    hurt_by: Cause,
    pub exit: Option<Exit>,
}

impl HungerGames {
    pub(super) fn before_dawn(setup: Setup, seats: usize) -> Self {
        let tributes = PerSeat::new(seats, Tribute { hp: setup.hp, ..Tribute::default() });
        Self {
            setup,
            version_1: false,
            day: 0,
            round: 0,
            last_round_today: 0,
            living: tributes.seats(),
            tributes,
            yet_to_post: SeatSet::EMPTY,
            unsettled: SeatSet::EMPTY,
            forced: Vec::new(),
            pack: None,
            next_exit: 0,
        }
    }

    /// The others in the seat's fight.
    pub(super) fn foes(&self, seat: SeatId) -> SeatSet {
        self.tributes[seat].fight.without(seat)
    }

    /// Those whom the seat may attack.
    pub(super) fn targets(&self, seat: SeatId) -> SeatSet {
        let Tribute { fight, apart, .. } = self.tributes[seat];
        (if fight.is_empty() { self.living } else { fight } - apart).without(seat)
    }

    pub(super) fn has_forced(&self, seat: SeatId) -> bool {
        self.forced.contains(&seat)
    }

    /// Those whose roll the host may settle.
    pub(super) fn waiting_for_host(&self) -> SeatSet {
        if self.setup.host_sends_gifts { self.unsettled } else { SeatSet::EMPTY }
    }

    pub(super) fn waited_on(&self) -> SeatSet {
        self.pack.as_ref().map_or(self.yet_to_post, |pack| pack.to_move())
    }

    pub(super) fn revivable(&self) -> SeatSet {
        self.tributes.seats_where(|tribute| !tribute.quit) - self.living
    }

    pub(super) fn revived_hp(&self) -> u32 {
        self.setup.hp.div_ceil(2)
    }

    pub(super) fn apply(&mut self, event: &Event) {
        match *event {
            Event::Dawned { day, last_round } => {
                (self.day, self.last_round_today) = (day, last_round);
                self.unsettled = self.living;
                self.forced.clear();
            }
            Event::RoundBegan { round, .. } => {
                (self.round, self.yet_to_post) = (round, self.living);
                for tribute in self.tributes.values_mut() {
                    tribute.apart = std::mem::take(&mut tribute.apart_next_round);
                }
            }
            Event::Attacked(blow) => {
                self.yet_to_post.remove(blow.attacker);
                self.hurt(blow.defender, blow.hp, Cause::KilledBy(blow.attacker));
                self.engage(blow.attacker, blow.defender);
            }
            Event::Fled { seat, .. } => {
                self.yet_to_post.remove(seat);
                self.get_away(seat);
            }
            Event::FailedToFlee { seat, .. } | Event::Passed { seat, .. } => {
                self.yet_to_post.remove(seat);
            }
            Event::Died { seat } => self.take_out(seat, self.tributes[seat].hurt_by),
            Event::Quit { seat } => {
                self.tributes[seat].quit = true;
                self.take_out(seat, Cause::Left);
            }
            Event::SponsorRolled { seat, roll } => self.tributes[seat].sponsor_roll = Some(roll),
            Event::GiftForced { seat } => {
                self.unsettled.insert(seat);
                self.forced.push(seat);
            }
            Event::GiftSent { seat, gift, hp, .. } => {
                self.receive(seat, gift, hp);
                self.settle(seat);
            }
            Event::GiftGiven { seat, gift, hp, .. } => self.receive(seat, gift, hp),
            Event::NothingSent { seat } => self.settle(seat),
            Event::GiftsLeftToTable => self.setup.host_sends_gifts = false,
            Event::OrdersSet { seat, orders } => self.tributes[seat].orders = orders,
            Event::OrdersWithdrawn { seat } => self.tributes[seat].orders = None,
            Event::HealthRuled { seat, hp, .. } => self.hurt(seat, hp, Cause::Ruling),
            Event::Revived { seat, hp, .. } => {
                self.living = (self.living | SeatSet::one(seat)) & self.tributes.seats();
                (self.tributes[seat].hp, self.tributes[seat].exit) = (hp, None);
            }
            Event::SwarmStruck { swarm, ref tributes } => {
                let Setup { hp, swarm_in_turns, .. } = self.setup;
                let setup = chase::Setup::standard(swarm, hp, swarm_in_turns);
                let runners = self.living & tributes.iter().copied().collect();
                self.pack = Some(Box::new(Pack::new(setup, self.tributes.len(), runners)));
            }
            Event::Swarm(ref event) => self.apply_chase(event),
            Event::SwarmEnded { .. } => {
                (self.pack, self.next_exit) = (None, self.next_exit.saturating_add(1));
            }
            Event::NightFell { .. } | Event::DayLimitReached { .. } => {}
        }
        self.equip_pack();
    }

    /// The pack runs with the arena's HP and weapons, whatever changes them.
    fn equip_pack(&mut self) {
        let Some(pack) = &mut self.pack else { return };
        for seat in pack.living {
            let (runner, tribute) = (&mut pack.tributes[seat], &self.tributes[seat]);
            runner.health = tribute.hp;
            runner.bonus = if tribute.armed { WEAPON_BONUS.into() } else { 0 };
        }
    }

    fn apply_chase(&mut self, event: &ChaseEvent) {
        let Some(pack) = &mut self.pack else { return };
        pack.apply(event);
        match *event {
            ChaseEvent::Attacked { by, target, health, .. } => {
                let cause = match by {
                    Attacker::Tribute(seat) => Cause::KilledBy(seat),
                    Attacker::Swarm(swarm) => Cause::KilledBySwarm(swarm),
                };
                self.hurt(target, health, cause);
            }
            ChaseEvent::DiedOfWounds { seat } => self.take_out(seat, self.tributes[seat].hurt_by),
            ChaseEvent::Overwhelmed { seat, by, .. } => {
                self.tributes[seat].hp = 0;
                return self.take_out(seat, Cause::Overwhelmed(by));
            }
            _ => {}
        }
        self.next_exit = self.next_exit.saturating_add(1);
    }

    fn hurt(&mut self, seat: SeatId, hp: u32, by: Cause) {
        (self.tributes[seat].hp, self.tributes[seat].hurt_by) = (hp, by);
    }

    fn receive(&mut self, seat: SeatId, gift: Gift, hp: u32) {
        self.tributes[seat].hp = hp;
        self.tributes[seat].armed |= gift == Gift::Weapon;
    }

    fn engage(&mut self, attacker: SeatId, defender: SeatId) {
        let fight = self.tributes[defender].fight;
        if !fight.contains(attacker) {
            self.set_fight(fight | SeatSet::one(attacker) | SeatSet::one(defender));
        }
    }

    /// One member alone is no fight.
    fn set_fight(&mut self, members: SeatSet) {
        for member in members {
            self.tributes[member].fight = if members.len() > 1 { members } else { SeatSet::EMPTY };
        }
    }

    fn leave_fight(&mut self, seat: SeatId) {
        self.set_fight(self.foes(seat));
        self.tributes[seat].fight = SeatSet::EMPTY;
    }

    fn get_away(&mut self, seat: SeatId) {
        for foe in self.foes(seat) {
            for (one, other) in [(seat, foe), (foe, seat)] {
                self.tributes[one].apart.insert(other);
                self.tributes[one].apart_next_round.insert(other);
            }
        }
        self.leave_fight(seat);
    }

    fn settle(&mut self, seat: SeatId) {
        self.unsettled.remove(seat);
        self.tributes[seat].sponsor_roll = None;
    }

    fn take_out(&mut self, seat: SeatId, cause: Cause) {
        if !self.living.contains(seat) {
            return;
        }
        self.tributes[seat].exit = Some(Exit { order: self.next_exit, day: self.day, cause });
        if !matches!(cause, Cause::Overwhelmed(_)) {
            self.next_exit = self.next_exit.saturating_add(1);
        }
        if let Some(pack) = &mut self.pack {
            let left = cause == Cause::Left;
            pack.take_out(seat, if left { chase::Cause::Left } else { chase::Cause::Wounds(None) });
        }
        self.living.remove(seat);
        self.yet_to_post.remove(seat);
        self.tributes[seat].orders = None;
        self.leave_fight(seat);
        self.settle(seat);
    }
}
