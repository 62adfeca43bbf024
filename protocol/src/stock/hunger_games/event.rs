//! What happens in a game. The names and the order of everything here are stored.

use serde::{Deserialize, Serialize};

use crate::game::SeatId;
use crate::stock::chase::event::{Event as ChaseEvent, Menace};

/// Any `hp` is what the seat has afterwards. `on_orders` marks a post made by standing orders.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Event {
    /// Every living player has a new sponsor roll coming.
    Dawned {
        day: u32,
        last_round: u32,
    },
    RoundBegan {
        round: u32,
        day: u32,
    },
    Attacked(Blow),
    Fled {
        seat: SeatId,
        roll: u8,
        from: Vec<SeatId>,
        on_orders: bool,
    },
    FailedToFlee {
        seat: SeatId,
        roll: u8,
        on_orders: bool,
    },
    Passed {
        seat: SeatId,
        on_orders: bool,
    },
    Died {
        seat: SeatId,
    },
    Quit {
        seat: SeatId,
    },
    NightFell {
        day: u32,
        by_host: bool,
    },
    DayLimitReached {
        most_hp: u32,
        leaders: Vec<SeatId>,
    },
    /// Sealed.
    SponsorRolled {
        seat: SeatId,
        roll: u8,
    },
    GiftForced {
        seat: SeatId,
    },
    /// `name` is the host's for it, and may be empty.
    GiftSent {
        seat: SeatId,
        gift: Gift,
        name: String,
        restored: u32,
        hp: u32,
    },
    NothingSent {
        seat: SeatId,
    },
    GiftsLeftToTable,
    /// Sealed.
    OrdersSet {
        seat: SeatId,
        orders: Option<Orders>,
    },
    /// On every substitution, so that it does not tell whether there were any.
    OrdersWithdrawn {
        seat: SeatId,
    },
    HealthRuled {
        seat: SeatId,
        before: u32,
        hp: u32,
        reason: String,
    },

    // The rest came with version 2.
    /// The host's own gift, which answers no sponsor roll.
    GiftGiven {
        seat: SeatId,
        gift: Gift,
        name: String,
        restored: u32,
        hp: u32,
    },
    Revived {
        seat: SeatId,
        hp: u32,
        reason: String,
    },
    SwarmStruck {
        swarm: Menace,
        tributes: Vec<SeatId>,
    },
    Swarm(ChaseEvent),
    SwarmEnded {
        survivors: Vec<SeatId>,
        by_host: bool,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Blow {
    pub attacker: SeatId,
    pub defender: SeatId,
    pub attack: u8,
    pub defence: u8,
    /// A weapon's share included.
    pub damage: u8,
    pub hp: u32,
    pub on_orders: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Gift {
    /// The gift table does not say which.
    FoodOrWater,
    Food,
    Water,
    Medicine,
    Weapon,
    Tool,
}

impl Gift {
    /// What a host can send, by the word for it.
    pub const BY_HOST: [(&str, Gift); 5] = [
        ("food", Gift::Food),
        ("water", Gift::Water),
        ("medicine", Gift::Medicine),
        ("weapon", Gift::Weapon),
        ("tool", Gift::Tool),
    ];
}

/// Attack `target` until HP is under `flee_under`, then flee.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Orders {
    pub target: SeatId,
    pub flee_under: u32,
}
