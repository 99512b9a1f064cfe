//! `gridproof explain`.

use std::path::PathBuf;
use std::time::Duration;

use clap::Args;
use gridproof_engine::{Backend, Options};
use gridproof_models::board::Kind;
use gridproof_models::error::{Result, counted, printable};
use gridproof_models::id::ListId;
use gridproof_models::outcome::{Certificate, Finding};
use gridproof_models::play::Game;

use super::common::{self, BoardArgs, Exit, LimitArgs};
use crate::draw::Scene;
use crate::files;
use crate::outcome::Outcome;
use crate::puzzle::Board;

/// How long the search may take, unless the user says.
const PATIENCE: Duration = Duration::from_secs(10);

#[derive(Args)]
pub(super) struct Explain {
    /// The back end to explain
    #[arg(long, value_parser = common::backends(), default_value = "auto")]
    backend: Backend,
    /// Also draw the first board, as it was read, into a file; with -, print that picture alone
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
    #[command(flatten)]
    boards: BoardArgs,
    #[command(flatten)]
    limits: LimitArgs,
}

type Lines = Vec<(&'static str, String)>;

impl Explain {
    pub fn run(&self) -> Result<Exit> {
        let options = self.limits.options(Some(PATIENCE)).backend(self.backend);
        let boards = self.boards.load(&options)?;
        if let Some((path, board)) = self.svg.as_ref().zip(boards.first()) {
            files::write(path, Scene::bare(board).to_svg().as_bytes())?;
            if files::is_standard(path) {
                return Ok(Exit::Done);
            }
        }
        for (index, board) in boards.iter().enumerate() {
            // The board is drawn before it is solved: when solving fails, it is what shows why.
            let gap = if index > 0 { "\n" } else { "" };
            common::print_picture(&format!("{gap}{}\n{}\n", format(&contents(board)), Scene::bare(board).to_text()))?;
            let outcome = board.solve(&options)?;
            let text = format(&[method(&outcome), contradiction(&outcome, &options)].concat());
            files::print(|out| out.write_all(text.as_bytes()))?;
        }
        Ok(Exit::Done)
    }
}

fn format(lines: &Lines) -> String {
    let line = |(topic, text): &(&str, String)| {
        format!("{topic:13} {}\n", printable(text).replace('\n', &format!("\n{:14}", "")))
    };
    lines.iter().map(line).collect()
}

fn contents(Board { rules, board, .. }: &Board) -> Lines {
    let mut parts = vec![format!("{} ({})", board.size(), board.area()), counted(board.walls().count(), "wall")];
    let of_kind = |kind: Kind| match rules.layout.lists.iter().position(|list| list.is_edge() && list.kind == kind) {
        Some(list) => board.entries(ListId::new(list)).len(),
        None => board.size().cells().filter(|&cell| board.face(cell).is(kind)).count(),
    };
    parts.extend(rules.kinds.iter().zip(0..).map(|(name, kind)| format!("{} {name}", of_kind(Kind(kind)))));
    let value = |at: usize| board.param(at).map_or("none".into(), |value| value.to_string());
    parts.extend(rules.params.iter().enumerate().map(|(at, param)| format!("{} = {}", param.name, value(at))));
    let lines = [("puzzle", rules.about.clone()), ("board", parts.join(", "))];
    lines.into_iter().filter(|line| !line.1.is_empty()).collect()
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
