//! `results.csv`: a row for each run.

use gridproof_models::error::{Error, ErrorKind, Result, printable};

use super::plan::{Origin, Plan};
use super::results::Row;

const RUN: [&str; 10] =
    ["seed", "board", "solver", "status", "answer", "optimum", "gap", "relative_gap", "rows", "cols"];
const SIZES: [&str; 5] = ["nodes", "edges", "cliques", "variables", "constraints"];
const TIMES: [&str; 5] = ["seconds", "read_seconds", "lower_seconds", "solve_seconds", "referee_seconds"];

const BOUNDS: [&str; 2] = ["best", "bound"];

/// The columns that every table has had, in order.
fn fixed() -> Vec<&'static str> {
    [&RUN[..], &["cells"], &SIZES, &TIMES, &["note"]].concat()
}

/// Whether a metric of this name would take the place of a column or a plot.
pub(super) fn is_taken(name: &str) -> bool {
    fixed().contains(&name) || BOUNDS.contains(&name) || name == "time"
}

pub(super) fn csv(plan: &Plan, rows: &[Row]) -> Result<Vec<u8>> {
    let key = |key: &String| if fixed().contains(&key.as_str()) { format!("set_{key}") } else { key.clone() };
    // A varied key keeps the column that it had before there were these.
    let bounds =
        BOUNDS.map(|name| if plan.keys.iter().any(|key| key == name) { format!("run_{name}") } else { name.into() });
    let header = plan
        .keys
        .iter()
        .map(key)
        .chain(fixed().into_iter().map(String::from))
        .chain(bounds)
        .chain(plan.metrics.keys().cloned());
    lines([header.collect()].into_iter().chain(rows.iter().map(fields)))
}

pub(super) fn or_blank(value: Option<impl ToString>) -> String {
    value.map_or(String::new(), |value| value.to_string())
}

pub(super) fn decimal(value: Option<f64>) -> String {
    or_blank(value.map(|value| format!("{value:.6}")))
}

/// These lines as CSV.
pub(super) fn lines(lines: impl Iterator<Item = Vec<String>>) -> Result<Vec<u8>> {
    let failed = |why: String| Error::new(ErrorKind::Io, format!("cannot write the table: {why}"));
    let mut writer = csv::Writer::from_writer(Vec::new());
    for line in lines {
        writer.write_record(line.iter().map(|field| inert(field))).map_err(|error| failed(error.to_string()))?;
    }
    writer.into_inner().map_err(|error| failed(error.to_string()))
}

fn fields(Row { case, solver, record, optimum, gap, metrics }: &Row) -> Vec<String> {
    let is_seeded = matches!(case.origin, Origin::Seed(_));
    let mut fields = case.setting.values.clone();
    fields.extend([
        or_blank(is_seeded.then(|| case.origin.name())),
        or_blank((!is_seeded).then(|| case.origin.name())),
        solver.name().into(),
        record.status.name(),
        or_blank(record.answer.as_ref()),
        or_blank(optimum.as_ref()),
        or_blank(gap.map(|gap| gap.absolute)),
        decimal(gap.and_then(|gap| gap.relative)),
        or_blank(record.shape.map(|shape| shape.0)),
        or_blank(record.shape.map(|shape| shape.1)),
        or_blank(record.cells()),
    ]);
    fields.extend(SIZES.map(|what| or_blank(record.sizes.get(what))));
    fields.push(decimal(record.time));
    fields.extend(record.phases.map_or([None; 4], |phases| phases.map(Some)).map(decimal));
    fields.extend([record.note.clone(), or_blank(record.best), or_blank(record.bound)]);
    fields.extend(metrics.iter().map(|value| or_blank(value.as_ref())));
    fields
}

/// Text on one line, of a length that any reader takes, and with nothing in it that could steer a terminal.
pub(super) fn one_line(text: &str) -> String {
    const LONGEST: usize = 1000;
    let line = printable(&text.trim().lines().collect::<Vec<_>>().join(" / ")).replace('\t', " ");
    if line.len() <= LONGEST { line } else { format!("{}…", &line[..line.floor_char_boundary(LONGEST)]) }
}

/// A field that no spreadsheet takes for a formula, not even one that splits lines at semicolons. Numbers stay numbers.
fn inert(text: &str) -> String {
    let part = |part: &str| {
        let is_formula = part.trim_start_matches([' ', '"']).starts_with(['=', '+', '-', '@']);
        if is_formula && !part.parse().is_ok_and(f64::is_finite) { format!("'{part}") } else { part.to_owned() }
    };
    one_line(text).split(';').map(part).collect::<Vec<_>>().join(";")
}

#[cfg(test)]
mod tests {
    #[test]
    fn text_stays_text_and_numbers_stay_numbers() {
        let given = ["-12", "\t=1+1", "-1+2", "@A1", "a;=B2", "1\n=2", "\x1b[2J"];
        assert_eq!(given.map(super::inert), ["-12", "'=1+1", "'-1+2", "'@A1", "a;'=B2", "1 / =2", "\u{fffd}[2J"]);
    }
}
