//! What an input does to a room, once the rules have allowed it.

use super::{Action, Adjustment, GameResult, OpenTable, Presence, Role, Room, RoomMemberId};
use crate::{Name, PublicKey, TableCode};

pub(super) enum Change {
    /// `sender` is `key`, or an invitation's.
    Join {
        sender: PublicKey,
        known: Option<RoomMemberId>,
        name: Name,
        key: PublicKey,
    },
    Act {
        by: RoomMemberId,
        action: Action,
    },
    Finished(GameResult),
    Lost(TableCode),
}

impl Room {
    pub(super) fn change(&mut self, at: u64, change: Change) {
        match change {
            Change::Join { sender, known, name, key } => {
                self.members.invitations.remove(&sender);
                match known {
                    Some(id) => {
                        self.members.set_presence(id, Presence::Present);
                        self.members.rename(id, name);
                    }
                    None => _ = self.members.add(name, key, at),
                }
            }
            Change::Act { by, action } => self.act(at, by, action),
            Change::Finished(result) => {
                self.open_tables.remove(&result.table);
                self.seasons.record(result, at);
            }
            Change::Lost(table) => {
                self.open_tables.remove(&table);
                self.seasons.lose(table);
            }
        }
    }

    fn act(&mut self, at: u64, by: RoomMemberId, action: Action) {
        let members = &mut self.members;
        match action {
            Action::Found { .. } | Action::Join { .. } => {}
            Action::Rename { name } => members.rename(by, name),
            Action::ReplaceKey { key } => members.set_key(by, key, at, false),
            Action::Leave => members.set_presence(by, Presence::Left),
            Action::OpenTable { table } => {
                let host_key = members[by].key;
                self.open_tables.insert(table, OpenTable { host_key, opened_at: at });
            }
            Action::SaveSetup { name, setup } => _ = self.setups.insert(name, setup),
            Action::ForgetSetup { name } => _ = self.setups.remove(&name),
            Action::Configure { name, by_invitation, anybody_hosts } => {
                if let Some(name) = name {
                    self.name = name;
                }
                self.by_invitation = by_invitation.unwrap_or(self.by_invitation);
                self.anybody_hosts = anybody_hosts.unwrap_or(self.anybody_hosts);
            }
            Action::Invite { key } => _ = members.invitations.insert(key),
            Action::Uninvite => members.invitations.clear(),
            Action::SetRole { member, role } => members.set_role(member, role),
            Action::HandOver { member } => {
                members.set_role(member, Role::Owner);
                members.set_role(by, Role::Host);
            }
            Action::Ban { member, .. } => members.set_presence(member, Presence::Banned),
            Action::Unban { member } => members.set_presence(member, Presence::Present),
            Action::Restore { member, key } => {
                members.set_key(member, key, at, true);
                members.set_presence(member, Presence::Present);
            }
            Action::SetScheme { scheme } => self.seasons.set_scheme(scheme),
            Action::NewSeason { name } => self.seasons.begin(name),
            Action::Adjust { member, points, reason } => {
                self.seasons.adjust(Adjustment { at, by, member, points, reason });
            }
            Action::Void { table, reason } => self.seasons.void(table, reason),
        }
    }
}
