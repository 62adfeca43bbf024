//! Plays Rollbook games in a chat. This library serves the `rollbook-bridge` program and its
//! tests, and can change in any release.
#![doc(hidden)]

// Each part imports only from those below it.
pub mod cli;
pub mod config;

pub mod discord;
pub mod showdown;

mod desk;
mod table;
mod wording;

mod rematch;
mod room;

mod context;
mod store;

mod keys;

pub mod chat;
pub mod secret;

pub use context::{Channel, Settings};
pub use desk::Core;
