//! The moves of a walk, one at a time.

use smallvec::SmallVec;

use super::game::Game;
use crate::cell_set::CellSet;
use crate::expr::{Before, Env, Eval, Expr, Fault, Leaf, Op, Viewpoint, column};
use crate::grid::Cell;
use crate::id::VarId;
use crate::outcome::Ask;
use crate::rules::Walk;
use crate::rules::query::Space;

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
    pub tracked: Vec<VarId>,
    gathered: Vec<VarId>,
    /// The variables to update, `steps` aside.
    pub updated: Vec<VarId>,
    neutral: Vars,
    /// The most that `steps` is counted to.
    horizon: i64,
    /// The cells that may be stood on.
    pub on: CellSet,
    end_reads_stuck: bool,
    /// Whether the board has any wall.
    pub has_walls: bool,
}

impl<'a> Stepper<'a> {
    /// A stepper for the states of `space`.
    pub fn new(game: &'a Game, walk: &'a Walk, space: &Space) -> Result<Self, Fault> {
        let mut neutral = Vars::from_elem(0, walk.vars.len());
        space.gathered.iter().for_each(|&(var, fold)| neutral[var.index()] = fold.neutral());
        let kept = space.tracked.iter().copied().chain(space.gathered.iter().map(|&(var, _)| var));
        let furthest = space.horizon.iter().map(|constant| game.constant(constant).unwrap_or(i64::MAX)).max();
        Ok(Self {
            eval: Eval::new(game.env()),
            walk,
            tracked: space.tracked.clone(),
            updated: kept.filter(|&var| var != VarId::STEPS).collect(),
            neutral,
            // Two past the furthest, so that `prev.steps` is past it too.
            horizon: furthest.map_or(i64::MAX, |furthest| furthest.max(0).saturating_add(2)),
            on: column::truths(game.env(), &walk.on, &CellSet::full(game.board.size()))?,
            has_walls: game.board.walls().next().is_some(),
            gathered: space.gathered.iter().map(|&(var, _)| var).collect(),
            end_reads_stuck: walk.end.mentions(|op| *op == Op::Leaf(Leaf::Stuck)),
        })
    }

    /// A stepper that tracks in full everything that `space` keeps: the rules as they are written.
    pub fn literal(game: &'a Game, walk: &'a Walk, space: &Space) -> Result<Self, Fault> {
        let mut tracked: Vec<VarId> = space.gathered.iter().map(|&(var, _)| var).chain([VarId::STEPS]).collect();
        tracked.extend(&space.tracked);
        tracked.sort_unstable();
        tracked.dedup();
        Self::new(game, walk, &Space { tracked, ..Space::default() })
    }

    /// The cells where a route may begin.
    pub fn starts(&self) -> Result<CellSet, Fault> {
        column::truths(Env { board: self.eval.board(), clock: self.eval.clock() }, &self.walk.start, &self.on)
    }

    /// Whether a route may begin at `cell`.
    pub fn may_start(&self, cell: Cell) -> Result<bool, Fault> {
        Ok(self.on.contains(cell) && self.eval.holds(&self.walk.start, &Viewpoint::at(cell))?)
    }

    /// The variables of the state whose tracked values are `values`.
    #[inline]
    pub fn unpack(&self, values: &[i64]) -> Vars {
        let mut vars = Vars::from_slice(&self.neutral);
        self.tracked.iter().zip(values).for_each(|(&var, &value)| vars[var.index()] = value);
        vars
    }

    /// The tracked values among `vars`.
    #[inline]
    pub fn pack(&self, vars: &[i64]) -> Vars {
        let mut values = Vars::from_slice(&vars[..self.tracked.len()]);
        values.iter_mut().zip(&self.tracked).for_each(|(value, &var)| *value = vars[var.index()]);
        values
    }

    /// What a move, or with `steps` 0 a start, brings to each gathered variable, given the variables after it.
    #[inline]
    pub fn brought(&self, after: &[i64], steps: i64) -> impl Iterator<Item = i64> {
        self.gathered.iter().map(move |&var| if var == VarId::STEPS { steps } else { after[var] })
    }

