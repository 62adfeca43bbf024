//! A round or a whole game, ready to paste into a chat or a forum.

mod bbcode;
mod format;
mod page;
mod recap;
mod recaps;
mod room_standings;
mod standings;
mod teller;
#[cfg(test)]
mod tests;
mod wanted;
mod writer;

use std::collections::HashMap;

pub use format::Format;
pub use page::{CUT, parts};
pub use recaps::Recaps;
pub use room_standings::{StandingsFormat, score_in_words};
pub use standings::condition;
use teller::{Post, Teller};
pub use wanted::{DISCORD_CHARS, Wanted, read_split};
pub use writer::Writer;

use super::chat::{Channel, ChatMessage};
use super::story::Line;
use super::view::{About, TableView};
use crate::Refusal;
use crate::game::Games;
use crate::record::{Event, Mismatch, Record};

/// Tells one round, or the whole game, with its posts and the standings after it.
///
/// While the game runs, it tells only what a spectator may see, whatever openings `records` have.
/// Of `chat` it uses only the posts.
pub fn summary<'a>(
    games: &Games,
    records: &[Record],
    chat: impl IntoIterator<Item = &'a ChatMessage>,
    wanted: Wanted,
) -> Result<String, Refusal> {
    let missing = || writer::damaged(Mismatch { seq: 0, what: "it is missing".into() });
    let first = records.first().ok_or_else(missing)?;
    let last = records.last().unwrap_or(first).entry().map_err(writer::damaged)?;
    let has_ended = last.events.iter().any(|event| matches!(event, Event::Ended { .. }));
    let (posts, mut writer) = (posts(chat), Writer::new(games, first, has_ended, wanted)?);
    for record in records {
        if !writer.is_complete() {
            writer.add(record, posts.get(&record.seq).copied())?;
        }
    }
    writer.finish()
}

fn posts<'a>(chat: impl IntoIterator<Item = &'a ChatMessage>) -> HashMap<u64, &'a ChatMessage> {
    let posts = chat.into_iter().filter_map(|message| match message.channel {
        Channel::Post(seq) => Some((seq, message)),
        _ => None,
    });
    posts.collect()
}

/// What a client that does not know the game has from the server to make a summary from.
pub struct Telling {
    pub about: About,
    /// Each entry's lines, from the first entry on.
    pub entries: Vec<Vec<Line>>,
    /// The table as it stood after the last of them.
    pub table: TableView,
}

impl Telling {
    /// As [`summary`], but a past round has no standings: only the game's rules could give them.
    pub fn summary<'a>(
        &self,
        chat: impl IntoIterator<Item = &'a ChatMessage>,
        wanted: Wanted,
    ) -> Result<String, Refusal> {
        let posts = posts(chat);
        let mut teller = Teller::new(&self.about, self.table.outcome.is_some(), wanted);
        for (seq, lines) in (0..).zip(&self.entries) {
            let post = posts.get(&seq).map(|&message| {
                let author = self.table.member(message.from);
                let is_referee = author.is_some_and(|author| author.host && author.seat.is_none());
                Post { message, is_narration: lines.is_empty() && is_referee }
            });
            teller.entry(lines, post, &[]);
        }
        teller.finish(&self.table)
    }
}
