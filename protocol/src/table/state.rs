//! A table's state: the fold of its events, as far as one viewer may see them.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::edition::Edition;
use super::witnesses::Witnesses;
use super::{Member, Roster, Standing, TableRules, too_new};
use crate::game::erased::{AnyGame, Running};
use crate::game::{Bot, Games, Move, Rules, Viewer};
use crate::record::{Action, Charter, Credential, Input, Lens, Mismatch, Outcome, Record, Timer};
use crate::{Entropy, Hash, MemberId, Name, Names, PerSeat, Refusal, RoomCode, SeatId, SeatSet};

/// Two missed prompts in a row.
pub(super) const AWAY_AFTER: u8 = 2;

#[derive(Clone, Debug, PartialEq)]
pub struct State {
    pub(super) charter: Arc<Charter>,
    pub(crate) edition: Arc<Edition>,
    pub(super) roster: Arc<Roster>,
    /// The first entry's hash.
    pub(super) id: Hash,
    pub(super) seq: u64,
    pub(super) head: Hash,
    pub(super) at: u64,

    pub(super) members: Vec<Member>,
    /// The last entry is a newcomer's own. A person whom any other entry admits is a proxy.
    pub(super) admitting: bool,
    pub(super) host: MemberId,
    /// No host has held a seat since the start. Once false it stays so, or a player could hand
    /// the referee's secrets and rulings to a friend.
    pub(crate) refereed: bool,
    /// The players before the start, in joining order.
    pub(super) lobby: Vec<MemberId>,
    pub(super) seats: PerSeat<Seat>,
    pub(crate) seat_cap: u8,
    pub(crate) locked: bool,
    pub(crate) public: bool,

    pub(crate) prompt: u32,
    /// The highest prompt number given out, to the table or to one seat.
    pub(super) last_prompt: u32,
    pub(crate) timer: Timer,
    pub(crate) pause: Option<Pause>,
    /// When clients will have shown the rolls so far, one by one.
    pub(crate) revealed_by: u64,
    pub(super) active_at: u64,
    /// When a person last made an input.
    pub(super) acted_at: u64,
    /// When the host last made one, or became the host.
    pub(super) host_acted_at: u64,
    pub(crate) closes_at: Option<u64>,

