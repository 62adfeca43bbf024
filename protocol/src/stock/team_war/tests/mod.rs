//! The rules, played at a real table with scripted dice.

mod bots;
mod classes;
mod contest;
mod days;
mod dismantling;
mod endings;
mod guards;
mod maneuvers;
mod offers;
mod quitting;
mod results;
mod rulings;
mod sealed;
mod setup;
mod teaching;
mod traits;

use super::TeamWar;
use super::terms::Team;
use crate::game::Game;
use crate::stock::version_1::{Version1, assert_pages};
use crate::testing::Rig;

/// What the versions share is tested under version 1, whose moves take effect at once.
type Table = Rig<Version1<TeamWar>>;

/// Day 1 of a war in which all move at once and nobody has a trait.
///
/// `troops` lists each team's classes, as in `"Attacker Attacker2 / Tank"`. That seats RedLeader,
/// RedAttacker, RedAttacker2, BlueLeader and BlueTank.
fn war(troops: &str) -> Table {
    war_with(troops, "", "")
}

/// The same with other options, and the dice that are rolled once the last class is set.
fn war_with(troops: &str, options: &str, dice: &str) -> Table {
    set_up(troops, options, dice)
}

/// The same under version 2, with moves sealed and no truce or reserves unless `options` has them.
fn new_war(troops: &str, options: &str) -> Rig<TeamWar> {
    set_up(troops, &format!("order=sealed truce=0 reserves=0 {options}"), "")
}

fn set_up<G: Game>(troops: &str, options: &str, dice: &str) -> Rig<G> {
    let teams: Vec<(Team, &str)> = Team::first(Team::MOST).zip(troops.split('/')).collect();
    let (mut players, mut claims, mut joins, mut classes) = (vec![], vec![], vec![], vec![]);
    for (team, troops) in &teams {
        let leader = format!("{team}Leader");
        players.push(leader.clone());
        claims.push((leader.clone(), format!("lead {team}")));
        for troop in troops.split_whitespace() {
            let (name, class) = (format!("{team}{troop}"), troop.trim_matches(char::is_numeric));
            joins.push((name.clone(), format!("join {team}")));
            classes.push((leader.clone(), format!("assign {name}, {class}")));
            players.push(name);
        }
    }
    // Later options replace earlier ones.
    let options = format!("teams={} order=free muster=false traits=0 {options}", teams.len());
    let mut table = Rig::new(&players.join(" "), &options);
    let steps = [claims, joins, classes].concat();
    table.start();
    for (index, (who, words)) in steps.iter().enumerate() {
        table.dice(if index + 1 == steps.len() { dice } else { "" }).play(who, words);
    }
    table
}

/// The same as [`war`], with a turn for each team and Red first.
fn war_in_turns(troops: &str) -> Table {
    war_with(troops, "order=turns", "1")
}

trait War {
    /// Everybody who is waited on passes.
    fn end_turn(&mut self) -> &mut Self;
    fn next_day(&mut self) -> &mut Self;
    /// By a ruling.
    fn set_bars(&mut self, who: &str, bars: i64) -> &mut Self;
    /// Checks bars given as `"RedTank=24 BlueMedic=6"`.
    fn assert_bars(&mut self, bars: &str) -> &mut Self;
    fn has_tag(&self, who: &str, text: &str) -> bool;
    fn assert_tag(&mut self, who: &str, text: &str) -> &mut Self;
    fn assert_no_tag(&mut self, who: &str, text: &str) -> &mut Self;
    /// The name of the player's group on the board.
    fn group(&self, who: &str) -> String;
}

impl<G: Game> War for Rig<G> {
    #[track_caller]
    fn end_turn(&mut self) -> &mut Self {
        for who in self.waiting_on().split_whitespace() {
            self.play(who, "pass");
        }
        self
    }

    #[track_caller]
    fn next_day(&mut self) -> &mut Self {
        let today = self.board().round;
        while self.board().round == today && self.outcome().is_none() {
            self.end_turn();
        }
        self
    }

    #[track_caller]
    fn set_bars(&mut self, who: &str, bars: i64) -> &mut Self {
        let change = bars - self.gauge(who);
        self.play("Host", &format!("health {who}, {change}, by decree"))
    }

    #[track_caller]
    fn assert_bars(&mut self, bars: &str) -> &mut Self {
        let names = bars.split_whitespace().filter_map(|pair| pair.split('=').next());
        let actual: Vec<String> = names.map(|who| format!("{who}={}", self.gauge(who))).collect();
        assert_eq!(actual.join(" "), bars);
        self
    }

    fn has_tag(&self, who: &str, text: &str) -> bool {
        self.card(who).tags.iter().any(|tag| tag.text.contains(text))
    }

    #[track_caller]
    fn assert_tag(&mut self, who: &str, text: &str) -> &mut Self {
        assert!(self.has_tag(who, text), "{who} has {:?}", self.card(who).tags);
        self
    }

    #[track_caller]
    fn assert_no_tag(&mut self, who: &str, text: &str) -> &mut Self {
        assert!(!self.has_tag(who, text), "{who} has {:?}", self.card(who).tags);
        self
    }

    fn group(&self, who: &str) -> String {
        let seat = self.seat(who);
        let mut groups = self.board().groups.into_iter();
        groups.find(|group| group.cards.iter().any(|card| card.seat == seat)).unwrap().name
    }
}

#[test]
fn it_passes_the_conformance_suite() {
    crate::testing::conformance::<TeamWar>();
}

#[test]
fn version_1_passes_the_conformance_suite() {
    crate::testing::conformance::<Version1<TeamWar>>();
}

#[test]
fn each_versions_page_has_its_events_and_options() {
    let events = "reinforced truce_began truce_ended sealed planned ready revealed foiled struck_in_falling saved";
    let options = "truce reserves first_aid repeat_maneuvers tiebreak";
    assert_pages::<TeamWar>(&events.split(' ').chain(options.split(' ')).collect::<Vec<_>>());
}
