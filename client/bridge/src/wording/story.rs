//! The story in a few lines, however many play.

use rollbook_protocol::game::{Sentence, Tone};

use super::{shorten, strong, text};
use crate::chat::Line;

/// In characters: the sentences of one message, those of one that had more, and those of a line.
const BUDGET: usize = 1200;
const ABRIDGED: usize = 700;
const LINE: usize = 400;

pub enum Item {
    Sentence(Sentence),
    /// A post, a narration or a line of chat.
    Writing {
        name: String,
        text: String,
        most: usize,
    },
}

/// Which items there is room for: the headings, and then the sentences nearest to either end, which
/// say how things began and what came of them.
fn choose(items: &[Item]) -> Vec<bool> {
    let mut sentences = Vec::new();
    for (index, item) in items.iter().enumerate() {
        if let Item::Sentence(sentence) = item {
            let from_an_end = index.min(items.len() - 1 - index);
            let length = sentence.text.chars().count().min(LINE);
            sentences.push((!is_heading(sentence), from_an_end, index, length));
        }
    }
    sentences.sort();
    let fits = sentences.iter().map(|(.., length)| length).sum::<usize>() <= BUDGET;
    let (mut is_kept, mut used) = (vec![true; items.len()], 0);
    for (.., index, length) in sentences {
        used += length;
        is_kept[index] = fits || used <= ABRIDGED;
    }
    is_kept
}

fn is_heading(sentence: &Sentence) -> bool {
    matches!(sentence.tone, Tone::Round | Tone::Result)
}

/// Gives the lines, and how many sentences there was no room for.
pub fn condense(items: Vec<Item>) -> (Vec<Line>, usize) {
    let is_kept = choose(&items);
    let left_out = is_kept.iter().filter(|is_kept| !**is_kept).count();
    let (mut lines, mut used, mut gap) = (Vec::<Line>::new(), LINE, " ");
    for (item, is_kept) in items.into_iter().zip(is_kept) {
        match item {
            Item::Writing { name, text: written, most } => {
                lines.push(vec![strong(name), text(format!(": {}", shorten(&written, most)))]);
                used = LINE;
            }
            Item::Sentence(_) if !is_kept => gap = " … ",
            Item::Sentence(sentence) => {
                let (said, is_heading) = (shorten(&sentence.text, LINE), is_heading(&sentence));
                let length = said.chars().count() + 1;
                // One that ends in a player's words has no stop to end it.
                let next_gap = if said.ends_with(['.', '!', '?']) { " " } else { " · " };
                let span = if is_heading { strong(said) } else { text(said) };
                match lines.last_mut().filter(|_| used + length <= LINE && !is_heading) {
                    Some(line) => {
                        line.extend([text(gap), span]);
                        used += length;
                    }
                    None => {
                        lines.push(vec![span]);
                        used = length;
                    }
                }
                gap = next_gap;
            }
        }
    }
    (lines, left_out)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_round_keeps_its_ends_and_its_headings() {
        let filler = Sentence::bad("x".repeat(99));
        let mut sentences = vec![filler; 60];
        sentences[0] = Sentence::plain("Ann rolls 55.");
        sentences[30] = Sentence::round("Round 2.");
        sentences[59] = Sentence::good("Bob takes the crown.");
        let (lines, left_out) = condense(sentences.into_iter().map(Item::Sentence).collect());
        assert_eq!((lines.len(), left_out), (2, 51));
        assert_eq!((&lines[0][0], &lines[1][0]), (&text("Ann rolls 55."), &strong("Round 2.")));
        assert_eq!(lines[1][1], text(" … "));
        assert_eq!(lines[1].last(), Some(&text("Bob takes the crown.")));
    }
}
