//! The figures that the rules state, by enumeration and over seeded games.

use super::super::options::Setup;
use super::{HungerGames, game};
use crate::game::{Bot, Game, Games, Move};
use crate::record::Pace;
use crate::record::bytes::hash;
use crate::sim::sandbox::Sandbox;
use crate::sim::simulate::{Simulation, Tally};
use crate::wire::{Intent, Post, Settings};

fn settings(options: &str) -> Settings {
    let pairs = options.split(' ').filter_map(|pair| pair.split_once('='));
    let options = pairs.map(|(key, value)| (key.into(), value.into())).collect();
    Settings { game: "hunger-games".into(), options, ..Settings::default() }
}

pub(super) fn seeded(players: usize, options: &str, seed: u8) -> Sandbox {
    let (games, seed) = (Games::default().with::<HungerGames>(), hash("arena", &[&[seed]]));
    let mut sandbox = Sandbox::open(&games, settings(options), seed, false).unwrap();
    for number in 0..players {
        sandbox.join(&format!("Player {number}")).unwrap();
    }
    sandbox.type_in(sandbox.state().host(), "start").unwrap();
    sandbox
}

pub(super) fn arena(sandbox: &Sandbox) -> &HungerGames {
    (sandbox.state().any_game().unwrap() as &dyn std::any::Any).downcast_ref().unwrap()
}

/// The mean rounds and attacks of games in which everybody attacks at random, and a host who
/// decides on gifts sends none.
fn brawls(players: usize, options: &str, games: u8) -> (f64, f64) {
    let (mut rounds, mut attacks) = (0, 0);
    for seed in 0..games {
        let mut sandbox = seeded(players, options, seed);
        let mut chance = Bot::new(sandbox.fresh());
        while let Some(seat) = chance.pick(sandbox.state().waiting_on()) {
            if let Some(waiting) = arena(&sandbox).waiting_for_host().first() {
                let nothing = format!("no-gift Player {}", waiting.index());
                sandbox.type_in(sandbox.state().host(), &nothing).unwrap();
                continue;
            }
            let target = chance.pick(arena(&sandbox).targets(seat)).unwrap();
            sandbox.play(sandbox.state().holder(seat), Move::new("attack").seat(target)).unwrap();
            attacks += 1;
        }
        rounds += arena(&sandbox).round;
    }
    (f64::from(rounds) / f64::from(games), f64::from(attacks) / f64::from(games))
}

#[test]
fn of_all_400_attacks_45_percent_do_damage_3_point_3_on_average_and_18_at_most() {
    let fresh = game("Ann Bob", "");
    let dice =
        (1..=20).flat_map(|attack| (1..=20).map(move |defence| format!("{attack} {defence}")));
    let damage: Vec<i64> = dice
        .map(|dice| 500 - fresh.clone().dice(&dice).play("Ann", "attack Bob").gauge("Bob"))
        .collect();
    assert_eq!(damage.iter().filter(|&&hp| hp > 0).count(), 180);
    assert_eq!((damage.iter().sum::<i64>(), damage.iter().max()), (1320, Some(&18)));
}

#[test]
fn fleeing_works_five_times_in_nine() {
    let mut fight = game("Ann Bob", "");
    fight.miss("Ann", "Bob");
    let deciding = [1, 2, 3, 4, 6, 7, 8, 9, 10].map(|roll: u8| {
        fight.clone().dice(&roll.to_string()).play("Bob", "flee").fights().is_empty()
    });
    assert_eq!(deciding.iter().filter(|&&fled| fled).count(), 5);
}

#[test]
fn a_duel_without_gifts_takes_about_286_attacks() {
    let (_, attacks) = brawls(2, "gifts=host rounds_per_day=100", 30);
    assert!((271.0..301.0).contains(&attacks), "{attacks}");
}

#[test]
fn eight_players_take_over_200_rounds_or_about_23_with_the_quick_preset() {
    let (full, quick) = (brawls(8, "", 12).0, brawls(8, "preset=quick", 30).0);
    assert!(full > 200.0, "{full}");
    assert!((20.0..26.0).contains(&quick), "{quick}");
}

fn setup(options: &str) -> Setup {
    Setup::new(&HungerGames::info().resolve(&settings(options).options, Pace::Live).unwrap())
}

#[test]
fn the_likely_length_is_within_a_quarter_of_what_bots_play() {
    for (options, runs) in [
        ("preset=quick", [20, 8]),
        ("hp=100 rounds_per_day=3", [10, 4]),
        ("", [8, 3]),
        ("hp=200 rounds_per_day=100 day_limit=1", [8, 5]),
    ] {
        for ((players, runs), said) in
            [2, 8].into_iter().zip(runs).zip(setup(options).likely_rounds())
        {
            let (games, settings) = (Games::default().with::<HungerGames>(), settings(options));
            let bots = Simulation { games, settings, players, seed: "1".into(), signed: false };
            let tallies = (0..runs).map(|index| bots.play(index).unwrap().tally());
            let played = tallies.fold(Tally::default(), Tally::merge).figures().rounds.mean;
            let error = (f64::from(said) / played - 1.0).abs();
            assert!(error < 0.25, "{players} players with `{options}`: {played}, not {said}");
        }
    }
}

#[test]
fn a_new_table_says_how_long_it_is_likely_to_run() {
    let card = seeded(2, "preset=quick", 0).state().about().rules_card;
    let length = card.iter().find(|fact| fact.label == "Likely length").unwrap();
    assert_eq!(length.value, "About 14 rounds for two players and 31 for eight.");
    assert!(setup("").likely_length().contains("`quick`"));
    assert_eq!(setup("hp=5000").likely_length(), "All 600 rounds, up to the day limit.");
}

#[test]
fn a_post_that_tells_of_two_blows_is_one_attack() {
    let mut sandbox = seeded(2, "", 0);
    let [attacker, target] = [0, 1].map(crate::SeatId::new);
    let person = sandbox.person(sandbox.state().holder(attacker)).unwrap().clone();
    let attack = Intent::Move(Move::new("attack").seat(target));
    let mut submission = sandbox.prepare(&person, attack).unwrap();
    let text = "She trips him, then swings twice.".into();
    submission.post = Some(Post { text, salt: crate::Salt([7; 16]) });
    sandbox.submit(&person, &submission).unwrap();
    let events = sandbox.records.last().unwrap().entry().unwrap().events;
    assert_eq!(events.iter().filter(|e| matches!(e, crate::record::Event::Rolled(_))).count(), 2);
}
