//! A dishonest server. It holds the real key, and publishes whatever entries it likes with a
//! sound chain, matching readable fields and a fresh receipt.

use rollbook_protocol::audit::{Expected, Verdict};
use rollbook_protocol::record::{
    Act, Entry, Event, Input, Mismatch, Opening, Pace, Receipt, Record, Signer, event_seal,
};
use rollbook_protocol::table::State;
use rollbook_protocol::transcript::write_unchecked;
use rollbook_protocol::{Blob, Hash, codec};

use crate::night::{Night, SECOND, assert_has, audit_text, hands};

// The entries of `honest_game`.
pub const BOB_JOINS: usize = 2;
pub const START: usize = 4;
pub const ANN_WAVES: usize = 5;
pub const ANN_HIDES: usize = 6;
pub const BOB_HIDES: usize = 7;
pub const FIRST_ROLLS: usize = 8;
pub const FREE_ROLL: usize = 9;
pub const TIMEOUT: usize = 11;
pub const LAST: usize = 14;

pub fn honest_game() -> Night {
    let mut settings = hands(Pace::Live);
    settings.options.insert("rounds".into(), "3".into());
    let mut night = Night::open(&settings, &["Ann", "Bob", "Zoë"]).started();
    night.play("Ann", "wave Bob").play("Ann", "hide left").play("Bob", "hide right");
    night.after(SECOND).play("Zoë", "hide left").host("roll d1000");
    night.host("award Bob, -3, for dawdling").run_out().play_round();
    assert_eq!(night.records.len(), LAST + 1);
    night
}

#[derive(Clone)]
pub struct Forger {
    pub entries: Vec<(Entry, Vec<Opening>)>,
    pub key: Signer,
    state: State,
}

impl Forger {
    pub fn new() -> Self {
        Self::of(&honest_game())
    }

    pub fn of(night: &Night) -> Self {
        let parts = |record: &Record| (record.entry().unwrap(), record.openings.clone());
        let entries = night.records.iter().map(parts).collect();
        Self { entries, key: night.server.clone(), state: night.state().clone() }
    }

    pub fn table(&self) -> Hash {
        self.state.id()
    }

    pub fn entry(&mut self, seq: usize) -> &mut Entry {
        &mut self.entries[seq].0
    }

    #[track_caller]
    pub fn act(&mut self, seq: usize) -> &mut Act {
        let Input::Act(act) = &mut self.entry(seq).input else { panic!("{seq} is no act") };
        act
    }

    /// Changes the first of an entry's public events that `change` takes.
    #[track_caller]
    pub fn change<T>(&mut self, seq: usize, change: impl FnMut(&mut Event) -> Option<T>) {
        self.entry(seq).events.iter_mut().find_map(change).expect("there is such an event");
    }

    /// Puts another secret behind one of an entry's openings, and seals it properly.
    pub fn reseal(&mut self, seq: usize, opening: usize, change: impl FnOnce(&mut Event)) {
        let table = self.table();
        let (entry, openings) = &mut self.entries[seq];
        let opening = &mut openings[opening];
        let mut secret = codec::decode(&opening.bytes.0).unwrap();
        change(&mut secret);
        opening.bytes = Blob(codec::encode(&secret));
        let Event::Sealed { seal, .. } = &mut entry.events[opening.place as usize - 1] else {
            panic!("that event is not sealed")
        };
        *seal = event_seal(&table, entry.seq, opening);
    }

    pub fn records(&self) -> Vec<Record> {
        let mut previous = Hash::ZERO;
        let linked = (0..).zip(&self.entries).map(|(seq, (entry, openings))| {
            let record = Record::link(&previous, &Entry { seq, ..entry.clone() }, openings.clone());
            previous = record.hash;
            record
        });
        linked.collect()
    }

    pub fn publish(&self) -> String {
        self.publish_records(&self.records())
    }

    pub fn publish_records(&self, records: &[Record]) -> String {
        let charter = match &self.entries[0].0.input {
            Input::Open(charter) => charter,
            _ => self.state.charter(),
        };
        let last = records.last().unwrap();
        let receipt = Receipt::sign(&self.key, charter.table, last.seq, last.hash);
        write_unchecked(charter, self.state.roster(), records, receipt)
    }

    #[track_caller]
    pub fn is_caught(&self, seq: usize, explanation: &str) {
        assert_fails(&self.publish(), &Expected::default(), seq, explanation);
    }

    /// The same while the game still runs, so without the seed and with no secret but these.
    #[track_caller]
    pub fn is_caught_at_once(&self, seq: usize, explanation: &str) {
        let text = self.publish_records(&self.records()[..=seq]);
        assert_fails(&text, &Expected::default(), seq, explanation);
    }
}

#[track_caller]
pub fn assert_fails(text: &str, expected: &Expected, at: usize, explanation: &str) {
    let report = audit_text(text, expected);
    let Verdict::Failed(Mismatch { seq, what }) = &report.verdict else { panic!("{report}") };
    assert_has(what, explanation);
    assert_eq!(*seq, at as u64, "{what}");
    assert!(report.to_string().starts_with("FAILED"));
    assert_has(&report, &format!("entry {at} is wrong"));
}
