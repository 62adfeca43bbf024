//! Silence and quitting, in every role and phase.

use super::*;

#[test]
fn no_choice_by_the_deadline_follows() {
    let mut table = started(THREE, "");
    table.play("Bob", "rebel").dice("64 Cy 1 10 1 2").timeout();
    table.assert_said("Cy follows by default.").assert_said("Cy follows, rolls 1");
}

#[test]
fn a_second_miss_in_a_row_forfeits() {
    let mut table = started(FIVE, "");
    table.play("Bob", "follow").play("Cy", "follow").play("Di", "follow").timeout();
    table.dice("64 Bob 1 Cy 2 Di 3 4").play("Ann", "pass");
    table.play("Ann", "follow").play("Cy", "follow").play("Di", "follow").timeout();
    table.assert_said("Ed has missed two prompts in a row, and forfeits.");
    assert_eq!((table.alive(), table.waiting_on()), (FOUR.into(), "Bob".into()));
}

#[test]
fn misses_with_an_answer_between_them_do_not_forfeit() {
    let mut table = started(THREE, "");
    table.play("Bob", "follow").dice("64 Bob 1 2").timeout().choose("", "64 Ann 1 2");
    table.play("Bob", "follow").dice("64 Bob 1 2").timeout().assert_said("Cy follows by default.");
}

#[test]
fn a_table_that_falls_silent_still_ends() {
    let mut table = voting(FIVE);
    table.dice("Di").timeout().timeout().assert_said("forfeits");
    assert_eq!(table.winners(), "Di");
}

#[test]
fn a_silent_leader_suspects_nobody() {
    chosen(FOUR, "").dice("64 Bob 1 Cy 2 3").timeout().assert_said("Ann suspects nobody.");
}

#[test]
fn a_silent_suspect_is_out() {
    let mut table = cornered(FOUR, "Bob", "Cy 1 Di 2 10");
    assert_eq!(table.timeout().alive(), "Ann Cy Di");
}

#[test]
fn a_voter_who_quits_loses_their_vote_and_votes_for_them_are_void() {
    let mut table = voting(FIVE);
    table
        .play("Ed", "vote Bob")
        .play("Ann", "vote Ed")
        .play("Bob", "vote Ed")
        .play("Host", "kick Ed");
    assert_eq!(table.secret("Ann").as_deref(), Some("Your vote: Ed, who has left"));
    table.assert_refused("Cy", "vote Ed", "Ed is out of the game.");
    table.play("Cy", "vote Di").timeout().assert_not_said("Bob gets");
    table.assert_said("Ed gets 2 votes, from Ann and Bob, but has left the game.");
    assert_eq!(table.leader(), "Di");
}

#[test]
fn the_vote_is_counted_when_the_last_awaited_voter_quits() {
    let mut table = voting(FOUR);
    table
        .play("Ann", "vote Bob")
        .play("Bob", "vote Cy")
        .play("Cy", "vote Bob")
        .play("Host", "kick Di");
    assert_eq!(table.leader(), "Bob");
}

#[test]
fn two_left_in_the_vote_go_straight_to_the_final() {
    let mut table = voting(THREE);
    table.play("Ann", "vote Bob").dice("1/d100 2/d100").play("Host", "kick Bob");
    assert_eq!(table.winners(), "Cy");
}

#[test]
fn a_player_who_quits_before_rolling_made_no_choice() {
    let mut table = chosen(FIVE, "Bob");
    table.play("Host", "kick Bob").dice("64 Cy 1 Di 2 3").play("Ann", "pass");
    table.assert_said("Peaceful Handover");
}

#[test]
fn choices_close_when_the_last_awaited_player_quits() {
    let mut table = started(FOUR, "");
    table.play("Bob", "rebel").play("Cy", "rebel").play("Host", "kick Di");
    assert_eq!(table.waiting_on(), "Ann");
}

#[test]
fn a_player_who_quits_after_rolling_still_rolled_but_cannot_lead() {
    let mut table = cornered(FIVE, "Cy", "Cy 150 Di 1 Ed 2 70");
    table.play("Host", "kick Cy").dice("1 2").play("Bob", "pass").assert_said("Rebellion!");
    table.assert_said("Ed has the highest surviving roll, 2");
}

#[test]
fn a_removed_player_is_out_like_one_who_quits() {
    assert_eq!(started(FOUR, "").play("Host", "kick Bob").alive(), "Ann Cy Di");
}

