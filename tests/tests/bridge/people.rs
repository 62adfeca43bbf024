//! Who may do what, and who hears what.

use rollbook_bridge::chat::{Account, Request};
use rollbook_client::{Play, Role};
use rollbook_protocol::view::Phase;
use rollbook_protocol::wire::Channel;

use crate::chat::{Chat, DEPUTY, HOST, PUSHING, button, buttons, request, says, text, until};

const VOTING: &str = "follow-the-leader turn=50m first_leader=vote";

fn in_public(name: &str, words: &str) -> Request {
    Request { is_public: true, ..request(name, words) }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_seat_belongs_to_an_account_and_not_to_a_name() {
    let chat = Chat::start(PUSHING).await;
    let table = chat.open(VOTING, &["Ann", "Bob"]).await;
    let called = |id: &str, name: &str, words| Request {
        account: Account { id: id.into(), name: name.into() },
        ..request(id, words)
    };
    says(&chat.ask(called("impostor", "Ａnn", "leave")).await, "You have no seat");
    says(&chat.ask(called("impostor", "Ａnn", "join")).await, "You are in, as Ａnn 2.");
    says(&chat.ask(called("Ann", "Bob", "join")).await, "You are in, as Ann.");
    let passing = chat.ask(Request { is_registered: false, ..request("Ann", "link") }).await;
    says(&passing, "Register yours");
    assert!(!text(&passing).contains("#seat"));
    assert_eq!(chat.view(&table).await.players().count(), 3);

    chat.play(HOST, "start").await;
    let own = chat.link_of("Bob").await.credentials.unwrap();
    let mut browser = chat.visit(&table, Role::Holder(own)).await;
    let sent = browser.act(Play::words("vote Ann")).unwrap();
    browser.answer(sent).await.unwrap();
    chat.hears_privately("Bob", "Bob secretly votes for Ann.").await;
    let ann = browser.view().table.find_member("Ann").unwrap().id;
    let sent = browser.say(Channel::Private(ann), "psst").unwrap();
    browser.answer(sent).await.unwrap();
    chat.hears_privately("Ann", "Bob, to you: psst").await;
    assert!(!chat.all_public_text().contains("psst") && !chat.all_public_text().contains("#seat"));
}

#[tokio::test(flavor = "multi_thread")]
async fn nobody_reaches_a_table_from_outside_its_channel() {
    let chat = Chat::start(PUSHING).await;
    let table = chat.open(VOTING, &["Ann"]).await;
    let outside = |words: &str| Request {
        channel: None,
        kept_from: vec!["games".into()],
        ..request("Eve", words)
    };
    says(&chat.ask(outside("join")).await, "No game is open here");
    says(&chat.ask(outside(&format!("@{} join", table.table))).await, "another channel");
    assert_eq!(chat.view(&table).await.players().count(), 1);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_players_posts_do_not_flood_the_channel() {
    let chat = Chat::start(PUSHING).await;
    chat.open("freeform pace=manual", &["Ann"]).await;
    chat.play(HOST, "start").await;
    chat.play("Ann", "post first").await;
    chat.hears("Ann: first").await;
    chat.play("Ann", "post second").await;
    // Long enough for a message that was due to go out.
    tokio::time::sleep(std::time::Duration::from_secs(1)).await;
    chat.play(HOST, "narrate Thunder.").await;
    says(&chat.hears("Ann: second").await, "Thunder.");
}

#[tokio::test(flavor = "multi_thread")]
async fn a_guest_does_not_keep_a_namesake_out() {
    let chat = Chat::start(PUSHING).await;
    let mut guest = chat.visit(&chat.open(VOTING, &[]).await, Role::Own).await;
    let sent = guest.join("Ann").unwrap();
    guest.answer(sent).await.unwrap();
    let is_seen = async || text(&chat.tell("Ann", "board").await).contains("1 of").then_some(());
    until("the bridge sees the guest", is_seen).await;
    says(&chat.tell("Ann", "join").await, "You are in, as Ann 2.");
}

#[tokio::test(flavor = "multi_thread")]
async fn a_secret_typed_in_public_is_not_played_and_only_the_trusted_host() {
    let chat = Chat::start(PUSHING).await;
    says(&chat.tell("Ann", "new swarm").await, "Only those whom this chat trusts");
    says(&chat.tell(HOST, "new swarm colour=red").await, "colour");
    let table = chat.open(VOTING, &[HOST, "Ann", "Bob", DEPUTY]).await;
    says(&chat.tell(DEPUTY, "new swarm").await, "is open. First");
    says(&chat.tell("Ann", "start").await, "Only the host");
    assert!(chat.ask(in_public("Eve", "weather")).await.is_empty());
    chat.play(DEPUTY, "start").await;
    assert!(chat.ask(in_public("Bob", "weather")).await.is_empty());

    for words in ["vote Bob", "ELECT bob", "whisper Bob, vote for me"] {
        let refusal = chat.ask(in_public("Ann", words)).await;
        says(&refusal, "in private");
        assert!(!text(&refusal).to_lowercase().contains("bob"));
    }
    assert_eq!(chat.view(&table).await.waiting_on.len(), 4);

    // A deputy has the host's commands, but neither the host's moves nor their secrets.
    let old = button(&chat.hears_privately(HOST, "first Leader?").await, "Ann");
    chat.play(HOST, &old).await;
    let panel = chat.tell(DEPUTY, "host").await;
    assert_eq!(text(&panel), "You can act for this table's host.");
    assert!(buttons(&panel).iter().all(|it| !["Vote", "Leave", "Ann"].contains(&&*it.label)));
    for name in ["Ann", "Bob", DEPUTY] {
        chat.play(name, &format!("vote {HOST}")).await;
    }
    says(&chat.tell(HOST, &old).await, "Too late");

    let doubt = chat.tell(DEPUTY, "abort").await;
    says(&doubt, "End the table for everybody");
    says(&chat.tell("Ann", &button(&doubt, "Confirm")).await, "Nothing is waiting");
    assert_eq!(chat.view(&table).await.phase, Phase::Playing);
    says(&chat.tell(DEPUTY, "confirm").await, "Done: abort");
    chat.hears("The host aborts the game.").await;
    assert!(!chat.all_public_text().contains("secretly"));
}

#[tokio::test(flavor = "multi_thread")]
async fn nothing_typed_in_public_is_played_while_ones_last_move_is_held() {
    let mut chat = Chat::start(PUSHING).await;
    chat.crash_bridge();
    chat.witness = true;
    chat.start_bridge();
    let table = chat.open("high-roll turn=50m", &["Ann", "Bob"]).await;
    let mut witness = chat.visit(&table, Role::Own).await;
    witness.enlist_as_witness("Wit").await.unwrap();
    let see_the_start = async {
        while witness.view().table.phase != Phase::Playing {
            witness.next().await.unwrap();
        }
    };
    tokio::join!(chat.play(HOST, "start"), see_the_start);
    witness.close().await.unwrap();
    chat.hears_privately("Ann", "Throw.").await;
    chat.play("Ann", "throw").await;
    says(&chat.ask(in_public("Ann", "throw")).await, "so that was not played");
}

#[tokio::test(flavor = "multi_thread")]
async fn a_deputy_who_plays_is_named_and_cannot_force_early() {
    let chat = Chat::start(PUSHING).await;
    let table = chat.open(VOTING, &["Ann", "Bob", "Cy", DEPUTY]).await;
    chat.play(HOST, "start").await;
    says(&chat.tell(DEPUTY, "force").await, "End this prompt now?");
    says(&chat.tell(DEPUTY, "confirm").await, "before half of it has run");
    assert_eq!(chat.view(&table).await.waiting_on.len(), 4);
    chat.play(DEPUTY, "kick Cy").await;
    chat.hears("Dee, who is playing, acts for the host: kick Cy").await;
}

#[tokio::test(flavor = "multi_thread")]
async fn a_slip_in_a_free_form_game_is_answered_with_what_to_do() {
    let chat = Chat::start(PUSHING).await;
    let table = chat.open("freeform", &["Ann", "Bob"]).await;
    chat.play(HOST, "start").await;
    says(&chat.ask(in_public(HOST, "battle-all")).await, "It follows");
    chat.play(HOST, "vote Who goes?").await;
    says(&chat.ask(in_public("Ann", "answer Bobb")).await, "That move is secret");
    says(&chat.tell("Ann", "Bob").await, "You can play answer Bob");
    says(&chat.play("Ann", "roll d20").await, "Ann rolls 1d20: ");
    says(&chat.tell("Ann", &format!("whisper {HOST}, psst")).await, "Sent.");

    says(&chat.tell(HOST, "new swarm").await, "You are the host");
    chat.tell(HOST, &format!("@{} abort", table.table)).await;
    says(&chat.tell(HOST, "kick Ann").await, &format!("@{} kick Ann", table.table));
    says(&chat.tell(HOST, "confirm").await, "Done: abort");
}
