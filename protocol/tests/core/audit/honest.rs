//! What the audit says of records without a lie.

use rollbook_protocol::audit::{Expected, Report, Verdict, audit};
use rollbook_protocol::game::{Bot, Games};
use rollbook_protocol::record::{Input, Lens, Pace};
use rollbook_protocol::sandbox::Person;
use rollbook_protocol::transcript::Transcript;
use rollbook_protocol::{Hash, Name};

use super::forger::{ANN_HIDES, Forger, LAST, honest_game};
use crate::night::{Night, SECOND, assert_has, audit_text, games, hands};

#[track_caller]
pub fn assert_incomplete(report: &Report, reason: &str) {
    assert!(matches!(report.verdict, Verdict::Incomplete { .. }), "{report}");
    assert_has(report.headline(), reason);
}

fn names(names: &[Name]) -> Vec<&str> {
    names.iter().map(Name::as_str).collect()
}

#[test]
fn those_whose_inputs_came_through_a_bridge_are_named() {
    let mut night = Night::witnessed(false).started();
    assert!(night.audit().bridged.is_empty());
    for (who, id) in
        [("Bob", b"bridged 00000001"), ("Bob", b"bridged 00000002"), ("Ann", b"bridge  00000003")]
    {
        let (person, mut sent) = (night.who(who), night.draft(who, "think-again"));
        sent.id.0 = *id;
        night.submit(&person, &sent).unwrap();
    }
    let report = night.audit();
    assert_eq!(report.bridged, ["Bob".parse().unwrap()]);
    assert_has(report, "That Bob chose their own moves, or had secrets from whoever runs");
}

#[test]
fn a_whole_game_passes_and_says_what_was_checked() {
    let night = honest_game();
    let report = night.audit();
    let key = night.server.public_key();
    assert_has(&report, &format!("follows from its seed and the rules, signed by key {key}"));
    assert_has(&report, "9 open, 3 secret, 1 free");
    assert_eq!((report.entries, report.signed_inputs, report.timeouts), (15, 13, 1));
    assert!(report.replayed && report.keyless.is_empty() && report.bots.is_empty());
    assert_has(report.not_proved.join("\n"), "Whose key signed it");
    assert_has(report.not_proved.join("\n"), "this history and no other");
}

#[test]
fn a_known_key_and_a_kept_receipt_prove_more() {
    let mut night = Night::playing();
    let mut expected = Expected::default();
    expected.server_key = Some(night.server.public_key());
    expected.receipts.push(night.receipt());
    let report = audit_text(&night.host("abort").transcript(), &expected);
    assert_eq!(report.verdict, Verdict::Complete);
    assert_has(report.checked.join("\n"), "The kept receipt for entry 4");
    assert_eq!(report.not_proved.len(), 1, "{report}");
}

#[test]
fn keyless_seats_and_bots_are_named() {
    let mut night = Night::lobby(&["Ann"]);
    let script = Person { signer: None, ..night.stranger() };
    night.join_as(&script, "Script").unwrap();
    night.host("add-bots").host("start").play("Script", "hide left");
    let now = night.now;
    let played = night.table.move_a_bot(now, &mut Bot::new(Hash::ZERO), &Hash::ZERO);
    night.records.push(played.unwrap());
    let report = night.host("abort").audit();
    assert_eq!((names(&report.keyless), names(&report.bots)), (vec!["Script"], vec!["Bot 1"]));
    assert_has(&report, "That the inputs of Script were their own");
}

#[test]
fn a_table_of_bots_has_no_entropy_and_says_so() {
    let settings = rollbook_protocol::wire::Settings { bots: 2, ..hands(Pace::Live) };
    let report = Night::open(&settings, &[]).started().host("abort").audit();
    assert_has(&report, "No player added entropy");
}

#[test]
fn every_host_action_is_listed_and_no_players() {
    let actions = [
        "start",
        "pause",
        "extend 5m",
        "resume",
        "award Bob, 3, for style",
        "force",
        "substitute Ann, Dee",
        "kick Cy",
        "hand-over Bob",
        "abort it is late",
    ];
    let mut night = Night::lobby(&["Ann", "Bob", "Cy"]);
    night.bench("Dee").unwrap();
    night.host("start").play("Ann", "consent yes").play("Bob", "wave Ann");
    for words in &actions[1..] {
        night.host(words);
    }
    let report = night.audit();
    let listed: Vec<&str> = report.host_actions.iter().map(|action| &*action.words).collect();
    assert_eq!(listed, actions);
    assert_has(&report, "Entry 15, Host: hand-over Bob\n  - Entry 16, Bob: abort it is late");
}

#[test]
fn downtime_is_reported() {
    let report = Night::playing().down_for(90 * SECOND).host("abort").audit();
    assert_has(&report, "The server logged 1m 30s of downtime");
}

#[test]
fn a_running_game_is_incomplete_but_its_open_rolls_are_checked() {
    let report = Night::playing().play_round().audit();
    assert_incomplete(&report, "has not ended by entry 7");
    assert_has(&report, "3 open rolls against the keys that were promised");
    assert_has(report.not_proved.join("\n"), "That the rulings follow the rules");
}

#[test]
fn a_withheld_secret_seed_or_receipt_never_passes() {
    let audit = |text: &str| audit_text(text, &Expected::default());
    assert_incomplete(&audit(&honest_game().export(Lens::default())), "still sealed");

    let mut forger = Forger::new();
    forger.entries[ANN_HIDES].1.pop();
    assert_incomplete(&audit(&forger.publish()), "still sealed");

    let mut forger = Forger::new();
    forger.entry(LAST).events.pop();
    assert_incomplete(&audit(&forger.publish()), "seed was never revealed");

    let unsigned = Transcript::write(&games(), &honest_game().records, None).unwrap();
    assert_incomplete(&audit(&unsigned), "lacks the server's receipt");
}

#[test]
fn a_table_restored_from_a_backup_is_incomplete() {
    let mut sandbox = Night::playing().0.clone();
    sandbox.tick(Input::Restored).unwrap();
    let text = Transcript::write(&games(), &sandbox.records, Some(&sandbox.receipt())).unwrap();
    assert_incomplete(&audit_text(&text, &Expected::default()), "restored from a backup");
}

#[test]
fn an_unknown_game_is_unsupported_but_its_dice_are_checked() {
    let transcript = Transcript::read(honest_game().transcript().as_bytes()).unwrap();
    let report = audit(&Games::default(), &transcript, &Expected::default());
    assert!(matches!(report.verdict, Verdict::Unsupported { .. }), "{report}");
    assert_has(report.headline(), "version 1 of the game `hands`");
    assert_has(&report, "9 open rolls");
}

#[test]
fn an_unknown_format_scheme_or_rules_version_is_unsupported() {
    for (which, named) in ["format 9", "dice scheme 9", "secrecy scheme 9", "version 9 of the game"]
        .into_iter()
        .enumerate()
    {
        let mut forger = Forger::new();
        forger.entries.truncate(1);
        let Input::Open(charter) = &mut forger.entry(0).input else { panic!("it opens nothing") };
        let versions = &mut charter.versions;
        *[&mut versions.format, &mut versions.dice, &mut versions.secrecy, &mut charter.rules]
            [which] = 9;
        let report = audit_text(&forger.publish(), &Expected::default());
        assert!(report.headline().starts_with("UNSUPPORTED"), "{report}");
        assert_has(report.headline(), named);
    }
}
