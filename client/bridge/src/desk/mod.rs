//! The core's front desk: it answers what concerns a channel, and passes the rest to a table.

mod complete;
mod setup;

use std::cell::RefCell;
use std::collections::VecDeque;
use std::rc::Rc;
use std::thread::JoinHandle;
use std::time::Duration;

use anyhow::anyhow;
use rollbook_client::{Error, ServerUrl, Session};
use rollbook_protocol::game::GameInfo;
use rollbook_protocol::table::TableVerb;
use rollbook_protocol::view::Phase;
use rollbook_protocol::{InputId, TableCode, text};
use tokio::sync::{oneshot, watch};
use tokio::task::{JoinSet, LocalSet, spawn_local};
use tokio::time::{Instant, timeout_at};

use crate::chat::{CorePort, Event, Message, Request, Sender, Service, To};
use crate::context::{Context, Settings, may_pass, refused};
use crate::keys::fingerprint;
use crate::rematch;
use crate::room::Room;
use crate::store::Shelf;
use crate::table::{Answer, Errand, Handle, Kept, Shared, Task, first_word};
use crate::wording::presses::Press;
use crate::wording::{command, help, joined, link, one, plain, standings, text as words};

const TABLES_A_CHANNEL: usize = 10;
/// How many requests' ids are remembered. An older move is still known by the table's record.
const REMEMBERED: usize = 4096;
const RETRY: Duration = Duration::from_secs(2);
const OUT_OF_REACH: &str = "The game's server is out of reach. Try again later.";
const GAMES_KEPT_FOR: Duration = Duration::from_secs(600);

/// The running core. It has a thread of its own, so that syncing its files delays no adapter.
/// Dropping it stops it as abruptly as a crash would.
pub struct Core {
    failure: oneshot::Receiver<Error>,
    running: Option<(oneshot::Sender<()>, JoinHandle<()>)>,
}

impl Core {
    pub fn start(settings: Settings, service: Service, port: CorePort) -> anyhow::Result<Self> {
        let context = Context::open(settings, service)?;
        let lock = context.store.lock()?;
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        let ((stop, stopped), (fail, failure)) = (oneshot::channel(), oneshot::channel());
        let thread = std::thread::spawn(move || {
            LocalSet::new().block_on(&runtime, async {
                tokio::select! {
                    _ = stopped => {}
                    Err(error) = serve(context, port) => drop(fail.send(error)),
                }
            });
            drop((runtime, lock));
        });
        Ok(Self { failure, running: Some((stop, thread)) })
    }

    /// Waits for the error that stops it.
    pub async fn failure(&mut self) -> anyhow::Error {
        (&mut self.failure).await.map_or(anyhow!("The bridge has stopped."), Into::into)
    }
}

impl Drop for Core {
    fn drop(&mut self) {
        if let Some((stop, thread)) = self.running.take() {
            drop(stop);
            thread.join().ok();
        }
    }
}

struct Desk {
    shared: Rc<Shared>,
    games: Rc<RefCell<Vec<GameInfo>>>,
    public_url: ServerUrl,
    tables: Vec<Handle>,
    running: JoinSet<Result<(), Error>>,
    heard: VecDeque<InputId>,
    next_errand: u64,
}

/// Founds any room that is missing, and gives the server's games and its public address.
async fn meet_server(context: &Context) -> Result<(Vec<GameInfo>, ServerUrl), Error> {
    let mut public_url = context.settings.server.clone();
    for channel in &context.settings.channels {
        let link = Room::enter(context, &channel.id).await?.link();
        tracing::info!("{} has the room {link}", channel.name);
        public_url = link.server.unwrap_or(public_url);
    }
    Ok((Session::games_on(&context.home, &context.settings.server).await?, public_url))
}

async fn keep_games_fresh(shared: Rc<Shared>, games: Rc<RefCell<Vec<GameInfo>>>) {
    loop {
        tokio::time::sleep(GAMES_KEPT_FOR).await;
        let Context { home, settings, .. } = &shared.context;
        if let Ok(fresh) = Session::games_on(home, &settings.server).await {
            games.replace(fresh);
        }
    }
}

