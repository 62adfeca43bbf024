//! Drawing a live table, and its lower part: whose move it is, the question, the picker, the line.

use ratatui::Frame;
use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Layout, Rect};
use rollbook_protocol::text;
use rollbook_protocol::view::{Phase, TableView, View};
use rollbook_protocol::wire::Channel;

use super::desk::{Mode, Notice};
use super::help;
use super::live::Live;
use super::paint::{
    ACCENT, BAD, BOLD, DIM, GOOD, PLAIN, Piece, Row, SECRET, WARY, key_hints, labelled, paint,
    paragraph, piece, rule, wrap,
};
use super::picker::Picker;
use super::scene::{Page, is_too_small};
use crate::cli::show;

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

impl Live {
    fn view(&self) -> &View {
        self.scene.tale.view()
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
        let is_reading = self.scene.page != Page::Table && self.desk.is_idle();
        let has_picker = is_member && !is_reading && self.table().phase != Phase::Finished;
        let has_picker = has_picker || is_member && !self.desk.is_idle();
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
        paint(buffer, panel, [rule(self.standing(), self.clock(), width)].into_iter().chain(body));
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

    fn standing(&self) -> Vec<Piece> {
        let (table, others) = (self.table(), waiting_on(self.view()));
        let is_yours = self.view().you.as_ref().is_some_and(|you| you.your_move);
        let is_rolling = self.scene.tale.is_rolling();
        match (table.phase, others) {
            _ if self.is_between_prompts() || is_rolling && !is_yours => {
                vec![badge("ROLLING", ACCENT)]
            }
            (Phase::Finished, _) => vec![badge("GAME OVER", WARY)],
            (Phase::Lobby, _) => vec![piece(format!("Table {}", self.scene.about.table), BOLD)],
            _ if table.paused.is_some() => vec![badge("PAUSED", WARY)],
            (_, others) if is_yours => {
                let yours = match self.must_hurry() {
                    true => badge("HURRY: YOUR MOVE", BAD),
                    false => badge("YOUR MOVE", GOOD),
                };
                let others = others.map(|others| piece(format!(" also waiting on {others}"), DIM));
                [yours].into_iter().chain(others).collect()
            }
            (_, Some(others)) => vec![piece(format!("Waiting on {others}"), WARY)],
            (_, None) => vec![piece(show::standing(table, None), DIM)],
        }
    }

    fn clock(&self) -> Vec<Piece> {
        let table = self.table();
        let is_running =
            table.phase == Phase::Playing && !self.is_between_prompts() && self.lost.is_none();
        let left = table.time_left_ms(self.now).filter(|_| is_running);
        let style = if self.must_hurry() { BAD.bold() } else { BOLD };
        left.map(|ms| piece(format!("{} left", show::time_left(ms)), style)).into_iter().collect()
    }

    /// What the player should read first.
    fn words(&self, width: usize) -> Vec<Row> {
        let mut rows = Vec::new();
        let mut say = |text: String, style| rows.extend(paragraph(text, style, width));
        if let Some(why) = &self.lost {
            let kept =
                if self.desk.unanswered.is_empty() { "" } else { " What you sent will follow." };
            say(format!("Reconnecting…{kept} ({why})"), BAD);
        }
        if let Some(at) = self.table().closes_at.filter(|_| self.table().outcome.is_none()) {
            let left = show::time_left(at.saturating_sub(self.now));
            say(format!("This table lies idle, and closes in {left} unless somebody acts."), WARY);
        }
        match &self.desk.notice {
            Some(Notice::Refused(refusal)) => {
                say(format!("Refused: {}", text::one_line(&refusal.reason)), BAD.bold());
                if !refusal.alternatives.is_empty() {
                    let moves = text::one_line(&refusal.alternatives.join(" | "));
                    rows.push(piece(format!("You can play: {moves}"), PLAIN).into());
                }
            }
            Some(Notice::Confirm) => {
                say(
                    "That cannot be undone. Enter goes ahead, and Esc does not.".into(),
                    WARY.bold(),
                );
            }
            None => {
                if self.desk.is_late(self.view()) {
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
                [piece(show::standing(table, None), BOLD)].into_iter().chain(verdict).collect()
            }
            (Phase::Lobby, _) => {
                let is_seated =
                    table.players().any(|player| you.is_some_and(|you| you.member == player.id));
                let next = match you.is_some_and(|you| you.host) {
                    true if !is_seated => "`start` begins, and `/join NAME` seats you.",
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
        if self.desk.mode == Mode::Post {
            let mut draft = paragraph(self.desk.post.text(), ACCENT, width);
            return draft.split_off(draft.len().saturating_sub(height));
        }
        let is_hidden = self.is_between_prompts() && self.desk.is_idle();
        if self.desk.mode != Mode::Move || is_hidden || self.desk.notice == Some(Notice::Confirm) {
            return Vec::new();
        }
        let picker = Picker::new(self.view(), self.desk.line.text());
        let mut rows = Vec::new();
        if let Some(form) = picker.forms.first().filter(|_| height > 2) {
            let is_shared = picker.forms.iter().all(|other| other.help == form.help);
            let usage = if is_shared { form.usage() } else { form.name.clone() };
            let is_listed = picker.choices.iter().any(|choice| choice.help == form.help);
            let help =
                if is_shared || picker.forms.len() == 2 && !is_listed { &form.help } else { "" };
            rows = wrap([piece(format!("{usage}  "), ACCENT), piece(help, PLAIN)], "  ", width);
            rows.truncate(height - 2);
        }
        rows.extend(picker.hints.iter().map(|hint| piece(format!("  {hint}"), DIM).into()));
        let room = height.saturating_sub(rows.len());
        rows.extend(choice_rows(&picker, self.desk.selected.as_ref(), width, room));
        rows
    }

    fn draw_line(&self, frame: &mut Frame, area: Rect) {
        let (desk, table) = (&self.desk, self.table());
        let you = self.view().you.as_ref().and_then(|you| table.member(you.member));
        let label = match desk.mode {
            Mode::Move => {
                let post = if desk.post.is_empty() { "" } else { " +post" };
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
            desk.editor().window(usize::from(area.width).saturating_sub(row.width()));
        frame.set_cursor_position((area.x + (row.width() + column) as u16, area.y));
        let is_sending = text.is_empty() && !desk.unanswered.is_empty();
        let style =
            if desk.is_returned && desk.mode == Mode::Move { PLAIN.reversed() } else { PLAIN };
        row.push_span(if is_sending { piece("sending…", DIM) } else { piece(text, style) });
        paint(frame.buffer_mut(), area, [row]);
    }

    fn keys(&self) -> Vec<(&'static str, &'static str)> {
        let (help, quit, pages) = (("?", "help"), ("^C", "quit"), ("←→", "pages"));
        let Some(you) = &self.view().you else {
            return vec![pages, ("↑↓", "scroll"), ("Space", "skip rolls"), help, ("q", "quit")];
        };
        let (choose, chat) = (("↑↓", "choose"), ("^T", "chat"));
        match self.desk.mode {
            Mode::Chat(_) => {
                vec![("Enter", "send"), ("^T", "next channel"), ("Esc", "back to moves")]
            }
            Mode::Post => vec![("Enter", "keep it"), ("^J", "new line"), ("^U", "clear")],
            Mode::Move if !self.desk.is_idle() => {
                vec![choose, ("Tab", "complete"), ("Enter", "play"), ("Esc", "clear"), chat, quit]
            }
            Mode::Move if self.scene.page != Page::Table => {
                vec![pages, ("↑↓", "scroll"), ("Esc", "back to the table"), chat, quit]
            }
            Mode::Move if self.table().phase == Phase::Finished => {
                let rematch = you.host.then_some(("/rematch", "play again"));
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

/// The choices around the highlighted one. Help is cut to one row unless it is highlighted, or
/// all the game's moves fit in full.
fn choice_rows(
    picker: &Picker,
    selected: Option<&String>,
    width: usize,
    height: usize,
) -> Vec<Row> {
    let choices = &picker.choices;
    let at = choices.iter().position(|choice| Some(&choice.line) == selected);
    let labels = choices.iter().map(|choice| piece(&choice.label, PLAIN).width());
    let column = labels.max().unwrap_or(0).min(width / 3) + 2;
    let width = width - 8;
    let rows_of = |index: usize, is_whole: bool| {
        let choice = &choices[index];
        let (label, help) = match (Some(index) == at, choice.is_command) {
            (true, _) => (piece(format!("▸ {}", choice.label), ACCENT.bold().reversed()), BOLD),
            (false, false) => (piece(format!("  {}", choice.label), ACCENT.bold()), PLAIN),
            (false, true) => (piece(format!("  {}", choice.label), PLAIN), DIM),
        };
        let room = if is_whole { width } else { usize::MAX };
        labelled(label, column, piece(&choice.help, help), room)
    };
    let moves = (0..choices.len()).filter(|&index| !choices[index].is_command);
    let all_fit = moves.map(|index| rows_of(index, true).len()).sum::<usize>() <= height;
    let (mut rows, mut end) = (Vec::new(), 0);
    for (index, choice) in choices.iter().enumerate() {
        let is_selected = Some(index) == at;
        let own = rows_of(index, is_selected || all_fit && !choice.is_command);
        if is_selected {
            end = rows.len() + own.len().min(height);
        }
        rows.extend(own.into_iter().map(|row| (index, row)));
    }
    let mut shown: Vec<_> =
        rows.into_iter().skip(end.saturating_sub(height)).take(height).collect();
    if let Some((index, last)) = shown.last_mut().filter(|(index, _)| index + 1 < choices.len()) {
        *last = super::paint::fit(std::mem::take(last), width).into();
        last.push_span(piece(format!("{:>8}", format!("↓ {}", choices.len() - *index - 1)), DIM));
    }
    shown.into_iter().map(|(_, row)| row).collect()
}
