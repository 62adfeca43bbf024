//! What a session can be asked to do. Each request is queued, and gives the id of its answer.

use rollbook_protocol::game::Move;
use rollbook_protocol::wire::{Channel, ClientMessage, Intent, NoticeSetting, Post, Submission};
use rollbook_protocol::{
    Entropy, InputId, Name, PublicKey, Refusal, RefusalKind, Salt, codec, text,
};

use super::Session;
use crate::{Error, random};

/// Just under the size at which a server hangs up.
const MESSAGE_BYTES: usize = 60_000;
const ALTERNATIVES: usize = 20;

/// A move, a table command or a ruling, for [`Session::act`].
#[derive(Clone, Debug)]
pub struct Play {
    what: What,
    prompt: Option<u32>,
    post: Option<String>,
}

#[derive(Clone, Debug)]
enum What {
    Typed(String),
    Read(Move),
}

impl Play {
    /// As somebody typed it, such as `suspect ann`.
    pub fn words(typed: impl Into<String>) -> Self {
        Self { what: What::Typed(typed.into()), prompt: None, post: None }
    }

    /// The prompt that it answers. Give the one that the player was shown, so that a late move is
    /// refused. The default is the one in [`Session::view`].
    #[must_use]
    pub fn prompt(self, prompt: u32) -> Self {
        Self { prompt: Some(prompt), ..self }
    }

    /// A written post to go with the move.
    #[must_use]
    pub fn post(self, text: impl Into<String>) -> Self {
        Self { post: Some(text.into()), ..self }
    }
}

impl From<Move> for Play {
    fn from(words: Move) -> Self {
        Self { what: What::Read(words), prompt: None, post: None }
    }
}

fn forbidden(reason: impl Into<String>) -> Error {
    Refusal::new(RefusalKind::Forbidden, reason).into()
}

fn not_a_member() -> Error {
    forbidden("You have no seat at this table, and you are not its host.")
}

impl Session {
    /// Plays a move, or a command such as `start` or `leave`. Words that cannot be read are
    /// refused here, and anything else by an [`Update::Answer`](super::Update::Answer).
    pub fn act(&mut self, play: impl Into<Play>) -> Result<InputId, Error> {
        let Play { what, prompt, post } = play.into();
        let you = self.view.you.as_ref().ok_or_else(not_a_member)?;
        let prompt = prompt.unwrap_or(you.prompt);
        let words = match what {
            What::Read(words) => words,
            What::Typed(typed) => self.view.parse(&typed).map_err(|unread| {
                // Words for an earlier prompt may mean nothing now.
                let late = self.story.state().check_prompt(you.member, prompt).err();
                let mut refusal = late.unwrap_or(unread);
                refusal.alternatives = self.view.moves(ALTERNATIVES);
                refusal
            })?,
        };
        let post = post.as_deref().map(text::paragraphs).filter(|text| !text.is_empty());
        let post = post.map(|text| Post { text, salt: Salt(random::bytes()) });
        self.submit(Some(prompt), Intent::Move(words), post)
    }

    /// Takes a seat. The credentials are in the home before the server hears of it.
    pub fn join(&mut self, name: &str) -> Result<InputId, Error> {
        let (name, key) = self.prepare_to_join(name)?;
        // A session is open only once it has seen the commitment, so the seed cannot suit this.
        let entropy = Entropy(random::bytes());
        self.submit(None, Intent::Join { name, entropy, key }, None)
    }

    /// Sits on the bench, to stand in for a player or to take over as host.
    pub fn bench(&mut self, name: &str) -> Result<InputId, Error> {
        let (name, key) = self.prepare_to_join(name)?;
        self.submit(None, Intent::Bench { name, key }, None)
    }

    /// Changes the home's own token and key, so that every copy of the old ones stops working.
    pub fn rekey(&mut self) -> Result<InputId, Error> {
        self.view.you.as_ref().ok_or_else(not_a_member)?;
        let not_own = || forbidden("Only a home's own credentials can be changed.");
        let fresh = self.keeper.offer()?.ok_or_else(not_own)?;
        self.submit(None, Intent::Rekey { token: fresh.token, key: fresh.public().key }, None)
    }

    /// Makes the credentials of [`Role::Holder`](super::Role::Holder) the home's own. It refuses
    /// those that do not work, and a home that has another place at this table.
    pub fn adopt(&mut self) -> Result<(), Error> {
        let state = self.story.state();
        let member = self.keeper.member(state).and_then(|id| state.member(id));
        let recorded = member.and_then(|member| member.credential).ok_or_else(|| {
            forbidden("This link no longer works: its seat was given up, or has a new link.")
        })?;
        if Some(recorded) != self.keeper.credentials().map(|credentials| credentials.public()) {
            return Err(forbidden("This link lacks the seat's key. Copy all of it."));
        }
        self.keeper.adopt(state)?.map_err(|other| {
            let name = state.name(other);
            forbidden(format!("This home is already at the table, as {name}. Use another home."))
        })
    }

    pub fn say(&mut self, to: Channel, text: &str) -> Result<InputId, Error> {
        self.view.you.as_ref().ok_or_else(not_a_member)?;
        self.queue(|id| ClientMessage::Say { id, to, text: text::paragraphs(text) })
    }

    /// Sets where notices go.
    pub fn notify(&mut self, setting: NoticeSetting) -> Result<InputId, Error> {
        self.view.you.as_ref().ok_or_else(not_a_member)?;
        self.queue(|id| ClientMessage::Notify { id, setting })
    }

    fn prepare_to_join(&mut self, name: &str) -> Result<(String, Option<PublicKey>), Error> {
        let name: Name = name.parse().map_err(Refusal::illegal)?;
        let saved = self.keeper.save_credentials()?;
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
        if let Some(failure) = &self.failure {
            return Err(failure.clone());
        }
        let id = InputId(random::bytes());
        let message = message(id);
        if codec::encode(&message).len() > MESSAGE_BYTES {
            let reason = format!("That is too long to send: the limit is {MESSAGE_BYTES} bytes.");
            return Err(Refusal::new(RefusalKind::Limit, reason).into());
        }
        self.outbox.push(id, message);
        self.work_outbox().inspect_err(|error| self.failure = Some(error.clone()))?;
        Ok(id)
    }
}
