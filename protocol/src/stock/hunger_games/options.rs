//! What a host chooses, and how long a game it makes.

use crate::game::{GameInfo, OptionSpec, Options, Refusal, count};
use crate::stock::exchange::MEAN_DAMAGE;

pub(super) fn info() -> GameInfo {
    let blurb = "Trade d20 blows, flee and court sponsors until one of you is left.";
    let gifts = "Who turns sponsor rolls into gifts: the gift table, or a host who is not playing.";
    let order = "In a Swarm: one at a time in an order drawn each round, or as the moves come.";
    GameInfo::new("hunger-games", 2, "Hunger Games", blurb)
        .table_rules(2)
        .rules(include_str!("rules.md"))
        .option(OptionSpec::number("hp", 1..=1_000_000, 500, "Everybody's starting HP."))
        .option(OptionSpec::number("rounds_per_day", 1..=100, 10, "Rounds from dawn to nightfall."))
        .option(OptionSpec::number("day_limit", 1..=10_000, 60, "Days until the most HP wins."))
        .option(OptionSpec::choice("gifts", &["table", "host"], "table", gifts))
        .option(
            OptionSpec::choice("swarm_order", &["turns", "free"], "turns", order)
                .default_at_post("free"),
        )
        .preset("quick", "50 HP, for a game in one sitting.", &[("hp", "50")])
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Setup {
    pub hp: u32,
    pub rounds_per_day: u32,
    pub day_limit: u32,
    pub host_sends_gifts: bool,
    pub swarm_in_turns: bool,
}

impl Setup {
    pub fn new(options: &Options) -> Self {
        Self {
            hp: options.number("hp"),
            rounds_per_day: options.number("rounds_per_day"),
            day_limit: options.number("day_limit"),
            host_sends_gifts: options.text("gifts") == "host",
            swarm_in_turns: options.text("swarm_order") == "turns",
        }
    }

    pub fn check_start(&self, refereed: bool) -> Result<(), Refusal> {
        if self.host_sends_gifts && !refereed {
            return Err("With `gifts=host` the host sees every sponsor roll, and so cannot play. \
                Give up your seat, or create a table with `gifts=table`."
                .into());
        }
        Ok(())
    }

    pub fn likely_length(&self) -> String {
        let [duel, eight] = self.likely_rounds();
        if duel == self.most_rounds() {
            return format!("All {}, up to the day limit.", count(duel, "round"));
        }
        let hint = if eight > 100 { " The `quick` preset is far shorter." } else { "" };
        format!("About {} for two players and {eight} for eight.{hint}", count(duel, "round"))
    }

    /// For two players and for eight. A fit to games between bots, which the tests hold it to.
    pub fn likely_rounds(&self) -> [u32; 2] {
        let (hp, rounds_per_day) = (f64::from(self.hp), f64::from(self.rounds_per_day));
        let days_unhealed = hp / MEAN_DAMAGE / rounds_per_day;
        let from_weapons = 0.9 * days_unhealed / (days_unhealed + 10.0);
        let healed = 0.04 * hp / rounds_per_day;
        let duel = 0.87 * hp / (MEAN_DAMAGE + from_weapons - healed).max(0.001);
        // In a crowd the weak hide, and the last blows fall one at a time.
        let eight = 1.25 * duel + 1.3 * hp.sqrt() + 4.0;
        [duel, eight].map(|rounds| (rounds.ceil() as u32).min(self.most_rounds()))
    }

    fn most_rounds(&self) -> u32 {
        self.rounds_per_day * self.day_limit
    }
}
