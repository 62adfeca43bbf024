//! One seed's run: a few tables are played through many lives of a server, and then checked.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use rollbook_protocol::game::{Games, Rules};
use rollbook_protocol::record::Pace;
use rollbook_protocol::wire::{Create, Settings};
use rollbook_protocol::{Hash, InputId, Token};
use tokio::runtime::{Builder, Runtime};
use tokio::time::{Instant, advance, sleep};

use super::chance::Chance;
use super::checker::Checker;
use super::client::Client;
use super::disk::SimDisk;
use super::inputs::Part;
use super::verdict::Stored;
use crate::config::Config;
use crate::hub::Hub;

/// At one time.
const TABLES: usize = 2;
const STEPS: usize = 1000;
/// Each restart reads its tables again, so short games make faults cheap.
const SHORT_GAME: [(&str, &str); 4] =
    [("day_limit", "2"), ("rounds_per_day", "3"), ("health", "4"), ("stamina", "70")];
/// The clock cannot tell a shorter gap from a busy moment.
const LONGEST_UNNOTICED_MS: u64 = 1500;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Fault {
    FailBeforeWrite,
    FailAfterWrite,
    CrashBeforeWrite,
    CrashAfterWrite,
    DiskFull,
    ReadFails,
    CrashInRead,
    Kill,
    CleanStop,
    Freeze,
    ClockForward,
    ClockBack,
    ConnectionCut,
    ReaderStalls,
    DoubleClick,
    OldInputAgain,
    ShareAgain,
    InputHeldBack,
}

impl Fault {
    pub const KINDS: usize = Fault::InputHeldBack as usize + 1;
}

#[derive(Debug, Default, PartialEq)]
pub(super) struct Summary {
    pub faults: BTreeMap<Fault, u64>,
    pub tables: u64,
    /// Tables that ended by their rules.
    pub played_out: u64,
    pub entries: u64,
    pub accepted: u64,
    pub signed: u64,
    pub posts: u64,
    pub erased: u64,
    pub timeouts_after_outage: u64,
    pub holds: u64,
    pub holds_across_outage: u64,
    pub held_timeouts: u64,
    /// Inputs that waited for a release.
    pub waited: u64,
    pub trace: Option<Hash>,
}

impl Summary {
    pub fn add(&mut self, other: &Summary) {
        for (&fault, count) in &other.faults {
            *self.faults.entry(fault).or_default() += count;
        }
        self.tables += other.tables;
        self.played_out += other.played_out;
        self.entries += other.entries;
        self.accepted += other.accepted;
        self.signed += other.signed;
        self.posts += other.posts;
        self.erased += other.erased;
        self.timeouts_after_outage += other.timeouts_after_outage;
        self.holds += other.holds;
        self.holds_across_outage += other.holds_across_outage;
        self.held_timeouts += other.held_timeouts;
        self.waited += other.waited;
    }
}

struct World {
    chance: Chance,
    config: Config,
    games: Games,
    disk: Arc<SimDisk>,
    /// The wall clock when the server started, moved by each jump since.
    wall: Arc<AtomicU64>,
    parties: Vec<Vec<Client>>,
    checker: Checker,
    steps_left: usize,
    waited: u64,
}

/// Panics if a promise is broken.
pub(super) fn simulate(seed: u64, disk_lies: bool) -> Summary {
    let mut world = World::new(Chance::new(seed), disk_lies);
    let odds = world.chance.pick(&[4, 10, 30]);
    while world.steps_left > 0 {
        world.disk.machine().odds = Some(odds);
        world.live_once();
    }
    world.disk.machine().odds = None;
    runtime().block_on(world.finish())
}

/// Dropping it ends every task where it stands, as `kill -9` does.
pub(super) fn runtime() -> Runtime {
    Builder::new_current_thread().enable_time().start_paused(true).build().unwrap()
}

/// The host of a new table, its players, and at some tables a witness.
fn party(chance: &Chance, games: &Games) -> Vec<Client> {
    let stock: Vec<&Rules> =
        games.newest().filter(|rules| !rules.info().is_run_by_host()).collect();
    let info = chance.pick(&stock).info();
    let (seats, bots) = (info.min_seats.max(4), chance.below(3));
    let options = SHORT_GAME
        .into_iter()
        .filter(|(name, _)| info.options.iter().any(|option| option.name == *name));
    let settings = Settings {
        game: info.id.clone(),
        options: options.map(|(name, value)| (name.into(), value.into())).collect(),
        pace: chance.pick(&[Pace::Live, Pace::Live, Pace::Post]),
        turn_ms: Some(chance.pick(&[100, 300, 2000])),
        seat_cap: Some(seats as u8),
        bots: bots as u8,
        public: chance.one_in(2),
    };
    let (id, token) = (InputId(chance.bytes()), Token(chance.bytes()));
    let create = Create { id, token, key: None, settings, create_key: None };
    let witnessed = chance.one_in(2);
    let parts = [Part::Host].into_iter().chain(vec![Part::Player; seats - bots]);
    let parts = parts.chain(witnessed.then_some(Part::Witness));
    parts.map(|part| Client::new(chance, &create, witnessed, part)).collect()
}

impl World {
    fn new(chance: Chance, disk_lies: bool) -> Self {
        let mut config = Config::new("");
        config.limits.idle_time_live = Duration::from_secs(40);
        config.limits.idle_time_post = Duration::from_secs(40);
        config.limits.silence_time = Duration::from_secs(chance.pick(&[2, 30]));
        config.limits.witness_grace = Duration::from_millis(chance.pick(&[200, 10_000]));
        let games = Games::stock();
        let parties = (0..TABLES).map(|_| party(&chance, &games)).collect();
        Self {
            disk: Arc::new(SimDisk::new(chance.clone(), disk_lies)),
            wall: Arc::new(AtomicU64::new(1_800_000_000_000)),
            checker: Checker::new(),
            steps_left: STEPS,
            waited: 0,
            chance,
            config,
            games,
            parties,
        }
    }

