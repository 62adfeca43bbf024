//! What each message from a client leads to.

use std::pin::Pin;
use std::task::{Context, Poll};

use futures_util::FutureExt;
use futures_util::future::BoxFuture;
use rollbook_protocol::record::{Charter, Credential, Pace};
use rollbook_protocol::wire::{ClientMessage, Open, RoomAsk, ServerMessage, Submit};
use rollbook_protocol::{Hash, InputId, Refusal, RefusalKind, TableCode};
use tokio::sync::oneshot;
use tokio_tungstenite::tungstenite::Message;

use super::{Connection, End};
use crate::limits::Rate;
use crate::socket::frame::id_in;
use crate::tables::{Acted, Request, Sent, interrupted};

/// The most public tables in one list.
const LISTINGS: usize = 100;
/// What a request that reads the store counts as, in messages.
pub(crate) const READ_COST: u64 = 5;

pub(super) type Answer = BoxFuture<'static, Answered>;

pub(super) enum Answered {
    Now(ServerMessage),
    /// The input waits for a hold's release. The connection reads on, since the share or the abort
    /// that ends the hold may be its next message.
    Later(WaitingInput),
}

pub(super) struct WaitingInput {
    pub id: InputId,
    seq: oneshot::Receiver<Result<u64, Refusal>>,
}

impl Future for WaitingInput {
    type Output = ServerMessage;

    fn poll(mut self: Pin<&mut Self>, context: &mut Context) -> Poll<ServerMessage> {
        let id = self.id;
        self.seq.poll_unpin(context).map(|seq| match seq.unwrap_or_else(|_| Err(interrupted())) {
            Ok(seq) => ServerMessage::Accepted { id, seq },
            Err(refusal) => ServerMessage::Refused { id: Some(id), refusal },
        })
    }
}

fn answer<T>(
    id: Option<InputId>,
    result: impl Future<Output = Result<T, Refusal>> + Send + 'static,
    message: impl FnOnce(T) -> ServerMessage + Send + 'static,
) -> Answer {
    result
        .map(move |result| {
            result.map_or_else(|refusal| ServerMessage::Refused { id, refusal }, message)
        })
        .map(Answered::Now)
        .boxed()
}

fn id_of(message: &ClientMessage) -> Option<InputId> {
    match message {
        ClientMessage::Create(create) => Some(create.id),
        ClientMessage::Open(open) => Some(open.id),
        ClientMessage::Room(request) => Some(request.id),
        ClientMessage::Act(submission) => Some(submission.id),
        ClientMessage::Submit(submit) => Some(submit.submission.id),
        ClientMessage::Say { id, .. }
        | ClientMessage::Notify { id, .. }
        | ClientMessage::Share { id, .. }
        | ClientMessage::Read { id, .. } => Some(*id),
        _ => None,
    }
}

impl Connection {
    pub(super) async fn take_request(&mut self, frame: &Message) -> Result<(), End> {
        let message = self.encoding.read(frame).map(|message| match message {
            ClientMessage::Subscribe(wanted) => ClientMessage::Follow(wanted.into()),
            message => message,
        });
        if self.relay.is_some() && !matches!(message, Ok(ClientMessage::Follow(_))) {
            return Box::pin(self.pass_on(frame)).await;
        }
        let id = match &message {
            Ok(message) => id_of(message),
            Err(_) if self.version >= 2 => id_in(frame),
            Err(_) => None,
        };
        let reads = matches!(
            message,
            Ok(ClientMessage::Follow(_)
                | ClientMessage::Tables
                | ClientMessage::Games
                | ClientMessage::Room(_))
        );
        let paid =
            self.hub.limiter.spend(self.address, Rate::Inputs, if reads { READ_COST } else { 1 });
        let pending = match paid.and(message) {
            // Boxed, so that an idle connection does not carry room for a catch-up.
            Ok(ClientMessage::Follow(wanted)) => {
                self.play_will();
                return Box::pin(self.subscribe(wanted, frame)).await;
            }
            Ok(ClientMessage::Submit(will)) if will.will => {
                return Box::pin(self.keep_will(will)).await;
            }
            Ok(message) => {
                self.writer.set_answering(true);
                self.dispatch(message).inspect_err(|_| self.writer.set_answering(false))
            }
            Err(refusal) => Err(refusal),
        };
        match pending {
            Ok(pending) => self.pending = Some(pending),
            Err(refusal) => self.refuse(id, refusal).await?,
        }
        Ok(())
    }

