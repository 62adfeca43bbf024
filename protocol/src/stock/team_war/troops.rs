//! The moves of the five troop classes.

use super::blow::{self, Blow, Weapon};
use super::event::{Deed, Event};
use super::state::TeamWar;
use super::terms::{Class, FIRE, HEAL, LONG_RANGE, POINT_BLANK, SPECIAL, TWEAK_SHELLS};
use crate::game::{SeatId, SeatSet, Turn};

impl Deed {
    /// Those whom it names as the targets of an attack.
    pub(super) fn attacked(self) -> SeatSet {
        match self {
            Deed::Attack(target)
            | Deed::Special(target)
            | Deed::PointBlank(target)
            | Deed::Fire(target) => SeatSet::one(target),
            Deed::LongRange(one, other) => [one].into_iter().chain(other).collect(),
            _ => SeatSet::EMPTY,
        }
    }

    pub(super) fn blow(self, by: SeatId, class: Class) -> Option<Blow> {
        let (damage, weapon) = match self {
            Deed::Attack(_) => (class.attack(), Weapon::Hand),
            Deed::Special(_) => (SPECIAL, Weapon::Hand),
            Deed::LongRange(..) => (LONG_RANGE, Weapon::Gun),
            Deed::PointBlank(_) => (POINT_BLANK, Weapon::Gun),
            Deed::Fire(_) => (FIRE, Weapon::Shell),
            _ => return None,
        };
        Some(Blow { by, targets: self.attacked(), damage, weapon, cost: None })
    }
}

/// Folding [`Event::Moved`] sets the Defend, the Aim or the drawback. The rest happens here.
pub fn play(turn: &mut Turn<TeamWar>, troop: SeatId, deed: Deed, ordered_by: Option<SeatId>) {
    let Some(class) = turn.players[troop].class else { return };
    turn.emit(Event::Moved { troop, class, deed, ordered_by });
    match deed {
        Deed::Heal(seat) | Deed::TweakBars(seat) => give_bars(turn, seat, HEAL),
        Deed::TweakShells(tank) => {
            let shells = turn.players[tank].shells + TWEAK_SHELLS;
            turn.emit(Event::ShellsCounted { tank, shells });
        }
        Deed::Fire(_) => {
            let shells = turn.players[troop].shells - 1;
            turn.emit(Event::ShellsCounted { tank: troop, shells });
        }
        _ => {}
    }
    if let Some(blow) = deed.blow(troop, class) {
        blow::strike(turn, &blow);
    }
}

pub fn give_bars(turn: &mut Turn<TeamWar>, seat: SeatId, bars: u32) {
    let now = turn.players[seat].bars.saturating_add(bars);
    turn.emit(Event::Gained { seat, bars, now });
}
