//! The lowered models of a game's first `min` or `max`, with names, for a front end to write out.

use gridproof_models::error::{Error, Result};
use gridproof_models::expr::Spot;
use gridproof_models::expr::arithmetic::{Fold, Sense};
use gridproof_models::generic::{LinearModel, PathGraph};
use gridproof_models::grid::Cell;
use gridproof_models::outcome::{Ask, Replies};
use gridproof_models::play::Game;
use gridproof_models::rules::{Verb, Walk};

use super::placement::Lowering;
use super::states::StateGraph;
use super::{blasts, programs};
use crate::context::{Context, Notes, Stop};
use crate::graph::Network;
use crate::graph::packing::Structure;
use crate::options::{Budget, Options};
use crate::verbs::conflicts::Conflicts;
use crate::verbs::survey::Survey;

/// A model, with a name for each node or variable and a sentence on what it says about the puzzle.
#[derive(Debug)]
pub struct Named<M> {
    /// The model.
    pub model: M,
    /// The names.
    pub names: Vec<String>,
    /// The sentence.
    pub meaning: String,
}

/// An integer program: `sense` of `constant` plus the model's objective.
#[derive(Debug)]
pub struct Program {
    /// The variables, the constraints, and the objective as it stands, whatever the sense.
    pub model: LinearModel,
    /// Which way is better.
    pub sense: Sense,
    /// The constant part of the objective.
    pub constant: i64,
}

/// A graph to look at.
#[derive(Debug)]
pub struct Drawing {
    /// Whether edges have a direction.
    pub directed: bool,
    /// The ends of each edge, and its label.
    pub edges: Vec<(u32, u32, String)>,
}

fn lowered<T>(game: &Game, options: &Options, lower: impl FnOnce(Context, Ask, Sense) -> Result<T, Stop>) -> Result<T> {
    let first = game.queries.iter().enumerate().find_map(|(query, asked)| Some((Ask::of(query), asked.plain()?.0)));
    let (ask, sense) = first.ok_or_else(|| {
        Error::unsupported("the answer asks for no plain `min` or `max`, so there is no one model to export")
            .help("try --set answer={max}")
    })?;
    lower(Context { game, budget: &Budget::start(options), replies: &Replies::default() }, ask, sense)
        .map_err(|stop| stop.into_error(game))
}

fn paths(context: Context, walk: &Walk, ask: Ask) -> Result<(Named<PathGraph>, Fold), Stop> {
    let (game, query) = (context.game, &context.game.queries[ask.query]);
    let space = &game.rules.spaces[query.plan.space];
    let states = StateGraph::explore(context, walk, space)?;
    let survey = Survey::new(context, walk, &states, ask)?;
    let gauge = survey.gauge(0)?;
    let name = |node: usize| {
        let values = space.tracked.iter().zip(&states.states.values[node * space.tracked.len()..]);
        values.fold(game.board.name(states.cell(node as u32)), |name, (&var, value)| {
            format!("{name} {}={value}", walk.vars[var].name)
        })
    };
    let meaning = format!("the best path from a start to an end is {}", game.describe(ask));
    Ok((
        Named { model: survey.graph(Some(&gauge))?, names: (0..states.moves.len()).map(name).collect(), meaning },
        gauge.fold,
    ))
}

fn conflicts(context: Context, ask: Ask) -> Result<Conflicts, Stop> {
    let conflicts = match &context.game.verb {
        Verb::Place(place) => Conflicts::of(context, place, ask, &mut None, &mut Notes::default())?,
        _ => None,
    };
    conflicts.ok_or_else(|| {
        Stop::Error(
            Error::unsupported("these rules do not lower to pairwise conflicts")
                .help("--to lp writes their linear model"),
        )
    })
}

/// The flow network of a placement.
pub fn network(game: &Game, options: &Options) -> Result<Named<Network>> {
    lowered(game, options, |context, ask, sense| {
        let Conflicts { graph, cells, cliques, .. } = conflicts(context, ask)?;
        let structure = Structure::of(&graph)?.map_err(|cycle| {
            let cycle = context.names(cycle.iter().map(|&node| cells[node as usize]), " ");
            Error::unsupported(format!("the conflicts have an odd cycle, {cycle}, so they are no max-flow"))
                .help("--to lp writes their linear model")
        })?;
        let (model, query) = (
            structure.network(&graph)?,
            format!("{}{}", if sense == Sense::Min { "minus " } else { "" }, game.describe(ask)),
        );
        let (mut names, meaning): (Vec<String>, _) = if structure.lines {
            (
                cliques.iter().map(|line| context.names(line.iter().copied(), " ")).collect(),
                format!("{query} is the maximum flow"),
            )
        } else {
            let total: i64 = graph.gains.iter().map(|&gain| gain.max(0)).sum();
            (
                cells.iter().map(|&cell| game.board.name(cell)).collect(),
                format!("{query} is {total} less the maximum flow"),
            )
        };
        names.resize(model.nodes - 2, "a line of one cell".into());
        names.extend(["source".into(), "sink".into()]);
        Ok(Named { model, names, meaning })
    })
}

