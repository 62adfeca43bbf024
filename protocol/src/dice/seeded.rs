//! Scheme 1: every roll follows from the seed and the players' entropy.

use rand_chacha::ChaCha20Rng;
use rand_chacha::rand_core::{RngCore, SeedableRng};

use crate::record::bytes::hash;
use crate::{Entropy, Hash, Seed};

pub fn commitment(seed: &Seed) -> Hash {
    hash("seed", &[&seed.0])
}

pub fn pool(commitment: &Hash, entropy: &[Entropy]) -> Hash {
    let joined: Vec<u8> = entropy.iter().flat_map(|share| share.0).collect();
    hash("pool", &[&commitment.0, &joined])
}

/// The key of the `n`th entry that holds an open roll.
pub fn key(seed: &Seed, n: u64) -> Hash {
    hash("key", &[&seed.0, &n.to_be_bytes()])
}

pub fn promise(key: &Hash) -> Hash {
    hash("promise", &[&key.0])
}

/// A source of draws.
#[derive(Clone, Debug)]
pub struct Stream(ChaCha20Rng);

impl Stream {
    /// All the open rolls of one entry.
    pub fn open(key: &Hash, pool: &Hash) -> Self {
        Self::from_hash(hash("open", &[&key.0, &pool.0]))
    }

    /// Secret roll `m`.
    pub fn secret(seed: &Seed, m: u64, pool: &Hash) -> Self {
        Self::from_hash(hash("secret", &[&seed.0, &m.to_be_bytes(), &pool.0]))
    }

    /// Free roll `f`.
    pub fn free(seed: &Seed, f: u64, pool: &Hash) -> Self {
        Self::from_hash(hash("free", &[&seed.0, &f.to_be_bytes(), &pool.0]))
    }

    pub fn from_hash(hash: Hash) -> Self {
        Self(ChaCha20Rng::from_seed(hash.0))
    }

    /// Uniform on `low..=high`. An empty range gives `low`.
    pub fn draw(&mut self, low: u32, high: u32) -> u32 {
        const WORDS: u64 = 1 << 32;
        let span = u64::from(high.saturating_sub(low)) + 1;
        loop {
            let word = u64::from(self.0.next_u32());
            if word < WORDS - WORDS % span {
                return low + (word % span) as u32;
            }
        }
    }
}
