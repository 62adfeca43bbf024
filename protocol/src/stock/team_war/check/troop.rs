//! Checks a troop's move, whether they make it or their Leader orders it.

use super::{Checked, Checker, refuse};
use crate::game::{Arg, SeatId};
use crate::stock::team_war::event::Deed;
use crate::stock::team_war::legal::MUSTER_ONLY;
use crate::stock::team_war::state::Phase;
use crate::stock::team_war::terms::{Class, Skill};
use crate::text;

impl Checker<'_> {
    pub(super) fn deed(&self, troop: SeatId, skill: Skill, args: &[Arg]) -> Checked<Deed> {
        self.can_use(troop, skill)?;
        let target = |seat| self.target(troop, skill, seat).map(|()| seat);
        Ok(match (skill, args) {
            (Skill::Attack, &[Arg::Seat(seat)]) => Deed::Attack(target(seat)?),
            (Skill::Special, &[Arg::Seat(seat)]) => Deed::Special(target(seat)?),
            (Skill::Defend, &[Arg::Seat(seat)]) => Deed::Defend(target(seat)?),
            (Skill::PointBlank, &[Arg::Seat(seat)]) => Deed::PointBlank(target(seat)?),
            (Skill::Aim, &[Arg::Seat(seat)]) => Deed::Aim(target(seat)?),
            (Skill::Heal, &[Arg::Seat(seat)]) => Deed::Heal(target(seat)?),
            (Skill::LongRange, _) => self.long_range(troop, args)?,
            (Skill::Fire, _) => self.fire(troop, args)?,
            (Skill::Tweak, [Arg::Seat(seat), rest @ ..]) => match (target(*seat)?, rest) {
                (tank, [Arg::Word(gift)]) if gift == "bars" => Deed::TweakBars(tank),
                (tank, [Arg::Word(gift)]) if gift == "shells" => Deed::TweakShells(tank),
                _ => return refuse("A Tweak gives `bars` or `shells`."),
            },
            _ => return Err(self.words.unknown()),
        })
    }

    fn can_use(&self, troop: SeatId, skill: Skill) -> Checked<()> {
        let Some(class) = self.war.players[troop].class else { return Err(self.words.unknown()) };
        if !class.skills().contains(&skill) {
            let own =
                text::list(class.skills().iter().map(|own| format!("`{}`", own.verb())), "and");
            let (name, class) = (&self.names[troop], class.with_article());
            return refuse(format!("{name} is {class}, whose moves are {own}."));
        }
        if self.war.phase == Phase::Muster && !skill.suits_muster() {
            return refuse(MUSTER_ONLY);
        }
        self.require(self.war.moves_left(troop) > 0, troop, "has no moves left today")
    }

    fn target(&self, troop: SeatId, skill: Skill, seat: SeatId) -> Checked<()> {
        let legal = self.war.targets(troop, skill).contains(seat);
        match skill {
            Skill::Defend => {
                self.friend(troop, seat)?;
                if seat == troop {
                    return refuse("A Defender cannot Defend themselves.");
                }
                self.require(legal, seat, "already has three guards")
            }
            Skill::Heal => self.friend(troop, seat),
            Skill::Tweak => {
                self.friend(troop, seat)?;
                self.require(self.war.is(seat, Class::Tank), seat, "is not a Tank")
            }
            Skill::Aim => self.enemy(troop, seat),
            _ => {
                self.enemy(troop, seat)?;
                self.not_under_truce(seat)?;
                let twice = "cannot be attacked twice in a day by one player while others are left";
                self.require(legal, seat, twice)
            }
        }
    }

    fn long_range(&self, shooter: SeatId, args: &[Arg]) -> Checked<Deed> {
        let targets = self.seats(args)?;
        targets.iter().try_for_each(|seat| self.target(shooter, Skill::LongRange, seat))?;
        let mut each = targets.iter();
        match each.next() {
            Some(first) if targets.len() == self.war.long_range_count(shooter) => {
                Ok(Deed::LongRange(first, each.next()))
            }
            _ => refuse("A Long-Range Shot names two enemies, or the only one that is left."),
        }
    }

    fn fire(&self, tank: SeatId, args: &[Arg]) -> Checked<Deed> {
        let player = &self.war.players[tank];
        self.require(player.shells > 0, tank, "has no shells left")?;
        let Some(target) = player.aim else { return refuse("A Tank must Aim before it can Fire.") };
        self.in_the_open(target)?;
        if !args.is_empty() {
            return refuse(format!("`fire` takes no name: the Aim is on {}.", self.names[target]));
        }
        Ok(Deed::Fire(target))
    }

    pub(super) fn in_the_open(&self, target: SeatId) -> Checked<()> {
        self.not_under_truce(target)?;
        let immune = "has three guards, and is safe from Fire and Cannon Ball";
        self.require(!self.war.fully_guarded().contains(target), target, immune)
    }
}
