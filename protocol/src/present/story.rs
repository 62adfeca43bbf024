//! Entries as sentences.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

use crate::dice::notation::{PlainSum, Throw};
use crate::game::{Arg, Scope, Sentence, Tone};
use crate::record::{Action, Body, Event, Input, Outcome, Reading, Roll};
pub use crate::table::Roster;
use crate::table::TableVerb;
use crate::{MemberId, Name, Names, SeatId, text};

/// One line of a table's story.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Line {
    pub text: String,
    pub tone: Tone,
    /// Not everybody saw it while the game ran.
    pub secret: bool,
    /// The index of the event that it tells, within its entry.
    pub event: usize,
    pub roll: Option<Roll>,
    /// It only says which move the rolls after it are for. A later sentence tells the move in full.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub choice: bool,
}

impl Roster {
    /// Tells an entry, as far as its reader could open it.
    pub fn lines(&self, reading: &Reading) -> Vec<Line> {
        let names = in_place(self.names_at(reading.entry.seq));
        let told = reading.events().enumerate().filter_map(|(index, (event, secret))| {
            let Sentence { text, tone } = match self.tell_in_context(reading, index, &names) {
                Some(text) => Sentence { text: text?, tone: Tone::Table },
                None => self.tell(event, reading, &names)?,
            };
            let roll = match event {
                Event::Rolled(roll) => Some(Roll { why: text::safe(roll.why.clone()), ..*roll }),
                _ => None,
            };
            Some(Line { text: text::safe(text), tone, secret, event: index, roll, choice: false })
        });
        let mut lines: Vec<Line> = told.collect();
        if lines.first().is_some_and(|line| line.roll.is_some()) {
            lines.splice(..0, self.tell_choice(reading, &names));
        } else if let Some(Event::Held { .. }) = reading.entry.events.last() {
            lines.extend(self.tell_choice(reading, &names));
        }
        lines
    }

    /// A game tells a move once its dice are cast, so this tells it before them.
    fn tell_choice(&self, reading: &Reading, names: &Names) -> Option<Line> {
        let (Input::Act(act), Some(Action::Move { words, .. })) =
            (&reading.entry.input, &reading.action)
        else {
            return None;
        };
        let by = act.by.filter(|_| matches!(act.body, Body::Open { .. }))?;
        let who = match words.scope {
            Scope::Seat => text::in_place(self.member(by).as_str()).into_owned(),
            Scope::Referee => "The host".into(),
            Scope::Table => return None,
        };
        // Clients take a line without a roll, at a roll's event, for a lie. The key's event is free.
        let is_key =
            |event: &Event| matches!(event, Event::KeyRevealed { .. } | Event::Held { .. });
        let event = reading.entry.events.iter().position(is_key)?;
        let args = words.args.iter().map(|arg| match arg {
            Arg::Seat(seat) => names[*seat].to_string(),
            Arg::Member(member) => self.member(*member).to_string(),
            Arg::Word(words) | Arg::Text(words) => words.clone(),
            Arg::Number(number) => number.to_string(),
        });
        let said = format!("{} {}", words.verb, args.collect::<Vec<_>>().join(", "));
        let text = text::safe(format!("{who} chooses: {}.", said.trim_end()));
        Some(Line { text, tone: Tone::Plain, secret: false, event, roll: None, choice: true })
    }

    fn tell(&self, event: &Event, reading: &Reading, names: &Names) -> Option<Sentence> {
        let (text, tone) = match event {
            Event::Game(bytes) => return (self.rules()?.narrate)(&bytes.0, names),
            Event::Rolled(roll) => (tell_roll(roll, names), Tone::Roll),
            Event::Ended { outcome } => (result(outcome, names), Tone::Result),
            Event::FreeRoll { dice, total } => (tell_free_roll(dice, *total, reading), Tone::Plain),
            Event::FreePick { among, picked } => (
                format!(
                    "The host picks from {}: {}.",
                    text::list(among.iter().map(|item| text::in_place(item)), "and"),
                    text::in_place(picked)
                ),
                Tone::Plain,
            ),
            other => (self.tell_business(other, names)?, Tone::Table),
        };
        Some(Sentence { text, tone })
    }

