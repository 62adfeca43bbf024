//! Counts and rates by address, so that no client crowds out another.

use std::collections::HashMap;
use std::net::{IpAddr, Ipv6Addr};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use rollbook_protocol::{Refusal, TableCode};
use tokio::time::Instant;

use crate::limits::{Limits, reached};
use crate::lock;

const MINUTE: Duration = Duration::from_secs(60);

/// A client as limits see it. One customer has a whole IPv6 /64.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
pub(crate) struct Address(IpAddr);

impl From<IpAddr> for Address {
    fn from(ip: IpAddr) -> Self {
        Self(match ip.to_canonical() {
            IpAddr::V6(ip) => Ipv6Addr::from_bits(ip.to_bits() >> 64 << 64).into(),
            ip => ip,
        })
    }
}

#[derive(Clone, Copy)]
pub(crate) enum Rate {
    Inputs,
    Creations,
    Guesses,
}

struct Usage {
    connections: usize,
    tables: usize,
    /// For each rate, when all that has been spent will have been earned back.
    rested_at: [Instant; 3],
}

#[derive(Default)]
struct Counts {
    connections: usize,
    tables: usize,
    by_address: HashMap<Address, Usage>,
    creators: HashMap<TableCode, Address>,
}

impl Counts {
    fn of(&mut self, address: Address) -> &mut Usage {
        let unused = || Usage { connections: 0, tables: 0, rested_at: [Instant::now(); 3] };
        self.by_address.entry(address).or_insert_with(unused)
    }
}

pub(crate) struct Gate {
    limits: Limits,
    counts: Mutex<Counts>,
}

/// Holds a connection's place until it is dropped.
pub(crate) struct Ticket {
    gate: Arc<Gate>,
    address: Option<Address>,
}

impl Drop for Ticket {
    fn drop(&mut self) {
        let mut counts = lock(&self.gate.counts);
        match self.address {
            Some(address) => counts.of(address).connections -= 1,
            None => counts.connections -= 1,
        }
    }
}

impl Gate {
    pub fn new(limits: Limits, unfinished_tables: usize) -> Self {
        Self {
            limits,
            counts: Mutex::new(Counts { tables: unfinished_tables, ..Counts::default() }),
        }
    }

    pub fn connections(&self) -> usize {
        lock(&self.counts).connections
    }

    pub fn tables(&self) -> usize {
        lock(&self.counts).tables
    }

    /// Counts a connection against an address, or against the whole server.
    pub fn admit(self: &Arc<Self>, address: Option<Address>) -> Result<Ticket, Refusal> {
        let mut counts = lock(&self.counts);
        let (open, most, whose) = match address {
            Some(address) => (
                &mut counts.of(address).connections,
                self.limits.max_connections_per_address,
                "Your address",
            ),
            None => (&mut counts.connections, self.limits.max_connections, "The server"),
        };
        if *open >= most {
            return Err(reached(format!("{whose} has reached its limit of {most} connections.")));
        }
        *open += 1;
        Ok(Ticket { gate: self.clone(), address })
    }

    /// Counts a new table, until [`Self::close_table`].
    pub fn open_table(&self, table: TableCode, creator: Address) -> Result<(), Refusal> {
        let Limits { max_tables, max_tables_per_address, .. } = self.limits;
        let mut counts = lock(&self.counts);
        if counts.tables >= max_tables {
            return Err(reached(format!(
                "The server has reached its limit of {max_tables} unfinished tables."
            )));
        }
        if counts.of(creator).tables >= max_tables_per_address {
            return Err(reached(format!(
                "Your address has reached its limit of {max_tables_per_address} unfinished tables. Finish or abort one."
            )));
        }
        if counts.creators.insert(table, creator).is_none() {
            counts.tables += 1;
            counts.of(creator).tables += 1;
        }
        Ok(())
    }

    pub fn close_table(&self, table: TableCode) {
        let mut counts = lock(&self.counts);
        counts.tables = counts.tables.saturating_sub(1);
        if let Some(creator) = counts.creators.remove(&table) {
            counts.of(creator).tables -= 1;
        }
    }

    /// The tables that count against an address.
    pub fn created(&self) -> Vec<TableCode> {
        lock(&self.counts).creators.keys().copied().collect()
    }

    pub fn set_tables(&self, unfinished: usize) {
        lock(&self.counts).tables = unfinished;
    }

    /// Takes `cost` from an address's allowance, which holds a minute's worth and refills evenly.
    pub fn spend(&self, address: Address, rate: Rate, cost: u32) -> Result<(), Refusal> {
        self.afford(address, rate, cost, true)
    }

    /// Whether one more could be spent.
    pub fn check(&self, address: Address, rate: Rate) -> Result<(), Refusal> {
        self.afford(address, rate, 1, false)
    }

    fn afford(&self, address: Address, rate: Rate, cost: u32, spend: bool) -> Result<(), Refusal> {
        let (per_minute, what) = match rate {
            Rate::Inputs => (self.limits.inputs_per_minute, "messages"),
            Rate::Creations => (self.limits.creations_per_minute, "new tables"),
            Rate::Guesses => (self.limits.guesses_per_minute, "wrong codes or keys"),
        };
        let now = Instant::now();
        let mut counts = lock(&self.counts);
        let rested_at = &mut counts.of(address).rested_at[rate as usize];
        let then = (*rested_at).max(now) + MINUTE * cost.min(per_minute) / per_minute.max(1);
        if per_minute == 0 || then > Instant::now() + MINUTE {
            return Err(reached(format!(
                "Your address has reached its limit of {per_minute} {what} a minute. Wait a little."
            )));
        }
        if spend {
            *rested_at = then;
        }
        Ok(())
    }

    /// Forgets the addresses that hold and owe nothing.
    pub fn tidy(&self) {
        let now = Instant::now();
        lock(&self.counts).by_address.retain(|_, usage| {
            usage.connections > 0
                || usage.tables > 0
                || usage.rested_at.iter().any(|&rested| rested > now)
        });
    }
}
