//! Quitting, in every role and phase.

use super::dismantling::blue_dismantled;
use super::setup::assigning;
use super::{Table, War, war, war_in_turns, war_with};

#[test]
fn a_leader_who_quits_while_teams_are_picked_reopens_the_claim() {
    let mut table = Table::new("Ann Bob Cy Di Eve", "");
    table.start().play("Ann", "lead red").play("Bob", "join red").play("Ann", "leave");
    assert_eq!(table.waiting_on(), "Bob Cy Di Eve");
    table.play("Cy", "lead red").assert_said("Cy claims Leader of Red.");
}

#[test]
fn the_last_player_left_while_teams_are_picked_wins() {
    let mut table = Table::new("Ann Bob Cy Di", "");
    table.start().play("Ann", "leave").play("Bob", "leave").play("Cy", "leave");
    assert_eq!(table.winners(), "Di");
}

#[test]
fn a_team_that_nobody_is_left_to_join_never_takes_the_field() {
    let mut table = Table::new("Ann Bob Cy Di", "");
    table.start().play("Ann", "lead red").play("Bob", "join red");
    table.play("Cy", "leave").play("Di", "leave");
    assert_eq!(table.winners(), "Ann Bob");
}

#[test]
fn a_leader_who_quits_while_assigning_hands_the_job_to_a_random_troop() {
    let mut table = assigning();
    table
        .dice("Cy")
        .play("Ann", "leave")
        .assert_said("Cy takes over as Leader of Red, with 5 bars");
    assert_eq!(table.waiting_on(), "Cy Di");
    table.play("Cy", "assign Bob, tank");
}

#[test]
fn a_troop_who_quits_needs_no_class() {
    let mut table = assigning();
    table.play("Ann", "assign tank, Bob, Cy").play("Di", "assign Eve, medic");
    table.play("Fay", "leave").assert_said("Muster");
}

#[test]
fn a_leader_who_quits_in_the_muster_leaves_the_rally_to_the_heir() {
    let mut table = war_with("Medic Shooter / Medic Shooter", "muster=true", "");
    table.dice("RedMedic").play("RedLeader", "leave").play("RedMedic", "rally RedShooter");
    table.assert_tag("RedMedic", "1 of 3 guards");
}

#[test]
fn an_heir_has_at_most_the_old_leaders_bars() {
    let mut table = war("Tank Medic / Tank Medic");
    table.set_bars("RedLeader", 4).dice("RedTank").play("RedLeader", "leave");
    table.set_bars("BlueMedic", 2).dice("BlueMedic").play("Host", "kick BlueLeader");
    table.assert_bars("RedTank=4 BlueMedic=2").assert_no_tag("RedTank", "shell");
    assert_eq!(table.card("RedTank").role, "Leader");
    table.set_bars("BlueMedic", 0);
    assert_eq!(table.winners(), "RedTank RedMedic");
}

#[test]
fn an_heir_inherits_the_guards_and_the_rest_of_the_leaders_day() {
    let mut table = war("Defender Medic Shooter / Attacker Tank");
    table.play("RedLeader", "rally RedMedic, RedShooter").play("RedDefender", "defend RedLeader");
    table.dice("RedMedic").play("RedLeader", "leave").assert_tag("RedMedic", "2 of 3 guards");
    table.assert_tag("RedMedic", "Has 1 maneuver and an Order left");
    table.play("BlueAttacker", "attack RedMedic").assert_bars("RedMedic=5 RedDefender=13");
}

#[test]
fn a_team_whose_leader_quits_with_no_living_troop_is_gone() {
    let mut table = war("Medic / Medic");
    table.set_bars("RedMedic", 0).play("RedLeader", "leave");
    assert_eq!(table.winners(), "BlueLeader BlueMedic");
}

#[test]
fn a_troop_who_quits_drops_out_of_every_formation() {
    let mut table = war("Attacker Attacker2 Defender / Tank Medic");
    table.play("RedLeader", "back-to-back RedAttacker, RedAttacker2");
    table.play("RedDefender", "defend RedAttacker").play("BlueTank", "aim RedAttacker");
    table.play("RedAttacker", "leave").assert_no_tag("RedAttacker2", "Back-to-back");
    table.assert_no_tag("RedDefender", "Defends").assert_no_tag("BlueTank", "Aims");
}

#[test]
fn the_turn_ends_when_the_last_to_move_quits() {
    let mut table = war_in_turns("Medic / Medic");
    table.play("RedLeader", "pass").play("RedMedic", "leave").assert_said("It is Blue's turn.");
}

#[test]
fn a_dead_leader_an_undecided_survivor_and_an_exile_can_all_quit() {
    let mut table = blue_dismantled();
    table.play("BlueLeader", "leave");
    assert_eq!(table.said(), ["BlueLeader leaves."]);
    table.play("BlueDefender", "leave").play("BlueTank", "exile").play("BlueTank", "leave");
    table.play("BlueMedic", "withdraw").play("BlueMedic", "leave");
    table.end_turn().end_turn().assert_said("Day 2");
}
