//! Under table rules 2, a seat that is left stays open for a while, and a mute outlasts leaving.

use rollbook_protocol::Hash;
use rollbook_protocol::game::{Bot, Slot};
use rollbook_protocol::record::Pace;
use rollbook_protocol::wire::Settings;

use crate::night::{MINUTE, Night, assert_has};

fn four() -> Night {
    Night::newest(Pace::Live, &["Ann", "Bob", "Cy", "Di"]).started()
}

/// Whom the host is offered to replace.
fn replaceable(night: &Night) -> String {
    let view = night.view("Host");
    let slot = view.verbs().find(|verb| verb.name == "substitute").map(|verb| &verb.slots[0]);
    let Some(Slot::Member { among, .. }) = slot else { return String::new() };
    among.iter().map(|&id| night.state().name(id).to_string()).collect::<Vec<_>>().join(" ")
}

#[test]
fn a_seat_that_was_left_can_be_given_away_until_the_prompt_ends() {
    let mut night = four();
    night.play("Ann", "leave").said("Ann leaves.\nAnn's seat stays open for a substitute");
    assert_eq!(replaceable(&night), "Ann");
    assert!(night.view("Bob").table.members[0].vacant);
    night.bench("Eve").unwrap();
    night.host("substitute Ann, Eve").play_round();
    assert_eq!((night.round(), night.waiting_on().as_str()), (2, "Eve, Bob, Cy and Di"));
}

#[test]
fn with_nobody_on_the_bench_the_table_does_not_wait_for_it() {
    let mut night = four();
    night.play("Ann", "leave").play("Bob", "hide left").play("Cy", "hide left");
    night.play("Di", "hide left").said("Nobody has taken Ann's seat.");
    assert_eq!((night.round(), night.waiting_on().as_str()), (2, "Bob, Cy and Di"));
    night.refuses("Host", "substitute Ann, bot", "nobody to use `substitute` on");
}

#[test]
fn with_somebody_on_the_bench_it_waits_until_the_deadline() {
    let mut night = four();
    night.bench("Eve").unwrap();
    night.play("Ann", "leave");
    for name in ["Bob", "Cy", "Di"] {
        night.play(name, "hide left");
    }
    assert_eq!((night.round(), night.time_left()), (1, Some(MINUTE)));
    night.run_out().said("Nobody has taken Ann's seat.");
    assert_eq!(night.waiting_on(), "Bob, Cy and Di");
}

#[test]
fn a_seat_that_had_answered_quits_when_the_prompt_ends() {
    let mut night = four();
    night.play("Ann", "hide left").play("Ann", "leave").play_round();
    night.said("Nobody has taken Ann's seat.");
    assert_eq!(night.waiting_on(), "Bob, Cy and Di");
}

#[test]
fn the_last_one_left_wins_at_once() {
    let mut night = four();
    night.play("Ann", "leave").play("Bob", "leave").play("Cy", "leave").said("Di wins.");
}

#[test]
fn a_kick_and_a_release_1_table_keep_no_seat_open() {
    let (mut kicked, mut old) = (four(), Night::playing());
    assert_eq!(kicked.host("kick Ann").waiting_on(), "Bob, Cy and Di");
    assert_eq!(old.play("Ann", "leave").waiting_on(), "Bob and Cy");
}

#[test]
fn the_host_is_told_why_nobody_can_be_replaced() {
    let mut night = four();
    let why = |night: &Night| night.view("Host").you.unwrap().unavailable;
    assert_eq!(why(&night)[0].verb, "substitute");
    assert_has(&why(&night)[0].why, "consent yes");
    assert_eq!(why(night.play("Ann", "consent yes")), []);
}

#[test]
fn a_seat_that_is_out_is_not_offered() {
    let settings = Settings { game: "follow-the-leader".into(), ..Settings::default() };
    let names = ["Ann", "Bob", "Cy", "Di", "Eve", "Fay"];
    let mut night = Night::open(&settings, &names).started();
    let mut bot = Bot::new(Hash::ZERO);
    let out = loop {
        let (state, board) = (night.state(), night.state().table_view().board.unwrap());
        if let Some(card) = board.cards().find(|card| card.out) {
            break state.names()[card.seat].to_string();
        }
        let seat = state.waiting_on().first().unwrap();
        let (member, words) = (state.holder(seat), state.bot_move(seat, &mut bot).unwrap());
        night.0.play(member, words).unwrap();
    };
    for name in names {
        night.play(name, "consent yes");
    }
    let offered = replaceable(&night);
    assert!(!offered.is_empty() && !offered.contains(&out), "{out} in {offered}");
}

#[test]
fn the_host_seats_somebody_from_the_bench() {
    let mut night = Night::newest(Pace::Live, &["Ann"]);
    night.bench("Dee").unwrap();
    night.refuses("Host", "seat Ann", "Ann is not on the bench");
    night.host("seat Dee").said("The host seats Dee.").host("start").play("Dee", "hide left");
    assert_eq!(night.players(), "Ann, Dee");
    assert!(night.audit().bots.is_empty());
}

#[test]
fn a_host_without_a_seat_is_asked_before_the_start() {
    let mut night = Night::lobby(&["Ann", "Bob"]);
    let question = |night: &Night, host| night.view(host).you.unwrap().commands.remove(0).confirm;
    assert_has(question(&night, "Host").unwrap(), "without a seat");
    let host = night.who("Host");
    night.join_as(&host, "Hal").unwrap();
    assert_eq!(question(&night, "Hal"), None);
}

#[test]
fn nobody_else_is_called_host_even_once_the_host_has_a_name() {
    let mut night = Night::lobby(&[]);
    let host = night.who("Host");
    night.join_as(&host, "Hal").unwrap();
    for name in ["Host", " h o s t", "ＨＯＳＴ", "H\u{43e}st", "\u{397}ost", "[Host]", "the Host."]
    {
        assert_has(night.join(name).unwrap_err(), "Only the host can be called Host");
    }
}

#[test]
fn leaving_and_joining_again_keeps_a_mute() {
    let mut night = Night::newest(Pace::Live, &["Ann"]);
    let ann = night.who("Ann");
    night.host("mute Ann").play("Ann", "leave");
    assert_has(night.join("ANN").unwrap_err(), "while muted");
    night.join("Ann").unwrap();
    night.said("mute still holds").play("Ann", "leave").join_as(&ann, "Nan").unwrap();
    assert!(night.view("Nan").table.members[0].muted);
    night.host("unmute Nan").join("Bob").unwrap();
    assert!(night.view("Bob").table.members.iter().all(|member| !member.muted));

    let mut old = Night::lobby(&["Ann"]);
    assert_has(old.host("mute Ann").play("Ann", "leave").join("Ann").unwrap_err(), "while muted");
}
