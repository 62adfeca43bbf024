//! Every key and id derives from one stored secret, so no crash can lose one.

use rollbook_protocol::{InputId, SecretKey};
use sha2::{Digest, Sha256};

/// An input's id is signed and recorded. The audit names those whose ids begin with `bridged`.
const FOR_A_PERSON: &[u8; 8] = b"bridged:";
const FOR_THE_CLOCK: &[u8; 8] = b"bridged!";

pub(crate) struct Keys {
    secret: SecretKey,
    service: &'static str,
}

pub(crate) fn random() -> [u8; 32] {
    let mut bytes = [0; 32];
    getrandom::fill(&mut bytes).expect("the system has randomness");
    bytes
}

/// A short name for these parts, in letters and digits.
pub(crate) fn fingerprint(parts: &[&str], bytes: usize) -> String {
    hex::encode(&digest(parts)[..bytes])
}

fn digest(parts: &[&str]) -> [u8; 32] {
    let mut hash = Sha256::new();
    for part in parts {
        hash.update((part.len() as u64).to_le_bytes());
        hash.update(part);
    }
    hash.finalize().into()
}

fn marked(mark: &[u8; 8], unique: [u8; 32]) -> InputId {
    InputId(std::array::from_fn(|index| *mark.get(index).unwrap_or(&unique[index])))
}

/// For a pause, a resumption or an extension that no person asked for.
pub(crate) fn clock_id() -> InputId {
    marked(FOR_THE_CLOCK, random())
}

pub(crate) fn is_for_a_person(id: &InputId) -> bool {
    id.0.starts_with(FOR_A_PERSON)
}

pub(crate) fn is_for_the_clock(id: &InputId) -> bool {
    id.0.starts_with(FOR_THE_CLOCK)
}

impl Keys {
    pub fn new(secret: SecretKey, service: &'static str) -> Self {
        Self { secret, service }
    }

    fn derive(&self, purpose: &str, parts: &[&str]) -> [u8; 32] {
        let what = digest(&[&[self.service, purpose], parts].concat());
        Sha256::new().chain_update(self.secret.0).chain_update(what).finalize().into()
    }

    pub fn owner(&self, channel: &str) -> SecretKey {
        SecretKey(self.derive("owner", &[channel]))
    }

    /// With the owner's key, it gives the room its code.
    pub fn founding_id(&self, channel: &str) -> InputId {
        marked(FOR_A_PERSON, self.derive("founding", &[channel]))
    }

    pub fn member(&self, channel: &str, account: &str) -> SecretKey {
        SecretKey(self.derive("member", &[channel, account]))
    }

    /// The same for the same event in the chat, if the chat gives its events ids.
    pub fn request_id(&self, event: Option<&str>) -> InputId {
        marked(FOR_A_PERSON, event.map_or_else(random, |event| self.derive("request", &[event])))
    }
}
