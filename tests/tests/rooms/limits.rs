//! The limits on rooms.

use rollbook_protocol::room::Action;
use rollbook_protocol::room_view::RoomQuery;
use rollbook_protocol::wire::RoomAsk;
use rollbook_tests::{Identity, Server, Visitor};

use crate::{Club, club, refused};

#[tokio::test]
async fn founding_is_limited() {
    for (flag, why) in
        [("--max-rooms=1", "limit of 1 rooms"), ("--rooms-per-day=1", "1 new rooms a day")]
    {
        let mut club = club(&[flag]).await;
        refused(club.visitor.found(&club.bob, "Another").await, why);
    }
    let server = Server::start_with(&["--create-key=sesame"]);
    let mut visitor = Visitor::connect(server.url(), true).await;
    refused(visitor.found(&Identity::new("Ann"), "Club").await, "creation key to create a room");
}

#[tokio::test]
async fn a_log_is_limited_and_its_owners_have_more_room() {
    let limits = [
        ("--max-room-bytes=3000", "limit of 3000 bytes"),
        ("--room-bytes-per-hour=3000", "bytes in rooms"),
    ];
    for (flag, why) in limits {
        let Club { server: _server, mut visitor, room, ann, bob } = club(&[flag]).await;
        let mut renamed = Ok(());
        for number in 0..10 {
            let name = format!("Bob {number}").parse().unwrap();
            renamed = visitor.act(room, &bob, Action::Rename { name }).await;
        }
        refused(renamed, why);
        let by_owner = visitor.act(room, &ann, Action::Uninvite).await;
        assert_eq!(by_owner.is_ok(), flag.starts_with("--max"));
    }
}

#[tokio::test]
async fn a_guesser_learns_nothing_and_a_member_at_the_same_address_goes_on() {
    let Club { server: _server, mut visitor, room, bob, .. } =
        club(&["--guesses-per-minute=1"]).await;
    let wrong = "0123456789".parse().unwrap();
    refused(visitor.view(wrong).await, "There is no room");
    for code in [wrong, room] {
        refused(visitor.view(code).await, "wrong codes");
    }
    let own = RoomQuery { key: Some(bob.key()), ..RoomQuery::default() };
    visitor.ask(room, RoomAsk::View(own)).await.unwrap();
}
