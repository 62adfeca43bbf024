//! Reads a move as people type it, against the verbs that a viewer has.

use crate::game::{Arg, Move, Scope, Slot, Verb};
use crate::view::{MemberView, Standing, TableView, View};
use crate::{Refusal, RefusalKind, limits, table, text};

/// No name holds one of these. A semicolon can be part of a name, so it is only trimmed off.
const COMMAS: [char; 3] = [',', '，', '、'];
/// Names with spaces make many ways to split a line. Past this many tries, it needs commas.
const TRIES: usize = 20_000;
/// The most words that a verb or a word argument is looked for in.
const PHRASE: usize = 4;
const WILL_NOT_DO: &str = "will not do for the";

#[derive(Clone, Copy)]
struct Word {
    start: usize,
    end: usize,
    before_comma: bool,
}

fn split(line: &str) -> Vec<Word> {
    let mut words: Vec<Word> = Vec::new();
    let mut inside = false;
    for (at, c) in line.char_indices() {
        let comma = COMMAS.contains(&c);
        match words.last_mut() {
            Some(last) if comma => last.before_comma = true,
            Some(last) if inside && c != ' ' => last.end = at + c.len_utf8(),
            _ if comma || c == ' ' => {}
            _ => words.push(Word { start: at, end: at + c.len_utf8(), before_comma: false }),
        }
        inside = !comma && c != ' ';
    }
    words
}

/// A verb or word as it is compared: `Long range` and `/long-range!` are alike.
fn bare(phrase: &str) -> String {
    text::fold(phrase)
        .replace(['-', '_'], "")
        .trim_matches(['/', '!', '.', ':', ';', '"', '\''])
        .into()
}

pub(crate) fn parse(view: &View, typed: &str) -> Result<Move, Refusal> {
    if typed.len() > 8 * limits::TEXT_CHARS {
        return Err(Refusal::new(RefusalKind::Limit, "That is far too long for a move."));
    }
    let line = text::one_line(typed);
    let mut reader = Reader::new(&view.table, &line);
    let Some(first) = reader.words.first().map(|word| &line[word.start..word.end]) else {
        return Err("A move needs at least a verb.".into());
    };
    let named = reader.phrases(0).find_map(|(phrase, next)| {
        let forms: Vec<&Verb> = view.verbs().filter(|verb| bare(&verb.name) == phrase).collect();
        (!forms.is_empty()).then_some((forms, next))
    });
    match named {
        Some((forms, next)) => reader.read(&forms, next),
        None => reader.read_unoffered(view, first),
    }
}

pub(crate) fn find_member<'a>(
    table: &'a TableView,
    typed: &str,
) -> Result<&'a MemberView, Refusal> {
    let reader = Reader::new(table, "");
    Ok(reader.resolve(typed, false).map_err(|miss| miss.unwrap_or_else(|| reader.nobody(typed)))?.0)
}

/// One way to read the whole line.
struct Parse {
    words: Move,
    form: usize,
    /// How many names were given only by their start.
    prefixes: usize,
}

struct Reader<'a, 'line> {
    line: &'line str,
    words: Vec<Word>,
    people: Vec<(String, &'a MemberView)>,
    tries: usize,
    /// Whether a word slot takes words that it does not list.
    any_word: bool,
    args: Vec<Arg>,
    found: Vec<(Vec<Arg>, usize)>,
    /// The complaint of the attempt that got furthest, with how far that was.
    complaint: Option<(usize, String)>,
}

impl<'a, 'line> Reader<'a, 'line> {
    fn new(table: &'a TableView, line: &'line str) -> Self {
        let people = table.members.iter().map(|member| (text::fold(member.name.as_str()), member));
        let (words, people) = (split(line), people.collect());
        Self {
            line,
            words,
            people,
            tries: 0,
            any_word: false,
            args: Vec::new(),
            found: Vec::new(),
            complaint: None,
        }
    }

    /// The phrases that begin at a word and cross no comma, shortest first, each with the index of
    /// the word after it.
    fn spans(&self, from: usize, most: usize) -> std::vec::IntoIter<(&'line str, usize)> {
        let mut spans = Vec::new();
        for (index, word) in self.words.iter().enumerate().skip(from).take(most) {
            spans.push((&self.line[self.words[from].start..word.end], index + 1));
            if word.before_comma {
                break;
            }
        }
        spans.into_iter()
    }

    /// What a verb or word that begins here could be, bare and longest first. Stray punctuation
    /// after it counts as part of it, unless somebody's name begins so.
    fn phrases(&self, from: usize) -> std::vec::IntoIter<(String, usize)> {
        let begins_a_name = |word: &Word| {
            let folded = text::fold(&self.line[word.start..word.end]);
            !folded.is_empty()
                && bare(&folded).is_empty()
                && self.people.iter().any(|(name, _)| name.starts_with(&folded))
        };
        let later = self.words.iter().skip(from + 1).take(PHRASE - 1);
        let spans = self.spans(from, 1 + later.take_while(|word| !begins_a_name(word)).count());
        spans.rev().map(|(phrase, next)| (bare(phrase), next)).collect::<Vec<_>>().into_iter()
    }

