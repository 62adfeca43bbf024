//! A room's rules: which inputs it takes.

use super::change::Change;
use super::members::forbidden;
use super::{
    Action, Founding, Game, Input, Members, Presence, Role, Room, RoomMemberId, Seasons,
    SignedText, limits,
};
use crate::table::TooNew;
use crate::{Hash, Name, PublicKey, Refusal, RefusalKind, TableCode, text};

fn check_line(what: &str, line: &str, most: usize) -> Result<(), Refusal> {
    if line.trim_matches(' ').is_empty() || line.contains(text::is_unsafe) {
        return Err(format!("The {what} must be one line, and not empty.").into());
    }
    check_room(line.chars().count() <= most, || {
        format!("The {what} has at most {most} characters.")
    })
}

fn check_title(title: &str) -> Result<(), Refusal> {
    check_line("name", title, limits::TITLE_CHARS)
}

fn check_reason(reason: &str) -> Result<(), Refusal> {
    check_line("reason", reason, crate::limits::TEXT_CHARS)
}

fn check_room(fits: bool, limit: impl FnOnce() -> String) -> Result<(), Refusal> {
    fits.then_some(()).ok_or_else(|| Refusal::new(RefusalKind::Limit, limit()))
}

fn check_count(now: usize, most: usize, what: &str) -> Result<(), Refusal> {
    check_room(now < most, || format!("A room has at most {most} {what}."))
}

/// JSON readers give up at some depth, and every view of a room carries its set-ups.
fn depth(value: &serde_json::Value) -> usize {
    let deepest = match value {
        serde_json::Value::Array(items) => items.iter().map(depth).max(),
        serde_json::Value::Object(fields) => fields.values().map(depth).max(),
        _ => return 0,
    };
    1 + deepest.unwrap_or(0)
}

impl Room {
    pub(super) fn founded(Founding { rules, server_key, act }: &Founding) -> Result<Self, Refusal> {
        if *rules != 1 {
            return Err(TooNew(format!("version {rules} of a room's rules")).into());
        }
        act.check_signature(&Hash::ZERO)?;
        let (Action::Found { name }, None) = (act.action()?, act.seen) else {
            return Err("A room begins with `found`, signed with no entry seen.".into());
        };
        check_title(&name)?;
        Ok(Self {
            code: act.room_code(),
            server_key: *server_key,
            name,
            by_invitation: false,
            anybody_hosts: false,
            members: Members::new(act.key),
            seasons: Seasons::new(),
            open_tables: Default::default(),
            setups: Default::default(),
            hashes: Vec::new(),
            accepted: Default::default(),
            at: 0,
        })
    }

    /// Checks that a text was signed for this room. It says nothing of whose key that is.
    pub fn check_signed(&self, act: &SignedText) -> Result<(), Refusal> {
        let seen = act.seen.and_then(|seq| self.hash(seq));
        act.check_signature(&seen.ok_or("It must be signed after an entry that the room has.")?)
    }

    pub(super) fn decide(&self, input: &Input, verify: bool) -> Result<Change, Refusal> {
        match input {
            Input::Found(_) => Err("The room has been founded.".into()),
            Input::Act(act) if self.accepted.contains_key(&act.id) => {
                Err("That id has been used.".into())
            }
            Input::Act(act) => {
                if verify {
                    self.check_signed(act)?;
                }
                match act.action()? {
                    Action::Join { name, key } => self.check_join(&act.key, name, key),
                    action => {
                        let by = self.members.acting_with(&act.key)?;
                        self.check_action(by, &action).map(|()| Change::Act { by, action })
                    }
                }
            }
            Input::Finished(result) => {
                result.check(&self.members)?;
                self.open_tables.get(&result.table).ok_or("That table is not open here.")?;
                Ok(Change::Finished(result.clone()))
            }
            Input::Lost { table } if self.open_tables.contains_key(table) => {
                Ok(Change::Lost(*table))
            }
            Input::Lost { table } if self.counted(*table)?.lost => {
                Err("That game is known to be lost.".into())
            }
            Input::Lost { table } => Ok(Change::Lost(*table)),
        }
    }

    fn counted(&self, table: TableCode) -> Result<&Game, Refusal> {
        let unknown = || format!("The room has no result for table {table}.").into();
        self.seasons.game(table).ok_or_else(unknown)
    }

