//! A table's board, and the other things that say where it stands.

use rollbook_client::Link;
use rollbook_protocol::game::{Board, Card, Icon, Outcome};
use rollbook_protocol::text::{in_place, list};
use rollbook_protocol::view::{About, Phase, TableView};

use super::{button, command, help, link, shorten, strong, text};
use crate::chat::{Button, Line, Message, Row, Weight};

/// At a larger table, players go without their tags.
const DETAILED: usize = 12;

/// `page` is the table's invite link.
pub fn board(about: &About, table: &TableView, page: &Link) -> Message {
    let stage = match (&table.board, &table.result) {
        (_, Some(result)) => result.clone(),
        (Some(board), None) if table.paused.is_some() => format!("{} (paused)", board.title),
        (Some(board), None) => board.title.clone(),
        (None, None) => format!("sign-up, {} of {}", table.players().count(), table.seat_cap),
    };
    let heading = vec![strong(&about.title), text(format!(": {stage} · "))];
    let mut lines = vec![[heading, links(about, table, page)].concat()];
    match &table.board {
        Some(board) => lines.extend(in_play(board, table)),
        None if table.players().next().is_none() => {}
        None => {
            let names = table.players().map(|player| in_place(player.name.as_str()));
            lines.push(vec![text(format!("Players: {}", list(names, "and")))]);
        }
    }
    lines.extend(table.warning.iter().map(|warning| vec![text(warning)]));
    if table.phase == Phase::Playing && !table.waiting_on.is_empty() {
        let names = table.waiting_on.iter().map(|seat| in_place(table.seat_name(*seat)));
        lines.push(vec![text(format!("Waiting on {}", list(names, "and")))]);
    }
    if let Some(hold) = &table.hold {
        let witnesses = hold.waiting_for.iter().filter_map(|id| table.member(*id));
        let names = list(witnesses.map(|witness| in_place(witness.name.as_str())), "and");
        lines.push(vec![text(format!("Waiting for {names} to witness a roll"))]);
    }
    Message { lines, ..controls(about, table) }
}

fn in_play(board: &Board, table: &TableView) -> Vec<Line> {
    let facts = board.facts.iter().map(|fact| format!("{}: {}", fact.label, fact.value));
    let facts = Some(Vec::from_iter(facts).join(" · ")).filter(|facts| !facts.is_empty());
    let mut lines = Vec::from_iter(facts.map(|facts| vec![text(shorten(&facts, 600))]));
    for group in &board.groups {
        let cards = group.cards.iter().filter(|card| !card.out).map(|card| described(card, table));
        let cards = Vec::from_iter(cards).join(", ");
        match (group.name.as_str(), cards.is_empty()) {
            (_, true) => {}
            ("", false) => lines.push(vec![text(cards)]),
            (name, false) => lines.push(vec![strong(name), text(format!(": {cards}"))]),
        }
    }
    let out = board.cards().filter(|card| card.out);
    let out = Vec::from_iter(out.map(|card| in_place(table.seat_name(card.seat))));
    lines.extend((!out.is_empty()).then(|| vec![text(format!("Out: {}", out.join(", ")))]));
    lines
}

fn described(card: &Card, table: &TableView) -> String {
    let gauge = card.gauges.first().map(|gauge| format!("{} {}", gauge.label, gauge.value));
    // Who has answered shows in who is waited on.
    let is_small = table.players().count() <= DETAILED;
    let tags = card.tags.iter().filter(|tag| is_small && tag.icon != Icon::Check);
    let tags = tags.map(|tag| tag.text.clone());
    let notes = [card.role.clone()].into_iter().chain(gauge).chain(tags);
    let notes = Vec::from_iter(notes.filter(|note| !note.is_empty())).join(", ");
    let name = in_place(table.seat_name(card.seat));
    if notes.is_empty() { name.into() } else { format!("{name} ({notes})") }
}

pub fn links(about: &About, table: &TableView, page: &Link) -> Line {
    let Some(server) = &page.server else { return Vec::new() };
    let record = format!("{server}/api/tables/{}/transcript", page.table);
    let (first, second) = match table.phase {
        Phase::Lobby => ("Play in a browser", help::rules_link(server, &about.game)),
        Phase::Finished => ("Replay", link("Record to audit", record)),
        _ => ("Watch", help::rules_link(server, &about.game)),
    };
    vec![link(first, page), text(" · "), second]
}

/// The one that a player wants.
pub fn own_button(about: &About, label: &str, words: &str) -> Button {
    Button { weight: Weight::Suggested, ..button(label, format!("@{} {words}", about.table)) }
}

/// The buttons that go with whatever everybody is told.
pub fn controls(about: &About, table: &TableView) -> Message {
    let of_table = |label, words| button(label, format!("@{} {words}", about.table));
    let (buttons, typed) = match table.phase {
        Phase::Lobby => (
            vec![
                own_button(about, "Join", "join"),
                of_table("Leave", "leave"),
                of_table("Start", "start"),
            ],
            vec![vec![text("To play, type "), command("join")]],
        ),
        Phase::Finished => (vec![of_table("Rematch", "rematch")], Vec::new()),
        _ => (vec![own_button(about, "Your move", "me")], Vec::new()),
    };
    Message { lines: Vec::new(), rows: vec![Row::Buttons(buttons)], typed }
}

pub fn opening(about: &About, table: &TableView, page: &Link) -> Message {
    let goal = about.goal().map(|goal| format!("{goal} ")).unwrap_or_default();
    let heading =
        vec![text("Sign-up is open for "), strong(&about.title), text(format!(". {goal}"))];
    let line = [heading, links(about, table, page)].concat();
    let rows = vec![Row::Buttons(vec![own_button(about, "Join", "join")])];
    Message { lines: vec![line], rows, ..controls(about, table) }
}

pub fn rules(about: &About, table: &TableView, page: &Link) -> Message {
    let card = about.rules_card.iter().map(|fact| format!("{}: {}", fact.label, fact.value));
    let card = vec![strong(&about.title), text(format!(". {}", Vec::from_iter(card).join(" · ")))];
    Message { lines: vec![card, links(about, table, page)], ..Message::default() }
}

/// The first three places.
pub fn placings(table: &TableView) -> Option<Line> {
    let is_played_out = matches!(
        table.outcome,
        Some(Outcome::Won(_) | Outcome::Survived(_) | Outcome::Draw | Outcome::NoSurvivors)
    );
    let all = table.placings.as_ref().filter(|_| is_played_out)?;
    let mut ahead = 0;
    let places = all.iter().take(3).map(|tied| {
        let place = ahead + 1;
        ahead += tied.len();
        let names = list(tied.iter().map(|placed| in_place(placed.name.as_str())), "and");
        format!("{place}. {}", shorten(&names, 200))
    });
    Some(vec![text(format!("Places: {}. ", Vec::from_iter(places).join(", ")))])
}
