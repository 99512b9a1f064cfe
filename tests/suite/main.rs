//! End-to-end and property tests, in one binary so that they are linked once.

mod backends;
mod command;
mod compatibility;
mod experiment;
mod export;
mod files;
mod fuzz;
mod generate;
mod generic;
mod grammar;
mod judges;
mod language;
mod limits;
mod lists;
mod manual;
mod metamorphic;
mod pasting;
mod pictures;
mod printing;
mod random_rules;
mod reading;
mod referee;
mod setting;
mod stress;
mod support;
mod walks;
