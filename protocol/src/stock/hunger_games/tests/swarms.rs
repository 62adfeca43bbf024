//! A Swarm in the arena. The rules of the chase itself are tested with the Swarm game.

use super::super::odds;
use super::{Table, game};
use crate::game::{Bot, Game};
use crate::stock::chase::event::Menace;
use crate::stock::chase::{Setup, trial};

const FOUR: &str = "Ann Bob Cy Di";
const FREE: &str = "swarm_order=free";
/// The Swarm's two attacks, both missing.
const MISSES: &str = "2 1 2 1";

fn struck(players: &str, ruling: &str) -> Table {
    let mut table = game(players, FREE);
    table.play("Host", ruling);
    table
}

impl Table {
    /// Those who are waited on run these rolls and pass. `dice` are those of the round's end.
    #[track_caller]
    fn run(&mut self, rolls: &str, dice: &str) -> &mut Self {
        let waiting = self.waiting_on();
        for (who, roll) in waiting.split(' ').zip(rolls.split(' ')) {
            self.dice(roll).play(who, "run");
        }
        self.finish_round(dice)
    }

    #[track_caller]
    fn tire(&mut self, who: &str) -> &mut Self {
        self.play("Host", &format!("stamina {who}, -60, mud"))
    }
}

#[test]
fn a_swarm_is_an_avalanche_among_all_the_living_unless_the_host_says() {
    let mut table = game(FOUR, "");
    table.wound("Di", 500).dice("Cy Ann").play("Host", "swarm");
    table.assert_said("The avalanche falls upon Ann, Bob and Cy.");
    table.assert_said("Swarm round 1: stay above 60 Stamina.");
    assert_eq!((table.waiting_on().as_str(), table.board().round), ("Cy", 1));
    struck(FOUR, "swarm spider elephant").assert_said("The Spider Elephant swarm falls upon Ann,");
    struck(FOUR, "swarm nakom Di, Bob").assert_said("The Nakom swarm falls upon Bob and Di.");
    assert_eq!(struck(FOUR, "swarm Ann, Cy, Di").waiting_on(), "Ann Cy Di");
}

#[test]
fn a_bad_swarm_is_refused_with_the_cause() {
    let mut table = game(FOUR, FREE);
    table.wound("Di", 500).assert_refused("Host", "swarm Ann, Di", "Di is dead");
    table.assert_refused("Host", "swarm Ann, Ann", "twice");
    table.assert_refused("Host", "subside", "No Swarm");
    table.play("Host", "swarm").assert_refused("Host", "swarm", "already");
    table.assert_refused("Host", "night", "subside");
}

#[test]
fn its_attacks_and_the_tributes_own_come_off_real_hp() {
    let mut table = game(FOUR, FREE);
    table.wound("Bob", 100).play("Host", "gift Ann weapon").play("Host", "swarm");
    table.dice("5").play("Ann", "run").dice("5 9 5").play("Ann", "attack Bob");
    table.assert_said("an even difference, and a weapon adds 2. 6 damage leaves 394 HP.");
    table.play("Host", "gift Bob food").run("20 5 5", "11 1 1 3");
    assert_eq!(table.play("Host", "subside").gauge("Bob"), 392);
}

#[test]
fn its_dead_are_out_and_the_round_goes_on_when_it_subsides() {
    let mut table = game("Ann Bob Cy Di Ed", FREE);
    table.miss("Ann", "Ed").play("Host", "swarm Ann, Bob, Cy");
    table.assert_refused("Di", "attack Ed", "clear of the Swarm");
    table.tire("Bob").tire("Cy").run("5 5 5", MISSES).assert_said("2 of 3 tributes are dead");
    table.assert_said("Ann got away, and the day goes on.");
    assert_eq!((table.alive().as_str(), table.waiting_on().as_str()), ("Ann Di Ed", "Di Ed"));
    assert_eq!((table.gauge("Bob"), table.fights()), (0, vec![2]));
    table.finish_round("").assert_said("Round 2, day 1").play("Host", "abort");
    assert_eq!(table.placings(), "Ann Di Ed > Bob Cy");
    assert_eq!(table.fates()[3], "Bob: overwhelmed by the avalanche on day 1");
}

#[test]
fn the_day_goes_on_if_all_who_were_named_die() {
    let mut table = struck(FOUR, "swarm Ann, Bob");
    table.tire("Ann").tire("Bob").run("5 5", "").assert_said("Nobody got away");
    assert_eq!(table.waiting_on(), "Cy Di");
}

#[test]
fn a_swarm_can_kill_everybody() {
    let mut table = struck("Ann Bob Cy", "swarm");
    table.wound("Cy", 500).tire("Ann").tire("Bob").run("5 5", "").assert_said("Nobody survives.");
    assert_eq!(table.placings(), "Ann Bob > Cy");
}

