//! The Rollbook server: storage, running tables, WebSocket and HTTP. It knows no game's rules.
//!
//! A server with one more game is a `main` of one line:
//!
//! ```no_run
//! # use rollbook_protocol::game::Games;
//! fn main() -> std::process::ExitCode {
//!     rollbook_server::main(Games::stock() /* .with::<MyGame>() */)
//! }
//! ```

mod admin;
mod cli;
mod clock;
mod cluster;
mod config;
mod cryptography;
mod hub;
mod limits;
mod locks;
mod metrics;
mod net;
mod notices;
mod random;
mod rooms;
mod server;
mod services;
#[cfg(test)]
mod simulation;
mod socket;
mod store;
mod tables;

pub use cli::main;
pub use config::Config;
pub use limits::Limits;
pub use server::{Server, StartError};
