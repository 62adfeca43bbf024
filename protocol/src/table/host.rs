//! Carrying out a table command.

use super::Stage;
use super::command::Command;
use crate::game::erased::Cue;
use crate::limits::DAY_MS;
use crate::record::{Event, Lane, Outcome, Timer};
use crate::{MemberId, Name, SeatId, dice};

impl Stage<'_> {
    pub(super) fn obey(&mut self, by: MemberId, command: Command) {
        match command {
            Command::Record(event) => self.emit(event),
            Command::Start => {
                let pool = dice::pool(&self.state.dice.commitment, &self.state.dice.entropy);
                self.emit(Event::Started { seats: self.state.lobby.clone(), pool });
                self.cue(Cue::Start);
            }
            Command::AddBots(bots) => self.seat_bots(bots),
            Command::Remove(member) => {
                let seat = self.state.seat_of(member);
                self.emit(Event::Left {
                    member,
                    name: self.state.name(member),
                    removed: member != by,
                });
                if let Some(seat) = seat {
                    self.cue(Cue::Quit(seat));
                }
            }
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
                let total = dice.total(|sides| self.free_roll(sides, "host's roll"));
                self.emit(Event::FreeRoll { dice: dice.to_string(), total });
            }
            Command::Pick(among) => {
                let picked =
                    among[self.free_roll(among.len() as u32, "host's pick") as usize - 1].clone();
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
            Command::Back => {}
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

    fn free_roll(&mut self, sides: u32, why: &str) -> u32 {
        let roll = self.draw(Lane::Free, 1..=sides, None, why, &[]);
        self.emit_roll(roll, None)
    }

    fn substitute(&mut self, seat: SeatId, incoming: Option<MemberId>) {
        let incoming = incoming.unwrap_or_else(|| {
            let member = self.state.next_member();
            self.emit(Event::Benched { member, name: self.bot_name(), bot: true });
            member
        });
        self.emit(Event::Substituted { seat, outgoing: self.state.holder(seat), incoming });
        self.cue(Cue::Substitute(seat));
        if self.waiting_on().contains(seat) {
            self.give_a_full_turn();
        }
    }
}
