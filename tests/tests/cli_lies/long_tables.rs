//! Tables so long that a command checks them a part at a time, and keeps a copy in its home.

use std::fs;
use std::path::PathBuf;

use rollbook_client::{Home, Play, Role, Session};
use rollbook_protocol::MemberId;
use rollbook_protocol::game::Games;
use rollbook_protocol::record::Input;
use rollbook_protocol::sandbox::Sandbox;
use rollbook_protocol::summary::{self, Wanted};
use rollbook_protocol::transcript::Transcript;
use rollbook_protocol::wire::{ClientMessage, ServerMessage};
use rollbook_tests::{Mock, Person, Server};
use serde_json::json;

use super::{lobby, start, stops_loudly};

/// Of large entries, this many make two parts, and more than a brief command holds on to.
const LONG: usize = 180;
const LARGE: &str = "roll 100d1000000";
const SERVERS_WORD: &str = "that is the server's word";

fn roll(sandbox: &mut Sandbox, times: usize) {
    (0..times).for_each(|_| sandbox.type_in(MemberId(0), LARGE).unwrap());
}

fn long_game(entries: usize) -> (Mock, String, Person) {
    let (mock, table, person) = lobby();
    start(&mut mock.state().sandbox);
    roll(&mut mock.state().sandbox, entries);
    (mock, table, person)
}

/// Where each history began that has been asked for since the last call.
fn asked_from(mock: &Mock) -> Vec<u64> {
    let from = |message| match message {
        ClientMessage::Subscribe(wanted) => wanted.from,
        _ => None,
    };
    mock.state().heard.drain(..).filter_map(from).collect()
}

fn copies(person: &Person) -> Vec<PathBuf> {
    let files = fs::read_dir(person.home().join("checked")).unwrap();
    let paths = files.map(|file| file.unwrap().path());
    paths.filter(|path| path.extension().unwrap() == "records").collect()
}

#[test]
fn only_new_entries_are_asked_for_and_a_bad_copy_costs_only_time() {
    let (mock, table, person) = long_game(LONG);
    let next = mock.state().sandbox.records.len() as u64;
    let first = person.run(&format!("status {table}")).ok().never_says("WARNING");
    let (board, rest) = first.stdout.split_once(SERVERS_WORD).unwrap();
    assert!(board.contains("Swarm, table") && rest.contains("give the same board"), "{first}");
    assert_eq!(asked_from(&mock), [0]);

    roll(&mut mock.state().sandbox, 2);
    let status = person.status(&table);
    assert_eq!((asked_from(&mock), &status["seq"]), (vec![next], &json!(next + 1)));

    let [copy] = copies(&person).try_into().unwrap();
    let whole = fs::read(&copy).unwrap();
    let mut flipped = whole.clone();
    flipped[whole.len() / 20] ^= 1;
    let later = [b"rollbook copy 9", &whole[15..]].concat();
    for (bad, from) in
        [(&whole[..whole.len() - 1], next + 1), (&flipped[..], next / 10), (&later[..], 0)]
    {
        fs::write(&copy, bad).unwrap();
        assert_eq!(person.status(&table), status);
        let [asked] = asked_from(&mock).try_into().unwrap();
        assert!(asked <= from && fs::read(&copy).unwrap() == whole, "it asked from {asked}");
    }

    // Another command is at work on it.
    let lock = fs::File::open(copy.with_extension("lock")).unwrap();
    lock.lock().unwrap();
    roll(&mut mock.state().sandbox, 1);
    assert_eq!(person.status(&table)["seq"], next + 2);
    assert!(asked_from(&mock) == [next + 2] && fs::read(&copy).unwrap() == whole);
}

