//! The questions that a setter asks of one draft after another. They are answered quickly, with no referee, and the
//! same on every machine: a search gives up after so much work, never after so much time.

mod demands;
mod nearest;

use std::sync::Arc;

use gridproof_models::board::Board;
use gridproof_models::clock::Clock;
use gridproof_models::error::{Error, Result};
use gridproof_models::generic::Constraint;
use gridproof_models::outcome::{Placement, Replies, Solution};
use gridproof_models::play::Game;
use gridproof_models::rules::query::{Query, Stage};
use gridproof_models::rules::{Place, Rules, Verb};

pub use self::demands::Demands;
pub use self::nearest::{Leniency, Wish};
use crate::context::{Context, Stop};
use crate::ground::grounder::Hold;
use crate::ground::model::ConstraintModel;
use crate::options::{Backend, Budget, Meter, Options, Spent};
use crate::search::alarms;
use crate::search::sat::Sat;
use crate::{answers, encode};

/// Asks about boards for one set of `[place]` rules.
pub struct Probe<'a> {
    rules: &'a Rules,
    /// What a placement must satisfy.
    pub demands: Demands<'a>,
    budget: Budget,
    meter: Arc<Meter>,
}

impl<'a> Probe<'a> {
    /// Starts the clock of `options`, which all its questions share. Other verbs are refused.
    pub fn new(rules: &'a Rules, options: &Options) -> Result<Self> {
        let (Verb::Place(place), true) = (&rules.verb, rules.written.has_verb) else {
            return Err(Error::unsupported("only [place] rules can be given a board with one solution"));
        };
        let meter = Arc::<Meter>::default();
        let budget = Budget::start(options).with(Backend::Sat).metered(Arc::clone(&meter));
        Ok(Self { rules, demands: Demands::of(rules, place, budget.clock.clone(), Arc::clone(&meter)), budget, meter })
    }

    /// The clock.
    pub fn clock(&self) -> &Clock {
        &self.budget.clock
    }

    /// The work that its questions have taken so far.
    pub fn work(&self) -> u64 {
        self.meter.spend(0)
    }

    /// Whether every placement that meets the demands on `board` is a solution, rather than only the best.
    pub fn takes_any(&self, board: &Board) -> bool {
        Game::new(self.rules, board, self.clock().clone()).queries.iter().all(takes_any)
    }

    /// Two solutions that differ, or all if there are fewer. A placement that is `known` to meet the demands spares one
    /// search, and guides the other. More work than `effort` is an error of the kind `Limit`.
    pub fn two(&self, board: &Board, known: Option<&Placement>, effort: u64) -> Result<Vec<Placement>> {
        let game = Game::new(self.rules, board, self.clock().clone());
        if !game.queries.iter().all(takes_any) {
            return self.two_refereed(board);
        }
        self.within(&game, |context, place| {
            let model = self.ground(Hold::Always, context, place, effort)?;
            let (mut linear, decisions) = (encode::linear::of(&model), &model.decisions);
            // The solver guesses as the objective likes.
            linear.objective.extend(known.into_iter().flat_map(|known| decisions.literals(known)).map(|own| (1, own)));
            let (mut sat, mut found) = (Sat::new(&linear, &self.budget)?, Vec::from_iter(known.cloned()));
            while found.len() < 2 {
                if let Some(first) = found.first() {
                    sat.add(&Constraint::clause(decisions.literals(first).map(|literal| !literal)));
                }
                let Some(values) = sat.solve(&[])? else { break };
                found.push(decisions.placement(&values));
            }
            Ok(found)
        })
    }

    /// The same, as `solve --unique` finds them: before the referee, and whatever it takes.
    pub fn two_refereed(&self, board: &Board) -> Result<Vec<Placement>> {
        self.meter.spend(100 * board.size().area() as u64);
        let options = self.budget.what_is_left().proving(false);
        let report = answers::solve_for_any(self.rules, board, &options)?;
        report.claim.answer.as_ref().map_err(|unfinished| Spent(unfinished.reason.clone()))?;
        let rival = crate::uniqueness(self.rules, board, &report, &options)?.rival().cloned();
        let findings = report.claim.replies.findings().iter();
        let mut findings = findings.filter(|finding| rival.as_ref().is_none_or(|rival| rival.ask == finding.ask));
        let first = findings.find_map(|finding| finding.solution.clone());
        let placement = |solution| if let Solution::Placement(placement) = solution { Some(placement) } else { None };
        Ok(first.into_iter().chain(rival.map(|rival| rival.solution)).filter_map(placement).collect())
    }

    /// The model of `place`, with `effort` left for a search of it.
    fn ground(&self, hold: Hold, context: Context, place: &Place, effort: u64) -> Result<ConstraintModel, Stop> {
        self.meter.spend(20 * context.game.board.size().area() as u64);
        self.meter.allow(effort);
        let model = alarms::ground_to(hold, context, place)?.model;
        self.meter.spend(2 * model.constraints.len() as u64);
        self.meter.allow(effort);
        Ok(model)
    }

    fn within<T>(&self, game: &Game, work: impl FnOnce(Context, &Place) -> Result<T, Stop>) -> Result<T> {
        let Verb::Place(place) = &game.verb else { unreachable!("other verbs have no probe") };
        work(Context { game, budget: &self.budget, replies: &Replies::default() }, place)
            .map_err(|stop| stop.into_error(game))
    }
}

/// Whether every placement is one of the solutions that a query ends with.
fn takes_any(query: &Query) -> bool {
    query.demands().iter().all(Stage::is_flat)
}
