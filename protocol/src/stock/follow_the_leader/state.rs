//! The state of a game, and how each event changes it.

use super::event::{Event, Fate};
use super::options::Setup;
use super::placings::{Cause, Exit};
use super::rules::{Attempt, Choice, FEW_PLAYERS, Throw, Variant};
use crate::game::{PerSeat, SeatId, SeatSet};

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct FollowTheLeader {
    pub(super) setup: Setup,
    /// Its events do not name the dice, which never vary.
    pub(super) version_1: bool,
    pub(super) held_vote: bool,
    pub(super) phase: Phase,
    pub(super) alive: SeatSet,
    pub(super) exits: PerSeat<Option<Exit>>,
    /// A Leader who is out stays here until the crown passes on.
    pub(super) leader: Option<SeatId>,
    pub(super) first_leader: Option<SeatId>,
    /// Who has voted, or chosen in this round.
    pub(super) answered: SeatSet,
    /// Pending secrets. A viewer's copy has only their own, so nothing public may read these.
    pub(super) votes: PerSeat<Option<SeatId>>,
    pub(super) choices: PerSeat<Option<Choice>>,
    pub(super) round: Round,
    /// The last earlier round in which dice were rolled.
    pub(super) previous: Option<Round>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Phase {
    Vote,
    Choices,
    Suspicion,
    Scapegoat,
    /// Dice are being rolled, and nobody is asked anything.
    Rolling,
    Final,
}

/// All of it is public.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Round {
    pub number: u32,
    /// It began with too few players for suspecting and immunity.
    pub few: bool,
    /// Immune since the last round.
    pub carried: SeatSet,
    /// Immune for this round and the next.
    pub tied: SeatSet,
    /// Substitutes whose choice was made for them.
    pub inherited: SeatSet,
    pub suspect: Option<SeatId>,
    pub leaders_roll: Option<u32>,
    pub last_die: Option<u32>,
    pub attempts: PerSeat<Option<Attempt>>,
    /// Those shown to have rebelled, whether or not they got to roll.
    pub rebels: SeatSet,
    pub coup: bool,
}

impl Round {
    fn new(number: u32, seats: usize) -> Self {
        Self {
            number,
            few: false,
            carried: SeatSet::EMPTY,
            tied: SeatSet::EMPTY,
            inherited: SeatSet::EMPTY,
            suspect: None,
            leaders_roll: None,
            last_die: None,
            attempts: PerSeat::new(seats, None),
            rebels: SeatSet::EMPTY,
            coup: false,
        }
    }

    pub fn immune(&self) -> SeatSet {
        self.carried | self.tied
    }

    pub fn rolled(&self) -> SeatSet {
        self.attempts.seats_where(Option::is_some)
    }

    fn show(&mut self, seat: SeatId, choice: Choice) {
        if choice == Choice::Rebel {
            self.rebels.insert(seat);
        }
    }
}

impl FollowTheLeader {
    pub(super) fn seated(seats: usize, setup: Setup) -> Self {
        let votes = PerSeat::new(seats, None);
        Self {
            setup,
            version_1: false,
            held_vote: false,
            phase: Phase::Rolling,
            alive: votes.seats(),
            exits: PerSeat::new(seats, None),
            leader: None,
            first_leader: None,
            answered: SeatSet::EMPTY,
            votes,
            choices: PerSeat::new(seats, None),
            round: Round::new(0, seats),
            previous: None,
        }
    }

    pub(super) fn seats(&self) -> SeatSet {
        self.votes.seats()
    }

    pub(super) fn winner(&self) -> Option<SeatId> {
        self.alive.first().filter(|_| self.alive.len() == 1)
    }

    pub(super) fn living_leader(&self) -> Option<SeatId> {
        self.leader.filter(|&leader| self.alive.contains(leader))
    }

    /// Those who choose and roll, and so may be suspected: neither the Leader nor immune.
    pub(super) fn exposed(&self) -> SeatSet {
        (self.alive - self.round.immune()).filter(|seat| Some(seat) != self.leader)
    }

    pub(super) fn yet_to_roll(&self) -> SeatSet {
        self.exposed() - self.round.rolled()
    }

    pub(super) fn scapegoats(&self) -> SeatSet {
        self.exposed().filter(|seat| Some(seat) != self.round.suspect)
    }

    pub(super) fn allows_suspecting(&self) -> bool {
        self.setup.variant == Variant::Classic && !self.round.few
    }

    /// Those who may move now.
    pub(super) fn asked(&self) -> SeatSet {
        match self.phase {
            _ if self.winner().is_some() => SeatSet::EMPTY,
            Phase::Vote => self.alive,
            Phase::Choices => self.exposed(),
            Phase::Suspicion => self.leader.into_iter().collect(),
            Phase::Scapegoat => self.round.suspect.into_iter().collect(),
            Phase::Rolling | Phase::Final => SeatSet::EMPTY,
        }
    }

    pub(super) fn unanswered(&self) -> SeatSet {
        match self.phase {
            Phase::Vote | Phase::Choices => self.asked() - self.answered,
            _ => self.asked(),
        }
    }

