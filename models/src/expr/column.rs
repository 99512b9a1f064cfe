//! Evaluation of a bound expression at many cells at once.

use std::sync::Arc;

use super::arithmetic::Unary;
use super::lanes::{Lanes, Stretch};
use super::table::convert;
use super::{Before, Env, Eval, Expr, Fault, Lane, Leaf, Op, Shape, Table, Viewpoint};
use crate::board::{Board, Codes};
use crate::cell_set::CellSet;
use crate::grid::{Cell, Offset};
use crate::parallel;

/// The values of an expression at the cells it was asked for. At other cells it holds some value within its range.
#[derive(Clone, Debug)]
pub struct Column {
    values: Values,
    range: (i64, i64),
}

#[derive(Clone, Debug)]
enum Values {
    Uniform,
    ByFace(Arc<Table>),
    Rows(Arc<Vec<Row>>),
}

#[derive(Debug)]
enum Row {
    Narrow(Vec<i16>),
    Wide(Vec<i64>),
}

impl Column {
    /// The values of `expr` at the cells `within`.
    pub fn of(env: Env, expr: &Expr, within: &CellSet) -> Result<Self, Fault> {
        Self::entering(env, expr, None, within)
    }

    /// The values of `expr` when the cells `within` are entered by `step`.
    pub fn entering(env: Env, expr: &Expr, step: Option<Offset>, within: &CellSet) -> Result<Self, Fault> {
        if let Some(value) = expr.constant() {
            return Ok(Self { values: Values::Uniform, range: (value, value) });
        }
        if let Op::Leaf(Leaf::Lookup(table)) = &*expr.op {
            return Ok(Self { values: Values::ByFace(table.clone()), range: table.range });
        }
        let cols = env.board.cols();
        let bands = parallel::bands(env.board.rows(), cols, |band| {
            let eval = Eval::new(env);
            let rows = band.map(|row| {
                let Some((stretch, lanes)) = along(&eval, expr, step, within, row)? else {
                    return Ok((Row::Narrow(vec![0; cols]), (0, 0)));
                };
                let (values, range) = stretch.spread(lanes);
                let at = stretch.first.index() % cols;
                let narrow = i16::try_from(range.0).is_ok() && i16::try_from(range.1).is_ok();
                let row = if narrow {
                    Row::Narrow(padded(cols, at, &values, |v| v as i16))
                } else {
                    Row::Wide(padded(cols, at, &values, |v| v))
                };
                Ok((row, range))
            });
            rows.collect::<Result<Vec<_>, Fault>>()
        });
        let (mut rows, mut range) = (Vec::new(), (0, 0));
        for band in bands {
            for (row, (least, most)) in band? {
                rows.push(row);
                range = (range.0.min(least), range.1.max(most));
            }
        }
        Ok(Self { values: Values::Rows(Arc::new(rows)), range })
    }

    /// Bounds on the values: none is less than the first, or greater than the second.
    pub fn range(&self) -> (i64, i64) {
        self.range
    }

    /// A bound on the absolute values.
    pub fn magnitude(&self) -> u64 {
        self.range.0.unsigned_abs().max(self.range.1.unsigned_abs())
    }

    /// The value at one cell.
    #[inline]
    pub fn get(&self, board: &Board, cell: Cell) -> i64 {
        match &self.values {
            Values::Uniform => self.range.0,
            Values::ByFace(table) => table.at(board, cell),
            Values::Rows(rows) => {
                let (row, col) = board.size().position(cell);
                match &rows[row] {
                    Row::Narrow(values) => values[col].into(),
                    Row::Wide(values) => values[col],
                }
            }
        }
    }

    /// Writes the values of one row to `out`, in a type that they fit.
    #[inline]
    pub fn read<T: Lane>(&self, board: &Board, row: usize, out: &mut [T]) {
        match &self.values {
            Values::Uniform => out.fill(T::narrow(self.range.0)),
            Values::ByFace(table) => table.read(board, board.size().cell(row, 0), out),
            Values::Rows(rows) => match &rows[row] {
                Row::Narrow(values) => convert(values, out, |value| T::narrow(value.into())),
                Row::Wide(values) => convert(values, out, T::narrow),
            },
        }
    }

    /// The cells of `within` whose value passes `test`.
    pub fn cells(&self, board: &Board, within: &CellSet, test: impl Fn(i64) -> bool) -> CellSet {
        let mut cells = CellSet::empty(board.size());
        match &self.values {
            Values::Uniform if test(self.range.0) => return within.clone(),
            Values::Uniform => {}
            Values::ByFace(table) if let Codes::Narrow(codes) = &board.layer(table.layer).codes => {
                let passes: [bool; 256] = std::array::from_fn(|code| test(table.values[code]));
                let mut passing = (0..board.layer(table.layer).palette.len()).filter(|&code| passes[code]);
                match (passing.next(), passing.next()) {
                    (None, _) => {}
                    // A comparison vectorises, and a look-up does not.
                    (Some(only), None) => cells.insert_where(Cell::new(0), codes, |&code| code == only as u8),
                    _ => cells.insert_where(Cell::new(0), codes, |&code| passes[usize::from(code)]),
                }
            }
            Values::ByFace(_) | Values::Rows(_) => {
                return CellSet::of(board.size(), within.iter().filter(|&cell| test(self.get(board, cell))));
            }
        }
        cells.and(within)
    }

