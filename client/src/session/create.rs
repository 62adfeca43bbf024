//! Creating a table, and checking that it is the one that was asked for.

use rollbook_protocol::game::{GameInfo, Games};
use rollbook_protocol::record::{Charter, Mismatch};
use rollbook_protocol::wire::{
    ClientMessage, Create, Open, Rematch, ServerMessage, Settings, Setup,
};
use rollbook_protocol::{Refusal, RefusalKind, RoomCode, SecretKey, TableCode, text};

use super::socket::back_off;
use super::{Role, RoomClient, Session};
use crate::{Connection, Credentials, Encoding, Error, Home, ServerUrl};

const TRIES: u32 = 5;

/// Whose programs the new table must suit.
#[derive(PartialEq)]
enum Release {
    First,
    Newest,
}

/// What goes with a set-up.
#[derive(Default)]
pub(crate) struct Extras<'a> {
    pub create_key: Option<&'a str>,
    /// The table whose webhook the new one is to have.
    pub rematch_of: Option<Rematch>,
}

impl Session {
    /// Creates a table that release 1 can play and audit, and follows it as its host. `create_key`
    /// is for a server that asks for one.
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
        let extras = Extras { create_key, ..Extras::default() };
        Self::create_as(Release::First, home, games, server, &settings.into(), extras).await
    }

    /// The same, but with the newest rules that the server has, unless `setup` names others.
    /// A table in a room is announced there, and hosted with the home's key to that room.
    pub async fn create_from(
        home: &Home,
        games: &Games,
        server: &ServerUrl,
        setup: &Setup,
        create_key: Option<&str>,
    ) -> Result<Self, Error> {
        Self::create_with(home, games, server, setup, Extras { create_key, rematch_of: None }).await
    }

    pub(crate) async fn create_with(
        home: &Home,
        games: &Games,
        server: &ServerUrl,
        setup: &Setup,
        extras: Extras<'_>,
    ) -> Result<Self, Error> {
        Self::create_as(Release::Newest, home, games, server, setup, extras).await
    }

    async fn create_as(
        release: Release,
        home: &Home,
        games: &Games,
        server: &ServerUrl,
        setup: &Setup,
        Extras { create_key, rematch_of }: Extras<'_>,
    ) -> Result<Self, Error> {
        let mut connection = connect(home, server).await?;
        let is_old_server = connection.hello.protocol < 2;
        if is_old_server && setup.witnessed {
            let reason =
                "This server has no witnessed dice. For those, its operator must update Rollbook.";
            return Err(Refusal::new(RefusalKind::Outdated, reason).into());
        }
        if is_old_server {
            check_rules_on_offer(&mut connection, setup).await?;
        }
        let key = connection.server_key();
        let mut room = None;
        if let Some(code) = setup.room {
            check_before_announcing(&mut connection, games, setup).await?;
            room = Some(enter_as_host(home, server, code).await?);
        }
        let creation = home.begin_creation(key, setup, room.as_ref().map(|(_, key)| *key))?;
        let credentials = creation.credentials;
        let create = Create {
            id: creation.id,
            token: credentials.token,
            key: credentials.public().key,
            settings: setup.settings.clone(),
            create_key: create_key.map(Into::into),
        };
        let mut announced = Ok(());
        if let Some((mut room, key)) = room {
            announced = room.announce(&key, create.id, create.code()).await;
            room.close().await;
        }
        let request = if is_old_server || release == Release::First {
            ClientMessage::Create(Box::new(create))
        } else {
            let mut open = Open::from(create);
            (open.setup, open.rematch_of) = (setup.clone(), rematch_of);
            ClientMessage::Open(Box::new(open))
        };
        let answer = match announced {
            Ok(()) => request_table(home, server, connection, &request).await,
            Err(error) => Err(error),
        };
        let table = match answer {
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
        let state = session.story().state();
        if state.is_witnessed() != setup.witnessed
            || !is_as_asked(state.charter(), games, setup, &credentials)
        {
            let what = "it is not the table that you asked for, with you as its host".into();
            return Err(session.follower.accuse(Mismatch { seq: 0, what }));
        }
        Ok(session)
    }
}

/// For a program that keeps many people's keys itself, as a chat bridge does.
#[doc(hidden)]
impl Session {
    pub async fn games_on(home: &Home, server: &ServerUrl) -> Result<Vec<GameInfo>, Error> {
        let mut connection = connect(home, server).await?;
        let games = connection.games().await;
        connection.close().await;
        games
    }

