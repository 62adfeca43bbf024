mod battles;
mod bookkeeping;
mod phrases;
mod questions;
mod secrets;
mod standing;
mod themes;

use super::Freeform;
use crate::testing::{Rig, conformance};

type Table = Rig<Freeform>;

fn table(players: &str, options: &str) -> Table {
    let mut table = Table::new(players, options);
    table.start();
    table
}

fn secrets(table: &Table, who: &str) -> Vec<String> {
    table.secrets(who).iter().map(|fact| format!("{}: {}", fact.label, fact.value)).collect()
}

fn tags(table: &Table, who: &str) -> Vec<String> {
    table.card(who).tags.into_iter().map(|tag| tag.text).collect()
}

#[test]
fn it_passes_the_conformance_suite() {
    conformance::<Freeform>();
}
