//! Writing that is no move.

use rollbook_protocol::record::{Action, Pace};

use crate::night::Night;

#[test]
fn narration_and_posts_are_in_the_record_by_their_hash_and_use_no_move() {
    let mut night = Night::newest(Pace::Post, &["Ann", "Bob"]);
    night.host("narrate Night falls.\n\nA cannon sounds, twice.").host("start");
    night.play("Ann", "post I climb a tree.");
    let last = night.records.last().unwrap().read(&night.state().id()).unwrap();
    assert!(matches!(last.action, Some(Action::Move { post: Some(_), .. })));
    assert_eq!((last.entry.events, night.waiting_on()), (vec![], "Ann and Bob".into()));

    let (_, post) = night.view("Host").parse_with_post("Narrate  One,\r\ntwo ").unwrap();
    assert_eq!(post.as_deref(), Some("One,\ntwo"));
}

#[test]
fn they_need_words_and_the_right_to_speak() {
    let mut night = Night::newest(Pace::Post, &["Ann", "Bob"]).started();
    night.refuses("Host", "narrate", "needs something written");
    night.refuses("Ann", "narrate I win", "Only the host");
    night.host("mute Ann").refuses("Ann", "post Boo", "muted");
}
