//! Picking and typing moves, chat and posts.

use insta::assert_snapshot;
use rollbook_protocol::game::Move;
use rollbook_protocol::{InputId, Refusal};

use super::*;
use crate::tui::picker::Picker;

fn arena() -> Rig {
    Rig::started("hunger-games", 8, Some(ANN))
}

#[track_caller]
fn act(request: Option<Request>) -> (String, u32, String) {
    match request {
        Some(Request::Act { words, prompt, post }) => (words, prompt, post),
        other => panic!("{other:?} is no move"),
    }
}

/// Every move that picking alone leads to.
fn pickable(view: &View, line: &str, found: &mut Vec<Move>) {
    for choice in Picker::new(view, line).choices {
        if !choice.is_last {
            assert!(choice.line.len() > line.len(), "{line:?} leads nowhere");
            pickable(view, &choice.line, found);
        } else if !choice.line.starts_with('/') {
            let words = view.parse(&choice.line).unwrap();
            assert!(view.verbs().any(|verb| verb.offers(&words)), "{:?} is not legal", choice.line);
            found.push(words);
        }
    }
}

#[test]
fn the_picker_leads_to_every_legal_move_and_to_no_other() {
    use rollbook_protocol::game::Arg::{Number, Text};
    for game in GAMES {
        let mut rig = Rig::started(game, 8, None);
        for _ in 0..40 {
            let state = rig.sandbox.state();
            let Some(seat) = state.waiting_on().first() else { break };
            let (view, mut found) = (state.view(Some(state.holder(seat))), Vec::new());
            pickable(&view, "", &mut found);
            for legal in view.you.unwrap().question.unwrap().moves(500) {
                let is_typed = legal.args.iter().any(|arg| matches!(arg, Number(_) | Text(_)));
                assert!(is_typed || found.contains(&legal), "{game}: {legal:?} cannot be picked");
            }
            rig.step();
        }
    }
}

#[test]
fn a_verb_with_several_forms_narrows_slot_by_slot() {
    let mut rig = Rig::started("team-war", 8, None);
    let leader = loop {
        let state = rig.sandbox.state();
        match (1..=8).map(MemberId).find(|&id| offers(&state.view(Some(id)), "order")) {
            Some(leader) => break leader,
            None => rig.step(),
        }
    };
    rig.viewer = Some(leader);
    rig.deliver(false);
    rig.keys("ord\t↓\n↓");
    assert_snapshot!(rig.screen());
}

#[test]
fn a_move_is_picked_typed_or_completed() {
    for (keys, words) in [
        ("↓\n↓\n", "attack Bob"),
        ("\n\n\n\n", "attack Bob"),
        ("  ATTACK  bo \n", "ATTACK  bo "),
        ("at\t山\t\n", "attack 山田 太郎"),
        ("attack mary\n", "attack mary"),
        ("attack mary a\t\n", "attack Mary Ann"),
        ("orders b↓\n↓\n", "orders Bob"),
        ("orders bob, 30\n", "orders bob, 30"),
        ("pas\n\n", "pass"),
        ("dance\n", "dance"),
        ("pxss←←⌫a\n", "pass"),
    ] {
        assert_eq!(act(arena().keys(keys)).0, words, "{keys:?}");
    }
}

#[test]
fn one_stray_key_plays_nothing() {
    for keys in ["\n", "\t", " ", "pas\n", "attack\n", "↓⎋\n"] {
        assert_eq!(arena().keys(keys), None, "{keys:?}");
    }
}

#[test]
fn the_host_has_every_tool_and_confirms_the_grave_ones() {
    let mut rig = Rig::started("swarm", 5, Some(HOST));
    let view = rig.view();
    let listed: Vec<String> = Picker::new(&view, "").choices.into_iter().map(|c| c.label).collect();
    assert!(offers(&view, "stamina") && view.verbs().all(|verb| listed.contains(&verb.name)));
    rig.keys("stam\tbo\t");
    assert_shows(&rig.screen(), "Type CHANGE: a number from");
    let (words, ..) = act(rig.keys("-5 a fall\n"));
    rig.sandbox.type_in(HOST, &words).unwrap();

    assert_eq!(rig.keys("kick bob\n"), None);
    assert_shows(&rig.screen(), "out of the game for good");
    assert_eq!(rig.keys("⎋kick bob\n"), None);
    assert_eq!(rig.keys("\n\n\nn"), None);
    assert!(rig.live.composer.is_idle());
    assert_eq!(act(rig.keys("kick bob\ny")).0, "kick bob");
}

#[test]
fn a_host_is_told_what_start_and_erase_will_do() {
    let mut rig = Rig::lobby("swarm", 5, Some(HOST));
    rig.say(1, ANN, Channel::Table, Some("Something rude"));
    assert_eq!(rig.keys("erase 1\n"), None);
    assert_shows(&rig.screen(), "erases Ann's message for good: “Something rude”");
    assert_eq!(rig.keys("⎋start\n\n"), None);
    assert_shows(&rig.screen(), "without a seat");
    assert_eq!(act(rig.keys("y")).0, "start");
}

