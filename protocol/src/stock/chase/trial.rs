//! Chases between bots with no table, to see how deadly a setup is.

use std::ops::RangeInclusive;

use super::check::Action;
use super::event::Event;
use super::turn::Ground;
use super::{Pack, Setup, Turn, bot, play, round};
use crate::Hash;
use crate::game::{Bot, PerSeat, SeatId, SeatSet};

#[derive(Debug, Default)]
pub struct Toll {
    pub chases: usize,
    pub deaths: usize,
    /// Chases that nobody survived.
    pub wipeouts: usize,
}

/// Plays chases until `moves` have been made. The same arguments give the same toll.
/// `last_one_wins`: a chase stops when one tribute is left.
pub fn toll(setup: &Setup, tributes: usize, last_one_wins: bool, moves: usize) -> Toll {
    let fresh = Pack::new(setup.clone(), tributes, PerSeat::new(tributes, ()).seats());
    let mut trial = Trial { pack: fresh.clone(), dice: Bot::new(Hash::ZERO), last_one_wins };
    let (mut toll, mut made) = (Toll::default(), 0);
    while made < moves {
        trial.pack.clone_from(&fresh);
        round::begin(&mut Turn(&mut trial));
        while !trial.is_decided()
            && let Some(seat) = trial.dice.pick(trial.pack.to_move())
        {
            let choice = bot::choose(&trial.pack, seat);
            play::action(&mut Turn(&mut trial), Action::Move(seat, choice));
            made += 1;
        }
        toll.chases += 1;
        toll.deaths += trial.pack.dead.len();
        toll.wipeouts += usize::from(trial.pack.living.is_empty());
    }
    toll
}

struct Trial {
    pack: Pack,
    dice: Bot,
    last_one_wins: bool,
}

impl Ground for Trial {
    fn pack(&self) -> &Pack {
        &self.pack
    }

    fn is_decided(&self) -> bool {
        self.last_one_wins && self.pack.living.len() <= 1
    }

    fn emit(&mut self, event: Event) {
        self.pack.apply(&event);
    }

    fn roll(&mut self, _seat: Option<SeatId>, range: RangeInclusive<u32>, _why: &str) -> u32 {
        let (low, high) = range.into_inner();
        low + self.dice.below((high - low + 1) as usize) as u32
    }

    fn pick(&mut self, among: SeatSet, _why: &str) -> Option<SeatId> {
        self.dice.pick(among)
    }

    fn ask(&mut self, _only: Option<SeatId>) {}
}
