//! What a picture shows, whatever it is drawn with.

use std::sync::Arc;

use gridproof_engine::Rival;
use gridproof_models::board::Board;
use gridproof_models::cell_set::CellSet;
use gridproof_models::clock::Clock;
use gridproof_models::error::{counted, printable};
use gridproof_models::expr::{Eval, Expr, Groups, Leaf, Op, Set, Shape, Viewpoint};
use gridproof_models::grid::{Cell, Offset};
use gridproof_models::layer::Site;
use gridproof_models::outcome::{Certificate, Placement, Run, Solution};
use gridproof_models::play::{Game, Replay};
use gridproof_models::rules::{Blast, Verb};

use crate::outcome::Outcome;
use crate::saved::left_out;

/// Why a cell stands out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Mark {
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
    /// Sets of cells, each with its mark and what that means. A later one hides an earlier.
    pub marks: Vec<(Mark, CellSet, String)>,
    pub route: Vec<Cell>,
    /// The cliques that prove the bound.
    pub cliques: Vec<Vec<Cell>>,
    /// The pieces, if they are shown in place of tokens.
    pub pieces: Option<Placement>,
    /// The cells that the first blast reaches.
    pub reach: Option<CellSet>,
}

impl Panel {
    pub fn mark(&self, cell: Cell) -> Option<Mark> {
        self.marks.iter().rev().find(|mark| mark.1.contains(cell)).map(|mark| mark.0)
    }
}

/// A board, and the solutions to draw on it.
pub(crate) struct Scene<'a> {
    game: Game<'a>,
    pub(super) panels: Vec<Panel>,
    /// The regions that the rules speak of, if they have any.
    regions: Option<Arc<Groups>>,
}

/// More solutions than this make no picture.
const MOST_PANELS: usize = 6;

impl<'a> Scene<'a> {
    /// The board as it was read.
    pub fn bare(board: &'a crate::Board) -> Self {
        Self::without_solution(Game::new(&board.rules, &board.board, Clock::grace()))
    }

    fn without_solution(game: Game<'a>) -> Self {
        Self { regions: regions(&game), panels: vec![Panel::default()], game }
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
                "the solution".into()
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

    pub(super) fn board(&self) -> &'a Board {
        self.game.board
    }

    fn panel(&self, title: String, solution: &Solution, index: usize) -> Panel {
        let (title, size) = (printable(&title), self.board().size());
        match (solution, &self.game.verb) {
            (Solution::Route(route), _) => {
                let ends = [route[0], route[route.len() - 1]].map(|cell| self.board().name(cell));
                let meaning = format!("{} to {} in {}", ends[0], ends[1], counted(route.len() - 1, "step"));
                Panel {
                    title,
                    marks: vec![(Mark::Route(index), CellSet::of(size, route.iter().copied()), meaning)],
                    route: route.clone(),
                    ..Panel::default()
                }
            }
            (Solution::Placement(placement), Verb::Place(place)) => {
                let placed = placement.placed().clone();
                // Where `on` picks out cells and only conflicts bind them, those cells are pieces to keep or remove.
                if place.require.is_empty()
                    && placement.is_plain()
                    && !matches!(*self.written_on().op, Op::Int(_) | Op::Unary(..))
                {
                    let removed = left_out(&self.game, &placed);
                    let marks = [(Mark::Won, placed, "kept"), (Mark::Lost, removed, "left out")];
                    return Panel {
                        title,
                        marks: marks
                            .map(|(mark, cells, word)| (mark, cells.clone(), format!("{} {word}", cells.len())))
                            .into(),
                        ..Panel::default()
                    };
                }
                let is_clue = |&cell: &Cell| {
                    !placement.is_plain() && self.board().face(cell).value() == Some(placement.pick(cell))
                };
                let new = CellSet::of(size, placed.iter().filter(|cell| !is_clue(cell)));
                let meaning = format!("{} placed", new.len());
                Panel {
                    title,
                    marks: vec![(Mark::Won, new, meaning)],
                    pieces: Some(placement.clone()),
                    ..Panel::default()
                }
            }
            (Solution::Blasts(runs), Verb::Blast(blast)) => {
                Panel { title, ..self.blasts(blast, runs).unwrap_or_default() }
            }
            _ => Panel { title, ..Panel::default() },
        }
    }

    fn written_on(&self) -> &Expr {
        match &self.game.rules.verb {
            Verb::Walk(walk) => &walk.on,
            Verb::Place(place) => &place.pieces().on,
            Verb::Blast(blast) => &blast.breaks,
        }
    }

