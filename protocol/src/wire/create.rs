//! Creating a table.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::game::{GameInfo, Games};
use crate::record::bytes::hash;
use crate::record::{Charter, Credential, Pace};
use crate::{InputId, PublicKey, Refusal, RefusalKind, RoomCode, TableCode, Token, table};

/// The same `id` and `token` give the same table again.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Create {
    pub id: InputId,
    /// The host's.
    pub token: Token,
    pub key: Option<PublicKey>,
    pub settings: Settings,
    /// For a server whose operator asks for one.
    pub create_key: Option<String>,
}

impl Create {
    /// As unguessable as the token, and the same for a retry.
    #[doc(hidden)]
    pub fn code(&self) -> TableCode {
        code(&self.token, &self.id)
    }
}

/// What a host chooses for a new table.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    pub game: String,
    /// As typed. `preset` names a set of values.
    pub options: BTreeMap<String, String>,
    pub pace: Pace,
    /// The pace's own if absent.
    pub turn_ms: Option<u64>,
    /// The game's most if absent.
    pub seat_cap: Option<u8>,
    pub bots: u8,
    pub public: bool,
}

/// A [`Create`] that can grow.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Open {
    pub id: InputId,
    pub token: Token,
    pub key: Option<PublicKey>,
    pub setup: Setup,
    pub create_key: Option<String>,
    /// The new table takes over this one's webhook.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rematch_of: Option<Rematch>,
}

/// An earlier table, and its host's token.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Rematch {
    pub table: TableCode,
    pub token: Token,
}

impl From<Create> for Open {
    fn from(Create { id, token, key, settings, create_key }: Create) -> Self {
        Self { id, token, key, setup: settings.into(), create_key, rematch_of: None }
    }
}

impl Open {
    #[doc(hidden)]
    pub fn code(&self) -> TableCode {
        code(&self.token, &self.id)
    }

    /// What a release 1 program asks for: a table that release 1 can play and audit.
    #[doc(hidden)]
    pub fn for_release_1(create: Create, games: &Games) -> Result<Self, Refusal> {
        let newest = games.find(&create.settings.game)?.info();
        let old_games = games.for_release_1();
        let fits =
            |info: &GameInfo| info.resolve(&create.settings.options, create.settings.pace).is_ok();
        // Its rematch of a newer table names options that the old rules lack.
        let old = old_games.find(&newest.id).ok().map(|rules| rules.info());
        let Some(old) = old.filter(|old| fits(old) || !fits(newest)) else {
            let reason = format!("To host {} like this, update Rollbook.", newest.title);
            return Err(Refusal::new(RefusalKind::Outdated, reason));
        };
        let mut open = Self::from(create);
        open.setup.rules = Some(old.version);
        Ok(open)
    }
}

fn code(token: &Token, id: &InputId) -> TableCode {
    TableCode::from_random(&hash("code", &[&token.0, &id.0]).0)
}

/// [`Settings`], and what later releases add to them. A server refuses a field that it lacks.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Setup {
    pub settings: Settings,
    /// The version of the game's rules. The newest if absent.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rules: Option<u32>,
    /// The room that has announced this table.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub room: Option<RoomCode>,
    /// In a room: also seat people who are not its members.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub guests: bool,
    /// Every roll waits for a witness's share, so that not even the operator can foresee it.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub witnessed: bool,
}

impl From<Settings> for Setup {
    fn from(settings: Settings) -> Self {
        Self { settings, ..Self::default() }
    }
}

impl From<&Settings> for Setup {
    fn from(settings: &Settings) -> Self {
        settings.clone().into()
    }
}

impl Setup {
    /// Checks the game and its options, and fills in the defaults.
    #[doc(hidden)]
    pub fn charter(
        &self,
        games: &Games,
        table: TableCode,
        server_key: PublicKey,
        host: Credential,
    ) -> Result<Charter, Refusal> {
        let Settings { game, options, pace, turn_ms, seat_cap, bots, public } = &self.settings;
        let info = games.find_version(game, self.rules)?.info();
        let (versions, terms) = table::for_new_table(info, self.room, self.guests, self.witnessed);
        Ok(Charter {
            versions,
            table,
            server_key,
            game: info.id.clone(),
            rules: info.version,
            options: info.resolve(options, *pace)?.0.into_iter().chain(terms).collect(),
            pace: *pace,
            turn_ms: turn_ms.or(pace.default_turn_ms()),
            idle_ms: pace.default_idle_ms(),
            seat_cap: seat_cap.unwrap_or(info.max_seats as u8),
            public: *public,
            bots: *bots,
            host,
        })
    }
}
