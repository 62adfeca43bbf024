//! The bridge on a real Pokémon Showdown server, which `tests/bridges/run` installs.

mod bridge;
mod guards;
mod playing;
mod service;
mod table;
mod user;
