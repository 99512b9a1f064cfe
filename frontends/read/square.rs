//! Square grids whose shape only the rules show, as in a line of 81 digits.

use gridproof_models::board::{Board, Faces};
use gridproof_models::clock::Clock;
use gridproof_models::error::{ErrorKind, Result};
use gridproof_models::grid::Size;

use super::params::Params;

/// A shorter line is too likely to be a square by chance.
const LEAST_SIDE: usize = 4;

/// The square that the `faces`, written in a grid of `written`, make if the rules will not have them in one row.
pub(super) fn size(params: &Params, written: Size, faces: &Faces, clock: &Clock) -> Result<Option<Size>> {
    let (rules, side) = (params.rules, written.area().isqrt());
    // A board on one line that lacks a cell or two may have a square number of words, with its header.
    let header = written.cells().take(rules.layout.header.len());
    let mut header = header.map(|cell| faces.palette[faces.code(cell)].value()).peekable();
    let has_header = header.peek().is_some() && header.all(|value| value == Some(side as i64));
    let square = Size::checked(side as i64, side as i64).ok().filter(|square| square.area() == written.area());
    let fits = Some(written) == square || written.rows == 1 && side >= LEAST_SIDE && !has_header;
    let Some(row) = Size::checked(1, written.area() as i64).ok().filter(|_| fits && square.is_some()) else {
        return Ok(None);
    };
    let board = params.clone().finish(row).map(|values| Board::new(row, faces.clone(), values));
    let board = board.map(|board| rules.layout.with_lists(board, Vec::new()));
    match board.and_then(|board| rules.admit(&board, clock)) {
        Ok(()) => Ok(None),
        Err(error) if error.kind() == ErrorKind::Limit => Err(error),
        Err(_) => Ok(square),
    }
}
