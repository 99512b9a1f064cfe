//! What the boards that passed were like, and so what a test has not tried.

use std::fmt::Write;

use gridproof_models::board::Face;
use gridproof_models::play::Existence;
use indexmap::IndexMap;

use super::sampler::Sample;

#[derive(Clone, Debug, Default)]
pub(crate) struct Coverage {
    /// The least and the greatest of each thing that boards have.
    ranges: IndexMap<String, [i64; 2]>,
    unsolvable: usize,
}

impl Coverage {
    pub(super) fn add(&mut self, sample: &Sample) {
        let (board, rules, size) = (&sample.board.board, &sample.board.rules, sample.board.board.squares());
        let sizes = [("rows", size.rows), ("cols", size.cols), ("cells", size.area())]
            .map(|(name, count)| (name, count as i64));
        let values = board.faces().palette.iter().copied().filter_map(Face::value).map(|value| ("values", value));
        let params = rules
            .params
            .iter()
            .enumerate()
            .filter(|(at, _)| ![rules.layout.rows, rules.layout.cols].contains(&Some(*at)));
        let params = params.filter_map(|(at, param)| Some((param.name.as_str(), board.param(at)?)));
        for (name, value) in sizes.into_iter().chain(values).chain(params) {
            let [least, most] = self.ranges.entry(name.into()).or_insert([value; 2]);
            (*least, *most) = (value.min(*least), value.max(*most));
        }
        self.unsolvable +=
            usize::from(sample.outcome.as_ref().is_ok_and(|outcome| outcome.existence() == Existence::Absent));
    }

    /// A line for each thing.
    pub fn text(&self) -> String {
        let (width, mut text) = (self.ranges.keys().map(|name| name.chars().count()).max().unwrap_or(0), String::new());
        for (name, [least, most]) in &self.ranges {
            let range = if least == most { least.to_string() } else { format!("{least} to {most}") };
            let _ = writeln!(text, "  {name:width$}  {range}");
        }
        text.extend((self.unsolvable > 0).then(|| format!("  {} of them had no solution\n", self.unsolvable)));
        text
    }
}
