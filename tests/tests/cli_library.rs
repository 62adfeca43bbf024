//! The client library, with games that it knows and games that it does not.

use std::time::Duration;

use rollbook_client::{Error, Follower, Home, Play, Role, Seat, Session, Update};
use rollbook_protocol::Hash;
use rollbook_protocol::game::{Bot, Games};
use rollbook_protocol::wire::ServerMessage;
use rollbook_tests::{Mock, PATIENCE, Person, Server};
use tokio::time::timeout;

async fn open(person: &Person, games: Games, url: &str, table: &str) -> Result<Session, Error> {
    let (home, server) = (Home::open(person.home()).unwrap(), url.parse().unwrap());
    Session::open(&home, &games, &server, table.parse().unwrap(), Role::Own).await
}

/// Plays to the end, and cancels `next` all along the way.
async fn play_out(session: &mut Session) -> Vec<Update> {
    let (mut updates, mut bot, mut is_waiting) = (Vec::new(), Bot::new(Hash::ZERO), false);
    while !matches!(updates.last(), Some(Update::Over)) {
        let Ok(update) = timeout(Duration::from_micros(1), session.next()).await else { continue };
        updates.push(update.unwrap());
        is_waiting &= !matches!(updates.last(), Some(Update::Answer { .. }));
        if let Some(words) = session.suggest(&mut bot).filter(|_| !is_waiting) {
            session.act(words).unwrap();
            is_waiting = true;
        }
    }
    updates
}

#[tokio::test]
async fn an_unknown_game_is_played_told_and_exported_like_a_known_one() {
    let server = Server::start();
    let host = server.person();
    let table = host.create("follow-the-leader --set first_leader=vote --bots 4 --pace manual");
    let mut session = open(&host, Games::default(), server.url(), &table).await.unwrap();
    let sent = session.join("Ann").unwrap();
    assert_eq!(session.answer(sent).await.unwrap(), Some(1));
    let sent = session.act(Play::words("START")).unwrap();
    session.answer(sent).await.unwrap();
    let updates = timeout(PATIENCE, play_out(&mut session)).await.unwrap();

    let (mut story, mut retellings) = (Vec::new(), 0);
    for update in updates {
        match update {
            Update::Entry(entry) => story.push(entry),
            Update::Retold(entries) => (story, retellings) = (entries, retellings + 1),
            _ => {}
        }
    }
    let mut known = open(&host, Games::stock(), server.url(), &table).await.unwrap();
    for entry in &story {
        let Some(Update::Entry(expected)) = known.try_next() else { panic!("too many entries") };
        assert_eq!((entry.seq, &entry.lines), (expected.seq, &expected.lines));
    }
    assert_eq!((retellings, story.len(), session.view()), (1, known.records().len(), known.view()));
    std::fs::write(host.file("game.jsonl"), session.transcript().await.unwrap()).unwrap();
    host.run("audit game.jsonl").ok();
}

#[tokio::test]
async fn in_an_unknown_game_a_line_must_tell_the_roll_that_was_checked() {
    let mock = Mock::start("swarm");
    ["A", "B", "C"].iter().for_each(|name| _ = mock.state().sandbox.join(name).unwrap());
    mock.state().sandbox.type_in(rollbook_protocol::MemberId(0), "start").unwrap();
    let (person, table) = (Person::at(mock.url()), mock.table());
    open(&person, Games::default(), mock.url(), &table).await.unwrap();
    mock.state().on_send = Box::new(|message| {
        if let ServerMessage::Entry(delivered) = message {
            let lines = delivered.told.iter_mut().flat_map(|told| &mut told.lines);
            lines.flat_map(|line| &mut line.roll).for_each(|roll| roll.value += 1);
        }
    });
    let error = open(&person, Games::default(), mock.url(), &table).await.err().unwrap();
    assert!(error.to_string().contains("a roll that is not the one in its bytes"), "{error}");
}

#[tokio::test]
async fn time_is_told_by_the_servers_clock() {
    let mock = Mock::start("swarm");
    let session = open(&Person::at(mock.url()), Games::stock(), mock.url(), &mock.table()).await;
    let ahead = session.unwrap().now() - mock.state().sandbox.now;
    assert!(u128::from(ahead) < PATIENCE.as_millis());
}

#[tokio::test]
async fn two_sessions_of_one_person_both_get_through() {
    let server = Server::start();
    let host = server.person();
    let table = host.create("swarm");
    let mut one = open(&host, Games::stock(), server.url(), &table).await.unwrap();
    let mut other = open(&host, Games::stock(), server.url(), &table).await.unwrap();
    let add_bot = |session: &mut Session| session.act(Play::words("add-bots")).unwrap();
    let (first, second, third) = (add_bot(&mut one), add_bot(&mut one), add_bot(&mut other));
    other.answer(third).await.unwrap();
    assert!(one.answer(first).await.unwrap() < one.answer(second).await.unwrap());
    assert_eq!(one.view().table.players().count(), 3);
}

#[tokio::test]
async fn one_follower_serves_many_seats_and_each_sees_only_its_own_secrets() {
    let server = Server::start();
    let host = server.person();
    let table = host.create("follow-the-leader --set first_leader=vote --pace manual");
    let (bridge, url) = (server.person(), server.url().parse().unwrap());
    let (home, games) = (Home::open(bridge.home()).unwrap(), Games::stock());
    let mut follower = Follower::open(&home, &games, &url, table.parse().unwrap()).await.unwrap();
    let mut seats = Vec::new();
    for name in (1..=12).map(|number| format!("Player {number}")) {
        let mut seat = Seat::new(&follower, Role::Bot(name.clone())).unwrap();
        let sent = seat.join(&name).unwrap();
        seat.answer(&mut follower, sent).await.unwrap();
        seats.push(seat);
    }
    host.run(&format!("host {table} start")).ok();
    for (seat, number) in seats.iter_mut().zip(1..) {
        let view = seat.view(&mut follower).await.unwrap().view;
        assert!(view.you.as_ref().unwrap().your_move);
        let next = format!("Player {}", number % 12 + 1);
        let vote = Play::words(format!("vote {next}"));
        let late = seat.act(&follower, &view, vote.clone().prompt(9)).unwrap();
        let sent = seat.act(&follower, &view, vote).unwrap();
        assert_eq!(seat.answer(&mut follower, sent).await.unwrap(), Some(13 + number));
        assert!(matches!(seat.answer(&mut follower, late).await, Err(Error::Refused(_))));
        let secrets = seat.view(&mut follower).await.unwrap().secrets;
        let secrets: Vec<_> = secrets.into_iter().map(|told| told.line.text).collect();
        assert_eq!(secrets, [format!("Player {number} secretly votes for {next}.")]);
    }
    assert!(follower.view().you.is_none());
    assert!(follower.records().iter().all(|record| record.openings.is_empty()));
    follower.close().await.unwrap();
    host.run(&format!("audit {table}")).exits(3);
}
