//! The rules page, sentence by sentence, with scripted dice.

mod bot;
mod combat;
mod days;
mod figures;
mod fleeing;
mod game_master;
mod hosting;
mod orders;
mod sponsors;
mod swarms;
mod teaching;

use super::HungerGames;
use crate::stock::version_1::{Version1, assert_pages};
use crate::testing::{Rig, conformance};

type Table = Rig<HungerGames>;

/// A started game in which every sponsor roll is a 1.
#[track_caller]
fn game(players: &str, options: &str) -> Table {
    game_with_rolls(players, options, &"1 ".repeat(players.split(' ').count()))
}

#[track_caller]
fn game_with_rolls(players: &str, options: &str, sponsor_rolls: &str) -> Table {
    let mut table = Table::new(players, options);
    table.dice(sponsor_rolls).start();
    table
}

impl Table {
    /// Everybody who has yet to post passes. Scripted dice go to the last of them.
    #[track_caller]
    fn finish_round(&mut self, dice: &str) -> &mut Self {
        let waiting = self.waiting_on();
        let (others, last) = waiting.rsplit_once(' ').unwrap_or(("", &waiting));
        for player in others.split_whitespace() {
            self.play(player, "pass");
        }
        self.dice(dice).play(last, "pass")
    }

    #[track_caller]
    fn miss(&mut self, attacker: &str, target: &str) -> &mut Self {
        self.dice("2 1").play(attacker, &format!("attack {target}"))
    }

    #[track_caller]
    fn wound(&mut self, player: &str, hp: u32) -> &mut Self {
        self.play("Host", &format!("health {player}, -{hp}, a fall"))
    }

    /// The size of each fight on the board.
    fn fights(&self) -> Vec<usize> {
        let groups = self.board().groups.into_iter();
        groups.filter(|group| group.name.starts_with("Fight")).map(|g| g.cards.len()).collect()
    }

    /// Somebody's secrets, each as "label: value".
    fn knows(&self, who: &str) -> Vec<String> {
        self.secrets(who).iter().map(|fact| format!("{}: {}", fact.label, fact.value)).collect()
    }
}

#[test]
fn the_game_conforms() {
    conformance::<HungerGames>();
}

#[test]
fn version_1_conforms() {
    conformance::<Version1<HungerGames>>();
}

#[test]
fn each_version_has_its_own_page() {
    let events = ["gift_given", "revived", "swarm_struck", "swarm", "swarm_ended"];
    let words = ["swarm_order", "revive", "stamina", "subside"];
    assert_pages::<HungerGames>(&[&events[..], &words].concat());
}
