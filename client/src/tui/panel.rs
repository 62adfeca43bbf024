//! Drawing a live table, and its lower part: whose move it is, the question, the picker, the line.

use ratatui::Frame;
use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Layout, Rect};
use rollbook_protocol::text;
use rollbook_protocol::view::{Phase, TableView, View};
use rollbook_protocol::wire::Channel;

use super::composer::{Mode, Notice};
use super::live::LiveTable;
use super::paint::{
    ACCENT, BAD, BOLD, DIM, GOOD, PLAIN, Piece, Row, SECRET, WARY, key_hints, paint, paragraph,
    piece, rule, wrap,
};
use super::picker::Picker;
use super::scene::{Page, is_too_small};
use super::{choices, help};
use crate::ui::{confirm, wording};

/// More names than this are counted instead.
const NAMED: usize = 3;

fn waiting_on(view: &View) -> Option<String> {
    let own = view.you.as_ref().and_then(|you| you.seat);
    let others = view.table.waiting_on.iter().filter(|&&seat| Some(seat) != own);
    let mut names: Vec<String> = others.map(|&seat| view.table.seat_name(seat).into()).collect();
    if names.len() > NAMED {
        let more = names.split_off(NAMED - 1).len();
        names.push(format!("{more} others"));
    }
    (!names.is_empty()).then(|| text::list(names, "and"))
}

fn badge(text: &str, style: ratatui::style::Style) -> Piece {
    piece(format!(" {text} "), style.bold().reversed())
}

impl LiveTable {
    fn view(&self) -> &View {
        self.scene.story.view()
    }

    fn table(&self) -> &TableView {
        &self.view().table
    }

    pub fn draw(&mut self, frame: &mut Frame) {
        if is_too_small(frame.buffer_mut()) {
            return;
        }
        let (area, is_member) = (frame.area(), self.view().you.is_some());
        let (width, room) = (usize::from(area.width), (area.height / 4).clamp(4, 10));
        // The picker keeps its room, so that the page above does not jump as the player types.
        let is_reading = self.scene.page != Page::Table && self.composer.is_idle();
        let has_picker = is_member && !is_reading && self.table().phase != Phase::Finished;
        let has_picker = has_picker || is_member && !self.composer.is_idle();
        let mut body = self.words(width);
        body.truncate(room.into());
        if has_picker {
            body.extend(self.picker_rows(width, usize::from(room) - body.len()));
        }
        let height = if has_picker { room } else { body.len().max(1) as u16 };
        let heights = [Fill(1), Length(height + 1), Length(is_member.into()), Length(1)];
        let [scene, panel, line, keys] = Layout::vertical(heights).areas(area);

        let state = self.connection();
        let buffer = frame.buffer_mut();
        self.scene.draw(
            buffer,
            scene,
            state,
            if is_member { help::PLAYING } else { help::WATCHING },
        );
        paint(
            buffer,
            panel,
            [rule(self.whose_move(), self.clock(), width)].into_iter().chain(body),
        );
        paint(buffer, keys, [key_hints(&self.keys(), width)]);
        if is_member {
            self.draw_line(frame, line);
        }
    }

    fn connection(&self) -> Piece {
        match (&self.lost, &self.view().you) {
            (Some(_), _) => badge("OFFLINE", BAD),
            (None, Some(_)) => piece("● connected", GOOD),
            (None, None) => piece("● watching", GOOD),
        }
    }

    fn whose_move(&self) -> Vec<Piece> {
        let (table, others) = (self.table(), waiting_on(self.view()));
        let is_yours = self.view().you.as_ref().is_some_and(|you| you.your_move);
        let asked = self.view().you.as_ref().and_then(|you| you.question.as_ref());
        let is_ruling_due = asked.is_some_and(|asked| asked.due);
        let is_sent = self.view().you.as_ref().is_some_and(|you| you.sent.is_some());
        let is_rolling = self.scene.story.is_rolling();
        match (table.phase, others) {
            _ if self.is_between_prompts() || is_rolling && !is_yours => {
                vec![badge("ROLLING", ACCENT)]
            }
            (Phase::Finished, _) => vec![badge("GAME OVER", WARY)],
            _ if self.is_held() => {
                let waiting = wording::waiting_for_witnesses(wording::awaited_witnesses(table));
                vec![
                    badge(if is_sent { "SENT" } else { "HELD" }, WARY),
                    piece(format!(" {waiting}"), WARY),
                ]
            }
            _ if is_sent => vec![badge("SENT", ACCENT)],
            _ if table.hold.is_some() && !is_yours => vec![badge("ROLLING", ACCENT)],
            (Phase::Lobby, _) => vec![piece(format!("Table {}", self.scene.about.table), BOLD)],
            _ if table.paused.is_some() => vec![badge("PAUSED", WARY)],
            _ if is_ruling_due => vec![badge("A RULING IS DUE", GOOD)],
            _ if table.waits_for_host => vec![piece(wording::state_of_play(table, None), WARY)],
            (_, others) if is_yours => {
                let yours = match self.must_hurry() {
                    true => badge("HURRY: YOUR MOVE", BAD),
                    false => badge("YOUR MOVE", GOOD),
                };
                let others = others.map(|others| piece(format!(" also waiting on {others}"), DIM));
                [yours].into_iter().chain(others).collect()
            }
            (_, Some(others)) => vec![piece(format!("Waiting on {others}"), WARY)],
            (_, None) => vec![piece(wording::state_of_play(table, None), DIM)],
        }
    }

