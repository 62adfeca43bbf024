//! The server's side of rooms, with the real binary and signed requests.

mod limits;
mod playing;
mod upkeep;

use std::fmt::Debug;

use rollbook_protocol::{Refusal, RoomCode};
use rollbook_tests::{Identity, Server, Visitor};

/// A room that Ann owns, and that she and Bob have joined.
struct Club {
    server: Server,
    visitor: Visitor,
    room: RoomCode,
    ann: Identity,
    bob: Identity,
}

async fn club(flags: &[&str]) -> Club {
    let (server, ann, bob) =
        (Server::start_with(flags), Identity::new("Ann"), Identity::new("Bob"));
    let mut visitor = Visitor::connect(server.url(), false).await;
    let room = visitor.found(&ann, "Dice Club").await.unwrap();
    for member in [&ann, &bob] {
        visitor.join(room, member).await.unwrap();
    }
    Club { server, visitor, room, ann, bob }
}

/// Each as name:wins/games.
async fn standings(visitor: &mut Visitor, room: RoomCode) -> String {
    let rows = visitor.view(room).await.unwrap().standings.rows.into_iter();
    Vec::from_iter(rows.map(|row| format!("{}:{}/{}", row.name, row.score.wins, row.score.games)))
        .join(" ")
}

#[track_caller]
fn refused<T>(answer: Result<T, Refusal>, why: &str) {
    says(answer.err().expect("a refusal"), why);
}

#[track_caller]
fn says(said: impl Debug, text: &str) {
    assert!(format!("{said:?}").contains(text), "{said:?}");
}
