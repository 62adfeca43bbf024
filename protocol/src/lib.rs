//! Rollbook without any input or output: the record, the dice, tables, games, the audit and the
//! wire messages.
//!
//! - To write a game, see [`game`] and [`testing`].
//! - To write a client, see [`wire`], [`view`] and [`record`].
//! - To check a game, see [`transcript`] and [`audit`].
//!
//! Items hidden from this documentation serve Rollbook's own crates, and may change in any release.

// Each part imports only from those below it.
pub mod testing;

mod sim;

#[doc(hidden)]
pub mod witness;

pub mod audit;
pub mod wire;

pub mod transcript;

mod present;

#[doc(hidden)]
pub mod room;

mod stock;

#[doc(hidden)]
pub mod table;

pub mod game;

pub mod dice;

pub mod record;

#[doc(hidden)]
pub mod text;

pub mod limits;

#[doc(hidden)]
pub use present::room_view;
pub use present::story::Line;
pub use present::view;
#[doc(hidden)]
pub use present::{rolls, story, summary};
pub use record::bytes::{
    BadHex, Blob, Entropy, Hash, InputId, PublicKey, Salt, SecretKey, Seed, Signature, Token,
};
#[doc(hidden)]
pub use record::codec;
pub use record::name::{Name, RoomCode, TableCode};
pub use record::refusal::{Refusal, RefusalKind};
pub use record::seat::{MemberId, Names, PerSeat, SeatId, SeatSet, Seats};
#[doc(hidden)]
pub use sim::{sandbox, simulate};
#[doc(hidden)]
pub use table::replica;
