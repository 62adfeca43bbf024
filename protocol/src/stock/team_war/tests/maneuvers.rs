//! The maneuvers, but for Rally, which is with the guards.

use super::{Table, War, war};

const AMBUSH: &str = "ambush RedAttacker, RedAttacker2, RedAttacker3, BlueTank";

fn paired() -> Table {
    let mut table =
        war("Attacker Attacker2 Attacker3 Attacker4 / Attacker Defender Medic Shooter Tank");
    table.play("RedLeader", "back-to-back RedAttacker, RedAttacker2");
    table
}

#[test]
fn each_maneuver_needs_its_living_troops() {
    let mut table = war("Attacker Defender Shooter Tank / Attacker Attacker2 Tank");
    table.set_bars("RedTank", 0);
    for (words, needs) in [
        ("defender-swap", "needs two Defenders"),
        ("drive-by", "needs a Shooter and a Tank"),
        ("back-to-back", "needs two Attackers"),
        ("cannon-ball", "needs a Tank and a Defender"),
        ("ambush", "needs three Attackers"),
    ] {
        table.assert_refused("RedLeader", words, needs);
    }
    table.assert_refused("BlueLeader", "drive-by", "needs a Shooter and a Tank");
    table.assert_refused("BlueLeader", "cannon-ball", "needs a Tank and a Defender");
    table.assert_refused("BlueLeader", "ambush", "needs three Attackers");
}

#[test]
fn a_maneuver_is_a_move_for_the_leader_only() {
    let mut table = war("Defender Shooter Tank / Tank Tank2");
    table.play("RedDefender", "defend RedShooter").play("RedLeader", "drive-by");
    table.play("RedLeader", "cannon-ball RedDefender, BlueTank");
    table.assert_tag("RedDefender", "Has 1 move left").assert_tag("RedDefender", "Defends");
    table.assert_tag("RedShooter", "Has 1 move left").assert_tag("RedTank", "Has 1 move left");
    table.assert_tag("RedTank", "5 shells").assert_tag("RedLeader", "Has an Order left");
}

#[test]
fn a_defender_swap_needs_one_who_is_protecting_and_exchanges_wards_and_slots() {
    let mut table = war("Defender Defender2 Defender3 Medic / Attacker Tank Tank2");
    table.assert_refused("RedLeader", "defender-swap", "who is protecting");
    table.play("RedDefender", "defend RedLeader");
    table.assert_refused("RedLeader", "defender-swap RedDefender2, RedDefender3", "Neither");
    table.play("RedLeader", "defender-swap RedDefender2, RedDefender");
    table.assert_no_tag("RedDefender", "Guard").assert_no_tag("RedDefender", "Defends");
    table.play("RedDefender3", "defend RedMedic");
    table.play("RedLeader", "defender-swap RedDefender2, RedDefender3");
    table.assert_tag("RedDefender2", "Defends RedMedic").assert_tag("RedDefender3", "Guard");
    table.play("BlueAttacker", "attack RedLeader").assert_bars("RedDefender3=13");
}

#[test]
fn a_defender_swapped_with_their_ward_changes_places() {
    let mut table = war("Defender Defender2 / Tank");
    table.play("RedDefender", "defend RedDefender2");
    table.play("RedLeader", "defender-swap RedDefender, RedDefender2");
    table.assert_no_tag("RedDefender", "Defends").assert_tag("RedDefender2", "Defends RedDefender");
}

#[test]
fn a_drive_by_deals_one_to_every_other_team_and_to_exiles() {
    let mut table = war("Shooter Tank / Medic Tank / Medic Tank");
    table.set_bars("GreenLeader", 0).play("GreenMedic", "exile").play("RedLeader", "drive-by");
    table.assert_bars("BlueLeader=4 BlueMedic=8 BlueTank=23 GreenMedic=8 GreenTank=23");
    table.assert_bars("RedLeader=5 RedShooter=11 RedTank=24");
}

#[test]
fn a_drive_by_hits_a_protecting_defender_twice_even_if_the_first_hit_kills() {
    let mut table = war("Shooter Tank / Defender Medic");
    table.play("BlueDefender", "defend BlueMedic").play("RedLeader", "drive-by");
    table.assert_bars("BlueDefender=14 BlueMedic=9").set_bars("BlueDefender", 1);
    table.play("RedLeader", "drive-by").assert_bars("BlueDefender=0 BlueMedic=9");
}

#[test]
fn a_leader_whose_guard_falls_in_a_drive_by_is_still_skipped() {
    let mut table = war("Shooter Tank / Medic Medic2 Medic3");
    table.play("BlueLeader", "rally BlueMedic, BlueMedic2, BlueMedic3").set_bars("BlueMedic", 1);
    table.play("RedLeader", "drive-by").assert_bars("BlueLeader=5 BlueMedic=0");
}

