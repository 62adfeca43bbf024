//! A table as lines of text, and as JSON.

use rollbook_protocol::game::{Board, Fact, Slot, Tone, Verb};
use rollbook_protocol::summary::condition;
use rollbook_protocol::text::{self, one_line};
use rollbook_protocol::view::{About, MemberView, Phase, Standing, TableView, View};
use rollbook_protocol::wire::{Channel, ChatMessage};
use rollbook_protocol::{SeatId, record::Outcome};
use serde_json::{Value, json};
use unicode_width::UnicodeWidthStr;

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
    columns("  ", facts.iter().map(|fact| vec![fact.label.clone(), fact.value.clone()]))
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

pub(crate) fn marks(member: &MemberView, view: &View) -> Vec<&'static str> {
    let is_you = view.you.as_ref().is_some_and(|you| you.member == member.id);
    let marks = [
        (is_you, "you"),
        (member.host, "host"),
        (member.bot, "bot"),
        (member.away, "away"),
        (member.muted, "muted"),
    ];
    marks.into_iter().filter(|(applies, _)| *applies).map(|(_, mark)| mark).collect()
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
        .collect()
}

fn names<'a>(table: &'a TableView, seats: &[SeatId]) -> Vec<&'a str> {
    seats.iter().map(|&seat| table.seat_name(seat)).collect()
}

/// To the nearest second above, so that a full minute does not read as 59s.
pub(crate) fn time_left(ms: u64) -> String {
    text::duration(ms.div_ceil(1000).max(1).saturating_mul(1000))
}

/// What the table is waiting for, or how it ended.
pub(crate) fn standing(table: &TableView, now: Option<u64>) -> String {
    let left = now.and_then(|now| table.time_left_ms(now));
    let left = left.map(|ms| format!(" ({} left)", time_left(ms))).unwrap_or_default();
    match table.phase {
        Phase::Lobby => "Waiting for the host to start.".into(),
        Phase::Finished => one_line(table.result.as_deref().unwrap_or("The game has ended.")),
        Phase::Playing if table.paused.is_some() => format!("The game is paused{left}."),
        Phase::Playing if table.waiting_on.is_empty() => format!("Waiting for the deadline{left}."),
        Phase::Playing => {
            format!("Waiting on {}{left}.", text::list(names(table, &table.waiting_on), "and"))
        }
    }
}

pub(super) fn verbs<'a>(verbs: impl IntoIterator<Item = &'a Verb>) -> Vec<Vec<String>> {
    let mut rows: Vec<Vec<String>> = Vec::new();
    for verb in verbs {
        let secret = if verb.secret { " (secret)" } else { "" };
        let row = vec![verb.usage(), format!("{}{secret}", verb.help)];
        if !rows.contains(&row) {
            rows.push(row);
        }
    }
    rows
}

/// The viewer's secrets, their question and the ways to answer it.
pub(super) fn question(view: &View, now: Option<u64>) -> Vec<String> {
    let Some(you) = &view.you else { return Vec::new() };
    let mut lines = Vec::new();
    if !you.secrets.is_empty() {
        lines.push("Only you see:".into());
        lines.extend(facts(&you.secrets));
    }
    let Some(question) = you.question.as_ref().filter(|_| you.seat.is_some()) else { return lines };
    let left = now.and_then(|now| view.table.time_left_ms(now));
    let left = left.map(|ms| format!(", {} left", time_left(ms))).unwrap_or_default();
    let whose = if you.your_move { "Your move" } else { "You may still move" };
    lines.push(format!("{whose} (prompt {}{left}): {}", you.prompt, one_line(&question.question)));
    lines.extend(columns("  ", verbs(&question.verbs)));
    // A usage spells out a few words, but not the names or numbers that will do.
    let is_spelled_out = |slot: &Slot| matches!(slot, Slot::Word { among, .. } if among.len() <= 6);
    if !question.verbs.iter().flat_map(|verb| &verb.slots).all(is_spelled_out) {
        let more = if view.moves(SPELLED_MOVES + 1).len() > SPELLED_MOVES { " | …" } else { "" };
        let moves = one_line(&view.moves(SPELLED_MOVES).join(" | "));
        lines.push(format!("  Legal now: {moves}{more}"));
    }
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
        Some(shown) => lines.extend(board(shown, view)),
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
    lines.push(standing(table, now));
    if let Some((closes_at, now)) = table.closes_at.zip(now).filter(|_| table.outcome.is_none()) {
        let left = time_left(closes_at.saturating_sub(now));
        lines.push(format!("This table lies idle, and closes in {left} unless somebody acts."));
    }
    lines.extend(question(view, now));
    lines
}

pub(super) fn status_json(about: &About, view: &View, now: Option<u64>) -> Value {
    let (table, you) = (&view.table, view.you.as_ref());
    json!({
        "table": about.table,
        "game": about.game,
        "phase": table.phase,
        "seq": table.seq,
        "players": table.players().map(|player| player.name.as_str()).collect::<Vec<_>>(),
        "waiting_on": names(table, &table.waiting_on),
        "moves": view.moves(JSON_MOVES),
        "winners": names(table, table.outcome.as_ref().map_or(&[], Outcome::winners)),
        "result": table.result,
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