    /// It takes the place of any before it, and is checked only when it is played.
    async fn keep_will(&mut self, will: Box<Submit>) -> Result<(), End> {
        let id = will.submission.id;
        if let Err(refusal) = self.credentials() {
            return self.refuse(Some(id), refusal).await;
        }
        self.will = Some(will);
        self.send(ServerMessage::Done { id }).await
    }

    /// The table is sent it at once, and nobody is left to hear the answer.
    pub(super) fn play_will(&mut self) {
        if let Some(will) = self.will.take() {
            drop(self.submit(*will));
        }
    }

    fn dispatch(&self, message: ClientMessage) -> Result<Answer, Refusal> {
        let (hub, sender) = (&self.hub, self.address);
        let at_once = |message| std::future::ready(Answered::Now(message)).boxed();
        Ok(match message {
            ClientMessage::Act(submission) => self.submit((*submission).into())?,
            ClientMessage::Submit(submit) => self.submit(*submit)?,
            ClientMessage::Share { id, share } => {
                let table = self.following.as_ref().ok_or_else(not_following)?.table;
                let share = Box::new(share);
                let taken = hub.tables.ask(table, move |reply| Request::Share { share, reply });
                answer(Some(id), taken, move |()| ServerMessage::Done { id })
            }
            ClientMessage::Read { id, words } => {
                let (table, token_hash) = self.credentials()?;
                let read =
                    hub.tables.ask(table, move |reply| Request::Read { token_hash, words, reply });
                answer(Some(id), read, move |(words, echo)| ServerMessage::Understood {
                    id,
                    words,
                    echo,
                })
            }
            ClientMessage::Say { id, to, text } => {
                let (table, token_hash) = self.credentials()?;
                let said = hub.tables.ask(table, move |reply| Request::Say {
                    sender,
                    token_hash,
                    id,
                    to,
                    text,
                    reply,
                });
                answer(Some(id), said, move |()| ServerMessage::Done { id })
            }
            ClientMessage::Notify { id, setting } => {
                let (table, token_hash) = self.credentials()?;
                let set = hub.tables.ask(table, move |reply| Request::Notify {
                    token_hash,
                    setting,
                    reply,
                });
                answer(Some(id), set, move |()| ServerMessage::Done { id })
            }
            ClientMessage::Create(ref create) => {
                self.open(&Open::for_release_1((**create).clone(), &hub.games)?, message)?
            }
            ClientMessage::Open(ref open) => self.open(&open.clone(), message)?,
            ClientMessage::Room(request) => {
                if let RoomAsk::Found { create_key, .. } = &request.ask {
                    self.check_create_key(create_key.as_deref(), "room")?;
                }
                answer(Some(request.id), hub.rooms.clone().ask(sender, *request), |answer| {
                    ServerMessage::Room(Box::new(answer))
                })
            }
            ClientMessage::Receipt => {
                let table = self.following.as_ref().ok_or_else(not_following)?.table;
                answer(None, hub.tables.ask(table, |reply| Request::Look { reply }), |table| {
                    ServerMessage::Receipt(table.receipt)
                })
            }
            ClientMessage::Tables => {
                let hub = hub.clone();
                answer(None, async move { Ok(hub.store.listings(LISTINGS).await?) }, |listings| {
                    ServerMessage::Tables(listings.into_iter().map(Into::into).collect())
                })
            }
            ClientMessage::Games => {
                // A client is shown the options of the rules that it would create.
                let old = (self.version == 1).then(|| hub.games.for_release_1());
                let newest = old.as_ref().unwrap_or(&hub.games).newest();
                at_once(ServerMessage::Games(newest.map(|rules| rules.info().clone()).collect()))
            }
            ClientMessage::Ping => at_once(ServerMessage::Heartbeat { now: hub.clock.read().now }),
            _ => {
                return Err(Refusal::new(
                    RefusalKind::Malformed,
                    "This server does not know that message.",
                ));
            }
        })
    }

