//! Checking a table command.

use super::act::forbidden;
use super::admission::name_taken;
use super::free_dice;
use super::offer::MOST_EXTENSION;
use super::{Member, Phase, Standing, State, TableRules, TableVerb};
use crate::dice::notation::{Dice, PlainSum};
use crate::game::{Arg, Move};
use crate::record::Event;
use crate::{MemberId, Name, Refusal, RefusalKind, SeatId, text};

/// A command that has passed its checks.
pub(super) enum Command {
    /// Recording the event is all that there is to do.
    Record(Event),
    Start,
    AddBots(usize),
    /// A proxy: in a seat in the lobby, and later on the bench.
    AddPlayer(Name),
    Remove(MemberId),
    DropWitness(MemberId),
    Resume,
    Force,
    Extend {
        ms: u64,
    },
    Roll(Dice),
    /// Under table rules 1.
    RollPlainSum(PlainSum),
    Pick(Vec<String>),
    /// With nobody incoming, a new bot takes the seat.
    Substitute {
        seat: SeatId,
        incoming: Option<MemberId>,
    },
    HandOver(MemberId),
    Abort(String),
    /// The input itself is all: it brings its sender back, or carries a post.
    Nothing,
}

impl State {
    pub(super) fn check_command(
        &self,
        at: u64,
        by: MemberId,
        prompt: u32,
        words: &Move,
    ) -> Result<Command, Refusal> {
        use TableVerb::*;
        let verb = self.check_verb(by, &words.verb)?;
        let record = |event| Ok(Command::Record(event));
        match (verb, words.args.as_slice()) {
            (Start, []) => self.check_start(),
            (AddBots, []) => self.check_bots(1),
            (AddBots, &[Arg::Number(bots)]) => self.check_bots(bots),
            (RemoveBot, &[Arg::Member(bot)]) if self.present_member(bot)?.is_bot() => {
                Ok(Command::Remove(bot))
            }
            (RemoveBot, &[Arg::Member(person)]) => {
                Err(format!("{} is no bot.", self.name(person)).into())
            }
            (Cap, &[Arg::Number(seats)]) => self.check_cap(seats),
            (Pause, []) => record(Event::Paused { by_host: true }),
            (Resume, []) => Ok(Command::Resume),
            (Force, []) => self.check_force(at, prompt),
            (Extend, &[Arg::Number(seconds @ 1..=MOST_EXTENSION)]) => {
                Ok(Command::Extend { ms: seconds.unsigned_abs() * 1000 })
            }
            (Extend, [Arg::Number(_)]) => Err("An extension is from 1s to 30d.".into()),
            (Nudge, []) => record(Event::Nudged { seats: self.waiting_on().to_vec() }),
            (Roll, [Arg::Text(dice)]) => Ok(match self.table_rules() {
                TableRules::One => Command::RollPlainSum(free_dice::plain_sum(dice)?),
                _ => Command::Roll(Dice::recorded(dice)?),
            }),
            (Pick, [Arg::Text(list)]) => Ok(Command::Pick(free_dice::candidates(list)?)),
            (Substitute, &[Arg::Member(outgoing), Arg::Member(incoming)]) => {
                self.check_substitute(outgoing, Some(incoming))
            }
            (Substitute, [Arg::Member(outgoing), Arg::Word(bot)]) if bot == "bot" => {
                self.check_substitute(*outgoing, None)
            }
            // A seat that cannot be given away is offered no form, so its substitute goes unread.
            (Substitute, &[Arg::Member(outgoing), ..]) if !self.is_replaceable(outgoing) => {
                self.check_substitute(outgoing, None)
            }
            (Kick | Mute | HandOver, &[Arg::Member(target)]) if target == by => {
                Err(format!("`{}` needs somebody other than you.", words.verb).into())
            }
            (Kick, &[Arg::Member(target)]) => {
                self.present_member(target).map(|_| Command::Remove(target))
            }
            (DropWitness, &[Arg::Member(witness)]) => self.check_drop(witness),
            (HandOver, &[Arg::Member(target)]) if self.is_proxy(target) => {
                Err(format!("{} has not taken over their own seat yet.", self.name(target)).into())
            }
            (Mute | HandOver, &[Arg::Member(target)]) if self.present_member(target)?.is_bot() => {
                Err(format!("{} is a bot.", self.name(target)).into())
            }
            (Mute | Unmute, &[Arg::Member(member)]) => {
                let muted = verb == Mute;
                if self.present_member(member)?.muted == muted {
                    let not = if muted { "already" } else { "not" };
                    return Err(format!("{} is {not} muted.", self.name(member)).into());
                }
                record(Event::MuteSet { member, muted })
            }
            (Erase, &[Arg::Number(message @ 1..)]) => {
                record(Event::Erased { message: message.unsigned_abs() })
            }
            (Lock | Unlock, []) => record(Event::LockSet { locked: verb == Lock }),
            (List | Unlist, []) => record(Event::ListingSet { public: verb == List }),
            (HandOver, &[Arg::Member(host)]) => {
                if self.present_member(host)?.standing == Standing::Player {
                    self.check_host_may_play()?;
                }
                Ok(Command::HandOver(host))
            }
            (TakeOver, []) => self.check_take_over(at, by).map(|()| Command::HandOver(by)),
            (Abort, []) => Ok(Command::Abort(String::new())),
            (Abort, [Arg::Text(reason)]) => Ok(Command::Abort(reason.clone())),
            (Seat, &[Arg::Member(member)]) => {
                self.check_benched(member)?;
                self.check_seat_free(None)?;
                record(Event::BotSeated { member, name: self.name(member) })
            }
            (AddPlayer, [Arg::Text(name)]) => self.check_proxy(name),
            (Back | Narrate | Post, []) => Ok(Command::Nothing),
            (Consent, [Arg::Word(answer)]) if answer == "yes" || answer == "no" => {
                record(Event::ConsentSet { member: by, consents: answer == "yes" })
            }
            (Leave, []) => Ok(Command::Remove(by)),
            _ => {
                let forms = self.commands(by).into_iter().filter(|form| form.name == words.verb);
                let usages: Vec<String> = forms.map(|form| format!("`{}`", form.usage())).collect();
                Err(match usages.as_slice() {
                    [] => format!("There is nobody to use `{}` on.", words.verb).into(),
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

    fn check_benched(&self, id: MemberId) -> Result<(), Refusal> {
        if self.present_member(id)?.standing != Standing::Bench {
            return Err(format!("{} is not on the bench.", self.name(id)).into());
        }
        Ok(())
    }

    fn check_drop(&self, id: MemberId) -> Result<Command, Refusal> {
        if self.droppable_witnesses().any(|witness| witness == id) {
            Ok(Command::DropWitness(id))
        } else if self.is_witness(id) {
            Err(format!("{} has answered, so the table is not waiting for them.", self.name(id))
                .into())
        } else {
            self.present_member(id)?;
            Err(format!("{} is not a witness.", self.name(id)).into())
        }
    }

    fn check_proxy(&self, name: &str) -> Result<Command, Refusal> {
        let name = Name::try_from(name.to_owned())?;
        if self.name_holders().any(|id| self.name(id) == name) {
            return Err(name_taken(&name));
        }
        match self.phase() {
            Phase::Lobby => self.check_seat_free(None)?,
            _ => self.check_bench_free()?,
        }
        self.check_room_for(1)?;
        Ok(Command::AddPlayer(name))
    }

    fn check_start(&self) -> Result<Command, Refusal> {
        let Some((rules, options)) = &self.edition.game else {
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
        if self.lobby.contains(&self.host) {
            self.check_host_may_play()?;
        }
        (rules.check_start)(options, seated, !self.lobby.contains(&self.host))?;
        if self.is_witnessed() && self.witnesses().next().is_none() {
            return Err("A witnessed table needs a witness before it starts, and has none.".into());
        }
        Ok(Command::Start)
    }

    pub(crate) fn check_host_may_play(&self) -> Result<(), Refusal> {
        if self.is_run_by_host() {
            return Err("The host judges this game, and so cannot hold a seat in it.".into());
        }
        Ok(())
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
            let reason = "Too late: the game has moved on, so that would force another deadline.";
            return Err(Refusal::new(RefusalKind::Late, reason));
        }
        let halfway = self.timer.halfway();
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
        let seat = self
            .seat_to_give(outgoing)
            .ok_or_else(|| format!("{name} has no seat in this game."))?;
        if !self.is_replaceable(outgoing) {
            return Err(forbidden(format!(
                "{name} can be replaced only after answering `consent yes`, or after missing a deadline."
            )));
        }
        match incoming {
            Some(incoming) => self.check_benched(incoming)?,
            None => self.check_room_for(1)?,
        }
        Ok(Command::Substitute { seat, incoming })
    }
}
