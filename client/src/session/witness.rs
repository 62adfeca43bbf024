//! Witnessing: giving a share for each held input, and never two for one hold.

use rollbook_protocol::record::{Mismatch, Share};
use rollbook_protocol::table::State;
use rollbook_protocol::wire::ClientMessage;
use rollbook_protocol::witness::{Decision, Fork, Witness};
use rollbook_protocol::{InputId, MemberId, Refusal, RefusalKind};
use serde_json::json;
use tokio::time::Instant;

use super::Session;
use super::follower::Follower;
use super::socket::back_off;
use super::subscription::Reply;
use crate::home::{TableFiles, Testimony};
use crate::{Error, random};

/// A member's duty as a witness, in the home that has their seed.
pub(super) struct Duty {
    witness: Witness,
    /// The hold that was last answered on this connection, and the answer's id.
    sent: Option<(u64, InputId)>,
    refusals: u32,
    pub retry_at: Option<Instant>,
}

impl Duty {
    /// `None` if the home has no seed of this member's.
    pub fn find(follower: &Follower, member: MemberId) -> Result<Option<Self>, Error> {
        let (files, state) = (follower.files(), follower.story.state());
        let seeds = files.witness_seeds()?;
        let mut witnesses = seeds.iter().map(|seed| Witness::new(seed, state.id()));
        let Some(witness) = witnesses.find(|witness| witness.member(state) == Some(member)) else {
            return Ok(None);
        };
        let duty = Self { witness, sent: None, refusals: 0, retry_at: None };
        // A fork that was shown before, or is being shown now, is told at once.
        duty.decide(follower)?;
        Ok(Some(duty))
    }

    pub fn member(&self, state: &State) -> Option<MemberId> {
        self.witness.member(state)
    }

    pub fn note(&mut self, replies: &[Reply]) {
        for reply in replies {
            match (reply, self.sent) {
                (Reply::Cut, _) => self.sent = None,
                (Reply::Answer(Some(id), Ok(_)), Some((_, sent))) if *id == sent => {
                    self.refusals = 0;
                }
                (Reply::Answer(Some(id), Err(_)), Some((_, sent))) if *id == sent => {
                    self.retry_at = Some(Instant::now() + back_off(self.refusals));
                    (self.sent, self.refusals) = (None, self.refusals.saturating_add(1));
                }
                _ => {}
            }
        }
    }

    /// Answers the hold that waits for this witness, if there is one.
    pub fn work(&mut self, follower: &Follower) -> Result<(), Error> {
        self.retry_at.take_if(|at| *at <= Instant::now());
        let state = follower.story.state();
        let Some(hold) = state.hold() else { return Ok(()) };
        let own = self.member(state);
        let is_due = state.awaited_witnesses().any(|awaited| Some(awaited) == own)
            && follower.receipt().is_some_and(|receipt| receipt.seq >= hold.seq)
            && self.sent.is_none_or(|(n, _)| n != hold.n);
        if is_due
            && follower.subscription.is_live()
            && self.retry_at.is_none()
            && let Some(share) = self.decide(follower)?
        {
            let id = InputId(random::bytes());
            follower.subscription.send(ClientMessage::Share { id, share });
            self.sent = Some((hold.n, id));
        }
        Ok(())
    }

    /// Gives a share only once the disk has which hold it is for. The log is locked from reading
    /// to syncing, so that two programs in one home are one witness.
    fn decide(&self, follower: &Follower) -> Result<Option<Share>, Error> {
        let files = follower.files();
        let mut log = files.witness_log(self.witness.key())?;
        let last = match log.last()? {
            Some(Testimony::Fork(fork)) => return Err(accuse(files, &fork)),
            Some(Testimony::Answered(answered)) => Some(answered),
            None => None,
        };
        let (replica, receipt) = (&follower.story.replica, follower.receipt());
        let share = match self.witness.decide(replica, receipt.as_ref(), last.as_ref()) {
            Decision::Nothing => return Ok(None),
            Decision::Again(share) => share,
            Decision::Answer { remember, share } => {
                log.add(&Testimony::Answered(remember))?;
                share
            }
            Decision::Fork(fork) => {
                let accused = accuse(files, &fork);
                return log.add(&Testimony::Fork(fork)).and_then(|()| log.sync()).and(Err(accused));
            }
            Decision::Refuse(why) => return Err(forbidden(why)),
        };
        // Also for a repeat: whoever wrote the line may have died before syncing it.
        log.sync().map(|()| Some(share))
    }
}

fn forbidden(reason: impl Into<String>) -> Error {
    Refusal::new(RefusalKind::Forbidden, reason).into()
}

fn accuse(files: &TableFiles, fork: &Fork) -> Error {
    let mismatch = Mismatch { seq: fork.answered.seq, what: fork.to_string() };
    let evidence = json!({
        "server": files.server,
        "server_key": files.server_key,
        "table": files.table,
        "mismatch": mismatch,
        "kept_receipt": fork.answered.receipt,
        "offered_receipts": [fork.shown],
        "fork": fork,
    });
    Error::Mismatch { table: files.table, mismatch, evidence: files.keep_evidence(&evidence).ok() }
}

/// A session whose member is a witness answers holds by itself, in the home that enlisted them and
/// unless it only looks.
impl Session {
    /// Becomes one of the table's witnesses, unless this home is one under that member already. A
    /// member keeps the name that they have.
    #[doc(hidden)]
    pub async fn enlist_as_witness(&mut self, name: &str) -> Result<(), Error> {
        if self.is_witnessing() {
            return Ok(());
        }
        let sent = self.witness(name)?;
        match self.answer(sent).await {
            // The same request, from another program in this home, got there first.
            Err(Error::Refused(_)) if self.is_witnessing() => Ok(()),
            answer => answer.map(drop),
        }
    }

    #[doc(hidden)]
    pub fn is_witnessing(&self) -> bool {
        self.duty.as_ref().is_some_and(|duty| duty.member(self.story().state()).is_some())
    }

    /// Queues the request to become a witness.
    pub(crate) fn witness(&mut self, name: &str) -> Result<InputId, Error> {
        let state = self.story().state();
        if !state.is_witnessed() {
            return Err(forbidden(
                "This table takes no witnesses. Its host chooses that when creating it, with --witnessed.",
            ));
        }
        let own = self.seat.own_member(state);
        let name = own.map_or(name.into(), |own| String::from(state.name(own)));
        if own.is_some_and(|own| state.is_witness(own)) {
            return Err(forbidden(match self.is_witnessing() {
                true => "You are a witness already.".into(),
                false => format!(
                    "{name} witnesses from another home or browser, and only that one can answer. \
                     If it is lost, the host can drop {name} as a witness."
                ),
            }));
        }
        let witness = Witness::new(&self.files().witness_seed(&name)?, state.id());
        self.request(|seat, _| seat.witness(&name, &witness))
    }
}
