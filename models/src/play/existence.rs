//! Whether a board has a solution, as far as the findings for its answer tell.

use super::answer::Printer;
use super::game::Game;
use crate::board::Board;
use crate::clock::Clock;
use crate::outcome::{Finding, Replies, Value};
use crate::rules::Rules;
use crate::rules::query::{Pool, Stage};

/// What an answer shows of the solutions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Existence {
    /// It rests on one.
    Found,
    /// There is none at all; or none of those that it counts; or none where it needs one, so that it is `otherwise`.
    Absent,
    /// There may be any number. No query keeps one: each replies for every cell, or only asks whether any passes a test.
    Unasked,
}

impl Existence {
    /// What these `replies` show.
    pub fn of(rules: &Rules, board: &Board, replies: &Replies) -> Self {
        let counts_none = |finding: &Finding| {
            let query = &rules.queries[finding.ask.query];
            let is_of_all = query.pool == Pool::Solutions && !query.stages.iter().any(Stage::is_filter);
            is_of_all && finding.solution.is_none() && !matches!(finding.value, Value::ForEveryCell(_))
        };
        let is_otherwise = || {
            let answer = Printer::new(&Game::new(rules, board, Clock::default())).answer(replies);
            answer.is_ok_and(|answer| answer.is_otherwise)
        };
        let findings = replies.findings();
        if findings.iter().any(counts_none) || findings.iter().any(|it| it.value == Value::Nothing) && is_otherwise() {
            Self::Absent
        } else if findings.iter().any(|finding| finding.solution.is_some()) {
            Self::Found
        } else if !findings.is_empty()
            && findings.iter().all(|it| rules.queries[it.ask.query].counts_in_full() && it.value == Value::Int(0))
        {
            Self::Absent
        } else {
            Self::Unasked
        }
    }
}
