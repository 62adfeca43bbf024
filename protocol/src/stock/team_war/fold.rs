//! How each event changes the state.

use super::event::{Choice, Deed, Drawback, Event, Hit, Maneuver, Plan};
use super::state::{Army, Exit, Guard, Phase, TeamWar, Today, Ward};
use super::terms::{Class, SHELLS, Team};
use crate::SeatId;

impl TeamWar {
    pub(super) fn apply(&mut self, event: &Event) {
        match *event {
            Event::EnlistingBegan { .. }
            | Event::Warded { .. }
            | Event::TruceBegan { .. }
            | Event::TruceEnded
            | Event::StruckInFalling { .. }
            | Event::Foiled { .. } => {}
            Event::Enlisted { seat, team, .. } => {
                self.enlist(seat, team);
                self.players[seat].first_team = Some(team);
            }
            Event::TookLead { seat, team, .. } => {
                self.army_mut(team).leader = Some(seat);
                self.give_class(seat, Class::Leader);
            }
            Event::AssigningBegan => {
                self.armies.iter_mut().for_each(|army| army.first_size = army.members.len());
                self.begin(Phase::Assigning);
            }
            Event::Assigned { troop, class, .. } => self.give_class(troop, class),
            Event::TraitDealt { troop, secret } => self.players[troop].secret = secret,
            Event::MusterBegan => self.begin(Phase::Muster),
            Event::DayBegan { day, first } => {
                (self.day, self.first_today, self.opener) = (day, first, self.opener.or(first));
                self.begin(Phase::Dawn);
            }
            Event::TurnBegan { side } => self.phase = Phase::Turn(side),
            Event::Passed { seat, .. } | Event::Ready { seat } => {
                self.players[seat].today.passed = true
            }
            Event::Sealed { seat } => {
                let sealed = &mut self.players[seat].today.sealed;
                *sealed = sealed.saturating_add(1);
                if !self.leads(seat) {
                    self.spend_move(seat);
                }
            }
            Event::Planned { seat, ref plan } => self.note_plan(seat, plan),
            Event::Revealed { first } => {
                self.opener = self.opener.or(first);
                self.begin(Phase::Dusk);
            }
            Event::Saved { seat, medic } => {
                self.players[seat].bars = 1;
                self.players[medic].today.gave_first_aid = true;
            }
            Event::Moved { troop, deed, ordered_by, .. } => {
                self.make_move(troop, deed);
                if let Some(leader) = ordered_by {
                    self.players[leader].today.gave_order = true;
                }
            }
            Event::Maneuvered { leader, ref maneuver } => self.form_up(leader, maneuver),
            Event::Hit(hit) => self.take(hit),
            Event::Lost { seat, left: bars, .. }
            | Event::Gained { seat, now: bars, .. }
            | Event::Reinforced { seat, now: bars, .. }
            | Event::Ruled { seat, now: bars, .. } => self.players[seat].bars = bars,
            Event::ShellsCounted { tank, shells } => self.players[tank].shells = shells,
            Event::Unlocked { seat, secret } => self.players[seat].unlocked = Some(secret),
            Event::Died { seat, killer } => self.take_off_the_field(seat, Exit::Died { killer }),
            Event::Dismantled { team, by } => {
                self.army_mut(team).dismantled_by = by;
                let now = self.tick();
                for seat in self.army(team).members {
                    self.leave_formations(seat);
                    self.drop_plans(seat);
                    self.players[seat].beaten_at = now;
                }
            }
            Event::Scattered { ref survivors, may_join, .. } => {
                for &seat in survivors {
                    self.discharge(seat);
                    self.undecided.insert(seat);
                    self.players[seat].may_join = may_join;
                }
            }
            Event::Chose { seat, choice } => {
                self.undecided.remove(seat);
                match choice {
                    Choice::Exile => self.exiles.insert(seat),
                    Choice::Join(team) => self.enlist(seat, team),
                    Choice::Withdraw => self.depart(seat, Exit::Withdrew),
                }
            }
            Event::Succeeded { team, heir, bars } => self.succeed(team, heir, bars),
            Event::Quit { seat } => self.depart(seat, Exit::Quit),
            Event::Ended { .. } => self.phase = Phase::Over,
        }
    }

