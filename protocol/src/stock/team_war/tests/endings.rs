//! Victory, draws and the host's ruling.

use super::dismantling::blue_dismantled;
use super::setup::assigning;
use super::{War, war, war_with};
use crate::game::Outcome;

#[test]
fn the_last_team_wins_before_any_survivor_chooses() {
    let mut table = war("Attacker / Medic");
    table.play("RedAttacker", "special BlueLeader").assert_said("Red is the last team standing.");
    assert!(!table.said().join(" ").contains("exile"));
    assert_eq!(table.winners(), "RedLeader RedAttacker");
}

#[test]
fn the_last_teams_members_win_dead_or_alive_but_for_those_who_quit() {
    let mut table = blue_dismantled();
    table.play("BlueDefender", "join red").play("BlueTank", "exile").play("BlueMedic", "withdraw");
    table.set_bars("RedMedic", 0).set_bars("RedTank", 0).play("RedTank", "leave");
    table.set_bars("GreenLeader", 0);
    assert_eq!(table.winners(), "RedLeader RedAttacker RedMedic BlueDefender");
}

#[test]
fn with_exiles_can_win_each_exile_is_a_team_of_one() {
    let mut table = war_with("Attacker / Attacker", "exiles_can_win=true", "");
    table.play("RedAttacker", "special BlueLeader").play("BlueAttacker", "exile");
    table.play("BlueAttacker", "special RedLeader").play("RedAttacker", "exile");
    assert_eq!(table.outcome(), None);
    table.play("BlueAttacker", "special RedAttacker").assert_said("the last one standing");
    assert_eq!(table.winners(), "BlueAttacker");
}

#[test]
fn with_exiles_can_win_the_game_ends_once_every_survivor_has_joined() {
    let mut table = war_with("Attacker / Medic", "exiles_can_win=true", "");
    table.play("RedAttacker", "special BlueLeader").play("BlueMedic", "join red");
    assert_eq!(table.winners(), "RedLeader RedAttacker BlueMedic");
}

#[test]
fn it_is_a_draw_if_the_last_leaders_fall_together() {
    let mut table = war("Medic / Medic / Shooter");
    table.set_bars("GreenLeader", 0).play("GreenShooter", "exile");
    table.set_bars("RedLeader", 1).set_bars("BlueLeader", 1);
    table.play("GreenShooter", "long-range RedLeader, BlueLeader");
    assert_eq!(table.outcome(), Some(&Outcome::Draw));
}

#[test]
fn it_is_a_draw_once_the_last_day_is_played() {
    let mut table = war_with("Medic / Medic", "day_limit=2", "");
    assert_eq!(table.next_day().outcome(), None);
    assert_eq!(table.next_day().outcome(), Some(&Outcome::Draw));
}

#[test]
fn it_is_a_draw_when_nobody_can_ever_deal_damage() {
    let mut table = war("Tank / Medic");
    table.set_bars("BlueMedic", 0).set_bars("BlueLeader", 31).play("RedTank", "aim BlueLeader");
    for _ in 0..5 {
        assert_eq!(table.outcome(), None);
        table.play("RedTank", "fire");
    }
    table.assert_said("Nobody who is left can deal any damage.");
    assert_eq!(table.outcome(), Some(&Outcome::Draw));
}

#[test]
fn a_host_gives_and_takes_bars_in_public_with_a_reason() {
    let mut table = war("Defender Medic / Medic");
    table.play("RedDefender", "defend RedMedic").play("Host", "health RedMedic, -3, a mine");
    table.assert_said("The host rules that RedMedic loses 3 bars and has 6: a mine");
    table.play("Host", "health RedMedic, +10, a feast").assert_bars("RedMedic=16 RedDefender=16");
    table.assert_refused("Host", "health RedMedic, 100, a feast", "at most 99 bars");
    table.assert_refused("RedMedic", "health RedMedic, 3, please", "not open to you");
    assigning().assert_refused("Host", "health Ann, 1, early", "once every class is set");
}

#[test]
fn a_ruling_can_kill_with_all_that_follows() {
    let mut table = war("Medic / Medic / Medic");
    table.play("Host", "health BlueLeader, -99, lightning").assert_said("BlueLeader dies.");
    assert_eq!(table.moves("BlueMedic"), ["exile", "withdraw"]);
    table.assert_refused("Host", "health BlueLeader, 5, a miracle", "BlueLeader is dead");
    table.play("Host", "health GreenLeader, -5, lightning");
    assert_eq!(table.winners(), "RedLeader RedMedic");
}
