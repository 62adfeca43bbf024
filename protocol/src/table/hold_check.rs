//! What a viewer checks of a witnessed table's entry, without the seed or any game's rules.

use super::holding::{is_result, needs_witnesses};
use super::witnesses::open_words;
use super::{State, TableVerb};
use crate::game::{Arg, Move};
use crate::record::{Event, Input, Lane, Reading};
use crate::{Hash, MemberId};

impl State {
    /// Checks the next entry's hold, drops and release, and gives the shares that its dice use.
    pub(super) fn check_holding(&self, reading: &Reading) -> Result<Vec<Hash>, String> {
        let (input, events) = (&reading.entry.input, reading.entry.events.as_slice());
        let by = if let Input::Act(act) = input { act.by } else { None };
        let words = open_words(input, reading.action.as_ref());
        let Some(hold) = self.hold() else {
            self.check_unheld(reading)?;
            return self.check_drops(events, by, words).map(|()| Vec::new());
        };
        self.check_overtaking(input, reading.action.as_ref())
            .map_err(|_| format!("its input overtakes the one that entry {} holds", hold.seq))?;

        let release = events.iter().position(|event| matches!(event, Event::Released { .. }));
        let (before, played) = events.split_at(release.unwrap_or(events.len()));
        self.check_drops(before, by, words)?;
        let dropped: Vec<MemberId> = drops(before).collect();
        if let Some(&id) = dropped.iter().find(|&&id| !self.awaited_witnesses().any(|it| it == id))
        {
            return Err(format!("it drops {}, who has answered this hold", self.name(id)));
        }
        let is_rescue = self.is_rescue(input, reading.action.as_ref());
        if !before.iter().all(|event| leaves_the_game_alone(event, &dropped, is_rescue)) {
            return Err(format!("it changes the table while entry {} is held", hold.seq));
        }

        let given = if let Input::Share(share) = input { Some(share) } else { None };
        let remaining = self.witnesses.remaining.iter().filter(|it| !dropped.contains(&it.member));
        let answers = remaining.map(|witness| {
            let own = given.filter(|share| share.witness == witness.member);
            own.map(|share| share.value).or(witness.answer).ok_or(witness.member)
        });
        match (answers.collect::<Result<Vec<Hash>, MemberId>>(), played.split_first()) {
            (Err(_), None) => Ok(Vec::new()),
            (Err(missing), Some(_)) => {
                Err(format!("it plays the held input without {}'s share", self.name(missing)))
            }
            (Ok(_), None) => {
                Err("every witness has answered, but it does not play the held input".into())
            }
            (Ok(shares), Some((released, played))) => {
                let due =
                    Event::Released { hold: hold.n, held_in: hold.seq, shares: shares.clone() };
                if *released != due {
                    return Err(
                        "it does not release the shares that were given for this hold".into()
                    );
                }
                if played.iter().any(holds_or_releases) {
                    return Err("it holds or releases a second input".into());
                }
                let may_be_a_die =
                    |it: &Event| matches!(it, Event::Rolled(_) | Event::Sealed { .. });
                if !played.iter().any(|it| may_be_a_die(it) || is_result(it)) {
                    return Err("it uses up the shares without playing the held input".into());
                }
                self.check_drops(played, hold.by, hold.words.as_ref()).map(|()| shares)
            }
        }
    }

    fn check_unheld(&self, reading: &Reading) -> Result<(), String> {
        let (input, events) = (&reading.entry.input, reading.entry.events.as_slice());
        if events.iter().any(holds_or_releases) {
            let can_be_held =
                *input == Input::Timeout || matches!(input, Input::Act(act) if act.by.is_some());
            return match events {
                [Event::Held { .. }] | [Event::Back { .. }, Event::Held { .. }] if can_be_held => {
                    Ok(())
                }
                _ => Err("it holds or releases an input out of turn".into()),
            };
        }
        if self.witnesses.remaining.is_empty() {
            let starts = events.iter().any(|event| matches!(event, Event::Started { .. }));
            return if starts {
                Err("it starts the game without a witness".into())
            } else {
                Ok(())
            };
        }
        let is_secret_roll = |(event, _): (&Event, bool)| matches!(event, Event::Rolled(it) if it.lane == Lane::Secret);
        if events.iter().any(is_result) {
            return Err("it ends the game without having waited for the witnesses".into());
        }
        if needs_witnesses(events) || reading.events().any(is_secret_roll) {
            return Err("it rolls without having waited for the witnesses".into());
        }
        Ok(())
    }

    /// A witness goes only by its own word or the host's. `by` and `words` caused these events.
    fn check_drops(
        &self,
        events: &[Event],
        by: Option<MemberId>,
        words: Option<&Move>,
    ) -> Result<(), String> {
        use TableVerb::{DropWitness, Kick, Leave, Substitute};
        let is_asked_for = |id: MemberId| match words.map(|it| (TableVerb::of(it), it.args.first()))
        {
            Some((Some(Leave), _)) => by == Some(id),
            Some((Some(DropWitness | Kick | Substitute), first)) => {
                by == Some(self.host) && first == Some(&Arg::Member(id))
            }
            _ => false,
        };
        match drops(events).find(|&id| !is_asked_for(id)) {
            Some(id) => {
                Err(format!("it drops the witness {}, which nobody asked for", self.name(id)))
            }
            None => Ok(()),
        }
    }
}

pub(super) fn drops(events: &[Event]) -> impl Iterator<Item = MemberId> {
    events.iter().filter_map(|event| match event {
        Event::WitnessDropped { member, .. } => Some(*member),
        _ => None,
    })
}

fn holds_or_releases(event: &Event) -> bool {
    matches!(event, Event::Held { .. } | Event::Released { .. })
}

fn leaves_the_game_alone(event: &Event, dropped: &[MemberId], is_rescue: bool) -> bool {
    match event {
        Event::Benched { .. } | Event::CredentialSet { .. } | Event::HostChanged { .. } => {
            is_rescue
        }
        Event::Left { member, .. } => dropped.contains(member),
        Event::Ended { outcome } => !outcome.is_played_out(),
        Event::WitnessDropped { .. }
        | Event::MuteSet { .. }
        | Event::Erased { .. }
        | Event::DowntimeAllowed { .. }
        | Event::IdleWarned { .. }
        | Event::SeedRevealed { .. } => true,
        _ => false,
    }
}
