//! The records side by side: each board's optimum, each run's gap, and where exact back ends disagree.

use gridproof_models::error::quoted;

use super::folder::Folder;
use super::gap::{self, Gap};
use super::plan::{Case, Entrant, Plan};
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
    pub solver: &'a Entrant,
    pub record: Record,
    /// The answer of the back ends, if any answered and none dissents.
    pub optimum: Option<String>,
    pub gap: Option<Gap>,
    /// The value of each metric on its board.
    pub metrics: Vec<Option<String>>,
}

/// An answer or a metric as a number: its first, or 1 for yes and 0 for no.
pub(super) fn number(text: &str) -> Option<f64> {
    match text.split_whitespace().next()?.to_lowercase().as_str() {
        "yes" | "true" => Some(1.0),
        "no" | "false" if text.split_whitespace().count() == 1 => Some(0.0),
        word => word.parse().ok().filter(|number: &f64| number.is_finite()),
    }
}

impl Row<'_> {
    /// The answer as a number, unless it cannot be right.
    pub fn number(&self) -> Option<f64> {
        number(self.record.answer.as_ref().filter(|_| self.record.status != End::Impossible)?)
    }
}

impl<'a> Results<'a> {
    pub fn gather(plan: &'a Plan, folder: &Folder) -> Self {
        let mut results = Self { rows: Vec::new(), disputes: Vec::new() };
        for case in plan.cases() {
            let run = |(place, solver)| Some((solver, folder.record(case, place)?));
            let runs: Vec<(&Entrant, Record)> = plan.solvers.iter().enumerate().filter_map(run).collect();
            let dispute = dispute(&runs);
            let mut exact = runs.iter().filter(|run| run.0.is_exact() && dispute.is_none());
            let optimum = exact.find_map(|run| run.1.answer.clone());
            let settings = case.setting.overrides.iter().map(|setting| format!("; with {setting}"));
            results.disputes.extend(dispute.map(|verdicts| (case, verdicts + &settings.collect::<String>())));
            let metric = |place| folder.record(case, plan.solvers.len() + place).and_then(|record| record.answer);
            let metrics: Vec<_> =
                (0..plan.metrics.len()).map(|place| metric(place).filter(|value| !value.is_empty())).collect();
            for (solver, mut record) in runs {
                let gap = optimum.as_ref().and_then(|optimum| compare(case, solver, &mut record, optimum));
                results.rows.push(Row {
                    case,
                    solver,
                    record,
                    optimum: optimum.clone(),
                    gap,
                    metrics: metrics.clone(),
                });
            }
        }
        results
    }
}

/// The gap of a run's answer. One that beats the optimum has none, and its record is marked.
fn compare(case: Case, solver: &Entrant, record: &mut Record, optimum: &str) -> Option<Gap> {
    let (rules, answer) = (&case.setting.puzzle.rules, record.answer.as_ref()?);
    match record.is_right.or(solver.is_exact().then_some(true)) {
        Some(true) => Some(Gap::NONE),
        _ if gap::is_impossible(rules, answer, optimum) => {
            (record.status, record.note) = (End::Impossible, "the answer is better than the optimum".into());
            None
        }
        Some(false) => Gap::between(answer, optimum, gap::leanings(rules).len()).filter(|gap| gap.absolute > 0),
        None => Gap::between(answer, optimum, usize::MAX),
    }
}

/// Who said what, if two back ends reached different verdicts or the referee rejected one.
fn dispute(runs: &[(&Entrant, Record)]) -> Option<String> {
    let verdicts: Vec<&String> = runs.iter().filter_map(|run| run.1.verdict.as_ref()).collect();
    let say = |(solver, record): &(&Entrant, Record)| match (&record.verdict, record.status) {
        (_, End::Rejected) => Some(format!("the referee rejects {}: {}", solver.name(), record.note)),
        (verdict, _) => Some(format!("{} says {}", solver.name(), quoted(verdict.as_ref()?))),
    };
    (verdicts.windows(2).any(|pair| pair[0] != pair[1])
        || runs.iter().any(|run| run.0.is_exact() && run.1.status == End::Rejected))
    .then(|| runs.iter().filter_map(say).collect::<Vec<_>>().join(", "))
}
