//! A session: following one table, and acting there for one member.

mod create;
mod follower;
mod room;
mod seat;
mod socket;
mod subscription;
mod witness;

use rollbook_protocol::game::{Bot, Games, Move};
use rollbook_protocol::record::{Receipt, Record};
use rollbook_protocol::view::{About, View};
use rollbook_protocol::wire::{Channel, ChatMessage, NoticeSetting};
use rollbook_protocol::{InputId, MemberId, PublicKey, SecretKey, TableCode, Token, text};
use tokio::time::{Instant, timeout_at};

pub(crate) use self::create::{Extras, connect, find_game};
use self::follower::PATIENCE;
pub use self::follower::{Follower, Update};
pub(crate) use self::follower::{Glance, Manner};
pub use self::room::RoomClient;
pub(crate) use self::room::{Membership, is_whole};
pub(crate) use self::seat::Withdrawn;
pub use self::seat::{Listener, Play, PrivateView, Role, Seat};
use self::subscription::Viewer;
use self::witness::Duty;
use crate::connection::SILENCE;
use crate::home::{KnownRoom, TableFiles};
use crate::story::Story;
use crate::{Credentials, Error, Home, Link, ServerUrl, random};

/// One table, followed and checked. See the [crate's example](crate).
///
/// It makes progress only while [`Self::next`] or [`Self::answer`] is awaited. After an error from
/// `next` it is dead, and gives the same error again.
pub struct Session {
    /// It follows as the seat, so the two share a connection.
    follower: Follower,
    seat: Seat,
    is_looking: bool,
    gives_shares: bool,
    duty: Option<Duty>,
    /// The witness whose seed the home has been searched for.
    sought: Option<MemberId>,
    /// What to sit down as, if no name is typed.
    pub(crate) usual_name: Option<String>,
}

impl Session {
    /// Connects, and checks the table's whole history, which [`Self::next`] then yields first.
    /// It fails at once if there is no server. Later on, it reconnects for as long as it takes.
    pub async fn open(
        home: &Home,
        games: &Games,
        server: &ServerUrl,
        table: TableCode,
        role: Role,
    ) -> Result<Self, Error> {
        Self::begin(home, games, server, table, role, Manner::ACT).await
    }

    /// The same, but to read and not to play. Its member does not count as being at the table, so
    /// one that has paused itself stays paused.
    pub async fn look(
        home: &Home,
        games: &Games,
        server: &ServerUrl,
        table: TableCode,
        role: Role,
    ) -> Result<Self, Error> {
        Self::begin(home, games, server, table, role, Manner::LOOK).await
    }

    pub(crate) async fn begin(
        home: &Home,
        games: &Games,
        server: &ServerUrl,
        table: TableCode,
        role: Role,
        manner: Manner<'_>,
    ) -> Result<Self, Error> {
        let (is_looking, is_holder) = (manner.is_looking, matches!(role, Role::Holder(_)));
        let gives_shares = !is_looking && !manner.withholds_shares;
        let (subscription, files) = Follower::greet(home, server, table).await?;
        let seat = Seat::read(files.clone(), role)?;
        let viewer = Viewer { is_looking, ..seat.viewer() };
        // A token that was made up just now sees what a spectator does.
        let known = files.read()?;
        let owner =
            viewer.token.filter(|&token| is_holder || known.is_some_and(|it| it.has(token)));
        let follower =
            Follower::read_history(subscription, files, games, viewer, owner, manner).await?;
        let mut session = Self {
            follower,
            seat,
            is_looking,
            gives_shares,
            duty: None,
            sought: None,
            usual_name: None,
        };
        session.seat.find_room_seat(session.follower.story.state())?;
        session.settle()?;
        session.follower.catch_up().await?;
        Ok(session)
    }

    /// The next update. It is cancel-safe.
    pub async fn next(&mut self) -> Result<Update, Error> {
        loop {
            if let Some(update) = self.try_next() {
                return Ok(update);
            }
            self.step().await?;
        }
    }

    /// The next update, if one has already arrived and been checked.
    pub fn try_next(&mut self) -> Option<Update> {
        self.follower.updates.pop_front()
    }

    /// Waits for the answer to something that was sent, and gives its entry's number if it made
    /// one. All other updates stay for [`Self::next`]. It gives up on a server that stays away.
    pub async fn answer(&mut self, id: InputId) -> Result<Option<u64>, Error> {
        self.answer_or_tell(id, |_| {}).await
    }

