//! Best paths on a step graph whose moves all point forward, a row at a time.
//!
//! No graph is built. Moves from other rows are independent of each other and vectorise; only the moves along the
//! row are a chain. The labels are 32 bits wide wherever the longest possible route is proved to fit.

use gridproof_models::board::Board;
use gridproof_models::expr::Lane;
use gridproof_models::expr::arithmetic::Sense;
use gridproof_models::grid::{Cell, Offset};
use gridproof_models::outcome::CellLabels;
use gridproof_models::parallel;
use gridproof_models::play::{Move, StepGraph};

/// A step graph that can be swept, and the corner to sweep it from.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Sweep<'a> {
    board: &'a Board,
    step_graph: &'a StepGraph,
    upwards: bool,
    leftwards: bool,
    /// No route's total is further from 0.
    reach: u128,
}

/// The labels, and the best route with its total if there is any.
pub(crate) type Swept = (CellLabels, Option<(i64, Vec<Cell>)>);

impl<'a> Sweep<'a> {
    /// Whether to sweep upwards, and leftwards, if there is a corner from which all of `steps` point forward.
    pub fn corner(steps: impl Iterator<Item = Offset> + Clone) -> Option<(bool, bool)> {
        let upwards = steps.clone().any(|step| step.rows < 0);
        let leftwards = steps.clone().any(|step| step.rows == 0 && step.cols < 0);
        let forward = |step: Offset| {
            if step.rows == 0 { step.cols != 0 && (step.cols < 0) == leftwards } else { (step.rows < 0) == upwards }
        };
        steps.into_iter().all(forward).then_some((upwards, leftwards))
    }

    pub fn of(board: &'a Board, step_graph: &'a StepGraph) -> Option<Self> {
        let steps = || step_graph.moves.iter().map(|step| step.step);
        let (upwards, leftwards) = Self::corner(steps())?;
        let doubles_back = steps().any(|step| step.cols != 0 && (step.cols < 0) != leftwards);
        let longest = if doubles_back { board.size().area() } else { board.rows() + board.cols() };
        let reach = u128::from(step_graph.magnitude()) * longest as u128;
        (reach <= (i64::MAX / 2) as u128).then_some(Self { board, step_graph, upwards, leftwards, reach })
    }

    /// Takes O(cells × moves) time, and one label a cell.
    pub fn run(self, sense: Sense) -> Swept {
        if self.reach <= (i32::MAX / 2) as u128 {
            let (labels, best) = self.solve(sense);
            (CellLabels::Narrow(labels), best)
        } else {
            let (labels, best) = self.solve(sense);
            (CellLabels::Wide(labels), best)
        }
    }

    fn solve<T: Lane>(self, sense: Sense) -> (Vec<T>, Option<(i64, Vec<Cell>)>) {
        let labels = if sense == Sense::Max { self.labels::<T, true>() } else { self.labels::<T, false>() };
        let ends = self.step_graph.ends.iter().filter(|end| labels[end.index()] != T::NONE);
        let best = sense.best(ends.map(|end| (labels[end.index()].into(), end)));
        let best = best.map(|(total, end)| (total, self.route(&labels, end)));
        (labels, best)
    }

    fn labels<T: Lane, const MAX: bool>(self) -> Vec<T> {
        let (board, size) = (self.board, self.board.size());
        let (along, across): (Vec<&Move>, Vec<&Move>) =
            self.step_graph.moves.iter().partition(|step| step.step.rows == 0);
        let mut labels = vec![T::default(); size.area()];
        let mut current = vec![T::NONE; size.cols];
        let mut gains = vec![current.clone(); along.len().max(1)];
        for row in (0..size.rows).map(|index| if self.upwards { size.rows - 1 - index } else { index }) {
            let cells = row * size.cols..(row + 1) * size.cols;
            current.fill(T::NONE);
            for start in self.step_graph.starts.present(cells.clone()) {
                current[start.index() - cells.start] = T::narrow(self.step_graph.opening.get(board, start));
            }
            for step in &across {
                let arrivals = size.arrivals(step.step.cols);
                let Some(source) = size.step(size.cell(row, arrivals.start), -step.step) else { continue };
                step.gains(board, row, &mut gains[0]);
                let offers = labels[source.index()..].iter().zip(&gains[0][arrivals.clone()]);
                let pairs = current[arrivals].iter_mut().zip(offers);
                parallel::vectorised(
                    #[inline(always)]
                    || pairs.for_each(|(label, (&from, &gain))| *label = offer::<T, MAX>(*label, from, gain)),
                );
            }
            along.iter().zip(&mut gains).for_each(|(step, gains)| step.gains(board, row, gains));
            self.chain::<T, MAX>(&mut current, &along, &gains);
            labels[cells].copy_from_slice(&current);
        }
        labels
    }

    /// Makes the moves along one row.
    fn chain<T: Lane, const MAX: bool>(self, labels: &mut [T], along: &[&Move], gains: &[Vec<T>]) {
        let carry = |from: T, (label, &gain): (&mut T, &T)| {
            // Each label waits for the one before, and a branch keeps these tests out of that wait.
            if from == T::NONE || gain == T::NONE {
                std::hint::cold_path();
            } else if MAX {
                *label = (*label).max(from + gain);
            } else {
                *label = if *label == T::NONE { T::MAX } else { *label }.min(from + gain);
            }
            *label
        };
        match along {
            [] => {}
            [only] if only.step == Offset::RIGHT => _ = labels.iter_mut().zip(&gains[0]).fold(T::NONE, carry),
            [only] if only.step == Offset::LEFT => _ = labels.iter_mut().zip(&gains[0]).rfold(T::NONE, carry),
            _ => {
                let cols = labels.len();
                for col in (0..cols).map(|index| if self.leftwards { cols - 1 - index } else { index }) {
                    for (step, gains) in along.iter().zip(gains) {
                        let from = labels.get(col.wrapping_add_signed(-step.step.cols as isize)).copied();
                        labels[col] = offer::<T, MAX>(labels[col], from.unwrap_or(T::NONE), gains[col]);
                    }
                }
            }
        }
    }

    /// Follows tight moves back from `end`; where none enters a cell, its label is that of starting there.
    fn route<T: Lane>(self, labels: &[T], end: Cell) -> Vec<Cell> {
        let before = |&cell: &Cell| {
            self.step_graph.moves.iter().filter(|step| step.enters.contains(cell)).find_map(|step| {
                let from = self.board.size().step(cell, -step.step).filter(|from| labels[from.index()] != T::NONE)?;
                (labels[from.index()].into() + step.gain.get(self.board, cell) == labels[cell.index()].into())
                    .then_some(from)
            })
        };
        let mut route: Vec<Cell> = std::iter::successors(Some(end), before).collect();
        route.reverse();
        route
    }
}

/// The better of `label` and a move that gains `gain` from a cell labelled `from`.
#[inline(always)]
fn offer<T: Lane, const MAX: bool>(label: T, from: T, gain: T) -> T {
    let offer = from.wrapping_add(gain);
    let better = if MAX { offer > label } else { (offer < label) | (label == T::NONE) };
    if better & (from != T::NONE) & (gain != T::NONE) { offer } else { label }
}
