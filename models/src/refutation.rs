//! Proofs that no placement meets a claim. `docs/results.md` has their format, and the referee says why they are
//! proofs.

use serde::{Deserialize, Serialize};

use crate::layer::Placement;

/// The gate with this number, from 1; or, with a minus sign, its negation.
pub type Signed = i32;

/// The work of a search among placements: all that it found, and the proofs that it missed nothing.
#[derive(Clone, Debug, Default)]
pub struct Search {
    /// For a count, the solutions. For a query that ends with none, the best placement of the
    /// last stage that optimises and has one.
    pub placements: Vec<Placement>,
    /// For each stage that optimises, that none is better. Then, for a count or where there is no solution, that no
    /// other is left.
    pub refutations: Vec<Refutation>,
}

/// Clauses that follow from the rules and a claim, the last of them empty.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Refutation {
    /// Cells in reading order, of which each two are in conflict.
    pub cliques: Vec<Vec<u32>>,
    /// What is known of single sites before any gate is defined.
    pub givens: Vec<Given>,
    /// Weighted sums of gates, for other gates to compare.
    pub sums: Vec<Vec<(i64, Signed)>>,
    /// Graphs on the cells, for gates to flood.
    pub networks: Vec<Network>,
    /// Lines of cells, for gates to read.
    pub lines: Vec<Line>,
    /// Truths about the placement. Each reads only earlier ones.
    pub gates: Vec<Gate>,
    /// The clauses.
    pub steps: Vec<Step>,
}

/// The truth that a decided layer has a number, perhaps 0, at the site with some index.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Mark(pub u32, pub u32, pub i64);

/// A mark, whether it holds, and the premise that says so.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Given(pub Mark, pub bool, pub Premise);

/// Arcs and weights, each of which is there if a gate holds. Both lists are in order.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Network {
    /// From one cell to another.
    pub arcs: Vec<(u32, u32, Signed)>,
    /// On a cell, and positive.
    pub weights: Vec<(u32, u32, Signed)>,
}

/// A line, and the automaton that reads it for `runs`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Line {
    /// The lengths of the runs.
    pub runs: Vec<u32>,
    /// For each cell, whether it is part of the line, and whether it passes the test.
    pub cells: Vec<(Signed, Signed)>,
}

/// A truth about a placement. Sums, networks and lines are named by their places, from 0.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Gate {
    /// A mark.
    Mark(Mark),
    /// All of some gates hold.
    All(Vec<Signed>),
    /// A sum is at least so much.
    AtLeast(u32, i64),
    /// In a network, one cell reaches another.
    Reaches(u32, u32, u32),
    /// In a network, the weight of all that a cell reaches is at least so much.
    Weighs(u32, u32, i64),
    /// In a network, one cell reaches less weight than another.
    Lighter(u32, u32, u32),
    /// The cells of a network that have weight are joined by the arcs between them.
    Connected(u32),
    /// A line's automaton, after so many cells, is in this state.
    State(u32, u32, u32),
    /// A line has its runs.
    Runs(u32),
}

/// Something that the rules, or the claim, say of a placement.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Premise {
    /// The requirement with this place holds at a cell.
    Requirement(u32, u32),
    /// A clique holds this piece at most once; and at least once if it has a cell for each piece, and no empty one.
    Conflict(u32, i64),
    /// The link with this index is inside a region if other links put its ends in one.
    Region(u32),
    /// The placement passes the query's stage with this place.
    Stage(u32),
    /// It is not the placement with this place among those that were found.
    Other(u32),
    /// Its grid is not that one's.
    Answer(u32),
    /// It changes a cell of the grid that all those print alike.
    Changes,
}

/// A clause, and why a placement cannot fail it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Step {
    /// Gates, of which at least one holds.
    pub clause: Vec<Signed>,
    /// Earlier steps, by their places from 0. Where the clause fails, each in turn leaves one gate open, or none.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub by: Vec<u32>,
    /// Gates that then hold, each with the multiplier of its inequality, or 0.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub with: Vec<(i64, Signed)>,
    /// What a placement would then break.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub breaks: Option<Premise>,
}

impl Refutation {
    /// About how many numbers it holds.
    pub fn weight(&self) -> usize {
        let step = |step: &Step| 2 + step.clause.len() + step.by.len() + 2 * step.with.len();
        let sums = self.sums.iter().map(|sum| 2 * sum.len());
        self.steps.iter().map(step).chain(sums).sum::<usize>() + 4 * (self.gates.len() + self.givens.len())
    }
}
