//! A round or a game in a few lines.

use super::page::Page;
use super::standings::places;
use crate::game::{Card, Group, Outcome, SeatId, Tone};
use crate::present::story::Line;
use crate::present::view::TableView;
use crate::text;

const HIGHLIGHTS: usize = 3;
const PLACES: usize = 3;
/// In one line. The rest are counted.
const NAMES: usize = 12;

#[derive(Default)]
pub(super) struct Recap {
    /// The latest public sentences that were good or bad for somebody.
    highlights: Vec<String>,
}

impl Recap {
    pub fn note(&mut self, lines: &[&Line]) {
        let mattered = |line: &&&Line| matches!(line.tone, Tone::Good | Tone::Bad) && !line.secret;
        self.highlights.extend(lines.iter().filter(mattered).map(|line| line.text.clone()));
        self.highlights.drain(..self.highlights.len().saturating_sub(HIGHLIGHTS));
    }

    pub fn of_round(self, page: &mut Page, before: Option<&TableView>, after: Option<&TableView>) {
        self.highlights.iter().for_each(|sentence| page.item(sentence));
        let Some(after) = after else { return };
        let was_out = |card: &Card| {
            before.is_some_and(|table| {
                cards(table).any(|earlier| earlier.seat == card.seat && earlier.out)
            })
        };
        let label = before.map_or("Out".into(), |_| format!("Out this {}", round_word(after)));
        names(page, &label, after, cards(after).filter(|card| card.out && !was_out(card)));
        state_of_play(page, after);
    }

    pub fn of_game(page: &mut Page, table: &TableView) {
        match &table.board {
            Some(board) if table.outcome.is_some() => {
                page.item(&format!(
                    "The game took {}.",
                    text::count(board.round, round_word(table))
                ));
            }
            Some(board) => {
                page.item(&board.title);
                names(page, "Out", table, cards(table).filter(|card| card.out));
            }
            None if table.outcome.is_some() => {}
            None => page.item("The game has not started."),
        }
        state_of_play(page, table);
    }
}

fn cards(table: &TableView) -> impl Iterator<Item = &Card> {
    table.board.iter().flat_map(|board| board.cards())
}

fn round_word(table: &TableView) -> &str {
    table.board.as_ref().and_then(|board| board.round_word.as_deref()).unwrap_or("round")
}

fn teams(table: &TableView) -> impl Iterator<Item = &Group> {
    table.board.iter().flat_map(|board| &board.groups).filter(|group| group.team.is_some())
}

fn state_of_play(page: &mut Page, table: &TableView) {
    let Some(result) = &table.result else {
        for Group { name, cards, .. } in teams(table) {
            names(page, name, table, cards.iter().filter(|card| !card.out));
        }
        let has_team = |card: &Card| teams(table).any(|team| team.cards.contains(card));
        let others = cards(table).filter(|card| !card.out && !has_team(card));
        return names(page, "Still in", table, others);
    };
    let winners = table.outcome.as_ref().map_or(&[][..], Outcome::winners);
    let has_won = |team: &&Group| {
        let is_member = |seat: &SeatId| team.cards.iter().any(|card| card.seat == *seat);
        !winners.is_empty() && winners.iter().all(is_member)
    };
    let team = teams(table).find(has_won).map(|team| format!("{}: ", team.name));
    page.strong(&format!("{}{result}", team.unwrap_or_default()));
    for (place, tied) in places(table).take(PLACES).filter(|_| table.board.is_some()) {
        let tied =
            tied.iter().map(|placed| with_note(placed.name.as_str(), placed.fate.as_deref()));
        page.item(&format!("{place}: {}", some_of(tied.collect())));
    }
}

fn names<'a>(
    page: &mut Page,
    label: &str,
    table: &TableView,
    cards: impl Iterator<Item = &'a Card>,
) {
    let named = cards.map(|card| {
        let gauge = card.gauges.first().map(|gauge| format!("{} {}", gauge.label, gauge.value));
        let note = gauge.or(Some(card.role.clone())).filter(|note| !card.out && !note.is_empty());
        with_note(table.seat_name(card.seat), note.as_deref())
    });
    let named: Vec<String> = named.collect();
    if !named.is_empty() {
        page.item(&format!("{label}: {}.", some_of(named)));
    }
}

fn with_note(name: &str, note: Option<&str>) -> String {
    let note = note.map(|note| format!(" ({note})")).unwrap_or_default();
    format!("{}{note}", text::in_place(name))
}

fn some_of(mut names: Vec<String>) -> String {
    if names.len() > NAMES {
        let others = names.drain(NAMES - 1..).count();
        names.push(format!("{others} others"));
    }
    text::list(names, "and")
}
