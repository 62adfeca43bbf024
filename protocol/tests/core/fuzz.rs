//! Seeded damage to everything that comes from outside. Nothing may panic, and no lie may pass.

use rollbook_protocol::audit::{Expected, Verdict, audit};
use rollbook_protocol::game::{Arg, Bot, Move, Scope};
use rollbook_protocol::record::{Entry, Event, Input, Lens, Pace};
use rollbook_protocol::replica::Replica;
use rollbook_protocol::sandbox::Sandbox;
use rollbook_protocol::text::is_unsafe;
use rollbook_protocol::transcript::Transcript;
use rollbook_protocol::wire::{ClientMessage, Intent, ServerMessage, Settings, Setup, Submission};
use rollbook_protocol::{Hash, InputId, MemberId, Salt, SeatId, Token, codec};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::audit::forger::{Forger, honest_game};
use crate::docs::{client_examples, server_examples};
use crate::night::{MINUTE, Night, games, hands};

const WORDS: &str = "hide|left|wave|think again|award|kick|substitute|bot|extend|roll|pick|erase|cap|\
    add-bots|consent|yes|hand over|Ann|an|Mary|Mary Ann|李|Bot 1|,|;|，|@|\"|\u{1b}[2J|\u{202e}|\u{200d}|\
    \u{301}|0|-3|9223372036854775808|5m|18446744073709551615s 1000000000ns|1.5h|2d6+1|d|+|\n";

/// A bot's dice serve as the source of chance.
fn chance(seed: u8) -> Bot {
    Bot::new(Hash([seed; 32]))
}

fn damage(bytes: &[u8], chance: &mut Bot) -> Vec<u8> {
    let mut bytes = bytes.to_vec();
    let at = chance.below(bytes.len());
    let byte =
        chance.pick([0, 1, 2, 27, 63, 64, 251, 253, 255, b'"', b'9', bytes[at] ^ 1]).unwrap();
    match chance.below(8) {
        0 => bytes.insert(at, byte),
        1 => drop(bytes.remove(at)),
        2 => drop(bytes.splice(at..=at, [253, 255, 255, 255, 255, 255, 255, 255, 255])),
        _ => bytes[at] = byte,
    }
    bytes
}

/// Replaces one value somewhere inside.
fn damage_json(value: &mut Value, chance: &mut Bot) {
    let inside = match value {
        Value::Array(items) => items.iter_mut().collect(),
        Value::Object(fields) => fields.values_mut().collect(),
        _ => Vec::new(),
    };
    let deeper = chance.chance(95);
    if let Some(inner) = chance.pick(inside).filter(|_| deeper) {
        return damage_json(inner, chance);
    }
    let odd = match value {
        Value::Number(_) => json!([0, 1, 2, 63, 255, 65_535, u32::MAX, u64::MAX, -1]),
        Value::Bool(_) => json!([true, false]),
        Value::String(_) => json!(["", "00", "05ff", "\u{1b}[2J", "draw", "é".repeat(600)]),
        _ => json!([null, [], {}, 7]),
    };
    *value = chance.pick(odd.as_array().unwrap()).unwrap().clone();
}

#[track_caller]
fn assert_safe(text: &str) {
    assert!(!text.chars().any(|c| c != '\n' && is_unsafe(c)), "{text:?}");
}

/// A game with many kinds of event in it.
fn eventful_game() -> Night {
    let settings = Settings { game: "follow-the-leader".into(), ..Settings::default() };
    let mut night = Night::open(&settings, &["Ann", "Bob", "Cy", "Eve"]).started();
    night.bench("Dee").unwrap();
    night
        .run_out()
        .play("Bob", "consent yes")
        .host("pause")
        .host("substitute Bob, Dee")
        .host("pick a, b")
        .host("resume");
    night.down_for(MINUTE).host("nudge").host("hand-over Dee").run_out();
    if night.state().outcome().is_none() {
        night.host("abort so there");
    }
    night
}

