//! What a bot has to go on, besides the game.

use super::{Arg, Move, Prompt, Slot, Verb};
use crate::dice::Stream;
use crate::{Hash, Names};

/// A bot's own randomness, which has nothing to do with the table's dice.
#[derive(Clone, Debug)]
pub struct Bot {
    stream: Stream,
    pub(crate) names: Names,
    pub(crate) people_are_deciding: bool,
}

impl Bot {
    pub fn new(seed: Hash) -> Self {
        let names = Names::new(0, Default::default());
        Self { stream: Stream::from_hash(seed), names, people_are_deciding: false }
    }

    pub fn names(&self) -> &Names {
        &self.names
    }

    /// Whether the table also waits on a person. A bot may then leave them the first choice.
    pub fn people_are_deciding(&self) -> bool {
        self.people_are_deciding
    }

    /// Uniform on `0..n`, or 0 if `n` is.
    pub fn below(&mut self, n: usize) -> usize {
        self.stream.draw(0, u32::try_from(n.saturating_sub(1)).unwrap_or(u32::MAX)) as usize
    }

    pub fn chance(&mut self, percent: usize) -> bool {
        self.below(100) < percent
    }

    pub fn pick<T>(&mut self, among: impl IntoIterator<Item = T>) -> Option<T> {
        let mut among: Vec<T> = among.into_iter().collect();
        let index = self.below(among.len());
        (index < among.len()).then(|| among.swap_remove(index))
    }

    /// Random play: any of the prompt's verbs, then any of its forms, filled in any way.
    pub fn any_move(&mut self, prompt: &Prompt) -> Option<Move> {
        let mut names: Vec<&str> = prompt.verbs.iter().map(|verb| verb.name.as_str()).collect();
        names.sort_unstable();
        names.dedup();
        let name = self.pick(names)?;
        let verb = self.pick(prompt.verbs.iter().filter(|verb| verb.name == name))?;
        let mut args = Vec::new();
        for slot in &verb.slots {
            self.fill(verb, slot, &mut args)?;
        }
        Some(verb.with_args(args))
    }

    fn fill(&mut self, verb: &Verb, slot: &Slot, args: &mut Vec<Arg>) -> Option<()> {
        match slot {
            Slot::Seats { among, min, max, .. } => {
                let mut left = among.clone();
                for _ in 0..self.pick(*min..=among.len().min(*max))? {
                    args.push(Arg::Seat(left.swap_remove(self.below(left.len()))));
                }
            }
            Slot::Member { among, .. } => args.push(Arg::Member(*self.pick(among)?)),
            Slot::Word { among, .. } => args.push(Arg::Word(self.pick(among)?.clone())),
            Slot::Number { min, max, .. } | Slot::Duration { min, max, .. } => {
                let span = usize::try_from(max.abs_diff(*min)).unwrap_or(usize::MAX);
                let offset = self.below(span.saturating_add(1)) as i64;
                args.push(Arg::Number(min.saturating_add(offset)));
            }
            Slot::Text { label, .. } => args.push(verb.sample_text(label)),
        }
        Some(())
    }
}
