//! Pictures. A [`Scene`] says which solutions to show, `compose` lays each out as a sheet of marks, and `terminal` and
//! `svg` each draw a sheet their own way.

mod clues;
mod compose;
mod rooms;
mod scene;
mod sheet;
mod svg;
mod terminal;

pub(crate) use scene::Scene;
