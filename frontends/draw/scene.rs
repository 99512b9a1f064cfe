//! Which solutions a picture shows, and what stands out in each.

use gridproof_engine::Rival;
use gridproof_models::board::Board;
use gridproof_models::cell_set::CellSet;
use gridproof_models::clock::Clock;
use gridproof_models::error::{counted, printable};
use gridproof_models::expr::{Eval, Op, Viewpoint};
use gridproof_models::grid::{Cell, Offset, Size};
use gridproof_models::outcome::{Certificate, Placement, Run, Solution};
use gridproof_models::play::{Game, Replay};
use gridproof_models::rules::query::Tally;
use gridproof_models::rules::{Blast, Verb};

use super::compose::{Composer, Pieces};
use super::sheet::Sheet;
use crate::outcome::Outcome;
use crate::saved::left_out;

/// Why a cell stands out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Highlight {
    /// On the route with this place among the panels.
    Route(usize),
    /// It holds a piece, or its gain is collected.
    Won,
    /// Its piece is removed, or its gain is lost.
    Lost,
    /// The first blast is set off in it.
    Blast,
    /// Two solutions differ in it.
    Differs,
}

/// One solution, or the bare board.
#[derive(Default)]
pub(super) struct Panel {
    pub title: String,
    /// Sets of cells, each with its highlight and what that means. A later one hides an earlier.
    pub highlights: Vec<(Highlight, CellSet, String)>,
    pub route: Vec<Cell>,
    /// The cliques that prove the bound.
    pub cliques: Vec<Vec<Cell>>,
    pub placement: Option<(Placement, Pieces)>,
    /// The cells that the first blast reaches.
    pub reach: Option<CellSet>,
}

/// The title of a solution that the answer prints.
const PLAIN: &str = "the solution";

impl Panel {
    /// Whether it is just the board or its solution, with nothing to point out.
    pub fn is_plain(&self) -> bool {
        ["", PLAIN].contains(&self.title.as_str()) && self.highlights.is_empty() && self.cliques.is_empty()
    }
    pub fn highlight(&self, cell: Cell) -> Option<Highlight> {
        self.highlights.iter().rev().find(|highlight| highlight.1.contains(cell)).map(|highlight| highlight.0)
    }
}

/// A board, and the solutions to draw on it.
pub(crate) struct Scene<'a> {
    game: Game<'a>,
    pub(super) panels: Vec<Panel>,
    composer: Composer,
}

/// More solutions than this make no picture.
const MOST_PANELS: usize = 6;

impl<'a> Scene<'a> {
    /// The board as it was read.
    pub fn bare(board: &'a crate::Board) -> Self {
        Self::without_solution(Game::new(&board.rules, &board.board, Clock::grace()))
    }

    fn without_solution(game: Game<'a>) -> Self {
        Self { composer: Composer::new(&game), panels: vec![Panel::default()], game }
    }

    /// The solutions of an outcome, and a second solution if there is one.
    pub fn of(outcome: &'a Outcome, rival: Option<&Rival>) -> Self {
        let (mut scene, claim) = (Self::without_solution(outcome.game()), &outcome.report.claim);
        let mut panels = Vec::new();
        for finding in
            claim.replies.findings().iter().filter(|finding| rival.is_none_or(|rival| rival.ask == finding.ask))
        {
            let Some(solution) = finding.solution.as_ref().filter(|_| panels.len() < MOST_PANELS) else { continue };
            let query = scene.game.describe(finding.ask);
            let title = if query.starts_with("grid") || query.starts_with("list") {
                PLAIN.into()
            } else if scene.game.queries[finding.ask.query].tally.as_ref().is_some_and(|own| *own != Tally::Exact) {
                // Its reply is only as much of the count as the answer needs.
                query
            } else {
                format!("{query} = {}", finding.value)
            };
            if let Solution::Routes(routes) = solution {
                for (route, walker) in routes.iter().zip(1..).take(MOST_PANELS) {
                    panels.push(scene.panel(
                        format!("{title}, walker {walker}"),
                        &Solution::Route(route.clone()),
                        panels.len(),
                    ));
                }
                continue;
            }
            let mut panel = scene.panel(title, solution, panels.len());
            if let Some(Certificate::Cover(cover)) = &finding.certificate {
                panel.cliques = cover.cliques.iter().map(<[Cell]>::to_vec).collect();
            }
            panels.push(panel);
            panels.extend(rival.map(|rival| scene.second(solution, &rival.solution)));
        }
        if let Some(solution) = claim.answer.as_ref().err().and_then(|unfinished| unfinished.solution.as_ref()) {
            panels.push(scene.panel("the best so far, which is not proved best".into(), solution, panels.len()));
        }
        if !panels.is_empty() {
            scene.panels = panels;
        }
        scene
    }

    /// The same, with the cells marked in which other solutions differ.
    #[cfg(feature = "page")]
    pub fn doubting(mut self, cells: &[Cell]) -> Self {
        let cells = CellSet::of(self.board().size(), cells.iter().copied());
        let meaning = format!("{} not forced", cells.len());
        for panel in self.panels.iter_mut().filter(|_| !cells.is_empty()) {
            panel.title = "one of the solutions".into();
            panel.highlights = vec![(Highlight::Differs, cells.clone(), meaning.clone())];
        }
        self
    }

