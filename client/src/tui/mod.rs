//! The full-screen terminal UI. It knows no game, only views and stories.
//!
//! [`live::Live`] and [`replay::Replay`] are pure: keys, updates and the time go in, and frames and
//! requests come out. Only [`run`] and [`terminal`] touch the world.

mod board;
mod chat;
mod desk;
mod editor;
mod help;
mod live;
mod paint;
mod panel;
mod picker;
mod replay;
mod run;
mod scene;
mod tale;
mod terminal;
#[cfg(test)]
mod tests;

pub(crate) use self::replay::Replay;
pub(crate) use self::run::{Stop, TableScreen, replay};
