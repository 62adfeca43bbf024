//! What can happen in a game. Each event carries its own working, as it is told without the state.

use serde::{Deserialize, Serialize};

use super::rules::{Attempt, Choice, Throw};
use crate::game::SeatId;

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Event {
    VoteOpened,
    /// `again`: this replaces an earlier vote, which may have been the same.
    Voted {
        seat: SeatId,
        again: bool,
    },
    /// Sealed.
    SecretVote {
        seat: SeatId,
        candidate: SeatId,
    },
    Abstained {
        seat: SeatId,
    },
    /// `void`: the candidate has left.
    Tallied {
        candidate: SeatId,
        voters: Vec<SeatId>,
        void: bool,
    },
    RolledOff {
        throws: Vec<Throw>,
    },
    Crowned {
        seat: SeatId,
        claim: Claim,
    },

    RoundBegan {
        number: u32,
        leader: SeatId,
        players: u32,
    },
    ImmunityCarried {
        seats: Vec<SeatId>,
    },
    /// `cancelled`: those who would have been immune.
    FewLeft {
        cancelled: Vec<SeatId>,
    },
    RoundSkipped {
        leader: SeatId,
    },

    /// `again`: this replaces an earlier choice, which may have been the same.
    Chose {
        seat: SeatId,
        again: bool,
    },
    /// Sealed.
    SecretChoice {
        seat: SeatId,
        choice: Choice,
    },
    FollowedByDefault {
        seat: SeatId,
    },
    Forfeited {
        seat: SeatId,
    },
    SuspectSought {
        leader: SeatId,
    },
    Suspected {
        leader: SeatId,
        suspect: Option<SeatId>,
    },

    LeaderRerolled {
        leader: SeatId,
        roll: u32,
    },
    LeaderRolled {
        leader: SeatId,
        roll: u32,
    },
    Spotlit {
        seat: SeatId,
        attempt: Attempt,
        fate: Fate,
    },
    Scapegoated {
        suspect: SeatId,
        scapegoat: SeatId,
    },
    NoScapegoat {
        suspect: SeatId,
    },
    /// A scapegoat battle or the final. With no loser, both roll again.
    Battled {
        throws: [Throw; 2],
        loser: Option<SeatId>,
    },
    /// The choice of a scapegoat who is out before rolling. It bears on the end of the round.
    Unmasked {
        seat: SeatId,
        choice: Choice,
    },
    /// No Mercy. An `immune` Leader lives.
    Deposed {
        leader: SeatId,
        immune: bool,
        by: SeatId,
        roll: u32,
    },
    /// No Mercy: it was won against a Leader who is now deposed.
    ImmunityCancelled {
        seats: Vec<SeatId>,
    },

    /// An `immune` Leader lives.
    RebellionWon {
        leader: SeatId,
        roll: u32,
        immune: bool,
    },
    RebellionFailed {
        leader: SeatId,
        roll: u32,
    },
    FinalBegan {
        finalists: [SeatId; 2],
    },

    Quit {
        seat: SeatId,
    },
    /// A substitute must vote or choose afresh.
    AnswerWithdrawn {
        seat: SeatId,
    },
    /// A substitute came too late to choose, and does not learn the choice that stands.
    ChoiceInherited {
        seat: SeatId,
    },

    // The rest came with version 2.
    /// In place of `Suspected` with a suspect.
    SuspectMarked {
        leader: SeatId,
        suspect: SeatId,
        die: u32,
        usual: u32,
    },
    /// In place of `LeaderRolled` and `LeaderRerolled`. The roll stands if it is from `least` to
    /// `most`.
    LeaderThrew {
        throw: Throw,
        least: u32,
        most: u32,
    },
    NamedLeaderAbsent {
        name: String,
    },
}

/// Why somebody has the crown.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Claim {
    Picked,
    PickedForLackOfVotes,
    Elected,
    WonRollOff,
    /// The Leader left before rolling.
    StandIn,
    /// `shared`: a pick broke a tie.
    HighestRoll {
        roll: u32,
        shared: bool,
    },
    LowestRoll {
        roll: u32,
        shared: bool,
    },
    /// No roller survived.
    Kept,
    /// No roller survived, and nor did the Leader.
    PickedForLackOfHeirs,
    KeptAfterCoup,
    /// Since version 2.
    Named,
}

/// What comes of a roll in the spotlight.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Fate {
    Survives,
    Immune,
    Out,
    /// The suspect has failed, and may name a scapegoat.
    Cornered,
    /// No Mercy: a Rebel has rolled higher.
    Coup,
}
