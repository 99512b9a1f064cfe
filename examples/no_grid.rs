//! The generic models with no grid at all: a conference, planned on petgraph graphs.
//!
//! Run it with `cargo run --example no_grid`.

use gridproof::Options;
use gridproof::generic::petgraph::graph::{DiGraph, NodeIndex, UnGraph};
use gridproof::generic::{ConflictGraph, LinearModel, PathGraph, Sense, best_packing, best_path, maximise};

fn main() -> gridproof::Result<()> {
    let options = Options::default();
    talks(&options)?;
    schedule(&options)?;
    budget(&options)
}

/// The talks most worth hearing, of which no two overlap.
fn talks(options: &Options) -> gridproof::Result<()> {
    let mut overlaps = UnGraph::<(&str, i64), ()>::default();
    let [flows, cuts, proofs, types, lunch] =
        [("flows", 5), ("cuts", 7), ("proofs", 4), ("types", 3), ("lunch", 2)].map(|talk| overlaps.add_node(talk));
    overlaps.extend_with_edges([(flows, cuts), (cuts, proofs), (proofs, types), (types, lunch)]);

    let best = best_packing(&ConflictGraph::from_graph(&overlaps, |talk| overlaps[talk].1), options)?;
    let names: Vec<&str> = best.nodes.iter().map(|&talk| overlaps[NodeIndex::new(talk)].0).collect();
    println!("attend {}: worth {}", names.join(", "), best.gain);
    assert_eq!(best.gain, 11);
    Ok(())
}

/// The longest chain of tasks, which decides how soon the conference can open.
fn schedule(options: &Options) -> gridproof::Result<()> {
    let mut tasks = DiGraph::<&str, i64>::new();
    let [call, venue, reviews, opening] = ["call", "venue", "reviews", "opening"].map(|task| tasks.add_node(task));
    tasks.extend_with_edges([(call, venue, 20), (venue, opening, 60), (call, reviews, 45), (reviews, opening, 50)]);

    let chains = PathGraph::from_graph(&tasks, |edge| *edge.weight(), &[call], &[opening]);
    let critical = best_path(&chains, Sense::Max, options)?.expect("the call leads to the opening");
    let names: Vec<&str> = critical.nodes.iter().map(|&task| tasks[NodeIndex::new(task)]).collect();
    println!("the critical path is {}: {} days", names.join(", "), critical.length);
    assert_eq!(critical.length, 95);
    Ok(())
}

/// The extras that please most within a budget.
fn budget(options: &Options) -> gridproof::Result<()> {
    let extras = [("dinner", 9, 6), ("video", 6, 5), ("coffee", 5, 5)];
    let mut model = LinearModel::new();
    let costs = extras.map(|(_, joy, cost)| (cost, model.variable(joy)));
    model.require(&costs, 0..=10);

    let best = maximise(&model, options)?.expect("buying nothing is within the budget");
    let bought = extras.iter().zip(costs).filter(|(_, (_, bought))| bought.holds(&best.values));
    println!("buy {}: worth {}", bought.map(|(extra, _)| extra.0).collect::<Vec<_>>().join(", "), best.gain);
    assert_eq!(best.gain, 11);
    Ok(())
}
