//! Evaluation of an expression at one cell.

use std::borrow::Cow;
use std::cell::RefCell;
use std::rc::Rc;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::fault::{Cause, Fault, Span};
use super::leaf::{Leaf, Reply};
use super::pieces::Poses;
use super::reads::Reads;
use super::tree::{Aggregate, Expr, Groups, Op};
use super::viewpoint::Viewpoint;
use super::watch::Watch;
use crate::board::{Board, Face};

use crate::clock::Clock;
use crate::grid::{Cell, Offset};
use crate::id::{LayerId, ListId, VarId};
use crate::layer::{Domain, Layer, Placement, Site};
use crate::outcome::{Ask, Replies, Value};

impl Expr {
    /// The fault of this expression at `view`.
    #[cold]
    pub fn fault(&self, cause: Cause, view: &Viewpoint) -> Fault {
        Fault::new(cause, self.span, (!self.reads.is_global()).then_some(view.cell))
    }
}

/// A board, and the clock that work on it runs against.
#[derive(Clone, Copy, Debug)]
pub struct Env<'a> {
    /// The board.
    pub board: &'a Board,
    /// The clock.
    pub clock: &'a Clock,
    /// The cells at which `visited` is kept.
    pub watch: &'a Watch,
    /// What each pick lays.
    pub poses: &'a Poses,
}

impl<'a> Env<'a> {
    /// A board, against a clock, for expressions that are on no route.
    pub fn new(board: &'a Board, clock: &'a Clock) -> Self {
        Self { board, clock, watch: Watch::NONE, poses: Poses::NONE }
    }

    /// A board, with no limit on the time.
    pub fn untimed(board: &'a Board) -> Self {
        Self::new(board, Clock::NEVER)
    }
}

/// The values of aggregates, by the address of their operation, and the group or the cell that they are for if they
/// are not the same everywhere. It must be used only for expressions that outlive it.
pub type Known = FxHashMap<(usize, Option<u32>), i64>;

/// Evaluates expressions on one board, for one placement, given the replies to the queries so far.
#[derive(Debug)]
pub struct Eval<'a> {
    pub(super) board: &'a Board,
    pub(super) clock: &'a Clock,
    watch: &'a Watch,
    placement: Option<&'a Placement>,
    replies: Option<&'a Replies>,
    known: RefCell<Known>,
    /// For each `reach` that reads the placement, by the address of its sight: the cells' groups, if it makes groups.
    pub(super) floods: RefCell<FxHashMap<usize, Option<Rc<Groups>>>>,
    /// How many members of sets it has listed, leaving out those of the aggregates that it has finished.
    pub(super) listed: std::cell::Cell<usize>,
}

impl<'a> Eval<'a> {
    /// An evaluator for expressions that read no placement and no query.
    pub fn new(Env { board, clock, watch, .. }: Env<'a>) -> Self {
        let (known, floods, listed) = Default::default();
        Self { board, clock, watch, placement: None, replies: None, known, floods, listed }
    }

    /// The same, with the replies to queries.
    pub fn replying(self, replies: &'a Replies) -> Self {
        Self { replies: Some(replies), ..self }
    }

    /// Swaps what it has worked out for what another evaluator of the same expressions has.
    pub fn exchange(&mut self, known: &mut Known) {
        std::mem::swap(self.known.get_mut(), known);
    }

