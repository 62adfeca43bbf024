//! The pack, and how each event changes it.

use std::cmp::Reverse;

use super::Setup;
use super::event::{Attacker, Deed, Event, Held};
use crate::game::{PerSeat, SeatId, SeatSet};

#[derive(Clone, Debug, PartialEq)]
pub struct Pack {
    pub setup: Setup,
    pub round: u32,
    pub threshold: i32,
    /// Every seat has one, but only the living and the dead are in the chase.
    pub tributes: PerSeat<Tribute>,
    pub living: SeatSet,
    /// Those who quit while alive are neither living nor dead.
    pub dead: SeatSet,
    pub death_this_round: bool,
    pub subsided: bool,
    /// This round's order of play, with `order=turns`.
    pub order: Vec<SeatId>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Tribute {
    pub stamina: i32,
    pub health: u32,
    pub rerolls: u8,
    pub step: Step,
    /// Each kind of secondary that they have made in the game.
    pub deeds: Vec<Deed>,
    /// What a weapon from the arena adds to a hit.
    pub bonus: u32,
    /// Who last took health from them, unless the host did.
    hurt_by: Option<Attacker>,
    pub exit: Option<Exit>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Exit {
    pub round: u32,
    pub cause: Cause,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Cause {
    Overwhelmed,
    /// With no attacker, the host's ruling.
    Wounds(Option<Attacker>),
    Left,
}

/// How far a tribute's turn has got.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Step {
    Primary,
    Secondary,
    Holding(Held),
    Done,
}

impl Pack {
    pub fn new(setup: Setup, seats: usize, runners: SeatSet) -> Self {
        let Setup { stamina, health, rerolls, threshold, .. } = setup;
        let tribute = Tribute {
            stamina,
            health,
            rerolls,
            step: Step::Done,
            deeds: Vec::new(),
            bonus: 0,
            hurt_by: None,
            exit: None,
        };
        let tributes = PerSeat::new(seats, tribute);
        Self {
            setup,
            round: 0,
            threshold,
            living: runners,
            tributes,
            dead: SeatSet::EMPTY,
            death_this_round: false,
            subsided: false,
            order: Vec::new(),
        }
    }

    /// Those whose turn in this round is not over.
    pub fn unfinished(&self) -> SeatSet {
        self.living.filter(|seat| self.tributes[seat].step != Step::Done)
    }

    /// Those who may move now.
    pub fn to_move(&self) -> SeatSet {
        let unfinished = self.unfinished();
        if !self.setup.in_turns {
            return unfinished;
        }
        self.order.iter().copied().find(|&seat| unfinished.contains(seat)).into_iter().collect()
    }

    pub fn starters(&self) -> SeatSet {
        self.living | self.dead
    }

    pub fn deaths_for_mercy(&self) -> usize {
        self.starters().len() / 2 + 1
    }

    pub fn with_stamina(&self, stamina: i32) -> SeatSet {
        self.living.filter(|seat| self.tributes[seat].stamina == stamina)
    }

    /// From the most Stamina down.
    pub fn ladder(&self, seats: SeatSet) -> Vec<SeatId> {
        let mut ladder = seats.to_vec();
        ladder.sort_by_key(|&seat| Reverse(self.tributes[seat].stamina));
        ladder
    }

    pub fn is_over(&self) -> bool {
        self.subsided || self.living.is_empty()
    }

    pub fn take_out(&mut self, seat: SeatId, cause: Cause) {
        if !self.living.contains(seat) {
            return;
        }
        self.living.remove(seat);
        self.tributes[seat].exit = Some(Exit { round: self.round, cause });
        if cause != Cause::Left {
            self.dead.insert(seat);
            self.death_this_round = true;
        }
    }

    pub fn apply(&mut self, event: &Event) {
        match *event {
            Event::RoundBegan { round, .. } => {
                (self.round, self.death_this_round) = (round, false);
                self.tributes.values_mut().for_each(|tribute| tribute.step = Step::Primary);
            }
            Event::OrderDrawn { ref order } => self.order.clone_from(order),
            Event::RerollOffered { seat, roll } => self.tributes[seat].step = Step::Holding(roll),
            Event::Rerolled { seat, left } => {
                (self.tributes[seat].rerolls, self.tributes[seat].step) = (left, Step::Done);
            }
            Event::Ran { seat, stamina, .. } => {
                (self.tributes[seat].stamina, self.tributes[seat].step) =
                    (stamina, Step::Secondary);
            }
            Event::Spent { seat, aim, stamina, .. } => {
                let tribute = &mut self.tributes[seat];
                (tribute.stamina, tribute.step) = (stamina, Step::Done);
                if !tribute.deeds.contains(&aim.deed) {
                    tribute.deeds.push(aim.deed);
                }
            }
            Event::Aided { target: seat, stamina, .. }
            | Event::Impeded { target: seat, stamina, .. }
            | Event::StaminaRuled { seat, stamina, .. } => self.tributes[seat].stamina = stamina,
            Event::Attacked { by, target, health, .. } => {
                (self.tributes[target].health, self.tributes[target].hurt_by) = (health, Some(by));
            }
            Event::HealthRuled { seat, health, .. } => {
                (self.tributes[seat].health, self.tributes[seat].hurt_by) = (health, None);
            }
            Event::Kept { seat }
            | Event::Passed { seat }
            | Event::Exhausted { seat }
            | Event::LeftWithoutTarget { seat } => self.tributes[seat].step = Step::Done,
            Event::Overwhelmed { seat, .. } => self.take_out(seat, Cause::Overwhelmed),
            Event::DiedOfWounds { seat } => {
                self.take_out(seat, Cause::Wounds(self.tributes[seat].hurt_by));
            }
            Event::ThresholdDropped { to, .. } => self.threshold = to,
            Event::Subsided { .. } | Event::SubsidedInMercy { .. } => self.subsided = true,
            Event::Quit { seat, .. } => self.take_out(seat, Cause::Left),
            Event::Caught { .. } => {}
        }
    }
}
