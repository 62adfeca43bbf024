//! What everybody sees.

use super::event::Side;
use super::state::{Phase, TeamWar};
use super::terms::{Class, FULL_GUARD, Team};
use crate::game::{Board, Card, Gauge, Group, Icon, Names, SeatId, SeatSet, count};

impl TeamWar {
    pub(super) fn show(&self, names: &Names) -> Board {
        let group = |name: &str, seats: SeatSet| {
            let leader = seats.filter(|seat| self.leads(seat));
            let in_order = leader.iter().chain(seats - leader);
            Group::new(name, in_order.map(|seat| self.card(seat, names)))
        };
        let teams = self
            .teams()
            .map(|team| group(&self.team_title(team), self.army(team).members).team(team.number()));
        let teamless = self.players.seats_where(|player| player.team.is_none()) - self.exiles;
        let others = [group("Exiles", self.exiles), group("No team", teamless)];
        let mut board = Board::new(self.title(), self.day, teams.chain(others));
        board.round_word = Some("day".into());
        if self.phase == Phase::Enlisting {
            board = board.fact("Most on a team", self.even_share());
        }
        if self.day > 0 {
            board = board.fact("Day", format!("{} of {}", self.day, self.rules.day_limit));
        }
        if self.phase != Phase::Over && self.day.max(1) <= self.rules.truce {
            board =
                board.fact("Truce", format!("Leaders are safe until day {}", self.rules.truce + 1));
        }
        if self.is_under_way() {
            board =
                board.fact("Guards", "Three take every attack on their Leader. Fewer take none");
        }
        board
    }

    fn title(&self) -> String {
        let day = self.day;
        match self.phase {
            Phase::Enlisting => "Picking teams".into(),
            Phase::Assigning => "Assigning classes".into(),
            Phase::Muster => "Muster".into(),
            Phase::Turn(Side::Team(team)) => format!("Day {day}: {team}'s turn"),
            Phase::Turn(Side::Exiles) => format!("Day {day}: the exiles' turn"),
            _ if self.is_sealing() => format!("Day {day}: sealing moves"),
            Phase::Turn(Side::Everybody) | Phase::Dawn | Phase::Dusk => format!("Day {day}"),
            Phase::Over => "The war is over".into(),
        }
    }

    fn team_title(&self, team: Team) -> String {
        let has_led = !self.of_class(self.army(team).members, Class::Leader).is_empty();
        if has_led && !self.stands(team) {
            format!("{team} (dismantled)")
        } else {
            team.to_string()
        }
    }

    fn card(&self, seat: SeatId, names: &Names) -> Card {
        let player = &self.players[seat];
        let mut card = Card::new(seat).out(!self.living.contains(seat));
        if let Some(class) = player.class {
            let health = Gauge::new("Health", player.bars, self.starting_bars(seat));
            card = card.role(class.name()).gauge(health);
        }
        let tags = match (self.gone.contains(seat), self.living.contains(seat)) {
            (true, _) => vec![(Icon::Flag, "Left".into())],
            (false, false) => vec![(Icon::Skull, "Dead".into())],
            (false, true) => self.condition(seat, names),
        };
        let unlocked = player.unlocked.map(|unlocked| (Icon::Star, unlocked.name().into()));
        tags.into_iter().chain(unlocked).fold(card, |card, (icon, text)| card.tag(icon, text))
    }

    fn condition(&self, seat: SeatId, names: &Names) -> Vec<(Icon, String)> {
        let (player, army) = (&self.players[seat], self.army_of(seat));
        let led = army.filter(|_| self.leads(seat));
        let marked = || format!("Takes double from {}", names.list(player.marks));
        let tags = [
            (Icon::Crown, led.map(|army| format!("{} of {FULL_GUARD} guards", army.guards.len()))),
            (Icon::Warning, self.is_open_to_attack(seat).then(|| "Open to attack".into())),
            (Icon::Shield, army.filter(|army| army.has_guard(seat)).map(|_| "Guard".into())),
            (Icon::Shield, player.ward.map(|ward| format!("Defends {}", names[ward.seat]))),
            (
                Icon::Shield,
                player.partner.map(|other| format!("Back-to-back with {}", names[other])),
            ),
            (
                Icon::Shield,
                (self.has_first_aid(seat) && army.is_some()).then(|| "First aid ready".into()),
            ),
            (Icon::Target, player.aim.map(|target| format!("Aims at {}", names[target]))),
            (Icon::Sword, self.is(seat, Class::Tank).then(|| count(player.shells, "shell"))),
            (Icon::Warning, player.exposed.then(|| "Takes double next".into())),
            (Icon::Warning, (!player.marks.is_empty()).then(marked)),
            (Icon::Flag, self.undecided.contains(seat).then(|| "Choosing a side".into())),
            (Icon::Dice, self.moves_tag(seat)),
        ];
        tags.into_iter().filter_map(|(icon, text)| Some((icon, text?))).collect()
    }

    /// Whether this is a Leader on whom attacks would land.
    fn is_open_to_attack(&self, seat: SeatId) -> bool {
        self.is_under_way()
            && self.leads(seat)
            && self.protector(seat).is_none()
            && !(self.fully_guarded() | self.under_truce()).contains(seat)
    }

    fn moves_tag(&self, seat: SeatId) -> Option<String> {
        (self.has_turn(seat) && self.can_act(seat)).then(|| {
            if self.leads(seat) && self.is_sealing() {
                format!("Has sealed {}", count(self.players[seat].today.sealed, "move"))
            } else if self.leads(seat) {
                format!("Has {} left", self.leader_moves(seat))
            } else {
                format!("Has {} left", count(self.moves_left(seat), "move"))
            }
        })
    }
}
