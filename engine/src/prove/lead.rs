//! From what a search leaves to one refutation.

use std::sync::Arc;

use gridproof_models::error::{Error, ErrorKind, Result};
use gridproof_models::generic::LinearModel;
use gridproof_models::limits;
use gridproof_models::refutation::{Premise, Refutation};
use gridproof_models::rules::Verb;

use super::trim;
use crate::context::{Context, Stop};
use crate::encode::journal::Journal;
use crate::encode::linear;
use crate::ground::glossary::Glossary;
use crate::ground::grounder::{Grounder, Hold};
use crate::ground::model::Origin;
use crate::search::alarms;
use crate::search::sat::Sat;

pub(crate) enum Lead {
    /// A journal that ends in a contradiction, and the premise by which the solutions that it met are ruled out.
    Journal(Arc<Journal>, Option<Premise>),
    /// A model and its origins, in which nothing beats some gain, as a goal of this origin asks.
    Bound(Box<LinearModel>, Vec<Origin>, (i64, Origin)),
    Nothing,
}

fn most(model: &LinearModel) -> i64 {
    model.objective.iter().map(|term| term.0.max(0)).sum()
}

impl Lead {
    /// The lead of a solver, if it has found no solution to be left.
    pub fn of(sat: Option<Sat>, met: Option<Premise>) -> Self {
        let journal = sat.filter(|sat| sat.is_refuted).and_then(|mut sat| sat.journal().take());
        journal.map_or(Self::Nothing, |journal| Self::Journal(Arc::new(journal), met))
    }

    /// The lead for a gain that a bound shows to be the best.
    pub fn bound(model: LinearModel, origins: Option<Vec<Origin>>, best: i64, goal: Origin) -> Self {
        match origins {
            Some(origins) if best < most(&model) || origins.contains(&Origin::Excluded { of_sum: true }) => {
                Self::Bound(Box::new(model), origins, (best, goal))
            }
            None if best < most(&model) => Self::Nothing,
            _ => {
                let mut journal = Journal::new(model.variables);
                journal.state(&[], goal);
                Self::Journal(Arc::new(journal), None)
            }
        }
    }

    /// The same journal, for a claim that rules out the solutions that it met by another premise.
    pub fn meeting(&self, met: Premise) -> Self {
        if let Self::Journal(journal, _) = self { Self::Journal(journal.clone(), Some(met)) } else { Self::Nothing }
    }

    pub(super) fn weight(&self) -> usize {
        if let Self::Journal(journal, _) = self { journal.weight() } else { 0 }
    }
}

/// A refutation of the claim that `state` adds to the rules: from a lead, unless it is to be found plainly.
pub(super) fn refutation(
    lead: Option<(&Lead, &Glossary)>,
    context: Context,
    hold: Hold,
    state: impl FnOnce(&mut Grounder) -> Result<(), Stop>,
) -> Result<Refutation> {
    let trimmed = |journal: &Journal, met, glossary: &Glossary| {
        limits::within(journal.weight(), limits::PROOF, "numbers in the search's log")?;
        trim::refutation(journal, met, glossary, &context.budget.clock)
    };
    match lead.filter(|_| hold != Hold::Plainly) {
        Some((Lead::Journal(journal, met), glossary)) => trimmed(journal, *met, glossary),
        Some((&Lead::Bound(ref model, ref origins, (best, goal)), glossary)) => {
            let mut sat = Sat::proving(model, Some(origins), context.budget)?;
            #[cfg(feature = "ilp")]
            if best < most(model) {
                super::bounds::close(&mut sat, (model, origins), (best, goal), context.budget)?;
                return trimmed(&sat.journal().take().unwrap_or_default(), None, glossary);
            }
            sat.beat(best, goal);
            trimmed(&exhausted(sat)?, None, glossary)
        }
        Some((Lead::Nothing, _)) => Err(Error::unsupported("the search left no log")),
        None => {
            let Verb::Place(place) = &context.game.verb else { unreachable!("only placements are refuted") };
            let grounder = alarms::ground_to(hold, context, place).and_then(|mut own| state(&mut own).map(|()| own));
            let grounder = grounder.map_err(|stop| stop.into_error(context.game))?;
            grounder.is_provable().then_some(()).ok_or_else(|| Error::unsupported("the model takes a shortcut"))?;
            let (model, origins) = (linear::of(&grounder.model), linear::origins(&grounder.model));
            let journal = exhausted(Sat::proving(&model, Some(&origins), context.budget)?)?;
            trimmed(&journal, None, &grounder.into_glossary())
        }
    }
}

fn exhausted(mut sat: Sat) -> Result<Journal> {
    match sat.solve(&[])? {
        None => Ok(sat.journal().take().unwrap_or_default()),
        Some(_) => Err(Error::new(
            ErrorKind::Rejected,
            "the result is rejected: a second search finds a placement that the first missed",
        )),
    }
}
