//! Reading a table's state from the store, without its runner and so on any node.

use rollbook_protocol::TableCode;
use rollbook_protocol::game::Games;
use rollbook_protocol::replica::Replica;

use super::{Store, StoreError};

impl Store {
    /// Brings a copy up to date with what is synced, or makes one. `None` if there is no such table.
    pub async fn copy_table(
        &self,
        games: &Games,
        table: TableCode,
        mut copy: Option<Replica>,
    ) -> Result<Option<Replica>, StoreError> {
        loop {
            let next = copy.as_ref().map_or(0, |copy| copy.state().seq() + 1);
            // Commits are held up only when there is something new.
            if self.records(table, next).await?.is_empty() {
                let is_there = copy.is_some() && self.missing_tables(vec![table]).await?.is_empty();
                return Ok(copy.filter(|_| is_there));
            }
            let page = {
                let _still = self.hold_still().await;
                self.records(table, next).await?
            };
            for record in &page {
                let replica = match &mut copy {
                    Some(replica) => replica,
                    none => none.insert(Replica::new(games, record)?.trusting()),
                };
                replica.accept(record)?;
            }
        }
    }
}
