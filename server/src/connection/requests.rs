//! What each message from a client leads to.

use futures_util::FutureExt;
use futures_util::future::BoxFuture;
use rollbook_protocol::record::{Charter, Credential, Pace};
use rollbook_protocol::wire::{ClientMessage, Create, ServerMessage};
use rollbook_protocol::{Hash, InputId, Refusal, RefusalKind, TableCode};
use tokio_tungstenite::tungstenite::Message;

use super::{Connection, End};
use crate::cluster;
use crate::gate::Rate;
use crate::runner::Request;

/// The most public tables in one list.
const LISTINGS: usize = 100;
/// What a request that reads the store counts as, in messages.
pub(crate) const READ_COST: u32 = 5;

type Answer = BoxFuture<'static, ServerMessage>;

fn answer<T>(
    id: Option<InputId>,
    result: impl Future<Output = Result<T, Refusal>> + Send + 'static,
    message: impl FnOnce(T) -> ServerMessage + Send + 'static,
) -> Answer {
    result
        .map(move |result| {
            result.map_or_else(|refusal| ServerMessage::Refused { id, refusal }, message)
        })
        .boxed()
}

fn id_of(message: &ClientMessage) -> Option<InputId> {
    match message {
        ClientMessage::Create(create) => Some(create.id),
        ClientMessage::Act(submission) => Some(submission.id),
        ClientMessage::Say { id, .. } | ClientMessage::Notify { id, .. } => Some(*id),
        _ => None,
    }
}

impl Connection {
    pub(super) async fn take_request(&mut self, frame: &Message) -> Result<(), End> {
        let message = self.encoding.read(frame);
        if self.relay.is_some() && !matches!(message, Ok(ClientMessage::Subscribe(_))) {
            return Box::pin(self.pass_on(frame)).await;
        }
        let id = message.as_ref().ok().and_then(id_of);
        let reads = matches!(
            message,
            Ok(ClientMessage::Subscribe(_) | ClientMessage::Tables | ClientMessage::Games)
        );
        let paid =
            self.hub.gate.spend(self.address, Rate::Inputs, if reads { READ_COST } else { 1 });
        let pending = match paid.and(message) {
            // Boxed, so that an idle connection does not carry room for a catch-up.
            Ok(ClientMessage::Subscribe(wanted)) => {
                return Box::pin(self.subscribe(wanted, frame)).await;
            }
            Ok(message) => {
                self.outlet.set_answering(true);
                self.dispatch(message).inspect_err(|_| self.outlet.set_answering(false))
            }
            Err(refusal) => Err(refusal),
        };
        match pending {
            Ok(pending) => self.pending = Some(pending),
            Err(refusal) => self.refuse(id, refusal).await?,
        }
        Ok(())
    }

    fn dispatch(&self, message: ClientMessage) -> Result<Answer, Refusal> {
        let hub = &self.hub;
        let at_once = |message| std::future::ready(message).boxed();
        Ok(match message {
            ClientMessage::Act(submission) => {
                let (id, (table, token_hash)) = (submission.id, self.credentials()?);
                let seq =
                    hub.ask(table, move |reply| Request::Act { token_hash, submission, reply });
                answer(Some(id), seq, move |seq| ServerMessage::Accepted { id, seq })
            }
            ClientMessage::Say { id, to, text } => {
                let (table, token_hash) = self.credentials()?;
                let said =
                    hub.ask(table, move |reply| Request::Say { token_hash, id, to, text, reply });
                answer(Some(id), said, move |()| ServerMessage::Done { id })
            }
            ClientMessage::Notify { id, setting } => {
                let (table, token_hash) = self.credentials()?;
                let set =
                    hub.ask(table, move |reply| Request::Notify { token_hash, setting, reply });
                answer(Some(id), set, move |()| ServerMessage::Done { id })
            }
            ClientMessage::Create(create) => {
                let (id, creator, charter) =
                    (create.id, self.address, Box::new(self.charter(&create)?));
                let hub = hub.clone();
                let created = async move {
                    // A retry may find its table running on another node.
                    let (table, request) = (charter.table, ClientMessage::Create(create));
                    if let Some(answer) = cluster::ask(&hub, table, creator, &request).await? {
                        return Ok(answer);
                    }
                    let made = hub.ask(table, |reply| Request::Create { charter, creator, reply });
                    Ok(ServerMessage::Created { id, about: Box::new(made.await?.about) })
                };
                answer(Some(id), created, |answer| answer)
            }
            ClientMessage::Receipt => {
                let table = self.following.as_ref().ok_or_else(not_following)?.table;
                answer(None, hub.ask(table, |reply| Request::Look { reply }), |table| {
                    ServerMessage::Receipt(table.receipt)
                })
            }
            ClientMessage::Tables => {
                let hub = hub.clone();
                answer(
                    None,
                    async move { Ok(hub.store.listings(LISTINGS).await?) },
                    ServerMessage::Tables,
                )
            }
            ClientMessage::Games => at_once(ServerMessage::Games(
                hub.games.newest().map(|rules| rules.info().clone()).collect(),
            )),
            ClientMessage::Ping => at_once(ServerMessage::Heartbeat { now: hub.clock.read().now }),
            _ => {
                return Err(Refusal::new(
                    RefusalKind::Malformed,
                    "This server does not know that message.",
                ));
            }
        })
    }

    fn credentials(&self) -> Result<(TableCode, Hash), Refusal> {
        let following = self.following.as_ref().ok_or_else(not_following)?;
        let tokenless = || {
            Refusal::new(RefusalKind::Forbidden, "Subscribe with a token to do more than watch.")
        };
        Ok((following.table, following.token_hash.ok_or_else(tokenless)?))
    }

    fn charter(&self, create: &Create) -> Result<Charter, Refusal> {
        let (hub, limits) = (&self.hub, self.hub.limits());
        self.check_create_key(create.create_key.as_deref())?;
        let host = Credential { token_hash: create.token.hash(), key: create.key };
        let charter =
            create.settings.charter(&hub.games, create.code(), hub.signer.public_key(), host)?;
        hub.gate.spend(self.address, Rate::Creations, 1)?;
        let idle =
            if charter.pace == Pace::Live { limits.idle_time_live } else { limits.idle_time_post };
        Ok(Charter { idle_ms: idle.as_millis().try_into().unwrap_or(u64::MAX), ..charter })
    }

    fn check_create_key(&self, given: Option<&str>) -> Result<(), Refusal> {
        let Some(key) =
            self.hub.config.create_key.as_deref().map(str::trim).filter(|key| !key.is_empty())
        else {
            return Ok(());
        };
        let forbidden = |reason| Err(Refusal::new(RefusalKind::Forbidden, reason));
        let Some(given) = given else {
            return forbidden(
                "This server needs a creation key to create a table. Ask its operator.",
            );
        };
        self.hub.gate.check(self.address, Rate::Guesses)?;
        if bool::from(subtle::ConstantTimeEq::ct_eq(key.as_bytes(), given.trim().as_bytes())) {
            return Ok(());
        }
        self.hub.gate.spend(self.address, Rate::Guesses, 1)?;
        forbidden("That is not this server's creation key.")
    }
}

fn not_following() -> Refusal {
    Refusal::new(RefusalKind::Malformed, "Subscribe to a table first.")
}
