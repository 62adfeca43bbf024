//! A server, a bridge's core, and a chat that keeps all that it is sent.

use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use rollbook_bridge::chat::{
    Account, Button, Delivery, Events, Message, Outbox, Request, Row, Service, Span, To, ports,
};
use rollbook_bridge::{Channel, Core, Settings};
use rollbook_client::{Home, Link, Role, Session};
use rollbook_protocol::audit::{Expected, Report, Verdict, audit};
use rollbook_protocol::transcript::Transcript;
use rollbook_protocol::view::TableView;
use rollbook_server::{Config, Server};
use rollbook_tests::{PATIENCE, with_high_roll};
use tempfile::TempDir;
use tokio::sync::watch;

pub const PUSHING: Service = Service { name: "Pushing", pushes_prompts: true };
pub const FETCHING: Service = Service { name: "Fetching", pushes_prompts: false };
/// The accounts that the chat trusts.
pub const HOST: &str = "Hal";
pub const DEPUTY: &str = "Dee";
const CHANNEL: &str = "games";

#[derive(Clone)]
pub struct Sent {
    key: String,
    pub to: To,
    pub message: Message,
}

pub struct Chat {
    core: Option<(Core, Events)>,
    server: Option<Server>,
    url: String,
    service: Service,
    /// For the bridge's next start.
    pub witness: bool,
    sent: Arc<Mutex<Vec<Sent>>>,
    /// Whether it takes messages.
    pub is_open: watch::Sender<bool>,
    pub folder: TempDir,
}

pub fn text(message: &Message) -> String {
    let span = |span: &Span| match span {
        Span::Text(text) | Span::Strong(text) | Span::Command(text) => text.clone(),
        Span::Mention(account) => format!("<@{}>", account.id),
        Span::Link { url, .. } => url.clone(),
    };
    let lines = message.lines.iter().map(|line| line.iter().map(span).collect::<String>());
    lines.collect::<Vec<_>>().join("\n")
}

pub fn buttons(message: &Message) -> Vec<&Button> {
    let rows = message.rows.iter();
    rows.flat_map(|(Row::Buttons(all) | Row::Menu { options: all, .. })| all).collect()
}

#[track_caller]
pub fn button(message: &Message, label: &str) -> String {
    let found = buttons(message).into_iter().find(|button| button.label == label);
    found.unwrap_or_else(|| panic!("no {label} in {message:#?}")).command.clone()
}

#[track_caller]
pub fn says(message: &Message, words: &str) {
    assert!(text(message).contains(words), "no {words:?} in {:?}", text(message));
}

/// What the core promises every adapter.
fn check_limits(message: &Message) {
    assert!(message.rows.len() <= Message::ROWS);
    for row in &message.rows {
        match row {
            Row::Buttons(all) => assert!((1..=Row::BUTTONS).contains(&all.len())),
            Row::Menu { options, .. } => {
                assert!((1..=Row::OPTIONS).contains(&options.len()));
                assert!(options.iter().all(|option| option.ask.is_none()));
            }
        }
    }
    let all = buttons(message);
    for (index, Button { label, command, help, .. }) in all.iter().enumerate() {
        assert!((1..=80).contains(&label.chars().count()) && help.chars().count() <= 100);
        assert!(command.len() <= 90 && all[..index].iter().all(|it| it.command != *command));
    }
    assert_eq!(text(message).lines().count(), message.lines.len(), "{message:?}");
}

/// Like Discord, it drops a public message whose key it has seen.
async fn deliver(mut outbox: Outbox, sent: Arc<Mutex<Vec<Sent>>>, mut open: watch::Receiver<bool>) {
    while let Some(outgoing) = outbox.next().await {
        if open.wait_for(|is_open| *is_open).await.is_err() || outgoing.done.is_closed() {
            continue;
        }
        let (key, to, message) = (outgoing.key, outgoing.to, outgoing.message);
        let mut sent = sent.lock().unwrap();
        if !matches!(to, To::Channel(_)) || sent.iter().all(|earlier| earlier.key != key) {
            sent.push(Sent { key, to, message });
        }
        outgoing.done.send(Delivery::Done).ok();
    }
}

/// From an account whose id is its name, in private.
pub fn request(name: &str, words: &str) -> Request {
    Request {
        id: None,
        account: Account { id: name.into(), name: name.into() },
        is_registered: true,
        trusted_in: Vec::from_iter([HOST, DEPUTY].contains(&name).then(|| CHANNEL.into())),
        channel: Some(CHANNEL.into()),
        kept_from: Vec::new(),
        thread: None,
        is_public: false,
        words: words.into(),
    }
}

pub async fn until<T>(what: &str, mut ask: impl AsyncFnMut() -> Option<T>) -> T {
    let began = Instant::now();
    loop {
        if let Some(answer) = ask().await {
            return answer;
        }
        assert!(began.elapsed() < PATIENCE, "gave up waiting until {what}");
        tokio::time::sleep(Duration::from_millis(50)).await;
    }
}

impl Chat {
    pub async fn start(service: Service) -> Self {
        Self::start_in(tempfile::tempdir().unwrap(), service).await
    }

