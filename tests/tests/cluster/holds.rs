//! A hold outlives the node that made it.

use rollbook_tests::{Identity, Visitor};

use crate::nodes::Cluster;
use crate::until;

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs PostgreSQL"]
async fn another_node_releases_the_same_hold() {
    let (mut cluster, host, witness) =
        (Cluster::start().await, Identity::new("Hal"), Identity::new("Wit"));
    let mut visitor = Visitor::connect(&cluster.nodes[0].url(), false).await;
    let (host, witness) = visitor.hold_a_roll(&host, &witness).await;
    let (table, share) = (host.table, visitor.share(witness).await.unwrap());
    let owner = cluster.owner(table).unwrap();
    cluster.nodes[owner].process.kill();
    until("its lease lapses", async || cluster.owner(table) != Some(owner)).await;

    // The first of these takes the table over, and the second is relayed to it.
    let [first, second] = [1, 2].map(|step| cluster.nodes[(owner + step) % 3].url());
    let mut player = Visitor::connect(&first, false).await;
    until("another node runs it", async || player.follow(table, None).await.is_ok()).await;
    assert_eq!(player.free_rolls(table).await, [0; 0]);
    let mut relayed = Visitor::connect(&second, true).await;
    assert_eq!(relayed.share(witness).await, Some(share));
    relayed.send_share(share).await.unwrap();
    assert_eq!(player.free_rolls(table).await.len(), 4);
    cluster.check();
}
