//! Teams, Leaders, classes and the muster.

use super::{Table, War, war, war_with};
use crate::game::Game;
use crate::record::Pace;

fn enlisting(players: &str, options: &str) -> Table {
    let mut table = Table::new(players, &format!("traits=0 {options}"));
    table.start();
    table
}

/// Ann leads Bob and Cy on Red. Di leads Eve and Fay on Blue.
pub fn assigning() -> Table {
    let mut table = enlisting("Ann Bob Cy Di Eve Fay", "");
    table.play("Ann", "lead red").play("Bob", "join red").play("Cy", "join red");
    table.play("Di", "lead blue").play("Eve", "join blue").play("Fay", "join blue");
    table
}

fn muster(troops: &str) -> Table {
    war_with(troops, "muster=true", "")
}

#[test]
fn the_start_needs_twice_as_many_players_as_teams() {
    Table::new("Ann Bob Cy Di Eve", "teams=3").assert_refused("Host", "start", "need 6 players");
    assert_eq!(enlisting("Ann Bob Cy Di Eve Fay", "teams=3").board().title, "Picking teams");
}

#[test]
fn a_bad_option_is_refused_with_what_it_allows() {
    for (option, allows) in [
        ("teams=9", "2 to 8"),
        ("leader_bars=0", "1 to 99"),
        ("traits=32", "0 to 31"),
        ("day_limit=0", "1 to 365"),
        ("order=random", "turns or free"),
    ] {
        let refusal = Table::try_new("", option, Pace::Live).err().unwrap();
        assert!(refusal.reason.contains(allows), "{refusal}");
    }
}

#[test]
fn the_first_to_claim_leader_gets_it() {
    let mut table = enlisting("Ann Bob Cy Di", "");
    table.play("Ann", "join red").play("Bob", "lead red").assert_said("Bob claims Leader of Red.");
    table.assert_refused("Ann", "lead", "Bob was first to claim Leader of Red");
    assert_eq!(table.card("Bob").role, "Leader");
    assert_eq!(table.waiting_on(), "Cy Di");
}

#[test]
fn a_member_of_a_team_without_a_leader_can_still_claim_it() {
    let mut table = enlisting("Ann Bob Cy Di", "");
    table.play("Ann", "join red");
    assert_eq!(table.moves("Ann"), ["lead", "pass"]);
    table.assert_refused("Ann", "join blue", "already on Red").play("Ann", "pass");
    assert_eq!(table.waiting_on(), "Bob Cy Di");
    table.play("Ann", "lead").assert_said("Ann claims Leader of Red.");
}

#[test]
fn a_team_holds_at_most_its_even_share_rounded_up() {
    let mut table = enlisting("Ann Bob Cy Di Eve Fay Gus", "");
    for who in ["Ann", "Bob", "Cy", "Di"] {
        table.play(who, "join red");
    }
    assert_eq!(table.moves("Eve"), ["join blue", "lead blue", "pass"]);
    table.assert_refused("Eve", "join red", "Red is full.");
    table.assert_refused("Eve", "join bleu", "Did you mean `blue`?");
}

#[test]
fn bots_that_left_the_first_choice_to_a_silent_person_miss_nothing() {
    let mut table = Table::new("Ann", "");
    table.loose_dice(true).play("Host", "add-bots 3").start().timeout();
    let missed: Vec<String> =
        table.said().into_iter().filter(|line| line.contains("did not answer")).collect();
    assert_eq!(missed, ["Ann did not answer in time."]);
}

#[test]
fn every_team_ends_with_at_least_two() {
    let mut table = enlisting("Ann Bob Cy Di Eve Fay Gus", "teams=3");
    table.play("Ann", "lead red").play("Bob", "join red").play("Cy", "join red");
    table.play("Di", "lead blue").play("Eve", "join blue");
    assert_eq!(table.moves("Fay"), ["join green", "lead green", "pass"]);
}

#[test]
fn open_places_are_dealt_at_random_and_evenly_at_the_deadline() {
    let mut table = enlisting("Ann Bob Cy Di Eve", "");
    table.play("Ann", "lead red").play("Bob", "join red");
    table.dice("Eve Cy 2/d2 Di").timeout();
    table.assert_said("Eve is dealt to Blue.").assert_said("Di is drawn as Leader of Blue.");
    assert_eq!(["Cy", "Di", "Eve"].map(|who| table.group(who)), ["Blue"; 3]);
    assert_eq!(table.waiting_on(), "Ann Di");
}

