//! Reading a room, and acting there with any member's key.

mod chain;
mod own;

use rollbook_protocol::record::Signer;
use rollbook_protocol::room::{Action, RoomReceipt, SignedText};
use rollbook_protocol::room_view::{Page, RoomQuery, RoomView};
use rollbook_protocol::wire::{
    ClientMessage, RoomAnswer, RoomAsk, RoomNotice, RoomRequest, ServerMessage,
};
use rollbook_protocol::{InputId, Refusal, RefusalKind, RoomCode, SecretKey, TableCode};
use serde::Serialize;

pub(crate) use self::chain::is_whole;
pub(crate) use self::own::Membership;
use super::create::{connect, may_pass};
use super::socket::back_off;
use crate::home::RoomFiles;
use crate::{Connection, Error, Home, RoomLink, ServerUrl, random};

/// About ten seconds' worth.
const RETRIES: u32 = 6;
/// Few enough that a page of the largest games fits in a message.
const PAGE: usize = 250;

/// One room. Every answer's receipt is checked against the last, which the home keeps. A request
/// that meets a lost server is sent again, and acts only once.
pub struct RoomClient {
    files: RoomFiles,
    connection: Option<Connection>,
    public_url: ServerUrl,
    receipt: Option<RoomReceipt>,
}

impl RoomClient {
    /// It fails at once if there is no server. Whether the room exists shows at the first request.
    pub async fn open(home: &Home, server: &ServerUrl, room: RoomCode) -> Result<Self, Error> {
        Self::over(connect(home, server).await?, home, server, room)
    }

    fn over(
        connection: Connection,
        home: &Home,
        server: &ServerUrl,
        room: RoomCode,
    ) -> Result<Self, Error> {
        if connection.hello.protocol < 2 {
            let reason = "This server has no rooms. For those, its operator must update Rollbook.";
            return Err(Refusal::new(RefusalKind::Outdated, reason).into());
        }
        let server_key = connection.server_key();
        let files = RoomFiles { home: home.clone(), server: server.clone(), server_key, room };
        let public_url = connection.hello.public_url.clone().unwrap_or_else(|| server.clone());
        let receipt = files.read()?.and_then(|known| known.receipt);
        Ok(Self { files, connection: Some(connection), public_url, receipt })
    }

    pub fn code(&self) -> RoomCode {
        self.files.room
    }

    pub fn server(&self) -> &ServerUrl {
        &self.files.server
    }

    /// The link to give to other people, at the server's public address if it has one.
    pub fn link(&self) -> RoomLink {
        RoomLink::of(&self.public_url, self.code())
    }

    /// It is the server's word. Only an audit recomputes it.
    pub async fn view(&mut self, query: RoomQuery) -> Result<RoomView, Error> {
        let view = self.ask(RoomAsk::View(query)).await?.view;
        let why = "its answer about the room has no view".into();
        let view = view.ok_or_else(|| Error::Garbled { server: self.server().clone(), why })?;
        self.files.update(|known| known.name = Some(view.name.clone()))?;
        Ok(view)
    }

    /// A view in which one list is whole, with all its pages from the same moment.
    pub async fn view_with_all<T>(
        &mut self,
        query: RoomQuery,
        list: impl Fn(&mut RoomView) -> &mut Page<T>,
    ) -> Result<RoomView, Error> {
        let from = |skip| RoomQuery { skip, take: Some(PAGE), ..query.clone() };
        for _ in 0..RETRIES {
            let mut view = self.view(from(0)).await?;
            let (moment, whole) = (self.receipt, list(&mut view));
            while whole.rows.len() < whole.total && self.receipt == moment {
                let mut next = self.view(from(whole.rows.len())).await?;
                let more = &mut list(&mut next).rows;
                if more.is_empty() {
                    break;
                }
                whole.rows.append(more);
            }
            if whole.rows.len() == whole.total && self.receipt == moment {
                return Ok(view);
            }
        }
        let reason = "The room kept changing while it was being read. Try again.";
        Err(Refusal::new(RefusalKind::Unavailable, reason).into())
    }

    /// Gives the number of the action's entry, once that has been seen in the log.
    pub async fn act(&mut self, key: &SecretKey, action: &Action) -> Result<u64, Error> {
        let act = self.sign(key, InputId(random::bytes()), action).await?;
        let answer = self.exchange(RoomAsk::Act(act.clone())).await?;
        self.check_entered(&act, answer.receipt).await
    }

    /// Announces a table. The same `id` announces it once, even from another run.
    pub(super) async fn announce(
        &mut self,
        key: &SecretKey,
        id: InputId,
        table: TableCode,
    ) -> Result<(), Error> {
        let act = self.sign(key, id, &Action::OpenTable { table }).await?;
        self.ask(RoomAsk::Act(act)).await.map(drop)
    }

    /// Sets where notices go.
    pub async fn notify(&mut self, key: &SecretKey, notice: &RoomNotice) -> Result<(), Error> {
        let signed = self.sign(key, InputId(random::bytes()), notice).await?;
        self.ask(RoomAsk::Notify(signed)).await.map(drop)
    }

    pub async fn close(self) {
        if let Some(connection) = self.connection {
            connection.close().await;
        }
    }

    async fn sign(
        &mut self,
        key: &SecretKey,
        id: InputId,
        said: &impl Serialize,
    ) -> Result<SignedText, Error> {
        let glance = RoomQuery { take: Some(0), ..RoomQuery::default() };
        let seen = self.ask(RoomAsk::View(glance)).await?.receipt;
        Ok(SignedText::sign(&Signer::new(key), id, Some((seen.seq, seen.hash)), said))
    }

    async fn ask(&mut self, ask: RoomAsk) -> Result<RoomAnswer, Error> {
        let answer = self.exchange(ask).await?;
        self.advance_to(answer.receipt).await?;
        Ok(answer)
    }

    /// The answer is not checked.
    async fn exchange(&mut self, ask: RoomAsk) -> Result<RoomAnswer, Error> {
        let only_reads = matches!(ask, RoomAsk::View(_) | RoomAsk::Log { .. });
        let id = InputId(random::bytes());
        let request = ClientMessage::Room(Box::new(RoomRequest { id, room: self.code(), ask }));
        let mut answer = self.send(id, &request).await;
        for failures in 0..RETRIES {
            if !answer.as_ref().is_err_and(may_pass) {
                break;
            }
            self.connection = None;
            tokio::time::sleep(back_off(failures)).await;
            answer = self.send(id, &request).await;
        }
        match answer {
            Err(Error::Unreachable { server, .. }) if !only_reads => {
                Err(Error::Unconfirmed { server })
            }
            answer => answer,
        }
    }

    async fn send(&mut self, id: InputId, request: &ClientMessage) -> Result<RoomAnswer, Error> {
        let connection = match self.connection.take() {
            Some(open) => open,
            None => connect(&self.files.home, &self.files.server).await?,
        };
        let answered = |message| match message {
            ServerMessage::Room(answer) if answer.id == id => Some(*answer),
            _ => None,
        };
        self.connection.insert(connection).ask(request, answered).await
    }
}
