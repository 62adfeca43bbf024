//! Seeded wars between two ways of playing.

use super::siege;
use crate::game::{Bot, Game, Games, Move, SeatId};
use crate::record::bytes::hash;
use crate::sandbox::Sandbox;
use crate::stock::team_war::event::Ending;
use crate::stock::team_war::state::{Phase, TeamWar};
use crate::stock::team_war::terms::{Class, Team};
use crate::wire::Settings;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Strategy {
    Bot,
    Siege,
    Random,
}

/// How a team plays. With no line-up, the bot picks the classes, or chance does for random play.
#[derive(Clone)]
pub struct Camp {
    pub strategy: Strategy,
    pub line_up: Vec<Class>,
}

impl From<Strategy> for Camp {
    fn from(strategy: Strategy) -> Self {
        Self { strategy, line_up: Vec::new() }
    }
}

impl Camp {
    fn answer(
        &self,
        war: &TeamWar,
        seat: SeatId,
        sandbox: &Sandbox,
        bot: &mut Bot,
    ) -> Option<Move> {
        match self.strategy {
            _ if war.phase == Phase::Assigning && !self.line_up.is_empty() => {
                let open = war.unassigned(seat);
                let class = self.line_up[war.troops(seat).len() - open.len()];
                Some(Move::new("assign").seat(bot.pick(open)?).word(class.word()))
            }
            Strategy::Siege if war.is_under_way() => Some(siege::fight(war, seat)),
            Strategy::Bot | Strategy::Siege => war.bot(seat, bot),
            Strategy::Random => bot.any_move(&war.prompt(seat, sandbox.state().names())?),
        }
    }
}

/// Red and Blue, dealt at random, play to the end. Whoever is waited on moves in a random order.
pub fn play(seats: usize, options: &[(&str, &str)], camps: &[Camp; 2], number: usize) -> TeamWar {
    let options = options.iter().map(|&(key, value)| (key.into(), value.into())).collect();
    let settings = Settings { game: "team-war".into(), options, ..Settings::default() };
    let seed = hash("contest", &[&[seats as u8], &(number as u64).to_be_bytes()]);
    let games = Games::default().with::<TeamWar>();
    let (mut sandbox, mut bot) =
        (Sandbox::open(&games, &settings, seed, false).unwrap(), Bot::new(seed));
    for seat in 0..seats {
        sandbox.join(&format!("P{seat}")).unwrap();
    }
    sandbox.type_in(sandbox.state().host(), "start").unwrap();
    sandbox.wait().unwrap();
    loop {
        let game: &dyn std::any::Any = sandbox.state().any_game().unwrap();
        let war: &TeamWar = game.downcast_ref().unwrap();
        let Some(seat) = bot.pick(sandbox.state().waiting_on()) else { return war.clone() };
        let camp = war.players[seat].team.unwrap().index();
        let words = camps[camp].answer(war, seat, &sandbox, &mut bot).unwrap();
        sandbox.play(sandbox.state().holder(seat), words).unwrap();
    }
}

/// Shares of some wars, in percent.
#[derive(Debug)]
pub struct Figures {
    pub red: usize,
    pub first: usize,
    /// Of even teams, 0.
    pub larger: usize,
    pub won: usize,
    pub median_days: u32,
}

pub fn figures(wars: impl Iterator<Item = TeamWar>) -> Figures {
    let wars: Vec<TeamWar> = wars.collect();
    let won_by = |holds: fn(&TeamWar, Team) -> bool| {
        let wins = wars.iter().filter(|war| match war.verdict() {
            Some(Ending::LastTeam(team) | Ending::HeldTheField(team)) => holds(war, team),
            _ => false,
        });
        (100 * wins.count() + wars.len() / 2) / wars.len()
    };
    let mut days: Vec<u32> = wars.iter().map(|war| war.day).collect();
    days.sort_unstable();
    Figures {
        red: won_by(|_, team| team.index() == 0),
        first: won_by(|war, team| war.opener == Some(team)),
        larger: won_by(|war, team| 2 * war.army(team).first_size > war.players.len()),
        won: won_by(|_, _| true),
        median_days: days[(days.len() - 1) / 2],
    }
}
