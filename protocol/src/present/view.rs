//! What one viewer is shown of a table, in terms that suit any game.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

pub use super::placings::Placed;
use crate::game::{Board, Fact, Move, Prompt, Unavailable, Verb};
use crate::record::{Outcome, Pace, Timer};
use crate::table::TableVerb;
pub use crate::table::{Phase, Standing};
use crate::{MemberId, Name, Refusal, SeatId, TableCode};

/// What never changes about a table.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct About {
    pub table: TableCode,
    pub game: String,
    pub rules: u32,
    pub title: String,
    pub options: BTreeMap<String, String>,
    pub pace: Pace,
    pub turn_ms: Option<u64>,
    /// The same, for people to read.
    pub rules_card: Vec<Fact>,
}

impl About {
    pub(super) const GOAL: &str = "Goal";
    pub(super) const WARNING: &str = "Warning";

    /// What a player is trying to do, in one line.
    pub fn goal(&self) -> Option<&str> {
        self.fact(Self::GOAL)
    }

    /// Why the host may regret the options.
    pub fn warning(&self) -> Option<&str> {
        self.fact(Self::WARNING)
    }

    /// Whether its rolls wait for witnesses.
    pub fn is_witnessed(&self) -> bool {
        self.rules_card.contains(&Self::witnessed())
    }

    pub(super) fn witnessed() -> Fact {
        Fact::new("Witnessed", "each roll waits for a share from every witness")
    }

