//! Dice that a test has written out.

use std::collections::VecDeque;

use crate::record::{Lane, Roll};
use crate::table::DiceSource;
use crate::{Names, SeatId};

#[derive(Clone, Debug, Default)]
pub(crate) struct Script {
    pub steps: VecDeque<String>,
    /// Unscripted open rolls come from the seed.
    pub loose: bool,
    /// Unscripted secret rolls are moved on by this much, round their range.
    pub secret_shift: u32,
}

impl DiceSource for Script {
    fn value(&mut self, roll: &Roll, among: &[SeatId], names: &Names) -> u32 {
        let Roll { low, high, why, .. } = roll;
        let Some(step) = self.steps.pop_front() else {
            assert!(self.loose, "the script has no value left for {why} ({low} to {high})");
            let shift = if roll.lane == Lane::Secret { self.secret_shift } else { 0 };
            let span = u64::from(high - low) + 1;
            return low + ((u64::from(roll.value - low) + u64::from(shift)) % span) as u32;
        };
        if step == "?" {
            return roll.value;
        }
        if !among.is_empty() {
            let index = among.iter().position(|&seat| names[seat].as_str() == step);
            let candidates = || names.list(among.iter().copied());
            return 1 + index.unwrap_or_else(|| {
                panic!("the script has `{step}` for the pick for {why} among {}", candidates())
            }) as u32;
        }
        let (value, die) =
            step.split_once("/d").map_or((step.as_str(), None), |(value, die)| (value, Some(die)));
        let value = value.parse().ok().filter(|value| (low..=high).contains(&value));
        let right_die = die.is_none_or(|sides| *low == 1 && sides == high.to_string());
        value
            .filter(|_| right_die)
            .unwrap_or_else(|| panic!("the script has `{step}` for {why} ({low} to {high})"))
    }
}
