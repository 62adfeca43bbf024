//! What one viewer is shown of a table, in terms that suit any game.

use std::collections::BTreeMap;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::game::{Arg, Board, Fact, Move, Prompt, Scope, Verb};
use crate::record::{Outcome, Pace, Timer};
pub use crate::table::Standing;
use crate::table::State;
use crate::{MemberId, Name, Refusal, SeatId, TableCode, text};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Phase {
    Lobby,
    /// Paused too.
    Playing,
    /// Aborted and closed too.
    Finished,
}

/// What never changes about a table.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct About {
    pub table: TableCode,
    pub game: String,
    pub rules: u32,
    pub title: String,
    pub options: BTreeMap<String, String>,
    pub pace: Pace,
    pub turn_ms: Option<u64>,
    /// The same, for people to read.
    pub rules_card: Vec<Fact>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct View {
    /// The same for everybody.
    pub table: TableView,
    /// A spectator has none.
    pub you: Option<You>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct TableView {
    /// The last entry that this reflects.
    pub seq: u64,
    pub phase: Phase,
    pub paused: Option<Paused>,
    pub seat_cap: u8,
    pub locked: bool,
    pub public: bool,
    /// The players in seat order, then the others.
    pub members: Vec<MemberView>,
    pub prompt: u32,
    pub waiting_on: Vec<SeatId>,
    pub timer: Timer,
    /// The time to take over showing one roll.
    pub reveal_ms: u64,
    /// When all the rolls so far should have been shown.
    pub revealed_by: u64,
    /// Set once the table has been warned for lying idle.
    pub closes_at: Option<u64>,
    pub board: Option<Board>,
    pub outcome: Option<Outcome>,
    /// The outcome as a sentence.
    pub result: Option<String>,
}

/// While a table is paused, its timer stands as it did at `at`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Paused {
    pub at: u64,
    pub by_host: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct MemberView {
    pub id: MemberId,
    pub name: Name,
    pub standing: Standing,
    /// From the start on. It stays with a player who quits.
    pub seat: Option<SeatId>,
    pub host: bool,
    pub bot: bool,
    pub keyed: bool,
    pub away: bool,
    pub muted: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct You {
    pub member: MemberId,
    pub seat: Option<SeatId>,
    pub host: bool,
    /// A host who is not playing.
    pub referee: bool,
    /// The count to sign the next input with.
    pub count: u32,
    /// The prompt to name in the next input.
    pub prompt: u32,
    /// The table is waiting on this viewer.
    pub your_move: bool,
    /// A player's moves, or a referee's rulings.
    pub question: Option<Prompt>,
    /// The table's own verbs.
    pub commands: Vec<Verb>,
    pub secrets: Vec<Fact>,
    /// Whether there is a team chat.
    pub has_team: bool,
}

impl View {
    /// Every verb that the viewer has: the game's, then the table's.
    pub fn verbs(&self) -> impl Iterator<Item = &Verb> {
        self.you
            .iter()
            .flat_map(|you| you.question.iter().flat_map(|q| &q.verbs).chain(&you.commands))
    }

    /// Reads a move or command as somebody typed it. Whether it is legal is for the table to say.
    pub fn parse(&self, typed: &str) -> Result<Move, Refusal> {
        crate::words::parse(self, typed)
    }

    /// A move as words that [`Self::parse`] reads back.
    pub fn words(&self, words: &Move) -> String {
        let args = words.args.iter().map(|arg| match arg {
            Arg::Seat(seat) => self.table.seat_name(*seat).to_owned(),
            Arg::Member(id) => {
                self.table.member(*id).map_or("somebody", |m| m.name.as_str()).to_owned()
            }
            Arg::Word(line) | Arg::Text(line) => line.clone(),
            Arg::Number(seconds) if (words.scope, &*words.verb) == (Scope::Table, "extend") => {
                humantime::format_duration(Duration::from_secs(seconds.unsigned_abs())).to_string()
            }
            Arg::Number(number) => number.to_string(),
        });
        format!("{} {}", words.verb, args.collect::<Vec<_>>().join(", ")).trim_end().into()
    }

    /// Up to `most` of the player's legal moves, as words.
    pub fn moves(&self, most: usize) -> Vec<String> {
        let question = self
            .you
            .as_ref()
            .filter(|you| you.seat.is_some())
            .and_then(|you| you.question.as_ref());
        question
            .iter()
            .flat_map(|question| question.moves(most))
            .map(|words| self.words(&words))
            .collect()
    }
}

impl TableView {
    pub fn member(&self, id: MemberId) -> Option<&MemberView> {
        self.members.iter().find(|member| member.id == id)
    }

    pub fn holder(&self, seat: SeatId) -> Option<&MemberView> {
        self.members.iter().find(|member| member.seat == Some(seat))
    }

    pub fn seat_name(&self, seat: SeatId) -> &str {
        self.holder(seat).map_or("somebody", |member| member.name.as_str())
    }

    /// In seat order. Those who quit a game stay listed.
    pub fn players(&self) -> impl Iterator<Item = &MemberView> {
        self.members
            .iter()
            .filter(|member| member.seat.is_some() || member.standing == Standing::Player)
    }

    /// The member whom somebody means by a name or by the start of one.
    pub fn find_member(&self, typed: &str) -> Result<&MemberView, Refusal> {
        crate::words::find_member(self, typed)
    }

    /// The time left until the deadline when the server's clock says `now`.
    pub fn time_left_ms(&self, now: u64) -> Option<u64> {
        let now = self.paused.map_or(now, |paused| paused.at);
        Some(self.timer.deadline?.saturating_sub(now))
    }

    /// When to warn those who are waited on.
    pub fn warn_at(&self) -> Option<u64> {
        self.timer.warn_at().filter(|_| self.paused.is_none())
    }
}

impl State {
    pub fn about(&self) -> About {
        let charter = self.charter();
        let title = self.rules().map_or(&charter.game, |rules| &rules.info().title).clone();
        let pace = match charter.turn_ms {
            Some(ms) => format!("{}, {} a prompt", charter.pace, text::duration(ms)),
            None => format!("{}, the host moves things on", charter.pace),
        };
        let mut rules_card = vec![Fact::new("Pace", pace)];
        let set = charter.options.iter().filter(|(_, value)| !value.is_empty());
        rules_card.extend(set.map(|(name, value)| Fact::new(name, value)));
        let known = self.rules().zip(self.options.as_ref());
        let length = known.and_then(|(rules, options)| (rules.likely_length)(options));
        rules_card.extend(length.map(|length| Fact::new("Likely length", length)));
        rules_card.push(Fact::new("Closes if idle for", text::duration(charter.idle_ms)));
        About {
            table: charter.table,
            game: charter.game.clone(),
            rules: charter.rules,
            title,
            options: charter.options.clone(),
            pace: charter.pace,
            turn_ms: charter.turn_ms,
            rules_card,
        }
    }

    /// What a member, or a spectator, is shown.
    pub fn view(&self, member: Option<MemberId>) -> View {
        View { table: self.table_view(), you: member.and_then(|id| self.you(id)) }
    }

    pub fn table_view(&self) -> TableView {
        let players = self.players();
        let others = self.present().map(|(id, _)| id).filter(|id| !players.contains(id));
        let away = self.away();
        let members = players.iter().copied().chain(others).filter_map(|id| {
            let member = self.member(id)?;
            Some(MemberView {
                id,
                name: self.name(id),
                standing: member.standing,
                seat: member.seat,
                host: id == self.host(),
                bot: member.is_bot(),
                keyed: member.is_keyed(),
                away: self.seat_of(id).is_some_and(|seat| away.contains(seat)),
                muted: member.muted,
            })
        });
        TableView {
            seq: self.seq(),
            phase: self.phase(),
            paused: self.pause.map(|pause| Paused { at: pause.at, by_host: pause.by_host }),
            seat_cap: self.seat_cap,
            locked: self.locked,
            public: self.public,
            members: members.collect(),
            prompt: self.prompt,
            waiting_on: self.waiting_on().to_vec(),
            timer: self.timer,
            reveal_ms: self.reveal_ms(),
            revealed_by: self.revealed_by,
            closes_at: self.closes_at,
            board: self.any_game().map(|game| game.board(self.names())),
            outcome: self.outcome().cloned(),
            result: self.outcome().map(|outcome| crate::story::result(outcome, self.names())),
        }
    }

    pub fn you(&self, id: MemberId) -> Option<You> {
        let member = self.member(id).filter(|_| self.is_present(id))?;
        let (seat, viewer) = (self.seat_of(id), self.viewer(id));
        let may_move = seat.is_none() || !self.is_paused();
        let asked = viewer.zip(self.live_game()).filter(|_| may_move);
        let told = viewer.zip(self.any_game());
        Some(You {
            member: id,
            seat,
            host: id == self.host(),
            referee: self.is_referee(id),
            count: member.count,
            prompt: self.prompt_for(id),
            your_move: may_move && seat.is_some_and(|seat| self.waiting_on().contains(seat)),
            question: asked.and_then(|(viewer, game)| game.prompt(viewer, self.names())),
            commands: self.commands(id),
            secrets: told
                .map(|(viewer, game)| game.secrets(viewer, self.names()))
                .unwrap_or_default(),
            has_team: self.teammates(id).len() > 1,
        })
    }
}
