use super::{Table, game};
use crate::Hash;
use crate::game::{Bot, Game, Move};

fn choice(table: &Table) -> Move {
    let seat = table.seat("Ann");
    table.game().bot(seat, &mut Bot::new(Hash::ZERO)).expect("a move")
}

#[test]
fn a_bot_rerolls_a_high_primary_and_saves_its_stamina() {
    let mut table = game("Ann Bob Cy", "");
    assert_eq!(choice(table.run("Ann", 22)).verb, "reroll");
    assert_eq!(choice(table.dice("9").play("Ann", "reroll")).verb, "pass");
}

#[test]
fn a_bot_pays_for_a_death_only_if_the_round_would_have_none() {
    let mut table = game("Ann Bob Cy Di", "");
    table.run("Ann", 5).run("Bob", 5).set_stamina("Bob", 64);
    assert_eq!(choice(&table), Move::new("impede").seat(table.seat("Bob")));
    assert_eq!(choice(table.slay("Di")).verb, "pass");
}

#[test]
fn a_bot_that_is_past_saving_aids_somebody_who_is_not() {
    let mut table = game("Ann Bob Cy", "");
    table.run("Ann", 5).run("Bob", 5).set_stamina("Bob", 58);
    assert_eq!(choice(table.set_stamina("Ann", 55)).verb, "pass");
    assert_eq!(choice(table.set_stamina("Ann", 40)), Move::new("aid").seat(table.seat("Bob")));
}

#[test]
fn the_simulator_tells_tributes_apart_by_their_secondaries() {
    let mut table = game("Ann Bob Cy", "");
    table.run("Ann", 5).dice("5").play("Ann", "aid Bob");
    let roles = ["Ann", "Bob"].map(|tribute| table.game().roles(table.seat(tribute)));
    assert_eq!(roles, [["chose to aid"], ["only ran"]]);
}
