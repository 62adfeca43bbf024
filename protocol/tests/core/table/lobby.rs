//! Creating a table and filling it.

use rollbook_protocol::record::Pace;
use rollbook_protocol::sandbox::Sandbox;
use rollbook_protocol::view::Phase;
use rollbook_protocol::wire::Settings;
use rollbook_protocol::{Hash, RefusalKind, limits};

use crate::night::{DAY, Night, assert_has, games, hands};

#[test]
fn settings_beyond_the_limits_are_refused_with_the_limit() {
    let live = || hands(Pace::Live);
    for (settings, reason) in [
        (Settings { game: "hnads".into(), ..live() }, "Did you mean `hands`?"),
        (Settings { seat_cap: Some(1), ..live() }, "seats 2 to 8"),
        (Settings { seat_cap: Some(9), ..live() }, "seats 2 to 8"),
        (Settings { seat_cap: Some(3), bots: 4, ..live() }, "4 bots do not fit in 3 seats"),
        (Settings { turn_ms: Some(49), ..live() }, "from 50ms to 30d"),
        (Settings { turn_ms: Some(31 * DAY), ..live() }, "from 50ms to 30d"),
        (Settings { turn_ms: Some(DAY), ..hands(Pace::Manual) }, "no turn time"),
    ] {
        assert_has(Sandbox::open(&games(), &settings, Hash::ZERO, false).err().unwrap(), reason);
    }
}

#[test]
fn the_rules_card_has_the_pace_the_options_and_the_idle_time() {
    let card = Night::at_pace(Pace::Post).state().about().rules_card;
    let card: Vec<String> = card.iter().map(|f| format!("{}: {}", f.label, f.value)).collect();
    assert_eq!(card, ["Pace: post, 1d a prompt", "rounds: 10", "Closes if idle for: 60d"]);
}

#[test]
fn a_table_is_unlisted_until_its_host_lists_it() {
    let mut night = Night::lobby(&[]);
    assert!(!night.state().is_public());
    night.refuses("Host", "unlist", "not listed");
    assert!(night.host("list").state().is_public());
    night.refuses("Host", "list", "already listed");
    assert!(!night.host("unlist").state().is_public());
}

#[test]
fn the_cap_holds_people_and_bots_and_cannot_unseat_anybody() {
    let mut night = Night::lobby(&["Ann", "Bob", "Cy"]);
    night.refuses("Host", "cap 2", "from 3 to 8");
    night.refuses("Host", "cap 9", "from 3 to 8");
    night.host("cap 4");
    night.refuses("Host", "add-bots 2", "room for 1");
    night.join("Dee").unwrap();
    assert_has(night.join("Eve").unwrap_err(), "full: it seats 4");
    night.refuses("Host", "add-bots", "full");
    night.play("Bob", "leave").join("Eve").unwrap();
    assert_eq!(night.players(), "Ann, Cy, Dee, Eve");
}

#[test]
fn a_lock_keeps_out_all_but_the_host_and_bots() {
    let mut night = Night::lobby(&["Ann"]);
    night.host("lock");
    assert_has(night.join("Bob").unwrap_err(), "locked");
    assert_has(night.bench("Bob").unwrap_err(), "locked");
    let host = night.who("Host");
    night.host("add-bots").join_as(&host, "Hal").unwrap();
    night.host("unlock").join("Bob").unwrap();
    assert_eq!(night.players(), "Ann, Bot 1, Hal, Bob");
}

#[test]
fn bots_come_and_go_under_free_names() {
    let mut night = Night::lobby(&["bot2"]);
    night.host("add-bots 3").host("remove-bot Bot 1").said("The host removes Bot 1.");
    night.refuses("Host", "remove-bot bot2", "bot2 is no bot");
    night.refuses("Host", "add-bots 0", "room for 1 to 5");
    assert_eq!(night.host("add-bots").players(), "bot2, Bot 3, Bot 4, Bot 1");
    night.host("start").refuses("Host", "add-bots", "already started");
}

#[test]
fn a_game_starts_once_with_enough_players() {
    let mut night = Night::lobby(&["Ann"]);
    night.refuses("Host", "start", "needs at least 2 players, and the table has 1");
    night.refuses("Ann", "hide left", "has not started");
    night.join("Bob").unwrap();
    night.host("start").said("The game starts with Ann and Bob.");
    assert_eq!(night.state().phase(), Phase::Playing);
    night.refuses("Host", "start", "already started");
    assert_has(night.join("Cy").unwrap_err(), "join the bench");
}

#[test]
fn nobody_has_two_seats() {
    let mut night = Night::lobby(&["Ann"]);
    let ann = night.who("Ann");
    assert_has(night.join_as(&ann, "Ann Again").unwrap_err(), "already have a seat");
}

#[test]
fn somebody_on_the_bench_can_take_a_seat_in_the_lobby() {
    let mut night = Night::lobby(&["Ann"]);
    let benched = night.bench("Dee").unwrap();
    let dee = night.who("Dee");
    assert_eq!(night.join_as(&dee, "Dee"), Ok(benched));
    assert_eq!(night.host("start").waiting_on(), "Ann and Dee");
}

#[test]
fn a_host_who_gives_up_their_seat_in_the_lobby_is_the_referee() {
    let mut night = Night::lobby(&["Ann", "Bob"]);
    night.refuses("Host", "leave", "Hand over hosting, or abort");
    let host = night.who("Host");
    night.join_as(&host, "Hal").unwrap();
    night.play("Hal", "leave").host("start").host("award Ann, 1, for patience");
    assert_eq!(night.players(), "Ann, Bob");
}

#[test]
fn the_bench_has_a_limit() {
    let mut night = Night::lobby(&[]);
    for number in 0..limits::BENCH {
        night.bench(&format!("Sub {number}")).unwrap();
    }
    assert_has(night.bench("One more").unwrap_err(), "bench is full");
}

#[test]
fn only_so_many_can_come_and_go() {
    let mut sandbox = Sandbox::open(&games(), hands(Pace::Live), Hash::ZERO, false).unwrap();
    let leave = rollbook_protocol::game::Move {
        scope: rollbook_protocol::game::Scope::Table,
        ..rollbook_protocol::game::Move::new("leave")
    };
    for _ in 1..limits::MEMBERS {
        let member = sandbox.join("Ann").unwrap();
        sandbox.play(member, leave.clone()).unwrap();
    }
    assert_eq!(sandbox.join("Ann").unwrap_err().kind, RefusalKind::Limit);
    let host = sandbox.state().host();
    assert_eq!(sandbox.type_in(host, "add-bots").unwrap_err().kind, RefusalKind::Limit);
}