    fn clock(&self) -> Vec<Piece> {
        let table = self.table();
        let is_running = table.phase == Phase::Playing && !self.is_between_prompts();
        let left = table.time_left_ms(self.countdown_now()).filter(|_| is_running);
        let stopped = if self.lost.is_some() || self.is_held() { ", stopped" } else { "" };
        let style = if self.must_hurry() { BAD.bold() } else { BOLD };
        left.map(|ms| piece(format!("{} left{stopped}", wording::time_left(ms)), style))
            .into_iter()
            .collect()
    }

    /// What the player should read first.
    fn words(&self, width: usize) -> Vec<Row> {
        let mut rows = Vec::new();
        let mut say = |text: String, style| rows.extend(paragraph(text, style, width));
        if let Some((why, _)) = &self.lost {
            say(format!("Reconnecting… ({why})"), BAD);
            if !self.outgoing.is_empty() {
                let unsent = self.outgoing.labels();
                say(format!("Not sent yet: {unsent}. /withdraw takes it back."), WARY.bold());
            }
        }
        if self.is_held() {
            wording::about_hold(self.view()).into_iter().for_each(|line| say(line, WARY));
        }
        if let Some(warning) = wording::idle_warning(self.table(), self.countdown_now()) {
            say(warning, WARY);
        }
        match &self.composer.notice {
            Some(Notice::Refused(refusal)) => {
                say(format!("Refused: {}", text::one_line(&refusal.reason)), BAD.bold());
                if !refusal.alternatives.is_empty() {
                    let moves = text::one_line(&refusal.alternatives.join(" | "));
                    rows.push(piece(format!("You can play: {moves}"), PLAIN).into());
                }
            }
            Some(Notice::Confirm) => {
                let (view, chat) = (self.view(), self.scene.chat.messages());
                let read = view.parse(self.composer.line.text()).ok();
                let question = read.and_then(|words| confirm::question(view, chat, &words));
                say(format!("{} Press y to go ahead.", question.unwrap_or_default()), WARY.bold());
            }
            Some(Notice::Note(note)) => {
                say(note.clone(), WARY);
                rows.extend(self.question(width));
            }
            None => {
                if self.composer.is_late(self.view()) {
                    say("The table has moved on since you began this. Esc clears it.".into(), WARY);
                }
                rows.extend(self.question(width));
            }
        }
        rows
    }

    fn question(&self, width: usize) -> Vec<Row> {
        let (table, you) = (self.table(), self.view().you.as_ref());
        let pieces = match (table.phase, you.and_then(|you| you.question.as_ref())) {
            _ if self.is_between_prompts() => vec![piece("Space shows the rest at once.", DIM)],
            (Phase::Finished, _) => {
                let verdict =
                    self.verdict.as_ref().map(|verdict| piece(format!("\n{verdict}"), GOOD));
                [piece(wording::state_of_play(table, None), BOLD)]
                    .into_iter()
                    .chain(verdict)
                    .collect()
            }
            (Phase::Lobby, _) if table.hold.is_none() => {
                let could_join = you.is_some_and(|you| wording::could_join(table, you));
                let next = match you.is_some_and(|you| you.host) {
                    _ if you.is_some() && wording::lacks_witness(table) => {
                        "It needs a witness, and `/witness` makes you one."
                    }
                    true if could_join => "`start` begins, and `/join NAME` seats you.",
                    true => "`start` begins the game.",
                    false => "Waiting for the host.",
                };
                vec![piece(format!("{next} Invite with "), PLAIN), piece(&self.invite, ACCENT)]
            }
            (_, Some(asked)) => {
                let is_due = you.is_some_and(|you| you.your_move) && !asked.default.is_empty();
                let default =
                    is_due.then(|| piece(format!(" If you say nothing: {}.", asked.default), DIM));
                [piece(&asked.question, BOLD)].into_iter().chain(default).collect()
            }
            (_, None) => return Vec::new(),
        };
        wrap(pieces, "", width)
    }

