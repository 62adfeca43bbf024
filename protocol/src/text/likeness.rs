//! Which names a reader could take for each other.

use super::fold;

/// Two names look alike if they have either of these in common.
pub(crate) fn looks(name: &str) -> [String; 2] {
    [fold(name), latin_look(name)]
}

#[doc(hidden)]
pub fn look_alike(one: &str, other: &str) -> bool {
    let others = looks(other);
    looks(one).iter().any(|look| others.contains(look))
}

/// Whether a name such as `[The Host]` passes for this title, which is in lower case.
#[doc(hidden)]
pub fn passes_for(name: &str, title: &str) -> bool {
    looks(name).iter().any(|look| {
        let letters = look.replace(|c: char| !c.is_alphanumeric(), "");
        letters.strip_prefix("the").unwrap_or(&letters) == title
    })
}

/// With Greek and Cyrillic letters as the Latin ones that they resemble. Unicode's skeletons go
/// further, and would merge letters that a script's own readers tell apart.
fn latin_look(name: &str) -> String {
    let mut look = String::new();
    for c in name.chars() {
        if !('\u{370}'..'\u{530}').contains(&c) {
            look.push(c);
            continue;
        }
        let skeleton: String = unicode_security::skeleton(c.encode_utf8(&mut [0; 4])).collect();
        // The skeleton of every capital I is an l.
        match skeleton.as_str() {
            "l" if c.is_uppercase() => look.push('I'),
            latin if latin.starts_with(|c: char| c.is_ascii_alphabetic()) => look += latin,
            _ => look.push(c),
        }
    }
    fold(&look)
}
