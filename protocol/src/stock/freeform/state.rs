//! The state of a free-form table, and how each event changes it.

use std::sync::Arc;

use super::event::{Answer, Event, Peek, Standing};
use super::options::Theme;
use super::phrases::{Counter, Kind, Phrase, Question, Terms, key};
use crate::game::{PerSeat, SeatId, SeatSet};

/// Markers at a table, and secrets in one pair of hands.
pub(super) const MOST_HELD: usize = 8;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Freeform {
    pub(super) theme: Arc<Theme>,
    pub(super) round: u32,
    pub(super) living: SeatSet,
    /// Seats whose players have not quit.
    pub(super) present: SeatSet,
    /// Those who are out, in the order that they went.
    pub(super) exits: Vec<SeatSet>,
    /// They share first place, whether they are in or out.
    pub(super) winners: SeatSet,
    pub(super) fates: PerSeat<Option<String>>,

    pub(super) peek: Peek,
    pub(super) automatic: bool,
    /// Whom the next question is for, if not for all.
    pub(super) audience: SeatSet,
    pub(super) open: Option<Open>,
    /// What `ask` alone asks.
    pub(super) usual: Option<Question>,
    pub(super) asked_this_round: bool,
    /// The last answers or rolls, until the next question or round.
    pub(super) shown: PerSeat<Option<Answer>>,
    pub(super) challenges_fought: bool,

    pub(super) terms: Terms,
    pub(super) counts: Vec<Count>,
    pub(super) markers: Vec<(String, Option<SeatId>)>,
    pub(super) teams: PerSeat<Option<u8>>,
    pub(super) order: Vec<SeatId>,
    pub(super) picked: Option<SeatId>,
    pub(super) held: Vec<Held>,
}

/// The question that is being answered.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Open {
    pub question: Question,
    pub asked: SeatSet,
    pub answered: SeatSet,
    /// No longer waited on, though they may still answer.
    pub silent: SeatSet,
    pub host_sees: bool,
    pub automatic: bool,
    /// Secret, but for rolls.
    pub answers: PerSeat<Option<Answer>>,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Count {
    pub counter: Counter,
    values: PerSeat<i64>,
    pub starts: PerSeat<i64>,
}

/// Something dealt to a player, or with no holder the host's secret roll.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Held {
    pub holder: Option<SeatId>,
    pub label: String,
    /// Secret until it is shown.
    pub card: String,
    pub shown: bool,
    pub host_sees: bool,
}

impl Open {
    pub fn dice(&self) -> Option<&str> {
        match &self.question.kind {
            Kind::Roll(dice) => Some(dice),
            _ => None,
        }
    }

    pub fn waiting_on(&self) -> SeatSet {
        self.asked - self.answered - self.silent
    }
}

/// Where a counter keeps the table's value.
const TABLE: SeatId = SeatId::new(0);

impl Count {
    /// The seat, unless the counter is the table's.
    pub fn owner(&self, seat: SeatId) -> Option<SeatId> {
        (!self.counter.shared).then_some(seat)
    }

    pub fn value(&self, owner: Option<SeatId>) -> i64 {
        self.values[owner.unwrap_or(TABLE)]
    }
}

fn set(seats: &[SeatId]) -> SeatSet {
    seats.iter().copied().collect()
}

impl Freeform {
    pub(super) fn before_round_1(theme: Theme, seats: usize) -> Self {
        let fates = PerSeat::new(seats, None);
        Self {
            round: 0,
            living: fates.seats(),
            present: fates.seats(),
            exits: Vec::new(),
            winners: SeatSet::EMPTY,
            fates,
            peek: theme.peek,
            automatic: theme.automatic,
            audience: SeatSet::EMPTY,
            open: None,
            usual: theme.question.clone(),
            asked_this_round: false,
            shown: PerSeat::new(seats, None),
            challenges_fought: false,
            terms: theme.terms.clone(),
            counts: Vec::new(),
            markers: theme.markers.iter().map(|marker| (marker.clone(), None)).collect(),
            teams: PerSeat::new(seats, None),
            order: Vec::new(),
            picked: None,
            held: Vec::new(),
            theme: Arc::new(theme),
        }
    }

