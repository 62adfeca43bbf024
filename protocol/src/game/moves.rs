//! Moves, and the prompts that offer them.

use serde::{Deserialize, Serialize};

use crate::{MemberId, Refusal, SeatId, limits, text};

/// A verb and its arguments: what `long-range Bob, Cy` means once the names are resolved.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Move {
    #[serde(default)]
    pub scope: Scope,
    pub verb: String,
    #[serde(default)]
    pub args: Vec<Arg>,
}

/// Whose verb it is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Scope {
    /// The game's, for a player.
    #[default]
    Seat,
    /// The table's own, such as `pause` or `leave`.
    Table,
    /// The game's, for a host who is not playing.
    Referee,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Arg {
    Seat(SeatId),
    /// Only in the table's own verbs.
    Member(MemberId),
    Word(String),
    /// Also a duration, in seconds.
    Number(i64),
    /// One line, not empty.
    Text(String),
}

impl Move {
    pub fn new(verb: &str) -> Self {
        Self { scope: Scope::Seat, verb: verb.into(), args: Vec::new() }
    }

    #[must_use]
    pub fn with(mut self, arg: Arg) -> Self {
        self.args.push(arg);
        self
    }

    #[must_use]
    pub fn seat(self, seat: SeatId) -> Self {
        self.with(Arg::Seat(seat))
    }

    #[must_use]
    pub fn word(self, word: &str) -> Self {
        self.with(Arg::Word(word.into()))
    }

    /// For `match words.parts() { ("attack", &[Arg::Seat(target)]) => … }`.
    pub fn parts(&self) -> (&str, &[Arg]) {
        (&self.verb, &self.args)
    }

    /// The refusal for a verb that the game lacks, or arguments that do not fit it.
    pub fn unknown(&self) -> Refusal {
        Refusal::illegal(format!("You cannot play {} like that now.", text::quote(&self.verb)))
    }
}

/// A question to one seat, or to the host.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Prompt {
    pub question: String,
    /// The legal moves are all the ways to fill the slots of any of these. A name may come more
    /// than once, where one argument limits the next.
    pub verbs: Vec<Verb>,
    /// What silence plays: a move's words, or a short phrase. Empty if silence changes nothing.
    pub default: String,
}

impl Prompt {
    /// Drops any verb with a slot that cannot be filled.
    pub fn new(
        question: impl Into<String>,
        verbs: impl IntoIterator<Item = Verb>,
        default: impl Into<String>,
    ) -> Self {
        let verbs = verbs.into_iter().filter(Verb::can_be_filled).collect();
        Self { question: question.into(), verbs, default: default.into() }
    }

    pub fn offers(&self, words: &Move) -> bool {
        self.verbs.iter().any(|verb| verb.offers(words))
    }

    /// Up to `most` legal moves, shared evenly among the verbs.
    pub fn moves(&self, most: usize) -> Vec<Move> {
        let mut fillings: Vec<_> =
            self.verbs.iter().map(|verb| verb.moves(most).into_iter()).collect();
        let mut taken = vec![Vec::new(); fillings.len()];
        let mut left = most;
        loop {
            let before = left;
            for (from, into) in fillings.iter_mut().zip(&mut taken) {
                if left > 0
                    && let Some(words) = from.next()
                {
                    into.push(words);
                    left -= 1;
                }
            }
            if left == before {
                return taken.concat();
            }
        }
    }
}

/// One form of a move.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Verb {
    pub scope: Scope,
    /// Lower case, with hyphens for spaces.
    pub name: String,
    /// One line on what it does.
    pub help: String,
    pub slots: Vec<Slot>,
    pub secret: bool,
}

/// A place for arguments. Only a verb's last slot may be text, or take a varying number of seats.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
#[non_exhaustive]
pub enum Slot {
    /// From `min` to `max` different seats, in any order.
    Seats {
        label: String,
        among: Vec<SeatId>,
        min: usize,
        max: usize,
    },
    Member {
        label: String,
        among: Vec<MemberId>,
    },
    Word {
        label: String,
        among: Vec<String>,
    },
    Number {
        label: String,
        min: i64,
        max: i64,
    },
    /// In seconds.
    Duration {
        label: String,
        min: i64,
        max: i64,
    },
    /// One line of up to `max` characters.
    Text {
        label: String,
        max: usize,
    },
}

impl Verb {
    pub fn new(name: &str, help: impl Into<String>) -> Self {
        let (name, help) = (name.into(), help.into());
        Self { scope: Scope::Seat, name, help, slots: Vec::new(), secret: false }
    }

    /// Tells clients that [`super::Game::is_secret`] holds for it.
    #[must_use]
    pub fn secret(self) -> Self {
        Self { secret: true, ..self }
    }

    #[must_use]
    pub fn seat(self, label: &str, among: impl IntoIterator<Item = SeatId>) -> Self {
        self.seats(label, among, 1..=1)
    }

    #[must_use]
    pub fn seats(
        self,
        label: &str,
        among: impl IntoIterator<Item = SeatId>,
        count: std::ops::RangeInclusive<usize>,
    ) -> Self {
        let (among, (min, max)) = (among.into_iter().collect(), count.into_inner());
        self.slot(Slot::Seats { label: label.into(), among, min, max })
    }

