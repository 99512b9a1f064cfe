//! Doing the runs that a folder lacks.

use std::str::FromStr;
use std::time::Duration;

use gridproof_engine::{Backend, Options};
use gridproof_models::error::{Error, ErrorKind, Result};
use gridproof_models::rules::query::Print;
use indicatif::{ProgressBar, ProgressStyle};
use rayon::prelude::*;

use super::folder::Folder;
use super::plan::{Case, Plan, Solver};
use super::record::{End, Record};
use super::worker::{self, Job};
use crate::files;
use crate::judge::Judgement;
use crate::lab::ending::Ending;
use crate::lab::program::{self, Ran};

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

/// Does the shard's runs that have no record yet, and returns how many those were.
pub(crate) fn run(plan: &Plan, folder: &Folder, shard: Shard) -> Result<usize> {
    let cases: Vec<Case> = plan.cases().skip(shard.index - 1).step_by(shard.count).collect();
    let lacking = |case| {
        (0..plan.solvers.len())
            .filter(|&solver| folder.record(case, solver).is_none_or(|record| record.never_started()))
            .collect()
    };
    let mut work: Vec<(Case, Vec<usize>)> = cases.iter().map(|&case| (case, lacking(case))).collect();
    work.retain(|(_, solvers)| !solvers.is_empty());
    let (all, left) = (cases.len() * plan.solvers.len(), work.iter().map(|(_, solvers)| solvers.len()).sum::<usize>());

    let style = ProgressStyle::with_template("{wide_bar} {pos}/{len} runs, {elapsed}").expect("the template is valid");
    let bar = ProgressBar::new(all as u64).with_style(style).with_position((all - left) as u64);
    let pool = rayon::ThreadPoolBuilder::new().num_threads(usize::from(plan.jobs).min(work.len()).max(1)).build();
    let pool = pool.map_err(|error| Error::new(ErrorKind::Io, format!("cannot start {} jobs: {error}", plan.jobs)))?;
    let done = pool.install(|| {
        work.into_iter().par_bridge().try_for_each(|(case, solvers)| {
            let board = plan.board(case).map(|board| (board.to_text(), board));
            solvers.into_iter().try_for_each(|solver| {
                let record = match &board {
                    Ok((text, board)) => {
                        Record { shape: Some((board.rows(), board.cols())), ..once(plan, case, solver, text)? }
                    }
                    Err(error) => Record::failure(End::Error, error.message()),
                };
                folder.keep(case, solver, &record).inspect(|()| bar.inc(1))
            })
        })
    });
    bar.finish_and_clear();
    done.map(|()| left)
}

fn once(plan: &Plan, case: Case, solver: usize, board: &str) -> Result<Record> {
    let command = match &plan.solvers[solver] {
        Solver::Backend(backend) => return in_a_worker(plan, case, *backend, board),
        Solver::Program { command, .. } => command,
    };
    let answered = |text: &str| judged(plan, case, board, text);
    Ok(match program::run(command, Some(&plan.home), board, plan.time_limit.into()) {
        Ok(ran) => record(ran, answered),
        Err(error) => Record::failure(End::Crashed, error.message()),
    })
}

/// The record of a program that has printed `output`. A grid or a route is judged, as another may be just as right.
fn judged(plan: &Plan, case: Case, board: &str, output: &str) -> Record {
    let (puzzle, options) = (&case.setting.puzzle, Options::default().time_limit(plan.time_limit));
    let is_free = puzzle.rules.answer.iter().any(|piece| piece.draws_a_solution() || matches!(piece, Print::Grid(..)));
    let judgement = is_free.then(|| puzzle.board(board)?.judge(output, &options)).and_then(Result::ok);
    let prefix = puzzle.rules.layout.cases.as_deref().unwrap_or_default().replace("{case}", "1");
    Record {
        status: End::Answered,
        answer: Some(output.trim().strip_prefix(prefix.trim()).unwrap_or(output).trim().into()),
        is_right: judgement.as_ref().map(|judgement| *judgement == Judgement::Right),
        note: if let Some(Judgement::Wrong(why)) = judgement { why } else { String::new() },
        ..Record::default()
    }
}

fn in_a_worker(plan: &Plan, case: Case, backend: Backend, board: &str) -> Result<Record> {
    let job = Job {
        rules: plan.rules().map(|source| source.text.clone()).collect(),
        overrides: case.setting.overrides.clone(),
        board: board.into(),
        backend: backend.to_string(),
        time_limit: plan.time_limit,
    };
    let gridproof = std::env::current_exe().map_err(|error| files::failed("find", "gridproof itself", &error))?;
    let command = [gridproof.to_string_lossy().into_owned(), worker::COMMAND.into()];
    let job = serde_json::to_string(&job).expect("a job has only text for keys");
    Ok(record(program::run(&command, None, &job, (plan.time_limit + GRACE).into())?, |text| {
        serde_json::from_str(text).unwrap_or_else(|_| Record::failure(End::Crashed, text))
    }))
}

/// The record of a process. Its time is the process's, unless what it printed says better.
fn record(ran: Ran, read: impl FnOnce(&str) -> Record) -> Record {
    let record = match ran.ending {
        Ending::Printed(text) => read(&text),
        Ending::Crashed(why) => Record::failure(End::Crashed, why),
        Ending::TimedOut => Record::failure(End::Timeout, "it was killed at the time limit"),
        Ending::Flooded => Record::failure(End::Crashed, "it printed too much"),
        Ending::Swollen | Ending::Interrupted => unreachable!("an experiment limits no memory, and ends at Ctrl-C"),
    };
    Record { time: record.time.or(Some(ran.time.as_secs_f64())), ..record }
}
