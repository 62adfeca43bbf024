//! Telling the channel: one message for each new prompt or act of the host's, and the board.

use std::time::Duration;

use rollbook_client::Error;
use rollbook_protocol::SeatId;
use rollbook_protocol::game::Tone;
use rollbook_protocol::text::{count, in_place, list};
use rollbook_protocol::view::Phase;
use rollbook_protocol::wire::{Channel, ChatMessage};
use tokio::time::Instant;

use super::kept::Told;
use super::untold::Happening;
use super::{Note, Table, Task};
use crate::chat::{self, Delivery, Line, Message, Span, To};
use crate::keys::fingerprint;
use crate::room::Room;
use crate::wording::story::{self, Item};
use crate::wording::{board, joined, link, standings, text, time_left};

/// Entries that come this close together, as bots' moves do, are told together.
const QUIET: Duration = Duration::from_millis(150);
const LONGEST_WAIT: Duration = Duration::from_secs(2);
/// How long a player's move waits for the next prompt, to be told with the others.
const PATIENCE: Duration = Duration::from_secs(20);
const BOARD_SPACING: Duration = Duration::from_secs(3);
/// For the room to record a result.
const RESULT_TIME: Duration = Duration::from_secs(30);
/// Anybody with the link can talk at a table, so little of that is passed on, and only in passing.
const CHAT_LINES: usize = 2;
const POSTS: usize = 6;

#[derive(Default)]
pub(super) struct Public {
    sending: Option<(Sent, Task)>,
    /// Since when a message has been due.
    due_at: Option<Instant>,
    /// When a player's post was last told, so that one player cannot flood the channel.
    posted_at: Option<Instant>,
    /// The board as it is shown, the entry that it is good for, and when it was delivered.
    board: Option<(Message, u64, Instant)>,
}

enum Sent {
    Story,
    Board(Message, u64),
}

impl Table {
    pub(super) fn is_told_to_the_end(&self) -> bool {
        let board = self.public.board.as_ref();
        self.kept.told.has_ended && board.is_some_and(|(_, seq, _)| *seq == self.view().seq)
    }

    pub(super) fn note_public(&mut self, delivery: Option<Delivery>) {
        let (Some((sent, _)), Some(delivery)) = (self.public.sending.take(), delivery) else {
            return;
        };
        match delivery {
            Delivery::Done => {}
            Delivery::Marked(marks) => {
                self.glance.borrow_mut().thread = marks.thread.clone();
                self.is_unsaved |= self.kept.marks != marks;
                self.kept.marks = marks;
            }
            Delivery::Refused(why) => {
                tracing::warn!(table = %self.kept.code, "The chat refused a message: {why}");
            }
        }
        match sent {
            Sent::Board(board, seq) => self.public.board = Some((board, seq, Instant::now())),
            Sent::Story => {
                let Some((told, _)) = self.kept.saying.take() else { return };
                self.untold.entries.retain(|happening| happening.seq >= told.entry);
                (self.kept.told, self.is_unsaved) = (told, true);
            }
        }
    }

    pub(super) async fn tell_channel(&mut self) -> Result<(), Error> {
        self.catch_up()?;
        if self.public.sending.is_some() || !self.is_view_current() || self.is_held_up() {
            return Ok(());
        }
        let has_begun = self.kept.told.messages > 0 || self.public.board.is_some();
        if has_begun && self.kept.saying.is_none() && self.is_story_due() {
            self.kept.saying = self.compose().await?;
            self.is_unsaved |= self.kept.saying.is_some();
            if self.unheard_posts().any(|said| said.from != self.follower.state().host()) {
                self.public.posted_at = Some(Instant::now());
            }
            self.save()?;
        }
        let code = self.kept.code.to_string();
        let (title, marks) = (self.follower.about().title.clone(), self.kept.marks.clone());
        let table = chat::Table { code: code.clone(), title, marks };
        let (sent, key, what) = match self.kept.saying.clone().filter(|_| has_begun) {
            Some((told, message)) => {
                self.public.due_at = None;
                (Sent::Story, told.messages.to_string(), (To::Channel(Some(table)), message))
            }
            None => {
                let Some(board) = self.changed_board() else { return Ok(()) };
                (
                    Sent::Board(board.clone(), self.view().seq),
                    "board".into(),
                    (To::Board(table), board),
                )
            }
        };
        let task = self.send(fingerprint(&[&code, &key], 12), what, Note::Public);
        self.public.sending = Some((sent, task));
        Ok(())
    }

