//! The reader of links, as chats, forums and mail wrap them.

use super::{plain, quote};

/// What stands around a link and is never part of one of ours.
const AROUND: &str = " <>()[]{}\"'`|*“”‘’«»「」。、";
/// The same, once a browser has taken it for part of the address.
const ENCODED: [&str; 7] = ["%7C", "%7c", "%3E", "%3e", "%29", "%22", "%60"];
const AFTER: [char; 9] = ['.', ',', '!', '?', ';', ':', '_', '~', '…'];
/// The lengths of a private link's `TOKEN` and `TOKEN.KEY`.
const SEAT_LENGTHS: [usize; 2] = [64, 129];
/// What stands before the code in a link.
const TABLE: &str = "/t/";
const ROOM: &str = "/r/";

/// Finds the one link in what was pasted. If there is none, it gives the text without its wrapping,
/// which may be a table's code or a bare host. No error repeats the private part of a link.
pub fn read_link(pasted: &str) -> Result<String, String> {
    find_link(pasted, TABLE)
}

fn find_link(pasted: &str, mark: &str) -> Result<String, String> {
    let text = plain(pasted).replace('\\', "").replace("%20", "");
    let text = ENCODED.iter().fold(text, |text, encoded| text.replace(encoded, " "));
    let words = words(&text);
    let found = |is_link: &dyn Fn(&str) -> bool| -> Vec<String> {
        let starts = (0..words.len()).filter(|&at| is_link(words[at]));
        starts.map(|at| mended(words[at], &words[at + 1..], mark)).collect()
    };
    let mut links = found(&|word| split_at(word, mark).is_some());
    if links.is_empty() {
        links = found(&|word| word.contains("://"));
    }
    // A forum shows a link as its own text, often shortened.
    let Some(longest) = links.iter().max_by_key(|link| link.len()) else {
        return Ok(trimmed(&words.join(" ")).into());
    };
    if links.iter().any(|link| !longest.to_lowercase().contains(&link.to_lowercase())) {
        return Err("That holds more than one link. Paste only the one that you mean.".into());
    }
    Ok(longest.clone())
}

fn words(text: &str) -> Vec<&str> {
    let is_ipv6 = |inside: &str| {
        inside.contains(':') && inside.chars().all(|c| c.is_ascii_hexdigit() || ":.".contains(c))
    };
    let parts_words = |&(at, c): &(usize, char)| match c {
        '[' => !text[at + 1..].split_once(']').is_some_and(|(inside, _)| is_ipv6(inside)),
        ']' => !text[..at].rsplit_once('[').is_some_and(|(_, inside)| is_ipv6(inside)),
        _ => AROUND.contains(c),
    };
    let (mut words, mut start) = (Vec::new(), 0);
    for (at, c) in text.char_indices().filter(parts_words).chain([(text.len(), ' ')]) {
        words.push(&text[start..at]);
        start = at + c.len_utf8();
    }
    words.retain(|word| !word.is_empty());
    words
}

fn trimmed(word: &str) -> &str {
    word.trim_start_matches(['_', '~']).trim_end_matches(|c| c == ' ' || AFTER.contains(&c))
}

/// A link from its scheme on, with the pieces that a line break or a space cut off it.
fn mended(word: &str, later: &[&str], mark: &str) -> String {
    let scheme = word.find("://").map_or("", |at| &word[..at]);
    let before = scheme.trim_end_matches(|c: char| c.is_ascii_alphabetic());
    let mut link = word[before.len()..].to_owned();
    for piece in later {
        let is_half = |text: &str| text.len() == 5 && text.chars().all(char::is_alphanumeric);
        let is_hex = piece.chars().all(|c| c.is_ascii_hexdigit() || c == '.');
        let belongs = match link.split_once("#seat=") {
            Some((_, seat)) => {
                let is_whole = SEAT_LENGTHS.contains(&trimmed(seat).len());
                is_hex && (!is_whole || (trimmed(seat).len() == 64 && piece.len() > 8))
            }
            None if link.contains('#') && mark == ROOM => {
                is_hex && link.rsplit('=').next().is_some_and(|key| trimmed(key).len() < 64)
            }
            None => split_at(&link, mark)
                .is_some_and(|(_, code)| is_half(code) && is_half(trimmed(piece))),
        };
        if !belongs {
            break;
        }
        link += piece;
    }
    trimmed(&link).into()
}

/// Splits at the last `/t/`.
pub fn split_at_table(link: &str) -> Option<(&str, &str)> {
    split_at(link, TABLE)
}

fn split_at<'a>(link: &'a str, mark: &str) -> Option<(&'a str, &'a str)> {
    let at = link.to_ascii_lowercase().rfind(mark)?;
    Some((&link[..at], &link[at + mark.len()..]))
}

/// The parts of `BASE/t/CODE#FRAGMENT`, or of a bare code. None of them has been checked.
pub struct TableLink {
    pub base: Option<String>,
    pub code: String,
    pub fragment: String,
}

pub fn read_table_link(pasted: &str) -> Result<TableLink, String> {
    read_parts(pasted, TABLE, "table")
}

/// The same for `BASE/r/CODE#FRAGMENT`.
pub fn read_room_link(pasted: &str) -> Result<TableLink, String> {
    read_parts(pasted, ROOM, "room")
}

fn read_parts(pasted: &str, mark: &str, what: &str) -> Result<TableLink, String> {
    let link = find_link(pasted, mark)?;
    let link = link.trim_start_matches('#');
    let (link, fragment) = link.split_once('#').unwrap_or((link, ""));
    let link = link.split('?').next().unwrap_or(link);
    let (base, code) = match split_at(link, mark) {
        Some((base, rest)) => (Some(base.into()), rest.split('/').next().unwrap_or(rest)),
        None if link.contains(['/', ':']) => {
            return Err(format!(
                "{} names no {what}. A {what}'s link ends in {mark}CODE.",
                quote(link)
            ));
        }
        None => (None, link),
    };
    Ok(TableLink { base, code: code.into(), fragment: fragment.into() })
}
