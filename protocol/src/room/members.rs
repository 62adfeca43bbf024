//! Who belongs to a room, by which name and key.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::ops::Index;

use serde::{Deserialize, Serialize};

use super::limits;
use crate::record::Verifier;
use crate::{Name, PublicKey, Refusal, RefusalKind, text};

/// Counts from 0, the founder, in order of joining.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct RoomMemberId(pub u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Role {
    Member,
    Host,
    Owner,
}

/// Whichever it is, the name stays theirs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Presence {
    Present,
    Left,
    Banned,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Member {
    pub name: Name,
    pub key: PublicKey,
    pub role: Role,
    pub presence: Presence,
    /// False for a founder who has not joined under a name.
    pub is_named: bool,
    pub has_owned: bool,
    /// An owner made their key, and so knows it.
    pub is_restored: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Members {
    all: Vec<Member>,
    present: usize,
    /// Every key that was ever somebody's, so that a game begun under an old one still counts,
    /// and since when.
    by_key: HashMap<PublicKey, (RoomMemberId, u64)>,
    by_name: HashMap<Name, RoomMemberId>,
    by_look: HashMap<String, RoomMemberId>,
    owners: BTreeSet<RoomMemberId>,
    pub(super) invitations: HashSet<PublicKey>,
}

pub(super) fn forbidden(reason: impl Into<String>) -> Refusal {
    Refusal::new(RefusalKind::Forbidden, reason)
}

fn taken(name: &Name) -> Refusal {
    format!("The name {name} is taken in this room. Choose another.").into()
}

impl Members {
    pub(super) fn new(founder: PublicKey) -> Self {
        let (by_key, by_name, by_look, owners, invitations) = Default::default();
        let mut members =
            Self { all: Vec::new(), present: 0, by_key, by_name, by_look, owners, invitations };
        let id = members.add(Name::unchecked("Owner"), founder, 0);
        members.all[0].is_named = false;
        members.set_role(id, Role::Owner);
        members
    }

    /// Everybody who ever joined.
    pub fn all(&self) -> &[Member] {
        &self.all
    }

    /// How many have neither left nor been banned.
    pub fn present(&self) -> usize {
        self.present
    }

    pub fn get(&self, id: RoomMemberId) -> Result<&Member, Refusal> {
        self.all.get(id.0 as usize).ok_or_else(|| "The room has no such member.".into())
    }

    /// Whoever has or once had this key.
    pub fn once_with(&self, key: &PublicKey) -> Option<RoomMemberId> {
        self.had_by(key, u64::MAX)
    }

    /// The same, if they got it no later than this.
    pub(super) fn had_by(&self, key: &PublicKey, time: u64) -> Option<RoomMemberId> {
        self.by_key.get(key).filter(|(_, since)| *since <= time).map(|(id, _)| *id)
    }

    /// The member who can act with this key now.
    pub fn acting_with(&self, key: &PublicKey) -> Result<RoomMemberId, Refusal> {
        match self.holder(key)? {
            Some(id) if self[id].presence == Presence::Present => Ok(id),
            _ => Err(forbidden("You are not a member of this room. Join it first.")),
        }
    }

    /// The same, with those who have left.
    pub(super) fn holder(&self, key: &PublicKey) -> Result<Option<RoomMemberId>, Refusal> {
        match self.once_with(key) {
            Some(id) if self[id].key != *key => Err(forbidden(
                "Your key to this room has been replaced. Open your new private link, or ask an owner to restore you.",
            )),
            Some(id) if self[id].presence == Presence::Banned => {
                Err(forbidden("You are banned from this room."))
            }
            holder => Ok(holder),
        }
    }

    /// The member whose name looks like this.
    pub fn looking_like(&self, typed: &str) -> Option<RoomMemberId> {
        text::looks(typed).iter().find_map(|look| self.by_look.get(look).copied())
    }

    pub(super) fn check_distinct(&self, sender: &PublicKey, name: &Name) -> Result<(), Refusal> {
        if name.is_reserved() || text::fold(name.as_str()).is_empty() {
            return Err(format!("A table would refuse the name {name}. Choose another.").into());
        }
        let looks = text::looks(name.as_str());
        let mut alike = looks.iter().filter_map(|look| self.by_look.get(look));
        let other = alike.find(|&&id| Some(id) != self.once_with(sender));
        other.map_or(Ok(()), |&id| Err(taken(&self[id].name)))
    }

    pub(super) fn check_free(&self, own: Option<RoomMemberId>, name: &Name) -> Result<(), Refusal> {
        if own.is_none() && self.all.len() >= limits::MEMBERS {
            let reason = format!("No more than {} can join one room.", limits::MEMBERS);
            return Err(Refusal::new(RefusalKind::Limit, reason));
        }
        let other = self.by_name.get(name).filter(|&&id| Some(id) != own);
        other.map_or(Ok(()), |_| Err(taken(name)))
    }

    pub(super) fn check_new_key(&self, key: &PublicKey) -> Result<(), Refusal> {
        if Verifier::new(key).is_none() {
            return Err(Refusal::new(RefusalKind::Malformed, "That is not a usable Ed25519 key."));
        }
        if self.by_key.contains_key(key) || self.invitations.contains(key) {
            return Err(forbidden("That key has been used in this room. Make a new one."));
        }
        Ok(())
    }

    pub(super) fn check_not_last_owner(&self, id: RoomMemberId) -> Result<(), Refusal> {
        if self.owners.iter().eq([&id]) {
            return Err("A room needs an owner. Hand it over first.".into());
        }
        Ok(())
    }

    pub(super) fn add(&mut self, name: Name, key: PublicKey, at: u64) -> RoomMemberId {
        let (id, role, presence) =
            (RoomMemberId(self.all.len() as u32), Role::Member, Presence::Present);
        let member = Member {
            name: name.clone(),
            key,
            role,
            presence,
            is_named: true,
            has_owned: false,
            is_restored: false,
        };
        self.all.push(member);
        self.present += 1;
        self.by_key.insert(key, (id, at));
        self.rename(id, name);
        id
    }

    pub(super) fn rename(&mut self, id: RoomMemberId, name: Name) {
        let member = &mut self.all[id.0 as usize];
        let old = std::mem::replace(&mut member.name, name.clone());
        member.is_named = true;
        self.by_name.remove(&old);
        for look in text::looks(old.as_str()) {
            self.by_look.remove(&look);
        }
        self.by_look.extend(text::looks(name.as_str()).map(|look| (look, id)));
        self.by_name.insert(name, id);
    }

    pub(super) fn set_key(&mut self, id: RoomMemberId, key: PublicKey, at: u64, is_restored: bool) {
        let member = &mut self.all[id.0 as usize];
        (member.key, member.is_restored) = (key, is_restored);
        self.by_key.insert(key, (id, at));
    }

    pub(super) fn set_role(&mut self, id: RoomMemberId, role: Role) {
        let member = &mut self.all[id.0 as usize];
        member.role = role;
        member.has_owned |= role == Role::Owner;
        _ = if role == Role::Owner { self.owners.insert(id) } else { self.owners.remove(&id) };
    }

    /// Whoever goes loses their role.
    pub(super) fn set_presence(&mut self, id: RoomMemberId, presence: Presence) {
        let before = std::mem::replace(&mut self.all[id.0 as usize].presence, presence);
        self.present += usize::from(presence == Presence::Present);
        self.present -= usize::from(before == Presence::Present);
        if presence != Presence::Present {
            self.set_role(id, Role::Member);
        }
    }
}

/// For an id that the room gave out. One from outside goes through [`Members::get`].
impl Index<RoomMemberId> for Members {
    type Output = Member;

    fn index(&self, id: RoomMemberId) -> &Member {
        &self.all[id.0 as usize]
    }
}
