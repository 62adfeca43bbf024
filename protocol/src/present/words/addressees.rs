//! The names before the colon in `ask Ann, Bob: Which door?`.

use super::line::TypedLine;
use super::people::People;
use crate::game::Arg;
use crate::{limits, text};

const JOINERS: [&str; 3] = ["and", "&", "+"];
const COLONS: [char; 2] = [':', '：'];
/// It names nobody in particular, and keeps any names that follow as text.
pub(super) const EVERYBODY: &str = "everybody:";

/// Those named from word `from` on, and the index of the word after them. There are none if the
/// words before the colon are anything but a list of players, as in `Ann or Bob: who wins?`.
pub(super) fn addressees(
    line: &TypedLine,
    people: &People,
    from: usize,
) -> Result<(Vec<Arg>, usize), String> {
    if text::fold(line.word(from)) == EVERYBODY {
        return Ok((Vec::new(), from + 1));
    }
    let nobody = Ok((Vec::new(), from));
    let (mut named, mut guesses, mut slip, mut at) = (Vec::new(), 0, None, from);
    while at == from || !line.word(at - 1).ends_with(COLONS) {
        if at >= line.len() {
            return nobody;
        }
        let spans = line.spans(at, limits::NAME_CHARS / 2);
        let found = spans.iter().rev().find_map(|&(phrase, next)| {
            let (member, by_prefix) = people.resolve(phrase, true).ok()?;
            Some((member.seat?, by_prefix, next))
        });
        if let Some((seat, by_prefix, next)) = found {
            named.push(Arg::Seat(seat));
            (guesses, at) = (guesses + usize::from(by_prefix), next);
            continue;
        }
        if at == from || !JOINERS.contains(&text::fold(line.word(at)).as_str()) {
            let Some(why) = slip_at(line, people, at) else { return nobody };
            slip = Some(why);
        }
        at += 1;
    }
    match slip {
        // `Q: Why?` is not for Quinn.
        _ if named.len() == guesses && guesses < 2 => nobody,
        Some(why) => Err(why),
        None if named.len() >= limits::MOVE_ARGS => {
            Err(format!("Name up to {} players.", limits::MOVE_ARGS - 1))
        }
        None => Ok((named, at)),
    }
}

/// Why a word that stands where a name would, and looks like one, is nobody's.
fn slip_at(line: &TypedLine, people: &People, at: usize) -> Option<String> {
    let word = line.word(at).trim_end_matches(COLONS);
    if word == line.word(at) && line.gap_after(at) == " " {
        return None;
    }
    let is_like_a_name = word.starts_with(char::is_uppercase) || !people.hint(word).is_empty();
    let why = people.resolve(word, true).err().flatten();
    why.or(is_like_a_name.then(|| people.nobody(word)))
}
