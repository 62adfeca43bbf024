//! A rules page's Markdown, as rows: headings, paragraphs, lists, tables and bold.

use super::paint::{ACCENT, BOLD, PLAIN, Row, paragraph, piece, wrap};

pub(super) fn rows(markdown: &str, width: usize) -> Vec<Row> {
    let mut rows = Vec::new();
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
