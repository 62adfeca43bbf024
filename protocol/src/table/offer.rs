//! The table's own verbs: who has which, and when.

use super::{Member, Standing, State};
use crate::game::{Scope, Slot, Verb};
use crate::limits::{self, DAY_MS};
use crate::view::Phase;
use crate::{MemberId, Refusal};

#[derive(Clone, Copy, PartialEq)]
enum Who {
    Host,
    Member,
}

#[derive(Clone, Copy, PartialEq)]
enum When {
    Lobby,
    Playing,
    Always,
}

/// In the order that clients show them.
const VERBS: [(&str, Who, When, &str); 25] = [
    ("start", Who::Host, When::Lobby, "Start the game with those who have joined."),
    ("add-bots", Who::Host, When::Lobby, "Seat some bots."),
    ("remove-bot", Who::Host, When::Lobby, "Take a bot off the table."),
    ("cap", Who::Host, When::Lobby, "Set the number of seats."),
    ("pause", Who::Host, When::Playing, "Stop the clock and all moves."),
    ("resume", Who::Host, When::Playing, "Go on, with the time that was left."),
    (
        "force",
        Who::Host,
        When::Playing,
        "End this prompt now. Whoever has not answered gets the default.",
    ),
    ("extend", Who::Host, When::Playing, "Move the deadline later."),
    ("nudge", Who::Host, When::Playing, "Remind those whom the table is waiting on."),
    ("roll", Who::Host, When::Playing, "Roll the table's dice outside the rules, such as 2d6+1."),
    ("pick", Who::Host, When::Playing, "Pick one from a list at random, such as Ann, Bob."),
    ("substitute", Who::Host, When::Playing, "Give a seat to a bot or to somebody on the bench."),
    ("kick", Who::Host, When::Always, "Remove somebody from the table."),
    ("mute", Who::Host, When::Always, "Keep somebody from chatting and posting."),
    ("unmute", Who::Host, When::Always, "Let them chat again."),
    ("erase", Who::Host, When::Always, "Erase a chat message or a post, by its number."),
    ("lock", Who::Host, When::Always, "Let nobody else join."),
    ("unlock", Who::Host, When::Always, "Let people join again."),
    ("list", Who::Host, When::Always, "Show the table in the server's public list."),
    ("unlist", Who::Host, When::Always, "Take the table off the public list."),
    ("hand-over", Who::Host, When::Always, "Make somebody else the host."),
    ("abort", Who::Host, When::Always, "End the table with no result, and reveal its seed."),
    ("back", Who::Member, When::Playing, "Have the table wait for you again."),
    (
        "consent",
        Who::Member,
        When::Playing,
        "Say whether the host may give your seat to a substitute.",
    ),
    ("leave", Who::Member, When::Always, "Give up your place for good."),
];

/// The longest single extension, in seconds.
pub(super) const MOST_EXTENSION: i64 = (30 * DAY_MS / 1000) as i64;

/// Whether the table itself has a verb of this name. No game may.
pub fn is_table_verb(name: &str) -> bool {
    table_verbs().any(|verb| verb == name)
}

pub(crate) fn table_verbs() -> impl Iterator<Item = &'static str> {
    VERBS.iter().map(|(verb, ..)| *verb)
}

impl State {
    /// Whether the verb is this member's to use now, whatever its arguments.
    pub(super) fn check_verb(&self, by: MemberId, name: &str) -> Result<(), Refusal> {
        let Some(&(_, who, when, _)) = VERBS.iter().find(|(verb, ..)| *verb == name) else {
            return Err(format!("The table has no command {}.", crate::text::quote(name)).into());
        };
        if who == Who::Host && by != self.host {
            return Err(super::act::forbidden(format!("Only the host can use `{name}`.")));
        }
        self.obstacle(by, name, when).map_or(Ok(()), |reason| Err(reason.into()))
    }