    /// `tell` hears why, as soon as the connection is lost.
    pub(crate) async fn answer_or_tell(
        &mut self,
        id: InputId,
        mut tell: impl FnMut(&str),
    ) -> Result<Option<u64>, Error> {
        let (asked, mut searched) = (Instant::now(), 0);
        loop {
            let updates = &mut self.follower.updates;
            let is_it = |update: &_| matches!(update, Update::Answer { id: of, .. } if *of == id);
            let found = updates.iter().skip(searched).position(is_it);
            if let Some(Update::Answer { result, .. }) =
                found.and_then(|index| updates.remove(searched + index))
            {
                return Ok(result?);
            }
            for update in updates.iter().skip(searched) {
                if let Update::Lost { why } = update {
                    tell(why);
                }
            }
            searched = updates.len();
            let limit =
                self.follower.lost_at.map_or(asked + SILENCE, |at| at.max(asked) + PATIENCE);
            let step = timeout_at(limit.min(asked + 2 * SILENCE), self.step()).await;
            step.map_err(|_| Error::Unconfirmed { server: self.server().clone() })??;
        }
    }

    /// Gets and keeps a receipt for all that was seen, and leaves on purpose. A live table whose
    /// players all vanish without this is paused.
    pub async fn close(self) -> Result<(), Error> {
        self.follower.close().await
    }

    async fn step(&mut self) -> Result<(), Error> {
        let share_at = self.duty.as_ref().and_then(|duty| duty.retry_at);
        self.follower.hear(self.seat.retry_at().into_iter().chain(share_at).min()).await?;
        self.settle()
    }

    /// Does whatever has become due.
    fn settle(&mut self) -> Result<(), Error> {
        let Self { follower, seat, is_looking, gives_shares, duty, sought, .. } = self;
        let mut settle = || {
            let replies = std::mem::take(&mut follower.replies);
            duty.iter_mut().for_each(|duty| duty.note(&replies));
            seat.note(follower, replies)?;
            let state = follower.story.state();
            let witness = seat.own_member(state).filter(|&own| state.is_witness(own));
            let is_new = std::mem::replace(sought, witness) != witness;
            if let Some(own) = witness.filter(|_| is_new && *gives_shares) {
                *duty = Duty::find(follower, own)?;
            }
            duty.iter_mut().try_for_each(|duty| duty.work(follower))?;
            follower.view_as(Viewer { is_looking: *is_looking, ..seat.viewer() })?;
            let answers = seat.work_outbox(follower, &follower.subscription)?;
            let answers = answers.into_iter().map(|(id, result)| Update::Answer { id, result });
            follower.updates.extend(answers);
            follower.settle()
        };
        let settled: Result<(), Error> = settle();
        settled.inspect_err(|error| self.follower.failure = Some(error.clone()))
    }
}

/// What it has seen.
impl Session {
    pub fn about(&self) -> &About {
        self.follower.about()
    }

    /// The table as it stands after the last entry received, which may not have been yielded yet.
    pub fn view(&self) -> &View {
        self.follower.view()
    }

    /// The chat and the posts that this viewer may read, oldest first.
    pub fn chat(&self) -> impl DoubleEndedIterator<Item = &ChatMessage> {
        self.follower.chat()
    }

    /// The record so far, with the secrets that this viewer may see.
    pub fn records(&self) -> &[Record] {
        self.follower.records()
    }

    /// The server's latest receipt.
    pub fn receipt(&self) -> Option<Receipt> {
        self.follower.receipt()
    }

    /// The server's clock, in milliseconds since 1970. Deadlines are in its terms.
    pub fn now(&self) -> u64 {
        self.follower.now()
    }

    pub fn is_connected(&self) -> bool {
        self.follower.lost_at.is_none()
    }

    pub fn server(&self) -> &ServerUrl {
        self.follower.subscription.server()
    }

    pub fn server_key(&self) -> PublicKey {
        self.story().state().charter().server_key
    }

    /// The link to give to other people, at the server's public address if it has one.
    pub fn invite_link(&self) -> Link {
        self.follower.invite_link()
    }

    /// The link that moves this seat, or the host's role, to another device. A spectator has none.
    pub fn private_link(&self) -> Option<Link> {
        self.seat.private_link(&self.follower)
    }

    /// What the game's bot would play, if the table is waiting on this seat. For a game that is
    /// not known here, it is any legal move. It has none while the table waits for a witness.
    pub fn suggest(&self, bot: &mut Bot) -> Option<Move> {
        let view = self.view();
        let you = view.you.as_ref().filter(|you| you.your_move && view.table.hold.is_none())?;
        match self.story().state().rules() {
            Some(_) => self.story().state().bot_move(you.seat?, bot),
            None => bot.any_move(you.question.as_ref()?),
        }
    }

    /// The record so far as a transcript, with the secrets that this viewer may see.
    pub async fn transcript(&mut self) -> Result<String, Error> {
        let transcript = self.follower.transcript().await?;
        self.settle().map(|()| transcript)
    }

    /// The same a piece at a time, which also serves a session that forgets.
    pub(crate) async fn write_transcript<E: From<Error>>(
        &mut self,
        write: impl FnMut(&str) -> Result<(), E>,
    ) -> Result<(), E> {
        self.follower.write_transcript(write).await?;
        Ok(self.settle()?)
    }

