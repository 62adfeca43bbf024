//! What a seat can be asked to do. Each request is queued, and gives the id of its answer.

use rollbook_protocol::table::State;
use rollbook_protocol::view::View;
use rollbook_protocol::wire::{Channel, ClientMessage, Intent, NoticeSetting, Post, Submission};
use rollbook_protocol::witness::Witness;
use rollbook_protocol::{
    Entropy, InputId, Name, PublicKey, Refusal, RefusalKind, Salt, Token, codec, text,
};

use super::Seat;
use super::play::{Play, What};
use crate::session::follower::Follower;
use crate::{Error, random};

/// Just under the size at which a server hangs up.
const MESSAGE_BYTES: usize = 60_000;
const ALTERNATIVES: usize = 20;

fn forbidden(reason: impl Into<String>) -> Error {
    Refusal::new(RefusalKind::Forbidden, reason).into()
}

fn not_a_member() -> Error {
    forbidden("You have no seat at this table, and you are not its host.")
}

impl Seat {
    /// `view` is this seat's, and is what typed words are read against.
    pub fn act(
        &mut self,
        follower: &Follower,
        view: &View,
        play: impl Into<Play>,
    ) -> Result<InputId, Error> {
        let Play { what, prompt, post } = play.into();
        let you = view.you.as_ref().ok_or_else(not_a_member)?;
        let prompt = prompt.unwrap_or(you.prompt);
        let (words, typed_post) = match what {
            What::Read(words) => (words, None),
            What::Typed(typed) => view.parse_with_post(&typed).map_err(|unread| {
                // Words for an earlier prompt may mean nothing now.
                let late = follower.story.state().check_prompt(you.member, prompt).err();
                let mut refusal = late.unwrap_or(unread);
                refusal.alternatives = view.moves(ALTERNATIVES);
                refusal
            })?,
        };
        let post = post.as_deref().map(text::paragraphs).filter(|text| !text.is_empty());
        if post.is_some() && typed_post.is_some() {
            return Err(
                Refusal::illegal("Give the text after the verb or as a post, not both.").into()
            );
        }
        let post = post.or(typed_post).map(|text| Post { text, salt: Salt(random::bytes()) });
        self.submit(Some(prompt), Intent::Move(words), post)
    }

    /// Takes a seat. The credentials are in the home before the server hears of it.
    pub fn join(&mut self, name: &str) -> Result<InputId, Error> {
        let (name, key) = self.prepare_to_join(name)?;
        // A seat is made only once its follower has seen the commitment, so the seed cannot suit this.
        let entropy = Entropy(random::bytes());
        self.submit(None, Intent::Join { name, entropy, key }, None)
    }

    /// Sits on the bench, to stand in for a player or to take over as host.
    pub fn bench(&mut self, name: &str) -> Result<InputId, Error> {
        let (name, key) = self.prepare_to_join(name)?;
        self.submit(None, Intent::Bench { name, key }, None)
    }

    pub(in crate::session) fn witness(
        &mut self,
        name: &str,
        witness: &Witness,
    ) -> Result<InputId, Error> {
        if self.proxy.is_some() {
            return Err(forbidden("A proxy cannot witness. Be the host again first."));
        }
        let (name, key) = self.prepare_to_join(name)?;
        self.submit(None, witness.intent(&name, key), None)
    }

    /// Changes the home's own token and key, so that every copy of the old ones stops working.
    pub fn rekey(&mut self, follower: &Follower) -> Result<InputId, Error> {
        self.member(follower).ok_or_else(not_a_member)?;
        let not_own = || forbidden("Only a home's own credentials can be changed.");
        let fresh = self.keys.offer()?.ok_or_else(not_own)?;
        self.submit(None, Intent::Rekey { token: fresh.token, key: fresh.public().key }, None)
    }

    /// Gives the proxy being acted for a token, in place of any before. It has no key, so the host
    /// goes on acting for them until they set one.
    pub(in crate::session) fn give_token(&mut self, token: Token) -> Result<InputId, Error> {
        self.proxy.ok_or_else(|| forbidden("Only a proxy can be given a link."))?;
        self.submit(None, Intent::Rekey { token, key: None }, None)
    }

    /// Makes the credentials of [`Role::Holder`](crate::Role::Holder) the home's own. It refuses
    /// those that do not work, and a home that has another place at this table.
    pub(in crate::session) fn adopt(&mut self, state: &State) -> Result<(), Error> {
        let member = self.keys.member(state).and_then(|id| state.member(id));
        let recorded = member.and_then(|member| member.credential).ok_or_else(|| {
            forbidden("This link no longer works: its seat was given up, or has a new link.")
        })?;
        if Some(recorded) != self.keys.credentials().map(|credentials| credentials.public()) {
            return Err(forbidden("This link lacks the seat's key. Copy all of it."));
        }
        self.keys.adopt(state)?.map_err(|other| {
            let name = state.name(other);
            forbidden(format!("This home is already at the table, as {name}. Use another home."))
        })
    }

    pub fn say(&mut self, follower: &Follower, to: Channel, text: &str) -> Result<InputId, Error> {
        self.member(follower).ok_or_else(not_a_member)?;
        self.queue(|id| ClientMessage::Say { id, to, text: text::paragraphs(text) })
    }

    /// Sets where notices go.
    pub fn notify(
        &mut self,
        follower: &Follower,
        setting: NoticeSetting,
    ) -> Result<InputId, Error> {
        self.member(follower).ok_or_else(not_a_member)?;
        self.queue(|id| ClientMessage::Notify { id, setting })
    }

    fn prepare_to_join(&mut self, name: &str) -> Result<(String, Option<PublicKey>), Error> {
        let name: Name = name.parse().map_err(Refusal::illegal)?;
        let saved = self.keys.save_credentials()?;
        let credentials = saved.ok_or_else(|| forbidden("A spectator's session cannot join."))?;
        Ok((name.into(), credentials.public().key))
    }

    fn submit(
        &mut self,
        prompt: Option<u32>,
        intent: Intent,
        post: Option<Post>,
    ) -> Result<InputId, Error> {
        self.queue(|id| {
            ClientMessage::Act(Box::new(Submission { post, ..Submission::new(id, prompt, intent) }))
        })
    }

    fn queue(&mut self, message: impl FnOnce(InputId) -> ClientMessage) -> Result<InputId, Error> {
        let id = self.next_id.take().unwrap_or_else(|| InputId(random::bytes()));
        let message = message(id);
        if codec::encode(&message).len() > MESSAGE_BYTES {
            let reason = format!("That is too long to send: the limit is {MESSAGE_BYTES} bytes.");
            return Err(Refusal::new(RefusalKind::Limit, reason).into());
        }
        self.outbox.push(id, message);
        Ok(id)
    }
}
