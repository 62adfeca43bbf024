//! A viewer's own copy of a table, which checks each entry as far as it can without the seed.

use std::panic::{AssertUnwindSafe, catch_unwind};

use super::hold_check::drops;
use super::{Ledger, Phase, State, TooNew};
use crate::dice::{self, Stream};
use crate::game::Games;
use crate::record::{Action, Event, Input, Lane, Mismatch, Reading, Receipt, Record, Roll};
use crate::{Hash, Seed};

/// It checks the chain, the seals, the deadlines, any shares and each open roll as entries arrive,
/// and the keys and free rolls when the seed does. It needs no game's rules, and checks none.
///
/// After a mismatch it must be thrown away.
#[derive(Clone, Debug)]
pub struct Replica {
    state: State,
    ledger: Ledger,
    check_signatures: bool,
    /// Given if it is trusting: the number of entries so far.
    trusted: Option<u64>,
    /// What only the seed can confirm, each with its entry.
    keys: Vec<(u64, Hash)>,
    /// Each with the pool that its entry used.
    late_rolls: Vec<(u64, Roll, Hash)>,
    missed_a_secret: bool,
    seed: Option<Seed>,
}

impl Replica {
    /// Prepares for a table's entries, of which `first` must then be accepted first.
    pub fn new(games: &Games, first: &Record) -> Result<Self, Mismatch> {
        let state = State::before(games, first)?;
        Ok(Self {
            ledger: Ledger::new(&state),
            state,
            check_signatures: false,
            trusted: None,
            keys: Vec::new(),
            late_rolls: Vec::new(),
            missed_a_secret: false,
            seed: None,
        })
    }

    /// Also checks every member's signature and count, which is most of the cost.
    #[must_use]
    pub fn checking_signatures(self) -> Self {
        Self { check_signatures: true, ..self }
    }

    /// For a server's own records. It checks only the chain and keeps no ledger, so it never grows.
    #[doc(hidden)]
    #[must_use]
    pub fn trusting(self) -> Self {
        Self { trusted: Some(0), ..self }
    }

    pub fn state(&self) -> &State {
        &self.state
    }

    pub fn ledger(&self) -> &Ledger {
        &self.ledger
    }

    /// The seed, once it has been revealed and checked.
    pub fn seed(&self) -> Option<Seed> {
        self.seed
    }

    pub(crate) fn missed_a_secret(&self) -> bool {
        self.missed_a_secret
    }

    pub fn accept(&mut self, record: &Record) -> Result<Reading, Mismatch> {
        if let Some(seq) = self.trusted {
            return self.accept_on_trust(seq, record);
        }
        let reading = self.ledger.read_next(record)?;
        self.missed_a_secret |= reading.has_secrets();
        self.check_input(&reading).map_err(|what| record.mismatch(what))?;
        let shares = match self.state.is_witnessed() {
            true => self.state.check_holding(&reading).map_err(|what| record.mismatch(what))?,
            false => Vec::new(),
        };
        self.check_dice(&reading, &shares).map_err(|what| record.mismatch(what))?;
        self.ledger.push(record.hash, &reading.entry.input, reading.action.as_ref(), &self.state);
        let folded = survive(record.seq, || self.state.fold(&reading, record.hash))?;
        folded.map_err(|what| record.mismatch(what))?;
        if let Some(seed) = revealed_seed(&reading.entry.events) {
            self.check_seed(record, &seed)?;
            self.seed = Some(seed);
        }
        Ok(reading)
    }

    fn accept_on_trust(&mut self, seq: u64, record: &Record) -> Result<Reading, Mismatch> {
        let (previous, table) =
            if seq == 0 { (Hash::ZERO, record.hash) } else { (self.state.head(), self.state.id()) };
        record.check_link(seq, &previous)?;
        let reading = self.state.edition.format.read(record, &table)?;
        let folded = survive(seq, || self.state.fold(&reading, record.hash))?;
        self.trusted = Some(seq + 1);
        folded.map(|()| reading).map_err(|what| record.mismatch(what))
    }

