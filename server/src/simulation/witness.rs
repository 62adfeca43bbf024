//! A witness that decides as the real ones do, and that no honest crash may alarm.

use rollbook_protocol::record::{Receipt, Share};
use rollbook_protocol::replica::Replica;
use rollbook_protocol::table::State;
use rollbook_protocol::witness::{Answered, Decision, Witness};
use rollbook_protocol::{InputId, MemberId, Seed};

use super::chance::Chance;

/// The id of every share's message.
pub(super) const SHARE: InputId = InputId([0; 16]);

pub(super) struct SimWitness {
    seed: Seed,
    answered: Option<Answered>,
    /// The latest.
    pub receipt: Option<Receipt>,
    /// The hold whose share this connection has carried.
    pub in_flight: Option<u64>,
}

impl SimWitness {
    pub fn new(chance: &Chance) -> Self {
        Self { seed: Seed(chance.bytes()), answered: None, receipt: None, in_flight: None }
    }

    pub fn at(&self, state: &State) -> Witness {
        Witness::new(&self.seed, state.id())
    }

    pub fn member(&self, state: &State) -> Option<MemberId> {
        self.at(state).member(state)
    }

    pub fn answer(&mut self, replica: &Replica) -> Option<Share> {
        let state = replica.state();
        state.hold().filter(|hold| Some(hold.n) != self.in_flight)?;
        let share =
            match self.at(state).decide(replica, self.receipt.as_ref(), self.answered.as_ref()) {
                Decision::Nothing => return None,
                Decision::Again(share) => share,
                Decision::Answer { remember, share } => {
                    self.answered = Some(remember);
                    share
                }
                Decision::Fork(fork) => panic!("a hold was lost or changed: {fork}"),
                Decision::Refuse(why) => panic!("a hold was lost or changed: {why}"),
            };
        self.in_flight = Some(share.hold);
        Some(share)
    }
}
