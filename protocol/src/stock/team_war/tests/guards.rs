//! Rally, and what guards do for a Leader.

use super::{Table, War, war};

/// Red's Leader has three rallied guards. The Medic has served longest.
fn fully_guarded() -> Table {
    let mut table = war("Medic Shooter Attacker Defender / Attacker Shooter Tank Defender");
    table.play("RedLeader", "rally RedMedic");
    table.play("RedLeader", "rally RedShooter, RedAttacker, RedMedic");
    table
}

#[test]
fn rally_calls_three_or_fewer_troops_and_no_tank() {
    let mut table = war("Medic Shooter Attacker Defender Tank / Tank Tank2 Tank3 Tank4");
    table.assert_refused("RedLeader", "rally RedMedic, RedTank", "RedTank is a Tank");
    table.assert_refused("RedLeader", "rally RedLeader", "not a troop");
    let four = "rally RedMedic, RedShooter, RedAttacker, RedDefender";
    table.assert_refused("RedLeader", four, "Write it as");
    table.assert_refused("BlueLeader", "rally BlueTank", "Tanks cannot guard");
    table.play("RedLeader", "rally RedMedic, RedShooter").assert_tag("RedLeader", "2 of 3 guards");
}

#[test]
fn a_leader_short_of_one_guard_is_attacked_directly() {
    let mut table = war("Medic Shooter / Attacker Tank");
    table.play("RedLeader", "rally RedMedic, RedShooter").play("BlueTank", "aim RedLeader");
    table.play("BlueAttacker", "attack RedLeader");
    table.assert_bars("RedLeader=2 RedMedic=9 RedShooter=11").next_day().play("BlueTank", "fire");
    assert_eq!(table.winners(), "BlueLeader BlueAttacker BlueTank");
}

#[test]
fn with_fewer_than_three_guards_a_defend_works_as_for_anyone() {
    let mut table = war("Defender Medic / Attacker Tank");
    table.play("RedDefender", "defend RedLeader").play("BlueTank", "aim RedLeader");
    table.play("BlueAttacker", "special RedLeader").assert_bars("RedLeader=5 RedDefender=11");
    table.next_day().play("BlueTank", "fire").assert_bars("RedLeader=2 RedDefender=8");
}

#[test]
fn three_guards_make_a_leader_immune_to_tanks_drive_by_and_cannon_ball() {
    let mut table = fully_guarded();
    table.play("BlueTank", "aim RedLeader").next_day();
    table.assert_refused("BlueTank", "fire", "RedLeader has three guards");
    table.assert_refused("BlueLeader", "cannon-ball BlueDefender, RedLeader", "has three guards");
    table.play("BlueLeader", "drive-by");
    table.assert_bars("RedLeader=5 RedMedic=8 RedShooter=10 RedAttacker=6 RedDefender=15");
}

#[test]
fn other_attacks_on_a_fully_guarded_leader_land_on_the_longest_serving_guard() {
    let mut table = fully_guarded();
    table.play("BlueAttacker", "attack RedLeader").assert_said("RedMedic, guarding RedLeader,");
    table.play("BlueShooter", "point-blank RedLeader").assert_bars("RedLeader=5 RedMedic=2");
}

#[test]
fn a_random_pick_decides_among_guards_who_were_rallied_together() {
    let mut table = war("Medic Shooter Attacker / Attacker Tank");
    table.play("RedLeader", "rally RedMedic, RedShooter, RedAttacker");
    table.dice("RedShooter").play("BlueAttacker", "attack RedLeader");
    table.assert_bars("RedLeader=5 RedMedic=9 RedShooter=8 RedAttacker=7");
}

#[test]
fn a_defender_protecting_the_leader_takes_the_blow_before_older_guards() {
    let mut table = war("Medic Shooter Defender / Attacker Tank");
    table.play("RedLeader", "rally RedMedic, RedShooter").play("RedDefender", "defend RedLeader");
    table.assert_tag("RedLeader", "3 of 3 guards").play("BlueAttacker", "attack RedLeader");
    table.assert_bars("RedLeader=5 RedDefender=13");
}

#[test]
fn guards_who_make_a_move_keep_guarding() {
    let mut table = war("Medic Shooter Defender / Attacker Tank");
    table.play("RedLeader", "rally RedMedic, RedShooter").play("RedDefender", "defend RedLeader");
    table.play("RedMedic", "heal RedMedic").play("RedShooter", "point-blank BlueTank");
    table.play("RedDefender", "attack BlueTank").next_day();
    table.assert_tag("RedLeader", "3 of 3 guards").assert_tag("RedDefender", "Defends RedLeader");
}

#[test]
fn death_and_leaving_end_guarding() {
    let mut table = fully_guarded();
    table.set_bars("RedMedic", 1).play("BlueAttacker", "special RedLeader");
    table.assert_bars("RedLeader=5 RedMedic=0").assert_tag("RedLeader", "2 of 3 guards");
    table.play("RedShooter", "leave").assert_tag("RedLeader", "1 of 3 guards");
}

#[test]
fn rally_replaces_the_rallied_in_the_slots_that_defenders_leave() {
    let mut table = war("Medic Shooter Attacker Defender / Tank Tank2 Tank3");
    table.play("RedLeader", "rally RedMedic, RedDefender").play("RedDefender", "defend RedLeader");
    table.assert_refused("RedLeader", "rally RedDefender", "already guards you as a Defender");
    table.assert_refused("RedLeader", "rally RedMedic, RedShooter, RedAttacker", "Write it as");
    table.play("RedLeader", "rally RedShooter, RedAttacker").assert_no_tag("RedMedic", "Guard");
    table.assert_tag("RedDefender", "Guard").assert_tag("RedLeader", "3 of 3 guards");
}

#[test]
fn a_leader_has_three_guards_at_most() {
    fully_guarded().assert_refused("RedDefender", "defend RedLeader", "already has three guards");
}

#[test]
fn a_guarding_defender_who_defends_another_keeps_the_slot_and_the_interception_moves() {
    let mut table = war("Defender Medic / Attacker Tank");
    table.play("RedDefender", "defend RedLeader").play("RedDefender", "defend RedMedic");
    table.play("BlueAttacker", "attack RedLeader").play("BlueAttacker", "attack RedMedic");
    table.assert_bars("RedLeader=2 RedMedic=9 RedDefender=13").assert_tag("RedDefender", "Guard");
}

#[test]
fn a_paired_guard_does_not_ward_off_a_blow_meant_for_the_leader() {
    let mut table = war("Attacker Attacker2 Medic / Attacker Tank");
    table.play("RedLeader", "rally RedAttacker, RedAttacker2, RedMedic");
    table.play("RedLeader", "back-to-back RedAttacker, RedAttacker2");
    table.dice("RedAttacker").play("BlueAttacker", "attack RedLeader");
    table.assert_bars("RedAttacker=4 BlueAttacker=7");
}
