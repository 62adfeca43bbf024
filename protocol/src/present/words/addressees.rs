//! The names before the colon in `ask Ann, Bob: Which door?`.

use super::line::TypedLine;
use super::people::People;
use crate::game::Arg;
use crate::{limits, text};

const JOINERS: [&str; 3] = ["and", "&", "+"];

/// Those named from word `from` on, and the index of the word after them. There are none if the
/// words before the colon are anything but a list of players, as in `Ann or Bob: who wins?`.
pub(super) fn addressees(
    line: &TypedLine,
    people: &People,
    from: usize,
) -> Result<(Vec<Arg>, usize), String> {
    let nobody = Ok((Vec::new(), from));
    let is_closed = |next: usize| line.word(next - 1).ends_with([':', '：']);
    let Some(end) = (from + 1..=line.len()).find(|&next| is_closed(next)) else { return nobody };
    let (mut named, mut guesses, mut slip, mut at) = (Vec::new(), 0, None, from);
    while at < end {
        let spans = line.spans(at, (end - at).min(limits::NAME_CHARS / 2));
        let found = spans.iter().rev().find_map(|&(phrase, next)| {
            let (member, by_prefix) = people.resolve(phrase, true).ok()?;
            Some((member.seat?, by_prefix, next))
        });
        let word = line.word(at).trim_end_matches([':', '：']);
        match (found, people.resolve(word, true)) {
            (Some((seat, by_prefix, next)), _) => {
                named.push(Arg::Seat(seat));
                guesses += usize::from(by_prefix);
                at = next;
                continue;
            }
            _ if at > from && JOINERS.contains(&text::fold(word).as_str()) => {}
            (_, Err(Some(why))) => slip = Some(why),
            // Between commas, a word that is not a name is more likely a slip than a sentence.
            _ if spans.len() == 1 && at > from && line.gap_after(at - 1) != " " => {
                slip = Some(people.nobody(word));
            }
            _ if !people.hint(word).is_empty() => slip = Some(people.nobody(word)),
            _ => return nobody,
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
        None => Ok((named, end)),
    }
}