    /// The sum of the values at `cells`.
    pub fn sum(&self, board: &Board, cells: &CellSet) -> i128 {
        match self.range {
            (least, most) if least == most => i128::from(most) * cells.len() as i128,
            (0, 1) => self.cells(board, cells, |value| value == 1).len() as i128,
            _ => cells.iter().map(|cell| i128::from(self.get(board, cell))).sum(),
        }
    }
}

/// A row of `cols` zeros with `values` written from column `at` on.
fn padded<T: Copy + Default>(cols: usize, at: usize, values: &[i64], narrow: impl Fn(i64) -> T) -> Vec<T> {
    let mut row = vec![T::default(); cols];
    convert(values, &mut row[at..], narrow);
    row
}

/// The cells of `within` where `expr` holds.
pub fn truths(env: Env, expr: &Expr, within: &CellSet) -> Result<CellSet, Fault> {
    Truths { env, step: None, stuck: None }.of(expr, within)
}

/// Finds the cells where a truth holds, a machine word of them at a time where it can.
#[derive(Clone, Copy, Debug)]
pub struct Truths<'a> {
    /// The board.
    pub env: Env<'a>,
    /// The step by which every cell is entered, for a truth about a move.
    pub step: Option<Offset>,
    /// The cells that no move leaves, for a truth that reads `stuck` outside any arithmetic.
    pub stuck: Option<&'a CellSet>,
}

impl Truths<'_> {
    /// The cells of `within` where `expr` holds. Only those cells can give a fault.
    pub fn of(self, expr: &Expr, within: &CellSet) -> Result<CellSet, Fault> {
        let board = self.env.board;
        let cells = match (&*expr.op, self.step, self.stuck) {
            _ if within.is_empty() => return Ok(within.clone()),
            (Op::Int(_) | Op::Leaf(Leaf::Lookup(_)), ..) => {
                return Ok(Column::of(self.env, expr, within)?.cells(board, within, |value| value != 0));
            }
            (Op::Unary(Unary::Not, a), ..) => self.of(a, within)?.complement(),
            (Op::If(condition, a, b), ..) => {
                let holds = self.of(condition, within)?;
                self.of(a, &holds)?.or(&self.of(b, &within.clone().minus(&holds))?)
            }
            (Op::In(set), ..) if let Shape::Fixed(cells) = &*set.shape => (**cells).clone(),
            (Op::Leaf(Leaf::Closed(side)), ..) => board.closed_cells(*side),
            (Op::Leaf(Leaf::Walled), Some(step), _) => board.walled_cells(step),
            (Op::Leaf(Leaf::Stuck), _, Some(stuck)) => stuck.clone(),
            _ => {
                let (eval, mut cells) = (Eval::new(self.env), CellSet::empty(board.size()));
                for row in 0..board.rows() {
                    match along(&eval, expr, self.step, within, row)? {
                        None | Some((_, Lanes::Same(0))) => {}
                        Some((Stretch { first, len, .. }, Lanes::Same(_))) => {
                            cells.insert_range(first.index()..first.index() + len);
                        }
                        Some((stretch, lanes)) => {
                            cells.insert_where(stretch.first, &stretch.spread(lanes).0, |&v| v != 0)
                        }
                    }
                }
                cells
            }
        };
        Ok(cells.and(within))
    }

    /// Whether [`of`](Self::of) meets every `stuck` in `expr` as a truth of its own.
    pub fn can_see_stuck(expr: &Expr) -> bool {
        let is_stuck = |op: &Op| *op == Op::Leaf(Leaf::Stuck);
        if matches!(*expr.op, Op::Unary(Unary::Not, _) | Op::If(..)) {
            return expr.op.operands().all(Self::can_see_stuck);
        }
        is_stuck(&expr.op) || !expr.mentions(is_stuck)
    }
}

/// The values of `expr` along a stretch of `row` that holds all of the row's cells in `within`, if there are any.
fn along(
    eval: &Eval,
    expr: &Expr,
    step: Option<Offset>,
    within: &CellSet,
    row: usize,
) -> Result<Option<(Stretch, Lanes)>, Fault> {
    let (board, size) = (eval.board, eval.board.size());
    eval.clock.tick(size.cols)?;
    let end = row * size.cols + size.arrivals(step.map_or(0, |step| step.cols)).end;
    let Some(first) = within.present(row * size.cols..end).next() else { return Ok(None) };
    let stretch = Stretch { first, len: end - first.index(), step };
    if let Some(lanes) = stretch.eval(board, expr) {
        return Ok(Some((stretch, lanes)));
    }
    let (mut values, mut range) = (vec![0; stretch.len], (0, 0));
    for cell in within.present(first.index()..end) {
        let from = step.and_then(|step| size.step(cell, -step));
        let before = from.map(|from| Before { from, vars: &[], walled: board.walled(from, cell) });
        let value = eval.int(expr, &Viewpoint { before: before.as_ref(), ..Viewpoint::at(cell) })?;
        values[cell.index() - first.index()] = value;
        range = (range.0.min(value), range.1.max(value));
    }
    Ok(Some((stretch, Lanes::Each(values, range))))
}
