use super::{Table, game};

/// Ann has attacked Bob. Cy stands by.
fn fight() -> Table {
    let mut table = game("Ann Bob Cy", "");
    table.miss("Ann", "Bob");
    table
}

#[test]
fn fleeing_is_only_from_a_fight() {
    fight().assert_refused("Cy", "flee", "no fight");
}

#[test]
fn one_to_four_fails_and_uses_the_post() {
    for roll in 1..=4 {
        let mut table = fight();
        table.dice(&format!("{roll}/d10")).play("Bob", "flee").assert_said("fails");
        assert_eq!((table.fights(), table.waiting_on()), (vec![2], "Cy".into()));
    }
}

#[test]
fn six_to_ten_succeeds() {
    for roll in 6..=10 {
        let mut table = fight();
        table.dice(&format!("{roll}/d10")).play("Bob", "flee").assert_said("Bob flees from Ann");
        assert_eq!((table.fights(), table.waiting_on()), (vec![], "Cy".into()));
    }
}

#[test]
fn five_is_rolled_again_as_often_as_it_comes() {
    assert_eq!(fight().dice("5 5/d10 5 4").play("Bob", "flee").fights(), [2]);
    assert_eq!(fight().dice("5 6").play("Bob", "flee").fights(), [0; 0]);
}

#[test]
fn after_a_flight_neither_side_attacks_the_other_through_the_next_round() {
    let mut table = game("Ann Bob Cy", "");
    table.miss("Ann", "Bob").finish_round("").dice("6").play("Bob", "flee");
    table.assert_refused("Ann", "attack Bob", "each other before round 4").finish_round("");
    table.assert_refused("Ann", "attack Bob", "each other before round 4");
    table.assert_refused("Bob", "attack Ann", "cannot attack each other");
    assert_eq!(table.card("Bob").tags[0].text, "safe from Ann");
    table.finish_round("").miss("Ann", "Bob").miss("Bob", "Ann");
}

#[test]
fn a_flight_is_no_shelter_from_those_outside_the_fight() {
    let mut table = fight();
    table.dice("6").play("Bob", "flee").miss("Cy", "Bob");
    // Ann can follow into the new fight, but still cannot touch Bob.
    table.miss("Ann", "Cy").assert_refused("Bob", "attack Ann", "cannot attack each other");
}

#[test]
fn the_others_fight_on_and_the_fleer_is_safe_from_them_all() {
    let mut table = fight();
    table.miss("Cy", "Bob").dice("10").play("Bob", "flee").assert_said("from Ann and Cy");
    assert_eq!(table.fights(), [2]);
    assert!(!table.moves("Bob").iter().any(|words| words.starts_with("attack")));
    table.assert_refused("Cy", "attack Bob", "cannot attack each other").miss("Cy", "Ann");
}
