use super::{Table, game};
use crate::game::Outcome;

#[test]
fn everybody_starts_with_500_hp() {
    let table = game("Ann Bob Cy", "");
    assert_eq!(["Ann", "Bob", "Cy"].map(|player| table.gauge(player)), [500; 3]);
}

#[test]
fn it_takes_two_players() {
    Table::new("Ann", "").assert_refused("Host", "start", "at least 2");
}

#[test]
fn seven_against_five_leaves_the_defender_498() {
    let mut table = game("Ann Bob", "");
    table.dice("7/d20 5/d20").play("Ann", "attack Bob").assert_said(
        "Ann attacks Bob: 7 against 5. The difference, 2, is even: Bob loses 2 HP and has 498 left.",
    );
    assert_eq!((table.gauge("Ann"), table.gauge("Bob")), (500, 498));
}

#[test]
fn the_server_rolls_both_dice_at_once_and_in_public() {
    let mut table = game("Ann Bob", "");
    table.dice("7 5").play("Ann", "attack Bob");
    let rolls: Vec<_> = table.rolls().iter().map(|roll| (roll.seat, roll.lane)).collect();
    let open = |player| (Some(table.seat(player)), crate::record::Lane::Open);
    assert_eq!(rolls, [open("Ann"), open("Bob")]);
}

#[test]
fn an_odd_difference_fails() {
    let mut table = game("Ann Bob", "");
    table.dice("20 1").play("Ann", "attack Bob").assert_said("19, is odd: a miss");
    assert_eq!(table.gauge("Bob"), 500);
}

#[test]
fn the_defender_is_hurt_even_when_they_roll_higher() {
    let mut table = game("Ann Bob", "");
    table.dice("2 20").play("Ann", "attack Bob");
    assert_eq!((table.gauge("Ann"), table.gauge("Bob")), (500, 482));
}

#[test]
fn equal_rolls_deal_nothing() {
    let mut table = game("Ann Bob", "");
    table.dice("9 9").play("Ann", "attack Bob").assert_said("Equal rolls do no damage");
    assert_eq!(table.gauge("Bob"), 500);
}

#[test]
fn a_character_dies_at_zero_or_less_and_not_before() {
    for (dice, alive) in [("5 1", "Ann Cy"), ("19 1", "Ann Cy"), ("3 1", "Ann Bob Cy")] {
        let mut table = game("Ann Bob Cy", "hp=4");
        table.dice(dice).play("Ann", "attack Bob");
        assert_eq!(table.alive(), alive);
    }
}

#[test]
fn the_dead_neither_post_nor_can_be_attacked() {
    let mut table = game("Ann Bob Cy", "hp=4");
    table.dice("5 1").play("Ann", "attack Bob").assert_said("Bob dies.");
    assert_eq!((table.waiting_on().as_str(), table.prompt("Bob")), ("Cy", None));
    table.assert_refused("Bob", "pass", "You are dead");
    table.assert_refused("Cy", "attack Bob", "Bob is dead");
}

#[test]
fn nobody_attacks_themselves() {
    game("Ann Bob", "").assert_refused("Ann", "attack Ann", "yourself");
}

#[test]
fn the_last_one_alive_wins() {
    let mut table = game("Ann Bob", "hp=4");
    table.dice("5 1").play("Bob", "attack Ann");
    assert_eq!(table.outcome(), Some(&Outcome::Won(vec![table.seat("Bob")])));
}

#[test]
fn there_is_one_action_a_post_and_one_post_a_round() {
    let mut table = game("Ann Bob", "");
    table.miss("Ann", "Bob");
    for again in ["attack Bob", "flee", "pass"] {
        table.assert_refused("Ann", again, "no post left");
    }
}

#[test]
fn a_fight_goes_on_from_round_to_round_in_any_order() {
    let mut table = game("Ann Bob", "");
    table.dice("7 5").play("Ann", "attack Bob").dice("1 11").play("Bob", "attack Ann");
    table.assert_said("Round 2, day 1");
    table.dice("7 5").play("Bob", "attack Ann").dice("8 2").play("Ann", "attack Bob");
    assert_eq!((table.gauge("Ann"), table.gauge("Bob"), table.fights()), (488, 492, vec![2]));
}

#[test]
fn an_attack_starts_a_fight_or_joins_the_targets() {
    let mut table = game("Ann Bob Cy Di", "");
    assert_eq!(table.fights(), [0; 0]);
    assert_eq!(table.miss("Ann", "Bob").fights(), [2]);
    assert_eq!(table.miss("Cy", "Ann").fights(), [3]);
    table.miss("Bob", "Cy");
}

#[test]
fn separate_fights_run_side_by_side_and_nobody_attacks_outside_theirs() {
    let mut table = game("Ann Bob Cy Di Ed", "");
    assert_eq!(table.miss("Ann", "Bob").miss("Cy", "Di").fights(), [2, 2]);
    table.assert_refused("Bob", "attack Cy", "You are fighting Ann");
    table.assert_refused("Bob", "attack Ed", "flee from that fight first");
}

#[test]
fn a_fight_ends_when_one_member_is_left() {
    let mut table = game("Ann Bob Cy Di", "hp=4");
    table.miss("Ann", "Bob").dice("5 1").play("Cy", "attack Ann");
    assert_eq!(table.fights(), [2]);
    table.dice("5 1").play("Bob", "attack Cy");
    assert_eq!(table.fights(), [0; 0]);
    table.finish_round("").miss("Bob", "Di");
}
