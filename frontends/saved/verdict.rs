//! What the referee checked of a saved result, and what it did not, in words.

use std::fmt;

use gridproof_models::error::{Result, quoted};
use gridproof_models::outcome::{Ask, Claim, Finding, Status, Value};
use gridproof_models::play::Game;
use gridproof_models::rules::Verb;
use indexmap::{IndexMap, IndexSet};

use super::load::rejected;

/// The status that a result has earned, and how far each of its parts was checked.
#[derive(Debug)]
pub(crate) struct Verdict {
    pub status: Status,
    clauses: Vec<String>,
}

impl Verdict {
    /// The verdict on a claim that the referee has passed.
    pub(super) fn of(game: &Game, claim: &Claim, status: Status) -> Self {
        let mut queries: IndexMap<&str, IndexSet<String>> = IndexMap::new();
        for finding in claim.replies.findings() {
            let query = quoted(&game.describe(Ask::of(finding.ask.query)));
            queries.entry(checked(game, finding)).or_default().insert(query);
        }
        let is_plain = queries.len() == 1 && claim.answer.is_ok();
        let clause = |(checked, queries): (&str, IndexSet<String>)| match is_plain {
            true => checked.to_owned(),
            false => format!("for {}, {checked}", Vec::from_iter(queries).join(" and ")),
        };
        let mut clauses: Vec<String> = queries.into_iter().map(clause).collect();
        let is_proved = claim.replies.findings().iter().all(|finding| finding.certificate.is_some());
        let rest = match &claim.answer {
            Err(unfinished) if unfinished.solution.is_some() => {
                Some("there is no answer; the solution so far stands, and no bound or count is checked")
            }
            Err(_) => Some("there is no answer, and no bound is checked"),
            Ok(_) if clauses.is_empty() => Some("the answer asks about no solution, and was worked out anew"),
            Ok(_) if is_proved && status < Status::Certified => {
                Some("that the answer needs an empty query is not checked")
            }
            Ok(_) => None,
        };
        clauses.extend(rest.map(String::from));
        Self { status, clauses }
    }

    /// The verdict on a result that has nothing to check.
    pub(super) fn bounded() -> Self {
        Self { status: Status::Bounded, clauses: vec!["a limit was reached, and nothing is checked".into()] }
    }

    pub(super) fn say(&mut self, clause: &str) {
        self.clauses.push(clause.into());
    }

    /// Rejects a result that claims more than it has earned.
    pub(super) fn meets(&self, claimed: Status) -> Result<()> {
        let short = || rejected(format!("it says {claimed}, and its evidence makes it only {}", self.status));
        (self.status >= claimed).then_some(()).ok_or_else(short)
    }
}

fn checked(game: &Game, finding: &Finding) -> &'static str {
    let counts = game.queries[finding.ask.query].tally.is_some();
    match (finding.certificate.is_some(), counts, finding.solution.is_some()) {
        (true, true, _) if matches!(game.verb, Verb::Place(_)) => "the placements were counted anew",
        (true, true, _) => "the routes were counted anew",
        (true, ..) if matches!(finding.value, Value::ForEveryCell(_)) => "the proof of each cell's best stands",
        (true, false, true) => "the solution stands, and so does the proof that none is better",
        (true, false, false) => "the proof that there is no solution stands",
        (false, true, true) => "one solution stands, but the count is not checked",
        (false, true, false) => "the count is not checked",
        (false, false, true) => "the solution stands; that none is better is not proved",
        (false, false, false) => "no solution is given, and that there is none is not checked",
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.status, self.clauses.join("; "))
    }
}