    /// Whether a record that [`Self::accept`] refused is from a later release, rather than false.
    pub fn too_new(&self, record: &Record) -> Option<TooNew> {
        super::too_new(record, &self.ledger.head())
    }

    /// Checks that a receipt is this table's and its server's, and agrees with the entries so far.
    pub fn check_receipt(&self, receipt: &Receipt) -> Result<(), Mismatch> {
        check_receipt(&self.state, &self.ledger, receipt)
    }

    fn check_input(&self, reading: &Reading) -> Result<(), String> {
        let entry = &reading.entry;
        match &entry.input {
            Input::Open(_) => Ok(()),
            Input::Share(share) => self.state.check_share(share),
            // Nobody should have to wait for an audit to learn that a drop was forged.
            Input::Act(_) if !self.check_signatures && drops(&entry.events).next().is_none() => {
                Ok(())
            }
            Input::Act(act) => self.state.check_sender(&self.ledger, act, reading.action.as_ref()),
            timed => self.state.check_timed(entry.at, timed),
        }
        .map_err(|refusal| not_allowed(&entry.input, &refusal))?;
        self.check_arrival(reading)
    }

    /// Names, entropy and keys come from the people themselves, never from the server.
    fn check_arrival(&self, reading: &Reading) -> Result<(), String> {
        let by = if let Input::Act(act) = &reading.entry.input { act.by } else { None };
        let sender = by.unwrap_or_else(|| self.state.next_member());
        let events = || reading.entry.events.iter();

        let given = match &reading.action {
            Some(Action::Join { name, entropy, .. }) => Some((sender, name, entropy)),
            _ => None,
        };
        let recorded = events().filter_map(|event| match event {
            Event::Joined { member, name, entropy } => Some((*member, name, entropy)),
            _ => None,
        });
        if !recorded.eq(given) {
            return Err(
                "the name and entropy that it records are not those that a player gave".into()
            );
        }

        let given = match &reading.action {
            Some(Action::Witness { name, key, promise, .. }) => Some((sender, name, key, promise)),
            _ => None,
        };
        let recorded = events().filter_map(|event| match event {
            Event::WitnessJoined { member, name, key, promise } => {
                Some((*member, name, key, promise))
            }
            _ => None,
        });
        if !recorded.eq(given) {
            return Err(
                "the key and promise that it records are not those that a witness gave".into()
            );
        }

        let given = match (by, &reading.action) {
            (
                None,
                Some(
                    Action::Join { credential, .. }
                    | Action::Bench { credential, .. }
                    | Action::Witness { credential, .. },
                ),
            )
            | (Some(_), Some(Action::Rekey { credential })) => Some((sender, credential)),
            _ => None,
        };
        let recorded = events().filter_map(|event| match event {
            Event::CredentialSet { member, credential } => Some((*member, credential)),
            _ => None,
        });
        if !recorded.eq(given) {
            return Err("the credential that it records is not one that its owner gave".into());
        }
        Ok(())
    }

    fn check_dice(&mut self, reading: &Reading, shares: &[Hash]) -> Result<(), String> {
        let (seq, known) = (reading.entry.seq, &self.state.dice);
        let blend = |pool: &Hash| self.state.edition.dice.pool_for(pool, shares);
        let mut pool = (self.state.phase() != Phase::Lobby).then(|| blend(&known.pool));
        let mut open: Option<(Stream, usize)> = None;
        for (event, secret) in reading.events() {
            match event {
                Event::Opened { .. } if seq > 0 => return Err("it commits to a second seed".into()),
                Event::Started { pool: claimed, .. } => {
                    let expected = dice::pool(&known.commitment, &known.entropy);
                    if *claimed != expected {
                        return Err(format!(
                            "the players' entropy gives the pool {expected}, but it has {claimed}"
                        ));
                    }
                    pool = Some(blend(&expected));
                }
                Event::KeyRevealed { key, .. } => {
                    let pool =
                        pool.filter(|_| open.is_none()).ok_or("it reveals a key out of turn")?;
                    if dice::promise(key) != known.promise {
                        return Err("its dice key is not the one that was promised".into());
                    }
                    open = Some((Stream::open(key, &pool), 0));
                    self.keys.push((seq, *key));
                }
                Event::Rolled(_) if pool.is_none() => {
                    return Err("it rolls before the start".into());
                }
                Event::Rolled(roll) if roll.lane == Lane::Open => {
                    let (stream, rolled) =
                        open.as_mut().ok_or("it rolls without revealing a key")?;
                    check_roll(roll, stream)?;
                    *rolled += 1;
                }
                Event::Rolled(roll) if secret || roll.lane == Lane::Free => {
                    self.late_rolls.extend(pool.map(|pool| (seq, roll.clone(), pool)))
                }
                Event::Rolled(_) => return Err("it has a secret roll that is not sealed".into()),
                _ => {}
            }
        }
        if open.is_some_and(|(_, rolled)| rolled == 0) {
            return Err("it uses up a dice key without rolling".into());
        }
        Ok(())
    }