    /// The variables on the first cell of a route.
    pub fn open(&self, cell: Cell) -> Result<Vars, Fault> {
        let mut vars = self.neutral.clone();
        // The first gain reads the state, so the total comes last.
        let (total, state): (Vec<VarId>, Vec<VarId>) = self.updated.iter().partition(|&&var| var == VarId::TOTAL);
        for var in state.into_iter().chain(total) {
            vars[var.index()] =
                self.eval.int(&self.walk.vars[var].start, &Viewpoint { vars: &vars, ..Viewpoint::at(cell) })?;
        }
        Ok(vars)
    }

    /// Calls `visit` with the cell and the variables after each legal move.
    #[inline]
    pub fn moves(&self, from: Cell, vars: &[i64], mut visit: impl FnMut(Cell, &[i64])) -> Result<(), Fault> {
        let mut after = Vars::from_slice(vars);
        for to in self.eval.members(&self.walk.moves, &standing(from, vars))? {
            if self.update(self.walk, from, vars, to, &mut after)? {
                visit(to, &after);
            }
        }
        Ok(())
    }

    /// The variables after a move to `to`, unless that move is illegal.
    pub fn step(&self, from: Cell, vars: &[i64], to: Cell) -> Result<Option<Vars>, Fault> {
        let mut after = Vars::from_slice(vars);
        let legal = self.eval.contains(&self.walk.moves, &standing(from, vars), to)?
            && self.update(self.walk, from, vars, to, &mut after)?;
        Ok(legal.then_some(after))
    }

    /// Whether `walk` lets a route enter `to`, if its moves lead there; and then the variables `after` that.
    #[inline]
    pub fn update(&self, walk: &Walk, from: Cell, vars: &[i64], to: Cell, after: &mut [i64]) -> Result<bool, Fault> {
        // An `allow` that reads no variable is asked before they are updated.
        let (eval, allow_is_early) = (&self.eval, walk.allow.reads.vars == 0);
        if !self.on.contains(to) {
            return Ok(false);
        }
        let before = Before { from, vars, walled: self.has_walls && eval.board().walled(from, to) };
        let during =
            Viewpoint { vars, steps: vars[VarId::STEPS].saturating_add(1), before: Some(&before), ..Viewpoint::at(to) };
        if before.walled && !eval.holds(&walk.cross, &during)? || allow_is_early && !eval.holds(&walk.allow, &during)? {
            return Ok(false);
        }
        // An update without a value is an error only if the move turns out to be legal.
        let (mut spoiled, mut fault) = (0, None);
        for &var in &self.updated {
            match eval.int(&walk.vars[var].next, &during) {
                Ok(value) => after[var] = value,
                Err(first) => (spoiled, fault) = (spoiled | 1 << var.0, fault.or(Some(first))),
            }
        }
        after[VarId::STEPS] = during.steps.min(self.horizon);
        let allowed = if allow_is_early {
            Ok(true)
        } else {
            eval.holds(&walk.allow, &Viewpoint { vars: after, spoiled, ..during })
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
        self.eval.holds(&self.walk.end, &Viewpoint { stuck: self.end_reads_stuck && stuck()?, ..standing(cell, vars) })
    }

    /// The value of a query's expression for a route that ends with these variables, as `ask` asks it.
    #[inline]
    pub fn read(eval: &Eval, expr: &Expr, cell: Cell, vars: &[i64], ask: Ask) -> Result<i64, Fault> {
        eval.clock().tick(1)?;
        Viewpoint::asking(ask, |asker| eval.int(expr, &Viewpoint { asker: Some(asker), ..standing(cell, vars) }))
    }
}

/// At a cell of a route, with no move in hand.
#[inline]
pub(crate) fn standing(cell: Cell, vars: &[i64]) -> Viewpoint<'_> {
    Viewpoint { vars, steps: vars[VarId::STEPS], ..Viewpoint::at(cell) }
}