    /// An evaluator like this one, for `placement`.
    pub fn placing<'b>(&'b self, placement: &'b Placement) -> Eval<'b> {
        let (known, floods, listed) = Default::default();
        Eval { placement: Some(placement), known, floods, listed, ..*self }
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
    pub fn holds(&self, expr: &Expr, view: &Viewpoint) -> Result<bool, Fault> {
        Ok(self.int(expr, view)? != 0)
    }

    /// The value of an expression. The commonest leaves are read without a call.
    #[inline(always)]
    pub fn int(&self, expr: &Expr, view: &Viewpoint) -> Result<i64, Fault> {
        match (&*expr.op, view.spoiled) {
            (Op::Int(value), _) => Ok(*value),
            (Op::Leaf(Leaf::Var(var)), 0) if *var != VarId::STEPS => Ok(view.vars[*var]),
            (&Op::Leaf(Leaf::Query(Reply { query, askers: 1, .. })), _)
                if let Some(replies) = self.replies
                    && let Some(reply) = replies.number_at(query, view.cell) =>
            {
                Ok(reply)
            }
            _ if expr.reads.queries => self.with_counts(expr, view),
            _ => self.compute(expr, view),
        }
    }

    fn compute(&self, expr: &Expr, view: &Viewpoint) -> Result<i64, Fault> {
        let fault = |cause| expr.fault(cause, view);
        Ok(match &*expr.op {
            Op::Int(value) => *value,
            Op::Leaf(leaf) => self.read(leaf, expr, view)?,
            Op::Unary(op, a) => op.apply(self.int(a, view)?).map_err(fault)?,
            Op::Binary(op, a, b) => op.apply(self.int(a, view)?, self.int(b, view)?).map_err(fault)?,
            Op::Call(function, arguments) => {
                let arguments = arguments.iter().map(|argument| self.int(argument, view));
                (function.apply)(&arguments.collect::<Result<SmallVec<[i64; 4]>, _>>()?).map_err(fault)?
            }
            Op::If(condition, a, b) => self.int(if self.decides(condition, view)? { a } else { b }, view)?,
            Op::At(frame, a) => self.int(a, &view.frame(*frame))?,
            Op::In(set) => self.contains(set, view, view.cell)?.into(),
            Op::Over(..) if let Some(value) = expr.memo.as_ref().and_then(|memo| memo.get(view.cell)) => value,
            Op::Over(how, set, each) => self.once(expr, view.cell, || {
                let (before, members) = (self.listed.replace(0), self.members(set, view)?);
                if let Some(memo) = &expr.memo {
                    memo.book(self.listed.get(), self.board.size().area(), || self.tally(*how, set, each));
                }
                let value = self.over(*how, members.into_iter().map(|cell| view.member(cell)), each)?;
                self.listed.set(before);
                value.map_err(fault)
            })?,
            Op::Each(how, list, each) => {
                self.once(expr, view.cell, || self.over(*how, self.entries(*list, view)?, each)?.map_err(fault))?
            }
            Op::Connected(set, sight) => {
                self.once(expr, view.cell, || Ok(self.is_connected(set, sight, view)?.into()))?
            }
            Op::Runs(set, test, list) => {
                let wanted = self.board.numbers(*list, view.cell).ok_or_else(|| fault(Cause::NoValue))?;
                let passes = self.members(set, view)?.into_iter().map(|cell| self.holds(test, &view.member(cell)));
                let passes = passes.collect::<Result<Vec<_>, _>>()?;
                let runs = passes.split(|&passes| !passes).map(|run| run.len() as i64);
                runs.filter(|&run| run != 0).eq(wanted.iter().copied().filter(|&run| run != 0)).into()
            }
        })
    }

    /// As [`holds`](Self::holds). The commonest test, a comparison, takes no call of its own.
    #[inline(always)]
    fn decides(&self, test: &Expr, view: &Viewpoint) -> Result<bool, Fault> {
        if let Op::Binary(op, a, b) = &*test.op
            && let (Op::Leaf(_), Op::Int(b)) = (&*a.op, &*b.op)
            && op.compares()
            && let Ok(a) = self.int(a, view)
        {
            return Ok(op.apply(a, *b) == Ok(1));
        }
        self.holds(test, view)
    }

    #[inline(always)]
    fn read(&self, leaf: &Leaf, expr: &Expr, view: &Viewpoint) -> Result<i64, Fault> {
        let (board, cell, fault) = (self.board, view.cell, |cause| expr.fault(cause, view));
        let mark = |layer: LayerId| self.placement.map_or(0, |placement| placement.layers[layer].at(cell.into()));
        Ok(match *leaf {
            Leaf::Param(param) => board.param(param).ok_or_else(|| Fault::new(Cause::NoValue, expr.span, None))?,
            Leaf::HasParam(param) => board.param(param).is_some().into(),
            Leaf::Rows => board.rows() as i64,
            Leaf::Cols => board.cols() as i64,
            Leaf::Row => board.size().position(cell).0 as i64 + 1,
            Leaf::Col => board.size().position(cell).1 as i64 + 1,
            Leaf::Value(layer) => self.face(layer, view).value().ok_or_else(|| fault(Cause::NoValue))?,
            Leaf::Is(layer, kind) => self.face(layer, view).is(kind).into(),
            Leaf::Field(list, field) => {
                board.entries(list)[view.entry as usize].read(field, view.entry as usize, board.size())
            }
            Leaf::Lookup(ref table) => table.at(board, cell),
            Leaf::Named(address) => {
                let off_board = || Fault::new(Cause::OffBoard, expr.span, None);
                (board.cell_at(address).ok_or_else(off_board)? == cell).into()
            }
            Leaf::Closed(side) => board.closed(cell, side).into(),
            Leaf::Var(VarId::STEPS) => view.steps,
            Leaf::Var(var) if view.spoiled >> var.0 & 1 != 0 => return Err(fault(Cause::Spoiled)),
            Leaf::Var(var) => view.vars[var],
            Leaf::Visited => self.watch.has_seen(view.vars, cell).into(),
            Leaf::Watched => self.watch.place(cell).into(),
            Leaf::Walled => view.before.is_some_and(|before| before.walled).into(),
            Leaf::Stuck => view.stuck.into(),
            Leaf::Placed(layer) => (mark(layer) != 0).into(),
            Leaf::Pick(layer) => mark(layer),
            Leaf::Link(layer, side) => self.link(layer, cell, side),
            Leaf::Covered | Leaf::Piece => return Err(fault(Cause::NoValue)),
            Leaf::Query(reply) => match *self.reply(view.ask(reply), expr.span)? {
                Value::Int(value) => value,
                Value::Big(_) | Value::Nothing | Value::Endless | Value::ForEveryCell(_) => {
                    return Err(fault(Cause::Overflow));
                }
            },
            Leaf::Fail(cause) => return Err(fault(cause)),
        })
    }

    /// The number that a decided layer puts on the link at one side of a cell.
    pub(super) fn link(&self, layer: LayerId, cell: Cell, side: Offset) -> i64 {
        self.placement.map_or(0, |placement| placement.layers[layer].beside(cell, side))
    }

    /// What a given layer shows at the cell, or at the link that the move in hand crosses. A jump crosses none.
    #[inline]
    fn face(&self, layer: Layer, view: &Viewpoint) -> Face {
        let size = self.board.size();
        let site = match layer.domain {
            Domain::Cells => Some(view.cell.into()),
            Domain::Links => view
                .before
                .map(|before| size.offset(view.cell, before.from))
                .filter(|back| back.rows.abs() + back.cols.abs() == 1)
                .and_then(|back| Site::link(size, view.cell, back)),
        };
        site.map_or(Face::BLANK, |site| self.board.face_at(layer.id, site))
    }

    /// An operation whose operands may be counts past 64 bits, though its own value is not.
    fn with_counts(&self, expr: &Expr, view: &Viewpoint) -> Result<i64, Fault> {
        self.compute(expr, view).or_else(|narrow| {
            if narrow.cause() != Cause::Overflow || !expr.op.is_arithmetic() || !expr.reads_a_count() {
                return Err(narrow);
            }
            self.unbounded(expr, view)?.try_into().map_err(|_| narrow)
        })
    }

    /// The reply to a query, if it is a number of any size.
    #[inline]
    pub fn reply(&self, ask: Ask, span: Span) -> Result<Cow<'a, Value>, Fault> {
        let cause = match self.replies.and_then(|replies| replies.value(ask)) {
            None => Cause::Unanswered(ask),
            Some(value) if matches!(*value, Value::Nothing) => Cause::Empty,
            Some(value) if matches!(*value, Value::Endless) => Cause::Endless(ask),
            Some(value) => return Ok(value),
        };
        Err(Fault::new(cause, span, ask.at))
    }

