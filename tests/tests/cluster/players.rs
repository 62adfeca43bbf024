//! Bots at a table of every game, each a checking client that reaches it through another node.

use std::collections::HashSet;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::SeqCst};
use std::time::Duration;

use rollbook_client::{Home, Play, Role, ServerUrl, Session, Update};
use rollbook_protocol::audit::{Expected, Verdict, audit};
use rollbook_protocol::game::{Bot, Games};
use rollbook_protocol::record::{Entry, Input, Record};
use rollbook_protocol::transcript::Transcript;
use rollbook_protocol::wire::{Channel, Settings};
use rollbook_protocol::{Hash, TableCode, Token};
use rollbook_tests::PATIENCE;
use tokio::task::JoinHandle;

use crate::wire::Wire;
use crate::{get, now, until};

type Options = &'static [(&'static str, &'static str)];

/// Each game with its seats, its options, and how many moves it outlasts whatever the dice do.
const GAMES: [(&str, usize, Options, u64); 4] = [
    ("follow-the-leader", 6, &[], 5),
    ("hunger-games", 3, &[("preset", "quick")], 1),
    ("swarm", 3, &[], 1),
    ("team-war", 4, &[("day_limit", "8")], 4),
];

/// What the players at one table share.
#[derive(Default)]
struct Pace {
    /// Moves are rationed, so that each fault meets some. Chat is not.
    ration: AtomicU64,
    /// The game must outlast the faults, so past this many moves the host only rolls free dice.
    safe_moves: AtomicU64,
    under_way: AtomicU64,
    moves: AtomicU64,
    /// The time on the latest move.
    moved_at: AtomicU64,
}

pub struct Table {
    pub code: TableCode,
    pub token: Token,
    /// The entries before the first move.
    opening: usize,
    pace: Arc<Pace>,
    players: Vec<JoinHandle<(Session, Vec<String>)>>,
}

pub struct Club {
    pub tables: Vec<Table>,
    /// Each prefers another node.
    balancers: Vec<Wire>,
    _homes: tempfile::TempDir,
}

fn preferring(ports: &[u16], first: usize) -> Vec<u16> {
    ports.iter().cycle().skip(first).take(ports.len()).copied().collect()
}

impl Club {
    /// Starts the games, on each node in turn.
    pub async fn open(ports: &[u16]) -> Self {
        let (homes, mut balancers) = (tempfile::tempdir().unwrap(), Vec::new());
        for first in 0..3 {
            balancers.push(Wire::to(preferring(ports, first)).await);
        }
        let mut tables = Vec::new();
        for (index, (game, seats, options, safe_moves)) in GAMES.into_iter().enumerate() {
            let places = (0..seats).map(|seat| {
                let port = balancers[(index + seat) % 3].port;
                let home = Home::open(homes.path().join(format!("{game}-{seat}"))).unwrap();
                (home, format!("127.0.0.1:{port}").parse().unwrap())
            });
            let options = options.iter().map(|&(key, value)| (key.into(), value.into())).collect();
            let settings = Settings { game: game.into(), options, ..Settings::default() };
            let table = Table::start(&settings, places.collect()).await;
            table.pace.safe_moves.store(safe_moves, SeqCst);
            tables.push(table);
        }
        let club = Self { tables, balancers, _homes: homes };
        club.play_on().await;
        club
    }

    /// What a load balancer's health check does.
    pub fn use_only(&self, ports: &[u16]) {
        for (first, balancer) in self.balancers.iter().enumerate() {
            balancer.retarget(preferring(ports, first));
        }
    }

    /// Lets a few moves go, so that some may be on their way when a fault comes.
    pub fn stir(&self) {
        self.tables.iter().for_each(|table| table.pace.ration.store(1, SeqCst));
    }

    /// Waits until every game has taken a move that is later than this call.
    pub async fn play_on(&self) {
        let since = now();
        until("every game goes on", async || {
            let waiting = self.tables.iter().filter(|it| it.pace.moved_at.load(SeqCst) <= since);
            let mut none = true;
            for table in waiting {
                assert!(!table.players.iter().any(JoinHandle::is_finished), "a player has left");
                if table.pace.under_way.load(SeqCst) == 0 {
                    table.pace.ration.store(1, SeqCst);
                }
                none = false;
            }
            none
        })
        .await;
        self.tables.iter().for_each(|table| table.pace.ration.store(0, SeqCst));
    }

    /// Plays to the end, checks all that the players saw against `server`, and gives the records.
    pub async fn finish(self, server: &str) -> Vec<Vec<Entry>> {
        for table in &self.tables {
            table.pace.safe_moves.store(u64::MAX, SeqCst);
            table.pace.ration.store(u64::MAX, SeqCst);
        }
        let mut all = Vec::new();
        for table in self.tables {
            all.push(table.finish(server).await);
        }
        all
    }
}

