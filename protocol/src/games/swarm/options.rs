//! What a host chooses, and how long a game it makes.

use super::attack_table::{self, AttackTable};
use super::event::Menace;
use crate::game::{GameInfo, OptionSpec, Options, Refusal, count};
use crate::games::hunger_games::MEAN_DAMAGE;

pub(super) fn info() -> GameInfo {
    let blurb = "Outrun the Swarm, and spend your Stamina to help or hinder the others.";
    let swarms = ["nakom", "spider-elephant", "avalanche"];
    let mercy = "Whether the Swarm subsides once more than half of the tributes are dead.";
    let order = "One at a time in an order drawn each round, or as the moves come.";
    let table = OptionSpec::text(
        "attack_table",
        "rows of DAMAGE:WEIGHT",
        "0:5,2:3,6:1",
        attack_table::tidy,
        "A weighted table of damage, in place of the d20 exchange.",
    );
    GameInfo::new("swarm", 1, "Swarm", blurb)
        .rules(include_str!("rules.md"))
        .seats(3..=64)
        .option(OptionSpec::choice("swarm", &swarms, "avalanche", "What the tributes run from."))
        .option(OptionSpec::number("stamina", 10..=1000, 100, "Everybody's starting Stamina."))
        .option(OptionSpec::number("threshold", 1..=999, 60, "The Stamina to stay above at first."))
        .option(OptionSpec::number("step", 1..=999, 20, "Its drop after a round with a death."))
        .option(OptionSpec::number("health", 1..=1000, 20, "Everybody's starting health."))
        .option(OptionSpec::number("rerolls", 0..=10, 1, "Each tribute's rerolls for the game."))
        .option(OptionSpec::flag("mercy", true, mercy))
        .option(
            OptionSpec::choice("order", &["turns", "free"], "turns", order).default_at_post("free"),
        )
        .option(table)
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Setup {
    pub swarm: Menace,
    pub stamina: i32,
    pub threshold: i32,
    pub step: i32,
    pub health: u32,
    pub rerolls: u8,
    pub mercy: bool,
    pub in_turns: bool,
    pub attack_table: Option<AttackTable>,
}

impl Setup {
    pub fn new(options: &Options) -> Self {
        Self {
            swarm: match options.text("swarm") {
                "nakom" => Menace::Nakom,
                "spider-elephant" => Menace::SpiderElephant,
                _ => Menace::Avalanche,
            },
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

    pub fn check(&self) -> Result<(), Refusal> {
        let Self { stamina, threshold, .. } = self;
        if threshold >= stamina {
            return Err(Refusal::illegal(format!(
                "The option `threshold` ({threshold}) must be under `stamina` ({stamina})."
            )));
        }
        Ok(())
    }

    pub fn likely_length(&self) -> String {
        format!("About {} for eight tributes.", count(self.likely_rounds(), "round"))
    }

    /// A fit to games between eight bots, which the tests hold it to.
    pub fn likely_rounds(&self) -> u32 {
        // A little over the mean, since it is the unlucky who die.
        const SPENT_A_ROUND: f64 = 16.0;
        let (threshold, step) = (f64::from(self.threshold), f64::from(self.step));
        let deadly_rounds = (threshold / step).ceil().min(if self.mercy { 4.0 } else { 8.0 });
        let last_threshold = threshold - step * (deadly_rounds - 1.0);
        let by_stamina = (f64::from(self.stamina) - last_threshold) / SPENT_A_ROUND;
        // The back of the pack changes hands, so some of the Swarm's damage is spread about.
        let damage = self.attack_table.as_ref().map_or(MEAN_DAMAGE, AttackTable::mean).max(0.001);
        let by_wounds = deadly_rounds * (1.2 * f64::from(self.health) / (2.0 * damage)).max(1.0);
        by_stamina.min(by_wounds).round().max(1.0) as u32
    }
}
