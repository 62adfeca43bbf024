//! How the first Leader is found.

use super::*;
use crate::game::Game;

#[test]
fn the_first_leader_is_picked_from_all_players_by_default() {
    let mut table = Table::new(FOUR, "");
    table.dice("Di").start().assert_said("Di is picked as the first Leader.");
    assert_eq!((table.rolls()[0].high, table.leader()), (4, "Di".into()));
    table.assert_refused("Ann", "vote Bob", "This table has no vote");
}

#[test]
fn you_cannot_vote_for_yourself() {
    let mut table = voting(THREE);
    assert_eq!(table.moves("Bob"), ["vote Ann", "vote Cy"]);
    table.assert_refused("Bob", "vote Bob", "You cannot vote for yourself.");
}

#[test]
fn votes_are_shown_when_all_are_in_and_a_plurality_wins() {
    let mut table = voting(FIVE);
    table.play("Ann", "vote Bob").play("Bob", "vote Cy").play("Cy", "vote Di");
    assert_eq!(table.play("Di", "vote Ed").said(), ["Di has voted."]);
    assert_eq!(
        table.play("Ed", "vote Cy").said()[..6],
        [
            "Ed has voted.",
            "Bob gets 1 vote, from Ann.",
            "Cy gets 2 votes, from Bob and Ed.",
            "Di gets 1 vote, from Cy.",
            "Ed gets 1 vote, from Di.",
            "Cy has the most votes, and is the first Leader.",
        ]
    );
    assert_eq!(table.waiting_on(), "Ann Bob Di Ed");
}

#[test]
fn a_vote_can_be_changed_until_the_last_is_in() {
    let mut table = voting(THREE);
    table.play("Ann", "vote Bob").play("Ann", "vote Cy").assert_said("Ann has voted again.");
    table.play("Bob", "vote Cy").play("Cy", "vote Bob");
    assert_eq!(table.leader(), "Cy");
    table.assert_refused("Ann", "vote Bob", "The vote is over.");
}

#[test]
fn tied_players_roll_d100s_until_one_is_highest() {
    let mut table = voting(THREE);
    table.play("Ann", "vote Bob").play("Bob", "vote Cy");
    table.dice("80/d100 5/d100 80/d100 10/d100 11/d100").play("Cy", "vote Ann");
    table.assert_said("To break the tie, Ann rolls 10 and Cy rolls 11 on a d100.");
    assert_eq!(table.leader(), "Cy");
}

#[test]
fn silence_abstains() {
    let mut table = voting(FOUR);
    table.play("Ann", "vote Di").timeout().assert_said("Bob abstains.");
    assert_eq!(table.leader(), "Di");
}

#[test]
fn with_no_votes_the_leader_is_picked() {
    let mut table = voting(FOUR);
    table.dice("Cy").timeout().assert_said("There is no vote to count");
    assert_eq!(table.leader(), "Cy");
}

#[test]
fn nothing_else_can_be_played_during_the_vote() {
    let mut table = voting(FOUR);
    table.assert_refused("Ann", "rebel", "The vote for the first Leader comes first.");
    table.assert_refused("Ann", "suspect Bob", "Only the Leader");
    table.assert_refused("Ann", "pass", "vote for another player");
}

#[test]
fn the_first_leader_keeps_that_role_for_the_simulator() {
    let table = with_bob_immune();
    assert_eq!(table.game().roles(table.seat("Ann")), ["first Leader"]);
    assert_eq!(table.game().roles(table.seat("Cy")), ["others"]);
}
