//! The die sizes, and a named first Leader.

use super::*;
use crate::record::Pace;

#[test]
fn the_leaders_range_and_the_suspects_die_scale_with_the_die() {
    let mut table = started(FOUR, "die=100");
    table.choose("", "").dice("13/d100 87 86 Bob 5/d80 Cy 1/d100 2").play("Ann", "suspect Bob");
    table.assert_said("Ann suspects Bob, who will roll a d80 instead of a d100.");
    table.assert_said("Ann rolls 87 on a d100, which is not from 14 to 86, and rolls again.");
    table.assert_said("Ann, the Leader, rolls 86 on a d100.");
}

#[test]
fn the_suspect_and_the_battle_have_dice_of_their_own() {
    let mut table = started(FIVE, "suspect_die=100 suspect_battle_die=6 battle_die=8");
    table.choose("Bob", "").dice("64 Bob 10/d100").play("Ann", "suspect Bob");
    assert!(table.prompt("Bob").unwrap().verbs[0].help.contains("d6 against a player's d8"));
    table.dice("6/d6 5/d8 Di 1 2").play("Bob", "scapegoat Cy").assert_said("so Cy is out");
}

#[test]
fn a_tied_vote_and_the_final_use_the_hosts_dice() {
    let mut table = Table::new(THREE, "first_leader=vote battle_die=6 final_die=20");
    table.start().play("Ann", "vote Bob").play("Bob", "vote Cy");
    table.dice("6/d6 1/d6 1/d6").play("Cy", "vote Ann").assert_said("Cy rolls 1 on a d6.");
    assert_eq!(table.choose("", "64 Bob 100 1 3/d20 4/d20").winners(), "Cy");
}

#[test]
fn the_tug_scales_with_the_die() {
    let mut table = started(FIVE, "variant=tug-of-war die=30");
    table.choose("Bob Cy Ed", "5 Bob 20/d26 Cy 20/d22 Di 1/d26 1/d22 Bob");
    assert_eq!(table.alive(), "Ann Bob Cy Di");
}

#[test]
fn a_suspects_die_must_be_the_smaller() {
    let refusal = Table::try_new(FOUR, "die=100 suspect_die=120", Pace::Live).err().unwrap();
    assert_eq!(refusal.reason, "The option `suspect_die` (120) must be under `die` (100).");
}

#[test]
fn a_named_leader_takes_the_crown_with_no_roll_and_no_vote() {
    let mut table = Table::new(FOUR, "leader=Cy first_leader=vote");
    table.start().assert_said("The host has named Cy as the first Leader.");
    assert_eq!(table.waiting_on(), "Ann Bob Di");
    table.assert_refused("Ann", "vote Bob", "This table has no vote");
}

#[test]
fn the_name_is_found_as_people_type_it() {
    for (typed, name) in [
        ("ann", "Ann"),
        ("@ANN", "Ann"),
        ("Ａｎｎ", "Ann"),
        ("\"Ann\"", "Ann"),
        ("ZOE\u{308}", "Zoë"),
        ("o’neil", "O'Neil"),
        ("łucja", "Łucja"),
        ("ирина", "Ирина"),
        ("ΟΔΥΣΣΕΎΣ", "Οδυσσεύς"),
        ("STRAUSS", "Strauß"),
    ] {
        let mut table = Table::new(&format!("Bob {name} Cy"), &format!("leader={typed}"));
        assert_eq!(table.start().leader(), name);
    }
}

#[test]
fn if_no_player_has_the_name_the_table_says_so_and_picks_or_votes() {
    let told = "The host named Cyril as the first Leader, but no player has that name.";
    let mut table = Table::new(FOUR, "leader=Cyril");
    assert_eq!(table.dice("Di").start().assert_said(told).leader(), "Di");
    Table::new(FOUR, "leader=Cyril first_leader=vote").start().play("Ann", "vote Bob");
}

#[test]
fn two_names_are_refused_as_the_leader() {
    let refusal = Table::try_new(FOUR, "leader=Ann,Bob", Pace::Live).err().unwrap();
    assert!(refusal.reason.contains("comma"), "{refusal}");
}
