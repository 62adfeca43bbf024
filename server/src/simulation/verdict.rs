//! The last check of a table: what the disk holds, against what was seen and when the server ran.

use std::collections::{BTreeMap, BTreeSet};

use rollbook_protocol::audit::{Expected, Verdict, audit};
use rollbook_protocol::record::{Action, Event, Input, Outcome, Record};
use rollbook_protocol::replica::Replica;
use rollbook_protocol::transcript::Transcript;
use rollbook_protocol::wire::Channel;
use rollbook_protocol::{InputId, TableCode};

use super::checker::Seen;
use super::world::Summary;
use crate::hub::Hub;
use crate::store::StoredChat;
use crate::tables::Request;

type Erasures = BTreeMap<InputId, u64>;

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
    chat: Vec<StoredChat>,
}

impl Stored {
    pub async fn read(hub: &std::sync::Arc<Hub>, table: TableCode) -> Self {
        let look = hub.tables.ask(table, |reply| Request::Look { reply }).await;
        let receipt = look.expect("the table was lost or changed").receipt;
        let (mut records, mut chat) = (Vec::new(), Vec::<StoredChat>::new());
        while records.len() as u64 <= receipt.seq {
            records.extend(hub.store.records(table, records.len() as u64).await.unwrap());
        }
        loop {
            let after = chat.last().map_or(0, |last| last.message.cursor);
            let page = hub.store.chat(table, after, u64::MAX).await.unwrap();
            if page.is_empty() {
                break;
            }
            chat.extend(page);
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
        self.check_deadlines(hub, outages, summary);
        self.check_holds(hub, summary);
        summary.tables += 1;
        summary.entries += self.records.len() as u64;
        summary.accepted += seen.accepted.len() as u64;
    }

    pub fn check_inputs(&self, seen: &Seen, erasures: &Erasures, summary: &mut Summary) {
        let mut acted = BTreeMap::new();
        for record in &self.records {
            if let Input::Act(act) = record.entry().unwrap().input {
                assert_eq!(acted.insert(act.id, record.seq), None, "an input acted twice");
                summary.signed += u64::from(act.proof.is_some());
            }
        }
        for (id, &seq) in &seen.accepted {
            // An erasure after the end has no entry, and is answered with the last.
            let last = erasures.contains_key(id).then(|| self.records.len() as u64 - 1);
            assert_eq!(
                acted.get(id).copied().or(last),
                Some(seq),
                "an accepted input was lost or changed"
            );
        }
    }

    pub fn check_chat(&self, hub: &Hub, seen: &Seen, erasures: &Erasures, summary: &mut Summary) {
        let ids: BTreeSet<_> = self.chat.iter().map(|stored| stored.id).collect();
        assert_eq!(ids.len(), self.chat.len(), "a chat message was stored twice");
        assert!(seen.said.iter().all(|id| ids.contains(id)), "chat was lost or changed");

        let mut erased: BTreeSet<u64> =
            seen.accepted.keys().filter_map(|id| erasures.get(id).copied()).collect();
        let (mut replica, mut posted) =
            (Replica::new(&hub.games, &self.records[0]).unwrap(), Vec::new());
        for record in &self.records {
            let reading = replica.accept(record).unwrap();
            if let Some(Action::Move { post: Some(_), .. }) = reading.action {
                posted.push(Channel::Post(record.seq));
            }
            erased.extend(reading.entry.events.iter().filter_map(|event| match event {
                Event::Erased { message } => Some(*message),
                _ => None,
            }));
        }
        let channels = self.chat.iter().map(|stored| stored.message.channel);
        let posts: Vec<_> = channels.filter(|channel| *channel != Channel::Table).collect();
        assert_eq!(posts, posted, "a post was lost or changed");
        summary.posts += posts.len() as u64;

        for StoredChat { id, message, .. } in &self.chat {
            let number = message.number.unwrap();
            let must_be_erased = erased.contains(&number) || seen.erased.contains(&message.cursor);
            let is_right = match &message.text {
                Some(text) => !must_be_erased && *text == id.to_string(),
                None => message.salt.is_none() && erasures.values().any(|&asked| asked == number),
            };
            assert!(is_right, "message {number} or its erasure was lost or changed");
            summary.erased += u64::from(message.text.is_none());
        }
        for (cursor, text) in &seen.chat {
            let stored = self.chat.iter().find(|stored| stored.message.cursor == *cursor);
            assert_eq!(
                stored.map(|it| it.id.to_string()).as_ref(),
                Some(text),
                "chat was lost or changed"
            );
        }
    }

    /// A hold takes no time from the players, however long it lasts and whatever fails meanwhile.
    fn check_holds(&self, hub: &Hub, summary: &mut Summary) {
        let mut replica = Replica::new(&hub.games, &self.records[0]).unwrap();
        let mut left = None;
        for record in &self.records {
            let (state, was_held) = (replica.state(), replica.state().hold().is_some());
            let (prompt, deadline) = (state.table_prompt(), state.running_deadline());
            let entry = replica.accept(record).unwrap().entry;
            let state = replica.state();
            match (was_held, state.hold().is_some(), &entry.input) {
                (false, true, input) => {
                    left = deadline.and_then(|deadline| deadline.checked_sub(entry.at));
                    summary.holds += 1;
                    summary.held_timeouts += u64::from(*input == Input::Timeout);
                }
                (true, _, Input::Downtime { .. }) => summary.holds_across_outage += 1,
                (true, false, _) if state.table_prompt() == prompt => {
                    let due = state.running_deadline().zip(left.map(|left| entry.at + left));
                    let is_whole = due.is_none_or(|(deadline, owed)| deadline >= owed);
                    assert!(is_whole, "entry {} charges a hold to the players", entry.seq);
                }
                _ => {}
            }
        }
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
