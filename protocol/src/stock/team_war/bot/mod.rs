//! The bot. It pictures the field after its own team's sealed moves, and picks the move that is
//! worth most there. It never reads a secret trait or an enemy's plan.

mod foresight;
mod ideas;
mod worth;

use super::state::{Phase, TeamWar};
use super::terms::Class;
use crate::game::{Bot, Move, SeatId};
use ideas::{Idea, Planner};

/// A team gets these first: a shield for the Leader, and what the strongest maneuvers need.
const CORE: [Class; 2] = [Class::Defender, Class::Tank];

impl TeamWar {
    pub(super) fn bot_move(&self, seat: SeatId, bot: &mut Bot) -> Option<Move> {
        match self.phase {
            Phase::Enlisting => (!bot.people_are_deciding()).then(|| self.bot_enlists(seat)),
            Phase::Assigning => self.bot_assigns(seat, bot),
            _ if self.undecided.contains(seat) => Some(match self.open_to(seat) {
                Some(team) => Move::new("join").word(team.word()),
                None => Move::new("exile"),
            }),
            _ => Some(self.bot_fights(seat, bot)),
        }
    }

    fn bot_enlists(&self, seat: SeatId) -> Move {
        if self.players[seat].team.is_some() {
            return Move::new("lead");
        }
        let open = self.teams().filter(|&team| self.has_room(team));
        match open.min_by_key(|&team| (self.stands(team), self.army(team).members.len())) {
            Some(team) => {
                Move::new(if self.stands(team) { "join" } else { "lead" }).word(team.word())
            }
            None => Move::new("pass"),
        }
    }

    fn bot_assigns(&self, leader: SeatId, bot: &mut Bot) -> Option<Move> {
        let troop = bot.pick(self.unassigned(leader))?;
        let missing =
            bot.pick(CORE.into_iter().filter(|&class| self.own(leader, class).is_empty()));
        let class = missing.or_else(|| bot.pick(Class::TROOPS))?;
        Some(Move::new("assign").seat(troop).word(class.word()))
    }

    fn bot_fights(&self, seat: SeatId, bot: &mut Bot) -> Move {
        let planner = Planner { now: self, then: &self.after_plans_of(seat) };
        let ideas = if self.leads(seat) { planner.maneuvers(seat) } else { planner.deeds(seat) };
        // An Order that is not sealed would take a person's move. It is for troops who are away.
        let may_order = self.leads(seat) && (self.is_sealing() || !bot.people_are_deciding());
        best(ideas, bot)
            .or_else(|| may_order.then(|| best(planner.orders(seat), bot)).flatten())
            .unwrap_or_else(|| Move::new("pass"))
    }
}

/// One of the best ideas, unless none is worth anything.
fn best(ideas: Vec<Idea>, bot: &mut Bot) -> Option<Move> {
    let top = ideas.iter().map(|(worth, _)| *worth).max().filter(|&top| top > 0)?;
    bot.pick(ideas.into_iter().filter(|(worth, _)| *worth == top)).map(|(_, plan)| plan.words())
}
