//! The real bridge and a real Rollbook server, with a mock of Discord.

mod club;
mod mock;
mod outages;
mod playing;
mod setting_up;
mod talking;
