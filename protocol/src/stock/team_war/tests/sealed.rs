//! Sealed moves, and how they are carried out.

use super::{TeamWar, War, new_war};
use crate::testing::Rig;

const RED: &str = "1/d2";
const BLUE: &str = "2/d2";

/// Ends the day by the deadline, with this roll for the first team.
fn reveal<'a>(table: &'a mut Rig<TeamWar>, first: &str) -> &'a mut Rig<TeamWar> {
    table.dice(first).timeout()
}

/// Checks that the last step said these things in this order.
#[track_caller]
fn assert_in_order(table: &Rig<TeamWar>, texts: &[&str]) {
    let said = table.said().join("\n");
    let places: Vec<usize> = texts.iter().map(|text| said.find(text).expect(&said)).collect();
    assert!(places.is_sorted(), "{said}");
}

#[test]
fn a_move_is_known_to_the_team_alone_and_does_nothing_until_all_are_ready() {
    let mut table = new_war("Attacker / Tank", "");
    table.play("RedAttacker", "special BlueTank").assert_bars("BlueTank=24");
    table.assert_tag("RedAttacker", "Has 1 move left").assert_no_tag("RedAttacker", "double");
    assert_eq!(table.secrets("RedLeader")[0].value, "a Special Attack on BlueTank");
    assert!(table.secrets("BlueLeader").is_empty() && table.secrets("Host").is_empty());
    table.assert_refused("RedAttacker", "attack BlueTank", "twice in a day");
    table.play("RedAttacker", "done").play("RedLeader", "pass");
    table.dice(BLUE).play("BlueTank", "aim RedLeader");
    table.assert_said("Day 2").assert_bars("BlueTank=19").assert_tag("RedAttacker", "double");
    assert!(table.secrets("RedLeader").is_empty());
}

#[test]
fn preparations_come_first_and_then_the_teams_alternate_attacks() {
    let mut table = new_war("Attacker Medic / Defender Defender2", "");
    table.play("RedAttacker", "attack BlueLeader").play("RedAttacker", "special BlueDefender2");
    table.play("BlueDefender2", "attack RedMedic").play("BlueDefender2", "attack RedAttacker");
    table.play("BlueDefender", "defend BlueLeader").play("RedMedic", "heal RedLeader");
    reveal(&mut table, BLUE).assert_bars("BlueLeader=5 BlueDefender=13");
    let order = [
        "defends",
        "heals",
        "attacks RedMedic",
        "Regular",
        "attacks RedAttacker",
        "Special Attack",
    ];
    assert_in_order(&table, &order);
}

#[test]
fn a_defend_that_is_sealed_after_an_attack_stays_after_it() {
    let mut table = new_war("Defender Medic / Tank", "");
    table.play("RedDefender", "attack BlueTank").play("RedDefender", "defend RedMedic");
    reveal(&mut table, RED).assert_tag("RedDefender", "Defends RedMedic");
}

#[test]
fn a_troop_who_is_killed_still_attacks_but_does_nothing_else() {
    for first in [RED, BLUE] {
        let mut table = new_war("Attacker / Defender", "");
        table.set_bars("RedAttacker", 1).set_bars("BlueDefender", 1);
        table.play("RedAttacker", "attack BlueDefender").play("BlueDefender", "attack RedAttacker");
        table.play("BlueDefender", "defend BlueLeader");
        reveal(&mut table, first).assert_said("strikes even as they fall");
        table.assert_said(
            "BlueDefender had sealed a Defend of BlueLeader, but is out of the fight.",
        );
        assert_eq!(table.alive(), "RedLeader BlueLeader");
    }
}

#[test]
fn the_fallen_can_break_a_stalemate() {
    let mut table = new_war("Attacker / Attacker", "");
    table.set_bars("RedAttacker", 1).set_bars("BlueAttacker", 1);
    table.play("RedAttacker", "attack BlueAttacker").play("RedAttacker", "special BlueLeader");
    table.play("BlueAttacker", "attack RedAttacker");
    reveal(&mut table, RED).assert_said("Red is the last team standing");
}

#[test]
fn the_war_ends_with_the_first_leader_to_die() {
    for (first, winners) in [(RED, "RedLeader RedAttacker"), (BLUE, "BlueLeader BlueAttacker")] {
        let mut table = new_war("Attacker / Attacker", "");
        table.play("RedAttacker", "special BlueLeader").play("BlueAttacker", "special RedLeader");
        assert_eq!(reveal(&mut table, first).winners(), winners);
    }
}

#[test]
fn an_attack_on_the_dead_is_lost_and_a_long_range_shot_hits_who_is_left() {
    let mut table = new_war("Attacker Defender Shooter / Shooter Tank", "");
    table.set_bars("BlueShooter", 3).play("RedAttacker", "attack BlueShooter");
    table
        .play("RedDefender", "attack BlueShooter")
        .play("RedShooter", "long-range BlueShooter, BlueTank");
    reveal(&mut table, RED).assert_bars("BlueTank=22");
    table.assert_said(
        "RedDefender had sealed an attack on BlueShooter, but finds somebody in it gone.",
    );
}

#[test]
fn a_rally_foils_fire_and_cannon_ball_and_they_cost_nothing() {
    let mut table = new_war("Tank Defender / Medic Shooter Attacker", "");
    table.play("RedTank", "aim BlueLeader");
    reveal(&mut table, RED)
        .play("RedTank", "fire")
        .play("RedLeader", "cannon-ball RedDefender, BlueLeader");
    table.play("BlueLeader", "rally BlueMedic, BlueShooter, BlueAttacker");
    reveal(&mut table, RED).assert_said("finds the Leader with three guards");
    table.assert_bars("BlueLeader=5 RedDefender=16").assert_tag("RedTank", "5 shells");
}

#[test]
fn an_order_stands_in_only_for_a_troop_who_seals_nothing() {
    let mut table = new_war("Shooter / Tank", "");
    table.play("RedLeader", "order RedShooter, point-blank, BlueTank");
    reveal(&mut table.clone(), RED).assert_said("On RedLeader's Order").assert_bars("BlueTank=20");
    table.play("RedShooter", "long-range BlueTank, BlueLeader");
    reveal(&mut table, RED).assert_bars("BlueTank=22");
}

#[test]
fn an_heir_starts_the_day_again_and_is_under_the_truce() {
    let mut table = new_war("Tank / Attacker", "truce=1");
    table.play("RedTank", "aim BlueAttacker").play("BlueAttacker", "special RedTank");
    table.play("Host", "kick RedLeader");
    reveal(&mut table, RED).assert_bars("RedTank=5").assert_no_tag("RedTank", "Aims");
}

#[test]
fn a_dismantled_teams_moves_are_lost_and_its_survivors_choose_before_the_next_day() {
    let mut table = new_war("Attacker / Shooter / Tank", "");
    table.play("RedAttacker", "special BlueLeader").play("BlueShooter", "point-blank RedLeader");
    reveal(&mut table, "1/d3").assert_bars("RedLeader=5");
    assert_eq!(table.waiting_on(), "BlueShooter");
    table.assert_refused("RedAttacker", "attack GreenTank", "The day is over");
    table.play("BlueShooter", "join red").assert_said("Day 2");
}
