//! Drawing the picker: the form being filled, and what may come next.

use super::paint::{ACCENT, BOLD, DIM, PLAIN, Row, fit, labelled, piece, wrap};
use super::picker::{Choice, Picker};

pub(super) fn rows(
    picker: &Picker,
    selected: Option<&String>,
    width: usize,
    height: usize,
) -> Vec<Row> {
    let mut rows = Vec::new();
    if let Some(form) = picker.forms.first().filter(|_| height > 2) {
        let is_shared = picker.forms.iter().all(|other| other.help == form.help);
        let usage = if is_shared { form.usage() } else { form.name.clone() };
        let is_listed = picker.choices.iter().any(|choice| choice.help == form.help);
        let help = if is_shared || picker.forms.len() == 2 && !is_listed { &form.help } else { "" };
        rows = wrap([piece(format!("{usage}  "), ACCENT), piece(help, PLAIN)], "  ", width);
        rows.truncate(height - 2);
    }
    rows.extend(picker.hints.iter().map(|hint| piece(format!("  {hint}"), DIM).into()));
    let room = height.saturating_sub(rows.len());
    rows.extend(choice_rows(picker, selected, width, room));
    rows
}

/// The choices around the highlighted one. Help is cut to one row unless it is highlighted, or
/// all the game's moves fit in full.
fn choice_rows(
    picker: &Picker,
    selected: Option<&String>,
    width: usize,
    height: usize,
) -> Vec<Row> {
    let mut choices: Vec<&Choice> = picker.choices.iter().collect();
    for missing in &picker.unavailable {
        let after_moves =
            choices.iter().rposition(|choice| !choice.is_command).map_or(0, |at| at + 1);
        choices.insert(if missing.is_command { choices.len() } else { after_moves }, missing);
    }
    let is_move = |choice: &Choice| !choice.is_command && !choice.line.is_empty();
    let at = choices.iter().position(|choice| Some(&choice.line) == selected);
    let labels = choices.iter().map(|choice| piece(&choice.label, PLAIN).width());
    let column = labels.max().unwrap_or(0).min(width / 3) + 2;
    let width = width - 8;
    let rows_of = |index: usize, is_whole: bool| {
        let choice = choices[index];
        let (label, help) = match (Some(index) == at, choice.is_command) {
            (true, _) => (piece(format!("▸ {}", choice.label), ACCENT.bold().reversed()), BOLD),
            _ if choice.line.is_empty() => {
                (piece(format!("  {}", choice.label), DIM.crossed_out()), DIM)
            }
            (false, false) => (piece(format!("  {}", choice.label), ACCENT.bold()), PLAIN),
            (false, true) => (piece(format!("  {}", choice.label), PLAIN), DIM),
        };
        let room = if is_whole { width } else { usize::MAX };
        labelled(label, column, piece(&choice.help, help), room)
    };
    let moves = (0..choices.len()).filter(|&index| is_move(choices[index]));
    let all_fit = moves.map(|index| rows_of(index, true).len()).sum::<usize>() <= height;
    let (mut rows, mut end) = (Vec::new(), 0);
    for (index, choice) in choices.iter().enumerate() {
        let is_selected = Some(index) == at;
        let own = rows_of(index, is_selected || all_fit && is_move(choice) || choices.len() == 1);
        if is_selected {
            end = rows.len() + own.len().min(height);
        }
        rows.extend(own.into_iter().map(|row| (index, row)));
    }
    let mut shown: Vec<_> =
        rows.into_iter().skip(end.saturating_sub(height)).take(height).collect();
    if let Some((index, last)) = shown.last_mut().filter(|(index, _)| index + 1 < choices.len()) {
        *last = fit(std::mem::take(last), width).into();
        last.push_span(piece(format!("{:>8}", format!("↓ {}", choices.len() - *index - 1)), DIM));
    }
    shown.into_iter().map(|(_, row)| row).collect()
}
