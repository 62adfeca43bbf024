//! Whole games by the bot and by random play.

use super::TeamWar;
use crate::SeatId;
use crate::bytes::hash;
use crate::game::{Bot, Game, Games};
use crate::sandbox::Sandbox;
use crate::wire::Settings;

fn lobby(options: &[(&str, &str)], seed: usize) -> (Sandbox, Bot) {
    let options = options.iter().map(|&(key, value)| (key.into(), value.into())).collect();
    let settings = Settings { game: "team-war".into(), options, ..Settings::default() };
    let seed = hash("team war", &[&(seed as u64).to_be_bytes()]);
    let sandbox = Sandbox::open(&Games::default().with::<TeamWar>(), &settings, seed, false);
    (sandbox.unwrap(), Bot::new(seed))
}

fn started(seats: usize, options: &[(&str, &str)], seed: usize) -> (Sandbox, Bot) {
    let (mut sandbox, bot) = lobby(options, seed);
    for seat in 0..seats {
        sandbox.join(&format!("P{seat}")).unwrap();
    }
    sandbox.type_in(sandbox.state().host(), "start").unwrap();
    (sandbox, bot)
}

fn war(sandbox: &Sandbox) -> &TeamWar {
    let game: &dyn std::any::Any = sandbox.state().any_game().unwrap();
    game.downcast_ref().unwrap()
}

/// Plays to the end, in random order. The bot plays the seats that `is_bot` names.
fn play_out(sandbox: &mut Sandbox, bot: &mut Bot, is_bot: impl Fn(&TeamWar, SeatId) -> bool) {
    while let Some(seat) = bot.pick(sandbox.state().waiting_on()) {
        let (state, war) = (sandbox.state(), war(sandbox));
        let words = if is_bot(war, seat) {
            state.bot_move(seat, bot)
        } else {
            bot.any_move(&war.prompt(seat, state.names()).unwrap())
        };
        sandbox.play(state.holder(seat), words.unwrap()).unwrap();
    }
}

/// How many of `games` a team of bots wins against a team that plays at random.
fn bot_wins(seats: usize, games: usize) -> usize {
    let is_bot = |war: &TeamWar, seat| war.players[seat].team.is_some_and(|t| t.number() == 0);
    let won = |&seed: &usize| {
        let (mut sandbox, mut bot) = started(seats, &[], seed);
        sandbox.wait().unwrap();
        play_out(&mut sandbox, &mut bot, is_bot);
        let winners = sandbox.state().outcome().unwrap().winners();
        winners.first().is_some_and(|&winner| is_bot(war(&sandbox), winner))
    };
    (0..games).filter(won).count()
}

#[test]
fn the_bot_clearly_beats_random_play() {
    for seats in [4, 8, 16] {
        let wins = bot_wins(seats, 40);
        assert!(wins >= 32, "the bot won {wins} of 40 at {seats} seats");
    }
}
