//! Rollbook's client: play, host and watch a table, checking everything that its server says.
//!
//! A [`Session`] follows one table. It keeps its credentials and receipts in a [`Home`], signs
//! what it sends, reconnects by itself and never acts twice. A [`Connection`] is the bare socket.
//!
//! ```no_run
//! use rollbook_client::{Home, Play, Role, Session, Update};
//! use rollbook_protocol::game::Games;
//!
//! # async fn example() -> Result<(), Box<dyn std::error::Error>> {
//! let (home, server) = (Home::open("ann")?, "localhost:7655".parse()?);
//! let table = "7Q2MX9KD4B".parse()?;
//! let mut session = Session::open(&home, &Games::stock(), &server, table, Role::Own).await?;
//! let sent = session.join("Ann")?;
//! session.answer(sent).await?;
//! loop {
//!     match session.next().await? {
//!         Update::Entry(entry) => entry.lines.iter().for_each(|l| println!("{}", l.line.text)),
//!         Update::View if session.view().you.as_ref().is_some_and(|you| you.your_move) => {
//!             let first = session.view().moves(1).concat();
//!             let sent = session.act(Play::words(first))?;
//!             session.answer(sent).await?;
//!         }
//!         Update::Over => break,
//!         _ => {}
//!     }
//! }
//! session.close().await?;
//! # Ok(())
//! # }
//! ```

mod address;
pub mod cli;
mod connection;
mod credentials;
mod error;
mod home;
mod random;
mod session;
mod story;
mod tui;
mod ui;

#[doc(hidden)]
pub use address::RoomLink;
pub use address::{Link, ServerUrl};
pub use connection::{Connection, Encoding};
pub use credentials::Credentials;
pub use error::Error;
pub use home::{Home, KnownTable};
#[doc(hidden)]
pub use session::{Follower, Listener, PrivateView, RoomClient, Seat};
pub use session::{Play, Role, Session, Update};
pub use story::{Entry, StoryLine};
