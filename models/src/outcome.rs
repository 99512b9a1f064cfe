//! Results: the answer, and for each query its reply, a solution and a certificate.

use std::borrow::Cow;
use std::fmt;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

pub use crate::ask::Ask;
use crate::expr::arithmetic::Sense;
use crate::grid::{Cell, Offset, Order};
use crate::id::{Node, QueryId};
use crate::labels::Labels;
pub use crate::layer::Placement;
use crate::limits;
use crate::lists::Lists;
use crate::refutation::Search;
pub use crate::value::{Value, Values};

/// How far an answer can be trusted. A weaker status is less than a stronger one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Status {
    /// A limit was reached: there is no answer, only the best so far and a bound.
    Bounded,
    /// The referee checked the solution. That none is better, or that none exists, is a solver's word.
    Solved,
    /// The referee checked the solution, and a proof that none is better or that none exists.
    Certified,
}

impl fmt::Display for Status {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Bounded => "bounded",
            Self::Solved => "solved",
            Self::Certified => "certified",
        })
    }
}

/// Blasts in a row or a column, one after another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Run {
    /// Where the first is set off.
    pub first: Cell,
    /// Where the last is.
    pub last: Cell,
}

impl Run {
    /// One blast.
    pub fn single(cell: Cell) -> Self {
        Self { first: cell, last: cell }
    }

    /// The step from each blast to the next and the number of such steps, unless the run is crooked.
    pub fn stride(self, size: crate::grid::Size) -> Option<(Offset, i32)> {
        size.offset(self.first, self.last).straight()
    }
}

/// One of the puzzle's solutions.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Solution {
    /// The cells of a route, in order.
    Route(Vec<Cell>),
    /// The route of each walker, in order.
    Routes(Vec<Vec<Cell>>),
    /// A placement.
    Placement(Placement),
    /// The blasts, in order.
    Blasts(Vec<Run>),
}

impl Solution {
    /// Its route, or that of each walker; none if it is of another kind.
    pub fn routes(&self) -> &[Vec<Cell>] {
        match self {
            Self::Route(route) => std::slice::from_ref(route),
            Self::Routes(routes) => routes,
            Self::Placement(_) | Self::Blasts(_) => &[],
        }
    }
}

/// The states of a walk, listed: each a cell, and the values of the tracked variables.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct States {
    /// The cell of each state.
    pub cells: Vec<Cell>,
    /// The values of the first state, then those of the second, and so on.
    pub values: Vec<i64>,
}

/// For a walk: states that hold every start and that no move leaves, and what is known of the routes to each.
#[derive(Clone, Debug, Default)]
pub struct StateLabels {
    /// The states. Without a list, they are the nodes of the walk's [product](crate::routes::StateGraph::product).
    pub states: Option<Arc<States>>,
    /// For each stage that optimises, labels that no move improves and that paths attain. For the best route through
    /// each cell, there are then those of the last stage with the moves turned round.
    pub stages: Vec<Labels>,
    /// For a count, the states that finitely many routes reach, in an order that every move follows. It is empty
    /// where the nodes' own order is one, or the count stops at 1.
    pub order: Vec<Node>,
    /// For a count of the routes through each cell, such an order for the moves turned round.
    pub back_order: Vec<Node>,
    /// For a count that stops at 1, perhaps the fewest [hops](crate::routes::Moves::hops) to each node. Labels are
    /// quicker to check than a flood is to make.
    pub hops: Option<Labels>,
}

/// For a walk: states that routes reach, among which one is as good as any state that a route reaches.
#[derive(Clone, Debug)]
pub struct Fronts {
    /// The states, each a start or reached by a move from an earlier one. They hold the query's
    /// [whole space](crate::rules::query::Query::whole).
    pub states: States,
    /// For each of their variables, which way is never worse; or `None` if states that differ in it are not compared.
    pub order: Vec<Option<Sense>>,
}

/// A label for every cell, in as few bits as will do. [`Lane::NONE`](crate::expr::Lane::NONE) is unreached.
#[derive(Clone, Debug)]
pub enum CellLabels {
    /// In 32 bits.
    Narrow(Vec<i32>),
    /// In 64.
    Wide(Vec<i64>),
}

