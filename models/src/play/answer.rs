//! The text of the answer, from the replies to its queries.

use super::game::Game;

use crate::expr::bind::Binder;
use crate::expr::{Cause, Eval, Fault, Known, Leaf, Op, Span, Viewpoint};
use crate::grid::{Cell, Offset};
use crate::id::QueryId;
use crate::outcome::{Ask, Replies, Solution, Value};
use crate::rules::query::Print;
use crate::text;

/// The text of an answer.
#[derive(Debug)]
pub struct Answer {
    /// The text.
    pub text: String,
    /// Whether every query that it reads has a reply. If not, one holds another that has nothing to range over, and
    /// that it does read that one is a solver's word.
    pub is_complete: bool,
    /// Whether something had nothing to range over, so that the text is the rules' `otherwise`.
    pub is_otherwise: bool,
}

/// Works out the answer of a game, again and again as replies come in. It keeps what does not change.
#[derive(Debug)]
pub struct Printer<'a> {
    pub(super) game: &'a Game<'a>,
    pub(super) pieces: Vec<Print>,
    known: Known,
}

impl<'a> Printer<'a> {
    /// Binds the answer to the board.
    pub fn new(game: &'a Game) -> Self {
        Self {
            game,
            pieces: game.rules.answer.iter().map(|piece| bound(piece, Binder(game.env()))).collect(),
            known: Known::default(),
        }
    }

    /// The answer. A fault whose cause is [`Cause::Unanswered`] names the query that is needed next. The `replies`
    /// must hold all that they held at the last call.
    pub fn answer(&mut self, replies: &Replies) -> Result<Answer, Fault> {
        let (mut eval, mut text) = (Eval::new(self.game.env()).replying(replies), String::new());
        eval.exchange(&mut self.known);
        let printed =
            self.pieces.iter().try_for_each(|piece| print(piece, &eval, replies, &Viewpoint::default(), &mut text));
        eval.exchange(&mut self.known);
        let otherwise =
            |is_complete| Answer { text: self.game.rules.otherwise.clone(), is_complete, is_otherwise: true };
        match printed.as_ref().map_err(Fault::cause) {
            Err(Cause::Empty) => Ok(otherwise(true)),
            Err(Cause::Unanswered(ask)) if self.is_void(ask.query, replies) => Ok(otherwise(false)),
            _ => printed.map(|()| Answer { text, is_complete: true, is_otherwise: false }),
        }
    }

    /// Whether a query holds another that has nothing to range over. If it reads that one, it has no reply of its own.
    fn is_void(&self, query: QueryId, replies: &Replies) -> bool {
        let is_empty = |query| replies.value(Ask::of(query)).as_deref() == Some(&Value::Nothing);
        let reads_void = |op: &Op| matches!(*op, Op::Leaf(Leaf::Query(inner)) if is_empty(inner.query) || self.is_void(inner.query, replies));
        self.game.queries[query].stages.iter().any(|stage| stage.expr().mentions(reads_void))
    }
}

pub(super) fn bound(piece: &Print, binder: Binder) -> Print {
    let inner = |piece| Box::new(bound(piece, binder));
    let line = |pieces: &[Print]| pieces.iter().map(|piece| bound(piece, binder)).collect();
    match piece {
        Print::Text(_) | Print::Moves(..) => piece.clone(),
        Print::Route(query, pieces) => Print::Route(*query, line(pieces)),
        Print::Number(number) => Print::Number(binder.expr(number)),
        Print::Word(word) => Print::Word(binder.expr(word)),
        Print::If(condition, a, b) => Print::If(binder.expr(condition), inner(a), inner(b)),
        Print::Grid(each, gap) => Print::Grid(inner(each), gap.clone()),
        Print::Cells(set, pieces) => Print::Cells(binder.set(set), line(pieces)),
        Print::Entries(list, pieces) => Print::Entries(*list, line(pieces)),
        Print::Placing(query, piece) => Print::Placing(*query, inner(piece)),
    }
}

pub(super) fn print(
    piece: &Print,
    eval: &Eval,
    replies: &Replies,
    view: &Viewpoint,
    out: &mut String,
) -> Result<(), Fault> {
    match piece {
        Print::Text(text) => out.push_str(text),
        Print::Word(word) => out.push_str(&text::unpack(eval.int(word, view)?)),
        Print::Number(number) => match eval.int(number, view) {
            Ok(number) => out.push_str(itoa::Buffer::new().format(number)),
            Err(_) => out.push_str(&eval.exact(number, view)?.to_string()),
        },
        Print::If(condition, a, b) => {
            print(if eval.holds(condition, view)? { a } else { b }, eval, replies, view, out)?
        }
        Print::Placing(query, piece) => {
            eval.reply(Ask::of(*query), Default::default())?;
            match replies.placement(*query) {
                Some(placement) => print(piece, &eval.placing(placement), replies, view, out)?,
                None => print(piece, eval, replies, view, out)?,
            }
        }
        Print::Route(query, pieces) => {
            let cells = routes(*query, eval, replies)?.iter().flatten().map(|&cell| view.member(cell));
            print_lines(pieces, eval, replies, cells, out)?
        }
        Print::Moves(query, letters, span) => {
            for (walker, route) in routes(*query, eval, replies)?.iter().enumerate() {
                out.extend((walker > 0).then_some('\n'));
                for &[from, to] in route.array_windows() {
                    let step = eval.board().size().offset(from, to);
                    let side =
                        [Offset::UP, Offset::DOWN, Offset::LEFT, Offset::RIGHT].iter().position(|&side| side == step);
                    out.push(letters[side.ok_or_else(|| Fault::new(Cause::NoSideStep, *span, Some(from)))?]);
                }
            }
        }
        Print::Cells(set, pieces) => {
            let members = eval.members(set, view)?.into_iter().map(|cell| view.member(cell));
            print_lines(pieces, eval, replies, members, out)?
        }
        Print::Entries(list, pieces) => print_lines(pieces, eval, replies, eval.entries(*list, view)?, out)?,
        Print::Grid(each, gap) => {
            let (size, squares) = (eval.board().size(), eval.board().squares());
            for row in 0..squares.rows {
                eval.clock().tick(size.cols)?;
                out.extend((row > 0).then_some('\n'));
                for col in 0..squares.cols {
                    // A text of unknown length is copied by a call, which takes longer than all the rest.
                    if col > 0 {
                        gap.chars().for_each(|letter| out.push(letter));
                    }
                    print(each, eval, replies, &view.member(size.cell(row, col)), out)?;
                }
            }
        }
    }
    Ok(())
}

/// The routes of the solution that `query` finds.
fn routes<'r>(query: QueryId, eval: &Eval, replies: &'r Replies) -> Result<&'r [Vec<Cell>], Fault> {
    eval.reply(Ask::of(query), Span::default())?;
    let solution = replies.finding(Ask::of(query)).and_then(|finding| finding.solution.as_ref());
    solution.map(Solution::routes).ok_or_else(|| Fault::new(Cause::Empty, Span::default(), None))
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
