//! Many games between bots, on all cores.

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use rayon::prelude::*;
use rollbook_protocol::simulate::{Simulation, Tally};
use rollbook_protocol::text;
use rollbook_protocol::wire::Setup;
use serde_json::json;

use super::args::Simulate;
use super::{Context, Failure, Outcome, show};

/// It shows only on a terminal, and leaves nothing behind.
pub(super) fn progress_bar(length: u64, unit: &str) -> ProgressBar {
    let style =
        ProgressStyle::with_template(&format!("{{wide_bar}} {{pos}}/{{len}} {unit}, {{eta}} left"));
    let bar = ProgressBar::new(length).with_finish(ProgressFinish::AndClear);
    bar.with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()))
}

pub(super) fn simulate(context: &Context, args: Simulate) -> Outcome {
    let Simulate { setup, players, games, seed, out } = args;
    let Setup { settings, rules, witnessed, .. } = setup.setup()?;
    let chosen = context.games.only(&settings.game, rules)?;
    let info = chosen.find(&settings.game)?.info();
    let simulation =
        Simulation { games: chosen.clone(), settings, players, seed, signed: out.is_some() };
    let bar = progress_bar(games.into(), "games");
    let play = |index: u32| {
        let played = simulation.play_with_dice(index.into(), witnessed)?;
        if let Some(folder) = &out {
            let transcript = played.transcript().map_err(|wrong| {
                Failure::mismatch(format!("In simulated game {}, {wrong}.", index + 1))
            })?;
            let path = folder.join(format!("{:06}-{}.jsonl", index + 1, played.table()));
            let written =
                std::fs::create_dir_all(folder).and_then(|()| std::fs::write(&path, transcript));
            written.map_err(|error| Failure::file("write", &path, error))?;
        }
        bar.inc(1);
        Ok::<_, Failure>(played.tally())
    };
    let tally =
        (0..games).into_par_iter().map(play).try_reduce(Tally::default, |a, b| Ok(a.merge(b)));
    drop(bar);

    let (figures, Simulation { seed, settings, .. }) = (tally?.figures(), &simulation);
    let set = settings.options.iter().map(|(key, value)| format!(", {key}={value}"));
    let (count, set) = (text::count(games, "game"), set.collect::<String>());
    let heading = format!(
        "{}: {count} with {players} bots{set}, rules {}, seed \"{seed}\"",
        info.title, info.version
    );
    let mut lines = vec![text::one_line(&heading), String::new(), figures.to_string()];
    lines.extend(out.map(|folder| format!("\nThe transcripts are in {}", folder.display())));
    let about = json!({ "game": info.id, "rules": info.version, "players": players, "seed": seed, "options": settings.options });
    context.print(&show::merged(about, json!(figures)), lines)
}
