//! The upper part of the screen, which players, spectators and replays share: a header and a page.

use crossterm::event::{KeyCode, KeyEvent};
use ratatui::buffer::Buffer;
use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Layout, Rect};
use rollbook_protocol::game::Games;
use rollbook_protocol::record::Record;
use rollbook_protocol::table::State;
use rollbook_protocol::view::{About, Phase};

use super::chat::Chat;
use super::dice::Dice;
use super::help::{self, Keys};
use super::paint::{BOLD, DIM, PLAIN, Piece, Row, WARY, fit, paint, paragraph, piece, rule};
use super::{board, paced_story::PacedStory};

const LEAST_WIDTH: u16 = 50;
const LEAST_HEIGHT: u16 = 16;
/// Below this, the board goes above the story.
const TWO_COLUMNS: u16 = 70;
/// Below this, only the open page's tab is shown.
const ALL_TABS: u16 = 76;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Page {
    Table,
    Board,
    Story,
    Chat,
    Dice,
    Rules,
    Help,
}

const PAGES: [Page; 7] =
    [Page::Table, Page::Board, Page::Story, Page::Chat, Page::Dice, Page::Rules, Page::Help];

#[derive(Default)]
struct Scroll {
    /// The first row shown. Without one, a story follows its end and a text rests at its start.
    top: Option<usize>,
    /// Moves that wait for the next frame, which knows the sizes.
    rows: isize,
    pages: isize,
}

impl Scroll {
    /// `rows` gives at least so many of the last rows. The note says what is out of sight.
    fn window(
        &mut self,
        follows: bool,
        height: u16,
        rows: impl FnOnce(usize) -> Vec<Row>,
    ) -> (Vec<Row>, Vec<Piece>) {
        let height = usize::from(height);
        let by = self.rows + self.pages * (height as isize - 1).max(1);
        let mut rows = rows(if self.top.is_none() && by == 0 { height } else { usize::MAX });
        let last = rows.len().saturating_sub(height);
        let rest = if follows { last } else { 0 };
        let top = self.top.unwrap_or(rest).saturating_add_signed(by).min(last);
        *self = Self { top: Some(top).filter(|&top| top != rest), ..Self::default() };
        let note = (top < last).then(|| piece(format!("{} more: PgDn", last - top), WARY));
        (rows.split_off(top), note.into_iter().collect())
    }
}

pub(super) struct Scene {
    pub about: About,
    pub story: PacedStory,
    pub chat: Chat,
    pub dice: Dice,
    /// Such as "Dice Club, room 7Q2MX9KD4B".
    pub room: Option<String>,
    pub page: Page,
    rules: String,
    scroll: Scroll,
}

/// Says so if the window is too small to draw in.
pub(super) fn is_too_small(buffer: &mut Buffer) -> bool {
    let area = buffer.area;
    let is_too_small = area.width < LEAST_WIDTH || area.height < LEAST_HEIGHT;
    if is_too_small {
        let text = format!(
            "This window is too small. Make it at least {LEAST_WIDTH}x{LEAST_HEIGHT}, or quit with \
             Ctrl-C and use --plain."
        );
        paint(buffer, area, paragraph(text, PLAIN, area.width.into()));
    }
    is_too_small
}

/// Draws the title, and gives the room below it.
fn titled(buffer: &mut Buffer, area: Rect, title: &str, note: Vec<Piece>) -> Rect {
    paint(buffer, area, [rule(vec![piece(title, BOLD)], note, area.width.into())]);
    inside(area)
}

fn inside(area: Rect) -> Rect {
    let [_, below] = Layout::vertical([Length(1), Fill(1)]).areas(area);
    below
}

impl Scene {
    pub fn new(games: &Games, about: About, story: PacedStory) -> Self {
        let known = games.exact(&about.game, about.rules).map(|rules| rules.info().rules.clone());
        let rules =
            known.unwrap_or_else(|| format!("For the rules: rollbook rules {}", about.game));
        let (chat, dice, scroll) = Default::default();
        let room = story.view().table.room.map(|room| format!("room {room}"));
        Self { about, story, chat, dice, room, page: Page::Table, rules, scroll }
    }

    /// Brings the dice up to the view, if they are in sight. A roll that is held back stays out.
    pub fn read_dice(&mut self, state: &State, records: &[Record]) {
        let table = &self.story.view().table;
        if self.page == Page::Dice || table.outcome.is_some() {
            self.dice.read(state, records.get(..=table.seq as usize).unwrap_or(records));
        }
    }

    pub fn open(&mut self, page: Page) {
        (self.page, self.scroll) = (page, Scroll::default());
    }

    fn turn(&mut self, by: isize) {
        let at = PAGES.iter().position(|page| *page == self.page).unwrap_or(0) as isize;
        self.open(PAGES[(at + by).rem_euclid(PAGES.len() as isize) as usize]);
    }

