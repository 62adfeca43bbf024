//! A battle's terms, such as `1d120 vs 1d80, best of 3, loser loses 1 lives`.

use std::fmt;

use super::counter::is_name;
use super::{Marker, Phrase, after, amount, clauses, key, recorded_amount};
use crate::dice::notation::Dice;
use crate::text;

/// Dice on one side of a battle, which may be rolled many times over.
const DICE: u64 = 20;

/// What is not given is as it was before, and at first as in [`Terms::plain`].
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Terms {
    pub sides: Option<[Side; 2]>,
    pub lowest_wins: Option<bool>,
    pub best_of: Option<u32>,
    /// A closer roll than this is rolled again.
    pub win_by: Option<u32>,
    pub stake: Option<Stake>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Side {
    Dice(Dice),
    /// One die, as large as the player's counter.
    Counter(String),
}

/// What becomes of the loser.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Stake {
    Nothing,
    Out,
    Marker(String),
    Counter { loss: Loss, counter: String, to_winner: bool },
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Loss {
    Amount(Dice),
    /// The difference between the last two rolls.
    Margin,
    All,
}

impl Terms {
    pub fn plain() -> Self {
        Self::parse("1d100, highest wins").expect("recorded terms")
    }

    /// These, with `base` for what they leave out.
    pub fn over(&self, base: &Self) -> Self {
        let (own, base) = (self.clone(), base.clone());
        Self {
            sides: own.sides.or(base.sides),
            lowest_wins: own.lowest_wins.or(base.lowest_wins),
            best_of: own.best_of.or(base.best_of),
            win_by: own.win_by.or(base.win_by),
            stake: own.stake.or(base.stake),
        }
    }

    /// The counters that they name.
    pub fn counters(&self) -> impl Iterator<Item = &String> {
        let sizes = self.sides.iter().flatten().filter_map(|side| match side {
            Side::Counter(counter) => Some(counter),
            Side::Dice(_) => None,
        });
        sizes.chain(match &self.stake {
            Some(Stake::Counter { counter, .. }) => Some(counter),
            _ => None,
        })
    }

    /// Adds one clause in its recorded spelling. `None` if it is unknown, or was given before.
    fn add(&mut self, clause: &str) -> Option<()> {
        fn once<T>(term: &mut Option<T>, value: T) -> Option<()> {
            term.replace(value).is_none().then_some(())
        }
        let counter_key = |name: &str| is_name(name).then(|| key(name));
        let side = |text: &str| match text.strip_prefix("d(") {
            Some(counter) => counter_key(counter.strip_suffix(')')?).map(Side::Counter),
            None => Dice::recorded(text).ok().map(Side::Dice),
        };
        match clause.splitn(3, ' ').collect::<Vec<_>>()[..] {
            [end @ ("highest" | "lowest"), "wins"] => once(&mut self.lowest_wins, end == "lowest"),
            ["best", "of", bouts] => once(&mut self.best_of, bouts.parse().ok()?),
            ["win", "by", margin] => once(&mut self.win_by, margin.parse().ok()?),
            ["loser", "stays"] => once(&mut self.stake, Stake::Nothing),
            ["loser", "out"] => once(&mut self.stake, Stake::Out),
            ["loser", "gets", marker] => once(&mut self.stake, Stake::Marker(marker.into())),
            [who @ "loser", "loses", what] | [who @ "winner", "takes", what] => {
                let (loss, counter) = what.split_once(' ')?;
                let loss = match loss {
                    "margin" => Loss::Margin,
                    "all" => Loss::All,
                    _ => Loss::Amount(recorded_amount(loss)?),
                };
                let (counter, to_winner) = (counter_key(counter)?, who == "winner");
                once(&mut self.stake, Stake::Counter { loss, counter, to_winner })
            }
            [first, "vs", second] => once(&mut self.sides, [side(first)?, side(second)?]),
            [both] => once(&mut self.sides, [side(both)?, side(both)?]),
            _ => None,
        }
    }
}

/// A typed clause in its recorded spelling.
fn respell(typed: &str) -> Result<String, String> {
    let plain = text::plain(typed).to_ascii_lowercase();
    let is_filler =
        |word: &&str| ["the", "is", "goes", "both", "roll", "in", "their"].contains(word);
    let words: Vec<&str> =
        plain.trim_end_matches('.').split(' ').filter(|word| !is_filler(word)).collect();
    Ok(match words[..] {
        ["low" | "lower" | "lowest", ..] if words[1..].iter().all(|word| *word == "wins") => {
            "lowest wins".into()
        }
        ["high" | "higher" | "highest", ..] if words[1..].iter().all(|word| *word == "wins") => {
            "highest wins".into()
        }
        ["best", "of", bouts] | ["best", _, "of", bouts] | ["best", _, "out", "of", bouts] => {
            format!("best of {}", number(bouts)?)
        }
        ["first", "to", wins] | ["first", "to", wins, "wins"] => {
            format!("best of {}", number(wins)?.saturating_mul(2).saturating_sub(1))
        }
        ["win", "by", margin] => format!("win by {}", number(margin)?),
        ["out"] | ["loser", "out" | "eliminated" | "dies"] | ["loser", "gets", "eliminated"] => {
            "loser out".into()
        }
        ["loser", "stays"] | ["loser", "loses", "nothing"] => "loser stays".into(),
        ["loser", "gets", _, ..] => format!("loser gets {}", words[2..].join("-")),
        ["loser", "loses", ..] | ["winner", "takes" | "steals", ..] => {
            let who = if words[0] == "loser" { "loser loses" } else { "winner takes" };
            let stake = (3..words.len()).rev().find_map(|at| {
                let loss = match words[2..at].join(" ").as_str() {
                    "a" | "an" | "one" => "1".into(),
                    "margin" | "difference" => "margin".into(),
                    "all" => "all".into(),
                    other => amount(other)?.to_string(),
                };
                Some(format!("{who} {loss} {}", words[at..].join("-")))
            });
            stake.ok_or("Say how much, and of which counter, as in loser loses 1 life.")?
        }
        ["loser" | "winner" | "best" | "first", _, ..] => return Err(unknown(typed)),
        _ => {
            let sides = words.split(|word| ["vs", "vs.", "v", "against"].contains(word));
            let sides = sides.map(|side| respell_side(&side.join(" ")));
            sides.collect::<Result<Vec<_>, _>>()?.join(" vs ")
        }
    })
}

fn number(typed: &str) -> Result<i64, String> {
    text::spelled_number(typed).map_or_else(|| text::read_number(typed), |number| Ok(number.into()))
}

fn respell_side(typed: &str) -> Result<String, String> {
    let counter = after(typed, &["1d(", "d(", "d[", "d "]).unwrap_or(typed);
    let counter = counter.trim_matches([')', ']', ' ']);
    match Dice::typed(typed) {
        Ok(dice) if dice.label.is_empty() => Ok(dice.to_string()),
        Ok(_) => Err(unknown(typed)),
        Err(_) if is_name(counter) => Ok(format!("d({})", key(counter))),
        Err(why) => Err(why),
    }
}

fn unknown(clause: &str) -> String {
    format!(
        "{} will not do among a battle's terms. Give each once, with commas between: d120 vs d80, \
         lowest wins, best of 3, loser out.",
        text::quote(clause)
    )
}

impl Phrase for Terms {
    fn parse(text: &str) -> Option<Self> {
        let mut terms = Self::default();
        text.split(", ").try_for_each(|clause| terms.add(clause)).map(|()| terms)
    }

    fn typed(typed: &str) -> Result<Self, String> {
        let mut terms = Self::default();
        for clause in clauses(typed) {
            terms.add(&respell(&clause)?).ok_or_else(|| unknown(&clause))?;
        }
        Ok(terms)
    }

    fn check(&self) -> Result<(), String> {
        let is_large = |side: &Side| matches!(side, Side::Dice(dice) if dice.count() > DICE);
        match self {
            _ if *self == Self::default() => Err(unknown("")),
            Self { best_of: Some(bouts), .. } if bouts.is_multiple_of(2) || *bouts > 9 => Err(
                "A battle is the best of 1, 3, 5, 7 or 9. For the better of two rolls, use 2d100kh1."
                    .into(),
            ),
            Self { win_by: Some(0), .. } => Err("A tie wins nothing. Try win by 10.".into()),
            _ if self.sides.iter().flatten().any(is_large) => {
                Err(format!("A side rolls up to {DICE} dice. Try 3d6."))
            }
            Self { stake: Some(Stake::Marker(marker)), .. } => Marker(marker.clone()).check(),
            _ => Ok(()),
        }
    }
}

impl fmt::Display for Terms {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let clauses = [
            self.sides.as_ref().map(|[first, second]| {
                if first == second { first.to_string() } else { format!("{first} vs {second}") }
            }),
            self.lowest_wins.map(|low| format!("{} wins", if low { "lowest" } else { "highest" })),
            self.best_of.map(|bouts| format!("best of {bouts}")),
            self.win_by.map(|margin| format!("win by {margin}")),
            self.stake.as_ref().map(Stake::to_string),
        ];
        f.write_str(&clauses.into_iter().flatten().collect::<Vec<_>>().join(", "))
    }
}

impl fmt::Display for Side {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Dice(dice) => dice.fmt(f),
            Self::Counter(counter) => write!(f, "d({counter})"),
        }
    }
}

impl fmt::Display for Stake {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Nothing => f.write_str("loser stays"),
            Self::Out => f.write_str("loser out"),
            Self::Marker(marker) => write!(f, "loser gets {marker}"),
            Self::Counter { loss, counter, to_winner } => {
                let who = if *to_winner { "winner takes" } else { "loser loses" };
                match loss {
                    Loss::Amount(dice) => write!(f, "{who} {dice} {counter}"),
                    Loss::Margin => write!(f, "{who} margin {counter}"),
                    Loss::All => write!(f, "{who} all {counter}"),
                }
            }
        }
    }
}
