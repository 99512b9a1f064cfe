//! `gridproof experiment`.

use std::path::{Path, PathBuf};

use clap::Args;
use gridproof_models::error::{Error, Result, counted};
use gridproof_models::limits;

use super::common::{Exit, tell};
use crate::files;
use crate::lab::experiment::{self, Folder, Plan, Shard, worker};

#[derive(Args)]
#[command(after_help = EXAMPLE)]
pub(super) struct Experiment {
    /// The plan, a TOML file
    plan: PathBuf,
    /// The folder for the table and the plots. If it holds a part of this experiment, the rest is run
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Run only the I-th of N shares of the boards
    #[arg(long, value_name = "I/N", default_value = "1/1")]
    shard: Shard,
    /// How many runs go on at once, in place of the plan's `jobs`
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..))]
    jobs: Option<u16>,
}

const EXAMPLE: &str = r#"A plan:
  puzzle     = "knights"
  seeds      = 20                          # or a folder: boards = "boards"
  backends   = ["auto", "ilp"]
  set        = { knight = 0.8 }            # anything that --set takes
  vary       = { n = [8, 16, 29] }
  time_limit = 10                          # seconds for each run
  programs.greedy = ["python3", "greedy.py"]"#;

impl Experiment {
    pub fn run(&self) -> Result<Exit> {
        if files::is_standard(&self.out) {
            return Err(Error::input("an experiment writes a folder, which standard output cannot hold"));
        }
        let mut plan = Plan::load(&self.plan)?;
        plan.jobs = self.jobs.unwrap_or(plan.jobs);
        let folder = Folder::open(&self.out, &plan)?;
        for what in &folder.changes {
            tell("warning", format!("{what} has changed since this experiment began; the earlier rows stay"));
        }
        let ran = experiment::run(&plan, &folder, self.shard)?;
        let report = experiment::report(&plan, &folder)?;
        files::print(|out| out.write_all(report.summary.as_bytes()))?;
        let (table, done) = (self.out.join("results.csv"), plan.runs() - report.missing);
        tell("note", format!("{} now; {} holds {done} of {}", counted(ran, "run"), table.display(), plan.runs()));
        for (path, verdicts) in &report.disputes {
            tell("THE BACK ENDS DISAGREE", format!("{verdicts}; the board is saved as {}", path.display()));
        }
        Ok(if report.disputes.is_empty() { Exit::Done } else { Exit::Found })
    }
}

/// One run of a back end, for the experiment that started this process.
pub(super) fn work() -> Result<Exit> {
    let record = worker::serve(&files::read(Path::new("-"), limits::INPUT_BYTES)?)?;
    files::print(|out| writeln!(out, "{record}")).map(|()| Exit::Done)
}
