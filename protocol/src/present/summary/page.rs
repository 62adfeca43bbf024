//! Lays a summary out, and cuts it into parts that a chat will take.

use super::Format;

/// The line between two parts. Nobody's own words can make it, because they never keep a `<`.
pub const CUT: &str = "-----8<-----";
const BETWEEN_PARTS: &str = "\n-----8<-----\n";

/// The parts of a summary that was split, or else the whole of it.
pub fn parts(summary: &str) -> impl Iterator<Item = &str> {
    summary.trim_end().split(BETWEEN_PARTS)
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Line,
    /// It has a blank line on either side.
    Block,
    /// A block that stays with what follows it.
    Heading,
}

/// Whole in its markup, and short enough for a part.
struct Piece {
    kind: Kind,
    text: String,
}

pub(super) struct Page {
    format: Format,
    /// For one part, without its last line break.
    room: usize,
    /// What is best kept in one part.
    pending: Vec<Piece>,
    written: String,
    /// The length of the current part, and its last piece.
    used: usize,
    last: Option<Kind>,
}

fn length(text: &str) -> usize {
    text.encode_utf16().count()
}

fn gap(before: Option<Kind>, next: Kind) -> &'static str {
    match (before, next) {
        (None, _) => "",
        (Some(Kind::Line), Kind::Line) => "\n",
        _ => "\n\n",
    }
}

impl Page {
    pub fn new(format: Format, split: Option<usize>) -> Self {
        let room = split.unwrap_or(usize::MAX).saturating_sub(1);
        Self { format, room, pending: Vec::new(), written: String::new(), used: 0, last: None }
    }

    pub fn title(&mut self, text: &str) {
        self.add(Kind::Heading, text, &Format::title);
    }

    pub fn heading(&mut self, text: &str) {
        self.allow_cut();
        self.add(Kind::Heading, text, &Format::heading);
    }

    pub fn strong(&mut self, text: &str) {
        self.add(Kind::Block, text, &Format::strong);
    }

    pub fn item(&mut self, text: &str) {
        self.add(Kind::Line, text, &Format::item);
    }

    pub fn post(&mut self, byline: &str, text: &str) {
        self.add(Kind::Block, text, &|format, text| format.post(byline, text));
    }

    pub fn rolls(&mut self, rolls: &[&str]) {
        if !rolls.is_empty() {
            self.add(Kind::Line, &rolls.join("\n"), &Format::rolls);
        }
    }

    /// Text that is too long for any part is halved before it is marked up, so no tag is cut.
    fn add(&mut self, kind: Kind, text: &str, mark_up: &dyn Fn(Format, &str) -> String) {
        let marked = mark_up(self.format, text);
        match (length(&marked) > self.room).then(|| halves(text)).flatten() {
            Some(halves) => halves.into_iter().for_each(|half| self.add(kind, half, mark_up)),
            None => self.pending.push(Piece { kind, text: marked }),
        }
    }

    /// A part may end here, unless that would leave a heading behind.
    pub fn allow_cut(&mut self) {
        if self.pending.last().is_some_and(|piece| piece.kind != Kind::Heading) {
            self.write_pending();
        }
    }

    fn write_pending(&mut self) {
        let pending = std::mem::take(&mut self.pending);
        let together: usize = pending.iter().map(|piece| length(&piece.text) + 2).sum();
        for (index, Piece { kind, text }) in pending.into_iter().enumerate() {
            let own = gap(self.last, kind).len() + length(&text);
            let needed = if index == 0 { together } else { own };
            if self.last.is_some() && self.used + needed > self.room {
                self.written += BETWEEN_PARTS;
                (self.used, self.last) = (0, None);
            }
            let gap = gap(self.last.replace(kind), kind);
            self.written.extend([gap, &text]);
            self.used += gap.len() + length(&text);
        }
    }

    pub fn take(&mut self) -> String {
        std::mem::take(&mut self.written)
    }

    pub fn finish(mut self) -> String {
        self.write_pending();
        self.written + "\n"
    }
}

/// Cuts near the middle: at a line's end if one is near, or else a sentence's or a word's.
fn halves(text: &str) -> Option<[&str; 2]> {
    let middle = text.len() / 2;
    let near = |mark: &&str| {
        let ends = text.match_indices(*mark).map(|(at, _)| at + mark.len());
        ends.filter(|at| at.abs_diff(middle) < middle / 2).min_by_key(|at| at.abs_diff(middle))
    };
    let anywhere =
        || text.char_indices().skip(1).map(|(at, _)| at).min_by_key(|at| at.abs_diff(middle));
    let (front, back) = text.split_at(["\n", ". ", " "].iter().find_map(near).or_else(anywhere)?);
    Some([front.trim_end(), back.trim_start()])
}
