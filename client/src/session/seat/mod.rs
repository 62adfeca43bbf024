//! Acting for one member: their credentials, and what they have asked for.

mod alone;
mod keys;
mod listener;
mod outbox;
mod play;
mod requests;

use std::collections::HashMap;

use rollbook_protocol::table::State;
use rollbook_protocol::{InputId, MemberId, Refusal, RefusalKind, SecretKey};
use tokio::time::Instant;

pub use self::alone::PrivateView;
use self::keys::Keys;
pub use self::keys::Role;
pub use self::listener::Listener;
use self::outbox::Outbox;
pub(crate) use self::outbox::Withdrawn;
pub use self::play::Play;
use super::follower::Follower;
use super::subscription::{Answer, Reply, Viewer};
use crate::home::TableFiles;
use crate::{Credentials, Error, Link};

/// One member's place at a table. It signs against a [`Follower`]'s record and is answered by it,
/// and has no record or standing connection of its own. So one follower serves a table's 64 seats.
///
/// Requests are queued, and go out while [`Self::answer`] is awaited.
pub struct Seat {
    keys: Keys,
    outbox: Outbox,
    /// The member whom this one, a host, is acting for.
    proxy: Option<MemberId>,
    /// Answers that came while a later one was awaited.
    answers: HashMap<InputId, Answer>,
    /// The first entry whose secrets [`Self::view`] has not given.
    untold: u64,
    next_id: Option<InputId>,
}

impl Seat {
    /// Its credentials are in the follower's home. [`Role::Bot`] keeps any number there, by name.
    pub fn new(follower: &Follower, role: Role) -> Result<Self, Error> {
        Self::read(follower.files().clone(), role)
    }

    pub(super) fn read(files: TableFiles, role: Role) -> Result<Self, Error> {
        let (keys, outbox) = (Keys::read(files, role)?, Outbox::default());
        Ok(Self { keys, outbox, proxy: None, answers: HashMap::new(), untold: 0, next_id: None })
    }

    /// Absent before joining and after leaving.
    pub fn member(&self, follower: &Follower) -> Option<MemberId> {
        self.viewer().member(follower.story.state())
    }

    /// Gives the next request this id, for a caller that stores it. Ask
    /// [`Follower::has_input`] first: an input cannot be signed a second time.
    pub fn with_id(&mut self, id: InputId) -> &mut Self {
        self.next_id = Some(id);
        self
    }

    /// The link that moves this place to another device.
    pub fn private_link(&self, follower: &Follower) -> Option<Link> {
        let credentials: Option<Credentials> = self.member(follower).and(self.credentials());
        credentials.map(|_| Link { credentials, ..follower.invite_link() })
    }

    /// The same, whomever a host is acting for.
    pub(super) fn own_member(&self, state: &State) -> Option<MemberId> {
        self.keys.member(state)
    }

    pub(super) fn find_room_seat(&mut self, state: &State) -> Result<(), Error> {
        self.keys.find_room_seat(state)
    }

    pub(super) fn use_room_key(&mut self, state: &State, key: SecretKey) -> Result<(), Error> {
        self.keys.use_room_key(state, key)
    }

    pub(super) fn viewer(&self) -> Viewer {
        Viewer { token: self.keys.token(), proxy: self.proxy, is_looking: false }
    }

    pub(super) fn is_homes_own(&self) -> bool {
        self.keys.is_homes_own() && self.proxy.is_none()
    }

    /// Has a host see and act as one of the table's proxies, or with `None` as themselves again.
    pub fn act_for(&mut self, follower: &Follower, proxy: Option<MemberId>) -> Result<(), Refusal> {
        let state = follower.story.state();
        if let Some(proxy) = proxy {
            let name = state.name(proxy);
            if self.keys.member(state) != Some(state.host()) {
                let reason = format!("Only the table's host can act for {name}.");
                return Err(Refusal::new(RefusalKind::Forbidden, reason));
            }
            if !state.is_proxy(proxy) || !state.is_present(proxy) {
                let reason = format!("{name} is not a player whose moves the host enters.");
                return Err(Refusal::new(RefusalKind::Forbidden, reason));
            }
        }
        // What waits would go out under the other name.
        if !self.outbox.is_empty() {
            return Err("Wait until what you have sent is answered, or withdraw it.".into());
        }
        self.proxy = proxy;
        Ok(())
    }

    /// Those to sign with. A proxy has no key, and the host's is not theirs.
    fn credentials(&self) -> Option<Credentials> {
        self.keys.credentials().filter(|_| self.proxy.is_none())
    }

    pub(super) fn retry_at(&self) -> Option<Instant> {
        self.outbox.retry_at()
    }

    /// Takes in what the server replied, and any new credentials that the table has accepted.
    pub(super) fn note(&mut self, follower: &Follower, replies: Vec<Reply>) -> Result<(), Error> {
        replies.into_iter().for_each(|reply| self.outbox.note(reply));
        self.keys.take_up_offer(follower.story.state())
    }

    /// `None` if it is on its way, or has been answered.
    pub(super) fn withdraw(&mut self, id: InputId) -> Option<Withdrawn> {
        self.outbox.withdraw(id)
    }
}
