//! How a summary ends: the standings, the placings and the next deadline.

use std::time::{Duration, UNIX_EPOCH};

use super::page::Page;
use crate::game::Card;
use crate::present::view::{Placed, TableView};
use crate::{limits, text};

pub(super) fn write(page: &mut Page, table: &TableView) {
    let Some(board) = &table.board else { return };
    page.heading("Standings");
    for group in &board.groups {
        if !group.name.is_empty() {
            page.strong(&group.name);
        }
        for card in &group.cards {
            let (name, condition) = (text::in_place(table.seat_name(card.seat)), condition(card));
            let colon = if condition.is_empty() { "" } else { ": " };
            page.item(&format!("{name}{colon}{condition}"));
        }
    }
    if table.placings.is_some() {
        page.heading("Placings");
    }
    for (place, tied) in places(table) {
        for Placed { name, fate, .. } in tied {
            let fate = fate.as_ref().map(|fate| format!(", {fate}")).unwrap_or_default();
            page.item(&format!("{place}: {}{fate}", text::in_place(name.as_str())));
        }
    }
}

/// Such as "1st", "Joint 2nd" and "4th", each with those who came there.
pub(super) fn places(table: &TableView) -> impl Iterator<Item = (String, &[Placed])> {
    table.placings.iter().flatten().scan(1, |next, tied| {
        let place = std::mem::replace(next, *next + tied.len());
        let ending = match (place % 10, place / 10) {
            (_, 1) | (0 | 4.., _) => "th",
            (1, _) => "st",
            (2, _) => "nd",
            _ => "rd",
        };
        let joint = if tied.len() > 1 { "Joint " } else { "" };
        Some((format!("{joint}{place}{ending}"), tied.as_slice()))
    })
}

pub(super) fn write_deadline(page: &mut Page, table: &TableView) {
    page.allow_cut();
    if table.paused.is_some() {
        page.strong("The game is paused.");
    } else if let Some(deadline) = table.timer.deadline {
        let at = UNIX_EPOCH + Duration::from_millis(deadline.min(limits::LAST_TIME_MS));
        let at = humantime::format_rfc3339_seconds(at).to_string();
        page.strong(&format!("Next deadline: {} {} UTC.", &at[..10], &at[11..16]));
    }
}

/// How a seat stands, such as "Tank, Health 7/10, guarded". It may be empty.
pub fn condition(card: &Card) -> String {
    let gauges = card.gauges.iter().map(|g| format!("{} {}/{}", g.label, g.value, g.full));
    let parts = [card.role.clone()].into_iter().chain(gauges);
    let parts = parts.chain(card.tags.iter().map(|tag| tag.text.clone()));
    let mut parts: Vec<String> = parts.filter(|part| !part.is_empty()).collect();
    if card.out && !parts.iter().any(|part| text::fold(part).starts_with("out")) {
        parts.push("out".into());
    }
    parts.join(", ")
}