    pub(super) fn board(&self) -> &'a Board {
        self.game.board
    }

    /// The top-left cells of the board, at most `most` of them, as `panel` shows them.
    pub(super) fn sheet(&self, panel: &Panel, most: Size) -> Sheet {
        self.composer.sheet(&self.game, panel.placement.as_ref(), most)
    }

    fn panel(&self, title: String, solution: &Solution, index: usize) -> Panel {
        let (title, size) = (printable(&title), self.board().size());
        match (solution, &self.game.verb) {
            (Solution::Route(route), _) => {
                let ends = [route[0], route[route.len() - 1]].map(|cell| self.board().name(cell));
                let meaning = format!("{} to {} in {}", ends[0], ends[1], counted(route.len() - 1, "step"));
                Panel {
                    title,
                    highlights: vec![(Highlight::Route(index), CellSet::of(size, route.iter().copied()), meaning)],
                    route: route.clone(),
                    ..Panel::default()
                }
            }
            (Solution::Placement(placement), _) => Panel { title, ..self.placement(placement) },
            (Solution::Blasts(runs), Verb::Blast(blast)) => {
                Panel { title, ..self.blasts(blast, runs).unwrap_or_default() }
            }
            _ => Panel { title, ..Panel::default() },
        }
    }

    fn placement(&self, placement: &Placement) -> Panel {
        let placed = placement.placed().clone();
        let counted = |(highlight, cells, word): (_, CellSet, _)| {
            let meaning = format!("{} {word}", cells.len());
            (highlight, cells, meaning)
        };
        let (highlights, pieces) = match &self.game.rules.verb {
            Verb::Place(place) if place.shapes.is_some() => {
                let (size, origins) = (placed.size(), self.game.poses.origins(placement));
                let covered = CellSet::of(size, size.cells().filter(|cell| origins[cell.index()].is_some()));
                (vec![(Highlight::Won, covered, "covered")], Pieces::Added)
            }
            _ if self.composer.is_pencil => (Vec::new(), Pieces::Added),
            // Lines and borders speak for themselves.
            _ if placement.layers.len() > 1 && placed.is_empty() => (Vec::new(), Pieces::Added),
            // Where `on` picks out cells and only conflicts bind them, those cells are pieces to keep or remove.
            Verb::Place(place)
                if place.require.is_empty()
                    && placement.is_plain()
                    && !matches!(*place.pieces().on.op, Op::Int(_) | Op::Unary(..)) =>
            {
                let removed = left_out(&self.game, &placed);
                (vec![(Highlight::Won, placed, "kept"), (Highlight::Lost, removed, "left out")], Pieces::Chosen)
            }
            _ => {
                let is_clue = |&cell: &Cell| {
                    !placement.is_plain() && self.board().face(cell).value() == Some(placement.pick(cell))
                };
                let new = CellSet::of(placed.size(), placed.iter().filter(|cell| !is_clue(cell)));
                (vec![(Highlight::Won, new, "placed")], Pieces::Added)
            }
        };
        let highlights = highlights.into_iter().map(counted).collect();
        Panel { highlights, placement: Some((placement.clone(), pieces)), ..Panel::default() }
    }

    fn blasts(&self, blast: &Blast, runs: &[Run]) -> Option<Panel> {
        let (board, field) = (self.board(), self.game.field(blast).ok()?);
        let mut replay = Replay::new(&self.game, blast, &field);
        runs.iter().try_for_each(|&run| replay.run(run).map(drop)).ok()?;
        let gaining = field.gain.cells(board, &field.breaks, |gain| gain > 0);
        let (won, first) = (gaining.clone().and(replay.collected()), runs.first().map(|run| run.first));
        let mut highlights = vec![
            (Highlight::Lost, gaining.minus(&won), format!("{} lost", field.total - replay.score())),
            (Highlight::Won, won, format!("{} won", replay.score())),
        ];
        highlights.extend(first.map(|first| {
            (Highlight::Blast, CellSet::of(board.size(), [first]), format!("the first blast, at {}", board.name(first)))
        }));
        let eval = Eval::new(self.game.env());
        let reach = first
            .and_then(|first| eval.members(&blast.clears, &Viewpoint::at(first)).ok())
            .map(|cells| CellSet::of(board.size(), cells));
        Some(Panel { highlights, reach, ..Panel::default() })
    }

    fn second(&self, first: &Solution, second: &Solution) -> Panel {
        let mut panel = self.panel("a second solution, just as good".into(), second, 1);
        let differs = |&cell: &Cell| match (first, second) {
            (Solution::Placement(a), Solution::Placement(b)) => {
                let mut edges = a.layers.iter().zip(&b.layers).skip(1);
                a.pick(cell) != b.pick(cell)
                    || edges
                        .any(|(a, b)| Offset::SIDES.iter().any(|&side| a.beside(cell, side) != b.beside(cell, side)))
            }
            _ => false,
        };
        let size = self.board().size();
        let differences = match (first, second) {
            (Solution::Route(a), Solution::Route(b)) => {
                CellSet::of(size, b.iter().copied()).minus(&CellSet::of(size, a.iter().copied()))
            }
            _ => CellSet::of(size, size.cells().filter(differs)),
        };
        let names: Vec<String> = differences.iter().take(12).map(|cell| self.board().name(cell)).collect();
        let more = if differences.len() > names.len() { " …" } else { "" };
        panel.highlights.extend(
            (!names.is_empty())
                .then(|| (Highlight::Differs, differences, format!("differs at {}{more}", names.join(" ")))),
        );
        panel
    }
}