fn witnessed_game() -> Night {
    let mut night = Night::witnessed(true).started();
    night.witnesses_answer = false;
    night.play_round().answers("Ann").host("drop-witness Wit").run_out().answers("Ann");
    night
}

#[test]
fn a_changed_entry_under_a_sound_chain_never_passes() {
    let (games, mut chance, mut tried) = (games(), chance(1), 0);
    for (night, tries) in [(honest_game(), 500), (eventful_game(), 500), (witnessed_game(), 300)] {
        let honest = Forger::of(&night);
        for _ in 0..tries {
            let mut forger = honest.clone();
            let seq = chance.below(forger.entries.len());
            let changed = if chance.chance(50) {
                codec::decode(&damage(&night.records[seq].raw.0, &mut chance)).ok()
            } else {
                let mut value = json!(forger.entry(seq));
                damage_json(&mut value, &mut chance);
                Entry::deserialize(value).ok()
            };
            // The forger numbers the entries itself, and the clock is the server's to set.
            let Entry { input, events, .. } = forger.entry(seq).clone();
            let Some(changed) = changed.filter(|new| new.input != input || new.events != events)
            else {
                continue;
            };
            *forger.entry(seq) = changed;
            tried += 1;
            follow(&forger);
            let transcript = Transcript::read(forger.publish().as_bytes()).unwrap();
            let report = audit(&games, &transcript, &Expected::default());
            assert_ne!(report.verdict, Verdict::Complete, "{:?}", forger.entry(seq));
            assert_safe(&report.to_string());
        }
    }
    assert!(tried > 300, "only {tried} changes gave an entry");
}

/// Shows a record as a client would, for as long as it accepts it.
fn follow(forger: &Forger) {
    let records = forger.records();
    let Ok(mut replica) = Replica::new(&games(), &records[0]) else { return };
    for record in &records {
        let Ok(reading) = replica.accept(record) else { return };
        for line in replica.lines(&reading).unwrap_or_default() {
            assert_safe(&line.text);
            assert_safe(&line.roll.map(|roll| roll.why).unwrap_or_default());
        }
        if let Ok(view) = replica.view(Some(MemberId(1))) {
            assert_safe(&view.table.result.unwrap_or_default());
        }
    }
}

#[test]
fn a_damaged_transcript_gives_an_error_a_finding_or_the_same_report() {
    let (games, mut chance, night) = (games(), chance(2), honest_game());
    let (text, honest) = (night.transcript(), night.audit().to_string());
    for _ in 0..400 {
        match Transcript::read(&damage(text.as_bytes(), &mut chance)) {
            Err(error) => assert_safe(&error.to_string()),
            Ok(transcript) => {
                let report = audit(&games, &transcript, &Expected::default());
                assert!(report.verdict != Verdict::Complete || report.to_string() == honest);
                assert_safe(&report.to_string());
            }
        }
    }
}

#[test]
fn a_damaged_client_message_is_unreadable_refused_or_played() {
    let (games, mut chance, mut read) = (games(), chance(3), 0);
    let night = Night::playing();
    let (charter, examples) = (night.state().charter(), client_examples());
    for _ in 0..5000 {
        let mut example = chance.pick(&examples).unwrap().clone();
        let message = match chance.below(3) {
            0 => {
                let bytes = codec::encode(&ClientMessage::deserialize(example).unwrap());
                codec::decode(&damage(&bytes, &mut chance)).ok()
            }
            1 => serde_json::from_slice(&damage(example.to_string().as_bytes(), &mut chance)).ok(),
            _ => {
                damage_json(&mut example, &mut chance);
                ClientMessage::deserialize(example).ok()
            }
        };
        let refusal = match message {
            Some(ClientMessage::Create(create)) => rollbook_protocol::sandbox::Sandbox::open(
                &games,
                &create.settings,
                Hash::ZERO,
                false,
            )
            .err(),
            Some(ClientMessage::Act(act)) => {
                let stranger = Token([1; 32]).hash();
                let sender = chance.pick([stranger, charter.host.token_hash]).unwrap();
                night.table.clone().submit(night.now, &sender, &act, Salt([0; 16])).err()
            }
            _ => continue,
        };
        read += 1;
        assert_safe(&refusal.map(|refusal| refusal.reason).unwrap_or_default());
    }
    assert!(read > 500, "only {read} messages could be read");
}

