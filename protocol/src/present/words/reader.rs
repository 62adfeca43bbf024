//! Tries every way to fill a verb's slots from a line, and keeps the one best reading.

use super::line::{TypedLine, bare};
use super::numbers::numbers_at;
use super::people::{NOBODY, People};
use super::text_slot;
use crate::game::{Arg, Move, Scope, Slot, Verb};
use crate::{Refusal, limits, text};

/// Names with spaces make many ways to split a line. Past this many tries, it needs commas.
const TRIES: usize = 20_000;
/// The most words that a verb or a word argument is looked for in.
const PHRASE: usize = 4;
const WILL_NOT_DO: &str = "will not do for the";
/// What a sentence may have before a name, as in `aim at Bob` or `Bob and Cy`.
const BEFORE_A_NAME: [&str; 10] =
    ["and", "&", "+", "at", "on", "to", "with", "vs", "vs.", "against"];

/// An argument, the index of the word after it, and whether only part of it was typed.
type Reading = (Arg, usize, bool);

/// One way to read the whole line.
struct Parse {
    words: Move,
    form: usize,
    /// How many names and words were given only in part.
    prefixes: usize,
}

pub(super) struct Reader<'a> {
    line: &'a TypedLine,
    people: &'a People<'a>,
    tries: usize,
    /// Whether a word slot takes words that it does not list.
    any_word: bool,
    /// The form being tried.
    verb: Option<&'a Verb>,
    args: Vec<Arg>,
    found: Vec<(Vec<Arg>, usize)>,
    /// The complaint of the attempt that got furthest, with how far that was.
    complaint: Option<(usize, String)>,
}

impl<'a> Reader<'a> {
    pub fn new(line: &'a TypedLine, people: &'a People<'a>) -> Self {
        let (args, found) = (Vec::new(), Vec::new());
        Self { line, people, tries: 0, any_word: false, verb: None, args, found, complaint: None }
    }

    /// What a verb or word that begins here could be, bare and longest first. Stray punctuation
    /// after it counts as part of it, unless it could begin a name, a number or a quotation.
    pub fn phrases(&self, from: usize) -> Vec<(String, usize)> {
        let begins_something = |at: usize| {
            let folded = text::fold(self.line.word(at));
            let is_sign =
                text::plain(&folded) == "-" && self.line.word(at + 1).starts_with(char::is_numeric);
            !folded.is_empty()
                && bare(&folded).is_empty()
                && (is_sign || folded == "\"" || self.people.any_begins_with(&folded))
        };
        let later = (from + 1..from + PHRASE).take_while(|&at| !begins_something(at));
        let spans = self.line.spans(from, 1 + later.count());
        spans.into_iter().rev().map(|(phrase, next)| (bare(phrase), next)).collect()
    }

