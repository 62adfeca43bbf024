//! Asking, answering and revealing, and the rolls that players make.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::super::Turn;
use super::super::event::{Answer, Event, Peek, Standing};
use super::super::phrases::{Kind, Question};
use super::super::state::Open;
use super::throw;
use crate::dice::notation::Dice;
use crate::game::{SeatId, SeatSet, To};

pub(super) fn ask(turn: &mut Turn, question: Question, named: SeatSet) {
    let seats = [named, turn.audience].into_iter().find(|seats| !seats.is_empty());
    let seats = seats.unwrap_or(turn.living);
    turn.emit(Event::Asked {
        question,
        seats: seats.to_vec(),
        all: seats == turn.living,
        host_sees: turn.peek != Peek::Nothing,
        automatic: turn.automatic,
    });
    turn.ask();
}

pub(super) fn address(turn: &mut Turn, seats: SeatSet) {
    let newcomers = turn.open.as_ref().map(|open| seats - open.asked);
    turn.emit(Event::Addressed { seats: seats.to_vec(), open: newcomers.is_some() });
    if newcomers.is_some_and(|newcomers| !newcomers.is_empty()) {
        turn.ask();
    }
}

pub(super) fn answer(turn: &mut Turn, seat: SeatId, answer: Answer) {
    let Some(open) = &turn.open else { return };
    let to = if open.host_sees { To::PlayerAndReferee(seat) } else { To::Player(seat) };
    turn.emit(Event::Answered { seat, again: open.answered.contains(seat) });
    turn.emit_secret(to, Event::AnswerSealed { seat, answer });
}

fn asked_dice(open: &Open) -> Option<Dice> {
    Dice::recorded(open.dice()?).ok()
}

/// The first roll of the dice that were asked for is the one that counts.
pub(super) fn roll(turn: &mut Turn, seat: SeatId, dice: &Dice) {
    let open = turn.open.as_ref().filter(|open| open.asked.contains(seat));
    let standing = match open.and_then(|open| Some((asked_dice(open)?, open.answered))) {
        None => Standing::Unasked,
        Some((asked, done)) if asked.sum() == dice.sum() && !done.contains(seat) => {
            Standing::Counts
        }
        Some(_) => Standing::DoesNotCount,
    };
    let throw = throw(turn, Some(seat), dice, "roll");
    turn.emit(Event::Rolled { seat, throw, standing });
}

pub(in super::super) fn silence(turn: &mut Turn, seat: SeatId) {
    answer_for(turn, seat);
    reveal_if_due(turn);
}

fn answer_for(turn: &mut Turn, seat: SeatId) {
    let Some(dice) = turn.open.as_ref().and_then(asked_dice) else {
        return turn.emit(Event::StayedSilent { seat });
    };
    let throw = throw(turn, Some(seat), &dice, "roll");
    turn.emit(Event::Rolled { seat, throw, standing: Standing::CountsByDefault });
}

/// Rolls are public, so there is nothing for them to wait for.
pub(super) fn reveal_if_due(turn: &mut Turn) {
    let is_due =
        |open: &Open| open.waiting_on().is_empty() && (open.automatic || open.dice().is_some());
    if turn.open.as_ref().is_some_and(is_due) {
        reveal(turn);
    }
}

pub(super) fn reveal(turn: &mut Turn) {
    let Some(open) = turn.open.clone() else { return };
    if open.dice().is_some() {
        open.waiting_on().iter().for_each(|seat| answer_for(turn, seat));
        let mut totals = turn.open.as_ref().map(totals).unwrap_or_default();
        totals.sort_by_key(|&(_, total)| Reverse(total));
        turn.emit(Event::RollsRanked { totals });
    } else {
        turn.emit(Event::Revealed { question: open.question.text.clone() });
        for seat in open.asked {
            turn.emit(Event::AnswerShown { seat, answer: open.answers[seat].clone() });
        }
        let counts = tally(&open);
        let has_repeats = counts.iter().any(|&(_, count)| count > 1);
        if has_repeats || (counts.len() > 1 && open.question.kind != Kind::Text) {
            turn.emit(Event::Tallied { counts });
        }
    }
    turn.ask();
}

fn totals(open: &Open) -> Vec<(SeatId, i64)> {
    let total = |seat| match open.answers[seat] {
        Some(Answer::Number(total)) => Some((seat, total)),
        _ => None,
    };
    open.asked.iter().filter_map(total).collect()
}

/// Without case or closing punctuation. Other blocks' cases change with Unicode, as no replay may.
fn plainest(text: &str) -> String {
    let words = Some(text.trim_end_matches(['.', '!', '?', '。', '！', '？', ' ']))
        .filter(|it| !it.is_empty());
    let is_settled = |c| matches!(c, ..'\u{530}' | '\u{1e00}'..='\u{1eff}');
    let lower = |c: char| c.to_lowercase().next().filter(|_| is_settled(c)).unwrap_or(c);
    words.unwrap_or(text).chars().map(lower).collect()
}

fn tally(open: &Open) -> Vec<(Answer, u32)> {
    let mut counts = BTreeMap::new();
    for answer in open.asked.iter().filter_map(|seat| open.answers[seat].as_ref()) {
        let alike = match answer {
            Answer::Text(text) if open.question.kind == Kind::Text => Answer::Text(plainest(text)),
            other => other.clone(),
        };
        counts.entry(alike).or_insert_with(|| (answer.clone(), 0)).1 += 1;
    }
    let mut counts: Vec<(Answer, u32)> = counts.into_values().collect();
    counts.sort_by_key(|&(_, count)| Reverse(count));
    counts
}
