//! A table's rolls, numbered, each with what it takes to draw it again.

mod luck;
mod proof;

use std::collections::BTreeMap;
use std::sync::Arc;

pub use self::luck::{Band, Luck, PlayerLuck};
pub use self::proof::{NOTATION, RollProof, Step};
use crate::record::{Event, Input, Lane, Reading, Record, Roll};
use crate::table::State;
use crate::{Hash, MemberId, Name, Refusal, Seed, text};

/// Open and free rolls count from 1, so all viewers have the same numbers while the game runs.
/// Secret rolls follow the last of them, once the table has ended and every seal is open.
#[derive(Clone, Debug, Default)]
pub struct Rolls {
    public: Vec<Noted>,
    secret: Vec<Noted>,
    free_count: u64,
    has_closed_seal: bool,
    commitment: Option<Hash>,
    pool: Option<Hash>,
    seed: Option<Seed>,
    /// The entry that promised the next key.
    promised_in: u64,
    witnesses: BTreeMap<MemberId, Name>,
    /// What the latest hold has gathered.
    hold: Witnessing,
}

#[derive(Clone, Debug)]
struct Noted {
    roll: Roll,
    seq: u64,
    text: String,
    source: Source,
    /// Absent at a table that is not witnessed.
    witnessing: Option<Arc<Witnessing>>,
}

#[derive(Clone, Copy, Debug)]
enum Source {
    /// The entry's stream had given `earlier` rolls.
    Key { key: Hash, promised_in: u64, earlier: usize },
    /// Its lane had `n` rolls before it.
    Seed { n: u64 },
}

#[derive(Clone, Debug, Default)]
struct Witnessing {
    held_in: u64,
    shares: BTreeMap<MemberId, (Name, Hash)>,
    /// Those who were dropped while the input was held.
    dropped: Vec<Name>,
}

impl Rolls {
    /// The records are a table's from its first. `state` has accepted them, and may be further on.
    pub fn of<'a>(state: &State, records: impl IntoIterator<Item = &'a Record>) -> Self {
        let mut rolls = Self::default();
        for reading in records.into_iter().flat_map(|record| record.read(&state.id())) {
            rolls.note(state, &reading);
        }
        rolls
    }

    fn note(&mut self, state: &State, reading: &Reading) {
        let (seq, mut witnessing) = (reading.entry.seq, state.is_witnessed().then(Arc::default));
        if let Input::Share(share) = &reading.entry.input
            && let Some(name) = self.witnesses.get(&share.witness)
        {
            self.hold.shares.insert(share.witness, (name.clone(), share.value));
        }
        let has_roll = reading.events().any(|(event, _)| matches!(event, Event::Rolled(_)));
        let lines = if has_roll { state.roster().lines(reading) } else { Vec::new() };
        let mut texts = lines.into_iter().filter(|line| line.roll.is_some());
        let mut open = None;
        for (event, _) in reading.events() {
            match event {
                Event::Opened { commitment, .. } => self.commitment = Some(*commitment),
                Event::Started { pool, .. } => self.pool = Some(*pool),
                Event::SeedRevealed { seed } => self.seed = Some(*seed),
                Event::Sealed { .. } => self.has_closed_seal = true,
                Event::KeyRevealed { key, .. } => {
                    let promised_in = std::mem::replace(&mut self.promised_in, seq);
                    open = Some(Source::Key { key: *key, promised_in, earlier: 0 });
                }
                Event::WitnessJoined { member, name, .. } => {
                    self.witnesses.insert(*member, name.clone());
                }
                Event::WitnessDropped { name, .. } => self.hold.dropped.push(name.clone()),
                Event::Held { .. } => self.hold = Witnessing { held_in: seq, ..Default::default() },
                Event::Released { .. } => {
                    witnessing = Some(Arc::new(std::mem::take(&mut self.hold)));
                }
                Event::Rolled(roll) => {
                    let text = text::one_line(&texts.next().map(|l| l.text).unwrap_or_default());
                    let Some(source) = self.next_source(roll.lane, &mut open) else { continue };
                    let witnessing = witnessing.clone();
                    let list =
                        if roll.lane == Lane::Secret { &mut self.secret } else { &mut self.public };
                    list.push(Noted { roll: roll.clone(), seq, text, source, witnessing });
                }
                _ => {}
            }
        }
    }

    fn next_source(&mut self, lane: Lane, open: &mut Option<Source>) -> Option<Source> {
        match lane {
            Lane::Open => {
                let source = *open;
                if let Some(Source::Key { earlier, .. }) = open {
                    *earlier += 1;
                }
                source
            }
            Lane::Secret => Some(Source::Seed { n: self.secret.len() as u64 }),
            Lane::Free => {
                self.free_count += 1;
                Some(Source::Seed { n: self.free_count - 1 })
            }
        }
    }

    fn numbered(&self) -> impl Iterator<Item = &Noted> {
        let are_open = self.seed.is_some() && !self.has_closed_seal;
        self.public.iter().chain(if are_open { &self.secret[..] } else { &[] })
    }

    pub fn count(&self) -> usize {
        self.numbered().count()
    }

    /// The number of the last open or free roll, or 0.
    pub fn latest(&self) -> usize {
        self.public.len()
    }

    /// Each roll's number, entry and line of the story.
    pub fn list(&self) -> impl Iterator<Item = (usize, u64, &str)> {
        (1..).zip(self.numbered()).map(|(number, noted)| (number, noted.seq, noted.text.as_str()))
    }

    pub fn proof(&self, number: usize) -> Result<RollProof, Refusal> {
        let noted = number.checked_sub(1).and_then(|index| self.numbered().nth(index));
        let noted = noted.ok_or_else(|| match self.count() {
            0 => "No die has been rolled in the open yet.".into(),
            last => format!("There is no roll {number}. They go from 1 to {last}."),
        })?;
        Ok(self.prove(number, noted))
    }

    /// `None` until a player has rolled.
    pub fn luck(&self, state: &State) -> Option<Luck> {
        Luck::of(self.numbered().map(|noted| &noted.roll), state.names())
    }
}
