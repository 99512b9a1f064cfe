//! A linear model as an integer program, solved by good_lp on a thread of its own.
//!
//! The solvers behind good_lp can be given a time limit but cannot be interrupted. So one runs in slices of growing
//! length, and a search that no longer needs it leaves it to end with its slice.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::Duration;

use good_lp::solvers::{SolutionStatus, WithTimeLimit};
use good_lp::{Expression, ProblemVariables, ResolutionError, Solution, SolverModel, Variable, WithMipGap, variable};
use gridproof_models::error::{Error, Result};
use gridproof_models::generic::{Constraint, LinearModel, Literal};
use rustc_hash::FxHashMap;

use super::{Event, cuts};
use crate::options::Budget;

pub(super) const NAME: &str = if cfg!(feature = "highs") { "ILP (HiGHS)" } else { "ILP (microlp)" };

const FIRST_SLICE: Duration = Duration::from_secs(4);
/// The solvers work in floats, with tolerances. Past these sums of weights a difference of 1 could escape them:
/// microlp drops a branch that gains less than 10⁻⁹ of the objective.
const LARGEST_OBJECTIVE: i128 = 1 << 27;
const LARGEST_CONSTRAINT: i64 = 1 << 24;
/// Past this many variables the solver cannot even load the model within a slice.
const MOST_VARIABLES: usize = 200_000;

pub(super) struct Worker {
    events: Receiver<Event>,
    has_news: Arc<AtomicBool>,
}

impl Worker {
    pub fn start(model: &LinearModel, budget: &Budget) -> Result<Self> {
        if model.objective.iter().map(|term| i128::from(term.0).abs()).sum::<i128>() > LARGEST_OBJECTIVE
            || model.constraints.iter().any(|constraint| constraint.reach() > LARGEST_CONSTRAINT)
        {
            return Err(Error::unsupported("the numbers are too large for an ILP solver, which works in floats"));
        }
        if model.variables > MOST_VARIABLES {
            return Err(Error::unsupported(format!("the integer program would have over {MOST_VARIABLES} variables")));
        }
        let ((sender, events), has_news) = (mpsc::channel(), Arc::new(AtomicBool::new(false)));
        let (model, budget, flag) = (model.clone(), budget.clone(), has_news.clone());
        std::thread::spawn(move || {
            let tell = |event| sender.send(event).inspect(|()| flag.store(true, Ordering::Relaxed)).is_ok();
            // Once the search has dropped its end, this is the flag's only holder.
            if let Err(error) = work(model, &budget, &tell, &|| Arc::strong_count(&flag) > 1) {
                tell(Event::Failed(error));
            }
        });
        Ok(Self { events, has_news })
    }

    /// A flag that is set when there is news.
    pub fn has_news(&self) -> Arc<AtomicBool> {
        self.has_news.clone()
    }

    /// All news, after waiting up to `patience` for some.
    pub fn news(&self, patience: Duration) -> impl Iterator<Item = Event> {
        self.has_news.store(false, Ordering::Relaxed);
        let first = match self.events.recv_timeout(patience) {
            Err(RecvTimeoutError::Disconnected) => {
                Some(Event::Failed(Error::unsupported("the ILP solver stopped without a result")))
            }
            event => event.ok(),
        };
        first.into_iter().chain(self.events.try_iter())
    }
}