    fn army_mut(&mut self, team: Team) -> &mut Army {
        &mut self.armies[team.index()]
    }

    fn army_of_mut(&mut self, seat: SeatId) -> Option<&mut Army> {
        self.players[seat].team.map(|team| self.army_mut(team))
    }

    fn tick(&mut self) -> u32 {
        self.clock = self.clock.saturating_add(1);
        self.clock
    }

    /// Nothing is banked.
    fn begin(&mut self, phase: Phase) {
        self.phase = phase;
        self.plans.clear();
        self.players.values_mut().for_each(|player| player.today = Today::default());
    }

    fn note_plan(&mut self, seat: SeatId, plan: &Plan) {
        let today = &mut self.players[seat].today;
        match plan {
            Plan::Deed(deed) => today.attacked = today.attacked | deed.attacked(),
            Plan::Maneuver(maneuver) => self.spend_maneuver(seat, maneuver),
            Plan::Order { .. } => today.gave_order = true,
        }
        self.plans.push((seat, plan.clone()));
    }

    /// Sealed moves were meant for a post that the player no longer holds, so they start again.
    fn drop_plans(&mut self, seat: SeatId) {
        if self.is_sealing() {
            self.plans.retain(|(by, _)| *by != seat);
            self.players[seat].today = Today::default();
        }
    }

    fn enlist(&mut self, seat: SeatId, team: Team) {
        self.players[seat].team = Some(team);
        self.army_mut(team).members.insert(seat);
        let members = self.army(team).members;
        for member in members {
            self.players[member].aim.take_if(|target| members.contains(*target));
        }
    }

    fn discharge(&mut self, seat: SeatId) {
        if let Some(team) = self.players[seat].team.take() {
            self.army_mut(team).members.remove(seat);
        }
    }

    fn give_class(&mut self, seat: SeatId, class: Class) {
        let player = &mut self.players[seat];
        player.class = Some(class);
        player.bars = class.bars(self.rules.leader_bars);
        player.shells = if class == Class::Tank { SHELLS } else { 0 };
    }

    fn spend_move(&mut self, seat: SeatId) {
        let made = &mut self.players[seat].today.moves_made;
        *made = made.saturating_add(1);
    }

    fn spend_maneuver(&mut self, leader: SeatId, maneuver: &Maneuver) {
        self.spend_move(leader);
        self.players[leader].today.last_maneuver = Some(maneuver.tactic());
    }

    fn make_move(&mut self, troop: SeatId, deed: Deed) {
        self.spend_move(troop);
        self.unpair(troop);
        let leader = self.leader_of(troop);
        let player = &mut self.players[troop];
        player.ward.take_if(|ward| Some(ward.seat) != leader);
        player.today.attacked = player.today.attacked | deed.attacked();
        match deed {
            Deed::Special(_) => player.exposed = true,
            Deed::PointBlank(target) => player.marks.insert(target),
            Deed::Aim(target) => player.aim = Some(target),
            Deed::Defend(ward) => self.defend(troop, ward),
            _ => {}
        }
    }

    fn defend(&mut self, defender: SeatId, seat: SeatId) {
        let since = self.tick();
        let unbroken = self.players[defender].ward.filter(|ward| ward.seat == seat);
        self.players[defender].ward = unbroken.or(Some(Ward { seat, since }));
        let Some(army) = self.army_of_mut(defender).filter(|army| army.leader == Some(seat)) else {
            return;
        };
        match army.guards.iter_mut().find(|guard| guard.seat == defender) {
            Some(guard) => guard.rallied = false,
            None => army.guards.push(Guard { seat: defender, since, rallied: false }),
        }
    }

