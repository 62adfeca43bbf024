//! Gifts at any time, and revival.

use super::{HungerGames, game, game_with_rolls};
use crate::stock::version_1::Version1;
use crate::testing::Rig;

#[test]
fn the_host_can_send_a_gift_where_the_table_does_and_the_roll_still_counts() {
    let mut table = game_with_rolls("Ann Bob", "", "8 1");
    table.wound("Ann", 100).play("Host", "gift Ann, medicine, for a fine post");
    table.assert_said("The host sends Ann medicine (for a fine post): 400 + 50 = 450 HP.");
    table.dice("1 1").play("Host", "night").assert_said("Sponsors send Ann medicine");
    table.wound("Bob", 1).assert_refused("Host", "no-gift Bob", "gifts=host");
}

#[test]
fn a_gift_answers_a_waiting_roll_and_more_can_follow() {
    let mut table = game("Ann Bob Cy", "gifts=host");
    table.play("Host", "gift Ann food").assert_said("Sponsors send Ann food");
    table.play("Host", "gift Ann weapon").assert_said("The host sends Ann a weapon");
    assert_eq!(table.dice("7 5").play("Ann", "attack Bob").gauge("Bob"), 496);
    table.wound("Cy", 500).assert_refused("Host", "gift Cy medicine", "Cy is dead");
}

#[test]
fn a_ruling_is_due_while_a_sponsor_roll_waits_for_the_host() {
    let is_due = |table: &super::Table| table.prompt("Host").unwrap().due;
    assert!(!is_due(&game("Ann Bob", "")));
    let mut table = game("Ann Bob", "gifts=host");
    assert!(is_due(table.play("Host", "no-gift Ann")));
    assert!(!is_due(table.play("Host", "gift Bob tool")));
    assert!(is_due(table.dice("3").play("Ann", "force-gift")));
}

#[test]
fn a_revived_tribute_has_half_hp_and_posts_from_the_next_round() {
    let mut table = game("Ann Bob Cy", "hp=51");
    table.assert_refused("Host", "revive Cy, pity", "Nobody is dead");
    table.wound("Cy", 51).assert_refused("Host", "revive Cy", "REASON");
    table.assert_refused("Host", "revive Ann, pity", "Ann is alive");
    table.play("Host", "revive Cy, a false cannon");
    table.assert_said("The host revives Cy with 26 HP: a false cannon");
    assert_eq!((table.alive().as_str(), table.waiting_on().as_str()), ("Ann Bob Cy", "Ann Bob"));
    assert_eq!(table.finish_round("").waiting_on(), "Ann Bob Cy");
    assert_eq!(table.wound("Ann", 51).wound("Bob", 51).placings(), "Cy > Bob > Ann");
}

#[test]
fn nobody_who_has_left_can_be_revived() {
    let mut table = game("Ann Bob Cy Di Ed", "");
    table.wound("Cy", 500).wound("Di", 500).play("Cy", "leave").play("Host", "kick Ed");
    table.assert_refused("Host", "revive Cy, pity", "Cy has left");
    table.assert_refused("Host", "revive Ed, pity", "Ed has left");
    assert_eq!(table.play("Host", "abort").fates()[4], "Cy: killed by the host's ruling on day 1");
}

#[test]
fn version_1_refuses_the_new_rulings_and_says_why() {
    let mut table = Rig::<Version1<HungerGames>>::new("Ann Bob Cy", "");
    table.dice("1 1 1").start().play("Host", "health Cy, -500, a fall");
    table.assert_refused("Host", "swarm", "rules version 1");
    table.assert_refused("Host", "revive Cy, pity", "rules version 1");
    table.assert_refused("Host", "gift Ann food", "gifts=host");
}
