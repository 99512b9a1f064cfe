//! Conflicts at fixed offsets as an implicit bipartite graph: no edge is ever written out.

use gridproof_models::grid::Offset;
use gridproof_models::rules::Place;

use super::attempt::{Attempt, pass};

/// With more offsets than this, looking at absent neighbours costs more than listing the present ones.
const MOST_STEPS: usize = 32;

/// Offsets that all lead to the other colour, on any board.
#[derive(Debug)]
pub(crate) struct Leaper {
    pub steps: Vec<Offset>,
    /// A cell's colour is the parity of the bits of its row and column that these select.
    masks: (i32, i32),
}

impl Leaper {
    pub fn of(place: &Place) -> Attempt<Self> {
        if !place.require.is_empty() {
            return Err(pass("the rules have requirements, or pieces of several cells"));
        }
        let stencil = place.conflict.stencil().filter(|stencil| stencil.len() <= MOST_STEPS);
        let stencil = stencil.ok_or_else(|| pass("the conflicts are not a few fixed offsets"))?;
        let steps: Vec<Offset> =
            stencil.or(&stencil.reversed()).offsets().filter(|&step| step != Offset::HERE).collect();
        // No step changes a bit below these, so no carry reaches them.
        let lowest = |bits: i32| bits & bits.wrapping_neg();
        let (rows, cols) = steps.iter().fold((0, 0), |(rows, cols), step| (rows | step.rows, cols | step.cols));
        let (rows, cols) = (lowest(rows), lowest(cols));
        let separates = |&masks: &(i32, i32)| steps.iter().all(|step| colour(masks, step.rows, step.cols));
        let masks = [(rows, cols), (rows, 0), (0, cols)].into_iter().find(separates);
        Ok(Self { steps, masks: masks.ok_or_else(|| pass("the offsets do not two-colour the board"))? })
    }

    pub fn colouring(&self) -> &'static str {
        match self.masks {
            (0, _) => "by column",
            (_, 0) => "by row",
            _ => "like a chessboard",
        }
    }

    #[inline]
    pub fn colour(&self, row: usize, col: usize) -> bool {
        colour(self.masks, row as i32, col as i32)
    }
}

#[inline]
fn colour((rows, cols): (i32, i32), row: i32, col: i32) -> bool {
    (row & rows != 0) != (col & cols != 0)
}
