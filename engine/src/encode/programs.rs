//! The graph models as integer programs.

use gridproof_models::error::{Error, Result};
use gridproof_models::expr::arithmetic::Sense;
use gridproof_models::generic::{ConflictGraph, Constraint, LinearModel, Literal, PathGraph, ReachGraph};
use gridproof_models::id::Node;
use gridproof_models::lists::Lists;

fn at_most(terms: impl IntoIterator<Item = (i64, Literal)>, limit: i64) -> Constraint {
    Constraint::at_most(terms, limit).expect("unit weights cannot overflow")
}

/// A variable for each node, and at most one node from each clique.
pub(crate) fn packing(graph: &ConflictGraph) -> LinearModel {
    let one_of = |clique: &[Node]| at_most(clique.iter().map(|&node| (1, Literal::of(node.index()))), 1);
    LinearModel {
        variables: graph.gains.len(),
        constraints: graph.cliques.iter().map(one_of).collect(),
        objective: graph.gains.iter().enumerate().map(|(node, &gain)| (gain, Literal::of(node))).collect(),
        ..LinearModel::default()
    }
}

/// One unit of flow from a start to an end, with a variable for each start, then each arc, then each end.
pub(crate) fn flow(graph: &PathGraph) -> LinearModel {
    let starts = graph.starts.iter().map(|&(start, _)| (None, Some(start)));
    let arcs = graph.all_arcs().map(|(tail, arc)| (Some(tail), Some(arc.head)));
    let links: Vec<_> = starts.chain(arcs).chain(graph.ends.iter().map(|&(end, _)| (Some(end), None))).collect();
    let signed = links.iter().enumerate().flat_map(|(link, &(tail, head))| [(tail, (-1, link)), (head, (1, link))]);
    let balances = Lists::grouped(graph.arcs.len(), signed.filter_map(|(node, term)| Some((node?.index(), term))));
    let mut model = LinearModel { variables: links.len(), ..LinearModel::default() };
    model.require(&(0..graph.starts.len()).map(|start| (1, Literal::of(start))).collect::<Vec<_>>(), 1..=1);
    for terms in balances.iter() {
        model.require(&terms.iter().map(|&(sign, link)| (sign, Literal::of(link))).collect::<Vec<_>>(), 0..=0);
    }
    model
}

/// The objective for [`flow`] that makes its path best.
pub(crate) fn lengths(graph: &PathGraph, sense: Sense, has_loops: bool) -> Result<Vec<(i64, Literal)>> {
    let arcs = || graph.arcs.items().iter().map(|arc| arc.length);
    // A flow may hold loops apart from its path. They do no harm unless they are worth having.
    if arcs().any(|length| sense.prefers(length, 0)) && has_loops {
        return Err(Error::unsupported(
            "a flow cannot express a walk that has both loops and moves that improve a route",
        ));
    }
    let all = graph.starts.iter().map(|start| start.1).chain(arcs()).chain(graph.ends.iter().map(|end| end.1));
    Ok(all.enumerate().map(|(link, length)| (length.saturating_mul(sense.sign()), Literal::of(link))).collect())
}

/// The order of firing, assuming no theorem. Variable `step * nodes + node` fires a node at a step; those after
/// them say that a gain is collected at a step.
pub(crate) fn firing(graph: &ReachGraph) -> Result<LinearModel> {
    /// The program grows with the cube of the nodes, and past this size is rarely closed.
    const MOST_NODES: usize = 25;
    let nodes = graph.gains.len();
    if nodes > MOST_NODES {
        let why = format!("the integer program for blasts is for boards of at most {MOST_NODES} cells");
        return Err(Error::unsupported(why));
    }
    let fires = |node: usize, step: usize| Literal::of(step * nodes + node);
    let by = |lists: &Lists<Node>, node: usize| {
        (0..nodes).filter(|&other| lists[other].contains(&Node::new(node))).collect::<Vec<_>>()
    };
    let before = |others: &[usize], step: usize| {
        others.iter().flat_map(|&other| (0..step).map(move |earlier| fires(other, earlier))).collect::<Vec<_>>()
    };
    let mut model = LinearModel { variables: nodes * nodes, ..LinearModel::default() };
    for step in 0..nodes {
        model.constraints.push(at_most((0..nodes).map(|node| (1, fires(node, step))), 1));
        // Idle steps come last, which spares the solver every way of spreading them.
        if step > 0 {
            let growth = (0..nodes).flat_map(|node| [(1, fires(node, step)), (-1, fires(node, step - 1))]);
            model.constraints.push(at_most(growth, 0));
        }
    }
    for node in 0..nodes {
        let (collectors, wasters) = (by(&graph.collects, node), by(&graph.wastes, node));
        let openers = [&collectors[..], &wasters[..]].concat();
        model.constraints.push(at_most((0..nodes).map(|step| (1, fires(node, step))), 1));
        if !graph.starts.contains(&Node::new(node)) {
            let needs = |step| Constraint::clause(before(&openers, step).into_iter().chain([!fires(node, step)]));
            model.constraints.extend((0..nodes).map(needs));
        }
        if graph.gains[node] == 0 || collectors.is_empty() {
            continue;
        }
        let collected: Vec<Literal> = (0..nodes).map(|_| model.variable(0)).collect();
        model.objective.extend(collected.iter().map(|&at_step| (graph.gains[node], at_step)));
        for (step, &at_step) in collected.iter().enumerate() {
            let collecting = collectors.iter().map(|&other| fires(other, step));
            model.constraints.push(Constraint::clause(collecting.chain([!at_step])));
            // Once it is wasted it cannot be collected, then or later; and it is collected once.
            let fates = wasters.iter().map(|&other| fires(other, step)).chain(collected[step..].iter().copied());
            model.constraints.push(at_most(fates.map(|literal| (1, literal)), 1));
        }
    }
    Ok(model)
}
