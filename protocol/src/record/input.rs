//! What can be put to a table.

use std::collections::BTreeMap;
use std::{fmt, str::FromStr};

use serde::{Deserialize, Serialize};

use super::Share;
use super::moves::Move;
use crate::limits::{DAY_MS, MINUTE_MS};
use crate::{
    Blob, Entropy, Hash, InputId, MemberId, Name, PublicKey, Salt, Signature, TableCode, codec,
    text,
};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Input {
    /// The first entry, and only that.
    Open(Box<Charter>),
    /// Something that a person or bot did.
    Act(Box<Act>),
    /// The deadline passed.
    Timeout,
    /// The server was down or suspended for this long since the entry before.
    Downtime { ms: u64 },
    /// All the connected players lost their connections together.
    Dropped,
    /// One of them is back.
    Returned,
    /// The table has lain idle for three quarters of its idle time.
    IdleWarning,
    /// It has lain idle for all of it.
    IdleClose,
    /// The table came from a backup, which may lack later entries that players saw.
    Restored,
    /// A witness answers the open hold.
    Share(Box<Share>),
}

/// The schemes that a table is recorded in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Versions {
    pub format: u32,
    pub dice: u32,
    pub secrecy: u32,
}

impl Versions {
    pub const CURRENT: Versions = Versions { format: 1, dice: 1, secrecy: 1 };

    /// Reads the versions from a first entry of any format: all formats begin alike.
    pub fn of_first_entry(raw: &[u8]) -> Option<Self> {
        let (seq, _at, input, versions): (u64, u64, u32, Self) = codec::decode_prefix(raw).ok()?;
        (seq == 0 && input == 0).then_some(versions)
    }
}

impl fmt::Display for Versions {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self { format, dice, secrecy } = self;
        write!(f, "format {format} with dice scheme {dice} and secrecy scheme {secrecy}")
    }
}

/// All that is settled when a table is created.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Charter {
    pub versions: Versions,
    pub table: TableCode,
    pub server_key: PublicKey,
    pub game: String,
    /// The version of the game's rules.
    pub rules: u32,
    /// Every option of the game, defaults included.
    pub options: BTreeMap<String, String>,
    pub pace: Pace,
    /// The time for a prompt. There is none at the manual pace.
    pub turn_ms: Option<u64>,
    /// How long the table may go without an entry while no deadline is running.
    pub idle_ms: u64,
    pub seat_cap: u8,
    pub public: bool,
    pub bots: u8,
    pub host: Credential,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Pace {
    #[default]
    Live,
    Post,
    Manual,
}

impl Pace {
    pub fn default_turn_ms(self) -> Option<u64> {
        match self {
            Pace::Live => Some(MINUTE_MS),
            Pace::Post => Some(DAY_MS),
            Pace::Manual => None,
        }
    }

    pub fn default_idle_ms(self) -> u64 {
        match self {
            Pace::Live => 14 * DAY_MS,
            Pace::Post | Pace::Manual => 60 * DAY_MS,
        }
    }
}

impl fmt::Display for Pace {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(match self {
            Pace::Live => "live",
            Pace::Post => "post",
            Pace::Manual => "manual",
        })
    }
}

impl FromStr for Pace {
    type Err = String;

    fn from_str(typed: &str) -> Result<Self, String> {
        let paces = [Pace::Live, Pace::Post, Pace::Manual];
        paces.into_iter().find(|pace| pace.to_string() == text::fold(typed)).ok_or_else(|| {
            format!("{} is not a pace. Choose live, post or manual.", text::quote(typed))
        })
    }
}

/// How a member proves themselves.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Credential {
    pub token_hash: Hash,
    /// With a key, every input must be signed.
    pub key: Option<PublicKey>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Act {
    pub id: InputId,
    /// Nobody, for a newcomer's join.
    pub by: Option<MemberId>,
    /// How many inputs of this member came before.
    pub count: u32,
    /// The prompt that it answers.
    pub prompt: u32,
    pub body: Body,
    /// Signed, and empty in this version.
    pub extension: Blob,
    pub proof: Option<Proof>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Body {
    /// An encoded [`Action`].
    Open { salt: Salt, action: Blob },
    /// The seal of one. Its audience is the member who acted.
    Sealed(Hash),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Proof {
    /// The last entry that the signer had seen. The signature covers its hash.
    pub seen: u64,
    pub signature: Signature,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Action {
    /// Takes a seat in the lobby.
    Join { name: Name, entropy: Entropy, credential: Credential },
    /// Sits on the bench, to stand in for a player or to take over as host.
    Bench { name: Name, credential: Credential },
    /// Changes token and key. The old ones stop working.
    Rekey { credential: Credential },
    /// A move in the game, a table command or a ruling, and the hash of its written post.
    Move { words: Move, post: Option<Hash> },
    /// Becomes a witness, with the key that signs its shares and the promise of the first.
    Witness { name: Name, credential: Credential, key: PublicKey, promise: Hash },
}
