//! Where one roll came from and who could have known it, with the values to check it by hand.

use serde::Serialize;

use super::{Noted, Rolls, Source, Witnessing};
use crate::dice::{self, Stream};
use crate::record::bytes::hash;
use crate::record::{Lane, Roll};
use crate::{Hash, Name, text};

/// How to read the rules of the steps.
pub const NOTATION: &str = "H(label, …) is the SHA-256 of \"rollbook/1/\", the label, a zero byte \
    and the parts as bytes, with a number as 8 bytes, big-endian. A stream is ChaCha20 with that key \
    and a zero nonce, read as little-endian 32-bit words.";

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct RollProof {
    pub number: usize,
    pub seq: u64,
    /// Its line of the story.
    pub text: String,
    #[serde(flatten)]
    pub roll: Roll,
    /// It was drawn again, and gave the same number.
    pub checked: bool,
    /// Those whose shares kept it from the operator.
    pub witnesses: Vec<Name>,
    pub came_from: String,
    pub known_to: String,
    /// Each follows from those before it. There are none while the seed is needed and secret.
    pub steps: Vec<Step>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Step {
    pub name: String,
    pub value: String,
    pub rule: String,
}

fn step(name: &str, value: impl ToString, rule: impl Into<String>) -> Step {
    Step { name: name.into(), value: value.to_string(), rule: rule.into() }
}

fn names<'a>(names: impl IntoIterator<Item = &'a Name>) -> String {
    text::list(names.into_iter().map(|name| text::in_place(name.as_str())), "and")
}

impl Witnessing {
    fn names(&self) -> impl Iterator<Item = &Name> {
        self.shares.values().map(|(name, _)| name)
    }
}

impl Rolls {
    pub(super) fn prove(&self, number: usize, noted: &Noted) -> RollProof {
        let (steps, drawn) = self.work_out(noted).unzip();
        let witnessed = noted.witnessing.iter().filter(|hold| hold.dropped.is_empty());
        let outcome = match drawn {
            Some(value) if value == noted.roll.value => {
                "This program has drawn it again, and got the same number."
            }
            Some(_) => "This program has drawn it again, and the number does not hold.",
            None => "The seed is secret until the game ends. It can be drawn again then.",
        };
        RollProof {
            number,
            seq: noted.seq,
            text: noted.text.clone(),
            roll: Roll { why: text::one_line(&noted.roll.why), ..noted.roll },
            checked: drawn == Some(noted.roll.value),
            witnesses: witnessed.flat_map(|hold| hold.names()).cloned().collect(),
            came_from: format!("{} {outcome}", came_from(noted)),
            known_to: known_to(noted),
            steps: steps.unwrap_or_default(),
        }
    }

