//! The home's own place in a room. Each key is in the home before the server hears of it.

use rollbook_protocol::record::Signer;
use rollbook_protocol::room::{Action, Presence, SignedText};
use rollbook_protocol::room_view::{RoomMemberView, RoomQuery};
use rollbook_protocol::wire::RoomAsk;
use rollbook_protocol::{InputId, Name, Refusal, RefusalKind, SecretKey, text};

use super::RoomClient;
use crate::session::create::connect;
use crate::{Error, Home, ServerUrl, random};

pub(crate) struct Membership {
    pub key: SecretKey,
    /// Absent if the key is nobody's now.
    pub member: Option<RoomMemberView>,
}

fn forbidden(reason: impl Into<String>) -> Error {
    Refusal::new(RefusalKind::Forbidden, reason).into()
}

impl RoomClient {
    /// Founds a room, with the home as its owner. If the answer is lost, founding one of the same
    /// name from the same home gives the one that was made.
    pub async fn found(
        home: &Home,
        server: &ServerUrl,
        name: &str,
        create_key: Option<&str>,
    ) -> Result<Self, Error> {
        let connection = connect(home, server).await?;
        let (action, key) = (Action::Found { name: name.into() }, SecretKey(random::bytes()));
        let earlier = home.rooms()?.into_iter().find_map(|known| {
            let is_here = known.server_key == connection.server_key();
            let act = known.founding.filter(|act| act.action().is_ok_and(|it| it == action));
            act.zip(known.key).filter(|_| is_here)
        });
        let (act, key) = earlier.unwrap_or_else(|| {
            (SignedText::sign(&Signer::new(&key), InputId(random::bytes()), None, &action), key)
        });
        let mut client = Self::over(connection, home, server, act.room_code())?;
        client
            .files
            .update(|known| (known.key, known.founding) = (Some(key), Some(act.clone())))?;
        client.ask(RoomAsk::Found { act, create_key: create_key.map(Into::into) }).await?;
        client.files.update(|known| (known.name, known.founding) = (Some(name.into()), None))?;
        Ok(client)
    }

    /// Founds this room, for an owner whose key the caller keeps.
    pub async fn found_by(
        &mut self,
        act: SignedText,
        create_key: Option<&str>,
    ) -> Result<(), Error> {
        self.ask(RoomAsk::Found { act, create_key: create_key.map(Into::into) }).await.map(drop)
    }

    /// Whose this key is now.
    pub async fn holder(&mut self, key: &SecretKey) -> Result<Option<RoomMemberView>, Error> {
        let key = Some(Signer::new(key).public_key());
        Ok(self.view(RoomQuery { key, take: Some(0), ..RoomQuery::default() }).await?.you)
    }

    /// Absent if the home has no key. One that was offered is taken up here if it was accepted.
    pub(crate) async fn membership(&mut self) -> Result<Option<Membership>, Error> {
        let Some(known) = self.files.read()? else { return Ok(None) };
        for key in known.keys() {
            if let member @ Some(_) = self.holder(&key).await? {
                self.files.update(|known| known.use_key(key))?;
                return Ok(Some(Membership { key, member }));
            }
        }
        Ok(known.key.map(|key| Membership { key, member: None }))
    }

    /// Joins, unless that has been done already.
    pub(crate) async fn join(
        &mut self,
        name: Name,
        invitation: Option<SecretKey>,
    ) -> Result<RoomMemberView, Error> {
        let present = self.membership().await?.and_then(|own| own.member);
        let present = present.filter(|member| member.presence == Presence::Present);
        let fresh = SecretKey(random::bytes());
        let key = self.files.update(|known| *known.key.get_or_insert(fresh))?;
        let is_done = |member: &RoomMemberView| {
            let is_same = text::fold(member.name.as_str()) == text::fold(name.as_str());
            is_same && member.is_named && member.presence == Presence::Present
        };
        let invitation = invitation.filter(|_| present.is_none());
        if let Some(member) = present.filter(is_done) {
            return Ok(member);
        }
        let beside = invitation.map(|_| Signer::new(&key).public_key());
        let join = Action::Join { name: name.clone(), key: beside };
        let joined = self.act(&invitation.unwrap_or(key), &join).await;
        if let Err(error) = &joined
            && !matches!(error, Error::Refused(_))
        {
            return Err(error.clone());
        }
        // The same join, from another command, may have got there first.
        let member = self.holder(&key).await?.filter(is_done);
        member.ok_or_else(|| joined.err().unwrap_or(forbidden("You are not in this room.")))
    }

    /// Makes a key the home's own. It refuses one that does not work, and a home that is another
    /// member already.
    pub(crate) async fn adopt(&mut self, key: SecretKey) -> Result<RoomMemberView, Error> {
        let dead = "This link no longer works: its key has been replaced. Nothing was changed.";
        let member = self.holder(&key).await?.ok_or_else(|| forbidden(dead))?;
        let held = self.membership().await?.and_then(|own| own.member);
        if let Some(RoomMemberView { name, .. }) = held.filter(|held| held.id != member.id) {
            let reason = format!("This home is already in the room, as {name}. Use another home.");
            return Err(forbidden(reason));
        }
        self.files.update(|known| known.use_key(key))?;
        Ok(member)
    }

    /// Gives the new key. Every copy of the old one stops working.
    pub(crate) async fn replace_key(&mut self, old: &SecretKey) -> Result<SecretKey, Error> {
        let fresh = SecretKey(random::bytes());
        self.files.update(|known| known.other_keys.push(fresh))?;
        self.act(old, &Action::ReplaceKey { key: Signer::new(&fresh).public_key() }).await?;
        self.files.update(|known| known.use_key(fresh))?;
        Ok(fresh)
    }
}
