//! The lowered models of a game's first `min` or `max`, with names, for a front end to write out.

use gridproof_models::error::{Error, Result};
use gridproof_models::expr::Viewpoint;
use gridproof_models::expr::arithmetic::{Fold, Sense};
use gridproof_models::generic::{ConflictGraph, LinearModel, Literal, Network, PathGraph, ReachGraph};
use gridproof_models::grid::Cell;
use gridproof_models::id::{Node, QueryId};
use gridproof_models::layer::Site;
use gridproof_models::limits;
use gridproof_models::lists::Lists;
use gridproof_models::outcome::{Ask, Replies};
use gridproof_models::play::{Game, Metric};
use gridproof_models::rules::{Role, Verb, Walk};

use crate::context::{Context, Notes, Stop};
use crate::encode::clauses::Encoder;
use crate::encode::{self, programs};
use crate::graph;
use crate::ground::model::{ConstraintModel, Origin};
use crate::ground::{blasts, states};
use crate::options::{Budget, Options};
use crate::prove::claims;
use crate::recognise::attempt::Miss;
use crate::recognise::bipartite::Bipartite;
use crate::recognise::conflicts::Conflicts;
use crate::recognise::lines::Lines;
use crate::search::alarms;
use crate::strategy::place_task::PlaceTask;
use crate::strategy::routes::Routes;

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

/// The graph that a game is lowered to.
#[derive(Debug)]
pub enum Graph {
    /// The states of a walk, each with its cell, and how the lengths along a path make its own.
    Paths(PathGraph, Vec<Cell>, Fold),
    /// The cells that may hold a piece.
    Conflicts(ConflictGraph, Vec<Cell>),
    /// All cells, in order.
    Blasts(ReachGraph),
}

/// The most literals of a formula that is written out.
const MOST_LITERALS: usize = 200_000_000;

fn lowered<T>(game: &Game, options: &Options, lower: impl FnOnce(Context, Ask, Sense) -> Result<T, Stop>) -> Result<T> {
    let first = QueryId::all(game.queries.len())
        .zip(&game.queries)
        .find_map(|(query, asked)| Some((Ask::of(query), asked.plain()?.0)));
    let (ask, sense) = first.ok_or_else(|| {
        Error::unsupported("the answer asks for no plain `min` or `max`, so there is no one model to export")
            .help("try --set answer={max}")
    })?;
    lower(Context { game, budget: &Budget::start(options), replies: &Replies::default() }, ask, sense)
        .map_err(|stop| stop.into_error(game))
}

fn paths(context: Context, walk: &Walk, ask: Ask) -> Result<(Named<PathGraph>, Vec<Cell>, Fold), Stop> {
    let (game, query) = (context.game, &context.game.queries[ask.query]);
    let (space, variables) = (game.space(ask), game.variables(game.space(ask)));
    let (states, metric) = (states::listed(game, walk, (space, ask), context.budget)?, Metric::new(game, query, 0)?);
    let name = |node| {
        let values = variables.iter().zip(states.values(node).unwrap_or_default());
        values.fold(game.board.name(states.cell(node)), |name, (variable, value)| format!("{name} {variable}={value}"))
    };
    let meaning = format!("the best path from a start to an end is {}", game.describe(ask));
    let (model, names) = (
        Routes::new(context, &states, ask)?.written(Some(&metric), false)?,
        Node::all(states.nodes()).map(name).collect(),
    );
    Ok((
        Named { model, names, meaning },
        Node::all(states.nodes()).map(|node| states.cell(node)).collect(),
        metric.fold,
    ))
}

fn conflicts(context: Context, ask: Ask) -> Result<Conflicts, Stop> {
    let refusal = || not_a_flow("these rules do not lower to pairwise conflicts");
    let Verb::Place(place) = &context.game.verb else { return Err(refusal()) };
    PlaceTask::new(context, place, ask).recognise_conflicts(&mut Notes::default()).map_err(|miss| match miss {
        Miss::Pass(_) => refusal(),
        Miss::Stop(stop) => stop,
    })
}

fn not_a_flow(why: &str) -> Stop {
    Error::unsupported(why).help("--to lp writes their linear model").into()
}

/// The flow network of a placement.
pub fn network(game: &Game, options: &Options) -> Result<Named<Network>> {
    lowered(game, options, |context, ask, sense| {
        let conflicts = conflicts(context, ask)?;
        let (graph, spell) = (&conflicts.graph, |nodes: &[_]| context.names(conflicts.cells_of(nodes), " "));
        let query = format!("{}{}", if sense == Sense::Min { "minus " } else { "" }, game.describe(ask));
        let (model, mut names, meaning): (_, Vec<String>, _) = match Bipartite::of(graph) {
            Ok(sides) => (
                encode::network::of(&sides.graph, &sides.weights),
                conflicts.cells.iter().map(|&cell| game.board.name(cell)).collect(),
                format!("{query} is {} less the maximum flow", sides.weights.iter().sum::<i64>()),
            ),
            Err(_) if let Ok((lines, weights)) = Lines::even(graph) => (
                encode::network::of(&lines.graph, &weights),
                graph.cliques.iter().map(spell).collect(),
                format!("{query} is the maximum flow"),
            ),
            Err(_) if Lines::of(graph).is_ok() => {
                return Err(Stop::unsupported(
                    "lines with unequal gains are an assignment problem, and not a max-flow",
                ));
            }
            Err(cycle) => {
                let cycle = spell(&cycle);
                return Err(not_a_flow(&format!("the conflicts have an odd cycle, {cycle}, so they are no max-flow")));
            }
        };
        names.resize(model.nodes - 2, "a line of one cell".into());
        names.extend(["source".into(), "sink".into()]);
        Ok(Named { model, names, meaning })
    })
}

