//! Rooms under the operator's commands.

use std::fs;
use std::path::Path;

use rollbook_protocol::audit::Verdict;
use rollbook_protocol::wire::RoomNotice;
use rollbook_tests::{Output, Running, Server, Visitor, command, wait_until};

use crate::{Club, club, refused, says, standings};

fn admin(data: &Path, words: &[&str]) -> Output {
    Running::spawn(command("rollbook-server").args(words).arg("--data").arg(data)).wait()
}

/// A server on a copy of a stopped one's data, less the last key that begins like this.
fn without_last(server: &Server, prefix: &str) -> Server {
    let db =
        sled::Config::new().path(server.data().join("sled")).flush_every_ms(None).open().unwrap();
    let (last, _) = db.scan_prefix(prefix).next_back().unwrap().unwrap();
    db.remove(last).unwrap();
    db.flush().unwrap();
    // sled frees its lock only some time after it is dropped.
    Server::start_on(|data| {
        Running::spawn(std::process::Command::new("cp").arg("-RT").args([&server.data(), data]))
            .wait()
            .ok();
    })
}

#[tokio::test]
async fn a_room_moves_house_with_its_running_game_and_its_settings() {
    let Club { server, mut visitor, room, ann, bob } = club(&[]).await;
    visitor.notify(room, &bob, RoomNotice::Mention(Some("<@4242>".into()))).await.unwrap();
    let (finished, running) =
        (visitor.duel(room, &ann, &bob).await, visitor.duel(room, &ann, &bob).await);
    visitor.command(finished, "kick Bob").await.unwrap();
    assert_eq!(standings(&mut visitor, room).await, "Ann:1/1 Bob:0/1");
    assert_eq!(fs::read_to_string(server.data().join("FORMAT")).unwrap(), "rollbook data 2\n");

    let scratch = tempfile::tempdir().unwrap();
    let [moving, later] =
        ["moving", "later"].map(|name| scratch.path().join(name).display().to_string());
    admin(&server.data(), &["backup", &moving, "--retire"]).ok().says("2 tables and 1 room");
    let moved =
        Server::start_on(|data| drop(admin(data, &["restore", &moving]).ok().says("go on")));
    let mut visitor = Visitor::connect(moved.url(), false).await;
    visitor.command(running, "kick Bob").await.unwrap();
    assert_eq!(standings(&mut visitor, room).await, "Ann:2/2 Bob:0/2");
    assert_eq!(visitor.audit(room).await.verdict, Verdict::Complete);
    admin(&moved.data(), &["check"]).ok().says("2 tables and 1 room");
    admin(&moved.data(), &["backup", &later]).ok();
    let text = fs::read_to_string(later).unwrap();
    assert!(
        text.starts_with(r#"{"rollbook_backup":2,"#) && text.contains(r#"{"mention":[1,"4242"]}"#)
    );

    // Restored again, it ends the running game, which then counts for nothing.
    let copy =
        Server::start_on(|data| drop(admin(data, &["restore", &moving]).ok().says("ended 1")));
    let mut visitor = Visitor::connect(copy.url(), false).await;
    assert_eq!(standings(&mut visitor, room).await, "Ann:1/1 Bob:0/1");
    assert_eq!(visitor.audit(room).await.games, 2);
}

#[tokio::test]
async fn a_deleted_game_shows_in_the_audit_and_a_deleted_room_is_gone() {
    let Club { mut server, mut visitor, room, ann, bob } = club(&[]).await;
    let (finished, running) =
        (visitor.duel(room, &ann, &bob).await, visitor.duel(room, &ann, &bob).await);
    visitor.command(finished, "kick Bob").await.unwrap();
    assert_eq!(visitor.view(room).await.unwrap().tables.len(), 1);
    for table in [finished.table, running.table] {
        admin(&server.data(), &["delete", &table.to_string()]).ok();
    }
    assert_eq!(Visitor::connect(server.url(), false).await.view(room).await.unwrap().tables, []);

    server.kill();
    let salvaged = Server::start_on(|new| {
        admin(&server.data(), &["salvage", new.to_str().unwrap()])
            .ok()
            .says("1 room")
            .says("has lost game");
    });
    server.restart();
    for server in [&server, &salvaged] {
        let report = Visitor::connect(server.url(), false).await.audit(room).await;
        says(report.verdict, &format!("no longer has game {}", finished.table));
        assert_eq!((report.open_tables.len(), report.standings[0].score.wins), (0, 1));
    }

    admin(&server.data(), &["delete", &format!("{}/r/{room}", server.url())])
        .ok()
        .says("Deleted room");
    refused(Visitor::connect(server.url(), false).await.view(room).await, "There is no room");
    admin(&server.data(), &["check"]).ok().says("0 tables.");
}

#[tokio::test]
async fn retention_keeps_a_rooms_games_longer_for_as_long_as_the_room_is_there() {
    let Club { server, mut visitor, room, ann, bob } =
        club(&["--keep-finished=1s", "--keep-room-games=1day"]).await;
    let kept = visitor.duel(room, &ann, &bob).await;
    visitor.command(kept, "kick Bob").await.unwrap();
    let younger = visitor.open(&ann, ann.table_in(None)).await.unwrap();
    visitor.command(younger, "abort").await.unwrap();
    let wait_for_expiry = |table| {
        let is_gone =
            || server.person().run(&format!("status {table}")).stderr.contains("no table");
        wait_until("it has expired", || is_gone().then_some(()));
    };
    wait_for_expiry(younger.table);
    let report = Visitor::connect(server.url(), false).await.audit(room).await;
    assert_eq!((report.verdict, report.games), (Verdict::Complete, 1));
    admin(&server.data(), &["delete", &room.to_string()]).ok();
    wait_for_expiry(kept.table);
}

#[tokio::test]
async fn a_room_that_has_lost_its_last_entry_is_named_and_salvaged_up_to_there() {
    let Club { mut server, mut visitor, room, bob, .. } = club(&[]).await;
    let sound = visitor.found(&bob, "Another").await.unwrap();
    server.kill();
    let mut damaged = without_last(&server, &format!("q{room}"));

    let mut visitor = Visitor::connect(damaged.url(), false).await;
    refused(visitor.view(room).await, "is damaged");
    visitor.view(sound).await.unwrap();
    let (named, file) = (format!("Room {room} is damaged"), server.data().with_file_name("backup"));
    admin(&damaged.data(), &["check"]).exits(1).says(&named).says("entry 2 is missing");
    admin(&damaged.data(), &["backup", file.to_str().unwrap()])
        .exits(1)
        .says(&named)
        .says("lacks 1 room");
    let restored = server.data().with_file_name("restored");
    admin(&restored, &["restore", file.to_str().unwrap()])
        .exits(1)
        .says("Restored 1 room")
        .says(&named);

    damaged.kill();
    let salvaged = Server::start_on(|new| {
        admin(&damaged.data(), &["salvage", new.to_str().unwrap()])
            .exits(1)
            .says("it ends after entry 1");
    });
    let mut visitor = Visitor::connect(salvaged.url(), false).await;
    visitor.join(room, &bob).await.unwrap();
    assert_eq!(visitor.audit(room).await.verdict, Verdict::Complete);
}

#[tokio::test]
async fn the_part_of_a_game_that_a_salvage_leaves_does_not_fail_its_rooms_audit() {
    let Club { mut server, mut visitor, room, ann, bob } = club(&[]).await;
    let game = visitor.duel(room, &ann, &bob).await;
    visitor.command(game, "kick Bob").await.unwrap();
    assert_eq!(standings(&mut visitor, room).await, "Ann:1/1 Bob:0/1");
    server.kill();
    let mut damaged = without_last(&server, &format!("e{}", game.table));
    damaged.kill();
    let salvaged = Server::start_on(|new| {
        admin(&damaged.data(), &["salvage", new.to_str().unwrap()]).exits(1).says("has lost game");
    });
    let auditor = salvaged.person();
    auditor.run(&format!("room export {room} -o club")).exits(3).says("It has only a part");
    auditor.run("room audit club").exits(3).says(&format!("no longer has game {}", game.table));
}
