//! The test vectors in docs/record.md.

use rollbook_protocol::audit::{Expected, Verdict};
use rollbook_protocol::dice::{self, Stream};
use rollbook_protocol::game::Move;
use rollbook_protocol::record::{
    Action, Event, Opening, Place, Receipt, Share, Signer, entry_hash, event_seal, post_hash,
};
use rollbook_protocol::transcript::Transcript;
use rollbook_protocol::wire::{ClientMessage, Intent, Submission};
use rollbook_protocol::witness::Witness;
use rollbook_protocol::{Blob, Entropy, Hash, SeatId, Seed, Token, codec};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::{RECORD, blocks, client_examples};

#[track_caller]
fn read<T: DeserializeOwned>(value: &Value) -> T {
    T::deserialize(value).unwrap()
}

fn proofs() -> Value {
    blocks(RECORD, "proofs").remove(0)
}

#[track_caller]
fn assert_draws(mut stream: Stream, rolls: Vec<(u32, u32, u32)>) {
    for (low, high, value) in rolls {
        assert_eq!(stream.draw(low, high), value);
    }
}

#[test]
fn dice() {
    let given = &blocks(RECORD, "dice")[0];
    let seed: Seed = read(&given["seed"]);
    let commitment = dice::commitment(&seed);
    let pool = dice::pool(&commitment, &read::<Vec<Entropy>>(&given["entropy"]));
    assert_eq!((commitment, pool), (read(&given["commitment"]), read(&given["pool"])));
    for index in 0..3 {
        let [open, secret, free] = ["open", "secret", "free"].map(|lane| &given[lane][index]);
        let key = dice::key(&seed, read(&open["n"]));
        assert_eq!((key, dice::promise(&key)), (read(&open["key"]), read(&open["promise"])));
        assert_draws(Stream::open(&key, &pool), read(&open["rolls"]));
        assert_draws(Stream::secret(&seed, read(&secret["m"]), &pool), vec![read(&secret["roll"])]);
        assert_draws(Stream::free(&seed, read(&free["f"]), &pool), vec![read(&free["roll"])]);
    }
}

#[test]
fn witnessed_dice() {
    let (given, plain) = (&blocks(RECORD, "witnessed")[0], &blocks(RECORD, "dice")[0]);
    let mut night = crate::night::Night::witnessed(false);
    night.witnesses_answer = false;
    let mut hold = night.host("start").state().hold().unwrap().clone();
    (hold.n, hold.hash) = (300, read(&given["held"]));
    let table = read(&given["table"]);
    let shares = [0, 1].map(|index| {
        let given = &given["witnesses"][index];
        let witness = Witness::new(&read(&given["seed"]), table);
        let Intent::Witness { witness_key, promise, .. } = witness.intent("Wit", None) else {
            panic!()
        };
        assert_eq!((witness_key, promise), (read(&given["key"]), read(&given["first_promise"])));
        let share: Share = read(&given["share"]);
        assert_eq!(witness.share(share.witness, &hold), share);
        assert_eq!(share.digest(&table, &hold.hash), read(&given["digest"]));
        share.value
    });
    let (seed, pool) = (read(&plain["seed"]), read(&plain["pool"]));
    let blend = dice::blend(&pool, &shares);
    assert_eq!(blend, read(&given["blend"]));
    assert_eq!(dice::blend(&pool, &[]), read(&given["blend_of_no_shares"]));
    assert_draws(Stream::open(&dice::key(&seed, 0), &blend), read(&given["open"]));
    assert_draws(Stream::secret(&seed, 0, &blend), read(&given["secret"]));
    assert_draws(Stream::free(&seed, 0, &blend), read(&given["free"]));
}

#[test]
fn witnessed_games() {
    let audit = |name: &str| {
        let path = format!("{}/../tests/vectors/{name}.jsonl", env!("CARGO_MANIFEST_DIR"));
        let report =
            crate::night::audit_text(&std::fs::read_to_string(path).unwrap(), &Expected::default());
        assert_eq!(report.verdict, Verdict::Complete);
        report
    };
    crate::night::assert_has(audit("witnessed"), "Every roll was witnessed, by Wit and Ann.");
    let dropped = audit("witnessed-dropped");
    assert_eq!((dropped.flags.len(), dropped.free_rolls, dropped.witnessed_free_rolls), (2, 3, 2));
    assert!(dropped.witnessed_rolls < dropped.open_rolls);
}

