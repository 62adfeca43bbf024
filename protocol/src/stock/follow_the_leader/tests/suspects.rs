//! Suspecting and scapegoats.

use super::*;

#[test]
fn the_leader_suspects_after_all_choices_and_before_the_leaders_roll() {
    let mut table = started(FOUR, "");
    table.play("Bob", "rebel").assert_refused("Ann", "suspect Bob", "once all choices are in");
    table.choose("", "");
    assert_eq!((table.waiting_on(), table.rolls()), ("Ann".into(), vec![]));
    assert_eq!(table.moves("Ann"), ["suspect Bob", "suspect Cy", "suspect Di", "pass"]);
}

#[test]
fn only_the_leader_suspects_and_never_themselves() {
    let mut table = chosen(FOUR, "");
    table.assert_refused("Bob", "suspect Cy", "Only the Leader can suspect");
    table.assert_refused("Bob", "pass", "The table waits for Ann.");
    table.assert_refused("Ann", "suspect Ann", "You cannot suspect yourself.");
}

#[test]
fn an_eliminated_player_cannot_be_suspected() {
    let mut table = started(FIVE, "");
    table.round("", "64 Bob 100 Cy 1 Di 2 3").choose("", "");
    table.assert_refused("Cy", "suspect Bob", "Bob is out of the game.");
}

#[test]
fn the_suspect_alone_rolls_a_d120_and_nothing_is_subtracted() {
    let mut table = chosen(FOUR, "Bob");
    table.dice("64 Cy 1/d150 Bob 65/d120 2/d150").play("Ann", "suspect Bob");
    table.assert_said("Bob rebels, rolls 65 on a d120 against the Leader's 64, and survives.");
}

#[test]
fn suspicion_lasts_one_round() {
    let mut table = chosen(FOUR, "");
    table.dice("64 Cy 1 Bob 5/d120 2").play("Ann", "suspect Bob");
    table.round("", "64 Bob 5/d150 Ann 1 2").assert_said("Bob follows, rolls 5 on a d150");
}

#[test]
fn suspecting_is_optional() {
    let mut table = chosen(FOUR, "");
    table.dice("64 Bob 1/d150 Cy 2/d150 3/d150").play("Ann", "pass");
    table.assert_said("Ann suspects nobody.");
}

#[test]
fn a_round_that_begins_with_three_has_no_suspecting() {
    let mut table = started(THREE, "");
    table.assert_refused("Ann", "suspect Bob", "begins with three players");
    table.choose("", "64 Bob 1 2").assert_said("Round 2");
}

#[test]
fn a_round_that_drops_to_three_still_has_suspecting() {
    let mut table = started(FOUR, "");
    table.play("Host", "kick Di").choose("", "");
    assert_eq!(table.moves("Ann"), ["suspect Bob", "suspect Cy", "pass"]);
}

#[test]
fn a_failed_suspect_names_a_scapegoat_at_once() {
    let mut table = cornered(FOUR, "Bob", "Bob 10");
    assert_eq!((table.waiting_on(), table.alive()), ("Bob".into(), FOUR.into()));
    assert_eq!(table.moves("Bob"), ["scapegoat Cy", "scapegoat Di", "pass"]);
    table.assert_refused("Cy", "scapegoat Di", "Only a suspect whose roll fails");
    table.assert_refused("Ann", "suspect Cy", "You have had your chance");
}

#[test]
fn a_failed_follower_may_name_a_scapegoat_too() {
    assert_eq!(cornered(FOUR, "", "Bob 65").waiting_on(), "Bob");
}

#[test]
fn the_scapegoat_is_not_the_leader_the_suspect_the_immune_or_the_eliminated() {
    let mut table = cornered(FIVE, "Bob", "Cy 64 Di 100 Bob 10");
    assert_eq!(table.moves("Bob"), ["scapegoat Ed", "pass"]);
    table.assert_refused("Bob", "scapegoat Ann", "You cannot scapegoat Ann, who is the Leader.");
    table.assert_refused("Bob", "scapegoat Bob", "You cannot scapegoat yourself.");
    table.assert_refused("Bob", "scapegoat Cy", "You cannot scapegoat Cy, who is immune.");
    table.assert_refused("Bob", "scapegoat Di", "Di is out of the game.");
}

#[test]
fn the_suspect_rolls_a_d70_against_a_d100_and_the_loser_is_out() {
    for (battle, alive) in [("41/d70 40/d100", "Ann Bob Di"), ("40/d70 41/d100", "Ann Cy Di")] {
        let mut table = cornered(FOUR, "Bob", "Cy 1 Di 2 10");
        table.dice(battle).play("Bob", "scapegoat Cy");
        assert_eq!(table.alive(), alive);
    }
}

#[test]
fn a_tied_battle_is_rolled_again() {
    let mut table = cornered(FOUR, "Bob", "Cy 1 Di 2 10");
    table.dice("40 40 9/d70 8/d100").play("Bob", "scapegoat Cy").assert_said("both roll again");
    assert_eq!(table.alive(), "Ann Bob Di");
}

#[test]
fn a_scapegoat_who_wins_before_rolling_still_rolls() {
    let mut table = cornered(FIVE, "Bob", "Di 1 Ed 2 Bob 10");
    table.dice("1 2 100/d150").play("Bob", "scapegoat Cy").assert_not_said("had chosen");
    assert_eq!(table.alive(), "Ann Di Ed");
}

#[test]
fn a_scapegoat_who_loses_before_rolling_never_rolls_and_names_nobody() {
    let mut table = cornered(FOUR, "Bob", "Di 1 Bob 10");
    table.dice("2 1").play("Bob", "scapegoat Cy");
    table.assert_said("Cy had chosen to follow, and never gets to roll.").assert_said("Round 2");
    table.assert_refused("Cy", "scapegoat Di", "You are out of the game");
}

#[test]
fn a_suspect_who_passes_is_out() {
    let mut table = cornered(FOUR, "Bob", "Di 1 Bob 10");
    table.dice("2").play("Bob", "pass").assert_said("Bob has no scapegoat, and is out.");
    assert_eq!(table.alive(), "Ann Cy Di");
}

#[test]
fn a_suspect_with_nobody_to_name_is_out_unasked() {
    let mut table = chosen(FIVE, "Bob");
    table.dice("64 Cy 64 Di 64 Ed 100 10 Cy").play("Ann", "suspect Bob");
    table.assert_said("Bob rebels, rolls 10 on a d120 against the Leader's 64, and is out.");
    assert_eq!(table.alive(), "Ann Cy Di");
}
