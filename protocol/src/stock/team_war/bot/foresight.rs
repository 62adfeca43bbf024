//! The field as it will be if a team's sealed moves all go through and the enemy does nothing.

use crate::game::SeatId;
use crate::stock::team_war::blow::Blow;
use crate::stock::team_war::event::{Deed, Event, Plan};
use crate::stock::team_war::state::TeamWar;
use crate::stock::team_war::terms::HEAL;

impl TeamWar {
    pub(super) fn after_plans_of(&self, seat: SeatId) -> Self {
        let mut then = self.clone();
        if self.is_sealing() {
            then.apply(&Event::Revealed { first: None });
        }
        for (by, plan) in self.plans_of(self.friends(seat)) {
            if let Some(blow) = then.foresee(*by, plan) {
                then.foresee_blow(&blow);
            }
        }
        then
    }

    /// Gives the blow that the plan strikes. An Order will most likely lapse.
    fn foresee(&mut self, by: SeatId, plan: &Plan) -> Option<Blow> {
        match self.what_is_left_of(by, plan).ok()? {
            Plan::Deed(deed) => {
                let class = self.players[by].class?;
                self.apply(&Event::Moved { troop: by, class, deed, ordered_by: None });
                if let Deed::Heal(seat) | Deed::TweakBars(seat) = deed {
                    self.players[seat].bars += HEAL;
                }
                deed.blow(by, class)
            }
            Plan::Maneuver(maneuver) => {
                let blow = self.maneuver_blow(by, &maneuver);
                self.apply(&Event::Maneuvered { leader: by, maneuver });
                blow
            }
            Plan::Order { .. } => None,
        }
    }

    fn foresee_blow(&mut self, blow: &Blow) {
        let hits: Vec<_> =
            blow.targets.iter().flat_map(|target| self.likely_hits(blow, target)).collect();
        for hit in hits {
            let seat = hit.taker;
            self.apply(&Event::Hit(hit));
            if hit.left > 0 {
                continue;
            }
            match self.rescuer(seat) {
                Some(medic) => self.apply(&Event::Saved { seat, medic }),
                // A plan can fail, so a Leader is always worth one more blow.
                None if self.leads(seat) => self.players[seat].bars = 1,
                None => self.apply(&Event::Died { seat, killer: None }),
            }
        }
    }
}
