//! The short phrases in which a host gives a battle's terms, a counter, a deck or a question.
//!
//! Each has one recorded spelling, which is frozen, and a reader of what people type, which is not.

mod counter;
mod deck;
mod question;
mod terms;

use std::fmt::Display;

pub(super) use counter::{Change, Counter, Counters, How};
pub(super) use deck::Deck;
pub(super) use question::{Kind, Question};
pub(super) use terms::{Loss, Side, Stake, Terms};

use crate::dice::notation::Dice;
use crate::text;

const NAME_CHARS: usize = 24;
const BETWEEN_CLAUSES: [char; 6] = [',', ';', '，', '；', '、', '\n'];
/// The furthest from zero that a counter or an answer goes.
pub(super) const MOST: i64 = 1_000_000_000;

pub(super) trait Phrase: Display + Sized {
    /// Takes the recorded spelling apart. It may take others too.
    fn parse(text: &str) -> Option<Self>;

    fn typed(typed: &str) -> Result<Self, String>;

    /// Refuses what is past a limit, however it was read.
    fn check(&self) -> Result<(), String>;

    fn recorded(text: &str) -> Result<Self, String> {
        match Self::parse(text).filter(|phrase| phrase.to_string() == text) {
            Some(phrase) => phrase.check().map(|()| phrase),
            None => Err(format!("Send that as `{}`.", Self::typed(text)?)),
        }
    }

    /// From what was typed to what is recorded. Options are read again in a replay, so the
    /// recorded spelling never reaches the reader that may change.
    fn read(typed: &str) -> Result<String, String> {
        let phrase = Self::recorded(typed).or_else(|_| Self::typed(typed))?;
        phrase.check()?;
        Ok(phrase.to_string())
    }
}

/// A name or a choice as a verb or a word: in lower case, with hyphens for spaces.
pub(super) fn key(name: &str) -> String {
    name.to_ascii_lowercase().replace(' ', "-")
}

/// Something that a player holds, such as a potato.
pub(super) struct Marker(pub String);

impl Phrase for Marker {
    fn parse(text: &str) -> Option<Self> {
        Some(Self(text.trim_matches(' ').into()))
    }

    fn typed(typed: &str) -> Result<Self, String> {
        Ok(Self(text::one_line(typed)))
    }

    fn check(&self) -> Result<(), String> {
        if !(1..=NAME_CHARS).contains(&self.0.chars().count()) || self.0.contains(BETWEEN_CLAUSES) {
            return Err(format!(
                "A marker has a name of up to {NAME_CHARS} characters with no comma or semicolon, \
                 such as crown."
            ));
        }
        Ok(())
    }
}

impl Display for Marker {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str(&self.0)
    }
}

/// The parts of a typed list. Spaces never separate them, nor does the comma in `1,000`.
pub(super) fn clauses(typed: &str) -> impl Iterator<Item = String> {
    let mut parts = vec![String::new()];
    for (at, c) in typed.char_indices() {
        let is_in_number = || {
            let group = typed[at + 1..].split(|c: char| !c.is_alphanumeric()).next();
            typed[..at].ends_with(|c: char| c.is_ascii_digit())
                && group.is_some_and(|it| it.len() == 3 && it.parse::<u16>().is_ok())
        };
        match parts.last_mut() {
            Some(part) if !BETWEEN_CLAUSES.contains(&c) || (c == ',' && is_in_number()) => {
                part.push(c);
            }
            _ => parts.push(String::new()),
        }
    }
    parts.into_iter().map(|part| text::one_line(&part)).filter(|part| !part.is_empty())
}

/// `1-6` is left to the reader of what people type.
fn recorded_amount(text: &str) -> Option<Dice> {
    Dice::recorded_amount(text).ok().filter(|dice| !dice.looks_like_a_range())
}

fn number_or_dice(typed: &str) -> Result<Dice, String> {
    let number = text::read_number(typed).map(|number| number.to_string());
    Dice::typed_amount(number.as_deref().unwrap_or(typed))
}

/// A number or dice, with no label.
fn amount(typed: &str) -> Option<Dice> {
    number_or_dice(typed).ok().filter(|dice| dice.label.is_empty())
}

/// The rest of `text`, if it begins with one of these in any case.
fn after<'a>(text: &'a str, beginnings: &[&str]) -> Option<&'a str> {
    beginnings.iter().find_map(|beginning| {
        let (head, rest) = text.split_at_checked(beginning.len())?;
        head.eq_ignore_ascii_case(beginning).then_some(rest)
    })
}

/// Such as `1-10`, `-5 to 5` or `1..10`.
fn range(typed: &str) -> Option<(i64, i64)> {
    let plain = text::plain(typed).to_lowercase();
    ["..", " to ", " and ", "-", "~"].into_iter().find_map(|link| {
        let (at, _) = plain.match_indices(link).find(|(at, _)| *at > 0)?;
        let (low, high) = (&plain[..at], &plain[at + link.len()..]);
        let (low, high) = (text::read_number(low).ok()?, text::read_number(high).ok()?);
        (low < high).then_some((low, high))
    })
}

fn recorded_range(text: &str) -> Option<(i64, i64)> {
    let (low, high) = text.split_once("..")?;
    Some((low.parse().ok()?, high.parse().ok()?))
}

fn check_range(low: i64, high: i64) -> Result<(), String> {
    if !(-MOST <= low && low < high && high <= MOST) {
        return Err(format!("A range runs upwards, and stays within {MOST} of zero. Try 1-10."));
    }
    Ok(())
}
