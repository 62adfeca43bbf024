//! Each class's bars and moves.

use super::{War, war, war_with};

#[test]
fn each_class_has_its_own_bars() {
    let mut table = war("Attacker Defender Shooter / Tank Medic");
    table.assert_bars("RedAttacker=7 RedDefender=16 RedShooter=11 BlueTank=24 BlueMedic=9");
    table.assert_bars("RedLeader=5").assert_tag("BlueTank", "5 shells");
    war_with("Medic / Medic", "leader_bars=12", "").assert_bars("RedLeader=12");
}

#[test]
fn attackers_and_defenders_have_two_moves_a_day_and_other_troops_one() {
    let mut table = war("Attacker Defender Shooter Tank Medic / Tank Tank2 Tank3 Tank4 Tank5");
    for who in ["RedAttacker", "RedDefender"] {
        table.play(who, "attack BlueTank").play(who, "attack BlueTank2");
        table.assert_refused(who, "attack BlueTank3", "no moves left");
    }
    for (who, words) in [
        ("RedShooter", "point-blank BlueTank"),
        ("RedTank", "aim BlueTank"),
        ("RedMedic", "heal RedMedic"),
    ] {
        table.play(who, words).assert_refused(who, words, "no moves left");
    }
}

#[test]
fn a_class_has_only_its_own_moves() {
    let mut table = war("Medic / Tank");
    table.assert_refused("RedMedic", "special BlueTank", "is a Medic, whose moves are `attack`");
    table.assert_refused("RedMedic", "rally RedMedic", "Only a Leader");
    table.assert_refused("RedLeader", "attack BlueTank", "only maneuvers and an Order");
}

#[test]
fn a_regular_attack_deals_three_a_defenders_two_and_a_weak_attack_one() {
    let mut table = war("Attacker Defender Medic / Tank Tank2 Tank3");
    table.play("RedAttacker", "attack BlueTank").assert_said("makes a Regular Attack on BlueTank");
    table.assert_said("BlueTank loses 3 bars and has 21 left.");
    table.play("RedDefender", "attack BlueTank2").play("RedMedic", "attack BlueTank3");
    table.assert_said("Weak Attack").assert_bars("BlueTank2=22 BlueTank3=23");
}

#[test]
fn a_player_without_bars_is_dead_and_nobody_is_revived() {
    let mut table = war("Attacker Shooter / Medic Medic2");
    table.set_bars("BlueMedic", 2).play("RedAttacker", "attack BlueMedic");
    table.assert_said("RedAttacker kills BlueMedic.").assert_bars("BlueMedic=0");
    assert!(table.card("BlueMedic").out);
    table.assert_refused("BlueMedic", "heal BlueMedic", "You are dead");
    table.assert_refused("BlueMedic2", "heal BlueMedic", "BlueMedic is dead");
    table.assert_refused("RedShooter", "point-blank BlueMedic", "BlueMedic is dead");
}

#[test]
fn a_special_deals_five_and_doubles_the_next_attack_on_its_attacker_on_any_day() {
    let mut table = war("Attacker Medic / Tank Defender");
    table.play("RedAttacker", "special BlueTank").assert_bars("BlueTank=19").next_day();
    table.assert_tag("RedAttacker", "Takes double").play("BlueDefender", "attack RedAttacker");
    table.assert_said("RedAttacker loses 4 bars (2, doubled after a Special) and has 3 left.");
    table.next_day().play("BlueDefender", "attack RedAttacker").assert_bars("RedAttacker=1");
}

#[test]
fn doubling_never_goes_above_twice() {
    let mut table = war("Attacker / Medic");
    table.set_bars("BlueLeader", 9).play("RedAttacker", "special BlueMedic");
    table.play("RedAttacker", "special BlueLeader").play("BlueMedic", "attack RedAttacker");
    table.assert_bars("RedAttacker=5").assert_no_tag("RedAttacker", "Takes double");
}

