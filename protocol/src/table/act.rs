//! A member's input: who may make it, whether it is legal, and what it sets off.

use super::admission::Arrival;
use super::command::Command;
use super::{DiceSource, EntryBuilder, Phase, Standing, State, Table, TableVerb};
use crate::game::erased::{Checked, Cue};
use crate::game::{Arg, Move, Scope, Viewer};
use crate::record::{Act, Action, Body, Credential, Event, Input, Opening, Proof, Record};
use crate::{Blob, InputId, MemberId, Name, Refusal, RefusalKind, Salt, codec, limits, text};

/// An input before the table has decided whether to seal it.
#[derive(Clone, Debug)]
pub struct Draft {
    pub id: InputId,
    pub by: Option<MemberId>,
    pub count: u32,
    pub prompt: u32,
    pub salt: Salt,
    pub action: Action,
    /// Signed with the rest. What it may hold is for the secrecy scheme to say.
    pub extension: Blob,
    pub proof: Option<Proof>,
}

/// What a submission turns out to be.
#[derive(Debug)]
pub enum Submitted {
    /// The sender's input was accepted before, as this entry.
    Before(u64),
    New(Box<Draft>),
}

impl Draft {
    pub(crate) fn unsigned(
        state: &State,
        by: MemberId,
        id: InputId,
        salt: Salt,
        words: Move,
    ) -> Self {
        let (count, prompt) = (state.member(by).map_or(0, |m| m.count), state.prompt_for(by));
        let action = Action::Move { words, post: None };
        Self {
            id,
            by: Some(by),
            count,
            prompt,
            salt,
            action,
            extension: Blob::default(),
            proof: None,
        }
    }

    fn in_the_open(&self) -> Act {
        let Self { id, by, count, prompt, salt, proof, .. } = *self;
        let body = Body::Open { salt, action: Blob(codec::encode(&self.action)) };
        Act { id, by, count, prompt, body, extension: self.extension.clone(), proof }
    }
}

/// What a legal action will do.
pub(super) enum Plan {
    Admit { member: MemberId, name: Name, arrival: Arrival, credential: Option<Credential> },
    Rekey(MemberId, Credential),
    Play(Checked),
    Command(MemberId, Command),
}

pub(super) fn forbidden(reason: impl Into<String>) -> Refusal {
    Refusal::new(RefusalKind::Forbidden, reason)
}

impl<D: DiceSource> Table<D> {
    /// Checks the signature of an input that makes no entry.
    pub fn check_signed(&self, draft: &Draft) -> Result<(), Refusal> {
        self.state.check_proof(&self.ledger, &draft.in_the_open(), Some(&draft.action))
    }

    /// Applies a member's input. The caller has checked their token.
    pub fn act(&mut self, now: u64, draft: Draft) -> Result<Record, Refusal> {
        let mut act = draft.in_the_open();
        let Draft { by, salt, action, .. } = draft;
        self.state.check_sender(&self.ledger, &act, Some(&action))?;
        let is_held = self.state.hold().is_some();
        if is_held {
            self.state.check_overtaking(&Input::Act(Box::new(act.clone())), Some(&action))?;
        }
        let plan = self.state.plan(self.state.time_for(now), &act, &action)?;
        if is_held {
            let release = match plan {
                Plan::Command(_, Command::DropWitness(witness)) => self.release_without(witness)?,
                _ => None,
            };
            self.ledger.note(&act, Some(&action), &self.state);
            return Ok(self.enact(now, Input::Act(Box::new(act)), None, |entry| {
                entry.carry_out(plan);
                entry.release(release);
            }));
        }

        let mut opening = None;
        if matches!(plan, Plan::Play(Checked { secret: true, .. })) {
            let sealed = Body::Sealed(self.state.seal_of(&act));
            if let Body::Open { action: bytes, .. } = std::mem::replace(&mut act.body, sealed) {
                opening = Some(Opening { place: 0, salt, bytes });
            }
        }
        let seat = by.and_then(|by| self.state.seat_of(by));
        let back = seat.filter(|&seat| self.state.away().contains(seat));
        self.ledger.note(&act, Some(&action), &self.state);
        Ok(self.enact_or_hold(now, Input::Act(Box::new(act)), Some(action), opening, |entry| {
            if let Some(seat) = back {
                entry.emit(Event::Back { seat });
            }
            entry.carry_out(plan);
        }))
    }
}

impl EntryBuilder<'_> {
    pub(super) fn carry_out(&mut self, plan: Plan) {
        match plan {
            Plan::Admit { member, name, arrival, credential } => {
                self.emit(match arrival {
                    Arrival::Seat(entropy) => Event::Joined { member, name, entropy },
                    Arrival::Bench => Event::Benched { member, name, bot: false },
                    Arrival::Witness { key, promise } => {
                        Event::WitnessJoined { member, name, key, promise }
                    }
                });
                if let Some(credential) = credential {
                    self.emit(Event::CredentialSet { member, credential });
                    if self.state.inherits_mute(&self.state.name(member), &credential) {
                        self.emit(Event::MuteSet { member, muted: true });
                    }
                }
            }
            Plan::Rekey(member, credential) => {
                self.emit(Event::CredentialSet { member, credential })
            }
            Plan::Play(checked) => self.cue(Cue::Play(checked)),
            Plan::Command(by, command) => self.obey(by, command),
        }
    }
}

