//! What each player is offered.

use super::state::{Phase, TeamWar};
use super::terms::{AMBUSHERS, Class, RULING, Skill, Tactic, Team};
use crate::game::{Names, Prompt, SeatId, Verb, count};
use crate::limits;

impl TeamWar {
    pub(super) fn question(&self, seat: SeatId, names: &Names) -> Option<Prompt> {
        let prompt = match self.phase {
            _ if !self.living.contains(seat) => return None,
            Phase::Enlisting => self.enlisting_question(seat),
            Phase::Assigning if self.leads(seat) => self.assigning_question(seat, names),
            _ if !self.owes(seat) => return None,
            _ if self.undecided.contains(seat) => self.survivor_question(seat),
            _ if self.leads(seat) => self.leader_question(seat, names),
            _ => self.troop_question(seat, names),
        };
        (!prompt.verbs.is_empty()).then_some(prompt)
    }

    pub(super) fn host_question(&self) -> Option<Prompt> {
        let health = Verb::new("health", "Give a player bars, or take some away. It can kill.")
            .seat("player", self.living)
            .number("change", -RULING..=RULING)
            .text("reason");
        self.is_under_way().then(|| Prompt::new("You may make a ruling.", [health], ""))
    }

    fn enlisting_question(&self, seat: SeatId) -> Prompt {
        let (question, mut verbs, default) = match self.players[seat].team {
            Some(team) => {
                let lead = Verb::new("lead", format!("Become the Leader of {team}."));
                let verbs = if self.stands(team) { Vec::new() } else { vec![lead] };
                (format!("{team} has no Leader yet. Will you lead?"), verbs, "pass")
            }
            None => {
                let open: Vec<Team> = self.teams().filter(|&team| self.has_room(team)).collect();
                let unled = open.iter().filter(|&&team| !self.stands(team));
                let verbs = vec![
                    Verb::new("join", "Join a team.").word("team", open.iter().map(|t| t.word())),
                    Verb::new("lead", "Join a team as its Leader. The first to claim it gets it.")
                        .word("team", unled.map(|team| team.word())),
                ];
                ("Pick a team, or claim Leader of one.".into(), verbs, "a random team")
            }
        };
        if !self.owes(seat) {
            return Prompt::new(question, verbs, "");
        }
        verbs.push(Verb::new("pass", "Leave it to the others, or else to the dice."));
        Prompt::new(question, verbs, default)
    }

    fn assigning_question(&self, leader: SeatId, names: &Names) -> Prompt {
        let (troops, open) = (self.troops(leader), self.unassigned(leader));
        // Those still without a class come first, so that clients show them first.
        let listed = || open.iter().chain(troops - open);
        let classes = Class::TROOPS.map(Class::word);
        let one = Verb::new("assign", "Give a troop a class.");
        let several = Verb::new("assign", "Give several troops the same class.");
        let mut verbs = vec![
            one.seat("troop", listed()).word("class", classes),
            several.word("class", classes).seats("troop", listed(), 1..=limits::MOVE_ARGS - 1),
        ];
        if open.is_empty() {
            return Prompt::new("You can change classes until every team is ready.", verbs, "");
        }
        verbs.push(Verb::new("deal", "Let the dice choose the remaining classes."));
        Prompt::new(format!("Assign a class to {}.", names.list(open)), verbs, "deal")
    }

    fn survivor_question(&self, seat: SeatId) -> Prompt {
        let exile = if self.rules.exiles_can_win {
            "Fight on alone, as a team of one."
        } else {
            "Fight on alone. An exile cannot win."
        };
        let verbs = [
            Verb::new("join", "Join the team that killed your Leader.")
                .word("team", self.open_to(seat).map(Team::word)),
            Verb::new("exile", exile),
            Verb::new("withdraw", "Leave the game, and stay to watch."),
        ];
        Prompt::new("Your team is dismantled. What do you do?", verbs, "exile")
    }

    fn troop_question(&self, troop: SeatId, names: &Names) -> Prompt {
        let verbs = self.skills(troop).map(|skill| {
            let verb = Verb::new(skill.verb(), self.skill_help(troop, skill, names));
            self.with_targets(verb, troop, skill)
        });
        let left = count(self.moves_left(troop), "move");
        Prompt::new(self.in_turn(&left), verbs.chain([pass()]), "pass")
    }

