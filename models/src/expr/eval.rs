//! Evaluation of an expression at one cell.

use std::cell::RefCell;

use rustc_hash::FxHashMap;

use super::syntax::Span;
use super::{Aggregate, Expr, Frame, Op, Reply, Set};
use crate::board::Board;
use crate::cell_set::CellSet;
use crate::clock::{Clock, Expired};
use crate::grid::Cell;
use crate::outcome::{Ask, Placement, Replies, Value};
use crate::rules::STEPS;

/// Why an expression has no value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cause {
    /// The result does not fit in 64 bits.
    Overflow,
    /// `/` or `%` by zero.
    DivisionByZero,
    /// `pow` with a negative exponent.
    NegativePower,
    /// `sqrt` of a negative number.
    NegativeRoot,
    /// `value` of a cell that has none.
    NoValue,
    /// `prev` at the start of a route.
    NoPrevious,
    /// A cell name that is not on the board.
    OffBoard,
    /// A variable whose update had no value.
    Spoiled,
    /// `min` or `max` of nothing.
    Empty,
    /// A query that has not been solved yet.
    Unanswered(Ask),
    /// A query that a loop makes infinite.
    Endless(Ask),
    /// There was no time to work it out.
    Expired(Expired),
}

/// An expression without a value: why, where in the rules, and at which cell.
#[derive(Clone, Debug)]
pub struct Fault {
    /// Boxed, so that a `Result<i64, Fault>` is returned in registers.
    details: Box<(Cause, Span, Option<Cell>)>,
}

impl Fault {
    /// A fault of the expression at `span`.
    #[cold]
    pub fn new(cause: Cause, span: Span, cell: Option<Cell>) -> Self {
        Self { details: Box::new((cause, span, cell)) }
    }

    /// Why there is no value.
    pub fn cause(&self) -> Cause {
        self.details.0
    }

    /// Where in the rules.
    pub fn span(&self) -> Span {
        self.details.1
    }

    /// At which cell.
    pub fn cell(&self) -> Option<Cell> {
        self.details.2
    }
}

impl From<Expired> for Fault {
    fn from(expired: Expired) -> Self {
        Self::new(Cause::Expired(expired), Span::default(), None)
    }
}

/// The move in hand.
#[derive(Clone, Copy, Debug)]
pub struct Before<'a> {
    /// The cell left.
    pub from: Cell,
    /// The variables as they were there.
    pub vars: &'a [i64],
    /// Whether the move meets a wall.
    pub walled: bool,
}

/// Where an expression is evaluated. The checker has made sure that it reads only what is set here.
#[derive(Clone, Copy, Debug, Default)]
pub struct Spot<'a> {
    /// The cell at hand.
    pub cell: Cell,
    /// Where the set that this cell is a member of was asked for.
    pub asker: Option<&'a Spot<'a>>,
    /// The variables of the route.
    pub vars: &'a [i64],
    /// A bit for each variable that has no value.
    pub spoiled: u64,
    /// The moves made, the one in hand included. It stands in for `vars[STEPS]`.
    pub steps: i64,
    /// The move in hand.
    pub before: Option<&'a Before<'a>>,
    /// Whether no move is legal.
    pub stuck: bool,
}

impl<'a> Spot<'a> {
    /// At a cell, and on no route.
    #[inline]
    pub fn at(cell: Cell) -> Self {
        Self { cell, ..Self::default() }
    }

    /// At a member of a set that was asked for here.
    #[inline]
    pub fn member(&'a self, cell: Cell) -> Self {
        Self { cell, asker: Some(self), ..*self }
    }

    /// The query behind `reply`, as asked from here.
    #[inline]
    pub fn ask(&self, reply: Reply) -> Ask {
        let mut askers = std::iter::successors(Some(self), |spot| spot.asker);
        let [at, outer @ ..]: [_; Ask::LEVELS] =
            std::array::from_fn(|level| askers.next().filter(|_| reply.askers >> level & 1 != 0).map(|spot| spot.cell));
        Ask { query: reply.query, at, outer }
    }

    /// Calls `read` with the spot that `ask` is asked from.
    #[inline]
    pub fn asking<R>(ask: Ask, read: impl FnOnce(&Spot) -> R) -> R {
        let [at, outer, outermost] = [ask.at, ask.outer[0], ask.outer[1]].map(Option::unwrap_or_default);
        read(&Spot::at(outermost).member(outer).member(at))
    }

