//! Real nodes on a real PostgreSQL. `tests/postgres` runs these.

mod certificates;
mod faults;
mod holds;
mod nodes;
mod outages;
mod players;
mod rooms;
mod serving;
mod starting;
#[path = "../../../server/src/store/postgres/throwaway.rs"]
mod throwaway;
mod upkeep;
mod wire;

use std::time::{Duration, Instant, SystemTime};

use rollbook_tests::PATIENCE;

/// On the scale of an entry's time.
fn now() -> u64 {
    SystemTime::UNIX_EPOCH.elapsed().unwrap().as_millis() as u64
}

async fn until(what: &str, mut holds: impl AsyncFnMut() -> bool) {
    let began = Instant::now();
    while !holds().await {
        assert!(began.elapsed() < PATIENCE, "gave up waiting until {what}");
        tokio::time::sleep(Duration::from_millis(25)).await;
    }
}

async fn get(url: &str) -> (u16, String) {
    let client = reqwest::Client::builder().no_proxy().tls_built_in_root_certs(false).build();
    let response = client.unwrap().get(url).send().await.unwrap();
    (response.status().as_u16(), response.text().await.unwrap())
}
