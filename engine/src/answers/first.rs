//! The first solution, which the others are held against.

use gridproof_models::board::Board;
use gridproof_models::clock::Clock;
use gridproof_models::error::{Error, Result};
use gridproof_models::expr::arithmetic::Sense;
use gridproof_models::expr::{Cause, Expr, Viewpoint};
use gridproof_models::generic::Constraint;
use gridproof_models::outcome::{Ask, Finding, Placement, Solution};
use gridproof_models::play::{Game, Outline, Printer, Spot};
use gridproof_models::referee;
use gridproof_models::rules::query::Stage;
use gridproof_models::rules::{Place, Rules, Verb};

use crate::context::{Context, Stop};
use crate::ground::formula::Sum;
use crate::ground::grounder::Grounder;
use crate::options::{Backend, Budget, Options, Spent};
use crate::search::alarms;
use crate::solve::{Report, solve_bound};
use crate::strategy::constraints;

/// A game with one answer.
pub(super) struct First<'a> {
    pub game: Game<'a>,
    pub budget: Budget,
    pub report: Report,
    pub text: String,
}

impl<'a> First<'a> {
    pub fn of(rules: &'a Rules, board: &'a Board, options: &Options) -> Result<Self> {
        if !matches!(rules.verb, Verb::Place(_)) {
            let error = Error::unsupported("only the solutions of [place] rules can be listed or compared");
            return Err(error.help("for routes, `count(solutions)` counts them and `--unique` looks for a second"));
        }
        let report = solve_for_any(rules, board, options)?;
        let text = report.claim.answer.clone().map_err(|unfinished| Spent(unfinished.reason))?;
        let budget = Budget::on(report.clock.clone(), options).with(Backend::Auto);
        Ok(Self { game: indifferent(rules, board, report.clock.clone(), options), budget, report, text })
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
                Some(Shown { context, place, outline, finding, placement })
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
    let mut game = Game::new(rules, board, clock);
    // Brute force reads the queries as they were written, and has listed every solution anyway.
    let ties = game
        .queries
        .iter_mut()
        .filter(|query| query.breaks_ties && options.backend != Backend::Brute)
        .filter_map(|query| query.stages.last_mut());
    ties.for_each(|stage| *stage = Stage::Best(Sense::Max, Expr::int(0)));
    game
}

/// The placement that an answer shows, and how.
pub(super) struct Shown<'a> {
    pub context: Context<'a>,
    place: &'a Place,
    pub outline: Outline<'a>,
    pub finding: &'a Finding,
    pub placement: &'a Placement,
}

impl<'a> Shown<'a> {
    /// The model of the other solutions.
    pub fn rivals(&self) -> Result<Grounder<'a>, Stop> {
        constraints::rivals(self.context, self.place, self.finding, self.placement)
    }

    /// Puts another solution before the referee.
    pub fn judge(&self, placement: &Placement) -> Result<()> {
        let Context { game, replies, .. } = self.context;
        referee::judge_rival(game, replies, self.finding, &Solution::Placement(placement.clone()))
    }

    /// What `placement` prints at each of the spots.
    pub fn texts(&self, spots: &[Spot], placement: &Placement) -> Result<Vec<String>, Stop> {
        let eval = self.context.eval();
        let eval = eval.placing(placement);
        Ok(spots.iter().map(|spot| spot.text(&eval, self.context.replies)).collect::<Result<_, _>>()?)
    }
}

/// For each spot, the truth that it prints other than its text. The grounder and its evaluator know expressions by
/// their addresses, so these must outlive them.
pub(super) fn changes(spots: &[Spot], texts: &[String]) -> Vec<Expr> {
    spots.iter().zip(texts).map(|(spot, text)| spot.differs_from(text)).collect()
}

/// The constraint that one of some changes happens at its spot.
pub(super) fn any_change(grounder: &mut Grounder, spots: &[Spot], changes: &[Expr]) -> Result<Constraint, Stop> {
    let mut count = Sum::default();
    for (spot, change) in spots.iter().zip(changes) {
        let one = alarms::sum(grounder, change, &Viewpoint::default().member(spot.cell))?;
        count = count.plus(1, &one).expect("a count of cells fits in 64 bits");
    }
    Ok(count.at_most(-1, -1).expect("a count of cells fits in 64 bits"))
}
