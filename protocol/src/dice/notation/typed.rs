//! Reads dice as people write them. Nothing here is replayed, so it is free to improve.

use super::tokens::{Token, tokens};
use super::{Compare, Dice, KEEPS, Keep, Pool, Term, Value};
use crate::text;

const ADVANTAGE: [&str; 2] = ["adv", "advantage"];
const DISADVANTAGE: [&str; 3] = ["dis", "disadv", "disadvantage"];
const HIGH: [&str; 4] = ["h", "high", "highest", "best"];
const LOW: [&str; 4] = ["l", "low", "lowest", "worst"];
/// Words that ask for another roll than the dice before them make.
const OTHER_ROLLS: [&str; 7] =
    ["explode", "explodes", "exploding", "reroll", "rerolls", "rerolling", "twice"];

impl Dice {
    /// A roll, with its label if it has one.
    pub fn typed(typed: &str) -> Result<Self, String> {
        let mut dice = Self::typed_amount(typed)?;
        // Chat rooms write `roll 100` for a d100. But `2 dice` is no d2.
        if let [Term { value: value @ Value::Number(_), .. }] = dice.terms.as_mut_slice()
            && let Value::Number(sides) = *value
        {
            if !dice.label.is_empty() && !typed.contains(['#', '＃']) {
                return Err(not_dice(typed));
            }
            *value = Value::Pool(Pool::of(1, sides));
        }
        dice.within_limits()?.with_a_die()
    }

    /// The same, where a number alone is only that number.
    pub fn typed_amount(typed: &str) -> Result<Self, String> {
        let line = text::one_line(typed);
        let line = text::unwrapped(&line);
        let inline = line.strip_prefix("[[").and_then(|rest| rest.strip_suffix("]]"));
        let typed = inline.unwrap_or(line);
        let mut reader = Reader { typed, tokens: tokens(typed), at: 0, terms: Vec::new() };
        reader.sum()?;
        let label = reader.label()?;
        Self { terms: reader.terms, label }.within_limits()
    }
}

fn not_dice(typed: &str) -> String {
    format!("{} is not dice. Try d20, 2d6+1 or 4d6kh3.", text::quote(typed))
}

struct Reader<'a> {
    typed: &'a str,
    tokens: Vec<Token>,
    at: usize,
    terms: Vec<Term>,
}

