//! The state of a war, and plain facts read from it.

use super::event::{Plan, Side};
use super::options::{Order, Rules};
use super::terms::{Class, FULL_GUARD, Tactic, Team, Trait};
use crate::game::{PerSeat, SeatId, SeatSet};

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct TeamWar {
    pub(super) rules: Rules,
    pub(super) phase: Phase,
    pub(super) day: u32,
    /// The team that moved first on day 1.
    pub(super) opener: Option<Team>,
    pub(super) first_today: Option<Team>,
    pub(super) players: PerSeat<Player>,
    pub(super) armies: [Army; Team::MOST as usize],
    /// Neither dead nor gone.
    pub(super) living: SeatSet,
    /// Quit, removed or withdrawn.
    pub(super) gone: SeatSet,
    pub(super) exiles: SeatSet,
    /// Survivors of a dismantled team who have yet to choose.
    pub(super) undecided: SeatSet,
    /// Counts Defends, Rallies and exits, to tell which came first.
    pub(super) clock: u32,
    /// Today's sealed moves, in the order of their sealing. A player's fold has only their team's.
    pub(super) plans: Vec<(SeatId, Plan)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Phase {
    /// Players pick teams and claim Leader.
    Enlisting,
    /// Leaders assign classes.
    Assigning,
    Muster,
    /// A day has begun, but none of its turns.
    Dawn,
    Turn(Side),
    /// The day's sealed moves have been revealed.
    Dusk,
    Over,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Player {
    pub team: Option<Team>,
    pub first_team: Option<Team>,
    /// The team that killed their Leader.
    pub may_join: Option<Team>,
    pub class: Option<Class>,
    pub bars: u32,
    pub shells: u32,

    pub today: Today,

    pub ward: Option<Ward>,
    pub partner: Option<SeatId>,
    pub aim: Option<SeatId>,
    /// Special's drawback.
    pub exposed: bool,
    /// Point Blank's drawback: those whose next hit on this Shooter is doubled.
    pub marks: SeatSet,

    /// Missing from other viewers' folds, so only an unlocking may read it.
    pub secret: Option<Trait>,
    pub unlocked: Option<Trait>,

    /// The first way in which they went out, and the day.
    pub exit: Option<(Exit, u32)>,
    /// When their side lost, by the clock: their team, or they themselves as an exile.
    pub beaten_at: u32,
}

/// What a player has spent of the day. Sealed moves count, so while they are being sealed the enemy
/// knows only `sealed`, `passed` and a troop's `moves_made`.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Today {
    /// Moves, or a Leader's maneuvers.
    pub moves_made: u32,
    pub last_maneuver: Option<Tactic>,
    pub gave_order: bool,
    pub passed: bool,
    /// The targets named.
    pub attacked: SeatSet,
    pub sealed: u32,
    pub gave_first_aid: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Exit {
    Died { killer: Option<SeatId> },
    Withdrew,
    Quit,
}

/// Whom a Defender is protecting.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ward {
    pub seat: SeatId,
    pub since: u32,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Army {
    /// The dead too.
    pub members: SeatSet,
    /// Always alive.
    pub leader: Option<SeatId>,
    /// The longest serving first.
    pub guards: Vec<Guard>,
    pub dismantled_by: Option<Team>,
    /// How many it had when the classes were being assigned.
    pub first_size: usize,
    /// When it last lost a player, by the clock.
    pub last_loss: u32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Guard {
    pub seat: SeatId,
    pub since: u32,
    /// Otherwise the slot was taken by Defending the Leader, and no Rally frees it.
    pub rallied: bool,
}

impl Army {
    pub fn guards_where(&self, keep: impl Fn(&Guard) -> bool) -> SeatSet {
        self.guards.iter().filter(|guard| keep(guard)).map(|guard| guard.seat).collect()
    }

    pub fn has_guard(&self, seat: SeatId) -> bool {
        self.guards.iter().any(|guard| guard.seat == seat)
    }
}

impl TeamWar {
    pub(super) fn before_start(rules: Rules, seats: usize) -> Self {
        let players = PerSeat::new(seats, Player::default());
        Self {
            rules,
            phase: Phase::Enlisting,
            day: 0,
            opener: None,
            first_today: None,
            living: players.seats(),
            players,
            armies: Default::default(),
            gone: SeatSet::EMPTY,
            exiles: SeatSet::EMPTY,
            undecided: SeatSet::EMPTY,
            clock: 0,
            plans: Vec::new(),
        }
    }

    /// Whether everybody has a class and bars, and the game has not ended.
    pub(super) fn is_under_way(&self) -> bool {
        matches!(self.phase, Phase::Muster | Phase::Dawn | Phase::Turn(_) | Phase::Dusk)
    }

    /// Whether moves are being sealed, to be carried out later.
    pub(super) fn is_sealing(&self) -> bool {
        self.rules.order == Order::Sealed && matches!(self.phase, Phase::Turn(_))
    }

    /// The Leaders, while the truce holds.
    pub(super) fn under_truce(&self) -> SeatSet {
        let holds = (1..=self.rules.truce).contains(&self.day);
        self.armies.iter().filter(|_| holds).filter_map(|army| army.leader).collect()
    }

    pub(super) fn teams(&self) -> impl Iterator<Item = Team> + Clone + use<> {
        Team::first(self.rules.teams)
    }

    pub(super) fn army(&self, team: Team) -> &Army {
        &self.armies[team.index()]
    }

    pub(super) fn army_of(&self, seat: SeatId) -> Option<&Army> {
        self.players[seat].team.map(|team| self.army(team))
    }

    pub(super) fn stands(&self, team: Team) -> bool {
        self.army(team).leader.is_some()
    }

    pub(super) fn leader_of(&self, seat: SeatId) -> Option<SeatId> {
        self.army_of(seat)?.leader
    }

    pub(super) fn leads(&self, seat: SeatId) -> bool {
        self.leader_of(seat) == Some(seat)
    }

    /// The living on a player's side, that player included.
    pub(super) fn friends(&self, seat: SeatId) -> SeatSet {
        self.army_of(seat).map_or(SeatSet::one(seat), |army| army.members) & self.living
    }

    pub(super) fn troops(&self, leader: SeatId) -> SeatSet {
        self.friends(leader).without(leader)
    }

    pub(super) fn enemies(&self, seat: SeatId) -> SeatSet {
        self.living - self.friends(seat)
    }

    pub(super) fn is(&self, seat: SeatId, class: Class) -> bool {
        self.players[seat].class == Some(class)
    }

    pub(super) fn of_class(&self, among: SeatSet, class: Class) -> SeatSet {
        among.filter(|seat| self.is(seat, class))
    }

    pub(super) fn starting_bars(&self, seat: SeatId) -> u32 {
        self.players[seat].class.map_or(0, |class| class.bars(self.rules.leader_bars))
    }

    pub(super) fn moves_left(&self, seat: SeatId) -> u32 {
        let player = &self.players[seat];
        player.class.map_or(0, Class::moves_a_day).saturating_sub(player.today.moves_made)
    }

    /// The Leaders with three guards.
    pub(super) fn fully_guarded(&self) -> SeatSet {
        let full = self.armies.iter().filter(|army| army.guards.len() >= FULL_GUARD);
        full.filter_map(|army| army.leader).collect()
    }

    /// The earliest of the Defenders who are protecting a player.
    pub(super) fn protector(&self, seat: SeatId) -> Option<SeatId> {
        let protecting = self.friends(seat).iter().filter_map(|defender| {
            let ward = self.players[defender].ward.filter(|ward| ward.seat == seat)?;
            Some((ward.since, defender))
        });
        protecting.min().map(|(_, defender)| defender)
    }

    /// A Medic who can still keep this teammate from dying today.
    pub(super) fn rescuer(&self, seat: SeatId) -> Option<SeatId> {
        let medics = self.of_class(self.friends(seat).without(seat), Class::Medic);
        medics.iter().find(|&medic| self.has_first_aid(medic))
    }

    pub(super) fn has_first_aid(&self, seat: SeatId) -> bool {
        let player = &self.players[seat];
        self.rules.first_aid
            && self.is(seat, Class::Medic)
            && player.bars > 0
            && !player.today.gave_first_aid
    }

    /// The team that an undecided survivor can still join.
    pub(super) fn open_to(&self, survivor: SeatId) -> Option<Team> {
        self.players[survivor].may_join.filter(|&team| self.stands(team))
    }
}
