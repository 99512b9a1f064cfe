//! How the queries of a walk are answered.
//!
//! A search runs over *states*: a cell, and the variables that are *tracked*. Tracking is always right, but it
//! multiplies the search, so a variable is left out wherever it can be *gathered*: its updates only fold something
//! into it, no rule or filter reads it, and the query optimises it. It then becomes the length of a path.

use super::query::{Measure, Pool, Query, SearchPlan, Space, Stage, Tally};
use super::verbs::{Contact, Walk};
use crate::expr::arithmetic::{Binary, Fold, Sense};
use crate::expr::{Expr, Frame, Leaf, Op};
use crate::id::VarId;

const STEPS: VarId = VarId::STEPS;

/// The variables whose bits are set in `mask`.
fn bits(mask: u128) -> impl Iterator<Item = VarId> {
    VarId::all(64).filter(move |&var| mask & bit(var) != 0)
}

fn bit(var: VarId) -> u128 {
    1 << var.0
}

/// Plans every query, and returns the spaces that they search.
pub(super) fn plan(walk: &Walk, queries: &mut [Query]) -> Vec<Space> {
    let mut spaces: Vec<Space> = Vec::new();
    for query in queries {
        let through = through(walk, query);
        let for_every_cell = through.is_some() || query.pool != Pool::Solutions && query.askers & 1 == 0;
        query.plan.through = through;
        let (space, measures) = space_of(walk, query, for_every_cell && through.is_none());
        let shared =
            spaces.iter().position(|other| Space { gathered: space.gathered.clone(), ..other.clone() } == space);
        let index = shared.unwrap_or_else(|| {
            spaces.push(Space { gathered: Vec::new(), ..space.clone() });
            spaces.len() - 1
        });
        let gathered = &mut spaces[index].gathered;
        gathered.extend(space.gathered);
        gathered.sort_by_key(|&(var, _)| var);
        gathered.dedup();
        query.plan = SearchPlan { space: index, measures, for_every_cell, through };
    }
    spaces
}

/// The stage of `query` that keeps the routes through the asking cell, if a search from each end can stand in for it.
fn through(walk: &Walk, query: &Query) -> Option<usize> {
    let passed = walk.contacts.iter().find(|contact| contact.level == 0 && !contact.is_start)?.var;
    let index =
        query.stages.iter().position(|stage| matches!(stage, Stage::Filter(test) if test.var() == Some(passed)))?;
    let rest = Query { plan: SearchPlan { through: Some(index), ..SearchPlan::default() }, ..query.clone() };
    let space = space_of(walk, &rest, false).0;
    let is_asked = |contact: &Contact| contact.level == 0 && space.tracked.contains(&contact.var);
    let reads_asker =
        rest.searched().any(|stage| stage.expr().reads.cells & 0b10 != 0) || walk.contacts.iter().any(is_asked);
    let optimised = query.stages[index..].iter().filter(|stage| matches!(stage, Stage::Best(..))).count();
    // Where a cell has several states, a route may pass two of them and be counted twice.
    let is_exact = match &query.tally {
        None => optimised == 1,
        Some(Tally::Against(limit)) if limit.constant() == Some(0) => optimised == 0,
        Some(_) => optimised == 0 && space.tracked.is_empty(),
    };
    (query.pool == Pool::Solutions && is_exact && !reads_asker && !space.visits).then_some(index)
}

/// The contact with the cell where all routes that `query` looks at start, if it has one.
fn origin(walk: &Walk, query: &Query) -> Option<VarId> {
    let filters = query.stages.iter().take_while(|stage| stage.is_filter());
    filters
        .filter_map(|stage| stage.expr().var())
        .find(|&var| walk.contacts.iter().any(|contact| contact.var == var && contact.is_start))
}

