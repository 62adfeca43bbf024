//! View messages, around a `TableView` that is encoded once for everybody.

use std::sync::Arc;

use rollbook_protocol::codec;
use rollbook_protocol::view::{TableView, You};
use rollbook_protocol::wire::Patch;

/// The tag of `Compact::View`.
const PATCHED: u8 = 1;

/// The view that a compact follower has, as JSON.
#[derive(Default)]
pub(crate) struct Shown {
    table: Arc<[u8]>,
    you: Box<[u8]>,
}

pub(crate) struct Views {
    table: Arc<[u8]>,
    /// The table as some follower has it, as nearly all do, and the encoded patch from that.
    table_patch: Option<(Arc<[u8]>, Vec<u8>)>,
    you: Vec<u8>,
}

impl Views {
    pub fn of(table: &TableView) -> Self {
        // Room for most views, since growing a buffer costs as much as filling it.
        let mut buffer = Vec::with_capacity(8192);
        serde_json::to_writer(&mut buffer, table).expect("wire types are valid JSON");
        Self { table: buffer[..].into(), table_patch: None, you: buffer }
    }

    fn encode(&mut self, you: Option<&You>) {
        self.you.clear();
        serde_json::to_writer(&mut self.you, &you).expect("wire types are valid JSON");
    }

    /// One viewer's text frame, in parts.
    pub fn whole(&mut self, you: Option<&You>) -> [&[u8]; 5] {
        self.encode(you);
        [br#"{"view":{"table":"#, &self.table, br#","you":"#, &self.you, b"}}"]
    }

    /// One viewer's binary frame, in parts. It is made of that viewer's own views alone, so it can
    /// tell nothing that they do not.
    pub fn patched(&mut self, you: Option<&You>, shown: &mut Shown) -> [&[u8]; 3] {
        self.encode(you);
        let you_patch = Patch::between(&shown.you, &self.you);
        if you_patch != Patch::default() {
            shown.you = self.you[..].into();
        }
        self.you.clear();
        self.you.extend(codec::encode(&you_patch));

        let had = std::mem::replace(&mut shown.table, self.table.clone());
        self.table_patch.take_if(|(from, _)| !Arc::ptr_eq(from, &had));
        let (_, table_patch) = self.table_patch.get_or_insert_with(|| {
            let patch = codec::encode(&Patch::between(&had, &self.table));
            (had, patch)
        });
        [&[PATCHED], table_patch, &self.you]
    }
}
