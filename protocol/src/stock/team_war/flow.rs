//! The course of a game: phases, days and turns, silence, quitting, and the end.

use super::event::{Choice, Ending, Event, Side};
use super::options::Order;
use super::state::{Phase, TeamWar};
use super::terms::{Class, Team};
use super::{Action, blow, maneuvers, reserves, sealed, setup, traits, troops};
use crate::game::{Game, Outcome, SeatId, SeatSet, Turn};

pub fn play(turn: &mut Turn<TeamWar>, action: Action) {
    let mover = action.mover();
    match action {
        Action::Enlist { seat, team, leads } => setup::enlist(turn, seat, team, leads),
        Action::Assign { leader, troops, class } => setup::assign(turn, leader, troops, class),
        Action::DealClasses { leader } => setup::deal_classes(turn, leader),
        Action::Troop { troop, deed, ordered_by } => troops::play(turn, troop, deed, ordered_by),
        Action::Maneuver { leader, maneuver } => maneuvers::play(turn, leader, &maneuver),
        Action::Seal { seat, plan } => sealed::seal(turn, seat, plan),
        Action::Pass { seat } if turn.players[seat].today.sealed > 0 => {
            turn.emit(Event::Ready { seat })
        }
        Action::Pass { seat } => turn.emit(Event::Passed { seat, silent: false }),
        Action::Choose { seat, choice } => turn.emit(Event::Chose { seat, choice }),
        Action::Health { seat, change, reason } => {
            let now = turn.players[seat].bars.saturating_add_signed(change);
            turn.emit(Event::Ruled { seat, change, now, reason });
            blow::bury(turn, seat, None);
        }
    }
    move_on(turn);
    ask_again_if_owing(turn, mover);
}

impl Action {
    fn mover(&self) -> Option<SeatId> {
        match *self {
            Self::Enlist { seat, .. }
            | Self::Pass { seat }
            | Self::Seal { seat, .. }
            | Self::Choose { seat, .. } => Some(seat),
            Self::Assign { leader, .. }
            | Self::DealClasses { leader }
            | Self::Maneuver { leader, .. } => Some(leader),
            Self::Troop { troop, ordered_by, .. } => ordered_by.or(Some(troop)),
            Self::Health { .. } => None,
        }
    }
}

fn ask_again_if_owing(turn: &mut Turn<TeamWar>, seat: Option<SeatId>) {
    if let Some(seat) = seat.filter(|&seat| turn.living.contains(seat) && turn.owes(seat)) {
        turn.ask_again(seat);
    }
}

pub fn play_default(turn: &mut Turn<TeamWar>, seat: SeatId) {
    if turn.phase == Phase::Assigning {
        setup::deal_classes(turn, seat);
    } else if turn.undecided.contains(seat) {
        turn.emit(Event::Chose { seat, choice: Choice::Exile });
    } else if turn.rallies_by_default(seat) {
        maneuvers::rally_at_random(turn, seat);
    }
    if turn.owes(seat) {
        turn.emit(Event::Passed { seat, silent: true });
    }
    move_on(turn);
}

pub fn quit(turn: &mut Turn<TeamWar>, seat: SeatId) {
    // While teams are being picked, a Leader's post is simply open to claim again.
    let led =
        turn.players[seat].team.filter(|_| turn.leads(seat) && turn.phase != Phase::Enlisting);
    let heir = led.and_then(|team| crown_an_heir(turn, team, seat));
    turn.emit(Event::Quit { seat });
    if let (Some(team), None) = (led, heir) {
        turn.emit(Event::Dismantled { team, by: None });
    }
    move_on(turn);
    ask_again_if_owing(turn, heir);
}

fn crown_an_heir(turn: &mut Turn<TeamWar>, team: Team, leader: SeatId) -> Option<SeatId> {
    let heir = setup::pick_seat(turn, turn.troops(leader), "new Leader")?;
    let (own, old) = (turn.players[heir].bars, turn.players[leader].bars);
    let bars = if turn.is_under_way() { own.min(old) } else { old };
    turn.emit(Event::Succeeded { team, heir, bars });
    Some(heir)
}

/// Goes on until the game waits on somebody, or ends.
fn move_on(turn: &mut Turn<TeamWar>) {
    loop {
        if let Some(ending) = turn.verdict() {
            return end(turn, ending);
        }
        scatter_survivors(turn);
        if !turn.waiting_on().is_empty() {
            return;
        }
        if turn.is_sealing() {
            sealed::reveal(turn);
            continue;
        }
        match (turn.phase, turn.next_side()) {
            (Phase::Enlisting, _) => {
                setup::deal_teams(turn);
                turn.emit(Event::AssigningBegan);
            }
            (Phase::Assigning, _) => {
                reserves::share_out(turn);
                traits::deal(turn);
                if turn.rules.muster { turn.emit(Event::MusterBegan) } else { begin_day(turn) }
            }
            (_, Some(side)) => turn.emit(Event::TurnBegan { side }),
            _ if turn.day >= turn.rules.day_limit => return end(turn, Ending::DayLimit),
            _ => begin_day(turn),
        }
        turn.ask();
    }
}

