//! The checker: from syntax to typed expressions, with every name resolved and every `let` written out.

mod ambiguity;
mod calls;
mod checker;
mod derived;
mod drawing;
mod entries;
mod operators;
mod parts;
mod printing;
mod queries;
mod scope;
mod solutions;
mod texts;
mod verbs;

pub(super) use checker::Checker;
