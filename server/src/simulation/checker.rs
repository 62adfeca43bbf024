//! Everything that any client was shown. It panics at the first contradiction.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Debug;

use rollbook_protocol::record::{Receipt, entry_hash};
use rollbook_protocol::wire::ServerMessage;
use rollbook_protocol::{Hash, InputId, PublicKey, TableCode, codec};

use super::witness::SHARE;

#[derive(Default)]
pub(super) struct Seen {
    /// From entries and receipts.
    pub hashes: BTreeMap<u64, Hash>,
    pub receipts: BTreeMap<u64, Receipt>,
    pub accepted: BTreeMap<InputId, u64>,
    /// By cursor. Every text is different.
    pub chat: BTreeMap<u64, String>,
    /// The cursors of the messages that came erased.
    pub erased: BTreeSet<u64>,
    /// Chat that was acknowledged.
    pub said: Vec<InputId>,
}

pub(super) struct Checker {
    pub key: Option<PublicKey>,
    pub tables: BTreeMap<TableCode, Seen>,
    /// The inputs that ask for an erasure, each with its message's number.
    pub erasures: BTreeMap<InputId, u64>,
    /// A hash of every message to every client, in order.
    pub trace: Hash,
}

fn remember<K: Ord + Debug + Copy, V: PartialEq + Debug + Clone>(
    what: &str,
    known: &mut BTreeMap<K, V>,
    key: K,
    value: V,
) {
    let first = known.entry(key).or_insert_with(|| value.clone());
    assert_eq!(*first, value, "{what} {key:?} was lost or changed");
}

impl Checker {
    pub fn new() -> Self {
        Self { key: None, tables: BTreeMap::new(), erasures: BTreeMap::new(), trace: Hash::ZERO }
    }

    pub fn note(&mut self, table: TableCode, frame: &[u8], message: &ServerMessage) {
        self.trace = entry_hash(&self.trace, &[&codec::encode(&table), frame].concat());
        let tables = &mut self.tables;
        match message {
            ServerMessage::Hello { server_key, .. } => {
                let first = *self.key.get_or_insert(*server_key);
                assert_eq!(first, *server_key, "the server's key was lost or changed");
            }
            ServerMessage::Created { about, .. } | ServerMessage::Subscribed { about } => {
                assert_eq!(about.table, table);
                tables.entry(table).or_default();
            }
            message => {
                if let Some(seen) = tables.get_mut(&table) {
                    seen.note(message);
                }
            }
        }
    }
}

impl Seen {
    fn note(&mut self, message: &ServerMessage) {
        match message {
            ServerMessage::Entry(entry) => {
                remember("entry", &mut self.hashes, entry.record.seq, entry.record.hash);
            }
            ServerMessage::Receipt(receipt) => {
                remember("entry", &mut self.hashes, receipt.seq, receipt.hash);
                remember("receipt", &mut self.receipts, receipt.seq, *receipt);
            }
            ServerMessage::Accepted { id, seq } => remember("input", &mut self.accepted, *id, *seq),
            ServerMessage::Chat(chat) => match chat.text.clone() {
                Some(text) => remember("chat message", &mut self.chat, chat.cursor, text),
                None => _ = self.erased.insert(chat.cursor),
            },
            ServerMessage::Done { id } if *id != SHARE => self.said.push(*id),
            _ => {}
        }
    }
}
