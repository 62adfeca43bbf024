//! What a host chooses.

use crate::game::{GameInfo, OptionSpec, Options, Refusal};
use crate::stock::chase::Setup;
use crate::stock::chase::attack_table::{self, AttackTable};
use crate::stock::chase::event::Menace;

pub(super) const HEALTH: u32 = 20;

pub(super) fn info() -> GameInfo {
    let blurb = "Outrun the Swarm, and spend your Stamina to help or hinder the others.";
    let swarms = Menace::ALL.map(Menace::word);
    let mercy = "Whether the Swarm subsides once more than half of the tributes are dead.";
    let order = "One at a time in an order drawn each round, or as the moves come.";
    let table = OptionSpec::text(
        "attack_table",
        "rows of DAMAGE:WEIGHT",
        "0:5,2:3,6:1",
        attack_table::tidy,
        "A weighted table of damage, in place of the d20 exchange.",
    );
    GameInfo::new("swarm", 2, "Swarm", blurb)
        .table_rules(2)
        .rules(include_str!("rules.md"))
        .seats(3..=64)
        .option(OptionSpec::choice("swarm", &swarms, "avalanche", "What the tributes run from."))
        .option(OptionSpec::number("stamina", 10..=1000, 100, "Everybody's starting Stamina."))
        .option(OptionSpec::number("threshold", 1..=999, 60, "The Stamina to stay above at first."))
        .option(OptionSpec::number("step", 1..=999, 20, "Its drop after a round with a death."))
        .option(OptionSpec::number(
            "health",
            1..=1000,
            HEALTH.into(),
            "Everybody's starting health.",
        ))
        .option(OptionSpec::number("rerolls", 0..=10, 1, "Each tribute's rerolls for the game."))
        .option(OptionSpec::flag("mercy", true, mercy))
        .option(
            OptionSpec::choice("order", &["turns", "free"], "turns", order).default_at_post("free"),
        )
        .option(table)
}

pub(super) fn setup(options: &Options) -> Setup {
    Setup {
        swarm: Menace::named(options.text("swarm")).unwrap_or(Menace::Avalanche),
        stamina: options.number("stamina"),
        threshold: options.number("threshold"),
        step: options.number("step"),
        health: options.number("health"),
        rerolls: options.number("rerolls"),
        mercy: options.flag("mercy"),
        in_turns: options.text("order") == "turns",
        // The option was checked, so only an empty one fails.
        attack_table: AttackTable::read(options.text("attack_table")).ok(),
    }
}

pub(super) fn check(&Setup { stamina, threshold, .. }: &Setup) -> Result<(), Refusal> {
    if threshold >= stamina {
        return Err(Refusal::illegal(format!(
            "The option `threshold` ({threshold}) must be under `stamina` ({stamina})."
        )));
    }
    Ok(())
}
