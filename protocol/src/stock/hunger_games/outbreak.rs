//! A Swarm in the arena. The day stands still until its chase is over.

use super::event::Event;
use super::{HungerGames, Turn};
use crate::game::SeatSet;
use crate::stock::chase::event::{Event as ChaseEvent, Menace};
use crate::stock::chase::{self, Chased, Pack, round};

impl Chased for HungerGames {
    fn pack(&self) -> &Pack {
        self.pack.as_deref().expect("a Swarm is loose")
    }

    fn wrap(event: ChaseEvent) -> Event {
        Event::Swarm(event)
    }

    fn is_decided(&self) -> bool {
        self.living.len() <= 1
    }
}

pub(super) fn begin(turn: &mut Turn, swarm: Menace, tributes: SeatSet) {
    turn.emit(Event::SwarmStruck { swarm, tributes: tributes.to_vec() });
    round::begin(&mut chase::Turn(turn));
}

/// The round that the Swarm broke into goes on, with a full turn's time.
pub(super) fn end(turn: &mut Turn, by_host: bool) {
    turn.emit(Event::SwarmEnded { survivors: turn.pack().living.to_vec(), by_host });
    turn.ask();
}
