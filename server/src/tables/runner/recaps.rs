//! Each round's recap, for a table's webhook that asks for them.

use rollbook_protocol::summary::Recaps;

use super::Runner;
use crate::notices::Kind;
use crate::store::StoreError;

/// How a webhook's URL asks. A fragment is never sent to the receiver.
const ASKING: &str = "#recaps";

impl Runner {
    /// The round in play, if the game is running and its rounds' recaps are wanted.
    pub(super) fn round_to_recap(&self) -> Option<u32> {
        let state = self.table.state();
        self.webhook().filter(|webhook| webhook.url.trim().ends_with(ASKING))?;
        state.outcome().is_none().then(|| state.table_view().board.map_or(0, |board| board.round))
    }

    /// Of the rounds that ended in the stored entries from `first` on.
    pub(super) async fn send_recaps(&mut self, first: u64) {
        match self.read_recaps(first).await {
            Ok(recaps) => {
                let draft = |text| (self.notice(Kind::Recap, text, &[]), Vec::new());
                self.send_notices(recaps.into_iter().map(draft).collect());
            }
            Err(error) => tracing::warn!(%error, "a round's recap could not be made"),
        }
    }

    async fn read_recaps(&mut self, first: u64) -> Result<Vec<String>, StoreError> {
        let (mut reader, mut texts) = (self.recaps.take(), Vec::new());
        loop {
            let next = reader.as_ref().map_or(0, |recaps| recaps.next_seq());
            if next > self.table.state().seq() {
                self.recaps = reader;
                return Ok(texts);
            }
            let page = self.services.store.records(self.code, next).await?;
            let start = page.first().ok_or(StoreError::Damaged("an entry is missing".into()))?;
            let recaps = match &mut reader {
                Some(recaps) => recaps,
                none => none.insert(Box::new(Recaps::new(&self.services.games, start)?)),
            };
            for record in &page {
                texts.extend(recaps.add(record)?.into_iter().filter(|_| record.seq >= first));
            }
        }
    }
}
