//! Algorithms on the generic graph models. Each tuned kernel has a plain counterpart in `stock`.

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

pub use flow::Network;
pub use public::{Firing, Packing, Path, best_firing, best_packing, best_path};
