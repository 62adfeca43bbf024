//! A server in this process, and keyless clients that use nothing of Rollbook's.

use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use futures_util::{SinkExt, StreamExt};
use rollbook_server::{Config, Server};
use rollbook_tests::with_high_roll;
use serde_json::{Value, json};
use tempfile::TempDir;
use tokio::net::TcpStream;
use tokio_tungstenite::tungstenite::Message;
use tokio_tungstenite::tungstenite::client::IntoClientRequest;
use tokio_tungstenite::{MaybeTlsStream, WebSocketStream, connect_async};

use crate::compact::Expander;

pub const PATIENCE: Duration = Duration::from_secs(60);

/// `bytes` bytes in hex that no other call gives.
pub fn unique(bytes: usize) -> String {
    static NEXT: AtomicU64 = AtomicU64::new(1);
    format!("{:01$x}", NEXT.fetch_add(1, Ordering::Relaxed), 2 * bytes)
}

pub struct Site {
    server: Server,
    config: Config,
    _folder: TempDir,
}

impl Site {
    pub async fn new() -> Self {
        Self::with(|_| {}).await
    }

    pub async fn with(adjust: impl FnOnce(&mut Config)) -> Self {
        let folder = TempDir::new().unwrap();
        let mut config = Config::new(folder.path());
        adjust(&mut config);
        Self {
            server: Server::start(config.clone(), with_high_roll()).await.unwrap(),
            config,
            _folder: folder,
        }
    }

    pub async fn restart(self) -> Self {
        self.restart_with(|_| {}).await
    }

    pub async fn restart_with(mut self, adjust: impl FnOnce(&mut Config)) -> Self {
        adjust(&mut self.config);
        self.server.stop().await;
        Self { server: Server::start(self.config.clone(), with_high_roll()).await.unwrap(), ..self }
    }

    pub fn url(&self) -> String {
        self.server.url()
    }

    pub fn socket_url(&self) -> String {
        format!("ws://{}/ws", self.server.address())
    }

    /// The status and body.
    pub async fn get(&self, path: &str) -> (u16, String) {
        let response = reqwest::get(self.server.url() + path).await.unwrap();
        (response.status().as_u16(), response.text().await.unwrap())
    }

    pub async fn connect(&self, table: &str, token: &str) -> Script {
        let (socket, _) = connect_async(self.socket_url()).await.unwrap();
        Script::new(socket, table, token)
    }

    pub async fn connect_2(&self, table: &str, token: &str) -> Script {
        let mut request = self.socket_url().into_client_request().unwrap();
        let offers = "rollbook.9.json, rollbook.2.json, rollbook.1.json".parse().unwrap();
        request.headers_mut().insert("sec-websocket-protocol", offers);
        let (socket, _) = connect_async(request).await.unwrap();
        Script::new(socket, table, token)
    }

    /// Follows a table from its first entry and message.
    pub async fn follow(&self, table: &str, token: &str) -> Script {
        let mut script = self.connect(table, token).await;
        script.subscribe(0).await;
        script
    }

    /// The host of a new table.
    pub async fn create(&self, settings: Value) -> Script {
        let mut host = self.connect("", &unique(32)).await;
        host.send(json!({"create": {"id": unique(16), "token": host.token, "settings": settings}}))
            .await;
        host.table = host.hear("created").await["about"]["table"].as_str().unwrap().into();
        host.subscribe(0).await;
        host
    }

    pub async fn join(&self, table: &str, name: &str) -> Script {
        let mut player = self.follow(table, &unique(32)).await;
        player
            .act(json!({"intent": {"join": {"name": name, "entropy": unique(32)}}}))
            .await
            .unwrap();
        player
    }

    /// A started game: its host, who does not play, and its players, all up to date.
    pub async fn game(&self, settings: Value, names: &[&str]) -> (Script, Vec<Script>) {
        let mut host = self.create(settings).await;
        let mut players = Vec::new();
        for name in names {
            players.push(self.join(&host.table, name).await);
        }
        host.play("start").await.unwrap();
        for player in &mut players {
            player.sync().await;
        }
        (host, players)
    }
}

pub struct Script {
    socket: WebSocketStream<MaybeTlsStream<TcpStream>>,
    pub table: String,
    pub token: String,
    /// Every message so far.
    pub heard: Vec<Value>,
    pub expander: Expander,
}

