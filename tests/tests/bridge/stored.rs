//! A bridge's data folder as an earlier format stored it, with its server's.

use std::process::Command;

use rollbook_tests::Stored;

use crate::chat::{Chat, HOST, PUSHING, says};

#[tokio::test(flavor = "multi_thread")]
#[ignore = "tests/stored/record runs it"]
async fn record_a_game_with_a_move_on_its_way() {
    let mut chat = Chat::start(PUSHING).await;
    chat.open("follow-the-leader first_leader=vote turn=30d", &["Ann", "Bob", "Cy"]).await;
    chat.play(HOST, "start").await;
    chat.play("Ann", "vote Bob").await;
    chat.hears("Waiting on").await;
    chat.stop_server().await;
    says(&chat.tell("Cy", "vote Bob").await, "will be sent when it is back");
    chat.crash_bridge();
    let out = std::env::var_os("STORED_CHAT").expect("STORED_CHAT names the new folder");
    assert!(
        Command::new("cp").arg("-R").arg(chat.folder.path()).arg(out).status().unwrap().success()
    );
}

#[tokio::test(flavor = "multi_thread")]
async fn a_stored_bridge_keeps_its_seats_its_room_and_its_waiting_move() {
    // Release 1 had no bridge.
    let formats = &Stored::all()[1..];
    assert!(!formats.is_empty());
    for stored in formats {
        let folder = tempfile::tempdir().unwrap();
        for part in ["server", "bridge"] {
            stored.copy(&format!("chat/{part}"), &folder.path().join(part));
        }
        let chat = Chat::start_in(folder, PUSHING).await;
        chat.hears_privately("Cy", "Done: vote Bob").await;
        chat.play("Bob", "vote Ann").await;
        chat.hears("Bob gets 2 votes").await;
        chat.play(HOST, "abort").await;
        chat.hears("aborts").await;
        says(&chat.tell(HOST, "rematch").await, "You are the host");
        says(&chat.tell("Ann", "join").await, "You are in, as Ann.");
    }
}
