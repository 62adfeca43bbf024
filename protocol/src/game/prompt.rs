//! A question, and the moves that answer it.

use serde::{Deserialize, Serialize};

use super::{Move, Verb};

/// A question to one seat, or to the host.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Prompt {
    pub question: String,
    /// The legal moves are all the ways to fill the slots of any of these. A name may come more
    /// than once, where one argument limits the next.
    pub verbs: Vec<Verb>,
    /// What silence plays: a move's words, or a short phrase. Empty if silence changes nothing.
    pub default: String,
    /// Moves that the viewer might look for among `verbs`, and why each is not there.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub unavailable: Vec<Unavailable>,
    /// For rulings: one is due, so the host should be told, though the game does not wait.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub due: bool,
}

/// A verb that cannot be used now.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Unavailable {
    pub verb: String,
    /// A sentence.
    pub why: String,
}

impl Prompt {
    /// Drops any verb with a slot that cannot be filled.
    pub fn new(
        question: impl Into<String>,
        verbs: impl IntoIterator<Item = Verb>,
        default: impl Into<String>,
    ) -> Self {
        let verbs = verbs.into_iter().filter(Verb::can_be_filled).collect();
        let (question, default) = (question.into(), default.into());
        Self { question, verbs, default, unavailable: Vec::new(), due: false }
    }

    /// Says why a verb is not offered.
    #[must_use]
    pub fn without(mut self, verb: &str, why: impl Into<String>) -> Self {
        self.unavailable.push(Unavailable { verb: verb.into(), why: why.into() });
        self
    }

    #[must_use]
    pub fn due(self, due: bool) -> Self {
        Self { due, ..self }
    }

    pub fn offers(&self, words: &Move) -> bool {
        self.verbs.iter().any(|verb| verb.offers(words))
    }

    /// Up to `most` legal moves, shared evenly among the verbs.
    pub fn moves(&self, most: usize) -> Vec<Move> {
        let mut fillings: Vec<_> =
            self.verbs.iter().map(|verb| verb.moves(most).into_iter()).collect();
        let mut taken = vec![Vec::new(); fillings.len()];
        let mut left = most;
        loop {
            let before = left;
            for (from, into) in fillings.iter_mut().zip(&mut taken) {
                if left > 0
                    && let Some(words) = from.next()
                {
                    into.push(words);
                    left -= 1;
                }
            }
            if left == before {
                return taken.concat();
            }
        }
    }
}
