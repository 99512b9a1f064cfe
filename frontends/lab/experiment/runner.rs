//! Doing the runs that a folder lacks.

use std::str::FromStr;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use gridproof_engine::{Backend, Options};
use gridproof_models::error::{Error, ErrorKind, Result};
use gridproof_models::rules::query::Print;
use rayon::prelude::*;

use super::folder::Folder;
use super::plan::{Case, Entrant, Plan};
use super::record::{End, Record};
use super::worker::{self, Job};
use crate::lab::ending::Ending;
use crate::lab::program::{self, Allowance, Ran};
use crate::outcome::Judgement;
use crate::puzzle::{Board, Puzzle};
use crate::solver::{Solver, consult};
use crate::write::text;

/// How long past the time limit a back end has to stop by itself and say where it stood.
const GRACE: Duration = Duration::from_secs(2);

/// A share of the boards. They are dealt out in turn, so that each shard gets its part of the hard ones.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Shard {
    index: usize,
    count: usize,
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let parse =
            |(index, count): (&str, &str)| Some(Self { index: index.parse().ok()?, count: count.parse().ok()? });
        let shard = text.split_once('/').and_then(parse).filter(|shard| (1..=shard.count).contains(&shard.index));
        shard.ok_or("expected I/N with I from 1 to N, such as 2/8")
    }
}

impl Shard {
    pub const WHOLE: Self = Self { index: 1, count: 1 };
}

pub(super) struct Runner<'a> {
    pub plan: &'a Plan,
    pub folder: &'a Folder,
    pub own: &'a [&'a dyn Solver],
    /// The command that starts gridproof, if a back end is to run in a process of its own.
    pub itself: Option<&'a [String]>,
    /// These may cancel it.
    pub options: &'a Options,
}

