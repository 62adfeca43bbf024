//! The client against a server that lies, loses connections or asks for another try.

mod long_tables;
mod witnesses;

use std::fs;

use rollbook_protocol::record::{Body, Charter, Event, Input, Signer};
use rollbook_protocol::sandbox::Sandbox;
use rollbook_protocol::wire::{ClientMessage, Intent, ServerMessage, Submission};
use rollbook_protocol::{Entropy, MemberId, Refusal, RefusalKind, SecretKey, dice};
use rollbook_tests::{Mock, MockState, Output, Person, Running, wait_until};

/// A lobby with four players, and somebody who uses its server.
fn lobby() -> (Mock, String, Person) {
    let mock = Mock::start("swarm");
    ["A", "B", "C", "D"].iter().for_each(|name| _ = mock.state().sandbox.join(name).unwrap());
    let (table, person) = (mock.table(), Person::at(mock.url()));
    (mock, table, person)
}

fn watching(person: &Person, table: &str) -> Running {
    let mut terminal = person.spawn(&format!("watch {table}"));
    terminal.wait_for("Waiting for the host");
    terminal
}

fn start(sandbox: &mut Sandbox) {
    sandbox.type_in(MemberId(0), "start").unwrap();
}

/// Gives the evidence.
#[track_caller]
fn stops_loudly(output: Output, what: &str) -> serde_json::Value {
    let output = output.exits(1).says("MISMATCH").says(what);
    let path = output.stderr.split("The evidence is in ").nth(1).unwrap().trim();
    serde_json::from_slice(&fs::read(path).unwrap()).unwrap()
}

fn acts(mock: &Mock) -> Vec<Submission> {
    let act = |message: &ClientMessage| match message {
        ClientMessage::Act(sent) => Some((**sent).clone()),
        _ => None,
    };
    mock.state().heard.iter().filter_map(act).collect()
}

#[test]
fn a_changed_roll_is_caught_live_and_in_history() {
    let (mock, table, person) = lobby();
    let terminal = watching(&person, &table);
    let mut state = mock.state();
    start(&mut state.sandbox);
    state.forge_last(|entry| {
        let roll = entry.events.iter_mut().find_map(|event| match event {
            Event::Rolled(roll) => Some(roll),
            _ => None,
        });
        let roll = roll.unwrap();
        roll.value = roll.value % roll.high + 1;
    });
    drop(state);
    let evidence = stops_loudly(terminal.wait().never_says("[checked]"), "the dice give");
    assert_eq!(evidence["offered_entries"][0]["seq"], 5);
    stops_loudly(Person::at(mock.url()).run(&format!("status {table}")), "entry 5 is wrong");
}

#[test]
fn entropy_that_is_left_out_of_the_pool_is_caught() {
    let (mock, table, person) = lobby();
    let person = person.join(&table, "Ann");
    let mut state = mock.state();
    let events = state.sandbox.records.iter().flat_map(|record| record.entry().unwrap().events);
    let (mut commitment, mut shares) = (None, Vec::new());
    events.for_each(|event| match event {
        Event::Opened { commitment: made, .. } => commitment = Some(made),
        Event::Joined { entropy, .. } => shares.push(entropy),
        _ => {}
    });
    start(&mut state.sandbox);
    state.forge_last(|entry| match &mut entry.events[0] {
        Event::Started { pool, .. } => *pool = dice::pool(&commitment.unwrap(), &shares[..4]),
        other => panic!("{other:?}"),
    });
    drop(state);
    stops_loudly(person.run(&format!("status {table}")), "the players' entropy gives the pool");
}

#[test]
fn a_join_that_is_swapped_or_only_said_to_be_accepted_is_caught() {
    let (mock, table, person) = lobby();
    mock.state().on_act =
        Box::new(|_, _, sent| Some(ServerMessage::Accepted { id: sent.id, seq: 4 }));
    stops_loudly(person.run(&format!("join {table} --name Ann")), "left that out");
    mock.state().on_act = Box::new(|sandbox, token, sent| {
        let intent = Intent::Join { name: "Ann".into(), entropy: Entropy([0; 32]), key: None };
        MockState::apply(sandbox, token, &Submission::new(sent.id, None, intent))
    });
    stops_loudly(person.run(&format!("join {table} --name Ann")), "with your entropy and key");
}

