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
mod connection;
mod frame;
mod gate;
mod http;
mod hub;
mod limits;
mod metrics;
mod notices;
mod outlet;
mod random;
mod runner;
mod server;
#[cfg(test)]
mod simulation;
mod store;

pub use cli::main;
pub use config::Config;
pub use limits::Limits;
pub use server::{Server, StartError};

/// Every lock here guards data that is whole between statements, so a panic poisons nothing.
fn lock<T: ?Sized>(mutex: &std::sync::Mutex<T>) -> std::sync::MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(std::sync::PoisonError::into_inner)
}

#[allow(deprecated, reason = "ring lacks post-quantum key exchange, but is simple to build")]
fn cryptography() -> std::sync::Arc<rustls::crypto::CryptoProvider> {
    rustls::crypto::ring::default_provider().into()
}
