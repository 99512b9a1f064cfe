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
pub(crate) mod labels;
pub(crate) mod leaper;
mod matching;
mod numbering;
pub(crate) mod packing;
pub(crate) mod paths;
pub(crate) mod petgraph;
mod probes;
mod radix;
pub(crate) mod self_avoiding;
pub(crate) mod sweep;
#[cfg(test)]
mod tests;
mod watched;
