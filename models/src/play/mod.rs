//! The rules, applied to one board: what is legal, and what it scores. The engine and the referee both ask here.
//!
//! Nothing here keeps a cache, so what the referee builds is its own.

mod answer;
mod blast;
mod conflicts;
mod counter;
mod dominance;
mod drawing;
mod existence;
mod forks;
mod game;
mod goal;
mod landings;
mod metric;
mod outline;
mod pieces;
mod place;
mod showing;
mod step_graph;
mod stepper;
mod traffic;
#[warn(clippy::wildcard_enum_match_arm)]
mod trend;
#[warn(clippy::wildcard_enum_match_arm)]
mod watched;
mod words;

pub use answer::{Answer, Printer};
pub use blast::{Field, Replay};
pub use counter::{Adder, Counter, Modulus};
pub use dominance::Dominance;
pub use drawing::Drawn;
pub use existence::Existence;
pub use forks::Forks;
pub use game::Game;
pub use goal::Goal;
pub use landings::Landing;
pub use metric::Metric;
pub use outline::{Outline, Part, Spot};
pub use place::ConflictShape;
pub use showing::{Misreading, Sequel, Showing, Sign, Stride};
pub use step_graph::{Move, StepGraph};
pub(crate) use stepper::standing;
pub use stepper::{Stepper, Vars};
pub use traffic::Traffic;
pub use trend::{Change, Trend, only_forbids};
pub use words::{Words, evened};
