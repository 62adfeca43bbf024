//! The browser client, which is part of the binary.

use std::sync::Arc;

use axum::Router;
use axum::extract::Path;
use axum::http::{HeaderMap, HeaderValue, StatusCode, header};
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use rollbook_protocol::Hash;

use crate::hub::Hub;

/// `web` is a link to `client/web`, so that the packaged crate has the files too.
#[derive(rust_embed::Embed)]
#[folder = "web/"]
struct Files;

pub(super) fn routes() -> Router<Arc<Hub>> {
    let assets = async |Path(path): Path<String>, headers: HeaderMap| file(&path, &headers);
    let pages = ["/", "/new", "/check", "/t/{code}", "/t/{code}/", "/rules/{game}"];
    let page = get(async |headers: HeaderMap| file("index.html", &headers));
    pages.into_iter().fold(Router::new().route("/assets/{*path}", get(assets)), |router, path| {
        router.route(path, page.clone())
    })
}

fn file(path: &str, request: &HeaderMap) -> Response {
    let Some(file) = Files::get(path).filter(|_| !path.contains("..")) else {
        return (StatusCode::NOT_FOUND, "There is no such file.\n").into_response();
    };
    let tag = format!("\"{}\"", Hash(file.metadata.sha256_hash()));
    let kind = file.metadata.mimetype();
    let kind =
        if kind.starts_with("text/") { format!("{kind}; charset=utf-8") } else { kind.into() };
    let unchanged = request.get(header::IF_NONE_MATCH).is_some_and(|known| known == &tag);
    let headers = [
        (header::ETAG, tag),
        (header::CACHE_CONTROL, "no-cache".into()),
        (header::CONTENT_TYPE, kind),
    ];
    if unchanged {
        (StatusCode::NOT_MODIFIED, headers).into_response()
    } else {
        (headers, file.data).into_response()
    }
}

/// The request's own host, if it is nothing but one.
pub(super) fn host(request: &HeaderMap) -> Option<&str> {
    let host = request.get(header::HOST)?.to_str().ok()?;
    host.bytes()
        .all(|byte| byte.is_ascii_alphanumeric() || b".-:[]".contains(&byte))
        .then_some(host)
}

/// Older browsers do not count a page's own WebSocket as `'self'`, so it is named too.
pub(super) fn security_policy(public_url: Option<&str>, request: &HeaderMap) -> HeaderValue {
    let public =
        public_url.and_then(|url| url.strip_prefix("http")).map(|rest| format!(" ws{rest}"));
    let own = host(request).map(|host| format!(" ws://{host} wss://{host}"));
    // A policy has no way to write an IPv6 address.
    let sockets: String =
        public.into_iter().chain(own).filter(|source| !source.contains('[')).collect();
    let policy = format!(
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; connect-src 'self'{sockets}; \
         base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    );
    policy.try_into().unwrap_or(HeaderValue::from_static("default-src 'none'"))
}
