//! Who may do what to whom. Prompts, checks and the bot all read it from here.

use super::event::Side;
use super::state::{Phase, TeamWar};
use super::terms::{AMBUSHERS, Class, FULL_GUARD, LEADER_SEALS, Skill, Tactic, Team};
use crate::{SeatId, SeatSet};

impl TeamWar {
    /// Whether the table waits on this living player.
    pub(super) fn owes(&self, seat: SeatId) -> bool {
        let player = &self.players[seat];
        match self.phase {
            Phase::Enlisting => !player.today.passed && self.leader_of(seat).is_none(),
            Phase::Assigning => self.leads(seat) && !self.unassigned(seat).is_empty(),
            _ if !self.is_under_way() => false,
            _ => self.undecided.contains(seat) || (self.has_turn(seat) && self.can_act(seat)),
        }
    }

    pub(super) fn unplaced(&self) -> SeatSet {
        self.living.filter(|seat| self.players[seat].team.is_none())
    }

    pub(super) fn unassigned(&self, leader: SeatId) -> SeatSet {
        self.troops(leader).filter(|troop| self.players[troop].class.is_none())
    }

    /// The most players that may pick one team.
    pub(super) fn even_share(&self) -> usize {
        self.living.len().div_ceil(self.rules.teams.into()).max(2)
    }

    /// Whether one more may pick this team, and still leave two players for every other.
    pub(super) fn has_room(&self, team: Team) -> bool {
        let size = |team| self.army(team).members.len();
        let needed: usize = self.teams().map(|team| 2_usize.saturating_sub(size(team))).sum();
        size(team) < 2 || (size(team) < self.even_share() && self.unplaced().len() > needed)
    }

    pub(super) fn players_of(&self, side: Side) -> SeatSet {
        self.living
            & match side {
                Side::Team(team) => self.army(team).members,
                Side::Exiles => self.exiles,
                Side::Everybody => self.living - self.undecided,
            }
    }

    pub(super) fn has_turn(&self, seat: SeatId) -> bool {
        match self.phase {
            Phase::Muster => self.players_of(Side::Everybody).contains(seat),
            Phase::Turn(side) => self.players_of(side).contains(seat),
            _ => false,
        }
    }

    /// Whether, given the turn, the player could do anything but pass.
    pub(super) fn can_act(&self, seat: SeatId) -> bool {
        let today = self.players[seat].today;
        if today.passed {
            false
        } else if self.leads(seat) && self.is_sealing() {
            // This is public, so it cannot depend on which of the three a Leader has sealed.
            let can_call = Tactic::ALL.iter().any(|&tactic| self.lack(seat, tactic).is_none());
            today.sealed < LEADER_SEALS && (can_call || !self.unmoved(seat).is_empty())
        } else if self.leads(seat) {
            self.tactics(seat).next().is_some() || !self.orderable(seat).is_empty()
        } else {
            self.skills(seat).next().is_some()
        }
    }

    /// The moves that a troop can make now.
    pub(super) fn skills(&self, troop: SeatId) -> impl Iterator<Item = Skill> {
        let class = self.players[troop].class.filter(|_| self.moves_left(troop) > 0);
        class.map_or(&[][..], Class::skills).iter().copied().filter(move |&skill| {
            (self.phase != Phase::Muster || skill.suits_muster())
                && !self.targets(troop, skill).is_empty()
        })
    }

