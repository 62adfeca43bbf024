//! One suite for every kind of store.

mod leases;

use std::collections::HashSet;
use std::time::Duration;

use rollbook_protocol::record::Pace;
use rollbook_protocol::view::Phase;
use rollbook_protocol::wire::Channel;
use rollbook_protocol::{Blob, Hash, InputId, MemberId, Seed};

use super::*;
use crate::clock::{Time, system_wall};

enum Place {
    Sled(tempfile::TempDir),
    Postgres(Throwaway),
}

impl Place {
    async fn disk(folder: &tempfile::TempDir) -> Arc<dyn Disk> {
        // A store that has just been closed may not have let go yet.
        Arc::new(until(async || SledDisk::open(Folder::claim(folder.path()).ok()?, 0).ok()).await)
    }

    async fn open(&self) -> Result<Opened, StoreError> {
        let (random, metrics) = (Random::system(), Arc::default());
        match self {
            Place::Sled(folder) => {
                Store::open(Self::disk(folder).await, system_wall(), &random, metrics).await
            }
            Place::Postgres(database) => {
                let postgres = Postgres::connect(&database.url(), true).await?;
                Store::join(postgres, "127.0.0.1:1".into(), &random, metrics).await
            }
        }
    }

    async fn store(&self) -> Store {
        self.open().await.unwrap().store
    }

    /// As an operator's command has it.
    async fn database(&self) -> Arc<dyn Database> {
        match self {
            Place::Sled(folder) => Arc::new(Local::new(Self::disk(folder).await)),
            Place::Postgres(database) => {
                Arc::new(Postgres::connect(&database.url(), true).await.unwrap())
            }
        }
    }
}

async fn until<T>(mut ask: impl AsyncFnMut() -> Option<T>) -> T {
    for _ in 0..3000 {
        if let Some(answer) = ask().await {
            return answer;
        }
        tokio::time::sleep(Duration::from_millis(20)).await;
    }
    panic!("it never happened");
}

fn code(n: u8) -> TableCode {
    format!("{n:010}").parse().unwrap()
}

fn records(seqs: std::ops::Range<u64>, bytes: usize) -> Vec<Record> {
    let raw = |seq| Blob(vec![seq as u8; bytes]);
    seqs.map(|seq| Record { seq, hash: Hash::ZERO, raw: raw(seq), openings: Vec::new() }).collect()
}

/// An unfinished table's is listed as created at its time to wake.
fn meta(table: TableCode, wake: Option<u64>) -> Option<TableMeta> {
    let listing = wake.map(|created_at| StoredListing {
        table,
        game: "dice".into(),
        title: "Dice".into(),
        phase: Phase::Lobby,
        pace: Pace::Live,
        players: 1,
        seat_cap: 4,
        locked: false,
        created_at,
    });
    let (chat, notices) = Default::default();
    Some(TableMeta {
        seed: Seed([7; 32]),
        down: 0,
        wake,
        listing,
        entries: 1,
        packed: 0,
        chat,
        notices,
    })
}

fn said(cursor: u64, text: Option<&str>) -> StoredChat {
    let (from, name, text) = (MemberId(0), "Ann".parse().unwrap(), text.map(String::from));
    let message = StoredMessage {
        cursor,
        number: None,
        from,
        name,
        channel: Channel::Table,
        text,
        salt: None,
    };
    StoredChat { id: InputId([1; 16]), readers: None, message }
}

async fn create(store: &Store, table: TableCode, wake: Option<u64>) -> Claim {
    let claim = store.claim(table).await.unwrap();
    let first = Change { records: records(0..1, 9), meta: meta(table, wake), ..claim.change() };
    store.commit(first).await.unwrap();
    claim
}

async fn all_records(database: &Arc<dyn Database>, table: TableCode) -> Vec<Record> {
    let mut all = Vec::new();
    loop {
        let page = database.records(table, all.len() as u64).await.unwrap();
        let Some((_, within)) = page.split_last() else { return all };
        assert!(within.iter().map(weight).sum::<usize>() < 2 * PAGE_BYTES);
        all.extend(page);
    }
}

