//! Rebelling, following, the Leader's roll, the spotlight and the final.

use super::*;
use crate::record::Pace;

#[test]
fn a_whole_game_shows_its_working() {
    let mut table = chosen(FIVE, "Bob Cy");
    table.dice("64 Bob 87 Di 100 Cy 12").play("Ann", "suspect Cy");
    assert_eq!(
        table.said(),
        [
            "Ann suspects Cy, who will roll a d120 instead of a d150.",
            "Ann, the Leader, rolls 64 on a d150. Rebels need more, Followers less.",
            "Bob rebels, rolls 87 on a d150 against the Leader's 64, and survives.",
            "Di follows, rolls 100 on a d150 against the Leader's 64, and is out.",
            "Cy rebels, rolls 12 on a d120 against the Leader's 64, and fails, but may name a scapegoat.",
        ]
    );
    table.dice("30 31 5").play("Cy", "scapegoat Ed");
    assert_eq!(
        table.said(),
        [
            "Cy names Ed as scapegoat.",
            "Cy rolls 30 on a d70 and Ed rolls 31 on a d100, so Cy is out.",
            "Ed follows, rolls 5 on a d150 against the Leader's 64, and survives.",
            "Not every Rebel rolled higher than 64, so Ann stays in the game.",
            "Bob has the highest surviving roll, 87, and takes the crown.",
            "Round 2: Bob leads, with 3 players left.",
            "With three players, there is no suspecting and no immunity.",
        ]
    );
    table.choose("Ann", "50 Ed 49 51 20 80");
    assert_eq!(
        table.said()[4..9],
        [
            "Rebellion! Every Rebel rolled higher than 50. Bob is overthrown, and is out.",
            "Ann has the highest surviving roll, 51, and takes the crown.",
            "The final: Ann against Ed.",
            "Ann rolls 20 on a d100 and Ed rolls 80 on a d100, so Ann is out.",
            "Ed wins.",
        ]
    );
}

#[test]
fn a_game_needs_three_players() {
    Table::new("Ann Bob", "").assert_refused("Host", "start", "3");
    assert_eq!(started(THREE, "").alive(), THREE);
}

#[test]
fn an_unknown_variant_is_refused_with_the_known_ones() {
    let refusal = Table::try_new(THREE, "variant=chaos", Pace::Live).err().expect("a refusal");
    assert!(refusal.reason.contains("classic, tug-of-war or no-mercy"), "{refusal}");
}

#[test]
fn everybody_but_the_leader_rebels_or_follows() {
    let mut table = started(FOUR, "");
    assert_eq!(table.waiting_on(), "Bob Cy Di");
    assert_eq!(table.moves("Bob"), ["rebel", "follow"]);
    table.assert_refused("Ann", "rebel", "You are the Leader");
    table.assert_refused("Bob", "pass", "rebel or follow");
}

#[test]
fn a_follower_must_roll_lower() {
    let mut table = started(FIVE, "");
    table.round("", "64 Bob 63 Cy 65 Di 1 150");
    assert_eq!(table.alive(), "Ann Bob Di");
}

#[test]
fn a_rebel_must_roll_higher() {
    let mut table = started(FIVE, "");
    table.round("Bob Cy Di Ed", "64 Bob 63 Cy 65 Di 1 150");
    assert_eq!(table.alive(), "Ann Cy Ed");
}

#[test]
fn the_standard_die_is_a_d150_and_one_leaders_roll_serves_the_whole_round() {
    let mut table = started(FOUR, "");
    table.round("Bob", "64/d150 Bob 70/d150 Cy 3/d150 4/d150");
    let against_64 = table.said().into_iter().filter(|line| line.contains("the Leader's 64"));
    assert_eq!(against_64.count(), 3);
}

#[test]
fn the_leader_rerolls_20_and_under_and_130_and_over() {
    for stands in [21, 129] {
        let mut table = started(FOUR, "");
        table.round("", &format!("20 130 1 150 {stands} Bob 1 Cy 2 3"));
        table.assert_said("Ann rolls 130 on a d150, which is not from 21 to 129, and rolls again.");
        table.assert_said(&format!("Ann, the Leader, rolls {stands} on a d150."));
    }
}

#[test]
fn the_spotlight_picks_one_at_a_time_among_those_yet_to_roll() {
    let mut table = started(FIVE, "");
    table.round("", "64 Ed 1 Bob 2 Di 3 4");
    let rolls = table.rolls();
    let picks = rolls.iter().filter(|roll| roll.why == "spotlight").map(|roll| roll.high);
    assert_eq!(picks.collect::<Vec<_>>(), [4, 3, 2]);
    let rollers: Vec<_> = rolls.iter().filter_map(|roll| roll.seat).collect();
    assert_eq!(rollers, ["Ann", "Ed", "Bob", "Di", "Cy"].map(|name| table.seat(name)));
}

#[test]
fn an_eliminated_player_has_no_more_moves() {
    let mut table = started(FIVE, "");
    table.round("", "64 Bob 100 Cy 1 Di 2 3");
    assert_eq!(table.prompt("Bob"), None);
    table.assert_refused("Bob", "follow", "You are out of the game");
}

#[test]
fn two_players_at_the_start_of_a_round_battle_on_d100s() {
    let mut table = started(THREE, "");
    table.choose("", "64 Bob 100 1 99/d100 98/d100");
    assert_eq!(table.winners(), "Ann");
}

#[test]
fn a_tied_final_is_rolled_again() {
    let mut table = started(THREE, "");
    table.choose("", "64 Bob 100 1 40 40 7 8").assert_said("so both roll again.");
    assert_eq!(table.winners(), "Cy");
}

#[test]
fn with_two_left_the_round_is_finished_first() {
    let mut table = started(THREE, "");
    table.choose("Cy", "64 Bob 100 65").assert_said("Rebellion!");
    assert_eq!(table.winners(), "Cy");
}

#[test]
fn the_last_one_standing_wins() {
    let mut table = started(FOUR, "");
    table.round("Bob", "64 Bob 1 Cy 100 101");
    assert_eq!((table.alive(), table.winners()), ("Ann".into(), "Ann".into()));
}
