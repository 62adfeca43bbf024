//! A seat's standing connection, for what the follower beside it cannot do: hear what is said to
//! the seat alone, and hold its will.

use std::time::Duration;

use rollbook_protocol::game::Move;
use rollbook_protocol::record::Place;
use rollbook_protocol::wire::{
    ChatMessage, ClientMessage, Follow, Intent, ServerMessage, Submission, Submit, Subscribe,
};
use rollbook_protocol::{InputId, PublicKey, Refusal, Salt, text};
use tokio::time::timeout;

use super::Seat;
use crate::connection::SILENCE;
use crate::session::follower::Follower;
use crate::session::socket::{Signal, SocketTask, back_off};
use crate::{Encoding, Error, ServerUrl, random};

/// It reconnects by itself, and only looks, so it never counts as a player being there. It stays
/// connected only while [`Self::next`] is awaited.
pub struct Listener {
    server: ServerUrl,
    server_key: PublicKey,
    wanted: Follow,
    will: Option<Submit>,
    socket: SocketTask,
    failures: u32,
}

impl Seat {
    /// Hears the chat that the seat may read, after this cursor.
    pub fn listen(&self, follower: &Follower, chat_after: u64) -> Listener {
        let (table, token) = (follower.about().table, self.keys.token());
        let mut wanted =
            Follow::from(Subscribe { table, from: None, token, chat_after: Some(chat_after) });
        wanted.look = true;
        let server = follower.subscription.server().clone();
        let socket = SocketTask::start(&server, Encoding::Bincode, Duration::ZERO);
        let server_key = follower.files().server_key;
        Listener { server, server_key, wanted, will: None, socket, failures: 0 }
    }

    /// Signs the seat's next input, for the server to play if the listener's connection ends. Any
    /// other input of the seat's makes it void.
    pub async fn leave_will(
        &self,
        follower: &Follower,
        id: InputId,
        words: Move,
    ) -> Result<Listener, Error> {
        let (state, by) = (follower.state(), self.member(follower));
        let keyless = || Refusal::illegal("Only a member with a key can leave a will.");
        let credentials = self.credentials().ok_or_else(keyless)?;
        let member = by.and_then(|by| state.member(by));
        let (signer, member) = credentials.signer().zip(member).ok_or_else(keyless)?;
        let mut will = Submission::new(id, Some(state.table_prompt()), Intent::Move(words));
        let (place, salt) = (Place { table: state.id(), by, count: member.count }, random::bytes());
        will.sign(&signer, &credentials.token, Salt(salt), place, (state.seq(), state.head()))?;
        let mut listener = self.listen(follower, 0);
        let mut will = Submit::from(will);
        will.will = true;
        (listener.wanted.chat_after, listener.will) = (None, Some(will));
        let lodged = async {
            while !matches!(listener.hear().await?, ServerMessage::Done { .. }) {}
            Ok(())
        };
        timeout(SILENCE, lodged).await.unwrap_or_else(|_| Err(follower.subscription.silent()))?;
        Ok(listener)
    }
}

impl Listener {
    /// The next message, safe to print. It is cancel-safe.
    pub async fn next(&mut self) -> ChatMessage {
        loop {
            match self.hear().await {
                Ok(ServerMessage::CaughtUp { .. }) => self.failures = 0,
                Ok(ServerMessage::Chat(mut message))
                    if self.wanted.chat_after.is_some_and(|last| message.cursor > last) =>
                {
                    self.wanted.chat_after = Some(message.cursor);
                    message.text = message.text.as_deref().map(text::paragraphs);
                    return message;
                }
                Ok(_) => {}
                Err(_) => {
                    let wait = back_off(self.failures);
                    self.socket = SocketTask::start(&self.server, Encoding::Bincode, wait);
                    self.failures = self.failures.saturating_add(1);
                }
            }
        }
    }

    async fn hear(&mut self) -> Result<ServerMessage, Error> {
        loop {
            match self.socket.signal().await {
                Signal::Connected(hello) if hello.key == self.server_key => {
                    self.socket.send(ClientMessage::Follow(self.wanted.clone()));
                    if let Some(will) = self.will.clone() {
                        self.socket.send(ClientMessage::Submit(Box::new(will)));
                    }
                }
                Signal::Connected(hello) => {
                    let (server, pinned) = (self.server.clone(), self.server_key);
                    return Err(Error::KeyChanged { server, pinned, offered: hello.key });
                }
                Signal::Heard(ServerMessage::Refused { refusal, .. }, _) => {
                    return Err(refusal.into());
                }
                Signal::Heard(message, _) => return Ok(message),
                Signal::Lost(error) => return Err(error),
            }
        }
    }
}
