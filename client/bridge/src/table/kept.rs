//! What is stored of a table and of what people have asked of it.

use std::collections::BTreeMap;

use rollbook_client::{Credentials, Error};
use rollbook_protocol::game::Board;
use rollbook_protocol::record::Signer;
use rollbook_protocol::wire::{Create, Open, Setup};
use rollbook_protocol::{InputId, SeatId, TableCode};
use serde::{Deserialize, Serialize};

use crate::chat::{Account, Marks, Message};
use crate::context::Context;
use crate::rematch;
use crate::room::Room;
use crate::store::Shelf;
use crate::wording::presses::Press;

/// It is stored before the server hears of the table.
#[derive(Serialize, Deserialize)]
pub(crate) struct Kept {
    pub code: TableCode,
    pub channel: String,
    pub(super) id: InputId,
    pub(super) setup: Setup,
    pub(super) founder: Account,
    pub(super) is_created: bool,
    pub(super) marks: Marks,
    pub(super) told: Told,
    /// The message that is on its way, and how far it tells. After a restart the same one is sent
    /// with the same key, so a chat that drops a repeat drops nothing else.
    pub(super) saying: Option<(Told, Message)>,
    /// By account: all who have asked for a place.
    pub(super) people: BTreeMap<String, Person>,
}

/// How much the channel has been told.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Told {
    pub messages: u64,
    /// The first that has not been.
    pub entry: u64,
    /// The last that has been.
    pub chat: u64,
    pub prompt: Option<u32>,
    pub awaited: Vec<SeatId>,
    /// The last prompt with a reminder.
    pub warned: Option<u32>,
    pub out: Vec<SeatId>,
    pub has_ended: bool,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Person {
    pub account: Account,
    pub told: Privately,
}

/// How much one person has been told, counted as in [`Told`].
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(super) struct Privately {
    pub entry: u64,
    pub chat: u64,
}

impl Privately {
    pub fn advance(&mut self, to: Self) {
        *self = Self { entry: self.entry.max(to.entry), chat: self.chat.max(to.chat) };
    }
}

impl Kept {
    pub fn new(
        context: &Context,
        id: InputId,
        channel: &str,
        host: &Account,
        mut setup: Setup,
    ) -> Self {
        setup.room = Some(Room::code(context, channel));
        let person = Person { account: host.clone(), told: Privately::default() };
        Self {
            code: opening(context, id, channel, host, &setup).code(),
            channel: channel.into(),
            id,
            setup,
            founder: host.clone(),
            is_created: false,
            marks: Marks::default(),
            told: Told::default(),
            saying: None,
            people: BTreeMap::from([(host.id.clone(), person)]),
        }
    }

    /// `board` has any options that the host has changed in play.
    pub fn save_for_rematch(&self, context: &Context, board: Option<&Board>) -> Result<(), Error> {
        let mut setup = self.setup.clone();
        setup.keep_changes(board);
        rematch::remember(context, &self.channel, self.code, &setup)
    }

    pub fn save(&self, context: &Context) -> Result<(), Error> {
        context.store.put(Shelf::Tables, &self.code.to_string(), self)
    }

    pub(super) fn forget(&self, context: &Context) -> Result<(), Error> {
        context.store.remove(Shelf::Tables, &self.code.to_string())
    }

    pub(super) fn opening(&self, context: &Context) -> Open {
        opening(context, self.id, &self.channel, &self.founder, &self.setup)
    }

    pub(super) fn credentials(&self, context: &Context, account: &str) -> Credentials {
        let key = context.keys.member(&self.channel, account);
        match account == self.founder.id {
            true => Credentials::as_rooms_host(key),
            false => Credentials::in_room(key, self.code),
        }
    }
}

fn opening(context: &Context, id: InputId, channel: &str, host: &Account, setup: &Setup) -> Open {
    let key = context.keys.member(channel, &host.id);
    let mut open = Open::from(Create {
        id,
        token: Credentials::as_rooms_host(key).token,
        key: Some(Signer::new(&key).public_key()),
        settings: setup.settings.clone(),
        create_key: context.create_key().map(Into::into),
    });
    open.setup = setup.clone();
    open
}

/// Something that a person has asked of a table. It is stored as it arrives, with the id that its
/// input will have, so a restart neither loses nor repeats it.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Errand {
    pub number: u64,
    pub id: InputId,
    pub account: Account,
    pub is_trusted: bool,
    pub is_public: bool,
    /// Typed words have one with no steps, and with the prompt that was open as they came.
    pub press: Press,
    pub words: String,
}

impl Errand {
    pub fn keep(&self, context: &Context) -> Result<(), Error> {
        context.store.put(Shelf::Errands, &format!("{:020}", self.number), self)
    }

    pub fn forget(&self, context: &Context) -> Result<(), Error> {
        context.store.remove(Shelf::Errands, &format!("{:020}", self.number))
    }
}