impl Runner<'_> {
    /// Does the shard's runs that have no record yet, and returns how many those were. A metric is run like one more
    /// solver.
    pub fn run(&self, shard: Shard, watch: &(dyn Fn(usize, usize) + Sync)) -> Result<usize> {
        let (plan, folder, columns) = (self.plan, self.folder, self.plan.solvers.len() + self.plan.metrics.len());
        let cases: Vec<Case> = plan.cases().skip(shard.index - 1).step_by(shard.count).collect();
        let lacking = |case| {
            (0..columns)
                .filter(|&column| folder.record(case, column).is_none_or(|record| record.never_started()))
                .collect()
        };
        let mut work: Vec<(Case, Vec<usize>)> = cases.iter().map(|&case| (case, lacking(case))).collect();
        work.retain(|(_, columns)| !columns.is_empty());
        let left = work.iter().flat_map(|(_, columns)| columns).filter(|&&column| column < plan.solvers.len()).count();
        let (all, ran, interrupt) =
            (cases.len() * plan.solvers.len(), AtomicUsize::new(0), Allowance::of(GRACE, self.options).interrupt);
        let pool = rayon::ThreadPoolBuilder::new()
            .num_threads(usize::from(plan.jobs).min(work.len()).max(1))
            .stack_size(8 << 20)
            .build();
        let pool =
            pool.map_err(|error| Error::new(ErrorKind::Io, format!("cannot start {} jobs: {error}", plan.jobs)))?;
        let one = |(case, columns): (Case, Vec<usize>)| {
            let board = plan.board(case).map(|board| (board.to_text(), board));
            for column in columns {
                let record = match &board {
                    Ok((text, board)) => {
                        Record { shape: Some((board.rows(), board.cols())), ..self.once(case, column, board, text)? }
                    }
                    Err(error) => Record::failure(End::Error, error.message()),
                };
                if interrupt.check().is_err() {
                    break;
                }
                folder.keep(case, column, &record)?;
                let counts = usize::from(column < plan.solvers.len());
                watch(all - left + ran.fetch_add(counts, Ordering::Relaxed) + counts, all);
            }
            Ok(())
        };
        pool.install(|| work.into_iter().take_while(|_| interrupt.check().is_ok()).par_bridge().try_for_each(one))
            .map(|()| ran.into_inner())
    }

    fn limits(&self) -> Options {
        self.options.clone().time_limit(self.plan.time_limit)
    }

    fn once(&self, case: Case, column: usize, board: &Board, text: &str) -> Result<Record> {
        let (plan, answered) = (self.plan, |output: &str| self.judged(case, text, output));
        match plan.solvers.get(column) {
            None => self.solve(&case.setting.metrics[column - plan.solvers.len()], Backend::Auto, text),
            Some(Entrant::Backend(backend)) => self.solve(&case.setting.puzzle, *backend, text),
            Some(Entrant::Program { command, .. }) => {
                let ran = program::run(command, Some(&plan.home), text, &Allowance::of(plan.time_limit, self.options));
                Ok(ran.map_or_else(|error| Record::failure(End::Crashed, error.message()), |ran| record(ran, answered)))
            }
            Some(Entrant::Own { place, .. }) => {
                let (start, time) = (Instant::now(), std::sync::OnceLock::new());
                let timed = |board: &Board| (self.own[*place].solve(board), time.set(start.elapsed())).0;
                let ending = consult(&timed, board, &self.limits())?;
                Ok(record(Ran { ending, time: time.into_inner().unwrap_or(start.elapsed()) }, answered))
            }
        }
    }

    /// The record of a solver that has printed `output`. A grid or a route is judged, as another may be just as right.
    fn judged(&self, case: Case, board: &str, output: &str) -> Record {
        let (puzzle, is_free) =
            (&case.setting.puzzle, |piece: &Print| piece.draws_a_solution() || matches!(piece, Print::Grid(..)));
        let judgement = puzzle
            .rules
            .answer
            .iter()
            .any(is_free)
            .then(|| puzzle.board(board)?.judge(output, &self.limits()))
            .and_then(Result::ok);
        Record {
            status: End::Answered,
            answer: Some(
                output.trim().strip_prefix(text::prefix(&puzzle.rules, 0).trim()).unwrap_or(output).trim().into(),
            ),
            is_right: judgement.as_ref().map(|judgement| *judgement == Judgement::Right),
            note: if let Some(Judgement::Wrong(why)) = judgement { why } else { String::new() },
            ..Record::default()
        }
    }

    fn solve(&self, puzzle: &Puzzle, backend: Backend, board: &str) -> Result<Record> {
        let Some(itself) = self.itself else {
            return Ok(worker::solve(puzzle, board, &self.limits().backend(backend)));
        };
        let job = Job {
            rules: self.plan.rules().map(|source| source.text.clone()).collect(),
            overrides: puzzle.rules.overrides.clone(),
            board: board.into(),
            backend: backend.to_string(),
            time_limit: self.plan.time_limit,
        };
        let (command, job) = (
            [itself, &[worker::COMMAND.into()]].concat(),
            serde_json::to_string(&job).expect("a job has only text for keys"),
        );
        let ran = program::run(&command, None, &job, &Allowance::of(self.plan.time_limit + GRACE, self.options))?;
        Ok(record(ran, |text| serde_json::from_str(text).unwrap_or_else(|_| Record::failure(End::Crashed, text))))
    }
}

/// The record of a process. Its time is the process's, unless what it printed says better.
fn record(ran: Ran, read: impl FnOnce(&str) -> Record) -> Record {
    let record = match ran.ending {
        Ending::Printed(text) => read(&text),
        Ending::Crashed(why) => Record::failure(End::Crashed, why),
        Ending::TimedOut => Record::failure(End::Timeout, "it was killed at the time limit"),
        Ending::Flooded => Record::failure(End::Crashed, "it printed too much"),
        Ending::Swollen => Record::failure(End::Crashed, "it took too much memory"),
        Ending::Illegal(why) => Record::failure(End::Rejected, why),
        Ending::Interrupted => Record::failure(End::Bounded, "a limit was reached before its answer was worked out"),
    };
    Record { time: record.time.or(Some(ran.time.as_secs_f64())), ..record }
}