    /// Takes the keys that turn and scroll pages.
    pub fn press(&mut self, key: KeyEvent) {
        match key.code {
            KeyCode::Right | KeyCode::Tab => self.turn(1),
            KeyCode::Left | KeyCode::BackTab => self.turn(-1),
            KeyCode::Up | KeyCode::Down if self.page == Page::Dice => {
                self.dice.step(if key.code == KeyCode::Up { -1 } else { 1 });
                self.open(Page::Dice);
            }
            KeyCode::Up => self.scroll.rows -= 1,
            KeyCode::Down => self.scroll.rows += 1,
            KeyCode::PageUp => self.scroll.pages -= 1,
            KeyCode::PageDown => self.scroll.pages += 1,
            KeyCode::F(1) | KeyCode::Char('?') if self.page != Page::Help => self.open(Page::Help),
            KeyCode::F(1) | KeyCode::Char('?') | KeyCode::Esc => self.open(Page::Table),
            _ => {}
        }
    }

    /// `state` goes in the top right corner.
    pub fn draw(&mut self, buffer: &mut Buffer, area: Rect, state: Piece, keys: Keys) {
        paint(buffer, area, [self.header(state, area.width.into())]);
        let area = inside(area);
        let (view, width) = (self.story.view(), usize::from(area.width));
        let (title, rows) = match self.page {
            Page::Table => return self.draw_table(buffer, area),
            Page::Story => return self.draw_story(buffer, area),
            Page::Board => {
                let rows = [self.room_rows(width), board::whole(&self.about, view, width)];
                (self.board_title(), rows.concat())
            }
            Page::Chat => ("Chat".into(), self.chat.rows(view, width, usize::MAX)),
            Page::Dice => (self.dice.title(), self.dice.rows(width)),
            Page::Rules => ("Rules".into(), help::rules(&self.about, &self.rules, width)),
            Page::Help => ("Keys and marks".into(), help::help(keys, width)),
        };
        let rows = if rows.is_empty() { paragraph("Nothing yet.", DIM, width) } else { rows };
        let (rows, note) =
            self.scroll.window(self.page == Page::Chat, inside(area).height, |_| rows);
        let below = titled(buffer, area, &title, note);
        paint(buffer, below, rows);
    }

    fn header(&self, state: Piece, width: usize) -> Row {
        let tab = |page: &Page| match *page == self.page {
            true => piece(format!("[{page:?}]"), BOLD.reversed()),
            false => piece(format!(" {page:?} "), DIM),
        };
        let is_shown = |page: &&Page| width >= ALL_TABS.into() || **page == self.page;
        let tabs: Row = PAGES.iter().filter(is_shown).map(tab).collect();
        let room = width.saturating_sub(tabs.width() + state.width() + 1);
        let title = piece(format!(" {} ", self.about.title), BOLD);
        let title_width = title.width().min(room);
        let gap = fit("", room - title_width);
        [fit(title, title_width), tabs.spans, gap, vec![state]].concat().into()
    }

    fn room_rows(&self, width: usize) -> Vec<Row> {
        self.room.iter().flat_map(|room| paragraph(format!("In {room}"), DIM, width)).collect()
    }

    fn board_title(&self) -> String {
        let table = &self.story.view().table;
        match &table.board {
            Some(_) if table.placings.is_some() => "Placings".into(),
            Some(board) => board.title.clone(),
            None => "Lobby".into(),
        }
    }

    fn draw_table(&mut self, buffer: &mut Buffer, area: Rect) {
        let [left, line, right] = if area.width >= TWO_COLUMNS {
            Layout::horizontal([Length((area.width / 2 - 1).min(64)), Length(2), Fill(1)])
                .areas(area)
        } else {
            Layout::vertical([Fill(1), Length(0), Fill(1)]).areas(area)
        };
        let divider = (0..line.height).map(|y| piece(if y == 0 { "┬─" } else { "│" }, DIM).into());
        paint(buffer, line, divider);

        let (view, below) = (self.story.view(), titled(buffer, left, &self.board_title(), vec![]));
        let (width, height) = (usize::from(below.width), usize::from(below.height));
        // A game in play needs every row, and the Board page names the room then.
        let is_playing = view.table.phase == Phase::Playing;
        let mut rows = if is_playing { Vec::new() } else { self.room_rows(width) };
        rows.extend(board::within(&self.about, view, width, height.saturating_sub(rows.len())));
        let chart = view.table.outcome.as_ref().map(|_| self.dice.chart(width));
        rows.extend(chart.filter(|chart| rows.len() + chart.len() <= height).unwrap_or_default());
        paint(buffer, below, rows);

        let said = self.chat.rows(view, right.width.into(), (right.height / 3).into());
        let height = if said.is_empty() { 0 } else { said.len() as u16 + 1 };
        let [story, chat] = Layout::vertical([Fill(1), Length(height)]).areas(right);
        let below = titled(buffer, chat, "Chat", vec![]);
        paint(buffer, below, said);
        self.draw_story(buffer, story);
    }

    fn draw_story(&mut self, buffer: &mut Buffer, area: Rect) {
        let rows = |most| self.story.rows(&self.chat, area.width.into(), most);
        let (rows, mut note) = self.scroll.window(true, inside(area).height, rows);
        if note.is_empty() {
            note.push(piece("✓ = checked roll", DIM));
        }
        let below = titled(buffer, area, "Story", note);
        paint(buffer, below, rows);
    }
}
