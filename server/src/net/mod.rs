//! What comes in over the network: HTTP, clients' WebSockets, and other nodes' calls.

pub(crate) mod connection;
pub(crate) mod http;
mod peers;