#[test]
fn lies_before_and_after_the_copys_end_are_caught() {
    let (mock, table, person) = long_game(LONG);
    let (mut fork, line) = (mock.state().sandbox.clone(), format!("status {table}"));
    roll(&mut mock.state().sandbox, 1);
    person.run(&line).ok();

    mock.state().on_send = Box::new(|message| {
        if let ServerMessage::View(view) = message {
            view.table.board.as_mut().unwrap().title = "A false board".into();
        }
    });
    let warned = person.run(&line).ok().says("WARNING: the server's board is not the one");
    let (early, checked) = warned.stdout.split_once("in place of that one").unwrap();
    assert!(early.contains("A false board") && !checked.contains("A false board"), "{warned}");
    person.run(&format!("{line} --json")).ok().never_says("A false board");

    // A forged signature, which is the one thing that is not checked again in the copy.
    let honest = mock.state().sandbox.clone();
    roll(&mut mock.state().sandbox, 1);
    mock.state().forge_last(|entry| match &mut entry.input {
        Input::Act(act) => act.proof.as_mut().unwrap().signature.0[0] ^= 1,
        other => panic!("{other:?}"),
    });
    let evidence = stops_loudly(person.run(&line).says(SERVERS_WORD), "signature is not");
    let kept = |field: &str| evidence[field].as_array().unwrap();
    assert_eq!(kept("entries").len(), honest.records.len());
    assert_eq!(kept("offered_entries").last().unwrap()["seq"], honest.records.len());

    // A lie that is taken back when the history is read again was still told.
    mock.state().sandbox = honest;
    person.run(&line).ok();
    roll(&mut mock.state().sandbox, 1);
    let mut is_first = true;
    mock.state().on_send = Box::new(move |message| {
        if let ServerMessage::Entry(entry) = message {
            entry.record.hash.0[0] ^= u8::from(std::mem::take(&mut is_first));
        }
    });
    stops_loudly(person.run(&line), "the chain gives the hash");

    fork.type_in(MemberId(0), "roll d6").unwrap();
    roll(&mut fork, 3);
    mock.state().sandbox = fork;
    for _ in 0..2 {
        stops_loudly(person.run(&line), "signed a receipt for the hash");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_status_a_summary_and_an_export_do_not_hold_the_table() {
    let (mock, table, person) = long_game(700);
    let capped = |line: &str| {
        let command = person.command(&format!("{line} {table}"));
        rollbook_tests::Running::spawn(&mut rollbook_tests::with_memory_cap(&command, 32)).wait()
    };
    capped("status").ok().says("give the same board");
    let (records, games) = (mock.state().sandbox.records.clone(), Games::stock());
    let whole = summary::summary(&games, &records, [], Wanted::default()).unwrap();
    assert!(capped("summary").ok().stdout == whole);
    capped("export -o /dev/null").ok().says(&format!("entries 0 to {}", records.len() - 1));
    assert_eq!(capped("replay --plain").code, None, "one that holds it all is stopped by the cap");
}

#[tokio::test]
async fn a_player_goes_on_from_their_copy_and_gets_every_secret_at_the_end() {
    let server = Server::start_with(&["--inputs-per-minute", "100000"]);
    let (host, games) = (server.person(), Games::stock());
    let table = host.create("follow-the-leader --set first_leader=vote --bots 4 --pace manual");
    let host = host.join(&table, "Ann");
    // The game waits for his vote throughout.
    server.person().join(&table, "Bob");
    host.run(&format!("host {table} start")).ok();
    let (home, url) = (Home::open(host.home()).unwrap(), server.url().parse().unwrap());
    let open = async || Session::open(&home, &games, &url, table.parse().unwrap(), Role::Own).await;
    let mut session = open().await.unwrap();
    for _ in 0..LONG {
        let sent = session.act(Play::words(LARGE)).unwrap();
        session.answer(sent).await.unwrap();
    }
    session.close().await.unwrap();

    // The news counts entries that the command no longer holds.
    let status = host.status(&table);
    let news = status["news"][0].as_str().unwrap();
    let rolls: usize = news.rsplit(' ').nth(1).unwrap().parse().unwrap();
    assert!(rolls >= 100 * LONG, "{news}");
    let words = status["moves"][0].as_str().unwrap();
    host.run(&format!("move {table} {words}")).ok();

    // A spectator's copy is another, since this one has the vote that was just cast.
    let told = host.json(&format!("summary {table} --split discord"));
    let whole = open().await.unwrap();
    assert!(whole.records().iter().any(|record| !record.openings.is_empty()));
    let wanted = Wanted { split: Some(summary::DISCORD_CHARS), ..Wanted::default() };
    let length = whole.records().len();
    let text = summary::summary(&games, whole.records(), [], wanted).unwrap();
    whole.close().await.unwrap();
    let parts: Vec<&str> = summary::parts(&text).collect();
    assert!(told == json!({ "table": table, "round": null, "summary": text, "parts": parts }));
    assert_eq!(copies(&host).len(), 2);
    #[cfg(unix)]
    for copy in copies(&host) {
        use std::os::unix::fs::PermissionsExt;
        assert_eq!(fs::metadata(copy).unwrap().permissions().mode() & 0o777, 0o600);
    }

    let onlooker = server.person();
    onlooker.run(&format!("status {table}")).ok();
    host.run(&format!("host {table} abort --yes")).ok();
    onlooker.run(&format!("audit {table}")).ok().says("PASSED");
    let exported = onlooker.run(&format!("export {table}")).ok().stdout;
    assert!(Transcript::read(exported.as_bytes()).unwrap().records().len() > length);
}