impl Script {
    fn new(socket: WebSocketStream<MaybeTlsStream<TcpStream>>, table: &str, token: &str) -> Self {
        let (table, token) = (table.into(), token.into());
        Self { socket, table, token, heard: Vec::new(), expander: Expander::default() }
    }

    pub async fn send(&mut self, message: Value) {
        self.socket.send(Message::text(message.to_string())).await.unwrap();
    }

    pub async fn until<T>(&mut self, mut wanted: impl FnMut(&Value) -> Option<T>) -> T {
        let hearing = async {
            loop {
                let message = match self.socket.next().await.expect("an open socket").unwrap() {
                    Message::Text(text) => serde_json::from_str(&text).unwrap(),
                    Message::Binary(frame) => self.expander.expand(&frame),
                    _ => continue,
                };
                self.heard.push(message);
                if let Some(found) = wanted(self.heard.last().unwrap()) {
                    return found;
                }
            }
        };
        let found = tokio::time::timeout(PATIENCE, hearing).await;
        found.unwrap_or_else(|_| panic!("waited in vain, after {:#?}", self.heard.last()))
    }

    /// The body of the next message of this kind.
    pub async fn hear(&mut self, kind: &str) -> Value {
        self.until(|message| message.get(kind).cloned()).await
    }

    /// Waits until the story holds `text`.
    pub async fn hear_of(&mut self, text: &str) {
        while !self.story().contains(text) {
            self.hear("view").await;
        }
    }

    pub async fn subscribe(&mut self, from: u64) {
        self.send(json!({"subscribe": {"table": self.table, "from": from, "token": self.token, "chat_after": 0}})).await;
        self.hear("caught_up").await;
    }

    /// Reads all that the table has done so far: its answer to this comes after that.
    pub async fn sync(&mut self) {
        let _ = self.ask("say", json!({"to": "table", "text": ""})).await.unwrap_err();
    }

    /// Sends a request, and gives its answer or the refusal.
    pub async fn ask(&mut self, kind: &str, mut body: Value) -> Result<Value, Value> {
        let id = body.as_object_mut().unwrap().entry("id").or_insert(unique(16).into()).clone();
        self.send(json!({kind: body})).await;
        self.until(|message| {
            let (kind, body) = message.as_object()?.iter().next()?;
            let answer =
                if kind == "refused" { Err(body["refusal"].clone()) } else { Ok(body.clone()) };
            (body["id"] == id).then_some(answer)
        })
        .await
    }

    pub async fn act(&mut self, submission: Value) -> Result<Value, Value> {
        self.ask("act", submission).await
    }

    pub async fn play(&mut self, words: &str) -> Result<Value, Value> {
        self.sync().await;
        self.act(json!({"prompt": self.view()["you"]["prompt"], "intent": {"words": words}})).await
    }

    pub async fn say(&mut self, to: Value, text: &str) -> Result<Value, Value> {
        self.ask("say", json!({"to": to, "text": text})).await
    }

    pub fn all(&self, kind: &str) -> Vec<&Value> {
        self.heard.iter().filter_map(|message| message.get(kind)).collect()
    }

    pub fn view(&self) -> &Value {
        self.all("view").last().expect("a view")
    }

    pub fn is_waited_on(&self) -> bool {
        self.view()["you"]["your_move"] == true
    }

    pub fn seqs(&self) -> Vec<u64> {
        self.all("entry").iter().map(|entry| entry["record"]["seq"].as_u64().unwrap()).collect()
    }

    pub fn story(&self) -> String {
        let lines = self
            .all("entry")
            .into_iter()
            .flat_map(|entry| entry["told"]["lines"].as_array().unwrap());
        lines.map(|line| format!("{}\n", line["text"].as_str().unwrap())).collect()
    }

    /// The texts of the chat so far, with "-" for an erasure.
    pub fn chat(&self) -> Vec<&str> {
        self.all("chat").iter().map(|message| message["text"].as_str().unwrap_or("-")).collect()
    }

    pub async fn say_goodbye(mut self) {
        self.socket.close(None).await.unwrap();
        while let Some(Ok(_)) = self.socket.next().await {}
    }
}

#[track_caller]
pub fn assert_refused(answer: Result<Value, Value>, kind: &str, reason: &str) {
    let refusal = answer.expect_err("a refusal");
    assert!(
        refusal["kind"] == kind && refusal["reason"].as_str().unwrap().contains(reason),
        "{refusal}"
    );
}