async fn serve(context: Context, port: CorePort) -> Result<(), Error> {
    let CorePort { mut events, sender } = port;
    let (connection, is_connected) = watch::channel(false);
    let (games, public_url) = loop {
        match meet_server(&context).await {
            Err(error) if may_pass(&error) => tracing::warn!("{error} Trying again."),
            met => break met?,
        }
        // Nobody knows how long this will last, so no request is kept for later.
        let until = Instant::now() + RETRY;
        while let Ok(event) = timeout_at(until, events.recv()).await {
            match event {
                Some(Event::Connected) => drop(connection.send_replace(true)),
                Some(Event::Disconnected) => drop(connection.send_replace(false)),
                Some(Event::Request(_, answer)) => drop(answer.send(plain(OUT_OF_REACH))),
                Some(Event::Complete(_, answer)) => drop(answer.send(Vec::new())),
                None => return Ok(()),
            }
        }
    };
    let mut desk = Desk {
        shared: Rc::new(Shared { context, sender, is_connected }),
        games: Rc::new(RefCell::new(games)),
        public_url,
        tables: Vec::new(),
        running: JoinSet::new(),
        heard: VecDeque::new(),
        next_errand: 0,
    };
    let _refreshing = Task::spawn(keep_games_fresh(desk.shared.clone(), desk.games.clone()));
    desk.take_up_what_was_left()?;
    tracing::info!(
        "The bridge is ready, with {} open",
        text::count(desk.tables.len() as i64, "table")
    );
    loop {
        tokio::select! {
            Some(ended) = desk.running.join_next() => match ended {
                Ok(ended) => ended?,
                Err(error) => tracing::error!("A table is left alone until the next start: {error}"),
            },
            event = events.recv() => match event {
                Some(Event::Connected) => drop(connection.send_replace(true)),
                Some(Event::Disconnected) => drop(connection.send_replace(false)),
                Some(Event::Request(request, answer)) => desk.take(&request, Some(answer))?,
                Some(Event::Complete(request, answer)) => drop(answer.send(desk.complete(&request))),
                None => return Ok(()),
            },
        }
        desk.tables.retain(Handle::is_running);
    }
}

impl Desk {
    fn context(&self) -> &Context {
        &self.shared.context
    }

    fn take_up_what_was_left(&mut self) -> Result<(), Error> {
        for kept in self.context().store.all::<Kept>(Shelf::Tables)? {
            self.tables.push(Handle::start(&self.shared, kept, None, &mut self.running));
        }
        for errand in self.context().store.all::<Errand>(Shelf::Errands)? {
            self.next_errand = errand.number + 1;
            self.heard.push_front(errand.id);
            match self.tables.iter().find(|table| table.code == errand.press.table) {
                Some(table) => table.pass(errand, None),
                None => errand.forget(self.context())?,
            }
        }
        Ok(())
    }

    fn take(&mut self, request: &Request, mut answer: Answer) -> Result<(), Error> {
        // One that has just refused to open may not have been joined yet.
        self.tables.retain(Handle::is_running);
        let message = match self.obey(request, &mut answer) {
            Err(refusal @ Error::Refused(_)) => plain(refusal.to_string()),
            obeyed => obeyed?,
        };
        if let Some(answer) = answer {
            answer.send(message).ok();
        }
        Ok(())
    }

    /// Whoever is to answer later takes `answer`.
    fn obey(&mut self, request: &Request, answer: &mut Answer) -> Result<Message, Error> {
        let id = self.context().keys.request_id(request.id.as_deref());
        if self.heard.contains(&id) {
            return Ok(Message::default());
        }
        self.heard.truncate(REMEMBERED);
        self.heard.push_front(id);
        let (press, typed) = Press::split(&request.words);
        let (word, rest) = first_word(typed);
        let is_a_move = press.as_ref().is_some_and(|press| !press.steps.is_empty());
        match (word.as_str(), rest) {
            _ if is_a_move => {}
            ("" | "help", _) => {
                return Ok(help::help(!request.trusted_in.is_empty(), self.context().service));
            }
            ("games", "") => return Ok(help::games(&self.games.borrow())),
            ("games" | "rules", game) if !game.is_empty() => {
                return Ok(help::game(
                    setup::game(&self.games.borrow(), game)?.0,
                    &self.public_url,
                ));
            }
            ("standings", "") => {
                let channel = self.channel(request)?;
                let is_for_all = request.trusted_in.contains(&channel);
                let key = is_for_all.then(|| fingerprint(&[&id.to_string()], 12));
                spawn_local(tell_standings(self.shared.clone(), channel, key, answer.take()));
                return Ok(Message::default());
            }
            ("new", _) | ("rematch", _) => {
                let earlier = press.map(|press| press.table);
                let opened = self.open(request, id, (&word, rest), earlier, answer);
                return opened.map(|()| Message::default());
            }
            _ => {}
        }
        let table = match self.table_for(request, press.as_ref(), typed).as_slice() {
            [table] => *table,
            // Other bots may share the prefix.
            [] if request.is_public && help::commands(true).all(|known| known != word) => {
                return Ok(Message::default());
            }
            [] if press.is_some() => return Ok(plain("That table has ended.")),
            [] => return Ok(plain("No game is open here. A host opens one with `new`.")),
            several => {
                let ways = several.iter().map(|table| {
                    let title = words(format!(" for {}", table.glance().title));
                    vec![
                        command(format!(
                            "@{} {}",
                            table.code,
                            if typed.len() <= 60 { typed } else { &word }
                        )),
                        title,
                    ]
                });
                return Ok(one([vec![words("Say which table: ")], joined(ways, ", ")].concat()));
            }
        };
        if request.kept_from.contains(&table.channel) {
            return Err(refused("That table is in another channel. Send it from there."));
        }
        if !request.is_registered && !matches!(word.as_str(), "board" | "rules") {
            let why = "Anybody could take an unregistered name, and its seat with it. Register \
                       yours, or ";
            let page = link("play in a browser", format!("{}/t/{}", self.public_url, table.code));
            return Ok(one(vec![words(why), page]));
        }
        let mut press = press.unwrap_or(Press { table: table.code, prompt: None, steps: vec![] });
        press.prompt = press.prompt.or(table.glance().prompt);
        let errand = Errand {
            number: self.next_errand,
            id,
            account: request.account.clone(),
            is_trusted: request.trusted_in.contains(&table.channel),
            is_public: request.is_public,
            press,
            words: typed.into(),
        };
        errand.keep(self.context())?;
        table.pass(errand, answer.take());
        self.next_errand += 1;
        Ok(Message::default())
    }

