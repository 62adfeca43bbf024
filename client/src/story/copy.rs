//! A long story, which is also in its home's copy and need not all be in memory.

use std::borrow::Cow;
use std::collections::VecDeque;

use rollbook_protocol::game::Games;
use rollbook_protocol::record::{Event, Lane, Mismatch, Record};
use rollbook_protocol::replica::Replica;
use rollbook_protocol::rolls::Luck;
use rollbook_protocol::{Hash, Line};

use super::Story;
use crate::Error;
use crate::home::RecordCopy;

/// How many of its latest entries a story that forgets still holds.
const REMEMBERED: usize = 128;

impl Story {
    /// Checks a copy all over again, but for its members' signatures. Those are most of the cost,
    /// and the chain shows that they are the ones that were checked before.
    pub fn recall(games: &Games, mut copy: RecordCopy, forgets: bool) -> Option<Self> {
        let first = copy.records(0).next()?;
        let replica = Replica::new(games, &first).ok()?;
        replica.state().rules()?;
        let mut story = Self { replica, ..Self::new(games, &first).ok()? };
        let mut latest = VecDeque::new();
        copy.read_through(|record| {
            if !forgets {
                return story.accept(&record, None).ok();
            }
            latest.push_back(record);
            if latest.len() > REMEMBERED {
                story.pass_over(&latest.pop_front()?).ok()?;
            }
            Some(())
        })?;
        latest.iter().try_for_each(|record| story.accept(record, None)).ok()?;
        story.replica = story.replica.checking_signatures();
        story.copy = Some(copy);
        // Secrets that are due would never be asked for again.
        (story.state().outcome().is_none() || !story.has_secrets).then_some(story)
    }

    fn pass_over(&mut self, record: &Record) -> Result<(), Mismatch> {
        let reading = self.replica.accept(record)?;
        self.note(&reading);
        self.forgotten += 1;
        Ok(())
    }

    /// Adds what is new to the copy, and if it `forgets`, leaves it there.
    pub fn store(&mut self, forgets: bool) {
        let Some(copy) = &mut self.copy else { return };
        let stored = (copy.entries() as usize).saturating_sub(self.forgotten);
        copy.add(self.records.get(stored..).unwrap_or_default());
        let stored = (copy.entries() as usize).saturating_sub(self.forgotten);
        let old = stored.min(self.records.len().saturating_sub(REMEMBERED));
        if forgets {
            self.records.drain(..old);
            self.lines.drain(..old);
            self.forgotten += old;
        }
    }

    /// The number of entries, the forgotten ones too.
    pub fn length(&self) -> usize {
        self.forgotten + self.records.len()
    }

    pub fn has_forgotten(&self, seq: usize) -> bool {
        seq < self.forgotten
    }

    /// One that has not been forgotten.
    pub fn record(&self, seq: u64) -> Option<&Record> {
        self.records.get(usize::try_from(seq).ok()?.checked_sub(self.forgotten)?)
    }

    /// All of them, wherever they are.
    pub fn every_record(&self) -> impl Iterator<Item = Result<Cow<'_, Record>, Error>> {
        let held = self.records.iter().map(|record| Ok(Cow::Borrowed(record)));
        self.forgotten_records(0).map(|record| record.map(Cow::Owned)).chain(held)
    }

    /// The same at once, as far as they can be read.
    pub fn evidence(&self) -> Vec<Record> {
        self.every_record().flatten().map(Cow::into_owned).collect()
    }

    /// How the dice fell, once the table has ended.
    pub fn luck(&self) -> Result<Option<Luck>, Error> {
        let (state, mut failure) = (self.state(), None);
        if state.outcome().is_none() {
            return Ok(None);
        }
        let are_open = self.replica.seed().is_some() && !self.has_secrets;
        let counted = |(event, _): (&Event, bool)| match event {
            Event::Rolled(roll) if are_open || roll.lane != Lane::Secret => Some(roll.clone()),
            _ => None,
        };
        let records =
            self.every_record().map_while(|it| it.map_err(|why| failure = Some(why)).ok());
        let readings = records.flat_map(|record| record.read(&state.id()));
        let rolls =
            readings.flat_map(|reading| Vec::from_iter(reading.events().filter_map(counted)));
        let luck = Luck::of(rolls, state.names());
        failure.map_or(Ok(luck), Err)
    }

    /// Gives each record from `from` on, with its lines.
    pub fn tell_each(
        &self,
        from: usize,
        mut hear: impl FnMut(&Record, &[Line]),
    ) -> Result<(), Error> {
        if let Some(copy) = self.copy.as_ref().filter(|_| self.has_forgotten(from)) {
            for record in self.forgotten_records(from) {
                let record = record?;
                let lines = record.read(&self.state().id()).and_then(|it| self.tell(&it, None));
                hear(&record, &lines.map_err(|_| copy.damaged())?);
            }
        }
        let held = self.records.iter().zip(&self.lines).skip(from.saturating_sub(self.forgotten));
        held.for_each(|(record, (_, lines))| hear(record, lines));
        Ok(())
    }

    /// Each is held against the hash that was checked.
    fn forgotten_records(&self, from: usize) -> impl Iterator<Item = Result<Record, Error>> {
        let ledger = self.replica.ledger();
        self.copy.iter().flat_map(move |copy| {
            let mut records = copy.records(from);
            (from as u64..self.forgotten as u64).map(move |seq| {
                let previous = seq.checked_sub(1).and_then(|seq| ledger.hash(seq));
                let is_same = |record: &Record| {
                    ledger.hash(seq) == Some(record.hash)
                        && record.check_link(seq, &previous.unwrap_or(Hash::ZERO)).is_ok()
                };
                records.next().filter(is_same).ok_or_else(|| copy.damaged())
            })
        })
    }
}
