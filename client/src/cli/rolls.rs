//! Dice for a player to read: one roll's proof, the list of them, and how they fell.

use rollbook_protocol::audit::{Report, Verdict};
use rollbook_protocol::record::Record;
use rollbook_protocol::rolls::{Luck, NOTATION, RollProof};
use serde_json::{Value, json};

use super::audit::exit_for;
use super::failure::stopped;
use super::{Context, Failure, Outcome, show};
use crate::story::Story;
use crate::ui::dice;

const CHART_CELLS: usize = 30;

pub(super) fn proof(proof: &RollProof) -> Vec<String> {
    let mut lines = vec![
        dice::proof_title(proof),
        format!("\nWhere it came from:\n  {}", proof.came_from),
        format!("\nWho could have known it:\n  {}", proof.known_to),
    ];
    if !proof.steps.is_empty() {
        lines.push("\nCheck it by hand:".into());
        let rows = proof.steps.iter().flat_map(dice::step_rows);
        lines.extend(show::columns("  ", rows.map(Vec::from)));
        lines.push(format!("  {NOTATION}"));
    }
    lines
}

pub(super) fn chart(luck: Option<&Luck>) -> Vec<String> {
    let Some(luck) = luck else { return Vec::new() };
    let bars = dice::chart(luck, CHART_CELLS).into_iter().map(|bar| format!("  {bar}"));
    let players = luck.players.iter().map(|one| vec![one.name.to_string(), one.in_words()]);
    [format!("\n{}:", dice::chart_title(luck))]
        .into_iter()
        .chain(bars)
        .chain([dice::AVERAGES.into()])
        .chain(show::columns("  ", players))
        .collect()
}

/// Prints one roll of an audited record, or without a number lists them all. A record that failed
/// its audit proves nothing.
pub(super) fn print(
    context: &Context,
    records: &[Record],
    report: &Report,
    number: Option<usize>,
) -> Outcome {
    let exit = exit_for(&report.verdict);
    let is_sound =
        !matches!(report.verdict, Verdict::Failed(_)) && records.len() == report.entries as usize;
    let Some(first) = records.first().filter(|_| is_sound) else {
        return context.print(report, [report.headline()]).map(|_| exit);
    };
    let mut story = Story::new(&context.games, first).map_err(|wrong| stopped(&wrong))?;
    records.iter().try_for_each(|record| story.accept(record, None)).map_err(|w| stopped(&w))?;
    let rolls = story.rolls();
    let (more, mut lines) = match number {
        Some(number) => {
            let proved = rolls.proof(number).map_err(|refusal| Failure::usage(refusal.reason))?;
            (json!({ "roll": proved }), proof(&proved))
        }
        None => {
            let luck = rolls.luck(story.state());
            let row = |(number, seq, text)| json!({ "number": number, "seq": seq, "text": text });
            let listed = rolls.list().map(|(number, _, text)| format!("{number:>5}  {text}"));
            let json = json!({ "rolls": rolls.list().map(row).collect::<Value>(), "luck": luck });
            (json, listed.chain(chart(luck.as_ref())).collect())
        }
    };
    lines.push(format!("\n{}", report.headline()));
    context.print(&show::merged(json!(report), more), lines).map(|_| exit)
}
