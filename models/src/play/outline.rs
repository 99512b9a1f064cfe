//! An answer taken apart: the text that every solution prints, and the spots that show a placement.

use super::answer::{Printer, print};
use crate::expr::arithmetic::Binary;
use crate::expr::{Eval, Expr, Fault, Viewpoint};
use crate::grid::Cell;
use crate::id::QueryId;
use crate::outcome::{Ask, Placement, Replies};
use crate::rules::query::Print;
use crate::text::pack;

/// The parts of an answer, in order.
#[derive(Debug, Default)]
pub struct Outline<'a> {
    /// The parts.
    pub parts: Vec<Part<'a>>,
    /// The queries whose placements they show, each once.
    pub queries: Vec<QueryId>,
}

/// A stretch of an answer.
#[derive(Debug)]
pub enum Part<'a> {
    /// The same text for every solution.
    Text(String),
    /// A cell of a grid.
    Spot(Spot<'a>),
    /// A list, whose lines come and go with the placement.
    List,
}

/// What a grid prints for one cell.
#[derive(Clone, Copy, Debug)]
pub struct Spot<'a> {
    piece: &'a Print,
    /// The cell.
    pub cell: Cell,
}

impl Spot<'_> {
    /// The truth, to be read at its cell, that it prints anything but `text`.
    pub fn differs_from(self, text: &str) -> Expr {
        prints(self.piece, text).negated()
    }
}

/// The truth that one cell of a grid prints `text`.
pub(super) fn prints(piece: &Print, text: &str) -> Expr {
    match piece {
        Print::Text(own) => Expr::int((own == text).into()),
        Print::Number(number) => match text.parse::<i64>() {
            Ok(value) if value.to_string() == text => number.clone().binary(Binary::Equal, Expr::int(value)),
            _ => Expr::int(0),
        },
        Print::Word(word) => {
            pack(text).map_or(Expr::int(0), |text| word.clone().binary(Binary::Equal, Expr::int(text)))
        }
        Print::If(condition, a, b) => condition.clone().choose(prints(a, text), prints(b, text)),
        Print::Grid(..)
        | Print::Cells(..)
        | Print::Entries(..)
        | Print::Placing(..)
        | Print::Route(..)
        | Print::Moves(..) => unreachable!("the checker admits none of these inside a grid"),
    }
}

impl Printer<'_> {
    /// What `placement` prints at each of the spots.
    pub fn texts(&self, spots: &[Spot], replies: &Replies, placement: &Placement) -> Result<Vec<String>, Fault> {
        let eval = Eval::new(self.game.env()).replying(replies);
        let eval = &eval.placing(placement);
        let text = |spot: &Spot| {
            let mut text = String::new();
            print(spot.piece, eval, replies, &Viewpoint::default().member(spot.cell), &mut text).map(|()| text)
        };
        spots.iter().map(text).collect()
    }

    /// The outline of the answer that `replies` give. They must be all that it needs.
    pub fn outline(&self, replies: &Replies) -> Result<Outline<'_>, Fault> {
        let (eval, mut outline) = (Eval::new(self.game.env()).replying(replies), Outline::default());
        self.pieces.iter().try_for_each(|piece| outline.add(piece, &eval, replies)).map(|()| outline)
    }
}

impl<'a> Outline<'a> {
    fn add(&mut self, piece: &'a Print, eval: &Eval, replies: &Replies) -> Result<(), Fault> {
        let anywhere = Viewpoint::default();
        match piece {
            Print::If(condition, a, b) => {
                self.add(if eval.holds(condition, &anywhere)? { a } else { b }, eval, replies)?
            }
            Print::Placing(query, shown) => {
                eval.reply(Ask::of(*query), Default::default())?;
                self.queries.extend(Some(*query).filter(|query| !self.queries.contains(query)));
                self.show(shown, eval);
            }
            _ => {
                let mut text = String::new();
                print(piece, eval, replies, &anywhere, &mut text)?;
                self.parts.push(Part::Text(text));
            }
        }
        Ok(())
    }

    fn show(&mut self, shown: &'a Print, eval: &Eval) {
        let Print::Grid(piece, gap) = shown else { return self.parts.push(Part::List) };
        let (size, squares) = (eval.board().size(), eval.board().squares());
        for (row, col) in squares.cells().map(|square| squares.position(square)) {
            match (row, col) {
                (0, 0) => {}
                (_, 0) => self.parts.push(Part::Text("\n".into())),
                _ => self.parts.push(Part::Text(gap.clone())),
            }
            self.parts.push(Part::Spot(Spot { piece, cell: size.cell(row, col) }));
        }
    }

    /// The answer with these texts at its spots, but with `?` at those that are open.
    pub fn hiding(&self, texts: &[String], is_open: &[bool]) -> String {
        let mut cells = texts.iter().zip(is_open).map(|(text, &is_open)| if is_open { "?" } else { text.as_str() });
        let parts = self.parts.iter().filter_map(|part| match part {
            Part::Text(text) => Some(text.as_str()),
            Part::Spot(_) | Part::List => cells.next(),
        });
        parts.collect()
    }

    /// The cells of its grids; `None` if it has a list, so that those do not tell the whole answer.
    pub fn spots(&self) -> Option<Vec<Spot<'a>>> {
        let spot = |part: &Part<'a>| match part {
            Part::Text(_) => None,
            Part::Spot(spot) => Some(Some(*spot)),
            Part::List => Some(None),
        };
        self.parts.iter().filter_map(spot).collect()
    }
}
