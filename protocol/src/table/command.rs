//! Checking a table command.

use super::act::forbidden;
use super::free_dice::{self, FreeDice};
use super::offer::MOST_EXTENSION;
use super::{Member, Standing, State};
use crate::game::{Arg, Move};
use crate::record::Event;
use crate::{MemberId, Refusal, RefusalKind, SeatId, text};

/// A command that has passed its checks.
pub(super) enum Command {
    /// Recording the event is all that there is to do.
    Record(Event),
    Start,
    AddBots(usize),
    Remove(MemberId),
    Resume,
    Force,
    Extend {
        ms: u64,
    },
    Roll(FreeDice),
    Pick(Vec<String>),
    /// With nobody incoming, a new bot takes the seat.
    Substitute {
        seat: SeatId,
        incoming: Option<MemberId>,
    },
    HandOver(MemberId),
    Abort(String),
    /// Any input brings its sender back.
    Back,
}

impl State {
    pub(super) fn check_command(
        &self,
        at: u64,
        by: MemberId,
        prompt: u32,
        words: &Move,
    ) -> Result<Command, Refusal> {
        self.check_verb(by, &words.verb)?;
        let record = |event| Ok(Command::Record(event));
        match words.parts() {
            ("start", []) => self.check_start(),
            ("add-bots", []) => self.check_bots(1),
            ("add-bots", &[Arg::Number(bots)]) => self.check_bots(bots),
            ("remove-bot", &[Arg::Member(bot)]) if self.present_member(bot)?.is_bot() => {
                Ok(Command::Remove(bot))
            }
            ("remove-bot", &[Arg::Member(person)]) => {
                Err(format!("{} is no bot.", self.name(person)).into())
            }
            ("cap", &[Arg::Number(seats)]) => self.check_cap(seats),
            ("pause", []) => record(Event::Paused { by_host: true }),
            ("resume", []) => Ok(Command::Resume),
            ("force", []) => self.check_force(at, prompt),
            ("extend", &[Arg::Number(seconds @ 1..=MOST_EXTENSION)]) => {
                Ok(Command::Extend { ms: seconds.unsigned_abs() * 1000 })
            }
            ("extend", [Arg::Number(_)]) => Err("An extension is from 1s to 30d.".into()),
            ("nudge", []) => record(Event::Nudged { seats: self.waiting_on().to_vec() }),
            ("roll", [Arg::Text(dice)]) => Ok(Command::Roll(dice.parse()?)),
            ("pick", [Arg::Text(list)]) => Ok(Command::Pick(free_dice::candidates(list)?)),
            ("substitute", &[Arg::Member(outgoing), Arg::Member(incoming)]) => {
                self.check_substitute(outgoing, Some(incoming))
            }
            ("substitute", [Arg::Member(outgoing), Arg::Word(bot)]) if bot == "bot" => {
                self.check_substitute(*outgoing, None)
            }
            // A seat that cannot be given away is offered no form, so its substitute goes unread.
            ("substitute", &[Arg::Member(outgoing), ..]) if !self.is_replaceable(outgoing) => {
                self.check_substitute(outgoing, None)
            }
            ("kick" | "mute" | "hand-over", &[Arg::Member(target)]) if target == by => {
                Err(format!("`{}` needs somebody other than you.", words.verb).into())
            }
            ("kick", &[Arg::Member(target)]) => {
                self.present_member(target).map(|_| Command::Remove(target))
            }
            ("mute" | "hand-over", &[Arg::Member(target)])
                if self.present_member(target)?.is_bot() =>
            {
                Err(format!("{} is a bot.", self.name(target)).into())
            }
            (verb @ ("mute" | "unmute"), &[Arg::Member(member)]) => {
                let muted = verb == "mute";
                if self.present_member(member)?.muted == muted {
                    let not = if muted { "already" } else { "not" };
                    return Err(format!("{} is {not} muted.", self.name(member)).into());
                }
                record(Event::MuteSet { member, muted })
            }
            ("erase", &[Arg::Number(message @ 1..)]) => {
                record(Event::Erased { message: message.unsigned_abs() })
            }
            (verb @ ("lock" | "unlock"), []) => record(Event::LockSet { locked: verb == "lock" }),
            (verb @ ("list" | "unlist"), []) => {
                record(Event::ListingSet { public: verb == "list" })
            }
            ("hand-over", &[Arg::Member(host)]) => Ok(Command::HandOver(host)),
            ("abort", []) => Ok(Command::Abort(String::new())),
            ("abort", [Arg::Text(reason)]) => Ok(Command::Abort(reason.clone())),
            ("back", []) => Ok(Command::Back),
            ("consent", [Arg::Word(answer)]) if answer == "yes" || answer == "no" => {
                record(Event::ConsentSet { member: by, consents: answer == "yes" })
            }
            ("leave", []) => Ok(Command::Remove(by)),
            (verb, _) => {
                let forms = self.commands(by).into_iter().filter(|form| form.name == verb);
                let usages: Vec<String> = forms.map(|form| format!("`{}`", form.usage())).collect();
                Err(match usages.as_slice() {
                    [] => format!("There is nobody to use `{verb}` on.").into(),
                    _ => format!("Write it as {}.", text::list(usages, "or")).into(),
                })
            }
        }
    }

