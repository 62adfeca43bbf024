//! Tools for testing a game: a table with scripted dice, and the conformance suite.

mod conformance;
mod rig;
mod script;

pub use conformance::conformance;
pub use rig::Rig;
pub(crate) use script::Script;
