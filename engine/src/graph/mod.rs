//! Algorithms on the generic graph models. `stock` has petgraph's for paths, flows and firing orders; the
//! assignment problem has only the one in `assignment`.

mod assignment;
pub(crate) mod firing;
pub(crate) mod flow;
pub(crate) mod labels;
pub(crate) mod matching;
pub(crate) mod packing;
pub(crate) mod paths;
mod public;
pub(crate) mod stock;
pub(crate) mod sweep;
mod watched;

pub use flow::Network;
pub use public::{Firing, Packing, Path, best_firing, best_packing, best_path};
