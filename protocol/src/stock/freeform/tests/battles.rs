use super::*;

#[test]
fn the_higher_d100_wins_and_a_tie_is_rolled_again() {
    let mut table = table("Ann Bob", "");
    table.dice("50/d100 50/d100 12 87").play("Host", "battle Ann, Bob");
    assert_eq!(
        table.said(),
        [
            "Ann battles Bob.",
            "Ann rolls 1d100: 50. Bob rolls 1d100: 50. A tie, so they roll again.",
            "Ann rolls 1d100: 12. Bob rolls 1d100: 87.",
            "Bob beats Ann."
        ]
    );
    assert_eq!(table.alive(), "Ann Bob");
    table.loose_dice(true).play("Host", "battle Ann vs Bob, d1").assert_said("a draw");
}

#[test]
fn terms_alter_one_battle_or_all() {
    let mut table = table("Ann Bob Cy", "");
    table.dice("9/d120 5/d80").play("Host", "battle Bob, Ann, d120 vs d80, lowest wins");
    table.assert_said("Ann beats Bob.");
    table.dice("10 14 30 1").play("Host", "battle Ann, Bob: win by 5").assert_said("Too close");
    table.play("Host", "battle-rules best of 3, loser is out");
    table.dice("2 1 1 2 2 1").play("Host", "battle Ann, Bob").assert_said("Ann beats Bob, 2 to 1.");
    table.assert_said("Bob is out: beaten by Ann.");
    table.assert_refused("Host", "battle Ann, Bob", "Bob is out.");
    table.assert_refused("Host", "battle Ann, Ann", "named twice");
    table.assert_refused("Host", "battle Ann, Cy, d(army)", "no counter `army`");
    table.assert_refused("Host", "battle Ann, Cy, best of 2", "2d100kh1");
}

#[test]
fn a_counter_can_be_the_die_and_the_stake() {
    let mut table = table("Ann Bob", "");
    table.play("Host", "counter Army 50 out at 0").play("Host", "army Ann +30");
    table.dice("40/d80 25/d50").play("Host", "battle Ann, Bob, army, loser loses the margin army");
    assert_eq!(table.gauge("Bob"), 35);
    table.dice("2 1/d35 4/d6").play("Host", "battle Ann, Bob, d(army), loser loses d6 army");
    table.assert_said("Bob's Army: from 35 down to 31, by 1d6: 4.");
    table.dice("2 1").play("Host", "battle Ann, Bob, winner takes 40 army");
    assert_eq!((table.gauge("Ann"), table.gauge("Bob"), table.alive().as_str()), (111, 0, "Ann"));
}

#[test]
fn chosen_targets_are_fought_in_a_random_order_while_both_are_in() {
    let mut table = table("Ann Bob Cy", "preset=secret-targets");
    table.play("Host", "ask").play("Ann", "answer Bob").play("Bob", "answer Cy");
    table.play("Cy", "answer Ann").play("Host", "reveal");
    table.dice("Bob Ann 1 2 9 3").play("Host", "battle-all");
    table.assert_said("Bob battles Cy").assert_said("Cy battles Ann");
    table.play("Host", "winner");
    assert_eq!(table.placings(), "Cy > Ann > Bob");
}
