use super::{MISSES, Table, game};

fn is_offered(table: &Table) -> bool {
    table.moves("Ann") == ["reroll", "keep"]
}

fn after_running(options: &str) -> Table {
    let mut table = game("Ann Bob Cy", options);
    table.run("Ann", 10);
    table
}

#[test]
fn a_primary_of_22_to_25_may_be_rerolled() {
    let fresh = game("Ann Bob Cy", "");
    let offered = (5..=25).filter(|&roll| is_offered(fresh.clone().run("Ann", roll)));
    assert_eq!(offered.collect::<Vec<_>>(), [22, 23, 24, 25]);
}

#[test]
fn a_secondary_of_14_or_15_may_be_rerolled() {
    for words in ["aid Bob", "impede Bob"] {
        let offered = (5..=15).filter(|roll: &u8| {
            is_offered(after_running("").dice(&roll.to_string()).play("Ann", words))
        });
        assert_eq!(offered.collect::<Vec<_>>(), [14, 15]);
    }
}

#[test]
fn a_reroll_is_offered_before_the_roll_applies() {
    let mut table = game("Ann Bob Cy", "rerolls=2");
    assert_eq!(table.run("Ann", 25).gauge("Ann"), 100);
    table.assert_refused("Ann", "pass", "`reroll` or `keep`").dice("6").play("Ann", "reroll");
    table.dice("15").play("Ann", "impede Bob");
    assert_eq!((table.gauge("Ann"), table.gauge("Bob")), (94, 100));
    table.dice("5").play("Ann", "reroll");
    assert_eq!((table.gauge("Ann"), table.gauge("Bob")), (89, 96));
}

#[test]
fn the_second_result_stands_even_if_worse_and_with_rerolls_to_spare() {
    let mut table = game("Ann Bob Cy", "rerolls=5");
    table.run("Ann", 22).dice("25").play("Ann", "reroll").assert_refused("Ann", "reroll", "stands");
    table.dice("14").play("Ann", "attack Bob").dice("15 2 1").play("Ann", "reroll");
    table.dice("2 1").play("Ann", "reroll").assert_said("A miss.");
    assert_eq!((table.gauge("Ann"), table.waiting_on()), (60, "Bob Cy".into()));
}

#[test]
fn a_missed_attack_may_be_rerolled_at_no_further_cost() {
    for miss in ["5 2 1", "5 7 7"] {
        let mut table = after_running("");
        table.dice(miss).play("Ann", "attack Bob").dice("7/d20 1/d20").play("Ann", "reroll");
        assert_eq!((table.gauge("Ann"), table.health("Bob")), (85, 14));
    }
}

#[test]
fn a_hit_is_not_rerolled_and_nor_is_somebody_elses_miss() {
    assert!(!is_offered(after_running("").dice("5 3 1").play("Ann", "attack Bob")));
    assert!(!is_offered(after_running("").run("Bob", 5).dice("5 2 1").play("Bob", "attack Ann")));
}

#[test]
fn keeping_a_roll_saves_the_reroll() {
    let mut table = game("Ann Bob Cy", "");
    table.run("Ann", 23).play("Ann", "keep").dice("5 2 1").play("Ann", "attack Bob");
    assert!(is_offered(&table));
    table.play("Ann", "keep");
    assert_eq!((table.gauge("Ann"), table.waiting_on()), (72, "Bob Cy".into()));
}

#[test]
fn each_tribute_has_one_reroll_for_the_whole_game() {
    let mut table = game("Ann Bob Cy", "");
    table.run("Ann", 25).dice("6").play("Ann", "reroll").assert_said("0 rerolls left");
    table.play("Ann", "pass").jog(MISSES).run("Ann", 25).assert_refused(
        "Ann",
        "reroll",
        "no reroll",
    );
    assert_eq!(table.gauge("Ann"), 69);
    table.run("Bob", 25).dice("5").play("Bob", "reroll");
}

#[test]
fn a_held_secondary_is_paid_even_if_its_target_is_gone() {
    let mut table = after_running("");
    table.dice("14").play("Ann", "attack Bob").play("Host", "kick Bob");
    table.play("Ann", "keep").assert_said("no target left");
    assert_eq!((table.gauge("Ann"), table.health("Bob")), (76, 20));
}

#[test]
fn a_miss_cannot_be_rerolled_once_its_target_is_gone() {
    let mut table = after_running("");
    assert_eq!(table.dice("5 2 1").play("Ann", "attack Bob").slay("Bob").waiting_on(), "Cy");
}
