//! What each player is offered.

use super::help;
use super::state::{Phase, TeamWar};
use super::terms::{AMBUSHERS, Class, RULING, Skill, Tactic, Team};
use crate::game::{Arg, Names, Prompt, SeatId, Verb, count};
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
                let lead = Verb::new("lead", format!("Lead {team}. {}", help::LEADING));
                let verbs = if self.stands(team) { Vec::new() } else { vec![lead] };
                (format!("{team} has no Leader yet. Will you lead?"), verbs, "pass")
            }
            None => {
                let open: Vec<Team> = self.teams().filter(|&team| self.has_room(team)).collect();
                let unled = open.iter().filter(|&&team| !self.stands(team));
                let verbs = vec![
                    Verb::new("join", "Join a team. Its Leader gives you a class.")
                        .word("team", open.iter().map(|t| t.word())),
                    Verb::new("lead", format!("Be the first to claim a team. {}", help::LEADING))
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
        let explained = |verb: Verb| {
            Class::TROOPS.into_iter().fold(verb.word_alias("engineer", "medic"), |verb, class| {
                verb.note(Arg::Word(class.word().into()), self.class_help(class))
            })
        };
        let (one, several) = (explained(one), explained(several));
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
            Verb::new("withdraw", "Leave the game, and stay to watch.")
                .confirm("Leave the game for good?"),
        ];
        let prompt = Prompt::new("Your team is dismantled. What do you do?", verbs, "exile");
        match self.open_to(seat) {
            Some(_) => prompt,
            None => prompt.without("join", "No team that stands killed your Leader."),
        }
    }

    fn troop_question(&self, troop: SeatId, names: &Names) -> Prompt {
        let class = self.players[troop].class;
        let verbs = self.skills(troop).map(|skill| {
            let verb = Verb::new(skill.verb(), self.skill_help(troop, skill, names));
            let verb = help::skill_aliases(class, skill).iter().copied().fold(verb, Verb::alias);
            let shields = skill == Skill::Defend && self.should_defend_leader(troop);
            let verb = self.with_targets(verb, troop, skill).suggested(shields);
            self.with_forecasts(verb, troop, skill, names)
        });
        let prompt = self.in_turn(&count(self.moves_left(troop), "move"), verbs, "pass");
        let hindered = class.map_or(&[][..], Class::skills).iter();
        hindered.fold(prompt, |prompt, &skill| match self.hindrance(troop, skill) {
            Some(why) => prompt.without(skill.verb(), why),
            None => prompt,
        })
    }

    fn should_defend_leader(&self, defender: SeatId) -> bool {
        self.leader_of(defender).is_some_and(|leader| {
            self.protector(leader).is_none()
                && self.targets(defender, Skill::Defend).contains(leader)
        })
    }

    fn leader_question(&self, leader: SeatId, names: &Names) -> Prompt {
        let mut verbs: Vec<Verb> =
            self.tactics(leader).flat_map(|tactic| self.forms(leader, tactic)).collect();
        let purpose =
            if self.is_sealing() { "For a troop who seals no move." } else { "Move for a troop." };
        for troop in self.orderable(leader) {
            verbs.extend(self.skills(troop).map(|skill| {
                let help = format!("{purpose} {}", self.skill_help(troop, skill, names));
                let order = Verb::new("order", help).seat("troop", [troop]);
                self.with_targets(order.word("move", [skill.verb()]), troop, skill)
            }));
        }
        let default = if self.rallies_by_default(leader) { "rally random troops" } else { "pass" };
        let mut prompt = self.in_turn(&self.leader_moves(leader), verbs, default);
        for tactic in Tactic::ALL {
            if let Some(why) = self.obstacle(leader, tactic) {
                prompt = prompt.without(tactic.verb(), why);
            }
        }
        match self.order_obstacle(leader) {
            Some(why) => prompt.without("order", why),
            None => prompt,
        }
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

    fn in_turn(&self, left: &str, moves: impl IntoIterator<Item = Verb>, default: &str) -> Prompt {
        let question = match self.phase {
            Phase::Muster => format!("Form up before day 1. You have {left} left."),
            _ if self.is_sealing() => format!(
                "Day {}: you have {left} left to seal. All are revealed together.",
                self.day
            ),
            _ => format!("Day {}: you have {left} left.", self.day),
        };
        let moves =
            moves.into_iter().map(|verb| if self.is_sealing() { verb.secret() } else { verb });
        let pass = Verb::new("pass", "Give up the moves that you have left.").alias("done");
        Prompt::new(question, moves.chain([pass]), default)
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

    fn forms(&self, leader: SeatId, tactic: Tactic) -> Vec<Verb> {
        let verb = Verb::new(tactic.verb(), help::tactic_help(tactic));
        let own = |class| self.own(leader, class);
        vec![match tactic {
            Tactic::Rally => verb
                .seats("guard", self.rallyable(leader), 1..=self.rally_slots(leader))
                .suggested(self.can_complete_guard(leader)),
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
