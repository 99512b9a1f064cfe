//! The referee: checks a claim against the rules and the board, and nothing else.
//!
//! If each finding's solution is legal and scores its value, and its certificate shows that no solution scores
//! better, then each reply is right. A query reads only earlier queries, so findings cannot vouch for each other in a
//! circle; and the answer is a function of the replies. Each file here checks one kind of evidence, and opens with why
//! that is a proof. This crate cannot see a solver, and the referee builds for itself all that it reads.

mod blast;
mod blast_tree;
mod cell_labels;
mod cliques;
mod counts;
mod cover;
mod fronts;
mod judge;
mod labels;
mod place;
mod potentials;
mod prices;
mod refutation;
mod relevance;
mod route;
mod ruling;
mod search;
mod table;
mod walk;

pub use judge::{flaw_in, judge, judge_finding, judge_findings, judge_rival, scores};
pub use relevance::judge_relevance;
pub use search::{Rest, changes, judge_rest};
