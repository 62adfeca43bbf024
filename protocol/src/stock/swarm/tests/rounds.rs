use super::{MISSES, Table, game};
use crate::game::Outcome;
use crate::record::Pace;

/// A game in which Ann is at the back of the pack, and safe from the threshold.
fn ann_last(players: &str, options: &str) -> Table {
    let mut table = game(players, options);
    table.set_stamina("Ann", 90);
    table
}

#[test]
fn all_at_or_under_the_threshold_die_and_it_drops_by_20_once() {
    let mut table = game("Ann Bob Cy Di Ed", "");
    table.set_stamina("Ann", 65).set_stamina("Bob", 50).set_stamina("Cy", 66).jog(MISSES);
    table.assert_said("overwhelms Ann, who dies: 60 Stamina is not above 60");
    assert_eq!((table.alive(), table.threshold()), ("Cy Di Ed".into(), 40));
    table.assert_said("Cy is at the back of the pack with 61 Stamina");
}

#[test]
fn a_round_with_no_death_leaves_the_threshold() {
    let mut table = ann_last("Ann Bob Cy Di", "");
    assert_eq!(table.jog(MISSES).threshold(), 60);
    assert_eq!(table.slay("Di").jog(MISSES).jog(MISSES).threshold(), 40);
}

#[test]
fn the_last_tribute_takes_two_attacks() {
    let mut table = ann_last("Ann Bob Cy", "");
    table.jog("7/d20 5/d20 1/d20 9/d20");
    assert_eq!(["Ann", "Bob", "Cy"].map(|tribute| table.health(tribute)), [10, 20, 20]);
}

#[test]
fn each_named_swarm_has_its_own_attacks() {
    for (swarm, attacks, attacker) in [
        ("nakom", "two knife attacks", "The Nakom swarm attacks Ann"),
        ("spider-elephant", "two blunt attacks", "The Spider Elephant swarm attacks Ann"),
        ("avalanche", "two attacks from debris", "The avalanche attacks Ann"),
    ] {
        let mut table = ann_last("Ann Bob Cy", &format!("swarm={swarm}"));
        table.jog(MISSES).assert_said(attacks).assert_said(attacker);
    }
}

#[test]
fn a_tie_for_last_is_broken_by_a_random_pick() {
    for unlucky in ["Ann", "Cy"] {
        let mut table = ann_last("Ann Bob Cy", "");
        table.set_stamina("Cy", 90).jog(&format!("{unlucky} 3 1 3 1"));
        assert_eq!(table.health(unlucky), 16);
    }
}

#[test]
fn the_second_attack_is_lost_if_the_first_kills_and_that_death_counts() {
    let mut table = ann_last("Ann Bob Cy", "health=2");
    table.jog("3 1").assert_said("Ann dies of their wounds");
    assert_eq!((table.alive(), table.threshold()), ("Bob Cy".into(), 40));
}

#[test]
fn a_killing_by_a_tribute_drops_the_threshold_only_at_the_rounds_end() {
    let mut table = game("Ann Bob Cy", "health=2");
    assert_eq!(table.run("Ann", 5).dice("5 3 1").play("Ann", "attack Bob").threshold(), 60);
    assert_eq!(table.jog(MISSES).threshold(), 40);
}

#[test]
fn the_swarm_subsides_when_the_threshold_reaches_zero_and_survivors_win_by_stamina() {
    let mut table = ann_last("Ann Bob Cy Di Ed Flo", "mercy=false");
    table.set_stamina("Cy", 110).slay("Di").jog(MISSES).slay("Ed").jog(MISSES).slay("Flo");
    assert_eq!((table.threshold(), table.outcome()), (20, None));
    table.jog(MISSES).assert_said("from 20 to 0").assert_said("The avalanche subsides");
    assert!(matches!(table.outcome(), Some(Outcome::Survived(_))));
    assert_eq!(table.winners(), "Cy Bob Ann");
}

