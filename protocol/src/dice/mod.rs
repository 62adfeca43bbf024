//! How every roll follows from the seed, the players' entropy and any witnesses' shares.

pub(crate) mod notation;
mod seeded;

pub use seeded::{Stream, commitment, key, pool, promise};

use crate::Hash;
use crate::record::bytes::hash;

/// How a table's dice are made.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Scheme {
    Seeded,
    Witnessed,
}

impl Scheme {
    /// What keys an entry's streams beside the server's secret.
    pub fn pool_for(self, pool: &Hash, shares: &[Hash]) -> Hash {
        match self {
            Self::Seeded => *pool,
            Self::Witnessed => blend(pool, shares),
        }
    }
}

/// What stands for the pool in scheme 2. `shares` are those that the entry releases, if any.
pub fn blend(pool: &Hash, shares: &[Hash]) -> Hash {
    let joined: Vec<u8> = shares.iter().flat_map(|share| share.0).collect();
    hash("blend", &[&pool.0, &joined])
}