impl Reader<'_> {
    /// Empty past the end.
    fn text(&self, ahead: usize) -> &str {
        self.tokens.get(self.at + ahead).map_or("", |token| &token.text)
    }

    fn is_number(&self, ahead: usize) -> bool {
        self.tokens.get(self.at + ahead).is_some_and(Token::is_number)
    }

    fn is_spaced(&self, ahead: usize) -> bool {
        self.tokens.get(self.at + ahead).is_some_and(|token| token.after_space)
    }

    /// Whether the `d` of some dice stands there.
    fn is_die(&self, ahead: usize) -> bool {
        let has_sides = self.is_number(ahead + 1) || ["%", "f"].contains(&self.text(ahead + 1));
        self.text(ahead) == "df" || (self.text(ahead) == "d" && has_sides)
    }

    fn take(&mut self, any_of: &[&str]) -> bool {
        let found = any_of.contains(&self.text(0));
        self.at += usize::from(found);
        found
    }

    fn number(&mut self) -> Result<Option<u32>, String> {
        if !self.is_number(0) {
            return Ok(None);
        }
        let too_large = |_| format!("{} is too large. Try d100.", text::quote(self.text(0)));
        let number = self.text(0).parse().map_err(too_large)?;
        self.at += 1;
        Ok(Some(number))
    }

    fn needed_number(&mut self) -> Result<u32, String> {
        self.number()?.ok_or_else(|| not_dice(self.typed))
    }

    fn sum(&mut self) -> Result<(), String> {
        self.take(&["roll"]);
        if self.is_die(1) {
            self.take(&["a"]);
        }
        let edge = self.edge();
        let has_dice = self.is_die(0) || (self.is_number(0) && self.is_die(1));
        let is_implied = edge.is_some() && !has_dice;
        let value = if is_implied { Value::Pool(Pool::of(1, 20)) } else { self.value()? };
        self.terms.push(Term { negative: false, value });
        edge.map_or(Ok(()), |keep| self.give_edge(keep, true))?;
        loop {
            let is_attached = !self.is_spaced(0);
            if let Some(keep) = self.edge() {
                self.give_edge(keep, is_attached)?;
            }
            let negative = match self.text(0) {
                "+" | "plus" => self.text(1) == "-",
                "-" | "minus" => true,
                _ => return Ok(()),
            };
            self.at += 1 + usize::from(self.text(0) == "+" && negative);
            let value = self.value()?;
            self.terms.push(Term { negative, value });
        }
    }

    /// Advantage or disadvantage.
    fn edge(&mut self) -> Option<Keep> {
        let skip = usize::from(["with", "at"].contains(&self.text(0)));
        let keep = match self.text(skip) {
            word if ADVANTAGE.contains(&word) => Keep::Highest,
            word if DISADVANTAGE.contains(&word) => Keep::Lowest,
            _ => return None,
        };
        self.at += skip + 1;
        Some(keep)
    }

    /// To the dice that it is attached to, or else to the only ones so far.
    fn give_edge(&mut self, keep: Keep, is_attached: bool) -> Result<(), String> {
        let ends_with_dice = matches!(self.terms.last(), Some(Term { value: Value::Pool(_), .. }));
        let mut pools = self.terms.iter_mut().rev().filter_map(|term| match &mut term.value {
            Value::Pool(pool) => Some(pool),
            _ => None,
        });
        match (pools.next(), pools.next().is_none() || (is_attached && ends_with_dice)) {
            (Some(pool), true) if *pool == Pool::of(1, pool.sides) => {
                (pool.count, pool.keep) = (2, Some((keep, 1)));
                Ok(())
            }
            _ => Err("Advantage goes with one die. Try 1d20adv+1d4, or 2d20kh1.".into()),
        }
    }

    fn value(&mut self) -> Result<Value, String> {
        if self.text(0) == "(" && self.is_number(1) && self.text(2) == "-" && self.text(4) == ")" {
            self.at += 1;
            let low = self.needed_number()?;
            let range = self.range(low, 1);
            self.at += 1;
            return range;
        }
        let stands_apart = self.is_spaced(0);
        let count = self.number()?;
        if self.is_die(0) {
            return self.dice(count.unwrap_or(1));
        }
        let low = count.ok_or_else(|| not_dice(self.typed))?;
        match (self.text(0), self.text(1)) {
            (".", ".") => self.range(low, 2),
            ("~" | "…" | "to", _) if self.is_number(1) => self.range(low, 1),
            ("-", high)
                if high.parse().is_ok_and(|high: u64| high > low.into()) && !self.is_die(2) =>
            {
                self.range_or_difference(low, stands_apart)
            }
            _ => Ok(Value::Number(low)),
        }
    }

    /// `1-4` after other terms may be a range, or one less four.
    fn range_or_difference(&mut self, low: u32, stands_apart: bool) -> Result<Value, String> {
        let is_tight = !self.is_spaced(0) && !self.is_spaced(1);
        let earlier = &self.tokens[..self.at];
        let has_dice = earlier.iter().any(|token| token.is_word());
        if !has_dice || (is_tight && stands_apart) {
            return self.range(low, 1);
        }
        if !is_tight {
            return Ok(Value::Number(low));
        }
        let high = self.text(1);
        Err(format!(
            "`{low}-{high}` could be a range or a subtraction there. Write {low}..{high} for the \
             range, or {low} - {high} with spaces."
        ))
    }

    fn range(&mut self, low: u32, link: usize) -> Result<Value, String> {
        self.at += link;
        Ok(match (low, self.needed_number()?) {
            (1, sides @ 2..) => Value::Pool(Pool::of(1, sides)),
            (low, high) => Value::Range(low, high),
        })
    }

    fn dice(&mut self, count: u32) -> Result<Value, String> {
        if self.take(&["df"]) || (self.take(&["d"]) && self.take(&["f"])) {
            return Ok(Value::Fate(count));
        }
        let sides = if self.take(&["%"]) { 100 } else { self.needed_number()? };
        let mut pool = Pool::of(count, sides);
        loop {
            if !pool.explodes && self.take(&["!"]) {
                pool.explodes = true;
                // Other rollers read `3d6!>5` as exploding on a 5.
                if [">", "<"].contains(&self.text(0)) && self.text(1) != "=" {
                    return Err("Dice explode only on their highest face. To count successes \
                                too, try 6d10!>=8."
                        .into());
                }
            } else if let (None, Some(keep)) = (pool.keep, self.keep_ahead()) {
                self.at += keep.1;
                pool.keep = Some((keep.0, self.number()?.unwrap_or(1)));
            } else if pool.target.is_none() && [">", "<", "=", "≥", "≤"].contains(&self.text(0))
            {
                pool.target = Some(self.target()?);
            } else {
                return Ok(Value::Pool(pool));
            }
        }
    }

    /// With the number of tokens that say so. `1d20 drop kick` has a label, and drops nothing.
    fn keep_ahead(&self) -> Option<(Keep, usize)> {
        if let Some((keep, _)) = KEEPS.iter().find(|(_, word)| *word == self.text(0)) {
            return Some((*keep, 1));
        }
        let end = 1 + usize::from(self.text(1) == "the");
        let (high, low) = (HIGH.contains(&self.text(end)), LOW.contains(&self.text(end)));
        // `4d6 d2` may well be more dice.
        let has_number = self.is_number(1) && !(self.text(0) == "d" && self.is_spaced(0));
        Some(match self.text(0) {
            "k" | "keep" if high => (Keep::Highest, end + 1),
            "k" | "keep" if low => (Keep::Lowest, end + 1),
            "k" | "keep" if has_number => (Keep::Highest, 1),
            "d" | "drop" if high => (Keep::AllButHighest, end + 1),
            "d" | "drop" if low => (Keep::AllButLowest, end + 1),
            "d" | "drop" if has_number => (Keep::AllButLowest, 1),
            _ => return None,
        })
    }

    fn target(&mut self) -> Result<(Compare, u32), String> {
        let sign = self.text(0).to_owned();
        self.at += 1;
        let or_equal = self.take(&["="]);
        let face = self.needed_number()?;
        Ok(match sign.as_str() {
            ">" if !or_equal => (Compare::AtLeast, face.saturating_add(1)),
            "<" if !or_equal => (Compare::AtMost, face.saturating_sub(1)),
            ">" | "≥" => (Compare::AtLeast, face),
            "<" | "≤" => (Compare::AtMost, face),
            _ => (Compare::Exactly, face),
        })
    }

    /// All that is left. Without a `#`, it must not look like more of the roll.
    fn label(&mut self) -> Result<String, String> {
        let is_marked = self.take(&["#"]);
        let is_set_off = is_marked || self.take(&[",", ":", ";", ".", "?"]) || self.is_spaced(0);
        let Some(first) = self.tokens.get(self.at) else { return Ok(String::new()) };
        let label = &self.typed[first.start..];
        if is_marked {
            return Ok(label.into());
        }
        let opens = |c: char| "([\"'“‘".contains(c) || !(c.is_ascii() || c.is_numeric());
        // Such as the `x2` or `ro1` of other rollers.
        let is_code = first.text.len() <= 2
            && self.is_number(1)
            && !["vs", "ac", "dc"].contains(&self.text(0));
        let is_words = (first.is_word() || first.text.starts_with(opens))
            && !["×", "÷", "≥", "≤", "times"].contains(&first.text.as_str())
            && (is_set_off || !first.text.is_ascii())
            && !(is_code && (first.text.len() == 1 || !self.is_spaced(1)));
        if !is_words {
            return Err(not_dice(self.typed));
        }
        let has_several = self
            .terms
            .iter()
            .any(|term| matches!(&term.value, Value::Pool(pool) if pool.count > 1));
        let goes_on = (0..self.tokens.len() - self.at).any(|ahead| {
            let word = self.text(ahead);
            let is_sign = ["+", "plus", "minus"].contains(&word)
                || (word == "-" && !self.is_spaced(ahead + 1));
            let is_count = ["best", "worst", "top", "high", "low", "keep", "drop"].contains(&word);
            let is_end = ["highest", "lowest", "higher", "lower"].contains(&word);
            ((is_sign || (is_count && has_several)) && self.is_number(ahead + 1))
                || (is_end && has_several)
                || OTHER_ROLLS.contains(&word)
                || self.is_die(ahead)
                || ADVANTAGE.contains(&word)
                || DISADVANTAGE.contains(&word)
        });
        if goes_on {
            return Err(format!(
                "{} could be a label or more of the roll. Put the whole roll first and a # before \
                 the label, as in 1d8+2d6 # sword and fire.",
                text::quote(label)
            ));
        }
        let bracketed = [("(", ")"), ("[", "]")]
            .into_iter()
            .find_map(|(open, close)| label.strip_prefix(open)?.strip_suffix(close));
        Ok(bracketed.unwrap_or(label).trim().into())
    }
}
