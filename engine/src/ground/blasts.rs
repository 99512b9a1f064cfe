//! Blasts as a reachability graph: a node for each cell, and an edge to each cell that a blast there clears.

use gridproof_models::generic::ReachGraph;
use gridproof_models::grid::Cell;
use gridproof_models::id::Node;
use gridproof_models::limits;
use gridproof_models::play::Field;
use gridproof_models::rules::Blast;

use crate::context::{Context, Stop};

const WHAT: &str = "edges in the graph of blasts";

pub(crate) fn graph(context: Context, blast: &Blast, field: &Field) -> Result<ReachGraph, Stop> {
    let board = context.game.board;
    if let Some((clears, _)) = blast.stencils() {
        limits::within(clears.pairs(board.size(), board.size().area()), context.budget.most_edges(), WHAT)?;
    }
    let node = |cell: Cell| Node::new(cell.index());
    let mut graph = ReachGraph { starts: field.from.iter().map(node).collect(), ..ReachGraph::default() };
    for cell in board.size().cells() {
        context.budget.tick(1)?;
        let is_site = field.from.contains(cell) || field.breaks.contains(cell);
        let (rim, wasted) = if is_site { context.game.footprint(blast, field, cell)? } else { Default::default() };
        graph.gains.push(field.gain.get(board, cell));
        graph.collects.push(rim.into_iter().map(node));
        graph.wastes.push(wasted.into_iter().map(node));
        limits::within(graph.edges(), context.budget.most_edges(), WHAT)?;
    }
    Ok(graph)
}