#[test]
fn enter_that_is_held_down_sends_once() {
    let (mut rig, id) = (arena(), InputId([1; 16]));
    let request = rig.keys("pass\n").unwrap();
    assert_eq!(rig.keys(&"\n".repeat(10)), None);
    rig.live.outgoing.note_sent(id, request, None, 0);
    rig.update(Update::Answer { id, result: Err("Too late.".into()) });
    assert_eq!(rig.keys("\n"), None);
    rig.live.tick(rig.sandbox.now + 1000);
    assert_eq!(act(rig.keys("\n")).0, "pass");
}

#[test]
fn the_line_shows_what_it_is_taken_to_mean() {
    let mut rig = arena();
    rig.keys("attack bo");
    assert_shows(&rig.screen(), "attack bo  → attack Bob");
}

#[test]
fn a_move_names_the_prompt_at_which_it_was_begun() {
    let mut rig = arena();
    let first = rig.view().you.unwrap().prompt;
    rig.keys("pa");
    rig.sandbox.wait().unwrap();
    rig.deliver(false);
    let second = rig.view().you.unwrap().prompt;
    assert_ne!(first, second);
    assert_shows(&rig.screen(), "has moved on");
    assert_eq!(act(rig.keys("ss\n")).1, first);
    assert_eq!(act(rig.keys("pass\n")).1, second);
}

#[test]
fn a_highlight_does_not_carry_over_to_the_next_prompt() {
    let mut rig = arena();
    rig.keys("↓↓");
    rig.sandbox.wait().unwrap();
    rig.deliver(false);
    assert_eq!(rig.keys("\n"), None);
}

#[test]
fn a_refusal_shows_why_and_gives_the_words_back() {
    let refused = || {
        let (mut rig, id) = (arena(), InputId([1; 16]));
        let request = rig.keys("ⓅI charge.\nattack ann\n").unwrap();
        rig.live.outgoing.note_sent(id, request, None, 0);
        let mut refusal: Refusal = rig.sandbox.type_in(ANN, "attack ann").unwrap_err();
        refusal.alternatives = rig.view().moves(4);
        rig.update(Update::Answer { id, result: Err(refusal) });
        rig
    };
    assert_snapshot!(refused().screen());
    let mut later = refused();
    later.play_until(|view| round(view) == 2);
    assert!(!later.screen().contains("Refused"));
    for (keys, mended) in [("⌫⌫⌫bob\n", "attack bob"), ("pass\n", "pass")] {
        let (words, _, post) = act(refused().keys(keys));
        assert_eq!((words.as_str(), post.as_str()), (mended, "I charge."));
    }
}

#[test]
fn a_pasted_post_keeps_its_lines_and_waits_for_a_public_move() {
    let mut rig = arena();
    rig.keys("Ⓟ");
    assert_eq!(rig.live.handle(Event::Paste("One.\r\n\r\nTwo.".into())), None);
    assert_eq!(act(rig.keys("\norders bob\n")).2, "");
    assert_eq!(act(rig.keys("consent yes\n")).2, "");
    assert_eq!(act(rig.keys("pass\n")).2, "One.\n\nTwo.");
    assert_eq!(act(rig.keys("pass\n")).2, "");
}

#[test]
fn too_long_a_paste_is_refused_whole() {
    let mut rig = arena();
    rig.live.handle(Event::Paste("x".repeat(40_000)));
    assert_shows(&rig.screen(), "too long to paste");
    assert!(rig.live.composer.is_idle());
}

#[test]
fn chat_goes_where_it_was_meant_to() {
    let (mary, mary_ann) = (Channel::Private(MemberId(3)), Channel::Private(MemberId(4)));
    for (keys, to) in [
        ("Ⓣhi\n", Channel::Table),
        ("/say hi\n", Channel::Table),
        ("/team hi\n", Channel::Team),
        ("/to mary hi\n", mary),
        ("/to mary ann hi\n", mary_ann),
        ("/to mary a\thi\n", mary_ann),
        ("/to mary\nhi\n", mary),
        ("/to mary, psst\nⓉⓉhi\n", mary),
    ] {
        assert_eq!(arena().keys(keys), Some(Request::Say { to, text: "hi".into() }), "{keys:?}");
    }
    assert_eq!(act(arena().keys("paⓉhi\nss\n")).0, "pass");
}

#[test]
fn enter_after_a_number_goes_on_to_the_text_that_must_follow() {
    let mut rig = Rig::started("hunger-games", 4, Some(HOST));
    assert_eq!(rig.keys("health Ann -30\n"), None);
    assert_shows(&rig.screen(), "Type the REASON");
    assert_eq!(act(rig.keys("fell\n")).0, "health Ann -30, fell");
}

#[test]
fn a_referees_many_secrets_leave_the_players_in_sight() {
    let screen = Rig::started("hunger-games", 8, Some(HOST)).screen();
    assert_shows(&screen, "Only you see");
    assert_shows(&screen, "Not fighting");
}
