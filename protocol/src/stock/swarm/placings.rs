//! Who came where, and how each went out.

use crate::game::{Names, SeatId, SeatSet};
use crate::stock::chase::event::Attacker;
use crate::stock::chase::{Cause, Exit, Pack, narrate};
use crate::stock::placing::tiers;

/// All survivors win, and so tie. In a game cut short, the living go by Stamina.
pub(super) fn ranking(pack: &Pack) -> Vec<SeatSet> {
    tiers(pack.tributes.seats(), |seat| match pack.tributes[seat].exit {
        Some(Exit { round, cause }) => (round, i32::from(cause != Cause::Left)),
        None if pack.subsided => (u32::MAX, 0),
        None => (u32::MAX, pack.tributes[seat].stamina),
    })
}

pub(super) fn fate(pack: &Pack, seat: SeatId, names: &Names) -> String {
    let (stamina, swarm) = (pack.tributes[seat].stamina, narrate::swarm(pack.setup.swarm));
    let Some(Exit { round, cause }) = pack.tributes[seat].exit else {
        let state = if pack.subsided { "survived" } else { "still running" };
        return format!("{state} with {stamina} Stamina");
    };
    match cause {
        Cause::Overwhelmed => format!("overwhelmed in round {round}, with {stamina} Stamina"),
        Cause::Wounds(Some(Attacker::Tribute(by))) => {
            format!("killed by {} in round {round}", names[by])
        }
        Cause::Wounds(Some(Attacker::Swarm(_))) => {
            format!("killed by the {swarm} in round {round}")
        }
        Cause::Wounds(None) => format!("killed by the host's ruling in round {round}"),
        Cause::Left => format!("left in round {round}"),
    }
}
