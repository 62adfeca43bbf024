//! Following one table.

mod create;
mod feed;
mod follow;
mod keep;
mod outbox;
mod pump;
mod send;

use std::collections::{BTreeMap, VecDeque};
use std::time::Duration;

use rollbook_protocol::game::{Bot, Games, Move};
use rollbook_protocol::record::{Receipt, Record};
use rollbook_protocol::view::{About, View};
use rollbook_protocol::wire::{ChatMessage, ClientMessage};
use rollbook_protocol::{InputId, PublicKey, Refusal, TableCode};
use tokio::time::{Instant, sleep_until, timeout};

pub(crate) use self::create::connect;
use self::feed::{Feed, Heard};
use self::keep::Keeper;
use self::outbox::Outbox;
pub use self::send::Play;
use crate::connection::SILENCE;
use crate::story::Story;
use crate::{Credentials, Entry, Error, Home, Link, ServerUrl};

/// How long [`Session::answer`] waits for a lost server.
const PATIENCE: Duration = Duration::from_secs(10);
const RECEIPT_TIME: Duration = Duration::from_secs(2);

/// As whom a table is followed.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Role {
    /// The home's owner: a player or host if the home has credentials for the table, and until
    /// then a spectator who may join.
    Own,
    /// Anybody, even if the home has a seat.
    Spectator,
    /// A seat of its own, kept in the home under this name.
    Bot(String),
    /// Whoever these credentials belong to. The home keeps them only after [`Session::adopt`].
    Holder(Credentials),
}

/// Something that has happened. By the time that it is yielded, it has been checked.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Update {
    /// The next entry. Each comes once, in order, starting with the history.
    Entry(Entry),
    /// All the entries so far once more, with the secrets that this viewer may now see: the game
    /// has ended, or they have taken over a seat or the table.
    Retold(Vec<Entry>),
    /// [`Session::view`] has changed. It follows each run of entries.
    View,
    /// A message or post, safe to print. One that is erased comes again without its text.
    Chat(ChatMessage),
    /// What became of something that was sent, with its entry if it made one. It follows that
    /// entry and its view.
    Answer { id: InputId, result: Result<Option<u64>, Refusal> },
    /// The connection is gone. Whatever is sent meanwhile waits for it.
    Lost { why: String },
    /// It is back, and what was missed follows.
    Back,
    /// The table has ended, and its whole record and last receipt are here. Chat may go on.
    Over,
}

/// One table, followed and checked. See the [crate's example](crate).
///
/// It makes progress only while [`Self::next`] or [`Self::answer`] is awaited. After an error from
/// `next` it is dead, and gives the same error again.
pub struct Session {
    feed: Feed,
    keeper: Keeper,
    outbox: Outbox,
    games: Games,
    about: About,
    story: Story,
    view: View,
    chat: BTreeMap<u64, ChatMessage>,
    /// Posts that came before their entries.
    early_posts: Vec<ChatMessage>,
    updates: VecDeque<Update>,
    lost_at: Option<Instant>,
    over: bool,
    failure: Option<Error>,
}

impl Session {
    /// Connects, and checks the table's whole history, which [`Self::next`] then yields first.
    /// It fails at once if there is no server. Later on, it reconnects for as long as it takes.
    pub async fn open(
        home: &Home,
        games: &Games,
        server: &ServerUrl,
        table: TableCode,
        role: Role,
    ) -> Result<Self, Error> {
        let mut feed = Feed::start(server, table);
        let key = feed.greeting().await?;
        let keeper = Keeper::new(home, server, key, table, role)?;
        feed.subscribe(0, keeper.token());
        let history = feed.history(games).await?;
        let mut session = Self::begin(feed, keeper, games, history)?;
        while !session.feed.is_live() {
            let step = timeout(SILENCE, session.step()).await;
            step.unwrap_or_else(|_| Err(session.feed.silent()))?;
            if session.lost_at.is_some_and(|at| at.elapsed() > PATIENCE) {
                return Err(session.feed.silent());
            }
        }
        Ok(session)
    }

    /// The next update. It is cancel-safe.
    pub async fn next(&mut self) -> Result<Update, Error> {
        loop {
            if let Some(update) = self.updates.pop_front() {
                return Ok(update);
            }
            self.step().await?;
        }
    }

    /// The next update, if one has already arrived and been checked.
    pub fn try_next(&mut self) -> Option<Update> {
        self.updates.pop_front()
    }

