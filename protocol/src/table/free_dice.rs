//! What a host can write after `roll` and `pick`.

use std::{fmt, str::FromStr};

use crate::limits::{FREE_DICE, FREE_SIDES};
use crate::text;

/// A sum such as `2d6+1` or `d20-1d4`.
#[derive(Debug, PartialEq)]
pub(super) struct FreeDice(Vec<Term>);

#[derive(Debug, PartialEq)]
struct Term {
    negative: bool,
    count: u32,
    /// A plain number has none.
    sides: Option<u32>,
}

impl FreeDice {
    pub fn total(&self, mut roll: impl FnMut(u32) -> u32) -> i64 {
        let terms = self.0.iter().map(|term| {
            let value = match term.sides {
                Some(sides) => (0..term.count).map(|_| i64::from(roll(sides))).sum(),
                None => i64::from(term.count),
            };
            if term.negative { -value } else { value }
        });
        terms.sum()
    }
}

impl FromStr for FreeDice {
    type Err = String;

    fn from_str(typed: &str) -> Result<Self, String> {
        let unreadable = || format!("{} is not dice. Try d20 or 2d6+1.", text::quote(typed));
        let sum = typed.to_ascii_lowercase().replace('−', "-").replace('-', "+-");
        let terms = sum.split('+').map(|term| Term::read(term).ok_or_else(unreadable));
        let mut terms = terms.collect::<Result<Vec<_>, _>>()?;
        // Chat rooms write `roll 100` for a d100.
        if let [only @ Term { sides: None, .. }] = terms.as_mut_slice() {
            (only.count, only.sides) = (1, Some(only.count));
        }
        let dice: u64 =
            terms.iter().filter_map(|term| term.sides.and(Some(u64::from(term.count)))).sum();
        if !(1..=FREE_DICE.into()).contains(&dice) {
            return Err(format!("A roll has from 1 to {FREE_DICE} dice."));
        }
        if terms
            .iter()
            .filter_map(|term| term.sides)
            .any(|sides| !(1..=FREE_SIDES).contains(&sides))
        {
            return Err(format!("A die has from 1 to {FREE_SIDES} sides."));
        }
        Ok(Self(terms))
    }
}

impl Term {
    fn read(term: &str) -> Option<Self> {
        let number = |digits: &str| digits.trim_matches(' ').parse().ok();
        let (negative, term) = term.strip_prefix('-').map_or((false, term), |rest| (true, rest));
        let (count, sides) = match term.split_once('d') {
            Some((count, sides)) if count.trim_matches(' ').is_empty() => (1, Some(number(sides)?)),
            Some((count, sides)) => (number(count)?, Some(number(sides)?)),
            None => (number(term)?, None),
        };
        Some(Self { negative, count, sides })
    }
}

impl fmt::Display for FreeDice {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        for (index, term) in self.0.iter().enumerate() {
            let sign = if term.negative {
                "-"
            } else if index > 0 {
                "+"
            } else {
                ""
            };
            write!(f, "{sign}{}", term.count)?;
            if let Some(sides) = term.sides {
                write!(f, "d{sides}")?;
            }
        }
        Ok(())
    }
}

/// Splits a list at its commas, or at its spaces if it has no comma.
pub(super) fn candidates(list: &str) -> Result<Vec<String>, String> {
    const COMMAS: [char; 3] = [',', '，', '、'];
    let separators: &[char] = if list.contains(COMMAS) { &COMMAS } else { &[' '] };
    let items =
        list.split(separators).map(|item| item.trim_matches(' ')).filter(|item| !item.is_empty());
    let items: Vec<String> = items.map(Into::into).collect();
    if items.len() < 2 {
        return Err("A pick needs at least two things to pick from, such as Ann, Bob.".into());
    }
    Ok(items)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn dice_are_read_as_people_write_them() {
        for (typed, written, highest) in [
            ("2d6+1", "2d6+1", 13),
            ("2 D6 + 1", "2d6+1", 13),
            ("d20 − d4", "1d20-1d4", 16),
            ("100", "1d100", 100),
        ] {
            let dice: FreeDice = typed.parse().unwrap();
            assert_eq!((dice.to_string().as_str(), dice.total(|sides| sides)), (written, highest));
        }
    }

    #[test]
    fn bad_dice_say_why() {
        for (typed, why) in [
            ("two dice", "not dice"),
            ("2d6+", "not dice"),
            ("2d6 1", "not dice"),
            ("99999999999d6", "not dice"),
            ("101d6", "100 dice"),
            ("1+2", "100 dice"),
            ("d0", "sides"),
        ] {
            assert!(typed.parse::<FreeDice>().unwrap_err().contains(why), "{typed}");
        }
    }

    #[test]
    fn a_list_is_split_at_commas_or_else_at_spaces() {
        assert_eq!(candidates("Mary Ann, Bob,").unwrap(), ["Mary Ann", "Bob"]);
        assert_eq!(candidates("heads tails").unwrap(), ["heads", "tails"]);
        assert!(candidates("Ann").is_err());
    }
}
