//! Reads dice from a record. Replays depend on what this accepts, so it never changes.

use super::{COMPARISONS, Dice, KEEPS, PlainSum, Pool, Term, Value};
use crate::text;

impl Dice {
    /// A roll in its one spelling, or a plain sum as a release 1 client sends it.
    pub fn recorded(text: &str) -> Result<Self, String> {
        let strict = |text: &str| Self::recorded_amount(text)?.with_a_die();
        let plain = || strict(&text.parse::<PlainSum>().ok()?.to_string()).ok();
        strict(text).or_else(|why| {
            // The reason is never recorded, so it may draw on the reader that improves.
            plain().ok_or_else(|| match Self::typed(text) {
                Ok(dice) if dice.to_string() != text => format!("Send that roll as `{dice}`."),
                Ok(_) => why,
                Err(why) => why,
            })
        })
    }

    /// The same spelling, where a number with no dice will do.
    pub fn recorded_amount(text: &str) -> Result<Self, String> {
        let (sum, label) = text.split_once(" # ").unwrap_or((text, ""));
        let signed = sum.replace('-', "+-");
        let terms = signed.split('+').map(|term| {
            let value = value(term.strip_prefix('-').unwrap_or(term))?;
            Some(Term { negative: term.starts_with('-'), value })
        });
        let dice = terms.collect::<Option<_>>().map(|terms| Self { terms, label: label.into() });
        let dice = dice.filter(|dice| dice.to_string() == text);
        dice.ok_or_else(|| format!("{} is not dice. Try 1d20.", text::quote(text)))?.within_limits()
    }
}

fn value(text: &str) -> Option<Value> {
    if let Some((low, high)) = text.split_once("..") {
        return Some(Value::Range(low.parse().ok().filter(|&low| low != 1)?, high.parse().ok()?));
    }
    let Some((count, rest)) = text.split_once('d') else {
        return text.parse().ok().map(Value::Number);
    };
    let count = count.parse().ok()?;
    if rest == "F" {
        return Some(Value::Fate(count));
    }
    let (rest, target) = suffix(rest, &COMPARISONS);
    let (rest, keep) = suffix(rest, &KEEPS);
    let (sides, explodes) = (rest.strip_suffix('!').unwrap_or(rest), rest.ends_with('!'));
    Some(Value::Pool(Pool { count, sides: sides.parse().ok()?, explodes, keep, target }))
}

/// Cuts one of the signs, and its number, off the end.
fn suffix<'a, T: Copy>(text: &'a str, signs: &[(T, &str)]) -> (&'a str, Option<(T, u32)>) {
    let found = signs.iter().find_map(|&(which, sign)| {
        let (rest, number) = text.split_once(sign)?;
        Some((rest, Some((which, number.parse().ok()?))))
    });
    found.unwrap_or((text, None))
}
