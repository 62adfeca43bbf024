//! A server that lies about witnessed dice and signs again. Nobody here but the witnesses has a
//! key, so the server can also forge any move.

use rollbook_protocol::audit::Verdict;
use rollbook_protocol::game::{Arg, Move};
use rollbook_protocol::record::{Action, Body, Event, Input, Lens, Share, Signer};
use rollbook_protocol::replica::Replica;
use rollbook_protocol::sandbox::Sandbox;
use rollbook_protocol::table::TableVerb;
use rollbook_protocol::wire::{Settings, Setup};
use rollbook_protocol::{Blob, Hash, MemberId, Salt, SecretKey, codec};

use super::forger::{ANN_WAVES, Forger};
use crate::night::{Night, assert_has, games};

// The entries of `game`. Ann's share follows each hold, and then Wit's, which releases it.
const WIT_JOINS: usize = 3;
const START: usize = 5;
const ANN_HIDES: usize = 8;
const BOB_HIDES: usize = 9;
const FREE_ROLL: usize = 12;
const TIMEOUT: usize = 15;
const WIT: MemberId = MemberId(3);

fn game(signing: bool, hand: &str) -> Forger {
    let mut night = Night::witnessed(signing).started();
    night.play("Ann", "hide left").play("Bob", hand).host("roll d1000").run_out();
    assert_eq!((night.records.len(), night.audit().verdict), (TIMEOUT + 3, Verdict::Complete));
    Forger::of(&night)
}

fn forger() -> Forger {
    game(false, "hide right")
}

/// By the replay, by the audit of the running game, and by a spectator as the entry lands.
#[track_caller]
fn assert_caught(forger: &Forger, seq: usize, why: &str) {
    forger.is_caught(seq, "");
    forger.is_caught_at_once(seq, why);
    assert_spectator_catches(forger, seq, why);
}

#[track_caller]
fn assert_spectator_catches(forger: &Forger, seq: usize, why: &str) {
    let records = forger.records();
    let mut replica = Replica::new(&games(), &records[0]).unwrap();
    let seen = records.iter().map(|it| it.through(&Lens::default(), &it.entry().unwrap()));
    let mismatch = seen.filter_map(|record| replica.accept(&record).err()).next().unwrap();
    assert_eq!(mismatch.seq, seq as u64, "{mismatch}");
    assert_has(mismatch, why);
}

fn share(forger: &mut Forger, seq: usize) -> &mut Share {
    let Input::Share(share) = &mut forger.entry(seq).input else { panic!("{seq} is no share") };
    share
}

fn released(forger: &mut Forger, seq: usize) -> &mut Vec<Hash> {
    let Event::Released { shares, .. } = &mut forger.entry(seq).events[0] else { panic!() };
    shares
}

fn command(words: Move) -> Body {
    let action = Blob(codec::encode(&Action::Move { words, post: None }));
    Body::Open { salt: Salt([0; 16]), action }
}

/// Puts in a command in the host's name.
fn insert_command(forger: &mut Forger, seq: usize, words: Move, events: Vec<Event>) {
    forger.entries.insert(seq, forger.entries[FREE_ROLL].clone());
    forger.act(seq).body = command(words);
    forger.entry(seq).events = events;
}

fn wit_dropped() -> Event {
    Event::WitnessDropped { member: WIT, name: "Wit".parse().unwrap() }
}

#[test]
fn a_held_input_is_changed() {
    let mut free = forger();
    free.act(FREE_ROLL).body = command(TableVerb::Roll.to_move().with(Arg::Text("1d6".into())));
    assert_caught(&free, FREE_ROLL + 1, "Ann did not sign that share for the input that is held");

    let mut secret = forger();
    secret.entries[BOB_HIDES] = game(false, "hide left").entries[BOB_HIDES].clone();
    assert_caught(&secret, BOB_HIDES + 1, "did not sign");

    let mut timed = forger();
    timed.entries[TIMEOUT..].iter_mut().for_each(|(entry, _)| entry.at += 1);
    assert_caught(&timed, TIMEOUT + 1, "did not sign");
}

#[test]
fn a_held_input_is_dropped() {
    let mut cut = forger();
    cut.entries.drain(FREE_ROLL..TIMEOUT);
    assert_caught(&cut, FREE_ROLL, "asks for share 3, but the next is share 2");
    cut.entry(FREE_ROLL).events = vec![Event::Held { hold: 2 }];
    *share(&mut cut, FREE_ROLL + 1) = *share(&mut forger(), FREE_ROLL + 1);
    assert_caught(&cut, FREE_ROLL + 1, "did not sign");

    for (kept, why) in [(0, "does not play the held input"), (1, "uses up the shares")] {
        let mut unplayed = forger();
        unplayed.entry(FREE_ROLL + 2).events.truncate(kept);
        assert_caught(&unplayed, FREE_ROLL + 2, why);
    }
}

/// No later share would show that a hold had been erased before it.
#[test]
fn a_result_is_declared_without_the_witnesses() {
    let mut setup = Setup::from(Settings { game: "freeform".into(), ..Settings::default() });
    setup.witnessed = true;
    let mut night = Night(Sandbox::open(&games(), setup, Hash::ZERO, false).unwrap());
    night.join("Ann").unwrap();
    night.witness("Wit").unwrap();
    let held = night.host("start").records.len();
    night.host("winner Ann");
    assert_eq!((night.records.len(), night.audit().open_rolls), (held + 2, 0));

    let mut forger = Forger::of(&night);
    let (mut release, _) = forger.entries.pop().unwrap();
    release.events.retain(|it| !matches!(it, Event::Released { .. } | Event::TimerSet { .. }));
    forger.entry(held).events = release.events;
    forger.is_caught(held, "");
    assert_spectator_catches(
        &forger,
        held,
        "ends the game without having waited for the witnesses",
    );
}

