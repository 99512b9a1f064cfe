//! A line for each setting and solver: as the table that an experiment prints, and as `summary.csv`.

use std::collections::BTreeMap;

use gridproof_models::error::{Result, counted};
use unicode_width::UnicodeWidthStr;

use super::plan::Plan;
use super::record::End;
use super::results::{Row, number};
use super::statistics::{interval, mean, median};
use super::table::{self, decimal, one_line, or_blank};

const HEADER: [&str; 7] = ["solver", "answered", "optimal", "mean gap", "worst gap", "median time", "mean answer"];
const COLUMNS: [&str; 8] =
    ["solver", "runs", "answered", "optimal", "impossible", "mean_gap", "worst_gap", "median_seconds"];

/// The labels and the runs of each line.
fn groups<'r>(plan: &'r Plan, rows: &'r [Row]) -> impl Iterator<Item = (Vec<String>, Vec<&'r Row<'r>>)> {
    rows.chunk_by(|a, b| std::ptr::eq(a.case.setting, b.case.setting)).flat_map(|rows| {
        plan.solvers.iter().map(|solver| {
            let labels = rows[0].case.setting.values.iter().cloned().chain([solver.name().to_owned()]);
            (labels.collect(), rows.iter().filter(|row| row.solver.name() == solver.name()).collect())
        })
    })
}

pub(super) fn csv(plan: &Plan, rows: &[Row]) -> Result<Vec<u8>> {
    // The answer is measure 0, and the metrics follow.
    let value = |row: &Row, measure: usize| {
        measure.checked_sub(1).map_or(row.number(), |metric| number(row.metrics[metric].as_ref()?))
    };
    let are_truths =
        |measure| rows.iter().filter_map(|row| value(row, measure)).all(|value| value == 0.0 || value == 1.0);
    let are_truths: Vec<bool> = (0..=plan.metrics.len()).map(are_truths).collect();
    let names = ["answer"].into_iter().chain(plan.metrics.keys().map(String::as_str));
    let fixed = COLUMNS
        .map(String::from)
        .into_iter()
        .chain(names.flat_map(|name| ["mean", "low", "high"].map(|end| format!("{name}_{end}"))));
    let fixed: Vec<String> = fixed.collect();
    let header = plan
        .keys
        .iter()
        .map(|key| if fixed.contains(key) { format!("set_{key}") } else { key.clone() })
        .chain(fixed.clone());
    let line = |(mut line, runs): (Vec<String>, Vec<&Row>)| {
        let own = Figures::of(&runs);
        line.extend([runs.len(), own.answered, own.optimal, own.impossible].map(|count| count.to_string()));
        line.extend([decimal(own.mean_gap), or_blank(own.worst_gap), decimal(own.time)]);
        for (measure, &are_truths) in are_truths.iter().enumerate() {
            let values: Vec<f64> = runs.iter().filter_map(|run| value(run, measure)).collect();
            let ends = interval(&values, are_truths);
            line.extend([mean(&values), ends.map(|ends| ends[0]), ends.map(|ends| ends[1])].map(decimal));
        }
        line
    };
    table::lines([header.collect()].into_iter().chain(groups(plan, rows).map(line)))
}

pub(super) fn text(plan: &Plan, rows: &[Row]) -> String {
    let mut lines = vec![plan.keys.iter().cloned().chain(HEADER.map(String::from)).collect::<Vec<_>>()];
    lines.extend(
        groups(plan, rows)
            .map(|(labels, runs)| labels.iter().map(|label| one_line(label)).chain(figures(&runs)).collect()),
    );
    let widest = |column: usize| lines.iter().map(|line| line[column].width()).max().unwrap_or(0);
    let widths: Vec<usize> = (0..lines[0].len()).map(widest).collect();
    let pad = |(field, width): (&String, &usize)| " ".repeat(width - field.width()) + field;
    let line = |line: &Vec<String>| line.iter().zip(&widths).map(pad).collect::<Vec<_>>().join("  ") + "\n";
    lines.iter().map(line).collect::<String>() + &failures(rows) + &blanks(plan, rows)
}

struct Figures {
    answered: usize,
    optimal: usize,
    impossible: usize,
    mean_gap: Option<f64>,
    worst_gap: Option<u128>,
    time: Option<f64>,
}

impl Figures {
    fn of(runs: &[&Row]) -> Self {
        let gaps = || runs.iter().filter_map(|run| run.gap).map(|gap| gap.absolute);
        Self {
            answered: runs.iter().filter(|run| run.record.answer.is_some()).count(),
            optimal: gaps().filter(|&gap| gap == 0).count(),
            impossible: runs.iter().filter(|run| run.record.status == End::Impossible).count(),
            mean_gap: mean(&Vec::from_iter(gaps().map(|gap| gap as f64))),
            worst_gap: gaps().max(),
            time: median(&Vec::from_iter(runs.iter().filter_map(|run| run.record.effort()))),
        }
    }
}

fn figures(runs: &[&Row]) -> [String; 6] {
    let (own, short) =
        (Figures::of(runs), |value: Option<f64>| value.map_or("-".into(), |value| format!("{value:.2}")));
    let time = |time: f64| if time < 1.0 { format!("{:.2} ms", time * 1e3) } else { format!("{time:.2} s") };
    [
        format!("{}/{}", own.answered, runs.len()),
        own.optimal.to_string(),
        short(own.mean_gap),
        own.worst_gap.map_or("-".into(), |gap| gap.to_string()),
        own.time.map_or("-".into(), time),
        short(mean(&Vec::from_iter(runs.iter().filter_map(|run| run.number())))),
    ]
}

/// A line for each metric that is no number on some board.
fn blanks(plan: &Plan, rows: &[Row]) -> String {
    let line = |(place, name): (usize, &String)| {
        let boards = rows.chunk_by(|a, b| a.case.number == b.case.number);
        let blank = boards.filter(|rows| rows[0].metrics[place].as_deref().and_then(number).is_none()).count();
        (blank > 0).then(|| format!("{name}: no number on {}\n", counted(blank, "board")))
    };
    plan.metrics.keys().enumerate().filter_map(line).collect()
}

/// A line for each way in which a solver gave no answer that can be scored, with the first reason.
fn failures(rows: &[Row]) -> String {
    let mut failures = BTreeMap::new();
    for Row { solver, record, .. } in
        rows.iter().filter(|row| row.record.answer.is_none() || row.record.status == End::Impossible)
    {
        failures.entry((solver.name(), record.status)).or_insert((0, &record.note)).0 += 1;
    }
    let lines = failures.into_iter().map(|((solver, status), (count, note))| {
        one_line(&format!("{solver}: {} in {}; the first: {note}", status.name(), counted(count, "run"))) + "\n"
    });
    lines.collect()
}
