//! A plan: which boards, under which settings, for which solvers.

use std::fs;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::time::Duration;

use gridproof_engine::Backend;
use gridproof_models::error::{Error, Result, quoted};
use gridproof_models::limits;
use gridproof_models::rules::Source;
use indexmap::IndexMap;
use serde::Deserialize;
use toml::{Spanned, Value};

use crate::files;
use crate::lab::program;
use crate::puzzle::{self, Board, Puzzle};
use crate::read::{self, Reading};

const MOST_RUNS: usize = 1_000_000;
/// The rules are compiled and kept for each setting.
const MOST_SETTINGS: usize = 10_000;
const SEEDS: u64 = 10;
const TIME_LIMIT: Duration = Duration::from_secs(10);
const LONGEST_TIME_LIMIT: f64 = 1e9;

/// A plan as it is written.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Written {
    puzzle: Spanned<String>,
    seeds: Option<Spanned<u64>>,
    boards: Option<Spanned<PathBuf>>,
    backends: Option<Spanned<Vec<Spanned<String>>>>,
    #[serde(default)]
    set: IndexMap<String, Value>,
    #[serde(default)]
    vary: IndexMap<Spanned<String>, Value>,
    #[serde(default)]
    programs: IndexMap<Spanned<String>, Vec<String>>,
    time_limit: Option<Spanned<f64>>,
    jobs: Option<std::num::NonZeroU16>,
}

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
    pub(super) solvers: Vec<Solver>,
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
}

/// Where a board comes from.
pub(super) enum Origin {
    Seed(u64),
    File(PathBuf),
}

pub(super) enum Solver {
    Backend(Backend),
    Program { name: String, command: Vec<String> },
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

impl Solver {
    pub fn name(&self) -> &str {
        match self {
            Self::Backend(backend) => backend.name(),
            Self::Program { name, .. } => name,
        }
    }

    pub fn is_exact(&self) -> bool {
        matches!(self, Self::Backend(_))
    }
}

impl Plan {
    pub fn load(path: &Path) -> Result<Self> {
        let name = files::name(path);
        let file = Source { text: read::decode(&name, &files::read(path, limits::RULES_BYTES)?)?.into_owned(), name };
        let home = path.parent().filter(|home| !home.as_os_str().is_empty()).unwrap_or(Path::new(".")).to_owned();
        let written: Written = toml::from_str(&file.text)
            .map_err(|mistake| wrong(&file, mistake.span().unwrap_or_default(), mistake.message()))?;
        let time_limit = match &written.time_limit {
            None => TIME_LIMIT,
            Some(limit) if *limit.get_ref() > 0.0 && *limit.get_ref() <= LONGEST_TIME_LIMIT => {
                Duration::from_secs_f64(*limit.get_ref())
            }
            Some(limit) => return Err(wrong(&file, limit.span(), "expected a number of seconds, such as 2 or 0.5")),
        };
        let varied = written.varied(&file)?;
        let plan = Self {
            settings: written.settings(&file, &home, &varied)?,
            keys: varied.into_keys().collect(),
            origins: written.origins(&file, &home)?,
            solvers: written.solvers(&file)?,
            jobs: written.jobs.map_or(1, u16::from),
            time_limit,
            file,
            home,
        };
        limits::within(plan.runs(), MOST_RUNS, "runs in a plan")?;
        written.programs.values().for_each(|command| program::protect(command, &plan.home));
        Ok(plan)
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
        match <[Board; 1]>::try_from(case.setting.puzzle.read(&name, &bytes, &Reading::default())?.0) {
            Ok([board]) => Ok(board),
            Err(boards) => Err(Error::input(format!("{name} holds {} boards; expected one", boards.len()))),
        }
    }

    /// The rules file, and then each that it extends.
    pub(super) fn rules(&self) -> impl Iterator<Item = &Source> {
        self.settings[0].puzzle.rules.sources.iter().filter(|source| source.name != "--set")
    }
}

fn wrong(file: &Source, span: Range<usize>, message: impl Into<String>) -> Error {
    Error::input(message).at(&file.name, &file.text, span)
}

/// The values under `key` with their full keys. TOML reads `walk.end = …` as a table within a table.
fn leaves(key: String, value: &Value) -> Vec<(String, &Value)> {
    match value {
        Value::Table(table) => table.iter().flat_map(|(part, value)| leaves(format!("{key}.{part}"), value)).collect(),
        _ => vec![(key, value)],
    }
}

impl Written {
    fn fixed(&self) -> impl Iterator<Item = (String, &Value)> {
        self.set.iter().flat_map(|(key, value)| leaves(key.clone(), value))
    }

