//! What a table does, whatever its game.

mod clock;
mod hosting;
mod inputs;
mod lobby;
mod substitutes;
mod typing;
