//! Labels on cells, checked a row at a time.
//!
//! If every start's label is as good as its first gain, and no move from a labelled cell improves on the label of
//! the cell it enters, then by induction no route beats the label of its last cell.

use super::ruling::{Referee, Ruling, ensure, flaw};
use crate::board::Board;
use crate::expr::Lane;
use crate::expr::arithmetic::Sense;
use crate::grid::Cell;
use crate::outcome::{CellLabels, Value};
use crate::parallel;
use crate::play::{Move, StepGraph};
use crate::rules::query::Query;

impl Referee<'_> {
    pub(super) fn cell_labels(
        self,
        query: &Query,
        labels: &CellLabels,
        value: &Value,
        built: &mut Option<StepGraph>,
    ) -> Ruling {
        let sense = self.game.best_total(query);
        *built = sense.and_then(|_| built.take().or_else(|| self.game.step_graph()));
        let Some((sense, step_graph)) = sense.zip(built.as_ref()) else {
            return flaw("labels on cells cannot prove this query");
        };
        match labels {
            CellLabels::Narrow(labels) => self.check(step_graph, sense, labels, value),
            CellLabels::Wide(labels) => self.check(step_graph, sense, labels, value),
        }
    }

    fn check<T: Lane>(self, step_graph: &StepGraph, sense: Sense, labels: &[T], value: &Value) -> Ruling {
        let board = self.game.board;
        ensure!(
            labels.len() == board.size().area(),
            "there are {} labels for {} cells",
            labels.len(),
            board.size().area()
        );
        let room = T::narrow(T::MAX.into() / 2);
        ensure!(step_graph.magnitude() <= room.into() as u64, "the gains are too large for these labels");
        let label = |cell: Cell| Some(labels[cell.index()]).filter(|&label| label != T::NONE).map(T::into);
        for start in step_graph.starts.iter() {
            let gain = step_graph.opening.get(board, start);
            ensure!(
                label(start).is_some_and(|label| !sense.prefers(gain, label)),
                "starting at {} beats its label",
                board.name(start)
            );
        }
        let flaws = parallel::bands(board.rows(), board.cols(), |band| {
            let mut gains = vec![T::NONE; board.cols()];
            band.into_iter().find(|&row| {
                let own = &labels[row * board.cols()..][..board.cols()];
                let fits = |label: T| (label == T::NONE) | (label <= room) & (label >= T::default() - room);
                !own.iter().fold(true, |all, &label| all & fits(label))
                    || step_graph.moves.iter().any(|step| improves(board, step, sense, labels, row, &mut gains))
            })
        });
        if let Some(row) = flaws.into_iter().flatten().next() {
            return flaw(format!(
                "a move improves a label in row {}, or one is out of range",
                board.area().first.row + row + 1
            ));
        }
        let bound = Value::from(sense.best(step_graph.ends.iter().filter_map(label)));
        ensure!(bound == *value, "the labels at the ends give {bound}, not {value}");
        Ok(())
    }
}

/// Whether `step` improves a label of `row`. The sums cannot overflow unless some label is out of range.
fn improves<T: Lane>(board: &Board, step: &Move, sense: Sense, labels: &[T], row: usize, gains: &mut [T]) -> bool {
    let (size, arrivals) = (board.size(), board.size().arrivals(step.step.cols));
    let first = size.cell(row, arrivals.start.min(size.cols - 1));
    let Some(source) = size.step(first, -step.step) else { return false };
    step.gains(board, row, gains);
    let moves = labels[source.index()..].iter().zip(&gains[arrivals]).zip(&labels[first.index()..]);
    parallel::vectorised(
        #[inline(always)]
        move || {
            let mut any = false;
            for ((&from, &gain), &to) in moves {
                let better = sense.prefers(from.wrapping_add(gain), to);
                any |= (from != T::NONE) & (gain != T::NONE) & ((to == T::NONE) | better);
            }
            any
        },
    )
}
