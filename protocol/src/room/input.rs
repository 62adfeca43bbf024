//! What can be put to a room.

use serde::{Deserialize, Serialize};

use super::{GameResult, Role, RoomMemberId, Scheme, limits};
use crate::record::bytes::hash;
use crate::record::{Signer, Verifier};
use crate::{
    Hash, InputId, Name, PublicKey, Refusal, RefusalKind, RoomCode, SecretKey, Signature,
    TableCode, Token, text,
};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum Input {
    /// The first entry, and only that.
    Found(Founding),
    /// A person's [`Action`].
    Act(SignedText),
    /// The server's: one of the room's tables has ended.
    Finished(GameResult),
    /// The server's: it does not have this table, which was never created or has been deleted.
    Lost { table: TableCode },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Founding {
    /// The version of the room's rules.
    pub rules: u32,
    pub server_key: PublicKey,
    pub act: SignedText,
}

/// JSON as its sender wrote it, so that no two programs must agree on how to write it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SignedText {
    /// Random. Sending it again never acts twice.
    pub id: InputId,
    pub key: PublicKey,
    /// The last entry that the sender had seen, whose hash is signed too. None for the founding.
    pub seen: Option<u64>,
    pub text: String,
    pub signature: Signature,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum Action {
    /// Its sender is the first owner, and has no name until they join.
    Found {
        name: String,
    },
    /// Signed with the key that is to be the member's, or else with an invitation's, beside `key`.
    Join {
        name: Name,
        key: Option<PublicKey>,
    },
    Rename {
        name: Name,
    },
    /// The old key stops working, on every device.
    ReplaceKey {
        key: PublicKey,
    },
    Leave,

    // Hosts.
    /// Announces a table that is about to be created.
    OpenTable {
        table: TableCode,
    },
    SaveSetup {
        name: String,
        setup: serde_json::Value,
    },
    ForgetSetup {
        name: String,
    },

    // Owners.
    /// Changes what is given.
    Configure {
        name: Option<String>,
        by_invitation: Option<bool>,
        anybody_hosts: Option<bool>,
    },
    /// Whoever has this key's secret can join, once.
    Invite {
        key: PublicKey,
    },
    /// Withdraws every invitation that has not been used.
    Uninvite,
    SetRole {
        member: RoomMemberId,
        role: Role,
    },
    /// They become an owner, and the sender a host.
    HandOver {
        member: RoomMemberId,
    },
    Ban {
        member: RoomMemberId,
        reason: String,
    },
    Unban {
        member: RoomMemberId,
    },
    /// Gives a new key to somebody who has lost theirs.
    Restore {
        member: RoomMemberId,
        key: PublicKey,
    },
    /// Scores the present season afresh.
    SetScheme {
        scheme: Scheme,
    },
    NewSeason {
        name: Option<String>,
    },
    /// In the present season.
    Adjust {
        member: RoomMemberId,
        points: i64,
        reason: String,
    },
    Void {
        table: TableCode,
        reason: String,
    },
}

impl SignedText {
    /// `seen` is the number and hash of the room's last entry, and `None` to found one.
    pub fn sign(
        signer: &Signer,
        id: InputId,
        seen: Option<(u64, Hash)>,
        said: &impl Serialize,
    ) -> Self {
        let text = serde_json::to_string(said).unwrap_or_default();
        let digest = digest(&seen.map_or(Hash::ZERO, |(_, hash)| hash), &id, &text);
        let (key, signature) = (signer.public_key(), signer.sign(&digest));
        Self { id, key, seen: seen.map(|(seq, _)| seq), text, signature }
    }

    pub(super) fn check_signature(&self, seen: &Hash) -> Result<(), Refusal> {
        let digest = digest(seen, &self.id, &self.text);
        if Verifier::new(&self.key).is_some_and(|key| key.verifies(&digest, &self.signature)) {
            return Ok(());
        }
        Err(Refusal::new(RefusalKind::Forbidden, "The signature is not this key's on this text."))
    }

    pub fn action(&self) -> Result<Action, Refusal> {
        self.read()
    }

    pub fn read<T: serde::de::DeserializeOwned>(&self) -> Result<T, Refusal> {
        if self.text.len() > limits::ACTION_BYTES {
            let reason = format!("What is signed has at most {} bytes.", limits::ACTION_BYTES);
            return Err(Refusal::new(RefusalKind::Limit, reason));
        }
        serde_json::from_str(&self.text).map_err(|error| {
            let why: String = text::one_line(&error.to_string()).chars().take(300).collect();
            Refusal::new(RefusalKind::Malformed, format!("That cannot be read: {why}"))
        })
    }

    /// The code of the room that this founds, which is the same for a retry.
    pub fn room_code(&self) -> RoomCode {
        RoomCode::from_random(&hash("room code", &[&self.key.0, &self.id.0]).0)
    }
}

fn digest(seen: &Hash, id: &InputId, text: &str) -> Hash {
    hash("room input", &[&seen.0, &id.0, text.as_bytes()])
}

/// A member's token at one of the room's tables. Each of their devices works out the same.
pub fn seat_token(secret: &SecretKey, table: TableCode) -> Token {
    Token(hash("room seat", &[&secret.0, table.as_bytes()]).0)
}

/// Their token at the tables that they open. It cannot depend on the code, which depends on it.
pub fn host_token(secret: &SecretKey) -> Token {
    Token(hash("room host", &[&secret.0]).0)
}