    fn leader_question(&self, leader: SeatId, names: &Names) -> Prompt {
        let mut verbs: Vec<Verb> =
            self.tactics(leader).flat_map(|tactic| self.forms(leader, tactic)).collect();
        for troop in self.orderable(leader) {
            verbs.extend(self.skills(troop).map(|skill| {
                let help = format!("Move for a troop. {}", self.skill_help(troop, skill, names));
                let order = Verb::new("order", help).seat("troop", [troop]);
                self.with_targets(order.word("move", [skill.verb()]), troop, skill)
            }));
        }
        verbs.push(pass());
        let default = if self.rallies_by_default(leader) { "rally random troops" } else { "pass" };
        Prompt::new(self.in_turn(&self.leader_moves(leader)), verbs, default)
    }

    /// Such as "2 maneuvers and an Order".
    pub(super) fn leader_moves(&self, leader: SeatId) -> String {
        let maneuvers = count(self.moves_left(leader), "maneuver");
        match (self.moves_left(leader), self.orderable(leader).is_empty()) {
            (_, true) => maneuvers,
            (0, false) => "an Order".into(),
            (_, false) => format!("{maneuvers} and an Order"),
        }
    }

    fn in_turn(&self, left: &str) -> String {
        match self.phase {
            Phase::Muster => format!("Form up before day 1. You have {left} left."),
            _ => format!("Day {}: you have {left} left.", self.day),
        }
    }

    fn with_targets(&self, verb: Verb, troop: SeatId, skill: Skill) -> Verb {
        let targets = self.targets(troop, skill);
        match skill {
            Skill::Fire => verb,
            Skill::LongRange => {
                let count = self.long_range_count(troop);
                verb.seats("target", targets, count..=count)
            }
            Skill::Tweak => verb.seat("tank", targets).word("gift", ["bars", "shells"]),
            Skill::Defend | Skill::Heal => verb.seat("teammate", targets),
            _ => verb.seat("target", targets),
        }
    }

    fn skill_help(&self, troop: SeatId, skill: Skill, names: &Names) -> String {
        let player = &self.players[troop];
        match skill {
            Skill::Attack => {
                format!("Deal {}.", count(player.class.map_or(0, Class::attack), "bar"))
            }
            Skill::Special => "Deal 5 bars, but take double from the next attack.".into(),
            Skill::Defend => {
                "Take a teammate's damage until the next move. On the Leader, it lasts.".into()
            }
            Skill::LongRange => "Deal 2 bars to each of two enemies.".into(),
            Skill::PointBlank => "Deal 4 bars, but take double from that enemy's next hit.".into(),
            Skill::Aim => "Choose the target to Fire at.".into(),
            Skill::Fire => format!("Spend a shell to deal 6 bars to {}.", names.list(player.aim)),
            Skill::Heal => "Give 3 bars to anybody on the same side, the Medic included.".into(),
            Skill::Tweak => "Give a Tank 3 bars or 2 shells.".into(),
        }
    }

    fn forms(&self, leader: SeatId, tactic: Tactic) -> Vec<Verb> {
        let verb = Verb::new(tactic.verb(), tactic_help(tactic));
        let own = |class| self.own(leader, class);
        vec![match tactic {
            Tactic::Rally => {
                verb.seats("guard", self.rallyable(leader), 1..=self.rally_slots(leader))
            }
            Tactic::BackToBack => verb.seats("attacker", self.unpaired(leader), 2..=2),
            Tactic::DefenderSwap => {
                let busy = self.protecting(leader);
                let idle = own(Class::Defender) - busy;
                return vec![
                    verb.clone().seats("defender", busy, 2..=2),
                    verb.clone().seat("defender", busy).seat("defender", idle),
                    verb.seat("defender", idle).seat("defender", busy),
                ];
            }
            Tactic::DriveBy => verb,
            Tactic::CannonBall => {
                verb.seat("defender", own(Class::Defender)).seat("target", self.in_the_open(leader))
            }
            Tactic::Ambush => verb
                .seats("attacker", own(Class::Attacker), AMBUSHERS..=AMBUSHERS)
                .seat("tank", self.enemy_tanks(leader)),
        }]
    }
}

fn pass() -> Verb {
    Verb::new("pass", "Give up the moves that you have left.")
}

fn tactic_help(tactic: Tactic) -> &'static str {
    match tactic {
        Tactic::Rally => "Name your guards, in place of those rallied before. Three shield you.",
        Tactic::BackToBack => "Pair two Attackers, who ward off attacks until either moves.",
        Tactic::DefenderSwap => "Have two Defenders exchange their wards and guard slots.",
        Tactic::DriveBy => "Deal 1 bar to every enemy but a fully guarded Leader.",
        Tactic::CannonBall => "Launch a Defender, who loses 4 bars, to deal 8.",
        Tactic::Ambush => "Three Attackers deal 10 bars to a Tank. One of them loses 5.",
    }
}
