//! What becomes of a team whose Leader dies while the game goes on.

use super::{Table, War, war, war_in_turns};
use crate::game::Game;

const THREE_TEAMS: &str = "Attacker Tank Medic / Defender Tank Medic / Attacker Tank Medic";

/// Red has killed Blue's Leader, on Red's turn.
pub fn blue_dismantled() -> Table {
    let mut table = war_in_turns(THREE_TEAMS);
    table.play("RedAttacker", "special BlueLeader");
    table
}

#[test]
fn survivors_choose_exile_the_killers_team_or_leaving() {
    let mut table = blue_dismantled();
    table.assert_said("Blue has lost its Leader and is dismantled.");
    assert_eq!(table.moves("BlueTank"), ["join red", "exile", "withdraw"]);
    table.play("BlueDefender", "join red").play("BlueTank", "exile").play("BlueMedic", "withdraw");
    let groups = ["BlueLeader", "BlueDefender", "BlueTank"].map(|who| table.group(who));
    assert_eq!(groups, ["Blue (dismantled)", "Red", "Exiles"]);
    table.assert_tag("BlueMedic", "Left");
    table.assert_refused("RedAttacker", "attack BlueMedic", "has left the game");
    table.assert_refused("RedAttacker", "attack BlueDefender", "on your own side");
    assert!(table.game().team(table.seat("RedTank")).contains(table.seat("BlueDefender")));
    assert!(table.game().team(table.seat("BlueTank")).is_empty());
}

#[test]
fn a_survivor_cannot_act_until_they_choose_but_can_be_attacked() {
    let mut table = blue_dismantled();
    table.assert_refused("BlueMedic", "heal BlueMedic", "First choose");
    table.play("RedAttacker", "attack BlueMedic").assert_bars("BlueMedic=6");
}

#[test]
fn the_choice_opens_a_new_prompt_and_the_turn_waits_for_it() {
    let mut table = war_in_turns(THREE_TEAMS);
    let before = table.prompt_number("RedTank");
    table.play("RedAttacker", "special BlueLeader");
    assert!(table.prompt_number("RedTank") > before);
    for who in ["RedLeader", "RedAttacker", "RedTank", "RedMedic"] {
        table.play(who, "pass");
    }
    assert_eq!(table.waiting_on(), "BlueDefender BlueTank BlueMedic");
}

#[test]
fn silence_means_exile_and_the_exiles_share_the_last_turn() {
    let mut table = blue_dismantled();
    table.timeout().assert_said("BlueTank goes into exile.").assert_said("It is Green's turn.");
    table.end_turn().assert_said("It is the exiles' turn.");
    assert_eq!(table.waiting_on(), "BlueDefender BlueTank BlueMedic");
    table.assert_refused("RedMedic", "heal RedMedic", "It is the exiles' turn");
    table.end_turn().assert_said("Day 2").assert_said("It is Green's turn.");
}

#[test]
fn exiles_play_alone_and_may_attack_anyone() {
    let mut table = blue_dismantled();
    table.timeout().end_turn();
    table.assert_refused("BlueDefender", "defend BlueTank", "not on your team");
    table.assert_refused("BlueMedic", "heal BlueTank", "not on your team");
    table.play("BlueDefender", "attack BlueTank").play("BlueDefender", "attack GreenTank");
    table.play("BlueMedic", "heal BlueMedic").assert_bars("BlueTank=22 GreenTank=22 BlueMedic=12");
}

#[test]
fn joiners_keep_class_bars_shells_and_spent_moves_but_no_formation() {
    let mut table = war(THREE_TEAMS);
    table.play("BlueTank", "aim RedTank").play("RedTank", "aim BlueTank").next_day();
    table.play("BlueTank", "fire").play("BlueDefender", "defend BlueMedic");
    table.play("BlueLeader", "rally BlueMedic").set_bars("BlueTank", 20);
    table.play("RedAttacker", "special BlueLeader");
    for who in ["BlueDefender", "BlueTank", "BlueMedic"] {
        table.play(who, "join red");
    }
    table.assert_bars("BlueTank=20").assert_tag("BlueTank", "4 shells");
    table.assert_refused("BlueTank", "aim GreenTank", "no moves left");
    table.assert_tag("BlueDefender", "Has 1 move left").assert_no_tag("BlueDefender", "Defends");
    table.assert_no_tag("BlueMedic", "Guard");
    table.assert_no_tag("BlueTank", "Aims").assert_no_tag("RedTank", "Aims");
}

#[test]
fn dismantling_ends_a_pair() {
    let mut table = war("Medic Medic2 / Attacker Attacker2 / Medic Medic2");
    table.play("BlueLeader", "back-to-back BlueAttacker, BlueAttacker2");
    table.set_bars("BlueLeader", 0).assert_no_tag("BlueAttacker", "Back-to-back");
}

#[test]
fn there_is_no_team_to_join_if_the_killer_is_an_exile() {
    let mut table = war("Attacker / Medic / Medic / Medic");
    table.set_bars("RedLeader", 0).play("RedAttacker", "exile");
    table.play("RedAttacker", "special BlueLeader");
    assert_eq!(table.moves("BlueMedic"), ["exile", "withdraw"]);
    table.assert_refused("BlueMedic", "join red", "no team to join");
}

#[test]
fn there_is_no_team_to_join_once_the_killers_team_is_dismantled() {
    let mut table = war("Attacker / Medic / Attacker / Medic");
    table.play("RedAttacker", "special BlueLeader").play("GreenAttacker", "special RedLeader");
    assert_eq!(table.moves("BlueMedic"), ["exile", "withdraw"]);
    assert_eq!(table.moves("RedAttacker"), ["join green", "exile", "withdraw"]);
}

#[test]
fn one_blow_can_dismantle_two_teams() {
    let mut table = war("Shooter / Medic / Medic / Medic");
    table.set_bars("BlueLeader", 2).set_bars("GreenLeader", 2);
    table.play("RedShooter", "long-range GreenLeader, BlueLeader");
    table.play("BlueMedic", "join red").play("GreenMedic", "join red");
    assert_eq!(table.group("GreenMedic"), "Red");
}

#[test]
fn a_silent_survivor_also_passes_a_turn_that_they_would_share() {
    let mut table = war(THREE_TEAMS);
    table.play("RedAttacker", "special BlueLeader").timeout().assert_said("Day 2");
}
