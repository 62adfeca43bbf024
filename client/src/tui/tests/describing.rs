//! What a game says of itself reaches the screen, whatever the game.

use rollbook_protocol::SeatId;
use rollbook_protocol::game::{Arg, Prompt, Verb};

use super::*;
use crate::tui::picker::Picker;

/// Ann's screen, with a question that no stock game asks.
fn asked(question: Prompt) -> Rig {
    let mut rig = Rig::started("hunger-games", 4, Some(ANN));
    let mut view = rig.view();
    view.you.as_mut().unwrap().question = Some(question);
    rig.live.update(Update::View, &view, rig.sandbox.now);
    rig
}

#[test]
fn a_choice_has_its_note_and_a_missing_move_its_reason() {
    let brew = Verb::new("brew", "Make a drink.").word("leaf", ["green", "black"]);
    let brew = brew.note(Arg::Word("black".into()), "Keeps you up.");
    let mut rig = asked(Prompt::new("Tea?", [brew], "").without("pour", "The pot is empty."));
    assert_shows(&rig.screen(), "Not now. The pot is empty.");
    assert!(rig.keys("↓↓").is_none() && !rig.screen().contains("▸ pour"));
    rig.keys("⎋brew ");
    assert_shows(&rig.screen(), "Keeps you up.");
    assert!(!rig.screen().contains("The pot"));
}

#[test]
fn a_verb_asks_its_own_question_and_takes_a_post_only_if_it_says_so() {
    let smash = Verb::new("smash", "Break the pot.").confirm("The only pot?").without_post();
    let mut rig = asked(Prompt::new("Tea?", [smash], ""));
    assert_eq!(rig.keys("/post Crash.\nsmash\n"), None);
    assert_shows(&rig.screen(), "The only pot? Press y");
    assert!(matches!(rig.keys("y"), Some(Request::Act { post, .. }) if post.is_empty()));
    assert_eq!(rig.live.composer.post.text(), "Crash.");
}

#[test]
fn text_can_follow_any_number_of_seats() {
    let toast = Verb::new("toast", "Raise a cup.").seats("who", (1..4).map(SeatId::new), 1..=3);
    let rig = asked(Prompt::new("Tea?", [toast.text("words").example("To us!")], ""));
    let picker = |typed| Picker::new(rig.live.scene.story.view(), typed);
    let labels: Vec<_> = picker("toast Bob, ").choices.into_iter().map(|c| c.label).collect();
    assert_eq!(labels, ["Mary", "Mary Ann"]);
    for typed in ["toast Bob, ", "toast Bob, good health"] {
        assert_eq!(picker(typed).hints, ["Type the WORDS, such as: To us!"]);
    }
}

#[test]
fn a_host_narrates_and_picks_a_proxy_to_be() {
    let mut rig = Rig::lobby("follow-the-leader", 2, Some(HOST));
    rig.sandbox.type_in(HOST, "add-player Far Away").unwrap();
    rig.deliver(false);
    assert_eq!(rig.keys("/as f\n"), Some(Request::ActFor(Some(MemberId(3)))));
    assert_eq!(rig.keys("narrate\n"), None);
    assert_shows(&rig.screen(), "Type the TEXT");
    let written = rig.keys("⎋ⓅDusk.\nnarrate\n");
    assert!(matches!(written, Some(Request::Act { post, .. }) if post == "Dusk."));
}
