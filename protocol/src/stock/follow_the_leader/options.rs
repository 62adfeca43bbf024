//! What a host chooses.

use std::ops::RangeInclusive;

use super::rules::{Dice, Variant};
use crate::game::{GameInfo, OptionSpec, Options, Refusal};
use crate::{Name, limits};

const BATTLE_DICE: RangeInclusive<i64> = 2..=10_000;

pub fn info() -> GameInfo {
    let blurb =
        "Rebel and roll over the Leader, or follow and roll under, until one player is left.";
    let variant = "In tug-of-war each choice resizes the die. In no-mercy a Rebel who rolls higher \
        takes the crown at once. Only classic has suspects.";
    let first = "Whether the first Leader is picked at random or voted in, unless one is named.";
    let leader = OptionSpec::text(
        "leader",
        "a player's name",
        "Ann",
        |typed| Name::try_from(typed.to_owned()).map(String::from),
        "The first Leader. If no player has this name at the start, `first_leader` decides.",
    );
    let battle = |name, default, help| OptionSpec::number(name, BATTLE_DICE, default, help);
    GameInfo::new("follow-the-leader", 2, "Follow the Leader", blurb)
        .table_rules(2)
        .rules(include_str!("rules.md"))
        .seats(3..=limits::SEATS)
        .option(OptionSpec::choice(
            "variant",
            &["classic", "tug-of-war", "no-mercy"],
            "classic",
            variant,
        ))
        .option(OptionSpec::choice("first_leader", &["pick", "vote"], "pick", first))
        .option(leader)
        .option(OptionSpec::number("die", 10..=10_000, 150, "The Leader's and the players' die."))
        .option(OptionSpec::number(
            "suspect_die",
            0..=10_000,
            0,
            "A suspect's smaller die. With 0 it is four fifths of `die`.",
        ))
        .option(battle("suspect_battle_die", 70, "The suspect's die against a scapegoat."))
        .option(battle("battle_die", 100, "A scapegoat's die, and the die for a tied vote."))
        .option(battle("final_die", 100, "Each finalist's die."))
}

#[derive(Clone, Debug, PartialEq)]
pub struct Setup {
    pub variant: Variant,
    pub holds_vote: bool,
    /// The first Leader as the host wrote the name, or empty.
    pub leader: String,
    pub dice: Dice,
}

impl Setup {
    pub fn new(options: &Options) -> Self {
        let standard = options.number("die");
        let dice = Dice {
            standard,
            suspect: match options.number("suspect_die") {
                0 => standard - standard / 5,
                sides => sides,
            },
            suspect_in_battle: options.number("suspect_battle_die"),
            battle: options.number("battle_die"),
            finalist: options.number("final_die"),
        };
        Self {
            variant: Variant::of(options),
            holds_vote: options.text("first_leader") == "vote",
            leader: options.text("leader").into(),
            dice,
        }
    }

    pub fn check(&self) -> Result<(), Refusal> {
        let Dice { standard, suspect, .. } = self.dice;
        if suspect >= standard {
            return Err(Refusal::illegal(format!(
                "The option `suspect_die` ({suspect}) must be under `die` ({standard})."
            )));
        }
        Ok(())
    }
}