#[test]
fn it_subsides_under_zero_too_and_tied_survivors_are_listed_at_random() {
    for (first, listed) in [("Bob", "Bob Cy Ann"), ("Cy", "Cy Bob Ann")] {
        let mut table = ann_last("Ann Bob Cy Di", "step=70");
        assert_eq!(table.slay("Di").jog(&format!("{MISSES} {first}")).winners(), listed);
    }
}

#[test]
fn with_mercy_it_subsides_at_seven_dead_of_twelve_and_only_at_the_rounds_end() {
    for (options, deaths, ends) in [("", 6, false), ("", 7, true), ("mercy=false", 7, false)] {
        let mut table = ann_last("Ann B C D E F G H I J K L", options);
        for tribute in ["B", "C", "D", "E", "F", "G", "H"].iter().take(deaths) {
            table.slay(tribute);
        }
        assert_eq!(table.outcome(), None);
        table.loose_dice(true).jog(MISSES);
        assert_eq!((table.outcome().is_some(), table.threshold()), (ends, 40));
        assert_eq!(table.said().concat().contains("7 of 12 tributes are dead"), ends);
    }
}

#[test]
fn everybody_may_die() {
    let mut table = game("Ann Bob Cy", "stamina=65");
    assert_eq!(table.jog("").outcome(), Some(&Outcome::NoSurvivors));
}

#[test]
fn the_last_one_alive_must_still_outlast_the_swarm() {
    let mut table = game("Ann Bob Cy", "mercy=false");
    table.slay("Bob").slay("Cy").dice(&format!("5 {MISSES}")).play("Ann", "run");
    assert_eq!((table.outcome(), table.board().round), (None, 2));
}

#[test]
fn quitting_is_no_death_and_moves_no_threshold() {
    let mut table = ann_last("Ann Bob Cy", "");
    table.play("Host", "kick Cy").assert_said("2 starters").jog(MISSES);
    assert_eq!((table.threshold(), table.alive()), (60, "Ann Bob".into()));
    table.run("Ann", 5).assert_refused("Ann", "aid Cy", "Cy has left");
}

#[test]
fn quitting_takes_one_from_the_starters_unless_already_dead() {
    for (quitter, ends) in [("Bob", true), ("Ed", false)] {
        let mut table = ann_last("Ann Bob Cy Di Ed Flo", "");
        table
            .slay("Di")
            .slay("Ed")
            .slay("Flo")
            .play("Host", &format!("kick {quitter}"))
            .jog(MISSES);
        assert_eq!(table.outcome().is_some(), ends);
    }
}

#[test]
fn the_game_ends_if_everybody_quits() {
    let mut table = game("Ann Bob Cy", "");
    table.play("Host", "kick Ann").play("Host", "kick Bob").play("Host", "kick Cy");
    assert_eq!(table.outcome(), Some(&Outcome::NoSurvivors));
}

#[test]
fn the_threshold_must_be_under_the_starting_stamina() {
    let create = |options| Table::try_new("Ann Bob Cy", options, crate::record::Pace::Live).err();
    let refusal = create("stamina=60").expect("a refusal at creation");
    assert_eq!(refusal.reason, "The option `threshold` (60) must be under `stamina` (60).");
    assert_eq!(create("stamina=61"), None);
}

#[test]
fn an_option_out_of_range_is_refused_with_its_name_and_range() {
    for (option, said) in [
        ("step=0", "`step` cannot be `0`. It takes a whole number from 1 to 999"),
        ("rerolls=11", "from 0 to 10"),
        ("swarm=bees", "nakom, spider-elephant or avalanche"),
        ("attack_table=2:0", "`attack_table` cannot be `2:0`. It takes rows of DAMAGE:WEIGHT"),
    ] {
        let refusal = Table::try_new("Ann Bob Cy", option, Pace::Live).err().expect("a refusal");
        assert!(refusal.reason.contains(said), "{refusal}");
    }
}
