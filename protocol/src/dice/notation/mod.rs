//! Dice as people write them, such as `4d6kh3+2`. The notation is in `docs/dice.md`.
//!
//! `typed` reads what people write, before anything is recorded, and may improve. `recorded` reads
//! the one spelling that it gives. That spelling, `recorded` and `throw` are replayed, and are frozen.

mod recorded;
mod release_1;
#[cfg(test)]
mod tests;
mod throw;
mod tokens;
mod typed;

use std::fmt;

pub(crate) use release_1::PlainSum;
pub(crate) use throw::Throw;

use crate::limits::{EXPLOSIONS, FREE_DICE, FREE_SIDES, LABEL_CHARS};

/// A sum of dice and numbers.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Dice {
    terms: Vec<Term>,
    /// What the roll is for. May be empty.
    pub label: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Term {
    negative: bool,
    value: Value,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Value {
    Number(u32),
    /// One draw. From 1, it is a die.
    Range(u32, u32),
    /// So many dice that show -1, 0 or 1.
    Fate(u32),
    Pool(Pool),
}

/// Dice of one size. They explode first, then some are dropped, then the rest are added or counted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Pool {
    count: u32,
    sides: u32,
    explodes: bool,
    keep: Option<(Keep, u32)>,
    target: Option<(Compare, u32)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Keep {
    Highest,
    Lowest,
    AllButLowest,
    AllButHighest,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Compare {
    AtLeast,
    AtMost,
    Exactly,
}

const KEEPS: [(Keep, &str); 4] = [
    (Keep::Highest, "kh"),
    (Keep::Lowest, "kl"),
    (Keep::AllButLowest, "dl"),
    (Keep::AllButHighest, "dh"),
];
const COMPARISONS: [(Compare, &str); 3] =
    [(Compare::AtLeast, ">="), (Compare::AtMost, "<="), (Compare::Exactly, "=")];

impl Dice {
    /// Whether it begins like `1-6`, which people write for a range.
    pub fn looks_like_a_range(&self) -> bool {
        let numbers = self.terms.iter().map_while(|term| match term.value {
            Value::Number(number) => Some((number, term.negative)),
            _ => None,
        });
        let numbers: Vec<_> = numbers.collect();
        numbers.windows(2).any(|pair| matches!(*pair, [(low, _), (high, true)] if low < high))
    }

    /// The dice that are rolled before any explodes.
    pub fn count(&self) -> u64 {
        let counts = self.terms.iter().map(|term| match term.value {
            Value::Number(_) => 0,
            Value::Range(..) => 1,
            Value::Fate(count) | Value::Pool(Pool { count, .. }) => u64::from(count),
        });
        counts.sum()
    }

    pub fn explodes(&self) -> bool {
        self.terms.iter().any(|term| matches!(term.value, Value::Pool(pool) if pool.explodes))
    }

    /// The recorded spelling, without the label.
    pub fn sum(&self) -> String {
        let terms = self.terms.iter().map(|Term { negative, value }| {
            format!("{}{value}", if *negative { "-" } else { "+" })
        });
        terms.collect::<String>().trim_start_matches('+').into()
    }

    fn within_limits(self) -> Result<Self, String> {
        if self.count() > FREE_DICE.into() {
            return Err(dice_limit());
        }
        if self.label.chars().count() > LABEL_CHARS {
            return Err(format!(
                "A label has at most {LABEL_CHARS} characters. Try 1d20+6 dex save."
            ));
        }
        self.terms.iter().try_for_each(|term| term.value.check())?;
        Ok(self)
    }

    fn with_a_die(self) -> Result<Self, String> {
        if self.count() == 0 { Err(dice_limit()) } else { Ok(self) }
    }
}

fn dice_limit() -> String {
    format!("A roll has from 1 to {FREE_DICE} dice. Try 2d6+1.")
}

impl Value {
    fn check(self) -> Result<(), String> {
        match self {
            Self::Range(low, high) if low >= high || high > FREE_SIDES => Err(format!(
                "A range runs from a lower number to a higher, up to {FREE_SIDES}. Try 1-100."
            )),
            Self::Fate(0) => Err(dice_limit()),
            Self::Pool(pool) => pool.check(),
            _ => Ok(()),
        }
    }
}

impl Pool {
    fn of(count: u32, sides: u32) -> Self {
        Self { count, sides, explodes: false, keep: None, target: None }
    }

    fn check(self) -> Result<(), String> {
        let Self { count, sides, explodes, keep, target } = self;
        Err(match (keep, target) {
            _ if count == 0 => dice_limit(),
            _ if !(1..=FREE_SIDES).contains(&sides) => {
                format!("A die has from 1 to {FREE_SIDES} sides. Try d20.")
            }
            _ if explodes && sides == 1 => {
                format!("A d1 would only explode {EXPLOSIONS} times over. Try 3d6!.")
            }
            (Some((Keep::Highest | Keep::Lowest, kept)), _) if !(1..=count).contains(&kept) => {
                format!("You cannot keep {kept} of {count}d{sides}. Try 4d6kh3.")
            }
            (Some((Keep::AllButLowest | Keep::AllButHighest, dropped)), _)
                if !(1..count).contains(&dropped) =>
            {
                format!("You cannot drop {dropped} of {count}d{sides}. Try 4d6dl1.")
            }
            (_, Some((_, face))) if !(1..=sides).contains(&face) => {
                format!("A d{sides} has no {face} to count successes by. Try 6d10>=8.")
            }
            _ => return Ok(()),
        })
    }
}

impl fmt::Display for Dice {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let mark = if self.label.is_empty() { "" } else { " # " };
        write!(f, "{}{mark}{}", self.sum(), self.label)
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            Self::Number(number) => write!(f, "{number}"),
            Self::Range(low, high) => write!(f, "{low}..{high}"),
            Self::Fate(count) => write!(f, "{count}dF"),
            Self::Pool(Pool { count, sides, explodes, keep, target }) => {
                let (keep, target) = (spell(&KEEPS, keep), spell(&COMPARISONS, target));
                write!(f, "{count}d{sides}{}{keep}{target}", if explodes { "!" } else { "" })
            }
        }
    }
}

fn spell<T: PartialEq>(signs: &[(T, &str)], part: Option<(T, u32)>) -> String {
    let spelled = part.and_then(|(which, number)| {
        signs.iter().find(|(known, _)| *known == which).map(|(_, sign)| format!("{sign}{number}"))
    });
    spelled.unwrap_or_default()
}
