//! Where seeds, keys and salts come from.

use std::sync::Arc;

type Fill = dyn Fn(&mut [u8]) + Send + Sync;

/// The operating system's randomness, or a simulation's.
#[derive(Clone)]
pub(crate) struct Random(pub Arc<Fill>);

impl Random {
    pub fn system() -> Self {
        Self(Arc::new(|bytes| {
            getrandom::fill(bytes).expect("the operating system gives random bytes")
        }))
    }

    pub fn bytes<const N: usize>(&self) -> [u8; N] {
        let mut bytes = [0; N];
        (self.0)(&mut bytes);
        bytes
    }
}
