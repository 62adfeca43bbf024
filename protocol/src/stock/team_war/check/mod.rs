//! Turns a move's words into an action, or says why not. What is legal is in [`super::legal`].

mod leader;
mod setup;
mod troop;

use super::Action;
use super::event::{Choice, Plan, Side};
use super::state::{Phase, TeamWar};
use super::terms::{RULING, Skill, Tactic};
use crate::game::{Arg, Move, Names, Refusal, SeatId, SeatSet};

type Checked<T = Action> = Result<T, Refusal>;

pub struct Checker<'a> {
    pub war: &'a TeamWar,
    pub words: &'a Move,
    pub names: &'a Names,
}

fn refuse<T>(reason: impl Into<String>) -> Checked<T> {
    Err(Refusal::illegal(reason))
}

/// The same move, kept for the end of the day.
fn sealed(action: Action) -> Action {
    let (seat, plan) = match action {
        Action::Troop { troop, deed, ordered_by: None } => (troop, Plan::Deed(deed)),
        Action::Troop { troop, deed, ordered_by: Some(leader) } => {
            (leader, Plan::Order { troop, deed })
        }
        Action::Maneuver { leader, maneuver } => (leader, Plan::Maneuver(maneuver)),
        other => return other,
    };
    Action::Seal { seat, plan }
}

impl Checker<'_> {
    pub fn action(&self, seat: SeatId) -> Checked {
        let war = self.war;
        match war.phase {
            Phase::Over => refuse("The war is over."),
            _ if war.gone.contains(seat) => refuse("You have left the game."),
            _ if !war.living.contains(seat) => refuse("You are dead."),
            Phase::Enlisting => self.enlisting(seat),
            Phase::Assigning => self.assigning(seat),
            _ if war.undecided.contains(seat) => self.choice(seat),
            Phase::Turn(Side::Team(team)) if !war.has_turn(seat) => {
                refuse(format!("It is {team}'s turn."))
            }
            Phase::Dusk => {
                refuse("The day is over. The next begins when the survivors have chosen.")
            }
            _ if !war.has_turn(seat) => refuse("It is the exiles' turn."),
            _ if war.players[seat].today.passed => {
                refuse("You have passed, and have no moves left.")
            }
            _ if war.is_sealing() => self.in_turn(seat).map(sealed),
            _ => self.in_turn(seat),
        }
    }

    fn in_turn(&self, seat: SeatId) -> Checked {
        let (verb, args) = self.words.parts();
        let leads = self.war.leads(seat);
        match (verb, Skill::named(verb), Tactic::named(verb)) {
            ("pass", ..) if !self.war.can_act(seat) => refuse("You have no move left to pass."),
            ("pass", ..) if args.is_empty() => Ok(Action::Pass { seat }),
            ("order", ..) if leads => self.order(seat, args),
            (_, _, Some(tactic)) if leads => {
                Ok(Action::Maneuver { leader: seat, maneuver: self.maneuver(seat, tactic, args)? })
            }
            ("order", ..) | (_, _, Some(_)) => {
                refuse("Only a Leader calls maneuvers and gives Orders.")
            }
            (_, Some(_), _) if leads => {
                refuse("A Leader has only maneuvers and an Order. Order a troop to do it.")
            }
            (_, Some(skill), _) => {
                let deed = self.deed(seat, skill, args)?;
                Ok(Action::Troop { troop: seat, deed, ordered_by: None })
            }
            _ => Err(self.words.unknown()),
        }
    }

    fn choice(&self, seat: SeatId) -> Checked {
        let choice = match (self.words.parts(), self.war.open_to(seat)) {
            (("exile", []), _) => Choice::Exile,
            (("withdraw", []), _) => Choice::Withdraw,
            (("join", [Arg::Word(word)]), Some(team)) if word == team.word() => Choice::Join(team),
            (("join", _), Some(team)) => {
                return refuse(format!("You can join only {team}, who killed your Leader."));
            }
            (("join", _), None) => {
                return refuse("There is no team to join: none that stands killed your Leader.");
            }
            _ => return refuse("Your team is dismantled. First choose what you do now."),
        };
        Ok(Action::Choose { seat, choice })
    }

    pub fn ruling(&self) -> Checked {
        match self.words.parts() {
            ("health", _) if !self.war.is_under_way() => {
                refuse("Bars can be changed only once every class is set.")
            }
            ("health", &[Arg::Seat(seat), Arg::Number(change), Arg::Text(ref reason)]) => {
                self.alive(seat)?;
                if !(-RULING..=RULING).contains(&change) {
                    return refuse(format!("A ruling gives or takes at most {RULING} bars."));
                }
                Ok(Action::Health { seat, change: change as i32, reason: reason.clone() })
            }
            _ => Err(self.words.unknown()),
        }
    }

    /// Arguments that must all be seats, and all different.
    fn seats(&self, args: &[Arg]) -> Checked<SeatSet> {
        let mut seats = SeatSet::EMPTY;
        for arg in args {
            let &Arg::Seat(seat) = arg else { return Err(self.words.unknown()) };
            if seats.contains(seat) {
                return refuse(format!(
                    "{} is named twice. Name different players.",
                    self.names[seat]
                ));
            }
            seats.insert(seat);
        }
        Ok(seats)
    }

    /// Refuses with the player's name and `otherwise`, as in "Bob is not a Tank."
    fn require(&self, holds: bool, seat: SeatId, otherwise: &str) -> Checked<()> {
        if holds { Ok(()) } else { refuse(format!("{} {otherwise}.", self.names[seat])) }
    }

    fn alive(&self, seat: SeatId) -> Checked<()> {
        self.require(!self.war.gone.contains(seat), seat, "has left the game")?;
        self.require(self.war.living.contains(seat), seat, "is dead")
    }

    fn friend(&self, of: SeatId, seat: SeatId) -> Checked<()> {
        self.alive(seat)?;
        self.require(self.war.friends(of).contains(seat), seat, "is not on your team")
    }

    fn enemy(&self, of: SeatId, seat: SeatId) -> Checked<()> {
        self.alive(seat)?;
        self.require(self.war.enemies(of).contains(seat), seat, "is on your own side")
    }

    fn not_under_truce(&self, seat: SeatId) -> Checked<()> {
        let safe =
            format!("is a Leader, and the truce holds until day {}", self.war.rules.truce + 1);
        self.require(!self.war.under_truce().contains(seat), seat, &safe)
    }

    fn own_troop(&self, leader: SeatId, seat: SeatId) -> Checked<()> {
        self.friend(leader, seat)?;
        self.require(seat != leader, seat, "is the Leader, not a troop")
    }
}
