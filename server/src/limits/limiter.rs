//! Counts and rates by address, so that no client crowds out another.

use std::collections::HashMap;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use rollbook_protocol::{Refusal, RefusalKind, TableCode};
use tokio::time::Instant;

use super::{Limits, reached};
use crate::locks::lock;

const MINUTE: Duration = Duration::from_secs(60);
const HOUR: Duration = Duration::from_secs(3600);
const DAY: Duration = Duration::from_secs(86_400);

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
    ChatBytes,
    RecordBytes,
    Foundings,
    RoomBytes,
}

const RATES: usize = Rate::RoomBytes as usize + 1;

struct Usage {
    connections: usize,
    tables: usize,
    /// For each rate, when all that has been spent will have been earned back.
    rested_at: [Instant; RATES],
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
        let unused = || Usage { connections: 0, tables: 0, rested_at: [Instant::now(); RATES] };
        self.by_address.entry(address).or_insert_with(unused)
    }
}

pub(crate) struct Limiter {
    limits: Limits,
    counts: Mutex<Counts>,
}

/// Holds a connection's place until it is dropped.
pub(crate) struct Ticket {
    limiter: Arc<Limiter>,
    address: Option<Address>,
}

impl Drop for Ticket {
    fn drop(&mut self) {
        let mut counts = lock(&self.limiter.counts);
        match self.address {
            Some(address) => counts.of(address).connections -= 1,
            None => counts.connections -= 1,
        }
    }
}

impl Limiter {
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
        Ok(Ticket { limiter: self.clone(), address })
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

    /// The tables whose creators are not known, as after a restart, count as one address's.
    pub fn creator_of(&self, table: TableCode) -> Address {
        let known = lock(&self.counts).creators.get(&table).copied();
        known.unwrap_or(Address(Ipv4Addr::UNSPECIFIED.into()))
    }

    /// The tables that count against an address.
    pub fn created(&self) -> Vec<TableCode> {
        lock(&self.counts).creators.keys().copied().collect()
    }

    pub fn set_tables(&self, unfinished: usize) {
        lock(&self.counts).tables = unfinished;
    }

    /// Takes `cost` from an address's allowance, which holds a period's worth and refills evenly.
    pub fn spend(&self, address: Address, rate: Rate, cost: u64) -> Result<(), Refusal> {
        self.afford(address, rate, cost, |affordable| affordable)
    }

    /// Whether one more could be spent.
    pub fn check(&self, address: Address, rate: Rate) -> Result<(), Refusal> {
        self.afford(address, rate, 1, |_| false)
    }

    /// Takes a cost that was not known beforehand, even if that overdraws the allowance.
    pub fn charge(&self, address: Address, rate: Rate, cost: u64) {
        let _ = self.afford(address, rate, cost, |_| true);
    }

    fn afford(
        &self,
        address: Address,
        rate: Rate,
        cost: u64,
        take_if: fn(bool) -> bool,
    ) -> Result<(), Refusal> {
        let limits = &self.limits;
        let (most, period, what) = match rate {
            Rate::Inputs => (limits.inputs_per_minute.into(), MINUTE, "messages a minute"),
            Rate::Creations => (limits.creations_per_minute.into(), MINUTE, "new tables a minute"),
            Rate::Guesses => {
                (limits.guesses_per_minute.into(), MINUTE, "wrong codes or keys a minute")
            }
            Rate::ChatBytes => (limits.chat_bytes_per_hour, HOUR, "bytes of chat an hour"),
            Rate::RecordBytes => (limits.record_bytes_per_hour, HOUR, "bytes of entries an hour"),
            Rate::Foundings => (limits.rooms_per_day.into(), DAY, "new rooms a day"),
            Rate::RoomBytes => (limits.room_bytes_per_hour, HOUR, "bytes in rooms an hour"),
        };
        let nanos = period.as_nanos() * u128::from(cost.min(most)) / u128::from(most.max(1));
        let now = Instant::now();
        let mut counts = lock(&self.counts);
        let rested_at = &mut counts.of(address).rested_at[rate as usize];
        let then = (*rested_at).max(now) + Duration::from_nanos(nanos as u64);
        let affordable = most > 0 && then <= Instant::now() + period;
        if take_if(affordable) {
            *rested_at = then;
        }
        affordable.then_some(()).ok_or_else(|| {
            reached(format!("Your address has reached its limit of {most} {what}. Wait a little."))
        })
    }

    /// Looks a table up for an address that may be guessing. Once its guesses are used up it
    /// learns nothing, unless `look` shows that it is one of the table's own.
    pub async fn look_up<T, F: Future<Output = Result<T, Refusal>>>(
        &self,
        address: Address,
        look: impl FnOnce(Option<Refusal>) -> F,
    ) -> Result<T, Refusal> {
        // Paid for afterwards, so guesses made at the same moment may overdraw, but only once.
        let barred = self.check(address, Rate::Guesses).err();
        look(barred.clone()).await.map_err(|refusal| {
            let is_guess = refusal.kind == RefusalKind::NotFound;
            barred
                .or_else(|| is_guess.then(|| self.spend(address, Rate::Guesses, 1).err())?)
                .unwrap_or(refusal)
        })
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
