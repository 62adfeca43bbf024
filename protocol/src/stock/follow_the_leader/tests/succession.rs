//! Rebellion, Peaceful Handover and the next Leader.

use super::*;

#[track_caller]
fn assert_stands(table: &Table, alive: &str, leader: &str) {
    assert_eq!((table.alive().as_str(), table.leader().as_str()), (alive, leader));
}

#[test]
fn if_every_rebel_rolls_higher_the_leader_is_out_at_the_end_of_the_round() {
    let mut table = started(FIVE, "");
    table.round("Bob Cy", "64 Bob 65 Cy 90 Di 1 2");
    assert!(table.said()[5].starts_with("Ed follows"));
    assert!(table.said()[6].starts_with("Rebellion!"));
    assert_stands(&table, "Bob Cy Di Ed", "Cy");
}

#[test]
fn a_failed_follower_does_not_stop_a_rebellion_or_take_the_crown() {
    assert_stands(started(FIVE, "").round("Bob", "64 Bob 65 Cy 150 Di 1 2"), "Bob Di Ed", "Bob");
}

#[test]
fn one_failed_rebel_saves_the_leader_but_the_highest_roll_takes_the_crown() {
    let mut table = started(FIVE, "");
    assert_stands(table.round("Bob Cy", "64 Bob 65 Cy 63 Di 1 2"), "Ann Bob Di Ed", "Bob");
}

#[test]
fn a_follower_can_take_the_crown_and_the_leaders_roll_does_not_count() {
    let mut table = started(FIVE, "");
    assert_stands(table.round("Bob", "129 Bob 100 Cy 5 Di 30 2"), "Ann Cy Di Ed", "Di");
}

#[test]
fn a_rebel_who_ties_did_not_roll_higher() {
    assert_stands(started(FIVE, "").round("Bob Cy", "64 Bob 65 Cy 64 Di 1 2"), FIVE, "Bob");
}

#[test]
fn a_rebel_saved_by_a_scapegoat_did_not_roll_higher() {
    let mut table = cornered(FIVE, "Bob Cy", "Cy 100 Di 1 Ed 2 10");
    assert_stands(table.dice("2 1").play("Bob", "scapegoat Di"), "Ann Bob Cy Ed", "Cy");
}

#[test]
fn a_rebel_scapegoated_before_rolling_did_not_roll_higher() {
    let mut table = cornered(FIVE, "Cy Di", "Di 100 Ed 2 Bob 70");
    table.dice("2 1").play("Bob", "scapegoat Cy").assert_said("Cy had chosen to rebel");
    assert_stands(&table, "Ann Bob Di Ed", "Di");
}

#[test]
fn a_rebel_who_never_rolls_still_rules_out_a_peaceful_handover() {
    let mut table = cornered(FIVE, "Cy", "Di 1 Ed 2 Bob 70");
    assert_stands(table.dice("2 1").play("Bob", "scapegoat Cy"), "Ann Bob Di Ed", "Bob");
}

#[test]
fn a_rebel_who_rolled_higher_and_was_scapegoated_later_did() {
    let mut table = cornered(FIVE, "Cy", "Cy 150 Di 1 Ed 2 70");
    assert_stands(table.dice("2 1").play("Bob", "scapegoat Cy"), "Bob Di Ed", "Bob");
}

#[test]
fn if_all_follow_the_lowest_roll_takes_the_crown_and_the_leader_plays_on() {
    let mut table = started(FOUR, "");
    table.round("", "64 Bob 30 Cy 7 50").assert_not_said("Rebellion");
    table.assert_said(
        "Peaceful Handover: nobody rebelled. Cy has the lowest surviving roll, 7, and takes the crown.",
    );
    assert_stands(&table, FOUR, "Cy");
}

#[test]
fn a_peaceful_handover_passes_over_a_lower_roll_that_is_out() {
    let mut table = cornered(FIVE, "", "Cy 1 Di 9 Ed 8 70");
    assert_stands(table.dice("2 1").play("Bob", "scapegoat Cy"), "Ann Bob Di Ed", "Ed");
}

#[test]
fn battle_rolls_do_not_count_for_the_crown() {
    let mut table = cornered(FIVE, "Bob", "Cy 1 Di 9 Ed 8 10");
    assert_stands(table.dice("1 100").play("Bob", "scapegoat Cy"), "Ann Cy Di Ed", "Di");
}

#[test]
fn a_saved_suspects_failed_roll_counts_for_the_crown() {
    let mut table = cornered(FIVE, "Bob", "Cy 1 Di 9 Ed 8 10");
    assert_stands(table.dice("2 1").play("Bob", "scapegoat Cy"), "Ann Bob Di Ed", "Bob");
}

#[test]
fn a_tie_for_the_crown_is_broken_by_a_pick() {
    for heir in ["Bob", "Di"] {
        let mut table = started(FOUR, "");
        table.round("", &format!("64 Bob 7 Cy 8 7 {heir}")).assert_said("by a random pick");
        assert_eq!(table.rolls().last().map(|pick| pick.high), Some(2));
        assert_stands(&table, FOUR, heir);
        let mut table = started(FOUR, "");
        table.round("Bob Di", &format!("64 Bob 90 Cy 8 90 {heir}"));
        assert_stands(&table, "Bob Cy Di", heir);
    }
}

#[test]
fn if_no_roller_survives_the_leader_keeps_the_crown() {
    let mut table = started(FIVE, "");
    table.round("", "64 Bob 64 Cy 1 Di 64 3").round("", "64 Ann 100 100");
    table.assert_said("Nobody who rolled has survived, so Cy keeps the crown.");
    assert_stands(&table, "Bob Cy Di", "Cy");
}
