//! A linear model as rows and columns: for good_lp to solve in floats, and for bounds to be checked in integers.

use std::time::Duration;

use good_lp::variable::UnsolvedProblem;
use good_lp::{Expression, ProblemVariables, SolverModel, Variable, variable};
use gridproof_models::generic::{Constraint, LinearModel, Literal};
use microlp::{Solution, SolveOptions, SolveOutcome};
use rustc_hash::FxHashMap;

/// Why a solve has no result.
pub(super) enum Halt {
    /// It is no longer wanted.
    Stopped,
    Failed(String),
}

/// Says whether the work is still wanted.
pub(super) type Wanted<'a> = &'a dyn Fn() -> bool;

/// The weights of some columns add up to at most `limit`, or to just that.
struct Row {
    terms: Vec<(i64, usize)>,
    limit: i64,
    is_equation: bool,
}

/// Maximise `constant` plus the gains of the columns that are 1.
pub(super) struct Program {
    rows: Vec<Row>,
    gains: Vec<i64>,
    constant: i64,
}

/// Weights of literals as weights of columns, and a constant.
fn by_column(terms: &[(i64, Literal)]) -> (Vec<(i64, usize)>, i64) {
    let signed = |&(weight, literal): &(i64, Literal)| {
        (if literal.is_positive() { weight } else { -weight }, literal.variable())
    };
    (terms.iter().map(signed).collect(), terms.iter().filter(|term| !term.1.is_positive()).map(|term| term.0).sum())
}

impl Program {
    /// The program of `model` without its connections; `None` if a constraint plainly cannot hold.
    pub fn of(model: &LinearModel) -> Option<Self> {
        let plain: Vec<Constraint> = model.constraints.iter().filter_map(Constraint::plain).collect();
        // A row and its mirror image are one equation, which the simplex method handles far better than two rows.
        let limits: FxHashMap<&[(i64, Literal)], i64> = plain.iter().map(|row| (&row.terms[..], row.limit)).collect();
        let row = |row: &Constraint| {
            let mirror: Vec<(i64, Literal)> = row.terms.iter().map(|&(weight, literal)| (weight, !literal)).collect();
            let is_equation = limits.get(&row.terms[..]) == Some(&row.limit)
                && limits.get(&mirror[..]) == Some(&(row.reach() - row.limit));
            let (terms, constant) = by_column(&row.terms);
            (!is_equation || row.terms < mirror).then_some(Row { terms, limit: row.limit - constant, is_equation })
        };
        let ((objective, constant), mut gains) = (by_column(&model.objective), vec![0; model.variables]);
        objective.into_iter().for_each(|(gain, column)| gains[column] += gain);
        let rows = plain.iter().filter_map(row).collect();
        plain.iter().all(|row| row.limit >= 0).then_some(Self { rows, gains, constant })
    }

    /// The greatest sum of absolute weights, in the objective or in any row.
    pub fn magnitude(&self) -> u64 {
        let rows = self.rows.iter().map(|row| row.terms.iter().map(|term| term.0.unsigned_abs()).sum());
        rows.fold(self.gains.iter().map(|gain| gain.unsigned_abs()).sum(), u64::max)
    }

    /// The program or its relaxation, handed to a solver of good_lp's, and its columns there.
    pub fn load<M: SolverModel>(
        &self,
        integral: bool,
        solver: impl FnOnce(UnsolvedProblem) -> M,
    ) -> (M, Vec<Variable>) {
        let mut variables = ProblemVariables::new();
        let columns = variables
            .add_vector(if integral { variable().binary() } else { variable().min(0).max(1) }, self.gains.len());
        let sum = |terms: &mut dyn Iterator<Item = (i64, usize)>| -> Expression {
            terms.map(|(weight, column)| weight as f64 * columns[column]).sum()
        };
        let mut problem = solver(variables.maximise(sum(&mut self.gains.iter().copied().zip(0..))));
        for Row { terms, limit, is_equation } in &self.rows {
            let sum = sum(&mut terms.iter().copied());
            problem.add_constraint(if *is_equation { sum.eq(*limit as f64) } else { sum.leq(*limit as f64) });
        }
        (problem, columns)
    }

    /// Starts microlp on the program or its relaxation. It pauses after a moment.
    pub fn start(&self, integral: bool) -> Result<SolveOutcome, microlp::Error> {
        let mut options = SolveOptions::default();
        options.time_limit = Some(Duration::from_millis(20));
        self.load(integral, good_lp::microlp).0.as_inner().solve_with(options)
    }

    /// A gain that no solution with the `fixed` columns beats.
    ///
    /// Take any multiple of each row, never negative unless it is an equation, off the objective: what is left can
    /// only be more, and is greatest with each free column at whichever end suits it. That holds whatever the `duals`
    /// are, and is worked out in integers, so no rounding in the solver can make it wrong.
    pub fn bound(&self, duals: &[f64], fixed: &[Option<bool>]) -> Option<i64> {
        const UNIT: i128 = 1 << 40;
        let mut left: Vec<i128> = self.gains.iter().map(|&gain| i128::from(gain) * UNIT).collect();
        let mut bound = i128::from(self.constant) * UNIT;
        for (row, dual) in self.rows.iter().zip(duals) {
            let multiple = ((dual * UNIT as f64) as i128).max(if row.is_equation { i128::MIN } else { 0 });
            bound = bound.checked_add(multiple.checked_mul(row.limit.into())?)?;
            for &(weight, column) in &row.terms {
                left[column] = left[column].checked_sub(multiple.checked_mul(weight.into())?)?;
            }
        }
        let mut taken = left.iter().zip(fixed).filter(|&(&gain, fixed)| fixed.unwrap_or(gain > 0));
        taken.try_fold(bound, |bound, (&gain, _)| bound.checked_add(gain))?.div_euclid(UNIT).try_into().ok()
    }
}

/// Resumes a paused solve until it is done; `None` if there is no solution. `glimpse` sees the best at each pause.
pub(super) fn finish(
    mut outcome: Result<SolveOutcome, microlp::Error>,
    is_wanted: Wanted,
    glimpse: &mut dyn FnMut(&Solution),
) -> Result<Option<Solution>, Halt> {
    loop {
        match outcome {
            Ok(done) if done.is_optimal() => return Ok(done.into_solution().ok()),
            Ok(paused) => {
                paused.solution().into_iter().for_each(&mut *glimpse);
                outcome = if is_wanted() { paused.resume() } else { return Err(Halt::Stopped) };
            }
            // microlp says so only once it has checked a proof of it.
            Err(microlp::Error::Infeasible) => return Ok(None),
            Err(error) => return Err(Halt::Failed(error.to_string())),
        }
    }
}

/// The nearest truths.
pub(super) fn rounded(solution: &Solution) -> Vec<bool> {
    solution.iter().map(|(_, value)| value > 0.5).collect()
}
