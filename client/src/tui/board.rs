//! The board and the lobby, in as much detail as there is room for.

use ratatui::style::Style;
use rollbook_protocol::game::{Board, Card, Fact, Gauge, Group, Icon};
use rollbook_protocol::view::{About, MemberView, Phase, Standing, View};

use super::paint::{
    ACCENT, BAD, BOLD, DIM, GOOD, PLAIN, Piece, Row, SECRET, WARY, clip, fit, paragraph, piece,
    team_style, wrap,
};
use crate::ui::wording;

/// However little room there is.
const SECRET_ROWS: usize = 3;

#[derive(Clone, Copy, PartialEq)]
enum Detail {
    /// Everything, on as many rows as it takes.
    Whole,
    /// A row for each seat.
    Rows,
    /// The same, with one row of facts.
    Brief,
    /// Several seats to a row.
    Grid,
}

/// Everything, however many rows it takes.
pub(super) fn whole(about: &About, view: &View, width: usize) -> Vec<Row> {
    rows(about, view, Detail::Whole, width, 0)
}

/// As much as fits.
pub(super) fn within(about: &About, view: &View, width: usize, height: usize) -> Vec<Row> {
    let mut shown = placings(view, width);
    if !shown.is_empty() {
        if shown.len() > height {
            shown.truncate(height.saturating_sub(1));
            shown.push(piece("… the rest is on the Board page", DIM).into());
        }
        return shown;
    }
    for detail in [Detail::Whole, Detail::Rows, Detail::Brief, Detail::Grid] {
        shown = rows(about, view, detail, width, 0);
        if shown.len() <= height {
            return shown;
        }
        if view.table.board.is_none() && view.table.members.len() + 2 < height {
            shown.truncate(height - 1);
            shown.push(piece("… the rest is on the Rules page", DIM).into());
            return shown;
        }
    }
    shown = rows(about, view, Detail::Grid, width, shown.len() + 1 - height);
    shown.truncate(height.saturating_sub(1));
    shown.push(piece("… the rest is on the Board page", DIM).into());
    shown
}

/// Up to `excess` rows of secrets are left out, so that they do not push the seats out of sight.
fn rows(about: &About, view: &View, detail: Detail, width: usize, excess: usize) -> Vec<Row> {
    let secrets = view.you.as_ref().map_or(&[][..], |you| &you.secrets);
    let mut rows = placings(view, width);
    let is_playing = view.table.phase == Phase::Playing;
    if let Some(goal) =
        about.goal().filter(|_| is_playing && matches!(detail, Detail::Whole | Detail::Rows))
    {
        rows.extend(wrap([piece("Goal: ", DIM), piece(goal, PLAIN)], "  ", width));
    }
    let secrets = facts(Some("Only you see: "), secrets, SECRET, width);
    let kept = secrets.len().saturating_sub(excess).max(SECRET_ROWS);
    rows.extend(first_rows(secrets, kept, width));
    match &view.table.board {
        Some(board) => rows.extend(Seats::new(board, view, width).rows(detail)),
        None => rows.extend(lobby(view, detail, width)),
    }
    let bench = view.table.members.iter().filter(|member| member.standing == Standing::Bench);
    let bench: Vec<&str> = bench.map(|member| member.name.as_str()).collect();
    if !bench.is_empty() {
        rows.extend(paragraph(format!("On the bench: {}", bench.join(", ")), DIM, width));
    }
    let witnesses = wording::witnesses(&view.table).filter(|_| detail != Detail::Grid);
    rows.extend(witnesses.into_iter().flat_map(|witnesses| paragraph(witnesses, DIM, width)));
    if view.table.board.is_none() && detail == Detail::Whole {
        rows.push(Row::default());
        rows.extend(facts(None, &about.rules_card, PLAIN, width));
    }
    rows
}

/// With a mark, if there were more.
fn first_rows(mut rows: Vec<Row>, most: usize, width: usize) -> Vec<Row> {
    if rows.len() > most {
        rows.truncate(most);
        let last =
            rows.pop().map(|last| last.into_iter().chain([piece(" …", DIM)]).collect::<Row>());
        rows.extend(last.map(|last| Row::from_iter(clip(last, width))));
    }
    rows
}

fn placings(view: &View, width: usize) -> Vec<Row> {
    let row = |[place, name, fate]: [String; 3]| {
        let style = if matches!(place.as_str(), "1." | "1=") { WARY.bold() } else { BOLD };
        let fate = (!fate.is_empty()).then(|| piece(format!("  {fate}"), PLAIN));
        wrap([piece(format!("{place:>3} {name}"), style)].into_iter().chain(fate), "    ", width)
    };
    wording::placings(&view.table).into_iter().flat_map(row).collect()
}

