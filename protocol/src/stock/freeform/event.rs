//! What happens at a free-form table. The names and the order here are stored.

use serde::{Deserialize, Serialize};

use super::phrases::Question;
use crate::dice::notation::Throw;
use crate::game::SeatId;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Event {
    RoundBegan {
        round: u32,
        title: String,
    },

    PeekSet {
        peek: Peek,
    },
    AutoRevealSet {
        automatic: bool,
    },
    /// Who is to answer the open question, or else the next.
    Addressed {
        seats: Vec<SeatId>,
        open: bool,
    },
    Asked {
        question: Question,
        seats: Vec<SeatId>,
        all: bool,
        host_sees: bool,
        automatic: bool,
    },
    Answered {
        seat: SeatId,
        again: bool,
    },
    /// Secret.
    AnswerSealed {
        seat: SeatId,
        answer: Answer,
    },
    StayedSilent {
        seat: SeatId,
    },
    AnswerWithdrawn {
        seat: SeatId,
    },
    Revealed {
        question: String,
    },
    AnswerShown {
        seat: SeatId,
        answer: Option<Answer>,
    },
    /// The commonest first.
    Tallied {
        counts: Vec<(Answer, u32)>,
    },
    Cancelled,

    Rolled {
        seat: SeatId,
        throw: Throw,
        standing: Standing,
    },
    /// The highest first.
    RollsRanked {
        totals: Vec<(SeatId, i64)>,
    },

    BattleRulesSet {
        terms: String,
    },
    ChallengesBegan {
        attackers: Vec<SeatId>,
    },
    BattleBegan {
        seats: [SeatId; 2],
        terms: String,
    },
    /// With no winner, it is rolled again.
    Bout {
        seats: [SeatId; 2],
        throws: [Throw; 2],
        winner: Option<SeatId>,
    },
    BattleWon {
        winner: SeatId,
        loser: SeatId,
        bouts: [u32; 2],
    },
    BattleDrawn {
        seats: [SeatId; 2],
    },

    CounterAdded {
        counter: String,
    },
    /// With no seat, it is the table's. `from` is absent for its first value.
    Counted {
        counter: String,
        seat: Option<SeatId>,
        by: Option<Throw>,
        from: Option<i64>,
        to: i64,
    },
    MarkerMoved {
        marker: String,
        holder: Option<SeatId>,
    },
    TeamJoined {
        team: u8,
        seats: Vec<SeatId>,
    },
    TeamsDisbanded,
    Ordered {
        seats: Vec<SeatId>,
    },
    Picked {
        seat: SeatId,
    },

    /// With no seats, it is the host's secret roll.
    Dealing {
        label: String,
        deck: String,
        seats: Vec<SeatId>,
        host_sees: bool,
    },
    /// Secret.
    Dealt {
        holder: Option<SeatId>,
        label: String,
        card: String,
    },
    Shown {
        holder: Option<SeatId>,
        label: String,
        card: String,
    },

    /// `tied`: with those who went out last.
    WentOut {
        seats: Vec<SeatId>,
        reason: String,
        tied: bool,
    },
    CameBack {
        seats: Vec<SeatId>,
    },
    Left {
        seat: SeatId,
    },
    CannotWin {
        seats: Vec<SeatId>,
    },
    CounterDropped {
        name: String,
    },
    WinnersNamed {
        seats: Vec<SeatId>,
    },
}

/// What the host sees before the players do.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Peek {
    Nothing,
    Answers,
    AnswersAndDeals,
}

impl Peek {
    pub const WORDS: [&str; 3] = ["off", "on", "all"];

    pub fn named(word: &str) -> Self {
        match word {
            "on" => Self::Answers,
            "all" => Self::AnswersAndDeals,
            _ => Self::Nothing,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Answer {
    Text(String),
    Number(i64),
    Player(SeatId),
}

/// How a player's roll stands to one that the host asked for.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Standing {
    Unasked,
    Counts,
    /// The table rolled it for a silent player.
    CountsByDefault,
    /// Other dice, or a second try.
    DoesNotCount,
}

pub(super) const TEAMS: [&str; 8] =
    ["red", "blue", "green", "yellow", "purple", "orange", "teal", "pink"];

pub(super) fn team_name(team: u8) -> &'static str {
    TEAMS[usize::from(team) % TEAMS.len()]
}