#[test]
fn an_eliminated_player_who_leaves_changes_nothing() {
    let mut table = started(FIVE, "");
    let before = table.round("", "64 Bob 100 Cy 1 Di 2 3").game().clone();
    assert_eq!(*table.play("Host", "kick Bob").game(), before);
}

#[test]
fn an_immune_player_can_quit() {
    let mut table = with_bob_immune();
    assert_eq!(table.play("Host", "kick Bob").alive(), "Ann Cy Di Ed");
    assert_eq!(table.waiting_on(), "Ann Di Ed");
}

#[test]
fn a_round_is_skipped_when_quitting_leaves_only_the_immune() {
    let mut choosing = started(FIVE, "");
    choosing.round("", "64 Bob 64 Cy 1 Di 64 3");
    let mut suspecting = choosing.clone();
    suspecting.choose("", "");
    for mut table in [choosing, suspecting] {
        table.play("Host", "kick Ann").play("Host", "kick Ed").assert_said("the round is skipped");
        assert_eq!(table.waiting_on(), "Bob Di");
    }
}

#[test]
fn if_the_leader_quits_during_choices_a_random_player_leads_and_their_choice_is_dropped() {
    let mut table = started(FIVE, "");
    table.play("Bob", "rebel").play("Cy", "follow").dice("Bob").play("Host", "kick Ann");
    assert_eq!((table.waiting_on(), table.secret("Bob")), ("Di Ed".into(), None));
    table.round("", "64 Cy 1 Di 2 3").assert_said("Peaceful Handover");
}

#[test]
fn choices_close_if_the_last_awaited_player_is_picked_to_lead() {
    let mut table = started(THREE, "");
    table.play("Bob", "follow").dice("Cy 64 100").play("Host", "kick Ann");
    assert_eq!(table.winners(), "Cy");
}

#[test]
fn if_the_leader_quits_while_suspecting_the_new_leader_is_asked_afresh() {
    let mut table = chosen(FOUR, "Bob");
    let before = table.prompt_number("Cy");
    table.dice("Cy").play("Host", "kick Ann");
    assert_eq!(table.moves("Cy"), ["suspect Bob", "suspect Di", "pass"]);
    assert!(table.prompt_number("Cy") > before);
}

#[test]
fn if_the_leader_quits_after_rolling_the_roll_stands_and_succession_is_as_usual() {
    let mut table = cornered(FIVE, "Bob", "Bob 10");
    table.play("Host", "kick Ann").dice("Cy 1 Di 9 3").play("Bob", "pass");
    table.assert_said("Di follows, rolls 9 on a d150 against the Leader's 64");
    assert_eq!(table.leader(), "Di");
}

#[test]
fn if_the_leader_quits_and_no_roller_survives_the_next_leader_is_picked() {
    let mut table = started("Ann Bob Cy Di Ed Flo", "");
    table.round("", "64 Bob 64 Cy 64 Di 64 Ed 1 2").choose("", "");
    table.dice("64 Ann 100").play("Ed", "suspect Ann").play("Host", "kick Ed");
    table.dice("100 Cy").play("Ann", "pass").assert_said("so Cy is picked to lead.");
    assert_eq!(table.waiting_on(), "Bob Di");
}

#[test]
fn the_round_goes_on_if_the_cornered_suspect_quits() {
    let mut table = cornered(FOUR, "Bob", "Bob 10");
    table.dice("Cy 1 2").play("Host", "kick Bob").assert_said("Ann stays in the game");
    assert_eq!(table.leader(), "Di");
}

#[test]
fn the_suspect_is_out_if_the_last_possible_scapegoat_quits() {
    let mut table = cornered(FIVE, "Bob", "Cy 64 Di 64 Bob 10");
    table.dice("Cy").play("Host", "kick Ed").assert_said("Bob has no scapegoat, and is out.");
}

#[test]
fn the_last_one_alive_wins_at_once_even_after_failing() {
    let mut table = cornered(FOUR, "Bob", "Cy 100 Bob 10");
    assert_eq!(table.play("Host", "kick Ann").play("Host", "kick Di").winners(), "Bob");
}

#[test]
fn a_rebellion_cannot_eliminate_the_last_one_alive() {
    let mut table = cornered(FOUR, "Cy", "Cy 100 Di 100 70");
    assert_eq!(table.play("Host", "kick Cy").assert_not_said("Rebellion").winners(), "Ann");
}
