use super::{Table, game, game_with_rolls};
use crate::Hash;
use crate::game::{Bot, Game, Move};

fn anns_move(table: &Table) -> Move {
    table.game().bot(table.seat("Ann"), &mut Bot::new(Hash::ZERO)).expect("a move")
}

#[test]
fn a_hurt_bot_forces_a_gift_unless_its_roll_promises_better() {
    for (rolls, wound, verb) in
        [("7 1", 50, "force-gift"), ("8 1", 50, "attack"), ("1 1", 1, "attack")]
    {
        assert_eq!(anns_move(game_with_rolls("Ann Bob", "", rolls).wound("Ann", wound)).verb, verb);
    }
}

#[test]
fn a_bot_goes_for_the_kill() {
    let mut table = game("Ann Bob Cy Di", "");
    assert_eq!(anns_move(table.wound("Cy", 495)), Move::new("attack").seat(table.seat("Cy")));
}

#[test]
fn a_dying_bot_flees_a_crowd_but_fights_out_a_duel() {
    let mut table = game_with_rolls("Ann Bob Cy", "", "9 1 1");
    assert_eq!(anns_move(table.wound("Ann", 495).miss("Bob", "Ann")).verb, "flee");
    assert_eq!(anns_move(table.play("Host", "kick Cy")).verb, "attack");
}

#[test]
fn the_simulator_tells_the_armed_from_the_unarmed() {
    let mut table = game("Ann Bob", "");
    table.dice("10").play("Ann", "force-gift");
    let roles = ["Ann", "Bob"].map(|player| table.game().roles(table.seat(player)));
    assert_eq!(roles, [["armed"], ["unarmed"]]);
}
