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

/// With other scripts' letters as the Latin ones that they resemble. ASCII is left alone, or `Ian`
/// would be `lan`.
fn latin_look(name: &str) -> String {
    let mut look = String::new();
    for c in name.chars() {
        if c.is_ascii() {
            look.push(c);
            continue;
        }
        let skeleton: String = unicode_security::skeleton(c.encode_utf8(&mut [0; 4])).collect();
        // The skeleton of every capital I is an l.
        look += if skeleton == "l" && c.is_uppercase() { "I" } else { &skeleton };
    }
    fold(&look)
}
