//! Rollbook without any input or output: the record, the dice, tables, games, the audit and the
//! wire messages.
//!
//! - To write a game, see [`game`] and [`testing`].
//! - To write a client, see [`wire`], [`view`] and [`record`].
//! - To check a game, see [`transcript`] and [`audit`].
//!
//! Items hidden from this documentation serve Rollbook's own crates, and may change in any release.

pub mod audit;
mod bytes;
#[doc(hidden)]
pub mod codec;
pub mod dice;
pub mod game;
mod games;
pub mod limits;
mod name;
mod readable;
pub mod record;
mod refusal;
#[doc(hidden)]
pub mod replica;
#[doc(hidden)]
pub mod sandbox;
mod seat;
#[doc(hidden)]
pub mod simulate;
#[doc(hidden)]
pub mod story;
#[doc(hidden)]
pub mod summary;
#[doc(hidden)]
pub mod table;
pub mod testing;
#[doc(hidden)]
pub mod text;
pub mod transcript;
pub mod view;
pub mod wire;
mod words;

pub use bytes::{
    BadHex, Blob, Entropy, Hash, InputId, PublicKey, Salt, SecretKey, Seed, Signature, Token,
};
pub use name::{Name, TableCode};
pub use refusal::{Refusal, RefusalKind};
pub use seat::{MemberId, Names, PerSeat, SeatId, SeatSet, Seats};
pub use story::Line;
