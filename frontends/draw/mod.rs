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

impl crate::puzzle::Board {
    /// A picture of the board, as SVG.
    pub fn to_svg(&self) -> String {
        Scene::bare(self).to_svg()
    }
}

impl crate::outcome::Outcome {
    /// A picture of the solutions, as SVG.
    pub fn to_svg(&self) -> String {
        Scene::of(self, None).to_svg()
    }
}
