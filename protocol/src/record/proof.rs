//! Signatures: a member's on an input, and the server's on a receipt.

use std::sync::LazyLock;

use curve25519_dalek::constants::EIGHT_TORSION;
use ed25519_dalek::{Signer as _, SigningKey, Verifier as _, VerifyingKey};
use serde::{Deserialize, Serialize};

use crate::record::bytes::hash;
use crate::{Hash, InputId, MemberId, PublicKey, Salt, SecretKey, Signature, TableCode};

/// A secret key, ready to sign.
#[derive(Clone)]
pub struct Signer(SigningKey);

impl Signer {
    pub fn new(key: &SecretKey) -> Self {
        Self(SigningKey::from_bytes(&key.0))
    }

    pub fn public_key(&self) -> PublicKey {
        PublicKey(self.0.verifying_key().to_bytes())
    }

    pub fn sign(&self, digest: &Hash) -> Signature {
        Signature(self.0.sign(&digest.0).to_bytes())
    }
}

/// A public key, ready to verify.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Verifier(VerifyingKey);

impl Verifier {
    /// `None` for bytes under which no signature could be valid.
    pub fn new(key: &PublicKey) -> Option<Self> {
        VerifyingKey::from_bytes(&key.0).ok().filter(|key| !key.is_weak()).map(Self)
    }

    /// Accepts exactly what `verify_strict` does, a tenth faster. `verify` passes only a canonical
    /// R, so one of small order is known by its bytes, without being decompressed.
    pub fn verifies(&self, digest: &Hash, signature: &Signature) -> bool {
        static SMALL_ORDER: LazyLock<[[u8; 32]; 8]> =
            LazyLock::new(|| EIGHT_TORSION.map(|point| point.compress().0));
        let signature = ed25519_dalek::Signature::from_bytes(&signature.0);
        !SMALL_ORDER.contains(signature.r_bytes()) && self.0.verify(&digest.0, &signature).is_ok()
    }
}

/// Where an input stands among one member's inputs at one table.
#[derive(Clone, Copy, Debug)]
pub struct Place {
    /// The first entry's hash.
    pub table: Hash,
    pub by: Option<MemberId>,
    pub count: u32,
}

impl Place {
    /// The seal of an encoded action, secret or not.
    pub fn seal(&self, salt: &Salt, action: &[u8]) -> Hash {
        let (member, count) = self.numbers();
        hash("move", &[&self.table.0, &member, &count, &salt.0, action])
    }

    /// What a member signs. `seen` is the hash of the last entry that they saw.
    pub fn digest(
        &self,
        prompt: u32,
        seen: &Hash,
        seal: &Hash,
        id: &InputId,
        extension: &[u8],
    ) -> Hash {
        let (member, count) = self.numbers();
        let prompt = u64::from(prompt).to_be_bytes();
        let table = &self.table.0;
        hash("input", &[table, &member, &count, &prompt, &seen.0, &seal.0, &id.0, extension])
    }

    fn numbers(&self) -> ([u8; 8], [u8; 8]) {
        let member = self.by.map_or(u64::MAX, |member| member.0.into());
        (member.to_be_bytes(), u64::from(self.count).to_be_bytes())
    }
}

/// What the record keeps of a written post.
pub fn post_hash(salt: &Salt, text: &str) -> Hash {
    hash("post", &[&salt.0, text.as_bytes()])
}

/// The server's signed word that a table's entry `seq` has this hash.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Receipt {
    pub table: TableCode,
    pub seq: u64,
    pub hash: Hash,
    pub key: PublicKey,
    pub signature: Signature,
}

impl Receipt {
    pub fn sign(signer: &Signer, table: TableCode, seq: u64, hash: Hash) -> Self {
        let signature = signer.sign(&Self::digest(table, seq, &hash));
        Self { table, seq, hash, key: signer.public_key(), signature }
    }

    /// Whether the key that it names really signed it. Whose key that is, it cannot say.
    pub fn is_signed(&self) -> bool {
        let digest = Self::digest(self.table, self.seq, &self.hash);
        Verifier::new(&self.key).is_some_and(|key| key.verifies(&digest, &self.signature))
    }

    fn digest(table: TableCode, seq: u64, entry: &Hash) -> Hash {
        hash("receipt", &[table.as_bytes(), &seq.to_be_bytes(), &entry.0])
    }
}

#[test]
fn a_signature_whose_r_has_small_order_is_refused_as_by_verify_strict() {
    use curve25519_dalek::{EdwardsPoint, Scalar};
    use sha2::{Digest, Sha512};

    // With a key that has a small-order part, each of the eight Rs passes for some digest.
    let secret = Scalar::from(12_345u64);
    let key = (EdwardsPoint::mul_base(&secret) + EIGHT_TORSION[1]).compress().0;
    let verifier = Verifier::new(&PublicKey(key)).unwrap();
    for r in EIGHT_TORSION.map(|point| point.compress().0) {
        let sign = |digest: [u8; 32]| {
            let k = Scalar::from_bytes_mod_order_wide(
                &Sha512::digest([r, key, digest].concat()).into(),
            );
            (digest, ed25519_dalek::Signature::from_components(r, (k * secret).to_bytes()))
        };
        let mut signed = (0..=255).map(|byte| sign([byte; 32]));
        let (digest, lax) =
            signed.find(|(digest, it)| verifier.0.verify(digest, it).is_ok()).unwrap();
        assert!(verifier.0.verify_strict(&digest, &lax).is_err());
        assert!(!verifier.verifies(&Hash(digest), &Signature(lax.to_bytes())));
    }
}
