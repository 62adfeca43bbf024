//! Who may sit where, and what a game comes to.

use rollbook_protocol::audit::Verdict;
use rollbook_protocol::room::Action;
use rollbook_protocol::wire::RoomAsk;
use rollbook_tests::{Identity, Visitor};

use crate::{Club, club, refused, says, standings};

#[tokio::test]
async fn games_add_up_across_kills_and_over_both_encodings() {
    let Club { mut server, mut visitor, room, ann, bob } = club(&[]).await;
    let first = visitor.duel(room, &ann, &bob).await;
    let tables = visitor.view(room).await.unwrap().tables;
    assert_eq!((tables.len(), tables[0].table, tables[0].waiting_on.len()), (1, first.table, 2));

    server.restart();
    let mut visitor = Visitor::connect(server.url(), true).await;
    visitor.command(first, "kick Bob").await.unwrap();
    server.restart();
    let mut visitor = Visitor::connect(server.url(), true).await;
    assert_eq!(standings(&mut visitor, room).await, "Ann:1/1 Bob:0/1");

    let second = visitor.duel(room, &ann, &bob).await;
    visitor.command(second, "kick Bob").await.unwrap();
    assert_eq!(standings(&mut visitor, room).await, "Ann:2/2 Bob:0/2");
    let season = visitor.sign(room, &ann, &Action::NewSeason { name: None }).await.unwrap();
    for _ in 0..2 {
        visitor.ask(room, RoomAsk::Act(season.clone())).await.unwrap();
    }
    let view = visitor.view(room).await.unwrap();
    assert_eq!((view.season, view.games.total, view.tables.len()), (2, 0, 0));

    let page = reqwest::get(format!("{}/r/{room}", server.url())).await.unwrap();
    assert_eq!(page.status(), 200);
    let metrics = reqwest::get(format!("{}/metrics", server.url())).await.unwrap();
    says(metrics.text().await.unwrap(), "rollbook_rooms_loaded 1");
}

#[tokio::test]
async fn a_rooms_table_is_announced_and_seats_only_whom_the_room_allows() {
    let Club { server: _server, mut visitor, room, ann, bob } = club(&[]).await;
    let (eve, impostor) = (Identity::new("Eve"), Identity::new("Bob"));
    let mut open = ann.table_in(Some(room));
    refused(visitor.open(&ann, open.clone()).await, "has not announced");
    refused(visitor.host(room, &bob).await, "Only this room's hosts");
    visitor.act(room, &ann, Action::OpenTable { table: open.code() }).await.unwrap();
    open.key = Some(bob.key());
    refused(visitor.open(&bob, open.clone()).await, "the key that announced it");

    (open.key, open.setup.guests) = (Some(ann.key()), true);
    let open_to_guests = visitor.open(&ann, open).await.unwrap();
    refused(visitor.sit(impostor.at(open_to_guests.table)).await, "Bob is a member");
    refused(visitor.command(open_to_guests, "add-player bob").await, "Bob is a member");
    visitor.sit(eve.at(open_to_guests.table)).await.unwrap();

    let table = visitor.host(room, &ann).await.unwrap().table;
    for stranger in [&eve, &impostor] {
        refused(visitor.sit(stranger.at(table)).await, "for members");
    }
    visitor.sit(bob.at(table)).await.unwrap();
    refused(visitor.command(bob.at(table), "take-over").await, "Only an owner");
}

#[tokio::test]
async fn an_owner_cannot_take_over_from_a_host_who_is_there() {
    let Club { server, mut visitor, room, ann, bob } = club(&[]).await;
    let anybody = Action::Configure { name: None, by_invitation: None, anybody_hosts: Some(true) };
    visitor.act(room, &ann, anybody).await.unwrap();
    let mut bobs = Visitor::connect(server.url(), false).await;
    let host = bobs.host(room, &bob).await.unwrap();
    bobs.sit(host).await.unwrap();
    visitor.sit(ann.at(host.table)).await.unwrap();
    refused(visitor.command(ann.at(host.table), "take-over").await, "The host is here");

    // Once the host follows another table, only the table's own rule is left.
    let elsewhere = bobs.host(room, &bob).await.unwrap();
    bobs.sit(elsewhere).await.unwrap();
    refused(visitor.command(ann.at(host.table), "take-over").await, "has acted lately");
    visitor.command(host, "abort").await.unwrap();
    let report = visitor.audit(room).await;
    assert_eq!((report.verdict, report.games), (Verdict::Complete, 1));
}

#[tokio::test]
async fn anybody_can_witness_at_a_rooms_table_but_not_as_a_member_or_to_get_a_seat() {
    let Club { server: _server, mut visitor, room, ann, bob } = club(&[]).await;
    let (mut open, wit) = (ann.table_in(Some(room)), Identity::new("Wit"));
    open.setup.witnessed = true;
    visitor.act(room, &ann, Action::OpenTable { table: open.code() }).await.unwrap();
    let host = visitor.open(&ann, open).await.unwrap();
    let witness = wit.at(host.table);
    refused(visitor.enlist(Identity::new("bob").at(host.table)).await, "Bob is a member");
    visitor.enlist(witness).await.unwrap();
    refused(visitor.sit(witness).await, "for members");
    for seat in [host, bob.at(host.table)] {
        visitor.sit(seat).await.unwrap();
    }
    visitor.command(host, "start").await.unwrap();
    visitor.release(witness).await;
    visitor.command(host, "roll d6").await.unwrap();
    let row = visitor.view(room).await.unwrap().tables.remove(0);
    assert_eq!((row.witnessed, row.waiting_on.len()), (true, 0));
    assert_eq!(row.awaited_witnesses, ["Wit".parse().unwrap()]);

    visitor.release(witness).await;
    visitor.command(host, "kick Bob").await.unwrap();
    visitor.release(witness).await;
    assert_eq!(standings(&mut visitor, room).await, "Ann:1/1 Bob:0/1");
    assert_eq!(visitor.audit(room).await.verdict, Verdict::Complete);
}
