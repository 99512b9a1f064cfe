//! A linear model as an integer program, solved through good_lp on a thread that ends with the search.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread::JoinHandle;
use std::time::Duration;

use gridproof_models::error::{Error, Result};
use gridproof_models::generic::{Constraint, LinearModel};

use super::event::Event;
use super::simplex::{Halt, Wanted, finish, start};
use super::{branch, cuts};
use crate::encode::rows::Rows;
use crate::options::Budget;

pub(super) const NAME: &str = if cfg!(feature = "highs") { "good_lp::highs" } else { "good_lp::microlp" };

/// The solvers take a value within 10⁻⁶ of an integer for that integer, and their other tolerances are smaller. With
/// weights that add up to no more than this, no sum moves by more than 0.27, and so no optimum does.
const TRUSTED: u64 = 1 << 18;
/// Past this sum of weights, floats are too coarse even to steer a search.
const LARGEST: i128 = 1 << 40;
/// Past this many variables, loading the model takes seconds, and cannot be interrupted.
const MOST_VARIABLES: usize = 200_000;

pub(super) struct Worker {
    events: Receiver<Event>,
    has_news: Arc<AtomicBool>,
    is_dismissed: Arc<AtomicBool>,
    thread: Option<JoinHandle<()>>,
}

impl Worker {
    /// Whether it has a thread. In a browser it has none: it works for one turn before `start` returns, and no longer.
    pub const IS_PARALLEL: bool = !cfg!(target_family = "wasm");

    pub fn start(model: &LinearModel, budget: &Budget, turn: Duration) -> Result<Self> {
        let reach = |constraint: &Constraint| i128::from(constraint.reach()) * (1 + constraint.unless.len() as i128);
        if model.objective.iter().map(|term| i128::from(term.0).abs()).sum::<i128>() > LARGEST
            || model.constraints.iter().any(|constraint| reach(constraint) > LARGEST)
        {
            return Err(Error::unsupported("the numbers are too large for an ILP solver, which works in floats"));
        }
        if model.variables > MOST_VARIABLES {
            return Err(Error::unsupported(format!("the integer program would have over {MOST_VARIABLES} variables")));
        }
        let (sender, events) = mpsc::channel();
        let [has_news, is_dismissed]: [Arc<AtomicBool>; 2] = Default::default();
        let budget = if Self::IS_PARALLEL { budget.clone() } else { budget.clone().for_at_most(turn) };
        let (model, news, dismissed) = (model.clone(), has_news.clone(), is_dismissed.clone());
        let job = move || {
            let tell = |event| _ = sender.send(event).inspect(|()| news.store(true, Ordering::Relaxed));
            match work(model, &tell, &|| !dismissed.load(Ordering::Relaxed) && budget.check().is_ok()) {
                Ok(()) => tell(Event::Finished),
                Err(Halt::Stopped) => tell(Event::Bound(i64::MAX)),
                Err(Halt::Failed(why)) => {
                    tell(Event::Failed(Error::unsupported(format!("the ILP solver failed: {why}"))))
                }
            }
        };
        if !Self::IS_PARALLEL {
            job();
            return Ok(Self { events, has_news, is_dismissed, thread: None });
        }
        let thread = std::thread::Builder::new()
            .spawn(job)
            .map_err(|error| Error::unsupported(format!("the ILP's thread cannot start: {error}")))?;
        Ok(Self { events, has_news, is_dismissed, thread: Some(thread) })
    }

    /// A flag that is set when there is news.
    pub fn has_news(&self) -> Arc<AtomicBool> {
        self.has_news.clone()
    }