async fn records_and_the_key_outlast_a_restart(place: Place) {
    let Opened { store, key, .. } = place.open().await.unwrap();
    let claim = create(&store, code(1), Some(5)).await;
    let later = [records(1..900, 300), records(900..902, 200_000), records(902..903, 1)];
    for records in later.clone() {
        store.commit(Change { records, ..claim.change() }).await.unwrap();
    }
    store.close().await;
    drop((store, claim));

    let Opened { store, key: same, unfinished_tables, .. } = place.open().await.unwrap();
    assert_eq!((same, unfinished_tables), (key, 1));
    assert!(all_records(&store, code(1)).await == [records(0..1, 9), later.concat()].concat());
    assert_eq!(store.records(code(1), 450).await.unwrap()[0].seq, 450);
    assert_eq!(store.meta(code(1)).await.unwrap(), meta(code(1), Some(5)));
    assert_eq!(store.meta(code(2)).await.unwrap(), None);
    assert_eq!(store.records(code(2), 0).await.unwrap(), []);
}

async fn many_tables_commit_at_once(place: Place) {
    let store = &place.store().await;
    let play = |n| async move {
        let claim = create(store, code(n), None).await;
        for seq in 1..5 {
            let records = records(seq..seq + 1, 9);
            store.commit(Change { records, ..claim.change() }).await.unwrap();
        }
        let repack = Change { records: records(0..5, 9), repack: true, ..claim.change() };
        store.commit(repack).await.unwrap();
    };
    futures_util::future::join_all((0..50).map(play)).await;
    let mut last = None;
    for n in 0..50 {
        last = store.next_table(last).await.unwrap();
        assert_eq!(last, Some(code(n)));
        assert_eq!(all_records(store, code(n)).await, records(0..5, 9));
    }
    assert_eq!(store.next_table(last).await.unwrap(), None);
}

async fn chat_is_read_by_cursor_and_can_be_erased(place: Place) {
    let store = place.store().await;
    let (claim, long) = (create(&store, code(1), None).await, "word ".repeat(2000));
    let chat = vec![said(10, Some("one")), said(20, Some(&long)), said(30, Some("'; --"))];
    store.commit(Change { chat: chat.clone(), ..claim.change() }).await.unwrap();
    assert_eq!(store.chat(code(1), 0, u64::MAX).await.unwrap(), chat);
    assert_eq!(store.chat(code(1), 10, 20).await.unwrap(), chat[1..2]);
    assert_eq!(store.chat(code(1), u64::MAX, 30).await.unwrap(), []);
    store.commit(Change { chat: vec![said(20, None)], ..claim.change() }).await.unwrap();
    assert_eq!(store.chat(code(1), 10, 30).await.unwrap(), [said(20, None), chat[2].clone()]);
}

async fn deadlines_and_listings_follow_the_covers(place: Place) {
    let store = place.store().await;
    let first = create(&store, code(1), Some(30)).await;
    create(&store, code(2), Some(10)).await.release().await;
    create(&store, code(3), Some(20)).await;
    let due = async |uptime, most, skip: &[u8]| {
        store.due(uptime, most, skip.iter().map(|&n| code(n)).collect()).await.unwrap()
    };
    let listed = async |most| {
        store.listings(most).await.unwrap().iter().map(|it| it.table).collect::<Vec<_>>()
    };
    assert_eq!(due(9, 9, &[]).await, []);
    assert_eq!(due(20, 9, &[]).await, [code(2), code(3)]);
    assert_eq!(due(99, 1, &[2]).await, [code(3)]);
    assert_eq!(listed(2).await, [code(1), code(3)]);

    store.commit(Change { records: records(1..2, 9), ..first.change() }).await.unwrap();
    assert_eq!(store.unfinished().await.unwrap(), 3);
    store.commit(Change { meta: meta(code(1), None), ..first.change() }).await.unwrap();
    assert_eq!(due(u64::MAX, 9, &[]).await, [code(2), code(3)]);
    assert_eq!((listed(9).await, store.unfinished().await.unwrap()), (vec![code(3), code(2)], 2));
}

