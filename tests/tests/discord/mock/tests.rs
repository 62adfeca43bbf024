//! The mock can fail a bot. Each limit is tried at its edge, and just past it.

use std::time::Duration;

use serde_json::{Value, json};

use super::gateway::Frame;
use super::markdown::{pinged, shown};
use super::*;

const POSTS: &str = "channels/900000000000000004/messages";

fn bot(world: &mut World, method: &str, path: &str, body: Value) -> rest::Answer {
    world.request(method, path, &format!("Bot {TOKEN}"), &body)
}

/// Discord's code for the refusal, which must have been kept. Rates are left out of it.
fn code(world: &mut World, method: &str, path: &str, body: Value) -> Option<u64> {
    world.rates.refill();
    let answer = bot(world, method, path, body);
    assert_eq!(world.refusals.drain(..).count(), usize::from(answer.status >= 400));
    answer.body["code"].as_u64()
}

fn letters(count: usize) -> String {
    "x".repeat(count)
}

fn many(count: usize, make: impl Fn(usize) -> Value) -> Vec<Value> {
    (0..count).map(make).collect()
}

fn button(id: impl ToString) -> Value {
    json!({"type": 2, "style": 1, "label": "Go", "custom_id": id.to_string()})
}

fn select(options: usize) -> Value {
    let options = many(options, |n| json!({"label": "One", "value": n.to_string()}));
    json!({"type": 3, "custom_id": "select", "options": options})
}

fn row(parts: Vec<Value>) -> Value {
    json!({"components": [{"type": 1, "components": parts}]})
}

fn modal(inputs: usize) -> Value {
    let input = |n: usize| json!({"type": 4, "style": 1, "custom_id": n.to_string()});
    let labels = many(inputs, |n| json!({"type": 18, "label": "Say", "component": input(n)}));
    json!({"custom_id": "modal", "title": "Post", "components": labels})
}

fn with(mut object: Value, field: &str, value: impl Into<Value>) -> Value {
    object[field] = value.into();
    object
}

type Sized<'a> = (usize, &'a dyn Fn(usize) -> Value);

#[test]
fn messages_past_a_limit_or_out_of_shape_are_refused() {
    let mut world = World::new();
    let mut post = |body| code(&mut world, "POST", POSTS, body);
    let hello = || json!({"content": "Hello"});
    let users = |count| json!({"users": many(count, |n| n.to_string().into())});
    let limits: [Sized; 11] = [
        (2000, &|n| json!({"content": letters(n)})),
        (1000, &|n| json!({"content": "🎲".repeat(n)})),
        (25, &|n| with(hello(), "nonce", letters(n))),
        (100, &|n| with(hello(), "allowed_mentions", users(n))),
        (5, &|n| json!({"components": many(n, |n| json!({"type": 1, "components": [button(n)]}))})),
        (5, &|n| row(many(n, button))),
        (100, &|n| row(vec![button(letters(n))])),
        (80, &|n| row(vec![with(button(1), "label", letters(n))])),
        (25, &|n| row(vec![select(n)])),
        (150, &|n| row(vec![with(select(1), "placeholder", letters(n))])),
        (3, &|n| row(vec![with(select(3), "max_values", n)])),
    ];
    for (most, make) in limits {
        assert_eq!((post(make(most)), post(make(most + 1))), (None, Some(50035)), "{}", make(1));
    }
    let same = json!({"label": "One", "value": "1"});
    for body in [
        row(vec![button(1), button(1)]),
        row(vec![button(1), select(1)]),
        row(vec![]),
        row(vec![select(0)]),
        row(vec![with(select(1), "options", vec![same.clone(), same])]),
        row(vec![with(button(1), "url", "https://example.org")]),
        row(vec![with(button(1), "style", 5)]),
        json!({"components": [button(1)]}),
        with(hello(), "flags", shapes::EPHEMERAL),
        with(hello(), "allowed_mentions", with(users(1), "parse", vec!["users"])),
        with(hello(), "contents", "Hello"),
    ] {
        assert_eq!(post(body.clone()), Some(50035), "{body}");
    }
    assert_eq!(post(json!({"content": " \n"})), Some(50006));
}

