//! How the queries of a walk are answered.
//!
//! A search runs over *states*: a cell, and the variables that are *tracked*. Tracking is always right, but it
//! multiplies the search, so a variable is left out wherever it can be *gathered*: its updates only fold something
//! into it, no rule or filter reads it, and the query optimises it. It then becomes the length of a path.

use super::query::{Pool, Query, Stage};
use super::{STEPS, Walk};
use crate::expr::arithmetic::{Binary, Fold, Sense};
use crate::expr::{Expr, Frame, Op};

/// The variables that a search keeps.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Space {
    /// The variables that are part of a state.
    pub tracked: Vec<usize>,
    /// The variables that each move contributes to.
    pub gathered: Vec<(usize, Fold)>,
    /// If `steps` is tracked only to be compared with constants, those constants: counting can stop past them all.
    pub horizon: Vec<Expr>,
}

/// How one query is answered.
#[derive(Clone, Debug, Default)]
pub struct Plan {
    /// Which of the rules' spaces it searches.
    pub space: usize,
    /// For each stage that optimises, the length of a path.
    pub measures: Vec<Measure>,
    /// Whether one search gives the reply for every asking cell.
    pub for_every_cell: bool,
}

/// An objective as the length of a path: its terms folded along the route, with its value at the last state.
#[derive(Clone, Debug)]
pub struct Measure {
    /// How the terms gather.
    pub fold: Fold,
    /// Gathered variables, each with its constant factor.
    pub terms: Vec<(usize, Expr)>,
}

fn bits(mask: u64) -> impl Iterator<Item = usize> {
    (0..64).filter(move |bit| mask >> bit & 1 != 0)
}

fn reads(expr: &Expr, var: usize) -> bool {
    expr.reads.vars >> var & 1 != 0
}

/// Plans every query, and returns the spaces that they search.
pub(super) fn plan(walk: &Walk, queries: &mut [Query]) -> Vec<Space> {
    let mut spaces: Vec<Space> = Vec::new();
    for query in queries {
        let for_every_cell = query.pool != Pool::Solutions && query.askers & 1 == 0;
        let (space, measures) = space_of(walk, query, for_every_cell);
        let shared =
            spaces.iter().position(|other| (&other.tracked, &other.horizon) == (&space.tracked, &space.horizon));
        let index = shared.unwrap_or_else(|| {
            spaces.push(Space { gathered: Vec::new(), ..space.clone() });
            spaces.len() - 1
        });
        let gathered = &mut spaces[index].gathered;
        gathered.extend(space.gathered);
        gathered.sort_by_key(|&(var, _)| var);
        gathered.dedup();
        query.plan = Plan { space: index, measures, for_every_cell };
    }
    spaces
}

fn space_of(walk: &Walk, query: &Query, for_every_cell: bool) -> (Space, Vec<Measure>) {
    let folds: Vec<Option<Fold>> = walk.vars.iter().enumerate().map(|(var, rule)| fold_of(&rule.next, var)).collect();
    // Everything that must be evaluated exactly. It only grows, so this settles.
    let mut exact: Vec<&Expr> = vec![&walk.cross, &walk.allow, &walk.end];
    walk.moves.visit(&mut |expr| {
        exact.push(expr);
        false
    });
    exact.extend(query.stages.iter().filter(|stage| matches!(stage, Stage::Filter(_))).map(Stage::expr));
    let (mut tracked, mut settled) = (0, None);
    loop {
        let mut needed = exact.clone();
        let (mut measures, mut gathered, mut forced) = (Vec::new(), 0, 0);
        for (index, stage) in query.stages.iter().enumerate() {
            let Stage::Best(sense, objective) = stage else { continue };
            let decides = index + 1 == query.stages.len() && query.tally.is_none();
            // Only "keep the worst step mild" leaves a set of routes that is a subgraph, and only for one set of ends.
            let may_gather = |fold| decides || fold == Fold::Sum || fold != Fold::Extreme(*sense) && !for_every_cell;
            let fold = |var: usize| folds[var].filter(|&fold| tracked >> var & 1 == 0 && may_gather(fold));
            let measure = measure(objective, fold);
            let mask = measure.terms.iter().fold(0, |mask, (var, _)| mask | 1 << var);
            gathered |= mask;
            forced |= objective.reads.vars & !mask;
            measures.push(measure);
        }
        for var in bits(tracked | gathered).filter(|&var| var != STEPS) {
            let rule = &walk.vars[var];
            if tracked >> var & 1 != 0 {
                needed.extend([&rule.start, &rule.next]);
            } else {
                forced |= (rule.start.reads.vars | rule.next.reads.vars) & !(1 << var);
            }
        }
        let read = needed.iter().fold(0, |mask, expr| mask | expr.reads.vars);
        let horizon = horizon(&needed).filter(|_| (forced | tracked) >> STEPS & 1 == 0);
        tracked |= forced | read & !(u64::from(horizon.is_some()) << STEPS);
        if settled.replace(tracked) == Some(tracked) {
            let gathered = bits(gathered).filter_map(|var| Some((var, folds[var]?))).collect();
            return (
                Space { tracked: bits(tracked | read).collect(), gathered, horizon: horizon.unwrap_or_default() },
                measures,
            );
        }
    }
}

/// The part of `objective` that can be gathered, given how each variable may be.
fn measure(objective: &Expr, fold: impl Fn(usize) -> Option<Fold>) -> Measure {
    if let Op::Var(var) = *objective.op
        && let Some(fold) = fold(var)
    {
        return Measure { fold, terms: vec![(var, Expr::int(1))] };
    }
    let sums = bits(objective.reads.vars).filter(|&var| fold(var) == Some(Fold::Sum));
    Measure { fold: Fold::Sum, terms: sums.filter_map(|var| Some((var, slope(objective, var)?))).collect() }
}

/// The constant `c` for which `expr` is `c * var` plus something that does not read `var`.
fn slope(expr: &Expr, var: usize) -> Option<Expr> {
    match &*expr.op {
        _ if !reads(expr, var) => Some(Expr::int(0)),
        Op::Var(_) => Some(Expr::int(1)),
        Op::Binary(op @ (Binary::Add | Binary::Subtract), a, b) => Some(slope(a, var)?.binary(*op, slope(b, var)?)),
        Op::Binary(Binary::Multiply, a, b) if b.reads.is_constant() => {
            Some(slope(a, var)?.binary(Binary::Multiply, b.clone()))
        }
        Op::Binary(Binary::Multiply, a, b) if a.reads.is_constant() => {
            Some(slope(b, var)?.binary(Binary::Multiply, a.clone()))
        }
        _ => None,
    }
}

/// How `next` folds something into `var`, if that is all it does. Evaluated with `var` at the fold's neutral value,
/// it then gives just that something.
fn fold_of(next: &Expr, var: usize) -> Option<Fold> {
    fn folds(expr: &Expr, var: usize, fold: Fold) -> bool {
        let only = |a: &Expr, b: &Expr| folds(a, var, fold) && !reads(b, var);
        match (&*expr.op, fold) {
            (Op::Var(read), _) => *read == var,
            (Op::At(Frame::Previous, inner), _) => *inner.op == Op::Var(var),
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
                    [(a, b), (b, a)].iter().find(|(a, b)| *a.op == Op::Var(STEPS) && b.reads.is_constant())
            {
                constants.push((*constant).clone());
                return false;
            }
            read_freely |= *expr.op == Op::Var(STEPS);
            reads(expr, STEPS)
        });
    }
    (!read_freely).then_some(constants)
}