/// A new prompt gives the survivors a full deadline, however late in the turn their Leader fell.
fn scatter_survivors(turn: &mut Turn<TeamWar>) {
    for team in turn.teams() {
        let survivors = turn.army(team).members & turn.living;
        if turn.is_under_way() && !turn.stands(team) && !survivors.is_empty() {
            let may_join = turn.army(team).dismantled_by.filter(|&by| turn.stands(by));
            turn.emit(Event::Scattered { team, survivors: survivors.to_vec(), may_join });
            turn.ask();
        }
    }
}

fn begin_day(turn: &mut Turn<TeamWar>) {
    let first = match turn.first_today {
        _ if !turn.rules.order.has_turns() => None,
        Some(yesterday) => {
            let passed_over = usize::from(turn.rules.order == Order::RotatingTurns);
            let mut next = turn.rotation(yesterday).skip(passed_over);
            next.find(|&team| turn.stands(team)).or(Some(yesterday))
        }
        None => setup::pick_first_team(turn),
    };
    turn.emit(Event::DayBegan { day: turn.day + 1, first });
    match turn.rules.truce {
        0 => {}
        last_day if turn.day == 1 => turn.emit(Event::TruceBegan { last_day }),
        last_day if turn.day == last_day + 1 => turn.emit(Event::TruceEnded),
        _ => {}
    }
    traits::at_dawn(turn);
}

fn end(turn: &mut Turn<TeamWar>, ending: Ending) {
    turn.emit(Event::Ended { ending });
    let outcome = match ending {
        Ending::LastTeam(team) | Ending::HeldTheField(team) => {
            Outcome::Won((turn.army(team).members - turn.gone).to_vec())
        }
        Ending::LastPlayer(seat) => Outcome::Won(vec![seat]),
        Ending::NoTeamLeft if turn.living.is_empty() => Outcome::NoSurvivors,
        Ending::NoTeamLeft | Ending::Stalemate | Ending::DayLimit => Outcome::Draw,
    };
    turn.end(outcome);
}

impl TeamWar {
    /// Every team once, beginning with `first`.
    fn rotation(&self, first: Team) -> impl Iterator<Item = Team> + use<> {
        self.teams().cycle().skip(first.index()).take(self.rules.teams.into())
    }

    /// The teams from `first` on, and then the exiles.
    pub(super) fn sides_from(&self, first: Option<Team>) -> Vec<Side> {
        let teams = first.into_iter().flat_map(|first| self.rotation(first));
        teams.map(Side::Team).chain([Side::Exiles]).collect()
    }

    /// The next of today's turns in which anybody can act.
    fn next_side(&self) -> Option<Side> {
        let sides = if self.rules.order.has_turns() {
            self.sides_from(self.first_today)
        } else {
            vec![Side::Everybody]
        };
        let done = match self.phase {
            Phase::Dawn => 0,
            Phase::Turn(now) => 1 + sides.iter().position(|&side| side == now)?,
            _ => return None,
        };
        let can_act = |&side: &Side| self.players_of(side).iter().any(|seat| self.can_act(seat));
        sides.into_iter().skip(done).find(can_act)
    }

    pub(super) fn verdict(&self) -> Option<Ending> {
        if self.phase == Phase::Enlisting {
            return self.living.first().filter(|_| self.living.len() == 1).map(Ending::LastPlayer);
        }
        let teams = self.teams().filter(|&team| self.stands(team)).map(Ending::LastTeam);
        let mut contenders = teams.chain(self.teams_of_one().iter().map(Ending::LastPlayer));
        match (contenders.next(), contenders.next()) {
            (None, _) => Some(Ending::NoTeamLeft),
            (Some(last), None) => Some(last),
            _ => {
                let harmless = |seat| self.is_harmless(seat);
                (self.is_under_way() && self.living.iter().all(harmless))
                    .then(|| self.tiebreak().map_or(Ending::Stalemate, Ending::HeldTheField))
            }
        }
    }

    /// The one team with the most bars, or of those, the one whose last loss came latest.
    fn tiebreak(&self) -> Option<Team> {
        let standing = self.teams().filter(|&team| self.stands(team));
        let strength = |team| {
            let army = self.army(team);
            let bars: u32 =
                (army.members & self.living).iter().map(|seat| self.players[seat].bars).sum();
            (bars, army.last_loss)
        };
        let best = standing.clone().map(strength).max()?;
        let mut level = standing.filter(|&team| strength(team) == best);
        let applies = self.rules.tiebreak && self.teams_of_one().is_empty();
        level.next().filter(|_| applies && level.next().is_none())
    }

    /// Where exiles can win: the exiles, and the survivors who may yet become exiles.
    fn teams_of_one(&self) -> SeatSet {
        self.living.filter(|seat| self.rules.exiles_can_win && self.leader_of(seat).is_none())
    }

    /// Maneuvers and new shells need troops who have an attack of their own.
    fn is_harmless(&self, seat: SeatId) -> bool {
        self.leads(seat) || (self.is(seat, Class::Tank) && self.players[seat].shells == 0)
    }
}
