//! What the table tells a newcomer.

use super::{TeamWar, War, new_war, war};
use crate::game::{Arg, Game, Prompt};
use crate::record::Pace;
use crate::testing::Rig;

fn why_not<'a>(prompt: &'a Prompt, verb: &str) -> &'a str {
    &prompt.unavailable.iter().find(|missing| missing.verb == verb).expect(verb).why
}

fn note<'a>(prompt: &'a Prompt, verb: &str, arg: Arg) -> &'a str {
    let mut notes =
        prompt.verbs.iter().filter(|form| form.name == verb).flat_map(|form| &form.notes);
    notes.find(|note| note.arg == arg).map_or("", |note| &note.text)
}

#[test]
fn each_class_is_explained_where_it_is_assigned() {
    let mut table = Rig::<TeamWar>::new("Ann Bob Cy Di", "");
    table.start().play("Ann", "lead red").play("Bob", "join red");
    table.play("Cy", "lead blue").play("Di", "join blue");
    let prompt = table.prompt("Ann").unwrap();
    assert!(
        note(&prompt, "assign", Arg::Word("tank".into())).starts_with("24 bars, 1 move a day.")
    );
    assert!(note(&prompt, "assign", Arg::Word("medic".into())).contains("from dying"));
    table.play("Ann", "assign Bob, engineer").assert_said("a Medic");
}

#[test]
fn every_move_of_a_class_is_offered_or_explained() {
    let table = new_war("Tank Medic / Medic", "");
    assert!(why_not(&table.prompt("RedTank").unwrap(), "fire").contains("must Aim"));
    assert!(why_not(&table.prompt("BlueMedic").unwrap(), "tweak").contains("no Tank"));
    let leader = table.prompt("RedLeader").unwrap();
    assert!(why_not(&leader, "drive-by").contains("a Shooter and a Tank"));
    assert_eq!(leader.unavailable.len(), 5, "all but the Rally and the Order");
}

#[test]
fn a_target_says_where_the_blow_would_land() {
    let mut table = war("Attacker Tank / Defender Shooter Medic");
    let forecast = |table: &super::Table, who| {
        note(&table.prompt("RedAttacker").unwrap(), "special", Arg::Seat(table.seat(who)))
            .to_owned()
    };
    assert_eq!(
        [forecast(&table, "BlueLeader"), forecast(&table, "BlueMedic")],
        ["It would kill.", ""]
    );
    table.assert_tag("BlueLeader", "Open to attack");
    table.play("BlueLeader", "rally BlueDefender, BlueShooter, BlueMedic");
    assert!(forecast(&table, "BlueLeader").starts_with("Has three guards"));
    table.assert_no_tag("BlueLeader", "Open to attack").play("BlueDefender", "defend BlueMedic");
    assert_eq!(forecast(&table, "BlueMedic"), "The Defender BlueDefender would take it.");
}

#[test]
fn a_rally_is_suggested_until_the_guard_is_full() {
    let mut table = war("Defender Shooter Medic / Tank Tank2");
    let is_suggested = |table: &super::Table| table.prompt("RedLeader").unwrap().verbs[0].suggested;
    assert!(is_suggested(&table));
    assert!(!is_suggested(table.play("RedLeader", "rally RedDefender, RedShooter, RedMedic")));
}

#[test]
fn the_host_is_warned_of_options_that_spoil_the_contest() {
    let warning = |option: (&str, &str), seats| {
        let typed = [(option.0.into(), option.1.into())].into();
        TeamWar::warning(&TeamWar::info().resolve(&typed, Pace::Live).unwrap(), Some(seats))
            .unwrap_or_default()
    };
    assert_eq!(warning(("teams", "2"), 7), "");
    assert_eq!(warning(("reserves", "0"), 8), "");
    assert!(warning(("teams", "2"), 5).contains("single troop"));
    assert!(warning(("reserves", "0"), 7).contains("uneven"));
    assert!(warning(("day_limit", "2"), 8).contains("no Leader can be killed"));
    assert!(warning(("order", "turns"), 8).contains("whole turns"));
    assert!(warning(("preset", "original"), 8).contains("first move"));
}

#[test]
fn a_ruling_of_no_bars_is_not_told_as_a_change() {
    war("Tank / Tank")
        .play("Host", "health RedTank, 0, a near miss")
        .assert_said("stays at 24 bars");
}
