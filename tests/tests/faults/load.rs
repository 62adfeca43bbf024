//! Hosts who play game after game, carry on after each fault, and check that nothing is missing.

use std::net::SocketAddr;
use std::sync::mpsc::{Receiver, Sender, channel};

use rollbook_protocol::game::Games;
use rollbook_protocol::view::Phase;
use rollbook_protocol::wire::{ClientMessage, Create, Post, Settings};
use rollbook_protocol::{RefusalKind, Salt, codec};

use crate::fresh;
use crate::peer::{Peer, Stop, manual};

const HOSTS: usize = 3;
/// A game that is longer is aborted, so that every phase comes round often.
const MOST_INPUTS: usize = 12;

/// What a host is about to do: create a table, act in this phase, or see the end.
pub type Moment = Option<Phase>;

struct Table {
    peer: Peer,
    create: Create,
    inputs: usize,
    /// Sent again after a fault.
    unanswered: Option<ClientMessage>,
}

struct Host {
    number: usize,
    /// Full tables and the longest posts, which take many of the store's values.
    large: bool,
    table: Option<Table>,
    finished: Vec<Peer>,
    /// How many of those have been seen again after a fault.
    confirmed: usize,
}

pub struct Load(Vec<Host>);

/// What was checked.
#[derive(Debug, Default)]
pub struct Totals {
    pub tables: usize,
    pub entries: usize,
    pub largest_entry: usize,
    pub largest_post: usize,
}

impl Load {
    pub fn new(large: bool) -> Self {
        let host = |number| Host {
            number,
            large: large && number == 0,
            table: None,
            finished: Vec::new(),
            confirmed: 0,
        };
        Self((0..HOSTS).map(host).collect())
    }

    /// Plays until `fault` has stopped every host, and tells how each was stopped.
    pub fn run(&mut self, address: SocketAddr, fault: impl FnOnce(&Receiver<Moment>)) -> Vec<Stop> {
        let (tell, moments) = channel();
        std::thread::scope(|scope| {
            let hosts = self.0.iter_mut().zip(vec![tell; HOSTS]);
            let threads: Vec<_> =
                hosts.map(|(host, tell)| scope.spawn(move || host.play(address, &tell))).collect();
            fault(&moments);
            let stops = threads.into_iter().map(|thread| thread.join().unwrap().unwrap_err());
            stops.inspect(check_stop).collect()
        })
    }

    /// Ends the games under way, and audits every table against what its host saw.
    pub fn finish(self, address: SocketAddr, totals: &mut Totals) {
        for mut host in self.0 {
            if let Some(mut table) = host.table {
                table.come_back(address).unwrap();
                // It is refused if the game has just ended by itself.
                let _ = table.peer.play("abort");
                table.peer.read_until(|peer| peer.state().outcome().is_some());
                host.finished.push(table.peer);
            }
            for mut peer in host.finished {
                peer.come_back(address).unwrap();
                peer.audit(address);
                let entries = peer.records.iter().map(|record| codec::encode(record).len());
                let posts = peer.chat.values().flatten().map(String::len);
                totals.tables += 1;
                totals.entries += peer.records.len();
                totals.largest_entry = entries.fold(totals.largest_entry, usize::max);
                totals.largest_post = posts.fold(totals.largest_post, usize::max);
            }
        }
    }
}

/// Plays one game at a person's pace, with chat, wherever the server is after each fault.
pub fn play_slowly(settings: Settings, address: impl Fn() -> SocketAddr) -> Peer {
    let pause = || std::thread::sleep(std::time::Duration::from_millis(400));
    let mut table = Table::new(settings);
    let mut play_on = || {
        table.come_back(address())?;
        while table.peer.state().outcome().is_none() {
            table.peer.say(&"Good luck! ".repeat(180))?;
            table.unanswered = Some(table.next_input(true));
            table.settle()?;
            pause();
        }
        Ok(())
    };
    let began = std::time::Instant::now();
    while let Err(stop) = play_on() {
        check_stop(&stop);
        assert!(began.elapsed() < 3 * rollbook_tests::PATIENCE, "the server is gone");
        pause();
    }
    table.peer
}

fn check_stop(stop: &Stop) {
    if let Stop::Refused(refusal) = stop {
        assert_eq!(refusal.kind, RefusalKind::Unavailable, "something was lost: {refusal}");
    }
}

impl Host {
    fn play(&mut self, address: SocketAddr, tell: &Sender<Moment>) -> Result<(), Stop> {
        for peer in &mut self.finished[self.confirmed..] {
            peer.come_back(address)?;
            peer.cut();
            self.confirmed += 1;
        }
        loop {
            let settings = self.next_settings();
            let table = self.table.get_or_insert_with(|| Table::new(settings));
            if table.peer.table.is_none() {
                tell.send(None).unwrap();
            }
            table.come_back(address)?;
            while table.peer.state().outcome().is_none() {
                table.unanswered = Some(table.next_input(self.large));
                tell.send(Some(table.peer.state().phase())).unwrap();
                table.settle()?;
            }
            tell.send(Some(Phase::Finished)).unwrap();
            table.peer.cut();
            self.finished.extend(self.table.take().map(|table| table.peer));
        }
    }

    fn next_settings(&self) -> Settings {
        let games = Games::stock();
        let playable = || games.newest().filter(|rules| !rules.info().is_run_by_host());
        let turn = (self.number + self.finished.len()) % playable().count();
        let in_turn = playable().nth(turn).unwrap();
        // A full Hunger Games starts with an entry of about 8 KB.
        let wants_large = self.large && self.finished.len().is_multiple_of(2);
        let info = if wants_large { games.find("hunger-games").unwrap() } else { in_turn }.info();
        let seats = if self.large { info.max_seats } else { info.min_seats.max(4) };
        Settings { game: info.id.clone(), public: true, ..manual(seats as u8 - 1) }
    }
}

impl Table {
    fn new(settings: Settings) -> Self {
        let peer = Peer::offline();
        Self { create: peer.creation(settings), peer, inputs: 0, unanswered: None }
    }

    fn come_back(&mut self, address: SocketAddr) -> Result<(), Stop> {
        if self.peer.table.is_none() {
            self.peer.connect(address)?;
            self.peer.create(&self.create)?;
        }
        self.peer.come_back(address)?;
        self.settle()
    }

    fn settle(&mut self) -> Result<(), Stop> {
        let Some(input) = &self.unanswered else { return Ok(()) };
        match self.peer.ask(input) {
            Ok(_) => {}
            // The bots may have moved on meanwhile.
            Err(Stop::Refused(refusal))
                if self.inputs > 1
                    && matches!(refusal.kind, RefusalKind::Late | RefusalKind::Illegal) => {}
            Err(stop) => return Err(stop),
        }
        (self.unanswered, self.inputs) = (None, self.inputs + 1);
        Ok(())
    }

    fn next_input(&self, large: bool) -> ClientMessage {
        let peer = &self.peer;
        match (self.inputs, peer.next_move()) {
            (0, _) => peer.join("Host"),
            (1, _) => peer.words("start"),
            (MOST_INPUTS.., _) => peer.words("abort"),
            (_, None) => peer.words("roll 100d1000000"),
            (_, Some(intent)) => {
                let mut submission = peer.submission(intent);
                let view = peer.state().view(Some(peer.state().host()));
                let is_public = view.verbs().all(|verb| !verb.secret);
                let text = "🎲".repeat(if large { 10_000 } else { 3 });
                submission.post = is_public.then(|| Post { text, salt: Salt(fresh()) });
                ClientMessage::Act(Box::new(submission))
            }
        }
    }
}
