//! A pack of tributes on the run from a Swarm, on the mechanic by aya. It is all of the Swarm game,
//! and can break into a Hunger Games.
//!
//! A game keeps a [`Pack`], folds the chase's events into it, and plays it through a [`Turn`].

pub(super) mod attack_table;
pub(super) mod bot;
pub(super) mod check;
pub(super) mod event;
pub(super) mod narrate;
mod pack;
pub(super) mod play;
pub(super) mod round;
mod setup;
pub(super) mod show;
pub(super) mod trial;
mod turn;

pub(super) use pack::{Cause, Exit, Pack};
pub(super) use setup::Setup;
pub(super) use turn::{Chased, Turn};
