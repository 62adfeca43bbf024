//! Paces, deadlines, absent players, downtime and idle tables.

use rollbook_protocol::record::{Input, Outcome, Pace};
use rollbook_protocol::wire::Settings;

use crate::night::{DAY, MINUTE, Night, SECOND, assert_has, hands};

/// Ann, Bob and Cy are all away, and the rolls so far have been shown.
fn deserted() -> Night {
    let mut night = Night::playing();
    night.run_out().run_out();
    night.now = night.state().timer().began;
    night
}

#[test]
fn each_pace_has_its_time() {
    for (pace, time) in [(Pace::Live, Some(MINUTE)), (Pace::Post, Some(DAY)), (Pace::Manual, None)]
    {
        assert_eq!(Night::at_pace(pace).time_left(), time);
    }
    let settings = Settings { turn_ms: Some(5 * MINUTE), ..hands(Pace::Live) };
    assert_eq!(Night::open(&settings, &["Ann", "Bob"]).started().time_left(), Some(5 * MINUTE));
}

#[test]
fn the_warning_comes_with_a_quarter_of_the_time_left() {
    let mut night = Night::playing();
    assert_eq!(night.state().table_view().warn_at(), Some(night.now + 45 * SECOND));
    assert_eq!(night.host("pause").state().table_view().warn_at(), None);
}

#[test]
fn a_timeout_comes_at_the_deadline_and_no_sooner() {
    let mut night = Night::playing();
    night.play("Bob", "hide left").after(MINUTE - 1);
    assert_eq!(night.waiting_on(), "Ann and Cy");
    assert_has(night.tick(Input::Timeout).unwrap_err(), "1ms before its deadline");
    night.after(1).tick(Input::Timeout).unwrap();
    assert_eq!(night.said("Ann did not answer in time.\nCy did not").round(), 2);
}

#[test]
fn no_timeout_comes_while_paused_or_at_the_manual_pace() {
    let mut paused = Night::playing();
    paused.host("pause");
    for mut night in [paused, Night::at_pace(Pace::Manual), Night::lobby(&[])] {
        assert_has(night.after(DAY).tick(Input::Timeout).unwrap_err(), "No such deadline");
    }
}

#[test]
fn time_spent_revealing_rolls_is_not_taken_from_the_next_prompt() {
    let mut night = Night::playing();
    let reveal = night.state().table_view().reveal_ms;
    assert_eq!((reveal, night.play_round().time_left()), (500, Some(MINUTE + 3 * reveal)));
    assert_eq!(night.play_round().time_left(), Some(MINUTE + 6 * reveal), "reveals queue up");
}

#[test]
fn nor_is_it_when_the_rolls_fall_during_a_pause() {
    let mut night = Night::playing();
    night.play("Ann", "hide left").play("Bob", "hide left").host("pause").after(DAY);
    assert_eq!(night.host("kick Cy").host("resume").time_left(), Some(MINUTE + 2 * 500));
}

#[test]
fn a_player_who_misses_twice_is_not_waited_for_until_they_are_back() {
    let mut night = Night::playing();
    for _ in 0..2 {
        night.play("Ann", "hide left").play("Bob", "hide left").run_out();
    }
    night.said("Cy did not answer again, and is away.");
    assert_eq!(night.play("Ann", "hide left").play("Bob", "hide left").round(), 4);

    night.refuses("Ann", "back", "not away");
    night.play("Cy", "back").said("Cy is back.").play("Ann", "hide left").play("Bob", "hide left");
    assert_eq!((night.round(), night.waiting_on().as_str()), (4, "Cy"));
}

#[test]
fn an_answer_between_two_misses_keeps_a_player_present() {
    let mut night = Night::playing();
    night.run_out().play_round().run_out();
    assert!(night.state().away().is_empty());
}

#[test]
fn a_deserted_game_goes_on_step_by_step_and_ends() {
    let mut night = deserted();
    assert_eq!((night.round(), night.time_left()), (3, Some(2 * SECOND)));
    for round in 4..=10 {
        assert_eq!(night.run_out().round(), round);
    }
    assert!(matches!(night.run_out().state().outcome(), Some(Outcome::Won(_))));
}

#[test]
fn whoever_returns_to_a_deserted_game_has_a_full_turn() {
    let mut night = deserted();
    assert_eq!((night.play("Bob", "back").time_left(), night.round()), (Some(MINUTE), 3));
}

