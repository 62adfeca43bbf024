//! What a prompt explains, and what the placings say.

use super::{Table, game};

fn unavailable(table: &Table, who: &str) -> Vec<String> {
    let listed = table.prompt(who).unwrap().unavailable.into_iter();
    listed.map(|it| format!("{}: {}", it.verb, it.why)).collect()
}

#[test]
fn a_prompt_says_why_a_move_is_not_there() {
    let mut table = game("Ann Bob", "");
    let no_fight = "flee: You are in no fight, so there is nothing to flee from.";
    assert_eq!(
        unavailable(table.dice("1").play("Ann", "force-gift"), "Ann"),
        [no_fight, "force-gift: You have already forced a gift today."]
    );
    table.miss("Ann", "Bob").dice("9").play("Bob", "flee");
    assert_eq!(
        unavailable(&table, "Bob"),
        ["attack: After the flight, nobody is within your reach.", no_fight]
    );
    assert_eq!(unavailable(&table, "Host"), ["revive: Nobody is dead and still at the table."]);
}

#[test]
fn a_new_day_dawns_under_the_heading_of_its_first_round() {
    let mut table = game("Ann Bob", "rounds_per_day=1");
    let said = table.finish_round("1 1").said();
    let at = |text| said.iter().position(|line| line.starts_with(text)).unwrap();
    assert!(at("Night falls") < at("Round 2, day 2") && at("Round 2, day 2") < at("Day 2 dawns"));
}

#[test]
fn the_last_to_go_out_places_highest() {
    let mut table = game("Ann Bob Cy Di", "hp=2");
    table.dice("7 5").play("Ann", "attack Cy").play("Host", "kick Di");
    table.dice("1 1").play("Host", "night").dice("7 5").play("Bob", "attack Ann");
    assert_eq!(table.placings(), "Bob > Ann > Di > Cy");
    assert_eq!(
        table.fates(),
        [
            "Bob: the last one alive, with 2 HP",
            "Ann: killed by Bob on day 2",
            "Di: left on day 1",
            "Cy: killed by Ann on day 1"
        ]
    );
}

#[test]
fn the_living_place_by_hp_at_the_day_limit_and_in_an_aborted_game() {
    let mut table = game("Ann Bob Cy Di", "day_limit=1");
    table.wound("Ann", 10).wound("Di", 500);
    assert_eq!(table.clone().play("Host", "abort").placings(), "Bob Cy > Ann > Di");
    assert_eq!(table.dice("Cy").play("Host", "night").placings(), "Cy > Bob > Ann > Di");
    assert_eq!(table.fates()[2], "Ann: alive with 490 HP");
}
