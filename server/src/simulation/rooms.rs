//! A room's games under the disk's faults and kills: each result counts once, and in its own season.

use std::net::{IpAddr, Ipv4Addr};
use std::sync::Arc;
use std::time::Duration;

use rollbook_protocol::game::Games;
use rollbook_protocol::record::{Credential, Place, Signer};
use rollbook_protocol::room::{Action, RoomReceipt, SignedText};
use rollbook_protocol::room_view::RoomQuery;
use rollbook_protocol::table::TableVerb;
use rollbook_protocol::wire::{
    Intent, RoomAnswer, RoomAsk, RoomRequest, Settings, Setup, Submission,
};
use rollbook_protocol::{
    InputId, MemberId, Refusal, RefusalKind, RoomCode, Salt, SecretKey, TableCode, Token,
};

use super::chance::Chance;
use super::disk::SimDisk;
use super::world::runtime;
use crate::config::Config;
use crate::hub::Hub;
use crate::limits::Address;
use crate::tables::{Request, Sent};

const GAMES: usize = 4;
const TOKEN: Token = Token([1; 32]);

#[derive(Clone, Copy, PartialEq)]
enum Step {
    Found,
    Announce,
    Create,
    Start,
    SeeTheEnd,
    NewSeason,
}

/// An owner who sends the same again until it is answered, and then goes on to the next.
struct Owner {
    signer: Signer,
    founding: SignedText,
    room: RoomCode,
    step: Step,
    game: usize,
    receipts: Vec<RoomReceipt>,
}

pub(super) fn address() -> Address {
    IpAddr::from(Ipv4Addr::LOCALHOST).into()
}

pub(super) fn table_of(game: usize) -> TableCode {
    TableCode::from_random(&[game as u8; 32])
}

impl Owner {
    fn new(chance: &Chance) -> Self {
        let (signer, found) =
            (Signer::new(&SecretKey(chance.bytes())), Action::Found { name: "Club".into() });
        let founding = SignedText::sign(&signer, InputId(chance.bytes()), None, &found);
        Self {
            signer,
            room: founding.room_code(),
            founding,
            step: Step::Found,
            game: 0,
            receipts: Vec::new(),
        }
    }

    fn id(&self) -> InputId {
        InputId([(8 * self.game + self.step as usize) as u8; 16])
    }

    async fn ask(&mut self, hub: &Hub, ask: RoomAsk) -> Result<RoomAnswer, Refusal> {
        let request = RoomRequest { id: self.id(), room: self.room, ask };
        let answer = hub.rooms.clone().ask(address(), request).await?;
        self.receipts.push(answer.receipt);
        Ok(answer)
    }

    async fn act(&mut self, hub: &Hub, action: Action) -> Result<(), Refusal> {
        let seen = self.receipts.last().map(|receipt| (receipt.seq, receipt.hash));
        let act = SignedText::sign(&self.signer, self.id(), seen, &action);
        self.ask(hub, RoomAsk::Act(act)).await.map(drop)
    }

    /// Gives the next step.
    async fn take_step(&mut self, hub: &Hub) -> Result<Step, Refusal> {
        let table = table_of(self.game);
        let look = || hub.tables.ask(table, |reply| Request::Look { reply });
        match self.step {
            Step::Found => {
                let found = RoomAsk::Found { act: self.founding.clone(), create_key: None };
                self.ask(hub, found).await.map(|_| Step::Announce)
            }
            Step::Announce => {
                self.act(hub, Action::OpenTable { table }).await.map(|()| Step::Create)
            }
            Step::Create => {
                let game = "follow-the-leader".into();
                let mut setup = Setup::from(Settings { game, bots: 5, ..Settings::default() });
                setup.room = Some(self.room);
                let host =
                    Credential { token_hash: TOKEN.hash(), key: Some(self.signer.public_key()) };
                let charter =
                    Box::new(setup.charter(&hub.games, table, hub.signer.public_key(), host)?);
                let create =
                    |reply| Request::Create { charter, creator: address(), webhook: None, reply };
                hub.tables.ask(table, create).await.map(|_| Step::Start)
            }
            Step::Start => {
                let first = look().await?.id;
                let mut start =
                    Submission::new(self.id(), None, Intent::Move(TableVerb::Start.to_move()));
                let place = Place { table: first, by: Some(MemberId(0)), count: 0 };
                start.sign(&self.signer, &TOKEN, Salt([2; 16]), place, (0, first))?;
                let (sender, token_hash, submit) =
                    (address(), TOKEN.hash(), Box::new(start.into()));
                let act = |reply| Request::Act { sent: Sent { sender, token_hash, submit }, reply };
                hub.tables.ask(table, act).await.map(|_| Step::SeeTheEnd)
            }
            Step::SeeTheEnd if look().await?.lens.everything => Ok(Step::NewSeason),
            Step::SeeTheEnd => Ok(Step::SeeTheEnd),
            Step::NewSeason => {
                self.act(hub, Action::NewSeason { name: None }).await?;
                self.game += 1;
                Ok(Step::Announce)
            }
        }
    }

