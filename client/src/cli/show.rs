//! A table as lines of text, and as JSON.

use std::collections::HashMap;

use rollbook_protocol::game::{Board, Fact, Move, Slot, Tone, Unavailable, Verb};
use rollbook_protocol::record::Outcome;
use rollbook_protocol::summary::condition;
use rollbook_protocol::text::{self, one_line};
use rollbook_protocol::view::{About, MemberView, Phase, Placed, Standing, TableView, View};
use rollbook_protocol::wire::{Channel, ChatMessage};
use serde_json::{Map, Value, json};
use unicode_width::UnicodeWidthStr;

use crate::ui::wording::{self, marks, names, state_of_play, time_left};
use crate::{Entry, StoryLine};

/// Outside programs rely on this many.
const JSON_MOVES: usize = 200;
/// More than this are easier to read as a usage and a list of names.
const SPELLED_MOVES: usize = 24;

/// Rows with their cells lined up.
pub(super) fn columns(indent: &str, rows: impl IntoIterator<Item = Vec<String>>) -> Vec<String> {
    let tidy = |row: Vec<String>| row.iter().map(|cell| one_line(cell)).collect();
    let rows: Vec<Vec<String>> = rows.into_iter().map(tidy).collect();
    let widest = |at| rows.iter().filter_map(|row| row.get(at)).map(|c: &String| c.width()).max();
    let widths: Vec<usize> = (0..).map_while(|at: usize| widest(at)).collect();
    let padded =
        |(cell, width): (&String, &usize)| cell.clone() + &" ".repeat(width - cell.width() + 2);
    let line = |row: &Vec<String>| row.iter().zip(&widths).map(padded).collect::<String>();
    rows.iter().map(|row| format!("{indent}{}", line(row).trim_end())).collect()
}

pub(super) fn facts(facts: &[Fact]) -> Vec<String> {
    let rows = facts.iter().flat_map(|fact| {
        let labels = [fact.label.clone()].into_iter().chain(std::iter::repeat(String::new()));
        labels.zip(fact.value.split('\n')).map(|(label, line)| vec![label, line.into()])
    });
    columns("  ", rows)
}

pub(super) fn heading(about: &About) -> String {
    format!("{}, table {}", one_line(&about.title), about.table)
}

pub(super) fn entry(entry: &Entry) -> impl Iterator<Item = String> {
    entry.lines.iter().map(|StoryLine { line, checked }| {
        let (text, secret) = (&line.text, if line.secret { " (secret)" } else { "" });
        match (&line.roll, checked) {
            (Some(_), true) => format!("  {text}{secret} [checked]"),
            (Some(_), false) => format!("  {text}{secret} [to be checked at the end]"),
            (None, _) if line.tone == Tone::Round => format!("\n== {text} =="),
            (None, _) => format!("{text}{secret}"),
        }
    })
}

pub(super) fn entry_json(entry: &Entry) -> Value {
    let lines = entry.lines.iter().map(|StoryLine { line, checked }| {
        let mut line = json!(line);
        line["checked"] = json!(checked);
        line
    });
    json!({ "seq": entry.seq, "at": entry.at, "lines": lines.collect::<Value>() })
}

/// Every line of a message is marked, so that none can pass for the table's own.
pub(super) fn chat(message: &ChatMessage, table: &TableView) -> String {
    let channel = match message.channel {
        Channel::Team => "team".into(),
        Channel::Private(to) => {
            format!("private, to {}", table.member(to).map_or("somebody", |to| to.name.as_str()))
        }
        Channel::Post(_) => "post".into(),
        _ => "chat".into(),
    };
    let number = message.number.map(|number| format!(" {number}")).unwrap_or_default();
    let text = message.text.as_deref().unwrap_or("(erased)").replace('\n', "\n  | ");
    format!("[{channel}{number}] {}: {text}", message.name)
}

/// Each entry's written post, as it is printed.
pub(super) fn posts<'a>(
    messages: impl IntoIterator<Item = &'a ChatMessage>,
    table: &TableView,
) -> HashMap<u64, String> {
    let post = |message: &ChatMessage| match message.channel {
        Channel::Post(seq) => Some((seq, chat(message, table))),
        _ => None,
    };
    messages.into_iter().filter_map(post).collect()
}