async fn a_deleted_table_leaves_nothing_and_spares_its_neighbours(place: Place) {
    let store = place.store().await;
    for n in 1..=3 {
        let claim = create(&store, code(n), Some(n.into())).await;
        store.commit(Change { chat: vec![said(1, Some("hi"))], ..claim.change() }).await.unwrap();
    }
    assert!(store.delete(code(2)).await.unwrap());
    assert!(!store.delete(code(2)).await.unwrap());
    for (n, kept) in [(1, 1), (2, 0), (3, 1)] {
        assert_eq!(store.meta(code(n)).await.unwrap().iter().len(), kept);
        assert_eq!(store.records(code(n), 0).await.unwrap().len(), kept);
        assert_eq!(store.chat(code(n), 0, 9).await.unwrap().len(), kept);
    }
    assert_eq!(store.due(9, 9, HashSet::new()).await.unwrap(), [code(1), code(3)]);
    assert_eq!(store.listings(9).await.unwrap().len(), 2);
}

async fn a_retired_store_takes_nothing_more(place: Place) {
    let store = place.store().await;
    let claim = create(&store, code(1), Some(5)).await;
    let retired = Lifecycle::Retired { file: "move.jsonl".into() };
    assert!(store.change_lifecycle(&Lifecycle::Retiring, &retired).await.is_err());
    store.change_lifecycle(&Lifecycle::Open, &Lifecycle::Retiring).await.unwrap();
    assert!(store.commit(Change { records: records(1..2, 9), ..claim.change() }).await.is_err());
    store.change_lifecycle(&Lifecycle::Retiring, &retired).await.unwrap();
    assert_eq!(all_records(&store, code(1)).await.len(), 1);
    store.close().await;
    drop((store, claim));
    assert!(place.open().await.err().unwrap().to_string().contains("move.jsonl"));
}

async fn a_restore_shuts_servers_out_and_brings_its_key_and_clock(place: Place) {
    // From a machine whose clock was a day ahead.
    let time = Time { now: system_wall()() + 86_400_000, down: 77 };
    let (restoring, key) = (Lifecycle::Restoring { mark: [3; 16] }, SecretKey([9; 32]));
    place.database().await.change_lifecycle(&Lifecycle::Open, &restoring).await.unwrap();
    assert!(place.open().await.err().unwrap().to_string().contains("restore"));

    let database = place.database().await;
    assert_eq!(database.server_meta().await.unwrap().lifecycle, restoring);
    for seqs in [0..2, 2..4] {
        let (records, meta) = (records(seqs, 9), meta(code(1), Some(5)));
        let change = Change { records, meta, ..Change::new(code(1)) };
        assert_eq!(database.append(time, vec![change]).await.unwrap(), []);
    }
    database.move_in(key, time).await.unwrap();
    drop(database);
    let opened = place.open().await.unwrap();
    assert_eq!(opened.key, key);
    assert!(opened.clock.read().now >= time.now && opened.clock.read().down >= 77);
    assert_eq!(all_records(&opened.store, code(1)).await, records(0..4, 9));
}

macro_rules! on_every_store {
    ($($test:ident),* $(,)?) => {
        mod sled {
            $(#[tokio::test(flavor = "multi_thread")]
            async fn $test() {
                super::$test(super::Place::Sled(tempfile::tempdir().unwrap())).await;
            })*
        }

        mod postgres {
            $(#[tokio::test(flavor = "multi_thread")]
            #[ignore = "needs PostgreSQL"]
            async fn $test() {
                super::$test(super::Place::Postgres(super::Throwaway::start())).await;
            })*
        }
    };
}

on_every_store!(
    records_and_the_key_outlast_a_restart,
    many_tables_commit_at_once,
    chat_is_read_by_cursor_and_can_be_erased,
    deadlines_and_listings_follow_the_covers,
    a_deleted_table_leaves_nothing_and_spares_its_neighbours,
    a_retired_store_takes_nothing_more,
    a_restore_shuts_servers_out_and_brings_its_key_and_clock,
);
