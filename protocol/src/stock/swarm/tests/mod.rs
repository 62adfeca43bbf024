//! The rules page, sentence by sentence, with scripted dice.

mod attack_tables;
mod bot;
mod example;
mod figures;
mod order;
mod placings;
mod rerolls;
mod rolls;
mod rounds;

use super::Swarm;
use crate::stock::version_1::{Version1, assert_pages};
use crate::testing::{Rig, conformance};

type Table = Rig<Swarm>;

/// The Swarm's two attacks, both missing.
const MISSES: &str = "2 1 2 1";

/// A started game in free order, so that no order has to be scripted.
#[track_caller]
fn game(players: &str, options: &str) -> Table {
    let mut table = Table::new(players, &format!("order=free {options}"));
    table.start();
    table
}

impl Table {
    #[track_caller]
    fn run(&mut self, who: &str, roll: u8) -> &mut Self {
        self.dice(&roll.to_string()).play(who, "run")
    }

    /// Everybody runs 5 and passes. `dice` are those of the round's end.
    #[track_caller]
    fn jog(&mut self, dice: &str) -> &mut Self {
        let waiting = self.waiting_on();
        let (others, last) = waiting.rsplit_once(' ').unwrap_or(("", &waiting));
        for tribute in others.split_whitespace() {
            self.run(tribute, 5).play(tribute, "pass");
        }
        self.run(last, 5).dice(dice).play(last, "pass")
    }

    #[track_caller]
    fn set_stamina(&mut self, who: &str, stamina: i64) -> &mut Self {
        let change = stamina - self.gauge(who);
        self.play("Host", &format!("stamina {who}, {change}, the going"))
    }

    #[track_caller]
    fn slay(&mut self, who: &str) -> &mut Self {
        self.play("Host", &format!("health {who}, -1000, a crevasse"))
    }

    #[track_caller]
    fn health(&self, who: &str) -> i64 {
        self.card(who).gauges[1].value
    }

    fn threshold(&self) -> i32 {
        self.game().0.threshold
    }
}

#[test]
fn the_game_conforms() {
    conformance::<Swarm>();
}

#[test]
fn version_1_conforms() {
    conformance::<Version1<Swarm>>();
}

#[test]
fn the_page_names_every_event_and_option() {
    assert_pages::<Swarm>(&[]);
}
