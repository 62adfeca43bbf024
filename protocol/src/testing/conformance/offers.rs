//! Tests what a prompt offers against what the game accepts, both ways.

use super::watchers::Watchers;
use crate::game::{Arg, Bot, Move, Prompt, Scope, Verb, Viewer};
use crate::sim::sandbox::Sandbox;
use crate::table::{State, TableVerb};
use crate::{MemberId, Refusal};

/// One form of each verb seen so far, from which to make moves that may well be illegal now.
#[derive(Default)]
pub(super) struct Vocabulary(Vec<Verb>);

/// Whether the game accepts a move, and if so whether as a secret.
fn judge(state: &State, viewer: Viewer, words: &Move) -> Result<bool, Refusal> {
    state
        .any_game()
        .expect("a game")
        .check(viewer, words, state.names())
        .map(|checked| checked.secret)
}

impl Vocabulary {
    pub fn learn(&mut self, table: &State, prompt: &Prompt) {
        for verb in &prompt.verbs {
            if !self
                .0
                .iter()
                .any(|known| known.name == verb.name && known.slots.len() == verb.slots.len())
            {
                // A player may have a `roll` of the game's, which comes before the host's.
                let clashes = |own: TableVerb| {
                    own.name() == verb.name && (verb.scope != Scope::Seat || own != TableVerb::Roll)
                };
                assert!(
                    !TableVerb::under(table.table_rules()).any(clashes),
                    "`{}` is one of the table's own verbs",
                    verb.name
                );
                assert!(!verb.help.is_empty(), "`{}` has no help", verb.name);
                self.0.push(verb.clone());
            }
        }
    }

    pub fn check(&mut self, sandbox: &mut Sandbox, watchers: &Watchers, rng: &mut Bot) {
        let live = sandbox.state();
        let watching = rng.pick(watchers.members());
        let waited_on = rng.pick(live.waiting_on()).map(|seat| (live.holder(seat), live));
        let mut refused = None;
        for (member, known) in watching.into_iter().chain(waited_on) {
            let Some(viewer) = live.viewer(member) else { continue };
            let prompt = live.you(member).and_then(|you| you.question);
            if let Some(prompt) = &prompt {
                self.learn(live, prompt);
                check_offered(live, member, viewer, prompt, rng);
            }
            for _ in 0..4 {
                let Some(words) = self.probe(live, viewer, prompt.as_ref(), rng) else { continue };
                let verdict = judge(live, viewer, &words);
                let offered = prompt.as_ref().is_some_and(|prompt| prompt.offers(&words));
                assert_eq!(
                    verdict.is_ok(),
                    offered,
                    "{viewer:?} playing {words:?} gets {verdict:?} at {prompt:?}"
                );
                assert_eq!(
                    judge(known, viewer, &words),
                    verdict,
                    "the answer to {words:?} depends on a secret"
                );
                refused = refused.or((!offered && !live.is_bot(member)).then_some((member, words)));
            }
            if let Viewer::Seat(seat) = viewer
                && live.waiting_on().contains(seat)
            {
                let blind = known.bot_move(seat, &mut rng.clone());
                assert_eq!(blind, live.bot_move(seat, rng), "the bot's move depends on a secret");
            }
        }
        if let Some((member, words)) = refused.filter(|_| rng.chance(25)) {
            let (before, entries) = (live.clone(), sandbox.table.ledger().next_seq());
            assert!(
                sandbox.play(member, words).is_err(),
                "the table accepts what the game refuses"
            );
            assert!(
                *sandbox.state() == before && sandbox.table.ledger().next_seq() == entries,
                "a refusal changed the table"
            );
        }
    }

    /// A move from now or earlier, often with one thing changed.
    fn probe(
        &self,
        live: &State,
        viewer: Viewer,
        prompt: Option<&Prompt>,
        rng: &mut Bot,
    ) -> Option<Move> {
        let mut words = match prompt.filter(|_| rng.chance(50)) {
            Some(prompt) => rng.any_move(prompt)?,
            None => {
                let earlier = rng.pick(&self.0)?.clone();
                rng.any_move(&Prompt::new("", [earlier], ""))?
            }
        };
        words.scope = if viewer == Viewer::Referee { Scope::Referee } else { Scope::Seat };
        let (index, anybody) =
            (rng.below(words.args.len()), Arg::Seat(rng.pick(live.names().seats())?));
        let has_room = words.args.len() < crate::limits::MOVE_ARGS;
        match (rng.below(6), words.args.get_mut(index)) {
            (0, _) => drop(words.args.pop()),
            // The table refuses a longer move before the game sees it.
            (1, _) if has_room => words.args.push(anybody),
            (2..=4, Some(Arg::Number(number))) => {
                *number = [i64::MIN, -1, 0, *number + 1, i64::MAX][rng.below(5)]
            }
            (2, Some(word @ Arg::Word(_))) => *word = Arg::Word("nonsense".into()),
            (2..=4, Some(arg)) => *arg = anybody,
            _ => {}
        }
        Some(words)
    }
}

fn check_offered(live: &State, member: MemberId, viewer: Viewer, prompt: &Prompt, rng: &mut Bot) {
    assert!(!prompt.question.is_empty(), "a prompt asks nothing");
    let random = rng.any_move(prompt).expect("an offered verb can be filled");
    let view = live.view(Some(member));
    let typed = view.words(&random);
    assert_eq!(view.parse(&typed).as_ref(), Ok(&random), "`{typed}` does not read back");
    for words in prompt.moves(24).into_iter().chain([random]) {
        let verb =
            prompt.verbs.iter().find(|verb| verb.offers(&words)).expect("a listed move is offered");
        assert_eq!(
            judge(live, viewer, &words),
            Ok(verb.secret),
            "{viewer:?} is offered {words:?}, as secret or not"
        );
    }
}