#[test]
fn a_table_other_than_the_one_asked_for_is_caught() {
    let (_mock, _, person) = lobby();
    stops_loudly(person.run("create swarm --pace manual"), "not the table that you asked for");
}

#[test]
fn a_forked_or_shortened_history_is_caught_by_the_kept_receipt() {
    let (mock, table, person) = lobby();
    let before = mock.state().sandbox.clone();
    let person = person.join(&table, "Ann");
    let kept = person.json(&format!("receipt {table}"));
    mock.state().sandbox = before;
    stops_loudly(person.run(&format!("status {table}")), "its history now ends at entry 4");
    ["Mallory", "Trudy"].iter().for_each(|name| _ = mock.state().sandbox.join(name).unwrap());
    let evidence =
        stops_loudly(person.run(&format!("status {table}")), "signed a receipt for the hash");
    assert_eq!(
        (&evidence["kept_receipt"], &evidence["offered_receipts"][0]["seq"]),
        (&kept["receipt"], &6.into())
    );
    assert_eq!(person.json(&format!("receipt {table}")), kept);
    person.run("tables").exits(1).says("MISMATCH");

    let auditor = Person::at(mock.url());
    fs::write(auditor.file("kept.json"), kept.to_string()).unwrap();
    auditor.run(&format!("audit {table}")).exits(3);
    auditor.run(&format!("audit {table} --receipt kept.json")).exits(1).says("FAILED");
}

#[test]
fn a_history_that_changes_while_the_client_is_away_is_caught() {
    for newcomers in [0, 1, 2] {
        let (mock, table, person) = lobby();
        let mut fork = mock.state().sandbox.clone();
        (0..newcomers).for_each(|n| _ = fork.join(&format!("Other {n}")).unwrap());
        mock.state().sandbox.join("Ann").unwrap();
        let terminal = watching(&person, &table);
        let mut state = mock.state();
        state.sandbox = fork;
        state.cut_connections();
        drop(state);
        stops_loudly(terminal.wait().never_says("Other"), "is wrong");
    }
}

#[test]
fn another_key_is_sent_nothing_until_it_is_trusted() {
    let (mock, table, person) = lobby();
    let person = person.join(&table, "Ann");
    let terminal = watching(&person, &table);
    let other = Signer::new(&SecretKey([9; 32]));
    let key = other.public_key();
    let mut state = mock.state();
    (state.sandbox.server, state.heard) = (other, Vec::new());
    state.cut_connections();
    drop(state);
    terminal.wait().exits(1).says("KEY MISMATCH");
    for line in [&format!("status {table}"), "create swarm", "trust"] {
        person
            .run(line)
            .exits(1)
            .says("KEY MISMATCH")
            .says(&key.to_string())
            .says("rollbook trust");
    }
    assert_eq!(mock.state().heard, []);
    person.run(&format!("trust {}", "ab".repeat(32))).exits(1).says("Nothing was changed");
    person.run(&format!("trust {key}")).ok();
    person.run("trust").ok().says("pinned");
    // The table was opened under the old key, so the new one cannot vouch for it.
    stops_loudly(person.run(&format!("status {table}")), "under key");
}

#[test]
fn a_forged_or_missing_receipt_is_caught() {
    let (mock, table, person) = lobby();
    mock.state().on_send = Box::new(|message| {
        if let ServerMessage::Receipt(receipt) = message {
            receipt.signature.0[0] ^= 1;
        }
    });
    stops_loudly(person.run(&format!("status {table}")), "signature on its receipt");
    mock.state().on_send = Box::new(|message| {
        if let ServerMessage::Receipt(_) = message {
            *message = ServerMessage::Heartbeat { now: 0 };
        }
    });
    stops_loudly(person.run(&format!("status {table}")), "no receipt");
}

#[test]
fn a_servers_words_cannot_drive_the_terminal() {
    let (mock, table, person) = lobby();
    mock.state().on_act = Box::new(|_, _, sent| {
        let mut refusal = Refusal::illegal("No\u{1b}[2J\u{9b}.\nPASSED");
        refusal.alternatives.push("a\u{1b}]0;b\u{7}".into());
        Some(ServerMessage::Refused { id: Some(sent.id), refusal })
    });
    let refused = person.run(&format!("join {table} --name Ann")).exits(1);
    assert_eq!(refused.stderr, "No[2J. PASSED\nYou can play: a]0;b\n");
}

