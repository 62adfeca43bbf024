//! What a room has to say before one of its tables decides.

use rollbook_protocol::game::Arg;
use rollbook_protocol::record::{Action, Charter};
use rollbook_protocol::room::{Role, Room};
use rollbook_protocol::table::{Draft, State, TableVerb};
use rollbook_protocol::{MemberId, Name, PublicKey, Refusal, RefusalKind, RoomCode};

use super::Rooms;
use super::results::TIME_TO_CREATE_MS;

fn forbidden(reason: impl Into<String>) -> Result<(), Refusal> {
    Err(Refusal::new(RefusalKind::Forbidden, reason))
}

fn is_owner(room: &Room, table: &State, member: Option<MemberId>) -> bool {
    let key = member.and_then(|member| table.member(member)?.first_key);
    let acting = key.and_then(|key| room.members().acting_with(&key).ok());
    acting.is_some_and(|id| room.members()[id].role == Role::Owner)
}

/// A new key does not open a seat that an earlier one took, and must not take a second.
fn check_no_earlier_place(
    room: &Room,
    table: &State,
    by: Option<MemberId>,
    key: PublicKey,
) -> Result<(), Refusal> {
    let Some(member) = room.members().once_with(&key) else { return Ok(()) };
    let is_earlier = |id: MemberId| {
        Some(id) != by
            && room.member_at(table, id) == Some(member)
            && table.member(id).is_some_and(|place| place.first_key != Some(key))
    };
    if table.players().into_iter().any(is_earlier) {
        return forbidden(
            "You have a seat here under your earlier key, and only the device or link that had \
             that key can use it. Without them, the host can kick it in the lobby, so that you can \
             join again, or later give it to a substitute.",
        );
    }
    Ok(())
}

impl Rooms {
    /// Whether a table of this room may be created.
    pub async fn check_charter(&self, room: RoomCode, charter: &Charter) -> Result<(), Refusal> {
        let fold = self.hold(room).await?;
        let now = self.services.clock.read().now;
        match fold.room.open_tables().get(&charter.table) {
            Some(open) if Some(open.host_key) != charter.host.key => {
                forbidden("A room's table is hosted with the key that announced it.")
            }
            Some(open) if now.saturating_sub(open.opened_at) <= TIME_TO_CREATE_MS => Ok(()),
            Some(_) => forbidden("That table was announced too long ago. Open a new one."),
            None => forbidden(format!("Room {room} has not announced this table.")),
        }
    }

    /// Whether the table's room allows an input. The table checks the signature afterwards.
    pub async fn check_draft(
        &self,
        table: &State,
        draft: &Draft,
        host_is_connected: bool,
    ) -> Result<(), Refusal> {
        let Some(code) = table.room() else { return Ok(()) };
        match &draft.action {
            Action::Join { name, credential, .. } | Action::Bench { name, credential } => {
                let fold = self.hold(code).await?;
                // Somebody who is at the table already is known by the key that they came with.
                let key = match draft.by {
                    Some(by) => {
                        fold.room.member_at(table, by).map(|id| fold.room.members()[id].key)
                    }
                    None => credential.key,
                };
                fold.room.check_seat(name, key.as_ref(), table.admits_guests())?;
                key.map_or(Ok(()), |key| check_no_earlier_place(&fold.room, table, draft.by, key))
            }
            // Anybody may witness, but not under a member's name.
            Action::Witness { name, credential, .. } if draft.by.is_none() => {
                self.hold(code).await?.room.check_seat(name, credential.key.as_ref(), true)
            }
            Action::Move { words, .. } => match (TableVerb::of(words), words.args.as_slice()) {
                (Some(TableVerb::AddPlayer), [Arg::Text(name)]) => match name.parse::<Name>() {
                    Ok(name) => self.hold(code).await?.room.check_guest_name(&name),
                    // The table says why.
                    Err(_) => Ok(()),
                },
                (Some(TableVerb::TakeOver), _) => {
                    if !is_owner(&self.hold(code).await?.room, table, draft.by) {
                        forbidden("Only an owner of this table's room can take it over.")
                    } else if host_is_connected && draft.by != Some(table.host()) {
                        Err("The host is here. Ask them to hand the table over.".into())
                    } else {
                        Ok(())
                    }
                }
                _ => Ok(()),
            },
            _ => Ok(()),
        }
    }
}
