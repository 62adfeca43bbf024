//! Version 2's other house rulings: the truce, reserves, first aid, maneuvers and turns.

use super::{TeamWar, War, new_war, set_up};
use crate::game::Game;
use crate::stock::version_1::Version1;
use crate::testing::Rig;

#[test]
fn no_attack_reaches_a_leader_during_the_truce() {
    let mut table =
        new_war("Attacker Shooter Tank Defender / Tank Tank2 Tank3", "order=free truce=2");
    table.assert_said("no Leader can be attacked before day 3");
    table.play("RedTank", "aim BlueLeader").next_day();
    for (who, words) in [
        ("RedAttacker", "special BlueLeader"),
        ("RedShooter", "long-range BlueLeader, BlueTank"),
        ("RedTank", "fire"),
        ("RedLeader", "cannon-ball RedDefender, BlueLeader"),
    ] {
        table.assert_refused(who, words, "the truce holds until day 3");
    }
    table.play("RedLeader", "drive-by").assert_bars("BlueLeader=5 BlueTank=23");
    table.next_day().assert_said("The truce is over").play("RedTank", "fire");
    table.assert_said("RedTank kills BlueLeader");
}

#[test]
fn days_of_truce_with_nobody_to_attack_can_be_waited_out() {
    let mut table = new_war("Attacker / Tank", "order=free truce=2");
    table.set_bars("BlueTank", 0);
    assert_eq!(table.waiting_on(), "RedLeader");
    table.next_day().next_day().play("RedAttacker", "special BlueLeader");
    assert_eq!(table.winners(), "RedLeader RedAttacker");
}

#[test]
fn a_smaller_teams_troops_share_its_reserves() {
    let troops = "Tank Medic Shooter / Attacker Defender";
    let mut table: Rig<TeamWar> = set_up(troops, "reserves=9", "BlueDefender");
    table.assert_bars("RedTank=24 BlueLeader=5 BlueAttacker=11 BlueDefender=21");
    new_war("Tank / Tank", "reserves=9").assert_bars("RedTank=24 BlueTank=24");
}

#[test]
fn a_leader_takes_two_for_each_troop_beyond_the_second_but_at_most_half() {
    let troops = "Tank Tank2 Tank3 Tank4 / Medic Medic2 Medic3";
    new_war(troops, "reserves=8").assert_bars("BlueLeader=7 BlueMedic=11");
    let mut table: Rig<TeamWar> = set_up(troops, "reserves=3", "BlueMedic2 BlueMedic3");
    table.assert_bars("BlueLeader=6 BlueMedic=9 BlueMedic3=10");
}

#[test]
fn a_stalemate_goes_to_the_most_bars_and_then_to_the_later_loss() {
    for (red_bars, winners) in [(6, "RedLeader RedMedic"), (5, "BlueLeader BlueMedic")] {
        let mut table = new_war("Medic / Medic", "");
        table.set_bars("RedLeader", red_bars).set_bars("RedMedic", 0).set_bars("BlueMedic", 0);
        assert_eq!(table.assert_said("holds the field").winners(), winners);
    }
    let mut table = new_war("Medic / Medic", "tiebreak=false");
    table.set_bars("RedMedic", 0).set_bars("BlueMedic", 0).assert_said("ends in a draw");
}

#[test]
fn a_medic_saves_one_teammate_a_day_but_never_themselves() {
    let mut table = new_war("Attacker Attacker2 / Medic", "order=free");
    table.play("RedAttacker", "special BlueLeader").assert_said("BlueMedic gives first aid");
    table.assert_bars("BlueLeader=1").assert_no_tag("BlueMedic", "First aid");
    table.clone().play("RedAttacker2", "attack BlueLeader").assert_said("kills BlueLeader");
    table.next_day().assert_tag("BlueMedic", "First aid ready").set_bars("BlueMedic", 2);
    table.play("RedAttacker", "attack BlueMedic").assert_said("kills BlueMedic");
}

#[test]
fn first_aid_does_not_undo_a_maneuvers_cost_or_a_ruling() {
    let mut table = new_war("Medic Defender Tank / Tank Tank2", "order=free");
    table.set_bars("RedDefender", 4).play("RedLeader", "cannon-ball RedDefender, BlueTank");
    table.set_bars("RedTank", 0).assert_bars("RedDefender=0 RedTank=0");
}

#[test]
fn a_maneuver_that_attacks_comes_once_a_day() {
    for order in ["order=free", "order=sealed"] {
        let mut table = new_war("Shooter Tank / Tank", order);
        table.play("RedLeader", "drive-by").assert_refused("RedLeader", "drive-by", "once a day");
    }
}

#[test]
fn in_turns_no_team_has_two_in_a_row() {
    let mut table: Rig<TeamWar> = set_up("Medic / Medic", "order=turns", "2/d2");
    for title in ["Day 1: Blue", "Day 1: Red", "Day 2: Blue", "Day 2: Red"] {
        assert_eq!(table.board().title, format!("{title}'s turn"));
        table.end_turn();
    }
}

#[test]
fn the_original_has_none_of_them() {
    let mut table: Rig<TeamWar> =
        set_up("Attacker Shooter Tank / Medic Tank", "preset=original", "");
    table.play("RedLeader", "drive-by").play("RedLeader", "drive-by").assert_bars("BlueTank=22");
    table.play("RedAttacker", "attack BlueLeader").assert_said("kills BlueLeader");
}

#[test]
fn version_1_has_the_options_that_it_was_released_with() {
    let info = Version1::<TeamWar>::info();
    let options: Vec<String> =
        info.options.iter().map(|spec| format!("{}={}", spec.name, spec.default)).collect();
    assert_eq!(
        options.join(" "),
        "teams=2 muster=true order=turns leader_bars=5 traits=1 exiles_can_win=false day_limit=30"
    );
    assert_eq!((info.options[2].allows().as_str(), info.presets.len()), ("turns or free", 0));
}
