//! Leaving a table and coming back: what was missed, and what was written but not sent.

use rollbook_protocol::game::Tone;
use rollbook_protocol::record::Event;
use rollbook_protocol::wire::{Channel, ChatMessage};
use rollbook_protocol::{SeatId, text};

use super::outgoing::Outgoing;
use super::slash::Request;
use crate::home::{Bookmark, UnsentMove};
use crate::{Error, Session};

pub(crate) struct Missed {
    /// The last entry that had been seen.
    pub after: u64,
    pub headline: String,
}

#[derive(Default)]
pub(crate) struct Comeback {
    pub missed: Option<Missed>,
    pub post: String,
    /// A move that never reached the server, and would still answer the open question.
    pub unsent: Option<String>,
}

pub(crate) fn come_back(session: &Session) -> Result<Comeback, Error> {
    let Some(you) = session.view().you.as_ref().filter(|_| session.is_homes_own()) else {
        return Ok(Comeback::default());
    };
    let Bookmark { seen, mut post, unsent, .. } = session.files().bookmark()?;
    let unsent = unsent.filter(|unsent| (unsent.prompt, unsent.count) == (you.prompt, you.count));
    // It went with a move whose answer was lost.
    let posted = text::paragraphs(&post);
    if session.chat().any(|said| said.from == you.member && said.text.as_ref() == Some(&posted)) {
        post.clear();
    }
    let missed = seen.map(|after| missed(session, after, you.seat)).transpose()?.flatten();
    Ok(Comeback { missed, post, unsent: unsent.map(|unsent| unsent.words) })
}

fn missed(session: &Session, after: u64, own: Option<SeatId>) -> Result<Option<Missed>, Error> {
    let is_own_miss =
        |event: &Event| matches!(event, Event::Missed { seat, .. } if Some(*seat) == own);
    let (mut rounds, mut events, mut rolls, mut misses) = (0_i64, 0, 0, 0);
    session.story().tell_each((after as usize).saturating_add(1), |record, lines| {
        for line in lines {
            match line.tone {
                Tone::Round => rounds += 1,
                Tone::Roll => rolls += 1,
                _ => events += 1,
            }
        }
        misses += record.entry().into_iter().flat_map(|it| it.events).filter(is_own_miss).count();
    })?;
    let is_new = |said: &&ChatMessage| matches!(said.channel, Channel::Post(seq) if seq > after);
    let posts = session.chat().filter(is_new).count() as i64;
    let counts = [(rounds, "new round"), (events, "event"), (rolls, "roll"), (posts, "post")];
    let counts = counts.into_iter().filter(|(n, _)| *n > 0);
    let news = text::list(counts.map(|(n, noun)| text::count(n, noun)), "and");
    let mut headline = format!("Since you last looked: {news}.");
    if misses > 0 {
        headline += &format!(" Your time ran out on {}.", text::count(misses as i64, "move"));
    }
    Ok((rounds + events + rolls + posts > 0).then_some(Missed { after, headline }))
}

/// Notes that the person has seen the table as it stands.
pub(crate) fn mark_seen(session: &Session) -> Result<(), Error> {
    change(session, |_| {})
}

/// The same, and keeps their post and the move that is still waiting.
pub(crate) fn keep(session: &Session, draft: &str, outgoing: &Outgoing) -> Result<(), Error> {
    let count = session.view().you.as_ref().map_or(0, |you| you.count);
    change(session, |bookmark| {
        (bookmark.post, bookmark.unsent) = (draft.into(), None);
        if let Some(Request::Act { words, prompt, post }) = outgoing.latest_move() {
            bookmark.unsent = Some(UnsentMove { words: words.clone(), prompt: *prompt, count });
            if draft.is_empty() {
                bookmark.post.clone_from(post);
            }
        }
    })
}

fn change(session: &Session, also: impl FnOnce(&mut Bookmark)) -> Result<(), Error> {
    if !session.is_homes_own() {
        return Ok(());
    }
    session.files().update_bookmark(|bookmark| {
        bookmark.seen = bookmark.seen.max(Some(session.view().table.seq));
        also(bookmark);
    })
}
