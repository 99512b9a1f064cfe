//! Which plots an experiment gets, and what is on them.

use indexmap::{IndexMap, IndexSet};

use super::chart::{Chart, Series, X};
use super::plan::Plan;
use super::results::{Row, mean, median};

/// Past this many lines, the values of the other keys are pooled.
const MOST_LINES: usize = 8;

#[derive(Clone, Copy)]
enum Measure {
    Time,
    Gap,
}

/// Time against size, and time and gap against each varied key; with none, gap against size. Each with its file name.
pub(super) fn all(plan: &Plan, rows: &[Row]) -> Vec<(String, Chart)> {
    let mut charts = vec![("time.svg".to_owned(), chart(plan, rows, Measure::Time, None))];
    if plan.keys.is_empty() {
        charts.push(("gap.svg".into(), chart(plan, rows, Measure::Gap, None)));
    }
    for (place, key) in plan.keys.iter().enumerate() {
        let key = key.replace(|c: char| !c.is_alphanumeric() && c != '_', "-");
        charts.push((format!("time-{key}.svg"), chart(plan, rows, Measure::Time, Some(place))));
        charts.push((format!("gap-{key}.svg"), chart(plan, rows, Measure::Gap, Some(place))));
    }
    charts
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
    // The gap of a back end is 0, which is worth a line only if there is no other.
    let has_programs = plan.solvers.iter().any(|solver| !solver.is_exact());
    let y = |row: &Row| match measure {
        Measure::Time => row.record.effort(),
        Measure::Gap => row.gap.filter(|_| !has_programs || !row.solver.is_exact()).map(|gap| gap.absolute as f64),
    };
    let group = |others: &[usize]| {
        let mut lines: IndexMap<String, Vec<(f64, f64)>> = IndexMap::new();
        for (row, point) in rows.iter().filter_map(|row| Some((row, x(row).zip(y(row))?))) {
            let rest =
                others.iter().map(|&other| format!(", {} = {}", plan.keys[other], row.case.setting.values[other]));
            lines.entry(row.solver.name().to_owned() + &rest.collect::<String>()).or_default().push(point);
        }
        lines
    };
    let others: Vec<usize> = (0..plan.keys.len()).filter(|&other| key.is_some_and(|key| key != other)).collect();
    let lines = Some(group(&others)).filter(|lines| lines.len() <= MOST_LINES).unwrap_or_else(|| group(&[]));

    let x_title = key.map_or("cells on the board", |key| &plan.keys[key]).to_owned();
    let is_time = matches!(measure, Measure::Time);
    let (subject, y_title) =
        if is_time { ("Time", "seconds (line: median)") } else { ("Gap to the optimum", "gap (line: mean)") };
    let middle = if is_time { median } else { mean };
    let series = |(name, mut points): (String, Vec<(f64, f64)>)| {
        points.sort_by(|a, b| a.0.total_cmp(&b.0));
        let centre = |same: &[(f64, f64)]| Some((same[0].0, middle(&same.iter().map(|p| p.1).collect::<Vec<_>>())?));
        Series { name, line: points.chunk_by(|a, b| a.0 == b.0).filter_map(centre).collect(), points }
    };
    let reached = rows.iter().any(|row| row.record.answer.is_none() && row.record.effort().is_some());
    Chart {
        title: format!("{subject} against {x_title}"),
        x: words.map_or(X::Numbers, |words| X::Words(words.into_iter().cloned().collect())),
        x_title,
        y_title,
        logarithmic: is_time,
        time_limit: (is_time && reached).then_some(plan.time_limit.as_secs_f64()),
        series: lines.into_iter().map(series).collect(),
    }
}
