//! Whether a move or ruling is on offer, and what it means.

use super::event::{Answer, Event, Peek, TEAMS};
use super::phrases::{
    Change, Counter, Deck, How, Kind, Marker, Phrase, Question, Stake, Terms, key,
};
use super::{Freeform, offer};
use crate::dice::notation::Dice;
use crate::game::{Arg, Move, Names, Prompt, Refusal, Scope, SeatId, SeatSet, Slot, Verb};
use crate::text;

pub(crate) enum Action {
    Answer(SeatId, Answer),
    Roll(SeatId, Dice),
    /// Recording the event is all that there is to do.
    Record(Event),
    Round(String),
    /// With no seats, it is for those whom `only` named, or else for all.
    Ask(Question, SeatSet),
    Address(SeatSet),
    Reveal,
    Cancel,
    Battle([SeatId; 2], Terms),
    BattleAll,
    AddCounter(Counter),
    /// The counter, by its word, and whose it is unless it is the table's.
    Change(String, SeatSet, Change),
    GiveAtRandom(String),
    Someone,
    Order,
    Teams(u8),
    Deal(Deck),
    SecretRoll(Dice),
    /// With no seats, the host's secret rolls.
    Show(SeatSet),
    /// With no seats, nobody wins.
    End(SeatSet),
}

pub(super) fn player_move(
    game: &Freeform,
    seat: SeatId,
    words: &Move,
    names: &Names,
) -> Result<Action, Refusal> {
    check_offered(game, &offer::player::prompt(game, seat), words, names)?;
    let kind = game.open.as_ref().map(|open| &open.question.kind);
    let answer = |answer| Ok(Action::Answer(seat, answer));
    match (words.parts(), kind) {
        (("roll", [Arg::Text(dice)]), _) | (("roll", []), Some(Kind::Roll(dice))) => {
            Ok(Action::Roll(seat, Dice::recorded(dice)?))
        }
        ((_, [Arg::Text(text)]), _) => answer(Answer::Text(text.clone())),
        ((_, &[Arg::Number(number)]), _) => answer(Answer::Number(number)),
        ((_, &[Arg::Seat(player)]), _) => answer(Answer::Player(player)),
        ((_, [Arg::Word(word)]), Some(Kind::Choice(choices))) => {
            let choice = choices.iter().find(|choice| key(choice) == *word);
            answer(Answer::Text(choice.unwrap_or(word).clone()))
        }
        _ => Err(words.unknown()),
    }
}

/// A ruling's arguments, by kind.
#[derive(Default)]
struct Given<'a> {
    seats: Vec<SeatId>,
    word: Option<&'a str>,
    number: i64,
    text: Option<&'a str>,
}

impl<'a> Given<'a> {
    fn of(words: &'a Move) -> Self {
        let mut given = Self::default();
        for arg in &words.args {
            match arg {
                Arg::Seat(seat) => given.seats.push(*seat),
                Arg::Word(word) => given.word = Some(word),
                Arg::Number(number) => given.number = *number,
                Arg::Text(text) => given.text = Some(text),
                Arg::Member(_) => {}
            }
        }
        given
    }
}

