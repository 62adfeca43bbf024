//! Who came where.

use serde::{Deserialize, Serialize};

use crate::table::State;
use crate::{MemberId, Name};

/// One player in the placings.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Placed {
    pub member: MemberId,
    pub name: Name,
    /// How their game ended, such as "killed by Bob on day 3".
    pub fate: Option<String>,
}

impl State {
    /// Once the table has ended: best first, ties together, and every player exactly once.
    pub fn placings(&self) -> Option<Vec<Vec<Placed>>> {
        let placed = |member: MemberId| {
            let played = self.any_game().zip(self.member(member).and_then(|member| member.seat));
            let fate = played.and_then(|(game, seat)| game.fate(seat, self.names()));
            Placed { member, name: self.name(member), fate: fate.map(crate::text::safe) }
        };
        Some(
            self.places()?.into_iter().map(|tied| tied.into_iter().map(placed).collect()).collect(),
        )
    }
}