    pub(super) fn apply(&mut self, event: &Event) {
        match *event {
            Event::VoteOpened => (self.phase, self.held_vote) = (Phase::Vote, true),
            Event::Voted { seat, .. } | Event::Abstained { seat } | Event::Chose { seat, .. } => {
                self.answered.insert(seat);
            }
            Event::SecretVote { seat, candidate } => self.votes[seat] = Some(candidate),
            Event::Crowned { seat, .. } => {
                self.leader = Some(seat);
                self.first_leader.get_or_insert(seat);
                self.withdraw(seat);
            }
            Event::RoundBegan { number, players, .. } => {
                self.turn_over(number, Phase::Choices);
                self.round.few = players as usize <= FEW_PLAYERS;
            }
            Event::ImmunityCarried { ref seats } => {
                self.round.carried = seats.iter().copied().collect();
            }
            Event::SecretChoice { seat, choice } => self.choices[seat] = Some(choice),
            Event::FollowedByDefault { seat } => {
                self.answered.insert(seat);
                self.choices[seat] = Some(Choice::Follow);
            }
            Event::SuspectSought { .. } => self.phase = Phase::Suspicion,
            Event::Suspected { suspect, .. } => self.round.suspect = suspect,
            Event::SuspectMarked { suspect, .. } => self.round.suspect = Some(suspect),
            Event::LeaderRolled { roll, .. } => self.begin_rolling(roll),
            Event::LeaderThrew { throw, least, most } if (least..=most).contains(&throw.roll) => {
                self.begin_rolling(throw.roll);
            }
            Event::Spotlit { seat, attempt, fate } => self.record_roll(seat, attempt, fate),
            Event::Scapegoated { .. } => self.phase = Phase::Rolling,
            Event::NoScapegoat { suspect } => {
                self.phase = Phase::Rolling;
                let attempt = self.round.attempts[suspect];
                self.eliminate(suspect, attempt.map_or(Cause::Forfeited, Cause::Failed));
            }
            Event::Battled { throws, loser: Some(loser) } => self.lose_battle(loser, throws),
            Event::Unmasked { seat, choice } => self.round.show(seat, choice),
            Event::Deposed { leader, immune, by, roll } => {
                if !immune {
                    self.eliminate(leader, Cause::Deposed { by });
                }
                self.leader = Some(by);
                self.round.leaders_roll = Some(roll);
                self.round.coup = true;
            }
            Event::ImmunityCancelled { .. } => self.round.tied = SeatSet::EMPTY,
            Event::RebellionWon { leader, immune: false, .. } => {
                self.eliminate(leader, Cause::Overthrown)
            }
            Event::FinalBegan { .. } => {
                self.turn_over(self.round.number.saturating_add(1), Phase::Final);
            }
            Event::Forfeited { seat } => self.eliminate(seat, Cause::Forfeited),
            Event::Quit { seat } => self.eliminate(seat, Cause::Quit),
            Event::AnswerWithdrawn { seat } => self.withdraw(seat),
            Event::ChoiceInherited { seat } => self.round.inherited.insert(seat),
            Event::Tallied { .. }
            | Event::RolledOff { .. }
            | Event::FewLeft { .. }
            | Event::RoundSkipped { .. }
            | Event::LeaderRerolled { .. }
            | Event::LeaderThrew { .. }
            | Event::NamedLeaderAbsent { .. }
            | Event::Battled { loser: None, .. }
            | Event::RebellionWon { immune: true, .. }
            | Event::RebellionFailed { .. } => {}
        }
    }

    fn turn_over(&mut self, number: u32, phase: Phase) {
        let next = Round::new(number, self.votes.len());
        let ended = std::mem::replace(&mut self.round, next);
        if ended.leaders_roll.is_some() {
            self.previous = Some(ended);
        }
        self.phase = phase;
        self.seats().iter().for_each(|seat| self.withdraw(seat));
    }

    fn begin_rolling(&mut self, leaders_roll: u32) {
        (self.phase, self.round.leaders_roll) = (Phase::Rolling, Some(leaders_roll));
    }

    fn record_roll(&mut self, seat: SeatId, attempt: Attempt, fate: Fate) {
        self.round.attempts[seat] = Some(attempt);
        self.round.last_die = Some(attempt.die);
        self.round.show(seat, attempt.choice);
        self.withdraw(seat);
        match fate {
            Fate::Immune => self.round.tied.insert(seat),
            Fate::Out => self.eliminate(seat, Cause::Failed(attempt)),
            Fate::Cornered => self.phase = Phase::Scapegoat,
            Fate::Survives | Fate::Coup => {}
        }
    }

    fn lose_battle(&mut self, loser: SeatId, [one, other]: [Throw; 2]) {
        let (own, to) = if one.seat == loser { (one.roll, other) } else { (other.roll, one) };
        let cause = match self.phase {
            Phase::Final => Cause::LostFinal { own, to },
            _ => Cause::LostBattle { own, to },
        };
        self.eliminate(loser, cause);
    }

    fn eliminate(&mut self, seat: SeatId, cause: Cause) {
        self.exits[seat] = Some(Exit { round: self.round.number, cause });
        self.alive.remove(seat);
        self.withdraw(seat);
    }

    fn withdraw(&mut self, seat: SeatId) {
        self.answered.remove(seat);
        self.round.inherited.remove(seat);
        (self.votes[seat], self.choices[seat]) = (None, None);
    }
}
