//! The server's own abort of a table that has grown past its limit: an input by nobody.

use super::{DiceSource, Draft, State, Table, TableRules, TableVerb};
use crate::game::Arg;
use crate::record::bytes::hash;
use crate::record::{Act, Action, Record};
use crate::{Hash, InputId, Salt};

/// It is recorded, so it cannot change.
pub(crate) const TOO_LARGE: &str = "the table has reached the server's limit on size";

fn abort() -> Action {
    Action::Move { words: TableVerb::Abort.to_move().with(Arg::Text(TOO_LARGE.into())), post: None }
}

impl State {
    /// No client can send this, because only a member's moves are read.
    pub(crate) fn is_abort_at_limit(&self, act: &Act, action: &Action) -> bool {
        act.by.is_none() && self.table_rules() >= TableRules::Two && *action == abort()
    }
}

impl<D: DiceSource> Table<D> {
    /// `None` under table rules 1, which have no such input, and for a table that has ended.
    pub fn end_at_limit(&mut self, at: u64, fresh: &Hash) -> Option<Record> {
        let draft = Draft {
            id: InputId(hash("limit id", &[&fresh.0]).first_half()),
            by: None,
            count: 0,
            prompt: 0,
            salt: Salt(hash("limit salt", &[&fresh.0]).first_half()),
            action: abort(),
            extension: Default::default(),
            proof: None,
        };
        self.act(at, draft).ok()
    }
}
