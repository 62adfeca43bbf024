//! Showing a table, and reading what people type: all that may improve without changing a replay.

pub(crate) mod chat;
mod placings;
pub mod rolls;
pub mod room_view;
pub mod story;
pub mod summary;
pub mod view;
mod viewing;
pub(crate) mod words;