    fn present_member(&self, id: MemberId) -> Result<&Member, Refusal> {
        self.member(id)
            .filter(|_| self.is_present(id))
            .ok_or_else(|| "They are not at this table.".into())
    }

    fn check_start(&self) -> Result<Command, Refusal> {
        let (Some(rules), Some(options)) = (self.rules(), &self.options) else {
            return Err("This game is not known here.".into());
        };
        let (info, seated) = (rules.info(), self.lobby.len());
        if seated < info.min_seats {
            let (title, least) = (&info.title, info.min_seats);
            return Err(format!(
                "{title} needs at least {least} players, and the table has {seated}. Wait for more, or add bots."
            )
            .into());
        }
        (rules.check_start)(options, seated, !self.lobby.contains(&self.host))?;
        Ok(Command::Start)
    }

    fn check_bots(&self, bots: i64) -> Result<Command, Refusal> {
        let free = usize::from(self.seat_cap).saturating_sub(self.lobby.len());
        let Some(bots) = usize::try_from(bots).ok().filter(|bots| (1..=free).contains(bots)) else {
            return Err(format!("There is room for 1 to {free} more.").into());
        };
        self.check_room_for(bots)?;
        Ok(Command::AddBots(bots))
    }

    fn check_cap(&self, seats: i64) -> Result<Command, Refusal> {
        let range = self.seat_range();
        match u8::try_from(seats) {
            Ok(seats) if range.contains(&seats.into()) => {
                Ok(Command::Record(Event::SeatCapSet { seats }))
            }
            _ => Err(format!("The cap can be from {} to {}.", range.start(), range.end()).into()),
        }
    }

    fn check_force(&self, at: u64, prompt: u32) -> Result<Command, Refusal> {
        if !(self.prompt..=self.last_prompt).contains(&prompt) {
            let reason =
                format!("Prompt {prompt} is not open: the table is at prompt {}.", self.prompt);
            return Err(Refusal::new(RefusalKind::Late, reason));
        }
        let halfway = self.timer.deadline.map_or(0, |deadline| deadline.midpoint(self.timer.began));
        if !self.refereed && at < halfway {
            let wait = text::duration((halfway - at).next_multiple_of(1000));
            return Err(forbidden(format!(
                "A host who also plays cannot force a deadline before half of it has run. Wait {wait}."
            )));
        }
        Ok(Command::Force)
    }

    fn check_substitute(
        &self,
        outgoing: MemberId,
        incoming: Option<MemberId>,
    ) -> Result<Command, Refusal> {
        let name = self.name(outgoing);
        let seat =
            self.seat_of(outgoing).ok_or_else(|| format!("{name} has no seat in this game."))?;
        if !self.is_replaceable(outgoing) {
            return Err(forbidden(format!(
                "{name} can be replaced only after answering `consent yes`, or after missing a deadline."
            )));
        }
        match incoming {
            Some(incoming) if self.present_member(incoming)?.standing != Standing::Bench => {
                return Err(format!("{} is not on the bench.", self.name(incoming)).into());
            }
            Some(_) => {}
            None => self.check_room_for(1)?,
        }
        Ok(Command::Substitute { seat, incoming })
    }
}
