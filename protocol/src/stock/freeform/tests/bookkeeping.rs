use super::*;
use crate::game::{Game, Outcome};

#[test]
fn counters_are_set_and_changed_by_numbers_and_rolls() {
    let mut table = table("Ann Bob Cy", "");
    table.dice("1 2 3").play("Host", "counter hit points d6+2, out at 0");
    table.play("Host", "gain Ann").play("Host", "hit points Cy =4");
    table.dice("1 2").play("Host", "hit points Ann, Bob −1d4 # fire");
    assert_eq!(["Ann", "Bob", "Cy"].map(|who| table.gauge(who)), [3, 2, 4]);
    table.assert_refused("Host", "hit-points Ann 2", "+ to add");
    table.play("Host", "hit points all -3").assert_said("Ann and Bob are out: no hit points left.");
    table.play("Host", "counter table pot").play("Host", "pot +5");
    assert!(table.board().facts.iter().any(|fact| (&*fact.label, &*fact.value) == ("pot", "5")));
    table.assert_refused("Host", "counter pause 3", "one of the host's words");
    table.play("Host", "winner Cy");
    assert_eq!(table.placings(), "Cy > Ann Bob");
}

#[test]
fn a_counter_is_replaced_only_after_it_is_dropped() {
    let mut table = table("Ann Bob", "");
    table.play("Host", "counter lives 3 out at 0").play("Host", "lose Ann");
    table.assert_refused("Host", "counter Lives 1", "`lives everybody =1`");
    table.assert_refused("Host", "counter lives ann 5", "`lives Ann =5`");
    table.play("Host", "battle-rules loser loses a life");
    table.assert_refused("Host", "drop-counter lives", "battle-rules");
    table.play("Host", "battle-rules loser out").play("Host", "drop-counter lives");
    table.play("Host", "counter lives 1").play("Host", "lose Ann").play("Host", "winner Bob");
    assert_eq!(table.fates(), ["Bob: still in, with lives 1", "Ann: still in, with lives 0"]);
}

#[test]
fn the_hosts_next_steps_come_first_and_in_the_set_ups_order() {
    let prompt = table("Ann Bob", "preset=hot-potato").prompt("Host").unwrap();
    let steps = prompt.verbs.iter().filter(|verb| verb.suggested).map(|verb| verb.name.as_str());
    assert_eq!(Vec::from_iter(steps), ["secret-roll", "give-at-random", "battle", "round"]);
}

#[test]
fn dice_among_a_battles_names_are_refused_with_the_form() {
    let refused = "`battle PLAYER, PLAYER, TERMS`";
    table("Ann Bob", "").assert_refused("Host", "battle Ann d120, Bob d80", refused);
}

#[test]
fn the_order_of_going_out_gives_the_placings() {
    let mut table = table("Ann Bob Cy Di Ed Flo Gus", "");
    table.play("Host", "out Ann, Bob, Cy").assert_said("Ann, Bob and Cy are out.");
    table.play("Host", "back in Cy").play("Host", "round").assert_said("Round 2");
    table.play("Host", "out Cy: Di pushed her").play("Host", "also-out Di");
    table.assert_refused("Host", "out Ed, Ann", "Ann is out.");
    table.play("Host", "winner Ed, Flo");
    assert_eq!(table.placings(), "Ed Flo > Gus > Cy Di > Ann Bob");
    assert_eq!(table.fates()[3], "Cy: out in round 2: Di pushed her");
}

#[test]
fn names_are_told_from_the_reason_that_follows_them() {
    for (typed, told) in [
        ("out Ann fell in", "Ann is out: fell in."),
        ("out Ann, a bad answer, twice", "Ann is out: a bad answer, twice."),
        ("out Ann and Bob", "Ann and Bob are out."),
        ("out Ann, Bo", "Ann and Bob are out."),
        ("out Ann, Bob, too slow!", "Ann and Bob are out: too slow!"),
        ("out Ann Bob for cheating", "Ann and Bob are out: for cheating."),
    ] {
        assert_eq!(table("Ann Bob Cy", "").play("Host", typed).said(), [told]);
    }
    let mut table = table("Ann Bob Cy", "");
    table.assert_refused("Host", "out Ann, Bob pushed her", "Put a colon");
    table.assert_refused("Host", "out Ann, Bbo", "Did you mean `Bob`?");
}

#[test]
fn teams_are_drawn_or_chosen_and_can_win() {
    let mut table = table("Ann Bob Cy Di", "");
    table.dice("Di Ann Bob").play("Host", "teams 2").assert_said("Di and Bob are in team red.");
    table.play("Host", "team red Cy");
    let team = Game::team(table.game(), table.seat("Cy"));
    assert_eq!(team.to_vec(), ["Bob", "Cy", "Di"].map(|who| table.seat(who)));
    table.play("Host", "out Bob").play("Host", "winning-team red");
    assert_eq!(table.winners(), "Bob Cy Di");
    assert_eq!(table.placings(), "Bob Cy Di > Ann");
}

#[test]
fn markers_picks_and_orders_are_among_the_living() {
    let mut table = table("Ann Bob Cy", "");
    table.play("Host", "marker Ann, Crown").play("Host", "give Bob");
    assert_eq!((tags(&table, "Ann").len(), tags(&table, "Bob")), (0, vec!["Crown".to_owned()]));
    table.play("Host", "out Bob").dice("Cy").play("Host", "give-at-random");
    assert_eq!(table.rolls()[0].high, 2);
    table.dice("Ann").play("Host", "someone").assert_said("The dice pick Ann.");
    table.dice("Cy").play("Host", "order").assert_said("The order is Cy, Ann.");
    table.play("Host", "no-winner");
    assert_eq!(table.outcome(), Some(&Outcome::Draw));
}
