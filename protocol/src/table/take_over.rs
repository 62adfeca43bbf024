//! A room's owner takes over a table whose host has vanished. Who is an owner is the room's to say.

use super::State;
use crate::limits::{DAY_MS, MINUTE_MS};
use crate::record::Pace;
use crate::{MemberId, Refusal, text};

impl State {
    /// How much longer the host must be silent.
    fn wait_to_take_over(&self, at: u64) -> u64 {
        let silence = if self.charter.pace == Pace::Live { 5 * MINUTE_MS } else { DAY_MS };
        self.host_acted_at.saturating_add(silence).saturating_sub(at)
    }

    /// Whether an owner could take over, and so must be able to reach the bench past a lock.
    pub(super) fn is_open_to_take_over(&self, at: u64) -> bool {
        self.room().is_some() && self.wait_to_take_over(at) == 0
    }

    pub(super) fn check_take_over(&self, at: u64, by: MemberId) -> Result<(), Refusal> {
        if by == self.host {
            return Err("You are the host.".into());
        }
        match self.wait_to_take_over(at) {
            0 => Ok(()),
            wait => {
                let wait = text::duration(wait.next_multiple_of(1000));
                Err(format!("The host has acted lately. If they stay silent, try in {wait}.")
                    .into())
            }
        }
    }
}
