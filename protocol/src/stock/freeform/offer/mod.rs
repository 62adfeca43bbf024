//! The host's words as they stand now, and which of them come next.

pub(super) mod player;
mod verbs;

use super::Freeform;
use crate::game::{Names, Prompt, SeatSet, Verb};

/// The most verbs that are put first.
const SUGGESTED: usize = 4;

/// Verbs, and the reasons for those that are missing.
#[derive(Default)]
struct Menu {
    verbs: Vec<Verb>,
    missing: Vec<(String, &'static str)>,
}

impl Menu {
    fn add(&mut self, forms: impl IntoIterator<Item = Verb>) {
        self.verbs.extend(forms);
    }

    /// Adds the forms, or else says why not.
    fn add_if(
        &mut self,
        holds: bool,
        why_not: &'static str,
        forms: impl IntoIterator<Item = Verb>,
    ) {
        for verb in forms {
            if holds {
                self.verbs.push(verb);
            } else if !self.missing.iter().any(|(name, _)| *name == verb.name) {
                self.missing.push((verb.name, why_not));
            }
        }
    }
}

pub(super) fn rulings(game: &Freeform, names: &Names) -> Prompt {
    let mut menu = Menu::default();
    verbs::questions(game, &mut menu);
    verbs::battles(game, &mut menu);
    verbs::progress(game, names, &mut menu);
    verbs::counters(game, &mut menu);
    verbs::markers(game, &mut menu);
    verbs::lots(game, &mut menu);
    verbs::secrets(game, &mut menu);
    let all_are_in = game.open.as_ref().is_some_and(|open| open.waiting_on().is_empty());
    let mut prompt = Prompt::new(situation(game, names), menu.verbs, "").due(all_are_in);
    let mut steps = next_steps(game);
    steps.retain(|step| prompt.verbs.iter().any(|verb| verb.name == *step));
    // However many steps a round has, it can always be ended.
    if steps.iter().skip(SUGGESTED).any(|step| *step == "round") {
        steps[SUGGESTED - 1] = "round";
    }
    steps.truncate(SUGGESTED);
    for step in &steps {
        let first = prompt.verbs.iter_mut().find(|verb| verb.name == *step);
        first.into_iter().for_each(|verb| verb.suggested = true);
    }
    let place = |verb: &Verb| steps.iter().position(|step| *step == verb.name);
    prompt.verbs.sort_by_key(|verb| place(verb).unwrap_or(SUGGESTED));
    menu.missing.into_iter().fold(prompt, |prompt, (verb, why)| prompt.without(&verb, why))
}

fn situation(game: &Freeform, names: &Names) -> String {
    match (&game.open, game.audience) {
        (Some(open), _) => {
            let (answered, asked) = ((open.answered & open.asked).len(), open.asked.len());
            format!("{answered} of {asked} have answered: {}", open.question.text)
        }
        (None, SeatSet::EMPTY) => {
            format!("Round {}, with {} still in. What next?", game.round, game.living.len())
        }
        (None, audience) => format!("Your next question is for {}.", names.list(audience)),
    }
}

/// The set-up's buttons, less those whose moment has passed.
fn next_steps(game: &Freeform) -> Vec<&str> {
    if game.open.is_some() {
        return vec!["reveal"];
    }
    if game.living.len() <= 1 && !game.exits.is_empty() {
        return vec![if game.living.is_empty() { "no-winner" } else { "winner" }, "back-in"];
    }
    let is_timely = |step: &&str| match *step {
        "ask" => !game.asked_this_round || game.theme.question.is_none(),
        "deal" => game.theme.deck.is_some() && game.hidden().all(|held| held.holder.is_none()),
        "secret-roll" => game.hidden().all(|held| held.holder.is_some()),
        "give-at-random" => game.markers.iter().any(|(_, holder)| holder.is_none()),
        _ => true,
    };
    game.theme.buttons.iter().map(String::as_str).filter(is_timely).collect()
}
