//! Byte strings that are raw in bincode and hex in JSON, and the one hash function.

use std::{fmt, str::FromStr};

use serde::de::{self, SeqAccess, Visitor};
use serde::ser::{self, SerializeTuple};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use sha2::{Digest, Sha256};

/// `H(label, parts…)`. Only the last part may vary in length.
pub(crate) fn hash(label: &str, parts: &[&[u8]]) -> Hash {
    let mut hasher = Sha256::new();
    hasher.update(b"rollbook/1/");
    hasher.update(label);
    hasher.update([0]);
    for part in parts {
        hasher.update(part);
    }
    Hash(hasher.finalize().into())
}

/// Text that is not the expected number of hex digits.
#[derive(Debug, thiserror::Error)]
#[error("expected {0} hex digits")]
pub struct BadHex(usize);

fn from_hex<const N: usize>(text: &str) -> Result<[u8; N], BadHex> {
    let mut bytes = [0; N];
    hex::decode_to_slice(text.trim(), &mut bytes).map_err(|_| BadHex(2 * N))?;
    Ok(bytes)
}

struct FixedVisitor<const N: usize>;

impl<'de, const N: usize> Visitor<'de> for FixedVisitor<N> {
    type Value = [u8; N];

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} hex digits", 2 * N)
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Self::Value, E> {
        from_hex(text).map_err(E::custom)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut seq: A) -> Result<Self::Value, A::Error> {
        let mut bytes = [0; N];
        for byte in &mut bytes {
            *byte = seq.next_element()?.ok_or_else(|| de::Error::custom("too few bytes"))?;
        }
        Ok(bytes)
    }
}

fn serialize_fixed<S: Serializer>(bytes: &[u8], serializer: S) -> Result<S::Ok, S::Error> {
    if serializer.is_human_readable() {
        let digits = &mut [0; 2 * size_of::<Signature>()][..2 * bytes.len()];
        hex::encode_to_slice(bytes, digits).map_err(ser::Error::custom)?;
        return serializer.serialize_str(str::from_utf8(digits).map_err(ser::Error::custom)?);
    }
    let mut tuple = serializer.serialize_tuple(bytes.len())?;
    for byte in bytes {
        tuple.serialize_element(byte)?;
    }
    tuple.end()
}

macro_rules! fixed_bytes {
    ($(#[$doc:meta])* $name:ident, $len:literal, secret: $secret:literal) => {
        $(#[$doc])*
        #[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub struct $name(pub [u8; $len]);

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
                f.write_str(&hex::encode(self.0))
            }
        }

        impl fmt::Debug for $name {
            fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
                if $secret { f.write_str("<secret>") } else { fmt::Display::fmt(self, f) }
            }
        }

        impl FromStr for $name {
            type Err = BadHex;

            fn from_str(text: &str) -> Result<Self, BadHex> {
                from_hex(text).map(Self)
            }
        }

        impl Serialize for $name {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serialize_fixed(&self.0, serializer)
            }
        }

        impl<'de> Deserialize<'de> for $name {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                if deserializer.is_human_readable() {
                    deserializer.deserialize_str(FixedVisitor).map(Self)
                } else {
                    deserializer.deserialize_tuple($len, FixedVisitor).map(Self)
                }
            }
        }
    };
}

fixed_bytes!(
    /// A SHA-256 digest.
    Hash, 32, secret: false
);
fixed_bytes!(
    /// What all of a table's dice derive from. Published when the table ends.
    Seed, 32, secret: true
);
fixed_bytes!(
    /// A joining player's share of the randomness.
    Entropy, 32, secret: false
);
fixed_bytes!(
    /// Keeps a seal from being guessed.
    Salt, 16, secret: true
);
fixed_bytes!(
    /// Names one request, so that a retry of it acts once.
    InputId, 16, secret: false
);
fixed_bytes!(
    /// What a player or host proves themselves with. Their client makes it at random.
    Token, 32, secret: true
);
fixed_bytes!(
    /// An Ed25519 secret key.
    SecretKey, 32, secret: true
);
fixed_bytes!(
    /// An Ed25519 public key.
    PublicKey, 32, secret: false
);
fixed_bytes!(
    /// An Ed25519 signature.
    Signature, 64, secret: false
);

impl Hash {
    /// What stands before the first entry.
    pub const ZERO: Hash = Hash([0; 32]);

    pub(crate) fn first_half(self) -> [u8; 16] {
        std::array::from_fn(|i| self.0[i])
    }
}

impl Token {
    /// All that a server keeps of the token.
    pub fn hash(&self) -> Hash {
        hash("token", &[&self.0])
    }
}

/// Length-prefixed bytes.
#[derive(Clone, Default, PartialEq, Eq)]
pub struct Blob(pub Vec<u8>);

impl fmt::Debug for Blob {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&hex::encode(&self.0))
    }
}

impl Serialize for Blob {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if serializer.is_human_readable() {
            serializer.serialize_str(&hex::encode(&self.0))
        } else {
            serializer.serialize_bytes(&self.0)
        }
    }
}

impl<'de> Deserialize<'de> for Blob {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct BlobVisitor;

        impl Visitor<'_> for BlobVisitor {
            type Value = Blob;

            fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
                f.write_str("hex digits")
            }

            fn visit_str<E: de::Error>(self, text: &str) -> Result<Blob, E> {
                hex::decode(text).map(Blob).map_err(E::custom)
            }

            fn visit_bytes<E: de::Error>(self, bytes: &[u8]) -> Result<Blob, E> {
                Ok(Blob(bytes.to_vec()))
            }
        }

        if deserializer.is_human_readable() {
            deserializer.deserialize_str(BlobVisitor)
        } else {
            deserializer.deserialize_bytes(BlobVisitor)
        }
    }
}

/// For a [`Blob`] field that is base64 in JSON.
pub(crate) mod as_base64 {
    use base64::{Engine, prelude::BASE64_STANDARD};

    use super::*;

    pub fn text(blob: &Blob) -> String {
        BASE64_STANDARD.encode(&blob.0)
    }

    pub fn serialize<S: Serializer>(blob: &Blob, serializer: S) -> Result<S::Ok, S::Error> {
        if serializer.is_human_readable() {
            serializer.serialize_str(&text(blob))
        } else {
            blob.serialize(serializer)
        }
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Blob, D::Error> {
        if !deserializer.is_human_readable() {
            return Blob::deserialize(deserializer);
        }
        let text = String::deserialize(deserializer)?;
        BASE64_STANDARD.decode(text).map(Blob).map_err(de::Error::custom)
    }
}
