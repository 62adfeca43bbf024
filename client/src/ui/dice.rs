//! A table's dice for a player to read: one roll's proof, and how they all fell.

use rollbook_protocol::rolls::{Luck, RollProof, Step};
use rollbook_protocol::text;

const SHORT_VALUE: usize = 20;

/// What the chart's numbers mean.
pub(crate) const AVERAGES: &str = "Each player's average, from 0% for a die's lowest face to 100% \
    for its highest. Fair dice stay within the brackets 19 times in 20.";

pub(crate) fn chart_title(luck: &Luck) -> String {
    format!("The players' {} (┃ = expected)", text::count(luck.rolls, "roll"))
}

/// A row for each fifth of the dice's range, with bars of up to `cells` cells.
pub(crate) fn chart(luck: &Luck, cells: usize) -> Vec<String> {
    let longest = luck.bands.iter().map(|band| band.expected.max(band.rolled.into()));
    let scale = cells as f64 / longest.fold(1.0, f64::max);
    let rows = luck.bands.iter().map(|band| {
        let [filled, mark] =
            [band.rolled.into(), band.expected].map(|n| (n * scale).ceil() as usize);
        let bar: String = (1..=cells)
            .map(|cell| match cell {
                _ if cell == mark.min(cells) => '┃',
                _ if cell <= filled => '█',
                _ => '·',
            })
            .collect();
        format!("{:<7} {bar} {} ({:.1})", band.label, band.rolled, band.expected)
    });
    rows.collect()
}

pub(crate) fn proof_title(RollProof { number, seq, text, .. }: &RollProof) -> String {
    format!("Roll {number}, in entry {seq}: {text}")
}

/// A hash fills a row, so its rule goes below it.
pub(crate) fn step_rows(Step { name, value, rule }: &Step) -> Vec<[String; 2]> {
    match value.len() > SHORT_VALUE {
        true => vec![[name.clone(), value.clone()], [String::new(), format!("({rule})")]],
        false => vec![[name.clone(), format!("{value} ({rule})")]],
    }
}