    pub(crate) dice: DiceState,
    pub(crate) witnesses: Witnesses,
    pub(crate) game: Option<Running>,
    pub(super) outcome: Option<Outcome>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Phase {
    Lobby,
    /// Paused too.
    Playing,
    /// Aborted and closed too.
    Finished,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Seat {
    pub holder: MemberId,
    pub prompt: u32,
    pub misses: u8,
    pub overdue: bool,
    /// Its player has left, and it waits for a substitute.
    pub vacant: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Pause {
    pub at: u64,
    pub by_host: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct DiceState {
    pub commitment: Hash,
    pub entropy: Vec<Entropy>,
    pub pool: Hash,
    /// For the next key.
    pub promise: Hash,
    pub keys: u64,
    /// Short of the truth for a viewer who has not seen them all.
    pub secret_rolls: u64,
    pub free_rolls: u64,
}

impl State {
    /// The state that the first entry is folded into.
    pub(super) fn new(games: &Games, charter: Charter) -> Result<Self, Refusal> {
        let edition = Edition::pick(games, &charter)?;
        let rules = edition.game.as_ref().map(|(rules, _)| rules.clone());
        let mut host = Member::new(Standing::Out);
        // A room has vouched for this key already, so no time is too late.
        host.set_credential(charter.host, u64::MAX);
        let zero = Hash::ZERO;
        Ok(Self {
            edition: Arc::new(edition),
            roster: Arc::new(Roster::new(rules)),
            id: zero,
            seq: 0,
            head: zero,
            at: 0,
            members: vec![host],
            admitting: false,
            host: MemberId(0),
            refereed: false,
            lobby: Vec::new(),
            seats: PerSeat::new(0, Seat::new(MemberId(0))),
            seat_cap: charter.seat_cap,
            locked: false,
            public: charter.public,
            prompt: 0,
            last_prompt: 0,
            timer: Timer::default(),
            pause: None,
            revealed_by: 0,
            active_at: 0,
            acted_at: 0,
            host_acted_at: 0,
            closes_at: None,
            dice: DiceState {
                commitment: zero,
                entropy: Vec::new(),
                pool: zero,
                promise: zero,
                keys: 0,
                secret_rolls: 0,
                free_rolls: 0,
            },
            witnesses: Witnesses::default(),
            game: None,
            outcome: None,
            charter: Arc::new(charter),
        })
    }

    /// The same, from the first entry's record.
    pub(crate) fn before(games: &Games, first: &Record) -> Result<Self, Mismatch> {
        if let Some(too_new) = too_new(first, &Hash::ZERO) {
            return Err(first.mismatch(too_new.to_string()));
        }
        let Input::Open(charter) = first.entry()?.input else {
            return Err(first.mismatch("it does not open a table"));
        };
        Self::new(games, *charter).map_err(|refusal| first.mismatch(refusal.reason))
    }

    pub fn charter(&self) -> &Charter {
        &self.charter
    }

    pub fn rules(&self) -> Option<&Rules> {
        self.roster.rules()
    }

    pub fn table_rules(&self) -> TableRules {
        self.edition.terms.table_rules
    }

    pub fn room(&self) -> Option<RoomCode> {
        self.edition.terms.room
    }

    pub fn admits_guests(&self) -> bool {
        self.edition.terms.guests
    }

    /// The oldest version of the wire protocol whose clients read this table rightly.
    pub fn oldest_protocol(&self) -> u32 {
        self.edition.oldest_protocol()
    }

    pub fn roster(&self) -> &Arc<Roster> {
        &self.roster
    }

    /// The first entry's hash.
    pub fn id(&self) -> Hash {
        self.id
    }

    /// The last entry's sequence number.
    pub fn seq(&self) -> u64 {
        self.seq
    }

    /// The last entry's hash.
    pub fn head(&self) -> Hash {
        self.head
    }

    /// The last entry's time.
    pub fn at(&self) -> u64 {
        self.at
    }

    pub fn phase(&self) -> Phase {
        match (&self.outcome, self.seats.is_empty()) {
            (Some(_), _) => Phase::Finished,
            (None, true) => Phase::Lobby,
            (None, false) => Phase::Playing,
        }
    }

    pub fn outcome(&self) -> Option<&Outcome> {
        self.outcome.as_ref()
    }

    pub fn is_public(&self) -> bool {
        self.public
    }

    pub fn is_locked(&self) -> bool {
        self.locked
    }

    pub fn seat_cap(&self) -> u8 {
        self.seat_cap
    }

    pub fn is_paused(&self) -> bool {
        self.pause.is_some()
    }

    pub fn timer(&self) -> Timer {
        self.timer
    }

    pub fn host(&self) -> MemberId {
        self.host
    }

    pub fn member(&self, id: MemberId) -> Option<&Member> {
        self.members.get(id.index())
    }

    pub fn name(&self, id: MemberId) -> Name {
        self.roster.member(id)
    }

    pub fn names(&self) -> &Names {
        self.roster.names()
    }

    /// Everybody who ever joined.
    pub fn members(&self) -> impl Iterator<Item = (MemberId, &Member)> {
        (0..).map(MemberId).zip(&self.members)
    }

    /// Those who can still act.
    pub fn present(&self) -> impl Iterator<Item = (MemberId, &Member)> {
        self.members().filter(|(id, _)| self.is_present(*id))
    }

    pub fn is_present(&self, id: MemberId) -> bool {
        id == self.host || self.member(id).is_some_and(|member| member.standing != Standing::Out)
    }

    pub fn member_with(&self, token_hash: &Hash) -> Option<MemberId> {
        let holds =
            |member: &Member| member.credential.is_some_and(|c| c.token_hash == *token_hash);
        let own = self.present().find(|(_, member)| holds(member));
        own.map(|(id, _)| id).or_else(|| self.proxy_with(token_hash))
    }

    /// The credential that an input must be signed under: a newcomer's is in the input itself.
    pub(crate) fn credential_for(
        &self,
        by: Option<MemberId>,
        action: Option<&Action>,
    ) -> Option<Credential> {
        match (by, action) {
            (Some(id), _) => self.member(id)?.credential,
            (
                None,
                Some(
                    Action::Join { credential, .. }
                    | Action::Bench { credential, .. }
                    | Action::Witness { credential, .. },
                ),
            ) => Some(*credential),
            (None, _) => None,
        }
    }

    /// The players in joining order, which becomes seat order. Those who quit a game stay listed.
    pub fn players(&self) -> Vec<MemberId> {
        if self.seats.is_empty() {
            return self.lobby.clone();
        }
        self.seats.iter().map(|(_, seat)| seat.holder).collect()
    }

    pub fn holder(&self, seat: SeatId) -> MemberId {
        self.seats[seat].holder
    }

    /// The seat that a member is playing, and has not left.
    pub fn seat_of(&self, id: MemberId) -> Option<SeatId> {
        self.member(id).filter(|member| member.standing == Standing::Player)?.seat
    }

    pub fn is_referee(&self, id: MemberId) -> bool {
        self.refereed && id == self.host
    }

    pub(crate) fn viewer(&self, id: MemberId) -> Option<Viewer> {
        self.seat_of(id).map(Viewer::Seat).or(self.is_referee(id).then_some(Viewer::Referee))
    }

    /// What a member, or a spectator, may see now.
    pub fn lens(&self, member: Option<MemberId>) -> Lens {
        let member = member.filter(|&id| self.is_present(id));
        Lens {
            member,
            seat: member.and_then(|id| self.seat_of(id)),
            referee: member.is_some_and(|id| self.is_referee(id)),
            everything: self.outcome.is_some(),
        }
    }

    /// The number of the prompt that the whole table is at.
    pub fn table_prompt(&self) -> u32 {
        self.prompt
    }

    /// The number of the prompt that a member's next input answers.
    pub fn prompt_for(&self, id: MemberId) -> u32 {
        self.seat_of(id).map_or(self.prompt, |seat| self.seats[seat].prompt.max(self.prompt))
    }

    pub(crate) fn any_game(&self) -> Option<&dyn AnyGame> {
        self.game.as_ref().map(|running| &*running.0)
    }

    /// The game, while it has not ended.
    pub(crate) fn live_game(&self) -> Option<&dyn AnyGame> {
        self.any_game().filter(|_| self.outcome.is_none())
    }

    pub fn waiting_on(&self) -> SeatSet {
        self.live_game().map_or(SeatSet::EMPTY, AnyGame::waiting_on)
    }

    pub fn away(&self) -> SeatSet {
        self.seats.seats_where(|seat| seat.misses >= AWAY_AFTER)
    }

    /// Whether the host may put somebody else in this player's seat.
    pub fn is_replaceable(&self, id: MemberId) -> bool {
        let (Some(seat), Some(member)) = (self.seat_to_give(id), self.member(id)) else {
            return false;
        };
        member.bot || member.proxy || member.consents || self.seats[seat].overdue
    }

    /// The seat that a member is playing, or has left vacant.
    pub(crate) fn seat_to_give(&self, id: MemberId) -> Option<SeatId> {
        self.seat_of(id).or(self.member(id)?.seat.filter(|&seat| self.seats[seat].vacant))
    }

    /// Those who share a member's team chat, the member included.
    pub fn teammates(&self, id: MemberId) -> Vec<MemberId> {
        let team = self.seat_of(id).zip(self.any_game()).map(|(seat, game)| game.team(seat));
        let holders = team.unwrap_or_default().iter().map(|seat| self.holder(seat));
        holders.filter(|&holder| self.seat_of(holder).is_some()).collect()
    }

    /// The bots that the table waits on, unless it stands still.
    pub fn waiting_bots(&self) -> impl Iterator<Item = (MemberId, SeatId)> {
        let seats = if self.is_paused() || self.hold().is_some() || self.waits_for_host() {
            SeatSet::EMPTY
        } else {
            self.waiting_on()
        };
        seats.iter().map(|seat| (self.holder(seat), seat)).filter(|(id, _)| self.is_bot(*id))
    }

    /// What the game's bot would play in this seat, if it holds nothing back.
    pub fn bot_move(&self, seat: SeatId, bot: &mut Bot) -> Option<Move> {
        let game = self.live_game()?;
        let mut others = (game.waiting_on() - self.away()).iter();
        bot.people_are_deciding =
            self.is_bot(self.holder(seat)) && others.any(|other| !self.is_bot(self.holder(other)));
        if bot.names != *self.names() {
            bot.names = self.names().clone();
        }
        game.bot(seat, bot)
    }

    pub fn is_bot(&self, id: MemberId) -> bool {
        self.member(id).is_some_and(Member::is_bot)
    }
}

impl Seat {
    pub(super) fn new(holder: MemberId) -> Self {
        Self { holder, prompt: 0, misses: 0, overdue: false, vacant: false }
    }
}
