//! What must not happen, and what `check` says.

use rollbook_tests::strings;

use crate::bridge::Bridge;
use crate::service::PASSWORD;
use crate::table::{PROMPT, Table};
use crate::user::{User, shown};

fn players(table: &Table) -> Vec<String> {
    strings(&table.status()["players"])
}

#[test]
#[ignore = "needs the Showdown server that tests/bridges/run installs"]
fn players_words_stay_text_with_the_rank_and_without() {
    let mut bridge = Bridge::running("hostile");
    let mut table = Table::open("hostile");
    let names = ["Al<em>xy</em>", "Click Here", "Di\"><img**zz**"];
    let _users = table.sign_up("hostile", &names);
    let _bystander = User::registered("Bystander", "hostile");
    table.start();
    table.host.say(".host");
    table.host.press("Narrate");
    let form = table.host.wait("a form", |host| {
        let html = host.private().pop()?;
        Some(html.split_once("<form data-submitsend=\"")?.1.split('"').next()?.to_owned())
    });

    let words = "/leave <img src=x> [[a <b.com>]] click here Bystander &amp; spoiler: ``z``";
    for round in ["Boxed", "Plain"] {
        match round {
            "Boxed" => table
                .host
                .send(&format!("hostile|{}", form.replace("{text}", &format!("{words} {round}")))),
            _ => table.host.whisper(&format!("narrate {words} {round}")),
        }
        let line = table.host.reads(&format!("{words} {round}"));
        assert_eq!(line.starts_with("/raw "), round == "Boxed", "{line}");
        let live = if round == "Boxed" { ["<img", "<b.com"] } else { ["[[", "spoiler:"] };
        assert!(!live.iter().chain(&["Bystander"]).any(|it| line.contains(it)), "{line}");
        if round == "Boxed" {
            table.host.confirm("hostile|/roomdeauth Bot hostile", "| Bot hostile|bothostile");
        }
    }
    let boxes = table.host.public().into_iter().filter(|line| line.starts_with('/'));
    let boxes = Vec::from_iter(boxes).concat();
    assert!(names.iter().all(|name| shown(&boxes).contains(name)), "{boxes}");
    assert!(!boxes.contains("<em>") && !boxes.contains("<img"), "{boxes}");
    bridge.log().never_says("too fast").never_says("Showdown refused");
}

#[test]
#[ignore = "needs the Showdown server that tests/bridges/run installs"]
fn a_seat_belongs_to_a_registered_name() {
    let _bridge = Bridge::running("names");
    let mut shy = User::registered("Kit", "names");
    let mut table = Table::open("names");
    let mut users = table.sign_up("names", &["Gus", "Hal", "Ida"]);

    // Having been somebody established, this one can send private messages under a free name.
    let mut drifter = User::registered("Jo", "names");
    drifter.take_name("Gus 2", false);
    drifter.whisper("join");
    drifter.is_told("Anybody could take an unregistered name");
    drifter.take_name("Gus 2", true);
    drifter.say(".start");
    drifter.is_told("You have no seat");
    table.host.confirm("names|/roomvoice Gus 2", "|+Gus 2|gus2");

    shy.confirm("|/blockpms", "blocking");
    shy.press("Join");
    shy.wait("the server's refusal", |it| it.screen().contains("You are blocking").then_some(()));
    shy.say("/me in");
    shy.is_told("You are in, as Kit.");
    shy.say(".link");
    assert!(shy.is_told("Your private link").contains('#'));
    assert!(table.host.find_public("private link").is_none());

    let mut stranger = User::registered("Lee", "ranked");
    stranger.confirm("|/pm Bot names, join", "you must be in the game's room");

    // The server would send what is meant for the old names on to the new.
    for user in &mut users {
        user.take_name(&format!("Not {}", user.name), true);
    }
    drifter.say("/me in");
    drifter.say(".start");
    drifter.is_told("Done: start");
    assert_eq!(players(&table), ["Gus", "Hal", "Ida", "Kit", "Gus 2"]);
    let waiting = table.waiting_on();
    let old_name = |user: &User| user.name.replace("Not ", "");
    let user = users.iter_mut().find(|user| waiting.contains(&old_name(user))).unwrap();
    // Prompts go out in the order of the seats, and one of the last two is not the Leader.
    shy.wait("a prompt", |shy| shy.find_told(PROMPT).or_else(|| drifter.find_told(PROMPT)));
    user.whisper("rebel");
    user.is_told("You have no seat");
    assert!(user.private().iter().all(|message| !message.contains(PROMPT)), "{}", user.screen());
    user.take_name(&old_name(user).to_uppercase(), true);
    user.is_told(PROMPT);
    user.whisper("rebel");
    user.is_told("Done: rebel");
}

#[test]
#[ignore = "needs the Showdown server that tests/bridges/run installs"]
fn old_lines_are_not_obeyed_after_a_restart_or_a_lost_connection() {
    let mut bridge = Bridge::running("backlog");
    let mut table = Table::open("backlog");
    let mut users = table.sign_up("backlog", &["Max", "Ned", "Oz"]);
    let mut late = User::registered("Pam", "backlog");
    bridge.kill();
    late.say("/me in");
    table.host.say(".start");
    bridge.start();
    // Requests are obeyed in order, so the backlog would have been by now.
    late.whisper("board");
    late.is_told("sign-up, 3 of");

    let waiting = table.start();
    let user = users.iter_mut().find(|user| waiting.contains(&user.name)).unwrap();
    user.is_told(PROMPT);
    bridge.cut_connection();
    bridge.wait_for_login(2);
    user.whisper("follow");
    user.is_told("Done: follow");
    assert_eq!((players(&table).len(), table.waiting_on().len()), (3, 1));
    assert!(late.find_told("").is_none(), "{}", late.screen());
}

#[test]
#[ignore = "needs the Showdown server that tests/bridges/run installs"]
fn check_says_what_is_wrong() {
    let bridge = Bridge::new("ranked", &["Ranked", "unranked"]);
    let said = bridge.finish("check", PASSWORD).ok().says("Logged in to Showdown as Bot ranked.");
    said.says("rank for boxes and buttons in ranked").says("is not a Room Bot in unranked");
    for (verb, code) in [("check", 1), ("run", 78)] {
        bridge.finish(verb, "a bad guess").exits(code).says("Showdown refused the password");
    }

    let mut owner = User::registered("Host unranked", "unranked");
    owner.confirm("unranked|/modchat +", "Moderated chat was set");
    let said = Bridge::new("unranked", &["nowhere", "unranked"]).finish("check", PASSWORD).exits(1);
    said.says("Cannot join nowhere").says("Only rank + and above can speak in unranked");
    assert_eq!(owner.public(), [""; 0]);
}