#[test]
fn an_input_is_sent_again_unchanged_and_acts_once() {
    let (mock, table, person) = lobby();
    let (home, mut tries) = (person.home(), 0);
    mock.state().on_act = Box::new(move |sandbox, token, sent| {
        let mut files = fs::read_dir(home.join("tables")).unwrap();
        let is_saved = files.any(|file| {
            fs::read_to_string(file.unwrap().path())
                .is_ok_and(|text| text.contains(&token.to_string()))
        });
        assert!(is_saved, "the credentials were not saved before the join was sent");
        tries += 1;
        let refusal = Refusal::new(RefusalKind::Unavailable, "The disk is full.");
        match tries {
            1 => None,
            2 => Some(ServerMessage::Refused { id: Some(sent.id), refusal }),
            _ => MockState::apply(sandbox, token, sent).and(None),
        }
    });
    assert_eq!(person.json(&format!("join {table} --name Ann"))["seq"], 5);
    let sent = acts(&mock);
    assert_eq!(sent, [sent[0].clone(), sent[0].clone(), sent[0].clone()]);
    wait_until("the client says goodbye", || (mock.state().goodbyes == 1).then_some(()));
}

#[test]
fn a_stale_input_is_signed_again_under_the_same_id() {
    let (mock, table, person) = lobby();
    let mut is_first = true;
    mock.state().on_act = Box::new(move |sandbox, token, sent| {
        if !std::mem::take(&mut is_first) {
            return MockState::apply(sandbox, token, sent);
        }
        sandbox.join("Quicker").unwrap();
        let refusal = Refusal::new(RefusalKind::Stale, "Stale.");
        Some(ServerMessage::Refused { id: Some(sent.id), refusal })
    });
    person.run(&format!("join {table} --name Ann")).ok();
    let [first, second] = acts(&mock).try_into().unwrap();
    assert_eq!((first.id, &first.intent), (second.id, &second.intent));
    assert_eq!([first, second].map(|sent| sent.signed.unwrap().seen), [4, 5]);
}

#[test]
fn what_is_merely_newer_asks_for_an_update_before_a_seat_is_taken() {
    let newer_charters: [fn(&mut Charter); 3] = [
        |charter| charter.versions.dice = 200,
        |charter| charter.versions.format = 200,
        |charter| _ = charter.options.insert("table.rules".into(), "200".into()),
    ];
    for change in newer_charters {
        let mock = Mock::start("swarm");
        mock.state().forge_last(|entry| match &mut entry.input {
            Input::Open(charter) => change(charter),
            other => panic!("{other:?}"),
        });
        let (table, person) = (mock.table(), Person::at(mock.url()));
        let joined = person.run(&format!("join {table} --name Ann --json")).exits(1);
        let joined = joined.says("Update Rollbook").never_says("MISMATCH");
        assert_eq!(joined.json()["error"]["kind"], "outdated");
        assert!(acts(&mock).is_empty() && !person.home().join("evidence").exists());
    }
}

#[test]
fn an_unknown_kind_of_input_is_newer_only_if_the_chain_holds() {
    for (is_chained, verdict) in [(true, "Update Rollbook"), (false, "MISMATCH")] {
        let (mock, table, person) = lobby();
        let terminal = watching(&person, &table);
        let mut state = mock.state();
        start(&mut state.sandbox);
        state.forge_last(|entry| match &mut entry.input {
            Input::Act(act) => match &mut act.body {
                Body::Open { action, .. } => action.0[0] = 200,
                other => panic!("{other:?}"),
            },
            other => panic!("{other:?}"),
        });
        state.sandbox.records.last_mut().unwrap().hash.0[0] ^= u8::from(!is_chained);
        drop(state);
        let output = terminal.wait().exits(1).says(verdict);
        assert_eq!(output.stderr.contains("trusted"), !is_chained);
        person.run(&format!("status {table}")).exits(1).says(verdict);
    }
}