    fn blasts(&self, blast: &Blast, runs: &[Run]) -> Option<Panel> {
        let (board, field) = (self.board(), self.game.field(blast).ok()?);
        let mut replay = Replay::new(&self.game, blast, &field);
        runs.iter().try_for_each(|&run| replay.run(run).map(drop)).ok()?;
        let gaining = field.gain.cells(board, &field.breaks, |gain| gain > 0);
        let (won, first) = (gaining.clone().and(replay.collected()), runs.first().map(|run| run.first));
        let mut marks = vec![
            (Mark::Lost, gaining.minus(&won), format!("{} lost", field.total - replay.score())),
            (Mark::Won, won, format!("{} won", replay.score())),
        ];
        marks.extend(first.map(|first| {
            (Mark::Blast, CellSet::of(board.size(), [first]), format!("the first blast, at {}", board.name(first)))
        }));
        let eval = Eval::new(self.game.env());
        let reach = first
            .and_then(|first| eval.members(&blast.clears, &Viewpoint::at(first)).ok())
            .map(|cells| CellSet::of(board.size(), cells));
        Some(Panel { marks, reach, ..Panel::default() })
    }

    fn second(&self, first: &Solution, second: &Solution) -> Panel {
        let mut panel = self.panel("a second solution, just as good".into(), second, 1);
        let differs = |&cell: &Cell| match (first, second) {
            (Solution::Placement(a), Solution::Placement(b)) => a.pick(cell) != b.pick(cell),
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
        panel.marks.extend(
            (!names.is_empty()).then(|| (Mark::Differs, differences, format!("differs at {}{more}", names.join(" ")))),
        );
        panel
    }

    /// What a cell of `panel` shows.
    pub(super) fn text(&self, panel: &Panel, cell: Cell) -> String {
        let face = self.board().face(cell);
        let token = printable(&self.game.rules.layout.token(face));
        match panel.pieces.as_ref().filter(|pieces| pieces.placed().contains(cell)) {
            Some(pieces) if !pieces.is_plain() => pieces.pick(cell).to_string(),
            Some(_) if face.value().is_none() || self.regions.is_some() => "●".into(),
            _ if token.is_empty() && self.is_solid(cell) => "#".into(),
            // A listed cell with no token shows the initial of its kind.
            _ if token.is_empty()
                && let Some(list) = self.game.rules.layout.lists.iter().find(|list| face.is(list.kind)) =>
            {
                self.game.rules.kinds[usize::from(list.kind.0)].chars().take(1).collect()
            }
            _ => token,
        }
    }

    /// Whether a cell is one that nothing can stand on, among cells that look no different otherwise.
    pub(super) fn is_solid(&self, cell: Cell) -> bool {
        let eval = Eval::new(self.game.env());
        let is_piece = matches!(&self.game.rules.verb, Verb::Place(place) if place.require.is_empty() && matches!(*place.pieces().on.op, Op::Leaf(Leaf::Is(..))));
        !is_piece && eval.holds(self.written_on(), &Viewpoint::at(cell)).is_ok_and(|on| !on)
    }

    /// The colour that a cell is filled with, if the rules give it a meaning.
    pub(super) fn fill(&self, cell: Cell) -> Option<u32> {
        let fill = self.game.rules.layout.fills.iter().find(|&&(_, kind)| self.board().face(cell).is(kind))?;
        Some(fill.0.unwrap_or(0xC0_C0C0))
    }

    /// Whether a list names the edge on one side of a cell.
    pub(super) fn is_listed(&self, cell: Cell, side: Offset) -> bool {
        let (board, mut lists) = (self.board(), self.game.rules.layout.lists.iter().filter(|list| list.is_edge()));
        Site::link(board.size(), cell, side)
            .is_some_and(|link| lists.any(|list| board.face_at(list.layer.id, link).is(list.kind)))
    }

    /// Whether a wall, the edge or the border of a region is on one side of a cell.
    pub(super) fn is_bounded(&self, cell: Cell, side: Offset) -> bool {
        let other = self.board().size().step(cell, side);
        self.board().closed(cell, side)
            || self
                .regions
                .as_ref()
                .zip(other)
                .is_some_and(|(regions, other)| regions.of[cell.index()] != regions.of[other.index()])
    }
}

/// The groups of a `same(…)` in a placement's rules, if each is a connected patch and they are not just the lines.
fn regions(game: &Game) -> Option<Arc<Groups>> {
    let (Verb::Place(place), size) = (&game.verb, game.board.size()) else { return None };
    let mut sets: Vec<&Set> = place.conflict.parts();
    for requirement in &place.require {
        requirement.visit(&mut |expr| {
            sets.extend(if let Op::Over(_, set, _) = &*expr.op { Some(set) } else { None });
            true
        });
    }
    let is_line = |cells: &[Cell]| size.offset(cells[0], cells[cells.len() - 1]).straight().is_some();
    let is_patch = |cells: &[Cell]| CellSet::of(size, cells.iter().copied()).components().len() == 1;
    sets.into_iter().find_map(|set| match &*set.shape {
        Shape::Group(groups)
            if groups.members.len() < 2000
                && !groups.members.iter().all(is_line)
                && groups.members.iter().all(is_patch) =>
        {
            Some(groups.clone())
        }
        _ => None,
    })
}
