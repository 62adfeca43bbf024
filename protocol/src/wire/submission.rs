//! What a member sends to act.

use serde::{Deserialize, Serialize};

use crate::game::Move;
use crate::record::{Action, Credential, Place, Signer, post_hash};
use crate::{
    Blob, Entropy, Hash, InputId, Name, PublicKey, Refusal, RefusalKind, Salt, Signature, Token,
    codec, text,
};

/// A submission with what later releases add to one.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Submit {
    pub submission: Submission,
    /// Signed and recorded with it. Secrecy scheme 1 takes none.
    #[serde(default)]
    pub extension: Blob,
    /// Keep it, and play it only when this subscription ends. It is answered by `Done`.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub will: bool,
}

impl From<Submission> for Submit {
    fn from(submission: Submission) -> Self {
        Self { submission, extension: Blob::default(), will: false }
    }
}

/// Something that a member wants to do.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Submission {
    /// Random. Sending it again never acts twice.
    pub id: InputId,
    /// The prompt that it answers. A move and `force` must give it.
    pub prompt: Option<u32>,
    pub intent: Intent,
    pub post: Option<Post>,
    /// Random. The server makes one for a sender who does not sign.
    pub salt: Option<Salt>,
    pub signed: Option<Signed>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Intent {
    /// `entropy` must be made after the first entry has been seen. A name that is signed must be
    /// tidy already: in NFC, with single spaces.
    Join {
        name: String,
        entropy: Entropy,
        key: Option<PublicKey>,
    },
    Bench {
        name: String,
        key: Option<PublicKey>,
    },
    /// Signed with the old key. Subscribe again with the new token afterwards.
    Rekey {
        token: Token,
        key: Option<PublicKey>,
    },
    Move(Move),
    /// A move or command for the server to read. It cannot be signed.
    Words(String),
    /// Becomes a witness, in the lobby. A member gives the name and key that they already have.
    Witness {
        name: String,
        key: Option<PublicKey>,
        witness_key: PublicKey,
        promise: Hash,
    },
}

/// What a player wrote to go with a move. The record keeps only its hash.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Post {
    pub text: String,
    /// Random.
    pub salt: Salt,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Signed {
    pub count: u32,
    /// The sequence number of the last entry seen.
    pub seen: u64,
    pub signature: Signature,
}

impl Intent {
    /// What the record will hold.
    pub(crate) fn action(&self, token_hash: &Hash, post: Option<&Post>) -> Result<Action, Refusal> {
        let malformed = |reason: &str| Refusal::new(RefusalKind::Malformed, reason);
        let credential =
            |key: &Option<PublicKey>| Credential { token_hash: *token_hash, key: *key };
        if let Some(post) = post {
            let unsafe_text = post.text.chars().any(|c| c != '\n' && text::is_unsafe(c));
            if unsafe_text || !matches!(self, Intent::Move(_)) {
                return Err(malformed(
                    "A post goes with a move, and holds no control character but line feeds.",
                ));
            }
        }
        Ok(match self {
            Intent::Join { name, entropy, key } => Action::Join {
                name: name.parse::<Name>()?,
                entropy: *entropy,
                credential: credential(key),
            },
            Intent::Bench { name, key } => {
                Action::Bench { name: name.parse::<Name>()?, credential: credential(key) }
            }
            Intent::Witness { name, key, witness_key, promise } => Action::Witness {
                name: name.parse::<Name>()?,
                credential: credential(key),
                key: *witness_key,
                promise: *promise,
            },
            Intent::Rekey { token, key } => {
                Action::Rekey { credential: Credential { token_hash: token.hash(), key: *key } }
            }
            Intent::Move(words) => Action::Move {
                words: words.clone(),
                post: post.map(|post| post_hash(&post.salt, &post.text)),
            },
            Intent::Words(_) => {
                return Err(malformed("Words must be read before they can be signed."));
            }
        })
    }
}

impl Submission {
    pub fn new(id: InputId, prompt: Option<u32>, intent: Intent) -> Self {
        Self { id, prompt, intent, post: None, salt: None, signed: None }
    }

    /// Signs it as the sender's next input. `seen` is the last entry that they have seen.
    pub fn sign(
        &mut self,
        signer: &Signer,
        token: &Token,
        salt: Salt,
        place: Place,
        (seen, seen_hash): (u64, Hash),
    ) -> Result<(), Refusal> {
        let action = self.intent.action(&token.hash(), self.post.as_ref())?;
        let seal = place.seal(&salt, &codec::encode(&action));
        let digest = place.digest(self.prompt.unwrap_or(0), &seen_hash, &seal, &self.id, &[]);
        self.salt = Some(salt);
        self.signed = Some(Signed { count: place.count, seen, signature: signer.sign(&digest) });
        Ok(())
    }
}