    /// The time to count down from. It stands still while the server is out of reach, since
    /// nobody is charged for a server that is down.
    pub(crate) fn countdown_now(&self) -> u64 {
        let lost_for = self.follower.lost_at.map_or(0, |at| at.elapsed().as_millis() as u64);
        self.now().saturating_sub(lost_for)
    }

    pub(crate) fn story(&self) -> &Story {
        &self.follower.story
    }

    pub(crate) fn files(&self) -> &TableFiles {
        self.follower.files()
    }

    /// What the home knows of the table's room.
    pub(crate) fn known_room(&self) -> Result<Option<KnownRoom>, Error> {
        self.story().state().room().map_or(Ok(None), |room| self.files().room(room))
    }

    /// Such as "Dice Club, room 7Q2MX9KD4B". The name is the one that the home last saw.
    pub(crate) fn room_line(&self) -> Result<Option<String>, Error> {
        let name = self.known_room()?.and_then(|known| known.name);
        let name = name.map(|name| format!("{}, ", text::one_line(&name))).unwrap_or_default();
        Ok(self.view().table.room.map(|room| format!("{name}room {room}")))
    }

    /// Whether it is the home's owner at the table, and not a bot, a link's holder or an onlooker.
    pub(crate) fn is_homes_own(&self) -> bool {
        self.seat.is_homes_own() && self.view().you.is_some()
    }
}

/// What it can be asked to do. Each request is queued, and gives the id of its answer.
impl Session {
    /// Plays a move, or a command such as `start` or `leave`. Words that cannot be read are
    /// refused here, and anything else by an [`Update::Answer`].
    pub fn act(&mut self, play: impl Into<Play>) -> Result<InputId, Error> {
        self.request(|seat, follower| seat.act(follower, follower.view(), play))
    }

    /// Takes a seat. The credentials are in the home before the server hears of it.
    pub fn join(&mut self, name: &str) -> Result<InputId, Error> {
        self.request(|seat, _| seat.join(name))
    }

    /// Has the home's owner, if they have no place yet, sit down as the member with this key.
    pub(crate) async fn use_room_key(&mut self, key: SecretKey) -> Result<(), Error> {
        self.seat.use_room_key(self.follower.story.state(), key)?;
        self.settle()?;
        self.catch_up().await
    }

    /// Sits on the bench, to stand in for a player or to take over as host.
    pub fn bench(&mut self, name: &str) -> Result<InputId, Error> {
        self.request(|seat, _| seat.bench(name))
    }

    /// Changes the home's own token and key, so that every copy of the old ones stops working.
    pub fn rekey(&mut self) -> Result<InputId, Error> {
        self.request(Seat::rekey)
    }

    /// Makes the credentials of [`Role::Holder`] the home's own. It refuses those that do not
    /// work, and a home that has another place at this table.
    pub fn adopt(&mut self) -> Result<(), Error> {
        self.seat.adopt(self.follower.story.state())
    }

    pub fn say(&mut self, to: Channel, text: &str) -> Result<InputId, Error> {
        self.request(|seat, follower| seat.say(follower, to, text))
    }

    /// Sets where notices go.
    pub fn notify(&mut self, setting: NoticeSetting) -> Result<InputId, Error> {
        self.request(|seat, follower| seat.notify(follower, setting))
    }

    /// Has a host see and act as one of the table's proxies, or with `None` as themselves again.
    /// The table is then read again, with the other's secrets.
    pub(crate) fn act_for(&mut self, proxy: Option<MemberId>) -> Result<(), Error> {
        self.seat.act_for(&self.follower, proxy)?;
        self.settle()
    }

    pub(crate) fn proxy(&self) -> Option<MemberId> {
        self.seat.viewer().proxy
    }

    /// Whether the table is being read again for another viewer.
    pub(crate) fn is_rereading(&self) -> bool {
        self.is_connected() && !self.follower.subscription.is_live()
    }

    pub(crate) async fn catch_up(&mut self) -> Result<(), Error> {
        self.follower.catch_up().await
    }

    /// Makes a private link for the proxy being acted for. Any earlier one stops working.
    pub(crate) async fn proxy_link(&mut self) -> Result<Link, Error> {
        let token = Token(random::bytes());
        let sent = self.request(|seat, _| seat.give_token(token))?;
        self.answer(sent).await?;
        Ok(Link { credentials: Some(Credentials { token, key: None }), ..self.invite_link() })
    }

    /// Takes back a request that is waiting its turn, or waiting for the server. It gets no answer.
    pub(crate) fn withdraw(&mut self, id: InputId) -> Option<Withdrawn> {
        self.seat.withdraw(id)
    }

    fn request(
        &mut self,
        queue: impl FnOnce(&mut Seat, &Follower) -> Result<InputId, Error>,
    ) -> Result<InputId, Error> {
        if let Some(failure) = &self.follower.failure {
            return Err(failure.clone());
        }
        let id = queue(&mut self.seat, &self.follower)?;
        self.settle().map(|()| id)
    }
}
