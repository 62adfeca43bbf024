//! Rolling dice, and showing the working.

use std::cmp::Reverse;
use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

use super::{Compare, Dice, Keep, Pool, Value};
use crate::limits::EXPLOSIONS;

/// Dice that have been rolled. Games record it, so its fields are frozen.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Throw {
    /// In their recorded spelling.
    pub dice: String,
    /// In the order that they were drawn.
    pub faces: Vec<u32>,
    pub total: i64,
}

type Draw<'a> = &'a mut dyn FnMut(RangeInclusive<u32>) -> u32;

impl Dice {
    /// Calls `draw` once for each die, from left to right.
    pub fn throw(&self, mut draw: impl FnMut(RangeInclusive<u32>) -> u32) -> Throw {
        let mut faces = Vec::new();
        let (total, _) = self.work_out(&mut |range| {
            let face = draw(range);
            faces.push(face);
            face
        });
        Throw { dice: self.to_string(), faces, total }
    }

    fn work_out(&self, draw: Draw) -> (i64, String) {
        let (mut total, mut working) = (0, String::new());
        for term in &self.terms {
            let (value, shown) = term.value.work_out(draw);
            total += if term.negative { -value } else { value };
            if !working.is_empty() {
                working += if term.negative { " - " } else { " + " };
            }
            working += &shown;
        }
        (total, working)
    }
}

impl Throw {
    /// Such as "4d6kh3+2 (strength): (6, 5, 1 dropped, 4) + 2 = 17".
    pub fn told(&self) -> String {
        let Ok(dice) = Dice::recorded_amount(&self.dice) else {
            return format!("{}: {}", self.dice, self.total);
        };
        let mut faces = self.faces.iter().copied();
        let (_, working) = dice.work_out(&mut |range| faces.next().unwrap_or(*range.start()));
        let (sum, total) = (dice.sum(), self.total);
        let head = if dice.label.is_empty() { sum } else { format!("{sum} ({})", dice.label) };
        if working == format!("({total})") {
            format!("{head}: {total}")
        } else {
            format!("{head}: {working} = {total}")
        }
    }
}

impl Value {
    fn work_out(self, draw: Draw) -> (i64, String) {
        let dice: Vec<(i64, String)> = match self {
            Self::Number(number) => return (number.into(), number.to_string()),
            Self::Range(low, high) => {
                let face = draw(low..=high);
                vec![(face.into(), face.to_string())]
            }
            Self::Fate(count) => {
                let faces = (0..count).map(|_| i64::from(draw(1..=3)) - 2);
                faces.map(|face| (face, format!("{face:+}").replace("+0", "0"))).collect()
            }
            Self::Pool(pool) => pool.work_out(draw),
        };
        let (worth, shown): (Vec<i64>, Vec<String>) = dice.into_iter().unzip();
        (worth.iter().sum(), format!("({})", shown.join(", ")))
    }
}

impl Pool {
    /// What each die is worth, and how it is shown.
    fn work_out(self, draw: Draw) -> Vec<(i64, String)> {
        let mut dice = Vec::new();
        for _ in 0..self.count {
            for earlier in 0..=EXPLOSIONS {
                let face = draw(1..=self.sides);
                let explodes = self.explodes && face == self.sides && earlier < EXPLOSIONS;
                dice.push((face, if explodes { "!" } else { "" }));
                if !explodes {
                    break;
                }
            }
        }
        let dropped = self.dropped(&dice.iter().map(|(face, _)| *face).collect::<Vec<_>>());
        let worked = dice.into_iter().enumerate().map(|(index, (face, bang))| {
            let (worth, note) = match self.target {
                _ if dropped.contains(&index) => (0, " dropped"),
                None => (face.into(), ""),
                Some((Compare::AtLeast, target)) if face >= target => (1, " hit"),
                Some((Compare::AtMost, target)) if face <= target => (1, " hit"),
                Some((Compare::Exactly, target)) if face == target => (1, " hit"),
                Some(_) => (0, ""),
            };
            (worth, format!("{face}{bang}{note}"))
        });
        worked.collect()
    }

    /// By index. Of equal dice, the earlier is kept.
    fn dropped(self, faces: &[u32]) -> Vec<usize> {
        let Some((keep, number)) = self.keep else { return Vec::new() };
        let mut best_first: Vec<usize> = (0..faces.len()).collect();
        match keep {
            Keep::Highest | Keep::AllButLowest => best_first.sort_by_key(|&at| Reverse(faces[at])),
            Keep::Lowest | Keep::AllButHighest => best_first.sort_by_key(|&at| faces[at]),
        }
        best_first.split_off(match keep {
            Keep::Highest | Keep::Lowest => number as usize,
            Keep::AllButLowest | Keep::AllButHighest => faces.len() - number as usize,
        })
    }
}
