//! The host's powers, and their limits.

use rollbook_protocol::RefusalKind;
use rollbook_protocol::game::{Arg, Move, Scope};
use rollbook_protocol::record::{Lane, Lens, Outcome, Pace};
use rollbook_protocol::table::TableVerb;
use rollbook_protocol::view::Phase;

use crate::night::{MINUTE, Night, SECOND, assert_has};

#[test]
fn no_host_command_is_open_to_a_player_or_the_bench() {
    let mut night = Night::playing();
    night.bench("Dee").unwrap();
    let commands = "start add-bots remove-bot cap pause resume force extend nudge roll pick \
        substitute kick mute unmute erase lock unlock list unlist hand-over abort";
    for command in commands.split(' ') {
        for who in ["Ann", "Dee"] {
            let refusal = night.refuses(who, command, "Only the host");
            assert_eq!(refusal.kind, RefusalKind::Forbidden);
        }
    }
    let award = night.view("Host").parse("award Ann, 9, why not").unwrap();
    let ann = night.id("Ann");
    assert_eq!(night.0.play(ann, award).unwrap_err().kind, RefusalKind::Forbidden);
}

#[test]
fn every_command_on_offer_is_accepted() {
    let mut paused = Night::playing();
    paused.bench("Dee").unwrap();
    paused.run_out().host("mute Bob").host("lock").host("list").host("pause");
    let mut lobby = Night::lobby(&["Ann"]);
    lobby.host("add-bots");
    for night in [lobby, Night::playing(), paused] {
        for name in ["Host", "Ann"] {
            let commands = night.view(name).you.unwrap().commands;
            // A slot for text is filled with its label, which is neither dice nor a list.
            let commands =
                commands.into_iter().filter(|verb| !["roll", "pick"].contains(&&*verb.name));
            for words in rollbook_protocol::game::Prompt::new("", commands, "").moves(100) {
                let played = night.0.clone().play(night.id(name), words.clone());
                assert_eq!(played, Ok(()), "{words:?}");
            }
        }
    }
}

#[test]
fn a_pause_stops_moves_and_the_clock() {
    let mut night = Night::playing();
    night.after(20 * SECOND).host("pause").after(60 * MINUTE);
    assert_eq!(night.time_left(), Some(40 * SECOND));
    assert!(!night.view("Ann").you.unwrap().your_move);
    night.refuses("Ann", "hide left", "paused");
    for (command, reason) in [("pause", "already paused"), ("force", "paused"), ("nudge", "paused")]
    {
        night.refuses("Host", command, reason);
    }
    assert_eq!(night.host("resume").time_left(), Some(40 * SECOND));
    night.play("Ann", "hide left").refuses("Host", "resume", "not paused");
}

#[test]
fn an_extension_moves_the_deadline() {
    let mut night = Night::playing();
    night.host("extend 90s").said("extends the deadline by 1m 30s");
    assert_eq!(night.time_left(), Some(150 * SECOND));
    assert_eq!(night.host("pause").host("extend 30s").host("resume").time_left(), Some(3 * MINUTE));
    night.refuses("Host", "extend 0s", "from 1s to 30d");
    night.refuses("Host", "extend 31d", "from 1s to 30d");
    night.refuses("Host", "extend soon", "not a length of time");
    Night::at_pace(Pace::Manual).refuses("Host", "extend 1m", "no deadline");
}

#[test]
fn forcing_plays_the_default_for_those_who_have_not_answered() {
    let mut night = Night::playing();
    night.play("Ann", "hide left").host("force");
    night.said("The host forces the deadline.\nBob did not answer in time.\nCy did not answer");
    assert_eq!(night.round(), 2);
}

#[test]
fn a_force_that_crosses_with_the_last_answer_is_late() {
    let mut night = Night::playing();
    let (host, force) = (night.who("Host"), night.draft("Host", "force"));
    assert_eq!(night.play_round().submit(&host, &force).unwrap_err().kind, RefusalKind::Late);
    assert_eq!(night.round(), 2);
}

#[test]
fn a_playing_host_cannot_force_before_half_time() {
    let mut night = Night::with_playing_host(Pace::Live);
    night.refuses("Hal", "force", "Wait 30s");
    night.after(30 * SECOND - 1).refuses("Hal", "force", "before half of it has run");
    assert_eq!(night.after(1).host("force").round(), 2);
}

#[test]
fn neither_a_pause_nor_downtime_counts_towards_half_time() {
    let mut night = Night::with_playing_host(Pace::Live);
    night.host("pause").after(5 * MINUTE).host("resume").refuses("Hal", "force", "Wait 30s");
    night.down_for(5 * MINUTE).refuses("Hal", "force", "Wait 30s");
}

#[test]
fn a_referee_makes_rulings_and_a_playing_host_does_not() {
    let mut night = Night::playing();
    night.host("award Bob, -3, for dawdling").said("Bob scores -3.");
    night.refuses("Host", "award Bob, -3", "Write it as `award PLAYER, POINTS, REASON`");

    let award = night.view("Host").parse("award Ann, 9, why not").unwrap();
    let mut night = Night::with_playing_host(Pace::Live);
    night.refuses("Hal", "award Hal, 9, why not", "That is a ruling");
    let hal = night.id("Hal");
    assert_has(night.0.play(hal, award).unwrap_err(), "That is a ruling");
}

#[track_caller]
fn assert_no_referee(night: &mut Night, host: &str) {
    night.refuses(host, "award Ann, 9, why not", "That is a ruling");
    night.refuses(host, "force", "before half");
    assert!(!night.story(night.lens(host)).concat().contains("Ann's charm"));
    assert!(night.view(host).you.unwrap().secrets.iter().all(|fact| fact.label != "Ann's charm"));
}

