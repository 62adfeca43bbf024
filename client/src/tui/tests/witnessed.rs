//! Holds, and the Dice page.

use super::*;
use crate::ui::wording::HOLD_SHOWN_MS;

#[test]
fn a_held_move_shows_as_sent_and_soon_says_who_is_waited_for() {
    let mut rig = Rig::open("hunger-games", 4, Some(ANN), true);
    assert_shows(&rig.screen(), "`/witness` makes you one");
    assert_eq!(rig.keys("/witness\n"), Some(Request::Witness));
    rig.sandbox.witness("Wit").unwrap();
    rig.sandbox.type_in(HOST, "start").unwrap();
    rig.sandbox.witnesses_answer = false;
    rig.sandbox.type_in(ANN, "attack bob").unwrap();
    rig.deliver(true);
    let at_once = rig.screen();
    assert_shows(&at_once, " SENT ");
    assert!(!at_once.contains("waiting for the witness"));
    rig.live.tick(rig.sandbox.now + HOLD_SHOWN_MS);
    let held = rig.screen();
    insta::assert_snapshot!("held", held);
    rig.live.tick(rig.sandbox.now + 30_000);
    assert_eq!(rig.screen(), held);

    let share = rig.sandbox.shares_due(rig.sandbox.state())[0];
    rig.sandbox.answer(&share).unwrap();
    rig.deliver(false);
    assert_eq!(rig.keys("/proof 1\n"), Some(Request::Proof(Some(1))));
    rig.live.show_proof(Some(1), &rig.story);
    insta::assert_snapshot!("proof", rig.screen_of(80, 34));
    rig.keys("↓↓↓");
    assert_shows(&rig.screen(), "Roll 2 of 2");
    rig.live.show_proof(Some(3), &rig.story);
    assert_shows(&rig.screen(), "There is no roll 3");
}

#[test]
fn the_dice_page_gives_away_no_roll_that_is_still_to_be_shown() {
    let mut rig = Rig::started("hunger-games", 4, None);
    rig.sandbox.type_in(ANN, "attack bob").unwrap();
    rig.deliver(true);
    rig.keys("←←←");
    assert_shows(&rig.screen(), "Nothing yet");
    rig.keys(" ");
    assert_shows(&rig.screen(), "Roll 2 of 2");
}
