//! What takes a room minutes to do, on a clock that runs as fast as it can.

use std::sync::Arc;
use std::time::Duration;

use rollbook_protocol::game::Games;
use rollbook_protocol::record::{Credential, Place, Signer};
use rollbook_protocol::replica::Replica;
use rollbook_protocol::room::{Action, SignedText};
use rollbook_protocol::room_view::{RoomQuery, RoomView};
use rollbook_protocol::table::TableVerb;
use rollbook_protocol::wire::{
    Intent, RoomAnswer, RoomAsk, RoomRequest, Settings, Setup, Submission,
};
use rollbook_protocol::{InputId, Refusal, RoomCode, Salt, SecretKey, TableCode, Token};

use super::chance::Chance;
use super::disk::SimDisk;
use super::rooms::{address, table_of};
use crate::config::Config;
use crate::hub::Hub;
use crate::tables::{Acted, Request, Sent};

/// The owner, and a member. Each number is their key and their token.
const ANN: u8 = 1;
const BOB: u8 = 2;

fn signer(who: u8) -> Signer {
    Signer::new(&SecretKey([who; 32]))
}

async fn wait(minutes: u64) {
    tokio::time::sleep(Duration::from_secs(60 * minutes)).await;
}

struct Club {
    hub: Arc<Hub>,
    chance: Chance,
    room: RoomCode,
}

impl Club {
    async fn new(config: Config) -> Self {
        let (chance, wall) = (Chance::new(0), Arc::new(|| 1_800_000_000_000));
        let disk = Arc::new(SimDisk::new(chance.clone(), false));
        let hub = Hub::start(config, Games::stock(), disk, wall, chance.random()).await.unwrap();
        let found = Action::Found { name: "Club".into() };
        let act = SignedText::sign(&signer(ANN), InputId(chance.bytes()), None, &found);
        let club = Self { hub, chance, room: act.room_code() };
        club.ask(RoomAsk::Found { act, create_key: None }).await;
        for (who, name) in [(ANN, "Ann"), (BOB, "Bob")] {
            club.act(who, Action::Join { name: name.parse().unwrap(), key: None }).await;
        }
        let anybody_hosts = Some(true);
        club.act(ANN, Action::Configure { name: None, by_invitation: None, anybody_hosts }).await;
        club
    }

    async fn ask(&self, ask: RoomAsk) -> RoomAnswer {
        let request = RoomRequest { id: InputId(self.chance.bytes()), room: self.room, ask };
        self.hub.rooms.clone().ask(address(), request).await.unwrap()
    }

    async fn view(&self) -> RoomView {
        self.ask(RoomAsk::View(RoomQuery::default())).await.view.unwrap()
    }

    async fn act(&self, who: u8, action: Action) {
        let last = self.ask(RoomAsk::Log { from: u64::MAX }).await.receipt;
        let (id, seen) = (InputId(self.chance.bytes()), Some((last.seq, last.hash)));
        self.ask(RoomAsk::Act(SignedText::sign(&signer(who), id, seen, &action))).await;
    }

    async fn last_entry(&self) -> String {
        self.ask(RoomAsk::Log { from: 1 }).await.records.pop().unwrap().raw
    }

    async fn create(&self, who: u8, table: TableCode) -> Result<(), Refusal> {
        let mut setup = Setup::from(Settings { game: "swarm".into(), ..Settings::default() });
        setup.room = Some(self.room);
        let (hub, key) = (&self.hub, Some(signer(who).public_key()));
        let host = Credential { token_hash: Token([who; 32]).hash(), key };
        let charter = Box::new(setup.charter(&hub.games, table, hub.signer.public_key(), host)?);
        let create = |reply| Request::Create { charter, creator: address(), webhook: None, reply };
        hub.tables.ask(table, create).await.map(drop)
    }

    async fn copy(&self, table: TableCode) -> Option<Replica> {
        self.hub.store.copy_table(&self.hub.games, table, None).await.unwrap()
    }

