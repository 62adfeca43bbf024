use super::{Table, game};

/// Ann has given these orders in round 1.
fn ordered(orders: &str) -> Table {
    let mut table = game("Ann Bob Cy", "");
    table.play("Ann", &format!("orders {orders}"));
    table
}

#[test]
fn orders_are_secret_from_players_and_host_and_are_not_a_post() {
    let table = ordered("Bob, 100");
    let told = "attack Bob until under 100 HP, then flee";
    assert_eq!(table.said_to("Ann"), [format!("Ann's standing orders: {told}.")]);
    assert!(table.knows("Ann").contains(&format!("Standing orders: {told}")));
    for other in ["Bob", "Host"] {
        assert_eq!(table.said_to(other), [""; 0]);
        assert!(!table.knows(other).concat().contains("orders"));
    }
    assert_eq!(table.waiting_on(), "Ann Bob Cy");
}

#[test]
fn orders_are_played_as_each_round_opens() {
    let mut table = ordered("Bob");
    table.finish_round("7 5").assert_said("Ann, on standing orders, attacks Bob");
    assert_eq!(table.waiting_on(), "Bob Cy");
    assert_eq!(table.finish_round("7 5").gauge("Bob"), 496);
}

#[test]
fn orders_attack_until_hp_is_under_the_mark_and_then_flee() {
    let mut table = ordered("Bob, 490");
    table.wound("Ann", 10).finish_round("2 1").assert_said("attacks Bob");
    table.wound("Ann", 1).finish_round("4").assert_said("Ann, on standing orders, tries to flee");
    table.finish_round("6").assert_said("flees from Bob");
    table.finish_round("").assert_said("Ann, on standing orders, passes.");
}

#[test]
fn an_order_is_a_pass_while_its_target_is_out_of_reach() {
    let mut table = ordered("Bob");
    table.miss("Cy", "Ann").finish_round("").assert_said("Ann, on standing orders, passes.");
    table.dice("6").play("Cy", "flee").finish_round("7 5").assert_said("attacks Bob");
}

#[test]
fn an_order_is_a_pass_once_its_target_is_dead() {
    let mut table = ordered("Bob");
    table.wound("Bob", 500).finish_round("").assert_said("Ann, on standing orders, passes.");
    assert!(table.knows("Ann").concat().contains("the target is out"));
}

#[test]
fn orders_need_a_living_rival_and_a_possible_hp() {
    let mut table = game("Ann Bob Cy", "");
    table.wound("Cy", 500).assert_refused("Ann", "orders Cy", "Cy is dead");
    table.assert_refused("Ann", "orders Ann", "yourself");
    table.assert_refused("Ann", "orders Bob, 501", "0 to 500");
}

#[test]
fn orders_can_be_changed_and_cancelled() {
    let mut table = ordered("Bob");
    table.play("Ann", "orders Cy").finish_round("2 1").assert_said("attacks Cy");
    assert_eq!(table.play("Ann", "cancel-orders").said(), [""; 0]);
    assert_eq!(table.finish_round("").waiting_on(), "Ann Bob Cy");
    table.assert_refused("Ann", "cancel-orders", "no standing orders");
}

#[test]
fn several_players_orders_go_in_a_random_order() {
    for first in ["Ann", "Bob"] {
        let mut table = game("Ann Bob", "hp=2");
        table.play("Ann", "orders Bob").play("Bob", "orders Ann");
        assert_eq!(table.finish_round(&format!("{first} 7 5")).winners(), first);
    }
}

#[test]
fn a_wholly_automatic_round_takes_a_moment_in_which_players_can_step_in() {
    let mut table = game("Ann Bob", "");
    table.play("Ann", "orders Bob").play("Bob", "orders Ann").finish_round("Ann 2 1 2 1");
    assert!(table.is_lingering() && table.waiting_on().is_empty());
    table.dice("Bob 2 1 2 1").timeout();
    table.dice("1").play("Ann", "force-gift").play("Ann", "cancel-orders");
    assert_eq!((table.board().round, table.is_lingering()), (3, true));
    table.dice("2 1").timeout();
    assert_eq!((table.board().round, table.waiting_on()), (4, "Ann".into()));
    assert!(!table.is_lingering());
}

#[test]
fn a_substitute_inherits_the_sponsor_roll_but_not_the_orders() {
    let told = [ordered("Bob"), game("Ann Bob Cy", "")].map(|mut table| {
        table.bench("Zed").play("Ann", "consent yes").play("Host", "substitute Ann, Zed");
        let said = table.said();
        assert_eq!(table.knows("Zed"), ["Sponsor roll: 1 (nothing at nightfall)"]);
        assert_eq!(table.finish_round("").waiting_on(), "Zed Bob Cy");
        said
    });
    assert_eq!(told[0], told[1], "the substitution tells whether there were orders");
}
