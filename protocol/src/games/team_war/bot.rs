//! The bot. It weighs each move by its public effects, and never reads a secret trait.

use std::cmp::Reverse;

use super::blow::{Blow, Course};
use super::event::{Deed, Maneuver};
use super::state::{Army, Phase, TeamWar};
use super::terms::{AMBUSHERS, CHAOS, Class, FULL_GUARD, LAUNCH, Skill, Tactic};
use crate::game::{Arg, Bot, Move, SeatId, SeatSet};

/// A team gets these first: a shield for the Leader, then what the strongest moves need.
const CORE: [Class; 4] = [Class::Defender, Class::Attacker, Class::Tank, Class::Shooter];
/// The rest are drawn from these.
const RESERVES: [Class; 8] = {
    use Class::{Attacker, Defender, Medic, Shooter, Tank};
    [Attacker, Attacker, Attacker, Defender, Defender, Shooter, Tank, Medic]
};

// What things are worth, where a bar off an ordinary enemy is 10.
const BAR: i64 = 10;
const SHIELD_BAR: i64 = 25;
const LEADER_BAR: i64 = 80;
const KILL: i64 = 50;
const LEADER_KILL: i64 = 10_000;
const OWN_SAFETY: i64 = 1000;

/// A move and its worth.
type Idea = (i64, Move);

