//! Pictures: a [`Scene`] says what to show, and `terminal` and `svg` each draw it their own way.

mod scene;
mod svg;
mod terminal;

pub(crate) use scene::Scene;
