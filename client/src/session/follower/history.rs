//! Reading a table's history for the first time. A long one is checked as it comes and copied to
//! the home, and is then asked for only from where that copy ends.

use rollbook_protocol::game::Games;
use rollbook_protocol::record::{Mismatch, Record};
use rollbook_protocol::view::{About, View};
use rollbook_protocol::{Hash, Token};

use super::check::changes_entitlement;
use super::receipts::Receipts;
use crate::Error;
use crate::session::subscription::{Heard, History, Subscription, Viewer};
use crate::story::Story;

/// How a table stands by the server's word. None of it has been checked.
pub(crate) struct Glance {
    pub about: About,
    pub view: View,
    pub now: u64,
}

/// How a session is opened.
#[derive(Clone, Copy, Default)]
pub(crate) struct Manner<'a> {
    /// See [`Session::look`](crate::Session::look).
    pub is_looking: bool,
    /// It gives no share, though its member is a witness.
    pub withholds_shares: bool,
    /// Of a long table, the session holds and yields only the latest entries.
    pub forgets: bool,
    /// It is given a glance at a long table, before that is checked.
    pub on_glance: Option<&'a (dyn Fn(&Glance) + Sync)>,
    /// It is told how many of a long table's entries are checked, and how many there are.
    pub on_progress: Option<&'a (dyn Fn(u64, u64) + Sync)>,
}

impl Manner<'_> {
    pub const ACT: Self = Self {
        is_looking: false,
        withholds_shares: false,
        forgets: false,
        on_glance: None,
        on_progress: None,
    };
    pub const LOOK: Self = Self { is_looking: true, ..Self::ACT };
    pub const BRIEF_ACT: Self = Self { forgets: true, ..Self::ACT };
    pub const BRIEF_LOOK: Self = Self { forgets: true, ..Self::LOOK };
}

pub(super) struct Checked {
    pub story: Story,
    /// Its last part.
    pub history: History,
    /// The last entry that a glance spoke of.
    pub glanced: Option<u64>,
}

/// Why a reading stopped short.
enum Stop {
    /// The copy is not of this history, or lacks secrets that are now due.
    Stale,
    Wrong(Mismatch, Box<History>),
}

pub(super) struct Reader<'a> {
    pub subscription: &'a mut Subscription,
    pub receipts: &'a mut Receipts,
    pub games: &'a Games,
    pub viewer: Viewer,
    /// Whose copy serves.
    pub owner: Option<Token>,
    pub manner: Manner<'a>,
}

#[derive(Default)]
struct Progress {
    story: Option<Story>,
    is_long: bool,
    glanced: Option<u64>,
    /// Where the copy ended, unless the viewer's entitlement has changed since.
    checkpoint: Option<(u64, Hash)>,
}

impl Reader<'_> {
    pub async fn read(mut self) -> Result<Checked, Error> {
        let mut progress = Progress::default();
        if let Some(copy) = self.receipts.files.copy(self.owner) {
            self.glance(&mut progress).await;
            progress.story = Story::recall(self.games, copy, self.manner.forgets);
        }
        progress.checkpoint =
            progress.story.as_ref().map(|it| (it.state().seq(), it.state().head()));
        let mut read = self.read_on(&mut progress).await?;
        // The fault may be the copy's, so only the whole history can accuse the server.
        let is_resumed = |stop: &Stop| matches!(stop, Stop::Stale) || progress.checkpoint.is_some();
        if read.as_ref().is_err_and(is_resumed) {
            progress.story = None;
            let doubt = std::mem::replace(&mut read, self.read_on(&mut progress).await?);
            let ledger = progress.story.as_ref().map(|story| story.replica.ledger());
            let was_sound = |(seq, hash)| ledger.is_some_and(|it| it.hash(seq) == Some(hash));
            if read.is_ok()
                && matches!(doubt, Err(Stop::Wrong(..)))
                && progress.checkpoint.is_some_and(was_sound)
            {
                read = doubt;
            }
        }
        match (read, progress.story) {
            (Ok(history), Some(mut story)) => {
                story.copy.iter_mut().for_each(|copy| copy.release());
                Ok(Checked { story, history, glanced: progress.glanced })
            }
            (Err(Stop::Wrong(mismatch, history)), story) => {
                let held = story.filter(|_| progress.is_long).map(|story| story.evidence());
                Err(history.accuse(self.receipts, mismatch, &held.unwrap_or_default()))
            }
            _ => Err(self.subscription.silent()),
        }
    }

    /// Reads from where the story ends to where the table does.
    async fn read_on(&mut self, progress: &mut Progress) -> Result<Result<History, Stop>, Error> {
        let from = progress.story.as_ref().map_or(0, |story| story.length() as u64);
        self.subscription.subscribe(from, self.viewer);
        loop {
            if let (Some(tell), Some(last)) = (self.manner.on_progress, progress.glanced) {
                let checked = progress.story.as_ref().map_or(0, |story| story.length() as u64);
                tell(checked, checked.max(last.saturating_add(1)));
            }
            let part = self.subscription.history(self.games).await?;
            let is_last = self.subscription.is_live();
            if part.from != from {
                return Ok(Err(Stop::Stale));
            }
            if !is_last {
                self.glance(progress).await;
            }
            match self.take(&part, is_last, progress) {
                Ok(true) if is_last => return Ok(Ok(part)),
                Ok(true) => {}
                Ok(false) => return Ok(Err(Stop::Stale)),
                Err(mismatch) => return Ok(Err(Stop::Wrong(mismatch, Box::new(part)))),
            }
        }
    }

    /// Checks a part of the history. False if all that came before it must be read again.
    fn take(
        &mut self,
        part: &History,
        is_last: bool,
        progress: &mut Progress,
    ) -> Result<bool, Mismatch> {
        let story = match &mut progress.story {
            Some(story) => story,
            empty => {
                let story = empty.insert(Story::new(self.games, part.first_record()?)?);
                if progress.is_long && story.state().rules().is_some() {
                    story.copy = self.receipts.files.new_copy(self.owner);
                }
                story
            }
        };
        for delivered in &part.entries {
            let record: &Record = &delivered.record;
            if progress.checkpoint.is_some_and(|(seq, _)| record.seq > seq)
                && changes_entitlement(story.state(), self.viewer, record)
            {
                progress.checkpoint = None;
                if part.from > 0 {
                    return Ok(false);
                }
            }
            story.accept(record, delivered.told.as_ref())?;
        }
        if is_last {
            part.check(story, self.receipts)?;
        }
        story.store(self.manner.forgets);
        Ok(true)
    }

    /// Notes that the table is long. A glance is a courtesy, so one that fails is let go.
    async fn glance(&mut self, progress: &mut Progress) {
        let is_wanted = self.manner.on_glance.is_some() || self.manner.on_progress.is_some();
        if std::mem::replace(&mut progress.is_long, true) || !is_wanted {
            return;
        }
        let mut beside = Subscription::beside(self.subscription);
        let viewer = Viewer { is_looking: true, ..self.viewer };
        let heard = async {
            beside.greeting().await?;
            beside.subscribe(None, viewer);
            loop {
                if let Heard::History(history) = beside.hear_soon().await? {
                    return Ok::<_, Error>(*history);
                }
            }
        };
        if let Ok(History { mut about, view: Some(view), .. }) = heard.await {
            about.table = self.receipts.files.table;
            progress.glanced = Some(view.table.seq);
            let glance = Glance { about, view, now: beside.now() };
            self.manner.on_glance.iter().for_each(|tell| tell(&glance));
        }
        beside.close().await;
    }
}
