//! Totals over a flood with no variable for who reaches whom: each cell only has one for each level that its total may
//! meet. Clauses pass those along the arcs, and cuts hold them to the truth.

use gridproof_models::cell_set::CellSet;
use gridproof_models::generic::{Census, Lazy, Literal};
use gridproof_models::grid::Cell;
use gridproof_models::lists::Lists;

use super::flood::Asked;
use super::grounder::Grounder;
use super::model::Meaning;
use crate::context::Stop;

/// Totals are compared by clauses up to the highest level that is asked, within these limits, and past that by cuts.
const COMPARED: std::ops::RangeInclusive<i64> = 4..=64;

impl Grounder<'_> {
    pub(super) fn census(&mut self, tally: usize, asked: &Asked) -> Result<(), Stop> {
        let own = &self.floods.tallies[tally];
        let graph = &self.floods.graphs[own.flood];
        let (arcs, is_symmetric, weights) = (graph.arcs.clone(), graph.is_symmetric, own.weights.clone());
        let highest = asked.levels.iter().map(|level| level.1).max().unwrap_or(0);
        let compared = if asked.less.is_empty() { 0 } else { highest.clamp(*COMPARED.start(), *COMPARED.end()) };
        let mut levels = Vec::from_iter(asked.levels.iter().map(|level| level.1).chain(1..=compared));
        levels.sort_unstable();
        levels.dedup();
        let meets = self.levels(tally, &levels, asked)?;
        for (own, arcs) in meets.iter().zip(arcs.iter()) {
            own.array_windows().for_each(|&[lower, higher]| self.rule([lower, !higher]));
            for &(head, when) in arcs {
                let levels = own.iter().zip(&meets[head as usize]);
                levels.for_each(|(&own, &other)| self.rule([when.map(|when| !when), Some(!other), Some(own)]));
            }
            self.fits()?;
        }
        for &(a, b, is_less) in &asked.less {
            let [first, second] = [a, b].map(|cell| &meets[cell.index()][..compared as usize]);
            self.less(first, second, is_less);
            let arc = arcs[a.index()].iter().filter(|arc| arc.0 as usize == b.index());
            arc.for_each(|&(_, when)| self.rule([when.map(|when| !when), Some(!is_less)]));
            self.fits()?;
        }
        let less = asked.less.iter().map(|&(a, b, literal)| (a.index() as u32, b.index() as u32, literal)).collect();
        let askers =
            asked.levels.iter().map(|level| level.0).chain(asked.less.iter().flat_map(|less| [less.0, less.1]));
        let askers = CellSet::of(self.eval.board().size(), askers).iter().map(Cell::index).collect();
        self.defer(Lazy::Census(Census { arcs, is_symmetric, weights, levels, meets, askers, less }));
        Ok(())
    }

    /// For each cell and level, the literal that was asked for, or a new one.
    fn levels(&mut self, tally: usize, levels: &[i64], asked: &Asked) -> Result<Lists<Literal>, Stop> {
        let mut asked = asked.levels.clone();
        asked.sort_unstable();
        let (mut asked, mut meets) = (asked.into_iter().peekable(), Lists::default());
        for cell in self.eval.board().size().cells() {
            let (least, mut own) = (self.floods.tallies[tally].least(cell), Vec::new());
            for &level in levels {
                let known = asked.next_if(|asked| (asked.0, asked.1) == (cell, level));
                own.push(
                    known.map_or_else(|| self.model.variable(Meaning::Weighs(tally, cell, level)), |asked| asked.2),
                );
                if level <= least {
                    self.rule(own.last().copied());
                }
            }
            meets.push(own);
            self.fits()?;
        }
        Ok(meets)
    }

    /// Ties `is_less` to the levels 1, 2, … of two totals, as far as those tell.
    fn less(&mut self, first: &[Literal], second: &[Literal], is_less: Literal) {
        for (level, (&own, &other)) in first.iter().zip(second).enumerate() {
            self.rule([own, !other, is_less]);
            self.rule([Some(!is_less), level.checked_sub(1).map(|below| !first[below]), Some(other)]);
        }
    }
}
