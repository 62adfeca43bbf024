//! Entries as sentences.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

use crate::game::{Rules, Sentence, Tone};
use crate::record::{Event, Outcome, Reading, Roll};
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
}

/// All that it takes to tell any of a table's entries so far: the game, and who sat where when.
#[derive(Clone, Debug, PartialEq)]
pub struct Cast {
    rules: Option<Rules>,
    members: Vec<Name>,
    names: Names,
    /// Each substitution's entry and seat, and the name that the seat had before.
    substitutions: Vec<(u64, SeatId, Name)>,
}

impl Cast {
    pub(crate) fn new(rules: Option<Rules>) -> Self {
        let (members, names) = (vec![Name::unchecked("Host")], Names::new(0, Name::default()));
        Self { rules, members, names, substitutions: Vec::new() }
    }

    pub(crate) fn name_member(&mut self, id: MemberId, name: &Name) {
        match self.members.get_mut(id.index()) {
            Some(known) => *known = name.clone(),
            None => self.members.push(name.clone()),
        }
    }

    pub(crate) fn seat(&mut self, players: &[MemberId]) {
        self.names = Names::new(players.len(), Name::default());
        for (seat, &player) in self.names.seats().iter().zip(players) {
            self.names[seat] = self.member(player);
        }
    }

    pub(crate) fn substitute(&mut self, seq: u64, seat: SeatId, incoming: MemberId) {
        let incoming = self.member(incoming);
        let outgoing = std::mem::replace(&mut self.names[seat], incoming);
        self.substitutions.push((seq, seat, outgoing));
    }

    pub(crate) fn rules(&self) -> Option<&Rules> {
        self.rules.as_ref()
    }

    pub(crate) fn member(&self, id: MemberId) -> Name {
        self.members.get(id.index()).cloned().unwrap_or_default()
    }

    pub(crate) fn names(&self) -> &Names {
        &self.names
    }

    pub(crate) fn names_at(&self, seq: u64) -> Cow<'_, Names> {
        let mut names = Cow::Borrowed(&self.names);
        for (_, seat, before) in self.substitutions.iter().rev().take_while(|(at, ..)| *at > seq) {
            names.to_mut()[*seat] = before.clone();
        }
        names
    }

    /// Tells an entry, as far as its reader could open it.
    pub fn lines(&self, reading: &Reading) -> Vec<Line> {
        let names = self.names_at(reading.entry.seq);
        let told = reading.events().enumerate().filter_map(|(index, (event, secret))| {
            let Sentence { text, tone } = self.tell(event, &names)?;
            let roll = match event {
                Event::Rolled(roll) => Some(Roll { why: text::safe(roll.why.clone()), ..*roll }),
                _ => None,
            };
            Some(Line { text: text::safe(text), tone, secret, event: index, roll })
        });
        told.collect()
    }

    fn tell(&self, event: &Event, names: &Names) -> Option<Sentence> {
        let (text, tone) = match event {
            Event::Game(bytes) => return (self.rules.as_ref()?.narrate)(&bytes.0, names),
            Event::Rolled(roll) => (tell_roll(roll, names), Tone::Roll),
            Event::Ended { outcome } => (result(outcome, names), Tone::Result),
            Event::FreeRoll { dice, total } => {
                (format!("The host rolls {dice}: {total}."), Tone::Plain)
            }
            Event::FreePick { among, picked } => (
                format!("The host picks from {}: {picked}.", text::list(among, "and")),
                Tone::Plain,
            ),
            other => (self.tell_business(other, names)?, Tone::Table),
        };
        Some(Sentence { text, tone })
    }

    fn tell_business(&self, event: &Event, names: &Names) -> Option<String> {
        let name = |id: &MemberId| self.member(*id);
        Some(match event {
            Event::Opened { .. } => "The table opens, committed to a secret seed.".into(),
            Event::Joined { name, .. } => format!("{name} joins."),
            Event::BotSeated { name, .. } => format!("The host seats {name}."),
            Event::Benched { name, bot: false, .. } => format!("{name} sits down on the bench."),
            Event::Left { name, removed: false, .. } => format!("{name} leaves."),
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
            _ => return None,
        })
    }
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
        Outcome::Aborted(reason) if reason.is_empty() => "The host aborts the game.".into(),
        Outcome::Aborted(reason) => text::safe(format!("The host aborts the game: {reason}")),
        Outcome::Closed => "The table is closed for lying idle.".into(),
        Outcome::Restored => {
            "The table ends here: it was restored from a backup that may lack later moves.".into()
        }
    }
}
