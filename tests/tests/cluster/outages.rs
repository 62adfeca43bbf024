//! A lost standby, a host that hangs, and nodes that cannot reach each other.

use std::time::Duration;

use crate::nodes::{Cluster, Node};
use crate::players::Club;
use crate::throwaway::Throwaway;
use crate::wire::{Flow, Wire};
use crate::{get, until};

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs PostgreSQL"]
async fn connections_do_not_pile_up_behind_a_lost_standby() {
    let mut cluster = Cluster::start().await;
    let club = Club::open(&cluster.ports()).await;
    let wait_for_standby = |name: &str| {
        cluster.database.sql(&format!("ALTER SYSTEM SET synchronous_standby_names = '{name}'"));
        cluster.database.sql("SELECT pg_reload_conf()");
    };
    let count = |those: &str| -> usize {
        let ours = "FROM pg_stat_activity WHERE application_name = 'rollbook'";
        cluster.database.sql(&format!("SELECT count(*) {ours} AND {those}")).parse().unwrap()
    };
    club.stir();
    wait_for_standby("lost");
    until("a commit waits", async || count("wait_event = 'SyncRep'") > 0).await;
    // No node waits for a statement for over ten seconds.
    tokio::time::sleep(Duration::from_secs(14)).await;
    assert_eq!(count("wait_event_type = 'Lock' AND query_start < now() - interval '12 s'"), 0);
    assert!(count("true") <= 3 * 11);
    assert_eq!(get(&format!("{}/readyz", cluster.nodes[0].url())).await.0, 503);

    wait_for_standby("");
    club.play_on().await;
    club.finish(&cluster.nodes[0].url()).await;
    cluster.check();
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs PostgreSQL"]
async fn a_first_host_that_hangs_does_not_hide_the_second() {
    let database = Throwaway::start();
    let (first, second) = (Wire::to(vec![database.port]).await, Wire::to(vec![0]).await);
    let both = format!("@localhost:{},localhost:{}", first.port, second.port);
    let url = database.url_at(1).replace("@localhost:1", &both) + "&connect_timeout=60";
    let node = Node::start(["--database", &url]);
    let club = Club::open(&[node.port]).await;

    club.stir();
    first.set(Flow::Neither);
    let ready = format!("{}/readyz", node.url());
    until("it is not ready", async || get(&ready).await.0 == 503).await;
    second.retarget(vec![database.port]);
    club.play_on().await;
    let newcomer = Node::start(["--database", &url]);
    club.finish(&newcomer.url()).await;
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs PostgreSQL"]
async fn a_partition_between_nodes_forks_nothing_and_heals() {
    let (mut cluster, inlets) = Cluster::with_inlets().await;
    let club = Club::open(&cluster.ports()).await;
    let owners =
        || club.tables.iter().map(|it| cluster.owner(it.code).unwrap()).collect::<Vec<_>>();
    let fetch = async |node: usize, table: usize| {
        let (node, table) = (cluster.nodes[node].url(), club.tables[table].code);
        get(&format!("{node}/api/tables/{table}/summary")).await
    };
    // Calls to one node arrive unanswered. Then they do not arrive. Then no node's do.
    for (flow, is_total) in [(Flow::Outward, false), (Flow::Neither, false), (Flow::Neither, true)]
    {
        let before = owners();
        let (cut_off, theirs) = (before[0], before.iter().position(|&it| it != before[0]).unwrap());
        for (node, inlet) in inlets.iter().enumerate() {
            inlet.set(if is_total || node == cut_off { flow } else { Flow::Both });
        }
        club.stir();
        let (inward, outward, direct) =
            tokio::join!(fetch(before[theirs], 0), fetch(cut_off, theirs), fetch(cut_off, 0));
        assert!(inward.0 == 503 && inward.1.contains("cannot be reached"), "{inward:?}");
        assert_eq!((outward.0, direct.0), (if is_total { 503 } else { 200 }, 200));
        if !is_total {
            club.use_only(&[cluster.nodes[cut_off].port]);
            club.play_on().await;
        }
        // What was held back arrives now, after its senders have sent it again.
        inlets.iter().for_each(|inlet| inlet.set(Flow::Both));
        club.use_only(&cluster.ports());
        club.play_on().await;
    }
    club.finish(&cluster.nodes[0].url()).await;
    cluster.check();
}
