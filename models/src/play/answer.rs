//! The text of the answer, from the replies to its queries.

use super::game::Game;

use crate::expr::bind::Binder;
use crate::expr::{Cause, Eval, Fault, Leaf, Op, Viewpoint};
use crate::id::QueryId;
use crate::outcome::{Ask, Replies, Solution, Value};
use crate::rules::query::Print;

/// The text of an answer.
#[derive(Debug)]
pub struct Answer {
    /// The text.
    pub text: String,
    /// Whether every query that it reads has a reply. If not, one holds another that has nothing to range over, and
    /// that it does read that one is a solver's word.
    pub is_complete: bool,
}

impl Game<'_> {
    /// The answer. A fault whose cause is [`Cause::Unanswered`] names the query that is needed next.
    pub fn answer(&self, replies: &Replies) -> Result<Answer, Fault> {
        match self.answer_in_full(replies) {
            Err(fault) if matches!(fault.cause(), Cause::Unanswered(ask) if self.is_void(ask.query, replies)) => {
                Ok(Answer { text: self.rules.otherwise.clone(), is_complete: false })
            }
            text => Ok(Answer { text: text?, is_complete: true }),
        }
    }

    fn answer_in_full(&self, replies: &Replies) -> Result<String, Fault> {
        let pieces: Vec<Print> = self.rules.answer.iter().map(|piece| bound(piece, Binder(self.env()))).collect();
        let (eval, mut text) = (Eval::new(self.env()).replying(replies), String::new());
        match pieces.iter().try_for_each(|piece| print(piece, &eval, replies, &Viewpoint::default(), &mut text)) {
            Err(fault) if fault.cause() == Cause::Empty => Ok(self.rules.otherwise.clone()),
            result => result.map(|()| text),
        }
    }

    /// Whether a query holds another that has nothing to range over. If it reads that one, it has no reply of its own.
    fn is_void(&self, query: QueryId, replies: &Replies) -> bool {
        let is_empty = |query| replies.value(Ask::of(query)).as_deref() == Some(&Value::Nothing);
        let reads_void = |op: &Op| matches!(*op, Op::Leaf(Leaf::Query(inner)) if is_empty(inner.query) || self.is_void(inner.query, replies));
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

fn print(piece: &Print, eval: &Eval, replies: &Replies, view: &Viewpoint, out: &mut String) -> Result<(), Fault> {
    match piece {
        Print::Text(text) => out.push_str(text),
        Print::Number(number) => match eval.int(number, view) {
            Ok(number) => out.push_str(itoa::Buffer::new().format(number)),
            Err(_) => out.push_str(&eval.exact(number, view)?.to_string()),
        },
        Print::If(condition, a, b) => {
            print(if eval.holds(condition, view)? { a } else { b }, eval, replies, view, out)?
        }
        Print::Grid(query, each) => {
            let mut placing = None;
            if let Some(query) = *query {
                eval.reply(Ask::of(query), Default::default())?;
                if let Some(Solution::Placement(placement)) =
                    replies.finding(Ask::of(query)).and_then(|f| f.solution.as_ref())
                {
                    placing = Some(eval.placing(placement));
                }
            }
            let size = eval.board().size();
            for cell in size.cells() {
                eval.clock().tick(1)?;
                if cell.index() > 0 {
                    out.push(if cell.index() % size.cols == 0 { '\n' } else { ' ' });
                }
                print(each, placing.as_ref().unwrap_or(eval), replies, &view.member(cell), out)?;
            }
        }
    }
    Ok(())
}
