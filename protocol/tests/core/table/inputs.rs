//! Retries, late answers, signatures, changes of key, and posts.

use rollbook_protocol::game::{Arg, Move};
use rollbook_protocol::record::{Action, Pace, Place, post_hash};
use rollbook_protocol::sandbox::Person;
use rollbook_protocol::table::Submitted;
use rollbook_protocol::wire::{Intent, Post, Submission};
use rollbook_protocol::{Entropy, Hash, InputId, PublicKey, Refusal, RefusalKind, Salt, SeatId};

use crate::night::{Night, assert_has, hands};

const SALT: Salt = Salt([9; 16]);

#[track_caller]
fn assert_kind(answer: Result<(), Refusal>, kind: RefusalKind, reason: &str) {
    let refusal = answer.unwrap_err();
    assert_eq!(refusal.kind, kind, "{refusal}");
    assert_has(refusal, reason);
}

/// A game in which Ann has no key.
fn with_keyless_ann() -> (Night, Person) {
    let mut night = Night::lobby(&[]);
    let ann = Person { signer: None, ..night.stranger() };
    night.join_as(&ann, "Ann").unwrap();
    night.join("Bob").unwrap();
    (night.started(), ann)
}

fn typed(id: u8, prompt: Option<u32>, words: &str) -> Submission {
    Submission::new(InputId([id; 16]), prompt, Intent::Words(words.into()))
}

#[test]
fn a_retry_gets_the_first_answer_whatever_has_happened_since() {
    let mut night = Night::playing();
    let (ann, sent) = (night.who("Ann"), night.draft("Ann", "hide left"));
    night.submit(&ann, &sent).unwrap();
    let since: [fn(&mut Night) -> &mut Night; 5] = [
        |night| night,
        Night::play_round,
        Night::restart,
        |night| night.host("kick Ann"),
        |night| night.host("abort"),
    ];
    for happen in since {
        let answer = happen(&mut night).table.read_submission(&ann.token.hash(), &sent, SALT);
        assert!(matches!(answer, Ok(Submitted::Before(5))), "{answer:?}");
    }
}

#[test]
fn a_retried_join_or_free_roll_acts_once() {
    let mut night = Night::lobby(&["Ann"]);
    let bob = night.stranger();
    let join = Intent::Join { name: "Bob".into(), entropy: Entropy([1; 32]), key: bob.key() };
    let join = night.prepare(&bob, join).unwrap();
    night.submit(&bob, &join).unwrap();
    let (host, roll) = (night.who("Host"), night.host("start").draft("Host", "roll d20"));
    night.submit(&host, &roll).unwrap();
    let before = night.restart().records.clone();
    night.submit(&bob, &join).unwrap();
    night.submit(&host, &roll).unwrap();
    assert_eq!(night.records, before);
}

#[test]
fn another_senders_id_is_no_retry() {
    let (mut night, ann) = with_keyless_ann();
    let (bob, sent) = (night.who("Bob"), night.draft("Bob", "hide left"));
    night.submit(&bob, &sent).unwrap();
    let copied = Submission { id: sent.id, ..typed(0, Some(1), "hide right") };
    assert_has(night.submit(&ann, &copied).unwrap_err(), "id was already used");
}

#[test]
fn a_refused_input_can_be_sent_again() {
    let mut night = Night::playing();
    let (ann, sent) = (night.who("Ann"), night.draft("Ann", "hide left"));
    assert_has(night.host("pause").submit(&ann, &sent).unwrap_err(), "paused");
    night.host("resume").submit(&ann, &sent).unwrap();
    assert_eq!(night.waiting_on(), "Bob and Cy");
}

#[test]
fn a_late_move_is_never_applied_to_the_next_prompt() {
    let mut night = Night::playing();
    let (ann, sent) = (night.who("Ann"), night.draft("Ann", "hide left"));
    let refusal = night.run_out().submit(&ann, &sent).unwrap_err();
    assert_eq!(refusal.kind, RefusalKind::Late);
    assert_has(&refusal, "Too late: the game has moved on");
    assert_eq!(refusal.alternatives[..2], ["hide left", "hide right"]);
    assert_eq!(night.waiting_on(), "Ann, Bob and Cy");
}

#[test]
fn other_seats_moves_and_second_questions_make_nobody_else_late() {
    let mut night = Night::playing();
    let (ann, sent) = (night.who("Ann"), night.draft("Ann", "hide left"));
    night.play("Bob", "hide left").play("Cy", "think-again").host("roll d6");
    night.submit(&ann, &sent).unwrap();
    assert_eq!(night.waiting_on(), "Cy");
}

#[test]
fn a_move_names_the_prompt_that_is_open_to_its_seat() {
    let (mut night, ann) = with_keyless_ann();
    let mut send =
        |prompt, words: &str| night.submit(&ann, &typed(words.len() as u8, prompt, words));
    assert_kind(send(None, "hide left"), RefusalKind::Malformed, "must name the prompt");
    assert_kind(send(Some(2), "hide left"), RefusalKind::Late, "has not been asked");
    send(Some(1), "think again").unwrap();
    assert_kind(send(Some(1), "hide left"), RefusalKind::Late, "the game has moved on");
    assert_kind(send(Some(1), "hide nothing"), RefusalKind::Late, "the game has moved on");
    send(Some(2), "hide left").unwrap();
    assert_eq!(night.waiting_on(), "Bob");
}

