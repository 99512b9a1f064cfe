//! The marks that `[draw]` puts in a cell.

use super::answer::{bound, print};
use crate::expr::bind::Binder;
use crate::expr::{Cause, Env, Eval, Expr, Fault, Op, Set, Shape, Viewpoint};
use crate::grid::{Cell, Offset};
use crate::outcome::Replies;
use crate::rules::drawing::{Drawing, Mark, Motif};
use crate::rules::query::Print;

/// A mark in one cell.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Drawn {
    /// Which mark.
    pub mark: Mark,
    /// Whether the board alone puts it there, whatever the solution.
    pub is_given: bool,
    /// The neighbours that it leads to, or the sides that it is on. A double line has its step twice.
    pub steps: Vec<Offset>,
    /// What it says.
    pub text: String,
}

impl Drawn {
    /// A text, in the middle or in the corner.
    pub fn words(mark: Mark, is_given: bool, text: String) -> Self {
        Self { text, ..Self::new(mark, is_given) }
    }

    /// A mark with no steps and no text.
    pub fn new(mark: Mark, is_given: bool) -> Self {
        Self { mark, is_given, steps: Vec::new(), text: String::new() }
    }
}

impl Drawing {
    /// The same, specialised to a board.
    pub fn bound(&self, env: Env) -> Self {
        let binder = Binder(env);
        let motif = match &self.motif {
            Motif::Nothing => Motif::Nothing,
            Motif::Cells(test) => Motif::Cells(binder.expr(test)),
            Motif::Toward(set) => Motif::Toward(binder.set(set)),
            Motif::Outside(set) => Motif::Outside(binder.set(set)),
            Motif::Changes(key) => Motif::Changes(binder.expr(key)),
            Motif::Words(words) => Motif::Words(bound(words, binder)),
        };
        Self { motif, ..*self }
    }

    /// Whether it reads the placement at any cell.
    pub fn reads_placement(&self) -> bool {
        !self.is_settled(&|_| None)
    }

    /// Whether the board alone decides what it draws in `cell`, as it does for `given || placed` at a given.
    pub fn is_given(&self, eval: &Eval, cell: Cell) -> bool {
        self.is_settled(&|test| eval.holds(test, &Viewpoint::at(cell)).ok())
    }

    fn is_settled(&self, holds: Holds) -> bool {
        match &self.motif {
            Motif::Nothing => true,
            Motif::Cells(expr) => is_settled(expr, holds),
            Motif::Toward(set) => is_settled_set(set, holds),
            Motif::Outside(set) => !set.reads.picks,
            Motif::Changes(key) => !key.reads.picks,
            Motif::Words(words) => is_settled_text(words, holds),
        }
    }

    /// What it draws in `cell`. Where it reads a value that is not there, that is nothing.
    pub fn at(&self, eval: &Eval, cell: Cell) -> Result<Option<Drawn>, Fault> {
        let drawn = Drawn::new(self.mark, self.is_given(eval, cell));
        let (view, size) = (&Viewpoint::at(cell), eval.board().size());
        let sides = || Offset::SIDES.into_iter().filter_map(|side| Some((side, size.step(cell, side)?)));
        let steps = match &self.motif {
            Motif::Cells(test) => return Ok(or_nothing(eval.holds(test, view))?.then_some(drawn)),
            Motif::Nothing => return Ok(None),
            Motif::Words(words) => {
                let mut text = String::new();
                let text = or_nothing(print(words, eval, &Replies::default(), view, &mut text).map(|()| text))?;
                return Ok((!text.is_empty()).then_some(Drawn { text, ..drawn }));
            }
            Motif::Toward(set) => or_nothing(near(eval, set, view))?,
            Motif::Outside(set) => or_nothing(chosen(sides(), |other| Ok(!eval.contains(set, view, other)?)))?,
            Motif::Changes(key) => {
                let own = eval.defined(key, view)?;
                chosen(sides(), |other| Ok(eval.defined(key, &Viewpoint::at(other))? != own))?
            }
        };
        Ok((!steps.is_empty()).then_some(Drawn { steps, ..drawn }))
    }
}

fn or_nothing<T: Default>(result: Result<T, Fault>) -> Result<T, Fault> {
    result.or_else(|fault| if fault.cause() == Cause::NoValue { Ok(T::default()) } else { Err(fault) })
}

/// The steps whose cells pass `test`.
fn chosen(
    steps: impl Iterator<Item = (Offset, Cell)>,
    test: impl Fn(Cell) -> Result<bool, Fault>,
) -> Result<Vec<Offset>, Fault> {
    steps.filter_map(|(step, cell)| test(cell).map(|passes| passes.then_some(step)).transpose()).collect()
}

/// The steps of at most one row and one column that lead into `set`. One that is written as a step may lead off the board.
fn near(eval: &Eval, set: &Set, view: &Viewpoint) -> Result<Vec<Offset>, Fault> {
    let steps = (-1..=1).flat_map(|rows| (-1..=1).map(move |cols| Offset::new(rows, cols)));
    if let Shape::If(test, a, b) = &*set.shape {
        return near(eval, if eval.holds(test, view)? { a } else { b }, view);
    }
    if set.is_steps() {
        let stencil = eval.steps(set, view)?;
        return Ok(steps.filter(|&step| stencil.contains(step)).collect());
    }
    let size = eval.board().size();
    chosen(steps.filter_map(|step| Some((step, size.step(view.cell, step)?))), |cell| eval.contains(set, view, cell))
}

/// The outcome of a test that does not read the placement, if it is known.
type Holds<'a> = &'a dyn Fn(&Expr) -> Option<bool>;

/// Whether a choice is made without the placement, and falls on a branch that `is_settled`.
fn chooses<T>(test: &Expr, branches: [&T; 2], holds: Holds, settled: fn(&T, Holds) -> bool) -> bool {
    is_settled(test, holds)
        && match holds(test) {
            Some(outcome) => settled(branches[usize::from(!outcome)], holds),
            None => branches.iter().all(|branch| settled(branch, holds)),
        }
}

fn is_settled(expr: &Expr, holds: Holds) -> bool {
    match &*expr.op {
        _ if !expr.reads.picks => true,
        Op::If(test, a, b) => chooses(test, [a, b], holds, is_settled),
        op => op.is_arithmetic() && op.operands().all(|operand| is_settled(operand, holds)),
    }
}

fn is_settled_set(set: &Set, holds: Holds) -> bool {
    !set.reads.picks || matches!(&*set.shape, Shape::If(test, a, b) if chooses(test, [a, b], holds, is_settled_set))
}

fn is_settled_text(words: &Print, holds: Holds) -> bool {
    match words {
        Print::Text(_) => true,
        Print::Number(expr) | Print::Word(expr) => is_settled(expr, holds),
        Print::If(test, a, b) => chooses(test, [&**a, &**b], holds, is_settled_text),
        _ => false,
    }
}
