//! HTTP: the listener, and its routes.

mod exports;
mod metrics;
mod pages;
mod standings;
mod upgrade;

use std::net::IpAddr;
use std::sync::Arc;
use std::time::Duration;

use axum::extract::{FromRequestParts, State};
use axum::http::{HeaderMap, HeaderValue, StatusCode, header, request::Parts};
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use axum::{Extension, Json, Router};
use hyper::service::{Service, service_fn};
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use rollbook_protocol::{Refusal, RefusalKind, wire};
use tokio::io::AsyncWriteExt;
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::Notify;

use crate::cluster;
use crate::config::Config;
use crate::hub::Hub;
use crate::limits::{Address, Ticket};

/// No plain HTTP connection lasts longer, so one that stops reading cannot hold a response for ever.
const LIFETIME: Duration = Duration::from_secs(300);

/// The other end of a TCP connection, and its places in the limiter.
#[derive(Clone)]
struct Peer {
    ip: IpAddr,
    /// Ends a plain HTTP connection.
    hang_up: Arc<Notify>,
    _tickets: Arc<(Ticket, Option<Ticket>)>,
}

/// Who a request is from: the peer, or the client that a trusted proxy names.
struct Client {
    address: Address,
    peer: Peer,
}

impl FromRequestParts<Arc<Hub>> for Client {
    type Rejection = StatusCode;

    async fn from_request_parts(parts: &mut Parts, hub: &Arc<Hub>) -> Result<Self, StatusCode> {
        let peer =
            parts.extensions.get::<Peer>().cloned().ok_or(StatusCode::INTERNAL_SERVER_ERROR)?;
        Ok(Self { address: client_ip(&hub.config, peer.ip, &parts.headers).into(), peer })
    }
}

fn is_proxy(config: &Config, ip: IpAddr) -> bool {
    config.trusted_proxies.iter().any(|network| network.contains(&ip.to_canonical()))
}

/// Each proxy appends whom it heard from. Anything before our own proxies' words could be made up.
fn client_ip(config: &Config, peer: IpAddr, headers: &HeaderMap) -> IpAddr {
    let lists = headers.get_all("x-forwarded-for").iter().rev();
    let mut hops = lists.flat_map(|list| list.as_bytes().rsplit(|&byte| byte == b',')).map(|hop| {
        let hop = str::from_utf8(hop).ok()?.trim();
        hop.parse().ok().or_else(|| Some(hop.parse::<std::net::SocketAddr>().ok()?.ip()))
    });
    let mut client = peer;
    while is_proxy(config, client)
        && let Some(Some(hop)) = hops.next()
    {
        client = hop;
    }
    client
}

/// A refusal as an HTTP response.
struct Refused(Refusal);

impl<E: Into<Refusal>> From<E> for Refused {
    fn from(refusal: E) -> Self {
        Self(refusal.into())
    }
}

impl Refused {
    fn body(&self) -> serde_json::Value {
        serde_json::json!({ "kind": self.0.kind, "reason": self.0.reason })
    }
}

impl IntoResponse for Refused {
    fn into_response(self) -> Response {
        let status = match self.0.kind {
            RefusalKind::NotFound => StatusCode::NOT_FOUND,
            RefusalKind::Forbidden => StatusCode::FORBIDDEN,
            RefusalKind::Limit => StatusCode::TOO_MANY_REQUESTS,
            RefusalKind::Unavailable => StatusCode::SERVICE_UNAVAILABLE,
            RefusalKind::Damaged => StatusCode::INTERNAL_SERVER_ERROR,
            _ => StatusCode::BAD_REQUEST,
        };
        (status, Json(self.body())).into_response()
    }
}

