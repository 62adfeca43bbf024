//! Secret traits: dealing them, and the moments at which they unlock.
//!
//! Veteran and Thick Skin, once unlocked, act in [`super::blow`].

use super::blow;
use super::event::{Cost, Event};
use super::state::TeamWar;
use super::terms::{LAST_STAND, SECOND_WIND, THICK_SKIN_DAY, Trait};
use super::troops;
use crate::game::{Fact, PerSeat, SeatId, To, Turn};

pub fn deal(turn: &mut Turn<TeamWar>) {
    if turn.rules.traits == 0 {
        return;
    }
    for team in turn.teams() {
        let Some(leader) = turn.army(team).leader else { continue };
        let troops = turn.troops(leader);
        let mut dealt = PerSeat::new(turn.players.len(), None);
        let mut without = troops;
        for _ in 0..turn.rules.traits {
            let Some(holder) = turn.pick_secret(To::Nobody, without, "trait holder") else { break };
            let roll = turn.roll_secret(To::Nobody, holder, 1..=Trait::ALL.len() as u32, "trait");
            dealt[holder] = Some(Trait::ALL[roll as usize - 1]);
            without.remove(holder);
        }
        for troop in troops {
            turn.emit_secret(To::Seat(troop), Event::TraitDealt { troop, secret: dealt[troop] });
        }
    }
}

/// Unlocks the trait if the player holds it and it is still secret.
fn unlock(turn: &mut Turn<TeamWar>, seat: SeatId, secret: Trait) -> bool {
    let player = &turn.players[seat];
    let unlocks = player.secret == Some(secret) && player.unlocked.is_none();
    if unlocks {
        turn.emit(Event::Unlocked { seat, secret });
    }
    unlocks
}

pub fn at_dawn(turn: &mut Turn<TeamWar>) {
    if turn.day == THICK_SKIN_DAY {
        for seat in turn.living {
            unlock(turn, seat, Trait::ThickSkin);
        }
    }
}

pub fn on_surviving_a_blow(turn: &mut Turn<TeamWar>, seat: SeatId) {
    if turn.players[seat].bars <= turn.starting_bars(seat) / 2
        && unlock(turn, seat, Trait::SecondWind)
    {
        troops::give_bars(turn, seat, SECOND_WIND);
    }
}

pub fn on_kill(turn: &mut Turn<TeamWar>, killer: SeatId) {
    unlock(turn, killer, Trait::Veteran);
}

pub fn on_death_by_attack(turn: &mut Turn<TeamWar>, seat: SeatId, killer: SeatId) {
    if turn.living.contains(killer) && unlock(turn, seat, Trait::LastStand) {
        let spare = turn.players[killer].bars.saturating_sub(1);
        blow::pay(turn, killer, Cost::LastStand, LAST_STAND.min(spare));
    }
}

impl TeamWar {
    pub(super) fn secret_of(&self, seat: SeatId) -> Option<Fact> {
        let player = &self.players[seat];
        let label = if player.unlocked.is_some() { "Unlocked trait" } else { "Secret trait" };
        player.secret.map(|held| Fact::new(label, format!("{}: {}.", held.name(), held.promise())))
    }
}
