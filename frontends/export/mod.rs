//! The lowered models, in the formats that other programs read.

mod cnf;
mod dimacs;
mod dot;
mod lp;
mod opb;
mod remark;
mod sum;

use gridproof_engine::{Options, export};
use gridproof_models::error::Result;

use crate::puzzle::Board;

/// A format to write a model in.
#[derive(Clone, Copy, Debug, clap::ValueEnum)]
pub(crate) enum Format {
    /// The flow network of a placement, for a max-flow solver
    Dimacs,
    /// The integer program, for HiGHS, CBC and their like
    Lp,
    /// Clauses that any solution satisfies, for a SAT solver
    Cnf,
    /// The same with costs, for a MaxSAT solver
    Wcnf,
    /// The integer program, for a pseudo-Boolean solver
    Opb,
    /// The graph, for Graphviz
    Dot,
    /// No model, but the board itself, for puzz.link
    Url,
}

/// The model of the first `min` or `max` that the answer asks for, or the URL.
pub(crate) fn text(board: &Board, format: Format, options: &Options) -> Result<String> {
    let game = board.game();
    match format {
        Format::Dimacs => Ok(dimacs::text(&export::network(&game, options)?)),
        Format::Lp => lp::text(&export::program(&game, options)?),
        Format::Url => Ok(board.to_url()? + "\n"),
        Format::Dot => Ok(dot::text(&export::graph(&game, options)?)),
        Format::Cnf => cnf::plain(&export::eager_program(&game, options)?, options),
        Format::Wcnf => cnf::weighted(&export::eager_program(&game, options)?, options),
        Format::Opb => Ok(opb::text(&export::eager_program(&game, options)?)),
    }
}
