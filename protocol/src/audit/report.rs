//! What an audit found, for programs and for people.

use std::fmt;

use serde::Serialize;

use super::Expected;
use crate::game::Scope;
use crate::record::{Action, Event, Input, Lane, Mismatch, Reading};
use crate::table::State;
use crate::text::{self, count};
use crate::transcript::Header;
use crate::{MemberId, Name, PublicKey, TableCode};

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(tag = "verdict", rename_all = "snake_case")]
#[non_exhaustive]
pub enum Verdict {
    /// The whole game follows from its seed and the rules, and is signed by the key it names.
    Complete,
    /// Nothing was found wrong, but not all of the game is there.
    Incomplete { why: String },
    /// The first entry that is wrong.
    Failed(Mismatch),
    /// It needs a format or a game that this auditor does not know.
    Unsupported { why: String },
}

/// After a failure, the counts cover the entries before it.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Report {
    #[serde(flatten)]
    pub verdict: Verdict,
    pub table: TableCode,
    pub game: String,
    pub server_key: PublicKey,
    /// How the game ended, as a sentence.
    pub result: Option<String>,
    /// Whether every input was run again from the seed.
    pub replayed: bool,
    pub entries: u32,
    pub open_rolls: u32,
    pub secret_rolls: u32,
    pub free_rolls: u32,
    pub signed_inputs: u32,
    pub timeouts: u32,
    pub downtime_ms: u64,
    /// People with inputs that no signature covers.
    pub keyless: Vec<Name>,
    /// Seats that the server played.
    pub bots: Vec<Name>,
    pub host_actions: Vec<HostAction>,
    /// What was checked, as sentences.
    pub checked: Vec<String>,
    /// What this audit cannot prove, as sentences.
    pub not_proved: Vec<String>,
    #[serde(skip)]
    expected: Expected,
    #[serde(skip)]
    unsigned: Vec<MemberId>,
    #[serde(skip)]
    has_entropy: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct HostAction {
    pub seq: u64,
    pub host: Name,
    pub words: String,
}

impl Report {
    pub(super) fn new(header: &Header, expected: &Expected) -> Self {
        Self {
            verdict: Verdict::Incomplete { why: String::new() },
            table: header.table,
            game: text::one_line(&header.game),
            server_key: header.server_key,
            result: None,
            replayed: false,
            entries: 0,
            open_rolls: 0,
            secret_rolls: 0,
            free_rolls: 0,
            signed_inputs: 0,
            timeouts: 0,
            downtime_ms: 0,
            keyless: Vec::new(),
            bots: Vec::new(),
            host_actions: Vec::new(),
            checked: Vec::new(),
            not_proved: Vec::new(),
            expected: expected.clone(),
            unsigned: Vec::new(),
            has_entropy: false,
        }
    }

    /// `before` is the state that the input met.
    pub(super) fn note_input(&mut self, before: &State, reading: &Reading) {
        let (Input::Act(act), Some(Action::Move { words, .. })) =
            (&reading.entry.input, &reading.action)
        else {
            return;
        };
        let as_host = match words.scope {
            Scope::Seat => false,
            Scope::Referee => true,
            Scope::Table => !matches!(words.verb.as_str(), "leave" | "back" | "consent"),
        };
        if let Some(host) = act.by.filter(|_| as_host) {
            let words = text::one_line(&before.view(None).words(words));
            self.host_actions.push(HostAction {
                seq: reading.entry.seq,
                host: before.name(host),
                words,
            });
        }
    }

    pub(super) fn note_events(&mut self, state: &State, reading: &Reading) {
        self.entries += 1;
        let mut sender = None;
        for (event, _) in reading.events() {
            match event {
                Event::Rolled(roll) if roll.lane == Lane::Open => self.open_rolls += 1,
                Event::Rolled(roll) if roll.lane == Lane::Secret => self.secret_rolls += 1,
                Event::Rolled(_) => self.free_rolls += 1,
                Event::Joined { .. } => self.has_entropy = true,
                Event::CredentialSet { member, .. } => sender = Some(*member),
                Event::DowntimeAllowed { ms } => {
                    self.downtime_ms = self.downtime_ms.saturating_add(*ms)
                }
                _ => {}
            }
        }
        match &reading.entry.input {
            Input::Act(act) if act.proof.is_some() => self.signed_inputs += 1,
            Input::Act(act) => {
                let new = |id: &MemberId| !state.is_bot(*id) && !self.unsigned.contains(id);
                self.unsigned.extend(act.by.or(sender).filter(new));
            }
            Input::Timeout => self.timeouts += 1,
            _ => {}
        }
    }

