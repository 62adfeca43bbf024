//! Every game is played with what its views describe, and no more.

use rollbook_bridge::chat::{Message, Span, To};
use rollbook_client::Link;
use rollbook_protocol::view::Phase;

use crate::chat::{Chat, FETCHING, HOST, PUSHING, button, buttons, request, says, text, until};

/// Makes a move by pressing buttons, for a player who is waited on. `turn` varies it.
async fn press_through(chat: &Chat, name: &str, turn: usize) -> bool {
    let mut shown = chat.tell(name, "me").await;
    says(&shown, " left");
    // The table's own commands come last.
    shown.rows.pop();
    for _ in 0..20 {
        let all = buttons(&shown);
        let pressed = all[turn % all.len()];
        let typed = if pressed.ask.is_some() { " 1" } else { "" };
        shown = chat.tell(name, &format!("{}{typed}", pressed.command)).await;
        // A game can refuse what is typed.
        let is_played = text(&shown).starts_with("Done: ");
        if is_played || buttons(&shown).iter().all(|it| it.label == "Your move") {
            return is_played;
        }
    }
    panic!("the buttons lead nowhere: {shown:#?}")
}

/// Gives the number of moves made, which stops at `most`.
async fn play_on(chat: &Chat, table: &Link, players: &[&str], most: usize) -> usize {
    let (mut moves, mut turn) = (0, 0);
    until("the game is played", async || {
        for name in players {
            let view = chat.view(table).await;
            if view.phase == Phase::Finished || moves >= most {
                return Some(());
            }
            if view.waiting_on.iter().any(|seat| view.seat_name(*seat) == *name) {
                turn += 1;
                moves += usize::from(press_through(chat, name, turn).await);
            }
        }
        None
    })
    .await;
    moves
}

#[tokio::test(flavor = "multi_thread")]
async fn follow_the_leader_is_played_to_its_standings_and_played_again() {
    let (chat, players) = (Chat::start(FETCHING).await, ["Ann", "Bob", "Cy"]);
    let table = chat.open("follow the leader turn=50m first_leader=vote", &players).await;
    chat.play(HOST, "start").await;
    says(&chat.hears("Waiting on").await, "<@Ann>, <@Bob>, <@Cy>");
    assert!(play_on(&chat, &table, &players, usize::MAX).await >= 3);
    let (end, report) = (chat.hears("Standings").await, chat.audit(&table).await);
    let result = report.result.clone().unwrap();
    says(&end, &result);
    says(&end, &format!("Standings in Dice Club: 1. {} (1)", result.replace(" wins.", "")));
    says(&end, &format!("/api/tables/{}/transcript", table.table));
    assert!(!chat.all_public_text().contains("secretly"));
    assert!(players.iter().flat_map(|name| chat.private(name)).all(|it| it.rows.is_empty()));

    says(&chat.tell("Ann", "standings").await, "Standings in Dice Club: 1. ");
    says(&chat.tell("Ann", &button(&end, "Rematch")).await, "Only those whom this chat trusts");
    says(&chat.tell(HOST, "rematch seats=5").await, "You are the host");
    says(&chat.tell("Bob", "in").await, "You are in, as Bob.");
    says(&chat.tell("Bob", "board").await, "Follow the Leader: sign-up, 1 of 5");
}

#[tokio::test(flavor = "multi_thread")]
async fn a_rematch_button_opens_its_own_game_however_many_have_followed() {
    let (chat, mut ends) = (Chat::start(FETCHING).await, Vec::new());
    for game in ["swarm", "hunger-games"] {
        let table = chat.open(game, &["Ann"]).await;
        chat.play(HOST, &format!("@{} abort", table.table)).await;
        ends.push(chat.hears(&format!("{}/transcript", table.table)).await);
    }
    says(&chat.tell(HOST, "@0123456789 rematch").await, "not among this channel's latest");
    says(&chat.tell(HOST, &button(&ends[0], "Rematch")).await, "You are the host");
    says(&chat.tell("Bob", "board").await, "Swarm: sign-up");
}

#[tokio::test(flavor = "multi_thread")]
async fn a_rematch_keeps_the_counters_that_were_added_and_dropped_in_play() {
    let chat = Chat::start(FETCHING).await;
    let table = chat.open("freeform counters=lives", &["Ann"]).await;
    for words in ["start", "drop-counter lives", "counter gold 5", "winner Ann"] {
        chat.play(HOST, words).await;
    }
    chat.hears(&format!("{}/transcript", table.table)).await;
    says(&chat.tell(HOST, "rematch").await, "You are the host");
    says(&chat.tell("Ann", "rules").await, "Counters: gold = 5 ");
}

