//! The one place that picks the code for a table's versions.
//!
//! A table runs for good under what its first entry names. An old version stays beside the new.

use std::collections::BTreeMap;

use crate::game::{GameInfo, Games, Options, Rules};
use crate::record::{Act, Body, Charter, Entry, Input, Mismatch, Reading, Record, Versions};
use crate::{Hash, Refusal, RoomCode, codec, dice, record, text};

/// Options that begin so are the table's own terms, which is how a charter grows. No game sees them.
const TERM: &str = "table.";
const TABLE_RULES: &str = "table.rules";
const ROOM: &str = "table.room";
const GUESTS: &str = "table.guests";

/// Something in a record that only a later release can read. It is no sign of a lie.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("this release does not know {0}. Update Rollbook")]
pub struct TooNew(pub String);

impl From<TooNew> for Refusal {
    fn from(TooNew(what): TooNew) -> Self {
        let reason = format!("This release does not know {what}. Update Rollbook.");
        Refusal::new(crate::RefusalKind::Outdated, reason)
    }
}

/// How entries are encoded and chained.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Format {
    One,
    /// The same bytes. It tells release 1 that the table has terms which it must not pass over.
    Two,
}

impl Format {
    pub fn link(self, previous: &Hash, entry: &Entry, openings: Vec<record::Opening>) -> Record {
        match self {
            Self::One | Self::Two => Record::link(previous, entry, openings),
        }
    }

    pub fn read(self, record: &Record, table: &Hash) -> Result<Reading, Mismatch> {
        match self {
            Self::One | Self::Two => record.read(table),
        }
    }
}

/// How secrets are sealed and inputs signed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Secrecy {
    One,
}

impl Secrecy {
    pub fn check_extension(self, act: &Act) -> Result<(), Refusal> {
        match self {
            Self::One if act.extension.0.is_empty() => Ok(()),
            Self::One => Err("This secrecy scheme has no extensions.".into()),
        }
    }
}

/// What the table itself decides, whatever its game. Only deciding differs: all fold alike, so a
/// release 1 client can follow any of them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum TableRules {
    One,
    Two,
}

/// What a charter says beyond its fields.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Terms {
    pub table_rules: TableRules,
    pub room: Option<RoomCode>,
    /// Whether a room's table also seats people who are not its members.
    pub guests: bool,
}

impl Terms {
    fn of(charter: &Charter) -> Result<Self, TooNew> {
        let mut terms = Self { table_rules: TableRules::One, room: None, guests: false };
        for (name, value) in charter.options.iter().filter(|(name, _)| name.starts_with(TERM)) {
            match (name.as_str(), value.as_str(), value.parse()) {
                (TABLE_RULES, "2", _) => terms.table_rules = TableRules::Two,
                (ROOM, _, Ok(room)) => terms.room = Some(room),
                (GUESTS, "true", _) => terms.guests = true,
                _ => {
                    let term = text::quote(&format!("{name}={value}"));
                    return Err(TooNew(format!("the term {term}")));
                }
            }
        }
        Ok(terms)
    }
}

/// The code that one table runs.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Edition {
    pub format: Format,
    pub dice: dice::Scheme,
    pub secrecy: Secrecy,
    pub terms: Terms,
    /// Absent for a game that this program does not know.
    pub game: Option<(Rules, Options)>,
}

impl Edition {
    pub fn pick(games: &Games, charter: &Charter) -> Result<Self, Refusal> {
        let (format, dice, secrecy) = schemes(charter.versions)?;
        let terms = Terms::of(charter)?;
        let game = games.exact(&charter.game, charter.rules).map(|rules| {
            rules.info().frozen(&charter.game_options()).map(|options| (rules.clone(), options))
        });
        Ok(Self { format, dice, secrecy, terms, game: game.transpose()? })
    }

    /// The oldest version of the wire protocol whose clients read such a table rightly.
    pub fn oldest_protocol(&self) -> u32 {
        let schemes = match (self.format, self.dice, self.secrecy) {
            (Format::One, dice::Scheme::Seeded, Secrecy::One) => 1,
            (Format::Two, ..) | (_, dice::Scheme::Witnessed, _) => 2,
        };
        self.game.as_ref().map_or(1, |(rules, _)| rules.info().protocol).max(schemes)
    }
}

fn schemes(versions: Versions) -> Result<(Format, dice::Scheme, Secrecy), TooNew> {
    let format = match versions.format {
        1 => Some(Format::One),
        2 => Some(Format::Two),
        _ => None,
    };
    let dice = match versions.dice {
        1 => Some(dice::Scheme::Seeded),
        2 => Some(dice::Scheme::Witnessed),
        _ => None,
    };
    let secrecy = match versions.secrecy {
        1 => Some(Secrecy::One),
        _ => None,
    };
    (|| Some((format?, dice?, secrecy?)))().ok_or_else(|| TooNew(versions.to_string()))
}

/// The versions and terms that a new table of this game gets. A room's has the newest table rules.
pub(crate) fn for_new_table(
    game: &GameInfo,
    room: Option<RoomCode>,
    guests: bool,
    witnessed: bool,
) -> (Versions, impl Iterator<Item = (String, String)>) {
    let least = if room.is_some() { 2 } else { 1 };
    let terms = [
        (TABLE_RULES, Some(game.table_rules.max(least)).filter(|&n| n > 1).map(|n| n.to_string())),
        (ROOM, room.map(|room| room.to_string())),
        (GUESTS, room.filter(|_| guests).map(|_| "true".into())),
    ];
    let terms = terms.into_iter().filter_map(|(name, value)| Some((name.into(), value?)));
    let dice = if witnessed { 2 } else { 1 };
    (Versions { format: least.max(dice), dice, ..Versions::CURRENT }, terms)
}

impl Charter {
    /// The options without the table's own terms.
    pub(crate) fn game_options(&self) -> BTreeMap<String, String> {
        let mut options = self.options.clone();
        options.retain(|name, _| !name.starts_with(TERM));
        options
    }
}

/// Whether a record that could not be accepted is merely from a later release. `previous` is the
/// hash of the entry before it: one that breaks the chain is false, whatever it holds.
pub fn too_new(record: &Record, previous: &Hash) -> Option<TooNew> {
    record.check_link(record.seq, previous).ok()?;
    if let Some(Err(too_new)) = Versions::of_first_entry(&record.raw.0).map(schemes) {
        return Some(too_new);
    }
    let appended = |error: codec::DecodeError| {
        error.is_unknown_variant().then(|| TooNew(format!("what entry {} holds", record.seq)))
    };
    match codec::decode::<Entry>(&record.raw.0).map(|entry| entry.input) {
        Err(error) => appended(error),
        Ok(Input::Open(charter)) => Terms::of(&charter).err(),
        Ok(Input::Act(act)) => {
            let action = match &act.body {
                Body::Open { action, .. } => action,
                Body::Sealed(_) => &record.input_opening()?.bytes,
            };
            codec::decode::<record::Action>(&action.0).err().and_then(appended)
        }
        Ok(_) => None,
    }
}
