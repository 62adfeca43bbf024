//! The d20 exchange, which the Hunger Games and the Swarm share.

/// Of an [`exchange`].
pub(super) const MEAN_DAMAGE: f64 = 3.3;

/// The damage of one d20 against another: their difference, if it is even.
pub(super) fn exchange(attack: u8, defence: u8) -> u8 {
    let difference = attack.abs_diff(defence);
    if difference.is_multiple_of(2) { difference } else { 0 }
}
