//! What could come next on a half-typed line. It only suggests: [`View::parse`] does the reading.

use rollbook_protocol::game::{Scope, Slot, Verb};
use rollbook_protocol::summary::condition;
use rollbook_protocol::text;
use rollbook_protocol::view::{Phase, View};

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
    /// The forms that the line may still become, once it has a verb.
    pub forms: Vec<Verb>,
    /// What to type where there is nothing to pick from.
    pub hints: Vec<String>,
}

/// The screen's own verbs.
fn slash_verbs(view: &View) -> Vec<Verb> {
    let Some(you) = &view.you else { return Vec::new() };
    let others = view.table.members.iter().filter(|other| !other.bot && other.id != you.member);
    let among: Vec<_> = others.map(|other| other.id).collect();
    let (has_others, mut to) = (!among.is_empty(), Verb::new("/to", "Chat with one person."));
    to.slots.push(Slot::Member { label: "name".into(), among });
    let is_unseated = view.table.players().all(|player| player.id != you.member);
    let verbs = [
        (
            is_unseated && view.table.phase == Phase::Lobby,
            Verb::new("/join", "Take a seat, and play too.").text("name"),
        ),
        (
            you.host && view.table.phase == Phase::Finished,
            Verb::new("/rematch", "Open a new table with the same options."),
        ),
        (true, Verb::new("/say", "Chat with the table.").text("message")),
        (you.has_team, Verb::new("/team", "Chat with your team.").text("message")),
        (has_others, to.text("message")),
        (
            you.seat.is_some(),
            Verb::new("/post", "Write a post to go with your next public move.").text("post"),
        ),
        (true, Verb::new("/help", "Show the keys.")),
        (true, Verb::new("/quit", "Close this screen. You keep your place.")),
    ];
    let offered = verbs.into_iter().filter(|(is_offered, _)| *is_offered);
    offered
        .map(|(_, mut verb)| {
            verb.scope = Scope::Table;
            verb
        })
        .collect()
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
        let (mut picker, typed, own) = (Self::default(), typed.trim_start(), slash_verbs(view));
        let mut verbs: Vec<&Verb> = view.verbs().chain(&own).collect();
        // Giving up a seat is not the first thing to suggest to somebody who is only waiting.
        verbs.sort_by_key(|verb| matches!(verb.name.as_str(), "consent" | "leave"));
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
                if filled >= least && rest.is_empty() {
                    self.offer_done(verb, &line);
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
                    self.hints.extend(hint(slot).filter(|hint| !self.hints.contains(hint)));
                    self.forms.extend((is_open || hint(slot).is_some()).then(|| verb.clone()));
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
                format!("{}: {}", group.name, condition(card))
            }
            found => found.map(|(_, card)| condition(card)).unwrap_or_default(),
        }
    };
    match slot {
        Slot::Seats { among, .. } => {
            among.iter().map(|&seat| (table.seat_name(seat).into(), describe(Some(seat)))).collect()
        }
        Slot::Member { among, .. } => {
            let members = among.iter().filter_map(|&id| table.member(id));
            members.map(|member| (member.name.to_string(), describe(member.seat))).collect()
        }
        // A word that is alone in its form is what the form's help is about.
        Slot::Word { among, .. } if among.len() == 1 => vec![(among[0].clone(), verb.help.clone())],
        Slot::Word { among, .. } => {
            among.iter().map(|word| (word.clone(), String::new())).collect()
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

fn hint(slot: &Slot) -> Option<String> {
    let label = slot.label().to_uppercase();
    match slot {
        Slot::Number { min, max, .. } if *max >= u32::MAX.into() => {
            Some(format!("Type {label}: a number from {min} up."))
        }
        Slot::Number { min, max, .. } => {
            Some(format!("Type {label}: a number from {min} to {max}."))
        }
        Slot::Duration { .. } => Some(format!("Type {label}: such as 90s, 5m or 2d.")),
        Slot::Text { .. } => Some(format!("Type the {label}, then press Enter.")),
        _ => None,
    }
}
