//! Styles, and fitting text into cells. All text reaches the screen through [`paint`].

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::{Color, Style};
use ratatui::text::{Line, Span};
use rollbook_protocol::text::is_unsafe;
use unicode_segmentation::UnicodeSegmentation;
use unicode_width::UnicodeWidthStr;

pub(super) type Row = Line<'static>;
pub(super) type Piece = Span<'static>;

pub(super) const PLAIN: Style = Style::new();
pub(super) const BOLD: Style = Style::new().bold();
pub(super) const DIM: Style = Style::new().dim();
pub(super) const GOOD: Style = Style::new().green();
pub(super) const BAD: Style = Style::new().red();
pub(super) const WARY: Style = Style::new().yellow();
pub(super) const ACCENT: Style = Style::new().cyan();
pub(super) const SECRET: Style = Style::new().magenta();

pub(super) fn team_style(team: u8) -> Style {
    use Color::{Green, Indexed, LightBlue, Magenta, Red, Yellow};
    let colours = [Red, LightBlue, Green, Yellow, Magenta, Indexed(208), Indexed(37), Indexed(211)];
    PLAIN.fg(colours[usize::from(team) % colours.len()])
}

pub(super) fn piece(text: impl Into<String>, style: Style) -> Piece {
    Span::styled(text.into(), style)
}

/// Words in the key line, such as "Tab complete". Those that do not fit are left out.
pub(super) fn key_hints(hints: &[(&str, &str)], width: usize) -> Row {
    let mut row = Row::default();
    for (key, what) in hints {
        let hint = [piece(format!(" {key}"), BOLD), piece(format!(" {what} "), DIM)];
        if row.width() + hint.iter().map(Span::width).sum::<usize>() <= width {
            row.extend(hint);
        }
    }
    row
}

pub(super) fn paint(buffer: &mut Buffer, area: Rect, rows: impl IntoIterator<Item = Row>) {
    for (y, mut row) in (area.top()..area.bottom()).zip(rows) {
        for span in row.spans.iter_mut().filter(|span| span.content.contains(is_unsafe)) {
            span.content = span.content.replace(is_unsafe, "").into();
        }
        buffer.set_line(area.x, y, &clip(row, area.width.into()), area.width);
    }
}

/// Leaves bold, dim and reversed text, which say all that the colours do.
pub(super) fn drop_colours(buffer: &mut Buffer) {
    for cell in &mut buffer.content {
        cell.set_fg(Color::Reset).set_bg(Color::Reset);
    }
}

/// The longest start of `text` that fits.
fn head(text: &str, width: usize) -> &str {
    let mut used = 0;
    let over = text.grapheme_indices(true).find(|(_, grapheme)| {
        used += grapheme.width();
        used > width
    });
    over.map_or(text, |(at, _)| &text[..at])
}

/// Ends a row that is too long with an ellipsis.
pub(super) fn clip(row: Row, width: usize) -> Row {
    if row.width() <= width {
        return row;
    }
    let (mut clipped, mut room) = (Row::default(), width.saturating_sub(1));
    for span in row.spans {
        let kept = head(&span.content, room);
        room = room.saturating_sub(kept.width());
        clipped.push_span(piece(kept, span.style));
        if kept.len() < span.content.len() {
            clipped.push_span(piece("…", span.style));
            break;
        }
    }
    clipped
}

/// Exactly `width` cells.
pub(super) fn fit(row: impl Into<Row>, width: usize) -> Vec<Piece> {
    let mut row = clip(row.into(), width);
    row.push_span(" ".repeat(width.saturating_sub(row.width())));
    row.spans
}

/// A horizontal line, with words at either end. Those on the right are never cut.
pub(super) fn rule(left: Vec<Piece>, right: Vec<Piece>, width: usize) -> Row {
    let spaced = |pieces: Vec<Piece>| match pieces.is_empty() {
        true => Row::default(),
        false => [" ".into()].into_iter().chain(pieces).chain([" ".into()]).collect(),
    };
    let right = spaced(right);
    let room = width.saturating_sub(right.width() + 2);
    let left = clip(spaced(left), room);
    let line = |cells: usize| vec![piece("─".repeat(cells), DIM)];
    let gap = room.saturating_sub(left.width());
    [line(1), left.spans, line(gap), right.spans, line(1)].concat().into()
}

/// Breaks between words where it can. Every row but the first begins with `hang`.
pub(super) fn wrap(pieces: impl IntoIterator<Item = Piece>, hang: &str, width: usize) -> Vec<Row> {
    let hang = head(hang, width / 2);
    let (mut rows, mut row, mut used) = (Vec::new(), Row::default(), 0);
    let mut break_row = |row: &mut Row| {
        rows.push(std::mem::replace(row, piece(hang, DIM).into()));
        hang.width()
    };
    for span in pieces {
        for word in span.content.split_inclusive([' ', '\n']) {
            let (mut rest, ends_row) = (word.trim_end_matches('\n'), word.ends_with('\n'));
            let needed = rest.trim_end().width();
            if needed > 0 && used + needed > width && hang.width() + needed <= width {
                used = break_row(&mut row);
            }
            loop {
                let part = head(rest, width.saturating_sub(used));
                row.push_span(piece(part, span.style));
                used += part.width();
                rest = &rest[part.len()..];
                if rest.trim().is_empty() || (part.is_empty() && used <= hang.width()) {
                    break;
                }
                used = break_row(&mut row);
            }
            if ends_row {
                used = break_row(&mut row);
            }
        }
    }
    rows.push(row);
    rows
}

pub(super) fn paragraph(text: impl Into<String>, style: Style, width: usize) -> Vec<Row> {
    wrap([piece(text, style)], "", width)
}

/// A label in a column of its own, with text wrapped beside it.
pub(super) fn labelled(label: Piece, column: usize, text: Piece, width: usize) -> Vec<Row> {
    let mut label = fit(label, column);
    let rows = wrap([text], "", width.saturating_sub(column + 2)).into_iter().map(|row| {
        let lead = std::mem::replace(&mut label, fit("", column));
        [lead, vec!["  ".into()], row.spans].concat().into()
    });
    rows.collect()
}
