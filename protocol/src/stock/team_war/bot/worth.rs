//! What the bot thinks that moves and bars are worth. An ordinary bar is about 10.

use crate::game::{SeatId, SeatSet};
use crate::stock::team_war::blow::Blow;
use crate::stock::team_war::event::Deed;
use crate::stock::team_war::state::{Phase, TeamWar};
use crate::stock::team_war::terms::{Class, FIRE, HEAL};

pub const BAR: i64 = 10;
pub const OWN_SAFETY: i64 = 1000;
const LEADER_KILL: i64 = 10_000;

impl TeamWar {
    pub(super) fn worth_of_deed(&self, troop: SeatId, deed: Deed) -> i64 {
        let player = &self.players[troop];
        let blow = player.class.and_then(|class| deed.blow(troop, class));
        let damage = blow.map_or(0, |blow| self.worth_of_blow(&blow));
        match deed {
            Deed::Special(_) if !player.exposed => damage - self.worth_of_bar(troop),
            Deed::PointBlank(_) => damage - BAR / 2,
            Deed::Defend(ward) if self.leads(ward) => {
                let is_there = player.ward.is_some_and(|own| own.seat == ward);
                if is_there { 0 } else { OWN_SAFETY }
            }
            Deed::Aim(target) => self.worth_of_aim(troop, target),
            Deed::Heal(patient) => i64::from(HEAL) * self.worth_of_bar(patient) * 7 / 10,
            Deed::TweakShells(tank) if self.players[tank].shells == 0 => i64::from(FIRE) * BAR,
            _ => damage,
        }
    }

    /// Aiming takes a day, so on a troop it is worth less than any shot, and most on one who will last.
    fn worth_of_aim(&self, tank: SeatId, target: SeatId) -> i64 {
        let player = &self.players[tank];
        let has_mustered = self.phase == Phase::Muster && player.aim.is_some();
        if player.aim == Some(target) || has_mustered || !self.living.contains(target) {
            0
        } else if !self.leads(target) {
            i64::from(self.players[target].bars.min(8)) + i64::from(self.shields(target))
        } else if self.day < self.rules.truce || self.fully_guarded().contains(target) {
            1
        } else {
            // A shell is the one blow that gets past a Defender.
            15 * BAR
        }
    }

    pub(super) fn worth_of_blow(&self, blow: &Blow) -> i64 {
        let at = |target| match self.likely_hits(blow, target).as_slice() {
            [] => -BAR,
            hits => {
                // If the shield falls sooner than foreseen, a blow at the Leader is not wasted.
                let follows_through = i64::from(self.leads(target));
                hits.iter().map(|hit| self.worth_of_damage(hit.taker, hit.damage)).sum::<i64>()
                    + follows_through
            }
        };
        (blow.targets & self.living).iter().map(at).sum()
    }

    /// What it is worth to a player's enemies that they lose these bars.
    pub(super) fn worth_of_damage(&self, seat: SeatId, damage: u32) -> i64 {
        let bars = self.players[seat].bars;
        let kill = match self.rescuer(seat) {
            _ if damage < bars => 0,
            _ if self.leads(seat) => LEADER_KILL,
            Some(_) => 0,
            None => self.threat(seat) / 2,
        };
        self.worth_of_bar(seat) * i64::from(damage.min(bars)) + kill
    }

    /// A bar counts for more on somebody dangerous and nearly dead, and in a thin shield.
    fn worth_of_bar(&self, seat: SeatId) -> i64 {
        let bars = i64::from(self.players[seat].bars.max(1));
        let own = 6 + self.threat(seat) / (bars + 2);
        match self.leader_of(seat) {
            Some(leader) if leader == seat => self.worth_of_shield_bar(leader) * 3 / 2,
            Some(leader) if self.shields(seat) => own + self.worth_of_shield_bar(leader),
            None if !self.rules.exiles_can_win => own / 2,
            _ => own,
        }
    }

    fn worth_of_shield_bar(&self, leader: SeatId) -> i64 {
        let shield: SeatSet = self.troops(leader).filter(|troop| self.shields(troop));
        let bars: u32 = shield.iter().chain([leader]).map(|seat| self.players[seat].bars).sum();
        1 + 200 / i64::from(bars.max(1))
    }

    /// Whether the troop stands between their Leader and an attack.
    fn shields(&self, troop: SeatId) -> bool {
        let Some(army) = self.army_of(troop) else { return false };
        army.leader.is_some_and(|leader| match self.protector(leader) {
            Some(_) => self.players[troop].ward.is_some_and(|ward| ward.seat == leader),
            None => army.has_guard(troop) && self.fully_guarded().contains(leader),
        })
    }

    /// What a troop does for their side in a day, with the maneuvers that need them.
    fn threat(&self, troop: SeatId) -> i64 {
        let Some(class) = self.players[troop].class else { return 0 };
        let friends = self.friends(troop);
        let count = |class| self.of_class(friends, class).len();
        let allows = |partner, bars: usize| {
            if count(class) == 1 && count(partner) > 0 { bars as i64 } else { 0 }
        };
        let drive_by = self.enemies(troop).len();
        BAR * match class {
            Class::Attacker => 9,
            Class::Defender => 4 + allows(Class::Tank, 4),
            Class::Shooter => 4 + allows(Class::Tank, drive_by),
            Class::Tank => 5 + allows(Class::Defender, 4) + allows(Class::Shooter, drive_by),
            Class::Medic if self.rules.first_aid => 10,
            Class::Medic => 3,
            Class::Leader => 0,
        }
    }
}