    fn picker_rows(&self, width: usize, height: usize) -> Vec<Row> {
        if self.composer.mode == Mode::Post {
            let mut draft = paragraph(self.composer.post.text(), ACCENT, width);
            return draft.split_off(draft.len().saturating_sub(height));
        }
        let is_hidden = self.is_between_prompts() && self.composer.is_idle();
        if self.composer.mode != Mode::Move
            || is_hidden
            || self.composer.notice == Some(Notice::Confirm)
        {
            return Vec::new();
        }
        let picker = Picker::new(self.view(), self.composer.line.text());
        choices::rows(&picker, self.composer.selected.as_ref(), width, height)
    }

    fn draw_line(&self, frame: &mut Frame, area: Rect) {
        let (composer, table) = (&self.composer, self.table());
        let you = self.view().you.as_ref().and_then(|you| table.member(you.member));
        let label = match composer.mode {
            Mode::Move => {
                let post = if composer.post.is_empty() { "" } else { " +post" };
                piece(format!("{}{post}", you.map_or("", |you| you.name.as_str())), BOLD)
            }
            Mode::Post => badge("Post for your next public move", ACCENT),
            Mode::Chat(Channel::Team) => badge("To your team", GOOD),
            Mode::Chat(Channel::Private(to)) => {
                let to = table.member(to).map_or("somebody", |to| to.name.as_str());
                badge(&format!("To {to} only"), SECRET)
            }
            Mode::Chat(_) => badge("To the table", ACCENT),
        };
        let mut row = super::paint::clip(label.into(), usize::from(area.width) / 2);
        row.push_span(piece(" › ", BOLD));
        let (text, column) =
            composer.editor().window(usize::from(area.width).saturating_sub(row.width()));
        frame.set_cursor_position((area.x + (row.width() + column) as u16, area.y));
        let is_sending = text.is_empty() && !self.outgoing.is_empty() && self.lost.is_none();
        let style = if composer.is_returned && composer.mode == Mode::Move {
            PLAIN.reversed()
        } else {
            PLAIN
        };
        row.push_span(if is_sending { piece("sending…", DIM) } else { piece(text, style) });
        row.extend(self.understood().map(|words| piece(format!("  → {words}"), DIM)));
        paint(frame.buffer_mut(), area, [row]);
    }

    /// What Enter would play, where the line does not say so in as many words.
    fn understood(&self) -> Option<String> {
        let (view, typed) = (self.view(), self.composer.line.text());
        let read = view.parse(typed).ok().filter(|_| self.composer.mode == Mode::Move)?;
        let is_offered = view.verbs().any(|verb| verb.offers(&read));
        wording::understood(view, typed, &read).filter(|_| is_offered)
    }

    fn keys(&self) -> Vec<(&'static str, &'static str)> {
        let (help, quit, pages) = (("?", "help"), ("^C", "quit"), ("←→", "pages"));
        let Some(you) = &self.view().you else {
            return vec![pages, ("↑↓", "scroll"), ("Space", "skip rolls"), help, ("q", "quit")];
        };
        let (choose, chat) = (("↑↓", "choose"), ("^T", "chat"));
        match self.composer.mode {
            Mode::Chat(_) => {
                vec![("Enter", "send"), ("^T", "next channel"), ("Esc", "back to moves")]
            }
            Mode::Post => vec![("Enter", "keep it"), ("^J", "new line"), ("^U", "clear")],
            Mode::Move if self.composer.notice == Some(Notice::Confirm) => {
                vec![("y", "go ahead"), ("Esc", "do not")]
            }
            Mode::Move if !self.composer.is_idle() => {
                vec![choose, ("Tab", "complete"), ("Enter", "play"), ("Esc", "clear"), chat, quit]
            }
            Mode::Move if self.scene.page == Page::Dice => {
                vec![pages, ("↑↓", "roll"), ("PgDn", "more"), ("Esc", "back to the table"), quit]
            }
            Mode::Move if self.scene.page != Page::Table => {
                vec![pages, ("↑↓", "scroll"), ("Esc", "back to the table"), chat, quit]
            }
            Mode::Move if self.table().phase == Phase::Finished => {
                let again = if you.host { "play again" } else { "join the rematch" };
                let rematch = self.can_rematch().then_some(("^R", again));
                [quit, pages, chat, help].into_iter().chain(rematch).collect()
            }
            Mode::Move => {
                let post = you.question.as_ref().map(|_| ("^P", "post"));
                [choose, ("Enter", "play"), chat]
                    .into_iter()
                    .chain(post)
                    .chain([pages, help, quit])
                    .collect()
            }
        }
    }
}
