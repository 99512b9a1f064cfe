//! A linear model as rows and columns: for good_lp to solve in floats, and for bounds to be checked in integers.

use good_lp::variable::UnsolvedProblem;
use good_lp::{Expression, ProblemVariables, SolverModel, Variable, variable};
use gridproof_models::generic::{Constraint, LinearModel, Literal};
use rustc_hash::FxHashMap;

/// The weights of some columns add up to at most `limit`, or to just that.
struct Row {
    terms: Vec<(i64, usize)>,
    limit: i64,
    /// The place of its constraint in the model; and for an equation, that of its mirror image.
    source: usize,
    mirror: Option<usize>,
}

/// Maximise `constant` plus the gains of the columns that are 1.
pub(crate) struct Rows {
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

impl Rows {
    /// The parts of 1 to which duals are rounded for a bound that is all but exact.
    pub const FINE: i64 = 1 << 40;

    /// The program of `model` without its connections; `None` if a constraint plainly cannot hold.
    pub fn of(model: &LinearModel) -> Option<Self> {
        let plain =
            Vec::from_iter(model.constraints.iter().zip(0..).filter_map(|(own, source)| Some((own.plain()?, source))));
        // A row and its mirror image are one equation, which the simplex method handles far better than two rows.
        let limits: FxHashMap<_, _> =
            plain.iter().map(|(row, source)| (&row.terms[..], (row.limit, *source))).collect();
        let row = |&(ref row, source): &(Constraint, usize)| {
            let opposite = Vec::from_iter(row.terms.iter().map(|&(weight, literal)| (weight, !literal)));
            let mirror = limits
                .get(&opposite[..])
                .filter(|other| other.0 == row.reach() - row.limit && limits[&row.terms[..]].0 == row.limit);
            let ((terms, constant), mirror) = (by_column(&row.terms), mirror.map(|other| other.1));
            (mirror.is_none() || row.terms < opposite).then_some(Row {
                terms,
                limit: row.limit - constant,
                source,
                mirror,
            })
        };
        let ((objective, constant), mut gains) = (by_column(&model.objective), vec![0; model.variables]);
        objective.into_iter().for_each(|(gain, column)| gains[column] += gain);
        let rows = plain.iter().filter_map(row).collect();
        plain.iter().all(|row| row.0.limit >= 0).then_some(Self { rows, gains, constant })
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
        for Row { terms, limit, mirror, .. } in &self.rows {
            let sum = sum(&mut terms.iter().copied());
            problem.add_constraint(if mirror.is_some() { sum.eq(*limit as f64) } else { sum.leq(*limit as f64) });
        }
        (problem, columns)
    }

    /// Each row with its dual, in so many parts of 1. That is never negative unless the row is an equation.
    fn multiples(&self, duals: &[f64], unit: i64) -> impl Iterator<Item = (&Row, i128)> {
        let multiple = move |row: &Row, dual: f64| {
            ((dual * unit as f64) as i128).max(if row.mirror.is_some() { i128::MIN } else { 0 })
        };
        self.rows.iter().zip(duals).map(move |(row, &dual)| (row, multiple(row, dual))).filter(|own| own.1 != 0)
    }

    /// The constraints that a [bound](Self::bound) adds up, by their places in the model, each with its multiplier.
    pub fn sources(&self, duals: &[f64], unit: i64) -> impl Iterator<Item = (usize, u128)> {
        let multiples = self.multiples(duals, unit);
        multiples
            .map(|(row, multiple)| (row.mirror.filter(|_| multiple < 0).unwrap_or(row.source), multiple.unsigned_abs()))
    }

    /// A gain that no solution with the `fixed` columns beats.
    ///
    /// Take any multiple of each row, never negative unless it is an equation, off the objective: what is left can
    /// only be more, and is greatest with each free column at whichever end suits it. That holds whatever the `duals`
    /// are, and is worked out in integers, so no rounding in the solver can make it wrong.
    pub fn bound(&self, duals: &[f64], unit: i64, fixed: &[Option<bool>]) -> Option<i64> {
        let mut left: Vec<i128> = self.gains.iter().map(|&gain| i128::from(gain) * i128::from(unit)).collect();
        let mut bound = i128::from(self.constant) * i128::from(unit);
        for (row, multiple) in self.multiples(duals, unit) {
            bound = bound.checked_add(multiple.checked_mul(row.limit.into())?)?;
            for &(weight, column) in &row.terms {
                left[column] = left[column].checked_sub(multiple.checked_mul(weight.into())?)?;
            }
        }
        let mut taken = left.iter().zip(fixed).filter(|&(&gain, fixed)| fixed.unwrap_or(gain > 0));
        taken.try_fold(bound, |bound, (&gain, _)| bound.checked_add(gain))?.div_euclid(unit.into()).try_into().ok()
    }
}
