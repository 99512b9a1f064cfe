//! The folder of an experiment.
//!
//! Each finished run is a file of its own, written whole or not at all, under a name that the plan alone decides. So
//! a kill loses only the runs under way, shards share a folder without talking, and folders merge by copying. A run of
//! the plan that the folder began with is named by its place there; any later one by a digest of what it is.

use std::collections::HashMap;
use std::fs::{self, File};
use std::path::{Path, PathBuf};

use gridproof_models::error::{Error, Result};
use serde_json::{Value, json};

use super::manifest::{self, FORMAT, LISTS, digest, items, machine};
use super::plan::{Case, Plan};
use super::record::Record;
use crate::files;

const MANIFEST: &str = "experiment.json";
const LOCK: &str = ".lock";

pub(crate) struct Folder {
    path: PathBuf,
    /// The plan at hand, as a manifest states it, and its metrics.
    plan: Value,
    metrics: Vec<String>,
    first: First,
    /// What has changed since the experiment began, so that new rows may not compare with the old.
    pub changes: Vec<&'static str>,
}

/// The plan that a folder began with.
#[derive(Default)]
struct First {
    digest: String,
    /// For each setting, board and solver of the plan at hand, its place in that one.
    places: [Vec<Option<usize>>; 3],
    boards: usize,
}

impl First {
    fn of(first: &Value, plan: &Value) -> Self {
        let places = LISTS.map(|list| {
            let places: HashMap<&Value, usize> = items(first, list).iter().zip(0..).collect();
            items(plan, list).iter().map(|item| places.get(item).copied()).collect()
        });
        Self { digest: digest(first.to_string().as_bytes()), places, boards: items(first, "boards").len() }
    }
}

impl Folder {
    /// The folder at `path`, which must be absent, empty, or of a plan that this one holds all of.
    pub fn open(path: &Path, plan: &Plan) -> Result<Self> {
        let (ours, metrics) = (manifest::of(plan)?, plan.metrics.values().cloned().collect());
        let mut folder = Self {
            path: path.to_owned(),
            plan: ours["plan"].clone(),
            metrics,
            first: First::default(),
            changes: Vec::new(),
        };
        fs::create_dir_all(path).map_err(|error| files::failed("create", path.display(), &error))?;
        // The manifest is the first file that shows. It is looked for last, as another shard may be writing it now.
        let mut entries = fs::read_dir(path).map_err(|error| files::failed("list", path.display(), &error))?.flatten();
        if entries.any(|entry| !entry.file_name().to_string_lossy().starts_with('.')) && !path.join(MANIFEST).exists() {
            return Err(folder.refusal("holds files, and no experiment"));
        }
        let _lock = folder.lock()?;
        let is_new = !path.join(MANIFEST).exists();
        let mut stored = if is_new { ours.clone() } else { folder.matching()? };
        let has_changed =
            |(name, file): (&String, &Value)| stored["program_files"].get(name).is_some_and(|old| old != file);
        let files = ours["program_files"].as_object().cloned().unwrap_or_default();
        folder.changes.extend(files.iter().any(has_changed).then_some("a program's file"));
        folder.changes.extend((stored["version"] != ours["version"]).then_some("the version of gridproof"));
        folder.first = First::of(&stored["plan"], &folder.plan);
        let grows = manifest::loss(&folder.plan, stored.get("extended").unwrap_or(&stored["plan"])).is_some();
        if grows {
            let known = stored["program_files"].as_object().cloned().unwrap_or_default();
            (stored["extended"], stored["program_files"]) =
                (folder.plan.clone(), files.into_iter().chain(known).collect());
        }
        if is_new || grows {
            folder.write(MANIFEST, format!("{stored:#}\n").as_bytes())?;
        }
        if grows && fs::read(path.join("plan.toml")).is_ok_and(|old| old != plan.file.text.as_bytes()) {
            folder.write("plan.toml", plan.file.text.as_bytes())?;
        }
        folder.add("plan.toml", &plan.file.text)?;
        for (depth, source) in plan.rules().enumerate() {
            folder.add(
                &if depth == 0 { "rules.toml".into() } else { format!("rules-base-{depth}.toml") },
                &source.text,
            )?;
        }
        let machine = format!("{:#}\n", machine(plan));
        folder.add(&format!("machines/{}.json", digest(machine.as_bytes())), &machine)?;
        Ok(folder)
    }