#[test]
fn a_playing_host_cannot_become_a_referee_or_make_one() {
    let mut night = Night::with_playing_host(Pace::Live);
    assert_no_referee(night.play("Hal", "leave"), "Hal");

    let mut night = Night::with_playing_host(Pace::Live);
    assert_no_referee(night.play("Hal", "consent yes").host("substitute Hal, bot"), "Hal");

    let mut night = Night::with_playing_host(Pace::Live);
    night.bench("Friend").unwrap();
    assert_no_referee(night.host("hand-over Friend"), "Friend");
}

#[test]
fn handing_over_to_a_player_ends_the_rulings_for_good() {
    let mut night = Night::playing();
    night.bench("Friend").unwrap();
    assert_no_referee(night.host("hand-over Bob"), "Bob");
    assert_no_referee(night.host("hand-over Friend"), "Friend");
}

#[test]
fn handing_over_moves_every_power() {
    let mut night = Night::playing();
    night.bench("Dee").unwrap();
    let (old, pause) = (night.who("Host"), night.draft("Host", "pause"));
    night.host("hand-over Dee").said("hands the table over to Dee");
    assert_eq!(night.submit(&old, &pause).unwrap_err().kind, RefusalKind::Forbidden);
    assert_eq!(night.lens("Host"), Lens::default());
    night.play("Dee", "award Ann, 1, a welcome").play("Dee", "pause");
    assert_has(night.story(night.lens("Dee")).concat(), "Ann's charm");

    // A referee knows every role, so no seat may come to them.
    night.play("Ann", "consent yes").refuses(
        "Dee",
        "substitute Ann, Dee",
        "`Dee` will not do for the substitute",
    );
    let (ann, dee) = (night.id("Ann"), night.id("Dee"));
    let unread = TableVerb::Substitute.to_move().with(Arg::Member(ann)).with(Arg::Member(dee));
    assert_has(night.0.play(dee, unread).unwrap_err(), "Dee is not on the bench");
}

#[test]
fn hosting_passes_only_to_another_person() {
    let mut night = Night::lobby(&["Ann"]);
    night.host("add-bots").refuses("Host", "hand-over Bot 1", "is a bot");
    night.refuses("Host", "hand-over Host", "other than you");
}

#[test]
fn a_nudge_names_those_who_are_waited_on() {
    Night::playing().play("Bob", "hide left").host("nudge").said("The host nudges Ann and Cy.");
}

#[test]
fn a_kicked_player_is_out_and_the_game_goes_on() {
    let mut night = Night::playing();
    let (cy, late) = (night.who("Cy"), night.draft("Cy", "hide left"));
    night.play("Ann", "hide left").play("Bob", "hide left").host("kick Cy").said("removes Cy");
    assert_eq!((night.round(), night.waiting_on().as_str()), (2, "Ann and Bob"));
    assert_eq!(night.submit(&cy, &late).unwrap_err().kind, RefusalKind::Forbidden);
    assert_eq!((night.lens("Cy"), night.view("Cy").you), (Lens::default(), None));
    assert_has(night.bench("cy").unwrap_err(), "The name Cy is taken");
    night.refuses("Host", "kick Host", "other than you");
    night.play("Bob", "leave").said("Ann wins.");
}

#[test]
fn an_abort_reveals_the_seed_and_closes_the_record() {
    for mut night in [Night::lobby(&["Ann"]), Night::playing()] {
        let seed = night.seed();
        night.host("abort dinner, at last").said(&format!("The seed was {seed}."));
        assert_eq!(night.state().outcome(), Some(&Outcome::Aborted("dinner, at last".into())));
        assert_eq!((night.state().phase(), night.state().next_due()), (Phase::Finished, None));
        night.refuses("Host", "abort", "has ended");
        night.refuses("Ann", "leave", "has ended");
        assert_has(night.bench("Dee").unwrap_err(), "has ended");
    }
}

#[test]
fn a_free_roll_shows_each_die_and_the_total() {
    let mut night = Night::playing();
    night.host("roll 2D6 + 1");
    let dice = night.rolls(Lane::Free);
    assert_eq!(dice.iter().map(|roll| (roll.low, roll.high)).collect::<Vec<_>>(), [(1, 6); 2]);
    night.said(&format!("The host rolls 2d6+1: {}.", dice[0].value + dice[1].value + 1));
    night.refuses("Host", "roll some dice", "is not dice");
}

#[test]
fn a_pick_is_the_item_that_its_roll_names() {
    let mut night = Night::playing();
    night.host("pick Ann, the red door, Bob");
    let picked = ["Ann", "the red door", "Bob"][night.rolls(Lane::Free)[0].value as usize - 1];
    night.said(&format!("The host picks from Ann, the red door and Bob: {picked}."));
    night.refuses("Host", "pick Ann", "at least two");
}

#[test]
fn muting_and_erasing_are_logged() {
    let mut night = Night::playing();
    night.host("mute Ann").said("The host mutes Ann.").refuses("Host", "mute Ann", "already muted");
    night.play("Ann", "hide left").host("erase #3").said("erases message 3");
    night.host("unmute Ann").refuses("Host", "unmute Ann", "Ann is not muted");
    night.refuses("Host", "erase 0", "erase MESSAGE");
}

#[test]
fn a_command_for_a_member_who_never_was_is_refused() {
    let mut night = Night::playing();
    let (host, nobody) = (night.state().host(), Arg::Member(rollbook_protocol::MemberId(999)));
    for verb in ["kick", "mute", "unmute", "hand-over"] {
        let words = Move { scope: Scope::Table, ..Move::new(verb) }.with(nobody.clone());
        assert_has(night.0.play(host, words).unwrap_err(), "not at this table");
    }
}
