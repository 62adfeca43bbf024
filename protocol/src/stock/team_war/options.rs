//! The host's options, and what can be told from them before the game.

use std::ops::RangeInclusive;

use super::terms::Team;
use crate::game::{GameInfo, OptionSpec, Options, count};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rules {
    pub teams: u8,
    pub muster: bool,
    pub order: Order,
    pub leader_bars: u32,
    pub traits: usize,
    pub exiles_can_win: bool,
    pub day_limit: u32,
    /// The last day on which Leaders cannot be attacked.
    pub truce: u32,
    /// Bars for each player that a team is short of the largest.
    pub reserves: u32,
    pub first_aid: bool,
    pub repeat_maneuvers: bool,
    pub tiebreak: bool,
}

/// How a day's moves follow one another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Order {
    Sealed,
    Turns,
    /// Version 1's turns, in which the next colour goes first each day.
    RotatingTurns,
    Free,
}

impl Order {
    pub fn has_turns(self) -> bool {
        matches!(self, Self::Turns | Self::RotatingTurns)
    }
}

pub fn info() -> GameInfo {
    let blurb = "Leaders and their troops fight day by day until one team is left.";
    let muster = "Give every team a round to form up before day 1.";
    let traits = "How many troops of each team get a secret trait.";
    let order = "Whether a day's moves are sealed and revealed together, made team by team, or \
                 made by whoever is quickest.";
    let truce = "For how many days no Leader can be attacked.";
    let reserves = "Extra bars for a team, for each player that it is short of the largest.";
    let first_aid = "Once a day, each Medic keeps a teammate from dying.";
    let repeat = "Let a Leader call the same attacking maneuver twice in a day.";
    let tiebreak = "Give a stalemate to the team with the most bars.";
    let original = [
        ("order", "free"),
        ("muster", "false"),
        ("truce", "0"),
        ("reserves", "0"),
        ("first_aid", "false"),
        ("repeat_maneuvers", "true"),
        ("tiebreak", "false"),
        ("day_limit", "365"),
    ];
    GameInfo::new("team-war", 2, "Team War", blurb)
        .table_rules(2)
        .rules(include_str!("rules.md"))
        .seats(4..=crate::limits::SEATS)
        .option(OptionSpec::number("teams", 2..=Team::MOST.into(), 2, "How many teams fight."))
        .option(OptionSpec::flag("muster", true, muster))
        .option(OptionSpec::choice("order", &["sealed", "turns", "free"], "sealed", order))
        .option(OptionSpec::number("leader_bars", 1..=99, 5, "A Leader's bars at the start."))
        .option(OptionSpec::number("traits", 0..=31, 1, traits))
        .option(OptionSpec::flag("exiles_can_win", false, "Count each exile as a team of one."))
        .option(OptionSpec::number("day_limit", 1..=365, 30, "The last day before a draw."))
        .option(OptionSpec::number("truce", 0..=30, 2, truce))
        .option(OptionSpec::number("reserves", 0..=99, 18, reserves))
        .option(OptionSpec::flag("first_aid", true, first_aid))
        .option(OptionSpec::flag("repeat_maneuvers", false, repeat))
        .option(OptionSpec::flag("tiebreak", true, tiebreak))
        .preset("original", "As near to the forum game's bare text as can be played.", &original)
}

impl Rules {
    pub fn of(options: &Options) -> Self {
        Self {
            teams: options.number("teams"),
            muster: options.flag("muster"),
            order: match options.text("order") {
                "sealed" => Order::Sealed,
                "turns" => Order::Turns,
                _ => Order::Free,
            },
            leader_bars: options.number("leader_bars"),
            traits: options.number("traits"),
            exiles_can_win: options.flag("exiles_can_win"),
            day_limit: options.number("day_limit"),
            truce: options.number("truce"),
            reserves: options.number("reserves"),
            first_aid: options.flag("first_aid"),
            repeat_maneuvers: options.flag("repeat_maneuvers"),
            tiebreak: options.flag("tiebreak"),
        }
    }

    /// Fitted to seeded games of 4 to 64 seats, played by bots and at random.
    pub fn likely_days(&self) -> RangeInclusive<u32> {
        let least = (self.leader_bars / 10).max(self.truce + 1);
        let most = self.truce + 1 + 3 * u32::from(self.teams) + self.leader_bars / 4;
        least.min(self.day_limit)..=most.min(self.day_limit)
    }

    pub fn likely_length(&self) -> String {
        let (least, most) = self.likely_days().into_inner();
        let days = count(most, "day");
        let span = if least < most { format!("{least} to {days}") } else { days };
        format!("About {span} of the game. Large teams finish sooner.")
    }

    pub fn warning(&self, seats: Option<usize>) -> Option<String> {
        let teams = usize::from(self.teams);
        let uneven = seats.is_some_and(|seats| seats > 2 * teams && !seats.is_multiple_of(teams));
        let warning = match self.order {
            _ if self.truce >= self.day_limit => {
                "The truce lasts to the day limit, so no Leader can be killed and the war is a draw."
            }
            _ if uneven && self.reserves == 0 => {
                "The teams will be uneven, and a smaller team seldom wins without reserves."
            }
            _ if uneven && seats < Some(3 * teams) => {
                "A team will have a single troop, and reserves do not make that even."
            }
            Order::Turns | Order::RotatingTurns => {
                "When teams take whole turns, the order of the turns decides many wars."
            }
            Order::Free if self.truce == 0 && !self.muster => {
                "With no muster and no truce, the quickest player can kill a Leader with the first move."
            }
            _ => return None,
        };
        Some(warning.into())
    }
}
