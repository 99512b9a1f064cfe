//! Pieces of several cells: each way to lay one, and what lies on a cell.

use std::collections::BTreeSet;

use gridproof_models::grid::Cell;
use gridproof_models::outcome::Placement;

use super::interpret::{Interpreter, Pose, Position, too_large};
use crate::context::Stop;

/// No piece may reach so far.
const REACH: i64 = 16;

impl Interpreter<'_> {
    /// What each pick lays.
    pub fn poses(&self) -> Result<&[Pose], Stop> {
        if let Some(poses) = self.poses.get() {
            return Ok(poses);
        }
        let (anywhere, mut poses) = (&Position::default(), Vec::new());
        let may = |key| self.key(key).map_or(Ok(false), |truth| self.truth(truth, anywhere));
        for (shape, piece) in self.rules.written.keys.get("piece").into_iter().flatten().zip(1..) {
            let written = self.offsets_within(REACH, shape, anywhere)?;
            if !written.contains(&(0, 0))
                || written.iter().any(|(r, c)| r.saturating_abs().max(c.saturating_abs()) >= REACH)
            {
                return Err(too_large());
            }
            let mut shapes = Vec::new();
            for way in 0..8 {
                let moved = |&(r, c): &(i64, i64)| {
                    let c = if way < 4 { c } else { -c };
                    [(r, c), (c, -r), (-r, -c), (-c, r)][way % 4]
                };
                let (top, left) = written.iter().map(moved).min().unwrap_or_default();
                let shape = BTreeSet::from_iter(written.iter().map(moved).map(|(r, c)| (r - top, c - left)));
                if (way % 4 == 0 || may("turns")?) && (way < 4 || may("flips")?) && !shapes.contains(&shape) {
                    poses.push((piece, if way == 0 { written.clone() } else { shape.clone() }));
                    shapes.push(shape);
                }
            }
        }
        Ok(self.poses.get_or_init(|| poses))
    }

    /// The cells that `pick` would lie on if laid from `origin`, unless one is off the board.
    pub fn footprint(&self, origin: Cell, pick: i64) -> Result<Option<BTreeSet<Cell>>, Stop> {
        Ok(self.poses()?[pick as usize - 1].1.iter().map(|&step| self.after(origin, step)).collect())
    }

    /// The number and the cells of the piece that lies on `cell`: 0 and none, if there is none.
    pub fn lying(&self, placement: Option<&Placement>, cell: Cell) -> Result<(i64, BTreeSet<Cell>), Stop> {
        let Some(placement) = placement else { return Ok(Default::default()) };
        for (origin, pick) in placement.placed().iter().map(|origin| (origin, placement.pick(origin))) {
            self.work(1)?;
            if let Some(cells) = self.footprint(origin, pick)?.filter(|cells| cells.contains(&cell)) {
                return Ok((self.poses()?[pick as usize - 1].0, cells));
            }
        }
        Ok(Default::default())
    }
}
