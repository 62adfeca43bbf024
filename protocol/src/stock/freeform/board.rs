//! The board, and what each viewer knows in secret.

use std::collections::BTreeMap;

use super::event::{Peek, TEAMS};
use super::phrases::Counters;
use super::{Freeform, narrate};
use crate::game::{Board, Card, Fact, Gauge, Group, Icon, Names, SeatId, SeatSet, Viewer};

/// The most of an answer that a card shows. The story has it all.
const TAG_CHARS: usize = 40;

pub(super) fn board(game: &Freeform, names: &Names) -> Board {
    let group = |name: &str, seats: SeatSet| {
        let mut seats = seats.to_vec();
        seats.sort_by_key(|seat| game.order.iter().position(|it| it == seat).unwrap_or(usize::MAX));
        Group::new(name, seats.into_iter().map(|seat| card(game, seat, names)))
    };
    let teams = (0..).zip(TEAMS).map(|(team, name)| {
        group(&format!("Team {name}"), game.members_of(team) & game.living).team(team)
    });
    let others = [
        group("Still in", game.living.filter(|seat| game.teams[seat].is_none())),
        group("Out", game.fates.seats() - game.living),
    ];
    let mut board = Board::new(format!("Round {}", game.round), game.round, teams.chain(others));
    board.facts = facts(game, names);
    board.changed_options = changed_options(game);
    board
}

/// Markers go with the rest, since a battle's terms can name one.
fn changed_options(game: &Freeform) -> BTreeMap<String, String> {
    let theme = &game.theme;
    let counters = Counters(game.counts.iter().map(|count| count.counter.clone()).collect());
    let markers: Vec<String> = game.markers.iter().map(|(marker, _)| marker.clone()).collect();
    let changed = [
        (counters != theme.counters).then(|| ("counters".into(), counters.to_string())),
        (markers != theme.markers).then(|| ("markers".into(), markers.join(", "))),
        (game.terms != theme.terms).then(|| ("battle".into(), game.terms.to_string())),
    ];
    changed.into_iter().flatten().collect()
}

fn facts(game: &Freeform, names: &Names) -> Vec<Fact> {
    let mut facts = Vec::new();
    facts.extend(game.open.iter().map(|open| Fact::new("Question", &open.question.text)));
    let shared = game.counts.iter().filter(|count| count.counter.shared);
    facts.extend(shared.map(|count| Fact::new(&count.counter.name, count.value(None))));
    facts.extend(game.held.iter().filter(|held| held.holder.is_none()).map(|held| {
        Fact::new(format!("Host's {}", held.label), if held.shown { &held.card } else { "secret" })
    }));
    let order = game.order.iter().filter(|&&seat| game.living.contains(seat));
    let order: Vec<&str> = order.map(|&seat| names[seat].as_str()).collect();
    if !order.is_empty() {
        facts.push(Fact::new("Order", order.join(", ")));
    }
    if game.terms != game.theme.terms {
        facts.push(Fact::new("Battle", &game.terms));
    }
    match game.peek {
        Peek::Nothing => {}
        Peek::Answers => facts.push(Fact::new("The host sees", "answers as they come")),
        Peek::AnswersAndDeals => facts.push(Fact::new("The host sees", "answers and deals")),
    }
    facts
}

fn card(game: &Freeform, seat: SeatId, names: &Names) -> Card {
    let mut card = Card::new(seat).out(!game.living.contains(seat));
    for count in game.counts.iter().filter(|count| !count.counter.shared) {
        let (name, value) = (&count.counter.name, count.value(Some(seat)));
        card = match count.starts[seat] {
            // A score that climbs from nothing has no full mark.
            ..=0 => card.tag(Icon::Star, format!("{name} {value}")),
            start => card.gauge(Gauge::new(name, value, start)),
        };
    }
    for held in game.held.iter().filter(|held| held.holder == Some(seat) && held.shown) {
        card = match held.label.as_str() {
            "role" => card.role(&held.card),
            label => card.tag(Icon::Dice, format!("{label} {}", held.card)),
        };
    }
    for (marker, _) in game.markers.iter().filter(|(_, holder)| *holder == Some(seat)) {
        card = card.tag(Icon::Crown, marker);
    }
    if let Some(fate) = &game.fates[seat] {
        return card.tag(Icon::Skull, shortened(fate));
    }
    if let Some(answer) = &game.shown[seat] {
        card = card.tag(Icon::Plain, shortened(&format!("→ {}", narrate::answer(answer, names))));
    }
    let has_answered = game.open.iter().any(|open| (open.asked & open.answered).contains(seat));
    card.tag_if(has_answered, Icon::Check, "answered").tag_if(
        game.picked == Some(seat),
        Icon::Target,
        "picked",
    )
}

fn shortened(text: &str) -> String {
    text.char_indices().nth(TAG_CHARS).map_or(text.into(), |(cut, _)| format!("{}…", &text[..cut]))
}

pub(super) fn secrets(game: &Freeform, viewer: Viewer, names: &Names) -> Vec<Fact> {
    // Whose secret it is, if this viewer may know it.
    let whose = |holder: Option<SeatId>, host_sees: bool| match (viewer, holder) {
        (Viewer::Seat(own), _) => (holder == Some(own)).then(|| "Your".to_owned()),
        (Viewer::Referee, Some(seat)) => host_sees.then(|| format!("{}'s", names[seat])),
        (Viewer::Referee, None) => Some("Your secret".into()),
    };
    let cards = game.hidden().filter_map(|held| {
        Some(Fact::new(
            format!("{} {}", whose(held.holder, held.host_sees)?, held.label),
            &held.card,
        ))
    });
    let answers = game.open.iter().filter(|open| open.dice().is_none()).flat_map(|open| {
        open.asked.iter().filter_map(move |seat| {
            let label = format!("{} answer", whose(Some(seat), open.host_sees)?);
            Some(Fact::new(label, narrate::answer(open.answers[seat].as_ref()?, names)))
        })
    });
    cards.chain(answers).collect()
}
