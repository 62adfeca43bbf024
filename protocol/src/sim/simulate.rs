//! Games played by bots in memory, and what they add up to. The same seed gives the same games.

use std::collections::BTreeMap;
use std::fmt;

use serde::Serialize;

use crate::game::{Bot, Games};
use crate::record::bytes::hash;
use crate::sim::sandbox::Sandbox;
use crate::transcript::Transcript;
use crate::wire::{Settings, Setup};
use crate::{Refusal, TableCode};

/// A game that is still going after this many entries is given up.
const MOST_ENTRIES: usize = 2_000_000;

#[derive(Clone, Debug)]
pub struct Simulation {
    pub games: Games,
    pub settings: Settings,
    pub players: usize,
    pub seed: String,
    /// Whether the players sign their moves. It changes no roll and no result.
    pub signed: bool,
}

pub struct Played {
    games: Games,
    sandbox: Sandbox,
}

impl Simulation {
    /// Plays game number `index`, which depends on no other.
    pub fn play(&self, index: u64) -> Result<Played, Refusal> {
        self.play_with_dice(index, false)
    }

    /// The same, and if `witnessed` with one witness who answers at once.
    pub fn play_with_dice(&self, index: u64, witnessed: bool) -> Result<Played, Refusal> {
        let info = self.games.find(&self.settings.game)?.info();
        if info.is_run_by_host() {
            let title = &info.title;
            return Err(format!("{title} cannot be simulated: only a host moves it on.").into());
        }
        if !(info.min_seats..=info.max_seats).contains(&self.players) {
            return Err(format!(
                "{} seats {} to {} players.",
                info.title, info.min_seats, info.max_seats
            )
            .into());
        }
        let seed = hash("simulation", &[&index.to_be_bytes(), self.seed.as_bytes()]);
        let setup = Setup { witnessed, ..Setup::from(&self.settings) };
        let mut sandbox = Sandbox::open(&self.games, setup, seed, self.signed)?;
        if witnessed {
            sandbox.witness("Witness")?;
        }
        for number in 1..=self.players {
            sandbox.join(&format!("Player {number}"))?;
        }
        sandbox.type_in(sandbox.state().host(), "start")?;
        let mut bot = Bot::new(hash("simulated bots", &[&seed.0]));
        while sandbox.state().outcome().is_none() {
            if sandbox.records.len() > MOST_ENTRIES {
                return Err(format!("A game was still going after {MOST_ENTRIES} entries.").into());
            }
            sandbox.now += 1000;
            let state = sandbox.state();
            // Where the order is free, no seat may always be first.
            let seat = bot.pick(state.waiting_on());
            match seat.and_then(|seat| Some((state.holder(seat), state.bot_move(seat, &mut bot)?)))
            {
                Some((member, words)) => sandbox.play(member, words)?,
                None => sandbox.wait()?,
            }
        }
        Ok(Played { games: self.games.clone(), sandbox })
    }
}

impl Played {
    pub fn table(&self) -> TableCode {
        self.sandbox.state().charter().table
    }

    pub fn transcript(&self) -> Result<String, crate::record::Mismatch> {
        Transcript::write(&self.games, &self.sandbox.records, Some(&self.sandbox.receipt()))
    }

    pub fn tally(&self) -> Tally {
        let state = self.sandbox.state();
        let mut tally = Tally::default();
        let (Some(game), Some(outcome)) = (state.any_game(), state.outcome()) else { return tally };
        tally.rounds.insert(game.board(state.names()).round, 1);
        let inputs: u32 = state
            .players()
            .iter()
            .filter_map(|&id| state.member(id))
            .map(|member| member.count - 1)
            .sum();
        tally.moves.insert(inputs, 1);
        tally.outcomes.insert(outcome.label(), 1);
        for seat in state.names().seats() {
            for role in game.roles(seat).into_iter().chain([EVERYBODY.into()]) {
                let (played, won) = tally.roles.entry(role).or_default();
                *played += 1;
                *won += u64::from(outcome.winners().contains(&seat));
            }
        }
        tally
    }
}