    fn check_join(
        &self,
        sender: &PublicKey,
        name: Name,
        key: Option<PublicKey>,
    ) -> Result<Change, Refusal> {
        let (members, own_key) = (&self.members, key.unwrap_or(*sender));
        let known = members.holder(&own_key)?;
        let is_present = known.filter(|&id| members[id].presence == Presence::Present);
        if let Some(id) = is_present.filter(|&id| members[id].is_named || key.is_some()) {
            return Err(format!("You are in this room already, as {}.", members[id].name).into());
        }
        match key {
            Some(_) if !members.invitations.contains(sender) => {
                return Err(forbidden("That invitation has been used or withdrawn."));
            }
            None if self.by_invitation && is_present.is_none() => {
                return Err(forbidden("This room is by invitation. Ask an owner for a link."));
            }
            _ => {}
        }
        members.check_free(known, &name)?;
        match known {
            // Or an invitation would let its holder rename anybody who had left.
            Some(id) if key.is_some() && members[id].name != name => {
                return Err(format!("Come back as {}, and rename later.", members[id].name).into());
            }
            Some(_) => {}
            None => members.check_new_key(&own_key)?,
        }
        Ok(Change::Join { sender: *sender, known, name, key: own_key })
    }

    fn check_action(&self, by: RoomMemberId, action: &Action) -> Result<(), Refusal> {
        match action {
            Action::Found { .. } | Action::Join { .. } => Err("It has been founded.".into()),
            Action::Rename { name } => self.members.check_free(Some(by), name),
            Action::ReplaceKey { key } => self.members.check_new_key(key),
            Action::Leave => self.members.check_not_last_owner(by),
            Action::OpenTable { .. } if !self.may_host(by) => {
                Err(forbidden("Only this room's hosts open its tables. Ask an owner."))
            }
            Action::OpenTable { table } => {
                check_count(self.open_tables.len(), limits::OPEN_TABLES, "tables open")?;
                if self.open_tables.contains_key(table) || self.seasons.game(*table).is_some() {
                    return Err("That table is the room's already.".into());
                }
                Ok(())
            }
            Action::SaveSetup { .. } | Action::ForgetSetup { .. }
                if self.members[by].role < Role::Host =>
            {
                Err(forbidden("Only this room's hosts keep its set-ups."))
            }
            Action::SaveSetup { name, setup } => {
                check_title(name)?;
                let most = limits::SETUP_DEPTH;
                check_room(depth(setup) <= most, || {
                    format!("A set-up has at most {most} levels.")
                })?;
                let others = self.setups.len() - usize::from(self.setups.contains_key(name));
                check_count(others, limits::SETUPS, "set-ups")
            }
            Action::ForgetSetup { name } if self.setups.contains_key(name) => Ok(()),
            Action::ForgetSetup { .. } => Err("The room has no set-up of that name.".into()),
            _ if self.members[by].role < Role::Owner => {
                Err(forbidden("Only an owner of this room can do that."))
            }
            action => self.check_owners_action(by, action),
        }
    }

    fn check_owners_action(&self, by: RoomMemberId, action: &Action) -> Result<(), Refusal> {
        let members = &self.members;
        let check_is = |id: &RoomMemberId, wanted: &[Presence], otherwise: &str| {
            let member = members.get(*id)?;
            let fits = wanted.contains(&member.presence);
            fits.then_some(()).ok_or(Refusal::illegal(format!("{} {otherwise}.", member.name)))
        };
        match action {
            Action::Configure { name, .. } => name.as_deref().map_or(Ok(()), check_title),
            Action::Invite { key } => {
                check_count(members.invitations.len(), limits::INVITATIONS, "unused invitations")?;
                members.check_new_key(key)
            }
            Action::Uninvite => Ok(()),
            Action::SetRole { member, .. } => {
                check_is(member, &[Presence::Present], "is not in the room")?;
                members.check_not_last_owner(*member)
            }
            Action::HandOver { member }
            | Action::Ban { member, .. }
            | Action::Restore { member, .. }
                if *member == by =>
            {
                Err("That needs somebody other than you.".into())
            }
            Action::HandOver { member } => {
                check_is(member, &[Presence::Present], "is not in the room")
            }
            Action::Ban { member, reason } => {
                check_is(member, &[Presence::Present, Presence::Left], "is banned already")?;
                check_reason(reason)
            }
            Action::Unban { member } => check_is(member, &[Presence::Banned], "is not banned"),
            Action::Restore { member, key } => {
                check_is(member, &[Presence::Present, Presence::Left], "is banned")?;
                members.check_new_key(key)
            }
            Action::SetScheme { scheme } => scheme.check(),
            Action::NewSeason { name } => {
                check_count(self.seasons.all().len(), limits::SEASONS, "seasons")?;
                name.as_deref().map_or(Ok(()), check_title)
            }
            Action::Adjust { member, points, reason } => {
                members.get(*member)?;
                check_reason(reason)?;
                if *points == 0 || points.unsigned_abs() > limits::POINTS.unsigned_abs() {
                    let most = limits::POINTS;
                    return Err(
                        format!("An adjustment is from 1 to {most} points, up or down.").into()
                    );
                }
                Ok(())
            }
            Action::Void { table, reason } => {
                check_reason(reason)?;
                match self.counted(*table)?.void {
                    Some(_) => Err("That game is void already.".into()),
                    None => Ok(()),
                }
            }
            _ => Err("That is not an owner's action.".into()),
        }
    }
}