#[test]
fn badly_defined_commands_are_refused() {
    let mut world = World::new();
    let path = format!("applications/{APPLICATION}/guilds/{GUILD}/commands");
    let mut put = |commands: Vec<Value>| code(&mut world, "PUT", &path, commands.into());
    let named = |name: &str| json!({"name": name, "description": "Does it"});
    let option = |n: usize| with(named(&format!("o{n}")), "type", 3);
    let taking = |options: Vec<Value>| with(named("go"), "options", options);
    let limits: [Sized; 3] = [
        (32, &|n| named(&letters(n))),
        (100, &|n| with(named("go"), "description", letters(n))),
        (25, &|n| taking(many(n, option))),
    ];
    for (most, make) in limits {
        assert_eq!((put(vec![make(most)]), put(vec![make(most + 1)])), (None, Some(50035)));
    }
    let completed = with(option(1), "autocomplete", true);
    for commands in [
        vec![named("Go")],
        vec![named("go on")],
        vec![named("go"), named("go")],
        vec![taking(vec![option(1), option(1)])],
        vec![taking(vec![option(1), with(option(2), "required", true)])],
        vec![taking(vec![option(1), with(option(2), "type", 1)])],
        vec![taking(vec![with(completed, "choices", json!([{"name": "a", "value": "a"}]))])],
    ] {
        assert_eq!(put(commands.clone()), Some(50035), "{commands:?}");
    }
}

#[test]
fn an_interaction_takes_one_fitting_answer_in_time() {
    let mut world = World::new();
    let begin = |world: &mut World, kind| {
        let index = world.interact(&Account::default(), CHANNEL, kind, None, json!({}));
        let (id, token) = (&world.interactions[index].id, world.interactions[index].token());
        let original = format!("webhooks/{APPLICATION}/{token}/messages/@original");
        (format!("interactions/{id}/{token}/callback"), original)
    };
    let answer = |kind: u8, data: Value| json!({"type": kind, "data": data});
    let (defer, hello) = (|| answer(5, json!({"flags": 64})), || json!({"content": "Hello"}));
    let choices = |count| json!({"choices": many(count, |_| json!({"name": "a", "value": "a"}))});
    for (kind, body, expected) in [
        (COMMAND, answer(9, modal(5)), None),
        (COMMAND, answer(9, modal(6)), Some(50035)),
        (COMMAND, answer(9, with(modal(1), "title", letters(46))), Some(50035)),
        (MODAL_SUBMIT, answer(9, modal(1)), Some(50035)),
        (AUTOCOMPLETE, answer(8, choices(25)), None),
        (AUTOCOMPLETE, answer(8, choices(26)), Some(50035)),
        (AUTOCOMPLETE, defer(), Some(50035)),
        (COMMAND, answer(7, hello()), Some(50035)),
        (COMMAND, answer(5, json!({"flags": 68})), Some(50035)),
        (COMMAND, answer(4, with(hello(), "nonce", "1")), Some(50035)),
    ] {
        let (callback, _) = begin(&mut world, kind);
        assert_eq!(code(&mut world, "POST", &callback, body.clone()), expected, "{body}");
    }

    let ((callback, original), (late, _)) =
        (begin(&mut world, COMMAND), begin(&mut world, COMMAND));
    assert_eq!(code(&mut world, "PATCH", &original, hello()), Some(10015));
    world.pass(Duration::from_secs(3));
    assert_eq!(code(&mut world, "POST", &callback, defer()), None);
    assert_eq!(code(&mut world, "POST", &callback, answer(9, modal(1))), Some(40060));
    world.pass(Duration::from_millis(1));
    assert_eq!(code(&mut world, "POST", &late, defer()), Some(10062));
    assert_eq!(code(&mut world, "PATCH", &original, hello()), None);
    assert_eq!((world.messages.len(), world.public().count()), (1, 0));
    world.pass(Duration::from_secs(15 * 60));
    assert_eq!(code(&mut world, "PATCH", &original, hello()), Some(50027));
}

#[test]
fn tokens_permissions_threads_and_nonces_hold() {
    let mut world = World::new();
    let hello = || json!({"content": "Hello", "nonce": "1"});
    let once = || with(hello(), "enforce_nonce", true);
    let id = bot(&mut world, "POST", POSTS, once()).body["id"].as_str().unwrap().to_owned();
    assert_eq!(bot(&mut world, "POST", POSTS, once()).body["id"], id);
    assert_ne!(bot(&mut world, "POST", POSTS, hello()).body["id"], id);
    world.pass(Duration::from_secs(600));
    assert_ne!(bot(&mut world, "POST", POSTS, once()).body["id"], id);

    let (threads, name) = (format!("{POSTS}/{id}/threads"), || json!({"name": "Table"}));
    let in_thread = format!("channels/{id}/messages");
    assert_eq!(code(&mut world, "POST", &in_thread, hello()), Some(10003));
    assert_eq!(code(&mut world, "POST", &threads, json!({"name": letters(101)})), Some(50035));
    assert_eq!(code(&mut world, "POST", &threads, name()), None);
    assert_eq!(code(&mut world, "POST", &threads, name()), Some(160004));
    assert_eq!(code(&mut world, "POST", &in_thread, hello()), None);
    world.channels.get_mut(&id).unwrap().is_archived = true;
    let last = format!("{in_thread}/{}", world.messages.last().unwrap().id);
    assert_eq!(code(&mut world, "PATCH", &last, json!({"content": "Hi"})), Some(50083));
    assert_eq!(code(&mut world, "PATCH", &format!("{POSTS}/1"), json!({})), Some(10008));
    for (denied, path, expected) in [
        (VIEW_CHANNEL, POSTS, 50001),
        (SEND_MESSAGES, POSTS, 50013),
        (CREATE_PUBLIC_THREADS, &threads, 50013),
        (SEND_MESSAGES_IN_THREADS, &in_thread, 50013),
    ] {
        world.channels.get_mut(CHANNEL).unwrap().denied = denied;
        assert_eq!(code(&mut world, "POST", path, hello()), Some(expected));
    }
    assert_eq!(world.request("GET", "users/@me", TOKEN, &Value::Null).status, 401);
}

