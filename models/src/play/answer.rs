//! The text of the answer, from the replies to its queries.

use std::fmt::Write;

use num_bigint::{BigInt, Sign};

use super::Game;
use crate::expr::arithmetic::Binary;
use crate::expr::bind::Binder;
use crate::expr::{Cause, Eval, Expr, Fault, Op, Spot};
use crate::outcome::{Ask, Replies, Solution, Value};
use crate::rules::query::Print;

impl Game<'_> {
    /// The answer. A fault whose cause is [`Cause::Unanswered`] names the query that is needed next.
    pub fn answer(&self, replies: &Replies) -> Result<String, Fault> {
        self.answer_in_full(replies).or_else(|fault| match fault.cause() {
            Cause::Unanswered(ask) if self.is_void(ask.query, replies) => Ok(self.rules.otherwise.clone()),
            _ => Err(fault),
        })
    }

    /// The answer, if every query that it reads has a reply.
    pub(crate) fn answer_in_full(&self, replies: &Replies) -> Result<String, Fault> {
        let pieces: Vec<Print> = self.rules.answer.iter().map(|piece| bound(piece, Binder(self.board))).collect();
        let (eval, mut text) = (Eval::new(self.board).replying(replies), String::new());
        match pieces.iter().try_for_each(|piece| print(piece, &eval, replies, &Spot::default(), &mut text)) {
            Err(fault) if fault.cause() == Cause::Empty => Ok(self.rules.otherwise.clone()),
            result => result.map(|()| text),
        }
    }

    /// Whether a query holds another that has nothing to range over. If it reads that one, it has no reply of its own.
    fn is_void(&self, query: usize, replies: &Replies) -> bool {
        let is_empty = |query| replies.value(Ask { query, at: None }) == Some(&Value::Nothing);
        let reads_void =
            |op: &Op| matches!(*op, Op::Query(inner, _) if is_empty(inner) || self.is_void(inner, replies));
        self.queries[query].stages.iter().any(|stage| stage.expr().mentions(reads_void))
    }
}

fn bound(piece: &Print, binder: Binder) -> Print {
    let inner = |piece| Box::new(bound(piece, binder));
    match piece {
        Print::Text(_) => piece.clone(),
        Print::Number(number) => Print::Number(binder.expr(number)),
        Print::If(condition, a, b) => Print::If(binder.expr(condition), inner(a), inner(b)),
        Print::Grid(query, each) => Print::Grid(*query, inner(each)),
    }
}

fn print(piece: &Print, eval: &Eval, replies: &Replies, spot: &Spot, out: &mut String) -> Result<(), Fault> {
    match piece {
        Print::Text(text) => out.push_str(text),
        Print::Number(number) => write!(out, "{}", exact(number, eval, spot)?.0).expect("a string takes any text"),
        Print::If(condition, a, b) => {
            print(if eval.holds(condition, spot)? { a } else { b }, eval, replies, spot, out)?
        }
        Print::Grid(query, each) => {
            let mut placing = None;
            if let Some(query) = *query {
                eval.reply(query, None, Default::default())?;
                if let Some(Solution::Placement(placement)) =
                    replies.finding(Ask { query, at: None }).and_then(|f| f.solution.as_ref())
                {
                    placing = Some(eval.placing(placement));
                }
            }
            let size = eval.board().size();
            for cell in size.cells() {
                if cell.index() > 0 {
                    out.push(if cell.index() % size.cols == 0 { '\n' } else { ' ' });
                }
                print(each, placing.as_ref().unwrap_or(eval), replies, &spot.member(cell), out)?;
            }
        }
    }
    Ok(())
}

/// The value of `expr`, and whether it comes from a count past 64 bits. Arithmetic on such a count stays exact.
fn exact(expr: &Expr, eval: &Eval, spot: &Spot) -> Result<(BigInt, bool), Fault> {
    let fault = |cause| Fault::new(cause, expr.span, None);
    match &*expr.op {
        Op::Query(query, local)
            if let Value::Big(count) = eval.reply(*query, local.then_some(spot.cell), expr.span)? =>
        {
            Ok(((**count).clone().into(), true))
        }
        Op::If(condition, a, b) => exact(if eval.holds(condition, spot)? { a } else { b }, eval, spot),
        Op::Binary(op, a, b) if expr.reads.queries && *op != Binary::Power => {
            let ((a, a_is_big), (b, b_is_big)) = (exact(a, eval, spot)?, exact(b, eval, spot)?);
            let counts = a_is_big || b_is_big;
            let value = big(*op, a, b).ok_or_else(|| fault(Cause::DivisionByZero))?;
            if counts || i64::try_from(&value).is_ok() { Ok((value, counts)) } else { Err(fault(Cause::Overflow)) }
        }
        _ => Ok((eval.int(expr, spot)?.into(), false)),
    }
}

/// `a op b` at any size; `None` for a division by zero.
fn big(op: Binary, a: BigInt, b: BigInt) -> Option<BigInt> {
    Some(match op {
        Binary::Add => a + b,
        Binary::Subtract => a - b,
        Binary::Multiply => a * b,
        Binary::Min => a.min(b),
        Binary::Max => a.max(b),
        Binary::Divide | Binary::Remainder if b.sign() == Sign::NoSign => return None,
        Binary::Remainder => (a % &b + &b) % b,
        Binary::Divide => (&a - (&a % &b + &b) % &b) / b,
        comparison => comparison.apply(a.cmp(&b) as i64, 0).ok()?.into(),
    })
}