    /// The server's data is in `server`, and the bridge's in `bridge`.
    pub async fn start_in(folder: TempDir, service: Service) -> Self {
        let config = Config::new(folder.path().join("server"));
        let server = Server::start(config, with_high_roll()).await.unwrap();
        let (url, is_open) = (server.url(), watch::Sender::new(true));
        let (core, server, sent) = (None, Some(server), Arc::default());
        let mut chat = Self { core, server, url, service, witness: false, sent, is_open, folder };
        chat.start_bridge();
        chat
    }

    pub fn start_bridge(&mut self) {
        let settings = Settings {
            server: self.url.parse().unwrap(),
            data: self.folder.path().join("bridge"),
            channels: vec![Channel { id: CHANNEL.into(), name: "Dice Club".into() }],
            witness: self.witness,
            create_key: None,
        };
        let (core_port, port) = ports();
        let core = Core::start(settings, self.service, core_port).unwrap();
        tokio::spawn(deliver(port.outbox, self.sent.clone(), self.is_open.subscribe()));
        port.events.connected(true);
        self.core = Some((core, port.events));
    }

    pub fn crash_bridge(&mut self) {
        self.core = None;
    }

    pub async fn stop_server(&mut self) {
        self.server.take().unwrap().stop().await;
    }

    /// An outgoing connection may have been given the port meanwhile.
    pub async fn start_server(&mut self) {
        let mut config = Config::new(self.folder.path().join("server"));
        config.listen = self.url.replace("http://", "");
        let start = async || Server::start(config.clone(), with_high_roll()).await.ok();
        self.server = Some(until("the server starts", start).await);
    }

    pub fn events(&self) -> &Events {
        &self.core.as_ref().unwrap().1
    }

    pub async fn ask(&self, request: Request) -> Message {
        let words = request.words.clone();
        let answer = tokio::time::timeout(PATIENCE, self.events().request(request)).await;
        let answer = answer.unwrap_or_else(|_| panic!("no answer to {words}")).unwrap();
        check_limits(&answer);
        answer
    }

    pub async fn tell(&self, name: &str, words: &str) -> Message {
        self.ask(request(name, words)).await
    }

    /// It must be played.
    pub async fn play(&self, name: &str, words: &str) -> Message {
        let mut answer = self.tell(name, words).await;
        if let [only] = buttons(&answer)[..]
            && only.label == "Confirm"
        {
            answer = self.tell(name, &only.command.clone()).await;
        }
        says(&answer, "Done: ");
        answer
    }

    /// Opens a table, seats these, and gives its link.
    pub async fn open(&self, game: &str, players: &[&str]) -> Link {
        says(&self.tell(HOST, &format!("new {game}")).await, "You are the host");
        for name in players {
            says(&self.tell(name, "join").await, "You are in");
        }
        self.link_of(HOST).await
    }

    pub async fn link_of(&self, name: &str) -> Link {
        text(&self.tell(name, "link").await).split(' ').next().unwrap().parse().unwrap()
    }

    pub fn sent(&self, is_wanted: impl Fn(&To) -> bool) -> Vec<Message> {
        let all = self.sent.lock().unwrap().clone();
        all.iter().for_each(|sent| check_limits(&sent.message));
        all.into_iter().filter(|sent| is_wanted(&sent.to)).map(|sent| sent.message).collect()
    }

    pub fn channel(&self) -> Vec<Message> {
        self.sent(|to| matches!(to, To::Channel(_)))
    }

    /// The boards too.
    pub fn all_public_text(&self) -> String {
        self.sent(|to| !matches!(to, To::Account(_)))
            .iter()
            .map(text)
            .collect::<Vec<_>>()
            .join("\n")
    }

    pub fn private(&self, name: &str) -> Vec<Message> {
        self.sent(|to| matches!(to, To::Account(account) if account.id == name))
    }

    pub async fn hears(&self, words: &str) -> Message {
        let find = async || self.channel().into_iter().find(|it| text(it).contains(words));
        until(&format!("the channel hears {words:?}"), find).await
    }

    pub async fn hears_privately(&self, name: &str, words: &str) -> Message {
        let find = async || self.private(name).into_iter().find(|it| text(it).contains(words));
        until(&format!("{name} hears {words:?}"), find).await
    }

    /// Somebody with a client of their own.
    pub async fn visit(&self, table: &Link, role: Role) -> Session {
        let home = Home::open(self.folder.path().join("visitors")).unwrap();
        let server = self.url.parse().unwrap();
        Session::open(&home, &with_high_roll(), &server, table.table, role).await.unwrap()
    }

    pub async fn view(&self, table: &Link) -> TableView {
        let session = self.visit(table, Role::Spectator).await;
        let view = session.view().table.clone();
        session.close().await.unwrap();
        view
    }

    /// It must pass.
    pub async fn audit(&self, table: &Link) -> Report {
        let written = self.visit(table, Role::Spectator).await.transcript().await.unwrap();
        let transcript = Transcript::read(written.as_bytes()).unwrap();
        let report = audit(&with_high_roll(), &transcript, &Expected::default());
        assert_eq!(report.verdict, Verdict::Complete);
        report
    }
}
