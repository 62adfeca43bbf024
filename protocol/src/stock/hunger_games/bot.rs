//! A bot. The only secret that it reads is its own sponsor roll.

use super::event::Gift;
use super::{HungerGames, sponsors};
use crate::game::{Bot, Move, SeatId};
use crate::stock::chase;

/// At or under this much HP, a blow or two can kill.
const LOW_HP: u32 = 12;

pub(super) fn choose(game: &HungerGames, seat: SeatId, bot: &mut Bot) -> Move {
    if let Some(pack) = &game.pack {
        return chase::bot::choose(pack, seat).words();
    }
    if should_force_gift(game, seat) {
        return Move::new("force-gift");
    }
    if should_lie_low(game, seat) {
        return Move::new(if game.foes(seat).is_empty() { "pass" } else { "flee" });
    }
    let targets = game.targets(seat);
    let failing = targets.filter(|target| game.tributes[target].hp <= LOW_HP);
    match bot.pick(if failing.is_empty() { targets } else { failing }) {
        Some(target) => Move::new("attack").seat(target),
        None => Move::new("pass"),
    }
}

/// A forced gift is at least food, so there is nothing to lose unless the roll promises more.
fn should_force_gift(game: &HungerGames, seat: SeatId) -> bool {
    let (tribute, full) = (&game.tributes[seat], game.setup.hp);
    let promised = tribute.sponsor_roll.and_then(|roll| sponsors::gift_for(roll, false));
    let worth_keeping = match promised {
        Some(Gift::Medicine) => true,
        Some(Gift::Weapon) => !tribute.armed,
        _ => false,
    };
    let hurt = tribute.hp + sponsors::healing(Gift::Medicine, full) <= full;
    hurt && !worth_keeping && !game.has_forced(seat)
}

/// Hiding pays while two stronger rivals are left to wear each other down.
fn should_lie_low(game: &HungerGames, seat: SeatId) -> bool {
    let hp = game.tributes[seat].hp;
    hp <= LOW_HP && game.living.filter(|rival| game.tributes[rival].hp > hp).len() >= 2
}
