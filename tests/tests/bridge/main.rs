//! The bridge's core, between a real server and a chat that exists only here.

mod chat;
mod games;
mod people;
mod setting_up;
mod stored;
mod trouble;
