//! One lie in each test. The audit must name its entry, and say what it is.

use rollbook_protocol::audit::{Expected, Verdict};
use rollbook_protocol::game::Move;
use rollbook_protocol::record::{
    Action, Body, Credential, Event, Input, Lane, Outcome, Place, Receipt, Signer,
};
use rollbook_protocol::{Blob, Entropy, Hash, InputId, SeatId, SecretKey, Seed, codec, dice};

use super::forger::*;
use crate::hands;
use crate::night::{Night, SECOND, audit_text};

const ANN: SeatId = SeatId::new(0);

fn encoded(words: Move) -> Blob {
    Blob(codec::encode(&Action::Move { words, post: None }))
}

fn game_event(event: &hands::Event) -> Event {
    Event::Game(Blob(codec::encode(event)))
}

/// Gives the first roll another value that its die can show. Returns the true one and the false.
fn change_roll(forger: &mut Forger, seq: usize) -> (u32, u32) {
    let mut values = (0, 0);
    forger.change(seq, |event| {
        let Event::Rolled(roll) = event else { return None };
        values = (roll.value, roll.value % roll.high + 1);
        roll.value = values.1;
        Some(())
    });
    values
}

#[test]
fn a_record_that_is_rebuilt_and_signed_again_without_a_lie_passes() {
    let mut forger = Forger::new();
    forger.reseal(START, 0, |_| {});
    let text = forger.publish();
    assert_eq!(audit_text(&text, &Expected::default()).verdict, Verdict::Complete);
    assert_eq!(text, honest_game().transcript());
}

#[test]
fn a_changed_roll() {
    let mut forger = Forger::new();
    let (real, shown) = change_roll(&mut forger, FIRST_ROLLS);
    forger.is_caught(
        FIRST_ROLLS,
        &format!(
            "the seed gives \"Ann, throw: {real} on a d20\", but it has \"Ann, throw: {shown} on a d20\""
        ),
    );
    let live = format!("the dice give {real} for `throw` (1 to 20), but it records {shown}");
    forger.is_caught_at_once(FIRST_ROLLS, &live);
}

#[test]
fn a_changed_free_roll() {
    let mut forger = Forger::new();
    let (real, _) = change_roll(&mut forger, FREE_ROLL);
    forger.is_caught(FREE_ROLL, &format!("the seed gives \"host's roll: {real} on a d1000\""));
}

#[test]
fn a_changed_secret_roll() {
    let real = honest_game().rolls(Lane::Secret)[0].value;
    let mut forger = Forger::new();
    forger.reseal(START, 0, |event| {
        let Event::Rolled(roll) = event else { panic!("{event:?} is no roll") };
        roll.value = roll.value % 1000 + 1;
    });
    forger.is_caught(START, &format!("the seed gives \"Ann, charm: {real} on a d1000\""));
}

#[test]
fn a_smaller_die() {
    let mut forger = Forger::new();
    forger.change(FIRST_ROLLS, |event| {
        let Event::Rolled(roll) = event else { return None };
        (roll.high, roll.value) = (1, 1);
        Some(())
    });
    forger.is_caught(FIRST_ROLLS, "but it has \"Ann, throw: 1 on a d1\"");
}

#[test]
fn another_seed_is_revealed() {
    let mut forger = Forger::new();
    *forger.entry(LAST).events.last_mut().unwrap() = Event::SeedRevealed { seed: Seed([7; 32]) };
    forger
        .is_caught(LAST, "the seed that it reveals is not the one that the first entry committed");
}

#[test]
fn the_dice_come_from_another_seed_than_the_one_committed_to() {
    let (mut forger, seed) = (Forger::new(), Seed([7; 32]));
    forger.change(0, |event| {
        let Event::Opened { commitment, .. } = event else { return None };
        *commitment = dice::commitment(&seed);
        Some(())
    });
    *forger.entry(LAST).events.last_mut().unwrap() = Event::SeedRevealed { seed };
    forger.is_caught(0, &dice::promise(&dice::key(&seed, 0)).to_string());
    forger.is_caught(0, "the seed gives");
}

#[test]
fn a_key_that_was_not_promised() {
    let mut forger = Forger::new();
    forger.change(FIRST_ROLLS, |event| {
        let Event::KeyRevealed { key, .. } = event else { return None };
        *key = Hash([7; 32]);
        Some(())
    });
    forger.is_caught(FIRST_ROLLS, "the seed gives");
    forger.is_caught_at_once(FIRST_ROLLS, "not the one that was promised");
}

#[test]
fn a_wrong_ruling() {
    let real = honest_game().rolls(Lane::Open)[0].value;
    let mut forger = Forger::new();
    let scored = |points| game_event(&hands::Event::Scored { seat: ANN, points });
    forger
        .change(FIRST_ROLLS, |event| (*event == scored(real.into())).then(|| *event = scored(99)));
    let told = format!("the rules give \"Ann scores {real}.\", but it has \"Ann scores 99.\"");
    forger.is_caught(FIRST_ROLLS, &told);
}

