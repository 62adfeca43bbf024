//! Before the fighting: teams, Leaders and classes, and dealing whatever was left open.

use super::event::Event;
use super::state::TeamWar;
use super::terms::{Class, Team};
use crate::game::{SeatId, SeatSet, Turn};

/// A random pick that rolls no die for a single candidate.
pub fn pick_seat(turn: &mut Turn<TeamWar>, among: SeatSet, why: &str) -> Option<SeatId> {
    if among.len() == 1 { among.first() } else { turn.pick(among, why) }
}

/// The same for a team: the die counts them in the order given.
fn pick_team(turn: &mut Turn<TeamWar>, among: &[Team], why: &str) -> Option<Team> {
    let roll = if among.len() > 1 { turn.roll(None, 1..=among.len() as u32, why) } else { 1 };
    among.get(roll as usize - 1).copied()
}

pub fn pick_first_team(turn: &mut Turn<TeamWar>) -> Option<Team> {
    let standing: Vec<Team> = turn.teams().filter(|&team| turn.stands(team)).collect();
    pick_team(turn, &standing, "first team")
}

pub fn enlist(turn: &mut Turn<TeamWar>, seat: SeatId, team: Team, leads: bool) {
    if turn.players[seat].team.is_none() {
        turn.emit(Event::Enlisted { seat, team, dealt: false });
    }
    if leads {
        turn.emit(Event::TookLead { seat, team, dealt: false });
    }
}

/// Deals those without a team to the smallest teams, then a Leader to each team without one.
pub fn deal_teams(turn: &mut Turn<TeamWar>) {
    while let Some(team) = next_to_fill(turn)
        && let Some(seat) = pick_seat(turn, turn.unplaced(), &format!("recruit for {team}"))
    {
        turn.emit(Event::Enlisted { seat, team, dealt: true });
    }
    for team in turn.teams() {
        if !turn.stands(team)
            && let Some(seat) = pick_seat(turn, turn.army(team).members, &format!("{team} Leader"))
        {
            turn.emit(Event::TookLead { seat, team, dealt: true });
        }
    }
}

fn next_to_fill(turn: &mut Turn<TeamWar>) -> Option<Team> {
    let size = |team| turn.army(team).members.len();
    let least = turn.teams().map(size).min()?;
    let smallest: Vec<Team> = turn.teams().filter(|&team| size(team) == least).collect();
    match turn.unplaced().len() {
        0 => None,
        // Each of them will get somebody, so their order needs no die.
        unplaced if unplaced >= smallest.len() => smallest.first().copied(),
        _ => pick_team(turn, &smallest, "team"),
    }
}

pub fn assign(turn: &mut Turn<TeamWar>, leader: SeatId, troops: SeatSet, class: Class) {
    for troop in troops {
        turn.emit(Event::Assigned { troop, class, by: Some(leader) });
    }
}

pub fn deal_classes(turn: &mut Turn<TeamWar>, leader: SeatId) {
    for troop in turn.unassigned(leader) {
        let roll = turn.roll(troop, 1..=Class::TROOPS.len() as u32, "class");
        turn.emit(Event::Assigned { troop, class: Class::TROOPS[roll as usize - 1], by: None });
    }
}
