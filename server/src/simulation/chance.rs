//! Seeded choices that several parts can share.

use std::sync::{Arc, Mutex};

use rollbook_protocol::Hash;
use rollbook_protocol::game::Bot;
use rollbook_protocol::record::entry_hash;

use crate::locks::lock;
use crate::random::Random;

#[derive(Clone)]
pub(super) struct Chance(Arc<Mutex<Bot>>);

impl Chance {
    pub fn new(seed: u64) -> Self {
        Self(Arc::new(Mutex::new(Bot::new(entry_hash(&Hash::ZERO, &seed.to_be_bytes())))))
    }

    pub fn below(&self, n: usize) -> usize {
        lock(&self.0).below(n)
    }

    pub fn one_in(&self, n: usize) -> bool {
        self.below(n) == 0
    }

    pub fn pick<T: Copy>(&self, among: &[T]) -> T {
        among[self.below(among.len())]
    }

    pub fn bytes<const N: usize>(&self) -> [u8; N] {
        std::array::from_fn(|_| self.below(256) as u8)
    }

    pub fn random(&self) -> Random {
        let chance = self.clone();
        Random(Arc::new(move |bytes| bytes.fill_with(|| chance.below(256) as u8)))
    }
}
