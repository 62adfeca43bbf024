//! A table runs under what its first entry names, and what is newer is never called false.

use rollbook_protocol::audit::{Expected, Verdict};
use rollbook_protocol::record::{Body, Charter, Event, Input, Pace, Record, entry_hash};
use rollbook_protocol::replica::Replica;
use rollbook_protocol::table::{Submitted, TableRules, too_new};
use rollbook_protocol::wire::{Create, Open};
use rollbook_protocol::{Blob, Hash, InputId, RefusalKind, Salt, Token};
use serde_json::{Value, json};

use crate::audit::forger::{ANN_WAVES, Forger};
use crate::night::{Night, assert_has, audit_text, games, hands};

#[test]
fn each_version_of_a_game_is_played_and_audited_under_its_own_rules() {
    let newest = Night::newest(Pace::Live, &["Ann", "Bob"]).started();
    for (mut night, version, table_rules) in
        [(Night::playing(), 1, TableRules::One), (newest, 2, TableRules::Two)]
    {
        assert_eq!(night.state().about().rules, version);
        assert_eq!(night.state().table_rules(), table_rules);
        assert_eq!(Vec::from_iter(night.state().about().options.into_keys()), ["rounds"]);
        while night.state().outcome().is_none() {
            night.play_round();
        }
        assert_eq!(night.audit().verdict, Verdict::Complete);
    }
}

#[test]
fn a_version_that_does_not_exist_is_refused_with_those_that_do() {
    assert_has(games().find_version("Hands", Some(3)).unwrap_err(), "It has 1 and 2.");
}

#[test]
fn a_release_1_program_creates_what_release_1_can_audit() {
    let (id, token, settings) = (InputId([0; 16]), Token([0; 32]), hands(Pace::Live));
    let create = Create { id, token, key: None, settings, create_key: None };
    assert_eq!(Open::for_release_1(create.clone(), &games()).unwrap().setup.rules, Some(1));

    let only_new = games().only("hands", Some(2)).unwrap();
    let refusal = Open::for_release_1(create.clone(), &only_new).unwrap_err();
    assert_eq!(refusal.kind, RefusalKind::Outdated);
    let mut rematch = create;
    rematch.settings.game = "hunger-games".into();
    rematch.settings.options = [("swarm_order".into(), "turns".into())].into();
    let refusal =
        Open::for_release_1(rematch, &rollbook_protocol::game::Games::stock()).unwrap_err();
    assert_eq!(refusal.kind, RefusalKind::Outdated);
    assert_has(refusal, "update");
}

#[test]
fn what_release_1_would_call_false_is_refused_at_its_tables() {
    let mut night = Night::lobby(&["Ann", "Bob"]);
    night.bench("Dee").unwrap();
    for words in ["seat Dee", "add-player", "narrate Once upon a time"] {
        night.refuses("Host", words, "release 1's rules");
    }
    night.host("start").refuses("Ann", "post Hello", "release 1's rules");
}

/// `records` are those of the honest game, but for the last.
#[track_caller]
fn assert_too_new(records: &[Record], what: &str) {
    let (last, earlier) = records.split_last().unwrap();
    let too_new = match earlier.first() {
        None => too_new(last, &Hash::ZERO).filter(|_| Replica::new(&games(), last).is_err()),
        Some(first) => {
            let mut replica = Replica::new(&games(), first).unwrap();
            earlier.iter().for_each(|record| drop(replica.accept(record).unwrap()));
            replica.accept(last).unwrap_err();
            replica.too_new(last)
        }
    };
    assert_has(too_new.expect("it is newer"), what);

    // Only a later release could write the readable fields, so the line keeps the honest ones.
    let honest = Forger::new().publish();
    let mut lines: Vec<Value> = honest.lines().map(|line| line.parse().unwrap()).collect();
    for field in ["raw", "hash"] {
        lines[records.len()][field] = json!(last)[field].clone();
    }
    let text = Vec::from_iter(lines[..=records.len()].iter().map(Value::to_string)).join("\n");
    let report = audit_text(&text, &Expected::default());
    assert!(matches!(report.verdict, Verdict::Unsupported { .. }), "{report}");
    assert_has(report, "Update Rollbook");
}

#[test]
fn a_later_scheme_or_term_asks_for_an_update() {
    type Change = fn(&mut Charter);
    let changes: [(Change, &str); 5] = [
        (|charter| charter.versions.format = 9, "format 9"),
        (|charter| charter.versions.dice = 9, "dice scheme 9"),
        (|charter| charter.versions.secrecy = 9, "secrecy scheme 9"),
        (|charter| drop(charter.options.insert("table.rules".into(), "9".into())), "table.rules=9"),
        (|charter| drop(charter.options.insert("table.hats".into(), "on".into())), "table.hats"),
    ];
    for (change, what) in changes {
        let mut forger = Forger::new();
        let Input::Open(charter) = &mut forger.entry(0).input else { panic!() };
        change(charter);
        assert_too_new(&forger.records()[..1], what);
    }
}

#[test]
fn a_later_kind_of_event_or_action_asks_for_an_update_unless_it_breaks_the_chain() {
    let mut forger = Forger::new();
    forger.entry(ANN_WAVES).events = vec![Event::Forced];
    let mut records = forger.records()[..=ANN_WAVES].to_vec();
    let previous = records[ANN_WAVES - 1].hash;
    let last = &mut records[ANN_WAVES];
    *last.raw.0.last_mut().unwrap() = 200;
    assert_eq!(too_new(last, &previous), None);
    last.hash = entry_hash(&previous, &last.raw.0);
    assert_too_new(&records, "what entry 5 holds");

    let mut forger = Forger::new();
    forger.act(ANN_WAVES).body = Body::Open { salt: Salt([0; 16]), action: Blob(vec![200]) };
    assert_too_new(&forger.records()[..=ANN_WAVES], "what entry 5 holds");
}

#[test]
fn an_extension_reaches_the_secrecy_scheme() {
    let mut night = Night::playing();
    let (sent, ann) = (night.draft("Ann", "hide left"), night.who("Ann").token.hash());
    let read = night.table.read_submission(&ann, &sent, Salt([0; 16]));
    let Ok(Submitted::New(mut draft)) = read else { panic!("{read:?}") };
    draft.extension = Blob(vec![1]);
    assert_has(night.table.act(0, *draft).unwrap_err(), "has no extensions");
}
