//! The arena, and how each event changes it.

use super::event::{Event, Gift, Orders};
use super::options::Setup;
use crate::game::{PerSeat, SeatId, SeatSet};

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct HungerGames {
    pub(super) setup: Setup,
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
}

impl HungerGames {
    pub(super) fn before_dawn(setup: Setup, seats: usize) -> Self {
        let tributes = PerSeat::new(seats, Tribute { hp: setup.hp, ..Tribute::default() });
        Self {
            setup,
            day: 0,
            round: 0,
            last_round_today: 0,
            living: tributes.seats(),
            tributes,
            yet_to_post: SeatSet::EMPTY,
            unsettled: SeatSet::EMPTY,
            forced: Vec::new(),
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
                self.tributes[blow.defender].hp = blow.hp;
                self.engage(blow.attacker, blow.defender);
            }
            Event::Fled { seat, .. } => {
                self.yet_to_post.remove(seat);
                self.get_away(seat);
            }
            Event::FailedToFlee { seat, .. } | Event::Passed { seat, .. } => {
                self.yet_to_post.remove(seat);
            }
            Event::Died { seat } => self.take_out(seat),
            Event::Quit { seat } => {
                self.tributes[seat].quit = true;
                self.take_out(seat);
            }
            Event::SponsorRolled { seat, roll } => self.tributes[seat].sponsor_roll = Some(roll),
            Event::GiftForced { seat } => {
                self.unsettled.insert(seat);
                self.forced.push(seat);
            }
            Event::GiftSent { seat, gift, hp, .. } => {
                self.tributes[seat].hp = hp;
                self.tributes[seat].armed |= gift == Gift::Weapon;
                self.settle(seat);
            }
            Event::NothingSent { seat } => self.settle(seat),
            Event::GiftsLeftToTable => self.setup.host_sends_gifts = false,
            Event::OrdersSet { seat, orders } => self.tributes[seat].orders = orders,
            Event::OrdersWithdrawn { seat } => self.tributes[seat].orders = None,
            Event::HealthRuled { seat, hp, .. } => self.tributes[seat].hp = hp,
            Event::NightFell { .. } | Event::DayLimitReached { .. } => {}
        }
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

    fn take_out(&mut self, seat: SeatId) {
        self.living.remove(seat);
        self.yet_to_post.remove(seat);
        self.tributes[seat].orders = None;
        self.leave_fight(seat);
        self.settle(seat);
    }
}