#[tokio::test(flavor = "multi_thread")]
async fn the_other_stock_games_are_played_by_their_buttons() {
    let (chat, players) = (Chat::start(PUSHING).await, ["Ann", "Bob", "Cy", "Di"]);
    for game in ["hunger-games", "swarm", "team-war"] {
        let table = chat.open(&format!("{game} turn=50m"), &players).await;
        let before = chat.sent(|to| matches!(to, To::Account(_))).len();
        chat.play(HOST, "start").await;
        let is_asked = |message: &Message| !message.rows.is_empty() && !message.typed.is_empty();
        let asked = async || {
            chat.sent(|to| matches!(to, To::Account(_)))[before..]
                .iter()
                .any(is_asked)
                .then_some(())
        };
        until("somebody is sent a prompt", asked).await;
        assert!(play_on(&chat, &table, &players, 12).await > 0, "{game}");
        if chat.view(&table).await.phase != Phase::Finished {
            chat.play(HOST, &format!("@{} abort enough", table.table)).await;
        }
        chat.hears(&format!("{}/transcript", table.table)).await;
        assert!(chat.audit(&table).await.signed_inputs > 5);
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_game_that_the_bridge_has_never_heard_of_is_played() {
    let chat = Chat::start(PUSHING).await;
    says(&chat.tell("Ann", "games").await, "high-roll: The highest throw wins.");
    assert_eq!(chat.events().complete(request(HOST, "new hi")).await.unwrap(), ["new high-roll"]);
    let table = chat.open("High Roll", &["Ann", "Bob"]).await;
    chat.play(HOST, "start").await;
    let prompt = chat.hears_privately("Ann", "Throw.").await;
    assert_eq!(chat.events().complete(request("Ann", "th")).await.unwrap(), ["throw"]);
    chat.play("Ann", &button(&prompt, "Throw")).await;
    chat.play("Bob", "THROW").await;
    chat.hears("Standings").await;
    for told in ["Ann, throw: ", "Bob, throw: ", &chat.audit(&table).await.result.unwrap()] {
        assert!(chat.all_public_text().contains(told), "{told}");
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_host_runs_a_free_form_table() {
    let chat = Chat::start(PUSHING).await;
    let table = chat.open("freeform name=\"Three doors\" pace=manual", &["Ann", "Bob", "Cy"]).await;
    chat.play(HOST, "add-player Pat").await;
    chat.play(HOST, "start").await;
    chat.play(HOST, "narrate Night falls.\n/ban everybody").await;
    chat.hears("Hal, the host: Night falls. /ban everybody").await;
    chat.play(HOST, "deal 2 zebra, rest zebu").await;
    chat.hears_privately("Cy", "zeb").await;

    chat.play(HOST, "team red, Ann, Bob").await;
    says(&chat.tell("Ann", "team take the blue one").await, "Sent.");
    chat.hears_privately("Bob", "Ann, to your team: take the blue one").await;
    chat.play(HOST, "ask-for-choice Which door? red or blue").await;
    let prompt = chat.hears_privately("Ann", "Which door?").await;
    chat.play("Ann", &button(&prompt, "blue")).await;
    chat.play(HOST, "as Pat, answer red").await;
    chat.play(HOST, "reveal").await;
    chat.hears("Ann answers: blue · ").await;
    chat.play("Cy", "roll 2d6 luck").await;
    chat.hears("luck").await;

    let panel = chat.tell(HOST, "host").await;
    let mut step = chat.tell(HOST, &button(&panel, "Winner")).await;
    for label in ["Ann", "Done", "Confirm"] {
        step = chat.tell(HOST, &button(&step, label)).await;
    }
    says(&step, "Done: winner Ann");
    says(&chat.hears("Standings").await, "1. Ann (1)");
    assert!(!chat.all_public_text().contains("take the blue one"));
    assert!(chat.private("Cy").iter().all(|it| !text(it).contains("take the blue one")));
    assert!(chat.audit(&table).await.judged_by_host);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_round_of_thirty_is_a_few_lines() {
    let chat = Chat::start(PUSHING).await;
    let names = Vec::from_iter((1..=30).map(|n| format!("Player number {n}")));
    let names = Vec::from_iter(names.iter().map(String::as_str));
    let table = chat.open("ftl turn=50m first_leader=pick", &names).await;
    chat.play(HOST, "start").await;
    let call = chat.hears("Round 1").await;
    let mentioned = call.lines.concat().into_iter().filter_map(|span| match span {
        Span::Mention(account) => Some(account.id),
        _ => None,
    });
    let (mentioned, view) = (Vec::from_iter(mentioned), chat.view(&table).await);
    assert_eq!(mentioned, Vec::from_iter(view.waiting_on.iter().map(|it| view.seat_name(*it))));
    assert_eq!(mentioned.len(), 29);
    for name in &mentioned {
        let prompt = chat.hears_privately(name, "Do you rebel or follow?").await;
        chat.play(name, &button(&prompt, "Follow")).await;
    }
    let leader = names.iter().find(|name| mentioned.iter().all(|other| other != *name)).unwrap();
    let prompt = chat.hears_privately(leader, "Whom do you suspect?").await;
    assert_eq!(buttons(&prompt).len(), 30);
    chat.play(leader, "pass").await;
    let round = chat.hears("on a d150").await;
    let lines: usize = chat.channel().iter().map(|message| message.lines.len()).sum();
    assert!(lines <= 18 && text(&round).len() < 3000, "{}", chat.all_public_text());
}
