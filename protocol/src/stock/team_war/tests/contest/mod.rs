//! The war is a contest: the figures on the rules page, held loosely.
//!
//! `ROLLBOOK_CONTEST_GAMES=1000 cargo test --release -p rollbook-protocol --lib contest -- --nocapture`
//! prints them, and holds them more tightly.

mod matches;
mod siege;

use std::ops::RangeInclusive;

use crate::game::Bot;
use crate::record::bytes::hash;
use crate::stock::team_war::terms::Class::{self, Defender, Tank};
use matches::{Camp, Figures, Strategy, figures, play};

/// How many wars each figure comes from.
fn games() -> usize {
    std::env::var("ROLLBOOK_CONTEST_GAMES").map_or(12, |games| games.parse().expect("a number"))
}

/// Checks the mean of some percentages against a range, widened by two standard errors.
#[track_caller]
fn assert_within(
    what: &str,
    shares: impl IntoIterator<Item = usize>,
    range: RangeInclusive<usize>,
) {
    let shares: Vec<usize> = shares.into_iter().collect();
    let mean = shares.iter().sum::<usize>() / shares.len();
    let slack = 100 / (games() * shares.len()).isqrt();
    let is_within = mean + slack >= *range.start() && mean <= range.end() + slack;
    assert!(is_within, "{what}: {shares:?}% is not in {range:?}");
}

fn contest(seats: usize, red: Strategy, blue: Strategy) -> Figures {
    let found =
        figures((0..games()).map(|number| play(seats, &[], &[red.into(), blue.into()], number)));
    println!("{red:?} against {blue:?}, {seats} players: {found:?}");
    found
}

fn assert_even(strategy: Strategy) {
    let by_size: Vec<Figures> = (6..=16).map(|seats| contest(seats, strategy, strategy)).collect();
    assert_within("the first team", by_size.iter().map(|size| size.first), 40..=60);
    assert_within(
        "the larger team",
        by_size.iter().skip(1).step_by(2).map(|size| size.larger),
        35..=65,
    );
    assert_within("wars that are won", by_size.iter().map(|size| size.won), 80..=100);
    assert!(by_size.iter().all(|size| size.median_days >= 3), "{by_size:?}");
}

#[test]
fn between_bots_neither_order_nor_size_decides() {
    assert_even(Strategy::Bot);
}

#[test]
fn nor_does_it_between_besiegers() {
    assert_even(Strategy::Siege);
}

#[test]
fn both_strategies_beat_random_play_and_neither_crushes_the_other() {
    let wins = |red, blue| [8, 12, 16].map(|seats| contest(seats, red, blue).red);
    assert_within("the bot", wins(Strategy::Bot, Strategy::Random), 90..=100);
    assert_within("the siege", wins(Strategy::Siege, Strategy::Random), 90..=100);
    assert_within("the bot against the siege", wins(Strategy::Bot, Strategy::Siege), 45..=70);
}

/// Two teams of bots have one line-up that lacks the class: a Defender and a Tank, and the rest at
/// random. Then Red gives up its last troop for one of the class.
fn wins_with(class: Class, seats: usize) -> usize {
    let wars = (0..games()).map(|number| {
        let mut dealer = Bot::new(hash("line-up", &[&(number as u64).to_be_bytes()]));
        let others = |classes: &[Class]| {
            Vec::from_iter(classes.iter().copied().filter(|&other| other != class))
        };
        let mut blue = others(&[Defender, Tank]);
        blue.extend(
            (blue.len() + 1..seats / 2).filter_map(|_| dealer.pick(others(&Class::TROOPS))),
        );
        let red = [&blue[..blue.len() - 1], &[class]].concat();
        play(
            seats,
            &[],
            &[red, blue].map(|line_up| Camp { strategy: Strategy::Bot, line_up }),
            number,
        )
    });
    figures(wars).red
}

#[test]
fn no_class_is_a_dead_weight_or_a_sure_win() {
    for class in Class::TROOPS {
        let wins = [8, 12, 16].map(|seats| wins_with(class, seats));
        println!("With {}, at 8, 12 and 16 players: {wins:?}", class.with_article());
        assert_within(class.name(), wins, 40..=75);
    }
}