    /// All news, after waiting up to `patience` for some.
    pub fn news(&self, patience: Duration) -> impl Iterator<Item = Event> {
        self.has_news.store(false, Ordering::Relaxed);
        let waited = Self::IS_PARALLEL.then(|| self.events.recv_timeout(patience));
        let first = match waited.unwrap_or(Err(RecvTimeoutError::Timeout)) {
            Err(RecvTimeoutError::Disconnected) => {
                Some(Event::Failed(Error::unsupported("the ILP solver stopped without a result")))
            }
            event => event.ok(),
        };
        first.into_iter().chain(self.events.try_iter())
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        self.is_dismissed.store(true, Ordering::Relaxed);
        // A panic of the solver's has been heard as a failure already.
        let _ = self.thread.take().map(JoinHandle::join);
    }
}

/// Solves the model, and again with the cuts that its solution needs, until that needs none.
fn work(mut model: LinearModel, tell: &dyn Fn(Event), is_wanted: Wanted) -> Result<(), Halt> {
    while let Some(program) = Rows::of(&model) {
        let is_feasible = |values: &[bool]| model.constraints.iter().all(|constraint| constraint.holds(values));
        let mut found = |values: Vec<bool>| {
            if is_feasible(&values) && cuts::against(&model.lazy, &values, &[]).is_empty() {
                tell(Event::Found(values));
            }
        };
        let best = if model.variables == 0 {
            Some(Vec::new())
        } else {
            let Some(relaxed) = finish(start(&program, false), is_wanted, &mut |_| {})? else { break };
            let bound =
                relaxed.duals().and_then(|duals| program.bound(duals, Rows::FINE, &vec![None; model.variables]));
            tell(Event::Bound(bound.unwrap_or(i64::MAX)));
            if program.magnitude() <= TRUSTED {
                optimum(&program, is_wanted, &mut found)?
            } else {
                branch::optimum(&model, &program, relaxed, is_wanted, &mut found)?
            }
        };
        let Some(best) = best else { break };
        if !is_feasible(&best) {
            return Err(Halt::Failed("its solution breaks a constraint once it is rounded".into()));
        }
        let cuts = cuts::against(&model.lazy, &best, &[]);
        tell(Event::Bound(model.gain(&best)));
        if cuts.is_empty() {
            tell(Event::Found(best));
            break;
        }
        model.constraints.extend(cuts);
    }
    Ok(())
}

/// The best values by microlp's own branch and bound.
#[cfg(not(feature = "highs"))]
fn optimum(program: &Rows, is_wanted: Wanted, found: &mut dyn FnMut(Vec<bool>)) -> Result<Option<Vec<bool>>, Halt> {
    use super::simplex::rounded;
    Ok(finish(start(program, true), is_wanted, &mut |so_far| found(rounded(so_far)))?.as_ref().map(rounded))
}

/// The best values by HiGHS. It cannot be paused, so it starts anew with twice the time until that is enough.
#[cfg(feature = "highs")]
fn optimum(program: &Rows, is_wanted: Wanted, found: &mut dyn FnMut(Vec<bool>)) -> Result<Option<Vec<bool>>, Halt> {
    use good_lp::solvers::{SolutionStatus, WithTimeLimit};
    use good_lp::{ResolutionError, Solution, SolverModel, WithMipGap};
    for seconds in std::iter::successors(Some(0.1), |seconds| Some(2.0 * seconds)).take_while(|_| is_wanted()) {
        let (problem, columns) = program.load(true, good_lp::highs);
        let problem = problem.with_time_limit(seconds).with_mip_gap(0.0);
        match problem.map_err(|_| Halt::Failed("it takes no gap of 0".into()))?.solve() {
            Ok(solution) => {
                let values = columns.iter().map(|&column| solution.value(column) > 0.5).collect();
                if matches!(solution.status(), SolutionStatus::Optimal) {
                    return Ok(Some(values));
                }
                found(values);
            }
            Err(ResolutionError::Infeasible) => return Ok(None),
            Err(ResolutionError::Other(why)) if why.contains("imit") || why.contains("NoSolution") => {}
            Err(error) => return Err(Halt::Failed(error.to_string())),
        }
    }
    Err(Halt::Stopped)
}
