//! What could come next on a half-typed line. It only suggests: [`View::parse`] does the reading.

use rollbook_protocol::game::{Arg, Scope, Slot, Unavailable, Verb};
use rollbook_protocol::summary::condition;
use rollbook_protocol::table::TableVerb::{self, Consent, Leave};
use rollbook_protocol::text;
use rollbook_protocol::view::View;

use crate::ui::{slash, wording};

const SEPARATORS: [char; 5] = [' ', '\n', ',', '，', '、'];

#[derive(Debug, PartialEq)]
pub(super) struct Choice {
    pub label: String,
    pub help: String,
    /// The whole line once this is picked.
    pub line: String,
    /// Nothing can follow it.
    pub is_last: bool,
    /// One of the table's or the screen's own verbs.
    pub is_command: bool,
}

#[derive(Default)]
pub(super) struct Picker {
    pub choices: Vec<Choice>,
    /// What is listed with the reason why it cannot be picked.
    pub unavailable: Vec<Choice>,
    /// The forms that the line may still become, once it has a verb.
    pub forms: Vec<Verb>,
    /// What to type where there is nothing to pick from.
    pub hints: Vec<String>,
}

/// The text after a verb such as `narrate` is typed like any other.
fn with_post_as_slot(verb: &Verb) -> Verb {
    let mut verb = verb.clone();
    if std::mem::take(&mut verb.needs_post) { verb.text("text") } else { verb }
}

fn spelling(words: &str) -> String {
    text::fold(words).replace(['-', '_'], "")
}

/// The ways to take whole words off the front of `typed`, longest first.
fn cuts(typed: &str) -> impl Iterator<Item = (&str, &str)> {
    let ends: Vec<usize> = typed.match_indices(SEPARATORS).map(|(at, _)| at).take(32).collect();
    let cut = move |at| (&typed[..at], typed[at..].trim_start_matches(SEPARATORS));
    ends.into_iter().rev().map(cut).filter(|(head, _)| !head.contains(&SEPARATORS[2..]))
}

impl Picker {
    pub fn new(view: &View, typed: &str) -> Self {
        let (mut picker, typed, own) = (Self::default(), typed.trim_start(), slash::verbs(view));
        let offered: Vec<Verb> = view.verbs().map(with_post_as_slot).collect();
        let mut verbs: Vec<&Verb> = offered.iter().chain(&own).collect();
        // The screen has other ways to these two, and says so when they are of use.
        verbs.retain(|verb| !typed.is_empty() || !matches!(&*verb.name, "/status" | "/withdraw"));
        // Giving up a seat is not the first thing to suggest to somebody who is only waiting.
        verbs.sort_by_key(|verb| {
            let gives_up =
                TableVerb::named(&verb.name).is_some_and(|verb| matches!(verb, Consent | Leave));
            (gives_up, !verb.suggested)
        });
        let (begun, heads) =
            (spelling(typed), cuts(typed).map(|(head, rest)| (spelling(head), rest)));
        let heads: Vec<(String, &str)> = heads.collect();
        let is_named = |head: &str| verbs.iter().any(|verb| spelling(&verb.name) == head);
        let named = heads.iter().find(|(head, _)| is_named(head));
        for verb in &verbs {
            let name = spelling(&verb.name);
            match named {
                Some((head, rest)) if *head == name => picker.follow(view, verb, rest),
                _ if name.starts_with(&begun)
                    || name.strip_prefix('/').is_some_and(|name| name.starts_with(&begun)) =>
                {
                    let secret = if verb.secret { " (secret)" } else { "" };
                    let help = format!("{}{secret}", verb.help);
                    picker.offer(
                        verb,
                        &verb.name,
                        help,
                        format!("{} ", verb.name),
                        verb.slots.is_empty(),
                    );
                }
                _ => {}
            }
        }
        let (games, tables) = wording::unavailable(view);
        let marked = |is_command| move |missing| (missing, is_command);
        let missing = games.iter().map(marked(false)).chain(tables.iter().map(marked(true)));
        for (Unavailable { verb, why, .. }, is_command) in missing {
            let name = spelling(verb);
            if name.starts_with(&begun) || heads.iter().any(|(head, _)| *head == name) {
                let (label, help, line) = (verb.clone(), format!("Not now. {why}"), String::new());
                picker.unavailable.push(Choice { label, help, line, is_last: false, is_command });
            }
        }
        picker
    }

    fn offer(&mut self, verb: &Verb, label: &str, help: String, line: String, is_last: bool) {
        match self.choices.iter_mut().find(|choice| choice.line == line) {
            Some(known) => {
                known.is_last &= is_last;
                known.help = shared_help(&known.help, &help);
            }
            None => {
                let (label, is_command) = (label.into(), verb.scope == Scope::Table);
                self.choices.push(Choice { label, help, line, is_last, is_command });
            }
        }
    }

