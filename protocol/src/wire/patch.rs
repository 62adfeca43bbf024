//! What changed in a JSON text, as pieces of the text before.

use memchr::memmem;
use serde::{Deserialize, Serialize};

use crate::Blob;

/// A shorter run costs more to name than to send, and is often a coincidence.
const SHORTEST_RUN: usize = 12;
/// Each search reads the old text, so this keeps the work linear. Past it, the rest is sent whole.
const MOST_SEARCHES: usize = 512;

/// Without pieces, nothing changed.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Patch(Vec<Piece>);

/// New text, and then a run of the old.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Piece {
    text: Blob,
    from: usize,
    length: usize,
}

impl Patch {
    /// `new` must not be empty, as JSON never is.
    pub fn between(old: &[u8], new: &[u8]) -> Self {
        if old == new {
            return Self::default();
        }
        let (mut pieces, mut searches) = (Vec::new(), 0);
        // The pieces cover `new` up to `sent`. `new[at..]` is being looked for, first at `from`.
        let (mut sent, mut at, mut from) = (0, 0, 0);
        while at + SHORTEST_RUN <= new.len() && !old.is_empty() && searches < MOST_SEARCHES {
            let length = common_length(&old[from..], &new[at..]);
            if length >= SHORTEST_RUN {
                pieces.push(Piece { text: Blob(new[sent..at].into()), from, length });
                (at, from) = (at + length, from + length);
                sent = at;
            }
            // Most often one value has changed where it stands.
            let (next_at, next_from) = (end_of_value(new, at), end_of_value(old, from));
            if common_length(&old[next_from..], &new[next_at..]) >= SHORTEST_RUN {
                (at, from) = (next_at, next_from);
                continue;
            }
            searches += 1;
            match new.get(at..at + SHORTEST_RUN).and_then(|run| find(old, from, run)) {
                Some(found) => from = found,
                None => at = end_of_value(new, at + 1),
            }
        }
        if sent < new.len() {
            pieces.push(Piece { text: Blob(new[sent..].into()), from: 0, length: 0 });
        }
        Self(pieces)
    }

    /// None if the patch was made for another text.
    pub fn apply(&self, old: &[u8]) -> Option<Vec<u8>> {
        if self.0.is_empty() {
            return Some(old.into());
        }
        let mut new = Vec::new();
        for Piece { text, from, length } in &self.0 {
            new.extend(&text.0);
            new.extend(old.get(*from..)?.get(..*length)?);
        }
        Some(new)
    }
}

fn common_length(a: &[u8], b: &[u8]) -> usize {
    let blocks = a.as_chunks::<16>().0.iter().zip(b.as_chunks::<16>().0);
    let alike = 16 * blocks.take_while(|(a, b)| a == b).count();
    alike + a[alike..].iter().zip(&b[alike..]).take_while(|(a, b)| a == b).count()
}

fn end_of_value(text: &[u8], at: usize) -> usize {
    let found = text.get(at..).and_then(|rest| memchr::memchr3(b',', b']', b'}', rest));
    found.map_or(text.len(), |length| at + length)
}

/// Lists of like items repeat themselves, so the nearest place ahead is the likeliest.
fn find(old: &[u8], from: usize, run: &[u8]) -> Option<usize> {
    let ahead = memmem::find(&old[from..], run).map(|skipped| from + skipped);
    ahead.or_else(|| memmem::find(&old[..from], run))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};

    use super::*;
    use crate::codec;

    fn text() -> impl Strategy<Value = Vec<u8>> {
        let parts = [
            r#"{"seat":"#,
            r#","role":"Leader""#,
            "},",
            "]",
            ",",
            "7",
            "42",
            "é",
            "{\"out\":false,",
        ];
        let parts = prop::collection::vec(prop::sample::select(parts.to_vec()), 0..60);
        parts.prop_map(|parts| parts.concat().into_bytes())
    }

    proptest! {
        #![proptest_config(Config {
            rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::with_cases(2000)
        })]

        #[test]
        fn a_patch_gives_the_new_text(old in text(), new in text(), around in text()) {
            let [old, new] = [old, new].map(|middle| [&around[..], &middle, &around, b"}"].concat());
            prop_assert_eq!(Patch::between(&old, &new).apply(&old), Some(new.clone()));
            prop_assert_eq!(Patch::between(&[], &new).apply(&old), Some(new));
        }
    }

    fn cards(health: impl Fn(usize) -> usize, count: usize) -> Vec<u8> {
        let card =
            |seat| format!(r#"{{"seat":{seat},"health":{},"full":500,"tags":[]}}"#, health(seat));
        (0..count).map(card).collect::<Vec<_>>().join(",").into_bytes()
    }

    #[test]
    fn one_change_among_many_like_items_takes_a_few_bytes() {
        let (old, new) = (cards(|_| 500, 64), cards(|seat| if seat == 40 { 97 } else { 500 }, 64));
        assert!(codec::encode(&Patch::between(&old, &new)).len() <= 20);
        assert_eq!(codec::encode(&Patch::between(&new, &new)), [0]);
    }

    #[test]
    fn a_text_with_nothing_in_common_is_sent_whole() {
        let numbers: Vec<_> = (0..4 * MOST_SEARCHES).map(|number| number.to_string()).collect();
        let (old, new) = (cards(|_| 500, 64), numbers.join(",").into_bytes());
        let patch = Patch::between(&old, &new);
        assert_eq!((patch.0.len(), patch.apply(&old)), (1, Some(new)));
    }
}
