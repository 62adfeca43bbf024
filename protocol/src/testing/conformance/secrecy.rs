//! Plays two tables that differ only in a secret, and compares what the others are shown.

use crate::game::{Bot, Move, Prompt};
use crate::record::{Audience, Body, Entry, Event, Input, Record};
use crate::sim::sandbox::Sandbox;
use crate::table::{Draft, Table};
use crate::testing::Script;
use crate::{Hash, InputId, MemberId, Salt};

/// An entry with its hashes blanked.
fn shape(record: &Record) -> Entry {
    let mut entry = record.entry().expect("an entry");
    if let Input::Act(act) = &mut entry.input
        && let Body::Sealed(seal) = &mut act.body
    {
        *seal = Hash::ZERO;
    }
    for event in &mut entry.events {
        if let Event::Sealed { seal, .. } = event {
            *seal = Hash::ZERO;
        }
    }
    entry
}

/// If `words` is secret, tries it beside another secret move.
pub(super) fn check_twins(
    sandbox: &Sandbox,
    member: MemberId,
    prompt: &Prompt,
    words: &Move,
    rng: &mut Bot,
) {
    let is_secret =
        |words: &Move| prompt.verbs.iter().any(|verb| verb.secret && verb.offers(words));
    let signs = sandbox.person(member).is_some_and(|person| person.signer.is_some());
    if signs || !is_secret(words) || !rng.chance(30) {
        return;
    }
    let Some(other) = (0..8)
        .filter_map(|_| rng.any_move(prompt))
        .find(|other| other != words && is_secret(other))
    else {
        return;
    };
    let [(one, made, first), (two, other_made, second)] = [words, &other].map(|words| {
        let mut table = sandbox.table.clone();
        let draft =
            Draft::unsigned(table.state(), member, InputId([0; 16]), Salt([0; 16]), words.clone());
        let mut record = table.act(sandbox.now, draft).expect("an offered move is accepted");
        let made = shape(&record);
        for share in sandbox.shares_due(table.state()) {
            record = table.share(sandbox.now, &share).ok().flatten().expect("a share is taken");
        }
        (table, made, record)
    });
    let pending = |table: &Table| {
        table.state().prompt == sandbox.state().prompt && table.state().outcome().is_none()
    };
    if !pending(&one) && !pending(&two) {
        return;
    }
    let (moves, live) = (format!("{words:?} and {other:?}"), sandbox.state());
    assert_eq!(made, other_made, "the record tells {moves} apart");
    assert_eq!(shape(&first).events, shape(&second).events, "the record tells {moves} apart");
    assert_eq!(one.state().table_view(), two.state().table_view(), "the board tells {moves} apart");
    let entry = first.entry().expect("an entry");
    for (id, _) in live.present().filter(|(id, _)| *id != member) {
        let lens = live.lens(Some(id));
        // A game may share a secret move with a team or the referee.
        if first.through(&lens, &entry).openings.is_empty() {
            assert_eq!(
                one.state().you(id),
                two.state().you(id),
                "{} can tell {moves} apart",
                live.name(id)
            );
        }
    }
}

/// Makes the entry that followed `before` again with other secret rolls. Who is given secrets, and
/// how many, must not change.
pub(super) fn check_audiences(mut before: Table, records: &[Record], rng: &mut Bot) {
    // A held input plays in the entry of its last share.
    for record in &records[before.ledger().next_seq() as usize..] {
        let entry = record.entry().expect("an entry");
        match (entry.input, entry.events.last()) {
            (Input::Share(_), None) | (_, Some(Event::Held { .. })) => {
                before.absorb(record).expect("a sound record");
            }
            _ => break,
        }
    }
    let Some(record) = records
        .get(before.ledger().next_seq() as usize)
        .filter(|record| !record.openings.is_empty())
    else {
        return;
    };
    let audiences = |record: &Record| -> Vec<Audience> {
        let sealed = shape(record).events.into_iter().filter_map(|event| match event {
            Event::Sealed { audience, .. } => Some(audience),
            _ => None,
        });
        sealed.collect()
    };
    let secret_shift = 1 + rng.below(9) as u32;
    let mut before = before.with_dice(Script { loose: true, secret_shift, ..Script::default() });
    let reading = record.read(&before.state().id()).expect("a sound record");
    let twin = before.redo(record, &reading).expect("the same input is accepted");
    // Where the rolls show in public at once, they may rightly change what follows.
    let public = |record: &Record| -> Vec<Event> {
        shape(record)
            .events
            .into_iter()
            .filter(|event| !matches!(event, Event::Sealed { .. }))
            .collect()
    };
    if public(record) == public(&twin) {
        assert_eq!(
            audiences(record),
            audiences(&twin),
            "who gets a secret gives a secret roll away"
        );
    }
}
