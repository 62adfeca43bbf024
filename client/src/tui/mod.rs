//! The full-screen terminal UI. It knows no game, only views and stories.
//!
//! [`live::LiveTable`] and [`replay::Replay`] are pure: keys, updates and the time go in, and frames and
//! requests come out. Only [`run`] and [`terminal`] touch the world.

mod board;
mod chat;
mod choices;
mod composer;
mod dice;
mod editor;
mod help;
mod live;
mod markdown;
mod paced_story;
mod paint;
mod panel;
mod picker;
mod replay;
mod run;
mod scene;
mod terminal;
#[cfg(test)]
mod tests;

pub(crate) use self::replay::Replay;
pub(crate) use self::run::{ScreenError, Stop, TableScreen, replay};
