//! A witness against a server that asks twice, tells two stories, or drops it in silence.

use std::io::Write;

use rollbook_protocol::record::{Entry, Receipt, Record, Share};
use serde_json::Value;

use super::*;

/// A witnessed lobby whose start rolls dice. Its server only notes the shares that it gets.
fn witnessed_lobby() -> (Mock, String) {
    let mock = Mock::witnessed("swarm");
    ["A", "B", "C", "D"].iter().for_each(|name| _ = mock.state().sandbox.join(name).unwrap());
    let table = mock.table();
    (mock, table)
}

fn witnessing(person: &Person, table: &str, name: &str) -> Running {
    let mut witness = person.spawn(&format!("witness {table} --name {name}"));
    witness.wait_for("is witnessing");
    witness
}

fn shares(mock: &Mock) -> Vec<Share> {
    let share = |message: &ClientMessage| match message {
        ClientMessage::Share { share, .. } => Some(*share),
        _ => None,
    };
    mock.state().heard.iter().filter_map(share).collect()
}

fn share_number(mock: &Mock, number: usize) -> Share {
    wait_until("a share comes", || shares(mock).get(number - 1).copied())
}

/// The same lobby, started twice: as it is, and with one more player.
fn two_starts(mock: &Mock) -> [Sandbox; 2] {
    let mut both = [0; 2].map(|_| mock.state().sandbox.clone());
    both[1].join("Mallory").unwrap();
    both.iter_mut().for_each(start);
    assert!(both.iter().all(|started| started.state().hold().is_some()));
    both
}

fn files_in(person: &Person, folder: &str) -> impl Iterator<Item = std::path::PathBuf> + use<> {
    fs::read_dir(person.home().join(folder)).unwrap().map(|file| file.unwrap().path())
}

/// As a crash can: an ordinary receipt is saved a moment after it comes.
fn forget_the_receipt(person: &Person) {
    let is_table = |path: &std::path::PathBuf| path.extension().is_some_and(|end| end == "json");
    let path = files_in(person, "tables").find(is_table).unwrap();
    let mut known: Value = serde_json::from_slice(&fs::read(&path).unwrap()).unwrap();
    known["receipt"] = Value::Null;
    fs::write(path, known.to_string()).unwrap();
}

#[test]
fn one_hold_gets_one_share_across_crashes_and_a_fork_is_kept_as_proof() {
    let (mock, table) = witnessed_lobby();
    let (wit, command) = (Person::at(mock.url()), format!("witness {table} --name Wit"));
    let both_at_once = [0; 2].map(|_| wit.spawn(&command)).map(|mut witness| {
        witness.wait_for("is witnessing");
        witness
    });
    let [honest, fork] = two_starts(&mock);
    assert_eq!(honest.state().witnesses().count(), 1);
    mock.state().sandbox = honest.clone();
    let given = share_number(&mock, 2);
    drop(both_at_once);

    // It dies in the middle of a line, comes back, and answers the same hold the same way.
    let is_log = |path: &std::path::PathBuf| path.extension().is_some_and(|end| end == "log");
    let log = files_in(&wit, "witnessing").find(is_log).unwrap();
    fs::File::options().append(true).open(&log).unwrap().write_all(b"{\"answ").unwrap();
    let again = witnessing(&wit, &table, "Wit");
    share_number(&mock, 3);
    drop(again);
    assert_eq!(fs::read_to_string(&log).unwrap().lines().count(), 1);

    // Once it has seen the fork, not even the first history gets an answer.
    for shown in [fork, honest] {
        forget_the_receipt(&wit);
        mock.state().sandbox = shown;
        let evidence = stops_loudly(wit.run(&command), "has signed two histories");
        let receipt = |json: &Value| serde_json::from_value::<Receipt>(json.clone()).unwrap();
        let [first, second] =
            [&evidence["kept_receipt"], &evidence["offered_receipts"][0]].map(receipt);
        assert!(first.is_signed() && second.is_signed() && first.hash != second.hash);
    }
    assert_eq!(shares(&mock), [given; 3]);
}

#[test]
fn a_player_who_witnesses_stops_when_a_held_move_is_taken_back() {
    let (mock, table) = witnessed_lobby();
    let ann = Person::at(mock.url());
    let mut terminal = ann.spawn(&format!("play {table} --name Ann --witness"));
    terminal.wait_for("Ann will witness the dice");
    let [honest, fork] = two_starts(&mock);
    mock.state().sandbox = honest.clone();
    let given = share_number(&mock, 1);
    let mut state = mock.state();
    state.sandbox = fork;
    state.cut_connections();
    drop(state);
    stops_loudly(terminal.wait().never_says("Mallory"), "is wrong");

    // Her private link gives her seat to another device, but not her seed.
    mock.state().sandbox = honest;
    let link = ann.json(&format!("link {table}"))["link"].as_str().unwrap().to_owned();
    let phone = Person::at(mock.url());
    phone.run(&format!("adopt {link}")).ok();
    phone.run(&format!("witness {table}")).exits(1).says("witnesses from another home");
    assert_eq!(shares(&mock), [given]);
}

#[test]
fn two_witnesses_who_are_shown_two_histories_give_no_roll_in_either() {
    let (mock, table) = witnessed_lobby();
    let [una, dos] = [0; 2].map(|_| Person::at(mock.url()));
    drop((witnessing(&una, &table, "Una"), witnessing(&dos, &table, "Dos")));
    let [for_una, for_dos] = two_starts(&mock);

    mock.state().sandbox = for_una;
    let running = witnessing(&una, &table, "Una");
    let unas = share_number(&mock, 1);
    drop(running);
    mock.state().sandbox = for_dos;
    let running = witnessing(&dos, &table, "Dos");
    share_number(&mock, 2);

    // Her share is signed for her history, so it cannot be carried into his.
    let mut state = mock.state();
    let last = state.sandbox.records.last().unwrap().clone();
    let (at, input) = (last.entry().unwrap().at, Input::Share(Box::new(unas)));
    let entry = Entry { seq: last.seq + 1, at, input, events: Vec::new() };
    state.sandbox.records.push(Record::link(&last.hash, &entry, Vec::new()));
    drop(state);
    stops_loudly(running.wait(), "Una did not sign that share");

    mock.state().sandbox.records.pop();
    stops_loudly(una.run(&format!("witness {table} --name Una")), "is wrong");
    assert_eq!(shares(&mock).len(), 2);
}

#[test]
fn a_witness_that_is_dropped_in_silence_is_missed_by_everybody() {
    let (mock, table) = witnessed_lobby();
    let [wit, onlooker] = [0; 2].map(|_| Person::at(mock.url()));
    let (witness, terminal) = (witnessing(&wit, &table, "Wit"), watching(&onlooker, &table));
    let mut state = mock.state();
    let member = state.sandbox.state().witnesses().next().unwrap();
    state.sandbox.type_in(MemberId(0), "lock").unwrap();
    let dropped = Event::WitnessDropped { member, name: "Wit".parse().unwrap() };
    state.forge_last(|entry| entry.events.push(dropped));
    drop(state);
    for running in [witness, terminal] {
        stops_loudly(running.wait(), "drops the witness Wit, which nobody asked for");
    }
}

#[test]
fn ordinary_dice_in_place_of_witnessed_ones_are_not_accepted() {
    let (_mock, table, person) = lobby();
    person.run("create swarm --witnessed").exits(1).says("no witnessed dice");
    person.run(&format!("witness {table} --name Wit")).exits(1).says("takes no witnesses");
}
