//! Somebody's own solver, beside gridproof's.

use std::panic::{self, AssertUnwindSafe};

use gridproof_engine::Options;
use gridproof_models::error::{Error, ErrorKind, Result};

use crate::judge::first_flaw;
use crate::lab::ending::Ending;
use crate::outcome::{Comparison, Judgement, Outcome};
use crate::puzzle::Board;
use crate::solution::Solution;
use crate::write::text;

/// An algorithm of one's own. It is called from several threads, and cannot be stopped if it hangs.
///
/// A closure from a board to a [`Reply`] is one.
pub trait Solver: Sync {
    /// What it makes of a board. A panic is a crash, and is reported as one.
    fn solve(&self, board: &Board) -> Reply;
}

impl<F: Fn(&Board) -> Reply + Sync> Solver for F {
    fn solve(&self, board: &Board) -> Reply {
        self(board)
    }
}

/// What a [`Solver`] makes of a board.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Reply {
    /// Its best solution to the answer's first query. The referee checks and scores it, and the answer follows.
    Solution(Solution),
    /// That there is no solution.
    NoSolution,
    /// The text of the answer, as [`Outcome::answer`] has it. Any right one will do.
    Answer(String),
    /// What a program would print for [the board's text](Board::to_text), with any prefix of its case.
    Output(String),
    /// That it has failed, and why.
    Failed(String),
}

/// The reply of `solver`, as a program would have printed it.
pub(crate) fn consult(solver: &dyn Solver, board: &Board, options: &Options) -> Result<Ending> {
    let solution = match panic::catch_unwind(AssertUnwindSafe(|| solver.solve(board))) {
        Ok(Reply::Solution(solution)) => Some(solution),
        Ok(Reply::NoSolution) => None,
        Ok(Reply::Answer(answer)) => return Ok(Ending::Printed(text::output(board, 0, &answer))),
        Ok(Reply::Output(output)) => return Ok(Ending::Printed(output)),
        Ok(Reply::Failed(why)) => return Ok(Ending::Crashed(why)),
        Err(panic) => {
            let message = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
            return Ok(Ending::Crashed(message.unwrap_or("a panic").to_owned()));
        }
    };
    match board.answer_given(solution.as_ref(), options) {
        Ok(answer) => Ok(Ending::Printed(text::output(board, 0, &answer))),
        Err(error) if matches!(error.kind(), ErrorKind::Rejected | ErrorKind::Input) => {
            Ok(Ending::Illegal(error.message().into()))
        }
        Err(error) if error.kind() == ErrorKind::Limit => Ok(Ending::Interrupted),
        Err(error) => Err(error),
    }
}

impl Board {
    /// [`cross_check`](Self::cross_check), with solvers of one's own beside the back ends. Each has a name.
    ///
    /// ```
    /// use gridproof::{Board, Judgement, Options, Puzzle, Reply};
    ///
    /// let keep_all = |board: &Board| Reply::Solution(board.solution_of(board.cells_of("knight").unwrap()));
    /// let board = Puzzle::builtin("knights")?.board("3 K00 00K 000")?;
    /// let comparison = board.cross_check_with(&[("keep all", &keep_all)], &Options::default())?;
    /// assert!(!comparison.agree());
    /// assert!(matches!(&comparison.judgements()[0].1, Judgement::Wrong(why) if why.contains("in conflict")));
    /// # Ok::<(), gridproof::Error>(())
    /// ```
    ///
    /// # Errors
    /// If no back end has an answer to hold them against.
    pub fn cross_check_with(&self, solvers: &[(&str, &dyn Solver)], options: &Options) -> Result<Comparison> {
        let mut comparison = self.cross_check(options);
        let report = comparison
            .trials
            .iter()
            .filter_map(|trial| trial.result.as_ref().ok())
            .find(|report| report.claim.answer.is_ok());
        let outcome = report.map_or_else(
            || self.solve(options),
            |report| Ok(Outcome { board: self.clone(), report: report.clone() }),
        )?;
        for &(name, solver) in solvers {
            let flaw = match consult(solver, self, options)? {
                Ending::Printed(output) => first_flaw(&[&outcome], &output, options)?.map(|flaw| flaw.1),
                Ending::Illegal(why) | Ending::Crashed(why) => Some(why),
                _ => return Err(Error::new(ErrorKind::Limit, "a limit was reached before the solver was judged")),
            };
            comparison.own.push((name.to_owned(), flaw.map_or(Judgement::Right, Judgement::Wrong)));
        }
        Ok(comparison)
    }
}
