//! The folder of an experiment.
//!
//! Each finished run is a file of its own, written whole or not at all, under a name that the plan alone decides. So
//! a kill loses only the runs under way, shards share a folder without talking, and folders merge by copying.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use gridproof_models::error::{Error, Result};
use gridproof_models::limits;
use gridproof_models::rules::Source;
use serde_json::{Value, json};

use super::plan::{Case, Origin, Plan, Solver};
use super::record::Record;
use crate::{catalogue, files};

/// The format of the folders that this release writes and reads.
pub(super) const FORMAT: u64 = 1;
const MANIFEST: &str = "experiment.json";
const LOCK: &str = ".lock";

pub(crate) struct Folder {
    path: PathBuf,
    /// The digest of the plan. Each record carries it, so that one copied in from another experiment does not count.
    plan: String,
    /// What has changed since the experiment began, so that new rows may not compare with the old.
    pub changes: Vec<&'static str>,
}

impl Folder {
    /// The folder at `path`, which must be absent, empty, or of this very plan.
    pub fn open(path: &Path, plan: &Plan) -> Result<Self> {
        let manifest = manifest(plan)?;
        let mut folder =
            Self { path: path.to_owned(), plan: digest(manifest["plan"].to_string().as_bytes()), changes: Vec::new() };
        fs::create_dir_all(path).map_err(|error| files::failed("create", path.display(), &error))?;
        // The manifest is the first file that shows. It is looked for last, as another shard may be writing it now.
        let mut entries = fs::read_dir(path).map_err(|error| files::failed("list", path.display(), &error))?.flatten();
        if entries.any(|entry| !entry.file_name().to_string_lossy().starts_with('.')) && !path.join(MANIFEST).exists() {
            return Err(folder.refusal("holds files, and no experiment"));
        }
        let _lock = folder.lock()?;
        if path.join(MANIFEST).exists() {
            let stored = folder.matching(&manifest)?;
            let watched = [("program_files", "a program's file"), ("version", "the version of gridproof")];
            folder
                .changes
                .extend(watched.iter().filter(|(key, _)| stored[key] != manifest[key]).map(|change| change.1));
        } else {
            folder.write(MANIFEST, format!("{manifest:#}\n").as_bytes())?;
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

    /// The stored manifest, if it is of the same experiment as `ours`.
    fn matching(&self, ours: &Value) -> Result<Value> {
        let stored = serde_json::from_slice::<Value>(&files::read(&self.path.join(MANIFEST), limits::INPUT_BYTES)?);
        let stored = stored.map_err(|error| self.refusal(&format!("has a damaged {MANIFEST}: {error}")))?;
        let differs = |(key, value): &(&String, &Value)| stored["plan"][key] != **value;
        let why = if stored["format"] != FORMAT {
            format!("is in format {}, and this gridproof reads format {FORMAT}", stored["format"])
        } else if let Some((key, _)) = ours["plan"].as_object().into_iter().flatten().find(differs) {
            format!("holds a different plan: it differs in its {}", key.replace('_', " "))
        } else {
            return Ok(stored);
        };
        Err(self.refusal(&why))
    }

    fn refusal(&self, why: &str) -> Error {
        Error::input(format!("{} {why}", self.path.display())).help("give --out a new folder")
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

    /// The record of a finished run. One that a power cut has damaged counts as none, and is made again.
    pub(super) fn record(&self, case: Case, solver: usize) -> Option<Record> {
        let stored: Value = serde_json::from_slice(&fs::read(self.path.join(run_name(case, solver))).ok()?).ok()?;
        (stored["plan"] == self.plan).then(|| serde_json::from_value(stored).ok())?
    }

    pub(super) fn keep(&self, case: Case, solver: usize, record: &Record) -> Result<()> {
        let mut stored = json!(record);
        stored["plan"] = json!(self.plan);
        self.write(&run_name(case, solver), format!("{stored}\n").as_bytes()).map(drop)
    }
}

fn run_name(case: Case, solver: usize) -> String {
    format!("runs/{}-{}.json", case.number, solver + 1)
}

/// Under `plan` stands all that decides the rows, and nothing else: not comments, paths or the number of jobs.
fn manifest(plan: &Plan) -> Result<Value> {
    let fingerprint = |path: &Path| files::read(path, limits::INPUT_BYTES).map(|bytes| digest(&bytes));
    let board = |origin: &Origin| match origin {
        Origin::Seed(seed) => Ok(json!(seed)),
        Origin::File(path) => Ok(json!([origin.name(), fingerprint(path)?])),
    };
    let (mut solvers, mut program_files) = (Vec::new(), serde_json::Map::new());
    for solver in &plan.solvers {
        let command = if let Solver::Program { command, .. } = solver { &command[..] } else { &[] };
        solvers.push(json!({ "name": solver.name(), "command": command }));
        let named = command.iter().filter(|word| plan.home.join(word).is_file());
        program_files.extend(named.map(|word| (word.clone(), json!(fingerprint(&plan.home.join(word)).ok()))));
    }
    Ok(json!({
        "format": FORMAT,
        "version": env!("CARGO_PKG_VERSION"),
        "plan": {
            "rules": plan.rules().map(identity).collect::<Vec<_>>(),
            "settings": plan.settings.iter().map(|setting| &setting.overrides).collect::<Vec<_>>(),
            "boards": plan.origins.iter().map(board).collect::<Result<Vec<_>>>()?,
            "solvers": solvers,
            "time_limit": plan.time_limit.as_millis() as u64,
        },
        "program_files": program_files,
    }))
}

/// A puzzle of the catalogue goes by its name: a later release may reword its file, and must still open this folder.
fn identity(rules: &Source) -> String {
    match catalogue::find(&rules.name) {
        Some(listed) if listed.text == rules.text => listed.name,
        _ => digest(rules.text.as_bytes()),
    }
}

/// What the times depend on.
fn machine(plan: &Plan) -> Value {
    let fact = |file: &str, key: &str| {
        let text = fs::read_to_string(file).ok()?;
        Some(text.lines().find_map(|line| line.strip_prefix(key))?.trim_start_matches([' ', '\t', ':']).to_owned())
    };
    json!({
        "version": env!("CARGO_PKG_VERSION"),
        "os": std::env::consts::OS,
        "architecture": std::env::consts::ARCH,
        "processor": fact("/proc/cpuinfo", "model name").or_else(|| std::env::var("PROCESSOR_IDENTIFIER").ok()),
        "cores": std::thread::available_parallelism().ok(),
        "memory": fact("/proc/meminfo", "MemTotal"),
        "jobs": plan.jobs,
        "build": if cfg!(debug_assertions) { "debug" } else { "release" },
        "ilp": if cfg!(feature = "highs") { Some("HiGHS") } else { cfg!(feature = "ilp").then_some("microlp") },
    })
}

/// FNV-1a, which is the same on every machine and in every release. It tells an edit, not a forgery.
fn digest(bytes: &[u8]) -> String {
    let mix = |hash: u64, &byte: &u8| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
    format!("{:016x}", bytes.iter().fold(0xcbf2_9ce4_8422_2325, mix))
}