#[test]
fn back_to_back_wards_off_any_number_of_attacks_and_counters_for_one() {
    let mut table = paired();
    table.play("BlueAttacker", "special RedAttacker");
    table.assert_said("RedAttacker2, back-to-back with RedAttacker, wards it off.");
    table.assert_said("BlueAttacker loses 1 bar to the counterattack and has 6 left.");
    table.assert_tag("BlueAttacker", "Takes double").assert_tag("BlueAttacker", "1 move left");
    table.play("BlueDefender", "attack RedAttacker2").next_day();
    table.play("BlueMedic", "attack RedAttacker");
    table.assert_bars("RedAttacker=7 RedAttacker2=7 BlueDefender=15 BlueMedic=8");
}

#[test]
fn a_counter_can_kill_and_no_defender_takes_it() {
    let mut table = paired();
    table.play("BlueDefender", "defend BlueMedic").set_bars("BlueMedic", 1);
    table.play("BlueMedic", "attack RedAttacker").assert_said("RedAttacker2 kills BlueMedic.");
}

#[test]
fn shooters_tanks_drive_by_and_cannon_ball_get_through_back_to_back() {
    let mut table = paired();
    table.set_bars("RedAttacker", 30).play("BlueTank", "aim RedAttacker");
    table.play("BlueShooter", "long-range RedAttacker, RedAttacker2").next_day();
    table.play("BlueShooter", "point-blank RedAttacker").play("BlueTank", "fire");
    table.play("BlueLeader", "drive-by").play("BlueLeader", "cannon-ball BlueDefender RedAttacker");
    table.assert_bars("RedAttacker=9 BlueShooter=11 BlueTank=24 BlueLeader=5");
}

#[test]
fn back_to_back_breaks_when_either_moves_or_dies() {
    let mut table = paired();
    table.play("RedAttacker2", "attack BlueTank").play("BlueMedic", "attack RedAttacker");
    table.assert_bars("RedAttacker=6 BlueMedic=9");
    paired().set_bars("RedAttacker", 0).assert_no_tag("RedAttacker2", "Back-to-back");
}

#[test]
fn an_attacker_is_in_one_pair_at_most() {
    paired().assert_refused(
        "RedLeader",
        "back-to-back RedAttacker3, RedAttacker",
        "already paired",
    );
}

#[test]
fn a_cannon_ball_deals_eight_and_costs_the_defender_four_which_can_kill() {
    let mut table = war("Defender Tank / Tank Tank2");
    table.assert_refused("RedLeader", "cannon-ball RedTank, BlueTank", "RedTank is not a Defender");
    table.play("RedLeader", "cannon-ball RedDefender, BlueTank");
    table.assert_bars("BlueTank=16 RedDefender=12").set_bars("RedDefender", 4);
    table.play("RedLeader", "cannon-ball RedDefender, BlueTank");
    table.assert_said("RedDefender dies.").assert_bars("BlueTank=8");
}

#[test]
fn a_protecting_defender_takes_all_of_a_cannon_ball() {
    let mut table = war("Defender Tank / Defender Medic");
    table.play("BlueDefender", "defend BlueMedic");
    table.play("RedLeader", "cannon-ball RedDefender, BlueMedic");
    table.assert_bars("BlueDefender=8 BlueMedic=9");
}

#[test]
fn an_ambush_deals_ten_to_a_tank_and_costs_a_random_attacker_five() {
    let mut table = war("Attacker Attacker2 Attacker3 / Tank Defender");
    table.assert_refused("RedLeader", &AMBUSH.replace("Tank", "Defender"), "is not a Tank");
    table.dice("RedAttacker3").play("RedLeader", AMBUSH).assert_said("5 bars in the chaos");
    table.assert_bars("BlueTank=14 RedAttacker=7 RedAttacker2=7 RedAttacker3=2");
    table.play("BlueDefender", "defend BlueTank").dice("RedAttacker3").play("RedLeader", AMBUSH);
    table.assert_said("RedAttacker3 dies.").assert_bars("BlueTank=14 BlueDefender=6");
}

#[test]
fn a_maneuvers_cost_is_neither_doubled_nor_intercepted() {
    let mut table = war("Attacker Attacker2 Attacker3 Defender / Tank Tank2 Tank3");
    table.play("RedAttacker", "special BlueTank2").play("RedDefender", "defend RedAttacker");
    table.dice("RedAttacker").play("RedLeader", AMBUSH);
    table.assert_bars("RedAttacker=2 RedDefender=16").assert_tag("RedAttacker", "Takes double");
}

#[test]
fn maneuver_damage_counts_as_the_leaders_for_marks_and_kills() {
    let mut table = war("Shooter Tank / Shooter Shooter2");
    table
        .play("BlueShooter", "point-blank RedLeader")
        .play("BlueShooter2", "point-blank RedShooter");
    table.play("RedLeader", "drive-by").assert_bars("BlueShooter=9 BlueShooter2=10");
    table.set_bars("BlueShooter", 1).play("RedLeader", "drive-by");
    table.assert_said("RedLeader kills BlueShooter.");
}
