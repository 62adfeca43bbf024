//! Reading one table from end to end while it may be in play.

use rollbook_protocol::TableCode;
use rollbook_protocol::record::Record;

use crate::store::{Database, StoreError, StoredChat, TableMeta};

/// The metadata is read first, so the records and chat reach at least as far as it says.
pub(super) struct Pages<'a> {
    database: &'a dyn Database,
    table: TableCode,
    pub meta: TableMeta,
    next_seq: u64,
    last_cursor: u64,
}

impl<'a> Pages<'a> {
    /// `None` for a table that has just been deleted.
    pub async fn open(
        database: &'a dyn Database,
        table: TableCode,
    ) -> Result<Option<Self>, StoreError> {
        let _still = database.hold_still().await;
        match database.meta(table).await? {
            Some(meta) => Ok(Some(Self { database, table, meta, next_seq: 0, last_cursor: 0 })),
            None if database.records(table, 0).await?.is_empty() => Ok(None),
            None => Err(StoreError::Damaged("its seed is missing".into())),
        }
    }

    /// Whether a table that seemed damaged was only being deleted.
    pub async fn is_gone(database: &'a dyn Database, table: TableCode) -> bool {
        matches!(Self::open(database, table).await, Ok(None))
    }

    pub async fn records(&mut self) -> Result<Option<Vec<Record>>, StoreError> {
        let _still = self.database.hold_still().await;
        let page = self.database.records(self.table, self.next_seq).await?;
        let in_order = page.iter().zip(self.next_seq..).take_while(|(it, seq)| it.seq == *seq);
        let in_order = in_order.count();
        self.next_seq += in_order as u64;
        if in_order < page.len() || (page.is_empty() && self.next_seq < self.meta.entries.max(1)) {
            return Err(StoreError::Damaged(format!("entry {} is missing", self.next_seq)));
        }
        Ok(Some(page).filter(|page| !page.is_empty()))
    }

    pub async fn chat(&mut self) -> Result<Option<Vec<StoredChat>>, StoreError> {
        let (after, last) = (self.last_cursor, self.meta.chat.last_cursor);
        if after >= last {
            return Ok(None);
        }
        let _still = self.database.hold_still().await;
        let page = self.database.chat(self.table, after, last).await?;
        let latest = page.last().map(|stored| stored.message.cursor).filter(|&it| it > after);
        self.last_cursor =
            latest.ok_or_else(|| StoreError::Damaged("some of its chat is missing".into()))?;
        Ok(Some(page))
    }
}