    pub(super) fn count(&self, word: &str) -> Option<&Count> {
        let exact = self.counts.iter().find(|count| key(&count.counter.name) == word);
        exact.or_else(|| self.counts.iter().find(|count| count.counter.answers_to(word)))
    }

    /// The one that `lose` and `gain` change.
    pub(super) fn first_count(&self) -> Option<&Count> {
        self.counts.iter().find(|count| !count.counter.shared)
    }

    pub(super) fn marker(&self, word: &str) -> Option<&String> {
        self.markers.iter().map(|(marker, _)| marker).find(|marker| key(marker) == key(word))
    }

    pub(super) fn members_of(&self, team: u8) -> SeatSet {
        self.teams.seats_where(|own| *own == Some(team))
    }

    /// The living player whom this one was last shown to have chosen.
    pub(super) fn target_of(&self, seat: SeatId) -> Option<SeatId> {
        match self.shown[seat] {
            Some(Answer::Player(target)) if target != seat && self.living.contains(seat) => {
                self.living.contains(target).then_some(target)
            }
            _ => None,
        }
    }

    pub(super) fn challengers(&self) -> SeatSet {
        self.living.filter(|seat| !self.challenges_fought && self.target_of(seat).is_some())
    }

    pub(super) fn hidden(&self) -> impl Iterator<Item = &Held> {
        self.held.iter().filter(|held| !held.shown)
    }

    pub(super) fn apply(&mut self, event: &Event) {
        if let Some(open) = &mut self.open {
            open.apply(event);
        }
        match event {
            Event::RoundBegan { round, .. } => {
                (self.round, self.asked_this_round, self.picked) = (*round, false, None);
                self.shown.values_mut().for_each(|answer| *answer = None);
            }
            Event::PeekSet { peek } => self.peek = *peek,
            Event::AutoRevealSet { automatic } => self.automatic = *automatic,
            Event::Addressed { seats, open: false } => self.audience = set(seats),
            Event::Asked { question, seats, host_sees, automatic, .. } => {
                self.shown.values_mut().for_each(|answer| *answer = None);
                self.open = Some(Open {
                    question: question.clone(),
                    asked: set(seats),
                    answered: SeatSet::EMPTY,
                    silent: SeatSet::EMPTY,
                    host_sees: *host_sees,
                    automatic: *automatic,
                    answers: self.shown.clone(),
                });
                // A set-up's own question stays, whatever is asked between its rounds.
                self.usual = self.theme.question.clone().or(Some(question.clone()));
                (self.audience, self.asked_this_round) = (SeatSet::EMPTY, true);
                self.challenges_fought = false;
            }
            Event::Revealed { .. } | Event::Cancelled => self.open = None,
            Event::AnswerShown { seat, answer } => self.shown[*seat] = answer.clone(),
            Event::RollsRanked { totals } => {
                self.open = None;
                for &(seat, total) in totals {
                    self.shown[seat] = Some(Answer::Number(total));
                }
            }
            Event::BattleRulesSet { terms } => {
                self.terms = Terms::parse(terms).unwrap_or_default().over(&Terms::plain());
            }
            Event::ChallengesBegan { .. } => self.challenges_fought = true,
            Event::CounterAdded { counter } => self.add_counter(counter),
            Event::CounterDropped { name } => self.counts.retain(|it| it.counter.name != *name),
            Event::Counted { counter, seat, from, to, .. } => {
                for count in self.counts.iter_mut().filter(|it| it.counter.name == *counter) {
                    count.values[seat.unwrap_or(TABLE)] = *to;
                    if from.is_none() {
                        count.starts[seat.unwrap_or(TABLE)] = *to;
                    }
                }
            }
            Event::MarkerMoved { marker, holder } => {
                match self.markers.iter_mut().find(|(known, _)| known == marker) {
                    Some((_, held_by)) => *held_by = *holder,
                    None => self.markers.push((marker.clone(), *holder)),
                }
            }
            Event::TeamJoined { team, seats } => {
                seats.iter().for_each(|&seat| self.teams[seat] = Some(*team));
            }
            Event::TeamsDisbanded => self.teams.values_mut().for_each(|team| *team = None),
            Event::Ordered { seats } => self.order = seats.clone(),
            Event::Picked { seat } => self.picked = Some(*seat),
            Event::Dealing { label, seats, host_sees, .. } => self.deal(label, seats, *host_sees),
            Event::Dealt { holder, label, card } | Event::Shown { holder, label, card } => {
                let is_meant = |held: &&mut Held| (held.holder, &held.label) == (*holder, label);
                for held in self.held.iter_mut().filter(is_meant) {
                    (held.card, held.shown) = (card.clone(), matches!(event, Event::Shown { .. }));
                }
            }
            Event::WentOut { seats, reason, tied } => {
                let colon = if reason.is_empty() { "" } else { ": " };
                let fate = format!("out in round {}{colon}{reason}", self.round);
                self.put_out(set(seats), &fate, *tied);
            }
            Event::WinnersNamed { seats } => self.winners = set(seats),
            Event::CameBack { seats } => {
                self.living = self.living | set(seats);
                seats.iter().for_each(|&seat| self.fates[seat] = None);
                self.exits.iter_mut().for_each(|tied| *tied = *tied - set(seats));
                self.exits.retain(|tied| !tied.is_empty());
            }
            Event::Left { seat } => {
                self.present.remove(*seat);
                if self.living.contains(*seat) {
                    let fate = format!("left in round {}", self.round);
                    self.put_out(SeatSet::one(*seat), &fate, false);
                }
            }
            _ => {}
        }
    }