    /// The steps, and the number that they give.
    fn work_out(&self, noted: &Noted) -> Option<(Vec<Step>, u32)> {
        let (mut mixed, mut called) = (self.pool?, "pool");
        let mut mixing =
            vec![step("pool", mixed, "the hash of the players' random bytes, fixed at the start")];
        if let Some(hold) = &noted.witnessing {
            let mut parts = vec!["pool".to_owned()];
            for (number, (name, share)) in (1..).zip(hold.shares.values()) {
                let label = format!("share {number}");
                let promise = format!("H(\"promise\", {label}), made before the move");
                mixing.push(step(&label, share, format!("from {name}")));
                mixing.push(step("promise", dice::promise(share), promise));
                parts.push(label);
            }
            let shares: Vec<Hash> = hold.shares.values().map(|(_, share)| *share).collect();
            (mixed, called) = (dice::blend(&mixed, &shares), "blend");
            mixing.push(step("blend", mixed, format!("H(\"blend\", {})", parts.join(", "))));
        }
        let (mut steps, key, rule, earlier) = match noted.source {
            Source::Key { key, promised_in, earlier } => {
                let promise = format!("H(\"promise\", key), in entry {promised_in}");
                let steps = vec![
                    step("key", key, "revealed with the roll"),
                    step("promise", dice::promise(&key), promise),
                ];
                let rule = format!("H(\"open\", key, {called})");
                (steps, hash("open", &[&key.0, &mixed.0]), rule, earlier)
            }
            Source::Seed { n } => {
                let (seed, lane) =
                    (self.seed?, if noted.roll.lane == Lane::Free { "free" } else { "secret" });
                let steps = vec![
                    step("seed", seed, "revealed at the end"),
                    step("commitment", self.commitment?, "H(\"seed\", seed), in entry 0"),
                    step("n", n, format!("how many {lane} rolls came before")),
                ];
                let rule = format!("H(\"{lane}\", seed, n, {called})");
                (steps, hash(lane, &[&seed.0, &n.to_be_bytes(), &mixed.0]), rule, 0)
            }
        };
        let first = self.public.partition_point(|other| other.seq < noted.seq);
        let open = self.public[first..].iter().filter(|other| other.roll.lane == Lane::Open);
        let (nth, word) = last_word(key, open.take(earlier).chain([noted]).map(|it| &it.roll))?;
        let (low, span) = (noted.roll.low, span(&noted.roll));
        let value = low + (u64::from(word) % span) as u32;
        steps.extend(mixing);
        steps.extend([
            step("stream", key, rule),
            step("word", word, format!("number {nth} of that stream")),
            step("roll", value, format!("{low} + (word mod {span})")),
        ]);
        Some((steps, value))
    }
}

fn span(roll: &Roll) -> u64 {
    u64::from(roll.high.saturating_sub(roll.low)) + 1
}

/// The word that the last of these rolls takes from a stream, and its place there from 1.
fn last_word<'a>(key: Hash, rolls: impl Iterator<Item = &'a Roll>) -> Option<(u64, u32)> {
    let mut stream = Stream::from_hash(key);
    let mut words = (1..).map(|nth| (nth, stream.draw(0, u32::MAX)));
    let is_even = |word: u32, span: u64| u64::from(word) < (1 << 32) - (1 << 32) % span;
    rolls.fold(None, |_, roll| words.find(|&(_, word)| is_even(word, span(roll))))
}

fn came_from(noted: &Noted) -> String {
    let secret = match noted.source {
        Source::Key { promised_in, .. } => {
            format!("a key that the server had promised in entry {promised_in}")
        }
        Source::Seed { .. } => "the seed that the server committed to before anybody joined".into(),
    };
    let hold = noted.witnessing.as_ref().filter(|hold| !hold.shares.is_empty());
    let shares = hold.map(|hold| {
        let (names, seq) = (names(hold.names()), hold.held_in);
        let each = if hold.shares.len() > 1 { "each of " } else { "" };
        format!(
            ", and with a share from {each}{names}, given only after entry {seq} had fixed the move"
        )
    });
    format!(
        "It was drawn from {secret}, mixed with the random bytes that each player added on joining{}.",
        shares.unwrap_or_default()
    )
}

fn known_to(noted: &Noted) -> String {
    let foreseen = match noted.witnessing.as_deref() {
        None => "Whoever runs the server could have worked it out from the start of the game, but \
                 could not change it unnoticed. No player or host could, without their help."
            .into(),
        Some(hold) if !hold.dropped.is_empty() => format!(
            "It does not count as witnessed: {} was dropped as a witness while this move was held. \
             Whoever runs the server may have seen what the dice would give with and without that \
             share, and had the host choose.",
            names(&hold.dropped)
        ),
        Some(hold) if hold.shares.is_empty() => {
            "No witness remained, so whoever runs the server could have worked it out beforehand, \
             but could not change it unnoticed."
                .into()
        }
        Some(hold) => format!(
            "Nobody before the move was fixed, not even whoever runs the server, unless they had \
             the help of {}{}.",
            if hold.shares.len() > 1 { "every witness: " } else { "" },
            names(hold.names())
        ),
    };
    match noted.roll.lane {
        Lane::Secret => foreseen + " Once made, it was a secret that the operator could read.",
        _ => foreseen,
    }
}
