//! The sizes and parameters that generated boards may have.

use std::ops::RangeInclusive;

use gridproof_models::error::{Error, Result};
use gridproof_models::grid::Size;
use gridproof_models::rules::Rules;

/// The rows and the columns, unless the rules say.
const SIDE: RangeInclusive<i64> = 1..=10;
/// A parameter or a field that has neither a range nor a default.
const PARAM: RangeInclusive<i64> = 1..=5;

#[derive(Clone, Debug)]
pub(crate) struct Ranges {
    pub rows: RangeInclusive<i64>,
    /// `None` if boards are square.
    pub cols: Option<RangeInclusive<i64>>,
    /// The number of cells.
    pub area: RangeInclusive<i64>,
    /// For each parameter. `None` is one that the board itself gives: a size, or a list's length that is left open.
    pub params: Vec<Option<RangeInclusive<i64>>>,
    /// For each list, those of its own fields.
    pub fields: Vec<Vec<RangeInclusive<i64>>>,
}

impl Ranges {
    pub fn of(rules: &Rules) -> Result<Self> {
        let (layout, guide) = (&rules.layout, &rules.generate);
        // A parameter that a board's text does not hold cannot vary, or the text would not read back.
        let fixed = |param: usize| {
            let own = &rules.params[param];
            let is_written = layout.holds(param);
            match own.pinned.or(own.default.filter(|_| !is_written)) {
                None if !is_written => Err(Error::input(format!("nothing gives `{}` a value", own.name))
                    .help(format!("add --set {}=…", own.name))),
                value => Ok(value.map(|value| value..=value)),
            }
        };
        let fixed = (0..rules.params.len()).map(fixed).collect::<Result<Vec<_>>>()?;
        let guided = |param| guide.params.iter().find(|range| range.0 == param).map(|range| range.1.clone());
        let is_square = layout.rows.is_some() && layout.rows == layout.cols;
        let extent = |param: Option<usize>, own: &Option<RangeInclusive<i64>>| {
            let stated = guide.side.clone().or(own.clone()).or(param.and_then(guided));
            param.and_then(|param| fixed[param].clone()).or(stated).unwrap_or(SIDE)
        };
        let rows = extent(layout.rows, &guide.rows.clone().or(guide.cols.clone().filter(|_| is_square)));
        let cols = extent(layout.cols, &guide.cols);
        let cols = Some(cols).filter(|cols| !is_square && (guide.side.is_none() || *cols != rows));
        let range = |param: usize| match fixed[param].clone().or(guided(param)) {
            _ if [layout.rows, layout.cols].contains(&Some(param)) => None,
            None if layout.is_count(param) => None,
            range => Some(range.or(rules.params[param].default.map(|value| value..=value)).unwrap_or(PARAM)),
        };
        let field = |name: &String| guide.fields.iter().find(|own| own.0 == *name).map_or(PARAM, |own| own.1.clone());
        let fields = layout.lists.iter().map(|list| list.fields.iter().map(field).collect()).collect();
        let (area, params) = (guide.area.clone().unwrap_or(1..=i64::MAX), (0..rules.params.len()).map(range).collect());
        let mut ranges = Self { rows, cols, area, fields, params };
        Size::checked(*ranges.rows.start(), *ranges.cols().start())?;
        let (most, narrowest) = (*ranges.area.end().max(&0), *ranges.cols().start());
        let tallest = if ranges.cols.is_some() { most / narrowest } else { most.isqrt() };
        ranges.rows = *ranges.rows.start()..=tallest.min(*ranges.rows.end());
        let (tallest, widest) = (*ranges.rows.end(), *ranges.cols().end());
        if ranges.rows.is_empty() || tallest.saturating_mul(widest) < *ranges.area.start() {
            return Err(Error::input("no size in the ranges of the rows and the columns has such an `area`"));
        }
        for rows in [*ranges.rows.start(), most.isqrt().clamp(*ranges.rows.start(), tallest), tallest] {
            rules.cells_for(Size::checked(rows, *ranges.cols_beside(rows).end())?)?;
        }
        Ok(ranges)
    }

    /// The numbers of columns that come nearest to an allowed area, with so many `rows`.
    pub fn cols_beside(&self, rows: i64) -> RangeInclusive<i64> {
        let Some(cols) = &self.cols else { return rows..=rows };
        let within = |count: i64| count.clamp(*cols.start(), *cols.end());
        let most = within(self.area.end() / rows);
        within((self.area.start().saturating_sub(1)) / rows + 1).min(most)..=most
    }

    /// The allowed size that is nearest to this one.
    pub fn nearest(&self, rows: i64, cols: i64) -> Size {
        let rows = rows.clamp(*self.rows.start(), *self.rows.end());
        let range = self.cols_beside(rows);
        Size { rows: rows as usize, cols: cols.clamp(*range.start(), *range.end()) as usize }
    }

    pub fn cols(&self) -> &RangeInclusive<i64> {
        self.cols.as_ref().unwrap_or(&self.rows)
    }
}
