//! How long and how deadly a game its options make.

use crate::game::count;
use crate::stock::chase::attack_table::AttackTable;
use crate::stock::chase::{Setup, trial};
use crate::stock::exchange::MEAN_DAMAGE;

/// Every view of a lobby asks for the warning, so its trials are few and their packs small.
const TRIAL_MOVES: usize = 2000;
const LARGEST_TRIAL: usize = 12;

pub(super) fn warning(setup: &Setup, seats: Option<usize>) -> Option<String> {
    if *setup == Setup::standard(setup.swarm, super::options::HEALTH, setup.in_turns) {
        return None;
    }
    // Each drop of the threshold takes a death.
    let deaths = ((setup.threshold + setup.step - 1) / setup.step) as usize;
    if !setup.mercy && seats.unwrap_or(0).max(3) <= deaths {
        return Some(format!(
            "Without `mercy` the Swarm subsides only after {deaths} deaths or more, so with \
             {deaths} tributes or fewer everybody dies, every time."
        ));
    }
    let tributes = seats.unwrap_or(8).clamp(3, LARGEST_TRIAL);
    let toll = trial::toll(setup, tributes, false, TRIAL_MOVES);
    (100 * toll.deaths >= 85 * tributes * toll.chases).then(|| {
        format!(
            "With these options nearly all die: in trial games between {tributes} bots, at least \
             85% of them did."
        )
    })
}

pub(super) fn likely_length(setup: &Setup) -> String {
    format!("About {} for eight tributes.", count(likely_rounds(setup), "round"))
}

/// A fit to games between eight bots, which the tests hold it to.
pub(super) fn likely_rounds(setup: &Setup) -> u32 {
    // A little over the mean, since it is the unlucky who die.
    const SPENT_A_ROUND: f64 = 16.0;
    let (threshold, step) = (f64::from(setup.threshold), f64::from(setup.step));
    let deadly_rounds = (threshold / step).ceil().min(if setup.mercy { 4.0 } else { 8.0 });
    let last_threshold = threshold - step * (deadly_rounds - 1.0);
    let by_stamina = (f64::from(setup.stamina) - last_threshold) / SPENT_A_ROUND;
    // The back of the pack changes hands, so some of the Swarm's damage is spread about.
    let damage = setup.attack_table.as_ref().map_or(MEAN_DAMAGE, AttackTable::mean).max(0.001);
    let by_wounds = deadly_rounds * (1.2 * f64::from(setup.health) / (2.0 * damage)).max(1.0);
    by_stamina.min(by_wounds).round().max(1.0) as u32
}
