//! Turns, passing, silence, the once-a-day target rule and Orders.

use super::{War, war, war_in_turns, war_with};
use crate::game::Game;

#[test]
fn the_first_team_is_drawn_and_then_rotates_daily() {
    let mut table = war_with("Medic / Medic / Medic", "order=turns", "2/d3");
    let mut titles = Vec::new();
    for _ in 0..7 {
        titles.push(table.board().title.replace("'s turn", ""));
        table.end_turn();
    }
    assert_eq!(
        titles.join(", "),
        "Day 1: Blue, Day 1: Green, Day 1: Red, Day 2: Green, Day 2: Red, Day 2: Blue, Day 3: Red"
    );
    let roles = |who| table.game().roles(table.seat(who));
    assert_eq!(roles("BlueMedic"), ["Medic"]);
    assert_eq!(roles("BlueLeader"), ["Leader", "Team that moves first"]);
    assert_eq!(roles("RedLeader"), ["Leader", "Team that moves later"]);
}

#[test]
fn a_teams_members_move_in_any_order_until_all_have_spent_or_passed() {
    let mut table = war_in_turns("Attacker Medic / Tank Tank2");
    table.assert_refused("BlueTank", "aim RedMedic", "It is Red's turn");
    table.play("RedAttacker", "attack BlueTank").assert_tag("RedAttacker", "Has 1 move left");
    table.play("RedLeader", "pass").play("RedMedic", "heal RedMedic");
    table.assert_refused("RedLeader", "rally RedMedic", "You have passed");
    assert_eq!(table.waiting_on(), "RedAttacker");
    table.play("RedAttacker", "attack BlueTank2").assert_said("It is Blue's turn.");
}

#[test]
fn with_free_order_the_day_is_one_turn_for_all() {
    let mut table = war("Medic / Medic");
    assert_eq!(table.waiting_on(), "RedLeader RedMedic BlueLeader BlueMedic");
    table.end_turn().assert_said("Day 2");
}

#[test]
fn silence_passes_and_nothing_is_banked() {
    let mut table = war_in_turns("Medic / Tank");
    table.timeout().assert_said("It is Blue's turn.").assert_bars("BlueTank=24").next_day();
    table.end_turn().play("RedMedic", "attack BlueTank");
    table.assert_refused("RedMedic", "heal RedMedic", "no moves left");
}

#[test]
fn nobody_without_a_legal_move_is_waited_on() {
    let mut table = war_in_turns("Tank / Medic");
    table.play("RedTank", "aim BlueMedic").assert_said("It is Blue's turn.");
}

#[test]
fn a_game_that_everybody_deserts_ends_in_a_draw() {
    let mut table = super::Table::new("Ann Bob Cy Di Eve", "day_limit=3");
    table.loose_dice(true).start();
    for _ in 0..9 {
        if table.outcome().is_none() {
            table.timeout();
        }
    }
    table.assert_said("The last day is over.").assert_said("ends in a draw");
}

#[test]
fn nobody_attacks_the_same_person_twice_in_a_day() {
    let mut table = war("Attacker Defender / Tank Tank2");
    table.play("RedAttacker", "attack BlueTank");
    table.assert_refused("RedAttacker", "special BlueTank", "twice in a day");
    table.play("RedDefender", "attack BlueTank").next_day();
    table.play("RedAttacker", "attack BlueTank").assert_bars("BlueTank=16");
}

#[test]
fn the_target_rule_is_lifted_once_every_enemy_has_been_attacked() {
    let mut table = war("Defender / Tank");
    table.play("RedDefender", "attack BlueLeader").set_bars("BlueTank", 0);
    table.play("RedDefender", "attack BlueLeader").assert_bars("BlueLeader=1");
}

#[test]
fn the_target_rule_counts_the_named_target_even_if_redirected_or_warded() {
    let mut table = war("Attacker Defender / Defender Attacker Attacker2");
    table.play("BlueDefender", "defend BlueLeader").play("RedAttacker", "attack BlueLeader");
    table.assert_refused("RedAttacker", "attack BlueLeader", "twice in a day");
    table.play("RedAttacker", "attack BlueDefender").assert_bars("BlueDefender=10");
    table.play("BlueLeader", "back-to-back BlueAttacker, BlueAttacker2");
    table.play("RedDefender", "attack BlueAttacker");
    table.assert_refused("RedDefender", "attack BlueAttacker", "twice in a day");
}

#[test]
fn maneuvers_and_counters_do_not_count_for_the_target_rule() {
    let mut table = war("Defender Tank / Attacker Attacker2");
    table.set_bars("BlueAttacker", 30).play("RedLeader", "cannon-ball RedDefender, BlueAttacker");
    table.play("RedLeader", "cannon-ball RedDefender, BlueAttacker");
    table.play("BlueLeader", "back-to-back BlueAttacker, BlueAttacker2");
    table.play("RedDefender", "attack BlueAttacker").play("BlueAttacker2", "attack RedDefender");
    table.assert_bars("BlueAttacker=14 RedDefender=4");
}

#[test]
fn an_order_makes_a_troops_move_and_counts_as_theirs_in_every_way() {
    let mut table = war("Attacker Attacker2 / Tank Medic");
    table.play("RedLeader", "back-to-back RedAttacker, RedAttacker2");
    table.set_bars("BlueMedic", 5).play("RedLeader", "order RedAttacker, special, BlueTank");
    table.assert_said("On RedLeader's Order, RedAttacker makes a Special Attack on BlueTank");
    table.assert_tag("RedAttacker", "Takes double").assert_tag("RedAttacker", "1 move left");
    table.assert_no_tag("RedAttacker2", "Back-to-back").assert_tag("RedLeader", "1 maneuver left");
    table.assert_refused("RedAttacker", "attack BlueTank", "twice in a day").next_day();
    table.play("RedLeader", "order RedAttacker2 special BlueMedic");
    table.assert_said("RedAttacker2 kills BlueMedic.");
}

#[test]
fn an_order_is_for_a_living_troop_who_has_not_moved_today() {
    let mut table = war("Attacker Attacker2 Attacker3 / Tank Tank2");
    table.play("RedAttacker", "attack BlueTank").set_bars("RedAttacker2", 0);
    table.assert_refused("RedLeader", "order RedAttacker, attack, BlueTank2", "already moved");
    table.assert_refused("RedLeader", "order RedAttacker2, attack, BlueTank2", "is dead");
    table.play("RedAttacker3", "pass").play("RedLeader", "order RedAttacker3, attack, BlueTank2");
    table.assert_bars("BlueTank2=21");
}

#[test]
fn a_leader_has_two_maneuvers_and_one_order_a_day() {
    let mut table = war("Medic Medic2 Tank / Tank Tank2");
    table.assert_tag("RedLeader", "Has 2 maneuvers and an Order left");
    table.play("RedLeader", "rally RedMedic").play("RedLeader", "rally RedMedic2");
    table.assert_refused("RedLeader", "rally RedMedic", "both of today's maneuvers");
    table.play("RedLeader", "order RedMedic, tweak, RedTank, shells");
    table.assert_refused("RedLeader", "order RedMedic2, heal, RedTank", "given today's Order");
    table.assert_tag("RedTank", "7 shells").next_day().play("RedLeader", "rally RedMedic");
}