    /// The stored manifest, if the plan at hand holds all of its experiment.
    fn matching(&self) -> Result<Value> {
        let path = self.path.join(MANIFEST);
        let stored = serde_json::from_slice::<Value>(
            &fs::read(&path).map_err(|error| files::failed("read", path.display(), &error))?,
        );
        let stored = stored.map_err(|error| self.refusal(&format!("has a damaged {MANIFEST}: {error}")))?;
        let why = if stored["format"] != FORMAT {
            format!("is in format {}, and this gridproof reads format {FORMAT}", stored["format"])
        } else if let Some(key) = manifest::loss(stored.get("extended").unwrap_or(&stored["plan"]), &self.plan) {
            format!("holds a different plan: it differs in its {}", key.replace('_', " "))
        } else {
            return Ok(stored);
        };
        Err(self.refusal(&why))
    }

    fn refusal(&self, why: &str) -> Error {
        Error::input(format!("{} {why}", self.path.display()))
            .help("give --out a new folder; a folder takes only more seeds, values, solvers and metrics")
    }

    /// Keeps other shards waiting until the file is dropped.
    pub(super) fn lock(&self) -> Result<File> {
        let path = self.path.join(LOCK);
        let file = File::options().append(true).create(true).open(&path);
        // Some cluster file systems have no locks. The records need none, and a last run without --shard does the rest.
        file.inspect(|file| drop(file.lock())).map_err(|error| files::failed("write", path.display(), &error))
    }

    /// Writes the file called `name`, and returns its path.
    pub(super) fn write(&self, name: &str, bytes: &[u8]) -> Result<PathBuf> {
        let path = self.path.join(name);
        let parent = path.parent().unwrap_or(&self.path);
        fs::create_dir_all(parent).map_err(|error| files::failed("create", parent.display(), &error))?;
        files::write(&path, bytes).map(|()| path)
    }

    fn add(&self, name: &str, text: &str) -> Result<()> {
        if self.path.join(name).exists() { Ok(()) } else { self.write(name, text.as_bytes()).map(drop) }
    }

    /// The names that the record of a run may have, the one to write first. Each comes with a digest that the record
    /// carries, so that one copied in from another experiment does not count. Metrics come after the solvers.
    fn names(&self, case: Case, column: usize) -> impl Iterator<Item = (String, String)> {
        let boards = items(&self.plan, "boards").len();
        let ours = [(case.number - 1) / boards, (case.number - 1) % boards, column];
        let placed = match std::array::from_fn(|list| self.first.places[list].get(ours[list]).copied().flatten()) {
            [Some(setting), Some(board), Some(solver)] => Some((
                format!("runs/{}-{}.json", setting * self.first.boards + board + 1, solver + 1),
                self.first.digest.clone(),
            )),
            _ => None,
        };
        let digested = std::iter::once_with(move || {
            let metric = column.checked_sub(items(&self.plan, "solvers").len()).map(|place| &self.metrics[place]);
            let parts = Vec::from_iter(LISTS.iter().zip(ours).map(|(list, place)| &self.plan[list][place]));
            let digest =
                digest(json!([self.plan["rules"], self.plan["time_limit"], parts, metric]).to_string().as_bytes());
            (format!("runs/{digest}.json"), digest)
        });
        placed.into_iter().chain(digested)
    }

    /// The record of a finished run. One that a power cut has damaged counts as none, and is made again.
    pub(super) fn record(&self, case: Case, column: usize) -> Option<Record> {
        self.names(case, column).find_map(|(name, digest)| {
            let stored: Value = serde_json::from_slice(&fs::read(self.path.join(name)).ok()?).ok()?;
            (stored["plan"] == digest).then(|| serde_json::from_value(stored).ok())?
        })
    }

    pub(super) fn keep(&self, case: Case, column: usize, record: &Record) -> Result<()> {
        let (mut stored, (name, digest)) =
            (json!(record), self.names(case, column).next().expect("every run has a name"));
        stored["plan"] = json!(digest);
        self.write(&name, format!("{stored}\n").as_bytes()).map(drop)
    }
}
