//! What a witness answers, and what it will not.

use rollbook_protocol::record::{Lens, Receipt};
use rollbook_protocol::replica::Replica;
use rollbook_protocol::witness::{Answered, Decision, Witness};

use crate::night::{Night, assert_has, games};

fn replica(night: &Night) -> Replica {
    let mut replica = Replica::new(&games(), &night.records[0]).unwrap();
    for record in night.seen_through(Lens::default()) {
        replica.accept(&record).unwrap();
    }
    replica
}

fn decide(night: &Night, eve: &Witness, last: Option<&Answered>) -> Decision {
    eve.decide(&replica(night), Some(&night.receipt()), last)
}

#[track_caller]
fn answer(night: &mut Night, eve: &Witness, last: Option<&Answered>) -> Answered {
    let Decision::Answer { remember, share } = decide(night, eve, last) else {
        panic!("no answer")
    };
    assert_eq!(decide(night, eve, Some(&remember)), Decision::Again(share));
    night.answer(&share).unwrap();
    assert_eq!(decide(night, eve, Some(&remember)), Decision::Nothing);
    night.answers("Ann").answers("Wit");
    remember
}

/// The start is held for Eve and the others.
fn starting() -> (Night, Witness) {
    let mut night = Night::witnessed(true);
    night.witnesses_answer = false;
    let eve = night.witness("Eve").unwrap();
    assert_eq!(decide(&night, &eve, None), Decision::Nothing);
    (night.started(), eve)
}

#[test]
fn it_answers_only_a_hold_that_the_server_has_signed() {
    let (night, eve) = starting();
    let (replica, receipt) = (replica(&night), night.receipt());
    let before = &night.records[night.records.len() - 2];
    let earlier = Receipt::sign(&night.server, receipt.table, before.seq, before.hash);
    let later = Receipt::sign(&night.server, receipt.table, receipt.seq + 1, receipt.hash);
    for receipt in [None, Some(&earlier), Some(&later)] {
        assert_eq!(eve.decide(&replica, receipt, None), Decision::Nothing);
    }
    let other = Receipt::sign(&night.server, receipt.table, receipt.seq, before.hash);
    for receipt in [other, Receipt { signature: other.signature, ..receipt }] {
        assert!(matches!(eve.decide(&replica, Some(&receipt), None), Decision::Refuse(_)));
    }
}

#[test]
fn it_never_answers_two_histories() {
    let (mut night, eve) = starting();
    let first = answer(&mut night, &eve, None);
    let (behind, before) = (night.clone(), night.clone());
    night.play("Ann", "wave Bob").host("roll d20");
    let second = answer(&mut night, &eve, Some(&first));
    assert_eq!(decide(&behind, &eve, Some(&second)), Decision::Nothing);

    // The same share for an earlier entry, the same one and a later one. Then the next share, and
    // a history that has merely lost the hold.
    let forks: [fn(&mut Night) -> &mut Night; 5] = [
        |it| it.host("roll d20"),
        |it| it.play("Ann", "wave Bob").host("roll d6"),
        |it| it.play("Ann", "wave Bob").play("Bob", "wave Ann").host("roll d20"),
        |it| it.host("roll d6").answers("Eve").answers("Ann").answers("Wit").host("roll d20"),
        |it| it.play("Ann", "wave Bob").play("Bob", "wave Ann"),
    ];
    for fork in forks {
        let mut other = before.clone();
        let Decision::Fork(proof) = decide(fork(&mut other), &eve, Some(&second)) else {
            panic!("it was not seen")
        };
        assert_eq!((proof.answered, proof.shown), (second, other.receipt()));
        assert!(replica(&night).check_receipt(&proof.shown).is_err());
        assert_has(proof, "two histories");
    }
}

#[test]
fn a_copy_that_has_missed_an_answer_gives_none() {
    let (mut night, eve) = starting();
    answer(&mut night, &eve, None);
    let Decision::Refuse(why) = decide(night.host("roll d6"), &eve, None) else { panic!() };
    assert_has(why, "another copy");
}
