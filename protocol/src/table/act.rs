//! A member's input: who may make it, whether it is legal, and what it sets off.

use super::command::Command;
use super::{Ledger, Stage, Standing, State, Table};
use crate::game::erased::{Checked, Cue};
use crate::game::{Arg, Move, Scope, Viewer};
use crate::record::{
    Act, Action, Body, Credential, Event, Input, Opening, Place, Proof, Record, Verifier,
};
use crate::view::Phase;
use crate::{
    Blob, Entropy, Hash, InputId, MemberId, Name, Refusal, RefusalKind, Salt, codec, limits, text,
};

/// An input before the table has decided whether to seal it.
#[derive(Clone, Debug)]
pub struct Draft {
    pub id: InputId,
    pub by: Option<MemberId>,
    pub count: u32,
    pub prompt: u32,
    pub salt: Salt,
    pub action: Action,
    pub proof: Option<Proof>,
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
        Self { id, by: Some(by), count, prompt, salt, action, proof: None }
    }

    fn in_the_open(&self) -> Act {
        let Self { id, by, count, prompt, salt, proof, .. } = *self;
        let body = Body::Open { salt, action: Blob(codec::encode(&self.action)) };
        Act { id, by, count, prompt, body, extension: Blob::default(), proof }
    }
}

/// What a legal action will do.
enum Plan {
    Admit { member: MemberId, name: Name, entropy: Option<Entropy>, credential: Option<Credential> },
    Rekey(MemberId, Credential),
    Play(Checked),
    Command(MemberId, Command),
}

pub(super) fn forbidden(reason: impl Into<String>) -> Refusal {
    Refusal::new(RefusalKind::Forbidden, reason)
}

impl Table {
    /// Checks the signature of an input that makes no entry.
    pub fn check_signed(&self, draft: &Draft) -> Result<(), Refusal> {
        self.state.check_proof(&self.ledger, &draft.in_the_open(), Some(&draft.action))
    }

    /// Applies a member's input. The caller has checked their token.
    pub fn act(&mut self, now: u64, draft: Draft) -> Result<Record, Refusal> {
        let mut act = draft.in_the_open();
        let Draft { by, salt, action, .. } = draft;
        self.state.check_sender(&self.ledger, &act, Some(&action))?;
        let plan = self.state.plan(self.state.time_for(now), &act, &action)?;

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
        Ok(self.enact(now, Input::Act(Box::new(act)), opening, |stage| {
            if let Some(seat) = back {
                stage.emit(Event::Back { seat });
            }
            stage.carry_out(plan);
        }))
    }
}