#[test]
fn an_intercepted_or_warded_attack_does_not_clear_a_specials_drawback() {
    let mut table = war("Attacker Attacker2 Defender / Tank Medic Medic2");
    table.play("RedAttacker", "special BlueTank").play("RedDefender", "defend RedAttacker");
    table.play("BlueMedic", "attack RedAttacker").assert_bars("RedAttacker=7 RedDefender=15");
    table.play("RedLeader", "back-to-back RedAttacker, RedAttacker2");
    table.play("BlueMedic2", "attack RedAttacker").assert_said("wards it off");
    table.assert_tag("RedAttacker", "Takes double");
}

#[test]
fn a_defender_takes_a_wards_damage_across_days_until_their_next_move() {
    let mut table = war("Defender Medic / Attacker Tank");
    table.play("RedDefender", "defend RedMedic").play("RedDefender", "pass").next_day();
    table.play("BlueAttacker", "attack RedMedic").assert_bars("RedMedic=9 RedDefender=13");
    table.assert_said("RedDefender, defending RedMedic, loses 3 bars");
    table.play("RedDefender", "attack BlueTank").assert_no_tag("RedDefender", "Defends");
    table.next_day().play("BlueAttacker", "attack RedMedic").assert_bars("RedMedic=6");
}

#[test]
fn the_earliest_of_several_defenders_takes_the_blow() {
    let mut table = war("Defender Defender2 Medic / Attacker Tank");
    table.play("RedDefender2", "defend RedMedic").play("RedDefender", "defend RedMedic");
    table.play("BlueAttacker", "attack RedMedic").assert_bars("RedDefender=16 RedDefender2=13");
}

#[test]
fn a_blow_is_redirected_once_and_does_not_spill_over() {
    let mut table = war("Defender Defender2 Medic / Attacker Tank");
    table.play("RedDefender", "defend RedMedic").play("RedDefender2", "defend RedDefender");
    table.set_bars("RedDefender", 1).play("BlueAttacker", "special RedMedic");
    table.assert_bars("RedDefender=0 RedDefender2=16 RedMedic=9");
    table.assert_no_tag("RedDefender2", "Defends");
}

#[test]
fn attacks_are_for_enemies_and_help_is_for_ones_own_team() {
    let mut table = war("Defender Medic Tank / Tank Medic");
    table.assert_refused("RedMedic", "attack RedTank", "on your own side");
    table.assert_refused("RedTank", "aim RedMedic", "on your own side");
    for (who, words) in [
        ("RedDefender", "defend BlueTank"),
        ("RedMedic", "heal BlueTank"),
        ("RedMedic", "tweak BlueTank, bars"),
        ("RedLeader", "rally BlueMedic"),
        ("RedLeader", "order BlueMedic, heal, BlueMedic"),
    ] {
        table.assert_refused(who, words, "not on your team");
    }
    table.assert_refused("RedDefender", "defend RedDefender", "cannot Defend themselves");
    table.play("RedMedic", "heal RedMedic").assert_bars("RedMedic=12");
}

#[test]
fn a_long_range_shot_deals_two_to_each_of_two_different_players() {
    let mut table = war("Shooter / Tank");
    table.assert_refused("RedShooter", "long-range BlueTank, BlueTank", "named twice");
    table.play("RedShooter", "long-range BlueTank, BlueLeader");
    table.assert_bars("BlueTank=22 BlueLeader=3");
}

#[test]
fn a_long_range_shot_at_the_last_enemy_is_one_hit_of_two() {
    let mut table = war("Shooter / Tank");
    table.set_bars("BlueTank", 0).play("RedShooter", "long-range BlueLeader");
    table.assert_bars("BlueLeader=3");
}

