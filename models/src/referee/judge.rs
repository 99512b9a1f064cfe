//! A claim stands if each finding does, and its text is the one that the findings give. A finding stands if its
//! solution is legal and has its value; it is certified if its certificate also passes the check for its kind.

use super::ruling::{Objection, Referee, Ruling, ensure, flaw};
use crate::error::{Result, quoted};
use crate::outcome::{Ask, Certificate, Claim, Finding, Replies, Solution, Status, Unfinished, Value};
use crate::play::{Field, Game, Printer, StepGraph};
use crate::routes::StateGraph;
use crate::rules::query::Tally;
use crate::rules::{Blast, Verb, Walk};

/// Checks a claim, and returns the status that it has earned.
///
/// Takes time near-linear in the board and the evidence, but checks a clique pair by pair if it is no line, group or
/// crowded sum. If the game's clock runs out, the error is of the kind [`Limit`](crate::error::ErrorKind::Limit).
pub fn judge(game: &Game, claim: &Claim) -> Result<Status> {
    let (referee, status) = (Referee { game, replies: &claim.replies }, judge_findings(game, &claim.replies)?);
    match &claim.answer {
        Ok(claimed) => referee.ruling(None, || {
            let answer = Printer::new(game).answer(&claim.replies)?;
            ensure!(
                answer.text == *claimed,
                "the findings give the answer {}, not {}",
                quoted(&answer.text),
                quoted(claimed)
            );
            Ok(if answer.is_complete { status } else { Status::Solved })
        }),
        Err(unfinished) => referee.ruling(unfinished.ask, || referee.unfinished(unfinished)).map(|()| Status::Bounded),
    }
}

/// Checks the findings alone, and returns the weakest status among them.
pub fn judge_findings(game: &Game, replies: &Replies) -> Result<Status> {
    let (referee, mut built, mut status) = (Referee { game, replies }, Built::default(), Status::Certified);
    for finding in replies.findings() {
        referee.ruling(Some(finding.ask), || referee.finding(finding, &mut built))?;
        status = status.min(if finding.certificate.is_some() { Status::Certified } else { Status::Solved });
    }
    Ok(status)
}

/// Checks one finding, which may read the `replies`.
pub fn judge_finding(game: &Game, replies: &Replies, finding: &Finding) -> Result<()> {
    let referee = Referee { game, replies };
    referee.ruling(Some(finding.ask), || referee.finding(finding, &mut Built::default()))
}

/// Checks that `solution` is legal and is one of those that `finding` ends with, like the finding's own.
pub fn judge_rival(game: &Game, replies: &Replies, finding: &Finding, solution: &Solution) -> Result<()> {
    let referee = Referee { game, replies };
    referee.ruling(Some(finding.ask), || {
        let heeds_all = referee.query(finding.ask)?.counts_in_full();
        let differs = |own: &&Solution| match (&game.verb, own, solution) {
            (Verb::Place(place), Solution::Placement(own), Solution::Placement(other)) => place
                .decided
                .iter()
                .zip(own.layers.iter().zip(&other.layers))
                .any(|(layer, (a, b))| (layer.is_shown || heeds_all) && a != b),
            _ => *own != solution,
        };
        let own = finding.solution.as_ref().filter(differs);
        let Some(own) = own else { return flaw("the second solution is the first again") };
        referee.as_good(finding.ask, own, solution)
    })
}

/// What is wrong with `solution`, unless it is legal and as good as the solution of `finding`.
pub fn flaw_in(game: &Game, replies: &Replies, finding: &Finding, solution: &Solution) -> Result<Option<String>> {
    let referee = Referee { game, replies };
    referee.ruling(Some(finding.ask), || {
        let Some(own) = &finding.solution else { return flaw("there is no solution to compare it with") };
        match referee.as_good(finding.ask, own, solution) {
            Err(Objection::Flaw(flaw)) => Ok(Some(flaw)),
            ruling => ruling.map(|()| None),
        }
    })
}

/// Plays a solution by the rules, and returns its score at each stage of `ask` that optimises.
pub fn scores(game: &Game, replies: &Replies, ask: Ask, solution: &Solution) -> Result<Vec<i64>> {
    let referee = Referee { game, replies };
    referee.ruling(Some(ask), || referee.play(ask, solution, &mut Built::default()))
}

/// What the referee has built for one finding, and can use for the next.
#[derive(Default)]
struct Built<'a> {
    field: Option<Field>,
    step_graph: Option<StepGraph>,
    /// With an ask that it serves.
    graph: Option<(Ask, StateGraph<'a>)>,
}

impl Built<'_> {
    fn field(&mut self, game: &Game, blast: &Blast) -> Ruling<&Field> {
        let field = self.field.take().map_or_else(|| game.field(blast), Ok)?;
        Ok(self.field.insert(field))
    }
}

