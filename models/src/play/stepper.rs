//! The moves of a walk, one at a time.

use std::borrow::Cow;
use std::ops::RangeInclusive;

use smallvec::SmallVec;

use super::game::Game;
use crate::cell_set::CellSet;
use crate::expr::{Before, Cause, Env, Eval, Expr, Fault, Leaf, Op, Span, Viewpoint, column};
use crate::grid::Cell;
use crate::id::VarId;
use crate::outcome::Ask;
use crate::rules::query::Space;
use crate::rules::{Walk, Walkers};

/// The values of all variables of a route.
pub type Vars = SmallVec<[i64; 8]>;

/// Plays the moves of a walk, keeping the variables of one [`Space`].
///
/// A gathered variable holds its neutral value before each move, so that afterwards it holds what that move brought.
#[derive(Debug)]
pub struct Stepper<'a> {
    env: Env<'a>,
    eval: Eval<'a>,
    /// The rules, with the asking cells put in.
    pub walk: Cow<'a, Walk>,
    /// The variable that counts the walkers, and how many there may be.
    walkers: Option<(VarId, RangeInclusive<i64>)>,
    /// Whether it keeps which cells have been visited.
    pub visits: bool,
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
    /// A stepper for the states of `space`, as `ask` needs them.
    pub fn new(game: &'a Game, walk: &'a Walk, space: &Space, ask: Ask) -> Result<Self, Fault> {
        let words = if space.visits { game.watch.words() } else { 0..0 };
        let walkers = walk.walkers.as_ref().map(|Walkers { range: [least, most], count }| {
            Ok::<_, Fault>((*count, game.constant(least)?..=game.constant(most)?))
        });
        let (walkers, mut neutral) = (walkers.transpose()?, Vars::from_elem(0, walk.vars.len() + words.len()));
        let is_counted = |var: VarId| var == VarId::STEPS || walkers.as_ref().is_some_and(|walkers| walkers.0 == var);
        space.gathered.iter().for_each(|&(var, fold)| neutral[var.index()] = fold.neutral());
        let kept = space.tracked.iter().copied().chain(space.gathered.iter().map(|&(var, _)| var));
        let furthest = space.horizon.iter().map(|constant| game.constant(constant).unwrap_or(i64::MAX)).max();
        Ok(Self {
            env: game.env(),
            eval: Eval::new(game.env()),
            walk: asked(game, walk, space, ask),
            visits: space.visits,
            tracked: space.tracked.iter().copied().chain(words.map(VarId::new)).collect(),
            updated: kept.filter(|&var| !is_counted(var)).collect(),
            walkers,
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
    pub fn literal(game: &'a Game, walk: &'a Walk, ask: Ask) -> Result<Self, Fault> {
        let space = game.space(ask);
        let mut tracked: Vec<VarId> = space.gathered.iter().map(|&(var, _)| var).chain([VarId::STEPS]).collect();
        tracked.extend(space.tracked.iter().chain(walk.contacts.iter().map(|contact| &contact.var)));
        tracked.sort_unstable();
        tracked.dedup();
        Self::new(game, walk, &Space { tracked, visits: space.visits, ..Space::default() }, ask)
    }

    /// The cells where a lone route may begin.
    pub fn starts(&self) -> Result<CellSet, Fault> {
        column::truths(self.env, &self.walk.start, &self.on)
    }

    /// The variables before any route.
    pub fn blank(&self) -> Vars {
        self.neutral.clone()
    }

    /// How many routes have been begun, if there can be several.
    #[inline]
    pub fn walkers(&self, vars: &[i64]) -> Option<i64> {
        self.walkers.as_ref().map(|walkers| vars[walkers.0])
    }

    /// Whether the routes so far are enough for a solution.
    pub fn suffices(&self, vars: &[i64]) -> bool {
        self.walkers.as_ref().is_none_or(|(count, range)| range.contains(&vars[*count]))
    }

    /// Whether another route may follow those so far.
    pub fn has_room(&self, vars: &[i64]) -> bool {
        self.walkers.as_ref().is_some_and(|(count, range)| vars[*count] < *range.end())
    }

    /// The variables on `cell`, if a route may begin there after others have left them as they were `before`.
    pub fn begin(&self, before: &[i64], cell: Cell) -> Result<Option<Vars>, Fault> {
        let mut vars = Vars::from_slice(before);
        self.walkers.iter().for_each(|walkers| vars[walkers.0.index()] += 1);
        let may_start = self.on.contains(cell) && self.eval.holds(&self.walk.start, &standing(cell, &vars))?;
        may_start.then(|| self.opened(vars, cell)).transpose()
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

    /// The variables on one of the [starts](Self::starts).
    pub fn open(&self, cell: Cell) -> Result<Vars, Fault> {
        self.opened(self.blank(), cell)
    }

    fn opened(&self, mut vars: Vars, cell: Cell) -> Result<Vars, Fault> {
        for &var in self.updated.iter().filter(|&&var| var != VarId::TOTAL) {
            vars[var.index()] = self.eval.int(&self.walk.vars[var].start, &standing(cell, &vars))?;
        }
        // The first gain reads the state, so the total comes last.
        if self.updated.contains(&VarId::TOTAL) {
            let (gain, view) = (&self.walk.vars[VarId::TOTAL].start, standing(cell, &vars));
            let total = self.eval.int(gain, &view)?.checked_add(view.vars[VarId::TOTAL]);
            vars[VarId::TOTAL.index()] = total.ok_or_else(|| gain.fault(Cause::Overflow, &view))?;
        }
        self.env.watch.land(&mut vars, cell);
        Ok(vars)
    }

    /// Calls `visit` with the cell and the variables after each legal move.
    #[inline]
    pub fn moves(&self, from: Cell, vars: &[i64], mut visit: impl FnMut(Cell, &[i64])) -> Result<(), Fault> {
        let mut after = Vars::from_slice(vars);
        for to in self.eval.members(&self.walk.moves, &standing(from, vars))? {
            if self.update(&self.walk, from, vars, to, &mut after)? {
                visit(to, &after);
            }
            if self.visits {
                after.copy_from_slice(vars);
            }
        }
        Ok(())
    }

    /// The variables after a move to `to`, unless that move is illegal.
    pub fn step(&self, from: Cell, vars: &[i64], to: Cell) -> Result<Option<Vars>, Fault> {
        let mut after = Vars::from_slice(vars);
        let legal = self.eval.contains(&self.walk.moves, &standing(from, vars), to)?
            && self.update(&self.walk, from, vars, to, &mut after)?;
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
            (allowed, _) => allowed.inspect(|_| self.env.watch.land(after, to)),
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

    /// The same, where nobody knows yet whether a move is left.
    pub fn ends(&self, cell: Cell, vars: &[i64]) -> Result<bool, Fault> {
        self.may_end(cell, vars, || {
            let mut stuck = true;
            self.moves(cell, vars, |_, _| stuck = false).map(|()| stuck)
        })
    }

    /// The value of a query's expression for a route that ends with these variables, as `ask` asks it.
    #[inline]
    pub fn read(eval: &Eval, expr: &Expr, cell: Cell, vars: &[i64], ask: Ask) -> Result<i64, Fault> {
        eval.clock().tick(1)?;
        Viewpoint::asking(ask, |asker| eval.int(expr, &Viewpoint { asker: Some(asker), ..standing(cell, vars) }))
    }
}

/// The rules of `walk`, with the cells of `ask` put into the contacts that `space` tracks.
fn asked<'a>(game: &Game, walk: &'a Walk, space: &Space, ask: Ask) -> Cow<'a, Walk> {
    let mut asked = Cow::Borrowed(walk);
    for contact in walk.contacts.iter().filter(|contact| space.tracked.contains(&contact.var)) {
        let Some(cell) = ask.cell(contact.level) else { continue };
        let (walk, is_there) = (asked.to_mut(), Expr::leaf(Leaf::Named(game.board.address(cell)), Span::default()));
        if space.origin == Some(contact.var) {
            walk.start = is_there.clone().and(walk.start.clone());
        }
        let var = &mut walk.vars[contact.var];
        if !contact.is_start {
            var.next = var.next.clone().or(is_there.clone());
        }
        var.start = is_there;
    }
    asked
}

/// At a cell of a route, with no move in hand.
#[inline]
pub(crate) fn standing(cell: Cell, vars: &[i64]) -> Viewpoint<'_> {
    Viewpoint { vars, steps: vars[VarId::STEPS], ..Viewpoint::at(cell) }
}