/// Several to a row, where they fit.
pub(super) fn facts(lead: Option<&str>, facts: &[Fact], style: Style, width: usize) -> Vec<Row> {
    let lead = lead.filter(|_| !facts.is_empty());
    let mut rows: Vec<Row> =
        lead.map(|lead| piece(lead.trim_end(), style.bold()).into()).into_iter().collect();
    for fact in facts {
        let pieces = [piece(format!("{}: ", fact.label), style.dim()), piece(&fact.value, style)];
        let needed = pieces.iter().map(Piece::width).sum::<usize>() + 2;
        match rows
            .last_mut()
            .filter(|row| row.width() + needed <= width && !fact.value.contains('\n'))
        {
            Some(row) => row.extend(["  ".into()].into_iter().chain(pieces)),
            None => rows.extend(wrap(pieces, "  ", width)),
        }
    }
    rows
}

fn is_you(member: &MemberView, view: &View) -> bool {
    view.you.as_ref().is_some_and(|you| you.member == member.id)
}

fn grid(cells: Vec<Row>, width: usize) -> Vec<Row> {
    let widest = cells.iter().map(Row::width).max().unwrap_or(0).clamp(1, 18);
    let columns = (width / (widest + 1)).max(1);
    let cell =
        |cell: &Row| fit(clip(cell.clone(), (width / columns).saturating_sub(1)), width / columns);
    cells.chunks(columns).map(|row| row.iter().flat_map(cell).collect()).collect()
}

fn lobby(view: &View, detail: Detail, width: usize) -> Vec<Row> {
    let table = &view.table;
    let mut heading = format!("{} of {} seats taken", table.players().count(), table.seat_cap);
    heading += if table.locked { ", locked" } else { "" };
    heading += if table.public { ", listed" } else { "" };
    let players = table.players().map(|player| {
        let name =
            piece(format!(" {}", player.name), if is_you(player, view) { BOLD } else { PLAIN });
        let marks = wording::marks(player, view).join(", ");
        let marks = (detail != Detail::Grid).then(|| piece(format!("  {marks}"), DIM));
        [name].into_iter().chain(marks).collect::<Row>()
    });
    let players = players.collect();
    let players = if detail == Detail::Grid { grid(players, width) } else { players };
    let warning = table.warning.iter().flat_map(|warning| paragraph(warning, WARY, width));
    [paragraph(heading, BOLD, width), players, warning.collect()].concat()
}

/// A board, with the widths of its columns.
struct Seats<'a> {
    board: &'a Board,
    view: &'a View,
    width: usize,
    name_width: usize,
    value_width: usize,
}

impl<'a> Seats<'a> {
    fn new(board: &'a Board, view: &'a View, width: usize) -> Self {
        let names = board.cards().map(|card| piece(view.table.seat_name(card.seat), PLAIN).width());
        let values = board.cards().filter_map(|card| card.gauges.first()).map(|g| value(g).len());
        let name_width = names.max().unwrap_or(0).min(width / 3);
        Self { board, view, width, name_width, value_width: values.max().unwrap_or(0) }
    }

    fn rows(&self, detail: Detail) -> Vec<Row> {
        let mut rows = facts(None, &self.board.facts, PLAIN, self.width);
        if matches!(detail, Detail::Brief | Detail::Grid) {
            rows = first_rows(rows, 1, self.width);
        }
        if detail == Detail::Grid {
            // Whatever else is cut, the viewer's own seat stays in sight.
            let own = self.board.groups.iter().flat_map(|group| {
                let own = group.cards.iter().filter(|card| self.is_yours(card));
                own.flat_map(|card| self.card(card, group, Detail::Rows))
            });
            rows.extend(own);
        }
        let mut groups: Vec<&Group> = self.board.groups.iter().collect();
        if detail == Detail::Grid {
            groups.sort_by_key(|group| !group.cards.iter().any(|card| self.is_yours(card)));
        }
        for group in groups {
            rows.extend(heading(group));
            let cards = group.cards.iter().flat_map(|card| self.card(card, group, detail));
            match detail {
                Detail::Grid => rows.extend(grid(cards.collect(), self.width)),
                _ => rows.extend(cards),
            }
        }
        rows
    }

    fn is_yours(&self, card: &Card) -> bool {
        self.view.table.holder(card.seat).is_some_and(|holder| is_you(holder, self.view))
    }