pub(super) fn ruling(game: &Freeform, words: &Move, names: &Names) -> Result<Action, Refusal> {
    check_offered(game, &offer::rulings(game, names), words, names)?;
    let Given { seats, word, number, text } = Given::of(words);
    let named: SeatSet = seats.iter().copied().collect();
    let written = text.unwrap_or_default();
    let team = TEAMS.iter().position(|team| Some(*team) == word).unwrap_or(0) as u8;
    let marker = || {
        let only = game.markers.first().map(|(marker, _)| marker);
        word.and_then(|word| game.marker(word)).or(only).cloned().unwrap_or_default()
    };
    Ok(match words.verb.as_str() {
        "ask" => match (text, &game.usual) {
            (None, Some(usual)) => Action::Ask(usual.clone(), named),
            _ => Action::Ask(Question::recorded(written)?, named),
        },
        "ask-for-player" => {
            let text = text.unwrap_or("Choose a player.").into();
            Action::Ask(Question { text, kind: Kind::Player }, named)
        }
        verb @ ("ask-for-choice" | "ask-for-number") => {
            let question = Question::recorded(written)?;
            match (verb, &question.kind) {
                ("ask-for-choice", Kind::Choice(_)) | ("ask-for-number", Kind::Number { .. }) => {}
                _ => return Err("End it with the answers: [red, blue] or [1..10].".into()),
            }
            Action::Ask(question, named)
        }
        "ask-for-roll" => {
            Action::Ask(Question::roll(&Dice::recorded(text.unwrap_or("1d100"))?), named)
        }
        "only" => Action::Address(named),
        "reveal" => Action::Reveal,
        "cancel" => Action::Cancel,
        "peek" => Action::Record(Event::PeekSet { peek: Peek::named(word.unwrap_or_default()) }),
        "auto-reveal" => Action::Record(Event::AutoRevealSet { automatic: word == Some("on") }),

        "battle" => Action::Battle([seats[0], seats[1]], terms(game, text)?),
        "battle-all" => Action::BattleAll,
        "battle-rules" => {
            Action::Record(Event::BattleRulesSet { terms: terms(game, text)?.to_string() })
        }

        verb @ ("out" | "also-out") => {
            Action::Record(Event::WentOut { seats, reason: written.into(), tied: verb != "out" })
        }
        "back-in" => Action::Record(Event::CameBack { seats }),
        "round" => Action::Round(written.into()),
        "winner" if !named.is_empty() => Action::End(named),
        "winner" | "survivors-win" => Action::End(game.living),
        "winning-team" => Action::End(game.members_of(team) & game.present),
        "no-winner" => Action::End(SeatSet::EMPTY),

        "counter" => Action::AddCounter(new_counter(game, written, names)?),
        "drop-counter" => {
            let count = word.and_then(|word| game.count(word)).ok_or_else(|| words.unknown())?;
            Action::Record(Event::CounterDropped { name: count.counter.name.clone() })
        }
        verb @ ("lose" | "gain") => {
            let count = game.first_count().ok_or_else(|| words.unknown())?;
            let how = if verb == "lose" { How::Take } else { How::Add };
            let change = Change { how, amount: Dice::recorded_amount("1")? };
            Action::Change(key(&count.counter.name), named, change)
        }

        "give" | "take" => {
            Action::Record(Event::MarkerMoved { marker: marker(), holder: named.first() })
        }
        "give-at-random" => Action::GiveAtRandom(marker()),
        "marker" => {
            let Marker(name) = Marker::recorded(written)?;
            let marker = game.marker(&name).cloned().unwrap_or(name);
            Action::Record(Event::MarkerMoved { marker, holder: named.first() })
        }

        "someone" => Action::Someone,
        "order" => Action::Order,
        "teams" => Action::Teams(number as u8),
        "team" => Action::Record(Event::TeamJoined { team, seats }),
        "no-teams" => Action::Record(Event::TeamsDisbanded),

        "deal" => {
            let deck = match (text, &game.theme.deck) {
                (None, Some(usual)) => usual.clone(),
                _ => Deck::recorded(written)?,
            };
            deck.check_goes_round(game.living.len())?;
            Action::Deal(deck)
        }
        "secret-roll" => {
            let dice = match (text, &game.theme.secret_roll) {
                (None, Some(usual)) => usual.clone(),
                _ => Dice::recorded(written)?,
            };
            Deck::Dice(dice.clone()).check()?;
            Action::SecretRoll(dice)
        }
        "show" | "show-roll" => Action::Show(named),
        "show-all" => Action::Show(game.fates.seats()),

        counter => {
            let whose = if word.is_some() { game.living } else { named };
            Action::Change(counter.into(), whose, Change::recorded(written)?)
        }
    })
}

