//! A plan: which boards, under which settings, for which solvers.

use std::path::PathBuf;
use std::time::Duration;

use gridproof_engine::Backend;
use gridproof_models::error::{Error, Result, quoted};
use gridproof_models::limits;
use gridproof_models::rules::Source;
use indexmap::IndexMap;

use crate::files;
use crate::puzzle::{Board, Puzzle};
use crate::read::Reading;

/// A plan that has been checked.
pub(crate) struct Plan {
    /// The file that states it.
    pub(super) file: Source,
    /// The folder that its paths start from, and that its programs run in.
    pub(super) home: PathBuf,
    /// The varied keys.
    pub(super) keys: Vec<String>,
    /// Every combination of their values; the last key changes fastest.
    pub(super) settings: Vec<Setting>,
    pub(super) origins: Vec<Origin>,
    /// The back ends, and then the programs.
    pub(super) solvers: Vec<Entrant>,
    /// The name and the expression of each metric.
    pub(super) metrics: IndexMap<String, String>,
    pub(super) time_limit: Duration,
    /// How many runs go on at once.
    pub jobs: u16,
}

/// One value for each varied key.
pub(super) struct Setting {
    pub values: Vec<String>,
    /// These and the fixed ones, as `--set` takes them.
    pub overrides: Vec<String>,
    pub puzzle: Puzzle,
    /// For each metric, the puzzle whose answer it is.
    pub metrics: Vec<Puzzle>,
}

/// Where a board comes from.
pub(super) enum Origin {
    Seed(u64),
    File(PathBuf),
}

pub(super) enum Entrant {
    Backend(Backend),
    Program {
        name: String,
        command: Vec<String>,
    },
    /// A solver in this process, by its place among those.
    Own {
        name: String,
        place: usize,
    },
}

/// One board under one setting.
#[derive(Clone, Copy)]
pub(super) struct Case<'a> {
    /// Its place in the plan, from 1.
    pub number: usize,
    pub setting: &'a Setting,
    pub origin: &'a Origin,
}

impl Origin {
    pub fn name(&self) -> String {
        match self {
            Self::Seed(seed) => seed.to_string(),
            Self::File(path) => path.file_name().unwrap_or_default().to_string_lossy().into_owned(),
        }
    }
}

impl Entrant {
    pub fn name(&self) -> &str {
        match self {
            Self::Backend(backend) => backend.name(),
            Self::Program { name, .. } | Self::Own { name, .. } => name,
        }
    }

    pub fn is_exact(&self) -> bool {
        matches!(self, Self::Backend(_))
    }
}

impl Plan {
    /// Adds a solver, unless its name is taken.
    pub(super) fn enter(&mut self, solver: Entrant) -> Result<()> {
        if self.solvers.iter().any(|earlier| earlier.name() == solver.name()) {
            return Err(Error::input(format!("two solvers are called {}", quoted(solver.name()))));
        }
        self.solvers.push(solver);
        Ok(())
    }

    pub fn runs(&self) -> usize {
        self.settings.len().saturating_mul(self.origins.len()).saturating_mul(self.solvers.len())
    }

    pub(super) fn cases(&self) -> impl Iterator<Item = Case<'_>> {
        let pairs = self.settings.iter().flat_map(|setting| self.origins.iter().map(move |origin| (setting, origin)));
        pairs.zip(1..).map(|((setting, origin), number)| Case { number, setting, origin })
    }

    pub(super) fn board(&self, case: Case) -> Result<Board> {
        let path = match case.origin {
            Origin::Seed(seed) => return case.setting.puzzle.generate(*seed),
            Origin::File(path) => path,
        };
        let (name, bytes) = (case.origin.name(), files::read(path, limits::INPUT_BYTES)?);
        Board::only(case.setting.puzzle.read(&name, &bytes, &Reading::default())?.0, &name)
    }

    /// The rules file, and then each that it extends.
    pub(super) fn rules(&self) -> impl Iterator<Item = &Source> {
        let rules = &self.settings[0].puzzle.rules;
        rules.sources[..rules.files].iter()
    }
}