#[test]
fn a_wrong_winner() {
    let mut forger = Forger::new();
    forger.change(LAST, |event| {
        let Event::Ended { outcome } = event else { return None };
        *outcome = Outcome::Draw;
        Some(())
    });
    forger.is_caught(LAST, "wins.\", but it has \"The game ends in a draw.\"");
}

#[test]
fn a_forged_move() {
    let mut forger = Forger::new();
    let Body::Open { action, .. } = &mut forger.act(ANN_WAVES).body else { panic!("sealed") };
    *action = encoded(Move::new("wave").seat(SeatId::new(2)));
    forger.is_caught(ANN_WAVES, "The signature is not the sender's");
    forger.is_caught_at_once(ANN_WAVES, "The signature is not the sender's");
}

#[test]
fn a_forged_move_without_a_signature() {
    let mut forger = Forger::new();
    forger.act(ANN_WAVES).proof = None;
    forger.is_caught(ANN_WAVES, "every input must be signed");
}

#[test]
fn a_players_key_is_replaced_behind_their_back() {
    let mut forger = Forger::new();
    let credential = Credential { token_hash: Hash::ZERO, key: None };
    let member = forger.act(ANN_WAVES).by.unwrap();
    forger.entry(FREE_ROLL).events.push(Event::CredentialSet { member, credential });
    forger.is_caught(FREE_ROLL, "the rules give nothing, but it has");
    forger.is_caught_at_once(FREE_ROLL, "credential");
}

#[test]
fn a_joining_players_key_is_left_out() {
    let mut forger = Forger::new();
    forger.change(BOB_JOINS, |event| {
        let Event::CredentialSet { credential, .. } = event else { return None };
        credential.key.take()
    });
    forger.is_caught(BOB_JOINS, "credential_set");
    forger.is_caught_at_once(BOB_JOINS, "credential");
}

#[test]
fn a_repeated_move() {
    let mut forger = Forger::new();
    forger.entries.insert(ANN_WAVES + 1, forger.entries[ANN_WAVES].clone());
    forger.is_caught(ANN_WAVES + 1, "id was already used, in entry 5");

    forger.act(ANN_WAVES + 1).id = InputId([7; 16]);
    forger.is_caught(ANN_WAVES + 1, "numbered 1, but the sender's next is 2");
    forger.act(ANN_WAVES + 1).count = 2;
    forger.is_caught(ANN_WAVES + 1, "The signature is not the sender's");
}

#[test]
fn one_players_moves_are_reordered() {
    let mut forger = Forger::new();
    forger.entries.swap(ANN_WAVES, ANN_HIDES);
    // The server can seal its own events again in their new place.
    forger.entry(ANN_WAVES).seq = ANN_WAVES as u64;
    forger.reseal(ANN_WAVES, 1, |_| {});
    forger.is_caught(ANN_WAVES, "numbered 2, but the sender's next is 1");
}

#[test]
fn a_move_is_put_before_one_that_its_player_had_seen() {
    let mut forger = Forger::new();
    forger.entries.swap(ANN_HIDES, BOB_HIDES);
    forger.entry(ANN_HIDES).seq = ANN_HIDES as u64;
    forger.reseal(ANN_HIDES, 1, |_| {});
    forger.is_caught(ANN_HIDES, "signed after entry 6, which does not come before it");
}

#[test]
fn a_move_is_cut_out_of_the_history() {
    let mut forger = Forger::new();
    forger.entries.remove(FREE_ROLL);
    forger.is_caught(FREE_ROLL, "numbered 2, but the sender's next is 1");
}

#[test]
fn a_swapped_secret_choice() {
    let mut forger = Forger::new();
    forger.entries[ANN_HIDES].1[0].bytes = encoded(Move::new("hide").word("right"));
    let (opening, table) = (forger.entries[ANN_HIDES].1[0].clone(), forger.table());

    // A record with a false opening cannot be written, so the file itself is edited.
    let hex = |hand| hex::encode(encoded(Move::new("hide").word(hand)).0);
    let text = honest_game().transcript().replacen(&hex("left"), &hex("right"), 1);
    assert_fails(&text, &Expected::default(), ANN_HIDES, "not the one that was sealed");

    let act = forger.act(ANN_HIDES);
    let place = Place { table, by: act.by, count: act.count };
    act.body = Body::Sealed(place.seal(&opening.salt, &opening.bytes.0));
    forger.is_caught(ANN_HIDES, "The signature is not the sender's");
}

#[test]
fn a_secret_choice_is_played_as_the_other() {
    let mut forger = Forger::new();
    let hid = game_event(&hands::Event::Hid { seat: ANN, hand: "right".into() });
    forger.reseal(ANN_HIDES, 1, |event| *event = hid);
    forger.is_caught(
        ANN_HIDES,
        "the rules give \"Ann hides the left hand.\", but it has \"Ann hides the right hand.\"",
    );
}

