//! What `solve` asks of a back end.

use gridproof_models::outcome::{Ask, Finding};

use crate::context::{Context, Notes, Stop};
use crate::prove::Trace;

/// Answers the queries of one game, and may keep what it has built from one to the next.
pub(crate) trait Solver {
    fn ask(&mut self, context: Context, ask: Ask, notes: &mut Notes) -> Result<Finding, Stop>;

    /// What the search for the last finding has left.
    fn trace(&mut self) -> Trace {
        Trace::default()
    }

    /// Whether it takes a query that is planned for every cell in that form.
    fn answers_every_cell(&self, _: Ask) -> bool {
        false
    }

    /// The text of the answer, given the one that the findings lead to.
    fn answer(&mut self, _: Context, text: String) -> Result<String, Stop> {
        Ok(text)
    }
}
