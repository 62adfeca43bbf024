//! The Rules and Help pages.

use rollbook_protocol::view::About;

use super::board;
use super::paint::{ACCENT, BOLD, PLAIN, Row, labelled, paragraph, piece, wrap};

pub(super) type Keys = &'static [(&'static str, &'static str)];

pub(super) const PLAYING: Keys = &[
    ("↑ ↓ Enter", "Pick a move from the list. Or just type it, and press Enter."),
    ("Tab", "Complete a move or a name."),
    ("Esc", "Clear the line, or go back."),
    ("Space", "Show the rest of the rolls at once."),
    ("Ctrl-T", "Chat with the table. Press it again for your team."),
    ("/to NAME", "Chat with one person."),
    ("Ctrl-P", "Write a post to go with your next public move. Ctrl-J starts a new line."),
    ("← →", "Turn the page, if the line is empty. Shift-Tab always does."),
    ("PgUp PgDn", "Scroll."),
    ("Ctrl-C", "Quit. You keep your seat, and can come back."),
];

pub(super) const WATCHING: Keys = &[
    ("← → Tab", "Turn the page."),
    ("↑ ↓ PgUp PgDn", "Scroll."),
    ("Space", "Show the rest of the rolls at once."),
    ("q", "Quit."),
];

pub(super) const REPLAYING: Keys = &[
    ("← →", "Step back or forwards."),
    ("↑ ↓", "Go to the round before, or the next."),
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
pub(super) fn rules(about: &About, markdown: &str, width: usize) -> Vec<Row> {
    let mut rows = board::facts(Some("At this table: "), &about.rules_card, PLAIN, width);
    rows.push(Row::default());
    for block in blocks(markdown) {
        rows.extend(if block.starts_with('#') {
            paragraph(block.trim_start_matches(['#', ' ']), ACCENT.bold(), width)
        } else if let Some((first, rest)) =
            block.replace("**", "").strip_prefix('|').and_then(|row| row.split_once('|'))
        {
            let rest = rest.trim_end_matches(['|', ' ']).replace('|', "·");
            wrap([piece(format!("{}:", first.trim()), BOLD), piece(rest, PLAIN)], "  ", width)
        } else {
            let hang = if starts_item(&block) { "  " } else { "" };
            let parts = block.split("**").zip([PLAIN, BOLD].into_iter().cycle());
            wrap(parts.map(|(part, style)| piece(part, style)), hang, width)
        });
    }
    rows
}

fn starts_item(line: &str) -> bool {
    line.starts_with("- ") || line.split_once(". ").is_some_and(|(n, _)| n.parse::<u8>().is_ok())
}

/// Joins the lines of each paragraph and list item, so that they can be wrapped afresh.
fn blocks(markdown: &str) -> Vec<String> {
    let (mut blocks, mut is_code) = (Vec::<String>::new(), false);
    for line in markdown.lines().map(str::trim) {
        let stands_alone = is_code || line.is_empty() || line.starts_with(['#', '|']);
        match blocks.last_mut() {
            _ if line.starts_with("```") => is_code = !is_code,
            _ if line.starts_with('|') && line.chars().all(|c| "|-: ".contains(c)) => {}
            Some(last) if !(stands_alone || starts_item(line) || last.is_empty()) => {
                *last += &format!(" {line}");
            }
            _ => blocks.push(line.into()),
        }
    }
    blocks
}
