//! What is dealt in secret, such as `2x wolf, 1x seer, rest villager`.

use std::fmt;

use super::{Phrase, after, check_range, range, recorded_range};
use crate::dice::notation::Dice;
use crate::{limits, text};

const CARD_CHARS: usize = 40;

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Deck {
    /// Shuffled, with as many of `rest` as it takes to give everybody one.
    Cards { cards: Vec<(u32, String)>, rest: Option<String> },
    /// Each player gets any one, whatever the others have.
    AnyOf(Vec<String>),
    /// No two players get the same.
    Numbers { low: i64, high: i64, label: String },
    /// Rolled for each player.
    Dice(Dice),
}

impl Deck {
    /// A later deal replaces an earlier of the same label.
    pub fn label(&self) -> &str {
        match self {
            Self::Cards { .. } | Self::AnyOf(_) => "role",
            Self::Dice(Dice { label, .. }) | Self::Numbers { label, .. } => {
                if label.is_empty() {
                    "number"
                } else {
                    label
                }
            }
        }
    }

    pub fn check_goes_round(&self, players: usize) -> Result<(), String> {
        match self {
            Self::Cards { cards, rest: None } if size(cards) < players as u64 => Err(format!(
                "That deals {} among {players} players. Give numbers, as in 2 wolf, rest villager, \
                 or let each draw freely, as in any of fire, water.",
                size(cards)
            )),
            Self::Numbers { low, high, .. } if high - low + 1 < players as i64 => Err(format!(
                "That range has no {players} different numbers. To allow repeats, deal dice, such as d6."
            )),
            _ => Ok(()),
        }
    }
}

fn size(cards: &[(u32, String)]) -> u64 {
    cards.iter().map(|(copies, _)| u64::from(*copies)).sum()
}

fn is_odd(name: &str) -> bool {
    !(1..=CARD_CHARS).contains(&name.chars().count()) || name.contains(',')
}

/// Such as `1-100` or `1 to 6 seat`.
fn numbers(typed: &str) -> Option<Deck> {
    let ends = typed.match_indices([' ', '#']).map(|(at, _)| at).chain([typed.len()]);
    ends.rev().find_map(|end| {
        let ((low, high), label) = (range(&typed[..end])?, typed[end..].trim_matches([' ', '#']));
        let label = if label == "each" { "" } else { label };
        let is_a_sum = label.starts_with(['+', '-']);
        (!is_a_sum).then(|| Deck::Numbers { low, high, label: text::one_line(label) })
    })
}

/// Whether spaces alone have cut `2 wolf 1 seer` into four.
fn has_loose_counts(typed: &str, items: &[String]) -> bool {
    let is_count = |item: &&String| {
        text::read_number(item.trim_end_matches(['x', 'X'])).is_ok()
            || text::spelled_number(item).is_some()
            || item.eq_ignore_ascii_case("rest")
    };
    items.join(" ") == typed && (1..items.len()).contains(&items.iter().filter(is_count).count())
}

/// From `rest villager` or `everybody else is a villager`.
fn role_of_the_rest(item: &str) -> Option<&str> {
    if let Some(role) = item.strip_suffix(" for the rest") {
        return Some(role);
    }
    let item = after(item, &["the ", "all "]).unwrap_or(item);
    let role = after(item, &["rest", "others", "everybody else", "everyone else"])?;
    let role = role.strip_prefix([' ', ':'])?.trim_start();
    Some(after(role, &["are ", "is a ", "is an ", "is ", "get ", "gets "]).unwrap_or(role))
}

/// Such as `2 wolf`, `two wolves`, `wolf x2` or `wolf: 2`. The `7 of hearts` is one card.
fn copies(item: &str) -> (u32, String) {
    // `Two Face` is one card.
    let is_counted = |card: &str| card.starts_with(char::is_lowercase) || card.ends_with('s');
    let number = |word: &str, card: &str| {
        let spelled = text::spelled_number(word).filter(|_| is_counted(card));
        spelled.or(text::plain(word).trim_matches(['x', 'X', '×']).parse().ok())
    };
    let leading = item.split_once(' ').filter(|(_, card)| !card.starts_with("of "));
    let trailing = item.rsplit_once(' ').and_then(|(card, word)| match card.strip_suffix(':') {
        Some(card) => Some((card, word)),
        None => {
            word.starts_with(['x', 'X', '×', '(']).then(|| (card, word.trim_matches(['(', ')'])))
        }
    });
    let mut readings = leading.into_iter().chain(trailing.map(|(card, word)| (word, card)));
    let counted = readings.find_map(|(word, card)| {
        Some((number(word, card)?, after(card, &["x ", "× "]).unwrap_or(card).into()))
    });
    counted.unwrap_or((1, item.into()))
}

