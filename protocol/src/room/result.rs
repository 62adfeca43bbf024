//! A finished game, as a room records it.

use std::collections::HashSet;

use serde::{Deserialize, Serialize};

use super::{Members, Room, RoomMemberId};
use crate::table::State;
use crate::{Hash, MemberId, Name, Refusal, TableCode, limits};

/// A room and its table may be timed by different nodes.
const CLOCK_SKEW_MS: u64 = 60_000;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct GameResult {
    pub table: TableCode,
    pub game: String,
    /// The host's name for the game, if they gave it one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub title: Option<String>,
    /// The hash of the table's last entry, which ties these points to its dice.
    pub last: Hash,
    /// False for a game that was aborted, closed or cut short. It counts for nothing.
    pub played_out: bool,
    /// The host at the end, if they are a member and no host has played.
    pub host: Option<RoomMemberId>,
    /// Best first, with ties together.
    pub placings: Vec<Vec<Finisher>>,
}

/// Whoever held a seat at the end.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Finisher {
    pub name: Name,
    /// None for a bot, a proxy or a guest.
    pub member: Option<RoomMemberId>,
    pub won: bool,
}

impl GameResult {
    pub fn finishers(&self) -> impl Iterator<Item = &Finisher> {
        self.placings.iter().flatten()
    }

    /// Whether it is true takes the game's record. This is only that it can be counted.
    pub(super) fn check(&self, members: &Members) -> Result<(), Refusal> {
        let mut named = self.finishers().filter_map(|finisher| finisher.member).chain(self.host);
        let mut seen = HashSet::new();
        let is_sound = self.finishers().count() <= limits::SEATS
            && self.placings.iter().all(|tied| !tied.is_empty())
            && named.all(|id| members.get(id).is_ok() && seen.insert(id));
        is_sound.then_some(()).ok_or_else(|| "Its placings are not those of a game.".into())
    }
}

impl Room {
    /// The member who sat down as `id`, known by the key that signed their join. The key must have
    /// been theirs by then, or a member could play as a guest and claim only the wins.
    pub fn member_at(&self, table: &State, id: MemberId) -> Option<RoomMemberId> {
        let arrival = table.member(id)?;
        let by = arrival.arrived_at.saturating_add(CLOCK_SKEW_MS);
        self.members.had_by(&arrival.first_key?, by)
    }

    /// What a table of this room comes to, once it has ended.
    pub fn result_of(&self, table: &State) -> Option<GameResult> {
        let outcome = table.outcome().filter(|_| table.room() == Some(self.code))?;
        // Somebody who has got two seats counts in the better one.
        let mut counted = HashSet::new();
        let mut once = |id| self.member_at(table, id).filter(|&member| counted.insert(member));
        let mut finisher = |id: MemberId| {
            let seat = table.member(id).and_then(|member| member.seat);
            let won = seat.is_some_and(|seat| outcome.winners().contains(&seat));
            Finisher { name: table.name(id), member: once(id), won }
        };
        let places = table.places()?.into_iter();
        let placings = places.map(|tied| tied.into_iter().map(&mut finisher).collect()).collect();
        Some(GameResult {
            table: table.charter().table,
            game: table.charter().game.clone(),
            title: table.given_title(),
            last: table.head(),
            played_out: outcome.is_played_out(),
            // A host who has given up their seat has still played.
            host: once(table.host()).filter(|_| table.refereed || !outcome.is_played_out()),
            placings,
        })
    }

    /// Whether somebody may sit down at a table of this room, by this name and with this key.
    pub fn check_seat(
        &self,
        name: &Name,
        key: Option<&crate::PublicKey>,
        admits_guests: bool,
    ) -> Result<(), Refusal> {
        let forbidden = |reason: String| Err(super::members::forbidden(reason));
        let holder = key.map(|key| self.members.holder(key)).transpose()?.flatten();
        match (holder, key) {
            (Some(id), Some(key)) => match &self.members[self.members.acting_with(key)?] {
                member if !member.is_named => {
                    forbidden(format!("Join the room {} under a name first.", self.code))
                }
                member if member.name == *name => Ok(()),
                _ => forbidden(format!("Your name in this room is {}.", self.members[id].name)),
            },
            _ if !admits_guests => forbidden(format!(
                "This table is for members of {}. Join the room first: its code is {}.",
                self.name, self.code
            )),
            _ => self.check_guest_name(name),
        }
    }

    /// For a guest or a proxy.
    pub fn check_guest_name(&self, name: &Name) -> Result<(), Refusal> {
        self.members.looking_like(name.as_str()).map_or(Ok(()), |id| {
            let name = &self.members[id].name;
            Err(format!("{name} is a member of this room. Choose another name.").into())
        })
    }
}