    fn channel(&self, request: &Request) -> Result<String, Error> {
        match (&request.channel, &*self.context().settings.channels, &*request.trusted_in) {
            (Some(channel), ..) | (None, _, [channel]) => Ok(channel.clone()),
            (None, [only], _) => Ok(only.id.clone()),
            _ => Err(refused("Say that in the channel that you mean.")),
        }
    }

    /// The tables that a request may be for.
    fn table_for(&self, request: &Request, press: Option<&Press>, typed: &str) -> Vec<&Handle> {
        if let Some(press) = press {
            return self.tables.iter().filter(|table| table.code == press.table).collect();
        }
        let is_here = |table: &&Handle| {
            request.channel.iter().all(|it| *it == table.channel)
                && !request.kept_from.contains(&table.channel)
        };
        let mut tables = Vec::from_iter(self.tables.iter().filter(is_here));
        let account = &request.account.id;
        // With more words, these are a game's own verbs.
        let (word, rest) = first_word(typed);
        let is_for_a_lobby = matches!(word.as_str(), "join" | "in" | "start") && rest.is_empty();
        let clues: [&dyn Fn(&Handle) -> bool; 6] = [
            &|table| request.thread.is_some() && table.glance().thread == request.thread,
            &|table| table.glance().phase != Phase::Finished,
            &|table| word == "confirm" && table.glance().doubting.contains(account),
            &|table| is_for_a_lobby && table.glance().phase == Phase::Lobby,
            &|table| table.glance().present.contains(account),
            // Never for a host's command, which could end the wrong game.
            &|table| {
                let is_a_command = TableVerb::named(&word).is_some();
                !is_a_command && table.glance().awaited.contains(account)
            },
        ];
        for clue in clues {
            if tables.iter().any(|table| clue(table)) {
                tables.retain(|table| clue(table));
            }
        }
        tables
    }

    fn open(
        &mut self,
        request: &Request,
        id: InputId,
        (word, typed): (&str, &str),
        earlier: Option<TableCode>,
        answer: &mut Answer,
    ) -> Result<(), Error> {
        let channel = self.channel(request)?;
        if !request.is_registered || !request.trusted_in.contains(&channel) {
            return Err(refused("Only those whom this chat trusts to host can open a table."));
        }
        let here = Vec::from_iter(self.tables.iter().filter(|table| table.channel == channel));
        if let Some(lobby) = here.iter().find(|table| table.glance().phase == Phase::Lobby) {
            let title = text::quote(&lobby.glance().title);
            return Err(refused(format!(
                "Sign-up for {title} is open. First `start` or `abort` it."
            )));
        }
        if here.len() >= TABLES_A_CHANNEL {
            return Err(refused(format!(
                "A channel has at most {TABLES_A_CHANNEL} tables at once."
            )));
        }
        let setup = match word {
            "new" => setup::new(&self.games.borrow(), typed, self.context().settings.witness)?,
            _ => {
                let last = rematch::recall(self.context(), &channel, earlier)?;
                setup::changed(&self.games.borrow(), last, typed)?
            }
        };
        let kept = Kept::new(self.context(), id, &channel, &request.account, setup);
        kept.save(self.context())?;
        self.tables.push(Handle::start(&self.shared, kept, answer.take(), &mut self.running));
        Ok(())
    }
}

/// With a `key`, everybody is told.
async fn tell_standings(shared: Rc<Shared>, channel: String, key: Option<String>, answer: Answer) {
    let fetch = async {
        let mut room = Room::enter(&shared.context, &channel).await?;
        Ok::<_, Error>(one(standings::line(&room.standings().await?, &room.link())))
    };
    let (sender, fetched): (&Sender, _) = (&shared.sender, fetch.await);
    let (message, posted) = match (fetched, key) {
        (Ok(message), Some(key)) => {
            (Message::default(), Some(sender.send(key, &channel, To::Channel(None), message)))
        }
        (fetched, _) => (fetched.unwrap_or_else(|error| plain(error.to_string())), None),
    };
    if let Some(answer) = answer {
        answer.send(message).ok();
    }
    if let Some(posted) = posted {
        posted.await.ok();
    }
}
