//! Whole games, by buttons.

use std::collections::HashSet;
use std::time::Duration;

use rollbook_tests::{Person, Running, strings, wait_until};

use crate::club::{Club, labels, link_in, wait_for_pause};
use crate::mock::Message;

const NAMES: [&str; 5] = ["Ann", "Bob", "Cy", "Mary Lou", "Éowyn"];

/// Those whom the newest call notified take their turns, unless they have answered it. Gives how
/// many moves were made.
fn answer_call(club: &Club, names: &[&str], answered: &mut HashSet<(String, String)>) -> usize {
    let call = club.discord.world().public().filter(|it| !it.pinged.is_empty()).last().cloned();
    let Some(call) = call else { return 0 };
    let users = names.iter().map(|name| club.user(name));
    let called = users.filter(|user| call.pinged.contains(&user.account.id));
    let called = called.filter(|user| answered.insert((call.id.clone(), user.account.id.clone())));
    called.filter(|user| user.take_turn(&call).contains("Done: ")).count()
}

fn answer_terminal(terminal: &mut Running) {
    if terminal.find_line("Your move (prompt").is_some() {
        terminal.wait_for("If you say nothing");
        let screen = terminal.output().stdout;
        let prompt = screen.rsplit("Your move (prompt").next().unwrap();
        let legal = prompt.lines().find_map(|line| line.strip_prefix("  Legal now: "));
        terminal.type_line(legal.map_or("follow", |all| all.split(" | ").next().unwrap()));
    }
}

fn ending(club: &Club, after: &Message) -> Option<Message> {
    let is_it = |it: &&Message| it.id > after.id && it.content.contains("Record to audit");
    club.discord.world().public().find(is_it).cloned()
}

#[test]
fn five_in_the_chat_and_one_by_link_finish_a_game_across_a_kill_and_it_audits() {
    let mut club = Club::open("");
    let (board, link) = club.sign_up("follow-the-leader turn=10m leader=Fay", &NAMES);
    let (fay, auditor) = (Person::without_a_server(), Person::without_a_server());
    let mut terminal = fay.spawn(&format!("play {link} --name Fay --plain"));
    terminal.wait_for("Waiting for the host to start.");
    club.user("Ann").press(&board, "Start").answer();
    assert_eq!(auditor.status(&link)["phase"], "lobby");
    club.host().press(&board, "Start").says("Done");

    let call = club.read("Waiting on «<@");
    assert_eq!(call.pinged.len(), 5);
    let panels = NAMES.map(|name| club.user(name).press(&call, "Your move").answer());
    club.user("Ann").press(&panels[0], "Rebel").says("Done: rebel");
    club.user("Bob").rb("Follow").says("Done: follow");
    club.kill_bridge();
    wait_for_pause(&link);
    club.start_bridge();
    // A button from before the restart still works.
    club.user("Cy").press(&panels[2], "Rebel").says("Done: rebel");
    let mut waiting = strings(&auditor.status(&link)["waiting_on"]);
    waiting.sort();
    assert_eq!(waiting, ["Mary Lou", "Éowyn"]);
    for message in club.discord.world().public() {
        let all = [&message.earlier[..], std::slice::from_ref(&message.content)].concat().concat();
        assert!(!all.contains("secretly chooses") && !all.contains("Done"), "{all}");
    }
    club.user("Mary Lou").press(&panels[3], "Follow").says("Done: follow");
    club.user("Éowyn").press(&panels[4], "Follow").says("Done: follow");

    let mut answered = HashSet::new();
    let end = wait_until("the game has ended", || {
        answer_terminal(&mut terminal);
        answer_call(&club, &NAMES, &mut answered);
        ending(&club, &board)
    });
    let status = auditor.status(&link);
    let (result, winner) = (status["result"].as_str().unwrap(), &status["placings"][0][0]);
    assert!(end.shown().contains(result), "{result} in {end:?}");
    let standings = end.shown().split_once("Standings«**» in Dice Club: ").unwrap().1.to_owned();
    // Fay is a guest, and so in no standings.
    let top = if winner == "Fay" { NAMES.to_vec() } else { vec![winner.as_str().unwrap()] };
    assert!(top.iter().any(|name| standings.starts_with(&format!("1. {name} ("))), "{standings}");
    club.user("Cy").command("standings", "").says("Standings«**» in Dice Club: ");
    club.wait("the one board shows the result", |world| {
        world.message(&board.id).filter(|board| board.shown().contains(result)).map(drop)
    });
    assert_eq!(
        club.discord.world().public().filter(|it| it.content.contains("The game starts")).count(),
        1
    );
    terminal.wait().ok().says("PASSED");

    auditor.run(&format!("export {} -o game.jsonl", link_in(&end, "Replay"))).ok();
    let report = auditor.json("audit game.jsonl");
    assert_eq!((&report["verdict"], &report["timeouts"]), (&"complete".into(), &0.into()));
    let bridged = strings(&report["bridged"]);
    assert!(NAMES.iter().all(|name| bridged.contains(&name.to_string())), "{bridged:?}");
    assert!(!bridged.contains(&"Fay".into()));
    let replay = auditor.run("replay game.jsonl").ok().stdout;
    let first_round: Vec<&str> =
        replay.lines().filter(|it| it.contains(" secretly ")).take(5).collect();
    for (index, choice) in ["rebel", "follow", "rebel", "follow", "follow"].iter().enumerate() {
        assert!(
            first_round[index].contains(NAMES[index]) && first_round[index].contains(choice),
            "{replay}"
        );
    }
}

