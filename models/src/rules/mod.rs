//! A puzzle's rules: loaded from TOML, checked, and compiled.
//!
//! The way through is `document` (texts merged into one tree), `load` (keys), `check` (expressions, by the table of
//! [`builtins`]), and `plan` (how the queries of a walk are answered).

pub mod alphabet;
pub mod builtins;
#[warn(clippy::wildcard_enum_match_arm)]
mod check;
mod compiled;
mod document;
pub mod drawing;
mod functions;
pub mod generate;
pub mod layout;
pub mod list;
mod load;
mod load_list;
mod load_parts;
mod load_url;
mod names;
pub mod part;
pub mod pattern;
#[warn(clippy::wildcard_enum_match_arm)]
mod plan;
pub mod query;
pub mod spelling;
mod statement;
pub mod url;
mod verbs;

pub use compiled::{Example, Rules};
pub use document::{FORMAT, Source};
pub use names::{Param, Written};
pub(crate) use plan::slope;
pub use statement::Statement;
pub use verbs::{Blast, Contact, Decided, Pieces, Place, Role, Var, Verb, Walk, Walkers};
