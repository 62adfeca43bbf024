//! Transcripts, receipts and simulations, and the commands that need no table.

use std::fs;
use std::process::Stdio;

use rollbook_tests::{Person, Server, strings};
use serde_json::Value;

/// Somebody with a finished game in game.jsonl.
fn auditor() -> (Person, String) {
    let person = Person::without_a_server();
    person.run("simulate follow-the-leader --players 5 --games 1 --out made").ok();
    let file = fs::read_dir(person.file("made")).unwrap().next().unwrap().unwrap().path();
    fs::rename(file, person.file("game.jsonl")).unwrap();
    let text = fs::read_to_string(person.file("game.jsonl")).unwrap();
    (person, text)
}

/// With the first roll's readable value changed, and that entry's number.
fn tampered(text: &str) -> (String, u64) {
    let mut lines: Vec<Value> =
        text.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let change = |line: &mut Value| {
        let events = line.get_mut("events")?.as_array_mut()?;
        events.iter_mut().find(|event| event["type"] == "rolled")?["value"] = 9999.into();
        line["seq"].as_u64()
    };
    let seq = lines.iter_mut().find_map(change).unwrap();
    (lines.iter().map(|line| format!("{line}\n")).collect(), seq)
}

#[test]
fn an_audit_has_an_exit_code_for_each_verdict() {
    let (person, text) = auditor();
    let audit = |content: &[u8]| {
        fs::write(person.file("copy.jsonl"), content).unwrap();
        person.run("audit copy.jsonl")
    };
    audit(text.as_bytes()).ok().says("PASSED").says("Not proved:");
    let notepad = format!("\u{feff}{}", text.replace('\n', "\r\n\r\n"));
    audit(notepad.as_bytes()).ok();
    audit(&notepad.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<u8>>()).ok();
    let (changed, seq) = tampered(&text);
    audit(changed.as_bytes()).exits(1).says(&format!("entry {seq} is wrong"));
    audit(&text.as_bytes()[..text.len() / 2]).exits(3).says("INCOMPLETE");
    audit(b"").exits(2).says("empty");
    audit(b"\x89PNG\x1b[2J").exits(2).says("not a Rollbook transcript").never_says("\x1b");
    person.run("audit missing.jsonl").exits(2).says("no such file");

    let key = person.json("audit game.jsonl")["server_key"].as_str().unwrap().to_uppercase();
    person.run(&format!("audit game.jsonl --server-key {key}")).ok().says("the expected one");
    person.run(&format!("audit game.jsonl --server-key {}", "ab".repeat(32))).exits(1);
    person.run("audit game.jsonl --server-key abc").exits(2).says("64 hex digits");
}

#[test]
fn a_folder_gets_the_worst_of_its_verdicts() {
    let (person, text) = auditor();
    person.run("audit made").exits(2).says("no transcript");
    person.run("simulate swarm --players 4 --games 3 --out made/swarm").ok();
    fs::write(person.file("made/notes.txt"), "Not a game.").unwrap();
    fs::write(person.file("made/renamed.txt"), &text).unwrap();
    person.run("audit made").ok().says("4 passed").says("Skipped 1 other file.");
    fs::write(person.file("made/cut.jsonl"), &text[..text.len() / 2]).unwrap();
    person.run("audit made").exits(3).says("1 incomplete");
    fs::write(person.file("made/junk.jsonl"), "junk").unwrap();
    person.run("audit made").exits(2).says("junk.jsonl");
    fs::write(person.file("made/bad.jsonl"), tampered(&text).0).unwrap();
    let report = person.run("audit made --json").exits(1).json();
    let counts = ["passed", "failed", "incomplete", "unreadable"].map(|key| report[key].as_u64());
    assert_eq!(counts, [4, 1, 1, 1].map(Some));
}

#[test]
fn a_replay_stops_where_it_is_told_to_or_at_a_mismatch() {
    let (person, text) = auditor();
    person.run("replay game.jsonl").ok().says("[checked]").says("The seed was");
    let lobby = person.json("replay game.jsonl --to 2");
    assert_eq!((&lobby["phase"], &lobby["seq"]), (&"lobby".into(), &2.into()));
    assert_eq!(strings(&lobby["players"]), ["Player 1", "Player 2"]);
    person.run("replay game.jsonl --to 99999").exits(2).says("the last is");
    let (changed, seq) = tampered(&text);
    fs::write(person.file("bad.jsonl"), changed).unwrap();
    let stopped = person.run("replay bad.jsonl").exits(1).says(&format!("MISMATCH: entry {seq} "));
    stopped.says("Player 5 joins.").never_says("The seed was");
    person.run(&format!("replay bad.jsonl --to {}", seq - 1)).ok();
}

#[test]
fn a_table_is_exported_and_audited_against_a_kept_receipt() {
    let server = Server::start();
    let host = server.person();
    let table = host.create("follow-the-leader --set first_leader=vote --bots 3 --pace manual");
    let ann = server.person().join(&table, "Ann");
    host.run(&format!("host {table} start")).ok();
    ann.run(&format!("export {table} -o early.jsonl")).ok().says("has not ended");
    ann.run("audit early.jsonl").exits(3);
    ann.run(&format!("audit {table}")).exits(3).says("the expected one").says("The kept receipt");
    let seq = ann.json(&format!("move {table} vote bot 1"))["accepted"].as_u64().unwrap();
    assert!(ann.json(&format!("receipt {table}"))["receipt"]["seq"].as_u64() >= Some(seq));
    ann.run(&format!("export {table} -o own.jsonl")).ok().says("holds your secrets");
    host.run(&format!("host {table} abort")).ok();

    let printed = ann.run(&format!("export {table}")).ok().stdout;
    ann.run(&format!("export {table} -o game.jsonl")).ok();
    assert_eq!(fs::read_to_string(ann.file("game.jsonl")).unwrap(), printed);
    ann.run(&format!("export {table} -o no/such/folder")).exits(2).says("Cannot write");
    ann.run(&format!("receipt {table} -o kept.json")).ok();
    ann.run("audit game.jsonl --receipt kept.json").ok().says("The kept receipt for entry");
    ann.run("audit early.jsonl --receipt kept.json").exits(3).says("a receipt shows");
    ann.run("audit game.jsonl --receipt game.jsonl").exits(2).says("not a receipt");
    server.person().run(&format!("receipt {table}")).exits(1).says("no receipt");
}