fn marked(member: &MemberView, view: &View) -> String {
    match marks(member, view).as_slice() {
        [] => member.name.to_string(),
        marks => format!("{} ({})", member.name, marks.join(", ")),
    }
}

pub(super) fn board(board: &Board, view: &View) -> Vec<String> {
    let mut lines = vec![one_line(&board.title)];
    lines.extend(facts(&board.facts));
    for group in &board.groups {
        lines.extend((!group.name.is_empty()).then(|| format!("{}:", one_line(&group.name))));
        let rows = group.cards.iter().map(|card| {
            let holder = view.table.holder(card.seat);
            vec![holder.map(|holder| marked(holder, view)).unwrap_or_default(), condition(card)]
        });
        lines.extend(columns("  ", rows));
    }
    lines
}

fn lobby(view: &View) -> Vec<String> {
    let table = &view.table;
    let (seated, cap) = (table.players().count(), table.seat_cap);
    let locked = if table.locked { ", and locked" } else { "" };
    let players = table.players().map(|player| format!("  {}", marked(player, view)));
    [format!("In the lobby, with {seated} of {cap} seats taken{locked}.")]
        .into_iter()
        .chain(players)
        .chain(table.warning.iter().map(|warning| format!("Warning: {}", one_line(warning))))
        .collect()
}

/// Each verb's usage and help, with what the game says of each choice below it.
pub(super) fn verbs<'a>(
    view: &View,
    verbs: impl IntoIterator<Item = &'a Verb>,
) -> Vec<Vec<String>> {
    let mut rows: Vec<Vec<String>> = Vec::new();
    for verb in verbs {
        let secret = if verb.secret { " (secret)" } else { "" };
        let example = verb.example.as_ref().filter(|_| !verb.help.contains("such as"));
        let example = example.map(|text| format!(" For example: {text}"));
        let help = format!("{}{secret}{}", verb.help, example.unwrap_or_default());
        let notes = verb.notes.iter().map(|note| {
            let choice = view.words(&Move::new("").with(note.arg.clone()));
            vec![String::new(), format!("- {}: {}", choice.trim(), note.text)]
        });
        for row in [vec![verb.usage(), help]].into_iter().chain(notes) {
            if !rows.contains(&row) {
                rows.push(row);
            }
        }
    }
    rows
}

pub(super) fn unavailable<'a>(missing: impl IntoIterator<Item = &'a Unavailable>) -> Vec<String> {
    let rows = missing.into_iter().map(|missing| vec![missing.verb.clone(), missing.why.clone()]);
    let rows = columns("    ", rows);
    (!rows.is_empty()).then(|| "  Not now:".into()).into_iter().chain(rows).collect()
}

pub(super) fn placings(table: &TableView) -> Vec<String> {
    columns("  ", wording::placings(table).into_iter().map(Vec::from))
}

/// The viewer's secrets, their question and the ways to answer it.
pub(super) fn question(view: &View, now: Option<u64>) -> Vec<String> {
    let Some(you) = &view.you else { return Vec::new() };
    let mut lines = Vec::new();
    if !you.secrets.is_empty() {
        lines.push("Only you see:".into());
        lines.extend(facts(&you.secrets));
    }
    let Some(question) = &you.question else { return lines };
    if you.seat.is_none() {
        let due =
            question.due.then(|| format!("A ruling is due: {}", one_line(&question.question)));
        let next = question.verbs.iter().filter(|verb| verb.suggested);
        lines.extend(due.into_iter().chain(columns("  ", verbs(view, next))));
        return lines;
    }
    let left = now.and_then(|now| view.table.time_left_ms(now));
    let left = left.map(|ms| format!(", {} left", time_left(ms))).unwrap_or_default();
    let whose = match you.your_move {
        true => "Your move",
        false if view.table.hold.is_some() => "Once the witnesses have answered",
        false => "You may still move",
    };
    lines.push(format!("{whose} (prompt {}{left}): {}", you.prompt, one_line(&question.question)));
    lines.extend(columns("  ", verbs(view, &question.verbs)));
    // A usage spells out a few words, but not the names or numbers that will do.
    let is_spelled_out = |slot: &Slot| matches!(slot, Slot::Word { among, .. } if among.len() <= 6);
    if !question.verbs.iter().flat_map(|verb| &verb.slots).all(is_spelled_out) {
        let more = if view.moves(SPELLED_MOVES + 1).len() > SPELLED_MOVES { " | …" } else { "" };
        let moves = one_line(&view.moves(SPELLED_MOVES).join(" | "));
        lines.push(format!("  Legal now: {moves}{more}"));
    }
    lines.extend(unavailable(&question.unavailable));
    if you.your_move && !question.default.is_empty() {
        lines.push(format!("  If you say nothing: {}", one_line(&question.default)));
    }
    lines
}