impl Stage<'_> {
    fn carry_out(&mut self, plan: Plan) {
        match plan {
            Plan::Admit { member, name, entropy, credential } => {
                self.emit(match entropy {
                    Some(entropy) => Event::Joined { member, name, entropy },
                    None => Event::Benched { member, name, bot: false },
                });
                if let Some(credential) = credential {
                    self.emit(Event::CredentialSet { member, credential });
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
    fn place(&self, act: &Act) -> Place {
        Place { table: self.id, by: act.by, count: act.count }
    }

    fn seal_of(&self, act: &Act) -> Hash {
        match &act.body {
            Body::Open { salt, action } => self.place(act).seal(salt, &action.0),
            Body::Sealed(seal) => *seal,
        }
    }

    /// Checks that an input is new, in order and signed by the member that it names.
    pub(crate) fn check_sender(
        &self,
        ledger: &Ledger,
        act: &Act,
        action: Option<&Action>,
    ) -> Result<(), Refusal> {
        if self.outcome.is_some() {
            return Err("This table has ended.".into());
        }
        self.check_proof(ledger, act, action)
    }

    fn check_proof(
        &self,
        ledger: &Ledger,
        act: &Act,
        action: Option<&Action>,
    ) -> Result<(), Refusal> {
        if let Some(seq) = ledger.seq_of(&act.id) {
            return Err(format!("This input's id was already used, in entry {seq}.").into());
        }
        if act.by.is_some_and(|by| !self.is_present(by)) {
            return Err(forbidden("The sender is no longer at this table."));
        }
        check_extension(act)?;
        let member = act.by.and_then(|by| self.member(by));
        let expected = member.map_or(0, |member| member.count);
        if act.count != expected {
            let reason = format!(
                "The input is numbered {}, but the sender's next is {expected}.",
                act.count
            );
            return Err(Refusal::new(RefusalKind::Stale, reason));
        }
        let key = self.credential_for(act.by, action).and_then(|credential| credential.key);
        let (key, proof) = match (key, act.proof) {
            (None, None) => return Ok(()),
            (None, Some(_)) => {
                return Err(forbidden("The input is signed, but its sender has no key."));
            }
            (Some(_), None) => {
                return Err(forbidden("The sender has a key, so every input must be signed."));
            }
            (Some(key), Some(proof)) => (key, proof),
        };
        let Some(seen) = ledger.hash(proof.seen) else {
            let reason = format!(
                "The input was signed after entry {}, which does not come before it.",
                proof.seen
            );
            return Err(forbidden(reason));
        };
        let digest = self.place(act).digest(
            act.prompt,
            &seen,
            &self.seal_of(act),
            &act.id,
            &act.extension.0,
        );
        let verifies = |verifier: &Verifier| verifier.verifies(&digest, &proof.signature);
        let valid = match member {
            Some(member) => member.verifier.as_ref().is_some_and(verifies),
            None => Verifier::new(&key).as_ref().is_some_and(verifies),
        };
        valid
            .then_some(())
            .ok_or_else(|| forbidden("The signature is not the sender's on this input."))
    }

    fn plan(&self, at: u64, act: &Act, action: &Action) -> Result<Plan, Refusal> {
        match (action, act.by) {
            (Action::Join { name, entropy, credential }, by) => {
                self.check_seat_free(by)?;
                self.plan_admission(by, name, Some(*entropy), credential)
            }
            (Action::Bench { name, credential }, None) => {
                let benched =
                    self.present().filter(|(_, member)| member.standing == Standing::Bench);
                if benched.count() >= limits::BENCH {
                    return Err(format!("The bench is full: it holds {}.", limits::BENCH).into());
                }
                self.plan_admission(None, name, None, credential)
            }
            (Action::Bench { .. }, Some(_)) => Err("You are already at this table.".into()),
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
                if post.is_some() && !matches!(plan, Plan::Play(Checked { secret: false, .. })) {
                    return Err("Only a move that is made in public can carry a post.".into());
                }
                if post.is_some() && self.member(by).is_some_and(|member| member.muted) {
                    return Err(forbidden("The host has muted you. Move without a post."));
                }
                Ok(plan)
            }
        }
    }

    fn check_seat_free(&self, by: Option<MemberId>) -> Result<(), Refusal> {
        if let Some(seated) =
            by.filter(|&by| self.member(by).is_some_and(|m| m.standing == Standing::Player))
        {
            Err(format!("You already have a seat at this table, as {}.", self.name(seated)).into())
        } else if self.phase() != Phase::Lobby {
            Err("The game has started. You can watch it, or join the bench as a substitute.".into())
        } else if self.lobby.len() >= self.seat_cap.into() {
            Err(format!("The table is full: it seats {}.", self.seat_cap).into())
        } else {
            Ok(())
        }
    }

    fn plan_admission(
        &self,
        by: Option<MemberId>,
        name: &Name,
        entropy: Option<Entropy>,
        credential: &Credential,
    ) -> Result<Plan, Refusal> {
        if self.locked && by != Some(self.host) {
            return Err("The host has locked this table.".into());
        }
        if self.name_holders().any(|id| Some(id) != by && self.name(id) == *name) {
            return Err(name_taken(name));
        }
        let (member, credential) = match by {
            Some(by) if self.credential_for(Some(by), None) == Some(*credential) => (by, None),
            Some(_) => {
                return Err(forbidden("Join with the key that you already have at this table."));
            }
            None => {
                self.check_credential(None, credential)?;
                self.check_room_for(1)?;
                (self.next_member(), Some(*credential))
            }
        };
        Ok(Plan::Admit { member, name: name.clone(), entropy, credential })
    }

    /// Those whose names are in use: everybody present, and those who left a seat in the game.
    pub(crate) fn name_holders(&self) -> impl Iterator<Item = MemberId> {
        let holds =
            self.members().filter(|(id, member)| self.is_present(*id) || member.seat.is_some());
        holds.map(|(id, _)| id)
    }

    pub(crate) fn next_member(&self) -> MemberId {
        MemberId(self.members.len() as u16)
    }

    pub(super) fn check_room_for(&self, newcomers: usize) -> Result<(), Refusal> {
        if self.members.len() + newcomers > limits::MEMBERS {
            let reason = format!("No more than {} can come and go at one table.", limits::MEMBERS);
            return Err(Refusal::new(RefusalKind::Limit, reason));
        }
        Ok(())
    }

    fn check_credential(
        &self,
        owner: Option<MemberId>,
        credential: &Credential,
    ) -> Result<(), Refusal> {
        if self.member_with(&credential.token_hash).is_some_and(|holder| Some(holder) != owner) {
            return Err(forbidden("That token is already in use at this table."));
        }
        check_key(credential)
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
            format!(
                "Too late: that answers prompt {prompt}, and the table has moved on to prompt {current}."
            )
        } else {
            format!("That answers prompt {prompt}, but the open prompt is {current}.")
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

pub(super) fn not_a_member() -> Refusal {
    forbidden("You have no seat at this table, and you are not its host.")
}

pub(super) fn name_taken(holder: &Name) -> Refusal {
    format!("The name {holder} is taken at this table. Choose another.").into()
}

fn no_rulings() -> Refusal {
    forbidden("That is a ruling, and a game has none once a host of it has also played in it.")
}

pub(super) fn check_extension(act: &Act) -> Result<(), Refusal> {
    if !act.extension.0.is_empty() {
        return Err("This secrecy scheme has no extensions.".into());
    }
    Ok(())
}

pub(super) fn check_key(credential: &Credential) -> Result<(), Refusal> {
    if credential.key.is_some_and(|key| Verifier::new(&key).is_none()) {
        return Err(Refusal::new(RefusalKind::Malformed, "That is not a usable Ed25519 key."));
    }
    Ok(())
}
