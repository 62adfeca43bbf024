//! Expiring and compacting on PostgreSQL.

use rollbook_tests::{Person, wait_until};

use crate::nodes::spawn;
use crate::throwaway::Throwaway;

const GAME: &str = "follow-the-leader --pace manual --bots 4";

#[test]
#[ignore = "needs PostgreSQL"]
fn finished_games_expire_and_compacting_leaves_no_trace_of_them_or_of_erased_text() {
    let database = Throwaway::start();
    let url = database.url();
    let mut nodes = [(); 2]
        .map(|()| spawn(&["--database", &url, "--listen", "127.0.0.1:0", "--keep-finished", "1s"]));
    let addresses =
        nodes.each_mut().map(|node| node.wait_for("listening on ").replace("listening on ", ""));
    let host = Person::at(&addresses[0]);
    let (lobby, finished) = (host.create(GAME), host.create(GAME));
    for (table, text) in
        [(&lobby, "Elm Street"), (&lobby, "Mind the dice"), (&finished, "Farewell")]
    {
        host.run(&format!("say {table} '{text}'")).ok();
    }
    host.run(&format!("host {lobby} erase 1")).ok();
    host.run(&format!("host {finished} start")).ok();
    let codes = "SELECT code FROM rollbook.tables UNION SELECT code FROM rollbook.entries
        UNION SELECT code FROM rollbook.chat";
    wait_until("it has expired", || (database.sql(codes) == lobby).then_some(()));
    wait_until("its node is told", || {
        host.run(&format!("status {finished}")).stderr.contains("no table").then_some(())
    });

    let chat_file_holds = |text: &str| {
        database.sql("CHECKPOINT");
        let file = "pg_read_binary_file(pg_relation_filepath('rollbook.chat'))";
        database.sql(&format!("SELECT position('{text}'::bytea IN {file}) > 0")) == "t"
    };
    assert!(chat_file_holds("Elm Street") && chat_file_holds("Farewell"));
    spawn(&["compact", "--database", &url]).wait().ok();
    assert!(!chat_file_holds("Elm Street") && !chat_file_holds("Farewell"));
    assert!(chat_file_holds("Mind the dice"));
    host.run(&format!("chat {lobby}")).ok().says("Mind the dice");
}
