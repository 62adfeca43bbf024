//! The games that a server or auditor knows.

use std::{fmt, sync::Arc};

use super::erased::Running;
use super::options::same_word;
use super::{Fact, Game, GameInfo, Options, Sentence};
use crate::{Names, Refusal, codec, text};

/// One version of one game's rules.
#[derive(Clone)]
pub struct Rules {
    info: Arc<GameInfo>,
    pub(crate) check_options: fn(&Options) -> Result<(), Refusal>,
    pub(crate) check_start: fn(&Options, usize, bool) -> Result<(), Refusal>,
    pub(crate) likely_length: fn(&Options) -> Option<String>,
    pub(crate) title: fn(&Options) -> Option<String>,
    pub(crate) rules_card: fn(&Options) -> Option<Vec<Fact>>,
    pub(crate) goal: fn(&Options) -> Option<String>,
    pub(crate) warning: fn(&Options, Option<usize>) -> Option<String>,
    pub(crate) begin: fn(&Options, usize) -> Running,
    pub(crate) narrate: fn(&[u8], &Names) -> Option<Sentence>,
    pub(crate) readable: fn(&[u8]) -> Option<serde_json::Value>,
}

impl Rules {
    pub fn of<G: Game>() -> Self {
        Self {
            info: Arc::new(G::info()),
            check_options: G::check_options,
            check_start: G::check_start,
            likely_length: G::likely_length,
            title: G::title,
            rules_card: G::rules_card,
            goal: G::goal,
            warning: G::warning,
            begin: |options, seats| Running(Box::new(G::new(options, seats))),
            narrate: |bytes, names| G::narrate(&codec::decode_prefix(bytes).ok()?, names),
            readable: |bytes| {
                serde_json::to_value(codec::decode_prefix::<G::Event>(bytes).ok()?).ok()
            },
        }
    }

    pub fn info(&self) -> &GameInfo {
        &self.info
    }

    fn key(&self) -> (&str, u32) {
        (&self.info.id, self.info.version)
    }
}

impl fmt::Debug for Rules {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.key().fmt(f)
    }
}

impl PartialEq for Rules {
    fn eq(&self, other: &Self) -> bool {
        self.key() == other.key()
    }
}

/// A set of games. The default is empty; [`Games::stock`] has those that Rollbook comes with.
#[derive(Clone, Debug, Default)]
pub struct Games(Vec<Rules>);

impl Games {
    /// Adds a game, or another version of one. It replaces any with the same id and version.
    #[must_use]
    pub fn with<G: Game>(mut self) -> Self {
        let rules = Rules::of::<G>();
        self.0.retain(|known| *known != rules);
        self.0.push(rules);
        self
    }

    /// The rules that a table was created with.
    pub fn exact(&self, id: &str, version: u32) -> Option<&Rules> {
        self.0.iter().find(|rules| rules.key() == (id, version))
    }

    /// The newest version of each game.
    pub fn newest(&self) -> impl Iterator<Item = &Rules> {
        self.0.iter().filter(|rules| {
            let (id, version) = rules.key();
            !self.0.iter().any(|other| other.info.id == id && other.info.version > version)
        })
    }

    /// The rules that run on a release 1 table, which are all that its programs can create.
    #[doc(hidden)]
    #[must_use]
    pub fn for_release_1(&self) -> Self {
        let old = |rules: &&Rules| (rules.info.table_rules, rules.info.protocol) == (1, 1);
        Self(self.0.iter().filter(old).cloned().collect())
    }

    /// One version of the game that somebody named, or else its newest.
    pub fn find_version(&self, typed: &str, version: Option<u32>) -> Result<&Rules, Refusal> {
        let newest = self.find(typed)?;
        let (Some(version), GameInfo { id, title, .. }) = (version, newest.info()) else {
            return Ok(newest);
        };
        self.exact(id, version).ok_or_else(|| {
            let all = self.0.iter().filter(|rules| rules.info.id == *id);
            let known = text::list(all.map(|rules| rules.info.version.to_string()), "and");
            format!("{title} has no rules version {version} here. It has {known}.").into()
        })
    }

    /// No more than what [`Self::find_version`] gives.
    #[doc(hidden)]
    pub fn only(&self, typed: &str, version: Option<u32>) -> Result<Self, Refusal> {
        Ok(Self(vec![self.find_version(typed, version)?.clone()]))
    }

    /// The newest version of the game that somebody named.
    pub fn find(&self, typed: &str) -> Result<&Rules, Refusal> {
        let named = |rules: &&Rules| {
            same_word(&rules.info.id, typed) || same_word(&rules.info.title, typed)
        };
        self.newest().find(named).ok_or_else(|| {
            let ids = || self.newest().map(|rules| rules.info.id.as_str());
            let (hint, known) = (text::did_you_mean(typed, ids()), text::list(ids(), "and"));
            format!("There is no game {}.{hint} The games are {known}.", text::quote(typed)).into()
        })
    }
}
