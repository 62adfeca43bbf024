//! What an audit found, for programs and for people.

use std::fmt;

use serde::Serialize;

use super::Expected;
use super::witnesses::{Progress, WitnessReport};
use crate::game::Scope;
use crate::record::{Action, Event, Input, Lane, Mismatch, Reading};
use crate::table::{State, TableVerb};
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
    /// How many of the open rolls were witnessed, with no witness dropped while they waited.
    pub witnessed_rolls: u32,
    pub secret_rolls: u32,
    pub witnessed_secret_rolls: u32,
    pub free_rolls: u32,
    pub witnessed_free_rolls: u32,
    pub witnesses: Vec<WitnessReport>,
    /// What weakens the witnessing, as sentences: a drop, or an end during a hold.
    pub flags: Vec<String>,
    pub signed_inputs: u32,
    pub timeouts: u32,
    pub downtime_ms: u64,
    /// People with inputs that no signature covers.
    pub keyless: Vec<Name>,
    /// Seats that the server played.
    pub bots: Vec<Name>,
    /// People whose moves the host could enter, and whose secrets the host could read.
    pub proxies: Vec<Name>,
    /// People whose inputs say that a chat bridge sent them.
    pub bridged: Vec<Name>,
    pub host_actions: Vec<HostAction>,
    /// The game has no rules of its own, so the result is the host's decision.
    pub judged_by_host: bool,
    /// What was checked, as sentences.
    pub checked: Vec<String>,
    /// What this audit cannot prove, as sentences.
    pub not_proved: Vec<String>,
    #[serde(skip)]
    expected: Expected,
    #[serde(skip)]
    unsigned: Vec<MemberId>,
    #[serde(skip)]
    by_bridge: Vec<MemberId>,
    #[serde(skip)]
    has_entropy: bool,
    #[serde(skip)]
    ended_at_limit: bool,
    /// Absent unless the table is witnessed.
    #[serde(skip)]
    pub(super) witnessing: Option<Progress>,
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
            witnessed_rolls: 0,
            witnessed_secret_rolls: 0,
            witnessed_free_rolls: 0,
            witnesses: Vec::new(),
            flags: Vec::new(),
            witnessing: None,
            signed_inputs: 0,
            timeouts: 0,
            downtime_ms: 0,
            keyless: Vec::new(),
            bots: Vec::new(),
            proxies: Vec::new(),
            bridged: Vec::new(),
            host_actions: Vec::new(),
            checked: Vec::new(),
            not_proved: Vec::new(),
            expected: expected.clone(),
            unsigned: Vec::new(),
            by_bridge: Vec::new(),
            has_entropy: false,
            judged_by_host: false,
            ended_at_limit: false,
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
            Scope::Table => TableVerb::of(words).is_none_or(TableVerb::is_for_host),
        };
        self.ended_at_limit |= act.by.is_none();
        if as_host {
            let words = text::one_line(&before.view(None).words(words));
            self.host_actions.push(HostAction {
                seq: reading.entry.seq,
                host: act.by.map_or(Name::unchecked("the server"), |host| before.name(host)),
                words,
            });
        }
    }

    pub(super) fn note_events(&mut self, state: &State, reading: &Reading) {
        self.entries += 1;
        if state.is_witnessed() {
            self.note_witnessing(state, reading);
        }
        let mut sender = None;
        for (event, _) in reading.events() {
            match event {
                Event::Rolled(roll) if roll.lane == Lane::Open => self.open_rolls += 1,
                Event::Rolled(roll) if roll.lane == Lane::Secret => self.secret_rolls += 1,
                Event::Rolled(_) => self.free_rolls += 1,
                Event::Joined { .. } => self.has_entropy = true,
                Event::Benched { member, name, .. } if state.is_proxy(*member) => {
                    self.proxies.push(name.clone())
                }
                Event::CredentialSet { member, .. } => sender = Some(*member),
                Event::DowntimeAllowed { ms } => {
                    self.downtime_ms = self.downtime_ms.saturating_add(*ms)
                }
                _ => {}
            }
        }
        if let Input::Act(act) = &reading.entry.input
            && act.id.0.starts_with(b"bridged")
        {
            let new = act.by.or(sender).filter(|id| !self.by_bridge.contains(id));
            self.by_bridge.extend(new);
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
        self.judged_by_host = state.is_run_by_host();
        let told =
            state.outcome().map(|outcome| crate::present::story::result(outcome, state.names()));
        self.result = told.as_deref().map(text::one_line);
        self.keyless = self.unsigned.iter().map(|&id| state.name(id)).collect();
        self.bridged = self.by_bridge.iter().map(|&id| state.name(id)).collect();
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
            let what = match self.judged_by_host {
                true => "The dice, the secrets and the arithmetic",
                false => "Every ruling",
            };
            checked.push(format!("{what}: each input was run again, and gave the same bytes."));
        } else {
            checked.push(format!(
                "{} against the keys that were promised.",
                count(open_rolls, "open roll")
            ));
        }
        if let Some(witnessing) = self.tell_witnessing() {
            let shares = count(self.witnesses.iter().map(|it| it.shares).sum::<u32>(), "share");
            checked.push(format!("{shares}: each was promised, and signed for an input that was already held. {witnessing}"));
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
        let witnessed = !self.witnesses.is_empty();
        let doubts = [
            (!self.replayed, "That the rulings follow the rules: that takes the whole game, with its seed, its secrets and its rules.".into()),
            (self.expected.server_key.is_none(), "Whose key signed it. Compare the key with one that you got from the server.".into()),
            (self.expected.receipts.is_empty(), "That the players were shown this history and no other. A receipt that one of them kept can show that.".into()),
            (!self.keyless.is_empty(), format!("That the inputs of {} were their own. They had no key, so the server could have forged them.", names(&self.keyless))),
            (!self.bots.is_empty(), format!("That the server, which knew the seed, played {} fairly.", names(&self.bots))),
            (!self.proxies.is_empty(), format!("That {} chose their own moves, or had secrets from the host. The host added them as proxies, and could act for them until they took a key.", names(&self.proxies))),
            (!self.bridged.is_empty(), format!("That {} chose their own moves, or had secrets from whoever runs their chat bridge. Their inputs say that a bridge sent them, and a bridge holds its players' keys.", names(&self.bridged))),
            (self.ended_at_limit, "That the table had reached a limit when the server ended it. An operator can end a table so at any time.".into()),
            (self.judged_by_host, "That the host kept to their own rules card. The judging was the host's: who battled, who went out and who won.".into()),
            (!self.has_entropy && (!witnessed || !self.flags.is_empty()), "That the seed was not chosen for its rolls. No player added entropy.".into()),
            (witnessed, format!("That any witness was independent of the operator, who foresees every roll if none is. This table had {}.", self.witness_names())),
            (witnessed, "That the operator kept secrets to themselves, kept an honest clock, and delayed or dropped no move before it was held.".into()),
            (!witnessed, "That the operator kept secrets and coming rolls to themselves, kept an honest clock, and delayed or dropped no move.".into()),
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
        if let Some(witnessing) = self.tell_witnessing() {
            writeln!(f, "{witnessing}")?;
        }
        if self.judged_by_host && self.replayed {
            writeln!(
                f,
                "The dice, the secrets and the arithmetic were checked. The judging was the host's."
            )?;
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
            ("Flagged", &self.flags),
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