    pub(super) fn board(&self) -> Message {
        board::board(self.follower.about(), self.view(), &self.follower.invite_link())
    }

    fn changed_board(&mut self) -> Option<Message> {
        let (seq, has_ended) = (self.view().seq, self.view().phase == Phase::Finished);
        if let Some((_, shown_for, at)) = &self.public.board
            && (*shown_for == seq || at.elapsed() < BOARD_SPACING && !has_ended)
        {
            return None;
        }
        let board = self.board();
        match &mut self.public.board {
            Some((shown, shown_for, _)) if *shown == board => {
                *shown_for = seq;
                None
            }
            _ => Some(board),
        }
    }

    fn unheard(&self) -> impl Iterator<Item = &ChatMessage> {
        let newest_first = self.follower.chat().rev();
        let unheard = newest_first.take_while(|said| said.cursor > self.kept.told.chat);
        unheard.filter(|said| said.text.is_some())
    }

    fn unheard_posts(&self) -> impl Iterator<Item = &ChatMessage> {
        self.unheard().filter(|said| matches!(said.channel, Channel::Post(_)))
    }

    /// Absent in the lobby.
    fn prompt(&self) -> Option<u32> {
        (self.view().phase != Phase::Lobby).then_some(self.view().prompt)
    }

    fn is_reminder_due(&self) -> bool {
        self.view().warn_at().is_some_and(|at| at <= self.follower.now())
            && self.kept.told.warned != self.prompt()
            && !self.glance.borrow().awaited.is_empty()
    }

    /// Whether the only one who is waited on has just moved, and got this prompt as their answer.
    fn is_the_same_turn(&self) -> bool {
        let seat = self.untold.mover.and_then(|mover| self.follower.state().seat_of(mover));
        let mut sentences = self.untold.entries.iter().flat_map(|happening| &happening.sentences);
        seat.is_some_and(|seat| self.view().waiting_on == [seat])
            && self.kept.told.awaited == self.view().waiting_on
            && sentences.all(|sentence| sentence.tone != Tone::Round)
    }

    fn is_story_due(&mut self) -> bool {
        if self.is_the_same_turn() {
            self.kept.told.prompt = self.prompt();
        }
        let is_overdue = |happening: &Happening| {
            happening.is_urgent
                || self.view().waiting_on.is_empty()
                || happening.heard_at.elapsed() > PATIENCE
        };
        let (told, host) = (&self.kept.told, self.follower.state().host());
        let may_post = self.public.posted_at.is_none_or(|at| at.elapsed() > PATIENCE);
        let is_due = !told.has_ended
            && self.view().hold.is_none()
            && (told.messages == 0
                || told.prompt != self.prompt()
                || self.view().phase == Phase::Finished
                || self.untold.entries.iter().any(is_overdue)
                || self.unheard_posts().any(|said| said.from == host || may_post)
                || self.is_reminder_due());
        let is_quiet =
            self.untold.entries.last().is_none_or(|last| last.heard_at.elapsed() >= QUIET);
        is_due
            && (self.public.due_at.get_or_insert_with(Instant::now).elapsed() >= LONGEST_WAIT
                || is_quiet)
    }

