//! Reads a move as people type it, against the verbs that a viewer has.

mod addressees;
mod line;
mod numbers;
mod people;
mod reader;
mod text_slot;

use addressees::{EVERYBODY, addressees};
use line::{TypedLine, bare};
use people::People;
use reader::Reader;

use super::view::{MemberView, TableView, View};
use crate::game::{Arg, Holds, Move, Scope, Slot, Verb};
use crate::table::TableVerb;
use crate::{Refusal, RefusalKind, limits, text};

pub(crate) fn parse(view: &View, typed: &str) -> Result<Move, Refusal> {
    if typed.len() > 8 * limits::TEXT_CHARS {
        return Err(Refusal::new(RefusalKind::Limit, "That is far too long for a move."));
    }
    let (line, people) = (TypedLine::new(typed), People::at(&view.table));
    if line.len() == 0 {
        return Err("A move needs at least a verb.".into());
    }
    let mut reader = Reader::new(&line, &people);
    let named = reader.phrases(0).into_iter().find_map(|(phrase, next)| {
        let forms: Vec<&Verb> =
            view.verbs().filter(|verb| verb_for(view, &phrase) == Some(&verb.name)).collect();
        (!forms.is_empty()).then_some((forms, next))
    });
    match named {
        Some((forms, next)) if forms[0].addressees.is_empty() => reader.read(&forms, next),
        Some((forms, next)) => {
            let (named, next) = addressees(&line, &people, next)?;
            let words = reader.read(&forms, next)?;
            Ok(Move { args: [named, words.args].concat(), ..words })
        }
        None => read_unoffered(view, &mut reader, line.word(0)),
    }
}

/// The name of the verb that a bare phrase is, or else is another word for.
fn verb_for<'a>(view: &'a View, phrase: &str) -> Option<&'a String> {
    let aliased = || view.verbs().find(|verb| verb.aliases.iter().any(|word| bare(word) == phrase));
    view.verbs().find(|verb| bare(&verb.name) == phrase).or_else(aliased).map(|verb| &verb.name)
}

/// Reads a verb that is not on offer as far as it can, so that the table can say why not.
fn read_unoffered(view: &View, reader: &mut Reader, first: &str) -> Result<Move, Refusal> {
    let question = view.you.as_ref().and_then(|you| you.question.as_ref());
    let missing = || question.iter().flat_map(|question| &question.unavailable);
    let known = reader.phrases(0).into_iter().find_map(|(phrase, next)| {
        let mut verbs = missing()
            .map(|missing| missing.verb.as_str())
            .chain(TableVerb::all().map(|verb| verb.name()));
        Some((verbs.find(|verb| bare(verb) == phrase)?.to_owned(), next))
    });
    let hint = text::did_you_mean(first, view.verbs().map(|verb| verb.name.as_str()));
    if known.is_none() && !hint.is_empty() {
        return Err(format!("{} is not open to you now.{hint}", text::quote(first)).into());
    }
    let (verb, mut at) =
        known.unwrap_or_else(|| (text::fold(first).trim_matches(['/', '!', '.']).into(), 1));
    let scope = match &view.you {
        _ if TableVerb::named(&verb).is_some() => Scope::Table,
        Some(you) if you.host && you.seat.is_none() => Scope::Referee,
        _ => Scope::Seat,
    };
    let mut words = Move { scope, verb, args: Vec::new() };
    while words.args.len() < limits::MOVE_ARGS
        && let Some((arg, next, by_prefix)) = reader.people_at(at, scope != Scope::Table).pop()
        // Later words may begin a reason, where `a` is not short for Ann.
        && (words.args.is_empty() || !by_prefix)
    {
        words.args.push(arg);
        at = next;
    }
    Ok(words)
}

pub(crate) fn find_member<'a>(
    table: &'a TableView,
    typed: &str,
) -> Result<&'a MemberView, Refusal> {
    let people = People::at(table);
    Ok(people.resolve(typed, false).map_err(|miss| miss.unwrap_or_else(|| people.nobody(typed)))?.0)
}

/// A move as words that [`parse`] reads back.
pub(crate) fn write(view: &View, words: &Move) -> String {
    let (command, offered) = (TableVerb::of(words), view.verbs().find(|verb| verb.offers(words)));
    let is_time = command == Some(TableVerb::Extend)
        || offered.is_some_and(|verb| matches!(verb.slots.last(), Some(Slot::Duration { .. })));
    let holds = match command {
        Some(TableVerb::Pick) => Some(Holds::List),
        _ => offered.and_then(|verb| verb.holds),
    };
    let args = words.args.iter().enumerate().map(|(index, arg)| match arg {
        Arg::Seat(seat) => view.table.seat_name(*seat).to_owned(),
        Arg::Member(id) => view.table.member(*id).map_or("somebody", |m| m.name.as_str()).into(),
        Arg::Word(word) => word.clone(),
        Arg::Text(recorded) => text_slot::write(holds, recorded),
        Arg::Number(seconds) if is_time && index + 1 == words.args.len() => {
            text::exact_duration(seconds.unsigned_abs())
        }
        Arg::Number(number) => number.to_string(),
    });
    let args: Vec<String> = args.collect();
    let (named, rest) = args.split_at(offered.map_or(0, |verb| verb.addressed(&words.args)));
    let (named, rest) = (named.join(", "), rest.join(", "));
    let begins_with_names = || {
        let read = addressees(&TypedLine::new(&rest), &People::at(&view.table), 0);
        !read.is_ok_and(|(_, next)| next == 0)
    };
    let whom = match offered.filter(|verb| !verb.addressees.is_empty()) {
        Some(_) if !named.is_empty() => format!("{named}: "),
        Some(_) if begins_with_names() => format!("{EVERYBODY} "),
        _ => String::new(),
    };
    format!("{} {whom}{rest}", words.verb).trim_end().into()
}