/// The integer program of any verb.
pub fn program(game: &Game, options: &Options) -> Result<Named<Program>> {
    lowered(game, options, |context, ask, sense| {
        let name = |index: usize| game.board.name(Cell::new(index));
        let (model, constant, names) = match &game.verb {
            Verb::Blast(blast) => {
                let cells = game.board.size().area();
                let names = (0..cells * cells)
                    .map(|index| format!("blast {} at step {}", name(index % cells), index / cells + 1));
                (programs::firing(&blasts::graph(context, blast)?)?, 0, names.collect())
            }
            Verb::Walk(walk) => {
                let (Named { model: graph, names, .. }, Fold::Sum) = paths(context, walk, ask)? else {
                    return Err(Stop::unsupported("the worst step of a route is not a linear objective"));
                };
                let objective = programs::lengths(&graph, sense)?
                    .into_iter()
                    .map(|(gain, link)| (gain * sense.sign(), link))
                    .collect();
                let starts = graph.starts.iter().map(|start| format!("start at {}", names[start.0 as usize]));
                let arcs =
                    graph.all_arcs().map(|(tail, arc)| format!("{} to {}", names[tail], names[arc.head as usize]));
                let ends = graph.ends.iter().map(|end| format!("end at {}", names[end.0 as usize]));
                (LinearModel { objective, ..programs::flow(&graph) }, 0, starts.chain(arcs).chain(ends).collect())
            }
            Verb::Place(place) => {
                let mut lowering = Lowering::of(context, place)?;
                let sum =
                    lowering.sum(game.queries[ask.query].stages[0].expr(), &Spot::default().member(Cell::default()))?;
                let mut names: Vec<String> =
                    lowering.cells.iter().map(|cell| format!("{} is placed", name(cell.index()))).collect();
                let (lowest, pieces) = lowering.picks;
                for cell in lowering.cells.iter().filter(|_| pieces > 1) {
                    names.extend(
                        (0..pieces as i64).map(|piece| format!("{} holds {}", name(cell.index()), lowest + piece)),
                    );
                }
                (LinearModel { objective: sum.terms, ..lowering.model }, sum.constant, names)
            }
        };
        Ok(Named {
            model: Program { model, sense, constant },
            names,
            meaning: format!("the optimum is {}", game.describe(ask)),
        })
    })
}

/// The graph model of any verb.
pub fn drawing(game: &Game, options: &Options) -> Result<Named<Drawing>> {
    lowered(game, options, |context, ask, _| {
        let label = |cell: Cell, gain: i64| format!("{} ({gain})", game.board.name(cell));
        let (directed, edges, names, meaning) = match &game.verb {
            Verb::Walk(walk) => {
                let Named { model: graph, mut names, meaning } = paths(context, walk, ask)?.0;
                let (start, end) = (names.len() as u32, names.len() as u32 + 1);
                names.extend(["start".into(), "end".into()]);
                let starts = graph.starts.iter().map(|&(node, length)| (start, node, length));
                let arcs = graph.all_arcs().map(|(tail, arc)| (tail as u32, arc.head, arc.length));
                let edges = starts.chain(arcs).chain(graph.ends.iter().map(|&(node, length)| (node, end, length)));
                (true, edges.map(|(tail, head, length)| (tail, head, length.to_string())).collect(), names, meaning)
            }
            Verb::Blast(blast) => {
                let (graph, mut edges) = (blasts::graph(context, blast)?, Vec::new());
                let start = graph.gains.len() as u32;
                edges.extend(graph.starts.iter().map(|&node| (start, node, String::new())));
                for (lists, effect) in [(&graph.collects, "collects"), (&graph.wastes, "wastes")] {
                    lists.iter().zip(0..).for_each(|(others, node)| {
                        edges.extend(others.iter().map(|&other| (node, other, effect.to_owned())))
                    });
                }
                let names = graph
                    .gains
                    .iter()
                    .enumerate()
                    .map(|(cell, &gain)| label(Cell::new(cell), gain))
                    .chain(["start".into()]);
                (true, edges, names.collect(), "each cell with its gain, and what a blast there does to others".into())
            }
            Verb::Place(_) => {
                let Conflicts { graph, cells, .. } = conflicts(context, ask)?;
                let mut names: Vec<String> =
                    cells.iter().zip(&graph.gains).map(|(&cell, &gain)| label(cell, gain)).collect();
                let mut edges = Vec::new();
                for clique in graph.cliques.iter() {
                    if let [a, b] = *clique {
                        edges.push((a, b, String::new()));
                    } else {
                        edges.extend(clique.iter().map(|&node| (names.len() as u32, node, String::new())));
                        names.push("at most one".into());
                    }
                }
                (false, edges, names, "each cell with its gain, and the conflicts between them".into())
            }
        };
        Ok(Named { model: Drawing { directed, edges }, names, meaning })
    })
}