    fn tell_business(&self, event: &Event, names: &Names) -> Option<String> {
        let name = |id: &MemberId| placed(&self.member(*id));
        Some(match event {
            Event::Opened { .. } => "The table opens, committed to a secret seed.".into(),
            Event::Joined { name, .. } => format!("{} joins.", placed(name)),
            Event::BotSeated { name, .. } => format!("The host seats {name}."),
            Event::Benched { name, bot: false, .. } => {
                format!("{} sits down on the bench.", placed(name))
            }
            Event::Left { name, removed: false, .. } => format!("{} leaves.", placed(name)),
            Event::Left { name, removed: true, .. } => format!("The host removes {name}."),
            Event::Started { seats, .. } => {
                format!(
                    "The game starts with {}.",
                    text::list(seats.iter().map(|id| String::from(name(id))), "and")
                )
            }
            Event::SeedRevealed { seed } => format!("The seed was {seed}."),
            Event::Missed { seat, away: false, .. } => {
                format!("{} did not answer in time.", names[*seat])
            }
            Event::Missed { seat, away: true, .. } => {
                format!("{} did not answer again, and is away.", names[*seat])
            }
            Event::Back { seat } => format!("{} is back.", names[*seat]),
            Event::ConsentSet { member, consents: true } => {
                format!("{} agrees to be replaced.", name(member))
            }
            Event::ConsentSet { member, consents: false } => {
                format!("{} does not agree to be replaced.", name(member))
            }
            Event::Substituted { outgoing, incoming, .. } => {
                format!("The host gives {}'s seat to {}.", name(outgoing), name(incoming))
            }
            Event::HostChanged { host } => {
                format!("The host hands the table over to {}.", name(host))
            }
            Event::SeatCapSet { seats } => {
                format!("The host caps the table at {}.", text::count(*seats, "seat"))
            }
            Event::LockSet { locked } => {
                format!("The host {} the table.", if *locked { "locks" } else { "unlocks" })
            }
            Event::ListingSet { public: true } => "The host lists the table in public.".into(),
            Event::ListingSet { public: false } => {
                "The host takes the table off the public list.".into()
            }
            Event::Paused { by_host: true } => "The host pauses the game.".into(),
            Event::Paused { by_host: false } => {
                "The players all lost their connections. The game pauses until one returns.".into()
            }
            Event::Resumed { by_host: true } => "The host resumes the game.".into(),
            Event::Resumed { by_host: false } => "A player is back, and the game goes on.".into(),
            Event::Extended { ms } => {
                format!("The host extends the deadline by {}.", text::duration(*ms))
            }
            Event::Forced => "The host forces the deadline.".into(),
            Event::Nudged { seats } => {
                format!("The host nudges {}.", names.list(seats.iter().copied()))
            }
            Event::MuteSet { member, muted } => {
                format!("The host {} {}.", if *muted { "mutes" } else { "unmutes" }, name(member))
            }
            Event::Erased { message } => format!("The host erases message {message}."),
            Event::DowntimeAllowed { ms } => {
                format!(
                    "The server was down for up to {}. That time is charged to nobody.",
                    text::duration(*ms)
                )
            }
            Event::IdleWarned { closes_in_ms } => {
                format!(
                    "This table lies idle. It closes in {} unless somebody acts.",
                    text::duration(*closes_in_ms)
                )
            }
            Event::WitnessJoined { name, .. } => format!("{} will witness the dice.", placed(name)),
            Event::WitnessDropped { name, .. } => {
                format!("{} is no longer a witness.", placed(name))
            }
            _ => return None,
        })
    }