    /// Why a troop who has a move left cannot make this one of their class's.
    pub(super) fn hindrance(&self, troop: SeatId, skill: Skill) -> Option<&'static str> {
        let player = &self.players[troop];
        Some(match (skill, player.aim) {
            _ if self.phase == Phase::Muster && !skill.suits_muster() => MUSTER_ONLY,
            _ if !self.targets(troop, skill).is_empty() => return None,
            (Skill::Fire, _) if player.shells == 0 => "You have no shells left.",
            (Skill::Fire, None) => "A Tank must Aim before it can Fire.",
            (Skill::Fire, Some(aim)) if self.under_truce().contains(aim) => {
                "Your Aim is on a Leader, and the truce still holds."
            }
            (Skill::Fire, _) => "Your Aim is on a Leader with three guards, who is safe from Fire.",
            (Skill::Tweak, _) => "Your side has no Tank.",
            (Skill::Defend, _) => "There is nobody whom you can Defend.",
            _ => ONLY_LEADERS,
        })
    }

    /// Those on whom a troop may use a move.
    pub(super) fn targets(&self, troop: SeatId, skill: Skill) -> SeatSet {
        let player = &self.players[troop];
        match skill {
            Skill::Attack | Skill::Special | Skill::LongRange | Skill::PointBlank => {
                let enemies = self.enemies(troop) - self.under_truce();
                let fresh = enemies - player.today.attacked;
                if fresh.is_empty() { enemies } else { fresh }
            }
            Skill::Aim => self.enemies(troop),
            Skill::Fire => {
                let aim = player.aim.filter(|_| player.shells > 0);
                aim.map_or(SeatSet::EMPTY, SeatSet::one) - self.fully_guarded() - self.under_truce()
            }
            Skill::Defend => {
                let others = self.friends(troop).without(troop);
                let has_slot = self.army_of(troop).is_some_and(|army| army.has_guard(troop));
                if has_slot { others } else { others - self.fully_guarded() }
            }
            Skill::Heal => self.friends(troop),
            Skill::Tweak => self.of_class(self.friends(troop), Class::Tank),
        }
    }

    /// How many players a Long-Range Shot names.
    pub(super) fn long_range_count(&self, shooter: SeatId) -> usize {
        self.targets(shooter, Skill::LongRange).len().min(2)
    }

    /// The troops to whom a Leader can give an Order now.
    pub(super) fn orderable(&self, leader: SeatId) -> SeatSet {
        if self.phase == Phase::Muster || self.players[leader].today.gave_order {
            return SeatSet::EMPTY;
        }
        self.unmoved(leader)
    }

    /// Why a Leader can give no Order now.
    pub(super) fn order_obstacle(&self, leader: SeatId) -> Option<&'static str> {
        if self.phase == Phase::Muster {
            Some(MUSTER_ONLY)
        } else if self.players[leader].today.gave_order {
            Some("You have given today's Order.")
        } else {
            self.unmoved(leader).is_empty().then_some("Every troop has already moved today.")
        }
    }

    fn unmoved(&self, leader: SeatId) -> SeatSet {
        self.troops(leader).filter(|troop| self.players[troop].today.moves_made == 0)
    }

    /// The maneuvers that a Leader can call now.
    pub(super) fn tactics(&self, leader: SeatId) -> impl Iterator<Item = Tactic> {
        Tactic::ALL.into_iter().filter(move |&tactic| self.obstacle(leader, tactic).is_none())
    }

    /// Why a Leader cannot call a maneuver now, whomever they name.
    pub(super) fn obstacle(&self, leader: SeatId, tactic: Tactic) -> Option<&'static str> {
        let is_repeat = self.players[leader].today.last_maneuver == Some(tactic);
        if self.phase == Phase::Muster && !tactic.suits_muster() {
            Some(MUSTER_ONLY)
        } else if self.moves_left(leader) == 0 {
            Some("You have called both of today's maneuvers.")
        } else if is_repeat && tactic.attacks() && !self.rules.repeat_maneuvers {
            Some("You have called that today. A maneuver that attacks comes once a day.")
        } else {
            self.lack(leader, tactic)
        }
    }

    /// What is missing on the field for a maneuver.
    fn lack(&self, leader: SeatId, tactic: Tactic) -> Option<&'static str> {
        let count = |class| self.own(leader, class).len();
        Some(match tactic {
            Tactic::Rally if self.rally_slots(leader) == 0 => {
                "Defenders hold all three of your guard slots."
            }
            Tactic::Rally if self.rallyable(leader).is_empty() => {
                "You have no troop left to rally. Tanks cannot guard."
            }
            Tactic::BackToBack if self.unpaired(leader).len() < 2 => {
                "Back-to-back needs two Attackers who are not yet paired."
            }
            Tactic::DefenderSwap if count(Class::Defender) < 2 => {
                "A Defender Swap needs two Defenders."
            }
            Tactic::DefenderSwap if self.protecting(leader).is_empty() => {
                "A Defender Swap needs a Defender who is protecting somebody."
            }
            Tactic::DriveBy if count(Class::Shooter) == 0 || count(Class::Tank) == 0 => {
                "A Drive-by needs a Shooter and a Tank."
            }
            Tactic::CannonBall if count(Class::Defender) == 0 || count(Class::Tank) == 0 => {
                "A Cannon Ball needs a Tank and a Defender."
            }
            Tactic::DriveBy | Tactic::CannonBall if self.in_the_open(leader).is_empty() => {
                ONLY_LEADERS
            }
            Tactic::Ambush if count(Class::Attacker) < AMBUSHERS => {
                "An Ambush needs three Attackers."
            }
            Tactic::Ambush if self.enemy_tanks(leader).is_empty() => {
                "There is no enemy Tank to ambush."
            }
            _ => return None,
        })
    }

    /// A Leader's living troops of one class.
    pub(super) fn own(&self, leader: SeatId, class: Class) -> SeatSet {
        self.of_class(self.troops(leader), class)
    }

    /// The guards who took their slots by Defending the Leader.
    fn posted(&self, leader: SeatId) -> SeatSet {
        self.army_of(leader).map_or(SeatSet::EMPTY, |army| army.guards_where(|g| !g.rallied))
    }

    pub(super) fn rallied(&self, leader: SeatId) -> SeatSet {
        self.army_of(leader).map_or(SeatSet::EMPTY, |army| army.guards_where(|g| g.rallied))
    }

    pub(super) fn rally_slots(&self, leader: SeatId) -> usize {
        FULL_GUARD.saturating_sub(self.posted(leader).len())
    }

    pub(super) fn rallyable(&self, leader: SeatId) -> SeatSet {
        self.troops(leader) - self.own(leader, Class::Tank) - self.posted(leader)
    }

    /// Whether a Rally would bring a Leader up to three guards.
    pub(super) fn can_complete_guard(&self, leader: SeatId) -> bool {
        !self.fully_guarded().contains(leader)
            && self.rallyable(leader).len() >= self.rally_slots(leader)
    }

    pub(super) fn unpaired(&self, leader: SeatId) -> SeatSet {
        self.own(leader, Class::Attacker).filter(|seat| self.players[seat].partner.is_none())
    }

    pub(super) fn protecting(&self, leader: SeatId) -> SeatSet {
        self.troops(leader).filter(|seat| self.players[seat].ward.is_some())
    }

    pub(super) fn enemy_tanks(&self, leader: SeatId) -> SeatSet {
        self.of_class(self.enemies(leader), Class::Tank)
    }

    /// Those whom a Drive-by or a Cannon Ball can reach.
    pub(super) fn in_the_open(&self, leader: SeatId) -> SeatSet {
        self.enemies(leader) - self.fully_guarded() - self.under_truce()
    }
}

const ONLY_LEADERS: &str = "The only enemies left are Leaders, and the truce still holds.";
pub const MUSTER_ONLY: &str = "The muster allows only Rally, Defend, Back-to-back and Aim.";
