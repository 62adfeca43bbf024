//! The record, the table and the audit, tested from outside. One binary keeps the build short.

mod audit;
mod dice;
mod docs;
mod fuzz;
mod hands;
mod night;
mod rolls;
mod room;
mod secrets;
mod table;
mod witness;
