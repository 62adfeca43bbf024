//! One task for each table. It follows the table once, acts for all its bridged people, and tells
//! them and the channel what has happened.

mod clock;
mod deputies;
mod errands;
mod kept;
mod moves;
mod opening;
mod private;
mod public;
mod untold;
mod witness;

use std::cell::{Ref, RefCell};
use std::collections::{BTreeSet, HashMap, VecDeque};
use std::rc::Rc;
use std::time::Duration;

use futures_util::FutureExt;
use rollbook_client::{Error, Follower, Role, Seat, Update};
use rollbook_protocol::view::{Phase, TableView};
use rollbook_protocol::wire::ChatMessage;
use rollbook_protocol::{MemberId, TableCode, text};
use tokio::sync::{mpsc, oneshot, watch};
use tokio::task::{JoinHandle, JoinSet, spawn_local};
use tokio::time::{Instant, sleep};

use self::kept::Privately;
pub(crate) use self::kept::{Errand, Kept};
use crate::chat::{Delivery, Message, Sender, To};
use crate::context::{Context, may_pass};

const TICK: Duration = Duration::from_millis(200);
/// After the server or the chat has failed to take something.
const RETRY: Duration = Duration::from_secs(1);

pub(crate) struct Shared {
    pub context: Context,
    pub sender: Sender,
    /// To the chat.
    pub is_connected: watch::Receiver<bool>,
}

/// Where the answer to a request goes, if its asker is still waiting.
pub(crate) type Answer = Option<oneshot::Sender<Message>>;

/// It ends when this is dropped.
pub(crate) struct Task(JoinHandle<()>);

impl Task {
    pub fn spawn(work: impl Future<Output = ()> + 'static) -> Self {
        Self(spawn_local(work))
    }
}

impl Drop for Task {
    fn drop(&mut self) {
        self.0.abort();
    }
}

/// The first word as it is compared, and the rest as it was typed.
pub(crate) fn first_word(typed: &str) -> (String, &str) {
    let (first, rest) = typed.trim().split_once(char::is_whitespace).unwrap_or((typed, ""));
    (text::fold(first).trim_matches(['.', '!', '?', ',', ':', '/']).into(), rest.trim())
}

/// What the desk knows of a table without asking it.
pub(crate) struct Glance {
    pub title: String,
    pub phase: Phase,
    pub prompt: Option<u32>,
    pub thread: Option<String>,
    /// Accounts.
    pub present: BTreeSet<String>,
    pub awaited: BTreeSet<String>,
    /// They have been asked to confirm something.
    pub doubting: BTreeSet<String>,
    /// What each account could type when it last looked, and what a trusted one could.
    pub lines: HashMap<String, Vec<String>>,
    pub host_lines: Vec<String>,
}

pub(crate) struct Handle {
    pub code: TableCode,
    pub channel: String,
    glance: Rc<RefCell<Glance>>,
    notes: mpsc::UnboundedSender<Note>,
}

/// A delivery of `None` did not happen.
enum Note {
    Errand(Errand, Answer),
    Public(Option<Delivery>),
    Private { account: String, told: Privately, delivery: Option<Delivery> },
    Whisper { account: String, message: ChatMessage },
}

impl Handle {
    /// `answer` hears whether a new table could be made.
    pub fn start(
        shared: &Rc<Shared>,
        kept: Kept,
        answer: Answer,
        running: &mut JoinSet<Result<(), Error>>,
    ) -> Self {
        let glance = Rc::new(RefCell::new(Glance {
            title: kept.setup.settings.game.clone(),
            phase: if kept.told.prompt.is_some() { Phase::Playing } else { Phase::Lobby },
            prompt: None,
            thread: kept.marks.thread.clone(),
            present: kept.people.keys().cloned().collect(),
            awaited: BTreeSet::new(),
            doubting: BTreeSet::new(),
            lines: HashMap::new(),
            host_lines: Vec::new(),
        }));
        let (notes, inbox) = mpsc::unbounded_channel();
        let handle = Self { code: kept.code, channel: kept.channel.clone(), glance, notes };
        let ends = (handle.glance.clone(), handle.notes.clone());
        running.spawn_local(opening::run(shared.clone(), kept, answer, ends, inbox));
        handle
    }

    pub fn glance(&self) -> Ref<'_, Glance> {
        self.glance.borrow()
    }

    pub fn pass(&self, errand: Errand, answer: Answer) {
        self.notes.send(Note::Errand(errand, answer)).ok();
    }

    pub fn is_running(&self) -> bool {
        !self.notes.is_closed()
    }
}

struct Table {
    shared: Rc<Shared>,
    kept: Kept,
    is_unsaved: bool,
    follower: Follower,
    is_lost: bool,
    glance: Rc<RefCell<Glance>>,
    notes: mpsc::UnboundedSender<Note>,
    jobs: VecDeque<errands::Job>,
    /// What each account has been asked to confirm.
    doubts: HashMap<String, moves::Doubt>,
    /// Every word that anybody here has been offered, or told is not to be had yet.
    verbs_seen: BTreeSet<String>,
    untold: untold::Untold,
    public: public::Public,
    private: HashMap<String, private::Attendant>,
    clock: clock::Clock,
}

