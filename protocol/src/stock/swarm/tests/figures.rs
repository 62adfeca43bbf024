//! What seeded games add up to.

use super::super::{forecast, options};
use super::Swarm;
use crate::game::{Bot, Game, Games, Outcome, SeatId};
use crate::record::Pace;
use crate::record::bytes::hash;
use crate::sim::sandbox::Sandbox;
use crate::table::TableVerb;
use crate::wire::Settings;

fn settings(options: &str) -> Settings {
    let typed = options.split_whitespace().filter_map(|option| option.split_once('='));
    let options = typed.map(|(name, value)| (name.to_owned(), value.to_owned()));
    Settings { game: "swarm".into(), options: options.collect(), ..Settings::default() }
}

/// Plays games in which the first `bots` seats have the bot and the others move at random. Gives
/// each game's outcome and rounds.
fn races(tributes: usize, bots: usize, options: &str, games: u16) -> Vec<(Outcome, u32)> {
    let (known, settings) = (Games::default().with::<Swarm>(), settings(options));
    let race = |number: u16| {
        let seed = hash("race", &[&number.to_be_bytes()]);
        let mut sandbox = Sandbox::open(&known, &settings, seed, false).unwrap();
        (0..tributes).for_each(|seat| _ = sandbox.join(&format!("Tribute {seat}")).unwrap());
        sandbox.play(sandbox.state().host(), TableVerb::Start.to_move()).unwrap();
        let mut bot = Bot::new(sandbox.fresh());
        while let Some(seat) = bot.pick(sandbox.state().waiting_on()) {
            let (state, member) = (sandbox.state(), sandbox.state().holder(seat));
            let words = match seat.index() < bots {
                true => state.bot_move(seat, &mut bot),
                false => bot.any_move(&state.you(member).unwrap().question.unwrap()),
            };
            sandbox.play(member, words.unwrap()).unwrap();
        }
        let state = sandbox.state();
        (state.outcome().unwrap().clone(), state.table_view().board.unwrap().round)
    };
    (0..games).map(race).collect()
}

fn share_with_no_survivors(races: &[(Outcome, u32)]) -> f64 {
    let wiped_out = races.iter().filter(|(outcome, _)| *outcome == Outcome::NoSurvivors);
    wiped_out.count() as f64 / races.len() as f64
}

#[test]
fn the_bot_clearly_beats_random_play() {
    for order in ["turns", "free"] {
        let races = races(8, 4, &format!("order={order}"), 100);
        let winners = races.iter().flat_map(|(outcome, _)| outcome.winners());
        let (bots, others): (Vec<&SeatId>, Vec<_>) = winners.partition(|seat| seat.index() < 4);
        let (bots, others) = (bots.len(), others.len());
        assert!(bots > 3 * others, "{order}: {bots} wins against {others}, of 400 seats each");
    }
}

#[test]
fn with_three_tributes_everybody_dies_in_about_one_game_in_three() {
    let share = |bots| share_with_no_survivors(&races(3, bots, "", 300));
    let (careful, careless) = (share(3), share(0));
    assert!((0.17..0.33).contains(&careful), "{careful}");
    assert!((0.33..0.47).contains(&careless), "{careless}");
}

#[test]
fn without_mercy_everybody_dies_in_most_small_games() {
    // Careful play gets five or more through, as a rule.
    for (tributes, bots) in [(3, 3), (4, 4), (5, 0), (6, 0)] {
        let share = share_with_no_survivors(&races(tributes, bots, "mercy=false", 60));
        assert!(share > 0.5, "{tributes} tributes: {share}");
    }
}

#[test]
fn the_likely_length_is_close_to_what_bots_play() {
    for options in [
        "",
        "mercy=false",
        "step=5",
        "step=60",
        "health=4",
        "threshold=10",
        "stamina=1000",
        "stamina=400 health=500",
        "stamina=300 threshold=200",
        "stamina=500 attack_table=10",
    ] {
        let resolved = Swarm::info().resolve(&settings(options).options, Pace::Live).unwrap();
        let said = f64::from(forecast::likely_rounds(&options::setup(&resolved)));
        let rounds = races(8, 8, options, 8).into_iter().map(|(_, rounds)| f64::from(rounds));
        let played = rounds.sum::<f64>() / 8.0;
        assert!((played - said).abs() < 1.0 + played / 5.0, "`{options}`: {played}, not {said}");
    }
}

fn warning(options: &str, seats: Option<usize>) -> Option<String> {
    Swarm::warning(&Swarm::info().resolve(&settings(options).options, Pace::Live).unwrap(), seats)
}

#[test]
fn without_mercy_a_host_is_warned_that_three_die_every_time() {
    for seats in [None, Some(1), Some(3)] {
        assert!(warning("mercy=false", seats).unwrap().contains("3 tributes or fewer everybody"));
    }
    assert_eq!(share_with_no_survivors(&races(3, 3, "mercy=false", 50)), 1.0);
    assert_eq!(warning("mercy=false", Some(10)), None);
}

#[test]
fn a_host_is_warned_of_just_those_options_under_which_nearly_all_die() {
    for (options, tributes, deadly) in [
        ("", 3, false),
        ("", 8, false),
        ("step=60 mercy=false", 3, false),
        ("health=1", 8, false),
        ("threshold=99", 8, true),
        ("stamina=62", 5, true),
        ("step=5 mercy=false", 14, true),
        ("step=10 mercy=false", 8, true),
    ] {
        let races = races(tributes, tributes, options, 30);
        let survivors: usize = races.iter().map(|(outcome, _)| outcome.winners().len()).sum();
        assert_eq!(
            100 * survivors <= 15 * 30 * tributes,
            deadly,
            "`{options}`: {survivors} survived"
        );
        assert_eq!(warning(options, Some(tributes)).is_some(), deadly, "`{options}`");
    }
}