/// `now` is absent in a replay.
pub(super) fn status(about: &About, view: &View, now: Option<u64>) -> Vec<String> {
    let table = &view.table;
    let mut lines = vec![heading(about)];
    match &table.board {
        Some(shown) => {
            let goal = about.goal().filter(|_| table.phase == Phase::Playing);
            lines.extend(goal.map(|goal| format!("Goal: {}", one_line(goal))));
            lines.extend(board(shown, view));
        }
        None if table.phase == Phase::Lobby => {
            lines.extend(facts(&about.rules_card).into_iter().chain(lobby(view)))
        }
        None => {}
    }
    let bench = table.members.iter().filter(|member| member.standing == Standing::Bench);
    let bench: Vec<String> = bench.map(|member| marked(member, view)).collect();
    if !bench.is_empty() {
        lines.push(format!("On the bench: {}.", text::list(bench, "and")));
    }
    lines.extend(wording::witnesses(table));
    lines.push(state_of_play(table, now));
    lines.extend(wording::about_hold(view));
    lines.extend(placings(table));
    lines.extend(now.and_then(|now| wording::idle_warning(table, now)));
    lines.extend(question(view, now));
    lines
}

pub(super) fn status_json(about: &About, view: &View, now: Option<u64>) -> Value {
    let (table, you) = (&view.table, view.you.as_ref());
    let tied_names =
        |tied: &Vec<Placed>| tied.iter().map(|placed| json!(placed.name)).collect::<Value>();
    let placed = table.placings.iter().flatten().flatten();
    let fates: Map<String, Value> = placed
        .filter_map(|placed| Some((placed.name.to_string(), json!(placed.fate.as_ref()?))))
        .collect();
    let (games, tables) = wording::unavailable(view);
    json!({
        "table": about.table,
        "game": about.game,
        "room": table.room,
        "phase": table.phase,
        "seq": table.seq,
        "players": table.players().map(|player| player.name.as_str()).collect::<Vec<_>>(),
        "waiting_on": names(table, &table.waiting_on),
        "witnessed": table.witnessed,
        "witnesses": wording::member_names(table, &table.witnesses),
        "waiting_for_witnesses": wording::awaited_witnesses(table),
        "sent": you.and_then(|you| you.sent.as_ref()),
        "moves": view.moves(JSON_MOVES),
        "winners": names(table, table.outcome.as_ref().map_or(&[], Outcome::winners)),
        "result": table.result,
        "placings": table.placings.as_ref().map(|all| all.iter().map(tied_names).collect::<Value>()),
        "fates": fates,
        "rules": about.rules,
        "goal": about.goal(),
        "warning": table.warning,
        "proxies": table.members.iter().filter(|m| m.proxy).map(|m| &m.name).collect::<Vec<_>>(),
        "unavailable": games.iter().chain(tables).collect::<Vec<_>>(),
        "paused": table.paused.is_some(),
        "prompt": you.map_or(table.prompt, |you| you.prompt),
        "time_left_ms": now.and_then(|now| table.time_left_ms(now)),
        "name": you.and_then(|you| table.member(you.member)).map(|member| &member.name),
        "host": you.is_some_and(|you| you.host),
        "your_move": you.is_some_and(|you| you.your_move),
        "question": you.and_then(|you| you.question.as_ref()).map(|asked| &asked.question),
        "secrets": you.map_or(&[][..], |you| &you.secrets),
        "options": about.options,
        "board": table.board,
    })
}

/// Adds one object's fields to another's.
pub(super) fn merged(mut into: Value, more: Value) -> Value {
    if let (Some(fields), Value::Object(more)) = (into.as_object_mut(), more) {
        fields.extend(more);
    }
    into
}