    fn form_up(&mut self, leader: SeatId, maneuver: &Maneuver) {
        self.spend_maneuver(leader, maneuver);
        match *maneuver {
            Maneuver::Rally(ref troops) => self.rally(leader, troops),
            Maneuver::BackToBack(one, other) => {
                self.players[one].partner = Some(other);
                self.players[other].partner = Some(one);
            }
            Maneuver::DefenderSwap(one, other) => self.swap(one, other),
            Maneuver::DriveBy | Maneuver::CannonBall { .. } | Maneuver::Ambush { .. } => {}
        }
    }

    fn rally(&mut self, leader: SeatId, troops: &[SeatId]) {
        let since = self.tick();
        let Some(army) = self.army_of_mut(leader) else { return };
        army.guards.retain(|guard| !guard.rallied || troops.contains(&guard.seat));
        for &seat in troops {
            if !army.has_guard(seat) {
                army.guards.push(Guard { seat, since, rallied: true });
            }
        }
    }

    fn swap(&mut self, one: SeatId, other: SeatId) {
        let swapped = |seat| match seat {
            _ if seat == one => other,
            _ if seat == other => one,
            _ => seat,
        };
        // Swapping the ward too keeps a Defender from protecting themselves.
        let handed_over = |ward: Ward| Ward { seat: swapped(ward.seat), ..ward };
        let wards = [other, one].map(|defender| self.players[defender].ward.map(handed_over));
        (self.players[one].ward, self.players[other].ward) = (wards[0], wards[1]);
        for guard in self.army_of_mut(one).into_iter().flat_map(|army| &mut army.guards) {
            guard.seat = swapped(guard.seat);
        }
    }

    fn take(&mut self, hit: Hit) {
        let taker = &mut self.players[hit.taker];
        taker.bars = hit.left;
        match hit.doubled {
            Some(Drawback::Special) => taker.exposed = false,
            Some(Drawback::PointBlank) => taker.marks.remove(hit.by),
            None => {}
        }
    }

    fn unpair(&mut self, seat: SeatId) {
        if let Some(partner) = self.players[seat].partner.take() {
            self.players[partner].partner = None;
        }
    }

    /// Ends the player's pair, guard duty and Defend, and every Defend on them.
    fn leave_formations(&mut self, seat: SeatId) {
        self.unpair(seat);
        self.players[seat].ward = None;
        for player in self.players.values_mut() {
            player.ward.take_if(|ward| ward.seat == seat);
        }
        if let Some(army) = self.army_of_mut(seat) {
            army.guards.retain(|guard| guard.seat != seat);
        }
    }

    fn take_off_the_field(&mut self, seat: SeatId, exit: Exit) {
        if self.living.contains(seat) {
            let now = self.tick();
            match self.players[seat].team {
                Some(team) => self.army_mut(team).last_loss = now,
                None if self.exiles.contains(seat) => self.players[seat].beaten_at = now,
                None => {}
            }
        }
        self.players[seat].exit.get_or_insert((exit, self.day));
        self.drop_plans(seat);
        self.leave_formations(seat);
        self.living.remove(seat);
        self.undecided.remove(seat);
        for player in self.players.values_mut() {
            player.aim.take_if(|target| *target == seat);
            player.marks.remove(seat);
        }
        if let Some(army) = self.army_of_mut(seat) {
            army.leader.take_if(|leader| *leader == seat);
        }
    }

    fn depart(&mut self, seat: SeatId, exit: Exit) {
        self.take_off_the_field(seat, exit);
        self.gone.insert(seat);
        if self.phase == Phase::Enlisting {
            self.discharge(seat);
        }
    }

    /// The heir takes over the old Leader's guards, Defenders and what is left of their day.
    fn succeed(&mut self, team: Team, heir: SeatId, bars: u32) {
        self.leave_formations(heir);
        let Some(old) = self.army_mut(team).leader.replace(heir) else { return };
        for ward in self.players.values_mut().filter_map(|player| player.ward.as_mut()) {
            if ward.seat == old {
                ward.seat = heir;
            }
        }
        self.give_class(heir, Class::Leader);
        let today = self.players[old].today;
        let player = &mut self.players[heir];
        (player.bars, player.aim, player.today) = (bars, None, today);
        self.drop_plans(heir);
    }
}