/// The integer program of any verb, with nothing left to cuts. Rules that ask for no plain `min` or `max` have no
/// objective; their placements pass the filters of the first query.
pub fn eager_program(game: &Game, options: &Options) -> Result<Named<Program>> {
    let mut named = match &game.verb {
        Verb::Place(place)
            if game.rules.written.has_verb && game.queries.iter().all(|query| query.plain().is_none()) =>
        {
            let context = Context { game, budget: &Budget::start(options), replies: &Replies::default() };
            let stages = game.first_ask().map_or(&[][..], |ask| &game.queries[ask.query].stages);
            let filters = &stages[..stages.iter().take_while(|stage| stage.is_filter()).count()];
            let ground = || {
                let mut grounder = alarms::ground(context, place)?;
                claims::pass(&mut grounder, Ask::of(QueryId::new(0)), filters, None, false).map(|()| grounder.model)
            };
            let model = ground().map_err(|stop| stop.into_error(game))?;
            let program = Program { model: encode::linear::of(&model), sense: Sense::Min, constant: 0 };
            Named {
                model: program,
                names: decision_names(context, &model),
                meaning: "there is nothing to optimise".into(),
            }
        }
        _ => program(game, options)?,
    };
    named.model.model = encode::eager::written_out(named.model.model)?;
    Ok(named)
}

/// The constraints of a model that has no lazy ones as clauses, and how many variables those have.
pub fn clauses(model: &LinearModel, options: &Options) -> Result<(Lists<Literal>, usize)> {
    let (mut encoder, clock) = (Encoder::new(model), options.clock());
    for constraint in &model.constraints {
        clock.tick(16 * (1 + constraint.terms.len()))?;
        encoder.add(constraint, Origin::Definition, &|_| None);
        limits::within(encoder.cnf.clauses.items().len(), MOST_LITERALS, "literals in a formula")?;
    }
    Ok((encoder.cnf.clauses, encoder.cnf.variables))
}

fn decision_names(context: Context, model: &ConstraintModel) -> Vec<String> {
    let (board, decisions) = (context.game.board, &model.decisions);
    let ends = |site: Site| context.names(site.ends(board.size()).into_iter().flatten(), " and ");
    let names = (0..decisions.variables()).map(|variable| match decisions.meaning(variable) {
        (Role::Pieces, site, None) => format!("{} is placed", board.name(site.cell)),
        (Role::Pieces, site, Some(piece)) => format!("{} holds {piece}", board.name(site.cell)),
        (Role::Links, site, None) => format!("{} are linked", ends(site)),
        (Role::Links, site, Some(lines)) => format!("{} have {lines} between them", ends(site)),
        (Role::Joins { .. }, site, _) => format!("{} are of one region", ends(site)),
    });
    names.collect()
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
                (programs::firing(&blasts::graph(context, blast, &game.field(blast)?)?)?, 0, names.collect())
            }
            Verb::Walk(walk) => {
                let (Named { model: graph, names, .. }, _, Fold::Sum) = paths(context, walk, ask)? else {
                    return Err(Stop::unsupported("the worst step of a route is not a linear objective"));
                };
                let is_dag = graph::paths::order(&graph.arcs, Node::all(names.len()), &game.clock)?.1;
                let lengths = programs::lengths(&graph, sense, !is_dag)?;
                let objective = lengths.into_iter().map(|(gain, link)| (gain * sense.sign(), link)).collect();
                let starts = graph.starts.iter().map(|start| format!("start at {}", names[start.0]));
                let arcs = graph.all_arcs().map(|(tail, arc)| format!("{} to {}", names[tail], names[arc.head]));
                let ends = graph.ends.iter().map(|end| format!("end at {}", names[end.0]));
                (LinearModel { objective, ..programs::flow(&graph) }, 0, starts.chain(arcs).chain(ends).collect())
            }
            Verb::Place(place) => {
                let (mut grounder, objective) =
                    (alarms::ground(context, place)?, game.queries[ask.query].stages[0].expr());
                let sum = alarms::sum(&mut grounder, objective, &Viewpoint::default().member(Cell::default()))?;
                let model = LinearModel { objective: sum.terms, ..encode::linear::of(&grounder.model) };
                (model, sum.constant, decision_names(context, &grounder.model))
            }
        };
        let meaning = format!("the optimum is {}", game.describe(ask));
        Ok(Named { model: Program { model, sense, constant }, names, meaning })
    })
}

/// The graph model of any verb.
pub fn graph(game: &Game, options: &Options) -> Result<Named<Graph>> {
    lowered(game, options, |context, ask, _| {
        let name = |cell: Cell| game.board.name(cell);
        Ok(match &game.verb {
            Verb::Walk(walk) => {
                let (Named { model, names, meaning }, cells, fold) = paths(context, walk, ask)?;
                Named { model: Graph::Paths(model, cells, fold), names, meaning }
            }
            Verb::Blast(blast) => Named {
                model: Graph::Blasts(blasts::graph(context, blast, &game.field(blast)?)?),
                names: game.board.size().cells().map(name).collect(),
                meaning: "each cell with its gain, and what a blast there does to others".into(),
            },
            Verb::Place(_) => {
                let Conflicts { graph, cells, .. } = conflicts(context, ask)?;
                let (names, meaning) = (
                    cells.iter().copied().map(name).collect(),
                    "each cell with its gain, and the conflicts between them",
                );
                Named { model: Graph::Conflicts(graph, cells), names, meaning: meaning.into() }
            }
        })
    })
}