    fn check_seed(&self, last: &Record, seed: &Seed) -> Result<(), Mismatch> {
        let commitment = &self.state.dice.commitment;
        if dice::commitment(seed) != *commitment {
            return Err(last.mismatch(format!(
                "the seed that it reveals is not the one that the first entry committed to ({commitment})"
            )));
        }
        if let Some((_, &(seq, _))) =
            (0..).zip(&self.keys).find(|(n, (_, key))| dice::key(seed, *n) != *key)
        {
            return Err(Mismatch { seq, what: "its dice key does not come from the seed".into() });
        }
        let (mut free, mut secret) = (0.., 0..);
        for (seq, roll, pool) in &self.late_rolls {
            let mut stream = match roll.lane {
                Lane::Free => Stream::free(seed, free.next().unwrap_or_default(), pool),
                // A secret roll's number is known only to one who has seen them all.
                _ if self.missed_a_secret => continue,
                _ => Stream::secret(seed, secret.next().unwrap_or_default(), pool),
            };
            check_roll(roll, &mut stream).map_err(|what| Mismatch { seq: *seq, what })?;
        }
        Ok(())
    }
}

fn check_roll(roll: &Roll, stream: &mut Stream) -> Result<(), String> {
    let Roll { low, high, value, .. } = *roll;
    let expected = stream.draw(low, high);
    if low > high || value != expected {
        let why = crate::text::quote(&roll.why);
        return Err(format!(
            "the dice give {expected} for {why} ({low} to {high}), but it records {value}"
        ));
    }
    Ok(())
}

/// A game may count on its own events making sense, and a forged one need not.
pub(crate) fn survive<T>(seq: u64, work: impl FnOnce() -> T) -> Result<T, Mismatch> {
    catch_unwind(AssertUnwindSafe(work))
        .map_err(|_| Mismatch { seq, what: "its events make no sense in this game".into() })
}

pub(crate) fn revealed_seed(events: &[Event]) -> Option<Seed> {
    events.iter().find_map(|event| match event {
        Event::SeedRevealed { seed } => Some(*seed),
        _ => None,
    })
}

pub(crate) fn not_allowed(input: &Input, refusal: &crate::Refusal) -> String {
    let what = match input {
        Input::Timeout => "timeout",
        Input::Open(_) => "table",
        Input::Share(_) => "share",
        _ => "input",
    };
    format!("its {what} should have been refused. {refusal}")
}

pub(crate) fn check_receipt(
    state: &State,
    ledger: &Ledger,
    receipt: &Receipt,
) -> Result<(), Mismatch> {
    let charter = state.charter();
    let what = if receipt.table != charter.table {
        format!("the receipt is for table {}, and this is {}", receipt.table, charter.table)
    } else if receipt.key != charter.server_key {
        format!(
            "the receipt is signed by key {}, but the table names key {}",
            receipt.key, charter.server_key
        )
    } else if !receipt.is_signed() {
        "the signature on its receipt is not valid".into()
    } else if state.outcome().is_some() && receipt.seq > state.seq() {
        format!(
            "the server signed a receipt for it, but this history ends at entry {}",
            state.seq()
        )
    } else {
        return ledger.check_against(receipt);
    };
    Err(Mismatch { seq: receipt.seq, what })
}
