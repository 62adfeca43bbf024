//! Replacing a player, which must be no way to read their secrets.

use rollbook_protocol::RefusalKind;
use rollbook_protocol::record::{Lane, Lens, Pace};

use crate::night::{DAY, MINUTE, Night, SECOND, assert_has};

const NOT_YET: &str = "only after answering `consent yes`, or after missing a deadline";

fn with_bench(pace: Pace) -> Night {
    let mut night = Night::at_pace(pace);
    night.bench("Dee").unwrap();
    night
}

#[test]
fn a_player_is_replaced_only_while_they_consent() {
    let mut night = with_bench(Pace::Live);
    night.refuses("Host", "substitute Ann, Dee", NOT_YET);
    night.refuses("Host", "substitute Ann, bot", NOT_YET);
    night.play("Ann", "consent yes").refuses("Host", "substitute Bob, Dee", NOT_YET);
    night.play("Ann", "consent no").refuses("Host", "substitute Ann, Dee", NOT_YET);
    night.play("Ann", "consent yes").host("substitute Ann, Dee").said("gives Ann's seat to Dee");
    assert_eq!(night.players(), "Dee, Bob, Cy");
    night.refuses("Host", "substitute Dee, bot", NOT_YET);
}

#[test]
fn a_missed_deadline_allows_it_until_the_player_acts_again() {
    let mut night = with_bench(Pace::Live);
    night.play("Cy", "hide left").run_out().play("Bob", "hide left");
    night.refuses("Host", "substitute Cy, Dee", NOT_YET);
    night.refuses("Host", "substitute Bob, Dee", NOT_YET);
    assert_eq!(night.host("substitute Ann, Dee").players(), "Dee, Bob, Cy");
}

#[test]
fn a_forced_deadline_is_not_a_missed_one() {
    let mut night = with_bench(Pace::Live);
    night.host("force").refuses("Host", "substitute Ann, Dee", NOT_YET);
    night.host("force").said("Ann did not answer again, and is away");
    // Nor is the moment for which a table of absent players lingers.
    night.run_out().refuses("Host", "substitute Ann, Dee", NOT_YET);
}

#[test]
fn at_the_manual_pace_a_day_of_silence_is_a_missed_deadline() {
    let mut night = with_bench(Pace::Manual);
    let mut patient = night.clone();
    night.host("pause").after(2 * DAY).host("resume").after(DAY - 1).host("force");
    night.refuses("Host", "substitute Ann, Dee", NOT_YET);
    patient.after(DAY).host("force").host("substitute Ann, Dee");
}

#[test]
fn a_kicked_players_seat_cannot_be_taken() {
    let mut night = with_bench(Pace::Live);
    night.run_out().host("kick Ann").refuses("Host", "substitute Ann, Dee", "Ann");
}

#[test]
fn a_substitute_comes_from_the_bench() {
    let mut night = with_bench(Pace::Live);
    night.play("Ann", "consent yes").refuses("Host", "substitute Ann, Bob", "not on the bench");
    night.refuses("Host", "substitute Ann, Host", "not on the bench");
    night.refuses("Dee", "hide left", "no seat");
}

#[test]
fn a_substitute_gets_the_role_but_no_choice_that_was_made_before() {
    let mut night = with_bench(Pace::Live);
    let charm = night.rolls(Lane::Secret)[0].value;
    night.play_round().play("Ann", "hide right").play("Ann", "consent yes");
    assert!(!night.story(night.lens("Dee")).concat().contains("charm"));
    night.host("substitute Ann, Dee");

    let story = night.story(night.lens("Dee")).concat();
    assert_has(&story, &format!("Ann's charm is {charm}."));
    assert!(!story.contains("hides") && !story.contains("Bob's charm"), "{story}");
    assert!(!night.export(night.lens("Dee")).contains("right"));
    let you = night.view("Dee").you.unwrap();
    assert_eq!(you.secrets.iter().map(|fact| &*fact.label).collect::<Vec<_>>(), ["Dee's charm"]);
    assert!(you.your_move);
}

#[test]
fn a_substitute_has_a_full_turn_and_a_clean_slate() {
    let mut night = with_bench(Pace::Live);
    night.run_out().after(50 * SECOND).host("substitute Ann, Dee");
    assert_eq!(night.time_left(), Some(MINUTE));
    night.run_out().said("Dee did not answer in time.\nBob did not answer again");
}

#[test]
fn a_substitute_for_an_absent_player_is_waited_for() {
    let mut night = with_bench(Pace::Live);
    night.run_out().run_out().after(5 * SECOND).host("substitute Ann, Dee");
    assert_eq!(night.time_left(), Some(MINUTE));
    assert!(night.view("Dee").you.unwrap().your_move);
}

#[test]
fn the_old_credentials_stop_working() {
    let mut night = with_bench(Pace::Live);
    night.play("Ann", "consent yes");
    let (ann, in_flight) = (night.who("Ann"), night.draft("Ann", "hide left"));
    night.host("substitute Ann, Dee").play("Dee", "hide right").restart();
    assert_eq!(night.submit(&ann, &in_flight).unwrap_err().kind, RefusalKind::Forbidden);
    assert_eq!(night.state().member_with(&ann.token.hash()), None);
    assert_eq!((night.lens("Ann"), night.view("Ann").you), (Lens::default(), None));
}

#[test]
fn a_bot_takes_a_seat_and_gives_it_up_without_being_asked() {
    let mut night = with_bench(Pace::Live);
    night.play("Ann", "consent yes").host("substitute Ann, bot");
    assert_eq!(night.players(), "Bot 1, Bob, Cy");
    assert_eq!(night.state().waiting_bots().count(), 1);
    assert_eq!(night.host("pause").state().waiting_bots().count(), 0);
    assert_eq!(night.host("substitute Bot 1, Dee").players(), "Dee, Bob, Cy");
}

#[test]
fn the_story_keeps_the_name_that_a_seat_had_at_the_time() {
    let mut night = with_bench(Pace::Live);
    night.play_round().play("Ann", "consent yes").host("substitute Ann, Dee").play_round();
    let story = night.story(Lens::default());
    assert_has(&story[8], "Ann scores");
    assert_has(story.last().unwrap(), "Dee scores");
}
