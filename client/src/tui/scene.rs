//! The upper part of the screen, which players, spectators and replays share: a header and a page.

use crossterm::event::{KeyCode, KeyEvent};
use ratatui::buffer::Buffer;
use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Layout, Rect};
use rollbook_protocol::game::Games;
use rollbook_protocol::view::About;

use super::chat::Chat;
use super::help::{self, Keys};
use super::paint::{BOLD, DIM, PLAIN, Piece, Row, WARY, fit, paint, paragraph, piece, rule};
use super::{board, tale::Tale};

const LEAST_WIDTH: u16 = 50;
const LEAST_HEIGHT: u16 = 16;
/// Below this, the board goes above the story.
const TWO_COLUMNS: u16 = 70;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Page {
    Table,
    Board,
    Story,
    Chat,
    Rules,
    Help,
}

const PAGES: [Page; 6] =
    [Page::Table, Page::Board, Page::Story, Page::Chat, Page::Rules, Page::Help];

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
    pub tale: Tale,
    pub chat: Chat,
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
    pub fn new(games: &Games, about: About, tale: Tale) -> Self {
        let known = games.exact(&about.game, about.rules).map(|rules| rules.info().rules.clone());
        let rules =
            known.unwrap_or_else(|| format!("For the rules: rollbook rules {}", about.game));
        let (chat, scroll) = Default::default();
        Self { about, tale, chat, page: Page::Table, rules, scroll }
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
        let (view, width) = (self.tale.view(), usize::from(area.width));
        let (title, rows) = match self.page {
            Page::Table => return self.draw_table(buffer, area),
            Page::Story => return self.draw_story(buffer, area),
            Page::Board => (self.board_title(), board::whole(&self.about, view, width)),
            Page::Chat => ("Chat".into(), self.chat.rows(view, width, usize::MAX)),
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
        let is_shown = |page: &&Page| width >= TWO_COLUMNS.into() || **page == self.page;
        let tabs: Row = PAGES.iter().filter(is_shown).map(tab).collect();
        let room = width.saturating_sub(tabs.width() + state.width() + 1);
        let title = piece(format!(" {} ", self.about.title), BOLD);
        let title_width = title.width().min(room);
        let gap = fit("", room - title_width);
        [fit(title, title_width), tabs.spans, gap, vec![state]].concat().into()
    }

    fn board_title(&self) -> String {
        self.tale.view().table.board.as_ref().map_or("Lobby".into(), |board| board.title.clone())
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

        let (view, below) = (self.tale.view(), titled(buffer, left, &self.board_title(), vec![]));
        paint(
            buffer,
            below,
            board::within(&self.about, view, below.width.into(), below.height.into()),
        );

        let said = self.chat.rows(view, right.width.into(), (right.height / 3).into());
        let height = if said.is_empty() { 0 } else { said.len() as u16 + 1 };
        let [story, chat] = Layout::vertical([Fill(1), Length(height)]).areas(right);
        let below = titled(buffer, chat, "Chat", vec![]);
        paint(buffer, below, said);
        self.draw_story(buffer, story);
    }

    fn draw_story(&mut self, buffer: &mut Buffer, area: Rect) {
        let rows = |most| self.tale.rows(&self.chat, area.width.into(), most);
        let (rows, mut note) = self.scroll.window(true, inside(area).height, rows);
        if note.is_empty() {
            note.push(piece("✓ = checked roll", DIM));
        }
        let below = titled(buffer, area, "Story", note);
        paint(buffer, below, rows);
    }
}
