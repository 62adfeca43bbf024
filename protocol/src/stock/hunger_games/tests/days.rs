use super::{Table, game, game_with_rolls};
use crate::record::Pace;

#[test]
fn a_round_waits_for_every_living_player() {
    let mut table = game("Ann Bob Cy", "");
    assert_eq!(table.play("Cy", "pass").play("Ann", "pass").waiting_on(), "Bob");
    table.play("Bob", "pass").assert_said("Round 2, day 1");
    assert_eq!((table.waiting_on().as_str(), table.board().round), ("Ann Bob Cy", 2));
}

#[test]
fn silence_passes() {
    let mut table = game("Ann Bob", "");
    table.miss("Ann", "Bob").timeout().assert_said("Bob passes.").assert_said("Round 2");
}

#[test]
fn night_falls_after_ten_rounds_and_dawn_follows() {
    let mut table = game("Ann Bob", "");
    for _ in 1..10 {
        table.finish_round("");
    }
    assert_eq!(table.board().title, "Day 1, round 10");
    table
        .finish_round("1/d10 1/d10")
        .assert_said("Night falls on day 1")
        .assert_said("Day 2 dawns");
    assert_eq!(table.board().title, "Day 2, round 11");
}

#[test]
fn fights_carry_over_the_night() {
    let mut table = game("Ann Bob Cy", "rounds_per_day=1");
    table.miss("Ann", "Bob").finish_round("1 1 1").assert_said("Day 2 dawns");
    table.assert_refused("Bob", "attack Cy", "You are fighting Ann");
}

#[test]
fn the_host_can_call_night_and_nobody_loses_a_post() {
    let mut table = game("Ann Bob", "rounds_per_day=2");
    table.finish_round("").play("Ann", "pass");
    table.dice("1 1").play("Host", "night").assert_said("The host calls nightfall on day 1");
    assert_eq!((table.board().title, table.waiting_on()), ("Day 2, round 2".into(), "Bob".into()));
    table.finish_round("").finish_round("1 1").assert_said("Night falls on day 2");
}

#[test]
fn at_the_day_limit_the_most_hp_wins() {
    let mut table = game("Ann Bob Cy", "rounds_per_day=1 day_limit=2");
    table.wound("Ann", 2).wound("Cy", 1).finish_round("1 1 1");
    assert_eq!(table.outcome(), None);
    assert_eq!(table.finish_round("").assert_said("The most HP is 500").winners(), "Bob");
}

#[test]
fn the_last_nights_gifts_count() {
    let mut table = game_with_rolls("Ann Bob", "day_limit=1", "8 1");
    table.wound("Ann", 40).wound("Bob", 10).play("Host", "night");
    assert_eq!(table.winners(), "Ann");
}

#[test]
fn a_tie_at_the_day_limit_is_broken_by_a_random_pick() {
    for lucky in ["Ann", "Cy"] {
        let mut table = game("Ann Bob Cy", "rounds_per_day=1 day_limit=1");
        table.wound("Bob", 1).finish_round(lucky).assert_said("held by Ann and Cy");
        assert_eq!(table.winners(), lucky);
    }
}

#[test]
fn a_game_ends_even_if_everybody_is_silent() {
    let mut table = game("Ann Bob Cy", "rounds_per_day=3 day_limit=2");
    table.loose_dice(true);
    for _ in 0..6 {
        if table.outcome().is_none() {
            table.timeout();
        }
    }
    assert_eq!(table.winners().split(' ').count(), 1);
    assert_eq!(table.board().round, 6);
}

#[test]
fn a_quitter_leaves_their_fight_and_the_round_goes_on() {
    let mut table = game("Ann Bob Cy", "");
    table.miss("Ann", "Bob").play("Cy", "pass").play("Host", "kick Bob").assert_said("Round 2");
    assert_eq!((table.alive(), table.fights()), ("Ann Cy".into(), vec![]));
    table.assert_refused("Ann", "attack Bob", "Bob has left");
}

#[test]
fn the_last_one_not_to_quit_wins() {
    let mut table = game("Ann Bob Cy", "");
    assert_eq!(table.play("Host", "kick Ann").play("Host", "kick Cy").winners(), "Bob");
}

#[test]
fn the_quick_preset_has_50_hp() {
    assert_eq!(game("Ann Bob", "preset=quick").gauge("Ann"), 50);
}

#[test]
fn an_option_out_of_range_is_refused_with_its_name_and_range() {
    for (option, said) in [
        ("hp=0", "`hp` cannot be `0`. It takes a whole number from 1 to 1000000"),
        ("rounds_per_day=101", "from 1 to 100"),
        ("day_limit=0", "from 1 to 10000"),
        ("gifts=santa", "table or host"),
    ] {
        let refusal = Table::try_new("Ann Bob", option, Pace::Live).err().expect("a refusal");
        assert!(refusal.reason.contains(said), "{refusal}");
    }
}