const EVERYBODY: &str = "any player";

/// Counts over some games. Merging gives the same in any order.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Tally {
    rounds: BTreeMap<u32, u64>,
    moves: BTreeMap<u32, u64>,
    outcomes: BTreeMap<&'static str, u64>,
    roles: BTreeMap<String, (u64, u64)>,
}

impl Tally {
    #[must_use]
    pub fn merge(mut self, other: Self) -> Self {
        fn add<K: Ord>(into: &mut BTreeMap<K, u64>, from: BTreeMap<K, u64>) {
            from.into_iter().for_each(|(key, games)| *into.entry(key).or_default() += games);
        }
        add(&mut self.rounds, other.rounds);
        add(&mut self.moves, other.moves);
        add(&mut self.outcomes, other.outcomes);
        for (role, (played, won)) in other.roles {
            let sum = self.roles.entry(role).or_default();
            *sum = (sum.0 + played, sum.1 + won);
        }
        self
    }

    pub fn figures(&self) -> Figures {
        let roles = self.roles.iter().map(|(role, &(played, won))| {
            (role.clone(), RoleFigures { played, won, win_rate: won as f64 / played as f64 })
        });
        Figures {
            games: self.outcomes.values().sum(),
            rounds: Spread::of(&self.rounds),
            moves: Spread::of(&self.moves),
            outcomes: self.outcomes.clone(),
            roles: roles.collect(),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Figures {
    pub games: u64,
    pub rounds: Spread,
    pub moves: Spread,
    pub outcomes: BTreeMap<&'static str, u64>,
    pub roles: BTreeMap<String, RoleFigures>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct RoleFigures {
    pub played: u64,
    pub won: u64,
    pub win_rate: f64,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Spread {
    pub mean: f64,
    pub min: u32,
    pub median: u32,
    pub p90: u32,
    pub max: u32,
}

impl Spread {
    fn of(games_by_length: &BTreeMap<u32, u64>) -> Self {
        let games: u64 = games_by_length.values().sum();
        let percentile = |percent: u64| {
            let mut so_far = 0;
            let reached = games_by_length.iter().find(|&(_, count)| {
                so_far += count;
                so_far * 100 >= games * percent
            });
            reached.map_or(0, |(&length, _)| length)
        };
        let total: u64 =
            games_by_length.iter().map(|(&length, count)| u64::from(length) * count).sum();
        let mean = total as f64 / games.max(1) as f64;
        Self {
            mean,
            min: percentile(0),
            median: percentile(50),
            p90: percentile(90),
            max: percentile(100),
        }
    }
}

impl fmt::Display for Figures {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let width = self.roles.keys().map(|role| role.chars().count()).max().unwrap_or(0).max(16);
        writeln!(
            f,
            "{:width$} {:>9} {:>9} {:>9} {:>9} {:>9}",
            "Length", "mean", "min", "median", "90%", "max"
        )?;
        for (name, Spread { mean, min, median, p90, max }) in
            [("rounds", &self.rounds), ("moves", &self.moves)]
        {
            writeln!(f, "{name:width$} {mean:>9.1} {min:>9} {median:>9} {p90:>9} {max:>9}")?;
        }
        writeln!(f, "\n{:width$} {:>9} {:>9}", "Outcome", "games", "share")?;
        for (outcome, &games) in &self.outcomes {
            writeln!(
                f,
                "{outcome:width$} {games:>9} {:>8.1}%",
                100.0 * games as f64 / self.games as f64
            )?;
        }
        writeln!(f, "\n{:width$} {:>9} {:>9} {:>9}", "Role", "played", "won", "win rate")?;
        for (role, RoleFigures { played, won, win_rate }) in &self.roles {
            writeln!(f, "{role:width$} {played:>9} {won:>9} {:>8.1}%", 100.0 * win_rate)?;
        }
        Ok(())
    }
}
