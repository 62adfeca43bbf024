//! The browser client, which is part of the binary.

use std::sync::{Arc, LazyLock};

use axum::Router;
use axum::extract::Path;
use axum::http::{HeaderMap, HeaderValue, StatusCode, header};
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use rust_embed::EmbeddedFile;
use sha2::{Digest, Sha256};
use tower_http::compression::CompressionLayer;

use crate::hub::Hub;

/// `web` is a link to `client/web`, so that the packaged crate has the files too.
#[derive(rust_embed::Embed)]
#[folder = "web/"]
struct Files;

/// The folder that the page finds its files in. It is named after them all, so a browser can keep
/// them for good.
static FOLDER: LazyLock<String> = LazyLock::new(|| {
    let mut all = Sha256::new();
    for (name, file) in Files::iter().filter_map(|name| Some((name.clone(), Files::get(&name)?))) {
        all.update(name.as_bytes());
        all.update(file.metadata.sha256_hash());
    }
    hex::encode(&all.finalize()[..8])
});

static PAGE: LazyLock<String> = LazyLock::new(|| {
    let index = Files::get("index.html").expect("the page is embedded").data;
    // Otherwise a browser learns of each script only from the one that imports it.
    let scripts = Files::iter().filter(|name| name.ends_with(".js"));
    let early: String = scripts
        .map(|name| format!("<link rel=\"modulepreload\" href=\"/assets/{name}\" />\n"))
        .collect();
    let page = String::from_utf8_lossy(&index).replace("</head>", &(early + "</head>"));
    page.replace("\"/assets/", &format!("\"/assets/@{}/", *FOLDER))
});

pub(super) fn routes() -> Router<Arc<Hub>> {
    let assets = async |Path(path): Path<String>, headers: HeaderMap| asset(&path, &headers);
    let pages = [
        "/",
        "/new",
        "/check",
        "/t/{code}",
        "/t/{code}/",
        "/r/{code}",
        "/r/{code}/",
        "/rules/{game}",
    ];
    let page = get(async |headers: HeaderMap| {
        answer(&headers, &FOLDER, "no-cache", "text/html", PAGE.as_str())
    });
    let router = Router::new().route("/assets/{*path}", get(assets));
    let router = pages.into_iter().fold(router, |router, path| router.route(path, page.clone()));
    router.layer(CompressionLayer::new())
}

fn asset(path: &str, request: &HeaderMap) -> Response {
    let in_folder = path.strip_prefix('@').and_then(|path| path.split_once('/'));
    let (folder, name) = in_folder.unwrap_or(("", path));
    let Some(EmbeddedFile { data, metadata }) = Files::get(name).filter(|_| !name.contains(".."))
    else {
        return (StatusCode::NOT_FOUND, "There is no such file.\n").into_response();
    };
    // While nodes are upgraded in turn, a page can ask for another release's folder.
    let keep = if folder == *FOLDER { "public, max-age=31536000, immutable" } else { "no-cache" };
    answer(request, &hex::encode(&metadata.sha256_hash()[..8]), keep, metadata.mimetype(), data)
}

fn answer(
    request: &HeaderMap,
    version: &str,
    keep: &str,
    kind: &str,
    body: impl IntoResponse,
) -> Response {
    let tag = format!("\"{version}\"");
    let kind =
        if kind.starts_with("text/") { format!("{kind}; charset=utf-8") } else { kind.into() };
    let headers = [
        // Weak, because it stands for the compressed bytes too.
        (header::ETAG, format!("W/{tag}")),
        (header::CACHE_CONTROL, keep.into()),
        (header::CONTENT_TYPE, kind),
    ];
    if is_known(request, &tag) {
        (StatusCode::NOT_MODIFIED, headers).into_response()
    } else {
        (headers, body).into_response()
    }
}

/// A cache may ask about several tags.
fn is_known(request: &HeaderMap, tag: &str) -> bool {
    let lists = request.get_all(header::IF_NONE_MATCH).iter();
    let mut known = lists.flat_map(|list| list.to_str().unwrap_or_default().split(','));
    known.any(|known| [tag, "*"].contains(&known.trim().trim_start_matches("W/")))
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
