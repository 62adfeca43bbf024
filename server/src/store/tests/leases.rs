//! What PostgreSQL turns down, even from a node that believes itself in the right.

use super::*;

/// Goes round the node's own caution, as a statement does that was delayed on its way.
async fn is_accepted(database: &Arc<dyn Database>, change: Change) -> bool {
    let table = change.table;
    !database.append(Time { now: 0, down: 0 }, vec![change]).await.unwrap().contains(&table)
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs PostgreSQL"]
async fn only_the_lease_that_holds_a_table_appends_to_it() {
    let place = Place::Postgres(Throwaway::start());
    // At once, so that they race to migrate and to make the key.
    let (one, two) = tokio::join!(place.open(), place.open());
    let (one, two) = (one.unwrap(), two.unwrap());
    assert_eq!(one.key, two.key);
    let (one, two) = (one.store, two.store);

    let direct = place.database().await;
    let rival = two.claim(code(1)).await.unwrap();
    let first = create(&one, code(1), Some(u64::MAX)).await;
    let entry = |claim: &Claim, seq| Change {
        records: records(seq..seq + 1, 9),
        meta: meta(code(1), Some(u64::MAX)),
        chat: vec![said(seq + 1, None)],
        ..claim.change()
    };
    assert!(matches!(two.claim(code(1)).await, Err(StoreError::Moved)));
    for wrong in [entry(&rival, 0), entry(&rival, 1), entry(&first, 0), entry(&first, 2)] {
        assert!(!is_accepted(&direct, wrong).await);
    }
    assert!(!is_accepted(&direct, Change { epoch: 0, ..entry(&first, 1) }).await);
    assert_eq!(two.chat(code(1), 0, 9).await.unwrap(), []);
    assert!(is_accepted(&direct, entry(&first, 1)).await);

    one.close().await;
    assert!(!is_accepted(&direct, entry(&first, 2)).await, "its lease has ended");
    assert_eq!(two.due(0, 9, HashSet::new()).await.unwrap(), [code(1)]);
    let second = two.claim(code(1)).await.unwrap();
    assert!(!second.owes_nothing(), "the time without a node is owed to the players");
    assert!(is_accepted(&direct, entry(&second, 2)).await);
    assert!(!is_accepted(&direct, entry(&first, 3)).await);
    assert_eq!(all_records(&two, code(1)).await, records(0..3, 9));
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs PostgreSQL"]
async fn a_failed_commit_ends_the_lease_and_the_work_under_it() {
    let mut place = Place::Postgres(Throwaway::start());
    let store = place.store().await;
    let claim = create(&store, code(1), Some(5)).await;
    let Place::Postgres(database) = &mut place else { unreachable!() };
    database.sql("ALTER TABLE rollbook.entries ADD CHECK (seq < 1)");
    assert!(store.commit(Change { records: records(1..2, 9), ..claim.change() }).await.is_err());
    assert!(claim.during(async { panic!("it worked on without a lease") }).await.is_err());

    database.restart();
    let again = until(async || store.claim(code(1)).await.ok()).await;
    assert!(again.change().epoch > claim.change().epoch);
    assert_eq!(all_records(&store, code(1)).await, records(0..1, 9));
}
