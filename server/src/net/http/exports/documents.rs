//! What a table can be exported as. Each is written a record at a time, in constant memory.

use rollbook_protocol::game::Games;
use rollbook_protocol::record::{Mismatch, Receipt, Record};
use rollbook_protocol::replica::Replica;
use rollbook_protocol::wire::ChatMessage;
use rollbook_protocol::{Refusal, summary, transcript};

use crate::store::StoreError;

/// About the most boards in a timeline.
const FRAMES: u64 = 500;

pub(super) trait Document: Send + 'static {
    const HAS_POSTS: bool = false;

    /// Gives the text that the next record adds.
    fn add(&mut self, record: &Record, post: Option<&ChatMessage>) -> Result<String, Refusal>;

    /// Whether it needs no more records.
    fn is_complete(&self) -> bool {
        false
    }

    fn finish(self, receipt: Receipt) -> Result<String, Refusal>;
}

fn damaged(mismatch: Mismatch) -> Refusal {
    StoreError::from(mismatch).into()
}

fn replica(games: &Games, first: &Record) -> Result<Replica, Refusal> {
    Replica::new(games, first).map(Replica::trusting).map_err(damaged)
}

pub(super) fn transcript(games: &Games, first: &Record) -> Result<transcript::Writer, Refusal> {
    replica(games, first).map(transcript::Writer::new)
}

impl Document for transcript::Writer {
    fn add(&mut self, record: &Record, _: Option<&ChatMessage>) -> Result<String, Refusal> {
        self.lines(record).map_err(damaged)
    }

    fn finish(self, receipt: Receipt) -> Result<String, Refusal> {
        Ok(Self::last_line(receipt))
    }
}

impl Document for summary::Writer {
    const HAS_POSTS: bool = true;

    fn add(&mut self, record: &Record, post: Option<&ChatMessage>) -> Result<String, Refusal> {
        Self::add(self, record, post)?;
        Ok(self.take())
    }

    fn is_complete(&self) -> bool {
        Self::is_complete(self)
    }

    fn finish(self, _: Receipt) -> Result<String, Refusal> {
        Self::finish(self)
    }
}

/// `{"frames": [{"seq": N, "table": …}, …]}`
pub(super) struct Timeline {
    replica: Replica,
    last: u64,
}

impl Timeline {
    pub fn new(games: &Games, first: &Record, last: u64) -> Result<Self, Refusal> {
        Ok(Self { replica: replica(games, first)?, last })
    }
}

impl Document for Timeline {
    fn add(&mut self, record: &Record, _: Option<&ChatMessage>) -> Result<String, Refusal> {
        self.replica.accept(record).map_err(damaged)?;
        let (seq, spacing) = (record.seq, (self.last + 1).div_ceil(FRAMES));
        if !seq.is_multiple_of(spacing) && seq != self.last {
            return Ok(String::new());
        }
        let table = self.replica.view(None).map_err(damaged)?.table;
        let table = serde_json::to_string(&table).map_err(|error| error.to_string())?;
        let before = if seq == 0 { r#"{"frames":["# } else { "," };
        Ok(format!(r#"{before}{{"seq":{seq},"table":{table}}}"#))
    }

    fn finish(self, _: Receipt) -> Result<String, Refusal> {
        Ok("]}".into())
    }
}
