//! The proof of each roll, and the chart of them all.

use rollbook_protocol::game::{Bot, Games};
use rollbook_protocol::record::{Lane, Record};
use rollbook_protocol::rolls::Rolls;
use rollbook_protocol::sandbox::Sandbox;
use rollbook_protocol::wire::{Settings, Setup};
use rollbook_protocol::{Hash, MemberId};

/// A whole game with free rolls too.
fn played(game: &str, witnesses: &[&str]) -> Sandbox {
    let mut setup = Setup::from(Settings { game: game.into(), ..Settings::default() });
    setup.witnessed = !witnesses.is_empty();
    let mut sandbox = Sandbox::open(&Games::stock(), setup, Hash([3; 32]), false).unwrap();
    witnesses.iter().for_each(|name| _ = sandbox.witness(name).unwrap());
    ["A", "B", "C", "D", "E", "F"].iter().for_each(|name| _ = sandbox.join(name).unwrap());
    for words in ["start", "roll 3d6", "roll 1d20"] {
        sandbox.type_in(MemberId(0), words).unwrap();
    }
    let mut bot = Bot::new(Hash([4; 32]));
    while sandbox.state().outcome().is_none() {
        let state = sandbox.state();
        let words = |seat| Some((state.holder(seat), state.bot_move(seat, &mut bot)?));
        match state.waiting_on().iter().find_map(words) {
            Some((member, words)) => sandbox.play(member, words).unwrap(),
            None => sandbox.wait().unwrap(),
        }
    }
    sandbox
}

#[test]
fn every_roll_is_drawn_again_and_keeps_its_number() {
    let mut lanes = Vec::new();
    for game in ["follow-the-leader", "team-war"] {
        for witnesses in [&[][..], &["Una", "Dos"]] {
            let sandbox = played(game, witnesses);
            let (state, records) = (sandbox.state(), &sandbox.records);
            let rolls = Rolls::of(state, records);
            for proof in (1..=rolls.count()).map(|number| rolls.proof(number).unwrap()) {
                assert!(proof.checked, "{proof:?}");
                assert_eq!(proof.steps.last().unwrap().value, proof.roll.value.to_string());
                assert!(
                    proof.witnesses.iter().map(|name| name.as_str()).eq(witnesses.iter().copied())
                );
                lanes.push((proof.roll.lane, witnesses.len()));
            }
            let public = |record: &Record| Record { openings: Vec::new(), ..record.clone() };
            let before_the_end = Vec::from_iter(records[..records.len() - 1].iter().map(public));
            let seen = Rolls::of(state, &before_the_end);
            assert!(seen.count() > 0 && seen.list().eq(rolls.list().take(seen.count())));
            let waiting = (1..=seen.count()).map(|number| seen.proof(number).unwrap());
            assert_eq!(waiting.filter(|proof| !proof.checked && proof.steps.is_empty()).count(), 4);
        }
    }
    for lane in [Lane::Open, Lane::Secret, Lane::Free] {
        assert!(lanes.contains(&(lane, 0)) && lanes.contains(&(lane, 2)), "no {lane:?} roll");
    }
}