#[test]
fn a_request_past_a_rate_gets_a_429() {
    let mut world = World::new();
    world.rates.window = Duration::from_secs(3600);
    let header = |answer: &rest::Answer, name: &str| {
        answer.headers.iter().find(|header| header.0 == name).map(|header| header.1.clone())
    };
    for left in (0..5).rev() {
        let answer = bot(&mut world, "POST", POSTS, json!({"content": "Hello"}));
        assert_eq!(header(&answer, "x-ratelimit-remaining"), Some(left.to_string()));
        assert_eq!((answer.status, header(&answer, "x-ratelimit-scope")), (200, None));
    }
    let answer = bot(&mut world, "POST", POSTS, json!({"content": "Hello"}));
    assert_eq!((answer.status, header(&answer, "x-ratelimit-scope")), (429, Some("user".into())));
    assert_eq!((world.messages.len(), world.refusals.len()), (5, 1));
    let mut elsewhere =
        (0..5000).map(|n| bot(&mut world, "GET", &format!("channels/{n}"), json!({})));
    assert!(elsewhere.any(|answer| answer.body["global"] == true));
}

/// The last frame that a new connection gets, after it has sent these.
fn last_frame(world: &mut World, path: &str, payloads: &[&Value]) -> Frame {
    let (number, mut frames) = world.connect(&format!("{path}?v=10&encoding=json"));
    payloads.iter().for_each(|payload| world.receive(number, &payload.to_string()));
    std::iter::from_fn(|| frames.try_recv().ok()).last().unwrap()
}

#[test]
fn the_gateway_throws_out_a_bot_that_breaks_its_rules() {
    let identify =
        |token: &str, intents: u64| json!({"op": 2, "d": {"token": token, "intents": intents}});
    let (good, heartbeat) = (identify(TOKEN, 1), json!({"op": 1, "d": null}));
    for (payloads, code) in [
        (vec![&identify("wrong", 0)], 4004),
        (vec![&identify(TOKEN, 1 << 15)], 4014),
        (vec![&good, &good], 4005),
        (vec![&json!({"op": 3})], 4003),
        (vec![&heartbeat; 121], 4008),
    ] {
        let mut world = World::new();
        assert_eq!(last_frame(&mut world, "/", &payloads), Frame::Close(code));
        assert_eq!(world.refusals.len(), 1);
    }

    let mut world = World::new();
    let resume =
        |seq: u64| json!({"op": 6, "d": {"token": TOKEN, "session_id": "session-1", "seq": seq}});
    let invalid_session = Frame::Text(json!({"op": 9, "d": false}));
    assert_eq!(last_frame(&mut world, "/resume/", &[&resume(1)]), invalid_session);
    last_frame(&mut world, "/", &[&good]);
    assert_eq!(last_frame(&mut world, "/", &[&good]), invalid_session);
    assert_eq!(last_frame(&mut world, "/", &[&resume(1)]), Frame::Close(4000));
    assert_eq!(last_frame(&mut world, "/resume/", &[&resume(2)]), Frame::Close(4007));
    last_frame(&mut world, "/resume/", &[&resume(1)]);
    assert!(world.gateway.is_live());
    world.pass(Duration::from_secs(60));
    assert_eq!(world.refusals.last().unwrap(), "gateway 4009: no heartbeat came");
}

#[test]
fn markup_and_mentions_are_found() {
    let content = "# **a** \\*b\\* <@1> <@&2> [c](d) https://e @everyone";
    assert_eq!(
        shown(content),
        "«block»# «**»a«**» *b* «<@1>» «<@&2>» «[c](d)» «https://e» «@everyone»"
    );
    assert_eq!(pinged(content, &Value::Null), ["1", "&2", "everyone"]);
    assert_eq!(pinged(content, &json!({"parse": [], "users": ["1", "3"]})), ["1"]);
}

#[test]
#[should_panic(expected = "Discord refused these")]
fn a_refusal_fails_the_test() {
    let discord = Discord::start();
    bot(&mut discord.world(), "POST", POSTS, json!({}));
}
