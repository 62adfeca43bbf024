//! Nobody is timed out for the bridge's sake. It uses the host's own commands for that.

use std::time::Duration;

use rollbook_client::{Error, Listener};
use rollbook_protocol::game::{Arg, Move};
use rollbook_protocol::table::TableVerb;
use rollbook_protocol::view::Phase;
use rollbook_protocol::{MemberId, RefusalKind};
use tokio::time::Instant;

use super::{Table, Task};
use crate::keys::clock_id;

/// After a refusal, such as at a table that has reached its size limit.
const REST: Duration = Duration::from_secs(5);

#[derive(Default)]
pub(super) struct Clock {
    /// The connection that holds a signed `pause`, which is good for one host at one count.
    will: Option<((MemberId, u32), Task)>,
    rests_until: Option<Instant>,
}

async fn keep_open(mut listener: Listener) {
    loop {
        listener.next().await;
    }
}

impl Table {
    /// Whether the game stands still until the bridge resumes it.
    pub(super) fn is_held_up(&self) -> bool {
        self.follower.state().is_paused() && self.untold.is_own_pause && self.host().is_some()
    }

    pub(super) async fn mind_clock(&mut self) -> Result<(), Error> {
        if self.clock.rests_until.is_some_and(|until| Instant::now() < until) {
            return Ok(());
        }
        match self.set_clock().await {
            Err(Error::Refused(refusal)) if refusal.kind != RefusalKind::Unavailable => {
                tracing::warn!(table = %self.kept.code, "Cannot mind the clock: {refusal}");
                self.clock.rests_until = Some(Instant::now() + REST);
                Ok(())
            }
            set => set,
        }
    }

    async fn set_clock(&mut self) -> Result<(), Error> {
        let (Some(turn), Some(host)) = (self.follower.about().turn_ms, self.host()) else {
            return Ok(());
        };
        self.catch_up()?;
        if self.view().phase != Phase::Playing || !self.is_view_current() {
            return Ok(());
        }
        let is_connected = *self.shared.is_connected.borrow();
        match self.view().paused {
            // The clock stands still, and the table takes none of these.
            _ if self.view().hold.is_some() => {}
            None if !is_connected => self.command(&host, TableVerb::Pause.to_move()).await?,
            None if self.time_left().is_some_and(|left| left < turn / 2)
                && self.owes_a_prompt() =>
            {
                self.give_a_full_turn(&host, turn).await?;
            }
            // The server pauses a game whose browsers all vanish, but those in the chat are here.
            Some(pause)
                if is_connected && (self.is_held_up() || !pause.by_host && self.has_players()) =>
            {
                self.command(&host, TableVerb::Resume.to_move()).await?;
                // A lost connection takes a while to notice, and that time was nobody's to use.
                self.give_a_full_turn(&host, turn).await?;
            }
            _ => {}
        }
        self.leave_will(&host).await
    }

    fn has_players(&self) -> bool {
        self.present().iter().any(|(_, member)| self.follower.state().seat_of(*member).is_some())
    }

    fn time_left(&self) -> Option<u64> {
        let timer = self.follower.state().timer();
        Some(timer.deadline.filter(|_| !timer.brief)?.saturating_sub(self.follower.now()))
    }

    /// Whether the chat is still working through this prompt's messages. The channel's comes last.
    /// A private one may wait for an absent player, and says nothing of the bridge.
    fn owes_a_prompt(&self) -> bool {
        self.kept.told.prompt != Some(self.view().prompt)
            && !self.glance.borrow().awaited.is_empty()
    }

    async fn give_a_full_turn(&mut self, host: &str, turn: u64) -> Result<(), Error> {
        let seconds = self.time_left().map_or(0, |left| turn.saturating_sub(left).div_ceil(1000));
        if seconds == 0 {
            return Ok(());
        }
        self.command(host, TableVerb::Extend.to_move().with(Arg::Number(seconds as i64))).await
    }

    async fn command(&mut self, host: &str, words: Move) -> Result<(), Error> {
        let mut seat = self.seat(host)?;
        let view = seat.view(&mut self.follower).await?.view;
        let id = seat.with_id(clock_id()).act(&self.follower, &view, words)?;
        seat.answer(&mut self.follower, id).await?;
        self.catch_up()
    }

    /// The will that this replaces has an old count, so it is refused when its connection ends.
    async fn leave_will(&mut self, host: &str) -> Result<(), Error> {
        let state = self.follower.state();
        let place = (state.host(), state.member(state.host()).map_or(0, |host| host.count));
        if self.clock.will.as_ref().is_none_or(|(signed_at, _)| *signed_at != place) {
            let (seat, pause) = (self.seat(host)?, TableVerb::Pause.to_move());
            let listener = seat.leave_will(&self.follower, clock_id(), pause).await?;
            self.clock.will = Some((place, Task::spawn(keep_open(listener))));
        }
        Ok(())
    }
}
