//! Which plots an experiment gets, and what is on them.

use indexmap::{IndexMap, IndexSet};

use super::chart::{Chart, Series, X};
use super::plan::Plan;
use super::results::{self, Row};
use super::statistics::{interval, mean, median};

/// Past this many lines, the values of the other keys are pooled.
const MOST_LINES: usize = 8;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Measure {
    Time,
    Gap,
    Answer,
    Metric(usize),
}

impl Measure {
    fn name(self, plan: &Plan) -> &str {
        match self {
            Self::Time => "time",
            Self::Gap => "gap",
            Self::Answer => "answer",
            Self::Metric(place) => plan.metrics.keys().nth(place).map_or("", String::as_str),
        }
    }

    /// What a row gives a plot. What all back ends have in common is taken from the first alone.
    fn of(self, plan: &Plan, row: &Row) -> Option<f64> {
        let (is_first, has_others) =
            (row.solver.name() == plan.solvers[0].name(), plan.solvers.iter().any(|solver| !solver.is_exact()));
        match self {
            Self::Time => row.record.effort(),
            // The gap of a back end is 0, which is worth a line only if there is no other.
            Self::Gap => row.gap.filter(|_| !has_others || !row.solver.is_exact()).map(|gap| gap.absolute as f64),
            Self::Answer if row.solver.is_exact() => results::number(row.optimum.as_ref().filter(|_| is_first)?),
            Self::Answer => row.number(),
            Self::Metric(place) => results::number(row.metrics[place].as_ref().filter(|_| is_first)?),
        }
    }

    /// What a row's line is called, before any settings.
    fn source<'a>(self, plan: &Plan, row: &Row<'a>) -> Option<&'a str> {
        match self {
            Self::Answer if row.solver.is_exact() => {
                plan.solvers.iter().any(|solver| !solver.is_exact()).then_some("optimum")
            }
            Self::Metric(_) => None,
            Self::Time | Self::Gap | Self::Answer => Some(row.solver.name()),
        }
    }
}

/// Each measure against each varied key, or with none against the size; time against the size; and the cactus. Each
/// with its file name.
pub(super) fn all(plan: &Plan, rows: &[Row]) -> Vec<(String, Chart)> {
    let mut charts = vec![("cactus.svg".to_owned(), cactus(plan, rows))];
    for measure in
        [Measure::Time, Measure::Gap, Measure::Answer].into_iter().chain((0..plan.metrics.len()).map(Measure::Metric))
    {
        let name = measure.name(plan);
        charts.extend(
            (plan.keys.is_empty() || measure == Measure::Time)
                .then(|| (format!("{name}.svg"), chart(plan, rows, measure, None))),
        );
        for (place, key) in plan.keys.iter().enumerate() {
            let key = key.replace(|c: char| !c.is_alphanumeric() && c != '_', "-");
            charts.push((format!("{name}-{key}.svg"), chart(plan, rows, measure, Some(place))));
        }
    }
    charts
}

/// For each solver, the time within which it solved so many boards.
fn cactus(plan: &Plan, rows: &[Row]) -> Chart {
    let series = |name: &str| {
        let solved =
            rows.iter().filter(|row| row.solver.name() == name && row.gap.is_some_and(|gap| gap.absolute == 0));
        let mut times: Vec<f64> = solved.filter_map(|row| row.record.time).collect();
        times.sort_by(f64::total_cmp);
        Series {
            name: name.into(),
            line: times.into_iter().zip(1..).map(|(time, count)| (f64::from(count), time)).collect(),
            ..Series::default()
        }
    };
    Chart {
        title: "Boards solved within a time".into(),
        x: X::Numbers,
        x_title: "boards with a right answer".into(),
        y_title: "seconds for each".into(),
        logarithmic: true,
        time_limit: time_limit(plan, rows),
        series: plan.solvers.iter().map(|solver| series(solver.name())).collect(),
    }
}

