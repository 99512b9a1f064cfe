//! The lowered models, in the formats that other programs read.

mod dimacs;
mod dot;
mod lp;
mod remark;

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
        Format::Dot => Ok(dot::text(&export::drawing(&game, options)?)),
    }
}