    async fn submit(&self, who: u8, table: TableCode, intent: Intent) -> Result<Acted, Refusal> {
        let (copy, token) = (self.copy(table).await.unwrap(), Token([who; 32]));
        let (state, token_hash) = (copy.state(), token.hash());
        let by = state.member_with(&token_hash);
        let count = by.and_then(|by| state.member(by)).map_or(0, |member| member.count);
        let (place, seen) = (Place { table: state.id(), by, count }, (state.seq(), state.head()));
        let mut submission = Submission::new(InputId(self.chance.bytes()), None, intent);
        submission.sign(&signer(who), &token, Salt(self.chance.bytes()), place, seen)?;
        let sent = Sent { sender: address(), token_hash, submit: Box::new(submission.into()) };
        self.hub.tables.ask(table, |reply| Request::Act { sent, reply }).await
    }

    async fn command(&self, who: u8, table: TableCode, verb: TableVerb) -> Result<Acted, Refusal> {
        self.submit(who, table, Intent::Move(verb.to_move())).await
    }
}

#[tokio::test(start_paused = true)]
async fn an_owner_takes_over_from_a_host_who_has_vanished() {
    let (club, table) = (Club::new(Config::new("")).await, table_of(1));
    club.act(BOB, Action::OpenTable { table }).await;
    club.create(BOB, table).await.unwrap();
    club.command(BOB, table, TableVerb::Lock).await.unwrap();
    let bench = || Intent::Bench { name: "Ann".into(), key: Some(signer(ANN).public_key()) };
    wait(4).await;
    assert!(club.submit(ANN, table, bench()).await.unwrap_err().reason.contains("locked"));
    wait(2).await;
    club.submit(ANN, table, bench()).await.unwrap();
    club.command(ANN, table, TableVerb::TakeOver).await.unwrap();
    assert_eq!(club.view().await.tables[0].host.as_str(), "Ann");
    club.command(BOB, table, TableVerb::Abort).await.unwrap_err();
    club.command(ANN, table, TableVerb::Abort).await.unwrap();
    assert_eq!(club.view().await.games.rows[0].table, table);
}

#[tokio::test(start_paused = true)]
async fn an_announcement_expires_and_an_idle_room_leaves_memory() {
    let (club, table) = (Club::new(Config::new("")).await, table_of(1));
    club.act(BOB, Action::OpenTable { table }).await;
    club.act(BOB, Action::Leave).await;
    wait(6).await;
    assert!(club.create(BOB, table).await.unwrap_err().reason.contains("too long ago"));
    assert!(club.last_entry().await.contains("leave"));
    wait(5).await;
    assert!(club.last_entry().await.contains(&format!(r#"{{"lost":{{"table":"{table}"}}}}"#)));
    assert!(club.create(BOB, table).await.unwrap_err().reason.contains("has not announced"));

    wait(9).await;
    assert_eq!(club.hub.rooms.loaded(), 1);
    wait(3).await;
    assert_eq!(club.hub.rooms.loaded(), 0);
    let view = club.view().await;
    assert_eq!((view.members.total, view.present, club.hub.rooms.loaded()), (2, 1, 1));
}

#[tokio::test(start_paused = true)]
async fn a_rooms_game_expires_later_than_others_and_its_log_says_so() {
    let config = Config { keep_finished: Some(Duration::from_secs(60)), ..Config::new("") };
    let (club, table) = (Club::new(config).await, table_of(1));
    club.act(ANN, Action::OpenTable { table }).await;
    club.create(ANN, table).await.unwrap();
    club.command(ANN, table, TableVerb::Abort).await.unwrap();
    wait(9).await;
    assert!(club.copy(table).await.is_some());
    wait(2).await;
    assert!(club.copy(table).await.is_none());
    let game = &club.view().await.games.rows[0];
    assert_eq!((game.table, game.lost), (table, true));
}
