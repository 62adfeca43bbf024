//! Who is meant by a typed name.

use unicode_normalization::UnicodeNormalization;

use crate::present::view::{MemberView, Standing, TableView};
use crate::text;

/// What chats put before a name: a mention's sign, or a rank.
const BEFORE: [char; 12] = ['@', '+', '%', '#', '~', '&', '*', '★', '☆', '"', '“', '\''];
const AFTER: [char; 9] = ['"', '”', '\'', '*', '.', '!', '?', ':', ';'];
/// Words of a sentence, which never stand for the start of a name.
const FILLERS: [&str; 10] = ["and", "or", "at", "on", "to", "for", "the", "with", "me", "all"];
pub(super) const NOBODY: &str = "No player here is called";

pub(super) struct People<'a>(Vec<Person<'a>>);

struct Person<'a> {
    folded: String,
    simple: String,
    member: &'a MemberView,
}

/// A folded name without its accents, and without the emoji and signs around it.
fn simple(folded: &str) -> String {
    unaccented(folded).trim_matches(|c: char| !c.is_alphanumeric()).into()
}

fn unaccented(folded: &str) -> String {
    folded.nfd().filter(|c| !matches!(c, '\u{300}'..='\u{36f}')).nfc().collect()
}

impl<'a> People<'a> {
    pub fn at(table: &'a TableView) -> Self {
        let people = table.members.iter().map(|member| {
            let folded = text::fold(member.name.as_str());
            Person { simple: simple(&folded), folded, member }
        });
        Self(people.collect())
    }

    pub fn names(&self) -> Vec<&'a str> {
        self.0.iter().map(|person| person.member.name.as_str()).collect()
    }

    pub fn any_begins_with(&self, folded: &str) -> bool {
        self.0.iter().any(|person| person.folded.starts_with(folded))
    }

    /// The one person whom a phrase names, and whether only by the start of their name. The error
    /// lists the candidates if there are several, or says why the person named will not do.
    pub fn resolve(
        &self,
        phrase: &str,
        seated: bool,
    ) -> Result<(&'a MemberView, bool), Option<String>> {
        let present =
            |member: &MemberView| member.host || member.vacant || member.standing != Standing::Out;
        let fits =
            |member: &MemberView| if seated { member.seat.is_some() } else { present(member) };
        let folded = text::fold(phrase);
        let trimmed = text::unwrapped(&folded).trim_start_matches(BEFORE).trim_end_matches(AFTER);
        let plain = unaccented(trimmed);
        let all = |is_meant: &dyn Fn(&Person) -> bool| -> Vec<&'a MemberView> {
            self.0.iter().filter(|person| is_meant(person)).map(|person| person.member).collect()
        };
        let one_of = |several: &[&MemberView]| {
            let names = text::list(several.iter().map(|member| member.name.as_str()), "or");
            Some(format!("{} could be {names}.", text::quote(phrase)))
        };
        // Somebody's whole name never stands for the start of another's.
        let spellings: [&dyn Fn(&Person) -> bool; 3] =
            [&|person| person.folded == folded, &|person| person.folded == trimmed, &|person| {
                !plain.is_empty() && person.simple == plain
            }];
        if let Some(named) = spellings.into_iter().map(all).find(|named| !named.is_empty()) {
            let fitting: Vec<_> = named.iter().copied().filter(|member| fits(member)).collect();
            let why = if seated { "has no seat in this game" } else { "has left the table" };
            return match fitting.as_slice() {
                [] => Err(Some(format!("{} {why}.", named[0].name))),
                [only] => Ok((only, false)),
                several => Err(one_of(several)),
            };
        }
        if plain.is_empty() || FILLERS.contains(&trimmed) {
            return Err(None);
        }
        let begun = all(&|person| {
            fits(person.member)
                && (person.folded.starts_with(trimmed)
                    || person.folded.starts_with(&folded)
                    || person.simple.starts_with(&plain))
        });
        match begun.as_slice() {
            [] => Err(None),
            [only] => Ok((only, true)),
            several => Err(one_of(several)),
        }
    }

    pub fn hint(&self, phrase: &str) -> String {
        text::did_you_mean(phrase, self.names())
    }

    pub fn nobody(&self, phrase: &str) -> String {
        let first = phrase.split(' ').next().unwrap_or(phrase);
        let hint = Some(self.hint(phrase))
            .filter(|hint| !hint.is_empty())
            .unwrap_or_else(|| self.hint(first));
        format!("{NOBODY} {}.{hint}", text::quote(phrase))
    }
}
