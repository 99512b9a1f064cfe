//! The moves of a walk, one at a time.

use smallvec::SmallVec;

use super::Game;
use crate::cell_set::CellSet;
use crate::error::ErrorKind;
use crate::expr::arithmetic::Fold;
use crate::expr::{Before, Cause, Env, Eval, Expr, Fault, Op, Spot, column};
use crate::grid::Cell;
use crate::outcome::{Ask, Value};
use crate::rules::plan::{Measure, Space};
use crate::rules::query::{Query, Tally};
use crate::rules::{STEPS, TOTAL, Walk};

/// The values of all variables of a route.
pub type Vars = SmallVec<[i64; 8]>;

/// Plays the moves of a walk, keeping the variables of one [`Space`].
///
/// A gathered variable holds its neutral value before each move, so that afterwards it holds what that move brought.
#[derive(Debug)]
pub struct Stepper<'a> {
    eval: Eval<'a>,
    walk: &'a Walk,
    /// The variables that are part of a state.
    pub tracked: Vec<usize>,
    /// The variables to update, `steps` aside.
    updated: Vec<usize>,
    neutral: Vars,
    /// The most that `steps` is counted to.
    horizon: i64,
    on: CellSet,
    /// Whether `allow` can be asked before the variables are updated.
    allow_is_early: bool,
    end_reads_stuck: bool,
    has_walls: bool,
}

impl<'a> Stepper<'a> {
    /// A stepper for the states of `space`.
    pub fn new(game: &'a Game, walk: &'a Walk, space: &Space) -> Result<Self, Fault> {
        let mut neutral = Vars::from_elem(0, walk.vars.len());
        space.gathered.iter().for_each(|&(var, fold)| neutral[var] = fold.neutral());
        let kept = space.tracked.iter().copied().chain(space.gathered.iter().map(|&(var, _)| var));
        let furthest = space.horizon.iter().map(|constant| game.constant(constant).unwrap_or(i64::MAX)).max();
        Ok(Self {
            eval: Eval::new(game.env()),
            walk,
            tracked: space.tracked.clone(),
            updated: kept.filter(|&var| var != STEPS).collect(),
            neutral,
            // Two past the furthest, so that `prev.steps` is past it too.
            horizon: furthest.map_or(i64::MAX, |furthest| furthest.max(0).saturating_add(2)),
            on: column::truths(game.env(), &walk.on, &CellSet::full(game.board.size()))?,
            has_walls: game.board.walls().next().is_some(),
            allow_is_early: walk.allow.reads.vars == 0,
            end_reads_stuck: walk.end.mentions(|op| *op == Op::Stuck),
        })
    }

    /// A stepper that tracks in full everything that `space` keeps: the rules as they are written.
    pub fn literal(game: &'a Game, walk: &'a Walk, space: &Space) -> Result<Self, Fault> {
        let mut tracked: Vec<usize> = space.gathered.iter().map(|&(var, _)| var).chain([STEPS]).collect();
        tracked.extend(&space.tracked);
        tracked.sort_unstable();
        tracked.dedup();
        Self::new(game, walk, &Space { tracked, ..Space::default() })
    }

    /// The cells where a route may begin.
    pub fn starts(&self) -> Result<CellSet, Fault> {
        column::truths(Env { board: self.eval.board(), clock: self.eval.clock() }, &self.walk.start, &self.on)
    }

    /// The number of cells that may be stood on.
    pub fn standing_room(&self) -> usize {
        self.on.len()
    }

    /// Whether a route may begin at `cell`.
    pub fn may_start(&self, cell: Cell) -> Result<bool, Fault> {
        Ok(self.on.contains(cell) && self.eval.holds(&self.walk.start, &Spot::at(cell))?)
    }

    /// The variables of the state whose tracked values are `values`.
    #[inline]
    pub fn unpack(&self, values: &[i64]) -> Vars {
        let mut vars = Vars::from_slice(&self.neutral);
        self.tracked.iter().zip(values).for_each(|(&var, &value)| vars[var] = value);
        vars
    }

    /// The tracked values among `vars`.
    #[inline]
    pub fn pack(&self, vars: &[i64]) -> Vars {
        let mut values = Vars::from_slice(&vars[..self.tracked.len()]);
        values.iter_mut().zip(&self.tracked).for_each(|(value, &var)| *value = vars[var]);
        values
    }