#[test]
fn the_host_can_hold_a_deserted_game_for_its_players() {
    let mut night = deserted();
    night.host("extend 10m").host("nudge").host("roll d6").host("pause").host("resume");
    night.bench("Dee").unwrap();
    night.down_for(DAY);
    assert_eq!((night.round(), night.time_left()), (3, Some(10 * MINUTE + 2 * SECOND)));
}

#[test]
fn downtime_gives_back_at_least_the_time_that_was_left() {
    let mut night = Night::playing();
    night.after(10 * SECOND).play("Ann", "hide left").after(15 * SECOND);
    night.restart().down_for(3 * DAY).said("charged to nobody");
    assert_eq!((night.time_left(), night.waiting_on().as_str()), (Some(50 * SECOND), "Bob and Cy"));
    assert_eq!(night.down_for(DAY).time_left(), Some(50 * SECOND));
}

#[test]
fn downtime_during_a_pause_is_given_back_once() {
    let mut night = Night::playing();
    night.after(10 * SECOND).host("pause").down_for(DAY).host("resume");
    assert_eq!(night.time_left(), Some(50 * SECOND));
}

#[test]
fn downtime_cannot_exceed_the_gap_in_the_record() {
    let mut night = Night::playing();
    for ms in [0, SECOND + 1] {
        night.now = night.state().at() + SECOND;
        assert_has(night.tick(Input::Downtime { ms }).unwrap_err(), "since the last entry");
    }
}

#[test]
fn a_clock_that_is_set_back_does_not_turn_the_record_back() {
    let mut night = Night::playing();
    let before = night.now;
    night.now -= DAY;
    assert_eq!(night.play("Ann", "hide left").state().at(), before);
}

#[test]
fn a_live_table_whose_players_all_drop_pauses_until_one_returns() {
    let mut night = Night::playing();
    night.after(55 * SECOND).tick(Input::Dropped).unwrap();
    night.said("pauses until one returns").after(DAY).tick(Input::Returned).unwrap();
    assert_eq!((night.round(), night.time_left()), (1, Some(MINUTE)));
    assert_has(Night::at_pace(Pace::Post).tick(Input::Dropped).unwrap_err(), "running live game");
}

#[test]
fn a_returning_player_does_not_end_the_hosts_pause() {
    let mut night = Night::playing();
    night.tick(Input::Dropped).unwrap();
    assert_has(night.host("pause").tick(Input::Returned).unwrap_err(), "had not paused itself");
    assert!(night.state().is_paused());
}

#[test]
fn an_idle_table_is_warned_and_then_closed_with_its_seed() {
    let mut paused = Night::at_pace(Pace::Post);
    paused.host("pause");
    for (mut night, days) in
        [(Night::lobby(&["Ann"]), 14), (paused, 60), (Night::at_pace(Pace::Manual), 60)]
    {
        let (since, seed) = (night.now, night.seed());
        night.run_out().said("This table lies idle");
        assert_eq!(night.now - since, days * DAY / 4 * 3);
        assert_eq!(night.state().table_view().closes_at, Some(since + days * DAY));
        assert_has(night.tick(Input::IdleClose).unwrap_err(), "before its deadline");
        night.run_out().said(&format!("closed for lying idle.\nThe seed was {seed}"));
        assert_eq!(night.now - since, days * DAY);
    }
}

#[test]
fn no_table_closes_without_its_warning() {
    let mut night = Night::lobby(&[]);
    assert_has(night.after(100 * DAY).tick(Input::IdleClose).unwrap_err(), "No such deadline");
    let warned = night.run_out().now;
    assert_eq!(night.state().next_due(), Some((warned + 14 * DAY / 4, Input::IdleClose)));
}

#[test]
fn any_input_lifts_the_warning_and_downtime_defers_it() {
    let mut night = Night::lobby(&[]);
    let closes_at = night.run_out().state().table_view().closes_at.unwrap();
    assert_eq!(night.down_for(DAY).state().table_view().closes_at, Some(closes_at + DAY));
    night.join("Ann").unwrap();
    assert_eq!(night.state().next_due(), Some((night.now + 14 * DAY / 4 * 3, Input::IdleWarning)));
}
