//! The `[generate]` table: what generated boards should look like. It refuses no board.

use std::ops::RangeInclusive;

use super::document::{Node, Value, items};
use super::names::Loader;
use crate::board::Kind;
use crate::error::Result;

/// The overall look of a generated board.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pattern {
    /// Each cell on its own.
    Noise,
    /// One token everywhere, but for what `valid` needs.
    Full,
    /// One row, or one column, that differs from the rest.
    Line,
    /// Bands of rows, columns or diagonals.
    Stripes,
    /// Patches.
    Clusters,
    /// Noise, with rectangles walled in.
    Rooms,
    /// Only the least and the greatest values.
    Extremes,
}

impl Pattern {
    /// Every pattern, with its name.
    pub const ALL: [(&str, Self); 7] = [
        ("noise", Self::Noise),
        ("full", Self::Full),
        ("line", Self::Line),
        ("stripes", Self::Stripes),
        ("clusters", Self::Clusters),
        ("rooms", Self::Rooms),
        ("extremes", Self::Extremes),
    ];
}

/// What the rules say about generated boards.
#[derive(Debug, Default)]
pub struct Guide {
    /// The number of rows.
    pub rows: Option<RangeInclusive<i64>>,
    /// The number of columns.
    pub cols: Option<RangeInclusive<i64>>,
    /// The side of a square board, where no parameter is called `n`.
    pub side: Option<RangeInclusive<i64>>,
    /// The number of cells.
    pub area: Option<RangeInclusive<i64>>,
    /// The range of each parameter that has one.
    pub params: Vec<(usize, RangeInclusive<i64>)>,
    /// The range of each part or field that has one, by its name.
    pub fields: Vec<(String, RangeInclusive<i64>)>,
    /// The values of cells that are numbers.
    pub value: Option<RangeInclusive<i64>>,
    /// The share of the cells that are of each kind.
    pub densities: Vec<(Kind, f64)>,
    /// The share of the inner edges that are walls. Without it, boards have none.
    pub walls: Option<f64>,
    /// The one pattern to use.
    pub pattern: Option<Pattern>,
}

/// The keys of `[generate]`, other than the names of kinds, parameters and fields.
pub(super) const KEYS: [&str; 7] = ["rows", "cols", "n", "area", "value", "walls", "pattern"];

impl Loader {
    pub(super) fn guide(&self, node: Option<&Node>) -> Result<Guide> {
        let names = self.params.iter().map(|param| &param.name).chain(&self.kinds);
        let names = names.chain(self.parts.iter().flat_map(|part| part.fields.iter().chain([&part.name])));
        let names = names.chain(self.lists.iter().flat_map(|list| &list.fields)).map(String::as_str);
        let mut guide = Guide::default();
        for (key, node) in &self.document.table(node, &names.chain(KEYS).collect::<Vec<_>>())? {
            let param = self.params.iter().position(|param| param.name == *key);
            match (key.as_str(), param, self.kinds.iter().position(|kind| kind == key)) {
                (_, _, Some(kind)) => guide.densities.push((Kind(kind as u8), self.share(node)?)),
                _ if self.is_field(key) => guide.fields.push((key.clone(), self.range(node)?)),
                ("rows", ..) => guide.rows = Some(self.range(node)?),
                ("cols", ..) => guide.cols = Some(self.range(node)?),
                (_, Some(param), _) => guide.params.push((param, self.range(node)?)),
                ("n", ..) => guide.side = Some(self.range(node)?),
                ("area", ..) if let Value::Int(most) = node.value => guide.area = Some(1..=most),
                ("area", ..) => guide.area = Some(self.range(node)?),
                ("value", ..) => guide.value = Some(self.range(node)?),
                ("walls", ..) => guide.walls = Some(self.share(node)?),
                _ => {
                    let name = self.document.text(node)?;
                    let unknown =
                        || self.document.error(node.span, "unknown pattern").suggest(name, Pattern::ALL.map(|p| p.0));
                    guide.pattern = Some(Pattern::ALL.iter().find(|pattern| pattern.0 == name).ok_or_else(unknown)?.1);
                }
            }
        }
        Ok(guide)
    }

    fn range(&self, node: &Node) -> Result<RangeInclusive<i64>> {
        match items(Some(node)).iter().map(|item| self.document.int(item)).collect::<Result<Vec<_>>>()?[..] {
            [only] => Ok(only..=only),
            [low, high] if low <= high => Ok(low..=high),
            _ => Err(self.document.error(node.span, "expected an integer, or [low, high] with low at most high")),
        }
    }

    fn share(&self, node: &Node) -> Result<f64> {
        match node.value {
            Value::Float(share) if (0.0..=1.0).contains(&share) => Ok(share),
            Value::Int(share @ 0..=1) => Ok(share as f64),
            _ => Err(self.document.error(node.span, "expected a share from 0 to 1, such as 0.3")),
        }
    }
}