    /// The variables on the first cell of a route.
    pub fn open(&self, cell: Cell) -> Result<Vars, Fault> {
        let mut vars = self.neutral.clone();
        // The first gain reads the state, so the total comes last.
        let (total, state): (Vec<usize>, Vec<usize>) = self.updated.iter().partition(|&&var| var == TOTAL);
        for var in state.into_iter().chain(total) {
            vars[var] = self.eval.int(&self.walk.vars[var].start, &Spot { vars: &vars, ..Spot::at(cell) })?;
        }
        Ok(vars)
    }

    /// Calls `visit` with the cell and the variables after each legal move.
    #[inline]
    pub fn moves(&self, from: Cell, vars: &[i64], mut visit: impl FnMut(Cell, &[i64])) -> Result<(), Fault> {
        let mut after = Vars::from_slice(vars);
        for to in self.eval.members(&self.walk.moves, &standing(from, vars))? {
            if self.update(from, vars, to, &mut after)? {
                visit(to, &after);
            }
        }
        Ok(())
    }

    /// The variables after a move to `to`, unless that move is illegal.
    pub fn step(&self, from: Cell, vars: &[i64], to: Cell) -> Result<Option<Vars>, Fault> {
        let mut after = Vars::from_slice(vars);
        let legal = self.eval.contains(&self.walk.moves, &standing(from, vars), to)?
            && self.update(from, vars, to, &mut after)?;
        Ok(legal.then_some(after))
    }

    #[inline]
    fn update(&self, from: Cell, vars: &[i64], to: Cell, after: &mut [i64]) -> Result<bool, Fault> {
        let (eval, walk) = (&self.eval, self.walk);
        if !self.on.contains(to) {
            return Ok(false);
        }
        let before = Before { from, vars, walled: self.has_walls && eval.board().walled(from, to) };
        let during = Spot { vars, steps: vars[STEPS].saturating_add(1), before: Some(&before), ..Spot::at(to) };
        if before.walled && !eval.holds(&walk.cross, &during)?
            || self.allow_is_early && !eval.holds(&walk.allow, &during)?
        {
            return Ok(false);
        }
        // An update without a value is an error only if the move turns out to be legal.
        let (mut spoiled, mut fault) = (0, None);
        for &var in &self.updated {
            match eval.int(&walk.vars[var].next, &during) {
                Ok(value) => after[var] = value,
                Err(first) => (spoiled, fault) = (spoiled | 1 << var, fault.or(Some(first))),
            }
        }
        after[STEPS] = during.steps.min(self.horizon);
        let allowed = if self.allow_is_early {
            Ok(true)
        } else {
            eval.holds(&walk.allow, &Spot { vars: after, spoiled, ..during })
        };
        match (allowed, fault) {
            (Ok(true) | Err(_), Some(fault)) => Err(fault),
            (allowed, _) => allowed,
        }
    }

    /// Whether a route may stop here. `stuck` is asked only if the rules read it.
    #[inline]
    pub fn may_end(
        &self,
        cell: Cell,
        vars: &[i64],
        stuck: impl FnOnce() -> Result<bool, Fault>,
    ) -> Result<bool, Fault> {
        self.eval.holds(&self.walk.end, &Spot { stuck: self.end_reads_stuck && stuck()?, ..standing(cell, vars) })
    }

    /// The value of a query's expression for a route that ends with these variables, as `ask` asks it.
    #[inline]
    pub fn read(eval: &Eval, expr: &Expr, cell: Cell, vars: &[i64], ask: Ask) -> Result<i64, Fault> {
        eval.clock().tick(1)?;
        Spot::asking(ask, |asker| eval.int(expr, &Spot { asker: Some(asker), ..standing(cell, vars) }))
    }
}

#[inline]
fn standing(cell: Cell, vars: &[i64]) -> Spot<'_> {
    Spot { vars, steps: vars[STEPS], ..Spot::at(cell) }
}

/// A [`Measure`] on one board: turns what a move brings to the gathered variables into a length.
#[derive(Debug)]
pub struct Gauge<'a> {
    /// How lengths gather along a route.
    pub fold: Fold,
    objective: &'a Expr,
    /// Each term's variable, its place among the gathered ones, and its factor.
    terms: Vec<(usize, usize, i64)>,
}

