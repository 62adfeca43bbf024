//! Rooms in a backup, a restore, a check and a salvage.

use anyhow::{bail, ensure};
use rollbook_protocol::room::{self, Applied, Input, Room, RoomRecord};
use rollbook_protocol::{Hash, RoomCode};

use super::format::{self, BackupLine};
use super::say;
use crate::store::{Database, RoomChange, RoomHead, RoomSetting, StoreError};

/// How many settings are read, and how many lines are stored, at once.
const BATCH: usize = 512;

/// Reads one room from end to end, as far as it went when it was opened.
pub(super) struct RoomPages<'a> {
    database: &'a dyn Database,
    room: RoomCode,
    head: RoomHead,
    next_seq: u64,
    last_hash: Hash,
    next_slot: u64,
}

impl<'a> RoomPages<'a> {
    /// `None` for a room that has been deleted.
    pub async fn open(
        database: &'a dyn Database,
        room: RoomCode,
    ) -> Result<Option<Self>, StoreError> {
        let _still = database.hold_still().await;
        Ok(database.room_head(room).await?.map(|head| Self::up_to(database, room, head)))
    }

    fn up_to(database: &'a dyn Database, room: RoomCode, head: RoomHead) -> Self {
        Self { database, room, head, next_seq: 0, last_hash: Hash::ZERO, next_slot: 0 }
    }

    /// Whether a room that seemed damaged was only being deleted.
    pub async fn is_gone(database: &'a dyn Database, room: RoomCode) -> bool {
        matches!(Self::open(database, room).await, Ok(None))
    }

    pub async fn records(&mut self) -> Result<Option<Vec<RoomRecord>>, StoreError> {
        if self.next_seq >= self.head.entries {
            let other = StoreError::Damaged("its log is not the one that was stored".into());
            return if self.last_hash == self.head.hash { Ok(None) } else { Err(other) };
        }
        let page = self.database.room_records(self.room, self.next_seq).await?.into_iter();
        let in_order = page.zip(self.next_seq..self.head.entries);
        let page: Vec<_> = in_order.map_while(|(it, seq)| (it.seq == seq).then_some(it)).collect();
        let Some(last) = page.last() else {
            return Err(StoreError::Damaged(format!("entry {} is missing", self.next_seq)));
        };
        (self.next_seq, self.last_hash) = (last.seq + 1, last.hash);
        Ok(Some(page))
    }

    /// After the records, since each member has taken at least one of those to join.
    pub async fn settings(&mut self) -> Result<Option<Vec<RoomSetting>>, StoreError> {
        let last = self.next_seq.min(room::limits::MEMBERS as u64);
        let slots: Vec<u64> = (self.next_slot..=last).take(BATCH).collect();
        if slots.is_empty() {
            return Ok(None);
        }
        self.next_slot += slots.len() as u64;
        self.database.room_settings(self.room, slots).await.map(Some)
    }
}

/// Folds a room's next record, with every check that an audit makes of it.
fn fold(so_far: &mut Option<Room>, code: RoomCode, record: &RoomRecord) -> Result<(), StoreError> {
    match so_far {
        Some(room) => drop(room.check(record)?),
        None => {
            let room = Some(Room::reopen(record)?).filter(|room| room.code() == code);
            let another = || StoreError::Damaged("its entries are another room's".into());
            *so_far = Some(room.ok_or_else(another)?);
        }
    }
    Ok(())
}

/// `None` if the store lacks the table, and otherwise whether it ends as its room says.
async fn ends_as_recorded(
    database: &dyn Database,
    game: &room::GameResult,
) -> Result<Option<bool>, StoreError> {
    let Some(meta) = database.meta(game.table).await? else { return Ok(None) };
    let page = database.records(game.table, meta.entries.saturating_sub(1)).await?;
    Ok(Some(page.last().is_some_and(|last| last.hash == game.last)))
}

/// Says whether there is such a room. A game that has been deleted is no damage.
pub(super) async fn check(database: &dyn Database, code: RoomCode) -> Result<bool, StoreError> {
    let Some(mut pages) = RoomPages::open(database, code).await? else { return Ok(false) };
    let mut folded = None;
    while let Some(page) = pages.records().await? {
        page.iter().try_for_each(|record| fold(&mut folded, code, record))?;
    }
    while pages.settings().await?.is_some() {}
    let games = folded.as_ref().map_or(&[][..], |room| room.seasons().games());
    for game in games {
        if !game.lost && ends_as_recorded(database, &game.result).await? == Some(false) {
            let table = game.result.table;
            return Err(StoreError::Damaged(format!("game {table} does not end as it recorded")));
        }
    }
    Ok(true)
}

/// Stores the rooms of a backup.
pub(super) struct RoomLoader<'a> {
    database: &'a dyn Database,
    /// What has been read and not stored.
    current: Option<RoomChange>,
    pub restored: usize,
    /// Those that were left out or cut short.
    pub damaged: usize,
}

