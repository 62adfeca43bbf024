//! Checking what the server sends, and turning it into updates.

use rollbook_protocol::game::Games;
use rollbook_protocol::record::{Event, Mismatch, Record};
use rollbook_protocol::table::State;
use rollbook_protocol::text;
use rollbook_protocol::view::{Phase, View};
use rollbook_protocol::wire::{Channel, ChatMessage, Delivered};
use tokio::time::Instant;

use super::receipts::{Receipts, shortened};
use super::{Follower, Update};
use crate::Error;
use crate::session::subscription::{Heard, History, Reply, Subscription, Viewer};
use crate::story::Story;

fn accept(story: &mut Story, delivered: &Delivered) -> Result<(), Mismatch> {
    story.accept(&delivered.record, delivered.told.as_ref())
}

/// Whether this entry changes which earlier secrets the viewer may see. A game can make sense of a
/// secret only after those before it, so the story must then be read from the start.
pub(super) fn changes_entitlement(state: &State, viewer: Viewer, record: &Record) -> bool {
    let me = || viewer.member(state);
    let changes = |event: &Event| match *event {
        Event::Ended { .. } => true,
        Event::Substituted { incoming, outgoing, .. } => {
            me() == Some(incoming) || me() == Some(outgoing)
        }
        Event::HostChanged { host } => me() == Some(host) || me() == Some(state.host()),
        _ => false,
    };
    record.entry().is_ok_and(|entry| entry.events.iter().any(changes))
}

impl History {
    pub(super) fn first_record(&self) -> Result<&Record, Mismatch> {
        let first = self.entries.first().map(|first| &first.record);
        first.ok_or(Mismatch { seq: 0, what: "it is missing".into() })
    }

    fn story(&self, games: &Games) -> Result<Story, Mismatch> {
        let mut story = Story::new(games, self.first_record()?)?;
        self.entries.iter().try_for_each(|delivered| accept(&mut story, delivered))?;
        Ok(story)
    }

    /// `story` has taken in the entries.
    pub(super) fn check(&self, story: &Story, kept: &mut Receipts) -> Result<(), Mismatch> {
        let seq = story.state().seq();
        let wrong = |seq, what: &str| Err(Mismatch { seq, what: what.into() });
        if self.last < seq {
            return Err(shortened(seq, self.last));
        }
        kept.check_history(story)?;
        if self.last > seq {
            return wrong(seq + 1, "the server says that it exists, but left it out");
        }
        if self.receipts.is_empty() {
            return wrong(seq, "the server gave no receipt for it");
        }
        let charter = story.state().charter();
        if (&self.about.game, self.about.rules) != (&charter.game, charter.rules) {
            return wrong(0, "it opens another game than the server said");
        }
        self.receipts.iter().try_for_each(|&receipt| kept.note(story, receipt))
    }

    pub(super) fn accuse(&self, kept: &Receipts, mismatch: Mismatch, held: &[Record]) -> Error {
        let offered: Vec<&Record> = self.entries.iter().map(|entry| &entry.record).collect();
        kept.accuse(mismatch, held, &offered, &self.receipts)
    }
}

impl Follower {
    pub(super) fn begin(
        subscription: Subscription,
        mut receipts: Receipts,
        games: &Games,
        story: Story,
        history: History,
    ) -> Result<Self, Error> {
        let view = story.replica.view(None);
        let view = view.map_err(|wrong| history.accuse(&receipts, wrong, &story.evidence()))?;
        receipts.save(&story)?;
        let own = story.state().rules().map(|_| story.state().about());
        let mut follower = Self {
            about: own.unwrap_or_else(|| history.about.clone()),
            updates: story.entries(0, false).map(Update::Entry).collect(),
            games: games.clone(),
            viewer: subscription.viewer(),
            chat: Default::default(),
            early_posts: Vec::new(),
            replies: Vec::new(),
            lost_at: None,
            over: false,
            failure: None,
            subscription,
            receipts,
            story,
            view,
        };
        follower.about.table = follower.story.state().charter().table;
        follower.take_the_rest(history)?;
        Ok(follower)
    }

    pub(super) fn apply(&mut self, heard: Heard) -> Result<(), Error> {
        match heard {
            Heard::Nothing => {}
            Heard::Answer(id, answer) => self.replies.push(Reply::Answer(id, answer)),
            Heard::Connected(_) => {
                let is_same = self.viewer == self.subscription.viewer();
                let from = if is_same { self.story.state().seq() + 1 } else { 0 };
                self.subscription.subscribe(from, self.viewer);
            }
            Heard::History(history) => self.take_history(*history)?,
            Heard::Entry(delivered) => self.take_entry(*delivered)?,
            Heard::View(view) => self.show(Some(*view))?,
            Heard::Chat(message) => self.take_chat(message)?,
            Heard::Receipt(receipt) => {
                let noted = self.receipts.note(&self.story, receipt);
                noted.map_err(|wrong| {
                    self.receipts.accuse(wrong, &self.story.evidence(), &[], &[receipt])
                })?;
            }
            Heard::Failed(error) => self.lose(error)?,
        }
        Ok(())
    }