/// Cliques of cells, each with a multiplier. A placement has at most one piece in each, so its total is at most the
/// sum of the multipliers, plus whatever part of a cell's gain the multipliers of its cliques leave uncovered.
#[derive(Clone, Debug, Default)]
pub struct Cover {
    /// The cliques.
    pub cliques: Lists<Cell>,
    /// Their multipliers; empty if all are 1.
    pub multipliers: Vec<i64>,
    /// For each clique, the cell whose requirements forbid its pairs, if `conflict` does not. Empty if it always does.
    pub reasons: Vec<Option<Cell>>,
    /// Cells where no piece can stand, each with the cell whose requirements say so.
    pub barred: Vec<(Cell, Cell)>,
}

impl Cover {
    /// The multiplier of one clique.
    #[inline]
    pub fn multiplier(&self, clique: usize) -> i64 {
        self.multipliers.get(clique).copied().unwrap_or(1)
    }
}

/// Prices for the parts of a placement's [program](crate::quadratic::Program), which bound its gain.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Prices {
    /// A multiplier for each inequality.
    pub rows: Vec<i64>,
    /// For each product of two variables, how much of its factor is charged to them.
    pub products: Vec<i64>,
}

/// The states of a query's [machine](crate::frontier::Machine) before each step, by number, and where choices lead.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Table {
    /// The order in which the machine goes through the cells.
    pub order: Order,
    /// For each step, each choice and each state, the next state, or 0 if a rule fails. The first step has one state.
    /// The others are numbered from 1 as they first appear. A choice that fails in every state may have no list.
    pub steps: Vec<Vec<Vec<u32>>>,
}

impl Table {
    /// How many numbers it holds.
    pub fn entries(&self) -> usize {
        self.steps.iter().flatten().map(Vec::len).sum()
    }
}

/// A proof that a reply is right.
#[derive(Clone, Debug)]
pub enum Certificate {
    /// For any walk.
    Labels(StateLabels),
    /// For a walk with variables of which more, or less, is never worse.
    Fronts(Fronts),
    /// For a walk whose states are just its cells: labels that no move improves.
    CellLabels(CellLabels),
    /// For a placement.
    Cover(Cover),
    /// For a placement whose rules are sums and pairs.
    Prices(Prices),
    /// For local rules on a narrow board, of a placement or of a route that lands on no cell twice.
    Table(Arc<Table>),
    /// For any placement.
    Search(Arc<Search>),
    /// For blasts: the states of a search but the first, each as an earlier one and the blast that leads on from it.
    Tree(Vec<(u32, Cell)>),
    /// For several walkers: a number for each node of their [traffic](crate::play::Traffic).
    Potentials(Vec<i64>),
    /// For blasts: no plan scores more than all the gain, less the least that a first blast wastes.
    FirstLoss {
        /// Whether only gain on the rim of some reachable blast is counted.
        rim_only: bool,
        /// The bound.
        bound: i64,
    },
}

/// The reply to one query, with its evidence.
#[derive(Clone, Debug)]
pub struct Finding {
    /// The query.
    pub ask: Ask,
    /// The reply.
    pub value: Value,
    /// One of the solutions that the query ends with, if there is any.
    pub solution: Option<Solution>,
    /// The proof.
    pub certificate: Option<Certificate>,
}

impl Finding {
    /// About how many numbers it holds.
    pub fn weight(&self) -> usize {
        let replies = if let Value::ForEveryCell(values) = &self.value { values.iter().len() } else { 1 };
        match &self.certificate {
            Some(Certificate::Labels(proof)) => {
                replies + proof.order.len() + proof.stages.iter().chain(&proof.hops).map(Labels::nodes).sum::<usize>()
            }
            Some(Certificate::Fronts(proof)) => replies + 2 * proof.states.values.len(),
            Some(Certificate::Table(table)) => replies + table.entries() / 8,
            Some(Certificate::Prices(prices)) => replies + prices.rows.len() + prices.products.len(),
            Some(Certificate::Potentials(potentials)) => replies + potentials.len(),
            _ => replies,
        }
    }
}

