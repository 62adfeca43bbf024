//! Secret traits.

use super::{Table, War, war_with};

const SECOND_WIND: u32 = 1;
const VETERAN: u32 = 2;
const THICK_SKIN: u32 = 3;
const LAST_STAND: u32 = 4;

/// A war in which `holder` of Red has the trait. BlueTank has a Last Stand, which never comes up.
fn war_where(troops: &str, holder: &str, secret: u32) -> Table {
    war_with(troops, "traits=1", &format!("{holder} {secret}/d4 BlueTank {LAST_STAND}/d4"))
}

#[test]
fn only_the_holder_knows_a_trait_and_every_troop_is_told_something() {
    let table = war_where("Attacker Medic / Tank Medic", "RedMedic", VETERAN);
    let told = |who| table.said_to(who).join(" ");
    assert!(told("RedMedic").contains("RedMedic's secret trait is Veteran"));
    assert!(table.secrets("RedMedic")[0].value.starts_with("Veteran"));
    assert!(told("RedAttacker").contains("RedAttacker has no secret trait."));
    for who in ["RedAttacker", "RedLeader", "BlueMedic", "Host"] {
        assert!(!told(who).contains("Veteran"), "{who}");
        assert_eq!(table.secrets(who), []);
    }
    assert!(!table.said().join(" ").contains("trait"));
}

#[test]
fn nothing_public_depends_on_a_trait_before_it_unlocks() {
    let troops = "Attacker Medic / Tank Medic";
    let public = |mut table: Table| {
        table.play("BlueMedic", "attack RedAttacker");
        (table.said(), table.board(), table.waiting_on(), table.prompt("RedLeader"))
    };
    let without = public(war_with(troops, "", ""));
    for secret in [SECOND_WIND, VETERAN, THICK_SKIN, LAST_STAND] {
        assert_eq!(public(war_where(troops, "RedAttacker", secret)), without);
    }
}

#[test]
fn a_team_with_fewer_troops_than_traits_gets_one_for_each() {
    let dice = "RedTank 1 RedMedic 2 BlueTank 3";
    let table = war_with("Medic Tank / Tank", "traits=5", dice);
    let held = ["RedLeader", "RedMedic", "RedTank", "BlueTank"].map(|who| table.secrets(who).len());
    assert_eq!(held, [0, 1, 1, 1]);
}

#[test]
fn second_wind_gives_three_bars_on_first_surviving_a_blow_at_half_or_fewer() {
    let mut table = war_where("Defender Medic / Attacker Tank", "RedDefender", SECOND_WIND);
    table.set_bars("RedDefender", 12).play("BlueAttacker", "attack RedDefender");
    table.assert_bars("RedDefender=9").set_bars("RedDefender", 2).set_bars("RedDefender", 11);
    table.assert_no_tag("RedDefender", "Second Wind").next_day();
    table.play("BlueAttacker", "attack RedDefender").assert_said("unlocks Second Wind");
    table.assert_bars("RedDefender=11").assert_tag("RedDefender", "Second Wind").next_day();
    table.play("BlueAttacker", "attack RedDefender").assert_bars("RedDefender=8");
}

#[test]
fn second_wind_does_not_save_from_a_killing_blow() {
    let mut table = war_where("Medic Tank / Attacker Tank", "RedMedic", SECOND_WIND);
    table.set_bars("RedMedic", 5).play("BlueAttacker", "special RedMedic");
    table.assert_bars("RedMedic=0").assert_no_tag("RedMedic", "Second Wind");
}

#[test]
fn a_veteran_deals_one_more_to_each_target_after_their_first_kill() {
    let mut table = war_where("Shooter Medic Tank / Medic Attacker Tank", "RedShooter", VETERAN);
    table.set_bars("BlueMedic", 2).play("RedShooter", "long-range BlueMedic, BlueTank");
    table.assert_said("RedShooter unlocks Veteran").assert_bars("BlueTank=22").next_day();
    table.play("BlueAttacker", "special RedTank");
    table.play("RedShooter", "long-range BlueAttacker, BlueTank");
    table.assert_said("loses 6 bars (2 + 1 for Veteran, doubled after a Special)");
    table.assert_bars("BlueAttacker=1 BlueTank=19");
}

