//! Verbs and their slots as buttons and menus.

use rollbook_protocol::game::{Arg, Slot, Verb};
use rollbook_protocol::table::TableVerb;
use rollbook_protocol::text::one_line;
use rollbook_protocol::view::View;

use super::presses::{self, Begun, DONE, GO, Press};
use super::{button, shorten};
use crate::chat::{Ask, Button, Row, Weight};

const COMMAND_CHARS: usize = 90;
/// More than this go into menus.
const LOOSE_BUTTONS: usize = 10;
const POST_CHARS: usize = 4000;

/// Lays buttons out in at most `rows` rows. Whatever does not fit can still be typed.
pub fn pack(label: &str, mut buttons: Vec<Button>, rows: usize) -> Vec<Row> {
    let is_sendable = |c: char| c.is_ascii_alphanumeric() || "@.-_ ".contains(c);
    buttons.retain(|it| it.command.len() <= COMMAND_CHARS && it.command.chars().all(is_sendable));
    if buttons.len() <= LOOSE_BUTTONS.min(rows * Row::BUTTONS) {
        return buttons.chunks(Row::BUTTONS).map(|row| Row::Buttons(row.into())).collect();
    }
    let mut front = Vec::new();
    while rows > 1
        && front.len() < Row::BUTTONS
        && let Some(index) = buttons.iter().position(|it| it.weight == Weight::Suggested)
    {
        front.push(buttons.remove(index));
    }
    // Picked from a menu, it is answered with a button that does ask.
    buttons.iter_mut().for_each(|button| button.ask = None);
    let label = shorten(&one_line(label), 80);
    let menu = |options: &[Button]| Row::Menu { label: label.clone(), options: options.into() };
    let front = (!front.is_empty()).then_some(Row::Buttons(front));
    front.into_iter().chain(buttons.chunks(Row::OPTIONS).map(menu)).take(rows).collect()
}

pub fn label(verb: &Verb) -> String {
    let words = verb.name.replace('-', " ");
    let mut letters = words.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

fn helped(button: Button, help: &str) -> Button {
    Button { help: shorten(&one_line(help), 100), ..button }
}

/// What has to be typed next, if this form takes no more presses.
pub fn ask(begun: &Begun) -> Option<Ask> {
    let (label, max, is_long) = match &begun.open {
        None if begun.form.needs_post => ("text", POST_CHARS, true),
        None => return None,
        Some((slot, _)) if presses::choices(slot).is_some() => return None,
        Some((Slot::Text { label, max }, _)) => (label.as_str(), *max, false),
        Some((slot, _)) => (slot.label(), 40, false),
    };
    let label = shorten(&one_line(&format!("{}: {label}", self::label(begun.form))), 45);
    Some(Ask { label, max: max.clamp(1, POST_CHARS), is_long })
}

pub fn is_whole(begun: &Begun) -> bool {
    begun.open.is_none() && !begun.form.needs_post
}

/// One button for each name among the verbs.
pub fn of_verbs(verbs: &[Verb], start: &Press) -> Vec<Button> {
    let firsts = verbs.iter().enumerate();
    let firsts = firsts.filter(|(at, verb)| verbs[..*at].iter().all(|it| it.name != verb.name));
    let buttons = firsts.map(|(_, verb)| {
        let press = start.then(presses::tag(&verb.name));
        let asks: Option<Vec<Ask>> = press.begun(verbs.iter()).iter().map(ask).collect();
        let weight = match verb.confirm {
            _ if verb.suggested || verb.name == TableVerb::Start.name() => Weight::Suggested,
            Some(_) => Weight::Dangerous,
            None => Weight::Plain,
        };
        let ask = asks.and_then(|asks| asks.into_iter().next());
        helped(Button { weight, ask, ..button(&label(verb), press.to_string()) }, &verb.help)
    });
    buttons.collect()
}

pub fn shown(view: &View, arg: &Arg) -> String {
    match arg {
        Arg::Seat(seat) => view.table.seat_name(*seat).into(),
        Arg::Member(id) => view.table.member(*id).map_or("somebody", |it| it.name.as_str()).into(),
        Arg::Number(number) => number.to_string(),
        Arg::Word(words) | Arg::Text(words) => words.clone(),
        _ => String::new(),
    }
}

/// Every way to go on from a press.
pub fn next(view: &View, press: &Press, forms: &[Begun]) -> Vec<Button> {
    let mut buttons: Vec<Button> = Vec::new();
    let first = |button| Button { weight: Weight::Suggested, ..button };
    for begun in forms {
        let mut more = Vec::new();
        if let Some(ask) = ask(begun) {
            let typing = button(&ask.label, press.to_string());
            more.push(helped(first(Button { ask: Some(ask), ..typing }), &begun.form.help));
        } else if let Some((slot, seats)) = &begun.open {
            let is_new = |arg: &Arg| !matches!(arg, Arg::Seat(seat) if seats.contains(seat));
            for arg in presses::choices(slot).into_iter().flatten().filter(is_new) {
                let note = begun.form.notes.iter().find(|note| note.arg == arg);
                let choice =
                    button(&shown(view, &arg), press.then(presses::step(&arg)).to_string());
                more.push(helped(choice, note.map_or("", |note| &note.text)));
            }
            if matches!(slot, Slot::Seats { min, .. } if seats.len() >= *min) {
                more.push(first(button("Done", press.then(DONE).to_string())));
            }
        } else {
            let whole = button(&view.words(&begun.words), press.then(GO).to_string());
            more.push(helped(first(whole), &begun.form.help));
        }
        more.retain(|new| buttons.iter().all(|known| known.command != new.command));
        buttons.extend(more);
    }
    buttons
}