#[test]
fn a_simulation_is_the_same_for_the_same_seed_on_any_number_of_cores() {
    let person = Person::without_a_server();
    let simulate = |options: &str, threads: &str| {
        let mut command =
            person.command(&format!("simulate swarm --players 5 --games 12 {options}"));
        let printed = command.env("RAYON_NUM_THREADS", threads).output().unwrap().stdout;
        String::from_utf8(printed).unwrap().lines().skip(1).collect::<Vec<_>>().join("\n")
    };
    let figures = simulate("--seed x", "1");
    assert!(figures.contains("win rate"), "{figures}");
    assert_eq!(figures, simulate("--seed x", "4"));
    assert!(simulate("--seed x --out games", "2").starts_with(&figures));
    assert_ne!(figures, simulate("--seed y", "1"));
    assert_ne!(figures, simulate("--seed x --set Stamina=300", "1"));
    assert_eq!(person.json("simulate swarm --players 5 --games 3")["games"], 3);
    person.run("simulate swarm --players 1").exits(1).says("3 to 64");
    person.run("simulate swarm --players 5 --set stamnia=5").exits(1).says("`stamina`?");
    person.run("simulate swarm --players 5 --games 0").exits(2);
}

#[test]
fn games_rules_and_completions_need_no_server_but_can_ask_one() {
    let (person, server) = (Person::without_a_server(), Server::start());
    assert_eq!(person.json("games"), server.person().json("games"));
    person.run("games").ok().says("hunger-games").says("stamina=100");
    person.run("games SWARM").ok().never_says("hunger-games");
    person.run("rules follow the leader").ok().says("Rebel");
    server.person().run("rules team-wor").exits(1).says("Did you mean `team-war`?");
    for shell in ["bash", "zsh", "Fish", "powershell"] {
        person.run(&format!("completions {shell}")).ok().says("simulate");
    }
    person.run("").exits(2).says("A first game");
    person.run("creat swarm").exits(2).says("create");
}

#[test]
fn without_a_server_every_command_that_needs_one_exits_2() {
    // Bound but not listening, so the port refuses and nothing else can take it.
    let socket = tokio::net::TcpSocket::new_v4().unwrap();
    socket.bind(([127, 0, 0, 1], 0).into()).unwrap();
    let person = Person::at(&socket.local_addr().unwrap().to_string());
    let at_a_table = [
        "status", "watch", "play", "leave", "chat", "summary", "export", "audit", "replay", "link",
        "host",
    ];
    let with_more =
        ["join T --name A", "bot T --name A", "move T rebel", "say T hi", "notify T --off"];
    let lines = at_a_table
        .map(|command| format!("{command} T"))
        .into_iter()
        .chain(with_more.map(Into::into));
    let lines = lines.map(|line| line.replace('T', "7Q2MX9KD4B"));
    for line in lines.chain(["create swarm", "games", "tables --public", "trust"].map(Into::into)) {
        let error = person.run(&format!("{line} --json")).exits(2).says("rollbook-server").json();
        assert_eq!(error["error"]["kind"], "no_server", "{line}");
    }
    Person::at("ftp://x").run("games").exits(2).says("ROLLBOOK_SERVER");
}

#[test]
fn a_closed_pipe_causes_no_panic_and_hides_no_verdict() {
    let (person, text) = auditor();
    fs::write(person.file("bad.jsonl"), tampered(&text).0).unwrap();
    for (line, code) in [("replay game.jsonl", 0), ("completions bash", 0), ("audit bad.jsonl", 1)]
    {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let ended = person.command(line).stdout(writer).stderr(Stdio::piped()).output().unwrap();
        assert_eq!((ended.status.code(), ended.stderr), (Some(code), vec![]), "{line}");
    }
}

#[test]
fn a_transcript_larger_than_memory_is_audited_and_never_held_whole() {
    use std::io::Write;

    let person = rollbook_tests::Person::without_a_server();
    let game = rollbook_tests::Stored::all().remove(0).path("transcripts/swarm-finished.jsonl");
    let text = std::fs::read_to_string(&game).unwrap();
    let (path, gap) = (person.file("large.jsonl"), " ".repeat((40 << 20) / text.lines().count()));
    let mut file = std::fs::File::create(&path).unwrap();
    text.lines().for_each(|line| writeln!(file, "{line}{gap}").unwrap());
    let audit = |path: &std::path::Path| {
        let mut capped = rollbook_tests::with_memory_cap(&person.command("audit"), 32);
        rollbook_tests::Running::spawn(capped.arg(path)).wait()
    };
    let (small, large) = (audit(&game), audit(&path));
    assert!(small.stdout.contains("PASSED"), "{small}");
    assert_eq!((large.code, &large.stdout), (small.code, &small.stdout), "{large}");

    file.set_len(200 << 20).unwrap();
    person.run("replay large.jsonl --plain").exits(2).says("limit of 128 MiB");
}
