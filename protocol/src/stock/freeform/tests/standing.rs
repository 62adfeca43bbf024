//! A table that only its host moves on.

use super::*;
use crate::game::{Games, Outcome};
use crate::record::Pace;
use crate::simulate::Simulation;
use crate::wire::Settings;

#[test]
fn left_alone_it_plays_nothing_and_closes_for_lying_idle() {
    for pace in [Pace::Live, Pace::Post] {
        let mut table = Table::try_new("Ann Bob", "", pace).unwrap();
        table.start().play("Host", "ask Well?").timeout().assert_said("did not answer in time");
        assert_eq!((table.waiting_on().as_str(), table.is_lingering()), ("", false));
        table.assert_refused("Host", "force", "waits only for you").play("Ann", "answer late");
        table.timeout().assert_said("lies idle").timeout();
        assert_eq!(table.outcome(), Some(&Outcome::Closed));
    }
}

#[test]
fn the_last_answer_stops_the_clock() {
    table("Ann", "")
        .play("Host", "ask Well?")
        .play("Ann", "answer yes")
        .timeout()
        .assert_said("idle");
}

#[test]
fn its_host_never_holds_a_seat() {
    table("Ann", "").assert_refused("Host", "hand-over Ann", "cannot hold a seat");
    let seated = std::panic::catch_unwind(|| drop(Table::new("Ann", "").seat_host("Hal").said()));
    assert!(seated.unwrap_err().downcast_ref::<String>().unwrap().contains("cannot hold a seat"));
}

#[test]
fn those_who_leave_are_out_and_cannot_win() {
    let mut table = table("Ann Bob Cy", "");
    table.bench("Di").play("Ann", "leave").play("Host", "winner Ann").assert_said("cannot win");
    assert_eq!(table.alive(), "Bob Cy");
    table.play("Host", "kick Bob").play("Host", "kick Cy");
    assert_eq!(table.outcome(), Some(&Outcome::NoSurvivors));
}

#[test]
fn a_leaver_is_placed_by_when_they_left_unless_a_substitute_might_have_come() {
    let mut alone = table("Ann Bob Cy", "");
    alone.play("Cy", "leave").play("Host", "out Bob").play("Host", "survivors-win");
    assert_eq!(alone.placings(), "Ann > Bob > Cy");
    let mut benched = table("Ann Bob Cy", "");
    benched.bench("Di").play("Cy", "leave").play("Host", "winner Ann");
    assert_eq!(benched.placings(), "Ann > Bob > Cy");
}

#[test]
fn it_cannot_be_simulated() {
    let settings = Settings { game: "freeform".into(), ..Settings::default() };
    let (games, seed) = (Games::default().with::<Freeform>(), String::new());
    let refusal = Simulation { games, settings, players: 4, seed, signed: false }.play(0).err();
    assert!(refusal.unwrap().reason.contains("only a host moves it on"));
}
