//! Matching the Leader's roll.

use super::*;

/// Round 2 of five players, with Bob both leading and immune.
fn with_an_immune_leader() -> Table {
    let mut table = started(FIVE, "");
    table.round("Bob", "64 Bob 64 Cy 1 Di 2 3");
    table
}

#[test]
fn matching_the_leaders_roll_makes_a_rebel_or_a_follower_immune() {
    let mut table = started(FIVE, "");
    table.round("Bob", "64 Bob 64 Cy 64 Di 1 2 Cy");
    table.assert_said("against the Leader's 64, and is immune this round and next.");
    table.assert_said("Bob and Cy are immune this round.").assert_said("5 players left");
}

#[test]
fn a_suspect_who_matches_is_immune_too() {
    let mut table = chosen(FOUR, "");
    table.dice("64 Bob 64/d120 Cy 1 2").play("Ann", "suspect Bob");
    table.assert_said("Bob is immune this round.");
}

#[test]
fn an_immune_player_makes_no_choice_and_no_roll_in_the_next_round() {
    let mut table = with_bob_immune();
    assert_eq!((table.waiting_on(), table.prompt("Bob")), ("Ann Di Ed".into(), None));
    table.assert_refused("Bob", "rebel", "You are immune");
    table.round("", "64 Ann 1 Di 2 3");
    assert_eq!(table.alive(), FIVE);
}

#[test]
fn immunity_ends_after_the_next_round() {
    let mut table = with_bob_immune();
    table.round("", "64 Ann 1 Di 2 3");
    assert_eq!(table.waiting_on(), "Bob Cy Di Ed");
}

#[test]
fn an_immune_player_cannot_be_suspected_or_scapegoated() {
    let mut table = with_bob_immune();
    table.choose("", "").assert_refused("Cy", "suspect Bob", "who is immune");
    table.dice("64 Di 100").play("Cy", "suspect Di");
    table.assert_refused("Di", "scapegoat Bob", "who is immune");
}

#[test]
fn the_immune_are_left_out_of_all_rebels_and_all_players() {
    let mut table = started(FIVE, "");
    table.round("Bob Cy", "64 Bob 64 Cy 100 Di 2 3");
    table.clone().round("", "64 Ann 1 Di 2 3").assert_said("Peaceful Handover");
    table.round("Ann", "64 Ann 65 Di 2 3").assert_said("Rebellion!");
}

#[test]
fn the_immune_count_as_alive() {
    let mut table = started(FOUR, "");
    table.round("", "64 Bob 64 Cy 1 2").assert_said("4 players left").choose("", "");
    assert_eq!(table.moves("Cy"), ["suspect Ann", "suspect Di", "pass"]);
}

#[test]
fn a_rebellion_cannot_eliminate_an_immune_leader_but_the_crown_passes_on() {
    let mut table = with_an_immune_leader();
    assert_eq!(table.leader(), "Bob");
    table.round("Di", "64 Di 100 Ann 1 Cy 2 3");
    table.assert_said("Bob is overthrown, but is immune and stays in the game.");
    assert_eq!((table.alive(), table.leader()), (FIVE.into(), "Di".into()));
}

#[test]
fn with_three_players_a_tie_fails_for_a_rebel_and_a_follower() {
    let mut table = started(THREE, "");
    table.choose("Bob", "64 Bob 64 64").assert_said("with three players, a tie fails");
    assert_eq!(table.winners(), "Ann");
}

#[test]
fn players_are_counted_at_the_start_of_the_round() {
    let mut table = chosen(FOUR, "");
    table.dice("64 Bob 100 Cy 64 1").play("Ann", "pass").assert_said("immune this round and next");
    assert_eq!(table.alive(), "Ann Cy Di");
}

#[test]
fn a_round_that_begins_with_three_cancels_carried_immunity() {
    let mut table = started(FOUR, "");
    table.round("", "64 Bob 100 Cy 64 1").assert_said("so Cy is no longer immune.");
    assert_eq!(table.waiting_on(), "Ann Cy");
}

#[test]
fn immunity_does_not_help_in_the_final() {
    let mut table = started(FOUR, "");
    table.round("", "64 Bob 100 Cy 64 100 2 1");
    assert_eq!(table.winners(), "Ann");
}

#[test]
fn a_round_in_which_all_but_the_leader_are_immune_is_skipped() {
    let mut table = started(FIVE, "");
    table.round("Bob", "64 Bob 100 Cy 64 Di 64 64");
    table.assert_said("so the round is skipped. Bob keeps the crown.");
    table.assert_said("Round 3: Bob leads");
    assert_eq!(table.waiting_on(), "Cy Di Ed");
}
