//! The values that a plan gives its keys.

use toml::{Table, Value};

/// The most values of a range.
const MOST: f64 = 10_000.0;

/// The values under `key` with their full keys. TOML reads `walk.end = …` as a table within a table.
pub(super) fn leaves(key: String, value: &Value) -> Vec<(String, &Value)> {
    match value {
        Value::Table(table) if !is_range(table) => {
            table.iter().flat_map(|(part, value)| leaves(format!("{key}.{part}"), value)).collect()
        }
        _ => vec![(key, value)],
    }
}

/// `blast.from` is a key of the rules too, but holds a list of values or a text.
fn is_range(table: &Table) -> bool {
    ["from", "to"].iter().all(|key| table.get(*key).is_some_and(|end| end.is_integer() || end.is_float()))
}

/// The values to try: those of a list, or of a range such as `{ from = 0.5, to = 0.7, step = 0.02 }`.
pub(super) fn listed(value: &Value) -> Result<Vec<Value>, &'static str> {
    let range = match value {
        Value::Array(values) if !values.is_empty() => return Ok(values.clone()),
        Value::Table(range) if range.keys().all(|key| ["from", "to", "step"].contains(&key.as_str())) => range,
        Value::Table(_) => return Err("is a range, which has only `from`, `to` and `step`"),
        _ => return Err("needs a list of values, such as [8, 16], or a range; a fixed value goes under `set`"),
    };
    if !range.contains_key("step") && range.values().any(Value::is_float) {
        return Err("is a range of fractions, and needs a `step`");
    }
    let number =
        |key| range.get(key).map_or(Some(1.0), |value| value.as_float().or(value.as_integer().map(|own| own as f64)));
    let [from, to, step] = ["from", "to", "step"].map(|key| number(key).unwrap_or(f64::NAN));
    // Binary fractions must not cost the range its last value, nor show in any.
    let steps = ((to - from) / step + 1e-9).floor();
    if !(step > 0.0 && (0.0..MOST).contains(&steps)) {
        return Err("needs a range that rises from `from` to `to` by a positive `step`, in at most 10000 values");
    }
    let value = |count: i64| match (range["from"].as_integer(), range.get("step").map_or(Some(1), Value::as_integer)) {
        (Some(from), Some(step)) => Value::Integer(from.saturating_add(count.saturating_mul(step))),
        (first, _) => match format!("{:.12}", from + count as f64 * step).parse().unwrap_or(from) {
            // Whole values are spelled as `from` is, since a folder knows its runs by that.
            value if first.is_some() && value.fract() == 0.0 => Value::Integer(value as i64),
            value => Value::Float(value),
        },
    };
    Ok((0..=steps as i64).map(value).collect())
}
