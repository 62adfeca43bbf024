//! The pack, and how each event changes it.

use std::cmp::Reverse;

use super::event::{Deed, Event, Held};
use super::options::Setup;
use crate::game::{PerSeat, SeatId, SeatSet};

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Swarm {
    pub(super) setup: Setup,
    pub(super) round: u32,
    pub(super) threshold: i32,
    pub(super) tributes: PerSeat<Tribute>,
    pub(super) living: SeatSet,
    /// Those who quit while alive are neither living nor dead.
    pub(super) dead: SeatSet,
    pub(super) death_this_round: bool,
    pub(super) subsided: bool,
    /// This round's order of play, with `order=turns`.
    pub(super) order: Vec<SeatId>,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Tribute {
    pub stamina: i32,
    pub health: u32,
    pub rerolls: u8,
    pub step: Step,
    /// Each kind of secondary that they have made in the game.
    pub deeds: Vec<Deed>,
}

/// How far a tribute's turn has got.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Step {
    Primary,
    Secondary,
    Holding(Held),
    Done,
}

impl Swarm {
    pub(super) fn at_the_start(setup: Setup, seats: usize) -> Self {
        let Setup { stamina, health, rerolls, threshold, .. } = setup;
        let tribute = Tribute { stamina, health, rerolls, step: Step::Done, deeds: Vec::new() };
        let tributes = PerSeat::new(seats, tribute);
        Self {
            setup,
            round: 0,
            threshold,
            living: tributes.seats(),
            tributes,
            dead: SeatSet::EMPTY,
            death_this_round: false,
            subsided: false,
            order: Vec::new(),
        }
    }

    /// Those whose turn in this round is not over.
    pub(super) fn unfinished(&self) -> SeatSet {
        self.living.filter(|seat| self.tributes[seat].step != Step::Done)
    }

    /// Those who may move now.
    pub(super) fn to_move(&self) -> SeatSet {
        let unfinished = self.unfinished();
        if !self.setup.in_turns {
            return unfinished;
        }
        self.order.iter().copied().find(|&seat| unfinished.contains(seat)).into_iter().collect()
    }

    pub(super) fn starters(&self) -> SeatSet {
        self.living | self.dead
    }

    pub(super) fn deaths_for_mercy(&self) -> usize {
        self.starters().len() / 2 + 1
    }

    pub(super) fn with_stamina(&self, stamina: i32) -> SeatSet {
        self.living.filter(|seat| self.tributes[seat].stamina == stamina)
    }

    /// From the most Stamina down.
    pub(super) fn ladder(&self, seats: SeatSet) -> Vec<SeatId> {
        let mut ladder = seats.to_vec();
        ladder.sort_by_key(|&seat| Reverse(self.tributes[seat].stamina));
        ladder
    }

    pub(super) fn apply(&mut self, event: &Event) {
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
            Event::Attacked { target: seat, health, .. }
            | Event::HealthRuled { seat, health, .. } => self.tributes[seat].health = health,
            Event::Kept { seat }
            | Event::Passed { seat }
            | Event::Exhausted { seat }
            | Event::LeftWithoutTarget { seat } => self.tributes[seat].step = Step::Done,
            Event::Overwhelmed { seat, .. } | Event::DiedOfWounds { seat } => {
                self.living.remove(seat);
                self.dead.insert(seat);
                self.death_this_round = true;
            }
            Event::ThresholdDropped { to, .. } => self.threshold = to,
            Event::Subsided { .. } | Event::SubsidedInMercy { .. } => self.subsided = true,
            Event::Quit { seat, .. } => self.living.remove(seat),
            Event::Caught { .. } => {}
        }
    }
}
