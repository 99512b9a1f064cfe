//! The rules played literally, on tiny boards.
//!
//! Every solution is listed, and the syntax is walked as it was written, with no compiled expression, plan or
//! lowering. What it does share with the other back ends: the parser, the checker's verdict on which rules are
//! admitted and which queries they hold, the board, and the arithmetic on integers.

mod entries;
mod enumerate;
mod interpret;
mod links;
mod listing;
mod parts;
mod pieces;
mod sets;

use gridproof_models::expr::syntax::{Form, Piece};
use gridproof_models::expr::{Cause, Fault, Leaf, Op};
use gridproof_models::outcome::{Ask, Finding, Value};
use gridproof_models::play::Counter;
use gridproof_models::rules::query::Query;

use self::interpret::{Interpreter, Position};
use self::listing::Listing;
use crate::context::{Context, Notes, Stop};
use crate::solver::Solver;

#[derive(Default)]
pub(crate) struct Brute {
    listing: Option<Listing>,
}

impl Brute {
    fn interpreter<'a>(&'a mut self, context: Context<'a>) -> Result<Interpreter<'a>, Stop> {
        let listing =
            self.listing.take().map_or_else(|| enumerate::all(&Interpreter::new(context, &Listing::default())), Ok)?;
        Ok(Interpreter::new(context, self.listing.insert(listing)))
    }

    fn finding(&mut self, context: Context, ask: Ask) -> Result<Finding, Stop> {
        let (query, interpreter) = (&context.game.queries[ask.query], self.interpreter(context)?);
        let Form::Call(name, arguments) = &*query.syntax.form else { unreachable!("a query is a call") };
        let [at, outer, outermost] = [ask.at, ask.outer[0], ask.outer[1]].map(Option::unwrap_or_default);
        let (best, left) = interpreter.query(name, arguments, &Position::at(outermost).member(outer).member(at))?;
        let value = match Counter::of(context.game, query)? {
            None => best.into(),
            Some(counter) => left.iter().fold(Value::Int(0), |mut count, _| {
                counter.add(&mut count, &Value::Int(1));
                count
            }),
        };
        Ok(Finding {
            ask,
            value,
            solution: left.first().map(|&first| interpreter.listing.solutions[first].solution.clone()),
            certificate: None,
        })
    }
}

impl Solver for Brute {
    fn ask(&mut self, context: Context, ask: Ask, notes: &mut Notes) -> Result<Finding, Stop> {
        let query = &context.game.queries[ask.query];
        let finding = match self.finding(context, ask) {
            Err(Stop::Fault(fault)) if fault.cause() == Cause::Empty => Err(Stop::Fault(fault)),
            finding => Ok(finding?),
        };
        // Brute force has no use for the findings of inner queries, but the referee does. One with no value matters
        // only if it was read, and then the outer query has none either.
        for inner in unanswered_inside(context, query) {
            if finding.is_err() || self.finding(context, inner).is_ok_and(|inner| inner.value != Value::Nothing) {
                return Err(Fault::new(Cause::Unanswered(inner), query.syntax.span, None).into());
            }
        }
        notes.ran("brute", "every solution is listed, and the rules are read as they were written");
        self.listing.iter().for_each(|listing| notes.size("solutions", listing.solutions.len()));
        finding
    }

    fn answer(&mut self, context: Context, _: String) -> Result<String, Stop> {
        let rules = context.game.rules;
        let (empty, mut text) = (Listing::default(), String::new());
        let interpreter = Interpreter::new(context, self.listing.as_ref().unwrap_or(&empty));
        for piece in &rules.written.answer {
            match piece {
                Piece::Text(plain) => text += plain,
                Piece::Hole(syntax) => match interpreter.text(syntax, &Position::default()) {
                    Err(Stop::Fault(fault)) if fault.cause() == Cause::Empty => return Ok(rules.otherwise.clone()),
                    hole => text += &hole?,
                },
            }
        }
        Ok(text)
    }
}

/// The queries inside `query` that have no finding yet.
fn unanswered_inside(context: Context, query: &Query) -> Vec<Ask> {
    let mut asks = Vec::new();
    for stage in &query.stages {
        stage.expr().visit(&mut |expr| {
            if let Op::Leaf(Leaf::Query(reply)) = *expr.op {
                let cells = |level: usize| match reply.askers >> level & 1 {
                    0 => vec![None],
                    _ => context.game.board.size().cells().map(Some).collect(),
                };
                for (at, outer) in
                    cells(0).into_iter().flat_map(|at| cells(1).into_iter().map(move |outer| (at, outer)))
                {
                    asks.extend(cells(2).into_iter().map(|last| Ask { query: reply.query, at, outer: [outer, last] }));
                }
            }
            true
        });
    }
    asks.retain(|&ask| context.replies.value(ask).is_none());
    asks
}
