use super::{MISSES, Table, game};

#[test]
fn tributes_start_with_100_stamina_and_20_health_above_a_threshold_of_60() {
    let card = game("Ann Bob Cy", "").card("Ann");
    let gauges: Vec<_> =
        card.gauges.iter().map(|g| (g.label.as_str(), g.value, g.danger)).collect();
    assert_eq!(gauges, [("Stamina", 100, Some(60)), ("Health", 20, None)]);
}

#[test]
fn it_takes_three_tributes() {
    Table::new("Ann Bob", "").assert_refused("Host", "start", "at least 3");
}

#[test]
fn the_primary_is_5_to_25_and_the_secondary_5_to_15() {
    let range = |table: &Table| (table.rolls()[0].low, table.rolls()[0].high);
    let mut table = game("Ann Bob Cy", "");
    assert_eq!(
        range(table.run("Ann", 12).assert_said("Ann runs: 100 - 12 = 88 Stamina.")),
        (5, 25)
    );
    for (words, dice) in [("aid Bob", "5"), ("impede Bob", "5"), ("attack Bob", "5 3 1")] {
        assert_eq!(range(table.clone().dice(dice).play("Ann", words)), (5, 15));
    }
}

#[test]
fn everybody_must_run_first_and_once_in_every_round() {
    let mut table = game("Ann Bob Cy", "");
    table.assert_refused("Ann", "pass", "`run`").assert_refused("Ann", "aid Bob", "`run`");
    table.run("Ann", 6).assert_refused("Ann", "run", "already run").play("Ann", "pass");
    table.jog(MISSES);
    assert_eq!((table.moves("Ann"), table.waiting_on()), (vec!["run".into()], "Ann Bob Cy".into()));
}

#[test]
fn aid_and_impede_move_three_quarters_rounded_up_and_cost_the_whole_roll() {
    let mut ran = game("Ann Bob Cy", "rerolls=0");
    ran.run("Ann", 10);
    for (roll, effect) in (5..=15).zip([4, 5, 6, 6, 7, 8, 9, 9, 10, 11, 12]) {
        for (words, bobs) in [("aid Bob", 100 + effect), ("impede Bob", 100 - effect)] {
            let mut table = ran.clone();
            table.dice(&roll.to_string()).play("Ann", words);
            assert_eq!((table.gauge("Ann"), table.gauge("Bob")), (90 - roll, bobs));
        }
    }
}

#[test]
fn aid_is_permanent_and_stamina_has_no_cap() {
    let mut table = game("Ann Bob Cy", "");
    table.run("Ann", 5).dice("13").play("Ann", "aid Bob").jog(MISSES);
    assert_eq!((table.board().round, table.gauge("Bob")), (2, 105));
}

#[test]
fn there_is_one_secondary_against_one_other_living_tribute() {
    let mut table = game("Ann Bob Cy Di", "");
    table.slay("Di").run("Ann", 5).assert_refused("Ann", "aid Ann", "cannot aid yourself");
    table.assert_refused("Ann", "impede Di", "Di is dead");
    table.assert_refused("Ann", "aid Bob, Cy", "aid TARGET").assert_refused("Di", "run", "dead");
    table.dice("5").play("Ann", "aid Bob").assert_refused("Ann", "aid Cy", "turn is over");
}

#[test]
fn an_attack_costs_the_whole_roll_and_damages_health_not_stamina() {
    let mut table = game("Ann Bob Cy", "");
    table.run("Ann", 10).dice("9 3/d20 11/d20").play("Ann", "attack Bob");
    table.assert_said(
        "Ann attacks Bob: 3 against 11, an even difference. 8 damage leaves 12 health.",
    );
    assert_eq!((table.gauge("Ann"), table.gauge("Bob"), table.health("Bob")), (81, 100, 12));
}

#[test]
fn a_miss_is_paid_for_too() {
    for dice in ["9 4 11", "9 11 11"] {
        let mut table = game("Ann Bob Cy", "rerolls=0");
        table.run("Ann", 10).dice(dice).play("Ann", "attack Bob").assert_said("A miss.");
        assert_eq!((table.gauge("Ann"), table.health("Bob")), (81, 20));
    }
}

#[test]
fn a_tribute_dies_at_once_at_no_health() {
    let mut table = game("Ann Bob Cy", "health=8");
    table.run("Ann", 10).dice("9 3 11").play("Ann", "attack Bob").assert_said("Bob dies");
    assert_eq!((table.alive(), table.waiting_on()), ("Ann Cy".into(), "Cy".into()));
}

#[test]
fn dipping_under_the_threshold_in_mid_round_does_not_kill() {
    let mut table = game("Ann Bob Cy", "stamina=75");
    table.run("Ann", 20).play("Ann", "pass");
    assert!(table.card("Ann").tags.iter().any(|tag| tag.text == "needs aid"));
    table.run("Bob", 5).dice("7").play("Bob", "aid Ann").jog(MISSES);
    assert_eq!((table.alive(), table.gauge("Ann")), ("Ann Bob Cy".into(), 61));
}

#[test]
fn stamina_has_no_floor_and_there_is_no_secondary_at_zero_or_less() {
    let mut table = game("Ann Bob Cy Di", "stamina=10 threshold=1");
    table.run("Ann", 10).assert_said("no Stamina left").assert_refused(
        "Ann",
        "aid Bob",
        "no Stamina",
    );
    table.run("Bob", 9).run("Cy", 9).dice("13").play("Bob", "impede Cy");
    assert_eq!((table.gauge("Bob"), table.gauge("Cy"), table.waiting_on()), (-12, -9, "Di".into()));
}

#[test]
fn the_board_is_a_ladder_of_stamina() {
    let mut table = game("Ann Bob Cy Di", "");
    table.run("Ann", 20).run("Bob", 5).slay("Di");
    let ladder: Vec<_> = table.board().cards().map(|card| card.seat).collect();
    assert_eq!(ladder, ["Cy", "Bob", "Ann", "Di"].map(|tribute| table.seat(tribute)));
}

#[test]
fn the_host_can_change_health_and_stamina_in_public_with_a_reason() {
    let mut table = game("Ann Bob Cy", "");
    table.play("Host", "health Ann, -5, a trap").assert_said("Ann from 20 to 15 health: a trap");
    table.play("Host", "health Ann, 9, a bandage").assert_said("from 15 to 20 health");
    table.play("Host", "stamina Bob, 7, a shortcut").assert_said("100 to 107 Stamina: a shortcut");
    assert_eq!(table.set_stamina("Cy", 1).alive(), "Ann Bob Cy");
    table.assert_refused("Host", "stamina Bob, 1001, wings", "from -1000 to 1000");
    table.slay("Cy").assert_refused("Host", "health Cy, 5, pity", "Cy is dead");
}