    /// Whether the last life ended between a table's end and its result.
    async fn is_between_the_logs(&self, hub: &Hub) -> bool {
        let copy = hub.store.copy_table(&hub.games, table_of(self.game), None).await.unwrap();
        let head = hub.store.room_head(self.room).await.unwrap();
        copy.is_some_and(|copy| copy.state().outcome().is_some())
            && head.is_some_and(|head| head.entries == 3 * self.game as u64 + 2)
    }

    async fn check(&mut self, hub: &Hub) {
        for game in 0..GAMES {
            let query = RoomQuery { season: Some(game + 1), ..RoomQuery::default() };
            let view = self.ask(hub, RoomAsk::View(query)).await.unwrap().view.unwrap();
            let counted =
                Vec::from_iter(view.games.rows.iter().map(|it| (it.table, it.played_out)));
            assert_eq!(
                (counted, view.season < view.seasons.len()),
                (vec![(table_of(game), true)], true)
            );
        }
        let log = self.ask(hub, RoomAsk::Log { from: 0 }).await.unwrap().records;
        assert_eq!(log.len(), 1 + 3 * GAMES);
        for receipt in &self.receipts {
            assert_eq!(
                log[receipt.seq as usize].hash, receipt.hash,
                "an entry was lost or changed"
            );
        }
    }
}

/// Gives how many crashes fell between the two logs.
fn simulate(seed: u64) -> usize {
    let chance = Chance::new(seed);
    let (disk, mut owner) = (Arc::new(SimDisk::new(chance.clone(), false)), Owner::new(&chance));
    let mut between = 0;
    for _ in 0..10_000 {
        let is_done = runtime().block_on(async {
            disk.machine().power_on();
            disk.machine().odds = None;
            let wall = Arc::new(|| 1_800_000_000_000);
            let hub =
                Hub::start(Config::new(""), Games::stock(), disk.clone(), wall, chance.random());
            let hub = hub.await.expect("a sound disk opens");
            if owner.game == GAMES {
                owner.check(&hub).await;
                return true;
            }
            between += usize::from(owner.is_between_the_logs(&hub).await);
            disk.machine().odds = Some(6);
            while owner.game < GAMES && !disk.machine().crashed && !chance.one_in(10) {
                match owner.take_step(&hub).await {
                    Ok(next) if next != owner.step => owner.step = next,
                    Err(refusal) if refusal.kind != RefusalKind::Unavailable => {
                        panic!("seed {seed}: {refusal}")
                    }
                    _ => tokio::time::sleep(Duration::from_millis(300)).await,
                }
            }
            disk.machine().crash();
            false
        });
        if is_done {
            return between;
        }
    }
    panic!("seed {seed} never ends");
}

#[test]
fn a_result_is_counted_exactly_once_wherever_the_crash_falls() {
    let between: usize = (0..super::knob("ROLLBOOK_SIM_ROOMS", 20)).map(simulate).sum();
    println!("{between} crashes fell between a table's log and its room's");
    assert!(between > 0);
}