    /// At the asking cell, or the moment before.
    #[inline]
    pub fn frame(&self, frame: Frame) -> Self {
        match (frame, self.asker, self.before) {
            (Frame::Asker, Some(asker), _) => *asker,
            (Frame::Previous, _, Some(before)) => {
                Self { cell: before.from, vars: before.vars, steps: self.steps - 1, ..Self::default() }
            }
            _ => unreachable!("the checker admits a frame only where it exists"),
        }
    }
}

/// A board, and the clock that work on it runs against.
#[derive(Clone, Copy, Debug)]
pub struct Env<'a> {
    /// The board.
    pub board: &'a Board,
    /// The clock.
    pub clock: &'a Clock,
}

impl<'a> Env<'a> {
    /// A board, with no limit on the time.
    pub fn untimed(board: &'a Board) -> Self {
        Self { board, clock: Clock::NEVER }
    }
}

/// Evaluates expressions on one board, for one placement, given the replies to the queries so far.
#[derive(Debug)]
pub struct Eval<'a> {
    pub(super) board: &'a Board,
    pub(super) clock: &'a Clock,
    placement: Option<&'a Placement>,
    replies: Option<&'a Replies>,
    /// The values of aggregates that are the same at every cell, or throughout a group, by the address of their
    /// operation and that group. An evaluator is used only for expressions that outlive it.
    known: RefCell<FxHashMap<(usize, Option<u32>), i64>>,
}

impl<'a> Eval<'a> {
    /// An evaluator for expressions that read no placement and no query.
    pub fn new(Env { board, clock }: Env<'a>) -> Self {
        Self { board, clock, placement: None, replies: None, known: RefCell::default() }
    }

    /// The same, with the replies to queries.
    pub fn replying(self, replies: &'a Replies) -> Self {
        Self { replies: Some(replies), ..self }
    }

    /// An evaluator like this one, for `placement`.
    pub fn placing<'b>(&'b self, placement: &'b Placement) -> Eval<'b> {
        Eval { placement: Some(placement), known: RefCell::default(), ..*self }
    }

