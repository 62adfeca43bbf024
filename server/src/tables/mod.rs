//! The tables in memory: a runner for each, and the way from a table's code to it.

mod registry;
mod rematch;
mod request;
mod retention;
mod runner;
mod upkeep;
mod webhooks;

pub(crate) use registry::Tables;
pub(crate) use request::{Acted, Request, Sent, Snapshot, Subscriber, interrupted, not_found};
