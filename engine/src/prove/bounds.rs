//! That nothing beats an optimum, by branching on the linear relaxation.
//!
//! The duals of a leaf, rounded, are multipliers under which the rows and "better than the best" add up to a
//! contradiction in integers. A leaf that has no such duals, since it has no solution or breaks only a lazy constraint,
//! is left to SAT.

use gridproof_models::error::{Error, Result};
use gridproof_models::generic::{Constraint, LinearModel, Literal};
use rustc_hash::FxHashMap;

use crate::encode::journal::Journal;
use crate::encode::rows::Rows;
use crate::ground::model::Origin;
use crate::options::Budget;
use crate::search::branch::{self, Branch};
use crate::search::sat::Sat;
use crate::search::simplex::{Halt, finish, start};

/// The parts of 1 to which duals are rounded.
const UNIT: i64 = 1 << 20;

/// Adds to the journal of `sat` that no solution of its model beats `best`, as a `goal` asks; or as much of that as it
/// can.
pub(super) fn close(
    sat: &mut Sat,
    (model, origins): (&LinearModel, &[Origin]),
    (best, goal): (i64, Origin),
    budget: &Budget,
) -> Result<()> {
    let (Some(program), is_wanted) = (Rows::of(model).filter(|_| model.variables > 0), || budget.check().is_ok())
    else {
        return Ok(());
    };
    let journal = sat.journal().as_mut().expect("the solver keeps a journal");
    let objective = journal.sum(model.objective.iter().copied());
    let (is_better, mut rows) = (journal.at_least(objective, best + 1), FxHashMap::default());
    journal.note([is_better], Some(goal), &[]);
    let mut is_open = |Branch { relaxed, fixed, path }: Branch| {
        let literal =
            |column: usize| if fixed[column] == Some(true) { Literal::of(column) } else { !Literal::of(column) };
        let taken = Vec::from_iter(path.iter().map(|step| literal(step.0)));
        let is_closing = |duals: &&[f64]| program.bound(duals, UNIT, fixed).is_some_and(|bound| bound <= best);
        if let Some(duals) = relaxed.and_then(|relaxed| relaxed.duals()).filter(is_closing) {
            let (journal, mut leans) =
                (sat.journal().as_mut().expect("the solver keeps a journal"), vec![(UNIT, is_better)]);
            for (source, multiple) in program.sources(duals, UNIT) {
                let row =
                    *rows.entry(source).or_insert_with(|| row(&model.constraints[source], origins[source], journal));
                leans.push((multiple.try_into().map_err(|_| Halt::Failed("a dual is too great".into()))?, row));
            }
            journal.lemma(taken.iter().map(|&literal| !literal), &leans);
        } else if relaxed.is_some_and(|relaxed| relaxed.iter().any(|(_, value)| (value - 0.5).abs() < 0.499)) {
            return Ok(true);
        } else {
            relaxed.into_iter().for_each(|_| sat.beat(best, goal));
            if sat.solve(&taken).map_err(|_| Halt::Stopped)?.is_some() {
                return Err(Halt::Failed("a branch has a solution".into()));
            }
        }
        // Every branch that this leaf completes is closed with it.
        let open = path.iter().rposition(|step| step.1).map_or(0, |last| last + 1);
        sat.journal()
            .iter_mut()
            .for_each(|journal| journal.note(taken[..open].iter().map(|&literal| !literal), None, &[]));
        Ok(false)
    };
    let explored = finish(start(&program, false), &is_wanted, &mut |_| {}).and_then(|relaxed| {
        branch::explore(
            relaxed.ok_or_else(|| Halt::Failed("the best solution is none".into()))?,
            &is_wanted,
            &mut is_open,
        )
    });
    match explored {
        Err(Halt::Failed(why)) => Err(Error::unsupported(format!("the relaxation failed: {why}"))),
        Err(Halt::Stopped) | Ok(()) => Ok(budget.check()?),
    }
}

/// The inequality that a constraint is as a row, noted as a fact. Each way to meet the constraint meets it.
fn row(constraint: &Constraint, origin: Origin, journal: &mut Journal) -> Literal {
    let plain = constraint.plain().expect("the constraint has a row");
    let holds = journal.at_most(plain.terms, plain.limit);
    let within =
        (!constraint.terms.is_empty()).then(|| journal.at_most(constraint.terms.iter().copied(), constraint.limit));
    if let Some(within) = within {
        journal.note(constraint.unless.iter().copied().chain([within]), Some(origin), &[]);
        journal.lemma(constraint.unless.iter().copied().chain([!within, holds]), &[]);
    }
    constraint.unless.iter().for_each(|&lifts| journal.lemma([!lifts, holds], &[]));
    journal.note([holds], None, &[]);
    holds
}
