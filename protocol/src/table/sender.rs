//! Whether an input is new, in order and signed by the member that it names.

use super::act::forbidden;
use super::{Ledger, State};
use crate::record::{Act, Action, Body, Place, Verifier};
use crate::{Hash, Refusal, RefusalKind};

impl State {
    fn place(&self, act: &Act) -> Place {
        Place { table: self.id, by: act.by, count: act.count }
    }

    pub(super) fn seal_of(&self, act: &Act) -> Hash {
        match &act.body {
            Body::Open { salt, action } => self.place(act).seal(salt, &action.0),
            Body::Sealed(seal) => *seal,
        }
    }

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

    pub(super) fn check_proof(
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
        self.edition.secrecy.check_extension(act)?;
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
}