    /// Does whatever has become due.
    pub(in crate::session) fn settle(&mut self) -> Result<(), Error> {
        let state = self.story.state();
        let is_whole = self.receipt().is_some_and(|receipt| receipt.seq == state.seq());
        let ends = !self.over && state.outcome().is_some() && is_whole;
        if ends || self.receipts.save_at().is_some_and(|at| at <= Instant::now()) {
            self.receipts.save(&self.story)?;
        }
        if ends {
            self.over = true;
            self.updates.push_back(Update::Over);
        }
        Ok(())
    }

    pub(in crate::session) fn accuse(&self, mismatch: Mismatch) -> Error {
        self.receipts.accuse(mismatch, &self.story.evidence(), &[], &[])
    }

    fn lose(&mut self, error: Error) -> Result<(), Error> {
        let why = self.subscription.recover(error)?;
        self.replies.push(Reply::Cut);
        if self.lost_at.is_none() {
            self.lost_at = Some(Instant::now());
            self.updates.push_back(Update::Lost { why: text::one_line(&why) });
        }
        Ok(())
    }

    fn changes_entitlement(&self, record: &Record) -> bool {
        changes_entitlement(self.story.state(), self.viewer, record)
    }

    fn take_entry(&mut self, mut delivered: Delivered) -> Result<(), Error> {
        if self.changes_entitlement(&delivered.record) {
            self.subscription.subscribe(0, self.viewer);
            return Ok(());
        }
        // Entries that are sent together with such a change come with its secrets already.
        let state = self.story.state();
        if let (Phase::Playing, Ok(entry)) = (state.phase(), delivered.record.entry()) {
            let lens = state.lens(self.member());
            delivered.record = delivered.record.through(&lens, &entry);
        }
        let (record, next) = (&delivered.record, self.story.length());
        accept(&mut self.story, &delivered).map_err(|mismatch| {
            self.receipts.accuse(mismatch, &self.story.evidence(), &[record], &[])
        })?;
        self.updates.extend(self.story.entries(next, true).map(Update::Entry));
        self.take_early_posts()?;
        self.show(None)
    }

    fn take_history(&mut self, history: History) -> Result<(), Error> {
        let next = self.story.length();
        if history.from > 0 && history.entries.iter().any(|e| self.changes_entitlement(&e.record)) {
            self.subscription.subscribe(0, self.viewer);
            return Ok(());
        }
        let taken = if history.from == 0 { self.retell(&history) } else { self.extend(&history) };
        taken
            .map_err(|mismatch| history.accuse(&self.receipts, mismatch, &self.story.evidence()))?;
        let was_lost = self.lost_at.take().is_some();
        if was_lost {
            self.updates.push_back(Update::Back);
        }
        if history.from == 0 {
            self.updates
                .push_back(Update::Retold(self.story.entries(0, false).take(next).collect()));
        }
        self.updates.extend(self.story.entries(next, !was_lost).map(Update::Entry));
        self.take_the_rest(history)
    }

    fn extend(&mut self, history: &History) -> Result<(), Mismatch> {
        history.entries.iter().try_for_each(|delivered| accept(&mut self.story, delivered))?;
        history.check(&self.story, &mut self.receipts)
    }

    fn retell(&mut self, history: &History) -> Result<(), Mismatch> {
        let story = history.story(&self.games)?;
        for held in self.records() {
            match story.replica.ledger().hash(held.seq) {
                Some(hash) if hash == held.hash => {}
                Some(hash) => {
                    let what = format!("its hash was {} before, and is now {hash}", held.hash);
                    return Err(Mismatch { seq: held.seq, what });
                }
                None => return Err(shortened(held.seq, story.state().seq())),
            }
        }
        history.check(&story, &mut self.receipts)?;
        self.story = story;
        Ok(())
    }

    fn take_the_rest(&mut self, history: History) -> Result<(), Error> {
        self.take_early_posts()?;
        history.chat.into_iter().try_for_each(|message| self.take_chat(message))?;
        self.show(history.view)
    }

    /// The view is this client's own work if it knows the game, and otherwise the server's.
    pub(super) fn show(&mut self, from_server: Option<View>) -> Result<(), Error> {
        let state = self.story.state();
        self.view = match (state.rules(), from_server) {
            (Some(_), _) => {
                let view = self.story.replica.view(self.member());
                view.map_err(|mismatch| self.accuse(mismatch))?
            }
            (None, Some(view)) if view.table.seq == state.seq() => view,
            (None, _) => return Ok(()),
        };
        self.updates.push_back(Update::View);
        Ok(())
    }

    fn take_early_posts(&mut self) -> Result<(), Error> {
        std::mem::take(&mut self.early_posts).into_iter().try_for_each(|post| self.take_chat(post))
    }

    fn take_chat(&mut self, mut message: ChatMessage) -> Result<(), Error> {
        if matches!(message.channel, Channel::Post(seq) if seq > self.story.state().seq()) {
            self.early_posts.push(message);
            return Ok(());
        }
        self.story.check_post(&message).map_err(|mismatch| self.accuse(mismatch))?;
        message.text = message.text.as_deref().map(text::paragraphs);
        if self.chat.insert(message.cursor, message.clone()).as_ref() != Some(&message) {
            self.updates.push_back(Update::Chat(message));
        }
        Ok(())
    }
}
