//! Where a table's rolls come from.

use crate::record::Roll;
use crate::{Names, SeatId};

/// A table's type names its source, so one that a server runs cannot be given a test's script.
pub trait DiceSource: Send + Sync {
    /// The value to record for `roll`, which holds the dice scheme's. A pick has `among`.
    fn value(&mut self, roll: &Roll, among: &[SeatId], names: &Names) -> u32;
}

/// The dice scheme, and nothing else.
#[derive(Clone, Copy, Debug)]
pub struct Fair;

impl DiceSource for Fair {
    fn value(&mut self, roll: &Roll, _: &[SeatId], _: &Names) -> u32 {
        roll.value
    }
}
