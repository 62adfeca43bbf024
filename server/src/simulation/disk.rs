//! A disk in memory that fails, fills up and loses power at any step.

use std::collections::BTreeMap;
use std::io;
use std::sync::{Arc, Mutex, MutexGuard};

use super::chance::Chance;
use super::verdict::Outages;
use super::world::Fault;
use crate::clock::Clock;
use crate::locks::lock;
use crate::store::Disk;

type Map = BTreeMap<Vec<u8>, Vec<u8>>;

/// It outlives each server that uses it.
pub(super) struct SimDisk(Mutex<Machine>);

pub(super) struct Machine {
    chance: Chance,
    data: Map,
    /// For a disk that lies: what it has really synced.
    really_synced: Option<Map>,
    /// One commit in this many goes wrong.
    pub odds: Option<usize>,
    /// Nothing can be read until a commit succeeds.
    closed: bool,
    full_for: usize,
    pub crashed: bool,
    /// The running server's.
    pub clock: Option<Arc<Clock>>,
    pub outages: Outages,
    pub faults: BTreeMap<Fault, u64>,
}

impl SimDisk {
    pub fn new(chance: Chance, lies: bool) -> Self {
        Self(Mutex::new(Machine {
            chance,
            data: Map::new(),
            really_synced: lies.then(Map::new),
            odds: None,
            closed: false,
            full_for: 0,
            crashed: false,
            clock: None,
            outages: Outages::default(),
            faults: BTreeMap::new(),
        }))
    }

    pub fn machine(&self) -> MutexGuard<'_, Machine> {
        lock(&self.0)
    }
}

impl Machine {
    pub fn count(&mut self, fault: Fault) {
        *self.faults.entry(fault).or_default() += 1;
    }

    pub fn crash(&mut self) {
        self.begin_outage();
        (self.crashed, self.clock) = (true, None);
        if let Some(synced) = &self.really_synced {
            self.data = synced.clone();
        }
    }

    pub fn power_on(&mut self) {
        (self.crashed, self.closed, self.full_for) = (false, false, 0);
    }

    fn begin_outage(&mut self) {
        if let Some(clock) = &self.clock {
            self.outages.begin(clock.read().now);
        }
    }

    fn draw(&mut self, rarity: usize, among: &[Fault]) -> Option<Fault> {
        let fault = self.chance.one_in(self.odds? * rarity).then(|| self.chance.pick(among))?;
        self.count(fault);
        Some(fault)
    }

    fn apply(&mut self, writes: Vec<(Vec<u8>, Option<Vec<u8>>)>) {
        let first_ever = self.data.is_empty();
        for (key, value) in writes {
            assert!(value.as_ref().is_none_or(|value| value.len() <= 4096), "a value is too large");
            match value {
                Some(value) => self.data.insert(key, value),
                None => self.data.remove(&key),
            };
        }
        if self.really_synced.is_some() && (first_ever || self.chance.one_in(5)) {
            self.really_synced = Some(self.data.clone());
        }
    }
}

fn broken() -> io::Result<()> {
    Err(io::Error::other("a simulated fault"))
}

impl Disk for SimDisk {
    fn scan(
        &self,
        from: &[u8],
        to: &[u8],
        visit: &mut dyn FnMut(&[u8], &[u8]) -> bool,
    ) -> io::Result<()> {
        let mut machine = self.machine();
        if machine.crashed || machine.closed {
            return broken();
        }
        match machine.draw(8, &[Fault::ReadFails, Fault::CrashInRead]) {
            Some(Fault::CrashInRead) => machine.crash(),
            Some(_) => {}
            None => {
                machine
                    .data
                    .range(from.to_vec()..to.to_vec())
                    .all(|(key, value)| visit(key, value));
                return Ok(());
            }
        }
        broken()
    }

    fn commit(&self, writes: Vec<(Vec<u8>, Option<Vec<u8>>)>) -> io::Result<()> {
        use Fault::{CrashAfterWrite, CrashBeforeWrite, DiskFull, FailAfterWrite, FailBeforeWrite};
        let mut machine = self.machine();
        if machine.crashed {
            return broken();
        }
        if machine.full_for > 0 {
            machine.full_for -= 1;
            return Err(io::ErrorKind::StorageFull.into());
        }
        let kinds = [DiskFull, FailBeforeWrite, FailAfterWrite, CrashBeforeWrite, CrashAfterWrite];
        let fault = machine.draw(1, &kinds);
        if matches!(fault, None | Some(FailAfterWrite | CrashAfterWrite)) {
            machine.apply(writes);
        }
        match fault {
            None => {
                machine.closed = false;
                if let Some(now) = machine.clock.as_ref().map(|clock| clock.read().now) {
                    machine.outages.end(now);
                }
                return Ok(());
            }
            Some(CrashBeforeWrite | CrashAfterWrite) => machine.crash(),
            Some(DiskFull) => machine.full_for = 1 + machine.chance.below(6),
            Some(_) => machine.closed = true,
        }
        machine.begin_outage();
        broken()
    }

    fn blocks(&self) -> bool {
        false
    }
}
