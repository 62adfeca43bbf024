//! Checks picking a team, claiming Leader and assigning classes.

use super::{Checked, Checker, refuse};
use crate::game::{Arg, SeatId};
use crate::stock::team_war::Action;
use crate::stock::team_war::terms::{Class, Team};
use crate::text;

impl Checker<'_> {
    pub(super) fn enlisting(&self, seat: SeatId) -> Checked {
        let war = self.war;
        let (team, leads) = match (self.words.parts(), war.players[seat].team) {
            (("pass", []), _) if war.owes(seat) => return Ok(Action::Pass { seat }),
            (("pass", []), _) => return refuse("You have nothing left to decide."),
            (("join", _), Some(team)) => return refuse(format!("You are already on {team}.")),
            (("lead", []), Some(team)) => (team, true),
            (("lead", _), Some(team)) => {
                self.post_is_open(team)?;
                return refuse(format!("You are on {team}. To lead it, play just `lead`."));
            }
            ((verb @ ("join" | "lead"), [Arg::Word(word)]), None) => {
                (self.team_with_room(word)?, verb == "lead")
            }
            (("lead", _), None) => {
                return refuse("You can lead only a team with room and no Leader.");
            }
            _ => return refuse("The teams are still being picked."),
        };
        if leads {
            self.post_is_open(team)?;
        }
        Ok(Action::Enlist { seat, team, leads })
    }

    fn post_is_open(&self, team: Team) -> Checked<()> {
        self.war.army(team).leader.map_or(Ok(()), |leader| {
            refuse(format!("{} was first to claim Leader of {team}.", self.names[leader]))
        })
    }

    fn team_with_room(&self, word: &str) -> Checked<Team> {
        let war = self.war;
        match war.teams().find(|team| team.word() == word) {
            None => refuse(format!("There is no team {}.", text::quote(word))),
            Some(team) if war.has_room(team) => Ok(team),
            Some(team) if war.army(team).members.len() >= war.even_share() => {
                refuse(format!("{team} is full."))
            }
            Some(_) => refuse("Another team needs you: each must have at least two players."),
        }
    }

    pub(super) fn assigning(&self, leader: SeatId) -> Checked {
        if !self.war.leads(leader) {
            return refuse("The Leaders are assigning the classes.");
        }
        match self.words.parts() {
            ("deal", []) if self.war.owes(leader) => Ok(Action::DealClasses { leader }),
            ("deal", []) => refuse("All your troops have a class."),
            ("assign", [troop @ Arg::Seat(_), Arg::Word(class)]) => {
                self.assignment(leader, std::slice::from_ref(troop), class)
            }
            ("assign", [Arg::Word(class), troops @ ..]) if !troops.is_empty() => {
                self.assignment(leader, troops, class)
            }
            ("assign", _) => Err(self.words.unknown()),
            _ => refuse("The classes are still being assigned."),
        }
    }

    fn assignment(&self, leader: SeatId, troops: &[Arg], word: &str) -> Checked {
        let troops = self.seats(troops)?;
        troops.iter().try_for_each(|troop| self.own_troop(leader, troop))?;
        let Some(class) = Class::TROOPS.into_iter().find(|class| class.word() == word) else {
            let classes = text::list(Class::TROOPS.map(Class::word), "or");
            return refuse(format!("A troop's class is {classes}, not {}.", text::quote(word)));
        };
        Ok(Action::Assign { leader, troops, class })
    }
}
