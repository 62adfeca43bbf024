//! A stand-in for Discord on loopback, written from its docs and its OpenAPI description.
//!
//! It refuses what they refuse, and what it does not model. Every refusal is kept, and a
//! [`Discord`] that is dropped with one that no test has taken fails the test.

mod gateway;
mod interactions;
mod markdown;
mod rates;
mod rest;
mod shapes;
mod tests;
mod world;

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use axum::Json;
use axum::body::Bytes;
use axum::extract::State;
use axum::http::{HeaderMap, Method, StatusCode, Uri};
use axum::response::{AppendHeaders, IntoResponse, Response};
use futures_util::{SinkExt, StreamExt};
use serde_json::Value;
use tokio::net::{TcpListener, TcpStream};
use tokio::runtime::Runtime;
use tokio_tungstenite::tungstenite::protocol::CloseFrame;
use tokio_tungstenite::tungstenite::{self, handshake::server::Request};

use gateway::Frame;
pub use interactions::{AUTOCOMPLETE, Account, COMMAND, COMPONENT, MODAL_SUBMIT};
pub use world::*;

const TICK: Duration = Duration::from_millis(50);

#[derive(Clone)]
struct Shared(Arc<Mutex<World>>);

impl Shared {
    fn lock(&self) -> MutexGuard<'_, World> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

pub struct Discord {
    world: Shared,
    /// What stands for `https://discord.com/api/v10`.
    pub api: String,
    _runtime: Runtime,
}

impl Discord {
    pub fn start() -> Self {
        let mut builder = tokio::runtime::Builder::new_multi_thread();
        let runtime = builder.worker_threads(1).enable_all().build().unwrap();
        let listen = || runtime.block_on(TcpListener::bind("127.0.0.1:0")).unwrap();
        let (http, sockets) = (listen(), listen());
        let api = format!("http://{}/api/v10", http.local_addr().unwrap());
        let world = Shared(Arc::new(Mutex::new(World::new())));
        world.lock().gateway.url = format!("ws://{}", sockets.local_addr().unwrap());

        let routes = axum::Router::new().fallback(serve_request).with_state(world.clone());
        runtime.spawn(async { axum::serve(http, routes).await });
        let (served, timed) = (world.clone(), world.clone());
        runtime.spawn(async move {
            while let Ok((stream, _)) = sockets.accept().await {
                tokio::spawn(serve_socket(served.clone(), stream));
            }
        });
        runtime.spawn(async move {
            loop {
                tokio::time::sleep(TICK).await;
                timed.lock().pass(TICK);
            }
        });
        Self { world, api, _runtime: runtime }
    }

    pub fn world(&self) -> MutexGuard<'_, World> {
        self.world.lock()
    }

    /// For a test that means the bot to be refused: takes the refusals with this in them.
    pub fn take_refusals(&self, text: &str) -> usize {
        self.world().refusals.extract_if(.., |refusal| refusal.contains(text)).count()
    }
}

impl Drop for Discord {
    fn drop(&mut self) {
        let refusals = std::mem::take(&mut self.world().refusals);
        if std::thread::panicking() {
            eprintln!("Discord refused: {refusals:#?}");
        } else {
            assert_eq!(refusals, [""; 0], "Discord refused these");
        }
    }
}

async fn serve_request(
    State(world): State<Shared>,
    method: Method,
    uri: Uri,
    headers: HeaderMap,
    body: Bytes,
) -> Response {
    let header = |name: &str| headers.get(name).and_then(|it| it.to_str().ok()).unwrap_or_default();
    let is_json = body.is_empty() || header("content-type") == "application/json";
    let is_from_bot = header("user-agent").starts_with("DiscordBot (");
    let mut world = world.lock();
    let Some(path) = uri.path().strip_prefix("/api/v10/").filter(|_| is_json && is_from_bot) else {
        world.refusals.push(format!("{uri}: wrong version, Content-Type or User-Agent"));
        return StatusCode::BAD_REQUEST.into_response();
    };
    let body = serde_json::from_slice(&body).unwrap_or(Value::Null);
    let answer = world.request(method.as_str(), path, header("authorization"), &body);
    let head = (StatusCode::from_u16(answer.status).unwrap(), AppendHeaders(answer.headers));
    match answer.body {
        Value::Null => head.into_response(),
        body => (head.0, head.1, Json(body)).into_response(),
    }
}

#[allow(clippy::result_large_err, reason = "the callback's type is tungstenite's")]
async fn serve_socket(world: Shared, stream: TcpStream) {
    let mut target = String::new();
    let note_target = |request: &Request, response| {
        target = request.uri().to_string();
        Ok(response)
    };
    stream.set_nodelay(true).ok();
    let Ok(mut socket) = tokio_tungstenite::accept_hdr_async(stream, note_target).await else {
        return;
    };
    let (number, mut frames) = world.lock().connect(&target);
    let code = loop {
        tokio::select! {
            frame = frames.recv() => match frame {
                Some(Frame::Text(payload)) => _ = socket.send(payload.to_string().into()).await,
                Some(Frame::Close(code)) => {
                    socket.close(Some(CloseFrame { code: code.into(), reason: "".into() })).await.ok();
                }
                None => break None,
            },
            message = socket.next() => match message {
                Some(Ok(tungstenite::Message::Text(text))) => world.lock().receive(number, &text),
                Some(Ok(tungstenite::Message::Close(frame))) => break frame.map(|it| it.code.into()),
                Some(Ok(_)) => {}
                _ => break None,
            },
        }
    };
    world.lock().gateway.hung_up(number, code);
}
