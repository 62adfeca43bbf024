//! What an audit says of a table's witnesses: which rolls they covered, and what weakens that.

use serde::Serialize;

use super::Report;
use crate::record::{Event, Input, Lane, Reading};
use crate::table::State;
use crate::text::{self, count};
use crate::{MemberId, Name, PublicKey};

/// Somebody who was a witness when the game started.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct WitnessReport {
    pub name: Name,
    /// The key that signed its shares.
    pub key: PublicKey,
    pub shares: u32,
    /// The entry with which it stopped.
    pub dropped_in: Option<u64>,
    #[serde(skip)]
    member: MemberId,
}

/// How far a witnessed table has come.
#[derive(Clone, Debug, Default)]
pub(super) struct Progress {
    started: bool,
    /// The entry of the open hold.
    held_in: Option<u64>,
    /// A witness was dropped during it.
    redrawn: bool,
}

impl Report {
    pub(super) fn note_witnessing(&mut self, state: &State, reading: &Reading) {
        let seq = reading.entry.seq;
        let mut progress = self.witnessing.take().unwrap_or_default();
        if let Input::Share(share) = &reading.entry.input
            && let Some(witness) = self.witness(share.witness)
        {
            witness.shares += 1;
        }
        let mut witnessed = false;
        for (event, _) in reading.events() {
            match event {
                &Event::WitnessJoined { member, key, .. } => {
                    let name = state.name(member);
                    self.witnesses.push(WitnessReport { name, key, shares: 0, dropped_in: None, member });
                }
                Event::Joined { member, name, .. } => {
                    self.witness(*member).into_iter().for_each(|it| it.name = name.clone());
                }
                Event::WitnessDropped { member, .. } => self.note_drop(state, seq, *member, &mut progress),
                Event::Started { .. } => progress.started = true,
                Event::Held { .. } => (progress.held_in, progress.redrawn) = (Some(seq), false),
                Event::Released { .. } => (progress.held_in, witnessed) = (None, !progress.redrawn),
                Event::Rolled(roll) if witnessed => match roll.lane {
                    Lane::Open => self.witnessed_rolls += 1,
                    Lane::Secret => self.witnessed_secret_rolls += 1,
                    Lane::Free => self.witnessed_free_rolls += 1,
                },
                Event::Ended { .. } => self.flags.extend(progress.held_in.map(|held| {
                    format!(
                        "Entry {seq}: the table ended while entry {held} was held. The operator may \
                         have seen what it would roll."
                    )
                })),
                _ => {}
            }
        }
        self.witnessing = Some(progress);
    }

    fn witness(&mut self, member: MemberId) -> Option<&mut WitnessReport> {
        self.witnesses.iter_mut().find(|witness| witness.member == member)
    }

    fn note_drop(&mut self, state: &State, seq: u64, member: MemberId, progress: &mut Progress) {
        if !progress.started && progress.held_in.is_none() {
            return self.witnesses.retain(|witness| witness.member != member);
        }
        self.witness(member).into_iter().for_each(|witness| witness.dropped_in = Some(seq));
        let name = state.name(member);
        let mut flag = match progress.held_in {
            Some(held) => format!(
                "Entry {seq}: the host dropped the witness {name} while entry {held} was held. An \
                 operator who had that share could choose between draws, so its rolls do not \
                 count as witnessed."
            ),
            None => format!("Entry {seq}: {name} stopped being a witness."),
        };
        progress.redrawn = true;
        if state.witnesses().next().is_none() {
            flag += " No witness remained, so the operator could foresee every later roll.";
        }
        self.flags.push(flag);
    }

    /// How many rolls were witnessed and by whom, at a witnessed table.
    #[doc(hidden)]
    pub fn tell_witnessing(&self) -> Option<String> {
        self.witnessing.as_ref()?;
        let all = self.open_rolls + self.secret_rolls + self.free_rolls;
        let witnessed =
            self.witnessed_rolls + self.witnessed_secret_rolls + self.witnessed_free_rolls;
        let names = self.witness_names();
        Some(match witnessed {
            _ if all == 0 => "The table is witnessed, and nothing was rolled.".into(),
            0 => "No roll was witnessed.".into(),
            _ if witnessed == all => format!("Every roll was witnessed, by {names}."),
            _ => format!("Witnessed by {names}: {witnessed} of {}.", count(all, "roll")),
        })
    }

    pub(super) fn witness_names(&self) -> String {
        let names = self.witnesses.iter().map(|witness| match witness.dropped_in {
            Some(seq) => format!("{} (until entry {seq})", witness.name),
            None => witness.name.to_string(),
        });
        text::list(names, "and")
    }
}
