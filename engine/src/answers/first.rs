//! The first solution, which the others are held against.

use gridproof_models::board::Board;
use gridproof_models::clock::{Clock, Instant};
use gridproof_models::error::{Error, Result};
use gridproof_models::expr::{Cause, Expr};
use gridproof_models::grid::Cell;
use gridproof_models::outcome::{Ask, Finding, Placement, Solution};
use gridproof_models::play::{Game, Outline, Printer, Spot};
use gridproof_models::referee::{self, Rest};
use gridproof_models::refutation::Refutation;
use gridproof_models::rules::{Place, Rules, Verb};

use crate::context::{Context, Stop};
use crate::ground::grounder::Grounder;
use crate::options::{Backend, Budget, Options, Spent};
use crate::prove::{self, Proof};
use crate::solve::{Report, solve_bound};
use crate::strategy::place_rival;

/// A game with one answer.
pub(super) struct First<'a> {
    pub game: Game<'a>,
    pub budget: Budget,
    pub report: Report,
    pub text: String,
    start: Instant,
}

impl<'a> First<'a> {
    pub fn of(rules: &'a Rules, board: &'a Board, options: &Options) -> Result<Self> {
        if !matches!(rules.verb, Verb::Place(_)) {
            let error = Error::unsupported("only the solutions of [place] rules can be listed or compared");
            return Err(error.help("for routes, `count(solutions)` counts them and `--unique` looks for a second"));
        }
        let (start, report) = (Instant::now(), solve_for_any(rules, board, &options.clone().expecting_more())?);
        let text = report.claim.answer.clone().map_err(|unfinished| Spent(unfinished.reason))?;
        let budget = Budget::on(report.clock.clone(), options).with(Backend::Auto);
        Ok(Self { game: indifferent(rules, board, report.clock.clone(), options), budget, report, text, start })
    }

    /// Proves what is said of the `rest` of the solutions of `ask`.
    pub fn close(&mut self, ask: Ask, others: Vec<Placement>, rest: Rest) -> Result<Closing> {
        let (budget, replies) = (&prove::allowance(&self.budget, self.start.elapsed()), &self.report.claim.replies);
        self.game.clock = budget.clock.clone();
        let finding = replies.finding(ask).expect("the answer shows a finding");
        let proof = prove::rest(Context { game: &self.game, budget, replies }, finding, &others, rest, None)?;
        Ok(Closing { ask, others, rest, proof })
    }

    /// The placement that the answer shows; `None` if it shows none, or is `otherwise`.
    pub fn shown<'s>(&'s self, printer: &'s Printer) -> Result<Option<Shown<'s>>, Stop> {
        let replies = &self.report.claim.replies;
        let outline = match printer.outline(replies) {
            Err(fault) if matches!(fault.cause(), Cause::Empty | Cause::Unanswered(_)) => return Ok(None),
            outline => outline?,
        };
        let finding = match outline.queries[..] {
            [] => None,
            [query] => replies.finding(Ask::of(query)),
            _ => return Err(Stop::unsupported("the answer shows the placements of several queries; keep just one")),
        };
        let context = Context { game: &self.game, budget: &self.budget, replies };
        Ok(match (&self.game.verb, finding) {
            (Verb::Place(place), Some(finding @ Finding { solution: Some(Solution::Placement(placement)), .. })) => {
                Some(Shown { context, place, printer, outline, finding, placement })
            }
            _ => None,
        })
    }
}

/// Solves a board, but is content with any placement where a gain that the rules do not state would pick one.
pub(crate) fn solve_for_any(rules: &Rules, board: &Board, options: &Options) -> Result<Report> {
    solve_bound(&|clock| indifferent(rules, board, clock, options), options)
}

fn indifferent<'a>(rules: &'a Rules, board: &'a Board, clock: Clock, options: &Options) -> Game<'a> {
    let game = Game::new(rules, board, clock);
    // Brute force reads the queries as they were written, and has listed every solution anyway.
    if options.backend == Backend::Brute { game } else { game.indifferent() }
}

/// The solutions that were found besides the first, and the proof that they leave nothing to add.
#[derive(Clone, Debug)]
pub struct Closing {
    /// The query that they all answer.
    pub ask: Ask,
    /// The solutions.
    pub others: Vec<Placement>,
    /// What is said of the rest.
    pub rest: Rest,
    /// The proof of that.
    pub proof: Proof<Refutation>,
}

/// The placement that an answer shows, and how.
pub(super) struct Shown<'a> {
    pub context: Context<'a>,
    place: &'a Place,
    printer: &'a Printer<'a>,
    pub outline: Outline<'a>,
    pub finding: &'a Finding,
    pub placement: &'a Placement,
}

impl<'a> Shown<'a> {
    /// The model of the other solutions.
    pub fn rivals(&self) -> Result<Grounder<'a>, Stop> {
        place_rival::rivals(self.context, self.place, self.finding, self.placement)
    }

    /// Puts another solution before the referee.
    pub fn judge(&self, placement: &Placement) -> Result<()> {
        let Context { game, replies, .. } = self.context;
        referee::judge_rival(game, replies, self.finding, &Solution::Placement(placement.clone()))
    }

    /// What `placement` prints at each of the spots.
    pub fn texts(&self, spots: &[Spot], placement: &Placement) -> Result<Vec<String>, Stop> {
        Ok(self.printer.texts(spots, self.context.replies, placement)?)
    }
}

/// For each spot, its cell and the truth that it prints other than its text.
pub(super) fn changes(spots: &[Spot], texts: &[String]) -> Vec<(Cell, Expr)> {
    spots.iter().zip(texts).map(|(spot, text)| (spot.cell, spot.differs_from(text))).collect()
}
