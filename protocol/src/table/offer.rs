//! The table's own verbs: who has which, and when.

use super::TableVerb::{self, *};
use super::act::forbidden;
use super::verbs::When;
use super::{Member, Phase, Standing, State, TableRules, free_dice};
use crate::game::{Slot, Unavailable, Verb};
use crate::limits::{self, DAY_MS};
use crate::{MemberId, Refusal, text};

/// The longest single extension, in seconds.
pub(super) const MOST_EXTENSION: i64 = (30 * DAY_MS / 1000) as i64;

impl State {
    /// The verb, if it is this member's to use now, whatever its arguments.
    pub(super) fn check_verb(&self, by: MemberId, name: &str) -> Result<TableVerb, Refusal> {
        let Some(verb) = TableVerb::named(name) else {
            return Err(format!("The table has no command {}.", text::quote(name)).into());
        };
        if verb.is_for_host() && by != self.host {
            return Err(forbidden(format!("Only the host can use `{name}`.")));
        }
        self.obstacle(by, verb).map_or(Ok(verb), |reason| Err(reason.into()))
    }

    fn obstacle(&self, by: MemberId, verb: TableVerb) -> Option<&'static str> {
        let (seat, phase, described) = (self.seat_of(by), self.phase(), verb.description());
        let is_full = self.lobby.len() >= self.seat_cap.into();
        Some(match verb {
            _ if described.since > self.table_rules() => {
                "This table runs release 1's rules, which lack that. A table with the newest rules has it."
            }
            _ if described.when == When::Lobby && phase != Phase::Lobby => {
                "The game has already started."
            }
            _ if described.when == When::Playing && phase != Phase::Playing => {
                "The game has not started."
            }
            TakeOver if self.room().is_none() => "Only a room's table can be taken over.",
            DropWitness if self.witnesses().next().is_none() => "This table has no witness.",
            AddBots | Seat | AddPlayer if is_full => "The table is full.",
            Pause if self.pause.is_some_and(|pause| pause.by_host) => "The game is already paused.",
            Resume if !self.is_paused() => "The game is not paused.",
            Force | Nudge if self.is_paused() => "The game is paused.",
            Force if self.awaits_ruling() => "The game waits only for you, the host.",
            Extend if self.timer.deadline.is_none() => "There is no deadline to extend.",
            Nudge if self.waiting_on().is_empty() => "The table is waiting on nobody.",
            Lock if self.locked => "The table is already locked.",
            Unlock if !self.locked => "The table is not locked.",
            List if self.public => "The table is already listed.",
            Unlist if !self.public => "The table is not listed.",
            Back | Consent | Post if seat.is_none() => "You have no seat in this game.",
            Back if seat.is_some_and(|seat| !self.away().contains(seat)) => "You are not away.",
            Narrate | Post if self.member(by).is_some_and(|member| member.muted) => {
                "The host has muted you."
            }
            Leave if self.member(by).is_some_and(|member| member.standing == Standing::Out) => {
                "A host without a seat cannot leave. Hand over hosting, or abort."
            }
            _ => return None,
        })
    }

    /// The table's verbs that this member can use now.
    pub(crate) fn commands(&self, by: MemberId) -> Vec<Verb> {
        let offered = TableVerb::all().filter(|&verb| {
            (!verb.is_for_host() || by == self.host)
                && match self.phase() {
                    // The record is closed, but its chat can still be tidied.
                    Phase::Finished => verb == Erase,
                    // A table does not know who its room's owners are.
                    _ => verb != TakeOver && self.obstacle(by, verb).is_none(),
                }
        });
        offered.flat_map(|verb| self.forms(by, verb)).filter(Verb::can_be_filled).collect()
    }

    /// What a host may look for in vain among `commands`.
    pub(crate) fn missing_commands(&self, by: MemberId, commands: &[Verb]) -> Vec<Unavailable> {
        if by == self.host
            && self.phase() == Phase::Lobby
            && let Err(refusal) = self.check_host_may_play()
        {
            return vec![Unavailable { verb: "join".into(), why: refusal.reason }];
        }
        let verb = Substitute.name();
        if by != self.host
            || self.phase() != Phase::Playing
            || commands.iter().any(|offered| offered.name == verb)
        {
            return Vec::new();
        }
        let why = "A player can be replaced once they agree to it with `consent yes`, or have missed a deadline.";
        vec![Unavailable { verb: verb.into(), why: why.into() }]
    }

    /// Those whose seats are worth giving away, and can be.
    fn replaceable(&self) -> Vec<MemberId> {
        let seats = self.names().seats().filter(|seat| self.is_replaceable(self.holder(seat)));
        let worth = if seats.is_empty() { seats } else { self.seats_in_play() | self.vacant() };
        (seats & worth).iter().map(|seat| self.holder(seat)).collect()
    }

    fn forms(&self, by: MemberId, which: TableVerb) -> Vec<Verb> {
        let people = |label: &str, keep: &dyn Fn(MemberId, &Member) -> bool| {
            let among = self.present().filter(|(id, member)| keep(*id, member)).map(|(id, _)| id);
            Slot::Member { label: label.into(), among: among.collect() }
        };
        let other_person = |id: MemberId, member: &Member| id != by && !member.is_bot();
        let bench =
            |label: &str| Slot::Member { label: label.into(), among: self.bench().collect() };
        let (verb, seated, cap) =
            (which.offer(), self.lobby.len() as i64, i64::from(self.seat_cap));
        match which {
            Start if !self.lobby.contains(&by) && !self.is_run_by_host() => {
                vec![verb.confirm("Start without a seat? You will referee, and cannot join later.")]
            }
            AddBots => vec![verb.clone(), verb.number("how many", 1..=cap - seated)],
            RemoveBot => vec![verb.slot(people("bot", &|_, member| member.is_bot()))],
            Cap => {
                let (least, most) = self.seat_range().into_inner();
                vec![verb.number("seats", least as i64..=most as i64)]
            }
            Seat => vec![verb.slot(bench("player"))],
            AddPlayer => {
                vec![verb.slot(Slot::Text { label: "name".into(), max: limits::NAME_CHARS })]
            }
            Extend => {
                vec![verb.slot(Slot::Duration {
                    label: "time".into(),
                    min: 1,
                    max: MOST_EXTENSION,
                })]
            }
            Roll if self.table_rules() == TableRules::One => {
                vec![verb.text("dice").example("2d6+1").read_with(free_dice::read_plain_sum)]
            }
            Roll => vec![verb.text("dice").example("2d6+1")],
            Pick => vec![verb.text("list").example("Ann, Bob, Cy")],
            Substitute => {
                let outgoing =
                    verb.slot(Slot::Member { label: "player".into(), among: self.replaceable() });
                vec![
                    outgoing.clone().slot(bench("substitute")),
                    outgoing.word("substitute", ["bot"]),
                ]
            }
            Kick => vec![verb.slot(people("player", &|id, _| id != by))],
            DropWitness => {
                let among = self.droppable_witnesses().collect();
                vec![verb.slot(Slot::Member { label: "witness".into(), among })]
            }
            Mute => vec![verb.slot(people("player", &|id, m| other_person(id, m) && !m.muted))],
            Unmute => vec![verb.slot(people("player", &|_, member| member.muted))],
            Erase => vec![verb.number("message", 1..=u32::MAX.into())],
            HandOver => {
                let can_host = |id, member: &Member| {
                    let would_judge_themselves =
                        self.is_run_by_host() && member.standing == Standing::Player;
                    other_person(id, member) && !member.proxy && !would_judge_themselves
                };
                vec![verb.slot(people("new host", &can_host))]
            }
            Abort => vec![verb.clone(), verb.text("reason")],
            Consent => vec![verb.word("answer", ["yes", "no"])],
            _ => vec![verb],
        }
    }

    /// The seat caps that the game, and those already seated, allow.
    pub(super) fn seat_range(&self) -> std::ops::RangeInclusive<usize> {
        let game = self.rules().map(|rules| (rules.info().min_seats, rules.info().max_seats));
        let (least, most) = game.unwrap_or((1, limits::SEATS));
        least.max(self.lobby.len())..=most
    }
}
