//! One room, from every node.

use futures_util::future::join_all;
use rollbook_protocol::audit::Verdict;
use rollbook_protocol::wire::RoomNotice;
use rollbook_tests::{Identity, Visitor};

use crate::nodes::{Cluster, Node};
use crate::throwaway::Throwaway;

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs PostgreSQL"]
async fn a_room_is_the_same_from_every_node_and_counts_each_result_once() {
    let mut cluster = Cluster::start().await;
    let urls = Vec::from_iter(cluster.nodes.iter().map(Node::url));
    let at = async |node: usize| Visitor::connect(&urls[node % 3], node.is_multiple_of(2)).await;
    let members = Vec::from_iter((0..9).map(|number| Identity::new(&format!("Player {number}"))));
    let room = at(0).await.found(&members[0], "Dice Club").await.unwrap();
    let join = async |(node, member)| at(node).await.join(room, member).await.unwrap();
    join_all(members.iter().enumerate().map(join)).await;
    for id in ["1111", "4242"] {
        at(1).await.notify(room, &members[0], RoomNotice::Mention(Some(id.into()))).await.unwrap();
    }

    let mut played = Vec::new();
    for node in 0..3 {
        let host = at(node).await.duel(room, &members[0], &members[1]).await;
        // This one follows a table that another node runs.
        let mut relayed = at(node + 1).await;
        assert_eq!(relayed.view(room).await.unwrap().tables[0].waiting_on.len(), 2);
        relayed.command(host, "kick Player 1").await.unwrap();
        let views =
            join_all((0..3).map(async |node| at(node).await.view(room).await.unwrap())).await;
        for view in views.into_iter().chain([relayed.view(room).await.unwrap()]) {
            assert_eq!(
                (view.members.total, view.standings.rows[0].score.wins),
                (9, node as i64 + 1)
            );
        }
        played.push(host.table);
    }
    let report = at(2).await.audit(room).await;
    assert_eq!((report.verdict, report.games, report.entries), (Verdict::Complete, 3, 16));
    cluster.check();

    let (scratch, target) = (tempfile::tempdir().unwrap(), Throwaway::start());
    let file = scratch.path().join("backup").display().to_string();
    cluster.nodes[0].run(&["backup", &file]).ok().says("3 tables and 1 room");
    crate::nodes::spawn(&["restore", &file, "--database", &target.url()]).wait().ok();
    let settings =
        "SELECT count(*) FROM rollbook.room_settings WHERE position('4242'::bytea IN setting) > 0";
    assert_eq!(target.sql(settings), "1");
    let restored = Node::start(["--database", &target.url()]);
    assert_eq!(Visitor::connect(&restored.url(), false).await.audit(room).await.games, 3);

    cluster.nodes[0].run(&["delete", &played[0].to_string()]).ok();
    assert!(matches!(at(1).await.audit(room).await.verdict, Verdict::Incomplete { .. }));
    cluster.nodes[0].run(&["delete", &room.to_string()]).ok().says("Deleted room");
    assert!(at(2).await.view(room).await.unwrap_err().reason.contains("There is no room"));
    assert_eq!(cluster.database.sql("SELECT count(*) FROM rollbook.room_entries"), "0");
}