    fn card(&self, card: &Card, group: &Group, detail: Detail) -> Vec<Row> {
        let table = &self.view.table;
        let mark = match (card.out, table.waiting_on.contains(&card.seat)) {
            (true, _) => piece("× ", DIM),
            (false, true) => piece("• ", WARY),
            (false, false) => "  ".into(),
        };
        let style = if card.out { DIM } else { group.team.map_or(PLAIN, team_style) };
        let style = if self.is_yours(card) { style.bold().underlined() } else { style };
        let name = piece(table.seat_name(card.seat), style);
        let (mut row, gauge) = (Row::from(mark), card.gauges.first());
        if detail == Detail::Grid {
            row.extend(fit(name, self.name_width.min(gauge.map_or(16, |_| 10))));
            row.extend(gauge.map(|gauge| piece(format!(" {}", value(gauge)), health(gauge))));
            return vec![row];
        }
        row.extend(fit(name, self.name_width));
        if let Some(gauge) = gauge {
            row.push_span(" ");
            row.extend(bar(gauge, (self.width / 5).min(20)));
            row.push_span(piece(format!(" {:>1$}", value(gauge), self.value_width), health(gauge)));
        }
        let mut rows = vec![row];
        for (index, note) in self.notes(card).into_iter().enumerate() {
            let Some(row) = rows.last_mut() else { break };
            if detail != Detail::Whole || row.width() + note.width() + 2 <= self.width {
                row.extend([piece(if index == 0 { " " } else { ", " }, DIM), note]);
            } else {
                rows.extend(wrap(["    ".into(), note], "    ", self.width));
            }
        }
        rows
    }

    fn notes(&self, card: &Card) -> Vec<Piece> {
        let holder = self.view.table.holder(card.seat);
        let marks = holder.map(|holder| wording::marks(holder, self.view)).unwrap_or_default();
        let marks = marks
            .into_iter()
            .filter(|mark| !matches!(*mark, "bot" | "host" | "witness"))
            .map(|mark| piece(mark, ACCENT));
        let role = (!card.role.is_empty()).then(|| piece(&card.role, BOLD));
        let gauges = card.gauges.iter().skip(1);
        let gauges = gauges.map(|g| piece(format!("{} {}", g.label, value(g)), health(g)));
        let tags = card.tags.iter().map(|tag| piece(&tag.text, tag_style(tag.icon)));
        marks.chain(role).chain(gauges).chain(tags).collect()
    }
}

fn heading(group: &Group) -> Option<Row> {
    let gauge = group.cards.iter().find_map(|card| card.gauges.first());
    let legend = gauge.map(|gauge| match gauge.danger {
        Some(line) => format!("{}, danger ┃ at {line}", gauge.label),
        None => gauge.label.clone(),
    });
    let style = group.team.map_or(PLAIN, team_style).bold();
    let name = (!group.name.is_empty()).then(|| piece(format!("{}  ", group.name), style));
    let row: Row = name.into_iter().chain(legend.map(|legend| piece(legend, DIM))).collect();
    (row.width() > 0).then_some(row)
}

fn tag_style(icon: Icon) -> Style {
    match icon {
        Icon::Crown | Icon::Star => WARY,
        Icon::Shield => ACCENT,
        Icon::Target | Icon::Warning => BAD,
        Icon::Check => GOOD,
        Icon::Skull | Icon::Flag => DIM,
        _ => PLAIN,
    }
}

fn is_in_danger(gauge: &Gauge) -> bool {
    gauge.danger.is_some_and(|line| gauge.value <= line)
}

fn value(gauge: &Gauge) -> String {
    format!("{}{}", gauge.value, if is_in_danger(gauge) { "!" } else { "" })
}

fn health(gauge: &Gauge) -> Style {
    match gauge.value {
        value if is_in_danger(gauge) || value <= gauge.full / 4 => BAD,
        value if value <= gauge.full / 2 => WARY,
        _ => GOOD,
    }
}

/// Any value above zero fills at least one cell.
fn bar(gauge: &Gauge, cells: usize) -> impl Iterator<Item = Piece> {
    let full = gauge.full.max(1);
    let scaled = |value: i64| (value.clamp(0, full) as u128 * cells as u128).div_ceil(full as u128);
    let (filled, style) = (scaled(gauge.value), health(gauge));
    let line = gauge.danger.map(|line| scaled(line).saturating_sub(1));
    (0..cells as u128).map(move |cell| match cell {
        _ if Some(cell) == line => piece("┃", BAD.bold()),
        _ if cell < filled => piece("█", style),
        _ => piece("░", DIM),
    })
}
