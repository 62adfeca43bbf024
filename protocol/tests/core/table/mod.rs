//! What a table does, whatever its game.

mod bots;
mod clock;
mod hosting;
mod inputs;
mod leaving;
mod lobby;
mod placings;
mod posts;
mod proxies;
mod substitutes;
mod typing;
mod versions;
mod waiting;
mod witnessed;
