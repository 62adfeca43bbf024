//! A counter, such as `lives = 3 (out at 0)`, and a change to one, such as `-2d6`.

use std::fmt;

use super::{NAME_CHARS, Phrase, after, amount, clauses, key, number_or_dice, recorded_amount};
use crate::dice::notation::Dice;
use crate::text;

const LETHAL: &str = " (out at 0)";
/// A counter's name is a verb, so it cannot be one of these, which are given without hyphens.
const VERBS: &str = "abort addbots addplayer alsoout answer ask askforchoice askfornumber \
    askforplayer askforroll autoreveal back backin battle battleall battlerules cancel cap consent \
    counter deal dropcounter dropwitness erase extend force gain give giveatrandom handover kick \
    leave list lock lose marker mute narrate noteams nowinner nudge only order out pause peek pick \
    post removebot resume reveal roll round seat secretroll show showall showroll someone start \
    substitute survivorswin table take takeover team teams unlist unlock unmute winner \
    winningteam";

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Counter {
    pub name: String,
    pub start: Dice,
    /// There is one for the table, and not one for each player.
    pub shared: bool,
    /// A player who reaches 0 is out.
    pub lethal: bool,
}

/// Those of a set-up.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Counters(pub Vec<Counter>);

impl Counters {
    pub const MOST: usize = 8;
}

pub(super) fn is_name(name: &str) -> bool {
    let is_letter = |c: char| c.is_ascii_alphabetic() || !c.is_ascii();
    name.starts_with(is_letter)
        && name.ends_with(is_letter)
        && name.chars().all(|c| is_letter(c) || c == ' ' || c == '-')
        && name.chars().count() <= NAME_CHARS
}

/// `Everybody starts with 3 lives each` as `3 lives`.
fn without_fillers(clause: &str) -> String {
    let clause = after(clause, &["everybody ", "everyone "]).unwrap_or(clause);
    let clause = after(clause, &["has ", "gets ", "starts with "]).unwrap_or(clause);
    let clause = clause.strip_suffix(" each").unwrap_or(clause);
    [" starts at ", " start at ", " starting at "]
        .iter()
        .fold(clause.into(), |text, link| text.replace(link, " "))
}

impl Counter {
    /// Whether a battle's terms mean this counter: `loser loses 1 life` takes from `lives`.
    pub fn answers_to(&self, word: &str) -> bool {
        let own = key(&self.name);
        own == word || own.strip_suffix('s') == Some(word) || (&*own, word) == ("lives", "life")
    }

    fn from_clause(clause: &str) -> Option<Self> {
        let at = clause.to_ascii_lowercase().rfind("out at ");
        let ending = at.map(|at| clause[at + "out at ".len()..].trim_end_matches([')', '.']));
        if ending.is_some_and(|ending| !["0", "zero"].contains(&ending)) {
            return None;
        }
        let rest = clause[..at.unwrap_or(clause.len())].trim_end_matches([' ', '(']);
        let rest = &without_fillers(rest);
        let of_table = after(rest, &["table ", "shared "]);
        let rest = of_table.unwrap_or(rest);
        let links = [' ', '=', ':', '＝', '：'];
        let halves = rest.match_indices(links).flat_map(|(at, _)| {
            let (left, right) = (rest[..at].trim_matches(links), rest[at..].trim_matches(links));
            [(left, right), (right, left)]
        });
        let (name, start) = halves
            .chain([(rest, "0")])
            .find_map(|(name, start)| Some((name, amount(start).filter(|_| is_name(name))?)))?;
        Some(Self { name: name.into(), start, shared: of_table.is_some(), lethal: at.is_some() })
    }
}

impl Phrase for Counter {
    fn parse(text: &str) -> Option<Self> {
        let (name, start) = text.split_once(" = ")?;
        Some(Self {
            name: name.strip_prefix("table ").unwrap_or(name).into(),
            start: recorded_amount(start.strip_suffix(LETHAL).unwrap_or(start))?,
            shared: name.starts_with("table "),
            lethal: start.ends_with(LETHAL),
        })
    }

