//! Who can be admitted to a table, and under which name and credential.

use super::act::{Plan, forbidden};
use super::{Phase, Standing, State, TableRules};
use crate::record::{Credential, Verifier};
use crate::{Entropy, Hash, MemberId, Name, PublicKey, Refusal, RefusalKind, limits};

/// What somebody is admitted to.
pub(super) enum Arrival {
    Seat(Entropy),
    Bench,
    Witness { key: PublicKey, promise: Hash },
}

impl State {
    pub(super) fn check_bench_free(&self) -> Result<(), Refusal> {
        if self.bench().count() >= limits::BENCH {
            return Err(format!("The bench is full: it holds {}.", limits::BENCH).into());
        }
        Ok(())
    }

    /// Those who left while they were muted.
    pub(crate) fn muted_leavers(&self) -> impl Iterator<Item = MemberId> {
        self.members()
            .filter(|(id, member)| member.muted && !self.is_present(*id))
            .map(|(id, _)| id)
    }

    /// Whether a newcomer has exactly the name or the token of one of them.
    pub(crate) fn inherits_mute(&self, name: &Name, credential: &Credential) -> bool {
        let token = |id| self.credential_for(Some(id), None).map(|known| known.token_hash);
        let same = |id| self.name(id) == *name || token(id) == Some(credential.token_hash);
        self.table_rules() >= TableRules::Two && self.muted_leavers().any(same)
    }

    pub(super) fn check_seat_free(&self, by: Option<MemberId>) -> Result<(), Refusal> {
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

    pub(super) fn check_unlocked(&self, by: Option<MemberId>) -> Result<(), Refusal> {
        if self.locked && by != Some(self.host) {
            return Err("The host has locked this table.".into());
        }
        Ok(())
    }

    pub(super) fn plan_admission(
        &self,
        by: Option<MemberId>,
        name: &Name,
        arrival: Arrival,
        credential: &Credential,
    ) -> Result<Plan, Refusal> {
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
        Ok(Plan::Admit { member, name: name.clone(), arrival, credential })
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

    pub(super) fn check_credential(
        &self,
        owner: Option<MemberId>,
        credential: &Credential,
    ) -> Result<(), Refusal> {
        if self.member_with(&credential.token_hash).is_some_and(|holder| Some(holder) != owner) {
            return Err(forbidden("That token is already in use at this table."));
        }
        check_key(credential)
    }
}

pub(crate) fn name_taken(holder: &Name) -> Refusal {
    format!("The name {holder} is taken at this table. Choose another.").into()
}

pub(super) fn check_key(credential: &Credential) -> Result<(), Refusal> {
    if credential.key.is_some_and(|key| Verifier::new(&key).is_none()) {
        return Err(Refusal::new(RefusalKind::Malformed, "That is not a usable Ed25519 key."));
    }
    Ok(())
}