#[test]
fn a_veterans_odd_bar_goes_to_the_defender() {
    let mut table = war_where("Tank Medic / Medic Defender Tank", "RedTank", VETERAN);
    table.set_bars("BlueMedic", 6).play("RedTank", "aim BlueMedic").next_day();
    table.play("RedTank", "fire").next_day().play("RedTank", "aim BlueTank").next_day();
    table.play("BlueDefender", "defend BlueTank").play("RedTank", "fire");
    table.assert_bars("BlueDefender=12 BlueTank=21");
}

#[test]
fn a_kill_by_maneuver_makes_no_veteran_but_a_kill_by_counter_does() {
    let mut table = war_where("Defender Tank / Medic Tank", "RedDefender", VETERAN);
    table.set_bars("BlueMedic", 8).play("RedLeader", "cannon-ball RedDefender, BlueMedic");
    table.assert_bars("BlueMedic=0").assert_no_tag("RedDefender", "Veteran");

    let mut table = war_where("Attacker Attacker2 / Medic Tank", "RedAttacker", VETERAN);
    table.play("RedLeader", "back-to-back RedAttacker, RedAttacker2").set_bars("BlueMedic", 1);
    table.play("BlueMedic", "attack RedAttacker2").assert_tag("RedAttacker", "Veteran");
}

#[test]
fn thick_skin_takes_one_off_each_blow_from_day_three_after_doubling_but_leaves_one() {
    let mut table = war_where("Attacker Medic / Defender Medic Tank", "RedAttacker", THICK_SKIN);
    table.next_day().play("BlueDefender", "attack RedAttacker").assert_bars("RedAttacker=5");
    table.assert_no_tag("RedAttacker", "Thick Skin").next_day().assert_said("unlocks Thick Skin");
    table.play("RedAttacker", "special BlueTank").play("BlueDefender", "attack RedAttacker");
    table.assert_said("loses 3 bars (2, doubled after a Special, less 1 for Thick Skin)");
    table.play("BlueMedic", "attack RedAttacker").assert_bars("RedAttacker=1");
}

#[test]
fn last_stand_costs_the_killer_two_bars_but_never_their_last() {
    for (before, after) in [(7, 5), (2, 1), (1, 1)] {
        let mut table = war_where("Medic Tank / Attacker Tank", "RedMedic", LAST_STAND);
        table.set_bars("RedMedic", 1).set_bars("BlueAttacker", before);
        table.play("BlueAttacker", "attack RedMedic").assert_said("RedMedic unlocks Last Stand");
        assert_eq!(table.gauge("BlueAttacker"), after);
        assert!(!table.said().concat().contains("loses 0"), "{:?}", table.said());
    }
}

#[test]
fn an_heirs_second_wind_counts_from_a_leaders_bars() {
    let mut table = war_where("Tank Medic / Medic Defender Tank", "RedTank", SECOND_WIND);
    table.dice("RedTank");
    table
        .play("RedLeader", "leave")
        .play("BlueDefender", "attack RedTank")
        .assert_bars("RedTank=3");
    table.play("BlueMedic", "attack RedTank").assert_said("Second Wind").assert_bars("RedTank=5");
}

#[test]
fn last_stand_against_a_maneuver_falls_on_the_leader() {
    let mut table = war_where("Medic Tank / Shooter Tank", "RedMedic", LAST_STAND);
    table.set_bars("RedMedic", 1).play("BlueLeader", "drive-by").assert_bars("BlueLeader=3");
}

#[test]
fn last_stand_needs_a_death_by_an_attack() {
    let mut table = war_where("Defender Tank / Medic Tank", "RedDefender", LAST_STAND);
    table.set_bars("RedDefender", 4).play("RedLeader", "cannon-ball RedDefender, BlueTank");
    table.assert_bars("RedDefender=0").assert_no_tag("RedDefender", "Last Stand");
}