    /// One of some words, each in lower case with hyphens for spaces.
    #[must_use]
    pub fn word<'a>(self, label: &str, among: impl IntoIterator<Item = &'a str>) -> Self {
        let among = among.into_iter().map(Into::into).collect();
        self.slot(Slot::Word { label: label.into(), among })
    }

    #[must_use]
    pub fn number(self, label: &str, range: std::ops::RangeInclusive<i64>) -> Self {
        self.slot(Slot::Number { label: label.into(), min: *range.start(), max: *range.end() })
    }

    /// The table sees to it that the text is one safe line within the limit.
    #[must_use]
    pub fn text(self, label: &str) -> Self {
        self.slot(Slot::Text { label: label.into(), max: limits::TEXT_CHARS })
    }

    pub(crate) fn slot(mut self, slot: Slot) -> Self {
        self.slots.push(slot);
        self
    }

    /// Such as `long-range TARGET, TARGET`.
    pub fn usage(&self) -> String {
        let slots = self.slots.iter().map(|slot| match slot {
            Slot::Word { among, .. } if among.len() <= 6 => among.join("|"),
            Slot::Seats { label, min, max, .. } if min == max => {
                vec![label.to_uppercase(); (*min).min(limits::MOVE_ARGS)].join(", ")
            }
            Slot::Seats { label, .. } => format!("{}, …", label.to_uppercase()),
            _ => slot.label().to_uppercase(),
        });
        format!("{} {}", self.name, slots.collect::<Vec<_>>().join(", ")).trim_end().into()
    }

    pub(crate) fn can_be_filled(&self) -> bool {
        self.slots.iter().all(|slot| match slot {
            Slot::Seats { among, min, .. } => among.len() >= *min,
            Slot::Member { among, .. } => !among.is_empty(),
            Slot::Word { among, .. } => !among.is_empty(),
            Slot::Number { min, max, .. } | Slot::Duration { min, max, .. } => min <= max,
            Slot::Text { .. } => true,
        })
    }

    pub fn offers(&self, words: &Move) -> bool {
        let mut args = words.args.as_slice();
        let fits = |slot: &Slot| {
            let (taken, rest) = args.split_at(slot.most_args().min(args.len()));
            args = rest;
            slot.admits(taken)
        };
        (self.scope, &self.name) == (words.scope, &words.verb)
            && self.slots.iter().all(fits)
            && args.is_empty()
    }

    pub(crate) fn with_args(&self, args: Vec<Arg>) -> Move {
        Move { scope: self.scope, verb: self.name.clone(), args }
    }

    fn moves(&self, most: usize) -> Vec<Move> {
        let mut begun = vec![Vec::new()];
        for slot in &self.slots {
            let fillings = slot.fillings(most);
            let longer = begun.iter().flat_map(|args: &Vec<Arg>| {
                fillings.iter().map(move |filling| [args.as_slice(), filling].concat())
            });
            begun = longer.take(most).collect();
        }
        begun.into_iter().map(|args| self.with_args(args)).collect()
    }
}

impl Slot {
    pub fn label(&self) -> &str {
        let (Slot::Seats { label, .. }
        | Slot::Member { label, .. }
        | Slot::Word { label, .. }
        | Slot::Number { label, .. }
        | Slot::Duration { label, .. }
        | Slot::Text { label, .. }) = self;
        label
    }

    fn most_args(&self) -> usize {
        match self {
            Slot::Seats { max, .. } => *max,
            _ => 1,
        }
    }

    fn admits(&self, args: &[Arg]) -> bool {
        match (self, args) {
            (Slot::Seats { among, min, .. }, _) => {
                let allowed = |(index, arg): (usize, &Arg)| {
                    matches!(arg, Arg::Seat(seat) if among.contains(seat))
                        && !args[..index].contains(arg)
                };
                args.len() >= *min && args.iter().enumerate().all(allowed)
            }
            (Slot::Member { among, .. }, [Arg::Member(member)]) => among.contains(member),
            (Slot::Word { among, .. }, [Arg::Word(word)]) => among.contains(word),
            (Slot::Number { min, max, .. } | Slot::Duration { min, max, .. }, [Arg::Number(n)]) => {
                (min..=max).contains(&n)
            }
            (Slot::Text { max, .. }, [Arg::Text(text)]) => text.chars().count() <= *max,
            _ => false,
        }
    }

    /// Up to `most` ways to fill the slot. A wide range of numbers gives its ends and its middle.
    fn fillings(&self, most: usize) -> Vec<Vec<Arg>> {
        let singles: Vec<Arg> = match self {
            Slot::Seats { among, min, max, .. } => {
                let mut found = Vec::new();
                for size in *min..=(*max).min(among.len()) {
                    choose(among, size, &mut Vec::new(), &mut found, most);
                }
                return found;
            }
            Slot::Member { among, .. } => among.iter().copied().map(Arg::Member).collect(),
            Slot::Word { among, .. } => among.iter().cloned().map(Arg::Word).collect(),
            Slot::Number { min, max, .. } | Slot::Duration { min, max, .. } => {
                if max.abs_diff(*min) < 10 {
                    (*min..=*max).map(Arg::Number).collect()
                } else {
                    [*min, min.midpoint(*max), *max].map(Arg::Number).into()
                }
            }
            Slot::Text { label, .. } => vec![Arg::Text(label.clone())],
        };
        singles.into_iter().map(|arg| vec![arg]).collect()
    }
}

fn choose(
    among: &[SeatId],
    size: usize,
    begun: &mut Vec<Arg>,
    found: &mut Vec<Vec<Arg>>,
    most: usize,
) {
    if size == 0 {
        return found.push(begun.clone());
    }
    for (index, &seat) in among.iter().enumerate() {
        if found.len() >= most || among.len() - index < size {
            return;
        }
        begun.push(Arg::Seat(seat));
        choose(&among[index + 1..], size - 1, begun, found, most);
        begun.pop();
    }
}
