//! The databases that a node accepts, and those that it refuses.

use rollbook_tests::{Output, Stored};

use crate::nodes::{Node, spawn};
use crate::throwaway::{PASSWORD, Throwaway};
use crate::{get, until};

#[track_caller]
fn refused(url: &str) -> Output {
    let output = spawn(&["--database", url, "--listen", "127.0.0.1:0"]).wait();
    output.exits(1).says("cannot use the database").never_says(PASSWORD)
}

#[test]
#[ignore = "needs PostgreSQL"]
fn tls_is_as_strict_as_the_url_asks() {
    let database = Throwaway::start();
    let url = database.url();
    let (plain, by_address) =
        (url.split('?').next().unwrap(), url.replace("localhost", "127.0.0.1"));
    refused(&url.replace("root.pem", "other.pem")).says("certificate");
    refused(&url.replace("root.pem", "other.pem").replace("verify-full", "require"))
        .says("certificate");
    refused(&url.replace("root.pem", "missing.pem")).says("missing.pem");
    refused(&format!("{plain}?sslmode=verify-full")).says("certificate");
    refused(&by_address).says("not valid for name");
    refused(&url.replace(PASSWORD, &format!("{PASSWORD}!"))).says("password authentication failed");
    spawn(&["check", "--database", &url]).wait().exits(1).says("no Rollbook data");

    for (index, (url, is_private)) in [
        (url.clone(), "t"),
        (by_address.replace("verify-full", "verify-ca"), "t"),
        (format!("{plain}?sslmode=require"), "t"),
        (format!("{plain}?sslmode=prefer"), "t"),
        (format!("{plain}?sslmode=disable"), "f"),
    ]
    .into_iter()
    .enumerate()
    {
        let _node = Node::start(["--database", &format!("{url}&application_name=node{index}")]);
        let used = database.sql(&format!(
            "SELECT DISTINCT ssl FROM pg_stat_ssl JOIN pg_stat_activity USING (pid)
             WHERE application_name = 'node{index}'"
        ));
        assert_eq!(used, is_private, "{url}");
    }
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs PostgreSQL"]
async fn a_database_that_could_lose_moves_or_is_newer_is_refused() {
    let database = Throwaway::start();
    let node = Node::start(["--database", &database.url()]);
    let ready = format!("{}/readyz", node.url());
    for setting in ["fsync", "synchronous_commit"] {
        for (value, status) in [("off", 503), ("on", 200)] {
            database.sql(&format!("ALTER SYSTEM SET {setting} = {value}"));
            database.sql("SELECT pg_reload_conf()");
            until("the running node notices", async || get(&ready).await.0 == status).await;
            if value == "off" {
                refused(&database.url()).says(&format!("{setting} = off"));
            }
        }
    }
    database
        .sql("INSERT INTO rollbook.migrations SELECT max(version) + 1 FROM rollbook.migrations");
    refused(&database.url()).says("newer Rollbook");
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_restore_waits_for_the_nodes_to_stop() {
    let (scratch, database) = (tempfile::tempdir().unwrap(), Throwaway::start());
    let file = scratch.path().join("backup").display().to_string();
    let mut node = Node::start(["--database", &database.url()]);
    node.run(&["backup", &file]).ok();
    node.run(&["restore", &file]).exits(1).says("Stop the nodes first");
    node.signal("TERM");
    node.wait_for_exit();
    node.run(&["restore", &file]).ok();
}

#[test]
#[ignore = "needs PostgreSQL"]
fn the_databases_of_earlier_releases_go_on() {
    for stored in Stored::all() {
        let database = Throwaway::start();
        database.sql(&format!("\\i '{}'", stored.path("database.sql").display()));
        let node = Node::start(["--database", &database.url()]);
        node.run(&["check"]).ok().says("None is damaged");
        stored.play_out(&node.url());
    }
}
