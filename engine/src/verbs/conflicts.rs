//! Placements that are nothing but pairwise conflicts, and their way to max-flow.

use gridproof_models::cell_set::CellSet;
use gridproof_models::expr::column::{Column, truths};
use gridproof_models::expr::{Cause, Fault};
use gridproof_models::generic::{ConflictGraph, Constraint};
use gridproof_models::grid::Cell;
use gridproof_models::lists::Lists;
use gridproof_models::outcome::{Ask, Certificate, Cover, Finding, Placement, Solution, Value};
use gridproof_models::play::only_forbids;
use gridproof_models::rules::Place;
use indexmap::IndexMap;

use crate::context::{Context, Notes, Stop};
use crate::graph::packing::Structure;
use crate::lower::conflicts;
use crate::lower::leaper::Leaper;
use crate::lower::placement::{Lowering, Origin};

/// The gains of a query that is the best sum over placed cells, where there is one kind of piece.
struct Gains {
    column: Column,
    /// The cells where a piece can stand and improves the sum.
    gaining: CellSet,
    pick: i64,
}

impl Gains {
    fn of(context: Context, place: &Place, ask: Ask) -> Result<Option<Self>, Stop> {
        let (board, picks) = (context.game.board, context.game.picks(place)?);
        let plain = context.game.queries[ask.query].plain_gain().filter(|_| picks.start() == picks.end());
        let Some((sense, gain)) = plain else { return Ok(None) };
        let on = truths(context.game.env(), &place.on, &CellSet::full(board.size()))?;
        let column = Column::of(context.game.env(), gain, &on)?;
        Ok(Some(Self {
            gaining: column.cells(board, &on, |gain| sense.prefers(gain, 0)),
            column,
            pick: *picks.start(),
        }))
    }

    fn finding(&self, context: Context, ask: Ask, chosen: CellSet, cover: Option<Cover>) -> Result<Finding, Stop> {
        let overflow = || Fault::new(Cause::Overflow, context.game.queries[ask.query].syntax.span, None);
        let value = Value::Int(self.column.sum(context.game.board, &chosen).try_into().map_err(|_| overflow())?);
        let mut placement = Placement::of(chosen.clone());
        chosen.iter().take_while(|_| self.pick != 1).for_each(|cell| placement.place(cell, self.pick));
        Ok(Finding {
            ask,
            value,
            solution: Some(Solution::Placement(placement)),
            certificate: cover.map(Certificate::Cover),
        })
    }
}

/// A conflict graph, and what it stands for.
pub(crate) struct Conflicts {
    pub graph: ConflictGraph,
    /// The cell of each node.
    pub cells: Vec<Cell>,
    pub cliques: Lists<Cell>,
    /// The reasons and barred cells of a cover of these cliques; `None` if the referee could not follow them.
    reasons: Option<Cover>,
    gains: Gains,
}

