//! Carrying out a table command.

use std::ops::RangeInclusive;

use super::EntryBuilder;
use super::command::Command;
use crate::dice::notation::Throw;
use crate::game::erased::Cue;
use crate::game::{Die, Recorder};
use crate::limits::DAY_MS;
use crate::record::{Event, Lane, Outcome, Timer};
use crate::{MemberId, Name, SeatId, dice};

impl EntryBuilder<'_> {
    pub(super) fn obey(&mut self, by: MemberId, command: Command) {
        match command {
            Command::Record(event) => self.emit(event),
            Command::Start => {
                let pool = dice::pool(&self.state.dice.commitment, &self.state.dice.entropy);
                self.emit(Event::Started { seats: self.state.lobby.clone(), pool });
                self.cue(Cue::Start);
            }
            Command::AddBots(bots) => self.seat_bots(bots),
            Command::AddPlayer(name) => {
                let member = self.state.next_member();
                self.emit(Event::Benched { member, name: name.clone(), bot: false });
                if self.state.phase() == super::Phase::Lobby {
                    self.emit(Event::BotSeated { member, name });
                }
            }
            Command::Remove(member) => {
                self.dismiss_witness(member);
                self.remove(member, by);
            }
            Command::DropWitness(member) => self.drop_witness(member),
            Command::Resume => self.resume(true),
            Command::Force => {
                // Forcing must not be a way to replace a player and read their secrets. But the
                // manual pace has no other deadline, so there a day's wait counts as one.
                let Timer { began, deadline, .. } = self.state.timer;
                self.emit(Event::Forced);
                self.run_out(self.state.at >= deadline.unwrap_or(began.saturating_add(DAY_MS)));
            }
            Command::Extend { ms } => {
                let deadline =
                    self.state.timer.deadline.map(|deadline| deadline.saturating_add(ms));
                self.emit(Event::Extended { ms });
                self.emit(Event::TimerSet(Timer { deadline, ..self.state.timer }));
            }
            Command::Roll(dice) => {
                let Throw { dice, total, .. } =
                    dice.throw(|range| self.free_roll(range, "host's roll"));
                self.emit(Event::FreeRoll { dice, total });
            }
            Command::RollPlainSum(dice) => {
                let total = dice.total(|sides| self.free_roll(1..=sides, "host's roll"));
                self.emit(Event::FreeRoll { dice: dice.to_string(), total });
            }
            Command::Pick(among) => {
                let picked = among
                    [self.free_roll(1..=among.len() as u32, "host's pick") as usize - 1]
                    .clone();
                self.emit(Event::FreePick { among, picked });
            }
            Command::Substitute { seat, incoming } => self.substitute(seat, incoming),
            Command::HandOver(host) => {
                let was_refereed = self.state.refereed;
                self.emit(Event::HostChanged { host });
                if was_refereed && !self.state.refereed {
                    self.cue(Cue::RefereeLeft);
                }
            }
            Command::Abort(reason) => self.end(Outcome::Aborted(reason)),
            Command::Nothing => {}
        }
    }

    pub(super) fn seat_bots(&mut self, bots: usize) {
        for _ in 0..bots {
            self.emit(Event::BotSeated { member: self.state.next_member(), name: self.bot_name() });
        }
    }

    fn bot_name(&self) -> Name {
        let squeezed = |id| self.state.name(id).as_str().replace(' ', "").to_ascii_lowercase();
        let taken: Vec<String> = self.state.name_holders().map(squeezed).collect();
        let number = (1..).find(|n| !taken.contains(&format!("bot{n}"))).unwrap_or(0);
        Name::unchecked(&format!("Bot {number}"))
    }

    fn free_roll(&mut self, range: RangeInclusive<u32>, why: &str) -> u32 {
        self.roll(Die { lane: Lane::Free, range, seat: None, why, among: &[] }, None)
    }

    fn substitute(&mut self, seat: SeatId, incoming: Option<MemberId>) {
        let incoming = incoming.unwrap_or_else(|| {
            let member = self.state.next_member();
            self.emit(Event::Benched { member, name: self.bot_name(), bot: true });
            member
        });
        self.dismiss_witness(self.state.holder(seat));
        self.emit(Event::Substituted { seat, outgoing: self.state.holder(seat), incoming });
        self.cue(Cue::Substitute(seat));
        if self.waiting_on().contains(seat) {
            self.give_a_full_turn();
        }
    }
}
