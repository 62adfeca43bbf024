//! The bridge, the chat and the server each go away, and the game loses nothing.

use rollbook_bridge::chat::Request;
use rollbook_client::{Link, Play, Role, Update};

use crate::chat::{Chat, HOST, PUSHING, button, request, says, text, until};

const VOTING: &str = "follow-the-leader first_leader=vote";

async fn until_paused(chat: &Chat, table: &Link, is_paused: bool) {
    let look = async || (chat.view(table).await.paused.is_some() == is_paused).then_some(());
    until(if is_paused { "it pauses" } else { "it resumes" }, look).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn a_crash_stops_the_clock_and_neither_loses_nor_repeats_anything() {
    let mut chat = Chat::start(PUSHING).await;
    let table = chat.open(&format!("{VOTING} turn=50m"), &["Ann", "Bob", "Cy"]).await;
    let mut browser = chat.visit(&table, Role::Own).await;
    let sent = browser.join("Fay").unwrap();
    browser.answer(sent).await.unwrap();
    chat.play(HOST, "start").await;
    says(&chat.hears("Waiting on").await, "<@Cy>, Fay");
    let bobs = button(&chat.hears_privately("Bob", "first Leader?").await, "Ann");
    let anns = Request { id: Some("event 1".into()), ..request("Ann", "vote Bob") };
    says(&chat.ask(anns.clone()).await, "Done: vote Bob");

    // The player in the browser stays connected, and the chat has not taken the narration.
    chat.is_open.send_replace(false);
    chat.play(HOST, "narrate Thunder.").await;
    chat.crash_bridge();
    until_paused(&chat, &table, true).await;
    chat.is_open.send_replace(true);
    chat.start_bridge();
    says(&chat.ask(anns).await, "That was played.");
    chat.play("Bob", &bobs).await;
    chat.hears("Thunder.").await;

    chat.events().connected(false);
    until_paused(&chat, &table, true).await;
    chat.events().connected(true);
    until_paused(&chat, &table, false).await;

    // A move that the server could not take outlasts the bridge too.
    chat.stop_server().await;
    says(&chat.tell("Cy", "vote Ann").await, "will be sent when it is back");
    chat.crash_bridge();
    chat.start_server().await;
    chat.start_bridge();
    chat.hears_privately("Cy", "Done: vote Ann").await;
    let mut browser = chat.visit(&table, Role::Own).await;
    let sent = browser.act(Play::words("vote Ann")).unwrap();
    browser.answer(sent).await.unwrap();
    says(&chat.hears("Ann gets 3 votes").await, "Bob gets 1 vote, from Ann");

    // The host's own pause is not the bridge's to end.
    chat.play(HOST, "pause").await;
    chat.hears("The host pauses the game.").await;
    chat.crash_bridge();
    chat.start_bridge();
    says(&chat.tell("Bob", "me").await, "The game is paused.");
    chat.play(HOST, "abort").await;
    chat.hears("aborts").await;
    let told = Vec::from_iter(chat.channel().iter().map(text)).join("\n");
    for once in ["Sign-up is open", "The game starts", "Thunder.", "Ann gets 3", "host pauses"] {
        assert_eq!(told.matches(once).count(), 1, "{once} in {told}");
    }
    let report = chat.audit(&table).await;
    assert_eq!(report.timeouts, 0);
    assert_eq!(
        Vec::from_iter(report.bridged.iter().map(|it| it.as_str())),
        ["Ann", "Bob", "Cy", "Host"]
    );
    let (mut spectator, mut votes) = (chat.visit(&table, Role::Spectator).await, 0);
    while let Some(update) = spectator.try_next() {
        if let Update::Entry(entry) = update {
            votes += entry.lines.iter().filter(|it| it.line.text.contains("has voted")).count();
        }
    }
    assert_eq!(votes, 4);
}

#[tokio::test(flavor = "multi_thread")]
async fn open_prompts_are_sent_again_after_a_lost_connection() {
    let chat = Chat::start(PUSHING).await;
    let table = chat.open(&format!("{VOTING} turn=50m"), &["Ann", "Bob", "Cy"]).await;
    chat.play(HOST, "start").await;
    says(&chat.tell("Ann", "me").await, "first Leader?");
    chat.events().connected(false);
    until_paused(&chat, &table, true).await;
    let before = chat.private("Ann").len();
    chat.events().connected(true);
    let again = async || chat.private("Ann").get(before).cloned();
    says(&until("Ann is asked again", again).await, "first Leader?");
}

#[tokio::test(flavor = "multi_thread")]
async fn a_prompt_that_is_late_is_given_more_time() {
    let chat = Chat::start(PUSHING).await;
    let table = chat.open(&format!("{VOTING} turn=10s"), &["Ann", "Bob", "Cy"]).await;
    chat.hears("Sign-up is open").await;
    chat.is_open.send_replace(false);
    chat.play(HOST, "start").await;
    let is_extended = async || {
        let timer = chat.view(&table).await.timer;
        timer.deadline.filter(|deadline| deadline - timer.began > 10_000)
    };
    until("the deadline moves", is_extended).await;
    chat.is_open.send_replace(true);
    chat.hears("Waiting on").await;
    assert!(!chat.all_public_text().contains("extends"));
}

#[tokio::test(flavor = "multi_thread")]
async fn the_bridge_witnesses_its_tables_across_a_crash() {
    let mut chat = Chat::start(PUSHING).await;
    chat.crash_bridge();
    chat.witness = true;
    chat.start_bridge();
    let table = chat.open("high-roll turn=50m", &["Ann", "Bob"]).await;
    chat.play(HOST, "start").await;
    chat.hears_privately("Ann", "Throw.").await;
    chat.play("Ann", "throw").await;
    let is_released = async || chat.view(&table).await.hold.is_none().then_some(());
    until("the throw is made", is_released).await;
    chat.crash_bridge();
    chat.start_bridge();
    chat.play("Bob", "throw").await;
    chat.hears("Standings").await;
    let report = chat.audit(&table).await;
    assert_eq!((report.witnessed_rolls, report.open_rolls), (2, 2));
}
