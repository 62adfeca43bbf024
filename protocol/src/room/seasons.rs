//! Seasons, their games and their standings, which are kept in order as each result arrives.

use std::cmp::Reverse;
use std::collections::{BTreeSet, HashMap};

use serde::{Deserialize, Serialize};

use super::{GameResult, RoomMemberId, Scheme};
use crate::TableCode;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Score {
    pub points: i64,
    pub games: i64,
    pub wins: i64,
    pub hosted: i64,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Game {
    pub result: GameResult,
    pub at: u64,
    /// The one that was running when its result was recorded, counting from 0.
    pub season: usize,
    /// An owner's reason for not counting it.
    pub void: Option<String>,
    /// The server no longer has its record.
    pub lost: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Adjustment {
    pub at: u64,
    pub by: RoomMemberId,
    pub member: RoomMemberId,
    pub points: i64,
    pub reason: String,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Season {
    pub name: String,
    pub scheme: Scheme,
    /// Indices into [`Seasons::games`].
    pub games: std::ops::Range<usize>,
    pub adjustments: Vec<Adjustment>,
    scores: HashMap<RoomMemberId, Score>,
    order: BTreeSet<(Reverse<(i64, i64)>, RoomMemberId)>,
}

impl Season {
    fn new(name: String, scheme: Scheme, first_game: usize) -> Self {
        let (adjustments, scores, order) = Default::default();
        Self { name, scheme, games: first_game..first_game, adjustments, scores, order }
    }

    /// By points, then wins, then who joined the room first.
    pub fn standings(&self) -> impl ExactSizeIterator<Item = (RoomMemberId, Score)> {
        self.order.iter().map(|&(_, member)| (member, self.score(member)))
    }

    pub fn score(&self, member: RoomMemberId) -> Score {
        self.scores.get(&member).copied().unwrap_or_default()
    }

    /// `sign` is -1 to take it away again.
    fn add(&mut self, member: RoomMemberId, more: Score, sign: i64) {
        let rank = |score: &Score| (Reverse((score.points, score.wins)), member);
        let score = self.scores.entry(member).or_default();
        self.order.remove(&rank(score));
        score.points += sign * more.points;
        score.games += sign * more.games;
        score.wins += sign * more.wins;
        score.hosted += sign * more.hosted;
        // Hosting alone puts nobody in the standings, unless it earns points.
        if score.games > 0 || score.points != 0 {
            self.order.insert(rank(score));
        }
    }

    fn count(&mut self, game: &GameResult, sign: i64) {
        for (member, score) in self.scheme.score(game) {
            self.add(member, score, sign);
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Seasons {
    /// Never empty.
    all: Vec<Season>,
    games: Vec<Game>,
    by_table: HashMap<TableCode, usize>,
    by_member: HashMap<RoomMemberId, Vec<usize>>,
}

impl Seasons {
    pub(super) fn new() -> Self {
        let (games, by_table, by_member) = Default::default();
        let all = vec![Season::new("Season 1".into(), Scheme::default(), 0)];
        Self { all, games, by_table, by_member }
    }

    pub fn all(&self) -> &[Season] {
        &self.all
    }

    pub fn present(&self) -> &Season {
        &self.all[self.all.len() - 1]
    }

    /// Every season's, oldest first.
    pub fn games(&self) -> &[Game] {
        &self.games
    }

    pub fn game(&self, table: TableCode) -> Option<&Game> {
        self.by_table.get(&table).map(|&index| &self.games[index])
    }

    /// Those that a member played or hosted, as indices into [`Self::games`].
    pub fn games_of(&self, member: RoomMemberId) -> &[usize] {
        self.by_member.get(&member).map_or(&[], Vec::as_slice)
    }

    pub(super) fn begin(&mut self, name: Option<String>) {
        let name = name.unwrap_or_else(|| format!("Season {}", self.all.len() + 1));
        self.all.push(Season::new(name, self.present().scheme.clone(), self.games.len()));
    }

    pub(super) fn record(&mut self, result: GameResult, at: u64) {
        let (index, season) = (self.games.len(), self.all.len() - 1);
        self.all[season].count(&result, 1);
        self.all[season].games.end += 1;
        self.by_table.insert(result.table, index);
        for member in result.finishers().filter_map(|finisher| finisher.member).chain(result.host) {
            self.by_member.entry(member).or_default().push(index);
        }
        self.games.push(Game { result, at, season, void: None, lost: false });
    }

    pub(super) fn adjust(&mut self, adjustment: Adjustment) {
        let present = self.all.len() - 1;
        let more = Score { points: adjustment.points, ..Score::default() };
        self.all[present].add(adjustment.member, more, 1);
        self.all[present].adjustments.push(adjustment);
    }

    pub(super) fn set_scheme(&mut self, scheme: Scheme) {
        let present = self.all.len() - 1;
        let season = &mut self.all[present];
        let counted = || self.games[season.games.clone()].iter().filter(|game| game.void.is_none());
        let counted: Vec<&Game> = counted().collect();
        counted.iter().for_each(|game| season.count(&game.result, -1));
        season.scheme = scheme;
        counted.iter().for_each(|game| season.count(&game.result, 1));
    }

    pub(super) fn void(&mut self, table: TableCode, reason: String) {
        let Some(&index) = self.by_table.get(&table) else { return };
        let game = &mut self.games[index];
        game.void = Some(reason);
        self.all[game.season].count(&game.result, -1);
    }

    pub(super) fn lose(&mut self, table: TableCode) {
        if let Some(&index) = self.by_table.get(&table) {
            self.games[index].lost = true;
        }
    }
}
