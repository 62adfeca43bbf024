//! Tug of War and No Mercy.

use super::*;

fn tug_of_war(players: &str) -> Table {
    started(players, "variant=tug-of-war")
}

fn no_mercy(players: &str) -> Table {
    started(players, "variant=no-mercy")
}

/// The dice that the players rolled in the last step's spotlight.
fn dice_sizes(table: &Table) -> Vec<u32> {
    let rolls = table.rolls().into_iter();
    rolls.filter(|roll| roll.why == "rebel" || roll.why == "follow").map(|roll| roll.high).collect()
}

#[test]
fn neither_variant_has_suspecting() {
    for (mut table, name) in [(tug_of_war(FOUR), "Tug of War"), (no_mercy(FOUR), "No Mercy")] {
        table.assert_refused("Ann", "suspect Bob", &format!("{name} has no suspects"));
        table.assert_refused("Bob", "scapegoat Cy", &format!("{name} has no suspects"));
        table.choose("", "64 Bob 1 Cy 2 3").assert_said("Round 2");
    }
}

#[test]
fn tug_of_war_gives_rebel_rebel_follower_rebel_130_110_130_110() {
    let mut table = tug_of_war(FIVE);
    table.choose("Bob Di Ed", "64/d150 Ed 100 Bob 101 Cy 1 99");
    assert_eq!(dice_sizes(&table), [130, 110, 130, 110]);
}

#[test]
fn tug_of_war_counts_from_150_again_in_each_round() {
    let mut table = tug_of_war(FOUR);
    assert_eq!(dice_sizes(table.choose("", "64 Bob 1 Cy 2 3")), [170, 190, 210]);
    assert_eq!(dice_sizes(table.choose("Ann", "64/d150 Ann 100 Cy 2 3")), [130, 150, 170]);
}

#[test]
fn tug_of_war_never_goes_below_a_d10_and_steps_on_from_there() {
    let mut table = tug_of_war("Ann B C D E F G H I J K L");
    table.choose("B C D E F G H I J", "64 B 100 C 1 D 1 E 1 F 1 G 1 H 1 I 1 J 1 K 1 2");
    assert_eq!(dice_sizes(&table), [130, 110, 90, 70, 50, 30, 10, 10, 10, 30, 50]);
}

#[test]
fn tug_of_war_has_no_largest_die() {
    let players: Vec<_> = (1..64).map(|n| format!("P{n}")).collect();
    let mut table = tug_of_war(&format!("Ann {}", players.join(" ")));
    table.loose_dice(true).choose("", "");
    assert_eq!(dice_sizes(&table).last(), Some(&(150 + 63 * 20)));
}

#[test]
fn tug_of_war_keeps_the_rerolls_immunity_and_rebellion() {
    let mut table = tug_of_war(FIVE);
    table.choose("Bob", "130 64 Bob 65 Cy 64 Di 1 2").assert_said("Rebellion!");
    assert_eq!((table.leader(), table.waiting_on()), ("Bob".into(), "Di Ed".into()));
}

#[test]
fn in_no_mercy_a_higher_rebel_takes_over_at_once_and_followers_follow_the_new_roll() {
    let mut table = no_mercy(FOUR);
    assert_eq!(
        table.choose("Bob", "64 Bob 90 Cy 80 5").said()[2..5],
        [
            "Bob rebels, rolls 90 on a d150 against the Leader's 64, and seizes the crown.",
            "Ann is deposed, and is out. Bob now leads, and the Leader's roll is 90.",
            "Cy follows, rolls 80 on a d150 against the Leader's 90, and survives.",
        ]
    );
    assert_eq!(table.alive(), "Bob Cy Di");
}

#[test]
fn in_no_mercy_later_rebels_face_the_new_leader() {
    let mut table = no_mercy("Ann Bob Cy Di Ed Flo");
    table.choose("Bob Cy Di", "64 Bob 90 Cy 80 Di 91 Ed 1 2").assert_said("Bob is deposed");
    assert_eq!((table.alive(), table.leader()), ("Di Ed Flo".into(), "Di".into()));
}

#[test]
fn in_no_mercy_the_winning_roll_stands_even_above_129() {
    let mut table = no_mercy(FOUR);
    table
        .choose("Bob", "64 Bob 150 Cy 149 5")
        .assert_said("against the Leader's 150, and survives");
}

#[test]
fn in_no_mercy_immunity_against_the_deposed_leader_is_cancelled_but_its_holder_lives() {
    let mut table = no_mercy(FIVE);
    table.choose("Bob Cy", "64 Cy 64 Bob 90 Di 1 2").assert_said("so Cy is no longer immune.");
    assert_eq!(table.waiting_on(), "Cy Di Ed");
}

#[test]
fn in_no_mercy_only_the_new_leaders_roll_gives_immunity() {
    let mut table = no_mercy(FIVE);
    table.choose("Bob", "64 Bob 90 Cy 64 Di 90 2").assert_said("Di is immune this round.");
    assert_eq!(table.waiting_on(), "Cy Ed");
}

#[test]
fn in_no_mercy_earlier_results_stand() {
    let mut table = no_mercy(FIVE);
    assert_eq!(table.choose("Bob", "64 Cy 70 Di 1 Bob 90 2").alive(), "Bob Di Ed");
}

#[test]
fn in_no_mercy_an_immune_leader_loses_the_crown_but_lives() {
    let mut table = no_mercy(FIVE);
    table.choose("Bob", "64 Bob 64 Cy 1 Di 2 3").choose("Cy Di", "64 Cy 90 Di 91 Ann 1 2");
    table.assert_said("Bob is deposed, but is immune and stays in the game.");
    assert_eq!((table.alive(), table.leader()), ("Ann Bob Di Ed".into(), "Di".into()));
}

#[test]
fn in_no_mercy_a_coup_leaves_carried_immunity_alone() {
    let mut table = no_mercy(FIVE);
    table.choose("", "64 Bob 64 Cy 1 Di 2 3").choose("Di", "64 Di 90 Ann 1 2");
    table.assert_not_said("no longer immune").assert_not_said("Bob follows");
    assert_eq!(table.alive(), "Ann Bob Di Ed");
}

#[test]
fn in_no_mercy_the_sitting_leader_leads_on_after_a_coup() {
    let mut table = no_mercy(FIVE);
    table.choose("Bob", "64 Bob 90 Cy 90 Di 1 2").assert_not_said("Rebellion");
    table.assert_said("Bob seized the crown last, and keeps it.");
    assert_eq!((table.alive(), table.leader()), ("Bob Cy Di Ed".into(), "Bob".into()));
}

#[test]
fn in_no_mercy_a_round_without_a_coup_ends_as_usual() {
    assert_eq!(no_mercy(FOUR).choose("", "64 Bob 9 Cy 1 5").leader(), "Cy");
    assert_eq!(no_mercy(FOUR).choose("Bob", "64 Bob 9 Cy 1 5").leader(), "Di");
}

#[test]
fn in_no_mercy_a_coup_can_win_the_game() {
    assert_eq!(no_mercy(THREE).choose("Bob Cy", "64 Bob 90 91").winners(), "Cy");
}
