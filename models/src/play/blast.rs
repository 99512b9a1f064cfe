//! What blasts clear and score.

use super::game::Game;
use crate::cell_set::CellSet;
use crate::error::{Error, ErrorKind, Result};
use crate::expr::column::{Column, truths};
use crate::expr::{Eval, Members, Viewpoint, window};
use crate::grid::{Cell, Offset, Size};
use crate::outcome::Run;
use crate::rules::Blast;
use crate::stencil::{Stencil, Strip};

/// The cell-by-cell rules of blasts, evaluated at every cell.
#[derive(Debug)]
pub struct Field {
    /// Where a blast can be set off before anything is cleared.
    pub from: CellSet,
    /// The cells that a blast can clear.
    pub breaks: CellSet,
    /// What each cell scores: nothing, if it never breaks.
    pub gain: Column,
    /// The sum of all gains.
    pub total: i64,
}

impl Game<'_> {
    /// The field of `blast`, the verb of this game.
    pub fn field(&self, blast: &Blast) -> Result<Field> {
        let (board, all) = (self.board, CellSet::full(self.board.size()));
        let refuse = |message| Err(self.rules.error(ErrorKind::Evaluation, blast.gain.span, message));
        let from = truths(self.env(), &blast.from, &all).map_err(|fault| self.error(&fault))?;
        let breaks = truths(self.env(), &blast.breaks, &all).map_err(|fault| self.error(&fault))?;
        let gain = crate::expr::bind::Binder(self.env())
            .expr(&blast.breaks.clone().choose(blast.gain.clone(), crate::expr::Expr::int(0)));
        let gain = Column::of(self.env(), &gain, &all).map_err(|fault| self.error(&fault))?;
        if gain.range().0 < 0
            && let Some(cell) = gain.cells(board, &all, |gain| gain < 0).iter().next()
        {
            return refuse(format!(
                "the gain of {} is {}; a blast's gain is never negative",
                board.name(cell),
                gain.get(board, cell)
            ));
        }
        let Some(total) = i64::try_from(gain.sum(board, &all)).ok().filter(|&total| total <= i64::MAX / 2) else {
            return refuse("the gains add up to more than fits in 63 bits".into());
        };
        if let Some((clears, wastes)) = blast.stencils()
            && !wastes.minus(clears).is_empty()
        {
            return Err(self.wastes_too_much());
        }
        Ok(Field { from, breaks, gain, total })
    }

    fn wastes_too_much(&self) -> Error {
        let span = self.rules.written.keys.get("wastes").and_then(|shapes| shapes.first()).map(|syntax| syntax.span);
        self.rules.error(
            ErrorKind::Evaluation,
            span.unwrap_or_default(),
            "`wastes` reaches a cell that `clears` does not",
        )
    }

    /// The breakable cells that a blast at `cell` reaches: those on its rim, and those it wastes.
    pub fn footprint(&self, blast: &Blast, field: &Field, cell: Cell) -> Result<(Members, Members)> {
        let (eval, breaks) = (Eval::new(self.env()), &field.breaks);
        let members = |set| eval.members(set, &Viewpoint::at(cell)).map_err(|fault| self.error(&fault));
        let (mut rim, mut wasted) = (members(&blast.clears)?, members(&blast.wastes)?);
        let (reached, mut inner) = (rim.len(), wasted.iter().peekable());
        rim.retain(|cell| inner.next_if_eq(&&*cell).is_none());
        if rim.len() + wasted.len() != reached {
            return Err(self.wastes_too_much());
        }
        rim.retain(|cell| breaks.contains(*cell));
        wasted.retain(|cell| breaks.contains(*cell));
        Ok((rim, wasted))
    }

    /// The least gain that a first blast wastes, and where it is set off. `None` if no blast can be.
    pub fn opening(&self, blast: &Blast, field: &Field) -> Result<Option<(i64, Cell)>> {
        if let Some((_, wastes)) = blast.stencils() {
            return Ok(window::least(self.board, &field.gain, field.total, wastes, &field.from));
        }
        field.from.iter().try_fold(None, |least: Option<(i64, Cell)>, cell| {
            let loss = self.footprint(blast, field, cell)?.1.iter().map(|&cell| field.gain.get(self.board, cell)).sum();
            Ok(least.into_iter().chain([(loss, cell)]).min())
        })
    }
}

impl Blast {
    /// The offsets that a blast clears and wastes, if they are the same everywhere.
    pub fn stencils(&self) -> Option<(&Stencil, &Stencil)> {
        self.clears.stencil().zip(self.wastes.stencil())
    }
}

