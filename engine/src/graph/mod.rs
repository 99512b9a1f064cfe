//! Algorithms on the generic graph models: tuned kernels, and in `petgraph` their plain references.

mod assignment;
mod buckets;
pub(crate) mod circulation;
pub(crate) mod corridors;
pub(crate) mod counts;
mod dial;
pub(crate) mod firing;
pub(crate) mod flow;
pub(crate) mod frontier;
pub(crate) mod fronts;
mod ibfs;
pub(crate) mod labels;
mod lattice;
pub(crate) mod leaper;
mod matching;
mod min_cut;
mod numbering;
pub(crate) mod packing;
pub(crate) mod paths;
pub(crate) mod petgraph;
mod preflow;
mod probes;
mod radix;
mod residual;
pub(crate) mod self_avoiding;
pub(crate) mod sweep;
#[cfg(test)]
mod tests;
mod watched;
