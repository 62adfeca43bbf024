//! The server as a script sees it: bare JSON over real sockets.

mod chat;
mod compact;
mod holds;
mod hosting;
mod notices;
mod page;
mod script;
mod secrecy;
mod size_limit;
mod subscribing;
mod versions;
