//! What sets version 1 apart. Stored games replay by it, so it can never change.

use super::options::Order;
use super::state::TeamWar;
use crate::game::{GameInfo, OptionSpec};
use crate::stock::version_1::Revised;

impl Revised for TeamWar {
    const FIXED: &[(&str, &str)] = &[
        ("truce", "0"),
        ("reserves", "0"),
        ("first_aid", "false"),
        ("repeat_maneuvers", "true"),
        ("tiebreak", "false"),
    ];

    fn version_1_info(mut info: GameInfo) -> GameInfo {
        let help = "Whether the teams take turns within a day, or all move at once.";
        for option in info.options.iter_mut().filter(|option| option.name == "order") {
            *option = OptionSpec::choice("order", &["turns", "free"], "turns", help);
        }
        info.presets.clear();
        info
    }

    fn into_version_1(mut self) -> Self {
        if self.rules.order == Order::Turns {
            self.rules.order = Order::RotatingTurns;
        }
        self
    }
}
