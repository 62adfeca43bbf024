//! From a game's placings to points.

use serde::{Deserialize, Serialize};

use super::{GameResult, RoomMemberId, Score, limits};
use crate::Refusal;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Scheme {
    /// A point for each winner.
    #[default]
    Wins,
    /// For first place, second place and so on. Later places get nothing.
    Places(Vec<i64>),
    /// The Survivor room's formula, which grows with the number of members who played.
    Survivor,
}

impl Scheme {
    pub(super) fn check(&self) -> Result<(), Refusal> {
        let Self::Places(points) = self else { return Ok(()) };
        let (places, most) = (crate::limits::SEATS, limits::POINTS);
        if (1..=places).contains(&points.len()) && points.iter().all(|n| (0..=most).contains(n)) {
            return Ok(());
        }
        Err(format!("Give from 1 to {places} places, each worth from 0 to {most} points.").into())
    }

    /// `place` counts from 0, and `n` members played.
    fn for_place(&self, place: usize, n: i64) -> i64 {
        let p = (n - 3).max(0);
        match (self, place) {
            (Self::Wins, _) => 0,
            (Self::Places(points), _) => points.get(place).copied().unwrap_or(0),
            (Self::Survivor, 0) if n >= 6 => p * (n + 1) + 2 * n,
            (Self::Survivor, 1) if n >= 6 => p * (n + 1) - 2 * n,
            (Self::Survivor, 0) => p * (2 * n + 1),
            (Self::Survivor, _) => p,
        }
    }

    /// What the game adds for each member. Those who tie share their places' points, rounded down.
    /// Bots, proxies and guests take up a place, and earn nothing.
    pub fn score(&self, game: &GameResult) -> Vec<(RoomMemberId, Score)> {
        if !game.played_out {
            return Vec::new();
        }
        let n = game.finishers().filter(|finisher| finisher.member.is_some()).count() as i64;
        let (mut scores, mut first) = (Vec::new(), 0);
        for tied in &game.placings {
            let places = first..first + tied.len();
            first = places.end;
            let share =
                places.map(|place| self.for_place(place, n)).sum::<i64>() / tied.len() as i64;
            scores.extend(tied.iter().filter_map(|finisher| {
                let wins = i64::from(finisher.won);
                let points = if *self == Self::Wins { wins } else { share };
                Some((finisher.member?, Score { points, games: 1, wins, hosted: 0 }))
            }));
        }
        let points = if *self == Self::Survivor { 3 * (n - 3).max(0) } else { 0 };
        scores
            .extend(game.host.map(|host| (host, Score { points, hosted: 1, ..Score::default() })));
        scores
    }
}