    /// Goes along one form for as long as the words fit it, and offers what may come there.
    fn follow(&mut self, view: &View, verb: &Verb, mut rest: &str) {
        let mut line = format!("{} ", verb.name);
        for (index, slot) in verb.slots.iter().enumerate() {
            let (least, most) =
                if let Slot::Seats { min, max, .. } = slot { (*min, *max) } else { (1, 1) };
            let mut among = candidates(view, verb, slot);
            for filled in 0..most {
                let next_slot = verb.slots.get(index + 1).filter(|_| filled >= least);
                match next_slot {
                    _ if filled < least || !rest.is_empty() => {}
                    Some(next) => self.hint(verb, next),
                    None => self.offer_done(verb, &line),
                }
                let begun = spelling(rest);
                let is_open = among.iter().any(|(name, _)| spelling(name).starts_with(&begun));
                for (name, help) in
                    among.iter().filter(|(name, _)| spelling(name).starts_with(&begun))
                {
                    let is_last = index + 1 == verb.slots.len() && filled + 1 == most;
                    self.offer(verb, name, help.clone(), format!("{line}{name}, "), is_last);
                }
                let Some((word, after)) = take_word(slot, &among, rest, is_open) else {
                    if next_slot.is_some() && !is_open {
                        break;
                    }
                    self.hint(verb, slot);
                    self.forms
                        .extend((is_open || hint(verb, slot).is_some()).then(|| verb.clone()));
                    return;
                };
                among.retain(|(name, _)| *name != word);
                (line, rest) = (format!("{line}{word}, "), after);
            }
        }
        if rest.is_empty() {
            self.offer_done(verb, &line);
            self.forms.push(verb.clone());
        }
    }

    fn hint(&mut self, verb: &Verb, slot: &Slot) {
        self.hints.extend(hint(verb, slot).filter(|hint| !self.hints.contains(hint)));
    }

    fn offer_done(&mut self, verb: &Verb, line: &str) {
        self.offer(verb, "(done)", "Send it as it stands.".into(), line.into(), true);
    }
}

/// The sentences that two forms' help begins with, or else the first form's.
fn shared_help(first: &str, second: &str) -> String {
    let pairs = first.split_inclusive(". ").zip(second.split_inclusive(". "));
    let shared: String = pairs.take_while(|(a, b)| a == b).map(|(a, _)| a).collect();
    if shared.is_empty() { first.into() } else { shared }
}

/// What can fill a slot, each with a few words on it.
fn candidates(view: &View, verb: &Verb, slot: &Slot) -> Vec<(String, String)> {
    let table = &view.table;
    let describe = |seat| {
        let groups = table.board.iter().flat_map(|board| &board.groups);
        let mut cards = groups.flat_map(|group| group.cards.iter().map(move |card| (group, card)));
        match cards.find(|(_, card)| Some(card.seat) == seat) {
            Some((group, card)) if group.team.is_some() => {
                format!("{}: {}", group.name, condition(card)).trim_end_matches([':', ' ']).into()
            }
            found => found.map(|(_, card)| condition(card)).unwrap_or_default(),
        }
    };
    let noted = |arg: Arg, condition: String| match wording::note(verb, &arg) {
        Some(note) if condition.is_empty() => note.into(),
        Some(note) => format!("{note} ({condition})"),
        None => condition,
    };
    match slot {
        Slot::Seats { among, .. } => {
            let row = |&seat| {
                (table.seat_name(seat).into(), noted(Arg::Seat(seat), describe(Some(seat))))
            };
            among.iter().map(row).collect()
        }
        Slot::Member { among, .. } => {
            let members = among.iter().filter_map(|&id| table.member(id));
            members
                .map(|m| (m.name.to_string(), noted(Arg::Member(m.id), describe(m.seat))))
                .collect()
        }
        Slot::Word { among, .. } => {
            // A word that is alone in its form is what the form's help is about.
            let help = if among.len() == 1 { verb.help.as_str() } else { "" };
            let note =
                |word: &String| wording::note(verb, &Arg::Word(word.clone())).unwrap_or(help);
            among.iter().map(|word| (word.clone(), note(word).into())).collect()
        }
        _ => Vec::new(),
    }
}

/// The finished argument at the front of `typed`, spelled in full, and what follows it.
/// `is_open`: all of `typed` may yet become one argument, so a part of it is no abbreviation.
fn take_word<'a>(
    slot: &Slot,
    among: &[(String, String)],
    typed: &'a str,
    is_open: bool,
) -> Option<(String, &'a str)> {
    if let Slot::Number { .. } = slot {
        return cuts(typed).last().map(|(number, rest)| (number.into(), rest));
    }
    let only = |fits: &dyn Fn(&str, &str) -> bool| {
        cuts(typed).find_map(|(head, rest)| {
            let head = spelling(head);
            let mut fitting = among.iter().filter(|(name, _)| fits(&spelling(name), &head));
            fitting
                .next()
                .filter(|_| fitting.next().is_none())
                .map(|(name, _)| (name.clone(), rest))
        })
    };
    only(&|name, head| name == head)
        .or_else(|| only(&|name, head| !is_open && name.starts_with(head)))
}

fn hint(verb: &Verb, slot: &Slot) -> Option<String> {
    let label = slot.label().to_uppercase();
    match slot {
        Slot::Number { min, max, .. } if *max >= u32::MAX.into() => {
            Some(format!("Type {label}: a number from {min} up."))
        }
        Slot::Number { min, max, .. } => {
            Some(format!("Type {label}: a number from {min} to {max}."))
        }
        Slot::Duration { .. } => Some(format!("Type {label}: minutes, or such as 90s or 2d.")),
        Slot::Text { .. } => Some(match &verb.example {
            Some(example) => format!("Type the {label}, such as: {example}"),
            None => format!("Type the {label}, then press Enter."),
        }),
        _ => None,
    }
}