impl<'a> RoomLoader<'a> {
    pub fn new(database: &'a dyn Database) -> Self {
        Self { database, current: None, restored: 0, damaged: 0 }
    }

    pub async fn take(&mut self, line: BackupLine) -> anyhow::Result<()> {
        match (line, &mut self.current) {
            (BackupLine::Room(room), _) => {
                self.flush().await?;
                self.current = Some(RoomChange::new(room, Hash::ZERO));
                self.restored += 1;
            }
            (BackupLine::RoomEntry(record), Some(change)) => change.records.push(record),
            (BackupLine::RoomSetting(setting), Some(change)) => change.settings.push(setting),
            (BackupLine::UnreadableRoom { room, why }, current) => {
                if let Some(begun) = current.take_if(|change| Some(change.room) == room) {
                    self.database.delete_room(begun.room).await?;
                    self.restored -= 1;
                }
                if why != format::DELETED_MEANWHILE {
                    say(&format::room_left_out(room, &why));
                    self.damaged += 1;
                }
            }
            _ => bail!("the backup changed while it was being read"),
        }
        if self.current.as_ref().is_some_and(|it| it.records.len() + it.settings.len() >= BATCH) {
            self.flush().await?;
        }
        Ok(())
    }

    pub async fn flush(&mut self) -> anyhow::Result<()> {
        let Some(change) = &mut self.current else { return Ok(()) };
        if change.records.is_empty() && change.settings.is_empty() {
            return Ok(());
        }
        let next = RoomChange::new(change.room, change.head().map_or(change.after, |it| it.hash));
        let is_stored = self.database.change_room(std::mem::replace(change, next)).await?;
        ensure!(is_stored, "another restore is at work on this store");
        Ok(())
    }

    /// Saves each room as far as its chain holds. Its tables must have been saved already.
    pub async fn salvage(&mut self, source: &dyn Database, now: u64) -> anyhow::Result<()> {
        let mut last = None;
        loop {
            match source.next_room(last).await {
                Ok(Some(room)) => self.salvage_room(source, *last.insert(room), now).await?,
                Ok(None) => break,
                Err(StoreError::Damaged(why)) => {
                    self.take(BackupLine::UnreadableRoom { room: None, why }).await?;
                    break;
                }
                Err(error) => return Err(error.into()),
            }
        }
        self.flush().await
    }

    async fn salvage_room(
        &mut self,
        source: &dyn Database,
        code: RoomCode,
        now: u64,
    ) -> anyhow::Result<()> {
        let mut pages = match RoomPages::open(source, code).await {
            Ok(Some(pages)) => pages,
            Ok(None) => return Ok(()),
            Err(_) => {
                RoomPages::up_to(source, code, RoomHead { entries: u64::MAX, hash: Hash::ZERO })
            }
        };
        self.take(BackupLine::Room(code)).await?;
        let mut folded = None;
        let broken = 'pages: loop {
            let page = match pages.records().await {
                Ok(Some(page)) => page,
                Ok(None) => break None,
                Err(StoreError::Damaged(why)) => break Some(why),
                Err(error) => return Err(error.into()),
            };
            for record in page {
                if let Err(why) = fold(&mut folded, code, &record) {
                    break 'pages Some(why.to_string());
                }
                self.take(BackupLine::RoomEntry(record)).await?;
            }
        };
        let Some(mut room) = folded else {
            let why = broken.unwrap_or_default();
            return self.take(BackupLine::UnreadableRoom { room: Some(code), why }).await;
        };
        let cut =
            broken.map(|why| format!("it ends after entry {}, because {why}", room.next_seq() - 1));
        let has_its_settings = self.salvage_settings(&mut pages, &room).await?;
        if let Some(loss) =
            cut.or((!has_its_settings).then(|| "some of its notice settings are missing".into()))
        {
            say(&format!("Room {code} is saved in part: {loss}"));
            self.damaged += 1;
        }
        for game in room.seasons().games().to_vec() {
            let table = game.result.table;
            if !game.lost
                && ends_as_recorded(self.database, &game.result).await? != Some(true)
                && let Ok(Applied::New(record)) = room.apply(now, Input::Lost { table })
            {
                say(&format!("Room {code} has lost game {table}, and its audit will say so."));
                self.take(BackupLine::RoomEntry(record)).await?;
            }
        }
        Ok(())
    }

    /// Says whether all could be read.
    async fn salvage_settings(
        &mut self,
        pages: &mut RoomPages<'_>,
        room: &Room,
    ) -> anyhow::Result<bool> {
        let mut is_whole = true;
        while let Some(page) = pages.settings().await.transpose() {
            is_whole &= page.is_ok();
            for setting in page.unwrap_or_default() {
                // The number of a member who was lost with the end of the log will be another's.
                if setting.slot() <= room.members().all().len() as u64 {
                    self.take(BackupLine::RoomSetting(setting)).await?;
                }
            }
        }
        Ok(is_whole)
    }
}