#[test]
fn tokens_and_posts() {
    let (token, post) = (&proofs()["token"], &proofs()["post"]);
    assert_eq!(read::<Token>(&token["token"]).hash(), read(&token["hash"]));
    assert_eq!(
        post_hash(&read(&post["salt"]), &read::<String>(&post["text"])),
        read(&post["hash"])
    );
}

#[test]
fn a_move_is_sealed_and_signed() {
    let (table, act) = (read(&proofs()["table"]), &proofs()["act"]);
    let words = Move::new("suspect").seat(SeatId::new(2));
    let action = codec::encode(&Action::Move { words, post: None });
    assert_eq!(action, read::<Blob>(&act["action"]).0);

    let (salt, seen) = (read(&act["salt"]), read(&act["seen_hash"]));
    let place = Place { table, by: read(&act["by"]), count: read(&act["count"]) };
    let seal = place.seal(&salt, &action);
    assert_eq!(seal, read(&act["seal"]));
    let newcomer = Place { table, by: None, count: 0 };
    assert_eq!(newcomer.seal(&salt, &action), read(&act["seal_of_a_newcomer_with_count_0"]));

    let digest = place.digest(read(&act["prompt"]), &seen, &seal, &read(&act["id"]), &[]);
    let signer = Signer::new(&read(&act["secret_key"]));
    assert_eq!((digest, signer.public_key()), (read(&act["digest"]), read(&act["key"])));
    assert_eq!(signer.sign(&digest), read(&act["signature"]));

    // The signed example in docs/protocol.md is this same move.
    let example = client_examples().into_iter().find(|sent| sent["act"]["signed"].is_object());
    let ClientMessage::Act(example) = read(&example.unwrap()) else { panic!("it is no act") };
    let mut signed = Submission::new(example.id, example.prompt, example.intent.clone());
    signed.sign(&signer, &Token([0; 32]), salt, place, (6, seen)).unwrap();
    assert_eq!(signed, *example);
}

#[test]
fn an_event_is_sealed() {
    let given = &proofs()["sealed_event"];
    let opening: Opening = read(given);
    let seal = event_seal(&read(&proofs()["table"]), read(&given["seq"]), &opening);
    assert_eq!(seal, read(&given["seal"]));
    assert_eq!(
        json!(codec::decode::<Event>(&opening.bytes.0).unwrap())["rolled"],
        json!({ "low": 1, "high": 1000, "value": 39, "lane": "secret", "seat": 2, "why": "trait" })
    );
}

/// The vector's own salt is from the dice vectors' seed, which no table here can be given.
#[test]
fn an_events_salt_comes_from_the_seed() {
    use sha2::{Digest, Sha256};
    let salt = |seed: Seed, seq: u64, place: u64| {
        let parts = [b"rollbook/1/salt\0", &seed.0[..], &seq.to_be_bytes(), &place.to_be_bytes()];
        json!(hex::encode(&Sha256::digest(parts.concat())[..16]))
    };
    let seed = read(&blocks(RECORD, "dice")[0]["seed"]);
    assert_eq!(salt(seed, 7, 2), proofs()["sealed_event"]["salt"]);

    let night = crate::night::Night::playing();
    let start = night.records.last().unwrap();
    let opening = &start.openings[1];
    assert_eq!(salt(night.seed(), start.seq, opening.place.into()), json!(opening.salt));
}

#[test]
fn an_entry_is_chained_and_receipted() {
    let (entry, given) = (&proofs()["entry"], &proofs()["receipt"]);
    let raw: Blob = read(&entry["raw"]);
    let hash: Hash = entry_hash(&read(&entry["previous"]), &raw.0);
    assert_eq!(hash, read(&entry["hash"]));

    let signer = Signer::new(&read(&given["secret_key"]));
    let receipt = Receipt::sign(&signer, read(&given["table"]), read(&given["seq"]), hash);
    assert_eq!((receipt.key, receipt.signature), (read(&given["key"]), read(&given["signature"])));
    assert_eq!(signer.sign(&read(&given["digest"])), receipt.signature);

    let lines = blocks(RECORD, "transcript");
    let text: String = lines.iter().map(|line| format!("{line}\n")).collect();
    let transcript = Transcript::read(text.as_bytes()).unwrap();
    assert_eq!((&transcript.records()[0].raw, transcript.records()[0].hash), (&raw, hash));
    assert_eq!(read::<Receipt>(&lines[2]["receipt"]), receipt);
}
