//! The Dice page: one roll's proof, and how all the dice fell.

use rollbook_protocol::Refusal;
use rollbook_protocol::record::Record;
use rollbook_protocol::rolls::{Luck, NOTATION, RollProof, Rolls};
use rollbook_protocol::table::State;

use super::paint::{ACCENT, BOLD, DIM, PLAIN, Row, labelled, paragraph, piece, wrap};
use crate::ui::dice;

/// The cells that a bar's label and numbers take, and the most that it has itself.
const BESIDE_BAR: usize = 22;
const BAR: usize = 30;

#[derive(Default)]
pub(super) struct Dice {
    rolls: Rolls,
    luck: Option<Luck>,
    /// How many entries they are from.
    read: usize,
    /// Without one, it is the latest.
    chosen: Option<usize>,
}

impl Dice {
    pub fn read(&mut self, state: &State, records: &[Record]) {
        if std::mem::replace(&mut self.read, records.len()) != records.len() {
            self.rolls = Rolls::of(state, records);
            self.luck = self.rolls.luck(state);
            self.chosen.take_if(|chosen| *chosen > self.rolls.count());
        }
    }

    pub fn choose(&mut self, number: Option<usize>) -> Result<(), Refusal> {
        number.map(|number| self.rolls.proof(number)).transpose()?;
        self.chosen = number;
        Ok(())
    }

    fn shown(&self) -> usize {
        self.chosen.unwrap_or(self.rolls.latest().max(1))
    }

    pub fn step(&mut self, by: isize) {
        self.choose(Some(self.shown().saturating_add_signed(by))).ok();
    }

    pub fn title(&self) -> String {
        match self.rolls.count() {
            0 => "Dice".into(),
            count => format!("Roll {} of {count} (↑↓ for another)", self.shown()),
        }
    }

    pub fn rows(&self, width: usize) -> Vec<Row> {
        let Ok(proof) = self.rolls.proof(self.shown()) else { return Vec::new() };
        let mut rows = proof_rows(&proof, width);
        if let Some(luck) = &self.luck {
            rows.push(Row::default());
            rows.extend(self.chart(width));
            rows.extend(paragraph(dice::AVERAGES, DIM, width));
            rows.extend(luck.players.iter().flat_map(|one| {
                let name = piece(format!("{}  ", one.name), BOLD);
                wrap([name, piece(one.in_words(), PLAIN)], "  ", width)
            }));
        }
        rows
    }

    pub fn chart(&self, width: usize) -> Vec<Row> {
        let Some(luck) = &self.luck else { return Vec::new() };
        let bars = dice::chart(luck, width.saturating_sub(BESIDE_BAR).min(BAR));
        let bars = bars.into_iter().map(|bar| piece(bar, ACCENT).into());
        paragraph(dice::chart_title(luck), BOLD, width).into_iter().chain(bars).collect()
    }
}

fn proof_rows(proof: &RollProof, width: usize) -> Vec<Row> {
    let part =
        |label: &str, text: &str| wrap([piece(label, BOLD), piece(text, PLAIN)], "  ", width);
    let mut rows = paragraph(dice::proof_title(proof), ACCENT.bold(), width);
    rows.extend(part("Where it came from: ", &proof.came_from));
    rows.extend(part("Who could have known it: ", &proof.known_to));
    if let Some(column) = proof.steps.iter().map(|step| step.name.len()).max() {
        rows.extend(part("Check it by hand:", ""));
        rows.extend(proof.steps.iter().flat_map(dice::step_rows).flat_map(|[name, text]| {
            let style = if name.is_empty() { DIM } else { PLAIN };
            labelled(piece(name, ACCENT), column, piece(text, style), width)
        }));
        rows.extend(paragraph(NOTATION, DIM, width));
    }
    rows
}