    /// Table rules 2 give some events a second use, so that release 1 can still fold them. This tells
    /// those, or gives `Some(None)` for one that goes untold.
    fn tell_in_context(
        &self,
        reading: &Reading,
        index: usize,
        names: &Names,
    ) -> Option<Option<String>> {
        let (verb, by) = match (&reading.action, &reading.entry.input) {
            (Some(Action::Move { words, .. }), Input::Act(act)) => (TableVerb::of(words), act.by),
            _ => (None, None),
        };
        let events = &reading.entry.events;
        // A release has at most a drop and its `left` before it. What follows is the held input's.
        let held_leave = events.iter().take(index.min(3)).find_map(|event| match event {
            Event::Released { held_in, .. } => self.leave_held_in(*held_in),
            _ => None,
        });
        let (verb, by) = held_leave.map_or((verb, by), |_| (Some(TableVerb::Leave), held_leave));
        let earlier = index.checked_sub(1).map(|earlier| &events[earlier]);
        Some(Some(match (&events[index], verb, earlier) {
            (Event::Benched { name, .. }, Some(TableVerb::AddPlayer), _) => {
                format!("The host adds {name}, and will enter their moves.")
            }
            (Event::BotSeated { .. }, Some(TableVerb::AddPlayer), _) => return Some(None),
            (Event::Missed { seat, .. }, Some(TableVerb::Leave), Some(Event::Left { .. })) => {
                format!(
                    "{}'s seat stays open for a substitute until this prompt ends.",
                    names[*seat]
                )
            }
            (Event::Left { member, name, removed: false }, ..)
                if verb != Some(TableVerb::Leave)
                    || by != Some(*member)
                    || events[..index].contains(&events[index]) =>
            {
                format!("Nobody has taken {name}'s seat.")
            }
            (Event::WitnessDropped { name, .. }, Some(TableVerb::DropWitness), None) => {
                format!("The host drops {} as a witness.", placed(name))
            }
            (
                Event::Left { .. },
                Some(TableVerb::DropWitness),
                Some(Event::WitnessDropped { .. }),
            ) if index == 1 => {
                return Some(None);
            }
            (Event::MuteSet { .. }, None, _) => "The host's mute still holds for them.".into(),
            _ => return None,
        }))
    }
}

fn placed(name: &Name) -> Name {
    Name::unchecked(&text::in_place(name.as_str()))
}

/// The names as they can stand in a sentence, whichever way they are written.
fn in_place(mut names: Cow<Names>) -> Cow<Names> {
    if names.iter().any(|(_, name)| text::in_place(name.as_str()) != name.as_str()) {
        names.to_mut().values_mut().for_each(|name| *name = placed(name));
    }
    names
}

/// A plain sum needs no working, since each of its dice has a line.
fn tell_free_roll(dice: &str, total: i64, reading: &Reading) -> String {
    if dice.parse::<PlainSum>().is_ok() {
        return format!("The host rolls {dice}: {total}.");
    }
    let faces = reading.entry.events.iter().filter_map(|event| match event {
        Event::Rolled(roll) => Some(roll.value),
        _ => None,
    });
    format!("The host rolls {}.", Throw { dice: dice.into(), faces: faces.collect(), total }.told())
}

/// Such as "Ann, attack: 7 on a d20".
fn tell_roll(roll: &Roll, names: &Names) -> String {
    let Roll { low, high, value, seat, why, .. } = roll;
    let who = seat.map(|seat| format!("{}, ", names[seat])).unwrap_or_default();
    let die = if *low == 1 { format!("on a d{high}") } else { format!("from {low} to {high}") };
    format!("{who}{why}: {value} {die}")
}

pub(crate) fn result(outcome: &Outcome, names: &Names) -> String {
    let list = |seats: &[SeatId]| names.list(seats.iter().copied());
    let ending = |seats: &[SeatId]| if seats.len() == 1 { "s" } else { "" };
    match outcome {
        Outcome::Won(seats) => format!("{} win{}.", list(seats), ending(seats)),
        Outcome::Survived(seats) => format!("{} survive{} and win{1}.", list(seats), ending(seats)),
        Outcome::Draw => "The game ends in a draw.".into(),
        Outcome::NoSurvivors => "Nobody survives.".into(),
        Outcome::Aborted(reason) if reason == crate::table::TOO_LARGE => {
            format!("The game ends: {reason}.")
        }
        Outcome::Aborted(reason) if reason.is_empty() => "The host aborts the game.".into(),
        Outcome::Aborted(reason) => text::safe(format!("The host aborts the game: {reason}")),
        Outcome::Closed => "The table is closed for lying idle.".into(),
        Outcome::Restored => {
            "The table ends here: it was restored from a backup that may lack later moves.".into()
        }
    }
}
