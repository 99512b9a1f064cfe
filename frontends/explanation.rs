//! How a board was solved, and why so, in sentences.

use gridproof_engine::Options;
use gridproof_models::error::counted;
use gridproof_models::outcome::{Certificate, Finding};
use gridproof_models::play::Game;

use crate::outcome::Outcome;
use crate::puzzle::Board;

/// Topics, each with what is said of it.
pub(crate) type Lines = Vec<(&'static str, String)>;

/// The models that were passed over, the one that was used, the algorithms and the proofs.
pub(crate) fn of(outcome: &Outcome, options: &Options) -> Lines {
    [method(outcome), contradiction(outcome, options)].concat()
}

fn method(outcome: &Outcome) -> Lines {
    let (report, Board { rules, board, .. }) = (&outcome.report, &outcome.board);
    let mut lines: Lines = report.notes.remarks.iter().cloned().collect();
    lines.extend((!rules.written.has_verb).then(|| ("model", "none: the answer reads the board alone".into())));
    let sizes: Vec<String> = report.notes.sizes.iter().map(|(what, size)| format!("{size} {what}")).collect();
    lines.extend((!sizes.is_empty()).then(|| ("size", sizes.join(", "))));
    let proof = |finding: &Finding| match &finding.certificate {
        Some(Certificate::Cover(cover)) => {
            format!("a cover by {} of equal value", counted(cover.cliques.len(), "clique"))
        }
        Some(Certificate::FirstLoss { .. }) => {
            "the plan meets the bound: all gain, less the least that a first blast wastes".into()
        }
        Some(Certificate::Prices(_)) => "prices on the rules, at which no placement can gain more".into(),
        Some(Certificate::Table(_)) => "the table of the frontier's states, closed under every choice".into(),
        Some(Certificate::Search(search)) => {
            let steps = search.refutations.iter().map(|refutation| refutation.steps.len()).sum();
            format!("the rules refute any placement that the search missed, in {}", counted(steps, "step"))
        }
        Some(Certificate::Tree(tree)) => {
            format!("the search's tree, of {}, with a bound at each leaf", counted(tree.len() + 1, "state"))
        }
        Some(Certificate::Potentials(_)) => "potentials at which no flow can gain more".into(),
        Some(Certificate::Fronts(_)) => "states of which one is as good as any that a route reaches".into(),
        Some(Certificate::Labels(_)) if rules.queries[finding.ask.query].tally.is_some() => {
            "the states, and a recount".into()
        }
        Some(_) => "labels that no move improves".into(),
        None => "none, so it is the solver's word".into(),
    };
    let findings = report.claim.replies.findings().iter().take(8);
    lines.extend(findings.map(|finding| {
        ("query", format!("{}: {}; proof: {}", rules.describe(board, finding.ask), finding.value, proof(finding)))
    }));
    lines.extend(outcome.answer().map(|answer| ("answer", answer.to_owned())));
    lines.push((
        "status",
        outcome.shortfall().map_or(report.status.to_string(), |shortfall| format!("bounded: {shortfall}")),
    ));
    lines
}

/// For a placement with no solution, the requirements that contradict each other.
fn contradiction(outcome: &Outcome, options: &Options) -> Lines {
    let game = Game::new(&outcome.board.rules, &outcome.board.board, outcome.report.clock.clone());
    let findings = outcome.report.claim.replies.findings();
    let is_unsolvable = outcome.answer().is_some() && findings.iter().all(|finding| finding.solution.is_none());
    if !is_unsolvable || !game.rules.written.has_verb {
        return Vec::new();
    }
    let remark = match gridproof_engine::contradiction(&game, options) {
        Ok(Some(rules)) => format!("these cannot all hold:\n{}", rules.join("\n")).trim_end().to_owned(),
        Ok(None) => return Vec::new(),
        Err(error) => format!("none was isolated: {}", error.message()),
    };
    vec![("contradiction", remark)]
}