impl State {
    pub(super) fn plan(&self, at: u64, act: &Act, action: &Action) -> Result<Plan, Refusal> {
        match (action, act.by) {
            (Action::Join { name, entropy, credential }, by) => {
                self.check_seat_free(by)?;
                self.check_unlocked(by)?;
                self.plan_admission(by, name, Arrival::Seat(*entropy), credential)
            }
            (Action::Bench { name, credential }, None) => {
                self.check_bench_free()?;
                if !self.is_open_to_take_over(at) {
                    self.check_unlocked(None)?;
                }
                self.plan_admission(None, name, Arrival::Bench, credential)
            }
            (Action::Bench { name, credential }, Some(by))
                if self.member(by).is_some_and(|it| it.standing == Standing::Witness) =>
            {
                self.check_bench_free()?;
                self.check_unlocked(None)?;
                self.plan_admission(Some(by), name, Arrival::Bench, credential)
            }
            (Action::Bench { .. }, Some(_)) => Err("You are already at this table.".into()),
            (&Action::Witness { ref name, ref credential, key, promise }, by) => {
                self.check_witness(by, &key)?;
                match by.map(|by| self.name(by)) {
                    None => self.check_unlocked(None)?,
                    Some(own) if own != *name => {
                        return Err(
                            format!("You are {own} at this table, as a witness too.").into()
                        );
                    }
                    Some(_) => {}
                }
                self.plan_admission(by, name, Arrival::Witness { key, promise }, credential)
            }
            (_, None) if self.is_abort_at_limit(act, action) => {
                Ok(Plan::Command(self.host, Command::Abort(super::TOO_LARGE.into())))
            }
            (_, None) => Err(not_a_member()),
            (Action::Rekey { credential }, Some(by)) => {
                self.check_credential(Some(by), credential)?;
                if self.is_bot(by) {
                    return Err("A bot has no credentials.".into());
                }
                Ok(Plan::Rekey(by, *credential))
            }
            (Action::Move { words, post }, Some(by)) => {
                self.check_form(words)?;
                let plan = match words.scope {
                    Scope::Table => {
                        Plan::Command(by, self.check_command(at, by, act.prompt, words)?)
                    }
                    Scope::Seat => Plan::Play(self.check_move(by, act.prompt, words)?),
                    Scope::Referee => Plan::Play(self.check_ruling(by, words)?),
                };
                let needs_post = TableVerb::of(words).is_some_and(TableVerb::needs_post);
                let is_open_move = matches!(plan, Plan::Play(Checked { secret: false, .. }));
                if post.is_none() && needs_post {
                    return Err(format!("`{}` needs something written.", words.verb).into());
                }
                if post.is_some() && !needs_post && !is_open_move {
                    return Err("Only a move that is made in public can carry a post.".into());
                }
                if post.is_some() && self.member(by).is_some_and(|member| member.muted) {
                    return Err(forbidden("The host has muted you. Move without a post."));
                }
                Ok(plan)
            }
        }
    }

    /// Spares games from seats that do not exist and text that is not safe.
    fn check_form(&self, words: &Move) -> Result<(), Refusal> {
        let malformed = |reason: String| Err(Refusal::new(RefusalKind::Malformed, reason));
        if words.args.len() > limits::MOVE_ARGS {
            return malformed(format!("A move has at most {} arguments.", limits::MOVE_ARGS));
        }
        for arg in &words.args {
            match arg {
                Arg::Seat(seat) if seat.index() >= self.seats.len() => {
                    return malformed(format!("There is no seat {}.", seat.index()));
                }
                Arg::Word(line) | Arg::Text(line) if line.chars().count() > limits::TEXT_CHARS => {
                    let reason =
                        format!("Text in a move has at most {} characters.", limits::TEXT_CHARS);
                    return Err(Refusal::new(RefusalKind::Limit, reason));
                }
                Arg::Word(line) | Arg::Text(line)
                    if line.trim_matches(' ').is_empty() || line.chars().any(text::is_unsafe) =>
                {
                    return malformed("Text in a move must be one line, and not empty.".into());
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn check_running(&self) -> Result<(), Refusal> {
        if self.phase() == Phase::Lobby {
            return Err("The game has not started.".into());
        }
        Ok(())
    }

    /// Refuses an answer to any prompt but the member's current one.
    pub fn check_prompt(&self, by: MemberId, prompt: u32) -> Result<(), Refusal> {
        let current = self.prompt_for(by);
        if prompt == current {
            return Ok(());
        }
        let reason = if prompt < current {
            "Too late: the game has moved on since that was chosen."
        } else {
            "That answers a question that has not been asked."
        };
        Err(Refusal::new(RefusalKind::Late, reason))
    }

    fn check_move(&self, by: MemberId, prompt: u32, words: &Move) -> Result<Checked, Refusal> {
        self.check_running()?;
        let (Some(seat), Some(game)) = (self.seat_of(by), self.live_game()) else {
            return Err(forbidden("You have no seat in this game."));
        };
        self.check_prompt(by, prompt)?;
        if self.is_paused() {
            return Err("The game is paused.".into());
        }
        game.check(Viewer::Seat(seat), words, self.names()).map_err(|refusal| {
            let rulings =
                (by == self.host).then(|| game.prompt(Viewer::Referee, self.names())).flatten();
            let is_ruling =
                rulings.is_some_and(|p| p.verbs.iter().any(|verb| verb.name == words.verb));
            if is_ruling { no_rulings() } else { refusal }
        })
    }

    fn check_ruling(&self, by: MemberId, words: &Move) -> Result<Checked, Refusal> {
        self.check_running()?;
        match self.live_game() {
            Some(game) if self.is_referee(by) => game.check(Viewer::Referee, words, self.names()),
            _ if by == self.host => Err(no_rulings()),
            _ => Err(forbidden("You have no seat in this game.")),
        }
    }
}

pub(crate) fn not_a_member() -> Refusal {
    forbidden("You have no seat at this table, and you are not its host.")
}

fn no_rulings() -> Refusal {
    forbidden("That is a ruling, and a game has none once a host of it has also played in it.")
}