    fn typed(typed: &str) -> Result<Self, String> {
        let [only] = <[Self; 1]>::try_from(Counters::typed(typed)?.0)
            .map_err(|_| "Add one counter at a time, such as lives 3.")?;
        Ok(only)
    }

    fn check(&self) -> Result<(), String> {
        let verb = key(&self.name).replace('-', "");
        if !is_name(&self.name) || !self.start.label.is_empty() {
            Err(format!("A counter's name has up to {NAME_CHARS} letters, as in lives 3."))
        } else if VERBS.split(' ').any(|taken| taken == verb) {
            Err(format!("`{}` is one of the host's words. Choose another name.", self.name))
        } else if self.shared && self.lethal {
            Err("Only a player's counter can put them out.".into())
        } else {
            Ok(())
        }
    }
}

impl Phrase for Counters {
    fn parse(text: &str) -> Option<Self> {
        text.split(", ").map(Counter::parse).collect::<Option<_>>().map(Self)
    }

    fn typed(typed: &str) -> Result<Self, String> {
        let mut each: Vec<String> = Vec::new();
        for clause in clauses(typed) {
            match each.last_mut().filter(|_| after(&clause, &["out at "]).is_some()) {
                Some(last) => *last = format!("{last} {clause}"),
                None => each.push(clause),
            }
        }
        let counters = each.iter().map(|clause| {
            Counter::from_clause(clause).ok_or_else(|| {
                let clause = text::quote(clause);
                format!("{clause} is no counter. Try lives 3 out at 0, HP 2d6+10 or table pot 0.")
            })
        });
        counters.collect::<Result<_, _>>().map(Self)
    }

    fn check(&self) -> Result<(), String> {
        if !(1..=Self::MOST).contains(&self.0.len()) {
            return Err(format!("A table has up to {} counters.", Self::MOST));
        }
        self.0.iter().enumerate().try_for_each(|(index, counter)| {
            if self.0[..index].iter().any(|other| key(&other.name) == key(&counter.name)) {
                return Err(format!("There are two counters called {}.", counter.name));
            }
            counter.check()
        })
    }
}

impl fmt::Display for Counter {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let table = if self.shared { "table " } else { "" };
        write!(f, "{table}{} = {}{}", self.name, self.start, if self.lethal { LETHAL } else { "" })
    }
}

impl fmt::Display for Counters {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.0.iter().map(Counter::to_string).collect::<Vec<_>>().join(", "))
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Change {
    pub how: How,
    pub amount: Dice,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum How {
    Add,
    Take,
    Set,
}

const SIGNS: [(How, &str); 3] = [(How::Add, "+"), (How::Take, "-"), (How::Set, "=")];

fn signed(text: &str) -> Option<(How, &str)> {
    SIGNS.into_iter().find_map(|(how, sign)| Some((how, text.strip_prefix(sign)?)))
}

impl Phrase for Change {
    fn parse(text: &str) -> Option<Self> {
        let (how, amount) = signed(text)?;
        Some(Self { how, amount: recorded_amount(amount)? })
    }

    fn typed(typed: &str) -> Result<Self, String> {
        let line = text::one_line(typed);
        let (sign, rest) = line.split_at(line.chars().next().map_or(0, char::len_utf8));
        let (how, _) = signed(&text::plain(sign)).ok_or(
            "Begin the amount with + to add, - to take away or = to set, as in +1, -2d6 or =10.",
        )?;
        Ok(Self { how, amount: number_or_dice(rest)? })
    }

    fn check(&self) -> Result<(), String> {
        if self.how == How::Take
            && self.amount.count() == 0
            && self.amount.sum().contains(['+', '-'])
        {
            return Err("That sum could be read in two ways. Give one number, such as -3.".into());
        }
        Ok(())
    }
}

impl fmt::Display for Change {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}{}", SIGNS[self.how as usize].1, self.amount)
    }
}