#[test]
fn the_last_one_alive_wins_at_once() {
    let mut table = struck("Ann Bob", "swarm nakom");
    assert_eq!(table.clone().tire("Ann").run("5 5", "").winners(), "Bob");
    assert_eq!(table.wound("Bob", 498).run("5 6", "7 5").winners(), "Ann");
    assert_eq!(table.fates()[1], "Bob: killed by the Nakom swarm on day 1");
}

#[test]
fn a_death_by_ruling_counts_in_the_swarm_but_quitting_does_not() {
    let mut table = struck(FOUR, "swarm");
    table.clone().play("Host", "kick Di").run("5 5 6", MISSES).assert_said("stay above 60");
    table.wound("Di", 500).play("Host", "revive Di, pity");
    assert_eq!(table.run("5 5 6", MISSES).assert_said("stay above 40").waiting_on(), "Ann Bob Cy");
}

#[test]
fn silence_runs_and_standing_orders_wait_for_the_next_round() {
    let mut table = struck("Ann Bob Cy", "swarm");
    table.play("Ann", "orders Bob").dice("5 5 6").dice(MISSES).timeout();
    table.assert_said("Swarm round 2").play("Host", "subside").assert_said("calls the Swarm off");
    table.finish_round("2 1").assert_said("Ann, on standing orders, attacks Bob");
}

#[test]
fn the_odds_are_shown_where_a_swarm_is_offered() {
    let verbs = game("A B C D E F G H", "").prompt("Host").unwrap().verbs;
    let forms: Vec<_> = verbs.iter().filter(|verb| verb.name == "swarm").collect();
    for (form, size) in forms.iter().zip([8, 8, 6, 3]) {
        assert!(form.help.contains(&odds::told(size)), "{}", form.help);
        assert!(form.confirm.as_ref().unwrap().contains(&odds::told(size)));
    }
    assert_eq!(forms.len(), 4);
}

#[test]
fn the_odds_are_those_of_the_chase() {
    for tributes in (2..=14).chain([20, 24, 40, 64]) {
        let setup = Setup::standard(Menace::Avalanche, 500, tributes % 2 == 0);
        let toll = trial::toll(&setup, tributes, true, 20_000);
        let (tenths, percent) = odds::toll(tributes);
        let (deaths, all) = (10 * toll.deaths / toll.chases, 100 * toll.wipeouts / toll.chases);
        // Rounding, and three standard errors: deaths vary by up to two fifths of their mean.
        let slack = 2 + 6 * tenths / (5 * toll.chases.isqrt());
        assert!(deaths.abs_diff(tenths) <= slack, "{tributes}: {toll:?}");
        assert!(all.abs_diff(percent) <= 2 + percent / 8, "{tributes}: {toll:?}");
    }
    let pair = trial::toll(&Setup::standard(Menace::Avalanche, 500, true), 2, false, 5000);
    assert_eq!(pair.wipeouts, pair.chases);
}

#[test]
fn the_odds_hold_at_a_real_table() {
    const SWARMS: usize = 200;
    let (mut deaths, mut wipeouts) = (0, 0);
    for seed in 0..SWARMS as u8 {
        let mut sandbox = super::figures::seeded(4, "", seed);
        sandbox.type_in(sandbox.state().host(), "swarm").unwrap();
        let mut bot = Bot::new(sandbox.fresh());
        while super::figures::arena(&sandbox).pack.is_some()
            && let Some(seat) = sandbox.state().waiting_on().first()
        {
            let words = super::figures::arena(&sandbox).bot(seat, &mut bot).unwrap();
            sandbox.play(sandbox.state().holder(seat), words).unwrap();
        }
        let living = super::figures::arena(&sandbox).living.len();
        (deaths, wipeouts) = (deaths + 4 - living, wipeouts + usize::from(living == 0));
    }
    let (tenths, percent) = odds::toll(4);
    assert!((10 * deaths / SWARMS).abs_diff(tenths) <= 1, "{deaths}");
    assert!((100 * wipeouts / SWARMS).abs_diff(percent) <= 7, "{wipeouts}");
}

#[test]
fn the_page_gives_the_same_odds() {
    let tolls = [2, 3, 4, 5, 6, 8, 12, 24, 64].map(odds::toll);
    let deaths = tolls.map(|(tenths, _)| format!("{}.{}", tenths / 10, tenths % 10));
    let all = tolls.map(|(_, all)| if all == 0 { "Under 1%".into() } else { format!("{all}%") });
    let page = super::HungerGames::info().rules;
    assert!(page.contains(&deaths.join(" | ")) && page.contains(&all.join(" | ")));
}
