//! A plan as it is written, and the checks that make it one that can run.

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

use super::plan::{Entrant, Origin, Plan, Setting};
use super::table;
use super::values::{leaves, listed};
use crate::files;
use crate::lab::program;
use crate::puzzle::{self, Puzzle};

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
    #[serde(default)]
    metrics: IndexMap<Spanned<String>, String>,
    time_limit: Option<Spanned<f64>>,
    jobs: Option<std::num::NonZeroU16>,
}

/// The plan in `file`, whose paths start from `home`.
pub(super) fn plan(file: Source, home: &Path) -> Result<Plan> {
    let home = home.to_owned();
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
    let (keys, solvers) = (Vec::from_iter(varied.keys().cloned()), written.solvers(&file)?);
    let mut plan = Plan {
        metrics: written.metrics(&file, &keys)?,
        settings: written.settings(&file, &home, &varied)?,
        keys,
        origins: written.origins(&file, &home)?,
        solvers: Vec::new(),
        jobs: written.jobs.map_or(1, u16::from),
        time_limit,
        file,
        home,
    };
    for (span, solver) in solvers {
        plan.enter(solver).map_err(|error| wrong(&plan.file, span, error.message()))?;
    }
    limits::within(plan.runs(), MOST_RUNS, "runs in a plan")?;
    written.programs.values().for_each(|command| program::protect(command, &plan.home));
    Ok(plan)
}

fn wrong(file: &Source, span: Range<usize>, message: impl Into<String>) -> Error {
    Error::input(message).at(&file.name, &file.text, span)
}

/// The puzzle that answers with the value of an expression, a truth being 1 or 0; or with nothing, if that has none.
fn measuring(puzzle: &Puzzle, expression: &str) -> Result<Puzzle> {
    let answering = |answer: String| puzzle.with(&[&format!("answer={}", Value::from(answer)), "otherwise=''"]);
    if expression.contains('{') {
        return answering(expression.into());
    }
    answering(format!("{{if({expression}, 1, 0)}}")).or_else(|_| answering(format!("{{{expression}}}")))
}

impl Written {
    fn metrics(&self, file: &Source, keys: &[String]) -> Result<IndexMap<String, String>> {
        let metric = |(name, expression): (&Spanned<String>, &String)| match name.get_ref() {
            own if own.is_empty() || own.contains(|letter: char| !letter.is_alphanumeric() && letter != '_') => {
                Err(wrong(file, name.span(), "a metric's name has only letters, digits and `_`"))
            }
            own if table::is_taken(own) || keys.contains(own) => {
                Err(wrong(file, name.span(), "the table already has a column of this name"))
            }
            own => Ok((own.clone(), expression.clone())),
        };
        self.metrics.iter().map(metric).collect()
    }
    fn fixed(&self) -> impl Iterator<Item = (String, &Value)> {
        self.set.iter().flat_map(|(key, value)| leaves(key.clone(), value))
    }

    fn varied(&self, file: &Source) -> Result<IndexMap<String, Vec<Value>>> {
        let (mut varied, mut settings) = (IndexMap::new(), 1usize);
        for (top, value) in &self.vary {
            for (key, value) in leaves(top.get_ref().clone(), value) {
                let refuse = |why: &str| Err(wrong(file, top.span(), format!("{} {why}", quoted(&key))));
                let values = match listed(value) {
                    Ok(values) => values,
                    Err(why) => return refuse(why),
                };
                settings = settings.saturating_mul(values.len());
                limits::within(settings, MOST_SETTINGS, "combinations of settings")?;
                if (1..values.len()).any(|place| values[..place].contains(&values[place])) {
                    return refuse("has the same value twice");
                }
                if varied.contains_key(&key) || self.fixed().any(|fixed| fixed.0 == key) {
                    return refuse("is given twice under `set` and `vary`");
                }
                varied.insert(key, values);
            }
        }
        Ok(varied)
    }

    fn settings(&self, file: &Source, home: &Path, varied: &IndexMap<String, Vec<Value>>) -> Result<Vec<Setting>> {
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
            let metric = |(name, expression): (&Spanned<String>, &String)| {
                measuring(&puzzle, expression).map_err(|error| wrong(file, name.span(), error.message()))
            };
            let metrics = self.metrics.iter().map(metric).collect::<Result<_>>()?;
            Ok(Setting { values: values.iter().map(words).collect(), overrides, puzzle, metrics })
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

    fn solvers(&self, file: &Source) -> Result<Vec<(Range<usize>, Entrant)>> {
        let mut solvers = Vec::new();
        match &self.backends {
            None => solvers.push((0..0, Entrant::Backend(Backend::Auto))),
            Some(names) if names.get_ref().is_empty() => {
                return Err(wrong(file, names.span(), "expected at least one back end, to find the optimum"));
            }
            Some(names) => {
                for name in names.get_ref() {
                    let backend = name.get_ref().parse().map_err(|e: Error| e.at(&file.name, &file.text, name.span()));
                    solvers.push((name.span(), Entrant::Backend(backend?)));
                }
            }
        }
        for (name, command) in &self.programs {
            if command.is_empty() {
                return Err(wrong(file, name.span(), "expected a command, such as [\"python3\", \"greedy.py\"]"));
            }
            solvers.push((name.span(), Entrant::Program { name: name.get_ref().clone(), command: command.clone() }));
        }
        Ok(solvers)
    }
}