fn work(
    mut model: LinearModel,
    budget: &Budget,
    tell: &dyn Fn(Event) -> bool,
    is_wanted: &dyn Fn() -> bool,
) -> Result<()> {
    // Slices end a little before the time limit, so that the best so far arrives in time.
    let within = |slice: Duration| budget.remaining().map_or(slice, |remaining| slice.min(remaining.mul_f64(0.9)));
    let mut slice = FIRST_SLICE;
    if let Ok(Some((values, true))) = solve(&model, false, within(slice)) {
        let gains =
            model.objective.iter().map(|&(gain, literal)| gain as f64 * share(literal, values[literal.variable()]));
        let relaxed: f64 = gains.sum();
        tell(Event::Bound((relaxed + 1e-6 * relaxed.abs().max(100.0)).floor() as i64));
    }
    while is_wanted() {
        if budget.check().is_err() {
            std::thread::sleep(Duration::from_millis(10));
            continue;
        }
        let (values, is_best) = match solve(&model, true, within(slice)) {
            Ok(Some(solution)) => solution,
            Ok(None) => break,
            Err(ResolutionError::Other(why)) if why.contains("imit") || why.contains("NoSolution") => {
                slice *= 4;
                continue;
            }
            Err(error) => return Err(Error::unsupported(format!("the ILP solver failed: {error}"))),
        };
        let values: Vec<bool> = values.iter().map(|&value| value > 0.5).collect();
        let is_feasible = model.constraints.iter().all(|constraint| constraint.holds(&values));
        if is_best && !is_feasible {
            return Err(Error::unsupported("the ILP solver's solution breaks a constraint once it is rounded"));
        }
        let cuts = cuts::against(&model.connections, &values);
        if is_best {
            tell(Event::Bound(model.gain(&values)));
        } else {
            slice *= 4;
        }
        if is_feasible && cuts.is_empty() {
            tell(Event::Found(values));
            if is_best {
                break;
            }
        }
        model.constraints.extend(cuts);
    }
    tell(Event::Finished);
    Ok(())
}

fn share(literal: Literal, value: f64) -> f64 {
    if literal.is_positive() { value } else { 1.0 - value }
}

/// The values of the variables, and whether they are proved best; `None` if there are none.
fn solve(model: &LinearModel, integral: bool, limit: Duration) -> Result<Option<(Vec<f64>, bool)>, ResolutionError> {
    let rows: Vec<Constraint> = model.constraints.iter().filter_map(Constraint::plain).collect();
    if rows.iter().any(|row| row.limit < 0) {
        return Ok(None);
    }
    if model.variables == 0 {
        return Ok(Some((Vec::new(), true)));
    }
    let mut variables = ProblemVariables::new();
    let columns: Vec<Variable> =
        variables.add_vector(if integral { variable().binary() } else { variable().min(0).max(1) }, model.variables);
    let sum = |terms: &[(i64, Literal)]| {
        let mut sum = Expression::with_capacity(terms.len());
        for &(weight, literal) in terms {
            let (weight, column) = (weight as f64, columns[literal.variable()]);
            sum.add_mul(if literal.is_positive() { weight } else { -weight }, column);
            sum += if literal.is_positive() { 0.0 } else { weight };
        }
        sum
    };
    let problem = variables.maximise(sum(&model.objective));
    #[cfg(feature = "highs")]
    let problem = problem.using(good_lp::highs);
    #[cfg(not(feature = "highs"))]
    let problem = problem.using(good_lp::microlp);
    let mut problem = problem
        .with_time_limit(limit.as_secs_f64())
        .with_mip_gap(0.0)
        .map_err(|_| ResolutionError::Other("no gap of 0"))?;

    // A row and its mirror image are one equation, which the simplex method handles far better than two rows.
    let limits: FxHashMap<&[(i64, Literal)], i64> = rows.iter().map(|row| (&row.terms[..], row.limit)).collect();
    for row in &rows {
        let mirror: Vec<(i64, Literal)> = row.terms.iter().map(|&(weight, literal)| (weight, !literal)).collect();
        let is_equation = limits.get(&row.terms[..]) == Some(&row.limit)
            && limits.get(&mirror[..]) == Some(&(row.reach() - row.limit));
        if !is_equation {
            problem.add_constraint(sum(&row.terms).leq(row.limit as f64));
        } else if row.terms < mirror {
            problem.add_constraint(sum(&row.terms).eq(row.limit as f64));
        }
    }
    match problem.solve() {
        // A time-out can return a solution too, so the status decides.
        Ok(solution) => Ok(Some((
            columns.iter().map(|&column| solution.value(column)).collect(),
            matches!(solution.status(), SolutionStatus::Optimal),
        ))),
        Err(ResolutionError::Infeasible) => Ok(None),
        Err(error) => Err(error),
    }
}