    pub(super) fn note_end(&mut self, state: &State) {
        let told = state.outcome().map(|outcome| crate::story::result(outcome, state.names()));
        self.result = told.as_deref().map(text::one_line);
        self.keyless = self.unsigned.iter().map(|&id| state.name(id)).collect();
        let bots = state
            .members()
            .filter(|(_, member)| member.is_bot() && (member.seat.is_some() || member.count > 0));
        self.bots = bots.map(|(id, _)| state.name(id)).collect();
    }

    pub(super) fn explain(&mut self) {
        if matches!(self.verdict, Verdict::Failed(_)) || self.entries == 0 {
            return;
        }
        self.checked = self.what_was_checked();
        self.not_proved = self.what_is_not_proved();
    }

    fn what_was_checked(&self) -> Vec<String> {
        let Self { entries, open_rolls, secret_rolls, free_rolls, .. } = *self;
        let mut checked = vec![format!(
            "The hash chain of all {entries} entries, and their readable fields against their bytes."
        )];
        if self.replayed {
            checked.push(
                "The seed against its commitment, and every player's entropy in the pool.".into(),
            );
            checked.push(format!("Every roll against the seed: {open_rolls} open, {secret_rolls} secret, {free_rolls} free."));
            checked.push("Every ruling: each input was run again, and gave the same bytes.".into());
        } else {
            checked.push(format!(
                "{} against the keys that were promised.",
                count(open_rolls, "open roll")
            ));
        }
        checked.push(format!(
            "{}, and that no input is repeated or out of order.",
            count(self.signed_inputs, "signature")
        ));
        checked
            .push(format!("That no timeout came before its deadline ({} in all).", self.timeouts));
        if self.verdict == Verdict::Complete {
            checked.push("The server's receipt for the last entry.".into());
        }
        if self.expected.server_key.is_some() {
            checked.push("That the server's key is the expected one.".into());
        }
        let within = self.expected.receipts.iter().filter(|receipt| receipt.seq < entries.into());
        checked
            .extend(within.map(|receipt| format!("The kept receipt for entry {}.", receipt.seq)));
        checked
    }

    fn what_is_not_proved(&self) -> Vec<String> {
        let names = |names: &[Name]| text::list(names.iter().map(Name::as_str), "and");
        let doubts = [
            (!self.replayed, "That the rulings follow the rules: that takes the whole game, with its seed, its secrets and its rules.".into()),
            (self.expected.server_key.is_none(), "Whose key signed it. Compare the key with one that you got from the server.".into()),
            (self.expected.receipts.is_empty(), "That the players were shown this history and no other. A receipt that one of them kept can show that.".into()),
            (!self.keyless.is_empty(), format!("That the inputs of {} were their own. They had no key, so the server could have forged them.", names(&self.keyless))),
            (!self.bots.is_empty(), format!("That the server, which knew the seed, played {} fairly.", names(&self.bots))),
            (!self.has_entropy, "That the seed was not chosen for its rolls. No player added entropy.".into()),
            (true, "That the operator kept secrets and coming rolls to themselves, kept an honest clock, and delayed or dropped no move.".into()),
        ];
        doubts.into_iter().filter(|(applies, _)| *applies).map(|(_, doubt)| doubt).collect()
    }

    /// The verdict in one line.
    pub fn headline(&self) -> String {
        let Self { table, game, server_key, .. } = self;
        match &self.verdict {
            Verdict::Complete => {
                format!(
                    "PASSED: table {table} ({game}) follows from its seed and the rules, signed by key {server_key}."
                )
            }
            Verdict::Incomplete { why } => {
                format!("INCOMPLETE: nothing is wrong in table {table} ({game}) so far, but {why}.")
            }
            Verdict::Failed(mismatch) => {
                format!(
                    "FAILED: in table {table} ({game}), {}.",
                    mismatch.to_string().trim_end_matches('.')
                )
            }
            Verdict::Unsupported { why } => {
                format!("UNSUPPORTED: table {table} cannot be audited in full, because {why}.")
            }
        }
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        writeln!(f, "{}", self.headline())?;
        if matches!(self.verdict, Verdict::Failed(_)) {
            return Ok(());
        }
        if let Some(result) = &self.result {
            writeln!(f, "{result}")?;
        }
        if self.downtime_ms > 0 {
            writeln!(f, "The server logged {} of downtime.", text::duration(self.downtime_ms))?;
        }
        let actions = self
            .host_actions
            .iter()
            .map(|HostAction { seq, host, words }| format!("Entry {seq}, {host}: {words}"));
        let actions: Vec<String> = actions.collect();
        for (heading, items) in [
            ("Checked", &self.checked),
            ("Host actions", &actions),
            ("Not proved", &self.not_proved),
        ] {
            if !items.is_empty() {
                writeln!(f, "\n{heading}:")?;
            }
            for item in items {
                writeln!(f, "  - {item}")?;
            }
        }
        Ok(())
    }
}
