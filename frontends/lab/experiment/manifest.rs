//! `experiment.json`: all that decides an experiment's rows, and what its times depend on.

use std::collections::HashSet;
use std::fs;
use std::path::Path;

use gridproof_models::error::Result;
use gridproof_models::limits;
use gridproof_models::rules::Source;
use serde_json::{Value, json};

use super::plan::{Entrant, Origin, Plan};
use crate::{catalogue, files};

/// The format of the folders that this release writes and reads.
pub(super) const FORMAT: u64 = 1;

/// The lists of a plan that may grow.
pub(super) const LISTS: [&str; 3] = ["settings", "boards", "solvers"];

pub(super) fn items<'a>(plan: &'a Value, list: &str) -> &'a [Value] {
    plan[list].as_array().map_or(&[], Vec::as_slice)
}

/// The first key in which the plan `new` lacks something of `old`, or differs from it.
pub(super) fn loss<'a>(old: &Value, new: &'a Value) -> Option<&'a str> {
    let loses = |key: &&String| match LISTS.contains(&key.as_str()) {
        true => !HashSet::<&Value>::from_iter(items(old, key)).is_subset(&items(new, key).iter().collect()),
        false => old[key] != new[key],
    };
    new.as_object()?.keys().find(loses).map(String::as_str)
}

/// Under `plan` stands all that decides the rows, and nothing else: not comments, paths or the number of jobs.
pub(super) fn of(plan: &Plan) -> Result<Value> {
    let fingerprint = |path: &Path| files::read(path, limits::INPUT_BYTES).map(|bytes| digest(&bytes));
    let board = |origin: &Origin| match origin {
        Origin::Seed(seed) => Ok(json!(seed)),
        Origin::File(path) => Ok(json!([origin.name(), fingerprint(path)?])),
    };
    let (mut solvers, mut program_files) = (Vec::new(), serde_json::Map::new());
    for solver in &plan.solvers {
        let command = if let Entrant::Program { command, .. } = solver { &command[..] } else { &[] };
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
pub(super) fn machine(plan: &Plan) -> Value {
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
pub(super) fn digest(bytes: &[u8]) -> String {
    let mix = |hash: u64, &byte: &u8| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
    format!("{:016x}", bytes.iter().fold(0xcbf2_9ce4_8422_2325, mix))
}