/// Where a search stood when it reached a limit.
#[derive(Clone, Debug, Default)]
pub struct Unfinished {
    /// The query being answered.
    pub ask: Option<Ask>,
    /// Which limit.
    pub reason: String,
    /// The value of the best solution found, or for a count the number found.
    pub best: Option<i64>,
    /// A value that no solution beats.
    pub bound: Option<i64>,
    /// The best solution found.
    pub solution: Option<Solution>,
}

impl Unfinished {
    /// A search that stopped for `reason` with nothing to show.
    pub fn because(reason: String) -> Self {
        Self { reason, ..Self::default() }
    }
}

/// The findings so far, in the order in which they were needed.
#[derive(Clone, Debug, Default)]
pub struct Replies {
    findings: Vec<Finding>,
    index: FxHashMap<Ask, usize>,
    /// For each query, its finding that no cell asks for. A grid looks these up at every cell.
    unasked: Vec<Option<usize>>,
}

impl Replies {
    /// Adds a finding.
    pub fn push(&mut self, finding: Finding) {
        self.index.insert(finding.ask, self.findings.len());
        let query = finding.ask.query;
        if finding.ask == Ask::of(query) && query.index() < limits::NODES {
            self.unasked.resize(self.unasked.len().max(query.index() + 1), None);
            self.unasked[query] = Some(self.findings.len());
        }
        self.findings.push(finding);
    }

    /// Puts a finding in the place of the one for its ask.
    pub fn replace(&mut self, finding: Finding) {
        let place = self.index[&finding.ask];
        self.findings[place] = finding;
    }

    /// The same findings, but that of `ask` has this placement.
    pub fn showing(&self, ask: Ask, placement: &Placement) -> Self {
        let solution = |finding: &Finding| {
            if finding.ask == ask { Some(Solution::Placement(placement.clone())) } else { finding.solution.clone() }
        };
        self.findings.iter().map(|finding| Finding { solution: solution(finding), ..finding.clone() }).collect()
    }

    /// All findings.
    pub fn findings(&self) -> &[Finding] {
        &self.findings
    }

    /// The placement that `query` finds.
    pub fn placement(&self, query: QueryId) -> Option<&Placement> {
        if let Solution::Placement(placement) = self.finding(Ask::of(query))?.solution.as_ref()? {
            Some(placement)
        } else {
            None
        }
    }

    /// The finding for exactly `ask`.
    pub fn finding(&self, ask: Ask) -> Option<&Finding> {
        self.index.get(&ask).map(|&index| &self.findings[index])
    }

    /// The reply of `cell` to a query that no cell further out asks, if that is known for every cell and is a number.
    #[inline(always)]
    pub fn number_at(&self, query: QueryId, cell: Cell) -> Option<i64> {
        let Value::ForEveryCell(values) = &self.findings[(*self.unasked.get(query.index())?)?].value else {
            return None;
        };
        values.number(cell.index())
    }

    /// The reply to `ask`, from its own finding or from one for every cell.
    #[inline]
    pub fn value(&self, ask: Ask) -> Option<Cow<'_, Value>> {
        let unasked = self.unasked.get(ask.query.index()).copied().flatten().map(|index| &self.findings[index]);
        match (&unasked.or_else(|| self.finding(ask)).or_else(|| self.finding(Ask { at: None, ..ask }))?.value, ask.at)
        {
            (Value::ForEveryCell(values), at) => {
                at.map(Cell::index).filter(|&at| at < values.iter().len()).map(|at| values.at(at))
            }
            (value, _) => Some(Cow::Borrowed(value)),
        }
    }
}

impl FromIterator<Finding> for Replies {
    fn from_iter<I: IntoIterator<Item = Finding>>(findings: I) -> Self {
        let mut replies = Self::default();
        findings.into_iter().for_each(|finding| replies.push(finding));
        replies
    }
}

/// What a solver claims, for the referee to judge.
#[derive(Clone, Debug)]
pub struct Claim {
    /// The findings.
    pub replies: Replies,
    /// The text of the answer, or how far the search came.
    pub answer: Result<String, Unfinished>,
}
