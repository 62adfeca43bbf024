//! How the browser client's files are sent and kept.

use crate::script::Site;

#[tokio::test]
async fn the_pages_files_are_compressed_and_kept_only_under_their_own_folder() {
    let site = Site::new().await;
    let origin = site.socket_url().replace("ws://", "http://").replace("/ws", "");
    let headers = async |path: &str| {
        let request = reqwest::Client::new().get(format!("{origin}{path}"));
        let response = request.header("accept-encoding", "gzip, br").send().await.unwrap();
        let header = |name| response.headers()[name].to_str().unwrap().to_owned();
        [header("content-encoding"), header("cache-control")]
    };
    let (_, page) = site.get("/").await;
    let script = page.split('"').find(|it| it.ends_with("/js/main.js")).unwrap();
    assert_eq!(headers(script).await, ["gzip", "public, max-age=31536000, immutable"]);
    for path in ["/", "/assets/js/main.js", "/assets/@0123456789abcdef/js/main.js"] {
        assert_eq!(headers(path).await, ["gzip", "no-cache"], "{path}");
    }
    assert_eq!(site.get(script).await, site.get("/assets/js/main.js").await);
}