    /// Announces a table in its room, with its host's key, and creates it. Asking again makes no
    /// second table.
    pub async fn create_for(
        home: &Home,
        games: &Games,
        server: &ServerUrl,
        open: Open,
        key: &SecretKey,
    ) -> Result<(), Error> {
        let mut connection = connect(home, server).await?;
        if let Some(room) = open.setup.room {
            check_before_announcing(&mut connection, games, &open.setup).await?;
            let mut room = RoomClient::open(home, server, room).await?;
            room.announce(key, open.id, open.code()).await?;
            room.close().await;
        }
        let request = ClientMessage::Open(Box::new(open));
        request_table(home, server, connection, &request).await.map(drop)
    }
}

pub(crate) async fn connect(home: &Home, server: &ServerUrl) -> Result<Connection, Error> {
    let connection = Connection::newest(server, Encoding::Bincode).await?;
    home.check_key(server, connection.server_key())?;
    Ok(connection)
}

/// A room's log would keep the announcement of a table that then could not be made.
async fn check_before_announcing(
    connection: &mut Connection,
    games: &Games,
    setup: &Setup,
) -> Result<(), Error> {
    let on_offer = connection.games().await?;
    let game = find_game(&on_offer, &setup.settings.game);
    if game.is_none_or(|game| games.exact(&game.id, game.version).is_some()) {
        let (table, host) = (TableCode::from_random(&[0; 32]), Credentials::fresh().public());
        setup.charter(games, table, connection.server_key(), host)?;
    }
    Ok(())
}

async fn enter_as_host(
    home: &Home,
    server: &ServerUrl,
    room: RoomCode,
) -> Result<(RoomClient, SecretKey), Error> {
    let mut client = RoomClient::open(home, server, room).await?;
    let reason = format!("Only members of room {room} open its tables. Join it first.");
    let own = client.membership().await?.ok_or(Refusal::new(RefusalKind::Forbidden, reason))?;
    Ok((client, own.key))
}

/// A release 1 server cannot be told which rules to use, and uses the newest that it has.
async fn check_rules_on_offer(connection: &mut Connection, setup: &Setup) -> Result<(), Error> {
    let Some(wanted) = setup.rules else { return Ok(()) };
    let games = connection.games().await?;
    match find_game(&games, &setup.settings.game).filter(|game| game.version != wanted) {
        Some(GameInfo { title, version, .. }) => {
            let reason = format!(
                "This server offers {title} only with rules {version}. For others, its operator \
                 must update Rollbook."
            );
            Err(Refusal::new(RefusalKind::Outdated, reason).into())
        }
        None => Ok(()),
    }
}

/// The one that somebody named, by its id or its title.
pub(crate) fn find_game<'a>(games: &'a [GameInfo], typed: &str) -> Option<&'a GameInfo> {
    let bare = |name: &str| text::fold(name).replace(['-', '_'], "");
    games.iter().find(|game| [bare(&game.id), bare(&game.title)].contains(&bare(typed)))
}

pub(super) fn may_pass(error: &Error) -> bool {
    match error {
        Error::Refused(refusal) => refusal.kind == RefusalKind::Unavailable,
        other => matches!(other, Error::Unreachable { .. } | Error::Unconfirmed { .. }),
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

fn is_as_asked(charter: &Charter, games: &Games, setup: &Setup, host: &Credentials) -> bool {
    let (asked, mut chosen) = (&setup.settings, setup.clone());
    chosen.rules = Some(charter.rules);
    // Only the same version of the rules can say what the options come to.
    let expected = chosen.charter(games, charter.table, charter.server_key, host.public()).ok();
    games.find(&asked.game).ok().is_none_or(|rules| rules.info().id == charter.game)
        && expected.is_none_or(|expected| expected.options == charter.options)
        && setup.rules.is_none_or(|rules| rules == charter.rules)
        && charter.host == host.public()
        && (charter.pace, charter.bots, charter.public) == (asked.pace, asked.bots, asked.public)
        && asked.turn_ms.is_none_or(|ms| charter.turn_ms == Some(ms))
        && asked.seat_cap.is_none_or(|seats| charter.seat_cap == seats)
}
