//! Chooses each game's size, options and temper.

use std::collections::BTreeMap;

use super::play::{Temper, Trial};
use crate::Refusal;
use crate::game::{Bot, GameInfo, Games, OptionKind, OptionSpec};
use crate::record::Pace;
use crate::record::bytes::hash;
use crate::sim::sandbox::Sandbox;
use crate::wire::{Settings, Setup};

/// A lobby that is ready to start.
pub(super) fn trial(games: &Games, info: &GameInfo, number: u64) -> Trial {
    let mut rng = Bot::new(hash("conformance", &[&number.to_be_bytes()]));
    let mut refusal = None;
    for attempt in 0..200 {
        let most = match rng.below(100) {
            0 => info.max_seats,
            1..12 => info.min_seats + 13,
            _ => info.min_seats + 5,
        };
        let seats = match number {
            0 if attempt < 100 => info.min_seats,
            1 if attempt < 100 => info.max_seats,
            _ => rng.pick(info.min_seats..=most.min(info.max_seats)).unwrap_or(info.min_seats),
        };
        match lobby(games, info, seats, number, &mut rng) {
            Ok(sandbox) => {
                let silence = [0, 0, 3, 15, 60][rng.below(5)];
                let temper = Temper {
                    silence,
                    upsets: [0, 1, 1, 6][rng.below(4)],
                    bots: [0, 50, 95][rng.below(3)],
                };
                return Trial::new(games.clone(), sandbox, rng, temper);
            }
            Err(refused) => refusal = Some(refused),
        }
    }
    panic!("no table of {} could be started: {refusal:?}", info.id)
}

fn lobby(
    games: &Games,
    info: &GameInfo,
    seats: usize,
    number: u64,
    rng: &mut Bot,
) -> Result<Sandbox, Refusal> {
    let mut options: BTreeMap<String, String> = info
        .options
        .iter()
        .filter_map(|spec| Some((spec.name.clone(), value_for(spec, rng)?)))
        .collect();
    if let Some(preset) = rng.pick(&info.presets).filter(|_| rng.chance(30)) {
        options.retain(|name, _| !preset.values.contains_key(name));
        options.insert("preset".into(), preset.name.clone());
    }
    let pace = [Pace::Live, Pace::Live, Pace::Post, Pace::Manual][rng.below(4)];
    let settings = Settings { game: info.id.clone(), options, pace, ..Settings::default() };
    let seed = hash("conformance table", &[&number.to_be_bytes()]);
    // Signing costs more than all the rest, and no game can affect it.
    let signing = number == 2 || number % 500 == 499;
    let witnessed = number % 4 == 3;
    let mut sandbox = Sandbox::open(games, Setup { witnessed, ..settings.into() }, seed, signing)?;
    // Where a player is the only witness, the game can lose it.
    let (outsider_witnesses, player_witnesses) = (number % 12 != 7, number % 12 != 3);
    if witnessed && outsider_witnesses {
        sandbox.witness("Witness")?;
    }
    let host = sandbox.state().host();
    for seat in 0..seats {
        let host_plays = seat == 0 && rng.chance(20) && !info.is_run_by_host();
        let person = sandbox
            .person(host)
            .filter(|_| host_plays)
            .cloned()
            .unwrap_or_else(|| sandbox.stranger());
        let name = format!("Player {}", seat + 1);
        sandbox.join_as(&person, &name)?;
        if witnessed && player_witnesses && seat == 0 {
            sandbox.witness_as(&person, &name)?;
        }
    }
    let state = sandbox.state();
    let (rules, options) = state.edition.game.as_ref().ok_or("The game is not known.")?;
    (rules.check_start)(options, seats, !state.players().contains(&host))?;
    Ok(sandbox)
}

/// Numbers lean to the low end, where games are short and the odd cases are.
fn value_for(spec: &OptionSpec, rng: &mut Bot) -> Option<String> {
    match &spec.kind {
        OptionKind::Number { .. } if rng.chance(25) => None,
        OptionKind::Number { min, max } => {
            let default: i64 = spec.default.parse().expect("a number's default is a number");
            let top = default.saturating_mul(2).saturating_add(2).clamp(*min, *max);
            let span = usize::try_from(top.abs_diff(*min)).unwrap_or(usize::MAX) >> rng.below(6);
            Some((min + rng.below(span + 1) as i64).to_string())
        }
        OptionKind::Flag => Some(rng.chance(50).to_string()),
        OptionKind::Choice { among } => rng.pick(among).cloned(),
        OptionKind::Text { example, .. } => rng.chance(30).then(|| example.clone()),
    }
}
