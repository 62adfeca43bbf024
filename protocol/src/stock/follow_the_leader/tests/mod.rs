//! Every rule and ruling, with scripted dice. A script gives the Leader's roll, then a pick and a
//! roll for each player. The last player to roll needs no pick.

mod absence;
mod board;
mod election;
mod figures;
mod house_options;
mod immunity;
mod placings;
mod rounds;
mod secrets;
mod succession;
mod suspects;
mod variants;

use super::FollowTheLeader;
use crate::stock::version_1::{Version1, assert_pages};
use crate::testing::Rig;

type Table = Rig<FollowTheLeader>;

const THREE: &str = "Ann Bob Cy";
const FOUR: &str = "Ann Bob Cy Di";
const FIVE: &str = "Ann Bob Cy Di Ed";

/// Round 1, with Ann leading.
fn started(players: &str, options: &str) -> Table {
    let mut table = Table::new(players, options);
    table.dice("Ann").start();
    table
}

/// Round 1 of a classic game, with the choices in and Ann yet to suspect.
#[track_caller]
fn chosen(players: &str, rebels: &str) -> Table {
    let mut table = started(players, "");
    table.choose(rebels, "");
    table
}

/// Round 1, in which Ann suspected Bob, who has just failed. `dice` follow the Leader's 64.
#[track_caller]
fn cornered(players: &str, rebels: &str, dice: &str) -> Table {
    let mut table = chosen(players, rebels);
    table.dice("64").dice(dice).play("Ann", "suspect Bob").assert_said("may name a scapegoat");
    table
}

/// Round 2 of five players, with Cy leading and Bob immune.
fn with_bob_immune() -> Table {
    let mut table = started(FIVE, "");
    table.round("", "64 Bob 64 Cy 1 Di 2 3");
    table
}

fn voting(players: &str) -> Table {
    let mut table = Table::new(players, "first_leader=vote");
    table.start();
    table
}

impl Table {
    /// The `rebels` rebel and all others who are waited on follow. The last choice rolls `dice`.
    #[track_caller]
    fn choose(&mut self, rebels: &str, dice: &str) -> &mut Self {
        let waiting = self.waiting_on();
        let (waiting, rebels): (Vec<_>, Vec<_>) =
            (waiting.split_whitespace().collect(), rebels.split_whitespace().collect());
        assert!(rebels.iter().all(|rebel| waiting.contains(rebel)), "only {waiting:?} can choose");
        for name in &waiting {
            if Some(name) == waiting.last() {
                self.dice(dice);
            }
            self.play(name, if rebels.contains(name) { "rebel" } else { "follow" });
        }
        self
    }

    /// A classic round in which the Leader suspects nobody.
    #[track_caller]
    fn round(&mut self, rebels: &str, dice: &str) -> &mut Self {
        let leader = self.leader();
        self.choose(rebels, "").dice(dice).play(&leader, "pass")
    }

    #[track_caller]
    fn leader(&self) -> String {
        self.fact("Leader").expect("somebody leads")
    }

    #[track_caller]
    fn tags(&self, who: &str) -> Vec<String> {
        self.card(who).tags.into_iter().map(|tag| tag.text).collect()
    }

    #[track_caller]
    fn secret(&self, who: &str) -> Option<String> {
        self.secrets(who).pop().map(|fact| format!("{}: {}", fact.label, fact.value))
    }

    #[track_caller]
    fn assert_not_said(&mut self, text: &str) -> &mut Self {
        let said = self.said().join("\n");
        assert!(!said.contains(text), "did not expect `{text}` in:\n{said}");
        self
    }

    fn fact(&self, label: &str) -> Option<String> {
        self.board().facts.into_iter().find(|fact| fact.label == label).map(|fact| fact.value)
    }
}

#[test]
fn conforms() {
    crate::testing::conformance::<FollowTheLeader>();
}

#[test]
fn version_1_conforms() {
    crate::testing::conformance::<Version1<FollowTheLeader>>();
}

#[test]
fn version_1_tells_the_same_story_from_its_own_events() {
    fn story<G: crate::game::Game>() -> Vec<String> {
        let mut table = Rig::<G>::new(FOUR, "");
        table.dice("Ann").start().play("Bob", "rebel").play("Cy", "follow").play("Di", "follow");
        table.dice("20 130 129 Bob 120/d120").play("Ann", "suspect Bob").said()
    }
    assert_eq!(story::<Version1<FollowTheLeader>>(), story::<FollowTheLeader>());
}

#[test]
fn each_version_has_its_own_page() {
    let options =
        ["leader=Ann", "die", "suspect_die", "suspect_battle_die", "battle_die", "final_die"];
    let events = ["suspect_marked", "leader_threw", "named_leader_absent"];
    assert_pages::<FollowTheLeader>(&[&options[..], &events].concat());
}