#[test]
fn a_damaged_server_message_is_unreadable_or_can_be_written_again() {
    let mut chance = chance(4);
    for example in server_examples() {
        let bytes = codec::encode(&ServerMessage::deserialize(&example).unwrap());
        for _ in 0..200 {
            let damaged = damage(&bytes, &mut chance);
            if let Ok(message) = codec::decode::<ServerMessage>(&damaged) {
                assert_eq!(codec::encode(&message), damaged);
            }
            let mut example = example.clone();
            damage_json(&mut example, &mut chance);
            if let Ok(ServerMessage::View(view)) = ServerMessage::deserialize(example) {
                assert!(view.moves(20).len() <= 20);
                assert!(view.parse("suspect Ann").iter().all(|words| words.verb == "suspect"));
            }
        }
    }
}

fn any_line(chance: &mut Bot) -> String {
    let words = (0..=chance.below(5)).map(|_| chance.pick(WORDS.split('|')).unwrap());
    words.collect::<Vec<_>>().join(" ")
}

#[test]
fn any_typed_line_is_read_or_refused() {
    let mut chance = chance(5);
    let night = Night::open(&hands(Pace::Live), &["Ann", "Mary Ann", "Mary", "李"]).started();
    let views = [night.view("Host"), night.view("Ann"), night.state().view(None)];
    let lines = (0..3000).map(|_| any_line(&mut chance));
    let extensions = WORDS.split('|').map(|word| format!("extend {word}"));
    for line in lines.chain(extensions) {
        for view in &views {
            assert_safe(&view.parse(&line).map_or_else(|why| why.reason, |read| view.words(&read)));
        }
    }
}

fn any_arg(chance: &mut Bot) -> Arg {
    match chance.below(5) {
        0 => Arg::Seat(SeatId::new(chance.below(6))),
        1 => Arg::Member(MemberId(chance.below(9) as u16)),
        2 => Arg::Word(any_line(chance)),
        3 => Arg::Number(chance.pick([i64::MIN, -1, 0, 1, 3, i64::MAX]).unwrap()),
        _ => Arg::Text(any_line(chance)),
    }
}

/// Mostly a move or command that is on offer, and now and then one with its parts mixed up.
fn any_move(night: &Night, member: MemberId, chance: &mut Bot) -> Option<Move> {
    let view = night.state().view(Some(member));
    let verbs = view.verbs().filter(|verb| verb.name != "abort").cloned();
    let mut words = chance.any_move(&rollbook_protocol::game::Prompt::new("", verbs, ""))?;
    match chance.below(12) {
        0 => words.args = (0..chance.below(3)).map(|_| any_arg(chance)).collect(),
        1 => words.scope = chance.pick([Scope::Seat, Scope::Table, Scope::Referee])?,
        _ => {}
    }
    Some(words)
}

/// Each table ends by being rebuilt and audited.
#[test]
fn any_run_of_inputs_leaves_a_table_that_rebuilds_and_audits() {
    for seed in 0..24 {
        let mut chance = chance(seed);
        let pace = chance.pick([Pace::Live, Pace::Post, Pace::Manual]).unwrap();
        let game = chance.pick(games().newest()).unwrap().info().id.clone();
        let settings = Settings { game, pace, bots: 2, seat_cap: Some(8), ..Settings::default() };
        let mut night = Night::seeded(&settings, &["Ann", "Bob", "Cy", "Dee"], Hash([seed; 32]));
        if chance.chance(75) {
            night.host("start");
        }
        for step in 0..80 {
            let before = night.state().clone();
            if any_step(&mut night, step, &mut chance).is_none() {
                assert!(before == *night.state(), "a refusal changed table {seed}");
            }
        }
        assert_safe(&night.story(Lens::default()).concat());
    }
}

