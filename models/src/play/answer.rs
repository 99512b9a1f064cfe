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
        let is_empty = |query| replies.value(Ask::of(query)) == Some(&Value::Nothing);
        let reads_void = |op: &Op| matches!(*op, Op::Leaf(Leaf::Query(inner)) if is_empty(inner.query) || self.is_void(inner.query, replies));
        self.queries[query].stages.iter().any(|stage| stage.expr().mentions(reads_void))
    }
}

fn bound(piece: &Print, binder: Binder) -> Print {
    let inner = |piece| Box::new(bound(piece, binder));
    let line = |pieces: &[Print]| pieces.iter().map(|piece| bound(piece, binder)).collect();
    match piece {
        Print::Text(_) => piece.clone(),
        Print::Number(number) => Print::Number(binder.expr(number)),
        Print::If(condition, a, b) => Print::If(binder.expr(condition), inner(a), inner(b)),
        Print::Grid(each, gap) => Print::Grid(inner(each), gap.clone()),
        Print::Cells(set, pieces) => Print::Cells(binder.set(set), line(pieces)),
        Print::Entries(list, pieces) => Print::Entries(*list, line(pieces)),
        Print::Placing(query, piece) => Print::Placing(*query, inner(piece)),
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
        Print::Placing(query, piece) => {
            eval.reply(Ask::of(*query), Default::default())?;
            match replies.finding(Ask::of(*query)).and_then(|finding| finding.solution.as_ref()) {
                Some(Solution::Placement(placement)) => print(piece, &eval.placing(placement), replies, view, out)?,
                _ => print(piece, eval, replies, view, out)?,
            }
        }
        Print::Cells(set, pieces) => {
            let members = eval.members(set, view)?.into_iter().map(|cell| view.member(cell));
            print_lines(pieces, eval, replies, members, out)?
        }
        Print::Entries(list, pieces) => print_lines(pieces, eval, replies, eval.entries(*list, view)?, out)?,
        Print::Grid(each, gap) => {
            let size = eval.board().size();
            for cell in size.cells() {
                eval.clock().tick(1)?;
                if cell.index() > 0 {
                    out.push_str(if cell.index() % size.cols == 0 { "\n" } else { gap });
                }
                print(each, eval, replies, &view.member(cell), out)?;
            }
        }
    }
    Ok(())
}

/// Prints a line of `pieces` for each member.
fn print_lines<'v>(
    pieces: &[Print],
    eval: &Eval,
    replies: &Replies,
    members: impl Iterator<Item = Viewpoint<'v>>,
    out: &mut String,
) -> Result<(), Fault> {
    for (index, member) in members.enumerate() {
        out.extend((index > 0).then_some('\n'));
        pieces.iter().try_for_each(|piece| print(piece, eval, replies, &member, out))?;
    }
    Ok(())
}
