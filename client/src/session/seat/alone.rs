//! A seat beside a follower that is not its own. A server takes inputs and gives secrets only on
//! a connection that follows with the seat's token, so the seat opens one for as long as it needs.

use rollbook_protocol::InputId;
use rollbook_protocol::game::Move;
use rollbook_protocol::record::Mismatch;
use rollbook_protocol::view::View;
use rollbook_protocol::wire::{ClientMessage, Delivered, Follow, ServerMessage, Subscribe};
use tokio::time::timeout;

use super::Seat;
use crate::connection::SILENCE;
use crate::session::follower::Follower;
use crate::session::subscription::{Heard, Reply, Subscription, Viewer};
use crate::{Connection, Encoding, Error, StoryLine, random};

/// What only one seat may see.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct PrivateView {
    /// The server's, because working it out would take a copy of the table for each seat.
    pub view: View,
    /// The secret lines since the seat last looked, each checked against its seal.
    pub secrets: Vec<StoryLine>,
}

impl Seat {
    /// Fetches the seat's question, moves and secrets. The follower's updates stay for its `next`.
    pub async fn view(&mut self, follower: &mut Follower) -> Result<PrivateView, Error> {
        self.note(follower, Vec::new())?;
        let mut own = Subscription::beside(&follower.subscription);
        own.greeting().await?;
        own.subscribe(self.untold, Viewer { is_looking: true, ..self.viewer() });
        let history = loop {
            if let Heard::History(history) = own.hear_soon().await? {
                break history;
            }
        };
        let silent = own.silent();
        own.close().await;
        let reached = timeout(SILENCE, reach(follower, history.last)).await;
        reached.unwrap_or_else(|_| Err(silent.clone()))?;
        let told = history.entries.iter().map(|delivered| secret_lines(follower, delivered));
        let told: Vec<_> =
            told.collect::<Result<_, _>>().map_err(|wrong| follower.accuse(wrong))?;
        let view = history.view.ok_or(silent)?;
        self.untold = history.last + 1;
        Ok(PrivateView { view, secrets: told.concat() })
    }

    /// The same, with the secrets from this entry on.
    pub async fn view_from(
        &mut self,
        follower: &mut Follower,
        from: u64,
    ) -> Result<PrivateView, Error> {
        self.untold = from;
        self.view(follower).await
    }

    /// Has the server read typed words. A game's own way of reading text is in no view.
    pub async fn understand(&self, follower: &Follower, typed: &str) -> Result<Move, Error> {
        let (server, pinned) =
            (follower.subscription.server().clone(), follower.files().server_key);
        let mut connection = Connection::newest(&server, Encoding::Bincode).await?;
        if connection.server_key() != pinned {
            return Err(Error::KeyChanged { server, pinned, offered: connection.server_key() });
        }
        let Viewer { token, proxy, .. } = self.viewer();
        let table = follower.about().table;
        let mut wanted = Follow::from(Subscribe { table, from: None, token, chat_after: None });
        (wanted.look, wanted.proxy) = (true, proxy);
        connection.send(&ClientMessage::Follow(wanted)).await?;
        let request = ClientMessage::Read { id: InputId(random::bytes()), words: typed.into() };
        let understood = |message| match message {
            ServerMessage::Understood { words, .. } => Some(words),
            _ => None,
        };
        let read = connection.ask(&request, understood).await;
        connection.close().await;
        read
    }

    /// Sends what is queued, up to this request, and gives its entry's number if it made one.
    /// After [`Error::Unconfirmed`] it can be awaited again, and still acts only once.
    pub async fn answer(
        &mut self,
        follower: &mut Follower,
        id: InputId,
    ) -> Result<Option<u64>, Error> {
        if !self.answers.contains_key(&id) {
            let mut own = Subscription::beside(&follower.subscription);
            self.outbox.note(Reply::Cut);
            let delivered = timeout(SILENCE, self.deliver(follower, &mut own, id)).await;
            own.close().await;
            delivered.unwrap_or(Ok(()))?;
        }
        let unconfirmed = || Error::Unconfirmed { server: follower.subscription.server().clone() };
        Ok(self.answers.remove(&id).ok_or_else(unconfirmed)??)
    }

    async fn deliver(
        &mut self,
        follower: &mut Follower,
        own: &mut Subscription,
        id: InputId,
    ) -> Result<(), Error> {
        while !self.answers.contains_key(&id) {
            let heard = tokio::select! {
                heard = own.hear() => heard,
                heard = follower.hear(self.retry_at()) => heard.map(|()| Heard::Nothing)?,
            };
            follower.settle()?;
            let (next, mut replies) = (follower.story.state().seq() + 1, Vec::new());
            match heard {
                Heard::Connected(_) => own.subscribe(next, self.viewer()),
                Heard::Failed(error) => replies.push(own.recover(error).map(|_| Reply::Cut)?),
                Heard::Answer(id, answer) => {
                    // The record is what answers an input, and it comes on the other connection.
                    if let Ok(Some(seq)) = answer {
                        reach(follower, seq).await?;
                    }
                    replies.push(Reply::Answer(id, answer));
                }
                _ => {}
            }
            self.note(follower, replies)?;
            if own.is_live() && own.viewer() != self.viewer() {
                own.subscribe(next, self.viewer());
            }
            let answers = self.work_outbox(follower, own)?;
            self.answers.extend(answers);
        }
        Ok(())
    }
}

async fn reach(follower: &mut Follower, seq: u64) -> Result<(), Error> {
    while follower.story.state().seq() < seq {
        follower.step().await?;
    }
    Ok(())
}

fn secret_lines(follower: &Follower, delivered: &Delivered) -> Result<Vec<StoryLine>, Mismatch> {
    let (record, story) = (&delivered.record, &follower.story);
    if story.record(record.seq).is_none_or(|held| held.raw != record.raw) {
        let what = "a seat was sent another entry than everybody else".into();
        return Err(Mismatch { seq: record.seq, what });
    }
    let lines = story.tell(&record.read(&story.state().id())?, delivered.told.as_ref())?;
    let secret = lines.into_iter().filter(|line| line.secret);
    Ok(secret.map(|line| StoryLine { line, checked: false }).collect())
}