/// The rolls and game events of the last entry.
fn last_play(table: &Sandbox) -> Vec<Event> {
    let reading = table.records.last().unwrap().read(&table.state().id()).unwrap();
    let events = reading.events().map(|(event, _)| event.clone());
    events.filter(|event| matches!(event, Event::Rolled(_) | Event::Game(_))).collect()
}

/// A server that has the shares has no choice left, short of a drop or an end.
#[test]
fn nothing_that_passes_a_hold_changes_its_play() {
    let (games, mut compared) = (games(), 0);
    for (seed, rules) in (0..12).zip(games.newest().collect::<Vec<_>>().into_iter().cycle()) {
        let mut chance = chance(seed);
        let game = rules.info().id.clone();
        let mut setup = Setup::from(Settings { game, bots: 2, ..Settings::default() });
        (setup.witnessed, setup.room) = (true, "R00MABCDEF".parse().ok().filter(|_| seed % 2 == 0));
        let mut night = Night(Sandbox::open(&games, setup, Hash([seed; 32]), false).unwrap());
        night.witnesses_answer = false;
        for name in ["Ann", "Bob", "Cy", "Dee"] {
            let person = night.stranger();
            night.join_as(&person, name).unwrap();
            night.witness_as(&person, name).unwrap();
        }
        night.host("start");
        for step in 0..120 {
            let due = night.shares_due(night.state());
            if due.is_empty() {
                any_step(&mut night, step, &mut chance);
                continue;
            }
            let mut at_once = night.0.clone();
            due.iter().for_each(|share| at_once.answer(share).unwrap());
            for _ in 0..6 {
                if night.shares_due(night.state()) == due {
                    any_step(&mut night, step, &mut chance);
                }
            }
            if night.shares_due(night.state()) == due {
                night.after(chance.pick([0, 10 * MINUTE]).unwrap());
                due.iter().for_each(|share| night.answer(share).unwrap());
                assert_eq!(last_play(&night), last_play(&at_once), "table {seed}");
                compared += 1;
            }
        }
        let mut spectator = Replica::new(&games, &night.records[0]).unwrap();
        for record in night.seen_through(Lens::default()) {
            spectator.accept(&record).unwrap();
        }
    }
    assert!(compared > 30, "only {compared} holds were compared");
}

fn any_step(night: &mut Night, step: u8, chance: &mut Bot) -> Option<()> {
    night.after(chance.pick([0, 1, MINUTE / 2])?);
    let host = night.state().host();
    let member = chance.pick(night.state().present().map(|(id, _)| id).chain([host; 3]))?;
    match chance.below(16) {
        0 => night.wait().ok(),
        1 => night.tick(chance.pick([Input::Dropped, Input::Returned, Input::Timeout])?).ok(),
        2 => night.tick(Input::Downtime { ms: 1 }).ok(),
        3 => night.bench(&any_line(chance)).ok().map(drop),
        4 => night.join(&any_line(chance)).ok().map(drop),
        5 => {
            let (now, fresh) = (night.now, night.fresh());
            let record = night.table.move_a_bot(now, chance, &fresh)?;
            night.records.push(record);
            Some(())
        }
        6 => {
            let person = night.person(member)?.clone();
            let unsigned =
                Submission::new(InputId([step; 16]), None, Intent::Words(any_line(chance)));
            night.submit(&person, &unsigned).ok()
        }
        _ => {
            let words = any_move(night, member, chance)?;
            night.0.play(member, words).ok()
        }
    }
}