    fn rest(&self, from: usize) -> &'line str {
        self.words.get(from).map_or("", |word| &self.line[word.start..])
    }

    fn read(&mut self, forms: &[&Verb], from: usize) -> Result<Move, Refusal> {
        let mut parses = Vec::new();
        for (form, verb) in forms.iter().enumerate() {
            // Forms that differ only in which seats they allow read alike.
            if forms[..form].iter().any(|earlier| reads_alike(earlier, verb)) {
                continue;
            }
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
        match parses.as_slice() {
            [best, next, ..] if rank(best) == rank(next) && best.words != next.words => {}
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
        match self.complaint.take() {
            Some((_, complaint)) if !complaint.is_empty() => complaint,
            _ => {
                let exact = self.resolve(self.rest(from), false).is_ok();
                let hint = if exact { String::new() } else { self.hint(self.rest(from)) };
                format!("Write it as {}.{hint}", text::list(usages, "or"))
            }
        }
    }

    /// An empty complaint stands for too many words or too few.
    fn complain(&mut self, at: usize, complaint: impl FnOnce(&Self) -> String) {
        let further = |(furthest, said): &(usize, String)| {
            at > *furthest || (at == *furthest && said.is_empty())
        };
        if self.complaint.as_ref().is_none_or(further) {
            self.complaint = Some((at, complaint(self)));
        }
    }

    /// Tries every way to fill `slots` from word `at` on. The first slot has `filled` seats so far.
    fn fill(&mut self, slots: &[Slot], filled: usize, at: usize, prefixes: usize) {
        self.tries += 1;
        if self.tries > TRIES || self.args.len() > limits::MOVE_ARGS {
            return;
        }
        let Some((slot, later)) = slots.split_first() else {
            if at < self.words.len() {
                return self.complain(at, |_| String::new());
            }
            return self.found.push((self.args.clone(), prefixes));
        };
        if let Slot::Seats { min, max, .. } = slot {
            if filled >= *min {
                self.fill(later, 0, at, prefixes);
            }
            if filled >= *max {
                return;
            }
        }
        if at >= self.words.len() {
            return self.complain(at, |_| String::new());
        }
        for (arg, next, by_prefix) in self.readings(slot, at) {
            self.args.push(arg);
            let (slots, filled) =
                if matches!(slot, Slot::Seats { .. }) { (slots, filled + 1) } else { (later, 0) };
            self.fill(slots, filled, next, prefixes + usize::from(by_prefix));
            self.args.pop();
        }
    }

    /// The arguments that could begin at word `at`, each with the index of the word after it.
    fn readings(&mut self, slot: &Slot, at: usize) -> Vec<(Arg, usize, bool)> {
        let word = &self.line[self.words[at].start..self.words[at].end];
        let single = match slot {
            Slot::Seats { .. } => return self.people_at(at, true),
            Slot::Member { .. } => return self.people_at(at, false),
            Slot::Text { .. } => Ok((Arg::Text(self.rest(at).into()), self.words.len())),
            Slot::Number { label, .. } => {
                let number = bare_number(word).map(|number| (Arg::Number(number), at + 1));
                number.ok_or_else(|| {
                    format!("{} is not a whole number, for {label}.", text::quote(word))
                })
            }
            Slot::Duration { .. } => text::parse_duration(self.rest(at)).map(|duration| {
                (Arg::Number(duration.as_secs().try_into().unwrap_or(i64::MAX)), self.words.len())
            }),
            Slot::Word { .. } if self.any_word => Ok((Arg::Word(text::fold(word)), at + 1)),
            Slot::Word { among, label } => {
                let known = self.phrases(at).find_map(|(phrase, next)| {
                    Some((
                        Arg::Word(among.iter().find(|known| bare(known) == phrase)?.clone()),
                        next,
                    ))
                });
                known.ok_or_else(|| {
                    let hint = text::did_you_mean(word, among.iter().map(String::as_str));
                    format!("{} {WILL_NOT_DO} {label}.{hint}", text::quote(word))
                })
            }
        };
        match single {
            Ok((arg, next)) => vec![(arg, next, false)],
            Err(complaint) => {
                self.complain(at, |_| complaint);
                Vec::new()
            }
        }
    }

    fn people_at(&mut self, at: usize, seated: bool) -> Vec<(Arg, usize, bool)> {
        let mut readings = Vec::new();
        let mut ambiguity = None;
        for (phrase, next) in self.spans(at, limits::NAME_CHARS / 2) {
            match self.resolve(phrase, seated) {
                Ok((member, by_prefix)) => {
                    let arg =
                        member.seat.filter(|_| seated).map_or(Arg::Member(member.id), Arg::Seat);
                    readings.push((arg, next, by_prefix));
                }
                Err(Some(candidates)) => ambiguity = Some((candidates, next)),
                Err(None) => {}
            }
        }
        let whole = self.spans(at, limits::NAME_CHARS / 2).last();
        match (ambiguity, whole) {
            (Some((candidates, next)), _) if readings.iter().all(|(_, read, _)| *read < next) => {
                self.complain(next - 1, |_| candidates);
            }
            (_, Some((phrase, _))) if readings.is_empty() => {
                self.complain(at, |reader| reader.nobody(phrase))
            }
            _ => {}
        }
        readings
    }

    /// The one person whom a phrase names, and whether only by the start of their name. The error
    /// lists the candidates if there are several, or says why the person named will not do.
    fn resolve(
        &self,
        phrase: &str,
        seated: bool,
    ) -> Result<(&'a MemberView, bool), Option<String>> {
        let present = |member: &MemberView| member.host || member.standing != Standing::Out;
        let fits =
            |member: &MemberView| if seated { member.seat.is_some() } else { present(member) };
        let folded = text::fold(phrase);
        let trimmed = folded
            .trim_start_matches(['@', '"', '“', '\''])
            .trim_end_matches(['"', '”', '\'', '.', '!', ':', ';']);
        for spelling in [folded.as_str(), trimmed] {
            // Somebody's whole name never stands for the start of another's.
            match self.people.iter().find(|(name, _)| name == spelling).map(|(_, member)| *member) {
                Some(member) if fits(member) => return Ok((member, false)),
                Some(member) => {
                    let why =
                        if seated { "has no seat in this game" } else { "has left the table" };
                    return Err(Some(format!("{} {why}.", member.name)));
                }
                None => {}
            }
        }
        let begun = self.people.iter().filter(|(name, member)| {
            fits(member)
                && !trimmed.is_empty()
                && (name.starts_with(trimmed) || name.starts_with(&folded))
        });
        let candidates: Vec<&MemberView> = begun.map(|(_, member)| *member).collect();
        match candidates.as_slice() {
            [] => Err(None),
            [only] => Ok((only, true)),
            several => {
                let names = text::list(several.iter().map(|member| member.name.as_str()), "or");
                Err(Some(format!("{} could be {names}.", text::quote(phrase))))
            }
        }
    }

    fn hint(&self, phrase: &str) -> String {
        text::did_you_mean(phrase, self.people.iter().map(|(_, member)| member.name.as_str()))
    }

    fn nobody(&self, phrase: &str) -> String {
        let first = phrase.split(' ').next().unwrap_or(phrase);
        let hint = Some(self.hint(phrase))
            .filter(|hint| !hint.is_empty())
            .unwrap_or_else(|| self.hint(first));
        format!("No player here is called {}.{hint}", text::quote(phrase))
    }

    /// Reads a verb that is not on offer as far as it can, so that the table can say why not.
    fn read_unoffered(&mut self, view: &View, first: &str) -> Result<Move, Refusal> {
        let command = self.phrases(0).find_map(|(phrase, next)| {
            Some((table::table_verbs().find(|verb| bare(verb) == phrase)?.to_owned(), next))
        });
        let (verb, mut at) =
            command.unwrap_or_else(|| (text::fold(first).trim_matches(['/', '!', '.']).into(), 1));
        let scope = match &view.you {
            _ if table::is_table_verb(&verb) => Scope::Table,
            Some(you) if you.host && you.seat.is_none() => Scope::Referee,
            _ => Scope::Seat,
        };
        let hint = text::did_you_mean(first, view.verbs().map(|verb| verb.name.as_str()));
        if scope != Scope::Table && !hint.is_empty() {
            return Err(format!("{} is not open to you now.{hint}", text::quote(first)).into());
        }
        let mut words = Move { scope, verb, args: Vec::new() };
        while words.args.len() < limits::MOVE_ARGS
            && let Some((arg, next, _)) = self.people_at(at, scope != Scope::Table).pop()
        {
            words.args.push(arg);
            at = next;
        }
        Ok(words)
    }
}

fn bare_number(word: &str) -> Option<i64> {
    text::fold(word)
        .replace(['−', '–'], "-")
        .trim_start_matches('#')
        .trim_end_matches([':', ';', '.'])
        .parse()
        .ok()
}

fn reads_alike(a: &Verb, b: &Verb) -> bool {
    let alike = |pair: (&Slot, &Slot)| match pair {
        (Slot::Seats { min, max, .. }, Slot::Seats { min: least, max: most, .. }) => {
            (min, max) == (least, most)
        }
        (a, b) => a == b,
    };
    a.scope == b.scope && a.slots.len() == b.slots.len() && a.slots.iter().zip(&b.slots).all(alike)
}