impl Table {
    async fn start(settings: &Settings, places: Vec<(Home, ServerUrl)>) -> Self {
        let (games, mut sessions) = (Games::stock(), Vec::<Session>::new());
        for (seat, (home, server)) in places.iter().enumerate() {
            let session = match sessions.first().map(|host| host.about().table) {
                None => Session::create(home, &games, server, settings, None).await,
                Some(table) => Session::open(home, &games, server, table, Role::Own).await,
            };
            let mut session = session.unwrap();
            let sent = session.join(&format!("Bot {seat}")).unwrap();
            session.answer(sent).await.unwrap();
            sessions.push(session);
        }
        let host = &mut sessions[0];
        let sent = host.act(Play::words("start")).unwrap();
        let opening = host.answer(sent).await.unwrap().unwrap() as usize + 1;
        let token = host.private_link().unwrap().credentials.unwrap().token;
        let (code, pace) = (host.about().table, Arc::<Pace>::default());
        let seats = sessions.into_iter().enumerate();
        let players = seats.map(|(seat, it)| tokio::spawn(play(it, seat, pace.clone()))).collect();
        Self { code, token, opening, pace, players }
    }

    async fn finish(self, server: &str) -> Vec<Entry> {
        let mut players = Vec::new();
        for player in self.players {
            players.push(tokio::time::timeout(2 * PATIENCE, player).await.unwrap().unwrap());
        }
        let (_, text) = get(&format!("{server}/api/tables/{}/transcript", self.code)).await;
        let transcript = Transcript::read(text.as_bytes()).expect(&text);
        let mut expected = Expected::default();
        expected.server_key = Some(players[0].0.server_key());
        expected.receipts = players.iter().map(|(session, _)| session.receipt().unwrap()).collect();
        assert_eq!(audit(&Games::stock(), &transcript, &expected).verdict, Verdict::Complete);

        let hashes = |records: &[Record]| records.iter().map(|it| it.hash).collect::<Vec<_>>();
        for (session, said) in &players {
            assert_eq!(hashes(session.records()), hashes(transcript.records()));
            let heard: Vec<_> = session.chat().filter_map(|it| it.text.as_ref()).collect();
            let distinct: HashSet<_> = heard.iter().copied().collect();
            assert_eq!(distinct.len(), heard.len(), "something was said twice");
            assert!(said.iter().all(|text| distinct.contains(text)), "something said is lost");
        }
        let entries: Vec<_> = transcript.records().iter().map(|it| it.entry().unwrap()).collect();
        let acts = entries[self.opening..].iter().filter(|it| matches!(it.input, Input::Act(_)));
        assert_eq!(acts.count() as u64, self.pace.moves.load(SeqCst), "one entry for each move");
        entries
    }
}

fn take(from: &AtomicU64) -> bool {
    from.fetch_update(SeqCst, SeqCst, |left| left.checked_sub(1)).is_ok()
}

/// Gives the session, and all that the server took from it as chat.
async fn play(mut session: Session, seat: usize, pace: Arc<Pace>) -> (Session, Vec<String>) {
    let (mut bot, mut said) = (Bot::new(Hash([seat as u8; 32])), Vec::new());
    let (mut waiting, mut is_over) = (None::<Option<String>>, false);
    let mut chatter = tokio::time::interval(Duration::from_millis(250));
    chatter.set_missed_tick_behavior(tokio::time::MissedTickBehavior::Delay);
    while !is_over || waiting.is_some() {
        if waiting.is_none() && pace.ration.load(SeqCst) > 0 {
            let words = match pace.safe_moves.load(SeqCst) {
                0 => (seat == 0).then(|| Play::words("roll d20")),
                _ => session.suggest(&mut bot).filter(|_| take(&pace.safe_moves)).map(Play::from),
            };
            if let Some(words) = words.filter(|_| take(&pace.ration)) {
                pace.under_way.fetch_add(1, SeqCst);
                session.act(words).unwrap();
                waiting = Some(None);
            }
        }
        tokio::select! {
            update = session.next() => match update.unwrap() {
                Update::Answer { result, .. } => match (waiting.take().unwrap(), result) {
                    (Some(text), result) => said.extend(result.ok().map(|_| text)),
                    (None, result) => {
                        // Another player's move can close the prompt, so a refusal is no fault.
                        if let Ok(Some(seq)) = result {
                            let entry = session.records()[seq as usize].entry().unwrap();
                            pace.moves.fetch_add(1, SeqCst);
                            pace.moved_at.fetch_max(entry.at, SeqCst);
                        }
                        pace.under_way.fetch_sub(1, SeqCst);
                    }
                },
                Update::Over => is_over = true,
                _ => {}
            },
            _ = chatter.tick() => if seat < 2 && waiting.is_none() && !is_over {
                let text = format!("{seat}: {}", now());
                session.say(Channel::Table, &text).unwrap();
                waiting = Some(Some(text));
            },
        }
    }
    (session, said)
}