/// The time limit, if a run reached it.
fn time_limit(plan: &Plan, rows: &[Row]) -> Option<f64> {
    rows.iter()
        .any(|row| row.record.answer.is_none() && row.record.effort().is_some())
        .then_some(plan.time_limit.as_secs_f64())
}

/// A measure against a varied key, or without one against the size of the board.
fn chart(plan: &Plan, rows: &[Row], measure: Measure, key: Option<usize>) -> Chart {
    let values = |key: usize| plan.settings.iter().map(|setting| &setting.values[key]).collect::<IndexSet<_>>();
    let number = |value: &str| value.parse::<f64>().ok().filter(|number| number.is_finite());
    let words = key.map(values).filter(|values| values.iter().any(|value| number(value).is_none()));
    let x = |row: &Row| match (key, &words) {
        (None, _) => row.record.cells().map(|cells| cells as f64),
        (Some(key), None) => number(&row.case.setting.values[key]),
        (Some(key), Some(words)) => words.get_index_of(&row.case.setting.values[key]).map(|place| place as f64),
    };
    let group = |others: &[usize]| {
        let mut lines: IndexMap<String, Vec<(f64, f64)>> = IndexMap::new();
        for (row, point) in rows.iter().filter_map(|row| Some((row, x(row).zip(measure.of(plan, row))?))) {
            let rest = others.iter().map(|&other| format!("{} = {}", plan.keys[other], row.case.setting.values[other]));
            let name = Vec::from_iter(measure.source(plan, row).map(String::from).into_iter().chain(rest)).join(", ");
            lines.entry(name).or_default().push(point);
        }
        lines
    };
    let others: Vec<usize> = (0..plan.keys.len()).filter(|&other| key.is_some_and(|key| key != other)).collect();
    // A mean over settings that differ answers no question, so the answer keeps a line for each value of one more key.
    let has_band = matches!(measure, Measure::Answer | Measure::Metric(_));
    let fewer = || group(&others[..others.len().min(has_band.into())]);
    let lines = Some(group(&others)).filter(|lines| lines.len() <= MOST_LINES).unwrap_or_else(fewer);
    let are_truths = lines.values().flatten().all(|point| point.1 == 0.0 || point.1 == 1.0);
    let x_title = key.map_or("cells on the board", |key| &plan.keys[key]).to_owned();
    let (subject, y_title, middle): (_, _, fn(&[f64]) -> _) = match measure {
        Measure::Time => ("Time", "seconds (line: median)".into(), median),
        Measure::Gap => ("Gap to the optimum", "gap (line: mean)".into(), mean),
        Measure::Answer => ("The answer", "mean answer, with a 95% interval".into(), mean),
        Measure::Metric(_) => (measure.name(plan), format!("mean {}, with a 95% interval", measure.name(plan)), mean),
    };
    let series = |(name, mut points): (String, Vec<(f64, f64)>)| {
        points.sort_by(|a, b| a.0.total_cmp(&b.0));
        let columns = || {
            points.chunk_by(|a, b| a.0 == b.0).map(|same| (same[0].0, Vec::from_iter(same.iter().map(|point| point.1))))
        };
        let line = columns().filter_map(|(x, values)| Some((x, middle(&values)?))).collect();
        let band = columns()
            .filter(|_| has_band)
            .filter_map(|(x, values)| Some((x, interval(&values, are_truths)?)))
            .collect();
        Series { name, line, band, points: if has_band { Vec::new() } else { points } }
    };
    Chart {
        title: format!("{subject} against {x_title}"),
        x: words.map_or(X::Numbers, |words| X::Words(words.into_iter().cloned().collect())),
        x_title,
        y_title,
        logarithmic: measure == Measure::Time,
        time_limit: time_limit(plan, rows).filter(|_| measure == Measure::Time),
        series: lines.into_iter().map(series).collect(),
    }
}
