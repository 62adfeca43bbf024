//! What the board shows.

use super::*;

#[test]
fn the_board_shows_the_crown_the_suspect_immunity_and_each_revealed_choice() {
    let table = cornered(FIVE, "Bob Ed", "Cy 64 Di 100 Bob 10");
    assert_eq!(table.board().title, "Round 1: the suspect may name a scapegoat");
    assert_eq!(table.fact("Leader's roll").as_deref(), Some("64"));
    assert_eq!(table.card("Ann").role, "Leader");
    assert_eq!(table.tags("Ann"), ["wears the crown"]);
    assert_eq!(table.tags("Bob"), ["suspect", "rebelled: 10 on a d120"]);
    assert_eq!(table.tags("Cy"), ["immune this round and next", "followed: 64 on a d150"]);
    assert_eq!(table.tags("Di"), ["followed: 100 on a d150"]);
    assert_eq!(table.tags("Ed"), ["has chosen"]);
}

#[test]
fn a_rounds_rolls_stay_up_until_the_leader_rolls_again() {
    let mut table = with_bob_immune();
    assert_eq!(table.fact("Leader's roll in round 1").as_deref(), Some("64"));
    assert_eq!(table.tags("Bob"), ["immune this round", "followed in round 1: 64 on a d150"]);
    table.choose("", "").dice("50 Di 100").play("Cy", "suspect Di");
    assert_eq!(table.fact("Leader's roll").as_deref(), Some("50"));
    assert_eq!(table.tags("Bob"), ["immune this round"]);
}

#[test]
fn the_winner_is_the_true_survivor_and_the_final_counts_as_a_round() {
    let mut table = started(THREE, "");
    let board = table.choose("", "64 Bob 100 1 99 98").board();
    assert_eq!((board.title.as_str(), board.round), ("Game over", 2));
    assert_eq!(table.card("Ann").role, "True Survivor");
}
