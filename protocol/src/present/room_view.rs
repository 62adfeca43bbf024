//! What anybody with a room's code is shown. Every list comes a page at a time, so that showing a
//! large room costs no more than showing a small one.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::room::{Finisher, Game, Presence, Role, Room, RoomMemberId, Scheme, Score};
use crate::table::Phase;
use crate::{Name, PublicKey, Refusal, RoomCode, TableCode, text};

const PAGE: usize = 50;
const MOST_PAGE: usize = 1000;

/// Which part of a room to show. The default is the first page of the present season.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct RoomQuery {
    /// The viewer's key, to learn who they are there. It opens nothing secret.
    pub key: Option<PublicKey>,
    /// Counting from 1.
    pub season: Option<usize>,
    /// A name. `games` and `adjustments` are then this member's, of every season for the games.
    pub member: Option<String>,
    /// How many of each list to pass over.
    pub skip: usize,
    /// How many of each list to give: 50 unless set, and at most 1,000.
    pub take: Option<usize>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RoomView {
    pub room: RoomCode,
    pub name: String,
    pub by_invitation: bool,
    pub anybody_hosts: bool,
    /// Whoever holds the query's key now.
    pub you: Option<RoomMemberView>,
    /// The query's member.
    pub member: Option<MemberRecord>,
    /// Every season's name, oldest first.
    pub seasons: Vec<String>,
    /// The one that is shown, counting from 1.
    pub season: usize,
    pub scheme: Scheme,
    pub standings: Page<StandingRow>,
    /// Newest first.
    pub games: Page<PastGame>,
    pub adjustments: Page<AdjustmentView>,
    /// Everybody who ever joined, and how many of them have neither left nor been banned.
    pub members: Page<RoomMemberView>,
    pub present: usize,
    /// Each is a `wire::Setup`.
    pub setups: BTreeMap<String, serde_json::Value>,
    /// Those that have not ended. The server fills this in.
    pub tables: Vec<RoomTable>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Page<T> {
    pub total: usize,
    pub rows: Vec<T>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RoomMemberView {
    pub id: RoomMemberId,
    pub name: Name,
    pub role: Role,
    pub presence: Presence,
    /// False for a founder who has not joined under a name.
    pub is_named: bool,
    pub may_host: bool,
    /// An owner made their key, so a client that is given it replaces it.
    pub is_restored: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct MemberRecord {
    #[serde(flatten)]
    pub member: RoomMemberView,
    /// One for each season.
    pub scores: Vec<Score>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct StandingRow {
    /// From 1. Those with equal points and wins share one.
    pub rank: usize,
    pub name: Name,
    #[serde(flatten)]
    pub score: Score,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PastGame {
    pub table: TableCode,
    pub game: String,
    /// The host's name for it.
    pub title: Option<String>,
    pub at: u64,
    pub season: usize,
    pub played_out: bool,
    pub host: Option<Name>,
    pub placings: Vec<Vec<Finisher>>,
    /// What each member earned, by their present name.
    pub points: Vec<(Name, i64)>,
    pub void: Option<String>,
    pub lost: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct AdjustmentView {
    pub at: u64,
    pub by: Name,
    pub name: Name,
    pub points: i64,
    pub reason: String,
}

/// One of a room's tables that has not ended.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RoomTable {
    pub table: TableCode,
    pub title: String,
    pub phase: Phase,
    pub host: Name,
    pub players: Vec<Name>,
    pub seat_cap: u8,
    pub locked: bool,
    pub guests: bool,
    pub deadline: Option<u64>,
    /// The members who hold a seat, and those of them who are waited on.
    pub seated: Vec<RoomMemberId>,
    pub waiting_on: Vec<RoomMemberId>,
    pub witnessed: bool,
    /// During a hold, when no player is waited on.
    pub awaited_witnesses: Vec<Name>,
}

impl RoomQuery {
    fn page<T, R>(
        &self,
        all: impl ExactSizeIterator<Item = T>,
        row: impl FnMut(T) -> R,
    ) -> Page<R> {
        let take = self.take.unwrap_or(PAGE).min(MOST_PAGE);
        Page { total: all.len(), rows: all.skip(self.skip).take(take).map(row).collect() }
    }
}

impl Room {
    pub fn view(&self, query: &RoomQuery) -> Result<RoomView, Refusal> {
        let (seasons, members) = (self.seasons(), self.members());
        let number = query.season.unwrap_or(seasons.all().len());
        let season = number.checked_sub(1).and_then(|index| seasons.all().get(index));
        let season = season.ok_or(format!("Its seasons are 1 to {}.", seasons.all().len()))?;
        let member = query.member.as_deref().map(|typed| self.find_member(typed)).transpose()?;
        let past = |index: usize| self.past_game(&seasons.games()[index]);
        let adjustment = |it: &crate::room::Adjustment| AdjustmentView {
            at: it.at,
            by: members[it.by].name.clone(),
            name: members[it.member].name.clone(),
            points: it.points,
            reason: it.reason.clone(),
        };
        let (games, adjustments) = match member {
            None => (
                query.page(season.games.clone().rev(), past),
                query.page(season.adjustments.iter().rev(), adjustment),
            ),
            Some(id) => {
                let own = Vec::from_iter(season.adjustments.iter().filter(|it| it.member == id));
                let games = seasons.games_of(id).iter().copied().rev();
                (query.page(games, past), query.page(own.into_iter().rev(), adjustment))
            }
        };
        let you =
            query.key.and_then(|key| members.once_with(&key).filter(|&id| members[id].key == key));
        let ids = (0..members.all().len() as u32).map(RoomMemberId);
        Ok(RoomView {
            room: self.code(),
            name: self.name().into(),
            by_invitation: self.is_by_invitation(),
            anybody_hosts: self.anybody_hosts(),
            you: you.map(|id| self.member_view(id)),
            member: member.map(|id| MemberRecord {
                member: self.member_view(id),
                scores: seasons.all().iter().map(|season| season.score(id)).collect(),
            }),
            seasons: seasons.all().iter().map(|season| season.name.clone()).collect(),
            season: number,
            scheme: season.scheme.clone(),
            standings: query.page(self.standings(season), |row| row),
            games,
            adjustments,
            members: query.page(ids, |id| self.member_view(id)),
            present: members.present(),
            setups: self.setups().clone(),
            tables: Vec::new(),
        })
    }

    /// A whole season's standings.
    pub fn standings<'a>(
        &'a self,
        season: &'a crate::room::Season,
    ) -> impl ExactSizeIterator<Item = StandingRow> {
        let mut last = (0, None);
        season.standings().enumerate().map(move |(index, (id, score))| {
            if last.1 != Some((score.points, score.wins)) {
                last = (index + 1, Some((score.points, score.wins)));
            }
            StandingRow { rank: last.0, name: self.members()[id].name.clone(), score }
        })
    }

    /// How the room's page shows one of its tables.
    pub fn table_row(&self, table: &crate::table::State) -> RoomTable {
        let members =
            |ids: Vec<_>| ids.into_iter().filter_map(|id| self.member_at(table, id)).collect();
        RoomTable {
            table: table.charter().table,
            title: table.about().title,
            phase: table.phase(),
            host: (self.member_at(table, table.host()).map(|id| self.members()[id].name.clone()))
                .unwrap_or_else(|| table.name(table.host())),
            players: table.players().into_iter().map(|id| table.name(id)).collect(),
            seat_cap: table.seat_cap(),
            locked: table.is_locked(),
            guests: table.admits_guests(),
            deadline: table.running_deadline().filter(|_| !table.waits_for_host()),
            seated: members(table.players()),
            waiting_on: match table.hold() {
                Some(_) => Vec::new(),
                None => members(table.waiting_on().iter().map(|seat| table.holder(seat)).collect()),
            },
            witnessed: table.is_witnessed(),
            awaited_witnesses: table.awaited_witnesses().map(|id| table.name(id)).collect(),
        }
    }

    fn find_member(&self, typed: &str) -> Result<RoomMemberId, Refusal> {
        let find = |typed| self.members().looking_like(typed);
        find(typed).or_else(|| find(typed.trim().strip_prefix('@')?)).ok_or_else(|| {
            let names = self.members().all().iter().map(|member| member.name.as_str());
            let hint = text::did_you_mean(typed, names);
            format!("Nobody in this room is called {}.{hint}", text::quote(typed)).into()
        })
    }

    fn member_view(&self, id: RoomMemberId) -> RoomMemberView {
        let crate::room::Member { ref name, role, presence, is_named, is_restored, .. } =
            self.members()[id];
        let may_host = presence == Presence::Present && self.may_host(id);
        RoomMemberView { id, name: name.clone(), role, presence, is_named, may_host, is_restored }
    }

    pub fn past_game(&self, game: &Game) -> PastGame {
        let name = |id: RoomMemberId| self.members()[id].name.clone();
        let scores = self.seasons().all()[game.season].scheme.score(&game.result);
        let counted = scores.into_iter().filter(|_| game.void.is_none());
        PastGame {
            table: game.result.table,
            game: text::safe(game.result.game.clone()),
            title: game.result.title.clone().map(text::safe),
            at: game.at,
            season: game.season + 1,
            played_out: game.result.played_out,
            host: game.result.host.map(name),
            placings: game.result.placings.clone(),
            points: counted.map(|(id, score)| (name(id), score.points)).collect(),
            void: game.void.clone(),
            lost: game.lost,
        }
    }
}