#[test]
fn a_secret_is_shown_to_the_host() {
    let mut forger = Forger::new();
    forger.change(ANN_HIDES, |event| {
        let Event::Sealed { audience, .. } = event else { return None };
        audience.referee = true;
        Some(())
    });
    forger.is_caught(ANN_HIDES, "another salt or audience");
}

#[test]
fn an_early_timeout() {
    let mut forger = Forger::new();
    forger.entry(TIMEOUT).at -= 5 * SECOND;
    let explanation = "its timeout should have been refused. It came 5s before its deadline";
    forger.is_caught(TIMEOUT, explanation);
    forger.is_caught_at_once(TIMEOUT, explanation);
}

#[test]
fn a_shortened_deadline() {
    let mut forger = Forger::new();
    forger.change(FIRST_ROLLS, |event| {
        let Event::TimerSet(timer) = event else { return None };
        timer.deadline.replace(timer.began + SECOND)
    });
    forger.is_caught(FIRST_ROLLS, "timer_set");
}

#[test]
fn a_clock_that_runs_backwards() {
    let mut forger = Forger::new();
    forger.entry(FREE_ROLL).at -= 1;
    forger.is_caught(FREE_ROLL, "earlier than that of the entry before");
}

#[test]
fn entropy_is_dropped_from_the_pool() {
    let mut forger = Forger::new();
    let entropy = [1, 3].map(|seq| match forger.entry(seq).events[0] {
        Event::Joined { entropy, .. } => entropy,
        _ => panic!("nobody joins in entry {seq}"),
    });
    let without_bob = dice::pool(&dice::commitment(&honest_game().seed()), &entropy);
    forger.change(START, |event| {
        let Event::Started { pool, .. } = event else { return None };
        *pool = without_bob;
        Some(())
    });
    forger.is_caught(START, "the players' joins and entropy give");
    forger.is_caught_at_once(START, "the players' entropy gives the pool");
}

#[test]
fn a_players_entropy_is_replaced() {
    let mut forger = Forger::new();
    forger.change(BOB_JOINS, |event| {
        let Event::Joined { entropy, .. } = event else { return None };
        *entropy = Entropy([0; 32]);
        Some(())
    });
    forger.is_caught(BOB_JOINS, "the players' joins and entropy give");
    forger.is_caught_at_once(BOB_JOINS, "not those that a player gave");
}

#[test]
fn an_entry_after_the_end() {
    let mut forger = Forger::new();
    let mut more = forger.entries[LAST].clone();
    (more.0.input, more.0.events, more.1) = (Input::Timeout, Vec::new(), Vec::new());
    forger.entries.push(more);
    forger.is_caught(LAST + 1, "The table has ended");
}

fn with_receipt(receipt: Receipt) -> Expected {
    let mut expected = Expected::default();
    expected.receipts.push(receipt);
    expected
}

#[test]
fn a_history_that_contradicts_a_receipt() {
    let mut shown = Night::playing();
    let mut published = shown.clone();
    let kept = shown.play("Ann", "hide right").receipt();
    published.run_out().host("abort");
    assert_eq!(published.audit().verdict, Verdict::Complete, "alone, the other history is sound");
    let explanation = format!("the server signed a receipt for the hash {}", kept.hash);
    assert_fails(&published.transcript(), &with_receipt(kept), 5, &explanation);
}

#[test]
fn a_history_that_ends_before_a_receipt() {
    let mut shown = Night::playing();
    let mut published = shown.clone();
    let kept = shown.play_round().receipt();
    let text = published.host("abort").transcript();
    assert_fails(&text, &with_receipt(kept), 7, "this history ends at entry 5");
}

#[test]
fn a_kept_receipt_for_another_table_or_with_a_false_signature() {
    let night = honest_game();
    let (text, real) = (night.transcript(), night.receipt());
    let other = Receipt::sign(&night.server, "01ABCDEFGH".parse().unwrap(), real.seq, real.hash);
    assert_fails(&text, &with_receipt(other), LAST, "the receipt is for table 01ABCDEFGH");
    assert_fails(&text, &with_receipt(Receipt { seq: 3, ..real }), 3, "signature on its receipt");
}

#[test]
fn another_server_key() {
    let mut forger = Forger::new();
    let (real, other) = (forger.key.public_key(), Signer::new(&SecretKey([7; 32])));
    let mut expected = Expected::default();
    expected.server_key = Some(other.public_key());
    let explanation =
        format!("expected the server key {}, but it names {real}", other.public_key());
    assert_fails(&forger.publish(), &expected, 0, &explanation);

    forger.key = other;
    forger.is_caught(LAST, &format!("but the table names key {real}"));
}