/// Blasts played one after another.
///
/// The result is that of playing each in full. But a blast next to the one before can only change the cells on its
/// leading edge, so only those are visited, and along a row a whole run is played as one range of cells for each.
#[derive(Debug)]
pub struct Replay<'a> {
    game: &'a Game<'a>,
    blast: &'a Blast,
    field: &'a Field,
    /// The cells that some blast has reached, and those that never break.
    spent: CellSet,
    collected: CellSet,
    /// For standing still and for each side step, the strips that a blast newly reaches, and whether they score.
    edges: Vec<(Offset, Vec<(Strip, bool)>)>,
}

impl<'a> Replay<'a> {
    /// The board before any blast.
    pub fn new(game: &'a Game, blast: &'a Blast, field: &'a Field) -> Self {
        let edge = |(clears, wastes): (&Stencil, &Stencil), step: Offset| {
            let new = if step == Offset::HERE { clears.clone() } else { clears.minus(&clears.moved(-step)) };
            let tagged = |part: Stencil, scores| part.strips().iter().map(|&strip| (strip, scores)).collect::<Vec<_>>();
            (step, [tagged(new.minus(wastes), true), tagged(new.and(wastes), false)].concat())
        };
        let steps = [Offset::HERE].into_iter().chain(Offset::SIDES);
        let edges = steps.filter_map(|step| Some(edge(blast.stencils()?, step))).collect();
        let collected = CellSet::empty(game.board.size());
        Self { game, blast, field, spent: field.breaks.clone().complement(), collected, edges }
    }

    fn may_blast(&self, cell: Cell) -> bool {
        self.field.from.contains(cell) || self.spent.contains(cell) && self.field.breaks.contains(cell)
    }

    /// Plays a run. Returns the first of its cells where no blast can be set off, if there is one.
    pub fn run(&mut self, run: Run) -> Result<Option<Cell>> {
        let size = self.game.board.size();
        let Some((step, length)) = run.stride(size) else { return Ok(Some(run.last)) };
        let (mut cell, mut came_by) = (run.first, Offset::HERE);
        for played in 0..=length {
            self.game.clock.tick(self.edges.first().map_or(1, |(_, strips)| strips.len()))?;
            if !self.may_blast(cell) {
                return Ok(Some(cell));
            }
            if played == 1 && self.along_row(size, cell, run.last, step) {
                break;
            }
            self.one(size, cell, came_by)?;
            (cell, came_by) = (size.step(cell, step).unwrap_or(cell), step);
        }
        Ok(None)
    }

    fn one(&mut self, size: Size, cell: Cell, came_by: Offset) -> Result<()> {
        let Some((_, strips)) = self.edges.iter().find(|(step, _)| *step == came_by) else {
            let (rim, wasted) = self.game.footprint(self.blast, self.field, cell)?;
            for cell in rim {
                if self.spent.insert(cell) {
                    self.collected.insert(cell);
                }
            }
            wasted.into_iter().for_each(|cell| _ = self.spent.insert(cell));
            return Ok(());
        };
        reach(strips.iter().copied(), size, cell, &mut self.spent, &mut self.collected);
        Ok(())
    }

    /// Plays the blasts from `next` to `last` at once, if each clears the way for the one after it and no two
    /// cells of the leading edge share a row.
    fn along_row(&mut self, size: Size, next: Cell, last: Cell, step: Offset) -> bool {
        let (Some((clears, _)), Some((_, edge))) =
            (self.blast.stencils(), self.edges.iter().find(|edge| edge.0 == step))
        else {
            return false;
        };
        let (left, right) = (next.min(last), next.max(last));
        let is_convex = clears.strips().is_sorted_by(|a, b| a.row < b.row);
        if step.rows != 0
            || !is_convex
            || !clears.contains(step)
            || self.field.breaks.absent(left.index()..right.index() + 1).next().is_some()
        {
            return false;
        }
        let length = (right.index() - left.index()) as i32;
        let swept = edge.iter().map(|&(strip, scores)| (Strip { last: strip.last + length, ..strip }, scores));
        reach(swept, size, left, &mut self.spent, &mut self.collected);
        true
    }

    /// The cells that were cleared on a rim.
    pub fn collected(&self) -> &CellSet {
        &self.collected
    }

    /// The cells that were cleared.
    pub fn cleared(&self) -> CellSet {
        self.spent.clone().and(&self.field.breaks)
    }

    /// The gain collected.
    pub fn score(&self) -> i64 {
        self.field.gain.sum(self.game.board, &self.collected) as i64
    }
}

fn reach(
    strips: impl Iterator<Item = (Strip, bool)>,
    size: Size,
    cell: Cell,
    spent: &mut CellSet,
    collected: &mut CellSet,
) {
    let position = size.position(cell);
    for (strip, scores) in strips {
        let cells = strip.cells(size, position);
        if scores {
            collected.insert_range_except(cells.clone(), spent);
        }
        spent.insert_range(cells);
    }
}