impl<'a> Referee<'a> {
    fn finding(self, finding: &Finding, built: &mut Built<'a>) -> Ruling {
        let (query, value) = (self.query(finding.ask)?, &finding.value);
        let scores = finding.solution.as_ref().map(|solution| self.play(finding.ask, solution, built));
        self.fits(finding)?;
        let scores = scores.transpose()?;
        match (&query.tally, value, &scores) {
            (_, Value::ForEveryCell(_), _) => {
                ensure!(finding.certificate.is_some(), "replies for every cell need a certificate")
            }
            (None, Value::Int(best), Some(scores)) => {
                ensure!(scores.last() == Some(best), "the solution scores {}, not {best}", scores.last().unwrap_or(&0));
            }
            (None, Value::Nothing, None) | (Some(_), Value::Int(0), None) => {}
            (Some(_), Value::Int(1..) | Value::Big(_), Some(_)) | (Some(Tally::Modulo(_)), Value::Int(0), Some(_)) => {}
            (.., Some(_)) => return flaw(format!("the reply is {value}, and yet a solution is given")),
            (.., None) => return flaw(format!("the reply is {value}, and no solution is given")),
        }
        match (&self.game.verb, &finding.certificate) {
            (_, None) => Ok(()),
            (Verb::Walk(walk), Some(Certificate::Labels(proof))) => {
                let graph = self.graph(walk, finding.ask, proof, &mut built.graph)?;
                self.state_labels(graph, finding, proof, scores.as_deref())
            }
            (Verb::Walk(walk), Some(Certificate::Fronts(proof))) => self.fronts(walk, finding, proof),
            (Verb::Walk(_), Some(Certificate::CellLabels(labels))) => {
                self.cell_labels(query, labels, value, &mut built.step_graph)
            }
            (Verb::Place(place), Some(Certificate::Cover(cover))) => self.cover(place, query, cover, value),
            (
                _,
                Some(
                    Certificate::Table(_)
                    | Certificate::Prices(_)
                    | Certificate::Potentials(_)
                    | Certificate::Search(_),
                ),
            ) if matches!(value, Value::ForEveryCell(_)) => {
                flaw("this certificate cannot prove replies for every cell")
            }
            (_, Some(Certificate::Table(table))) => self.table(finding, table, scores.as_deref()),
            (Verb::Place(place), Some(Certificate::Search(search))) => self.search(place, finding, search, scores),
            (Verb::Blast(blast), Some(Certificate::Tree(tree))) => {
                self.tree(blast, built.field(self.game, blast)?, tree, value)
            }
            (Verb::Place(place), Some(Certificate::Prices(prices))) => {
                self.found(finding).and_then(|()| self.prices(place, finding, prices, scores.as_deref()))
            }
            (Verb::Walk(walk), Some(Certificate::Potentials(potentials))) => {
                self.found(finding).and_then(|()| self.potentials(walk, finding, potentials, scores.as_deref()))
            }
            (Verb::Blast(blast), Some(Certificate::FirstLoss { rim_only, bound })) => {
                self.first_loss(blast, built.field(self.game, blast)?, *rim_only, *bound, value)
            }
            _ => flaw("the certificate is of the wrong kind for these rules"),
        }
    }

    /// Checks that `other` is legal, and scores as the `best` does at all that the rules ask for.
    fn as_good(self, ask: Ask, best: &Solution, other: &Solution) -> Ruling {
        let built = &mut Built::default();
        let (best, other) = (self.play(ask, best, built)?, self.play(ask, other, built)?);
        let demanded = self.query(ask)?.demands().iter().filter(|stage| !stage.is_filter()).count();
        match best.iter().zip(other).take(demanded).find(|(best, other)| *best != other) {
            Some((best, other)) => flaw(format!("the solution scores {other}, and the best is {best}")),
            None => Ok(()),
        }
    }

    /// Checks that a finding is one that a solution and a bound can prove: it counts no further than 1.
    fn found(self, finding: &Finding) -> Ruling {
        let counts = self.query(finding.ask)?.tally.is_some();
        ensure!(
            !counts || matches!(finding.value, Value::Int(0 | 1)),
            "a bound cannot prove a count of {}",
            finding.value
        );
        Ok(())
    }

    /// Checks that a finding names just the asking cells that its query reads.
    fn fits(self, Finding { ask, value, .. }: &Finding) -> Ruling {
        let query = self.query(*ask)?;
        let asker = match value {
            Value::ForEveryCell(_) => query.plan.for_every_cell && ask.at.is_none(),
            _ => query.is_local() == ask.at.is_some(),
        };
        let outer = ask.outer.iter().zip(1..).all(|(cell, level)| cell.is_some() == (query.askers >> level & 1 != 0));
        ensure!(asker && outer, "the finding and the query differ on whether a cell asks");
        Ok(())
    }

    fn unfinished(self, unfinished: &Unfinished) -> Ruling {
        let (Some(ask), Some(solution)) = (unfinished.ask, &unfinished.solution) else {
            ensure!(unfinished.best.unwrap_or(0) == 0, "a best so far is given, and no solution that has it");
            return Ok(());
        };
        let scores = self.play(ask, solution, &mut Built::default())?;
        let is_a_score = self.query(ask)?.tally.is_none() && unfinished.best.is_some();
        ensure!(!is_a_score || scores.last() == unfinished.best.as_ref(), "the best solution so far scores {scores:?}");
        Ok(())
    }

    /// Plays a solution by the rules, puts it through the query's filters, and returns its score at each other stage.
    fn play(self, ask: Ask, solution: &Solution, built: &mut Built) -> Ruling<Vec<i64>> {
        let query = self.query(ask)?;
        match (&self.game.verb, solution) {
            (Verb::Walk(walk @ Walk { walkers: None, .. }), Solution::Route(_))
            | (Verb::Walk(walk @ Walk { walkers: Some(_), .. }), Solution::Routes(_)) => {
                self.routes(walk, ask, solution.routes())
            }
            (Verb::Place(place), Solution::Placement(placement)) => self.placement(place, query, ask, placement),
            (Verb::Blast(blast), Solution::Blasts(runs)) => {
                Ok(vec![self.blasts(blast, built.field(self.game, blast)?, runs)?])
            }
            _ => flaw("the solution is of the wrong kind for these rules"),
        }
    }
}
