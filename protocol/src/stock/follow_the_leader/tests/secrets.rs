//! Who sees a vote or a choice, and when.

use super::*;

/// All that one person is shown of the last step and of the game.
fn shown_to(table: &Table, who: &str) -> String {
    let public = (table.board(), table.waiting_on());
    format!("{:?}", (public, table.said_to(who), table.prompt(who), table.secrets(who)))
}

fn replace_bob_with_zoe(table: &mut Table) {
    table.bench("Zoe").play("Bob", "consent yes").play("Host", "substitute Bob, Zoe");
}

#[test]
fn a_choice_is_secret_from_everybody_else_the_leader_and_host_too() {
    let (mut rebelled, mut followed) = (started(FOUR, ""), started(FOUR, ""));
    let mut step = |who, in_one, in_other| {
        rebelled.play(who, in_one);
        followed.play(who, in_other);
        for viewer in ["Ann", "Cy", "Host"] {
            assert_eq!(shown_to(&rebelled, viewer), shown_to(&followed, viewer));
        }
        assert_ne!(shown_to(&rebelled, "Bob"), shown_to(&followed, "Bob"));
    };
    step("Bob", "rebel", "follow");
    step("Cy", "follow", "follow");
    step("Di", "follow", "follow");
}

#[test]
fn a_player_sees_their_own_vote_and_choice() {
    let mut table = voting(THREE);
    table.play("Bob", "vote Cy");
    assert_eq!(table.said_to("Bob"), ["Bob has voted.", "Bob secretly votes for Cy."]);
    assert_eq!(table.secret("Bob").as_deref(), Some("Your vote: Cy"));
    assert_eq!((table.said_to("Cy"), table.secret("Cy")), (vec!["Bob has voted.".into()], None));
    table.timeout();
    assert_eq!(table.secret("Bob"), None);
    assert_eq!(table.play("Bob", "rebel").secret("Bob").as_deref(), Some("Your choice: rebel"));
}

#[test]
fn a_choice_can_be_changed_until_the_last_is_in() {
    let mut table = started(FOUR, "");
    table.play("Bob", "follow").play("Bob", "rebel").choose("", "");
    table.assert_refused("Bob", "follow", "choices are closed");
    table.dice("64 Bob 100 Cy 1 2").play("Ann", "pass").assert_said("Bob rebels");
}

#[test]
fn nobody_can_tell_a_changed_choice_from_a_repeated_one() {
    let again = |second| started(FOUR, "").play("Bob", "rebel").play("Bob", second).said();
    assert_eq!(again("rebel"), again("follow"));
}

#[test]
fn a_choice_is_shown_only_when_its_player_is_picked() {
    let (rebelled, followed) = (cornered(FOUR, "Cy", "Bob 70"), cornered(FOUR, "", "Bob 70"));
    assert_eq!(shown_to(&rebelled, "Bob"), shown_to(&followed, "Bob"));
    assert!(rebelled.said().iter().any(|line| line.starts_with("Bob follows")));
}

#[test]
fn a_substitute_votes_afresh() {
    let mut table = voting(THREE);
    replace_bob_with_zoe(table.play("Bob", "vote Cy"));
    assert_eq!((table.waiting_on(), table.secret("Zoe")), ("Ann Zoe Cy".into(), None));
    assert_eq!(table.play("Cy", "vote Ann").timeout().leader(), "Ann");
}

#[test]
fn a_substitute_chooses_afresh_while_choices_are_open() {
    let mut table = started(FOUR, "");
    replace_bob_with_zoe(table.play("Bob", "rebel"));
    assert_eq!((table.waiting_on(), table.secret("Zoe")), ("Zoe Cy Di".into(), None));
    table.round("", "64 Zoe 1 Cy 2 3").assert_said("Zoe follows");
}

#[test]
fn once_choices_are_closed_the_choice_stands_unseen_by_the_substitute() {
    let (mut rebelled, mut followed) = (chosen(FOUR, "Bob"), chosen(FOUR, ""));
    replace_bob_with_zoe(&mut rebelled);
    replace_bob_with_zoe(&mut followed);
    assert_eq!(shown_to(&rebelled, "Zoe"), shown_to(&followed, "Zoe"));
    rebelled.dice("64 Zoe 100 Cy 2 3").play("Ann", "pass").assert_said("Zoe rebels");
    assert_eq!(rebelled.secret("Zoe"), None);
}

#[test]
fn a_substitute_takes_over_the_leaders_or_the_suspects_decision() {
    let mut table = cornered(FOUR, "Bob", "Bob 10");
    replace_bob_with_zoe(&mut table);
    assert_eq!(table.moves("Zoe"), ["scapegoat Cy", "scapegoat Di", "pass"]);

    let mut table = Table::new(FOUR, "");
    replace_bob_with_zoe(table.dice("Bob").start().choose("", ""));
    assert_eq!(table.moves("Zoe"), ["suspect Ann", "suspect Cy", "suspect Di", "pass"]);
}
