//! Where the boards of a hunt come from.

use gridproof_models::error::Result;

use super::sampler::{Sample, Sampler};
use crate::puzzle::Board;

/// The boards of one input.
#[derive(Clone, Debug, Default)]
pub(crate) struct Run {
    pub samples: Vec<Sample>,
    /// The input, if somebody else has written it.
    pub text: Option<String>,
    /// For each sample, what its supply wants to remember of it.
    pub tags: Vec<Option<usize>>,
    /// How many boards it was to have besides, of which none that keeps the promises was found.
    pub missing: usize,
}

impl Run {
    pub fn of(samples: Vec<Sample>) -> Self {
        Self { samples, ..Self::default() }
    }
}

pub(crate) trait Supply: Sync {
    /// How many runs it has.
    fn runs(&self) -> usize;

    /// One of them. It may depend on what has been learnt, and not on which others are being made.
    fn run(&self, number: usize) -> Result<Run>;

    /// Hears of each run that has passed, in order, at the end of its wave.
    fn learn(&mut self, _run: &Run) {}

    /// A supply of boards with fewer cells than `area`, if the solver may be given other boards than these.
    fn smaller(&self, _area: usize) -> Option<Box<dyn Supply + '_>> {
        None
    }
}

/// The boards of a file: each on its own, and then all together.
pub(crate) struct Given<'a> {
    pub sampler: &'a Sampler<'a>,
    pub boards: Vec<Board>,
    pub together: bool,
}

impl Supply for Given<'_> {
    fn runs(&self) -> usize {
        self.boards.len() + usize::from(self.together && self.boards.len() > 1)
    }

    fn run(&self, number: usize) -> Result<Run> {
        let boards = self.boards.get(number..=number).unwrap_or(&self.boards);
        Ok(Run::of(boards.iter().map(|board| self.sampler.solved(board.clone())).collect()))
    }
}