    fn varied(&self, file: &Source) -> Result<IndexMap<String, &[Value]>> {
        let (mut varied, mut settings) = (IndexMap::new(), 1usize);
        for (top, value) in &self.vary {
            for (key, value) in leaves(top.get_ref().clone(), value) {
                let refuse = |why: &str| Err(wrong(file, top.span(), format!("{} {why}", quoted(&key))));
                let Some(values) = value.as_array().filter(|values| !values.is_empty()) else {
                    return refuse("needs a list of values, such as [8, 16]; a fixed value goes under `set`");
                };
                settings = settings.saturating_mul(values.len());
                limits::within(settings, MOST_SETTINGS, "combinations of settings")?;
                if (1..values.len()).any(|place| values[..place].contains(&values[place])) {
                    return refuse("has the same value twice");
                }
                if varied.contains_key(&key) || self.fixed().any(|fixed| fixed.0 == key) {
                    return refuse("is given twice under `set` and `vary`");
                }
                varied.insert(key, &values[..]);
            }
        }
        Ok(varied)
    }

    fn settings(&self, file: &Source, home: &Path, varied: &IndexMap<String, &[Value]>) -> Result<Vec<Setting>> {
        let rules = puzzle::source(self.puzzle.get_ref(), home)
            .map_err(|error| error.at(&file.name, &file.text, self.puzzle.span()))?;
        let combinations = varied.values().fold(vec![Vec::new()], |so_far: Vec<Vec<&Value>>, values| {
            so_far.iter().flat_map(|start| values.iter().map(|value| [&start[..], &[value]].concat())).collect()
        });
        let setting = |values: Vec<&Value>| {
            let pairs = self.fixed().chain(varied.keys().cloned().zip(values.iter().copied()));
            let overrides: Vec<String> = pairs.map(|(key, value)| format!("{key}={value}")).collect();
            let words = |value: &&Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
            let puzzle = Puzzle::of(rules.clone(), &overrides)?;
            Ok(Setting { values: values.iter().map(words).collect(), overrides, puzzle })
        };
        combinations.into_iter().map(setting).collect()
    }

    fn origins(&self, file: &Source, home: &Path) -> Result<Vec<Origin>> {
        let boards = match (&self.seeds, &self.boards) {
            (None, None) => return Ok((1..=SEEDS).map(Origin::Seed).collect()),
            (Some(seeds), None) if (1..=MOST_RUNS as u64).contains(seeds.get_ref()) => {
                return Ok((1..=*seeds.get_ref()).map(Origin::Seed).collect());
            }
            (Some(seeds), None) => return Err(wrong(file, seeds.span(), format!("expected 1 to {MOST_RUNS} seeds"))),
            (Some(seeds), Some(_)) => return Err(wrong(file, seeds.span(), "expected `seeds` or `boards`, not both")),
            (None, Some(boards)) => boards,
        };
        let folder = home.join(boards.get_ref());
        let listing = fs::read_dir(&folder).and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
        let mut paths: Vec<PathBuf> = listing.map_err(|error| {
            files::failed("list", folder.display(), &error).at(&file.name, &file.text, boards.span())
        })?;
        // Hidden files, Excel's lock files and the answers beside a contest's inputs are no boards.
        let is_litter = |path: &Path| {
            path.file_name().unwrap_or_default().to_string_lossy().starts_with(['.', '~'])
                || path.extension().is_some_and(|extension| extension == "ans" || extension == "out")
        };
        paths.retain(|path| path.is_file() && !is_litter(path));
        paths.sort();
        if paths.is_empty() {
            return Err(wrong(file, boards.span(), format!("{} holds no files", folder.display())));
        }
        Ok(paths.into_iter().map(Origin::File).collect())
    }

    fn solvers(&self, file: &Source) -> Result<Vec<Solver>> {
        let mut solvers = Vec::new();
        match &self.backends {
            None => solvers.push((0..0, Solver::Backend(Backend::Auto))),
            Some(names) if names.get_ref().is_empty() => {
                return Err(wrong(file, names.span(), "expected at least one back end, to find the optimum"));
            }
            Some(names) => {
                for name in names.get_ref() {
                    let backend = name.get_ref().parse().map_err(|e: Error| e.at(&file.name, &file.text, name.span()));
                    solvers.push((name.span(), Solver::Backend(backend?)));
                }
            }
        }
        for (name, command) in &self.programs {
            if command.is_empty() {
                return Err(wrong(file, name.span(), "expected a command, such as [\"python3\", \"greedy.py\"]"));
            }
            solvers.push((name.span(), Solver::Program { name: name.get_ref().clone(), command: command.clone() }));
        }
        for (place, (span, solver)) in solvers.iter().enumerate() {
            if solvers[..place].iter().any(|earlier| earlier.1.name() == solver.name()) {
                return Err(wrong(file, span.clone(), format!("two solvers are called {}", quoted(solver.name()))));
            }
        }
        Ok(solvers.into_iter().map(|solver| solver.1).collect())
    }
}