    /// The board.
    pub fn board(&self) -> &'a Board {
        self.board
    }

    /// The clock.
    pub fn clock(&self) -> &'a Clock {
        self.clock
    }

    /// Whether a truth holds.
    #[inline]
    pub fn holds(&self, expr: &Expr, spot: &Spot) -> Result<bool, Fault> {
        Ok(self.int(expr, spot)? != 0)
    }

    /// The value of an expression. The commonest leaves are read without a call.
    #[inline(always)]
    pub fn int(&self, expr: &Expr, spot: &Spot) -> Result<i64, Fault> {
        match &*expr.op {
            Op::Int(value) => Ok(*value),
            Op::Var(var) if *var != STEPS && spot.spoiled == 0 => Ok(spot.vars[*var]),
            _ => self.compute(expr, spot),
        }
    }

    fn compute(&self, expr: &Expr, spot: &Spot) -> Result<i64, Fault> {
        let (board, cell) = (self.board, spot.cell);
        let fault = |cause| Fault::new(cause, expr.span, (!expr.reads.is_global()).then_some(cell));
        Ok(match &*expr.op {
            Op::Int(value) => *value,
            Op::Param(param) => board.params()[*param],
            Op::Rows => board.rows() as i64,
            Op::Cols => board.cols() as i64,
            Op::Row => board.size().position(cell).0 as i64 + 1,
            Op::Col => board.size().position(cell).1 as i64 + 1,
            Op::Value => board.face(cell).value().ok_or_else(|| fault(Cause::NoValue))?,
            Op::Is(kind) => board.face(cell).is(*kind).into(),
            Op::Named(address) => {
                let off_board = || Fault::new(Cause::OffBoard, expr.span, None);
                (board.cell_at(*address).ok_or_else(off_board)? == cell).into()
            }
            Op::Closed(side) => board.closed(cell, *side).into(),
            Op::Lookup(table) => table.values[board.faces().code(cell)],
            Op::Var(STEPS) => spot.steps,
            Op::Var(var) if spot.spoiled >> var & 1 != 0 => return Err(fault(Cause::Spoiled)),
            Op::Var(var) => spot.vars[*var],
            Op::Walled => spot.before.is_some_and(|before| before.walled).into(),
            Op::Stuck => spot.stuck.into(),
            Op::Placed => self.placement.is_some_and(|placement| placement.placed().contains(cell)).into(),
            Op::Pick => self.placement.map_or(0, |placement| placement.pick(cell)),
            Op::Query(reply) => match self.reply(spot.ask(*reply), expr.span)? {
                Value::Int(value) => *value,
                _ => return Err(fault(Cause::Overflow)),
            },
            Op::Fail(cause) => return Err(fault(*cause)),
            Op::Unary(..) | Op::Binary(..) if expr.reads.queries => self.with_counts(expr, spot)?,
            Op::Unary(op, a) => op.apply(self.int(a, spot)?).map_err(fault)?,
            Op::Binary(op, a, b) => op.apply(self.int(a, spot)?, self.int(b, spot)?).map_err(fault)?,
            Op::If(condition, a, b) => self.int(if self.holds(condition, spot)? { a } else { b }, spot)?,
            Op::At(frame, a) => self.int(a, &spot.frame(*frame))?,
            Op::In(set) => self.contains(set, spot, cell)?.into(),
            Op::Over(how, set, each) => self.once(expr, cell, || self.over(*how, set, each, spot)?.map_err(fault))?,
            Op::Connected(set) => self.once(expr, cell, || {
                let cells = CellSet::of(board.size(), self.members(set, spot)?);
                Ok((cells.components().len() <= 1).into())
            })?,
        })
    }

    /// An operation whose operands may be past 64 bits, though its value is not.
    #[inline(never)]
    fn with_counts(&self, expr: &Expr, spot: &Spot) -> Result<i64, Fault> {
        let fault = |cause| Fault::new(cause, expr.span, (!expr.reads.is_global()).then_some(spot.cell));
        let narrow = || match &*expr.op {
            Op::Binary(op, a, b) => op.apply(self.int(a, spot)?, self.int(b, spot)?).map_err(fault),
            Op::Unary(op, a) => op.apply(self.int(a, spot)?).map_err(fault),
            _ => unreachable!("only operations have operands"),
        };
        narrow().or_else(|narrow| match narrow.cause() {
            Cause::Overflow if expr.reads_a_count() => self.unbounded(expr, spot)?.try_into().map_err(|_| narrow),
            _ => Err(narrow),
        })
    }

    /// The reply to a query, if it is a number of any size.
    pub fn reply(&self, ask: Ask, span: Span) -> Result<&'a Value, Fault> {
        let at = ask.at;
        match self.replies.and_then(|replies| replies.value(ask)) {
            None => Err(Fault::new(Cause::Unanswered(ask), span, at)),
            Some(Value::Nothing) => Err(Fault::new(Cause::Empty, span, at)),
            Some(Value::Endless) => Err(Fault::new(Cause::Endless(ask), span, at)),
            Some(value) => Ok(value),
        }
    }

    #[inline(never)]
    fn once(&self, expr: &Expr, cell: Cell, compute: impl FnOnce() -> Result<i64, Fault>) -> Result<i64, Fault> {
        let group = match expr.groups() {
            _ if expr.reads.is_global() => None,
            Some(groups) if expr.reads.vars == 0 && !expr.reads.moves => groups.of[cell.index()],
            _ => return compute(),
        };
        let key = (std::ptr::from_ref::<Op>(&expr.op).addr(), group);
        if let Some(&value) = self.known.borrow().get(&key) {
            return Ok(value);
        }
        let value = compute()?;
        self.known.borrow_mut().insert(key, value);
        Ok(value)
    }

    /// The outer fault is a member's; the inner cause is the aggregate's own.
    fn over(&self, how: Aggregate, set: &Set, each: &Expr, spot: &Spot) -> Result<Result<i64, Cause>, Fault> {
        let (mut sum, mut best) = (0i128, None);
        for cell in self.members(set, spot)? {
            let value = self.int(each, &spot.member(cell))?;
            match how {
                Aggregate::Sum => sum += i128::from(value),
                Aggregate::Best(sense) => best = Some(best.map_or(value, |best| sense.better(best, value))),
            }
        }
        Ok(match how {
            Aggregate::Sum => sum.try_into().map_err(|_| Cause::Overflow),
            Aggregate::Best(_) => best.ok_or(Cause::Empty),
        })
    }
}