    /// `None` while the room has not recorded the result.
    async fn compose(&mut self) -> Result<Option<(Told, Message)>, Error> {
        let (about, table, page) =
            (self.follower.about(), self.view(), self.follower.invite_link());
        let before = &self.kept.told;
        if before.messages == 0 && table.phase == Phase::Lobby {
            let told = Told { messages: 1, ..before.clone() };
            return Ok(Some((told, board::opening(about, table, &page))));
        }
        let cards = table.board.iter().flat_map(|board| board.cards());
        let told = Told {
            messages: before.messages + 1,
            entry: table.seq + 1,
            chat: self.follower.chat().next_back().map_or(0, |said| said.cursor),
            prompt: self.prompt(),
            awaited: table.waiting_on.clone(),
            warned: if self.is_reminder_due() { self.prompt() } else { before.warned },
            out: cards.filter(|card| card.out).map(|card| card.seat).collect(),
            has_ended: table.phase == Phase::Finished,
        };
        let (items, posts_left_out) = self.items();
        let (lines, left_out) = story::condense(items);
        let left_out = left_out + posts_left_out;
        let mut message = Message { lines, ..Message::default() };
        if left_out > 0 {
            let fallen = told.out.iter().filter(|seat| !before.out.contains(seat));
            let fallen = Vec::from_iter(fallen.map(|seat| in_place(table.seat_name(*seat))));
            let fallen =
                (!fallen.is_empty()).then(|| text(format!("Out: {}. ", list(fallen, "and"))));
            let rest = link(&format!("{} more", count(left_out as i64, "line")), &page);
            message.lines.push(fallen.into_iter().chain([rest]).collect());
        }
        let calls = told.prompt != before.prompt
            || told.warned != before.warned
            || self.untold.entries.iter().any(|happening| happening.calls);
        if told.has_ended {
            let Some(standings) = self.standings_with_result().await? else { return Ok(None) };
            let places = board::placings(table).unwrap_or_default();
            message.lines.push([places, board::links(about, table, &page)].concat());
            message.lines.extend(standings);
            // A typed `rematch` now means this game, though a later one may have opened.
            self.kept.save_for_rematch(&self.shared.context, table.board.as_ref())?;
            message.rows = board::controls(about, table).rows;
        } else if calls && table.paused.is_none() && !table.waiting_on.is_empty() {
            message.lines.push(self.call(&table.waiting_on));
            message.rows = board::controls(about, table).rows;
        }
        if message.is_empty() {
            self.untold.entries.clear();
            (self.kept.told, self.public.due_at) = (told, None);
            return Ok(None);
        }
        Ok(Some((told, message)))
    }

    /// The sentences, with each post before the outcome of its move, and how many posts had no room.
    fn items(&self) -> (Vec<Item>, usize) {
        let host = self.follower.state().host();
        let (mut posts, chat): (Vec<_>, Vec<_>) =
            self.unheard().partition(|said| matches!(said.channel, Channel::Post(_)));
        let (mut items, mut by_players) = (Vec::new(), 0);
        posts.retain(|said| {
            by_players += usize::from(said.from != host);
            said.from == host || by_players <= POSTS
        });
        for said in posts.into_iter().chain(chat.into_iter().take(CHAT_LINES)).rev() {
            let (seq, most) = match said.channel {
                Channel::Post(seq) if said.from == host => (seq, 4000),
                Channel::Post(seq) => (seq, 600),
                _ => (0, 200),
            };
            let (name, text) = (self.name_of(said), said.text.clone().unwrap_or_default());
            items.push((seq, Item::Writing { name, text, most }));
        }
        for happening in &self.untold.entries {
            let sentences = happening.sentences.iter().cloned();
            items.extend(sentences.map(|sentence| (happening.seq, Item::Sentence(sentence))));
        }
        items.sort_by_key(|(seq, _)| *seq);
        (items.into_iter().map(|(_, item)| item).collect(), by_players.saturating_sub(POSTS))
    }

    /// A host with no seat has no name at the table. No player's name can hold the comma.
    fn name_of(&self, said: &ChatMessage) -> String {
        let is_nameless = said.from == self.follower.state().host() && said.name.as_str() == "Host";
        let person =
            self.host().filter(|_| is_nameless).and_then(|host| self.kept.people.get(&host));
        person.map_or(said.name.to_string(), |person| format!("{}, the host", person.account.name))
    }

    fn call(&self, seats: &[SeatId]) -> Line {
        let (present, table) = (self.present(), self.view());
        let called = seats.iter().map(|seat| {
            let holder = table.holder(*seat).map(|holder| holder.id);
            let account = present.iter().find(|(_, member)| Some(*member) == holder);
            let person = account.and_then(|(account, _)| self.kept.people.get(account));
            let by_name = || text(in_place(table.seat_name(*seat)));
            vec![person.map_or_else(by_name, |person| Span::Mention(person.account.clone()))]
        });
        let left = table.time_left_ms(self.follower.now());
        let left = left.map(|left| text(format!(" ({})", time_left(left))));
        [vec![text("Waiting on ")], joined(called, ", "), Vec::from_iter(left)].concat()
    }

    /// A game that counts for nothing leaves them as they were, so they go untold.
    async fn standings_with_result(&self) -> Result<Option<Option<Line>>, Error> {
        if self.public.due_at.is_some_and(|at| at.elapsed() > RESULT_TIME) {
            return Ok(Some(None));
        }
        let mut room = Room::enter(&self.shared.context, &self.kept.channel).await?;
        let view = room.standings().await?;
        let game = view.games.rows.iter().find(|game| game.table == self.kept.code);
        Ok(game.map(|game| game.played_out.then(|| standings::line(&view, &room.link()))))
    }
}
