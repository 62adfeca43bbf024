//! Five people play Follow the Leader from their own terminals while a spectator watches. The
//! server is killed while secret choices are pending, and an auditor then checks the game.

use rollbook_tests::{Person, Running, Server, strings, wait_until};

const NAMES: [&str; 5] = ["Ann", "Bob", "Cy", "Mary Lou", "Éowyn"];

/// Answers the prompt on the screen, if there is a new one, with a move that it offers.
fn answer(terminal: &mut Running, index: usize) {
    if terminal.find_line("Your move (prompt").is_none() {
        return;
    }
    terminal.wait_for("If you say nothing");
    let screen = terminal.output().stdout;
    let prompt = screen.rsplit("Your move (prompt").next().unwrap();
    let listed = prompt.lines().find_map(|line| line.strip_prefix("  Legal now: "));
    let moves: Vec<&str> = listed.map_or(vec!["rebel", "follow"], |all| all.split(" | ").collect());
    terminal.type_line(moves[index % moves.len()]);
}

#[test]
fn five_players_finish_a_game_across_a_crash_and_it_audits() {
    let mut server = Server::start();
    let host = server.person();
    let created = host.json("create follow-the-leader --set first_leader=pick --turn-time 10m");
    let (table, link) = (created["table"].as_str().unwrap(), created["url"].as_str().unwrap());

    let people = NAMES.map(|_| Person::without_a_server());
    let sit_down = |(person, name): (&Person, &str)| {
        let mut terminal = person.spawn(&format!("play {link} --name '{name}' --plain"));
        terminal.wait_for("Waiting for the host to start.");
        terminal
    };
    let mut players: Vec<Running> = people.iter().zip(NAMES).map(sit_down).collect();
    let onlooker = Person::without_a_server();
    let mut spectator = onlooker.spawn(&format!("watch {link}"));
    spectator.wait_for("Éowyn joins.");
    host.run(&format!("host {table} start")).ok();

    // Two of the four who must choose do so before the crash, and one while the server is down.
    let waiting = strings(&host.status(table)["waiting_on"]);
    let seats: Vec<usize> = (0..5).filter(|&seat| waiting.contains(&NAMES[seat].into())).collect();
    assert_eq!(seats.len(), 4);
    seats[..3].iter().for_each(|&seat| _ = players[seat].wait_for("Your move (prompt"));
    for &seat in &seats[..2] {
        players[seat].type_line("rebel");
        players[seat].wait_for(&format!("{} secretly chooses to rebel", NAMES[seat]));
        spectator.wait_for(&format!("{} has chosen.", NAMES[seat]));
    }
    spectator.output().never_says("secretly");
    server.kill();
    players[seats[2]].wait_for("Lost the server");
    players[seats[2]].type_line("follow");
    players[seats[2]].wait_for("Not sent yet: `follow`. That will be sent when the server is back");
    spectator.wait_for("Lost the server");
    server.restart();

    wait_until("the game has ended", || {
        players.iter_mut().enumerate().for_each(|(index, terminal)| answer(terminal, index));
        players.iter_mut().all(Running::has_ended).then_some(())
    });
    let result = host.status(table)["result"].as_str().unwrap().to_owned();
    for terminal in players.into_iter().chain([spectator]) {
        let screen = terminal.wait().ok().says("Reconnected.").says("The server was down");
        let screen = screen.says("[checked]").says(&result).says("PASSED").never_says("Refused");
        assert_eq!(screen.stdout.matches("The game starts with").count(), 1);
    }

    let auditor = Person::without_a_server();
    host.run(&format!("export {table} -o '{}'", auditor.file("game.jsonl").display())).ok();
    server.kill();
    let report = auditor.json("audit game.jsonl");
    assert_eq!((&report["verdict"], &report["timeouts"]), (&"complete".into(), &0.into()));
    assert_eq!((&report["replayed"], strings(&report["keyless"])), (&true.into(), vec![]));
    let replay = auditor.run("replay game.jsonl").ok().never_says("has chosen again");
    for (&seat, choice) in seats.iter().zip(["rebel", "rebel", "follow"]) {
        let chosen =
            replay.stdout.lines().find(|l| l.contains(&format!("{} secretly", NAMES[seat])));
        assert!(chosen.unwrap().contains(choice), "{replay}");
    }
}