impl TeamWar {
    pub(super) fn bot_move(&self, seat: SeatId, bot: &mut Bot) -> Option<Move> {
        match self.phase {
            Phase::Enlisting => (!bot.people_are_deciding()).then(|| self.bot_enlists(seat)),
            Phase::Assigning => self.bot_assigns(seat, bot),
            _ if self.undecided.contains(seat) => Some(match self.open_to(seat) {
                Some(team) => Move::new("join").word(team.word()),
                None => Move::new("exile"),
            }),
            _ if self.leads(seat) => Some(best(self.leader_ideas(seat, bot), bot)),
            _ => Some(best(self.troop_ideas(seat), bot)),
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
        let missing = CORE.into_iter().find(|&class| self.own(leader, class).is_empty());
        let class = missing.or_else(|| bot.pick(RESERVES))?;
        Some(Move::new("assign").seat(troop).word(class.word()))
    }

    fn troop_ideas(&self, troop: SeatId) -> Vec<Idea> {
        let deeds = self
            .skills(troop)
            .flat_map(|skill| self.deeds(troop, skill).into_iter().map(move |deed| (skill, deed)));
        let idea = |(skill, deed): (Skill, Deed)| {
            (self.worth_of_deed(troop, deed), Move { args: args(deed), ..Move::new(skill.verb()) })
        };
        deeds.map(idea).collect()
    }

    fn deeds(&self, troop: SeatId, skill: Skill) -> Vec<Deed> {
        let targets = self.targets(troop, skill);
        let each = |deed: fn(SeatId) -> Deed| targets.iter().map(deed).collect();
        match skill {
            Skill::Attack => each(Deed::Attack),
            Skill::Special => each(Deed::Special),
            Skill::Defend => each(Deed::Defend),
            Skill::PointBlank => each(Deed::PointBlank),
            Skill::Aim => each(Deed::Aim),
            Skill::Fire => each(Deed::Fire),
            Skill::Heal => each(Deed::Heal),
            Skill::Tweak => each(Deed::TweakShells),
            Skill::LongRange => {
                let mut ranked = targets.to_vec();
                let alone = |target| self.worth_of_deed(troop, Deed::LongRange(target, None));
                ranked.sort_by_cached_key(|&target| Reverse(alone(target)));
                let shot =
                    ranked.first().map(|&best| Deed::LongRange(best, ranked.get(1).copied()));
                shot.into_iter().collect()
            }
        }
    }

    fn worth_of_deed(&self, troop: SeatId, deed: Deed) -> i64 {
        let player = &self.players[troop];
        let blow = player.class.and_then(|class| deed.blow(troop, class));
        let damage = blow.map_or(0, |blow| self.worth_of_blow(&blow));
        match deed {
            Deed::Special(_) if !player.exposed => damage - 12,
            Deed::PointBlank(_) => damage - 5,
            Deed::Defend(ward) if self.leads(ward) => {
                let is_there = player.ward.is_some_and(|own| own.seat == ward);
                if is_there { 0 } else { OWN_SAFETY }
            }
            // Aiming takes a day, so it is worth well under the shot that follows.
            Deed::Aim(target) if player.aim != Some(target) && player.shells > 0 => {
                let immune = self.fully_guarded().contains(target);
                let has_aimed = self.phase == Phase::Muster && player.aim.is_some();
                if immune || has_aimed {
                    0
                } else {
                    self.worth_of_deed(troop, Deed::Fire(target)) / 3
                }
            }
            Deed::Heal(patient) if self.leads(patient) => 40,
            Deed::Heal(patient) => 25 - i64::from(self.players[patient].bars.min(20)),
            Deed::TweakShells(tank) if self.players[tank].shells == 0 => 45,
            _ => damage,
        }
    }

    fn worth_of_blow(&self, blow: &Blow) -> i64 {
        let at = |target| match self.course(blow, target) {
            Course::Warded { .. } => -BAR,
            course => {
                let hits =
                    self.shares(blow, target, &course).into_iter().map(|s| self.hit(blow, s));
                hits.map(|hit| self.worth_of_damage(hit.taker, hit.damage)).sum()
            }
        };
        blow.targets.iter().map(at).sum()
    }

    /// What it is worth to a player's enemies that they lose these bars.
    fn worth_of_damage(&self, seat: SeatId, damage: u32) -> i64 {
        let (player, leader) = (&self.players[seat], self.leader_of(seat));
        let (bar, kill) = match leader {
            Some(leader) if leader == seat => (LEADER_BAR, LEADER_KILL),
            Some(leader) if self.shields(seat, leader) => (SHIELD_BAR, 3 * KILL),
            None if !self.rules.exiles_can_win => (BAR / 2, KILL / 2),
            _ => (BAR, KILL),
        };
        bar * i64::from(damage.min(player.bars)) + if damage >= player.bars { kill } else { 0 }
    }

    fn shields(&self, troop: SeatId, leader: SeatId) -> bool {
        let in_full_guard = |army: &Army| army.guards.len() >= FULL_GUARD && army.has_guard(troop);
        self.players[troop].ward.is_some_and(|ward| ward.seat == leader)
            || self.army_of(leader).is_some_and(in_full_guard)
    }

    fn leader_ideas(&self, leader: SeatId, bot: &Bot) -> Vec<Idea> {
        let mut ideas: Vec<Idea> =
            self.tactics(leader).flat_map(|tactic| self.maneuver_ideas(leader, tactic)).collect();
        // An Order would take a person's move from them. It is for troops who are away.
        if ideas.iter().all(|(worth, _)| *worth <= 0) && !bot.people_are_deciding() {
            for troop in self.orderable(leader) {
                ideas.extend(self.troop_ideas(troop).into_iter().map(|(worth, words)| {
                    let order = Move::new("order").seat(troop).word(&words.verb);
                    (worth, words.args.into_iter().fold(order, Move::with))
                }));
            }
        }
        ideas
    }

    fn maneuver_ideas(&self, leader: SeatId, tactic: Tactic) -> Vec<Idea> {
        let words =
            |seats: &[SeatId]| seats.iter().copied().fold(Move::new(tactic.verb()), Move::seat);
        let worth =
            |maneuver| self.maneuver_blow(leader, &maneuver).map_or(0, |b| self.worth_of_blow(&b));
        match tactic {
            Tactic::Rally => {
                let guards = self.toughest(self.rallyable(leader), self.rally_slots(leader));
                let completes = guards.len() == self.rally_slots(leader)
                    && !self.fully_guarded().contains(leader);
                vec![(if completes { OWN_SAFETY } else { 0 }, words(&guards))]
            }
            Tactic::BackToBack => {
                // A pair breaks when either moves, so only those who are done will hold.
                let is_done = |seat| self.phase == Phase::Muster || self.moves_left(seat) == 0;
                let pair = self.toughest(self.unpaired(leader).filter(is_done), 2);
                vec![(if pair.len() == 2 { 2 * BAR } else { 0 }, words(&pair))]
            }
            Tactic::DefenderSwap => Vec::new(),
            Tactic::DriveBy => vec![(worth(Maneuver::DriveBy), words(&[]))],
            Tactic::CannonBall => {
                let price = |defender| self.worth_of_damage(defender, LAUNCH);
                let cheapest = self.own(leader, Class::Defender).iter().min_by_key(|&d| price(d));
                let Some(defender) = cheapest else { return Vec::new() };
                let launch = |target| {
                    let gain = worth(Maneuver::CannonBall { defender, target });
                    (gain - price(defender), words(&[defender, target]))
                };
                self.in_the_open(leader).iter().map(launch).collect()
            }
            Tactic::Ambush => {
                let attackers = self.toughest(self.own(leader, Class::Attacker), AMBUSHERS);
                let risks = attackers.iter().map(|&seat| self.worth_of_damage(seat, CHAOS));
                let price = risks.sum::<i64>() / AMBUSHERS as i64;
                let ambush = |tank| {
                    let gain = worth(Maneuver::Ambush { attackers: attackers.clone(), tank });
                    (gain - price, words(&attackers).seat(tank))
                };
                self.enemy_tanks(leader).iter().map(ambush).collect()
            }
        }
    }

    fn toughest(&self, among: SeatSet, most: usize) -> Vec<SeatId> {
        let mut seats = among.to_vec();
        seats.sort_by_key(|&seat| Reverse(self.players[seat].bars));
        seats.truncate(most);
        seats
    }
}

/// One of the best ideas, or a pass if none is worth anything.
fn best(ideas: Vec<Idea>, bot: &mut Bot) -> Move {
    let top = ideas.iter().map(|(worth, _)| *worth).max().filter(|&top| top > 0);
    let tied = ideas.into_iter().filter(|(worth, _)| Some(*worth) == top);
    bot.pick(tied).map_or_else(|| Move::new("pass"), |(_, words)| words)
}

fn args(deed: Deed) -> Vec<Arg> {
    match deed {
        Deed::Fire(_) => Vec::new(),
        Deed::Defend(seat) | Deed::Aim(seat) | Deed::Heal(seat) => vec![Arg::Seat(seat)],
        Deed::TweakBars(tank) => vec![Arg::Seat(tank), Arg::Word("bars".into())],
        Deed::TweakShells(tank) => vec![Arg::Seat(tank), Arg::Word("shells".into())],
        attack => attack.attacked().iter().map(Arg::Seat).collect(),
    }
}