/// `counter lives 1` and `counter lives Ann 5` are more likely meant to change the old one.
fn new_counter(game: &Freeform, written: &str, names: &Names) -> Result<Counter, Refusal> {
    let new = Counter::recorded(written)?;
    for Counter { name, shared, .. } in game.counts.iter().map(|count| &count.counter) {
        let is_meant = |typed: &str| key(typed) == key(&new.name);
        let mut players = names.seats().iter().map(|seat| names[seat].as_str());
        let player = players.find(|player| {
            is_meant(&format!("{name} {player}")) || is_meant(&format!("{player} {name}"))
        });
        if player.is_some() || is_meant(name) {
            let whose =
                if *shared { "".into() } else { format!(" {}", player.unwrap_or("everybody")) };
            return Err(format!(
                "There is a counter {name} already. Set it with `{name}{whose} ={}`, or first use \
                 `drop-counter`.",
                new.start
            )
            .into());
        }
    }
    Ok(new)
}

/// The standing terms, as `text` alters them.
fn terms(game: &Freeform, text: Option<&str>) -> Result<Terms, Refusal> {
    let terms = text.map(Terms::recorded).transpose()?.unwrap_or_default();
    if let Some(word) = terms.counters().find(|word| game.count(word).is_none()) {
        return Err(format!(
            "There is no counter {}. A battle is between two, and its terms are like d120 vs d80, \
             d(army), best of 3 or loser out.",
            text::quote(word)
        )
        .into());
    }
    match &terms.stake {
        Some(Stake::Marker(word)) if game.marker(word).is_none() => {
            Err(format!("There is no marker {}.", text::quote(word)).into())
        }
        _ => Ok(terms.over(&game.terms)),
    }
}

fn check_offered(
    game: &Freeform,
    prompt: &Prompt,
    words: &Move,
    names: &Names,
) -> Result<(), Refusal> {
    // The table gives verbs their scope later.
    if prompt.offers(&Move { scope: Scope::Seat, ..words.clone() }) {
        return Ok(());
    }
    let forms: Vec<&Verb> = prompt.verbs.iter().filter(|verb| verb.name == words.verb).collect();
    if forms.is_empty() {
        let missing = prompt.unavailable.iter().find(|missing| missing.verb == words.verb);
        return Err(missing.map_or_else(|| words.unknown(), |missing| missing.why.as_str().into()));
    }
    let (given, slots) = (Given::of(words), forms.iter().flat_map(|verb| &verb.slots));
    let addressees = Some(&forms[0].addressees).filter(|among| !among.is_empty());
    let why = addressees.and_then(|among| seat_misfit(game, among, &given, words, names));
    let why =
        why.or_else(|| slots.filter_map(|slot| misfit(game, slot, &given, words, names)).next());
    Err(Refusal::illegal(why.unwrap_or_else(|| {
        let usages = forms.iter().map(|verb| format!("`{}`", verb.usage()));
        format!("Write it as {}.", text::list(usages, "or"))
    })))
}

/// Why what was given does not fit a slot.
fn misfit(
    game: &Freeform,
    slot: &Slot,
    given: &Given,
    words: &Move,
    names: &Names,
) -> Option<String> {
    match slot {
        Slot::Seats { among, .. } => seat_misfit(game, among, given, words, names),
        Slot::Word { among, .. } => given
            .word
            .filter(|word| !among.iter().any(|known| known == word) && among[0] != "everybody")
            .map(|_| format!("Choose {}.", text::list(among, "or"))),
        Slot::Number { min, max, .. } => Some(format!("Give a whole number from {min} to {max}.")),
        _ => None,
    }
}

fn seat_misfit(
    game: &Freeform,
    among: &[SeatId],
    given: &Given,
    words: &Move,
    names: &Names,
) -> Option<String> {
    given.seats.iter().enumerate().find_map(|(index, &seat)| {
        let why = match words.verb.as_str() {
            _ if given.seats[..index].contains(&seat) => "is named twice",
            _ if among.contains(&seat) => return None,
            "show" => "holds no secret",
            _ if !game.present.contains(seat) => "has left",
            _ if !game.living.contains(seat) => "is out",
            "answer" => return Some("Choose somebody other than yourself.".into()),
            _ => "is still in",
        };
        Some(format!("{} {why}.", names[seat]))
    })
}
