//! The table that an experiment prints: a line for each setting and solver.

use std::collections::BTreeMap;

use gridproof_models::error::counted;
use unicode_width::UnicodeWidthStr;

use super::plan::Plan;
use super::results::{Row, mean, median};
use super::table::one_line;

const HEADER: [&str; 6] = ["solver", "answered", "optimal", "mean gap", "worst gap", "median time"];

pub(super) fn text(plan: &Plan, rows: &[Row]) -> String {
    let mut lines = vec![plan.keys.iter().cloned().chain(HEADER.map(String::from)).collect::<Vec<_>>()];
    for rows in rows.chunk_by(|a, b| std::ptr::eq(a.case.setting, b.case.setting)) {
        for solver in &plan.solvers {
            let runs: Vec<&Row> = rows.iter().filter(|row| row.solver.name() == solver.name()).collect();
            let labels = rows[0].case.setting.values.iter().map(String::as_str).chain([solver.name()]);
            lines.push(labels.map(one_line).chain(figures(&runs)).collect());
        }
    }
    let widest = |column: usize| lines.iter().map(|line| line[column].width()).max().unwrap_or(0);
    let widths: Vec<usize> = (0..lines[0].len()).map(widest).collect();
    let pad = |(field, width): (&String, &usize)| " ".repeat(width - field.width()) + field;
    let line = |line: &Vec<String>| line.iter().zip(&widths).map(pad).collect::<Vec<_>>().join("  ") + "\n";
    lines.iter().map(line).collect::<String>() + &failures(rows)
}

fn figures(runs: &[&Row]) -> [String; 5] {
    let gaps = || runs.iter().filter_map(|run| run.gap).map(|gap| gap.absolute);
    let times: Vec<f64> = runs.iter().filter_map(|run| run.record.effort()).collect();
    let time = |time: f64| if time < 1.0 { format!("{:.2} ms", time * 1e3) } else { format!("{time:.2} s") };
    [
        format!("{}/{}", runs.iter().filter(|run| run.record.answer.is_some()).count(), runs.len()),
        gaps().filter(|&gap| gap == 0).count().to_string(),
        mean(&gaps().map(|gap| gap as f64).collect::<Vec<_>>()).map_or("-".into(), |gap| format!("{gap:.2}")),
        gaps().max().map_or("-".into(), |gap| gap.to_string()),
        median(&times).map_or("-".into(), time),
    ]
}

/// A line for each way in which a solver gave no answer, with the first reason.
fn failures(rows: &[Row]) -> String {
    let mut failures = BTreeMap::new();
    for Row { solver, record, .. } in rows.iter().filter(|row| row.record.answer.is_none()) {
        failures.entry((solver.name(), record.status)).or_insert((0, &record.note)).0 += 1;
    }
    let lines = failures.into_iter().map(|((solver, status), (count, note))| {
        one_line(&format!("{solver}: {} in {}; the first: {note}", status.name(), counted(count, "run"))) + "\n"
    });
    lines.collect()
}
