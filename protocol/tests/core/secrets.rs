//! Two games that differ only in a pending secret look the same to everybody else, hashes aside.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use rollbook_protocol::game::{Bot, Move, Prompt};
use rollbook_protocol::record::{Lens, Pace};
use rollbook_protocol::replica::Replica;
use rollbook_protocol::wire::{Intent, Settings};
use rollbook_protocol::{Hash, MemberId, Salt};
use serde_json::{Value, json};

use crate::night::{MINUTE, Night, games};

const TABLES: [(&str, &str, &str); 4] = [
    ("hands", "rounds", "9"),
    ("follow-the-leader", "first_leader", "vote"),
    ("follow-the-leader", "variant", "classic"),
    ("follow-the-leader", "variant", "no-mercy"),
];

/// What may happen while the secret is pending. `KEEPER` stands for the player who has it.
const MEDDLING: [&str; 9] = [
    "pause",
    "resume",
    "nudge",
    "roll d20",
    "extend 1m",
    "substitute KEEPER, Sub",
    "hand-over Sub",
    "kick KEEPER",
    "mute KEEPER",
];

const PROBES: [&str; 7] = [
    "rebel",
    "hide left",
    "vote Ann",
    "suspect Bob",
    "pass",
    "award Ann, 1, x",
    "substitute Cy, bot",
];

/// Keeps only the length of a hash, and of what holds or signs one.
fn without_hashes(mut value: Value) -> Value {
    fn blank(value: &mut Value) {
        match value {
            Value::Array(items) => items.iter_mut().for_each(blank),
            Value::Object(fields) => {
                for (key, field) in fields {
                    match (key.as_str(), field.as_str()) {
                        ("hash" | "raw" | "seal" | "sealed" | "signature", Some(text)) => {
                            *field = text.len().into();
                        }
                        _ => blank(field),
                    }
                }
            }
            _ => {}
        }
    }
    blank(&mut value);
    value
}

/// All that reaches a member, or a spectator, by any path.
fn all_shown(night: &Night, viewer: Option<MemberId>) -> Value {
    let lens: Lens = night.state().lens(viewer);
    let records = night.seen_through(lens);
    let mut replica = Replica::new(&games(), &records[0]).unwrap();
    let entries = records.iter().map(|record| {
        let reading = replica.accept(record).unwrap();
        json!([record, reading.entry, replica.state().roster().told(&reading)])
    });
    let entries: Vec<Value> = entries.collect();
    let export = night.export(lens);
    let export: Vec<Value> = export.lines().map(|line| line.parse().unwrap()).collect();
    without_hashes(json!({
        "entries": entries,
        "export": export,
        "view": night.state().view(viewer),
        "own view": replica.view(viewer).unwrap(),
        "refusals": viewer.map(|viewer| PROBES.map(|words| refusal(night, viewer, words))),
    }))
}

fn refusal(night: &Night, viewer: MemberId, typed: &str) -> Value {
    let mut sandbox = night.0.clone();
    let person = sandbox.person(viewer).unwrap().clone();
    let answer = sandbox.state().view(Some(viewer)).parse(typed).and_then(|words| {
        let submission = sandbox.prepare(&person, Intent::Move(words))?;
        sandbox.table.submit(night.now, &person.token.hash(), &submission, Salt([0; 16]))
    });
    json!(answer.err())
}

fn secret_moves(night: &Night, member: MemberId) -> Vec<Move> {
    let view = night.state().view(Some(member));
    Prompt::new("", view.verbs().filter(|verb| verb.secret).cloned(), "").moves(10)
}

/// Plays some moves, and then on until a secret choice would stay pending. Returns its player.
fn play_up_to_a_secret(night: &mut Night, moves: usize, bot: &mut Bot) -> Option<MemberId> {
    for played in 0.. {
        let waiting = night.state().waiting_on();
        let seat = bot.pick(waiting)?;
        let member = night.state().holder(seat);
        if played >= moves && waiting.len() > 1 && secret_moves(night, member).len() > 1 {
            return Some(member);
        }
        let words = night.state().bot_move(seat, bot).unwrap();
        night.0.play(member, words).unwrap();
    }
    None
}

proptest! {
    #![proptest_config(Config {
        cases: 16,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        max_shrink_iters: 16,
        ..Config::default()
    })]

    #[test]
    fn a_pending_secret_shows_to_nobody_else(
        seed: [u8; 32],
        (game, option, value) in prop::sample::select(&TABLES[..]),
        host_plays: bool,
        moves in 0..7usize,
        meddling in prop::collection::vec(prop::sample::select(&MEDDLING[..]), 0..4),
    ) {
        let options = [(option.into(), value.into())].into();
        let settings = Settings { game: game.into(), options, pace: Pace::Live, ..Settings::default() };
        let mut one = Night::seeded(&settings, &["Ann", "Bob", "Cy", "Dee"], Hash(seed));
        if host_plays {
            let host = one.who("Host");
            one.join_as(&host, "Hal").unwrap();
        }
        one.bench("Sub").unwrap();
        let mut bot = Bot::new(Hash(seed));
        let keeper = play_up_to_a_secret(one.host("start"), moves, &mut bot);
        prop_assume!(keeper.is_some());
        let keeper = keeper.unwrap();
        let name = one.state().name(keeper);

        let (mut other, mut choices) = (one.clone(), secret_moves(&one, keeper));
        for night in [&mut one, &mut other] {
            night.0.play(keeper, choices.swap_remove(bot.below(choices.len()))).unwrap();
            night.play(name.as_str(), "consent yes").down_for(MINUTE);
        }
        prop_assert_ne!(all_shown(&one, Some(keeper)), all_shown(&other, Some(keeper)));

        for words in meddling {
            let (host, words) = (one.state().host(), words.replace("KEEPER", name.as_str()));
            prop_assert_eq!(one.type_in(host, &words), other.type_in(host, &words));
        }
        // Removing a player can end a game, which opens every seal.
        prop_assume!(one.state().outcome().is_none());
        let others = one.state().members().map(|(id, _)| id).filter(|&id| id != keeper);
        for viewer in others.map(Some).chain([None]) {
            prop_assert_eq!(all_shown(&one, viewer), all_shown(&other, viewer), "{:?}", viewer);
        }
    }
}

#[test]
fn a_role_is_shown_to_its_seat_and_the_referee_until_the_end() {
    let mut night = Night::playing();
    night.play("Ann", "hide right");
    let knows = |night: &Night, lens: Lens| {
        let story = night.story(lens).concat();
        ["Ann, charm:", "Ann's charm", "Ann hides"].map(|secret| story.contains(secret))
    };
    assert_eq!(knows(&night, night.lens("Ann")), [true; 3]);
    assert_eq!(knows(&night, night.lens("Host")), [false, true, false]);
    assert_eq!(knows(&night, night.lens("Bob")), [false; 3]);
    assert_eq!(knows(&night, night.state().lens(None)), [false; 3]);
    night.host("abort");
    assert_eq!(knows(&night, night.state().lens(None)), [true; 3]);
}

#[test]
fn nobody_is_shown_the_seed_or_an_unused_key_before_the_end() {
    let mut night = Night::playing();
    night.play_round().host("roll d6");
    let seed = night.seed();
    let shown = all_shown(&night, Some(night.id("Host"))).to_string();
    let key = |n| rollbook_protocol::dice::key(&seed, n).to_string();
    assert!(shown.contains(&key(0)));
    assert!(!shown.contains(&key(1)) && !shown.contains(&seed.to_string()));
}