    #[inline(never)]
    fn once(&self, expr: &Expr, cell: Cell, compute: impl FnOnce() -> Result<i64, Fault>) -> Result<i64, Fault> {
        let group = match expr.groups() {
            _ if expr.reads.is_global() => None,
            Some(groups) if expr.reads.vars == 0 && !expr.reads.moves => groups.of[cell.index()],
            None if let Op::Over(_, set, each) = &*expr.op
                && each.reads.cells <= 1
                && each.reads.vars == 0
                && let Some(groups) = self.flooded(set) =>
            {
                groups.of[cell.index()]
            }
            // The answer is worked out anew after each query, and must not go through the same members again.
            None if expr.reads.queries
                && Reads { queries: false, ..expr.reads }.is_static()
                && matches!(&*expr.op, Op::Over(_, set, _) if set.stencil().is_none()) =>
            {
                Some(cell.index() as u32)
            }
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

    /// The viewpoint at each entry of a list that is asked for at `view`.
    pub fn entries<'v>(
        &self,
        list: ListId,
        view: &'v Viewpoint<'v>,
    ) -> Result<impl Iterator<Item = Viewpoint<'v>> + use<'a, 'v>, Fault> {
        let entries = self.board.entries(list);
        self.clock.tick(1 + entries.len())?;
        Ok(entries.iter().zip(0..).map(|(own, entry)| Viewpoint { entry, ..view.member(own.cell) }))
    }

    /// The outer fault is a member's; the inner cause is the aggregate's own.
    fn over<'v>(
        &self,
        how: Aggregate,
        members: impl Iterator<Item = Viewpoint<'v>>,
        each: &Expr,
    ) -> Result<Result<i64, Cause>, Fault> {
        let (mut total, mut best) = (i128::from(how == Aggregate::Product), None);
        for member in members {
            let value = self.int(each, &member)?;
            match how {
                Aggregate::Sum => total += i128::from(value),
                // Only a 0 brings a product back from past 64 bits, so it need not be exact there.
                Aggregate::Product => total = total.saturating_mul(value.into()),
                Aggregate::Best(sense) => best = Some(best.map_or(value, |best| sense.better(best, value))),
            }
        }
        Ok(match how {
            Aggregate::Sum | Aggregate::Product => total.try_into().map_err(|_| Cause::Overflow),
            Aggregate::Best(_) => best.ok_or(Cause::Empty),
        })
    }
}
