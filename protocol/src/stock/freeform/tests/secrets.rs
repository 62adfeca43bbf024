use std::collections::BTreeSet;

use super::*;

#[test]
fn a_role_is_seen_only_by_its_holder_until_it_is_shown_or_the_game_ends() {
    let mut table = table("Ann Bob Cy", "");
    table.assert_refused("Host", "deal wolf, seer", "deals 2 among 3");
    table.dice("2/d3 1/d2 1/d1").play("Host", "deal wolf, the rest villager");
    assert_eq!(secrets(&table, "Bob"), ["Your role: wolf"]);
    assert_eq!(secrets(&table, "Cy"), ["Your role: villager"]);
    assert!(secrets(&table, "Host").is_empty() && table.said_to("Host") == table.said());
    table.play("Host", "show Ann").assert_said("Ann's role is shown: villager.");
    assert_eq!([table.card("Ann").role, table.card("Bob").role], ["villager", ""]);
    table.play("Host", "winner Bob").assert_said("Bob's role is shown: wolf.");
}

#[test]
fn a_range_deals_every_arrangement_of_different_numbers_in_exactly_one_way() {
    let (start, mut seen) = (table("Ann Bob Cy", ""), BTreeSet::new());
    for script in ["1 1 1", "1 2 1", "2 1 1", "2 2 1", "3 1 1", "3 2 1"] {
        let mut table = start.clone();
        table.dice(script).play("Host", "deal 5-7");
        seen.insert(["Ann", "Bob", "Cy"].map(|who| table.secrets(who)[0].value.clone()).concat());
    }
    assert_eq!(Vec::from_iter(seen), ["567", "576", "657", "675", "756", "765"]);
}

#[test]
fn the_host_sees_a_deal_only_after_saying_so() {
    let mut table = table("Ann", "peek=all");
    table.dice("4").play("Host", "deal d6 luck").assert_said("The host sees them.");
    assert_eq!(secrets(&table, "Host"), ["Ann's luck: 4"]);
}

#[test]
fn the_hosts_secret_roll_is_shown_later() {
    let mut table = table("Ann", "");
    table.assert_refused("Host", "secret-roll d6!", "explode");
    table.dice("3").play("Host", "secret-roll d6+2 fuse");
    assert_eq!(table.said_to("Ann"), ["The host rolls 1d6+2 for a secret fuse."]);
    assert_eq!(secrets(&table, "Host"), ["Your secret fuse: 5"]);
    table.play("Host", "show-roll").assert_said("The host's fuse is shown: 5.");
}