#[test]
fn a_token_alone_cannot_move_a_seat_that_has_a_key() {
    let mut night = Night::playing();
    let (ann, thief) = (night.who("Ann"), night.stranger());
    let unsigned = night.submit(&ann, &typed(1, Some(1), "hide left"));
    assert_kind(unsigned, RefusalKind::Forbidden, "must be signed");

    let thief = Person { token: ann.token, ..thief };
    let sent = night.prepare(&thief, Intent::Move(Move::new("hide").word("left"))).unwrap();
    assert_kind(night.submit(&thief, &sent), RefusalKind::Forbidden, "not the sender's");
}

#[test]
fn a_signature_covers_the_move_its_prompt_and_its_table() {
    let mut night = Night::playing();
    let (ann, sent) = (night.who("Ann"), night.draft("Ann", "hide left"));
    let mut elsewhere = sent.clone();
    let place = Place { table: Hash::ZERO, by: Some(night.id("Ann")), count: 1 };
    let seen = (night.state().seq(), night.state().head());
    elsewhere.sign(ann.signer.as_ref().unwrap(), &ann.token, SALT, place, seen).unwrap();
    for changed in [
        Submission { intent: Intent::Move(Move::new("hide").word("right")), ..sent.clone() },
        Submission { prompt: Some(2), ..sent.clone() },
        Submission { id: InputId([1; 16]), ..sent.clone() },
        Submission { salt: Some(SALT), ..sent },
        elsewhere,
    ] {
        assert_kind(night.submit(&ann, &changed), RefusalKind::Forbidden, "not the sender's");
    }
}

#[test]
fn the_second_of_two_inputs_signed_with_one_count_is_stale() {
    let mut night = Night::playing();
    let (ann, second) = (night.who("Ann"), night.draft("Ann", "hide right"));
    let answer = night.play("Ann", "hide left").submit(&ann, &second);
    assert_kind(answer, RefusalKind::Stale, "next is 2");
}

#[test]
fn a_stranger_can_only_join() {
    let mut night = Night::playing();
    let stranger = Person { signer: None, ..night.stranger() };
    let answer = night.submit(&stranger, &typed(1, Some(1), "hide left"));
    assert_kind(answer, RefusalKind::Forbidden, "no seat at this table");
}

#[test]
fn a_new_key_and_token_replace_the_old() {
    let mut night = Night::playing();
    let (old, new) = (night.who("Ann"), night.stranger());
    let rekey = night.prepare(&old, Intent::Rekey { token: new.token, key: new.key() }).unwrap();
    night.play("Bob", "hide left").submit(&old, &rekey).unwrap();
    night.restart().submit(&old, &rekey).expect("a retry is still answered");

    let hide = Intent::Move(Move::new("hide").word("left"));
    let old_key = Person { token: new.token, ..old.clone() };
    for (stale, why) in [(old, "You have no seat"), (old_key, "signature is not the sender's")] {
        let sent = night.prepare(&stale, hide.clone()).unwrap();
        assert_kind(night.submit(&stale, &sent), RefusalKind::Forbidden, why);
    }
    let sent = night.prepare(&new, hide).unwrap();
    night.submit(&new, &sent).unwrap();
    assert_eq!(night.waiting_on(), "Cy");
}

#[test]
fn nobody_can_take_anothers_token_or_a_useless_key() {
    let mut night = Night::open(&hands(Pace::Live), &["Ann", "Bob"]);
    let (ann, bob) = (night.who("Ann"), night.who("Bob"));
    for (token, key, reason) in [
        (bob.token, ann.key(), "already in use"),
        (ann.token, Some(PublicKey([0; 32])), "not a usable Ed25519 key"),
    ] {
        let sent = night.prepare(&ann, Intent::Rekey { token, key }).unwrap();
        assert_has(night.submit(&ann, &sent).unwrap_err(), reason);
    }
}

#[test]
fn a_move_beyond_the_limits_is_refused() {
    let mut night = Night::playing();
    let (ann, wave) = (night.id("Ann"), || Move::new("wave"));
    for (words, reason) in [
        (wave().seat(SeatId::new(3)), "There is no seat 3"),
        (Move { args: vec![Arg::Number(1); 17], ..wave() }, "at most 16 arguments"),
        (wave().with(Arg::Text("x".repeat(501))), "at most 500 characters"),
        (wave().with(Arg::Text("two\nlines".into())), "one line"),
    ] {
        assert_has(night.0.play(ann, words).unwrap_err(), reason);
    }
}

fn with_post(id: u8, words: &str, text: &str) -> Submission {
    Submission { post: Some(Post { text: text.into(), salt: SALT }), ..typed(id, Some(1), words) }
}

#[test]
fn the_record_keeps_only_the_hash_of_a_post() {
    let (mut night, ann) = with_keyless_ann();
    night.submit(&ann, &with_post(1, "wave Bob", "Ahoy\nthere")).unwrap();
    let reading = night.records.last().unwrap().read(&night.state().id()).unwrap();
    let Some(Action::Move { post, .. }) = reading.action else { panic!("it is no move") };
    assert_eq!(post, Some(post_hash(&SALT, "Ahoy\nthere")));
    assert!(!night.transcript().contains("Ahoy"));
}

#[test]
fn a_post_needs_a_public_move_safe_text_and_a_voice() {
    let (mut night, ann) = with_keyless_ann();
    assert_has(night.submit(&ann, &with_post(1, "hide left", "Left!")).unwrap_err(), "in public");
    assert_has(night.submit(&ann, &with_post(2, "wave Bob", "\u{1b}[2J")).unwrap_err(), "control");
    let muted = night.host("mute Ann").submit(&ann, &with_post(3, "wave Bob", "Hear me"));
    assert_kind(muted, RefusalKind::Forbidden, "muted");
}