    /// Waits for the answer to something that was sent, and gives its entry's number if it made
    /// one. All other updates stay for [`Self::next`]. It gives up on a server that stays away.
    pub async fn answer(&mut self, id: InputId) -> Result<Option<u64>, Error> {
        let (asked, mut searched) = (Instant::now(), 0);
        loop {
            let is_it = |update: &_| matches!(update, Update::Answer { id: of, .. } if *of == id);
            let found = self.updates.iter().skip(searched).position(is_it);
            if let Some(Update::Answer { result, .. }) =
                found.and_then(|index| self.updates.remove(searched + index))
            {
                return Ok(result?);
            }
            searched = self.updates.len();
            let limit = self.lost_at.map_or(asked + SILENCE, |at| at.max(asked) + PATIENCE);
            let step = tokio::time::timeout_at(limit.min(asked + 2 * SILENCE), self.step()).await;
            step.map_err(|_| Error::Unconfirmed { server: self.server().clone() })??;
        }
    }

    /// Gets and keeps a receipt for all that was seen, and leaves on purpose. A live table whose
    /// players all vanish without this is paused.
    pub async fn close(mut self) -> Result<(), Error> {
        let alive = self.failure.is_none();
        let covered = if alive { self.fetch_receipt().await } else { Ok(()) };
        let kept =
            covered.and_then(|()| if alive { self.keeper.save(&self.story) } else { Ok(()) });
        self.feed.close().await;
        kept
    }

    pub fn about(&self) -> &About {
        &self.about
    }

    /// The table as it stands after the last entry received, which may not have been yielded yet.
    pub fn view(&self) -> &View {
        &self.view
    }

    /// The chat and the posts that this viewer may read, oldest first.
    pub fn chat(&self) -> impl DoubleEndedIterator<Item = &ChatMessage> {
        self.chat.values()
    }

    /// The record so far, with the secrets that this viewer may see.
    pub fn records(&self) -> &[Record] {
        &self.story.records
    }

    /// The server's latest receipt.
    pub fn receipt(&self) -> Option<Receipt> {
        self.keeper.receipt()
    }

    /// The server's clock, in milliseconds since 1970. Deadlines are in its terms.
    pub fn now(&self) -> u64 {
        self.feed.now()
    }

    pub fn is_connected(&self) -> bool {
        self.lost_at.is_none()
    }

    pub fn server(&self) -> &ServerUrl {
        self.feed.server()
    }

    pub fn server_key(&self) -> PublicKey {
        self.story.state().charter().server_key
    }

    /// The link to give to other people, at the server's public address if it has one.
    pub fn invite_link(&self) -> Link {
        Link::invite(self.feed.public_url(), self.about.table)
    }

    /// The link that moves this seat, or the host's role, to another device. A spectator has none.
    pub fn private_link(&self) -> Option<Link> {
        let credentials = self.view.you.as_ref().and(self.keeper.credentials());
        credentials.map(|_| Link { credentials, ..self.invite_link() })
    }

    /// What the game's bot would play, if the table is waiting on this seat. For a game that is
    /// not known here, it is any legal move.
    pub fn suggest(&self, bot: &mut Bot) -> Option<Move> {
        let you = self.view.you.as_ref().filter(|you| you.your_move)?;
        match self.story.state().rules() {
            Some(_) => self.story.state().bot_move(you.seat?, bot),
            None => bot.any_move(you.question.as_ref()?),
        }
    }

    /// The record so far as a transcript, with the secrets that this viewer may see.
    pub async fn transcript(&mut self) -> Result<String, Error> {
        self.fetch_receipt().await?;
        let written = self.story.transcript(&self.games, self.receipt().as_ref());
        written.map_err(|mismatch| self.accuse(mismatch))
    }

    pub(crate) fn story(&self) -> &Story {
        &self.story
    }

    async fn fetch_receipt(&mut self) -> Result<(), Error> {
        let wanted = self.story.state().seq();
        let covers = move |receipt: Receipt| receipt.seq >= wanted;
        if !self.feed.is_live() || self.receipt().is_some_and(covers) {
            return Ok(());
        }
        self.feed.send(ClientMessage::Receipt);
        let fetched = timeout(RECEIPT_TIME, async {
            while self.is_connected() && !self.receipt().is_some_and(covers) {
                self.step().await?;
            }
            Ok(())
        });
        fetched.await.unwrap_or(Ok(()))
    }

    /// Waits for one thing to happen. All the work comes after the wait, so it is cancel-safe.
    async fn step(&mut self) -> Result<(), Error> {
        if let Some(failure) = &self.failure {
            return Err(failure.clone());
        }
        let due = [self.keeper.save_at(), self.outbox.retry_at()].into_iter().flatten().min();
        let heard = tokio::select! {
            heard = self.feed.hear() => heard,
            () = sleep_until(due.unwrap_or_else(Instant::now)), if due.is_some() => Heard::Nothing,
        };
        let stepped = self.apply(heard).and_then(|()| self.settle());
        stepped.inspect_err(|error| self.failure = Some(error.clone()))
    }
}
