//! Events as sentences.

use super::event::{Answer, Event, Peek, Standing, team_name};
use super::phrases::{Counter, Deck, Kind, Phrase, Question, Terms};
use crate::dice::notation::Throw;
use crate::game::{Names, SeatId, Sentence};
use crate::text;

pub(super) fn event(event: &Event, names: &Names) -> Option<Sentence> {
    let list = |seats: &[SeatId]| names.list(seats.iter().copied());
    let are = |seats: &[SeatId]| {
        format!("{} {}", list(seats), if seats.len() == 1 { "is" } else { "are" })
    };
    Some(Sentence::plain(match event {
        Event::RoundBegan { round, title } if title.is_empty() || *title == round.to_string() => {
            return Some(Sentence::round(format!("Round {round}")));
        }
        Event::RoundBegan { round, title } => {
            return Some(Sentence::round(format!("Round {round}: {title}")));
        }

        Event::PeekSet { peek } => format!(
            "From now on the host sees {}.",
            match peek {
                Peek::Nothing => "no answer before the reveal",
                Peek::Answers => "answers as they come",
                Peek::AnswersAndDeals => "answers as they come, and what is dealt",
            }
        ),
        Event::AutoRevealSet { automatic: true } => {
            "From now on answers are shown as soon as all are in.".into()
        }
        Event::AutoRevealSet { .. } => "From now on answers are shown when the host says.".into(),
        Event::Addressed { seats, open: true } => format!("The question is for {}.", list(seats)),
        Event::Addressed { seats, .. } => format!("The next question is for {}.", list(seats)),
        Event::Asked { question, seats, all, host_sees, automatic } => {
            let whom = if *all { "everybody".into() } else { list(seats) };
            format!("The host asks {whom}: {}", asked(question, *host_sees, *automatic))
        }
        Event::Answered { seat, again: false } => format!("{} has answered.", names[*seat]),
        Event::Answered { seat, .. } => format!("{} has answered again.", names[*seat]),
        Event::AnswerSealed { seat, answer: given } => {
            format!("{}'s answer: {}", names[*seat], answer(given, names))
        }
        Event::StayedSilent { .. } | Event::AnswerWithdrawn { .. } => return None,
        Event::Revealed { question } => format!("The answers are revealed. {question}"),
        Event::AnswerShown { seat, answer: Some(given) } => {
            format!("{} answers: {}", names[*seat], answer(given, names))
        }
        Event::AnswerShown { seat, .. } => format!("{} gave no answer.", names[*seat]),
        Event::Tallied { counts } => {
            let each = counts.iter().map(|(given, n)| format!("{} ×{n}", answer(given, names)));
            format!("Tally: {}.", commas(each))
        }
        Event::Cancelled => "The host drops the question.".into(),

        Event::Rolled { seat, throw, standing } => {
            let (name, told) = (&names[*seat], throw.told());
            match standing {
                Standing::Unasked => format!("{name} rolls {told}."),
                Standing::Counts => format!("{name} rolls {told}. It counts."),
                Standing::CountsByDefault => format!("For {name}, the table rolls {told}."),
                Standing::DoesNotCount => {
                    format!("{name} rolls {told}. It is not the roll that counts.")
                }
            }
        }
        Event::RollsRanked { totals } if totals.is_empty() => "Nobody is left to roll.".into(),
        Event::RollsRanked { totals } => {
            let each = totals.iter().map(|(seat, total)| format!("{} {total}", names[*seat]));
            format!("The rolls that count: {}.", commas(each))
        }

        Event::BattleRulesSet { terms } => format!("From now on a battle is: {terms}."),
        Event::ChallengesBegan { attackers } => format!("Attacking in turn: {}.", list(attackers)),
        Event::BattleBegan { seats: [first, second], terms } => {
            let is_plain = *terms == Terms::plain().to_string();
            let terms = if is_plain { String::new() } else { format!(" ({terms})") };
            format!("{} battles {}{terms}.", names[*first], names[*second])
        }
        Event::Bout { seats, throws, winner } => {
            let [first, second] =
                [0, 1].map(|side| format!("{} rolls {}.", names[seats[side]], throws[side].told()));
            let again = match winner {
                Some(_) => "",
                None if throws[0].total == throws[1].total => " A tie, so they roll again.",
                None => " Too close, so they roll again.",
            };
            format!("{first} {second}{again}")
        }
        Event::BattleWon { winner, loser, bouts: [won, lost] } => {
            let score = if *won > 1 { format!(", {won} to {lost}") } else { String::new() };
            let told = format!("{} beats {}{score}.", names[*winner], names[*loser]);
            return Some(Sentence::good(told));
        }
        Event::BattleDrawn { seats } => format!("{} cannot be parted: a draw.", list(seats)),

        Event::WinnersNamed { .. } => return None,
        Event::CounterDropped { name } => format!("The table stops counting {name}."),
        Event::CounterAdded { counter } => {
            let Counter { name, start, shared, lethal } = Counter::parse(counter)?;
            let who = if shared { "The table" } else { "Everybody" };
            let out = if lethal { ", and is out at 0" } else { "" };
            format!("{who} starts with {start} {name}{out}.")
        }
        Event::Counted { counter, seat, by, from, to } => {
            return counted(&owner(*seat, "The table", names), counter, by.as_ref(), *from, *to);
        }
        Event::MarkerMoved { marker, holder } => {
            format!("{} has the {marker}.", owner(*holder, "Nobody", names))
        }
        Event::TeamJoined { team, seats } => {
            format!("{} in team {}.", are(seats), team_name(*team))
        }
        Event::TeamsDisbanded => "The teams break up.".into(),
        Event::Ordered { seats } => {
            format!("The order is {}.", commas(seats.iter().map(|&seat| names[seat].to_string())))
        }
        Event::Picked { seat } => format!("The dice pick {}.", names[*seat]),

        Event::Dealing { label, deck, seats, .. } if seats.is_empty() => {
            format!("The host rolls {deck} for a secret {label}.")
        }
        Event::Dealing { label, deck, host_sees, .. } => {
            let from = match Deck::parse(deck)? {
                Deck::Numbers { low, high, .. } => format!("from {low} to {high}, all different"),
                Deck::Dice(dice) => dice.sum(),
                _ => deck.clone(),
            };
            let sees = if *host_sees { " The host sees them." } else { "" };
            format!("Everybody still in is dealt a secret {label} ({from}).{sees}")
        }
        Event::Dealt { holder, label, card } => {
            format!("{}'s secret {label}: {card}.", owner(*holder, "The host", names))
        }
        Event::Shown { holder, label, card } => {
            format!("{}'s {label} is shown: {card}.", owner(*holder, "The host", names))
        }

        Event::WentOut { seats, reason, tied } => {
            let too = if *tied { " too" } else { "" };
            let why = if reason.is_empty() { String::new() } else { format!(": {reason}") };
            let stop = if why.ends_with(['.', '!', '?']) { "" } else { "." };
            return Some(Sentence::bad(format!("{} out{too}{why}{stop}", are(seats))));
        }
        Event::CameBack { seats } => {
            return Some(Sentence::good(format!("{} back in.", are(seats))));
        }
        Event::Left { .. } => return None,
        Event::CannotWin { seats } => format!("{} left the table, and cannot win.", list(seats)),
    }))
}

