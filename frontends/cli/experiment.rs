//! `gridproof experiment`.

use std::path::{Path, PathBuf};

use clap::Args;
use gridproof_engine::Options;
use gridproof_models::error::{Error, Result, counted};
use gridproof_models::limits;
use indicatif::{ProgressBar, ProgressStyle};

use super::common::{Exit, tell};
use crate::files;
use crate::lab::experiment::{self, Shard, worker};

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
    pub fn run(&self, itself: Vec<String>) -> Result<Exit> {
        if files::is_standard(&self.out) {
            return Err(Error::input("an experiment writes a folder, which standard output cannot hold"));
        }
        let style =
            ProgressStyle::with_template("{wide_bar} {pos}/{len} runs, {elapsed}").expect("the template is valid");
        let bar = ProgressBar::new(0).with_style(style);
        let watch =
            |done: usize, all: usize| bar.update(|state| (state.set_len(all as u64), state.set_pos(done as u64)).0);
        let mut experiment = experiment::Experiment::load(&self.plan)?.isolated(itself);
        (experiment.shard, experiment.watch) = (self.shard, &watch);
        let report = self
            .jobs
            .into_iter()
            .fold(experiment, |experiment, jobs| experiment.jobs(jobs))
            .run(&self.out, &Options::default());
        bar.finish_and_clear();
        let report = report?;
        report.warnings.iter().for_each(|warning| tell("warning", warning));
        files::print(|out| out.write_all(report.summary.as_bytes()))?;
        tell(
            "note",
            format!(
                "{} now; {} holds {} of {}",
                counted(report.ran, "run"),
                report.table.display(),
                report.rows,
                report.planned
            ),
        );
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
