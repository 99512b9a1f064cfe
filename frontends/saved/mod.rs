//! Results as JSON. These types are the format: they name cells, and change only with [`FORMAT`].

mod check;
mod load;
mod record;
mod store;
mod survey;
mod uniqueness;
mod verdict;

use std::sync::Arc;

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use gridproof_models::expr::arithmetic::Sense;
use gridproof_models::outcome::{Prices, Status, Table};
use gridproof_models::refutation::Refutation;
pub(crate) use record::{Record, parse};
pub(crate) use store::left_out;
pub(crate) use survey::{Evidence, Survey, Told};

/// The format of saved results that this release writes and reads.
const FORMAT: u64 = 1;

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Saved {
    format: u64,
    /// The text of the answer, as it is printed; `null` if a limit was reached.
    answer: Option<String>,
    status: Status,
    #[serde(default)]
    backend: String,
    /// The algorithms that ran, with commas between.
    #[serde(default)]
    algorithm: String,
    queries: Vec<Query>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    bounded: Option<Bounded>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    unique: Option<bool>,
    /// How far `unique` can be trusted.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    unique_status: Option<Status>,
    /// Why a proof is missing that was to be made.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    unproved: Option<String>,
    #[serde(default)]
    sizes: IndexMap<String, usize>,
    /// In seconds.
    #[serde(default)]
    times: IndexMap<String, f64>,
}

#[derive(Debug, Serialize, Deserialize)]
struct Query {
    /// Its place among the queries of the rules. It is `index`, `at` and `outer` that say which query this is.
    index: usize,
    #[serde(default)]
    query: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    at: Option<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    outer: Vec<Option<String>>,
    value: Reply,
    solution: Option<Solution>,
    certificate: Option<Certificate>,
    /// A second solution, or the proof that there is none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    rival: Option<Solution>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    no_rival: Option<Refutation>,
}

#[derive(Debug, Serialize, Deserialize)]
struct Bounded {
    reason: String,
    index: Option<usize>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    at: Option<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    outer: Vec<Option<String>>,
    best: Option<i64>,
    bound: Option<i64>,
    solution: Option<Solution>,
}

/// A value or a label.
#[derive(Debug, Serialize, Deserialize)]
#[serde(untagged)]
enum Reply {
    /// Nothing to range over, or unreached.
    Nothing,
    Int(i64),
    /// [`INFINITE`], or the digits of a count past 64 bits.
    Text(String),
    ForEveryCell(Vec<Reply>),
}

const INFINITE: &str = "infinite";

#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Solution {
    Route(Vec<String>),
    Routes(Vec<Vec<String>>),
    Placement {
        placed: Vec<String>,
        /// The piece in each placed cell, unless all are 1.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        picks: Option<Vec<i64>>,
        /// The other cells where `on` holds.
        left_out: Vec<String>,
        /// Each line between two cells, as `A1:B1`, if the rules draw any. A double line stands twice.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        links: Option<Vec<String>>,
        /// The number of each cell's region, in reading order, if the rules cut the board into regions.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        regions: Option<Vec<usize>>,
    },
    /// Each a cell, or `FIRST:LAST` for the cells of a row or column in that order.
    Blasts(Vec<String>),
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Certificate {
    CellLabels(Vec<Option<i64>>),
    StateLabels {
        cells: Vec<String>,
        variables: Vec<String>,
        values: Vec<i64>,
        labels: Vec<Vec<Reply>>,
        order: Vec<u32>,
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        back_order: Vec<u32>,
    },
    Fronts {
        cells: Vec<String>,
        variables: Vec<String>,
        values: Vec<i64>,
        never_worse: Vec<Option<Sense>>,
    },
    Cover {
        cliques: Vec<Clique>,
        barred: Vec<Barred>,
    },
    Prices(Prices),
    Table(Arc<Table>),
    Potentials(Vec<i64>),
    Search {
        solutions: Vec<Solution>,
        refutations: Vec<Refutation>,
    },
    Tree(Vec<(u32, String)>),
    FirstLoss {
        rim_only: bool,
        bound: i64,
    },
}

#[derive(Debug, Serialize, Deserialize)]
struct Clique {
    cells: Vec<String>,
    multiplier: i64,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    required_at: Option<String>,
}

#[derive(Debug, Serialize, Deserialize)]
struct Barred {
    cell: String,
    required_at: String,
}
