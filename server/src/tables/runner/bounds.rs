//! How fast and how far a table's record may grow, and how one that is too large ends.

use std::time::Duration;

use rollbook_protocol::game::Scope;
use rollbook_protocol::record::{Action, Input, Record};
use rollbook_protocol::table::{Draft, TableVerb};
use rollbook_protocol::view::Phase;
use rollbook_protocol::{Hash, InputId, MemberId, Refusal, Salt};
use tokio::time::Instant;

use super::Runner;
use super::step::Batch;
use crate::limits::{Address, Rate, check_length, reached};
use crate::store;

/// What bots and deadlines may write at one table, in bytes a second.
const FULL_PACE: u64 = 128 << 10;
/// The same once the table's creator has used up their allowance. No deadline waits long for it.
const SLOW_PACE: u64 = 1 << 10;
/// This many milliseconds' worth may be written at once.
const BURST_MS: u64 = 4000;
/// A table that has run ahead waits this much longer, so that its next entries share a commit.
const REST_MS: u64 = 100;
/// At this many times its limit of bytes, a table is cut short whatever its rules are.
const LAST_RESORT: u64 = 4;

/// Holds back the entries that nobody sends. Times are the clock's.
#[derive(Default)]
pub(super) struct Pacer {
    /// When all that has been written will have been earned, in microseconds.
    rested_at: u64,
    pub resumes_at: u64,
}

impl Pacer {
    /// Gives the milliseconds until it has all been earned.
    fn spend(&mut self, now: u64, bytes: u64, pace: u64) -> u64 {
        self.rested_at = self.rested_at.max(now * 1000) + bytes * 1_000_000 / pace;
        let ahead = self.rested_at / 1000 - now;
        if ahead > BURST_MS {
            self.resumes_at = now + ahead - BURST_MS + REST_MS;
        }
        ahead
    }

    pub fn holds(&self, now: u64) -> bool {
        now < self.resumes_at
    }
}

impl Runner {
    /// Adds a record to the batch, and gives its size.
    pub(super) fn enter(&mut self, batch: &mut Batch, record: Record) -> u64 {
        let bytes = store::weight(&record) as u64;
        self.record_bytes += bytes;
        batch.records.push(record);
        self.note_hold();
        bytes
    }

    /// The same for a bot's move or a timeout, which the table's creator pays for.
    pub(super) fn enter_paced(&mut self, batch: &mut Batch, record: Record) {
        let bytes = self.enter(batch, record);
        let limiter = &self.services.limiter;
        let paid = limiter.spend(limiter.creator_of(self.code), Rate::RecordBytes, bytes);
        let pace = if paid.is_ok() { FULL_PACE } else { SLOW_PACE };
        let ahead = self.pacer.spend(batch.time.now, bytes, pace);
        // Leaving memory would forget the debt, and a quick game would be loaded for each step.
        self.linger = self.linger.max(Instant::now() + Duration::from_millis(ahead + 1000));
    }

    /// Whether the record has reached this many times one of its limits.
    pub(super) fn has_grown(&self, times: u64) -> bool {
        let limits = self.services.limits();
        self.table.ledger().next_seq() / times >= limits.max_entries
            || self.record_bytes / times >= limits.max_table_bytes
    }

    pub(super) fn check_limits(&self, draft: &Draft, sender: Address) -> Result<(), Refusal> {
        let (state, limits) = (self.table.state(), self.services.limits());
        let brings_the_end_nearer = match &draft.action {
            Action::Join { name, .. }
            | Action::Bench { name, .. }
            | Action::Witness { name, .. } => {
                check_length("name", name.as_str(), limits.max_name_chars)?;
                false
            }
            Action::Move { words, .. } => match (words.scope, TableVerb::of(words)) {
                (_, Some(TableVerb::Force)) => true,
                // Only so many of these can be made, so no limit stands in their way.
                (_, Some(verb)) if verb.winds_down() => return Ok(()),
                (Scope::Seat, _) => {
                    let seat = draft.by.and_then(|by| state.seat_of(by));
                    !self.has_grown(2) && seat.is_some_and(|seat| state.waiting_on().contains(seat))
                }
                _ => false,
            },
            _ => false,
        };
        if self.has_grown(1) && !brings_the_end_nearer && state.outcome().is_none() {
            let limit = match self.record_bytes >= limits.max_table_bytes {
                true => format!("{} bytes", limits.max_table_bytes),
                false => format!("{} entries", limits.max_entries),
            };
            return Err(reached(format!(
                "This table has reached its limit of {limit}, and takes only what brings it nearer its end."
            )));
        }
        self.services.limiter.check(sender, Rate::RecordBytes)
    }

    /// Brings a game that has reached a limit towards its end, by inputs that an audit accepts.
    pub(super) fn wind_up(&mut self, batch: &mut Batch) {
        let state = self.table.state();
        if !self.has_grown(1) || state.phase() != Phase::Playing {
            return;
        }
        let is_seated_bot = |id: &MemberId| state.is_bot(*id) && state.is_present(*id);
        let bots: Vec<MemberId> = state.players().into_iter().filter(is_seated_bot).collect();
        if (self.has_grown(2) || !bots.is_empty())
            && let Some(record) =
                self.table.end_at_limit(batch.time.now, &Hash(self.services.random.bytes()))
        {
            self.enter(batch, record);
            return;
        }
        // Table rules 1 give the server no way to end a game, so its own rules must.
        for bot in bots {
            // Refused once the game has ended.
            if let Ok(record) = self.table.act(batch.time.now, self.leaving(bot)) {
                self.enter(batch, record);
            }
        }
        if self.record_bytes / LAST_RESORT >= self.services.limits().max_table_bytes {
            self.tick(batch, Input::Restored);
        }
    }

    fn leaving(&self, bot: MemberId) -> Draft {
        let (state, random) = (self.table.state(), &self.services.random);
        let words = TableVerb::Leave.to_move();
        Draft {
            id: InputId(random.bytes()),
            by: Some(bot),
            count: state.member(bot).map_or(0, |member| member.count),
            prompt: state.prompt_for(bot),
            salt: Salt(random.bytes()),
            action: Action::Move { words, post: None },
            extension: Default::default(),
            proof: None,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_table_writes_one_burst_and_then_keeps_its_pace() {
        for (pace, entry) in [(FULL_PACE, 150), (FULL_PACE, 9000), (SLOW_PACE, 300)] {
            let (mut pacer, mut written) = (Pacer::default(), 0);
            for now in 1_000_000..1_060_000 {
                while !pacer.holds(now) {
                    pacer.spend(now, entry, pace);
                    written += entry;
                }
            }
            assert!((63..=64).contains(&(written / pace)), "{written} at {pace}");
        }
    }
}