    pub fn read(&mut self, forms: &[&'a Verb], from: usize) -> Result<Move, Refusal> {
        let mut parses = Vec::new();
        for (form, &verb) in forms.iter().enumerate() {
            // Forms that differ only in which seats they allow read alike.
            if forms[..form].iter().any(|earlier| reads_alike(earlier, verb)) {
                continue;
            }
            self.verb = Some(verb);
            self.fill(&verb.slots, 0, from, 0);
            let found = self.found.drain(..);
            parses.extend(found.map(|(args, prefixes)| Parse {
                words: verb.with_args(args),
                form,
                prefixes,
            }));
        }
        let rank = |parse: &Parse| {
            let legal = forms.iter().any(|verb| verb.offers(&parse.words));
            (parse.prefixes, !legal, parse.words.args.len(), parse.form)
        };
        parses.sort_by_cached_key(rank);
        // The order of the forms settles a tie only between readings with nothing guessed.
        let are_tied = |a: &Parse, b: &Parse| {
            let (a, b) = (rank(a), rank(b));
            a == b || (a.0 > 0 && (a.0, a.1, a.2) == (b.0, b.1, b.2))
        };
        match parses.as_slice() {
            [best, next, ..] if are_tied(best, next) && best.words != next.words => {}
            [best, ..] if self.tries <= TRIES => return Ok(best.words.clone()),
            [] if self.tries <= TRIES => {
                let explanation = self.explain(forms, from);
                // Only the game knows why a word is not on offer: that team may be full.
                let ask_the_game = !self.any_word
                    && forms[0].scope != Scope::Table
                    && explanation.contains(WILL_NOT_DO)
                    && !explanation.ends_with('?');
                self.any_word = true;
                return ask_the_game
                    .then(|| self.read(forms, from).ok())
                    .flatten()
                    .ok_or(explanation.into());
            }
            _ => {}
        }
        Err("That can be read in more than one way. Put commas between the names.".into())
    }

    fn explain(&mut self, forms: &[&Verb], from: usize) -> String {
        let mut usages: Vec<String> =
            forms.iter().map(|verb| format!("`{}`", verb.usage())).collect();
        usages.sort();
        usages.dedup();
        usages.truncate(4);
        let with_text = forms.iter().find_map(|verb| Some((verb, verb.example.as_ref()?)));
        match self.complaint.take() {
            // What is not a name may have been meant for the text.
            Some((at, complaint)) if at > from && complaint.starts_with(NOBODY) => {
                let advice =
                    with_text.filter(|_| !complaint.ends_with('?')).map(|(verb, example)| {
                        format!(
                            " Write it as `{}`, with `{example}` or the like last.",
                            verb.usage()
                        )
                    });
                complaint + &advice.unwrap_or_default()
            }
            Some((_, complaint)) if !complaint.is_empty() => complaint,
            _ => {
                let exact = self.people.resolve(self.line.rest(from), false).is_ok();
                let hint =
                    if exact { String::new() } else { self.people.hint(self.line.rest(from)) };
                format!("Write it as {}.{hint}", text::list(usages, "or"))
            }
        }
    }

    /// An empty complaint stands for too many words or too few.
    fn complain(&mut self, at: usize, complaint: impl FnOnce() -> String) {
        let further = |(furthest, said): &(usize, String)| {
            at > *furthest || (at == *furthest && said.is_empty())
        };
        if self.complaint.as_ref().is_none_or(further) {
            self.complaint = Some((at, complaint()));
        }
    }

    /// Tries every way to fill `slots` from word `at` on. The first slot has `filled` seats so far.
    fn fill(&mut self, slots: &[Slot], filled: usize, at: usize, prefixes: usize) {
        self.tries += 1;
        if self.tries > TRIES || self.args.len() > limits::MOVE_ARGS {
            return;
        }
        let Some((slot, later)) = slots.split_first() else {
            if at < self.line.len() {
                return self.complain(at, String::new);
            }
            return self.found.push((self.args.clone(), prefixes));
        };
        if let Slot::Seats { min, max, .. } = slot {
            let before_remark = min < max
                && matches!(later, [Slot::Text { .. }])
                && self.verb.is_some_and(|verb| verb.holds.is_none());
            let is_closed =
                before_remark && filled > 0 && self.line.word(at - 1).ends_with([':', '：']);
            if filled >= *min && (!before_remark || is_closed || self.begins_remark(filled, at)) {
                self.fill(later, 0, at, prefixes);
            }
            if filled >= *max || is_closed {
                return;
            }
        }
        if at >= self.line.len() {
            return self.complain(at, String::new);
        }
        for (arg, next, by_prefix) in self.readings(slot, later.first(), at) {
            self.args.push(arg);
            let (slots, filled) =
                if matches!(slot, Slot::Seats { .. }) { (slots, filled + 1) } else { (later, 0) };
            self.fill(slots, filled, next, prefixes + usize::from(by_prefix));
            self.args.pop();
        }
    }

    /// Whether free text begins here, after some names and no colon, and not one more name.
    fn begins_remark(&mut self, names: usize, at: usize) -> bool {
        let (line, people) = (self.line, self.people);
        let spans = line.spans(at, limits::NAME_CHARS / 2);
        let Some(&(clause, _)) = spans.last() else { return false };
        let is_set_off = names < 2
            || line.gap_after(at - 1) != " "
            || ["because", "for", "-"]
                .contains(&text::plain(line.word(at)).to_lowercase().as_str());
        let is_name =
            |&(phrase, _): &(&str, usize)| matches!(people.resolve(phrase, true), Ok((_, false)));
        let is_filler = BEFORE_A_NAME.contains(&text::fold(line.word(at)).as_str());
        if people.resolve(clause, true) != Err(None)
            || !people.hint(clause).is_empty()
            || spans.iter().any(is_name)
            || (is_filler && line.spans(at + 1, limits::NAME_CHARS / 2).iter().any(is_name))
        {
            return false;
        }
        if !is_set_off {
            self.complain(at + 1, || {
                "Put a colon after the last name, as in Ann, Bob: too slow.".into()
            });
        }
        is_set_off
    }

    /// The arguments that could begin at word `at`.
    fn readings(&mut self, slot: &Slot, next_slot: Option<&Slot>, at: usize) -> Vec<Reading> {
        let (line, end) = (self.line, self.line.len());
        let readings = match slot {
            Slot::Seats { .. } => return self.people_at(at, true),
            Slot::Member { .. } => return self.people_at(at, false),
            Slot::Text { .. } => {
                text_slot::read(self.verb, line.rest_as_laid_out(at), &self.people.names())
                    .map(|text| vec![(Arg::Text(text), end, false)])
            }
            Slot::Number { label, .. } => {
                let numbers = numbers_at(line, at, matches!(next_slot, Some(Slot::Number { .. })));
                let reading = |(number, next)| (Arg::Number(number), next, false);
                numbers.map(|numbers| numbers.into_iter().map(reading).collect()).map_err(|why| {
                    why.replace("whole number.", &format!("whole number, for {label}."))
                })
            }
            Slot::Duration { .. } => {
                seconds(line.rest(at)).map(|seconds| vec![(Arg::Number(seconds), end, false)])
            }
            Slot::Word { .. } if self.any_word => {
                Ok(vec![(Arg::Word(text::fold(line.word(at))), at + 1, false)])
            }
            Slot::Word { among, label } => {
                self.word_at(at, among).map(|word| vec![word]).ok_or_else(|| {
                    let hint = text::did_you_mean(line.word(at), among.iter().map(String::as_str));
                    format!("{} {WILL_NOT_DO} {label}.{hint}", text::quote(line.word(at)))
                })
            }
        };
        readings.unwrap_or_else(|complaint| {
            self.complain(at, || complaint);
            Vec::new()
        })
    }

    /// One of the words, whole or in the plural, or else by a part that no other has.
    fn word_at(&self, at: usize, among: &[String]) -> Option<Reading> {
        let mut phrases = self.phrases(at);
        if at + PHRASE < self.line.len() {
            phrases.insert(0, (bare(self.line.rest(at)), self.line.len()));
        }
        let find = |is_guess: bool, is_meant: &dyn Fn(&str, &str) -> bool| {
            phrases.iter().find_map(|(phrase, next)| {
                let mut meant = among.iter().filter(|known| is_meant(known, phrase));
                let only = meant.next().filter(|_| !is_guess || meant.next().is_none())?;
                Some((Arg::Word(only.clone()), *next, is_guess))
            })
        };
        let is_alias = |known: &str, phrase: &str| {
            let mut aliases = self.verb.iter().flat_map(|verb| &verb.word_aliases);
            aliases.any(|(alias, word)| word == known && bare(alias) == phrase)
        };
        let whole = find(false, &|known, phrase| bare(known) == phrase);
        whole.or_else(|| find(false, &is_alias)).or_else(|| {
            find(true, &|known, phrase| {
                let is_part =
                    |word: &str| word.len() > 3 && known.split('-').any(|part| part == word);
                let singular = phrase.strip_suffix('s').unwrap_or(phrase);
                is_part(phrase)
                    || is_part(singular)
                    || bare(known) == singular
                    || is_alias(known, singular)
            })
        })
    }

    pub fn people_at(&mut self, at: usize, seated: bool) -> Vec<Reading> {
        let (line, people) = (self.line, self.people);
        let word = text::fold(line.word(at));
        let is_filler = BEFORE_A_NAME.contains(&word.as_str())
            && line.gap_after(at) == " "
            && people.resolve(&word, seated) == Err(None);
        let mut spans = line.spans(at, limits::NAME_CHARS / 2);
        if is_filler {
            // Only a whole name can run on from such a word: `and y` is not the start of Andy.
            spans.retain(|(phrase, _)| matches!(people.resolve(phrase, seated), Ok((_, false))));
            spans.extend(line.spans(at + 1, limits::NAME_CHARS / 2));
        }
        let mut readings = Vec::new();
        let mut ambiguity = None;
        for &(phrase, next) in &spans {
            match people.resolve(phrase, seated) {
                Ok((member, by_prefix)) => {
                    let arg =
                        member.seat.filter(|_| seated).map_or(Arg::Member(member.id), Arg::Seat);
                    readings.push((arg, next, by_prefix));
                }
                Err(Some(candidates)) => ambiguity = Some((candidates, next)),
                Err(None) => {}
            }
        }
        readings.dedup();
        match (ambiguity, spans.last()) {
            (Some((candidates, next)), _) if readings.iter().all(|(_, read, _)| *read < next) => {
                self.complain(next - 1, || candidates);
            }
            (_, Some((phrase, _))) if readings.is_empty() => {
                self.complain(at, || people.nobody(phrase))
            }
            _ => {}
        }
        readings
    }
}

fn seconds(typed: &str) -> Result<i64, String> {
    let time = text::parse_duration(typed)?;
    if time.subsec_nanos() > 0 {
        return Err(format!("{} is not a whole number of seconds.", text::quote(typed)));
    }
    Ok(time.as_secs().try_into().unwrap_or(i64::MAX))
}

fn reads_alike(a: &Verb, b: &Verb) -> bool {
    let alike = |pair: (&Slot, &Slot)| match pair {
        (Slot::Seats { min, max, .. }, Slot::Seats { min: least, max: most, .. }) => {
            (min, max) == (least, most)
        }
        (a, b) => a == b,
    };
    (a.scope, a.holds) == (b.scope, b.holds)
        && a.slots.len() == b.slots.len()
        && a.slots.iter().zip(&b.slots).all(alike)
}