    fn fact(&self, label: &str) -> Option<&str> {
        self.rules_card.iter().find(|fact| fact.label == label).map(|fact| fact.value.as_str())
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct View {
    /// The same for everybody.
    pub table: TableView,
    /// A spectator has none.
    pub you: Option<You>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct TableView {
    /// The last entry that this reflects.
    pub seq: u64,
    pub phase: Phase,
    pub paused: Option<Paused>,
    pub seat_cap: u8,
    pub locked: bool,
    pub public: bool,
    /// The players in seat order, then the others.
    pub members: Vec<MemberView>,
    pub prompt: u32,
    pub waiting_on: Vec<SeatId>,
    pub timer: Timer,
    /// The time to take over showing one roll.
    pub reveal_ms: u64,
    /// When all the rolls so far should have been shown.
    pub revealed_by: u64,
    /// Set once the table has been warned for lying idle.
    pub closes_at: Option<u64>,
    pub board: Option<Board>,
    pub outcome: Option<Outcome>,
    /// The outcome as a sentence.
    pub result: Option<String>,
    /// Once the table has ended: best first, ties together, and every player exactly once.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub placings: Option<Vec<Vec<Placed>>>,
    /// In the lobby: why the host may regret starting like this.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub warning: Option<String>,
    /// Everybody is away from a game at the manual pace, so only `force` moves it on.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub waits_for_host: bool,
    /// The room that the table belongs to.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub room: Option<crate::RoomCode>,
    /// It also seats people who are not that room's members.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub guests: bool,
    /// Its rolls wait for witnesses, while it has any.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub witnessed: bool,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub witnesses: Vec<MemberId>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub hold: Option<HoldView>,
}

/// An input that waits for the witnesses. Meanwhile the timer stands as it did at `since`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct HoldView {
    /// Counts the table's holds from 0.
    pub n: u64,
    /// The entry that holds it.
    pub seq: u64,
    pub since: u64,
    /// Nobody, for a timeout.
    pub by: Option<MemberId>,
    pub waiting_for: Vec<MemberId>,
}

/// While a table is paused, its timer stands as it did at `at`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Paused {
    pub at: u64,
    pub by_host: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct MemberView {
    pub id: MemberId,
    pub name: Name,
    pub standing: Standing,
    /// From the start on. It stays with a player who quits.
    pub seat: Option<SeatId>,
    pub host: bool,
    pub bot: bool,
    pub keyed: bool,
    pub away: bool,
    pub muted: bool,
    /// The host can enter their moves, and so knows their secrets.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub proxy: bool,
    /// They have left, and their seat is still open for a substitute.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub vacant: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct You {
    pub member: MemberId,
    pub seat: Option<SeatId>,
    pub host: bool,
    /// A host who is not playing.
    pub referee: bool,
    /// The count to sign the next input with.
    pub count: u32,
    /// The prompt to name in the next input.
    pub prompt: u32,
    /// The table is waiting on this viewer.
    pub your_move: bool,
    /// A player's moves, or a referee's rulings.
    pub question: Option<Prompt>,
    /// The table's own verbs.
    pub commands: Vec<Verb>,
    pub secrets: Vec<Fact>,
    /// Whether there is a team chat.
    pub has_team: bool,
    /// Commands that the viewer might look for, and why each is not there.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub unavailable: Vec<Unavailable>,
    /// The viewer's own input that is held, as words.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub sent: Option<String>,
}

impl View {
    /// Every verb that the viewer has: the game's, then the table's.
    pub fn verbs(&self) -> impl Iterator<Item = &Verb> {
        self.you
            .iter()
            .flat_map(|you| you.question.iter().flat_map(|q| &q.verbs).chain(&you.commands))
    }

    /// Reads a move or command as somebody typed it. Whether it is legal is for the table to say.
    pub fn parse(&self, typed: &str) -> Result<Move, Refusal> {
        crate::present::words::parse(self, typed)
    }

    /// The same, with the written post that follows a verb such as `narrate`.
    pub fn parse_with_post(&self, typed: &str) -> Result<(Move, Option<String>), Refusal> {
        let (first, rest) = typed.trim().split_once(char::is_whitespace).unwrap_or((typed, ""));
        match self.parse(first) {
            Ok(words) if TableVerb::of(&words).is_some_and(TableVerb::needs_post) => {
                Ok((words, Some(crate::text::paragraphs(rest)).filter(|post| !post.is_empty())))
            }
            _ => Ok((self.parse(typed)?, None)),
        }
    }

    /// A move as words that [`Self::parse`] reads back.
    pub fn words(&self, words: &Move) -> String {
        crate::present::words::write(self, words)
    }

    /// Up to `most` of the player's legal moves, as words.
    pub fn moves(&self, most: usize) -> Vec<String> {
        let question = self
            .you
            .as_ref()
            .filter(|you| you.seat.is_some())
            .and_then(|you| you.question.as_ref());
        question
            .iter()
            .flat_map(|question| question.moves(most))
            .map(|words| self.words(&words))
            .collect()
    }
}

impl TableView {
    pub fn member(&self, id: MemberId) -> Option<&MemberView> {
        self.members.iter().find(|member| member.id == id)
    }

    pub fn holder(&self, seat: SeatId) -> Option<&MemberView> {
        self.members.iter().find(|member| member.seat == Some(seat))
    }

    pub fn seat_name(&self, seat: SeatId) -> &str {
        self.holder(seat).map_or("somebody", |member| member.name.as_str())
    }

    /// In seat order. Those who quit a game stay listed.
    pub fn players(&self) -> impl Iterator<Item = &MemberView> {
        self.members
            .iter()
            .filter(|member| member.seat.is_some() || member.standing == Standing::Player)
    }

    /// The member whom somebody means by a name or by the start of one.
    pub fn find_member(&self, typed: &str) -> Result<&MemberView, Refusal> {
        crate::present::words::find_member(self, typed)
    }

    /// The time left until the deadline when the server's clock says `now`.
    pub fn time_left_ms(&self, now: u64) -> Option<u64> {
        let now = self.hold.as_ref().map_or(now, |hold| hold.since);
        let now = self.paused.map_or(now, |paused| paused.at);
        Some(self.timer.deadline?.saturating_sub(now))
    }

    /// When to warn those who are waited on.
    pub fn warn_at(&self) -> Option<u64> {
        self.timer.warn_at().filter(|_| self.paused.is_none() && self.hold.is_none())
    }
}
