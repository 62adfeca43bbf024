//! `rollbook audit` on a folder of signed games, beside their signatures alone.

use std::path::Path;
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use ed25519_dalek::{Signature, VerifyingKey};
use rollbook_protocol::Hash;
use rollbook_protocol::game::Games;
use rollbook_protocol::record::{Action, Body, Input, Place, Receipt, Record};
use rollbook_protocol::replica::Replica;
use rollbook_protocol::simulate::Simulation;
use rollbook_protocol::transcript::Transcript;
use rollbook_protocol::wire::Settings;

use super::Bench;
use crate::figures::{Runs, us_each};
use crate::machine::{Cores, built, run};
use crate::process::Stat;

/// With their presets, if any.
const GAMES: [(&str, Option<&str>); 4] = [
    ("follow-the-leader", None),
    ("hunger-games", Some("quick")),
    ("swarm", None),
    ("team-war", None),
];

/// A signature with all but the check itself done beforehand.
struct Signed {
    key: VerifyingKey,
    digest: Hash,
    signature: Signature,
}

pub fn folder(bench: &Bench, runs: &mut Runs) -> Result<()> {
    let folder = bench.machine.folder()?;
    let (inputs, receipts) = write_games(folder.path(), bench.sizes.audited_games)?;
    let signatures = inputs.len() + receipts.len();
    let mut audit = bench.machine.command(Cores::All, built("rollbook")?);
    audit.arg("audit").arg(folder.path());
    for _ in 0..bench.sizes.runs {
        let before = Stat::own()?;
        let is_valid = |s: &Signed| s.key.verify_strict(&s.digest.0, &s.signature).is_ok();
        let valid = bench.machine.all_hold(&inputs, is_valid)
            && bench.machine.all_hold(&receipts, Receipt::is_signed);
        ensure!(valid, "a signature is not valid");
        let began = Instant::now();
        let printed = run(&mut audit)?;
        let (time, after) = (began.elapsed(), Stat::own()?);

        let all_passed = format!(": {} passed", receipts.len());
        ensure!(String::from_utf8(printed)?.contains(&all_passed), "some games were not audited");
        let cpu = after.children_cpu - before.children_cpu;
        let figures = [
            ("signatures", signatures as f64),
            ("verify_us_per_signature", us_each(after.cpu - before.cpu, signatures)),
            ("audit_us_per_signature", us_each(cpu, signatures)),
            ("cores_used", cpu.div_duration_f64(time)),
        ];
        runs.add("audit", figures.into());
    }
    Ok(())
}

fn write_games(folder: &Path, each: u64) -> Result<(Vec<Signed>, Vec<Receipt>)> {
    let (games, mut inputs, mut receipts) = (Games::stock(), Vec::new(), Vec::new());
    for (game, preset) in GAMES {
        let options = preset.map(|name| ("preset".into(), name.into())).into_iter().collect();
        let settings = Settings { game: game.into(), options, ..Settings::default() };
        let simulation = Simulation {
            games: games.clone(),
            settings,
            players: 8,
            seed: game.into(),
            signed: true,
        };
        for index in 0..each {
            let text = simulation.play(index)?.transcript()?;
            let last: serde_json::Value =
                serde_json::from_str(text.lines().last().unwrap_or_default())?;
            receipts.push(serde_json::from_value(last["receipt"].clone())?);
            inputs.extend(signatures_in(&games, Transcript::read(text.as_bytes())?.records())?);
            std::fs::write(folder.join(format!("{game}-{index}.jsonl")), text)?;
        }
    }
    Ok((inputs, receipts))
}

/// Nobody in these games changes their key.
fn signatures_in(games: &Games, records: &[Record]) -> Result<Vec<Signed>> {
    let (mut replica, mut signatures) = (Replica::new(games, &records[0])?, Vec::new());
    for record in records {
        let reading = replica.accept(record)?;
        let Input::Act(act) = &reading.entry.input else { continue };
        let credential = match (act.by, &reading.action) {
            (Some(by), _) => replica.state().member(by).and_then(|member| member.credential),
            (None, Some(Action::Join { credential, .. })) => Some(*credential),
            _ => None,
        };
        let key =
            credential.and_then(|credential| VerifyingKey::from_bytes(&credential.key?.0).ok());
        let (key, proof) = key.zip(act.proof).context("an input is not signed")?;
        let place = Place { table: records[0].hash, by: act.by, count: act.count };
        let seal = match &act.body {
            Body::Open { salt, action } => place.seal(salt, &action.0),
            Body::Sealed(seal) => *seal,
        };
        let seen = &records[proof.seen as usize].hash;
        let digest = place.digest(act.prompt, seen, &seal, &act.id, &act.extension.0);
        signatures.push(Signed {
            key,
            digest,
            signature: Signature::from_bytes(&proof.signature.0),
        });
    }
    Ok(signatures)
}
