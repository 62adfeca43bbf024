//! A host's weighted table of damage.

use crate::text;

const MOST_ROWS: usize = 40;
const MOST_DAMAGE: u32 = 1000;
const MOST_WEIGHT: u32 = 10_000;

const BETWEEN_CELLS: [char; 5] = [',', ';', '、', '|', ' '];
const BEFORE_WEIGHT: [char; 5] = [':', '=', 'x', '×', '*'];

#[derive(Clone, Debug, PartialEq)]
pub struct AttackTable(Vec<Row>);

#[derive(Clone, Copy, Debug, PartialEq)]
struct Row {
    damage: u32,
    weight: u32,
}

/// The recorded form of a table as somebody typed it.
pub fn tidy(typed: &str) -> Result<String, String> {
    let rows = AttackTable::read(typed)?.0.into_iter();
    Ok(rows.map(|row| format!("{}:{}", row.damage, row.weight)).collect::<Vec<_>>().join(","))
}

impl AttackTable {
    pub fn read(typed: &str) -> Result<Self, String> {
        let mut lines: Vec<String> = text::rows(typed).iter().map(|line| tidy_line(line)).collect();
        let is_heading = |line: &str| ["damage", "dmg"].iter().any(|word| line.contains(word));
        if lines.len() > 1 && is_heading(&lines[0]) && !lines[0].contains(char::is_numeric) {
            lines.remove(0);
        }
        let rows = match lines.as_slice() {
            [line] => Row::read_line(line)?,
            lines => Row::read_pieces(&lines.iter().map(String::as_str).collect::<Vec<_>>())?,
        };
        if !(1..=MOST_ROWS).contains(&rows.len()) {
            return Err(format!("It needs from 1 to {MOST_ROWS} rows, and has {}.", rows.len()));
        }
        Ok(Self(rows))
    }

    /// The sides of the die that is rolled on it.
    pub fn sides(&self) -> u32 {
        self.0.iter().map(|row| row.weight).sum()
    }

    /// Each row takes as many faces as its weight, in order from 1.
    pub fn damage(&self, roll: u32) -> u32 {
        let mut last_face = 0;
        let row = self.0.iter().find(|row| {
            last_face += row.weight;
            roll <= last_face
        });
        row.map_or(0, |row| row.damage)
    }

    pub fn mean(&self) -> f64 {
        let total: u32 = self.0.iter().map(|row| row.damage * row.weight).sum();
        f64::from(total) / f64::from(self.sides())
    }
}

impl Row {
    fn read_line(line: &str) -> Result<Vec<Self>, String> {
        let parts =
            |at: &[char]| Vec::from_iter(line.split(at).filter(|part| !cells(part).is_empty()));
        let are_pairs = |pieces: &Vec<&str>| {
            pieces.len() > 1 && pieces.iter().all(|piece| cells(piece).len() == 2)
        };
        let separators: [&[char]; 3] = [&[';', '|'], &[',', '、'], &[' ']];
        if let Some(pieces) = separators.into_iter().map(parts).find(are_pairs) {
            return Self::read_pieces(&pieces);
        }
        // As in `0 5, 2 3, 6`, which may have lost a weight or be five rows.
        let has_pair = |piece: &&str| !piece.contains(':') && cells(piece).len() > 1;
        let pieces = parts(&[',', ';', '、', '|']);
        if pieces.len() > 1 && pieces.iter().any(has_pair) {
            return Self::read_pieces(&pieces);
        }
        Self::read_all(line)
    }

    /// Each piece is two columns, as from a spreadsheet, or else holds rows written out.
    fn read_pieces(pieces: &[&str]) -> Result<Vec<Self>, String> {
        let mut rows = Vec::new();
        for piece in pieces {
            let words: Vec<&str> = piece.split([' ', ';', '|']).filter(|w| !w.is_empty()).collect();
            match (&cells(piece)[..], &words[..]) {
                _ if piece.contains(':') => rows.extend(Self::read_all(piece)?),
                (&[damage], _) => rows.push(Self::read(damage, "1")?),
                (&[damage, weight], _) | (_, &[damage, weight]) => {
                    rows.push(Self::read(damage, weight)?);
                }
                _ => return Err(format!("The row {} is not two columns.", text::quote(piece))),
            }
        }
        Ok(rows)
    }

    /// A row with no weight has a weight of 1.
    fn read_all(piece: &str) -> Result<Vec<Self>, String> {
        // As in `0:1,500`. The recorded form's `0:1,500:2` is plain.
        let could_be_thousands = piece.split(',').skip(1).any(|after| {
            let digits = after.bytes().take_while(u8::is_ascii_digit).count();
            digits == 3 && (after.starts_with('0') || !after[3..].starts_with(':'))
        });
        if could_be_thousands {
            return Err("Write thousands without a comma, and a space after any other.".into());
        }
        let row = |cell: &str| {
            let (damage, weight) = cell.split_once(':').unwrap_or((cell, "1"));
            Self::read(damage, weight)
        };
        cells(piece).into_iter().map(row).collect()
    }

    fn read(damage: &str, weight: &str) -> Result<Self, String> {
        let damage = if text::value(damage) == "miss" { "0" } else { damage };
        Ok(Self {
            damage: number(damage, "damage", 0, MOST_DAMAGE)?,
            weight: number(weight.trim_end_matches('%'), "weight", 1, MOST_WEIGHT)?,
        })
    }
}

/// In lower case, with a bare colon before each weight.
fn tidy_line(line: &str) -> String {
    let line = text::plain(line).to_lowercase();
    let parts: Vec<&str> = line.split(BEFORE_WEIGHT).map(str::trim).collect();
    parts.join(":").replace(" %", "%")
}

fn cells(piece: &str) -> Vec<&str> {
    piece.split(BETWEEN_CELLS).filter(|cell| !cell.is_empty()).collect()
}

fn number(typed: &str, what: &str, least: u32, most: u32) -> Result<u32, String> {
    let number = text::number(typed).ok().filter(|n| (least..=most).contains(n));
    number.ok_or_else(|| match typed {
        "" => format!("A row lacks its {what}."),
        _ => format!(
            "The {what} {} is not a whole number from {least} to {most}.",
            text::quote(typed)
        ),
    })
}
