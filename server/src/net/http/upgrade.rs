//! The WebSocket handshake.

use std::sync::Arc;

use axum::extract::{Request, State};
use axum::http::{HeaderMap, HeaderValue, StatusCode, header};
use axum::response::{IntoResponse, Response};
use hyper_util::rt::TokioIo;
use rollbook_protocol::{Refusal, RefusalKind, text};
use tokio::net::TcpStream;
use tokio_tungstenite::tungstenite::handshake::server::create_response_with_body;

use super::{Client, Refused, is_proxy};
use crate::cluster;
use crate::hub::Hub;
use crate::net::{connection, peers};
use crate::socket::frame::{Encoding, Subprotocol};

pub(super) async fn websocket(
    State(hub): State<Arc<Hub>>,
    client: Client,
    mut request: Request,
) -> Result<Response, Refused> {
    let malformed = |reason: String| Refusal::new(RefusalKind::Malformed, reason);
    let mut response = create_response_with_body(&request, Default::default)
        .map_err(|error| malformed(format!("This address takes WebSocket connections: {error}")))?;
    let spoken = match subprotocol(request.headers()) {
        Some(Some((name, spoken))) => {
            response
                .headers_mut()
                .insert(header::SEC_WEBSOCKET_PROTOCOL, HeaderValue::from_static(name));
            spoken
        }
        Some(None) => {
            let ours = text::list(Subprotocol::ALL.map(|(name, _)| name), "and");
            return Err(malformed(format!("The subprotocols are {ours}.")).into());
        }
        None => Encoding::Json.into(),
    };
    let proxied =
        is_proxy(&hub.config, client.peer.ip).then(|| hub.limiter.admit(Some(client.address)));
    let ticket = proxied.transpose().inspect_err(|_| hub.metrics.limits_reached.add(1))?;
    let upgrade = hyper::upgrade::on(&mut request);
    tokio::spawn(async move {
        let (Client { address, peer: _held }, _ticket) = (client, ticket);
        // The bare socket, without hyper's buffers.
        let Ok(Ok(parts)) = upgrade.await.map(|upgraded| upgraded.downcast::<TokioIo<TcpStream>>())
        else {
            return;
        };
        let early = parts.read_buf.to_vec();
        drop(parts.read_buf);
        connection::serve(hub, parts.io.into_inner(), early, spoken, address).await;
    });
    Ok(response)
}

/// Another node of the cluster, or so it says.
pub(super) async fn relay(
    State(hub): State<Arc<Hub>>,
    client: Client,
    mut request: Request,
) -> Result<Response, Refused> {
    let wanted = request.headers().get(header::UPGRADE);
    if hub.store.cluster.is_none() || wanted.is_none_or(|wanted| wanted != cluster::UPGRADE) {
        return Err(Refusal::new(RefusalKind::NotFound, "There is nothing at this address.").into());
    }
    let upgrade = hyper::upgrade::on(&mut request);
    tokio::spawn(async move {
        let upgraded = upgrade.await.map(|upgraded| upgraded.downcast::<TokioIo<TcpStream>>());
        let Ok(Ok(stream)) = upgraded.map(|parts| parts.map(|parts| parts.io.into_inner())) else {
            return;
        };
        peers::answer(hub, stream, client.peer).await;
    });
    let headers = [(header::CONNECTION, "upgrade"), (header::UPGRADE, cluster::UPGRADE)];
    Ok((StatusCode::SWITCHING_PROTOCOLS, headers).into_response())
}

/// The first of the client's subprotocols that we speak, if it named any.
fn subprotocol(headers: &HeaderMap) -> Option<Option<(&'static str, Subprotocol)>> {
    let lists = headers.get_all(header::SEC_WEBSOCKET_PROTOCOL).iter();
    let mut offered =
        lists.flat_map(|list| list.to_str().unwrap_or_default().split(',')).peekable();
    offered.peek()?;
    let ours = Subprotocol::ALL;
    Some(offered.find_map(|offer| ours.into_iter().find(|(name, _)| *name == offer.trim())))
}