impl<'a> Gauge<'a> {
    /// The gauge of an `objective` that was planned as `measure`.
    pub fn new(game: &Game, space: &Space, measure: &Measure, objective: &'a Expr) -> Result<Self, Fault> {
        let term = |(var, factor): &(usize, Expr)| {
            Ok((*var, space.gathered.partition_point(|(other, _)| other < var), game.constant(factor)?))
        };
        Ok(Self { fold: measure.fold, objective, terms: measure.terms.iter().map(term).collect::<Result<_, Fault>>()? })
    }

    /// What a move, or with `steps` 0 a start, brings to each gathered variable, given the variables after it.
    #[inline]
    pub fn brought(space: &Space, after: &[i64], steps: i64) -> impl Iterator<Item = i64> {
        space.gathered.iter().map(move |&(var, _)| if var == STEPS { steps } else { after[var] })
    }

    /// The length of a move or a start that arrives at `cell` and brings `brought`.
    #[inline]
    pub fn length(&self, brought: &[i64], cell: Cell) -> Result<i64, Fault> {
        let mut terms = self.terms.iter();
        let sum = terms.try_fold(0i64, |sum, &(_, at, factor)| sum.checked_add(brought[at].checked_mul(factor)?));
        sum.ok_or_else(|| self.overflow(cell))
    }

    /// The length of stopping in a state: the part of the objective that is not gathered.
    pub fn closing(&self, eval: &Eval, cell: Cell, mut vars: Vars, ask: Ask) -> Result<i64, Fault> {
        self.terms.iter().for_each(|&(var, ..)| vars[var] = self.fold.neutral());
        Stepper::read(eval, self.objective, cell, &vars, ask)
    }

    /// The fault of a length that overflows at `cell`.
    pub fn overflow(&self, cell: Cell) -> Fault {
        Fault::new(Cause::Overflow, self.objective.span, Some(cell))
    }
}

/// A [`Tally`] on one board: arithmetic on counts, as exact as the query needs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Counter {
    /// In full.
    Exact,
    /// Modulo a positive number.
    Modulo(i64),
    /// Never past a number.
    UpTo(i64),
}

impl Counter {
    /// The counter of a query that counts.
    pub fn of(game: &Game, query: &Query) -> crate::error::Result<Option<Self>> {
        let constant = |expr| game.constant(expr).map_err(|fault| game.error(&fault));
        Ok(Some(match &query.tally {
            None => return Ok(None),
            Some(Tally::Exact) => Self::Exact,
            Some(Tally::Against(limit)) => constant(limit)?.max(0).checked_add(1).map_or(Self::Exact, Self::UpTo),
            Some(Tally::Modulo(modulus)) => match constant(modulus)? {
                value @ 1.. => Self::Modulo(value),
                value => {
                    let message = format!("a count cannot be taken modulo {value}; expected a positive number");
                    return Err(game.rules.error(ErrorKind::Evaluation, modulus.span, message));
                }
            },
        }))
    }

    /// Adds `more` to `count`. Either may be [`Value::Endless`].
    #[inline]
    pub fn add(self, count: &mut Value, more: &Value) {
        let big = |value: Value| match value {
            Value::Big(count) => *count,
            Value::Int(count) => count.unsigned_abs().into(),
            _ => unreachable!("a count is a number"),
        };
        *count = match (self, std::mem::replace(count, Value::Nothing), more) {
            (Self::UpTo(most), Value::Int(a), Value::Int(b)) => Value::Int(a.saturating_add(*b).min(most)),
            (Self::UpTo(most), ..) => Value::Int(most),
            (_, Value::Endless, _) | (_, _, Value::Endless) => Value::Endless,
            (Self::Modulo(modulus), Value::Int(a), Value::Int(b)) => {
                Value::Int(((a as u64 + *b as u64) % modulus as u64) as i64)
            }
            (_, Value::Int(a), Value::Int(b)) if let Some(sum) = a.checked_add(*b) => Value::Int(sum),
            (_, a, Value::Big(b)) => Value::Big(Box::new(big(a) + &**b)),
            (_, a, b) => Value::Big(Box::new(big(a) + big(b.clone()))),
        };
    }
}
