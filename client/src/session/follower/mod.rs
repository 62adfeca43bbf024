//! Following a table: its record, checked as it comes, and one viewer's view of it.

mod check;
mod history;
mod receipts;
mod update;

use std::collections::{BTreeMap, VecDeque};
use std::time::Duration;

use rollbook_protocol::game::Games;
use rollbook_protocol::record::{Receipt, Record};
use rollbook_protocol::replica::Replica;
use rollbook_protocol::table::State;
use rollbook_protocol::view::{About, View};
use rollbook_protocol::wire::{ChatMessage, ClientMessage};
use rollbook_protocol::{InputId, MemberId, TableCode, Token, transcript};
use tokio::time::{Instant, sleep_until, timeout};

use self::history::{Checked, Reader};
pub(crate) use self::history::{Glance, Manner};
use self::receipts::Receipts;
pub use self::update::Update;
use super::subscription::{Heard, Reply, Subscription, Viewer};
use crate::connection::SILENCE;
use crate::home::TableFiles;
use crate::story::Story;
use crate::{Error, Home, Link, ServerUrl};

/// How long an answer, or a first history, is awaited from a lost server.
pub(super) const PATIENCE: Duration = Duration::from_secs(10);
const RECEIPT_TIME: Duration = Duration::from_secs(2);

/// One table, followed and checked. It sends no input: any number of [`Seat`](crate::Seat)s can
/// act beside it. After an error it is dead, and gives the same error again.
pub struct Follower {
    pub(super) subscription: Subscription,
    pub(super) story: Story,
    pub(super) updates: VecDeque<Update>,
    /// What the server said of requests on this connection, for the seat that made them.
    pub(super) replies: Vec<Reply>,
    pub(super) lost_at: Option<Instant>,
    pub(super) failure: Option<Error>,
    viewer: Viewer,
    receipts: Receipts,
    games: Games,
    about: About,
    view: View,
    chat: BTreeMap<u64, ChatMessage>,
    /// Posts that came before their entries.
    early_posts: Vec<ChatMessage>,
    over: bool,
}

impl Follower {
    /// Follows as a spectator. The whole history is checked, and is what [`Self::next`] yields
    /// first.
    pub async fn open(
        home: &Home,
        games: &Games,
        server: &ServerUrl,
        table: TableCode,
    ) -> Result<Self, Error> {
        let (subscription, files) = Self::greet(home, server, table).await?;
        let mut follower =
            Self::read_history(subscription, files, games, Viewer::default(), None, Manner::ACT)
                .await?;
        follower.settle()?;
        follower.catch_up().await?;
        Ok(follower)
    }

    /// Connects to a server with the pinned key.
    pub(super) async fn greet(
        home: &Home,
        server: &ServerUrl,
        table: TableCode,
    ) -> Result<(Subscription, TableFiles), Error> {
        let mut subscription = Subscription::start(server, table);
        let key = subscription.greeting().await?;
        Ok((subscription, TableFiles::open(home, server, key, table)?))
    }

    /// `owner` is the viewer's token, if that is one that they will come back with.
    pub(super) async fn read_history(
        mut subscription: Subscription,
        files: TableFiles,
        games: &Games,
        viewer: Viewer,
        owner: Option<Token>,
        manner: Manner<'_>,
    ) -> Result<Self, Error> {
        let mut receipts = Receipts::read(files)?;
        let reader = Reader {
            subscription: &mut subscription,
            receipts: &mut receipts,
            games,
            viewer,
            owner,
            manner,
        };
        let Checked { story, history, glanced } = reader.read().await?;
        let mut follower = Self::begin(subscription, receipts, games, story, history)?;
        // The glance may be a little ahead of the history.
        let reached = timeout(RECEIPT_TIME, async {
            while Some(follower.story.state().seq()) < glanced {
                follower.step().await?;
            }
            Ok::<_, Error>(())
        });
        reached.await.unwrap_or(Ok(()))?;
        Ok(follower)
    }

    /// Waits for a subscription that was begun afresh.
    pub(super) async fn catch_up(&mut self) -> Result<(), Error> {
        while !self.subscription.is_live() {
            let step = timeout(SILENCE, self.step()).await;
            step.unwrap_or_else(|_| Err(self.subscription.silent()))?;
            if self.lost_at.is_some_and(|at| at.elapsed() > PATIENCE) {
                return Err(self.subscription.silent());
            }
        }
        Ok(())
    }

    /// The next update. It is cancel-safe.
    pub async fn next(&mut self) -> Result<Update, Error> {
        loop {
            if let Some(update) = self.updates.pop_front() {
                return Ok(update);
            }
            self.replies.clear();
            self.step().await?;
        }
    }

