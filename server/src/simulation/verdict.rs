//! The last check of a table: what the disk holds, against what was seen and when the server ran.

use std::collections::BTreeSet;

use rollbook_protocol::TableCode;
use rollbook_protocol::audit::{Expected, Verdict, audit};
use rollbook_protocol::record::{Input, Outcome, Record};
use rollbook_protocol::replica::Replica;
use rollbook_protocol::transcript::Transcript;

use super::checker::Seen;
use super::world::Summary;
use crate::hub::Hub;
use crate::runner::Request;

/// When nobody could move, on the server's scale of time. The spans are in order and apart.
#[derive(Default)]
pub(super) struct Outages {
    spans: Vec<(u64, u64)>,
    since: Option<u64>,
}

impl Outages {
    pub fn begin(&mut self, now: u64) {
        self.since.get_or_insert(now);
    }

    /// A restart under a wall clock set back can end an outage before it began.
    pub fn end(&mut self, now: u64) {
        let Some(since) = self.since.take() else { return };
        self.spans.retain(|&(from, _)| from < now);
        self.spans.iter_mut().for_each(|(_, to)| *to = now.min(*to));
        self.spans.push((since.min(now), now));
    }

    /// A disk's outage may have covered some of it already.
    pub fn add(&mut self, from: u64, to: u64) {
        if self.since.is_none() {
            self.spans.push((self.spans.last().map_or(from, |last| last.1.max(from)), to));
        }
    }

    fn between(&self, from: u64, to: u64) -> u64 {
        self.spans.iter().map(|span| span.1.min(to).saturating_sub(span.0.max(from))).sum()
    }
}

pub(super) struct Stored {
    records: Vec<Record>,
    transcript: Transcript,
    /// Cursor and text.
    chat: Vec<(u64, Option<String>)>,
}

impl Stored {
    pub async fn read(hub: &std::sync::Arc<Hub>, table: TableCode) -> Self {
        let look = hub.ask(table, |reply| Request::Look { reply }).await;
        let receipt = look.expect("the table was lost or changed").receipt;
        let (mut records, mut chat) = (Vec::new(), Vec::<(u64, Option<String>)>::new());
        while records.len() as u64 <= receipt.seq {
            records.extend(hub.store.records(table, records.len() as u64).await.unwrap());
        }
        loop {
            let after = chat.last().map_or(0, |last| last.0);
            let page = hub.store.chat(table, after, u64::MAX).await.unwrap();
            if page.is_empty() {
                break;
            }
            chat.extend(
                page.into_iter().map(|stored| (stored.message.cursor, stored.message.text)),
            );
        }
        let text = Transcript::write(&hub.games, &records, Some(&receipt)).unwrap();
        Self { records, transcript: Transcript::read(text.as_bytes()).unwrap(), chat }
    }

    pub fn check(&self, hub: &Hub, seen: &Seen, outages: &Outages, summary: &mut Summary) {
        for (&seq, &hash) in &seen.hashes {
            let stored = self.records.get(seq as usize).map(|record| record.hash);
            assert_eq!(stored, Some(hash), "entry {seq} was lost or changed");
        }
        let mut expected = Expected::default();
        expected.server_key = Some(hub.signer.public_key());
        expected.receipts = seen.receipts.values().copied().collect();
        assert_eq!(audit(&hub.games, &self.transcript, &expected).verdict, Verdict::Complete);
        self.check_inputs(seen);
        self.check_chat(seen);
        self.check_deadlines(hub, outages, summary);
        summary.tables += 1;
        summary.entries += self.records.len() as u64;
        summary.accepted += seen.accepted.len() as u64;
    }

    fn check_inputs(&self, seen: &Seen) {
        let mut acted = std::collections::BTreeMap::new();
        for record in &self.records {
            if let Input::Act(act) = record.entry().unwrap().input {
                assert_eq!(acted.insert(act.id, record.seq), None, "an input acted twice");
            }
        }
        for (id, seq) in &seen.accepted {
            assert_eq!(acted.get(id), Some(seq), "an accepted input was lost or changed");
        }
    }

    fn check_chat(&self, seen: &Seen) {
        let texts: BTreeSet<_> = self.chat.iter().map(|(_, text)| text.clone()).collect();
        assert_eq!(texts.len(), self.chat.len(), "a chat message was stored twice");
        let acknowledged = seen.said.iter().all(|id| texts.contains(&Some(id.to_string())));
        let shown = seen.chat.clone().into_iter().all(|message| self.chat.contains(&message));
        assert!(acknowledged && shown, "chat was lost or changed");
    }

    /// Whatever time alone brings must wait as much longer as the server was out meanwhile.
    fn check_deadlines(&self, hub: &Hub, outages: &Outages, summary: &mut Summary) {
        let mut replica = Replica::new(&hub.games, &self.records[0]).unwrap();
        let (mut set_at, mut due) = (0, 0);
        for record in &self.records {
            let before = replica.state().next_due().filter(|_| record.seq > 0);
            let entry = replica.accept(record).unwrap().entry;
            if matches!(entry.input, Input::Timeout | Input::IdleWarning | Input::IdleClose) {
                let out = outages.between(set_at, entry.at);
                let charged = (due + out).saturating_sub(entry.at);
                assert_eq!(charged, 0, "entry {} charges downtime to the players", entry.seq);
                summary.timeouts_after_outage += u64::from(out > 0);
            }
            let after = replica.state().next_due();
            if after != before && !matches!(entry.input, Input::Downtime { .. }) {
                (set_at, due) = (entry.at, after.map_or(0, |(due, _)| due));
            }
        }
        summary.played_out += u64::from(replica.state().outcome() != Some(&Outcome::Closed));
    }
}

#[test]
fn a_freeze_within_a_disks_outage_counts_once() {
    let mut outages = Outages::default();
    outages.begin(100);
    outages.end(5200);
    outages.add(200, 5200);
    assert_eq!(outages.between(0, 9000), 5100);
}
