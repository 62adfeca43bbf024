//! The server as a script sees it: bare JSON over real sockets.

mod chat;
mod hosting;
mod notices;
mod script;
mod secrecy;
mod subscribing;