impl Phrase for Deck {
    fn parse(text: &str) -> Option<Self> {
        if let Some(dice) = text.strip_prefix("each ") {
            return Dice::recorded(dice).ok().map(Self::Dice);
        }
        if let Some(cards) = text.strip_prefix("any of ") {
            return Some(Self::AnyOf(cards.split(", ").map(Into::into).collect()));
        }
        let (numbers, label) = text.split_once(" # ").unwrap_or((text, ""));
        if let Some((low, high)) = recorded_range(numbers) {
            return Some(Self::Numbers { low, high, label: label.into() });
        }
        let mut items: Vec<&str> = text.split(", ").collect();
        let rest = items.pop_if(|last| last.starts_with("rest "));
        let cards = items.into_iter().map(|item| {
            let (copies, card) = item.split_once("x ")?;
            Some((copies.parse().ok()?, card.into()))
        });
        let rest = rest.map(|rest| rest["rest ".len()..].into());
        Some(Self::Cards { cards: cards.collect::<Option<_>>()?, rest })
    }

    fn typed(typed: &str) -> Result<Self, String> {
        if let Some(numbers) =
            numbers(after(typed, &["numbers from ", "numbers "]).unwrap_or(typed))
        {
            return Ok(numbers);
        }
        let dice = Dice::typed_amount(after(typed, &["each "]).unwrap_or(typed));
        if let Some(dice) = dice.ok().filter(|dice| dice.count() > 0 && !dice.label.contains(',')) {
            return Ok(Self::Dice(dice));
        }
        if let Some(cards) = after(typed, &["any of ", "any "]) {
            return text::read_list(cards).map(Self::AnyOf);
        }
        let (mut cards, mut rest) = (Vec::new(), None);
        let items = text::read_list(typed)?;
        if has_loose_counts(typed, &items) {
            return Err("Put commas between the roles, as in 2 wolf, 1 seer, rest villager.".into());
        }
        for item in items {
            match role_of_the_rest(&item) {
                Some(_) if rest.is_some() => return Err("Only one role can be the rest.".into()),
                Some(card) => rest = Some(card.into()),
                None => cards.push(item),
            }
        }
        // `Card (1), Card (2)` are numbered, and not counted.
        let is_numbered = |item: &String| {
            let is_alike = |other: &String| other != item && copies(other).1 == copies(item).1;
            item.ends_with(')') && cards.iter().any(is_alike)
        };
        let card = |item| if is_numbered(item) { (1, item.clone()) } else { copies(item) };
        let cards = cards.iter().map(card).collect();
        Ok(Self::Cards { cards, rest })
    }

    fn check(&self) -> Result<(), String> {
        let names: Vec<&String> = match self {
            Self::Numbers { .. } if is_odd(self.label()) => {
                return Err(format!(
                    "A label has up to {CARD_CHARS} characters and no comma. For roles, give a \
                     fixed number of each, as in 2 wolf, rest villager."
                ));
            }
            Self::Numbers { low, high, .. } => return check_range(*low, *high),
            Self::Dice(dice) if dice.explodes() => {
                return Err("Everybody would see a secret die explode. Try d100.".into());
            }
            Self::Dice(_) => return Ok(()),
            Self::Cards { cards, .. } if !(1..=4 * limits::SEATS as u64).contains(&size(cards)) => {
                let most = 4 * limits::SEATS;
                return Err(format!("A deck has 1 to {most} cards. Try 2 wolf, rest villager."));
            }
            Self::Cards { cards, rest } => cards.iter().map(|(_, card)| card).chain(rest).collect(),
            // Or else `any of a, b or c` would pass for the recorded spelling of two roles.
            Self::AnyOf(cards) if cards.len() < 2 || cards.iter().any(|it| it.contains(" or ")) => {
                return Err("Give two or more roles with commas, as in any of fire, water.".into());
            }
            Self::AnyOf(cards) => cards.iter().collect(),
        };
        if names.iter().any(|name| is_odd(name)) {
            return Err(format!("A role has up to {CARD_CHARS} characters and no comma."));
        }
        Ok(())
    }
}

impl fmt::Display for Deck {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Cards { cards, rest } => {
                let items = cards.iter().map(|(copies, card)| format!("{copies}x {card}"));
                let items = items.chain(rest.iter().map(|card| format!("rest {card}")));
                f.write_str(&items.collect::<Vec<_>>().join(", "))
            }
            Self::AnyOf(cards) => write!(f, "any of {}", cards.join(", ")),
            Self::Numbers { low, high, label } if label.is_empty() => write!(f, "{low}..{high}"),
            Self::Numbers { low, high, label } => write!(f, "{low}..{high} # {label}"),
            Self::Dice(dice) => write!(f, "each {dice}"),
        }
    }
}