    /// Gets and keeps a receipt for all that was seen, and leaves on purpose.
    pub async fn close(mut self) -> Result<(), Error> {
        let kept = match self.failure {
            None => self.fetch_receipt().await.and_then(|()| self.receipts.save(&self.story)),
            Some(_) => Ok(()),
        };
        self.subscription.close().await;
        kept
    }

    pub fn about(&self) -> &About {
        &self.about
    }

    pub fn view(&self) -> &View {
        &self.view
    }

    /// As far as its viewer may see.
    pub fn state(&self) -> &State {
        self.story.state()
    }

    pub fn has_input(&self, id: &InputId) -> bool {
        self.story.replica.ledger().seq_of(id).is_some()
    }

    pub fn chat(&self) -> impl DoubleEndedIterator<Item = &ChatMessage> {
        self.chat.values()
    }

    pub fn records(&self) -> &[Record] {
        &self.story.records
    }

    pub fn receipt(&self) -> Option<Receipt> {
        self.receipts.latest()
    }

    /// The server's clock.
    pub fn now(&self) -> u64 {
        self.subscription.now()
    }

    pub fn invite_link(&self) -> Link {
        Link::invite(self.subscription.public_url(), self.about.table)
    }

    pub async fn transcript(&mut self) -> Result<String, Error> {
        self.fetch_receipt().await?;
        let written = self.story.transcript(&self.games, self.receipt().as_ref());
        written.map_err(|mismatch| self.accuse(mismatch))
    }

    /// The same a piece at a time, for a story that may not all be in memory.
    pub(super) async fn write_transcript<E: From<Error>>(
        &mut self,
        mut write: impl FnMut(&str) -> Result<(), E>,
    ) -> Result<(), E> {
        self.fetch_receipt().await?;
        if self.story.state().rules().is_none() {
            return write(&self.transcript().await?);
        }
        let mut records = self.story.every_record();
        let Some(first) = records.next().transpose()? else { return Ok(()) };
        let replica = Replica::new(&self.games, &first).map_err(|wrong| self.accuse(wrong))?;
        let mut writer = transcript::Writer::new(replica.trusting());
        for record in [Ok(first)].into_iter().chain(records) {
            write(&writer.lines(&*record?).map_err(|wrong| self.accuse(wrong))?)?;
        }
        self.receipt().map_or(Ok(()), |receipt| write(&transcript::Writer::last_line(receipt)))
    }

    pub(super) fn files(&self) -> &TableFiles {
        &self.receipts.files
    }

    /// Whether the record and the view are the table's latest, so that an input can be signed.
    pub(super) fn is_current(&self) -> bool {
        self.subscription.is_live() && self.view.table.seq == self.story.state().seq()
    }

    /// Another viewer has other secrets, so the table is read again from the start.
    pub(super) fn view_as(&mut self, viewer: Viewer) -> Result<(), Error> {
        if std::mem::replace(&mut self.viewer, viewer) != viewer {
            self.show(None)?;
        }
        if self.subscription.is_live() && self.subscription.viewer() != viewer {
            self.subscription.subscribe(0, viewer);
        }
        Ok(())
    }

    fn member(&self) -> Option<MemberId> {
        self.viewer.member(self.story.state())
    }

    async fn fetch_receipt(&mut self) -> Result<(), Error> {
        let wanted = self.story.state().seq();
        let covers = move |receipt: Receipt| receipt.seq >= wanted;
        if !self.subscription.is_live() || self.receipt().is_some_and(covers) {
            return Ok(());
        }
        self.subscription.send(ClientMessage::Receipt);
        let fetched = timeout(RECEIPT_TIME, async {
            while self.lost_at.is_none() && !self.receipt().is_some_and(covers) {
                self.step().await?;
            }
            Ok(())
        });
        fetched.await.unwrap_or(Ok(()))
    }

    /// Waits for one thing to happen, but not past `until`, and takes it in. All the work comes
    /// after the wait, so it is cancel-safe.
    pub(super) async fn hear(&mut self, until: Option<Instant>) -> Result<(), Error> {
        if let Some(failure) = &self.failure {
            return Err(failure.clone());
        }
        let due = [self.receipts.save_at(), until].into_iter().flatten().min();
        let heard = tokio::select! {
            heard = self.subscription.hear() => heard,
            () = sleep_until(due.unwrap_or_else(Instant::now)), if due.is_some() => Heard::Nothing,
        };
        self.apply(heard).inspect_err(|error| self.failure = Some(error.clone()))
    }

    pub(super) async fn step(&mut self) -> Result<(), Error> {
        self.hear(None).await?;
        self.settle().inspect_err(|error| self.failure = Some(error.clone()))
    }
}
