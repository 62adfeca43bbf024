//! A host's weighted table of damage.

use crate::text;

const MOST_ROWS: usize = 40;
const MOST_DAMAGE: u32 = 1000;
const MOST_WEIGHT: u32 = 10_000;

const BETWEEN_ROWS: [char; 6] = [',', ';', '\n', '，', '；', '、'];
const BEFORE_WEIGHT: [char; 7] = [':', '：', '=', 'x', 'X', '×', '*'];

#[derive(Clone, Debug, PartialEq)]
pub(super) struct AttackTable(Vec<Row>);

#[derive(Clone, Copy, Debug, PartialEq)]
struct Row {
    damage: u32,
    weight: u32,
}

/// The recorded form of a table as somebody typed it.
pub(super) fn tidy(typed: &str) -> Result<String, String> {
    let rows = AttackTable::read(typed)?.0.into_iter();
    Ok(rows.map(|row| format!("{}:{}", row.damage, row.weight)).collect::<Vec<_>>().join(","))
}

impl AttackTable {
    pub fn read(typed: &str) -> Result<Self, String> {
        let pieces: Vec<&str> = typed.trim().split(BETWEEN_ROWS).collect();
        let mut rows = Vec::new();
        for piece in &pieces {
            let words: Vec<&str> = piece.split_whitespace().collect();
            match words[..] {
                // Two columns, as pasted from a spreadsheet.
                [damage, weight] if pieces.len() > 1 && !piece.contains(BEFORE_WEIGHT) => {
                    rows.push(Row::read(damage, weight)?);
                }
                _ => rows.extend(Row::read_all(piece)?),
            }
        }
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
    /// Rows with only spaces between them. One with no weight has a weight of 1.
    fn read_all(piece: &str) -> Result<Vec<Self>, String> {
        let joined = piece.split(BEFORE_WEIGHT).map(str::trim).collect::<Vec<_>>().join(":");
        let row = |word: &str| {
            let (damage, weight) = word.split_once(':').unwrap_or((word, "1"));
            Self::read(damage, weight)
        };
        joined.replace(" %", "%").split_whitespace().map(row).collect()
    }

    fn read(damage: &str, weight: &str) -> Result<Self, String> {
        let damage = if text::fold(damage) == "miss" { "0" } else { damage };
        Ok(Self {
            damage: number(damage, "damage", 0, MOST_DAMAGE)?,
            weight: number(weight.trim_end_matches('%'), "weight", 1, MOST_WEIGHT)?,
        })
    }
}

fn number(typed: &str, what: &str, least: u32, most: u32) -> Result<u32, String> {
    let number = text::fold(typed).parse().ok().filter(|n| (least..=most).contains(n));
    number.ok_or_else(|| match typed {
        "" => format!("A row lacks its {what}."),
        _ => format!(
            "The {what} {} is not a whole number from {least} to {most}.",
            text::quote(typed)
        ),
    })
}