    fn obstacle(&self, by: MemberId, name: &str, when: When) -> Option<&'static str> {
        let seat = self.seat_of(by);
        Some(match name {
            _ if when == When::Lobby && self.phase() != Phase::Lobby => {
                "The game has already started."
            }
            _ if when == When::Playing && self.phase() != Phase::Playing => {
                "The game has not started."
            }
            "add-bots" if self.lobby.len() >= self.seat_cap.into() => "The table is full.",
            "pause" if self.pause.is_some_and(|pause| pause.by_host) => {
                "The game is already paused."
            }
            "resume" if !self.is_paused() => "The game is not paused.",
            "force" | "nudge" if self.is_paused() => "The game is paused.",
            "extend" if self.timer.deadline.is_none() => "There is no deadline to extend.",
            "nudge" if self.waiting_on().is_empty() => "The table is waiting on nobody.",
            "lock" if self.locked => "The table is already locked.",
            "unlock" if !self.locked => "The table is not locked.",
            "list" if self.public => "The table is already listed.",
            "unlist" if !self.public => "The table is not listed.",
            "back" | "consent" if seat.is_none() => "You have no seat in this game.",
            "back" if seat.is_some_and(|seat| !self.away().contains(seat)) => "You are not away.",
            "leave" if self.member(by).is_some_and(|member| member.standing == Standing::Out) => {
                "A host without a seat cannot leave. Hand over hosting, or abort."
            }
            _ => return None,
        })
    }

    /// The table's verbs that this member can use now.
    pub(crate) fn commands(&self, by: MemberId) -> Vec<Verb> {
        let offered = VERBS.iter().filter(|&&(name, who, when, _)| {
            (who == Who::Member || by == self.host)
                && match self.phase() {
                    // The record is closed, but its chat can still be tidied.
                    Phase::Finished => name == "erase",
                    _ => self.obstacle(by, name, when).is_none(),
                }
        });
        let verbs =
            offered.map(|&(name, .., help)| Verb { scope: Scope::Table, ..Verb::new(name, help) });
        verbs.flat_map(|verb| self.forms(by, verb)).filter(Verb::can_be_filled).collect()
    }

    fn forms(&self, by: MemberId, verb: Verb) -> Vec<Verb> {
        let people = |label: &str, keep: &dyn Fn(MemberId, &Member) -> bool| {
            let among = self.present().filter(|(id, member)| keep(*id, member)).map(|(id, _)| id);
            Slot::Member { label: label.into(), among: among.collect() }
        };
        let other_person = |id: MemberId, member: &Member| id != by && !member.is_bot();
        let (seated, cap) = (self.lobby.len() as i64, i64::from(self.seat_cap));
        match verb.name.as_str() {
            "add-bots" => vec![verb.clone(), verb.number("how many", 1..=cap - seated)],
            "remove-bot" => vec![verb.slot(people("bot", &|_, member| member.is_bot()))],
            "cap" => {
                let (least, most) = self.seat_range().into_inner();
                vec![verb.number("seats", least as i64..=most as i64)]
            }
            "extend" => {
                vec![verb.slot(Slot::Duration {
                    label: "time".into(),
                    min: 1,
                    max: MOST_EXTENSION,
                })]
            }
            "roll" => vec![verb.text("dice")],
            "pick" => vec![verb.text("list")],
            "substitute" => {
                let outgoing = verb.slot(people("player", &|id, _| self.is_replaceable(id)));
                let bench = people("substitute", &|_, member| member.standing == Standing::Bench);
                vec![outgoing.clone().slot(bench), outgoing.word("substitute", ["bot"])]
            }
            "kick" => vec![verb.slot(people("player", &|id, _| id != by))],
            "mute" => vec![verb.slot(people("player", &|id, m| other_person(id, m) && !m.muted))],
            "unmute" => vec![verb.slot(people("player", &|_, member| member.muted))],
            "erase" => vec![verb.number("message", 1..=u32::MAX.into())],
            "hand-over" => vec![verb.slot(people("new host", &other_person))],
            "abort" => vec![verb.clone(), verb.text("reason")],
            "consent" => vec![verb.word("answer", ["yes", "no"])],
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