impl Conflicts {
    /// The conflict graph, if the query and the requirements amount to one. Leaves in `lowering` any that it made.
    pub fn of<'a>(
        context: Context<'a>,
        place: &Place,
        ask: Ask,
        lowering: &mut Option<Lowering<'a>>,
        notes: &mut Notes,
    ) -> Result<Option<Self>, Stop> {
        let Some(mut gains) = Gains::of(context, place, ask)? else { return Ok(None) };
        let (mut required, mut reasons) = (IndexMap::new(), Cover::default());
        if !place.require.is_empty() {
            let lowering = lowering.insert(notes.lower(|| Lowering::of(context, place))?);
            if !lowering.model.connections.is_empty() || lowering.model.variables > lowering.primary() {
                return Ok(None);
            }
            for (constraint, origin) in lowering.model.constraints.iter().zip(&lowering.origins.constraints) {
                let Origin::Requirement(_, reason) = *origin else { continue };
                let Some((slots, most)) = as_packing(constraint) else { return Ok(None) };
                let cells: Vec<Cell> = slots.into_iter().map(|slot| lowering.cells[slot]).collect();
                if most == 0 {
                    gains.gaining.remove(cells[0]);
                    reasons.barred.push((cells[0], reason));
                } else {
                    required.entry(cells).or_insert(reason);
                }
            }
            notes.say("requirements", "they amount to pairwise conflicts");
        }
        let mut cliques = notes.lower(|| conflicts::cliques(context, place, &gains.gaining))?;
        reasons.reasons = vec![None; if required.is_empty() { 0 } else { cliques.len() }];
        for (cells, reason) in required {
            cliques.push(cells.into_iter().filter(|&cell| gains.gaining.contains(cell)));
            reasons.reasons.push(Some(reason));
        }
        let cells: Vec<Cell> = gains.gaining.iter().collect();
        let weights = cells.iter().map(|&cell| gains.column.get(context.game.board, cell).saturating_abs()).collect();
        let reasons = place.require.iter().all(only_forbids).then_some(reasons);
        Ok(Some(Self { graph: conflicts::graph(&cells, weights, &cliques), cells, cliques, reasons, gains }))
    }

    /// The finding, unless an odd cycle stands in the way.
    pub fn solve(self, context: Context, ask: Ask, notes: &mut Notes) -> Result<Option<Finding>, Stop> {
        let Self { graph, cells, cliques, reasons, gains } = self;
        notes.size("nodes", cells.len());
        notes.size("cliques", cliques.len());
        let structure = match notes.lower(|| Structure::of(&graph))? {
            Ok(structure) => structure,
            Err(cycle) => {
                let cycle = context.names(cycle.iter().chain(&cycle[..1]).map(|&node| cells[node as usize]), " – ");
                notes.say(
                    "obstacle",
                    format!("the conflicts are not bipartite, so max-flow does not apply: {cycle} is an odd cycle"),
                );
                return Ok(None);
            }
        };
        notes.say(
            "model",
            match structure.lines {
                true => "a conflict graph of lines: each cell lies in at most two, and the lines two-colour",
                false => "a conflict graph, which two-colours: it is bipartite",
            },
        );
        let (algorithm, why) = match (Structure::common_gain(&graph), structure.lines) {
            _ if structure.is_for_petgraph(&graph, context.budget) => ("petgraph::dinics", "max-flow and min-cut"),
            (Some(_), _) => ("kernel::push_relabel", "equal gains, so max-flow is a matching"),
            (None, true) => ("kernel::hungarian", "a matching of most weight between the lines"),
            (None, false) => ("kernel::dinic", "max-flow and min-cut"),
        };
        notes.ran(algorithm, why);
        let packed = structure.solve(&graph, context.budget)?;
        let used = || (0..cliques.len()).filter(|&clique| packed.multipliers[clique] > 0);
        let cover = reasons.map(|all| Cover {
            cliques: used().map(|clique| cliques[clique].iter().copied()).collect(),
            multipliers: used().map(|clique| packed.multipliers[clique]).collect(),
            reasons: used().filter_map(|clique| all.reasons.get(clique).copied()).collect(),
            barred: all.barred,
        });
        let chosen = cells.iter().zip(&packed.chosen).filter(|(_, chosen)| **chosen).map(|(&cell, _)| cell);
        gains.finding(context, ask, CellSet::of(gains.gaining.size(), chosen), cover).map(Some)
    }
}

/// The variables of a constraint that allows at most one of them, or that forbids just one; and that 1 or 0.
fn as_packing(constraint: &Constraint) -> Option<(Vec<usize>, i64)> {
    let plain = constraint.plain()?;
    let are_pieces = plain.terms.iter().all(|&(weight, literal)| literal.is_positive() && weight == plain.terms[0].0);
    let most = plain.limit.checked_div(plain.terms.first()?.0).filter(|_| are_pieces && plain.limit >= 0)?;
    (most == 1 || most == 0 && plain.terms.len() == 1)
        .then(|| (plain.terms.iter().map(|term| term.1.variable()).collect(), most))
}

/// The finding, if pieces of equal gain conflict at fixed offsets that two-colour the board.
pub(crate) fn by_offsets(
    context: Context,
    place: &Place,
    ask: Ask,
    notes: &mut Notes,
) -> Result<Option<Finding>, Stop> {
    let Some(leaper) = place.conflict.stencil().filter(|_| place.require.is_empty()).and_then(Leaper::of) else {
        return Ok(None);
    };
    let Some(gains) = notes.lower(|| Gains::of(context, place, ask))? else { return Ok(None) };
    if context.budget.wants_petgraph(gains.gaining.len(), 1000) {
        return Ok(None);
    }
    let board = context.game.board;
    let gain = gains.gaining.iter().next().map_or(1, |cell| gains.column.get(board, cell));
    if !gains.column.cells(board, &gains.gaining, |other| other != gain).is_empty() {
        return Ok(None);
    }
    notes.say(
        "model",
        format!("a conflict graph, left implicit. It is bipartite: the board two-colours {}", leaper.colouring()),
    );
    notes.ran("kernel::push_relabel", "equal gains, so max-flow is a matching");
    notes.size("nodes", gains.gaining.len());
    let (chosen, cliques) = leaper.solve(&gains.gaining, context.budget)?;
    let multipliers = vec![gain.saturating_abs(); if gain.unsigned_abs() == 1 { 0 } else { cliques.len() }];
    gains.finding(context, ask, chosen, Some(Cover { cliques, multipliers, ..Cover::default() })).map(Some)
}
