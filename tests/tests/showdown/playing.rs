//! Whole games.

use rollbook_tests::{Person, strings, wait_until};

use crate::bridge::Bridge;
use crate::table::{PROMPT, Table};
use crate::user::{User, shown};

/// The player at a terminal. Each look is a process, so she does not look often.
fn play_as_fay(fay: &Person, link: &str) {
    if strings(&fay.status(link)["waiting_on"]).contains(&"Fay".into())
        && fay.run(&format!("move {link} follow")).code != Some(0)
    {
        fay.run(&format!("move {link} pass"));
    }
    std::thread::sleep(std::time::Duration::from_millis(300));
}

#[test]
#[ignore = "needs the Showdown server that tests/bridges/run installs"]
fn five_in_the_chat_and_one_by_link_finish_a_game_across_a_crash() {
    let mut bridge = Bridge::running("league");
    let mut table = Table::open("league");
    let mut users = table.sign_up("league", &["Ann", "Bob", "Cy", "Mary Lou", "Eve"]);
    table.outsider.run(&format!("join {} --name Fay", table.link)).ok();
    let waiting = table.start();

    // One is the Leader, so four or five in the chat must choose. Two do so before the crash.
    let mut asked = Vec::from_iter(users.iter_mut().filter(|user| waiting.contains(&user.name)));
    asked.iter_mut().for_each(|user| _ = user.is_told(PROMPT));
    asked[0].say(".follow");
    asked[0].is_told("so it was not played");
    assert_eq!(table.waiting_on(), waiting);
    asked[0].whisper("Rebel");
    asked[0].is_told("Done: rebel");
    asked[1].press("Follow");
    asked[1].is_told("Done: follow");
    let chosen = [(asked[0].name.clone(), "rebel"), (asked[1].name.clone(), "follow")];
    assert!(table.host.public().iter().all(|line| !shown(line).contains("secretly")));

    bridge.kill();
    wait_until("the game is paused", || table.is_paused().then_some(()));
    bridge.start();
    table.play_out(&mut users, play_as_fay);

    let story = table.audit();
    let (first_choices, _) = story.split_once("All choices are in").unwrap();
    assert!(!first_choices.contains("has chosen again"), "{story}");
    for (name, choice) in chosen {
        let first = story.lines().find(|line| line.contains(&format!("{name} secretly")));
        assert!(first.unwrap().contains(choice), "{story}");
    }
    let edits = table.host.public().into_iter().filter(|line| line.starts_with("/uhtmlchange "));
    assert!(edits.count() > 0);
    println!("{}", users[0].screen());
    bridge.log().never_says("Showdown refused");
}

/// Eight answers at once are more than the server would queue for the bot.
#[test]
#[ignore = "needs the Showdown server that tests/bridges/run installs"]
fn without_the_rank_a_game_is_played_in_plain_text() {
    let mut bridge = Bridge::running("plain");
    let mut table = Table::open("plain");
    let mut users = table.sign_up("plain", &Vec::from_iter((1..=8).map(|n| format!("Plain {n}"))));
    let mut unregistered = User::unregistered("Drifter", "plain");
    unregistered.say("/me in");
    unregistered.reads("Drifter: I cannot message you.");

    let mut waiting = table.start();
    // Only those who are waited on have their names written so as to alert them.
    let first = table.host.reads("Waiting on");
    let called = users.iter().map(|user| user.name.clone()).filter(|name| first.contains(name));
    waiting.sort();
    assert_eq!(Vec::from_iter(called), waiting, "{first}");

    table.play_out(&mut users, |_, _| {});
    table.audit();
    let public = table.host.public();
    assert!(public.iter().all(|line| !line.starts_with('/')), "{public:?}");
    println!("{}", users[0].screen());
    bridge.log().never_says("too fast").never_says("a line for plain");
}

#[test]
#[ignore = "needs the Showdown server that tests/bridges/run installs"]
fn thirty_play_within_the_throttle() {
    let mut bridge = Bridge::running("crowd");
    let mut table = Table::open("crowd");
    let mut users = table.sign_up("crowd", &Vec::from_iter((1..=30).map(|n| format!("Crowd {n}"))));
    assert_eq!(table.start().len(), 29);
    table.play_out(&mut users, |_, _| {});
    let rounds = table.audit().lines().filter(|line| line.contains("Round ")).count();
    let lines = table.host.public().into_iter().filter(|line| !line.starts_with("/uhtmlchange "));
    assert!(lines.count() <= 6 + 8 * rounds);
    bridge.log().never_says("too fast").never_says("Showdown refused");
}