impl Table {
    /// Until the table's end has been told.
    async fn serve(&mut self, inbox: &mut mpsc::UnboundedReceiver<Note>) -> Result<(), Error> {
        let mut rests_until = Instant::now();
        loop {
            while let Ok(note) = inbox.try_recv() {
                self.take_note(note);
            }
            self.catch_up()?;
            if self.is_lost || Instant::now() < rests_until {
                self.apologise()?;
            } else if let Err(error) = self.work().await {
                if !may_pass(&error) && !matches!(error, Error::Refused(_)) {
                    return Err(error);
                }
                tracing::warn!(table = %self.kept.code, "{error}");
                rests_until = Instant::now() + RETRY;
            }
            self.save()?;
            if self.is_told_to_the_end() && self.jobs.is_empty() {
                return Ok(());
            }
            tokio::select! {
                update = self.follower.next() => self.take_update(update?)?,
                Some(note) = inbox.recv() => self.take_note(note),
                () = sleep(TICK) => {}
            }
        }
    }

    async fn work(&mut self) -> Result<(), Error> {
        self.mind_clock().await?;
        self.run_errands().await?;
        self.tell_people().await?;
        self.tell_channel().await
    }

    fn save(&mut self) -> Result<(), Error> {
        match std::mem::take(&mut self.is_unsaved) {
            true => self.kept.save(&self.shared.context),
            false => Ok(()),
        }
    }

    /// Takes in what has come meanwhile. Acting and looking both make the follower read on.
    fn catch_up(&mut self) -> Result<(), Error> {
        while let Some(update) = self.follower.next().now_or_never() {
            self.take_update(update?)?;
        }
        Ok(())
    }

    fn take_update(&mut self, update: Update) -> Result<(), Error> {
        match update {
            Update::Entry(entry) => self.untold.take(&self.follower, &entry, &self.kept.told),
            Update::View => self.update_glance(),
            Update::Lost { why } => {
                tracing::warn!(table = %self.kept.code, "The server is out of reach: {why}");
                self.is_lost = true;
            }
            Update::Back => self.is_lost = false,
            _ => {}
        }
        Ok(())
    }

    fn take_note(&mut self, note: Note) {
        match note {
            Note::Errand(errand, answer) => self.jobs.push_back(errands::Job::new(errand, answer)),
            Note::Public(delivery) => self.note_public(delivery),
            Note::Private { account, told, delivery } => {
                self.note_private(&account, told, delivery)
            }
            Note::Whisper { account, message } => self.note_whisper(&account, message),
        }
    }

    fn update_glance(&self) {
        let (mut glance, view) = (self.glance.borrow_mut(), self.view());
        if glance.prompt.replace(view.prompt) != Some(view.prompt) {
            glance.lines.clear();
        }
        (glance.title, glance.phase) = (self.follower.about().title.clone(), view.phase);
        let present = self.present();
        let awaited = present.iter().filter(|(_, member)| self.awaits(*member));
        glance.awaited = awaited.map(|(account, _)| account.clone()).collect();
        glance.present = present.into_iter().map(|(account, _)| account).collect();
    }

    fn view(&self) -> &TableView {
        &self.follower.view().table
    }

    /// The view of a game that is not known here comes after its entries.
    fn is_view_current(&self) -> bool {
        self.view().seq == self.follower.state().seq()
    }

    fn seat(&self, account: &str) -> Result<Seat, Error> {
        let credentials = self.kept.credentials(&self.shared.context, account);
        Seat::new(&self.follower, Role::Holder(credentials))
    }

    fn member(&self, account: &str) -> Option<MemberId> {
        let token = self.kept.credentials(&self.shared.context, account).token;
        self.follower.state().member_with(&token.hash())
    }

    /// The accounts that have a place.
    fn present(&self) -> Vec<(String, MemberId)> {
        let accounts = self.kept.people.keys();
        accounts.filter_map(|account| Some((account.clone(), self.member(account)?))).collect()
    }

    /// Absent if the table was handed to somebody in a browser.
    fn host(&self) -> Option<String> {
        let host = Some(self.follower.state().host());
        let mut accounts = [&self.kept.founder.id].into_iter().chain(self.kept.people.keys());
        accounts.find(|account| self.member(account) == host).cloned()
    }

    fn awaits(&self, member: MemberId) -> bool {
        let seat = self.follower.state().seat_of(member);
        seat.is_some_and(|seat| self.view().waiting_on.contains(&seat))
    }

    /// Dropping the task withdraws the message.
    fn send(
        &self,
        key: String,
        (to, message): (To, Message),
        note: impl FnOnce(Option<Delivery>) -> Note + 'static,
    ) -> Task {
        let delivered = self.shared.sender.send(key, &self.kept.channel, to, message);
        let notes = self.notes.clone();
        Task::spawn(async move {
            let delivery = delivered.await.ok();
            if delivery.is_none() {
                sleep(RETRY).await;
            }
            notes.send(note(delivery)).ok();
        })
    }
}
