//! The messages in docs/protocol.md.

use std::collections::BTreeSet;

use rollbook_protocol::record::{Credential, Place, Signer};
use rollbook_protocol::table::Table;
use rollbook_protocol::wire::{ClientMessage, Intent, ServerMessage, Setup, Submission};
use rollbook_protocol::{Entropy, Hash, RefusalKind, Salt, SecretKey, Seed, Token, codec};
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use serde_json::{Value, json};

use super::{PROTOCOL, assert_variants, blocks, client_examples, rows, server_examples};
use crate::night::{Night, games};

/// Every variant has an example, which parses and has the tag that its table gives.
#[track_caller]
fn check_examples<T: Serialize + DeserializeOwned>(heading: &str, examples: Vec<Value>) {
    let shown = examples.iter().map(|example| {
        let message = T::deserialize(example).unwrap_or_else(|why| panic!("{example}: {why}"));
        let name = example.as_str().or_else(|| Some(example.as_object()?.keys().next()?));
        (codec::encode(&message)[0].to_string(), name.unwrap().to_owned())
    });
    let rows = rows(PROTOCOL, heading);
    let listed: BTreeSet<_> = rows.iter().map(|row| (row[0].clone(), row[1].clone())).collect();
    assert_eq!(shown.collect::<BTreeSet<_>>(), listed);
    assert_variants::<T>(rows.len());
}

#[test]
fn every_message_has_an_example_and_its_documented_tag() {
    check_examples::<ClientMessage>("## Client messages", client_examples());
    check_examples::<ServerMessage>("## Server messages", server_examples());
    let acts = client_examples().into_iter().filter_map(|sent| sent["act"].get("intent").cloned());
    check_examples::<Intent>("### Acting", acts.collect());
}

#[test]
fn a_server_example_has_exactly_the_fields_that_are_sent() {
    for example in server_examples() {
        assert_eq!(json!(ServerMessage::deserialize(&example).unwrap()), example);
    }
}

#[test]
fn the_example_entry_is_told_as_shown() {
    let example = server_examples().into_iter().find(|sent| sent.get("entry").is_some()).unwrap();
    let Ok(ServerMessage::Entry(entry)) = ServerMessage::deserialize(example) else { panic!() };
    let state = Night::playing().state().clone();
    assert_eq!(Some(state.roster().told(&entry.record.read(&state.id()).unwrap())), entry.told);
}

#[test]
fn every_documented_kind_of_refusal_is_known() {
    for row in rows(PROTOCOL, "### Refusals") {
        assert_ne!(RefusalKind::from(row[0].clone()), RefusalKind::Other, "{}", row[0]);
    }
}

#[test]
fn the_short_game_can_be_played() {
    let message = |value: &Value| ClientMessage::deserialize(value).unwrap();
    let ClientMessage::Create(create) = message(&client_examples()[0]) else { panic!() };
    let host = Credential { token_hash: create.token.hash(), key: create.key };
    let (code, key) = ("01ABCDEFGH".parse().unwrap(), Signer::new(&SecretKey([1; 32])));
    let charter =
        Setup::from(create.settings).charter(&games(), code, key.public_key(), host).unwrap();

    // Ann is asked to rebel unless the dice make her the Leader.
    let played = (0..10).filter(|&seed| {
        let (mut table, _) = Table::open(&games(), charter.clone(), Seed([seed; 32]), 0).unwrap();
        blocks(PROTOCOL, "session").iter().all(|sent| {
            let ClientMessage::Act(act) = message(sent) else { panic!("{sent} is no act") };
            let answer = table.submit(0, &host.token_hash, &act, Salt([0; 16]));
            answer.inspect_err(|why| crate::night::assert_has(why, "You are the Leader")).is_ok()
        })
    });
    assert!(played.count() > 0);
}

#[test]
fn the_signed_join_is_what_its_key_gives() {
    let example = ClientMessage::deserialize(&blocks(PROTOCOL, "join")[0]);
    let Ok(ClientMessage::Act(shown)) = example else { panic!("it is no act") };
    let (signer, first) = (Signer::new(&SecretKey([0x66; 32])), Hash([0x11; 32]));
    let key = Some(signer.public_key());
    let join = Intent::Join { name: "Ann".into(), entropy: Entropy([0xa1; 32]), key };
    let mut made = Submission::new(shown.id, None, join);
    let place = Place { table: first, by: None, count: 0 };
    made.sign(&signer, &Token([0x77; 32]), Salt([0x22; 16]), place, (0, first)).unwrap();
    assert_eq!(json!(made), json!(shown));
}
