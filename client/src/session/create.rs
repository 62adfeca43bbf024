//! Creating a table, and checking that it is the one that was asked for.

use rollbook_protocol::game::Games;
use rollbook_protocol::record::{Charter, Mismatch};
use rollbook_protocol::wire::{ClientMessage, Create, ServerMessage, Settings};
use rollbook_protocol::{RefusalKind, TableCode};

use super::pump::back_off;
use super::{Role, Session};
use crate::{Connection, Credentials, Encoding, Error, Home, ServerUrl};

const TRIES: u32 = 5;

impl Session {
    /// Creates a table, and follows it as its host. `create_key` is for a server that asks for one.
    ///
    /// The credentials are in the home before the server hears of it. If the answer is lost,
    /// creating the same table again from the same home gives the one that was made.
    pub async fn create(
        home: &Home,
        games: &Games,
        server: &ServerUrl,
        settings: &Settings,
        create_key: Option<&str>,
    ) -> Result<Self, Error> {
        let connection = connect(home, server).await?;
        let key = connection.server_key();
        let creation = home.begin_creation(key, settings)?;
        let credentials = creation.credentials;
        let request = ClientMessage::Create(Box::new(Create {
            id: creation.id,
            token: credentials.token,
            key: credentials.public().key,
            settings: settings.clone(),
            create_key: create_key.map(Into::into),
        }));
        let table = match request_table(home, server, connection, &request).await {
            Err(error) if may_pass(&error) => return Err(error),
            Err(error) => return home.end_creation(creation).and(Err(error)),
            Ok(table) => table,
        };
        // A server that names a table in use must not cost the home its seat there.
        home.update(server, key, table, |known| _ = known.credentials.get_or_insert(credentials))?;
        let session = Self::open(home, games, server, table, Role::Own).await;
        if !session.as_ref().is_err_and(may_pass) {
            home.end_creation(creation)?;
        }
        let session = session?;
        if !is_as_asked(session.story.state().charter(), games, settings, &credentials) {
            let what = "it is not the table that you asked for, with you as its host".into();
            return Err(session.accuse(Mismatch { seq: 0, what }));
        }
        Ok(session)
    }
}

pub(crate) async fn connect(home: &Home, server: &ServerUrl) -> Result<Connection, Error> {
    let connection = Connection::open(server, Encoding::Bincode).await?;
    home.check_key(server, connection.server_key())?;
    Ok(connection)
}

fn may_pass(error: &Error) -> bool {
    match error {
        Error::Refused(refusal) => refusal.kind == RefusalKind::Unavailable,
        other => matches!(other, Error::Unreachable { .. }),
    }
}

async fn request_table(
    home: &Home,
    server: &ServerUrl,
    first: Connection,
    request: &ClientMessage,
) -> Result<TableCode, Error> {
    let ask = async |mut connection: Connection| {
        let created = |message| match message {
            ServerMessage::Created { about, .. } => Some(about.table),
            _ => None,
        };
        let answer = connection.ask(request, created).await;
        connection.close().await;
        answer
    };
    let mut answer = ask(first).await;
    for failures in 0..TRIES - 1 {
        if !answer.as_ref().is_err_and(may_pass) {
            break;
        }
        tokio::time::sleep(back_off(failures)).await;
        answer = match connect(home, server).await {
            Ok(connection) => ask(connection).await,
            Err(error) => Err(error),
        };
    }
    answer
}

fn is_as_asked(charter: &Charter, games: &Games, asked: &Settings, host: &Credentials) -> bool {
    let expected = asked.charter(games, charter.table, charter.server_key, host.public()).ok();
    // Only the same version of the rules can say what the options come to.
    let same_game = expected.is_none_or(|expected| {
        expected.game == charter.game
            && (expected.rules != charter.rules || expected.options == charter.options)
    });
    same_game
        && charter.host == host.public()
        && (charter.pace, charter.bots, charter.public) == (asked.pace, asked.bots, asked.public)
        && asked.turn_ms.is_none_or(|ms| charter.turn_ms == Some(ms))
        && asked.seat_cap.is_none_or(|seats| charter.seat_cap == seats)
}