fn space_of(walk: &Walk, query: &Query, for_every_cell: bool) -> (Space, Vec<Measure>) {
    let folds: Vec<Option<Fold>> = VarId::all(walk.vars.len())
        .zip(&walk.vars)
        .map(|(var, rule)| fold_of(&rule.next, var).filter(|_| !rule.start.reads.var(var)))
        .collect();
    let count = walk.walkers.as_ref().map(|walkers| Expr::leaf(Leaf::Var(walkers.count), Default::default()));
    // Everything that must be evaluated exactly. It only grows, so this settles.
    let mut exact: Vec<&Expr> = vec![&walk.cross, &walk.allow, &walk.end];
    walk.moves.visit(&mut |expr| {
        exact.push(expr);
        false
    });
    exact.extend(count.iter().flat_map(|count| [count, &walk.start]));
    exact.extend(query.searched().filter(|stage| stage.is_filter()).map(Stage::expr));
    let (mut tracked, mut settled) = (0, None);
    loop {
        let mut needed = exact.clone();
        let (mut measures, mut gathered, mut forced) = (Vec::new(), 0, 0);
        for (index, stage) in query.stages.iter().enumerate() {
            let Stage::Best(sense, objective) = stage else { continue };
            let decides = index + 1 == query.stages.len() && query.tally.is_none();
            // Only "keep the worst step mild" leaves a set of routes that is a subgraph, and only for one set of ends.
            let may_gather = |fold| decides || fold == Fold::Sum || fold != Fold::Extreme(*sense) && !for_every_cell;
            let fold = |var: VarId| folds[var].filter(|&fold| tracked & bit(var) == 0 && may_gather(fold));
            let measure = measure(objective, fold);
            let mask = measure.terms.iter().fold(0, |mask, (var, _)| mask | bit(*var));
            gathered |= mask;
            forced |= objective.reads.vars & !mask;
            measures.push(measure);
        }
        for var in bits(tracked | gathered).filter(|&var| var != STEPS) {
            let rule = &walk.vars[var];
            if tracked & bit(var) != 0 {
                needed.extend([&rule.start, &rule.next]);
            } else {
                forced |= (rule.start.reads.vars | rule.next.reads.vars) & !bit(var);
            }
        }
        let read = needed.iter().fold(0, |mask, expr| mask | expr.reads.vars);
        let horizon = horizon(&needed).filter(|_| (forced | tracked) & bit(STEPS) == 0);
        tracked |= forced | read & !(u128::from(horizon.is_some()) << STEPS.0);
        if settled.replace(tracked) == Some(tracked) {
            let gathered = bits(gathered).filter_map(|var| Some((var, folds[var]?))).collect();
            let (visits, origin) = (tracked & bit(VarId::VISITED) != 0, origin(walk, query));
            let (tracked, horizon) = (bits(tracked | read).collect(), horizon.unwrap_or_default());
            return (Space { tracked, gathered, horizon, visits, origin }, measures);
        }
    }
}

/// The part of `objective` that can be gathered, given how each variable may be.
fn measure(objective: &Expr, fold: impl Fn(VarId) -> Option<Fold>) -> Measure {
    if let Some(var) = objective.var()
        && let Some(fold) = fold(var)
    {
        return Measure { fold, terms: vec![(var, Expr::int(1))] };
    }
    let sums = bits(objective.reads.vars).filter(|&var| fold(var) == Some(Fold::Sum));
    Measure { fold: Fold::Sum, terms: sums.filter_map(|var| Some((var, slope(objective, var)?))).collect() }
}

/// The constant `c` for which `expr` is `c * var` plus something that does not read `var`.
pub(crate) fn slope(expr: &Expr, var: VarId) -> Option<Expr> {
    if !expr.reads.var(var) || expr.var().is_some() {
        return Some(Expr::int(expr.reads.var(var).into()));
    }
    let Op::Binary(op, a, b) = &*expr.op else { return None };
    match (op, a.reads.is_constant(), b.reads.is_constant()) {
        (Binary::Add | Binary::Subtract, ..) => Some(slope(a, var)?.binary(*op, slope(b, var)?)),
        (Binary::Multiply, _, true) => Some(slope(a, var)?.binary(*op, b.clone())),
        (Binary::Multiply, true, _) => Some(slope(b, var)?.binary(*op, a.clone())),
        _ => None,
    }
}

/// How `next` folds something into `var`, if that is all it does. Evaluated with `var` at the fold's neutral value,
/// it then gives just that something.
fn fold_of(next: &Expr, var: VarId) -> Option<Fold> {
    fn folds(expr: &Expr, var: VarId, fold: Fold) -> bool {
        let only = |a: &Expr, b: &Expr| folds(a, var, fold) && !b.reads.var(var);
        match (&*expr.op, fold) {
            _ if expr.var() == Some(var) => true,
            (Op::At(Frame::Previous, inner), _) => inner.var() == Some(var),
            (Op::Binary(Binary::Subtract, a, b), Fold::Sum) => only(a, b),
            (Op::Binary(Binary::Add, a, b), Fold::Sum)
            | (Op::Binary(Binary::Min, a, b), Fold::Extreme(Sense::Min))
            | (Op::Binary(Binary::Max, a, b), Fold::Extreme(Sense::Max)) => only(a, b) || only(b, a),
            (Op::If(condition, a, b), _) => only(a, condition) && folds(b, var, fold),
            _ => false,
        }
    }
    [Fold::Sum, Fold::Extreme(Sense::Min), Fold::Extreme(Sense::Max)].into_iter().find(|&fold| folds(next, var, fold))
}

/// The constants that `steps` is compared with, if it is read in no other way.
fn horizon(exprs: &[&Expr]) -> Option<Vec<Expr>> {
    let (mut constants, mut read_freely) = (Vec::new(), false);
    for expr in exprs {
        expr.visit(&mut |expr| {
            if let Op::Binary(op, a, b) = &*expr.op
                && op.compares()
                && let Some((_, constant)) =
                    [(a, b), (b, a)].iter().find(|(a, b)| a.var() == Some(STEPS) && b.reads.is_constant())
            {
                constants.push((*constant).clone());
                return false;
            }
            read_freely |= expr.var() == Some(STEPS);
            expr.reads.var(STEPS)
        });
    }
    (!read_freely).then_some(constants)
}