    async fn start(&mut self) -> Option<Arc<Hub>> {
        self.disk.machine().power_on();
        let (base, began) = (self.wall.clone(), Instant::now());
        let wall = Arc::new(move || base.load(Relaxed) + began.elapsed().as_millis() as u64);
        let (config, games, random) =
            (self.config.clone(), self.games.clone(), self.chance.random());
        let hub = Hub::start(config, games, self.disk.clone(), wall, random).await.ok()?;
        let mut machine = self.disk.machine();
        machine.outages.end(hub.clock.read().now);
        machine.clock = Some(hub.clock.clone());
        Some(hub)
    }

    /// From a server's start to its death.
    fn live_once(&mut self) {
        let runtime = runtime();
        let hub = runtime.block_on(async {
            let (began, hub) = (Instant::now(), self.start().await?);
            while self.steps_left > 0 && !self.disk.machine().crashed {
                self.steps_left -= 1;
                self.step(&hub).await;
            }
            self.disk.machine().crash();
            let down = self.chance.pick(&[0, 40, 3000, 60_000]);
            self.wall.fetch_add(began.elapsed().as_millis() as u64 + down, Relaxed);
            Some(hub)
        });
        drop(runtime);
        if let Some(hub) = hub {
            self.waited += hub.metrics.waiting_inputs.get();
            for client in self.parties.iter_mut().flatten() {
                client.read_last_words(&hub, &mut self.checker);
            }
        }
    }

    async fn step(&mut self, hub: &Arc<Hub>) {
        for client in self.parties.iter_mut().flatten() {
            client.read(hub, &mut self.checker);
            if self.chance.one_in(2) {
                client.take_turn(hub, &mut self.checker);
            }
        }
        for over in self.parties.iter_mut().filter(|party| party[0].has_seen_the_end()) {
            if self.chance.one_in(10) {
                *over = party(&self.chance, &self.games);
            }
        }
        self.upset_a_client();
        // A few turns of the scheduler leave work half done. A sleep lets it all finish.
        if self.chance.one_in(3) {
            sleep(Duration::from_millis(self.chance.pick(&[1, 10, 50, 200]))).await;
        } else {
            for _ in 0..self.chance.below(4) {
                tokio::task::yield_now().await;
            }
        }
        if self.chance.one_in(30) && !self.disk.machine().crashed {
            self.upset_the_server(hub).await;
        }
    }

    fn upset_a_client(&mut self) {
        let party = &mut self.parties[self.chance.below(TABLES)];
        let index = self.chance.below(party.len());
        let client = &mut party[index];
        let (fault, happened) = match self.chance.below(24) {
            0..=5 => (Fault::ConnectionCut, client.drop_connection()),
            6..=11 => (Fault::DoubleClick, client.click_twice()),
            12..=16 => (Fault::OldInputAgain, client.send_an_old_input()),
            17..=18 => (Fault::InputHeldBack, client.hold_an_input_back(&mut self.checker)),
            19..=22 => (Fault::ShareAgain, client.forget_that_a_share_was_sent()),
            _ => (Fault::ReaderStalls, client.stall()),
        };
        if happened {
            self.disk.machine().count(fault);
        }
    }

    async fn upset_the_server(&mut self, hub: &Arc<Hub>) {
        use Fault::{CleanStop, ClockBack, ClockForward, Freeze, Kill};
        let fault = self.chance.pick(&[Kill, CleanStop, Freeze, ClockForward, ClockBack]);
        let (before, ms) = (hub.clock.read().now, self.chance.pick(&[2000, 5000, 20_000]));
        match fault {
            CleanStop => {
                hub.stopping.send_replace(true);
                hub.store.close().await;
            }
            Freeze => advance(Duration::from_millis(ms)).await,
            ClockForward => _ = self.wall.fetch_add(ms, Relaxed),
            ClockBack => _ = self.wall.fetch_sub(ms, Relaxed),
            _ => {}
        }
        let (after, mut machine) = (hub.clock.read().now, self.disk.machine());
        machine.count(fault);
        if matches!(fault, Kill | CleanStop) {
            machine.crash();
        } else if after - before > LONGEST_UNNOTICED_MS {
            machine.outages.add(before, after);
        }
    }

    /// With nobody connected, deadlines alone must bring every table to its end.
    async fn finish(&mut self) -> Summary {
        let (hub, began) = (self.start().await.expect("a sound disk opens"), Instant::now());
        while hub.limiter.tables() > 0 || hub.tables.loaded() > 0 {
            assert!(began.elapsed() < Duration::from_secs(3600), "a table never ends");
            sleep(Duration::from_secs(1)).await;
        }
        assert_eq!(hub.tables.set_aside_count(), 0);
        assert!(hub.store.listings(1).await.unwrap().is_empty(), "a finished table is listed");
        let faults = self.disk.machine().faults.clone();
        let mut summary = Summary {
            faults,
            waited: self.waited,
            trace: Some(self.checker.trace),
            ..Summary::default()
        };
        for (&table, seen) in &self.checker.tables {
            let stored = Stored::read(&hub, table).await;
            stored.check(&hub, seen, &self.disk.machine().outages, &mut summary);
            stored.check_inputs(seen, &self.checker.erasures, &mut summary);
            stored.check_chat(&hub, seen, &self.checker.erasures, &mut summary);
        }
        summary
    }
}
