//! Witnessed tables: who can witness, what is held, and what may happen meanwhile.

use rollbook_protocol::record::{Input, Lane, Lens, Outcome, Pace};
use rollbook_protocol::sandbox::Sandbox;
use rollbook_protocol::view::Standing;
use rollbook_protocol::wire::{Intent, Setup};
use rollbook_protocol::{Hash, RefusalKind, Signature};

use crate::night::{DAY, MINUTE, Night, SECOND, assert_has, games, hands};

/// From now on the witnesses answer only when told to.
fn slow(mut night: Night) -> Night {
    night.witnesses_answer = false;
    night
}

/// Bob's move would end the first round, ten seconds after it began.
fn holding() -> Night {
    let mut night = slow(Night::witnessed(true).started());
    night.after(10 * SECOND).play("Ann", "hide left").play("Bob", "hide right");
    night
}

fn awaited(night: &Night) -> Vec<String> {
    let waiting_for = night.state().table_view().hold.map(|hold| hold.waiting_for);
    waiting_for.unwrap_or_default().iter().map(|&id| night.state().name(id).into()).collect()
}

fn lobby_with(change: impl FnOnce(&mut Setup), players: &[&str]) -> Night {
    let mut setup = Setup::from(hands(Pace::Live));
    setup.witnessed = true;
    change(&mut setup);
    let mut night = Night(Sandbox::open(&games(), setup, Hash::ZERO, true).unwrap());
    for name in players {
        night.join(name).unwrap();
    }
    night
}

#[test]
fn one_to_four_witnesses_join_before_the_start() {
    let refusal = |night: &mut Night, name| night.witness(name).err().unwrap();
    assert_has(refusal(&mut Night::lobby(&[]), "Wit"), "takes no witnesses");

    let mut night = lobby_with(|_| {}, &["Ann", "Bob"]);
    assert_eq!(night.state().oldest_protocol(), 2);
    assert!(Setup::of(&night.state().about()).witnessed);
    night.refuses("Host", "start", "needs a witness");
    assert_has(refusal(&mut night, "ANN"), "is taken");
    let ann = night.who("Ann");
    assert_has(night.witness_as(&ann, "Annie").err().unwrap(), "You are Ann");
    night.witness_as(&ann, "Ann").unwrap();
    assert_has(night.witness_as(&ann, "Ann").err().unwrap(), "already");
    for name in ["One", "Two", "Three"] {
        night.witness(name).unwrap();
    }
    night.said("Three will witness the dice.");
    assert_has(refusal(&mut night, "Four"), "all the 4 witnesses");

    night.host("drop-witness One").said("The host drops One as a witness.");
    night.host("kick Two").play("Three", "leave").host("drop-witness Ann");
    assert_eq!((night.state().witnesses().count(), night.players()), (0, "Ann, Bob".into()));
    night.witness("Wit").unwrap();
    night.host("start");
    assert_has(refusal(&mut night, "Late"), "has started");
    let report = night.audit();
    assert_eq!((report.witnesses.len(), report.flags.len()), (1, 0));
}

#[test]
fn a_witness_sees_no_secret_and_can_become_a_player_or_the_host() {
    let mut night = Night::witnessed(true);
    night.witness("Cy").unwrap();
    let cy = night.who("Cy");
    night.join_as(&cy, "Cy").unwrap();
    night.host("start").play("Bob", "hide left");
    assert_eq!(night.seen_through(night.lens("Wit")), night.seen_through(Lens::default()));
    assert!(night.view("Cy").you.unwrap().your_move && night.state().is_witness(night.id("Cy")));

    let standing = |night: &Night| night.state().member(night.id("Wit")).unwrap().standing;
    night.host("hand-over Wit").host("hand-over Bob");
    assert_eq!(standing(&night), Standing::Witness);
    let wit = night.who("Wit");
    let sent = night.prepare(&wit, Intent::Bench { name: "Wit".into(), key: wit.key() }).unwrap();
    night.submit(&wit, &sent).unwrap();
    assert_eq!(standing(&night), Standing::Bench);
}

#[test]
fn only_what_may_roll_is_held() {
    let mut night = slow(Night::witnessed(true));
    let steps = [
        ("Host", "start", true),
        ("Ann", "wave Bob", false),
        ("Host", "award Bob, 1, luck", false),
        ("Ann", "hide left", false),
        ("Host", "roll d6", true),
        ("Host", "pick a, b", true),
        ("Host", "force", true),
        ("Bob", "leave", true),
    ];
    for (who, words, is_held) in steps {
        night.play(who, words);
        assert_eq!(night.state().hold().is_some(), is_held, "{words}");
        if is_held {
            night.restart().answers("Wit").restart().answers("Ann");
        }
    }
    night.said("Bob leaves.");
    let report = night.audit();
    let witnessed =
        (report.witnessed_rolls, report.witnessed_secret_rolls, report.witnessed_free_rolls);
    assert_eq!(witnessed, (3, 2, 2));
    assert_eq!(witnessed, (report.open_rolls, report.secret_rolls, report.free_rolls));
    assert_has(report, "Every roll was witnessed, by Wit and Ann.");
}

#[test]
fn a_held_move_shows_as_sent_and_the_clock_stops() {
    let mut night = holding();
    let (bob, ann) = (night.view("Bob").you.unwrap(), night.view("Ann").you.unwrap());
    assert_eq!((bob.sent.as_deref(), bob.your_move, ann.sent), (Some("hide right"), false, None));
    assert_eq!(awaited(&night), ["Ann", "Wit"]);
    assert!(night.rolls(Lane::Open).is_empty());
    assert_eq!(night.after(DAY).time_left(), Some(50 * SECOND));
    assert_eq!(night.tick(Input::Timeout).unwrap_err().kind, RefusalKind::Held);
    night.answers("Ann");
    assert_eq!(awaited(&night), ["Wit"]);
    night.answers("Wit");
    assert_eq!((night.round(), night.rolls(Lane::Open).len()), (2, 2));

    let left = night.after(30 * SECOND).time_left();
    night.host("roll d6").after(MINUTE).down_for(MINUTE).answers("Ann");
    assert_eq!(night.after(MINUTE).answers("Wit").time_left(), left);
}

