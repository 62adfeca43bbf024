//! Who came where, and how each went out.

use super::*;

#[test]
fn those_who_fall_in_one_round_tie_above_whoever_left_in_it() {
    let mut table = started(FIVE, "");
    table.play("Host", "kick Ed").round("Bob", "64 Bob 10 Cy 100 1 40 41");
    assert_eq!(table.placings(), "Di > Ann > Bob Cy > Ed");
    assert_eq!(
        table.fates(),
        [
            "Di: the last one standing",
            "Ann: lost the final to Di, 40 to 41",
            "Bob: rebelled in round 1, and rolled 10 against the Leader's 64",
            "Cy: followed in round 1, and rolled 100 against the Leader's 64",
            "Ed: left in round 1",
        ]
    );
}

#[test]
fn an_aborted_game_has_those_still_in_first() {
    let mut table = cornered(FIVE, "Bob", "Bob 10");
    table.dice("70 5 Di 1 2").play("Bob", "scapegoat Cy").play("Host", "abort");
    assert_eq!(table.placings(), "Ann Bob Di Ed > Cy");
    assert_eq!(
        table.fates()[3..],
        ["Ed: still in", "Cy: lost a scapegoat battle to Bob in round 1, 5 to 70"]
    );
}

#[test]
fn a_leader_falls_to_a_rebellion_or_a_coup() {
    let mut table = started(FOUR, "");
    table.round("Bob", "64 Bob 100 Cy 1 2").play("Host", "abort");
    assert_eq!(table.fates()[3], "Ann: overthrown by a Rebellion in round 1");
    let mut table = started(FOUR, "variant=no-mercy");
    table.choose("Bob", "64 Bob 100 Cy 1 2").play("Host", "abort");
    assert_eq!(table.fates()[3], "Ann: deposed by Bob in round 1");
}