    fn submit(&self, submit: Submit) -> Result<Answer, Refusal> {
        let (id, sender, (table, token_hash)) =
            (submit.submission.id, self.address, self.credentials()?);
        let sent = Sent { sender, token_hash, submit: Box::new(submit) };
        let acted = self.hub.tables.ask(table, move |reply| Request::Act { sent, reply });
        let answered = acted.map(move |acted| match acted {
            Ok(Acted::Entered(seq)) => Answered::Now(ServerMessage::Accepted { id, seq }),
            Ok(Acted::Waits(seq)) => Answered::Later(WaitingInput { id, seq }),
            Err(refusal) => Answered::Now(ServerMessage::Refused { id: Some(id), refusal }),
        });
        Ok(answered.boxed())
    }

    /// `request` is the message that asked for it.
    fn open(&self, open: &Open, request: ClientMessage) -> Result<Answer, Refusal> {
        let (id, creator, hub) = (open.id, self.address, self.hub.clone());
        let charter = Box::new(self.charter(open)?);
        let rematch_of = open.rematch_of.clone();
        let created = async move {
            // A retry may find its table running on another node.
            let table = charter.table;
            if let Some(answer) = hub.peers.ask(table, creator, &request).await? {
                return Ok(answer);
            }
            let webhook = match &rematch_of {
                Some(earlier) => {
                    hub.limiter.check(creator, Rate::Guesses)?;
                    hub.limiter.look_up(creator, |_| hub.tables.webhook_for(earlier)).await?
                }
                None => None,
            };
            let create = |reply| Request::Create { charter, creator, webhook, reply };
            let about = Box::new(hub.tables.ask(table, create).await?.about);
            Ok(ServerMessage::Created { id, about })
        };
        Ok(answer(Some(id), created, |answer| answer))
    }

    fn credentials(&self) -> Result<(TableCode, Hash), Refusal> {
        let following = self.following.as_ref().ok_or_else(not_following)?;
        let tokenless = || {
            Refusal::new(RefusalKind::Forbidden, "Subscribe with a token to do more than watch.")
        };
        Ok((following.table, following.token_hash.ok_or_else(tokenless)?))
    }

    fn charter(&self, create: &Open) -> Result<Charter, Refusal> {
        let (hub, limits) = (&self.hub, self.hub.limits());
        self.check_create_key(create.create_key.as_deref(), "table")?;
        let host = Credential { token_hash: create.token.hash(), key: create.key };
        let charter =
            create.setup.charter(&hub.games, create.code(), hub.signer.public_key(), host)?;
        hub.limiter.spend(self.address, Rate::Creations, 1)?;
        let idle =
            if charter.pace == Pace::Live { limits.idle_time_live } else { limits.idle_time_post };
        Ok(Charter { idle_ms: idle.as_millis().try_into().unwrap_or(u64::MAX), ..charter })
    }

    fn check_create_key(&self, given: Option<&str>, what: &str) -> Result<(), Refusal> {
        let Some(key) =
            self.hub.config.create_key.as_deref().map(str::trim).filter(|key| !key.is_empty())
        else {
            return Ok(());
        };
        let forbidden = |reason: &str| Err(Refusal::new(RefusalKind::Forbidden, reason));
        let Some(given) = given else {
            return forbidden(&format!(
                "This server needs a creation key to create a {what}. Ask its operator."
            ));
        };
        self.hub.limiter.check(self.address, Rate::Guesses)?;
        if bool::from(subtle::ConstantTimeEq::ct_eq(key.as_bytes(), given.trim().as_bytes())) {
            return Ok(());
        }
        self.hub.limiter.spend(self.address, Rate::Guesses, 1)?;
        forbidden("That is not this server's creation key.")
    }
}

fn not_following() -> Refusal {
    Refusal::new(RefusalKind::Malformed, "Subscribe to a table first.")
}
