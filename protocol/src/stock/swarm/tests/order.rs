use super::{MISSES, Table, game};
use crate::record::Pace;

/// Cy goes first, then Ann, then Bob.
fn in_turns() -> Table {
    let mut table = Table::new("Ann Bob Cy", "");
    table.dice("Cy Ann").start();
    table
}

#[test]
fn tributes_go_one_at_a_time_in_an_order_drawn_each_round() {
    let mut table = in_turns();
    table.assert_said("The order of play is Cy, Ann and Bob.");
    table.assert_refused("Ann", "run", "It is Cy's turn");
    assert_eq!(table.run("Cy", 6).waiting_on(), "Cy");
    assert_eq!(table.play("Cy", "pass").waiting_on(), "Ann");
    table.run("Ann", 5).play("Ann", "pass").jog(&format!("{MISSES} Bob Cy"));
    assert_eq!(table.assert_said("Bob, Cy and Ann").waiting_on(), "Bob");
}

#[test]
fn in_turns_each_question_is_a_new_prompt_for_the_table() {
    let mut table = in_turns();
    let first = table.prompt_number("Bob");
    table.run("Cy", 25).play("Cy", "keep").play("Cy", "pass");
    assert_eq!(table.prompt_number("Bob"), first + 3);
}

#[test]
fn in_free_order_a_follow_up_question_leaves_the_others_prompt_open() {
    let mut table = game("Ann Bob Cy", "");
    let first = table.prompt_number("Ann");
    table.run("Bob", 5);
    assert!(table.prompt_number("Bob") > first);
    assert_eq!((table.prompt_number("Ann"), table.waiting_on()), (first, "Ann Bob Cy".into()));
}

#[test]
fn the_order_is_free_by_default_at_pace_post() {
    let mut table = Table::try_new("Ann Bob Cy", "", Pace::Post).unwrap();
    assert_eq!(table.start().waiting_on(), "Ann Bob Cy");
}

#[test]
fn silence_rolls_the_primary_with_no_reroll_and_no_secondary() {
    let mut table = in_turns();
    table.dice("25").timeout().assert_said("Cy passes.");
    assert_eq!((table.gauge("Cy"), table.waiting_on()), (75, "Ann".into()));
    assert!(table.card("Cy").tags.iter().any(|tag| tag.text == "1 reroll"));
}

#[test]
fn one_deadline_finishes_every_silent_turn_wherever_it_stands() {
    let mut table = game("Ann Bob Cy Di Ed", "");
    table.run("Bob", 24).run("Cy", 10).run("Di", 5).dice("14").play("Di", "aid Ann");
    table.run("Ed", 5).dice("5 2 1").play("Ed", "attack Ann");
    table.dice(&format!("8 {MISSES}")).timeout().assert_said("Round 2");
    let stamina = ["Ann", "Bob", "Cy", "Di", "Ed"].map(|tribute| table.gauge(tribute));
    assert_eq!(stamina, [103, 76, 90, 81, 90]);
}

#[test]
fn a_game_ends_even_if_everybody_is_silent() {
    let mut table = in_turns();
    table.loose_dice(true);
    let ended = (0..60).any(|_| table.timeout().outcome().is_some());
    assert!(ended);
}

#[test]
fn the_turn_moves_on_when_its_tribute_quits_and_not_when_another_does() {
    let mut table = Table::new("Ann Bob Cy Di", "");
    let first = table.dice("Ann Bob Cy").start().prompt_number("Ann");
    assert_eq!(table.play("Host", "kick Bob").prompt_number("Ann"), first);
    assert_eq!(table.run("Ann", 25).play("Host", "kick Ann").waiting_on(), "Cy");
    assert_eq!(table.prompt_number("Cy"), first + 2);
}

#[test]
fn the_round_ends_when_the_last_to_move_quits() {
    let mut table = in_turns();
    table.run("Cy", 6).play("Cy", "pass").run("Ann", 5).play("Ann", "pass");
    table.dice(&format!("{MISSES} Ann")).play("Host", "kick Bob").assert_said("Round 2");
}
