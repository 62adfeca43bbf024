//! What one person is asked, and what they can do.

use rollbook_protocol::game::{Fact, Prompt, Verb};
use rollbook_protocol::view::View;
use rollbook_protocol::{Refusal, TableCode};

use super::presses::{self, Begun, Press};
use super::{command, controls, joined, one, shorten, strong, text, time_left};
use crate::chat::{Line, Message};

/// With more verbs than this, each goes without its help.
const EXPLAINED: usize = 4;

fn start(view: &View, table: TableCode) -> Press {
    Press { table, prompt: Some(view.table.prompt), steps: Vec::new() }
}

/// `now` is the server's clock.
pub fn question(view: &View, table: TableCode, now: u64) -> Message {
    let Some(you) = &view.you else { return Message::default() };
    let Some(Prompt { question, verbs, default, .. }) = &you.question else {
        return Message::default();
    };
    let mut line = vec![strong(question)];
    if let Some(left) = view.table.time_left_ms(now).filter(|_| you.your_move) {
        let silence = if default.is_empty() { "".into() } else { format!(", then: {default}") };
        line.push(text(format!(" ({}{silence})", time_left(left))));
    }
    let start = start(view, table);
    let mut buttons = controls::of_verbs(verbs, &start);
    let mut typed = usages(verbs);
    let rows = match only_verb_with_choices(verbs, &start) {
        // Its choices are shown at once, which saves a press.
        Some((press, forms)) => {
            buttons.retain(|button| button.command != press.to_string());
            let (label, choices) =
                (controls::label(forms[0].form), controls::next(view, &press, &forms));
            let labels = Vec::from_iter(choices.iter().map(|choice| choice.label.as_str()));
            typed.push(text(format!(" {label}: {}", shorten(&labels.join(", "), 400))));
            let others = controls::pack("Or", buttons, 1);
            line.push(text(format!(" {label}:")));
            [controls::pack(&label, choices, Message::ROWS - 2), others].concat()
        }
        None => controls::pack("Choose", buttons, Message::ROWS - 1),
    };
    Message { lines: vec![line], rows, typed: Vec::from_iter((!verbs.is_empty()).then_some(typed)) }
}

fn only_verb_with_choices<'a>(verbs: &'a [Verb], start: &Press) -> Option<(Press, Vec<Begun<'a>>)> {
    let has_choices = |verb: &&Verb| verb.slots.first().and_then(presses::choices).is_some();
    let name = &verbs.iter().find(has_choices)?.name;
    let press = start.then(presses::tag(name));
    let is_only = verbs.iter().filter(has_choices).all(|verb| verb.name == *name);
    let forms = press.begun(verbs.iter());
    (is_only && verbs.len() <= EXPLAINED).then_some((press, forms))
}

fn usages(verbs: &[Verb]) -> Line {
    let mut parts: Vec<Line> = Vec::new();
    for verb in verbs {
        let mut part = vec![command(verb.usage())];
        part.extend((verbs.len() <= EXPLAINED).then(|| text(format!(": {}", verb.help))));
        if !parts.contains(&part) {
            parts.push(part);
        }
    }
    joined(parts, " · ")
}

/// Adds the table's own verbs, in the rows that are left.
pub fn add_commands(message: &mut Message, view: &View, table: TableCode) {
    let Some(you) = view.you.as_ref().filter(|you| !you.commands.is_empty()) else { return };
    let buttons = controls::of_verbs(&you.commands, &start(view, table));
    message.rows.extend(controls::pack("Commands", buttons, Message::ROWS - message.rows.len()));
    message.typed.push(usages(&you.commands));
}

/// The next part of a move that is being built.
pub fn next_step(view: &View, press: &Press, forms: &[Begun]) -> Message {
    let Some(first) = forms.first() else { return Message::default() };
    let wanted = forms.iter().find_map(|begun| begun.open.as_ref());
    let wanted = wanted.map_or("text", |(slot, _)| slot.label());
    let line = vec![strong(view.words(&first.words)), text(format!(": {wanted}?"))];
    let rows = controls::pack(wanted, controls::next(view, press, forms), Message::ROWS);
    let typed = vec![usages(&Vec::from_iter(forms.iter().map(|begun| begun.form.clone())))];
    Message { rows, typed, ..one(line) }
}

/// With some moves that would do.
pub fn refusal(Refusal { reason, alternatives, .. }: &Refusal) -> Message {
    let mut line = vec![text(reason)];
    if !alternatives.is_empty() {
        line.push(text(" You can play "));
        line.extend(joined(alternatives.iter().take(EXPLAINED).map(|it| vec![command(it)]), ", "));
    }
    one(line)
}

pub fn facts(facts: &[Fact]) -> Option<Line> {
    let parts = facts.iter().map(|it| vec![strong(&it.label), text(format!(": {}", it.value))]);
    (!facts.is_empty()).then(|| joined(parts, " · "))
}
