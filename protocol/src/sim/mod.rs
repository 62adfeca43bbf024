//! Whole tables played in memory.

pub mod sandbox;
pub mod simulate;