#[test]
fn a_held_input_is_overtaken() {
    let paused = Event::Paused { by_host: true };
    let mut by_input = forger();
    insert_command(&mut by_input, BOB_HIDES + 2, TableVerb::Pause.to_move(), vec![paused.clone()]);
    assert_caught(&by_input, BOB_HIDES + 2, "overtakes the one that entry 9 holds");

    let mut by_timeout = forger();
    by_timeout.entries.insert(BOB_HIDES + 2, by_timeout.entries[TIMEOUT].clone());
    assert_caught(&by_timeout, BOB_HIDES + 2, "waiting for Wit");

    let mut by_event = forger();
    by_event.entry(BOB_HIDES + 1).events.push(paused);
    assert_caught(&by_event, BOB_HIDES + 1, "changes the table while entry 9 is held");
}

#[test]
fn a_share_is_asked_for_twice() {
    let mut later = forger();
    later.entry(FREE_ROLL).events = vec![Event::Held { hold: 1 }];
    assert_caught(&later, FREE_ROLL, "asks for share 1, but the next is share 2");

    let mut at_once = forger();
    at_once.entry(BOB_HIDES + 2).events.push(Event::Held { hold: 2 });
    assert_caught(&at_once, BOB_HIDES + 2, "a second input");

    let mut repeated = forger();
    repeated.entries.insert(BOB_HIDES + 2, repeated.entries[BOB_HIDES + 1].clone());
    assert_caught(&repeated, BOB_HIDES + 2, "Ann has answered this hold already");
}

#[test]
fn two_witnesses_are_shown_different_histories() {
    let mut spliced = forger();
    *share(&mut spliced, BOB_HIDES + 2) = *share(&mut game(false, "hide left"), BOB_HIDES + 2);
    assert_caught(&spliced, BOB_HIDES + 2, "Wit did not sign");
}

#[test]
fn a_share_is_reused() {
    let (mut forger, release) = (forger(), BOB_HIDES + 2);
    *share(&mut forger, release) = *share(&mut forger, START + 2);
    assert_caught(&forger, release, "not waiting for share 0");
    share(&mut forger, release).hold = 1;
    assert_caught(&forger, release, "not the one that Wit promised");

    let mut forger = self::forger();
    *released(&mut forger, release) = released(&mut forger, START + 2).clone();
    assert_caught(&forger, release, "does not release the shares that were given");
}

#[test]
fn a_share_is_forged() {
    let (mut value, mut promise, release) = (forger(), forger(), BOB_HIDES + 2);
    share(&mut value, release).value = Hash::ZERO;
    released(&mut value, release)[1] = Hash::ZERO;
    assert_caught(&value, release, "not the one that Wit promised");
    share(&mut promise, release).next_promise = Hash::ZERO;
    assert_caught(&promise, release, "did not sign");

    let mut keyed = forger();
    keyed.change(WIT_JOINS, |event| match event {
        Event::WitnessJoined { key, .. } => {
            *key = Signer::new(&SecretKey([1; 32])).public_key();
            Some(())
        }
        _ => None,
    });
    assert_caught(&keyed, WIT_JOINS, "not those that a witness gave");
}

#[test]
fn a_share_is_left_out() {
    let mut unasked = forger();
    released(&mut unasked, FREE_ROLL + 2).remove(0);
    assert_caught(&unasked, FREE_ROLL + 2, "does not release the shares that were given");
    unasked.entries.remove(FREE_ROLL + 1);
    assert_caught(&unasked, FREE_ROLL + 1, "without Ann's share");

    let mut unused = forger();
    unused.change(BOB_HIDES + 2, |event| match event {
        Event::Rolled(roll) => {
            roll.value = roll.value % 20 + 1;
            Some(())
        }
        _ => None,
    });
    assert_caught(&unused, BOB_HIDES + 2, "the dice give");

    // Secret, open and free dice.
    for held in [START, BOB_HIDES, FREE_ROLL] {
        let mut unheld = forger();
        unheld.entry(held).events = unheld.entry(held + 2).events[1..].to_vec();
        assert_caught(&unheld, held, "rolls without having waited for the witnesses");
    }
}

#[test]
fn a_witness_is_dropped_in_silence() {
    for seq in [ANN_HIDES, BOB_HIDES + 1, FREE_ROLL + 2] {
        let mut forger = forger();
        forger.entry(seq).events.push(wit_dropped());
        assert_caught(&forger, seq, "drops the witness Wit, which nobody asked for");
    }
    let drop = TableVerb::DropWitness.to_move().with(Arg::Member(WIT));
    let mut as_host = game(true, "hide right");
    insert_command(&mut as_host, FREE_ROLL, drop, vec![wit_dropped()]);
    assert_caught(&as_host, FREE_ROLL, "signature is not the sender's");
}

#[test]
fn an_ordinary_table_claims_witnesses() {
    let key = Signer::new(&SecretKey([1; 32])).public_key();
    let name = "Ann".parse().unwrap();
    let claims = [
        (
            Event::WitnessJoined { member: MemberId(1), name, key, promise: Hash::ZERO },
            "witness gave",
        ),
        (Event::Held { hold: 0 }, "no witness"),
        (Event::Released { hold: 0, held_in: 4, shares: vec![Hash::ZERO] }, "never held"),
    ];
    for (event, why) in claims {
        let mut forger = Forger::new();
        forger.entry(ANN_WAVES).events.push(event);
        assert_caught(&forger, ANN_WAVES, why);
    }
}
