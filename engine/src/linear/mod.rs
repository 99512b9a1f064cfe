//! Solvers for a [`LinearModel`]: a SAT solver and an ILP solver, which share nothing but the cuts.

mod adder;
#[cfg(feature = "ilp")]
mod branch;
mod cuts;
#[cfg(feature = "ilp")]
mod ilp;
#[cfg(not(feature = "ilp"))]
#[path = "no_ilp.rs"]
mod ilp;
#[cfg(feature = "ilp")]
mod program;
pub(crate) mod sat;

use std::time::{Duration, Instant};

use gridproof_models::error::{Error, Result};
use gridproof_models::generic::{Constraint, LinearModel, Literal};

use self::ilp::Worker;
use self::sat::Sat;
use crate::options::{Backend, Budget, Options, Spent};

/// The best values of a [`LinearModel`]'s variables.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Assignment {
    /// The value of each variable.
    pub values: Vec<bool>,
    /// The value of the objective.
    pub gain: i64,
}

/// The best assignment of a linear model, if it has any.
///
/// # Errors
/// If the back end is not `auto`, `ilp` or `sat`, or a limit is reached.
pub fn maximise(model: &LinearModel, options: &Options) -> Result<Option<Assignment>> {
    let search = search(model, model.variables, &Budget::start(options), &|_, _| {})?;
    search.spent.map_or(Ok(search.best), |spent| Err(spent.into()))
}

/// Where a search for the best assignment stands. Once it has ended, `best` is the best unless the budget was spent.
#[derive(Debug)]
pub(crate) struct Search {
    pub best: Option<Assignment>,
    pub bound: i64,
    pub spent: Option<Spent>,
    /// Who finished it.
    pub solver: &'static str,
}

/// News from a solver.
#[cfg_attr(not(feature = "ilp"), expect(dead_code, reason = "only the ILP gives bounds, or fails"))]
pub(crate) enum Event {
    Found(Vec<bool>),
    Bound(i64),
    /// Nothing better than what was found exists.
    Finished,
    Failed(Error),
}

impl Search {
    /// Takes in news, and says whether the search is over.
    fn hear(&mut self, model: &LinearModel, event: Event, solver: &'static str) -> Result<bool> {
        match event {
            Event::Found(values) => {
                let gain = model.gain(&values);
                if self.best.as_ref().is_none_or(|best| gain > best.gain) {
                    self.best = Some(Assignment { values, gain });
                }
            }
            Event::Bound(bound) => self.bound = self.bound.min(bound),
            Event::Finished => self.bound = self.best.as_ref().map_or(i64::MIN, |best| best.gain),
            Event::Failed(error) => return Err(error),
        }
        self.solver = solver;
        Ok(self.best.as_ref().map_or(self.bound == i64::MIN, |best| best.gain >= self.bound))
    }
}

/// How long `auto` lets SAT try alone. It settles most pencil puzzles sooner than the ILP can load them.
const HEAD_START: Duration = Duration::from_millis(50);
/// How often a search looks up from one solver to hear the other.
const GLANCE: Duration = Duration::from_millis(20);

/// Maximises. The first `primary` variables make up a solution; `report` hears of the best gain and the bound.
///
/// SAT is quick to find solutions and to show that there are no others, and the ILP to bound a sum. Neither wins on
/// all puzzles, so where there is a sum to maximise, `auto` runs both and takes whichever finishes first.
pub(crate) fn search(
    model: &LinearModel,
    primary: usize,
    budget: &Budget,
    report: &dyn Fn(Option<i64>, i64),
) -> Result<Search> {
    let bound = model.objective.iter().map(|term| term.0.max(0)).sum();
    let mut search = Search { best: None, bound, spent: None, solver: "" };
    let (mut sat, mut worker) = match budget.backend() {
        Backend::Auto | Backend::Sat => match Sat::new(model, budget) {
            Ok(sat) => (Some(sat), None),
            Err(spent) => return Ok(Search { spent: Some(spent), ..search }),
        },
        Backend::Ilp => (None, Some(Worker::start(model, budget)?)),
        other => return Err(Error::unsupported(format!("`{other}` has no algorithm for linear constraints"))),
    };
    let mut summon =
        (budget.backend() == Backend::Auto && !model.objective.is_empty()).then(|| Instant::now() + HEAD_START);
    loop {
        if let Err(spent) = budget.check() {
            return Ok(Search { spent: Some(spent), ..search });
        }
        if summon.take_if(|moment| *moment <= Instant::now()).is_some() {
            worker = Worker::start(model, budget).ok();
        }
        let mut news = Vec::new();
        if let Some(sat) = &mut sat {
            let interrupt = worker.as_ref().map(Worker::has_news);
            let gain = search.best.as_ref().map(|best| best.gain);
            news.extend(sat.improve(gain, primary, summon, interrupt).map(|event| (event, sat::NAME)));
        }
        if let Some(working) = &worker {
            news.extend(
                working.news(if sat.is_some() { Duration::ZERO } else { GLANCE }).map(|event| (event, ilp::NAME)),
            );
        }
        for (event, solver) in news {
            match search.hear(model, event, solver) {
                Ok(true) => return Ok(search),
                Ok(false) => report(search.best.as_ref().map(|best| best.gain), search.bound),
                Err(_) if sat.is_some() => worker = None,
                Err(error) => return Err(error),
            }
        }
    }
}

/// Finds one solution after another, each differing from all before in its first `primary` variables.
pub(crate) struct Solutions<'a> {
    model: LinearModel,
    sat: Option<Sat<'a>>,
    primary: usize,
    budget: &'a Budget,
}

impl<'a> Solutions<'a> {
    pub fn of(model: &'a LinearModel, primary: usize, budget: &'a Budget) -> Result<Self, Spent> {
        Ok(match budget.backend() {
            Backend::Auto | Backend::Sat => {
                Self { model: LinearModel::new(), sat: Some(Sat::new(model, budget)?), primary, budget }
            }
            _ => Self { model: LinearModel { objective: Vec::new(), ..model.clone() }, sat: None, primary, budget },
        })
    }

    /// Who finds them.
    pub fn solver(&self) -> &'static str {
        if self.sat.is_some() { sat::NAME } else { ilp::NAME }
    }

    pub fn next(&mut self) -> Result<Result<Option<Vec<bool>>, Spent>> {
        let found = match &mut self.sat {
            Some(sat) => sat.solve(&[]),
            None => {
                let search = search(&self.model, self.primary, self.budget, &|_, _| {})?;
                search.spent.map_or(Ok(search.best.map(|best| best.values)), Err)
            }
        };
        if let Ok(Some(values)) = &found {
            match &mut self.sat {
                Some(sat) => sat.add(&other_than(&values[..self.primary])),
                None => self.model.constraints.push(other_than(&values[..self.primary])),
            }
        }
        Ok(found)
    }
}

/// The clause that rules out these values of the first variables.
fn other_than(values: &[bool]) -> Constraint {
    Constraint::clause(
        values
            .iter()
            .enumerate()
            .map(|(variable, &value)| if value { !Literal::of(variable) } else { Literal::of(variable) }),
    )
}
