//! Classes of cells that some expressions cannot tell apart.
//!
//! An expression's *features* are its largest parts that read the board and no variable. Where all features have the
//! same values, so has the expression, whatever the variables are. It then need be evaluated for one cell only.

use std::borrow::Cow;

use rustc_hash::FxHashMap;

use crate::board::Codes;
use crate::cell_set::CellSet;
use crate::expr::column::{Column, Truths};
use crate::expr::{Env, Expr, Frame, Leaf, Op};
use crate::grid::{Cell, Offset};
use crate::id::LayerId;

/// The features of some expressions, if all that they read of the board is in such parts.
pub(super) fn features<'a>(exprs: impl IntoIterator<Item = &'a Expr>) -> Option<Vec<Expr>> {
    fn collect(expr: &Expr, found: &mut Vec<Expr>) -> Option<()> {
        let is_stuck = |op: &Op| *op == Op::Leaf(Leaf::Stuck);
        match &*expr.op {
            op if is_stuck(op) || expr.reads.cells == 0 && !expr.reads.moves => {}
            _ if expr.reads.vars == 0 && !expr.mentions(is_stuck) => {
                found.extend((!found.contains(expr)).then(|| expr.clone()))
            }
            Op::Leaf(Leaf::Visited) => collect(&Expr::leaf(Leaf::Watched, expr.span), found)?,
            // The members are the same from every cell, so only what they read of the asker tells cells apart.
            Op::Over(_, set, each) if set.reads.is_constant() => of_asker(each, found)?,
            Op::Each(_, _, each) => of_asker(each, found)?,
            Op::At(Frame::Previous, inner) => {
                found.extend(
                    features([inner])?.into_iter().map(|inner| Expr::new(Op::At(Frame::Previous, inner), expr.span)),
                );
            }
            op if op.is_arithmetic() => op.operands().try_for_each(|operand| collect(operand, found))?,
            _ => return None,
        }
        Some(())
    }
    fn of_asker(each: &Expr, found: &mut Vec<Expr>) -> Option<()> {
        match &*each.op {
            Op::At(Frame::Asker, inner) => collect(inner, found),
            op if op.is_arithmetic() => op.operands().try_for_each(|operand| of_asker(operand, found)),
            _ => (each.reads.cells <= 1 && !each.reads.moves).then_some(()),
        }
    }
    let mut found = Vec::new();
    exprs.into_iter().try_for_each(|expr| collect(expr, &mut found)).map(|()| found)
}

/// A class for each cell.
#[derive(Debug)]
pub(super) struct Classes<'a> {
    pub codes: Cow<'a, Codes>,
    /// A cell of each class. One that has none holds only cells that were not asked about.
    pub samples: Vec<Option<Cell>>,
}

impl<'a> Classes<'a> {
    /// The classes of the cells `within`, as entered by `step`, by their `features`. `None` if one has no value.
    pub fn of(env: Env, features: &[Expr], step: Option<Offset>, within: &CellSet) -> Option<Self> {
        let (board, size) = (env.board, env.board.size());
        let mut classes = Refinement { of: vec![0; size.area()], count: 2 };
        within.iter().for_each(|cell| classes.of[cell.index()] = 1);
        for feature in features {
            if feature.is_truth()
                && let Ok(holds) = (Truths { env, step, stuck: None }).of(feature, within)
            {
                classes.split((0, 1), |cell| holds.contains(cell).into());
            } else if let Ok(column) = Column::entering(env, feature, step, within) {
                classes.split(column.range(), |cell| column.get(board, cell));
            } else {
                // Cells that look alike are alike in having no value, too.
                let faces = board.layer(feature.reads.facial()?);
                classes.split((0, faces.palette.len() as i64), |cell| faces.code(cell) as i64);
            }
            env.clock.check().ok()?;
        }
        Some(classes.finish())
    }

    /// The grid's own faces as classes, if those decide the `features` and `on`. That takes no evaluation at all.
    pub fn by_face(env: Env<'a>, features: &[Expr], on: &Expr) -> Option<Self> {
        let is_facial = |expr: &Expr| expr.reads.is_constant() || expr.reads.facial() == Some(LayerId::GRID);
        let (faces, is_enough) = (env.board.faces(), features.iter().chain([on]).all(is_facial));
        let Codes::Narrow(codes) = &faces.codes else { return None };
        let first = |code: usize| memchr::memchr(code as u8, codes).map(Cell::new);
        is_enough.then(|| Self {
            codes: Cow::Borrowed(&faces.codes),
            samples: (0..faces.palette.len()).map(first).collect(),
        })
    }

    /// The classes of cells by a number that each may have.
    pub fn by_key(cells: usize, key: impl Fn(Cell) -> Option<i64>) -> Self {
        let mut classes =
            Refinement { of: (0..cells).map(|cell| key(Cell::new(cell)).is_some().into()).collect(), count: 2 };
        classes.split((i64::MIN, i64::MAX), |cell| key(cell).unwrap_or_default());
        classes.finish()
    }
}

const MOST_SHARED: u32 = 1 << 16;

/// Classes that are being split. Class 0 holds the cells that are left out.
struct Refinement {
    of: Vec<u32>,
    count: usize,
}

impl Refinement {
    /// Splits each class by the `value` of its cells, which lies in `range`. Once they are very many, each cell gets its own.
    fn split(&mut self, (least, most): (i64, i64), value: impl Fn(Cell) -> i64) {
        // A table of all pairs of a class and a value spares the hashing.
        let width = usize::try_from(most.abs_diff(least)).unwrap_or(usize::MAX).saturating_add(1);
        let pairs = Some(width.saturating_mul(self.count)).filter(|&pairs| pairs <= 4 * self.of.len());
        let (mut table, mut map, mut count) = (vec![0u32; pairs.unwrap_or(0)], FxHashMap::default(), 1);
        for (cell, class) in self.of.iter_mut().enumerate().filter(|(_, class)| **class != 0) {
            // Past so many classes a look-up misses the cache, here and in every search, and saves little.
            if count > MOST_SHARED {
                (*class, count) = (count, count + 1);
                continue;
            }
            let value = value(Cell::new(cell));
            let new = match pairs {
                Some(_) => &mut table[*class as usize * width + (value - least) as usize],
                None => map.entry((*class, value)).or_default(),
            };
            if *new == 0 {
                (*new, count) = (count, count + 1);
            }
            *class = *new;
        }
        self.count = count as usize;
    }

    fn finish(self) -> Classes<'static> {
        let mut samples = vec![None; self.count];
        // Classes are numbered as they first come, so the first cells are in order too, and near each other in memory.
        self.of.iter().enumerate().rev().for_each(|(cell, &class)| samples[class as usize] = Some(Cell::new(cell)));
        samples[0] = None;
        let narrow = || Codes::Narrow(self.of.iter().map(|&class| class as u8).collect());
        Classes { codes: Cow::Owned(if self.count <= 256 { narrow() } else { Codes::Wide(self.of) }), samples }
    }
}