    fn add_counter(&mut self, recorded: &str) {
        let Some(counter) = Counter::parse(recorded) else { return };
        let zeros = PerSeat::new(self.fates.len(), 0);
        self.counts.push(Count { counter, values: zeros.clone(), starts: zeros });
    }

    fn deal(&mut self, label: &str, seats: &[SeatId], host_sees: bool) {
        for holder in seats.iter().copied().map(Some).chain(seats.is_empty().then_some(None)) {
            self.held.retain(|held| (held.holder, held.label.as_str()) != (holder, label));
            let own: Vec<usize> =
                (0..self.held.len()).filter(|&at| self.held[at].holder == holder).collect();
            if own.len() >= MOST_HELD {
                self.held.remove(own[0]);
            }
            let (label, card) = (label.into(), String::new());
            self.held.push(Held { holder, label, card, shown: false, host_sees });
        }
    }

    fn put_out(&mut self, seats: SeatSet, fate: &str, tied: bool) {
        (self.living, self.audience) = (self.living - seats, self.audience - seats);
        seats.iter().for_each(|seat| self.fates[seat] = Some(fate.into()));
        match self.exits.last_mut().filter(|_| tied) {
            Some(last) => *last = *last | seats,
            None => self.exits.push(seats),
        }
        for (_, holder) in &mut self.markers {
            holder.take_if(|holder| seats.contains(*holder));
        }
        if let Some(open) = &mut self.open {
            open.asked = open.asked - seats;
        }
    }
}

impl Open {
    fn apply(&mut self, event: &Event) {
        match event {
            Event::Addressed { seats, open: true } => self.asked = set(seats),
            Event::Answered { seat, .. } => self.answered.insert(*seat),
            Event::AnswerSealed { seat, answer } => self.answers[*seat] = Some(answer.clone()),
            Event::StayedSilent { seat } => self.silent.insert(*seat),
            Event::AnswerWithdrawn { seat } => {
                self.answered.remove(*seat);
                self.silent.remove(*seat);
                self.answers[*seat] = None;
            }
            Event::Rolled {
                seat,
                throw,
                standing: Standing::Counts | Standing::CountsByDefault,
            } => {
                self.answered.insert(*seat);
                self.answers[*seat] = Some(Answer::Number(throw.total));
            }
            _ => {}
        }
    }
}