#[test]
fn the_leader_assigns_every_class_in_any_mix_and_in_public() {
    let mut table = assigning();
    table.assert_refused("Bob", "assign Bob, tank", "The Leaders are assigning");
    table.assert_refused("Ann", "assign Eve, tank", "Eve is not on your team");
    table.assert_refused("Ann", "assign Ann, tank", "Ann is the Leader");
    table.play("Ann", "assign tank, Bob, Cy").assert_said("Ann makes Cy a Tank.");
    assert_eq!(table.waiting_on(), "Di");
    table.play("Di", "assign Eve, attacker").assert_said("Di makes Eve an Attacker.");
    assert_eq!(table.waiting_on(), "Di");
    assert_eq!(table.card("Bob").role, "Tank");
}

#[test]
fn a_class_can_be_changed_until_every_team_is_ready() {
    let mut table = assigning();
    table.play("Ann", "assign tank, Bob, Cy").play("Ann", "assign Bob, medic");
    table.assert_bars("Bob=9").assert_no_tag("Bob", "shell");
    table.play("Di", "assign shooter, Eve, Fay");
    table.assert_refused("Ann", "assign Bob, tank", "cannot play");
}

#[test]
fn open_classes_are_dealt_on_request_or_at_the_deadline() {
    let mut table = assigning();
    table.dice("1/d5 2/d5").play("Ann", "deal").assert_said("The die makes Bob an Attacker.");
    table.play("Di", "assign Eve, tank").dice("5/d5").timeout();
    let roles = ["Bob", "Cy", "Eve", "Fay"].map(|who| table.card(who).role);
    assert_eq!(roles, ["Attacker", "Defender", "Tank", "Medic"]);
    assert_eq!(table.board().title, "Muster");
}

#[test]
fn the_muster_allows_only_rally_defend_back_to_back_and_aim() {
    let mut table = muster("Attacker Attacker2 Defender Tank / Shooter Medic Defender Tank");
    let waited = "RedLeader RedDefender RedTank BlueLeader BlueDefender BlueTank";
    assert_eq!(table.waiting_on(), waited);
    for (who, words) in [
        ("RedAttacker", "special BlueLeader"),
        ("RedDefender", "attack BlueLeader"),
        ("BlueShooter", "point-blank RedLeader"),
        ("BlueMedic", "heal BlueLeader"),
        ("BlueLeader", "drive-by"),
        ("BlueLeader", "order BlueTank, aim, RedTank"),
    ] {
        table.assert_refused(who, words, "The muster allows only");
    }
    table.play("RedLeader", "rally RedAttacker").play("RedTank", "aim BlueTank");
    table.play("RedLeader", "back-to-back RedAttacker, RedAttacker2");
    table.assert_refused("RedLeader", "rally RedAttacker2", "both of today's maneuvers");
    table.play("RedDefender", "defend RedLeader").next_day();
    table.assert_tag("RedLeader", "2 of 3 guards").assert_tag("RedAttacker", "Back-to-back");
    table.play("RedTank", "fire").assert_bars("BlueTank=18");
}

#[test]
fn a_silent_leader_rallies_up_to_three_random_troops_in_the_muster() {
    let mut table = muster("Attacker Medic Shooter Shooter2 / Tank Tank2 Medic Shooter");
    table.dice("RedShooter2 RedAttacker RedMedic").timeout();
    table.assert_said("RedLeader rallies RedAttacker, RedMedic and RedShooter2");
    table.assert_said("BlueLeader rallies BlueMedic and BlueShooter").assert_said("Day 1");
}

#[test]
fn a_leader_who_rallied_or_passed_gets_no_random_rally() {
    let mut table = muster("Attacker Medic / Attacker Medic");
    table.play("RedLeader", "rally RedMedic").play("BlueLeader", "pass").timeout();
    table.assert_tag("RedLeader", "1 of 3 guards").assert_tag("BlueLeader", "0 of 3 guards");
}

#[test]
fn without_the_muster_a_special_can_kill_a_leader_at_once() {
    let mut table = war("Attacker / Medic");
    table.play("RedAttacker", "special BlueLeader");
    assert_eq!(table.winners(), "RedLeader RedAttacker");
}

#[test]
fn teams_have_their_colours_and_their_own_chat() {
    let table = war("Medic / Medic / Medic");
    let groups: Vec<_> = table.board().groups.into_iter().map(|g| (g.name, g.team)).collect();
    assert_eq!(groups, [("Red", 0), ("Blue", 1), ("Green", 2)].map(|(n, t)| (n.into(), Some(t))));
    let chat = table.game().team(table.seat("BlueMedic"));
    assert_eq!(chat.to_vec(), [table.seat("BlueLeader"), table.seat("BlueMedic")]);
}

#[test]
fn a_game_that_ends_in_the_muster_has_had_no_day() {
    let mut table = muster("Medic Shooter / Medic Shooter");
    for who in ["RedMedic", "RedShooter", "RedLeader"] {
        table.play(who, "leave");
    }
    assert_eq!((table.board().title.as_str(), table.board().round), ("The war is over", 0));
}
