//! The strategies for placements that are pairwise conflicts.

use gridproof_models::outcome::{Cover, Finding};

use super::place_task::PlaceTask;
use crate::context::Notes;
use crate::graph::{self, packing};
use crate::recognise::assignment;
use crate::recognise::attempt::{Attempt, pass};
use crate::recognise::bipartite::Bipartite;
use crate::recognise::gains::Gains;
use crate::recognise::leaper::Leaper;
use crate::recognise::lines::Lines;

const LINES: &str = "a conflict graph of lines: each cell lies in at most two, and the lines two-colour";

pub(super) fn leaper(
    &mut PlaceTask { context, place, ask, .. }: &mut PlaceTask,
    notes: &mut Notes,
) -> Attempt<Finding> {
    let (board, leaper) = (context.game.board, Leaper::of(place)?);
    let gains = notes.lower(|| Gains::of(context, place, ask))?;
    if context.budget.wants_petgraph(gains.gaining.len(), 1000) {
        return Err(pass("the graph is small enough to write out"));
    }
    let colouring = leaper.colouring();
    notes.say("model", format!("a conflict graph, left implicit. It is bipartite: the board two-colours {colouring}"));
    let gain = gains.gaining.iter().next().map_or(1, |cell| gains.column.get(board, cell));
    let (chosen, cover) = if gains.column.cells(board, &gains.gaining, |other| other != gain).is_empty() {
        notes.ran("kernel::push_relabel", "equal gains, so max-flow is a matching");
        notes.size("nodes", gains.gaining.len());
        let (chosen, cliques) = graph::leaper::pack(&leaper, &gains.gaining, context.budget)?;
        let multipliers = vec![gain.saturating_abs(); if gain.unsigned_abs() == 1 { 0 } else { cliques.len() }];
        (chosen, Cover { cliques, multipliers, ..Cover::default() })
    } else {
        notes.ran("kernel::ibfs", "max-flow and min-cut");
        notes.size("nodes", gains.gaining.len());
        let mut weights = vec![0; board.size().area()];
        gains.gaining.iter().for_each(|cell| weights[cell.index()] = gains.column.get(board, cell).saturating_abs());
        graph::leaper::pack_weighted(&leaper, board.size(), weights, context.budget)?
    };
    gains.finding(context, ask, chosen, Some(cover))
}

pub(super) fn bipartite(task: &mut PlaceTask, notes: &mut Notes) -> Attempt<Finding> {
    let (context, ask, conflicts) = (task.context, task.ask, task.conflicts(notes)?);
    let sides = notes.lower(|| Bipartite::of(&conflicts.graph)).map_err(|cycle| {
        let cycle = context.names(conflicts.cells_of(&[&cycle, &cycle[..1]].concat()), " – ");
        pass(format!("the conflicts do not two-colour: {cycle} is an odd cycle"))
    })?;
    notes.say("model", "a conflict graph, which two-colours: it is bipartite");
    conflicts.finding(context, ask, &packing::bipartite(&conflicts.graph, &sides, context.budget, notes)?)
}

pub(super) fn lines(task: &mut PlaceTask, notes: &mut Notes) -> Attempt<Finding> {
    let (context, ask, conflicts) = (task.context, task.ask, task.conflicts(notes)?);
    let (lines, weights) = notes.lower(|| Lines::even(&conflicts.graph))?;
    notes.say("model", LINES);
    conflicts.finding(context, ask, &packing::lines(&conflicts.graph, &lines, &weights, context.budget, notes)?)
}

pub(super) fn assignment(task: &mut PlaceTask, notes: &mut Notes) -> Attempt<Finding> {
    let (context, ask, conflicts) = (task.context, task.ask, task.conflicts(notes)?);
    let (lines, weights) = notes.lower(|| assignment::of(&conflicts.graph))?;
    notes.say("model", LINES);
    notes.ran("kernel::hungarian", "a matching of most weight between the lines");
    conflicts.finding(context, ask, &packing::assignment(&conflicts.graph, &lines, &weights, context.budget)?)
}