pub(super) fn answer(answer: &Answer, names: &Names) -> String {
    match answer {
        Answer::Text(text) => text.clone(),
        Answer::Number(number) => number.to_string(),
        Answer::Player(seat) => names[*seat].to_string(),
    }
}

fn commas(items: impl Iterator<Item = String>) -> String {
    items.collect::<Vec<_>>().join(", ")
}

fn owner(seat: Option<SeatId>, otherwise: &str, names: &Names) -> String {
    seat.map_or(otherwise, |seat| names[seat].as_str()).into()
}

fn asked(Question { text, kind }: &Question, host_sees: bool, automatic: bool) -> String {
    let answers = match kind {
        Kind::Roll(_) if text.starts_with("Roll ") => return text.clone(),
        Kind::Roll(dice) => return format!("{text} (roll {dice})"),
        Kind::Text => None,
        Kind::Player => Some("a player".into()),
        Kind::Choice(choices) => Some(text::list(choices, "or")),
        Kind::Number { low, high } => Some(format!("{low} to {high}")),
    };
    let notes = [
        answers,
        host_sees.then(|| "the host sees answers as they come".into()),
        automatic.then(|| "shown as soon as all are in".into()),
    ];
    match notes.into_iter().flatten().collect::<Vec<String>>().join("; ").as_str() {
        "" => text.clone(),
        notes => format!("{text} ({notes})"),
    }
}

fn counted(
    who: &str,
    counter: &str,
    by: Option<&Throw>,
    from: Option<i64>,
    to: i64,
) -> Option<Sentence> {
    let by = by.map(|throw| match throw.dice.split_once(" # ") {
        Some((_, label)) if throw.faces.is_empty() => format!(" ({label})"),
        _ => format!(", by {}", throw.told()),
    });
    let Some(from) = from else {
        return Some(Sentence::plain(format!("{who} starts with {to} {counter}{}.", by?)));
    };
    let (verb, tone): (_, fn(String) -> Sentence) = match to.cmp(&from) {
        std::cmp::Ordering::Less => (format!("from {from} down to"), Sentence::bad),
        std::cmp::Ordering::Greater => (format!("from {from} up to"), Sentence::good),
        std::cmp::Ordering::Equal => ("still".into(), Sentence::plain),
    };
    Some(tone(format!("{who}'s {counter}: {verb} {to}{}.", by.unwrap_or_default())))
}