#[test]
fn each_stock_game_offers_moves_that_discord_takes() {
    let club = Club::open("");
    let games = club.host().suggestions("new", "");
    assert!(games.len() >= 5, "{games:?}");
    // These two have tests of their own.
    for game in
        games.iter().filter(|game| !["freeform", "follow-the-leader"].contains(&game.as_str()))
    {
        club.user("Ann").rb(&format!("games {game}")).says(game);
        let (board, _) = club.sign_up(&format!("{game} turn=10m"), &NAMES[..4]);
        club.host().rb("start").says("Done");
        assert!(labels(&club.host().rb("host").answer()).contains(&"Pause".into()));
        let (mut answered, mut moves) = (HashSet::new(), 0);
        wait_until("some moves are made", || {
            moves += answer_call(&club, &NAMES[..4], &mut answered);
            (moves >= 5 || ending(&club, &board).is_some()).then_some(())
        });
        assert!(moves > 0, "{game}");
        let doubt = club.host().rb("abort").answer();
        if labels(&doubt) == ["Confirm"] {
            club.host().press(&doubt, "Confirm").answer();
        }
        wait_until("it has ended", || ending(&club, &board));
    }
}

#[test]
fn forty_players_take_a_few_messages_at_discords_usual_rate() {
    let club = Club::open("");
    club.discord.world().rates.window = Duration::from_secs(5);
    let names: Vec<String> =
        (10..50).map(|n| format!("Player with a very long name {n}")).collect();
    let names: Vec<&str> = names.iter().map(String::as_str).collect();
    club.sign_up("freeform turn=10m seats=64", &names);
    club.host().rb("start").says("Done");
    club.host().rb("ask-for-player Whom do you attack?").says("Done");
    let call = club.read("Waiting on «<@");
    assert_eq!(call.pinged.len(), 40);

    let users: Vec<_> = names.iter().map(|name| club.user(name)).collect();
    let opened: Vec<_> = users.iter().map(|user| user.press(&call, "Your move")).collect();
    let picks = users.iter().zip(opened).enumerate().map(|(index, (user, opened))| {
        let (panel, target) = (opened.answer(), names[(index + 1) % 40]);
        assert_eq!(labels(&panel).iter().filter(|it| names.contains(&it.as_str())).count(), 39);
        (user.press(&panel, target), target)
    });
    for (pick, target) in picks.collect::<Vec<_>>() {
        pick.says(&format!("Done: answer {target}"));
    }
    club.host().rb("reveal").says("Done");
    club.host().rb("narrate That was the round.").says("Done");
    club.read("That was the round.");
    let posts = club.discord.world().public().count();
    assert!(posts <= 10, "{posts} messages");
}
