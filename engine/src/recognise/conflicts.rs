//! Placements that are nothing but pairwise conflicts.

use gridproof_models::cell_set::CellSet;
use gridproof_models::generic::{self, ConflictGraph};
use gridproof_models::grid::Cell;
use gridproof_models::id::Node;
use gridproof_models::lists::Lists;
use gridproof_models::outcome::{Ask, Cover, Finding};
use gridproof_models::play::only_forbids;
use gridproof_models::rules::Place;
use indexmap::IndexMap;

use super::attempt::{Attempt, pass};
use super::gains::Gains;
use crate::context::Context;
use crate::ground::model::{Constraint, ConstraintModel, Origin};

/// A conflict graph, and what it stands for.
pub(crate) struct Conflicts {
    pub graph: ConflictGraph,
    /// The cell of each node.
    pub cells: Vec<Cell>,
    /// The reasons and barred cells of a cover of all cliques; `None` if the referee could not follow them.
    reasons: Option<Cover>,
    gains: Gains,
}

/// Nodes of which no two conflict, and a multiplier for each clique that proves none gain more.
pub(crate) struct Packed {
    pub chosen: Vec<bool>,
    pub multipliers: Vec<i64>,
}

impl Conflicts {
    /// Only the requirements are read from `model`, so rules that have none need not be grounded.
    pub fn of(context: Context, place: &Place, mut gains: Gains, model: Option<&ConstraintModel>) -> Attempt<Self> {
        let mut reasons = Cover::default();
        let required = model.map_or(Some(IndexMap::new()), |model| required(model, &mut reasons.barred));
        let required = required.ok_or_else(|| pass("the requirements do not amount to pairwise conflicts"))?;
        reasons.barred.iter().for_each(|&(cell, _)| gains.gaining.remove(cell));
        let mut cliques = context.game.cliques(place, &gains.gaining, context.budget.most_edges())?;
        reasons.reasons = vec![None; if required.is_empty() { 0 } else { cliques.len() }];
        for (cells, reason) in required {
            cliques.push(cells.into_iter().filter(|&cell| gains.gaining.contains(cell)));
            reasons.reasons.push(Some(reason));
        }
        context.budget.check()?;
        let cells: Vec<Cell> = gains.gaining.iter().collect();
        let mut nodes = vec![Node::default(); gains.gaining.size().area()];
        cells.iter().zip(Node::all(cells.len())).for_each(|(cell, node)| nodes[cell.index()] = node);
        let graph = ConflictGraph {
            gains: cells.iter().map(|&cell| gains.column.get(context.game.board, cell).saturating_abs()).collect(),
            cliques: cliques.iter().map(|clique| clique.iter().map(|cell| nodes[cell.index()])).collect(),
        };
        Ok(Self { graph, cells, reasons: place.require.iter().all(only_forbids).then_some(reasons), gains })
    }

    pub fn cells_of(&self, nodes: &[Node]) -> impl Iterator<Item = Cell> {
        nodes.iter().map(|&node| self.cells[node])
    }

    pub fn finding(&self, context: Context, ask: Ask, packed: &Packed) -> Attempt<Finding> {
        let used = || (0..self.graph.cliques.len()).filter(|&clique| packed.multipliers[clique] > 0);
        let cover = self.reasons.as_ref().map(|all| Cover {
            cliques: Lists::from_iter(used().map(|clique| self.cells_of(&self.graph.cliques[clique]))),
            multipliers: used().map(|clique| packed.multipliers[clique]).collect(),
            reasons: used().filter_map(|clique| all.reasons.get(clique).copied()).collect(),
            barred: all.barred.clone(),
        });
        let chosen = self.cells.iter().zip(&packed.chosen).filter(|(_, chosen)| **chosen).map(|(&cell, _)| cell);
        self.gains.finding(context, ask, CellSet::of(self.gains.gaining.size(), chosen), cover)
    }
}

/// The cliques that the requirements come to, and the cells that they bar, each with the cell that asks for it.
fn required(model: &ConstraintModel, barred: &mut Vec<(Cell, Cell)>) -> Option<IndexMap<Vec<Cell>, Cell>> {
    let mut cliques = (model.variables == model.decisions.variables()).then(IndexMap::new)?;
    for (constraint, origin) in &model.constraints {
        let Origin::Requirement(_, reason) = *origin else { continue };
        let Constraint::Linear(linear) = constraint else { return None };
        let (variables, most) = as_packing(linear)?;
        let cells: Vec<Cell> = variables.into_iter().map(|variable| model.decisions.meaning(variable).1.cell).collect();
        match most {
            0 => barred.push((cells[0], reason)),
            _ => _ = cliques.entry(cells).or_insert(reason),
        }
    }
    Some(cliques)
}

/// The variables of a constraint that allows at most one of them, or that forbids just one; and that 1 or 0.
fn as_packing(constraint: &generic::Constraint) -> Option<(Vec<usize>, i64)> {
    let plain = constraint.plain()?;
    let are_pieces = plain.terms.iter().all(|&(weight, literal)| literal.is_positive() && weight == plain.terms[0].0);
    let most = plain.limit.checked_div(plain.terms.first()?.0).filter(|_| are_pieces && plain.limit >= 0)?;
    (most == 1 || most == 0 && plain.terms.len() == 1)
        .then(|| (plain.terms.iter().map(|term| term.1.variable()).collect(), most))
}
