//! How each player's war went: their place, their fate, and what the simulator counts them as.

use super::state::{Exit, TeamWar};
use super::terms::Class;
use crate::game::{Names, SeatId, SeatSet, count};
use crate::stock::placing::tiers;

impl TeamWar {
    /// A team shares a place, and the later it fell the better. Those who quit come last.
    pub(super) fn places(&self) -> Vec<SeatSet> {
        tiers(self.players.seats(), |seat| {
            let player = &self.players[seat];
            let withdrew = matches!(player.exit, Some((Exit::Withdrew, _)));
            if self.gone.contains(seat) && !withdrew {
                return (false, false, false, 0);
            }
            let is_exile = (self.exiles & self.living).contains(seat);
            match self.leader_of(seat) {
                Some(_) => (true, true, true, 0),
                None if is_exile => (true, true, self.rules.exiles_can_win, 0),
                None => (true, false, false, player.beaten_at),
            }
        })
    }

    /// Such as "Red's Tank, killed by Bob on day 3".
    pub(super) fn fate_of(&self, seat: SeatId, names: &Names) -> Option<String> {
        let player = &self.players[seat];
        let end = match player.exit {
            Some((exit, day)) => {
                let when = if day == 0 { "before day 1".into() } else { format!("on day {day}") };
                match exit {
                    Exit::Died { killer: Some(killer) } => {
                        format!("killed by {} {when}", names[killer])
                    }
                    Exit::Died { killer: None } => format!("died {when}"),
                    Exit::Withdrew => format!("withdrew {when}"),
                    Exit::Quit => format!("left {when}"),
                }
            }
            None if player.class.is_none() => return None,
            None if self.exiles.contains(seat) => "survived in exile".into(),
            None if self.leader_of(seat).is_none() => "outlived their Leader".into(),
            None => format!("standing with {}", count(player.bars, "bar")),
        };
        Some(match player.team.or(player.first_team).zip(player.class) {
            Some((team, class)) => format!("{team}'s {}, {end}", class.name()),
            None => end,
        })
    }

    /// The Leader alone stands for the team, so that a team counts once whatever its size.
    pub(super) fn played_as(&self, seat: SeatId) -> Vec<String> {
        let player = &self.players[seat];
        let mut roles: Vec<&str> = player.class.map(Class::name).into_iter().collect();
        let stands_for_team = self.is(seat, Class::Leader) && !self.gone.contains(seat);
        if let Some(team) = player.first_team.filter(|_| stands_for_team) {
            roles.extend(self.opener.map(|opener| {
                if opener == team { "Team that moves first" } else { "Team that moves later" }
            }));
            let size = self.army(team).first_size;
            let mut sizes = self.teams().map(|team| self.army(team).first_size);
            if sizes.clone().any(|other| other > size) {
                roles.push("Smaller team");
            } else if sizes.any(|other| other < size) {
                roles.push("Larger team");
            }
        }
        roles.into_iter().map(String::from).collect()
    }
}
