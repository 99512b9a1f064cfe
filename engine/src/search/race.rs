//! Solvers for a [`LinearModel`]: a SAT solver and an ILP solver, which share nothing but the cuts.

use std::time::Duration;

use gridproof_models::clock::Instant;
use gridproof_models::error::{Error, Result};
use gridproof_models::generic::{Constraint, LinearModel};
use gridproof_models::refutation::Premise;

use super::event::Event;
use super::ilp::{self, Worker};
use super::sat::{self, Sat};
use crate::ground::model::Origin;
use crate::options::{Backend, Budget, Spent};

/// The best values of a [`LinearModel`]'s variables.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Assignment {
    /// The value of each variable.
    pub values: Vec<bool>,
    /// The value of the objective.
    pub gain: i64,
}

/// Where a search for the best assignment stands. Once it has ended, `best` is the best unless the budget was spent.
pub(crate) struct Search<'a> {
    pub best: Option<Assignment>,
    pub bound: i64,
    pub spent: Option<Spent>,
    /// Who finished it.
    pub solver: &'static str,
    /// The SAT solver, with what it has learnt.
    pub sat: Option<Sat<'a>>,
}
impl Search<'_> {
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

/// Maximises, in exponential time at worst. The first `primary` variables make up a solution; `report`
/// hears of the best gain and the bound.
///
/// SAT is quick to find solutions and to show that there are no others, and the ILP to bound a sum. Neither wins on
/// all puzzles, so where there is a sum to maximise, `auto` runs both and takes whichever finishes first.
pub(crate) fn search<'a>(
    model: &'a LinearModel,
    primary: usize,
    budget: &'a Budget,
    report: &dyn Fn(Option<i64>, i64),
) -> Result<Search<'a>> {
    proving(model, (None, Origin::Definition), primary, budget, report)
}

/// The same, but SAT keeps a journal if it is told the `origins` of the constraints. Then `goal` is that of the demand
/// for a better solution.
pub(crate) fn proving<'a>(
    model: &'a LinearModel,
    (origins, goal): (Option<&[Origin]>, Origin),
    primary: usize,
    budget: &'a Budget,
    report: &dyn Fn(Option<i64>, i64),
) -> Result<Search<'a>> {
    let bound = model.objective.iter().map(|term| term.0.max(0)).sum();
    let mut search = Search { best: None, bound, spent: None, solver: "", sat: None };
    let (mut sat, mut worker) = match budget.backend() {
        Backend::Auto | Backend::Sat => match Sat::proving(model, origins, budget) {
            Ok(sat) => (Some(sat), None),
            Err(spent) => return Ok(Search { spent: Some(spent), ..search }),
        },
        Backend::Ilp => (None, Some(Worker::start(model, budget, Duration::MAX)?)),
        other => return Err(Error::unsupported(format!("`{other}` has no algorithm for linear constraints"))),
    };
    let mut summon =
        (budget.backend() == Backend::Auto && !model.objective.is_empty()).then(|| Instant::now() + HEAD_START);
    let mut turn = HEAD_START;
    loop {
        if let Err(spent) = budget.check() {
            return Ok(Search { spent: Some(spent), ..search });
        }
        if summon.take_if(|moment| *moment <= Instant::now()).is_some() {
            worker = Worker::start(model, budget, 4 * turn).ok();
            // With one thread the two take turns, which grow longer since the ILP starts each anew.
            turn *= 2;
            summon = (!Worker::IS_PARALLEL && worker.is_some()).then(|| Instant::now() + turn);
        }
        let mut news = Vec::new();
        if let Some(sat) = &mut sat {
            let interrupt = worker.as_ref().map(Worker::has_news);
            let gain = search.best.as_ref().map(|best| best.gain);
            news.extend(sat.improve((gain, goal), primary, summon, interrupt).map(|event| (event, sat::NAME)));
        }
        if let Some(working) = &worker {
            let patience = if sat.is_some() { Duration::ZERO } else { GLANCE };
            news.extend(working.news(patience).map(|event| (event, ilp::NAME)));
        }
        for (event, solver) in news {
            match search.hear(model, event, solver) {
                Ok(true) => return Ok(Search { sat, ..search }),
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
    pub sat: Option<Sat<'a>>,
    found: u32,
    primary: usize,
    budget: &'a Budget,
}

impl<'a> Solutions<'a> {
    /// SAT keeps a journal if it is told the `origins` of the constraints.
    pub fn of(
        model: &'a LinearModel,
        origins: Option<&[Origin]>,
        primary: usize,
        budget: &'a Budget,
    ) -> Result<Self, Spent> {
        let (model, sat) = match budget.backend() {
            Backend::Auto | Backend::Sat => (LinearModel::new(), Some(Sat::proving(model, origins, budget)?)),
            _ => (LinearModel { objective: Vec::new(), ..model.clone() }, None),
        };
        Ok(Self { model, sat, found: 0, primary, budget })
    }

    /// Who finds them.
    pub fn solver(&self) -> &'static str {
        if self.sat.is_some() { sat::NAME } else { ilp::NAME }
    }

    pub fn next(&mut self) -> Result<Result<Option<Vec<bool>>, Spent>> {
        let Some(sat) = &mut self.sat else {
            let search = search(&self.model, self.primary, self.budget, &|_, _| {})?;
            let (found, spent) = (search.best.map(|best| best.values), search.spent);
            drop(search.sat);
            self.model.constraints.extend(found.iter().map(|values| Constraint::other_than(&values[..self.primary])));
            return Ok(spent.map_or(Ok(found), Err));
        };
        let found = sat.solve(&[]);
        if let Ok(Some(values)) = &found {
            sat.add_for(Origin::Claim(Premise::Other(self.found)), &Constraint::other_than(&values[..self.primary]));
            self.found += 1;
        }
        Ok(found)
    }
}
