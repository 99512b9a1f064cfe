//! Experiments: every solver of a plan on every board of it.
//!
//! A [`Plan`] lists cases. `runner` gives each case to each solver, a back end being a `worker` in a process of its
//! own, and the [`Folder`] keeps a `record` of each run. All else is made from those records, afresh every time: the
//! [`Results`], and from them the `table`, the `summary` and the `plots`.

mod chart;
mod folder;
mod plan;
mod plots;
mod record;
mod results;
mod runner;
mod summary;
mod table;
pub(crate) mod worker;

use std::path::PathBuf;

use gridproof_models::error::Result;

pub(crate) use self::folder::Folder;
pub(crate) use self::plan::Plan;
use self::results::Results;
pub(crate) use self::runner::{Shard, run};

/// What the runs so far have shown.
pub(crate) struct Report {
    /// A table to read.
    pub summary: String,
    /// How many runs other shards have yet to finish.
    pub missing: usize,
    /// For each board on which exact back ends disagree: where it is saved, and who said what.
    pub disputes: Vec<(PathBuf, String)>,
}

/// Writes the table, the plots and the disputed boards, from every run that the folder holds.
pub(crate) fn report(plan: &Plan, folder: &Folder) -> Result<Report> {
    // Of shards that end together, the last to write must also be the last to read.
    let _lock = folder.lock()?;
    let results = Results::gather(plan, folder);
    folder.write("results.csv", &table::csv(plan, &results.rows)?)?;
    for (name, chart) in plots::all(plan, &results.rows) {
        folder.write(&name, chart.svg()?.as_bytes())?;
    }
    let mut disputes = Vec::new();
    for (case, verdicts) in &results.disputes {
        let name = format!("disagreements/board-{}.txt", case.number);
        disputes.push((folder.write(&name, plan.board(*case)?.to_text().as_bytes())?, verdicts.clone()));
    }
    Ok(Report { summary: summary::text(plan, &results.rows), missing: plan.runs() - results.rows.len(), disputes })
}