#[test]
fn a_long_range_shot_may_name_a_defender_and_their_ward() {
    let mut table = war("Shooter Medic / Defender Medic");
    table.play("BlueDefender", "defend BlueMedic");
    table.play("RedShooter", "long-range BlueMedic, BlueDefender");
    table.assert_bars("BlueDefender=12 BlueMedic=9").next_day().set_bars("BlueDefender", 2);
    table.play("RedShooter", "long-range BlueDefender, BlueMedic");
    table.assert_bars("BlueDefender=0 BlueMedic=9");
}

#[test]
fn point_blank_deals_four_and_doubles_only_the_targets_next_hit() {
    let mut table = war("Shooter Medic / Defender Medic");
    table.play("RedShooter", "point-blank BlueDefender").assert_bars("BlueDefender=12");
    table.play("BlueMedic", "attack RedShooter").assert_bars("RedShooter=10").next_day();
    table.assert_tag("RedShooter", "Takes double from BlueDefender");
    table.play("BlueDefender", "attack RedShooter").assert_said("doubled after a Point Blank");
    table.assert_bars("RedShooter=6").next_day();
    table.play("BlueDefender", "attack RedShooter").assert_bars("RedShooter=4");
}

#[test]
fn point_blanks_mark_goes_to_the_named_target_and_waits_for_a_damaging_hit() {
    let mut table = war("Shooter Defender / Defender Medic");
    table.play("BlueDefender", "defend BlueMedic").play("RedShooter", "point-blank BlueMedic");
    table.play("RedDefender", "defend RedShooter").play("BlueMedic", "attack RedShooter");
    table.assert_bars("RedDefender=15").assert_tag("RedShooter", "Takes double from BlueMedic");
}

#[test]
fn fire_needs_an_aim_which_is_public_and_holds() {
    let mut table = war("Tank / Tank");
    table.assert_refused("RedTank", "fire", "must Aim");
    table.play("RedTank", "aim BlueLeader").assert_said("RedTank aims at BlueLeader.").next_day();
    table.play("RedTank", "aim BlueTank").next_day().play("RedTank", "fire");
    table.assert_bars("BlueTank=18").assert_tag("RedTank", "4 shells");
    table.next_day().play("RedTank", "fire").assert_bars("BlueTank=12");
    table.set_bars("BlueTank", 0).assert_no_tag("RedTank", "Aims");
}

#[test]
fn a_tank_has_five_shells_until_a_tweak_gives_it_two_more() {
    let mut table = war("Tank Medic / Tank Tank2");
    table.set_bars("BlueTank", 50).play("RedTank", "aim BlueTank");
    for _ in 0..5 {
        table.next_day().play("RedTank", "fire");
    }
    table.assert_bars("BlueTank=20").next_day().assert_refused("RedTank", "fire", "no shells");
    table.play("RedMedic", "tweak RedTank, shells").assert_said("RedTank now has 2 shells.");
    table.play("RedTank", "fire").assert_bars("BlueTank=14");
}

#[test]
fn fire_is_split_evenly_with_a_defender_and_doubled_after_the_split() {
    let mut table = war("Tank Tank2 / Defender Attacker");
    table.play("RedTank", "aim BlueAttacker").play("BlueDefender", "defend BlueAttacker");
    table.play("BlueAttacker", "special RedTank").next_day().play("RedTank", "fire");
    table.assert_said("BlueAttacker loses 6 bars (6, split to 3, doubled after a Special)");
    table.assert_bars("BlueDefender=13 BlueAttacker=1");
}

#[test]
fn heal_and_tweak_give_additional_bars_and_shells_without_a_cap() {
    let mut table = war("Medic Medic2 Medic3 Tank / Tank Tank2 Tank3");
    table.assert_refused("RedMedic", "tweak RedLeader, bars", "RedLeader is not a Tank");
    table.play("RedMedic", "heal RedLeader").assert_said("RedLeader gains 3 bars and has 8.");
    table.play("RedMedic2", "tweak RedTank, bars").play("RedMedic3", "tweak RedTank, shells");
    table.assert_bars("RedTank=27").assert_tag("RedTank", "7 shells");
}
