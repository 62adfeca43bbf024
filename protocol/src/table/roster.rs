//! Who sat where, and when.

use std::borrow::Cow;

use crate::game::Rules;
use crate::{MemberId, Name, Names, SeatId};

/// All that it takes to tell any of a table's entries so far: the game, and who sat where when.
#[derive(Clone, Debug, PartialEq)]
pub struct Roster {
    rules: Option<Rules>,
    members: Vec<Name>,
    names: Names,
    /// Each substitution's entry and seat, and the name that the seat had before.
    substitutions: Vec<(u64, SeatId, Name)>,
    /// Each entry that holds a `leave`, and whose it is.
    held_leaves: Vec<(u64, MemberId)>,
}

impl Roster {
    pub(crate) fn new(rules: Option<Rules>) -> Self {
        let (members, names) = (vec![Name::unchecked("Host")], Names::new(0, Name::default()));
        Self { rules, members, names, substitutions: Vec::new(), held_leaves: Vec::new() }
    }

    pub(crate) fn name_member(&mut self, id: MemberId, name: &Name) {
        match self.members.get_mut(id.index()) {
            Some(known) => *known = name.clone(),
            None => self.members.push(name.clone()),
        }
    }

    pub(crate) fn seat(&mut self, players: &[MemberId]) {
        self.names = Names::new(players.len(), Name::default());
        for (seat, &player) in self.names.seats().iter().zip(players) {
            self.names[seat] = self.member(player);
        }
    }

    pub(crate) fn substitute(&mut self, seq: u64, seat: SeatId, incoming: MemberId) {
        let incoming = self.member(incoming);
        let outgoing = std::mem::replace(&mut self.names[seat], incoming);
        self.substitutions.push((seq, seat, outgoing));
    }

    pub(crate) fn note_held_leave(&mut self, seq: u64, member: MemberId) {
        self.held_leaves.push((seq, member));
    }

    pub(crate) fn leave_held_in(&self, seq: u64) -> Option<MemberId> {
        self.held_leaves.iter().find(|(held_in, _)| *held_in == seq).map(|(_, member)| *member)
    }

    pub(crate) fn rules(&self) -> Option<&Rules> {
        self.rules.as_ref()
    }

    pub(crate) fn member(&self, id: MemberId) -> Name {
        self.members.get(id.index()).cloned().unwrap_or_default()
    }

    pub(crate) fn names(&self) -> &Names {
        &self.names
    }

    pub(crate) fn names_at(&self, seq: u64) -> Cow<'_, Names> {
        let mut names = Cow::Borrowed(&self.names);
        for (_, seat, before) in self.substitutions.iter().rev().take_while(|(at, ..)| *at > seq) {
            names.to_mut()[*seat] = before.clone();
        }
        names
    }
}
