//! Whose seat it is, and its credentials in the home.

use rollbook_protocol::table::State;
use rollbook_protocol::{MemberId, SecretKey, Token, text};

use crate::home::TableFiles;
use crate::{Credentials, Error};

/// As whom a table is followed.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Role {
    /// The home's owner: a player or host if the home has credentials for the table, and until
    /// then a spectator who may join.
    Own,
    /// Anybody, even if the home has a seat.
    Spectator,
    /// A seat of its own, kept in the home under this name.
    Bot(String),
    /// Whoever these credentials belong to. The home keeps them only after [`Session::adopt`].
    Holder(Credentials),
}

pub(super) struct Keys {
    files: TableFiles,
    role: Role,
    credentials: Option<Credentials>,
    offered: Vec<Credentials>,
}

impl Keys {
    pub fn read(files: TableFiles, role: Role) -> Result<Self, Error> {
        let known = files.read()?;
        let known = known.as_ref();
        let or_fresh = |kept: Option<Credentials>| Some(kept.unwrap_or_else(Credentials::fresh));
        let credentials = match &role {
            Role::Own => or_fresh(known.and_then(|known| known.credentials)),
            Role::Bot(name) => or_fresh(known.and_then(|k| k.bots.get(&text::fold(name)).copied())),
            Role::Holder(credentials) => Some(*credentials),
            Role::Spectator => None,
        };
        let offered = known.filter(|_| matches!(role, Role::Own)).map(|known| &known.offered);
        Ok(Self { files, role, credentials, offered: offered.cloned().unwrap_or_default() })
    }

    pub fn credentials(&self) -> Option<Credentials> {
        self.credentials
    }

    pub fn token(&self) -> Option<Token> {
        self.credentials.map(|credentials| credentials.token)
    }

    pub fn member(&self, state: &State) -> Option<MemberId> {
        state.member_with(&self.token()?.hash())
    }

    pub fn is_homes_own(&self) -> bool {
        matches!(self.role, Role::Own)
    }

    /// Saves the credentials before a join is sent. If another command has saved some meanwhile,
    /// those serve instead.
    pub fn save_credentials(&mut self) -> Result<Option<Credentials>, Error> {
        let Some(own) = self.credentials else { return Ok(None) };
        self.credentials = Some(self.files.update(|known| match &self.role {
            Role::Own => *known.credentials.get_or_insert(own),
            Role::Bot(name) => *known.bots.entry(text::fold(name)).or_insert(own),
            _ => own,
        })?);
        Ok(self.credentials)
    }

    /// Whether it is the home's owner, and nothing that they hold or have offered gives a place.
    fn is_placeless(&self, state: &State) -> bool {
        let mut held = self.credentials.iter().chain(&self.offered);
        self.is_homes_own() && held.all(|held| state.member_with(&held.token.hash()).is_none())
    }

    /// Takes up a place that was taken with one of the home's room keys, on another device.
    pub fn find_room_seat(&mut self, state: &State) -> Result<(), Error> {
        let Some(room) = state.room().filter(|_| self.is_placeless(state)) else { return Ok(()) };
        let known = self.files.room(room)?.filter(|known| known.is_at(&self.files.server));
        let table = self.files.table;
        let both = |key| [Credentials::as_rooms_host(key), Credentials::in_room(key, table)];
        let mut all = known.iter().flat_map(|known| known.keys()).flat_map(both);
        if let Some(own) = all.find(|own| state.member_with(&own.token.hash()).is_some()) {
            self.credentials = Some(own);
            self.files.update(|known| known.credentials = self.credentials)?;
        }
        Ok(())
    }

    /// Saves a room member's credentials, in place of any that give no place.
    pub fn use_room_key(&mut self, state: &State, key: SecretKey) -> Result<(), Error> {
        if self.is_placeless(state) {
            self.credentials = Some(Credentials::in_room(key, self.files.table));
            self.files.update(|known| known.credentials = self.credentials)?;
        }
        Ok(())
    }

    /// Makes these credentials the home's own, unless that would lose another place at the table.
    pub fn adopt(&mut self, state: &State) -> Result<Result<(), MemberId>, Error> {
        let adopted = self.files.update(|known| {
            let held = known.credentials.and_then(|held| state.member_with(&held.token.hash()));
            match held.filter(|&held| Some(held) != self.member(state)) {
                Some(other) => return Err(other),
                None => known.credentials = self.credentials,
            }
            Ok(())
        })?;
        if adopted.is_ok() {
            self.role = Role::Own;
        }
        Ok(adopted)
    }

    /// Saves new credentials beside the old, before they are sent. Only the home's own can change.
    pub fn offer(&mut self) -> Result<Option<Credentials>, Error> {
        if !self.is_homes_own() {
            return Ok(None);
        }
        let fresh = Credentials::fresh();
        self.files.update(|known| known.offered.push(fresh))?;
        self.offered.push(fresh);
        Ok(Some(fresh))
    }

    /// Changes to offered credentials once the table has accepted them.
    pub fn take_up_offer(&mut self, state: &State) -> Result<(), Error> {
        let works = |offered: &Credentials| state.member_with(&offered.token.hash()).is_some();
        if let Some(accepted) = self.offered.iter().copied().find(works) {
            self.files.update(|known| {
                known.credentials = Some(accepted);
                known.offered.retain(|offered| *offered != accepted);
            })?;
            self.offered.retain(|offered| *offered != accepted);
            self.credentials = Some(accepted);
        }
        Ok(())
    }
}
