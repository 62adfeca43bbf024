//! The Rules and Help pages.

use rollbook_protocol::view::About;

use super::paint::{ACCENT, PLAIN, Row, labelled, piece};
use super::{board, markdown};

pub(super) type Keys = &'static [(&'static str, &'static str)];

pub(super) const PLAYING: Keys = &[
    ("↑ ↓ Enter", "Pick a move from the list. Or just type it, and press Enter."),
    ("Tab", "Complete a move or a name."),
    ("Esc", "Clear the line, or go back."),
    ("Space", "Show the rest of the rolls at once."),
    ("Ctrl-T", "Chat with the table. Press it again for your team."),
    ("/to NAME", "Chat with one person."),
    ("Ctrl-P", "Write a post to go with your next public move. Ctrl-J starts a new line."),
    ("/withdraw", "Take back what is waiting for a lost server."),
    ("/proof N", "Show where a roll came from. On that page, ↑ ↓ pick another."),
    ("Ctrl-R", "Once the game has ended: go on to its rematch."),
    ("← →", "Turn the page, if the line is empty. Shift-Tab always does."),
    ("PgUp PgDn", "Scroll."),
    ("Ctrl-C", "Quit. You keep your seat, and can come back."),
];

pub(super) const WATCHING: Keys = &[
    ("← → Tab", "Turn the page."),
    ("↑ ↓ PgUp PgDn", "Scroll. On the Dice page, ↑ ↓ pick a roll."),
    ("Space", "Show the rest of the rolls at once."),
    ("q", "Quit."),
];

pub(super) const REPLAYING: Keys = &[
    ("← →", "Step back or forwards."),
    ("↑ ↓", "Go to the round before, or the next. On the Dice page, pick a roll."),
    ("Home End", "Go to the start or the end."),
    ("Space", "Play, or stop."),
    ("Tab", "Turn the page."),
    ("PgUp PgDn", "Scroll."),
    ("q", "Quit."),
];

const MARKS: Keys = &[
    ("✓", "This program drew the same roll itself."),
    ("?", "A roll that can be checked only when the game ends."),
    ("• ×", "The table is waiting on this player; this player is out."),
    ("┃ !", "A line to stay above; a value that is not above it."),
];

pub(super) fn help(keys: Keys, width: usize) -> Vec<Row> {
    let column = keys.iter().map(|(key, _)| key.chars().count()).max().unwrap_or(0);
    let row = |&(key, what): &(&str, &str)| {
        labelled(piece(key, ACCENT), column, piece(what, PLAIN), width)
    };
    keys.iter().chain(MARKS).flat_map(row).collect()
}

/// This table's options, then the game's rules page.
pub(super) fn rules(about: &About, page: &str, width: usize) -> Vec<Row> {
    let mut rows = board::facts(Some("At this table: "), &about.rules_card, PLAIN, width);
    rows.push(Row::default());
    rows.extend(markdown::rows(page, width));
    rows
}
