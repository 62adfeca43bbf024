//! The odds on the rules page, and whole games between bots.

use std::collections::BTreeSet;

use super::super::LIKELY_ROUNDS;
use super::super::rules::{self, Attempt, Choice, Dice, Throw};
use super::*;
use crate::Hash;
use crate::game::{Bot, Game, Games, SeatId};
use crate::sim::sandbox::Sandbox;
use crate::wire::Settings;

const DICE: Dice = Dice::ORIGINAL;
const VARIANTS: [&str; 3] = ["classic", "tug-of-war", "no-mercy"];

fn percent_who_succeed(choice: Choice) -> String {
    let attempts: Vec<_> = DICE
        .leaders_rolls()
        .flat_map(|against| {
            (1..=DICE.standard).map(move |roll| Attempt {
                choice,
                die: DICE.standard,
                roll,
                against,
            })
        })
        .collect();
    let successes = attempts.iter().filter(|attempt| attempt.succeeds()).count();
    format!("{:.1}", 100.0 * successes as f64 / attempts.len() as f64)
}

#[test]
fn a_rebel_rolls_higher_50_0_percent_of_the_time_and_a_follower_lower_49_3() {
    assert_eq!(percent_who_succeed(Choice::Rebel), "50.0");
    assert_eq!(percent_who_succeed(Choice::Follow), "49.3");
}

#[test]
fn the_suspect_wins_23_battles_in_66() {
    let (suspect, scapegoat) = (SeatId::new(0), SeatId::new(1));
    let throws = |seat, die| (1..=die).map(move |roll| Throw { seat, die, roll });
    let losers: Vec<_> = throws(suspect, DICE.suspect_in_battle)
        .flat_map(|one| throws(scapegoat, DICE.battle).map(move |other| [one, other]))
        .filter_map(rules::loser)
        .collect();
    let wins = losers.iter().filter(|&&loser| loser == scapegoat).count();
    assert_eq!(wins * 66, losers.len() * 23);
}

/// Plays a game with the bot's moves, and returns its end with the verbs that were used.
fn bot_game(variant: &str, players: usize, seed: u8) -> (Sandbox, BTreeSet<String>) {
    let options = [("variant", variant), ("first_leader", "vote")];
    let options = options.map(|(name, value)| (name.into(), value.into())).into();
    let settings = Settings { game: FollowTheLeader::info().id, options, ..Settings::default() };
    let games = Games::default().with::<FollowTheLeader>();
    let mut sandbox = Sandbox::open(&games, &settings, Hash([seed; 32]), false).unwrap();
    for n in 0..players {
        sandbox.join(&format!("P{n}")).unwrap();
    }
    sandbox.type_in(sandbox.state().host(), "start").unwrap();
    let (mut bot, mut verbs) = (Bot::new(sandbox.fresh()), BTreeSet::new());
    while let Some(seat) = sandbox.state().waiting_on().first() {
        let words = sandbox.state().bot_move(seat, &mut bot).expect("the bot has a move");
        verbs.insert(words.verb.clone());
        sandbox.play(sandbox.state().holder(seat), words).unwrap();
    }
    (sandbox, verbs)
}

#[test]
fn every_game_ends_with_exactly_one_player_alive() {
    for variant in VARIANTS {
        for (seed, players) in (0..).zip([3, 4, 5, 8].repeat(15).into_iter().chain([64])) {
            let view = bot_game(variant, players, seed).0.state().table_view();
            let board = view.board.expect("a board");
            let alive: Vec<_> =
                board.cards().filter(|card| !card.out).map(|card| card.seat).collect();
            assert_eq!(alive.len(), 1, "{variant} with seed {seed}");
            assert_eq!(view.outcome.expect("an outcome").winners(), alive);
        }
    }
}

#[test]
fn bots_vote_rebel_follow_suspect_and_name_scapegoats() {
    let verbs: BTreeSet<_> = (0..10).flat_map(|seed| bot_game("classic", 8, seed).1).collect();
    assert_eq!(Vec::from_iter(verbs), ["follow", "rebel", "scapegoat", "suspect", "vote"]);
}

fn mean_rounds(variant: &str, players: usize, games: u8) -> f64 {
    let rounds =
        |seed| bot_game(variant, players, seed).0.state().table_view().board.unwrap().round;
    f64::from((0..games).map(rounds).sum::<u32>()) / f64::from(games)
}

#[test]
fn games_are_about_as_long_as_the_rules_card_says() {
    for variant in VARIANTS {
        for (players, rounds) in LIKELY_ROUNDS {
            let mean = mean_rounds(variant, players, 40);
            assert!((mean - f64::from(rounds)).abs() < 0.75, "{variant} with {players}: {mean}");
        }
    }
}
