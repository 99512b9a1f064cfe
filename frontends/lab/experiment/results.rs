//! The records side by side: each board's optimum, each run's gap, and where exact back ends disagree.

use gridproof_models::error::quoted;
use gridproof_models::rules::query::Print;

use super::folder::Folder;
use super::plan::{Case, Plan, Solver};
use super::record::{End, Record};

pub(super) struct Results<'a> {
    /// In the order of the plan.
    pub rows: Vec<Row<'a>>,
    /// Each with who said what.
    pub disputes: Vec<(Case<'a>, String)>,
}

/// A run, and how it compares.
pub(super) struct Row<'a> {
    pub case: Case<'a>,
    pub solver: &'a Solver,
    pub record: Record,
    /// The answer of the back ends, if any answered and none dissents.
    pub optimum: Option<String>,
    pub gap: Option<Gap>,
}

/// How far an answer is from the optimum.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Gap {
    pub absolute: u128,
    /// As a share of the optimum; there is none for missing an optimum of 0.
    pub relative: Option<f64>,
}

impl Gap {
    const NONE: Self = Self { absolute: 0, relative: Some(0.0) };

    /// Over several numbers, the differences add up. Answers that differ in anything but numbers have no gap.
    fn between(answer: &str, optimum: &str) -> Option<Self> {
        if answer.split_whitespace().count() != optimum.split_whitespace().count() {
            return None;
        }
        let (mut absolute, mut whole) = (0u128, 0.0);
        for (given, best) in answer.split_whitespace().zip(optimum.split_whitespace()) {
            match (given.parse::<i128>(), best.parse::<i128>()) {
                (Ok(given), Ok(best)) => {
                    absolute = absolute.checked_add(given.abs_diff(best))?;
                    whole += best.unsigned_abs() as f64;
                }
                _ if given == best => {}
                _ => return None,
            }
        }
        let relative = (whole > 0.0).then(|| absolute as f64 / whole);
        Some(if absolute == 0 { Self::NONE } else { Self { absolute, relative } })
    }
}

impl<'a> Results<'a> {
    pub fn gather(plan: &'a Plan, folder: &Folder) -> Self {
        let mut results = Self { rows: Vec::new(), disputes: Vec::new() };
        for case in plan.cases() {
            let run = |(place, solver)| Some((solver, folder.record(case, place)?));
            let runs: Vec<(&Solver, Record)> = plan.solvers.iter().enumerate().filter_map(run).collect();
            let dispute = dispute(&runs);
            let mut exact = runs.iter().filter(|run| run.0.is_exact() && dispute.is_none());
            let optimum = exact.find_map(|run| run.1.answer.clone());
            let settings = case.setting.overrides.iter().map(|setting| format!("; with {setting}"));
            results.disputes.extend(dispute.map(|verdicts| (case, verdicts + &settings.collect::<String>())));
            for (solver, record) in runs {
                let gap = record.answer.as_ref().zip(optimum.as_ref()).and_then(|(answer, optimum)| {
                    match record.is_right.or(solver.is_exact().then_some(true)) {
                        Some(true) => Some(Gap::NONE),
                        Some(false) => {
                            Gap::between(&head(case, answer), &head(case, optimum)).filter(|gap| gap.absolute > 0)
                        }
                        None => Gap::between(answer, optimum),
                    }
                });
                results.rows.push(Row { case, solver, record, optimum: optimum.clone(), gap });
            }
        }
        results
    }
}

/// The words of an answer that come before it shows a solution.
fn head(case: Case, answer: &str) -> String {
    let pieces = case.setting.puzzle.rules.answer.iter().take_while(|piece| !piece.draws_a_solution());
    let form: String = pieces.map(|piece| if let Print::Text(text) = piece { text } else { "0" }).collect();
    Vec::from_iter(answer.split_whitespace().take(form.split_whitespace().count())).join(" ")
}

/// Who said what, if two back ends reached different verdicts or the referee rejected one.
fn dispute(runs: &[(&Solver, Record)]) -> Option<String> {
    let verdicts: Vec<&String> = runs.iter().filter_map(|run| run.1.verdict.as_ref()).collect();
    let say = |(solver, record): &(&Solver, Record)| match (&record.verdict, record.status) {
        (_, End::Rejected) => Some(format!("the referee rejects {}: {}", solver.name(), record.note)),
        (verdict, _) => Some(format!("{} says {}", solver.name(), quoted(verdict.as_ref()?))),
    };
    (verdicts.windows(2).any(|pair| pair[0] != pair[1]) || runs.iter().any(|run| run.1.status == End::Rejected))
        .then(|| runs.iter().filter_map(say).collect::<Vec<_>>().join(", "))
}

pub(super) fn mean(values: &[f64]) -> Option<f64> {
    (!values.is_empty()).then(|| values.iter().sum::<f64>() / values.len() as f64)
}

pub(super) fn median(values: &[f64]) -> Option<f64> {
    let mut sorted = values.to_vec();
    sorted.sort_by(f64::total_cmp);
    Some(sorted.get(sorted.len() / 2)?.midpoint(sorted[(sorted.len() - 1) / 2]))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_gap_is_between_numbers() {
        assert_eq!(Gap::between("12", "8"), Some(Gap { absolute: 4, relative: Some(0.5) }));
        assert_eq!(Gap::between("5\n-1", "6 -2"), Some(Gap { absolute: 2, relative: Some(0.25) }));
        assert_eq!(Gap::between("3", "0"), Some(Gap { absolute: 3, relative: None }));
        assert_eq!(Gap::between("no solution", "no  solution"), Some(Gap::NONE));
        assert_eq!([Gap::between("NO", "7"), Gap::between("", "7")], [None, None]);
    }

    #[test]
    fn a_median_is_the_middle() {
        assert_eq!([median(&[]), median(&[9.0, 1.0, 2.0]), median(&[4.0, 1.0])], [None, Some(2.0), Some(2.5)]);
    }
}