fn routes(hub: Arc<Hub>) -> Router {
    let ready = async |State(hub): State<Arc<Hub>>| {
        hub.store.check_writable()?;
        match hub.store.damage() {
            None => Ok("ready\n"),
            Some(damage) => Err(Refused(Refusal::new(
                RefusalKind::Unavailable,
                format!("Not ready: {damage}."),
            ))),
        }
    };
    let metrics = async |State(hub): State<Arc<Hub>>| {
        (
            [(header::CONTENT_TYPE, "text/plain; version=0.0.4; charset=utf-8")],
            metrics::render(&hub),
        )
    };
    Router::new()
        .route(wire::PATH, get(upgrade::websocket))
        .route(cluster::PATH, get(upgrade::relay))
        .route("/healthz", get("ok\n"))
        .route("/readyz", get(ready))
        .route("/metrics", get(metrics))
        .route("/api/rooms/{code}/standings", get(standings::standings))
        .nest("/api/tables/{code}", exports::routes())
        .merge(pages::routes())
        .fallback(async || {
            Refused(Refusal::new(RefusalKind::NotFound, "There is nothing at this address."))
        })
        .layer(Extension(Arc::new(exports::Places::default())))
        .with_state(hub)
}

pub(crate) async fn accept(hub: Arc<Hub>, listener: TcpListener) {
    let routes = routes(hub.clone());
    loop {
        let (stream, ip) = match listener.accept().await {
            Ok((stream, from)) => (stream, from.ip()),
            Err(error) => {
                tracing::warn!(%error, "cannot accept a connection");
                tokio::time::sleep(Duration::from_millis(100)).await;
                continue;
            }
        };
        // A proxy's clients are counted one by one, once their requests have named them.
        let own =
            (!is_proxy(&hub.config, ip)).then(|| hub.limiter.admit(Some(ip.into()))).transpose();
        match own.and_then(|own| Ok((hub.limiter.admit(None)?, own))) {
            Ok(tickets) => hub.spawn(serve(
                hub.clone(),
                routes.clone(),
                stream,
                Peer { ip, hang_up: Arc::default(), _tickets: Arc::new(tickets) },
            )),
            Err(refusal) => {
                hub.metrics.limits_reached.add(1);
                hub.spawn(turn_away(stream, Refused(refusal)));
            }
        }
    }
}

async fn serve(hub: Arc<Hub>, routes: Router, stream: TcpStream, peer: Peer) {
    let _ = stream.set_nodelay(true);
    // The kernel would queue megabytes, behind which a slow reader gets its ping too late.
    #[cfg(target_os = "linux")]
    let _ = socket2::SockRef::from(&stream).set_tcp_notsent_lowat(32 * 1024);
    let (routes, config) = (TowerToHyperService::new(routes), &hub.config);
    let (public_url, hang_up) = (config.public_url.clone(), peer.hang_up.clone());
    let service = service_fn(move |mut request: hyper::Request<hyper::body::Incoming>| {
        let policy = pages::security_policy(public_url.as_deref(), request.headers());
        request.extensions_mut().insert(peer.clone());
        futures_util::TryFutureExt::map_ok(routes.call(request), |mut response| {
            let headers = response.headers_mut();
            headers.insert(header::CONTENT_SECURITY_POLICY, policy);
            headers.insert(header::X_CONTENT_TYPE_OPTIONS, HeaderValue::from_static("nosniff"));
            headers.insert(header::REFERRER_POLICY, HeaderValue::from_static("no-referrer"));
            headers.entry(header::CACHE_CONTROL).or_insert(HeaderValue::from_static("no-store"));
            response
        })
    });
    let mut http = hyper::server::conn::http1::Builder::new();
    http.timer(TokioTimer::new())
        .header_read_timeout(config.limits.handshake_time)
        .max_buf_size(32 * 1024);
    let connection = http.serve_connection(TokioIo::new(stream), service).with_upgrades();
    tokio::select! {
        _ = tokio::time::timeout(LIFETIME, connection) => {}
        () = hang_up.notified() => {}
    }
}

/// Answers without reading the request, and holds the socket only long enough to be heard.
async fn turn_away(mut stream: TcpStream, refused: Refused) {
    let body = refused.body().to_string();
    let response = format!(
        "HTTP/1.1 429 Too Many Requests\r\ncontent-type: application/json\r\ncontent-length: {}\r\nconnection: close\r\n\r\n{body}",
        body.len()
    );
    let said = async {
        stream.write_all(response.as_bytes()).await?;
        stream.shutdown().await?;
        tokio::io::copy(&mut stream, &mut tokio::io::sink()).await
    };
    let _ = tokio::time::timeout(Duration::from_millis(250), said).await;
}
