//! Checks a Leader's maneuvers and Order.

use super::{Checked, Checker, refuse};
use crate::game::{Arg, SeatId, count};
use crate::stock::team_war::Action;
use crate::stock::team_war::event::Maneuver;
use crate::stock::team_war::terms::{AMBUSHERS, Class, Skill, Tactic};

impl Checker<'_> {
    pub(super) fn order(&self, leader: SeatId, args: &[Arg]) -> Checked {
        if let Some(obstacle) = self.war.order_obstacle(leader) {
            return refuse(obstacle);
        }
        let &[Arg::Seat(troop), ref rest @ ..] = args else { return Err(self.words.unknown()) };
        self.own_troop(leader, troop)?;
        let fresh = self.war.orderable(leader).contains(troop);
        self.require(fresh, troop, "has already moved today")?;
        let [Arg::Word(verb), args @ ..] = rest else { return Err(self.words.unknown()) };
        let skill = Skill::named(verb).ok_or_else(|| self.words.unknown())?;
        Ok(Action::Troop { troop, deed: self.deed(troop, skill, args)?, ordered_by: Some(leader) })
    }

    pub(super) fn maneuver(
        &self,
        leader: SeatId,
        tactic: Tactic,
        args: &[Arg],
    ) -> Checked<Maneuver> {
        let war = self.war;
        if let Some(obstacle) = war.obstacle(leader, tactic) {
            return refuse(obstacle);
        }
        match (tactic, args) {
            (Tactic::Rally, _) => self.rally(leader, args),
            (Tactic::BackToBack, &[Arg::Seat(one), Arg::Seat(other)]) => {
                for seat in self.squad(leader, args, Class::Attacker)? {
                    self.require(war.players[seat].partner.is_none(), seat, "is already paired")?;
                }
                Ok(Maneuver::BackToBack(one, other))
            }
            (Tactic::DefenderSwap, &[Arg::Seat(one), Arg::Seat(other)]) => {
                let defenders = self.squad(leader, args, Class::Defender)?;
                if !defenders.iter().any(|&seat| war.protecting(leader).contains(seat)) {
                    return refuse("Neither of those Defenders is protecting anybody.");
                }
                Ok(Maneuver::DefenderSwap(one, other))
            }
            (Tactic::DriveBy, []) => Ok(Maneuver::DriveBy),
            (Tactic::CannonBall, &[Arg::Seat(defender), Arg::Seat(target)]) => {
                self.squad(leader, &args[..1], Class::Defender)?;
                self.enemy(leader, target)?;
                self.in_the_open(target)?;
                Ok(Maneuver::CannonBall { defender, target })
            }
            (Tactic::Ambush, &[ref attackers @ .., Arg::Seat(tank)])
                if attackers.len() == AMBUSHERS =>
            {
                let attackers = self.squad(leader, attackers, Class::Attacker)?;
                self.enemy(leader, tank)?;
                self.require(war.is(tank, Class::Tank), tank, "is not a Tank")?;
                Ok(Maneuver::Ambush { attackers, tank })
            }
            _ => Err(self.words.unknown()),
        }
    }

    fn rally(&self, leader: SeatId, args: &[Arg]) -> Checked<Maneuver> {
        let (troops, slots) = (self.seats(args)?, self.war.rally_slots(leader));
        let rallyable = self.war.rallyable(leader);
        for troop in troops {
            self.own_troop(leader, troop)?;
            self.require(!self.war.is(troop, Class::Tank), troop, "is a Tank, and cannot guard")?;
            self.require(rallyable.contains(troop), troop, "already guards you as a Defender")?;
        }
        match troops.len() {
            0 => refuse("Name the troops to rally."),
            named if named > slots => {
                refuse(format!("You have room to rally {}.", count(slots as i64, "guard")))
            }
            _ => Ok(Maneuver::Rally(troops.to_vec())),
        }
    }

    /// Different troops of the Leader's, all of one class.
    fn squad(&self, leader: SeatId, args: &[Arg], class: Class) -> Checked<Vec<SeatId>> {
        let troops = self.seats(args)?;
        let otherwise = format!("is not {}", class.with_article());
        for troop in troops {
            self.own_troop(leader, troop)?;
            self.require(self.war.is(troop, class), troop, &otherwise)?;
        }
        Ok(troops.to_vec())
    }
}
