//! Experiments: every solver of a plan on every board of it.
//!
//! A `plan` lists cases. `runner` gives each case to each solver, a back end being a `worker`, and the `folder` keeps a
//! `record` of each run. All else is made from those records, afresh every time: the `results` with their `gap`s, and
//! from them the `table`, the `summary` and the `plots`.

mod chart;
mod folder;
mod gap;
mod manifest;
mod plan;
mod plots;
mod record;
mod results;
mod runner;
mod statistics;
mod summary;
mod table;
mod values;
pub(crate) mod worker;
mod written;

use std::path::{Path, PathBuf};

use gridproof_engine::Options;
use gridproof_models::error::Result;
use gridproof_models::limits;
use gridproof_models::rules::Source;

use self::folder::Folder;
use self::plan::{Entrant, Plan};
use self::results::Results;
use self::runner::Runner;
pub(crate) use self::runner::Shard;
use crate::solver::Solver;
use crate::{files, read};

/// A plan that is ready to run, perhaps with solvers of one's own.
///
/// ```
/// use gridproof::{Board, Experiment, Options, Reply};
///
/// let keep_none = |board: &Board| Reply::Solution(board.solution_of(Vec::new()));
/// let experiment = Experiment::from_toml("puzzle = 'knights'\nseeds = 2\nvary.n = [4, 6]")?.solver("none", &keep_none)?;
/// let report = experiment.run(tempfile::tempdir().unwrap(), &Options::default())?;
/// assert_eq!(report.rows, 8);
/// # Ok::<(), gridproof::Error>(())
/// ```
pub struct Experiment<'a> {
    plan: Plan,
    own: Vec<&'a dyn Solver>,
    /// The command that starts gridproof, if each run of a back end is to have a process.
    itself: Option<Vec<String>>,
    pub(crate) shard: Shard,
    /// Hears how many runs are done, of how many.
    pub(crate) watch: &'a (dyn Fn(usize, usize) + Sync),
}

/// What the runs of an [`Experiment`] have shown.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ExperimentReport {
    /// A table to read.
    pub summary: String,
    /// Where `results.csv` is.
    pub table: PathBuf,
    /// How many runs were done now.
    pub ran: usize,
    /// How many the table holds.
    pub rows: usize,
    /// How many the plan has. Those that are missing were cancelled, or are another shard's.
    pub planned: usize,
    /// For each board on which exact back ends disagree: where it is saved, and who said what.
    pub disputes: Vec<(PathBuf, String)>,
    /// Why new rows may not compare with those that the folder held.
    pub warnings: Vec<String>,
}

impl<'a> Experiment<'a> {
    /// The plan in a file. Its paths start from that file's folder.
    ///
    /// # Errors
    /// If it cannot be read, or is malformed.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        let (path, name) = (path.as_ref(), files::name(path.as_ref()));
        let text = read::decode(&name, &files::read(path, limits::RULES_BYTES)?)?.into_owned();
        Self::of(
            Source { text, name },
            path.parent().filter(|home| !home.as_os_str().is_empty()).unwrap_or(Path::new(".")),
        )
    }

    /// The plan with this text. Its paths start from the working folder.
    ///
    /// # Errors
    /// If it is malformed.
    pub fn from_toml(text: &str) -> Result<Self> {
        Self::of(Source { name: "plan".into(), text: text.into() }, Path::new("."))
    }

    fn of(file: Source, home: &Path) -> Result<Self> {
        Ok(Self {
            plan: written::plan(file, home)?,
            own: Vec::new(),
            itself: None,
            shard: Shard::WHOLE,
            watch: &|_, _| (),
        })
    }

    /// Adds a solver of one's own. It is known to a folder by its name alone, and has no time limit.
    ///
    /// # Errors
    /// If the name is taken.
    pub fn solver(mut self, name: &str, solver: &'a dyn Solver) -> Result<Self> {
        self.plan.enter(Entrant::Own { name: name.into(), place: self.own.len() })?;
        self.own.push(solver);
        Ok(self)
    }

    /// Lets so many runs go on at once, in place of the plan's `jobs`.
    pub fn jobs(mut self, jobs: u16) -> Self {
        self.plan.jobs = jobs.max(1);
        self
    }

    /// Gives each run of a back end a process of its own, which the words of `command` start as gridproof.
    pub(crate) fn isolated(self, command: Vec<String>) -> Self {
        Self { itself: Some(command), ..self }
    }

    /// Does the runs that the folder `out` lacks, and writes its tables and plots. Of the `options`, only a way to
    /// [cancel](Options::cancel) counts; the runs that were finished by then are kept.
    ///
    /// # Errors
    /// If the folder holds something else, or cannot be written.
    pub fn run(&self, out: impl AsRef<Path>, options: &Options) -> Result<ExperimentReport> {
        let (plan, folder) = (&self.plan, &Folder::open(out.as_ref(), &self.plan)?);
        let ran = Runner { plan, folder, own: &self.own, itself: self.itself.as_deref(), options }
            .run(self.shard, self.watch)?;
        // Of shards that end together, the last to write must also be the last to read.
        let _lock = folder.lock()?;
        let Results { rows, disputes } = Results::gather(plan, folder);
        let table = folder.write("results.csv", &table::csv(plan, &rows)?)?;
        folder.write("summary.csv", &summary::csv(plan, &rows)?)?;
        plots::all(plan, &rows)
            .into_iter()
            .try_for_each(|(name, chart)| folder.write(&name, chart.svg()?.as_bytes()).map(drop))?;
        let dispute = |(case, verdicts): (plan::Case, String)| {
            let name = format!("disagreements/board-{}.txt", case.number);
            Ok((folder.write(&name, plan.board(case)?.to_text().as_bytes())?, verdicts))
        };
        let warning = |what| format!("{what} has changed since this experiment began; the earlier rows stay");
        Ok(ExperimentReport {
            summary: summary::text(plan, &rows),
            disputes: disputes.into_iter().map(dispute).collect::<Result<_>>()?,
            warnings: folder.changes.iter().map(warning).collect(),
            planned: plan.runs(),
            rows: rows.len(),
            table,
            ran,
        })
    }
}