#[test]
fn a_held_input_is_judged_at_the_time_that_it_was_held() {
    let mut night = slow(Night::witnessed(true).started());
    night.host("force").after(DAY).answers("Ann").answers("Wit");
    night.refuses("Host", "substitute Bob, bot", "can be replaced");
}

#[test]
fn nothing_that_could_change_the_play_overtakes_a_hold() {
    let mut night = holding();
    let inputs = [
        ("Ann", "hide right"),
        ("Ann", "leave"),
        ("Bob", "consent yes"),
        ("Wit", "leave"),
        ("Host", "pause"),
        ("Host", "kick Ann"),
        ("Host", "roll d6"),
        ("Host", "award Bob, 1, luck"),
    ];
    for (who, words) in inputs {
        assert_eq!(night.refuses(who, words, "waiting for Ann and Wit").kind, RefusalKind::Held);
    }
    assert_eq!(night.bench("Dee").unwrap_err().kind, RefusalKind::Held);
    assert_eq!(night.tick(Input::Dropped).unwrap_err().kind, RefusalKind::Held);

    let mut plain = night.clone();
    night.host("mute Bob").host("erase 1").run_out().said("lies idle");
    for night in [&mut night, &mut plain] {
        night.answers("Ann").answers("Wit");
    }
    assert_eq!(night.rolls(Lane::Open), plain.rolls(Lane::Open));
}

#[test]
fn a_table_can_end_during_a_hold_and_the_audit_says_so() {
    let (mut aborted, mut idle) = (holding(), holding());
    aborted.host("abort");
    idle.run_out().run_out();
    assert_eq!(idle.state().outcome(), Some(&Outcome::Closed));
    for night in [aborted, idle] {
        assert_eq!(night.state().hold(), None);
        assert_has(night.audit().flags.concat(), "ended while entry 9 was held");
    }
}

#[test]
fn a_wrong_share_is_refused_and_a_repeated_one_does_nothing() {
    let mut night = holding();
    let (right, before) = (night.shares_due(night.state())[0], night.state().clone());
    let mut wrong = [right; 6];
    wrong[0].value = Hash::ZERO;
    wrong[1].next_promise = Hash::ZERO;
    wrong[2].signature = Signature([7; 64]);
    wrong[3].witness = night.id("Wit");
    wrong[4].witness = night.id("Bob");
    wrong[5].hold += 1;
    let whys =
        ["Ann promised", "not sign", "not sign", "Wit promised", "not a witness", "not waiting"];
    for (share, why) in wrong.iter().zip(whys) {
        assert_has(night.answer(share).unwrap_err(), why);
    }
    assert!(before == *night.state());
    let entries = night.records.len();
    night.answer(&right).unwrap();
    night.answer(&right).unwrap();
    night.answers("Wit").answer(&right).unwrap();
    assert_eq!(night.records.len(), entries + 2);
}

#[test]
fn a_dropped_witness_is_flagged_and_costs_the_rolls_that_waited_for_it() {
    let mut night = holding();
    night.answers("Ann").refuses("Host", "drop-witness Ann", "Ann");
    night.refuses("Ann", "drop-witness Wit", "host");
    night.host("drop-witness Wit").said("The host drops Wit as a witness.");
    assert_eq!(night.round(), 2);
    night.host("roll d6").answers("Ann").host("drop-witness Ann").play_round();

    let report = night.audit();
    assert_eq!((report.open_rolls, report.witnessed_rolls, report.witnessed_free_rolls), (4, 0, 1));
    assert_has(&report.flags[0], "dropped the witness Wit while entry 9 was held");
    assert_has(&report.flags[1], "Ann stopped being a witness. No witness remained");
    assert_has(report, "Witnessed by Wit (until entry 11) and Ann (until entry 14): 3 of 7 rolls.");
}

#[test]
fn a_player_who_goes_stops_being_a_witness() {
    let ways = [("Ann", "leave"), ("Host", "kick Ann"), ("Host", "substitute Ann, bot")];
    for (who, words) in ways {
        let mut night = Night::witnessed(true).started();
        night.play("Ann", "consent yes").play(who, words).said("Ann is no longer a witness.");
        assert_eq!(night.state().table_view().witnesses, [night.id("Wit")]);
        let report = night.audit();
        assert_eq!((report.flags.len(), report.witnessed_rolls), (1, report.open_rolls));
    }
}

#[test]
fn a_rooms_owner_can_take_over_from_a_host_who_is_the_missing_witness() {
    let mut night = lobby_with(|it| it.room = "R00MABCDEF".parse().ok(), &["Ann", "Bob"]);
    let host = night.who("Host");
    night.witness_as(&host, "Host").unwrap();
    let mut night = slow(night.started());
    night.play_round().after(DAY).bench("Owner").unwrap();
    let take_over = rollbook_protocol::table::TableVerb::TakeOver.to_move();
    let (ann, owner) = (night.id("Ann"), night.id("Owner"));
    assert_eq!(night.0.play(ann, take_over.clone()).unwrap_err().kind, RefusalKind::Held);
    night.0.play(owner, take_over).unwrap();
    night.host("drop-witness Host");
    assert_eq!((night.round(), night.audit().flags.len()), (2, 1));
}
