//! The check accepts exactly what the prompt offers.

use super::TeamWar;
use super::bots::{started, war};
use crate::game::{Arg, Bot, Game, Move, Names, SeatId};

const WORDS: [&str; 8] = ["red", "blue", "tank", "leader", "attack", "defend", "fire", "shells"];

/// The move with one argument changed, dropped or added, or two of them exchanged.
fn near_miss(mut words: Move, bot: &mut Bot, names: &Names) -> Move {
    let seat = Arg::Seat(SeatId::new(bot.below(names.len())));
    let other = if bot.chance(80) { seat } else { Arg::Word(bot.pick(WORDS).unwrap().into()) };
    let (length, kind) = (words.args.len(), bot.below(6));
    let at = bot.below(length);
    match kind {
        _ if length == 0 => words.args.push(other),
        0 => words.args.insert(at, other),
        1 => drop(words.args.remove(at)),
        2 => words.args.swap(at, bot.below(length)),
        _ => words.args[at] = other,
    }
    words
}

fn assert_agrees(war: &TeamWar, seat: SeatId, words: &Move, names: &Names) {
    let offered = war.prompt(seat, names).is_some_and(|prompt| prompt.offers(words));
    let refusal = war.check(seat, words, names).err();
    assert_eq!(offered, refusal.is_none(), "{words:?} by {seat:?}: {refusal:?}");
}

#[test]
fn moves_close_to_legal_ones_are_accepted_exactly_if_they_are_offered() {
    for seed in 0..12 {
        let teams = ["2", "3"][seed % 2];
        let order = ["sealed", "sealed", "turns"][seed % 3];
        let options =
            [("teams", teams), ("leader_bars", "12"), ("day_limit", "6"), ("order", order)];
        let (mut sandbox, mut bot) = started(10 + seed, &options, seed);
        while let Some(seat) = bot.pick(sandbox.state().waiting_on()) {
            let (war, names) = (war(&sandbox), sandbox.state().names());
            let prompt = war.prompt(seat, names).unwrap();
            for _ in 0..8 {
                let legal = bot.any_move(&prompt).unwrap();
                assert_agrees(war, SeatId::new(bot.below(names.len())), &legal, names);
                assert_agrees(war, seat, &near_miss(legal, &mut bot, names), names);
            }
            let words = bot.any_move(&prompt).unwrap();
            sandbox.play(sandbox.state().holder(seat), words).unwrap();
        }
    }
}
