//! A file for each structure that has a better algorithm than search. Each gives its model, or the reason why not.

pub(crate) mod assignment;
pub(crate) mod attempt;
pub(crate) mod bigraph;
pub(crate) mod bipartite;
pub(crate) mod conflicts;
pub(crate) mod dominance;
pub(crate) mod frontier;
pub(crate) mod gains;
pub(crate) mod leaper;
pub(crate) mod lines;
pub(crate) mod matching;
pub(crate) mod pair_costs;
pub(crate) mod quotas;
pub(crate) mod self_avoiding;
pub(crate) mod side_steps;
pub(crate) mod walkers;
