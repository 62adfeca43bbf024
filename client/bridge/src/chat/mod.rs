//! What the core and a service's adapter say to each other. The adapter knows no game, and the
//! core no service.

mod message;

use serde::{Deserialize, Serialize};
use tokio::sync::{mpsc, oneshot};

pub use self::message::{Ask, Button, Line, Message, Row, Span, Weight};

/// What the core must know of a service.
#[derive(Clone, Copy, Debug)]
pub struct Service {
    /// Such as "Discord". Keys derive from it, so it never changes.
    pub name: &'static str,
    /// Whether prompts are sent unasked. If not, players fetch theirs with a public button.
    pub pushes_prompts: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Account {
    /// It outlasts a change of name.
    pub id: String,
    /// As the chat shows it, without a rank. It can be anything.
    pub name: String,
}

#[derive(Debug)]
pub enum Event {
    /// Logged in and in the channels. Until then, and after `Disconnected`, the clocks stand still.
    Connected,
    Disconnected,
    Request(Request, oneshot::Sender<Message>),
    /// Asks for up to 25 whole lines, of 100 characters at most, that begin as the words do.
    Complete(Request, oneshot::Sender<Vec<String>>),
}

/// A line that was meant for the bridge, or a pressed button. Never one from a backlog.
#[derive(Clone, Debug)]
pub struct Request {
    /// The service's id for the event, if it has one. The same id is never obeyed twice.
    pub id: Option<String>,
    pub account: Account,
    /// Nobody else can come to hold this id. Others get no seat, only a link to the browser.
    pub is_registered: bool,
    /// The channels whose chat trusts this account to host.
    pub trusted_in: Vec<String>,
    /// A configured channel, which for a thread is its parent. A private message may have none.
    pub channel: Option<String>,
    /// The channels whose tables it cannot be for, such as one where the account is muted.
    pub kept_from: Vec<String>,
    pub thread: Option<String>,
    /// Others could read the words. A button or a slash command is not public.
    pub is_public: bool,
    /// Without the service's prefix: `join`, `new swarm pace=live`, `suspect ann`, or a button's
    /// command. `me` asks for one's own prompt, and `help` lists the rest.
    pub words: String,
}

#[derive(Debug)]
pub struct Outgoing {
    /// At most 25 letters and digits. What is sent again after a restart has the same key.
    pub key: String,
    pub channel: String,
    pub to: To,
    pub message: Message,
    /// Dropping it unanswered means "not delivered": the core sends the message again later.
    pub done: oneshot::Sender<Delivery>,
}

#[derive(Clone, Debug)]
pub enum To {
    /// A new message for everybody. A table has one public message on its way at a time.
    Channel(Option<Table>),
    /// The table's one board, to be posted or else edited in place. It is a table's first message.
    /// A chat that cannot edit may show nothing: the core tells all that matters in messages too.
    Board(Table),
    /// For this account's eyes only.
    Account(Account),
}

#[derive(Clone, Debug)]
pub struct Table {
    /// Letters and digits.
    pub code: String,
    /// The host may have written it.
    pub title: String,
    pub marks: Marks,
}

/// The service's ids for a table's things, which the core stores for the adapter.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Marks {
    pub board: Option<String>,
    pub thread: Option<String>,
}

#[derive(Debug)]
pub enum Delivery {
    /// The service has taken all of it.
    Done,
    /// The same, and the table's marks are now these.
    Marked(Marks),
    /// Sending it again would not help, as with somebody who takes no private messages.
    Refused(String),
}

/// The adapter's end.
pub struct Port {
    pub events: Events,
    pub outbox: Outbox,
}

#[derive(Clone)]
pub struct Events(mpsc::UnboundedSender<Event>);

impl Events {
    pub fn connected(&self, is_connected: bool) {
        self.send(if is_connected { Event::Connected } else { Event::Disconnected });
    }

    /// The answer is for the asker's eyes only, wherever they asked. It may be empty, and can take
    /// longer than three seconds. Requests are obeyed in the order of these calls.
    pub fn request(&self, request: Request) -> oneshot::Receiver<Message> {
        let (answer, answered) = oneshot::channel();
        self.send(Event::Request(request, answer));
        answered
    }

    pub fn complete(&self, request: Request) -> oneshot::Receiver<Vec<String>> {
        let (answer, answered) = oneshot::channel();
        self.send(Event::Complete(request, answer));
        answered
    }

    /// The core is gone only when the process is ending.
    fn send(&self, event: Event) {
        self.0.send(event).ok();
    }
}

pub struct Outbox {
    urgent: mpsc::UnboundedReceiver<Outgoing>,
    other: mpsc::UnboundedReceiver<Outgoing>,
}

impl Outbox {
    /// The most urgent message that is still wanted, so take one only when it can be sent. It is
    /// cancel-safe, and `None` once the core has ended.
    pub async fn next(&mut self) -> Option<Outgoing> {
        loop {
            let outgoing = tokio::select! {
                biased;
                outgoing = self.urgent.recv() => outgoing?,
                outgoing = self.other.recv() => outgoing?,
            };
            if !outgoing.done.is_closed() {
                return Some(outgoing);
            }
        }
    }
}

/// The core's end.
pub struct CorePort {
    pub(crate) events: mpsc::UnboundedReceiver<Event>,
    pub(crate) sender: Sender,
}

#[derive(Clone)]
pub(crate) struct Sender {
    urgent: mpsc::UnboundedSender<Outgoing>,
    other: mpsc::UnboundedSender<Outgoing>,
}

impl Sender {
    /// Private messages go first, since a clock may be running. Dropping what this returns
    /// withdraws a message that still waits.
    pub fn send(
        &self,
        key: String,
        channel: &str,
        to: To,
        message: Message,
    ) -> oneshot::Receiver<Delivery> {
        let (done, delivered) = oneshot::channel();
        let queue = if matches!(to, To::Account(_)) { &self.urgent } else { &self.other };
        queue.send(Outgoing { key, channel: channel.into(), to, message, done }).ok();
        delivered
    }
}

pub fn ports() -> (CorePort, Port) {
    let (events, heard) = mpsc::unbounded_channel();
    let (urgent, urgent_out) = mpsc::unbounded_channel();
    let (other, other_out) = mpsc::unbounded_channel();
    let outbox = Outbox { urgent: urgent_out, other: other_out };
    let core = CorePort { events: heard, sender: Sender { urgent, other } };
    (core, Port { events: Events(events), outbox })
}

/// One line of what `rollbook-bridge check` says.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Finding {
    Good(String),
    /// The bridge will run, but not at its best.
    Warning(String),
    /// What is wrong, and how to put it right.
    Wrong(String),
}
