//! What the record stores. Each event carries its working, so that it can be told on its own.

use serde::{Deserialize, Serialize};

use super::terms::{Class, Team, Trait};
use crate::SeatId;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Event {
    EnlistingBegan {
        teams: u8,
    },
    Enlisted {
        seat: SeatId,
        team: Team,
        dealt: bool,
    },
    TookLead {
        seat: SeatId,
        team: Team,
        dealt: bool,
    },
    AssigningBegan,
    /// By no Leader if a die chose.
    Assigned {
        troop: SeatId,
        class: Class,
        by: Option<SeatId>,
    },
    /// Sealed. Every troop gets one, so that having one tells nothing.
    TraitDealt {
        troop: SeatId,
        secret: Option<Trait>,
    },
    MusterBegan,
    /// No team is first when all move at once.
    DayBegan {
        day: u32,
        first: Option<Team>,
    },
    TurnBegan {
        side: Side,
    },
    Passed {
        seat: SeatId,
        silent: bool,
    },
    Moved {
        troop: SeatId,
        class: Class,
        deed: Deed,
        ordered_by: Option<SeatId>,
    },
    Maneuvered {
        leader: SeatId,
        maneuver: Maneuver,
    },
    Warded {
        attacker: SeatId,
        target: SeatId,
        partner: SeatId,
    },
    Hit(Hit),
    Lost {
        seat: SeatId,
        cost: Cost,
        bars: u32,
        left: u32,
    },
    Gained {
        seat: SeatId,
        bars: u32,
        now: u32,
    },
    /// A Tank has fired a shell, or been given some.
    ShellsCounted {
        tank: SeatId,
        shells: u32,
    },
    Unlocked {
        seat: SeatId,
        secret: Trait,
    },
    Ruled {
        seat: SeatId,
        change: i32,
        now: u32,
        reason: String,
    },
    Died {
        seat: SeatId,
        killer: Option<SeatId>,
    },
    Dismantled {
        team: Team,
        by: Option<Team>,
    },
    /// The game goes on, so a dismantled team's survivors must choose.
    Scattered {
        team: Team,
        survivors: Vec<SeatId>,
        may_join: Option<Team>,
    },
    Chose {
        seat: SeatId,
        choice: Choice,
    },
    Succeeded {
        team: Team,
        heir: SeatId,
        bars: u32,
    },
    Quit {
        seat: SeatId,
    },
    Ended {
        ending: Ending,
    },

    // Version 1 has none of what follows.
    /// A share of a smaller team's reserves.
    Reinforced {
        seat: SeatId,
        bars: u32,
        now: u32,
    },
    TruceBegan {
        last_day: u32,
    },
    TruceEnded,
    /// All that the enemy learns of a plan.
    Sealed {
        seat: SeatId,
    },
    /// Sealed, for the player's team.
    Planned {
        seat: SeatId,
        plan: Plan,
    },
    /// A pass by somebody who has sealed a move today.
    Ready {
        seat: SeatId,
    },
    /// The day's plans are carried out. No team is first if none is left.
    Revealed {
        first: Option<Team>,
    },
    Foiled {
        seat: SeatId,
        plan: Plan,
        by: Foil,
    },
    /// The next move is an attack by a troop who was killed after sealing it.
    StruckInFalling {
        troop: SeatId,
    },
    /// First aid leaves the player with 1 bar.
    Saved {
        seat: SeatId,
        medic: SeatId,
    },
}

/// A move that has yet to be carried out.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Plan {
    Deed(Deed),
    Maneuver(Maneuver),
    Order { troop: SeatId, deed: Deed },
}

/// Why a plan came to nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Foil {
    /// The player's team is dismantled, or they died before a move that is no attack.
    OwnFall,
    /// Somebody whom it names is out of the game.
    Loss,
    /// A Leader has three guards by now.
    FullGuard,
    /// The troops that it needs are dead or otherwise engaged.
    NoTroops,
}

/// Whose turn it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Side {
    Team(Team),
    Exiles,
    Everybody,
}

/// A troop's move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Deed {
    Attack(SeatId),
    Special(SeatId),
    Defend(SeatId),
    /// With one enemy left there is no second target.
    LongRange(SeatId, Option<SeatId>),
    PointBlank(SeatId),
    Aim(SeatId),
    Fire(SeatId),
    Heal(SeatId),
    TweakBars(SeatId),
    TweakShells(SeatId),
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Maneuver {
    Rally(Vec<SeatId>),
    BackToBack(SeatId, SeatId),
    DefenderSwap(SeatId, SeatId),
    DriveBy,
    CannonBall { defender: SeatId, target: SeatId },
    Ambush { attackers: Vec<SeatId>, tank: SeatId },
}

/// What one player takes of one blow.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Hit {
    /// For a maneuver, the Leader.
    pub by: SeatId,
    pub target: SeatId,
    pub taker: SeatId,
    pub landing: Landing,
    /// The move's own damage.
    pub base: u32,
    pub veteran: bool,
    /// The taker's part, before doubling.
    pub share: u32,
    pub doubled: Option<Drawback>,
    pub thick_skin: bool,
    pub damage: u32,
    pub left: u32,
}

/// Why it is the taker who takes it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Landing {
    Direct,
    Defender,
    Guard,
    /// A shell that a Defender and their ward share.
    Split,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Drawback {
    Special,
    PointBlank,
}

/// A loss of bars that is no blow, so that nothing redirects, doubles or softens it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Cost {
    Counter,
    Launch,
    Chaos,
    LastStand,
}

/// What a dismantled team's survivor does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Choice {
    Exile,
    Join(Team),
    Withdraw,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Ending {
    LastTeam(Team),
    LastPlayer(SeatId),
    NoTeamLeft,
    Stalemate,
    DayLimit,
    /// A stalemate that the tiebreak decides. Version 1 has none.
    HeldTheField(Team),
}
