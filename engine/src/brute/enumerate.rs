//! Every solution of a tiny board.

use std::collections::{BTreeSet, HashMap};

use gridproof_models::cell_set::CellSet;
use gridproof_models::expr::syntax::{Piece, Syntax};
use gridproof_models::expr::{Cause, Fault};
use gridproof_models::grid::{Cell, Offset};
use gridproof_models::outcome::{Placement, Run, Solution};
use gridproof_models::rules::Verb;

use super::interpret::{Interpreter, Position, too_large};
use super::listing::{Landing, Listed, Listing};
use crate::context::Stop;

/// The most cells, in routes or placements, that a listing holds.
const MOST_CELLS: usize = 8_000_000;
/// The longest route, and the most cells of a board. Listing recurses this deep.
const LONGEST: usize = 200;

pub(super) fn all(interpreter: &Interpreter) -> Result<Listing, Stop> {
    let (mut listing, size) = (Listing::default(), interpreter.board.size());
    if size.area() > LONGEST {
        return Err(too_large());
    }
    match interpreter.rules.verb {
        Verb::Walk(_) => Walker::new(interpreter)?.follow(&mut Vec::new(), &Landing::default(), &mut listing)?,
        Verb::Place(_) => {
            for drawing in interpreter.drawings()? {
                let mut placement = Placement::of(CellSet::empty(size));
                placement.layers.extend(drawing);
                place(interpreter, 0, &mut placement, &mut listing)?;
            }
        }
        Verb::Blast(_) => blast(interpreter, &mut listing)?,
    }
    Ok(listing)
}

impl Listing {
    fn add(&mut self, solution: Solution, last: Landing, cells: usize) -> Result<(), Stop> {
        self.solutions.push(Listed { solution, last });
        self.cells += cells + 20;
        if self.cells > MOST_CELLS { Err(too_large()) } else { Ok(()) }
    }
}

impl Interpreter<'_> {
    fn holds(&self, key: &str, default: bool, position: &Position) -> Result<bool, Stop> {
        self.key(key).map_or(Ok(default), |test| self.truth(test, position))
    }

    /// The union of the shapes under a key.
    fn shapes(&self, key: &str, position: &Position) -> Result<BTreeSet<Cell>, Stop> {
        let mut shapes = self.rules.written.keys.get(key).into_iter().flatten();
        shapes.try_fold(BTreeSet::new(), |all, shape| Ok(&all | &self.cells(shape, position)?))
    }

    fn add(&self, a: i64, b: i64, cell: Cell) -> Result<i64, Stop> {
        a.checked_add(b).ok_or_else(|| {
            Fault::new(Cause::Overflow, self.key("gain").map(|gain| gain.span).unwrap_or_default(), Some(cell)).into()
        })
    }
}

/// Tries every piece, and none, in each cell from `index` on.
fn place(
    interpreter: &Interpreter,
    index: usize,
    placement: &mut Placement,
    listing: &mut Listing,
) -> Result<(), Stop> {
    let size = interpreter.board.size();
    interpreter.work(1)?;
    if index == size.area() {
        // A requirement with no value is an error only if no other fails.
        let mut defined = Ok(());
        for requirement in interpreter.rules.written.keys.get("require").into_iter().flatten() {
            for cell in size.cells() {
                match interpreter.truth(requirement, &Position { placement: Some(placement), ..Position::at(cell) }) {
                    Ok(false) => return Ok(()),
                    holds => defined = defined.and(holds.map(drop)),
                }
            }
        }
        defined?;
        return listing.add(Solution::Placement(placement.clone()), Landing::default(), size.area());
    }
    let cell = Cell::new(index);
    place(interpreter, index + 1, placement, listing)?;
    if interpreter.key("piece").is_some() {
        for pick in 1..=interpreter.poses()?.len() as i64 {
            if has_room(interpreter, placement, interpreter.footprint(cell, pick)?)? {
                placement.place(cell, pick);
                place(interpreter, index + 1, placement, listing)?;
                placement.lift(cell);
            }
        }
        return Ok(());
    }
    let has_pieces = placement.layers.len() == 1 || interpreter.key("picks").is_some();
    if !interpreter.holds("on", has_pieces, &Position::at(cell))? {
        return Ok(());
    }
    let pick = |end: usize| {
        interpreter
            .rules
            .written
            .keys
            .get("picks")
            .map_or(Ok(1), |picks| interpreter.number(&picks[end], &Position::default()))
    };
    let seen = interpreter.shapes("conflict", &Position::at(cell))?;
    let mut taken = Vec::new();
    for other in placement.placed().iter() {
        if seen.contains(&other) || interpreter.shapes("conflict", &Position::at(other))?.contains(&cell) {
            taken.push(placement.pick(other));
        }
    }
    for pick in (pick(0)?..=pick(1)?).filter(|pick| !taken.contains(pick)) {
        placement.place(cell, pick);
        place(interpreter, index + 1, placement, listing)?;
    }
    placement.lift(cell);
    Ok(())
}

/// Whether another piece may lie on `cells`, which must be on the board.
fn has_room(interpreter: &Interpreter, placement: &Placement, cells: Option<BTreeSet<Cell>>) -> Result<bool, Stop> {
    for &cell in cells.iter().flatten() {
        if !interpreter.holds("on", true, &Position::at(cell))? || interpreter.lying(Some(placement), cell)?.0 != 0 {
            return Ok(false);
        }
    }
    Ok(cells.is_some())
}

/// Lists, for each set of cells that blasts can clear, the best way to clear it.
fn blast(interpreter: &Interpreter, listing: &mut Listing) -> Result<(), Stop> {
    let mut sites = Vec::new();
    for cell in interpreter.board.size().cells() {
        let (position, mut reached) = (Position::at(cell), Vec::new());
        let wasted = interpreter.shapes("wastes", &position)?;
        for other in interpreter.shapes("clears", &position)? {
            if interpreter.holds("breaks", true, &Position::at(other))? {
                let gain =
                    interpreter.key("gain").map_or(Ok(0), |gain| interpreter.number(gain, &Position::at(other)))?;
                reached.push((other, if wasted.contains(&other) { 0 } else { gain }));
            }
        }
        sites.push((cell, interpreter.holds("from", false, &position)?, reached));
    }
    let mut best: HashMap<BTreeSet<Cell>, i64> = HashMap::new();
    let mut pending = vec![(BTreeSet::new(), 0, Vec::new())];
    while let Some((cleared, total, runs)) = pending.pop() {
        for (cell, _, reached) in sites.iter().filter(|(cell, is_start, _)| *is_start || cleared.contains(cell)) {
            interpreter.work(reached.len() + cleared.len())?;
            let (mut cleared, mut total) = (cleared.clone(), total);
            for &(other, gain) in reached {
                total = interpreter.add(total, if cleared.insert(other) { gain } else { 0 }, other)?;
            }
            if best.get(&cleared).is_none_or(|&best| best < total) {
                best.insert(cleared.clone(), total);
                pending.push((cleared, total, [&runs[..], &[Run::single(*cell)]].concat()));
            }
        }
        listing.add(Solution::Blasts(runs), Landing { total, ..Landing::default() }, cleared.len())?;
    }
    Ok(())
}

struct Walker<'a> {
    interpreter: &'a Interpreter<'a>,
    /// Whether anything reads the total, so that it must be worked out.
    keeps_total: bool,
    /// Whether a rule reads the total, and whether one reads the steps: then they tell two visits to a cell apart.
    reads: (bool, bool),
    /// Whether anything reads `visited`.
    keeps_visits: bool,
    /// How many walkers there may be, if the rules say.
    walkers: Option<(i64, i64)>,
}

impl<'a> Walker<'a> {
    fn new(interpreter: &'a Interpreter<'a>) -> Result<Self, Stop> {
        let written = &interpreter.rules.written;
        let rules = || written.keys.values().flatten().chain(written.state.values().flatten());
        let is_read = |name| rules().any(|rule| interpreter.mentions(rule, name));
        let is_asked = |name| {
            written.answer.iter().any(|piece| matches!(piece, Piece::Hole(hole) if interpreter.mentions(hole, name)))
        };
        let end = |end: &Syntax| interpreter.number(end, &Position::default());
        let walkers = written
            .keys
            .get("walkers")
            .map(|ends| Ok::<_, Stop>((end(&ends[0])?, end(&ends[ends.len() - 1])?)))
            .transpose()?;
        let reads_steps = is_read("steps")
            || ["moves", "end"]
                .iter()
                .any(|key| written.keys[*key].iter().any(|rule| interpreter.mentions(rule, "first")));
        let (keeps_total, keeps_visits) =
            (is_asked("total") || is_read("total"), is_asked("visited") || is_read("visited"));
        Ok(Self { interpreter, keeps_total, reads: (is_read("total"), reads_steps), keeps_visits, walkers })
    }

    /// Lists `routes`, which end in `last`, if they are enough; and every way that another walker follows them.
    fn follow(&self, routes: &mut Vec<Landing>, last: &Landing, listing: &mut Listing) -> Result<(), Stop> {
        let (interpreter, (least, most)) = (self.interpreter, self.walkers.unwrap_or((1, 1)));
        if (least..=most).contains(&last.walkers) {
            let cells = |route: &[Landing]| route.iter().map(|landing| landing.cell).collect();
            let solution = match self.walkers {
                None => Solution::Route(cells(routes)),
                Some(_) => Solution::Routes(routes.chunk_by(|a, b| a.walkers == b.walkers).map(cells).collect()),
            };
            listing.add(solution, last.clone(), routes.len())?;
        }
        for cell in interpreter.board.size().cells().filter(|_| last.walkers < most) {
            let mut first = Landing { cell, walkers: last.walkers + 1, first: true, ..last.clone() };
            let position = Position::standing(&first);
            if interpreter.holds("on", true, &position)? && interpreter.holds("start", false, &position)? {
                let state =
                    interpreter.rules.written.state.values().map(|[start, _]| interpreter.number(start, &position));
                first.state = state.collect::<Result<_, _>>()?;
                first.total = interpreter.add(first.total, self.gain(&Position::standing(&first))?, cell)?;
                self.extend(routes, first, listing)?;
            }
        }
        Ok(())
    }

    fn gain(&self, position: &Position) -> Result<i64, Stop> {
        self.interpreter
            .key("gain")
            .filter(|_| self.keeps_total)
            .map_or(Ok(0), |gain| self.interpreter.number(gain, position))
    }

    /// Lists every way that `route` ends or goes on, once it has made the landing `now`.
    fn extend(&self, route: &mut Vec<Landing>, mut now: Landing, listing: &mut Listing) -> Result<(), Stop> {
        let interpreter = self.interpreter;
        now.visited.extend(self.keeps_visits.then_some(now.cell));
        let repeats = |old: &&Landing| {
            (old.cell, old.walkers, &old.state, &old.visited) == (now.cell, now.walkers, &now.state, &now.visited)
                && !self.reads.1
                && (!self.reads.0 || old.total == now.total)
        };
        if let Some(old) = route.iter().find(repeats) {
            let gain = now.total.saturating_sub(old.total);
            listing.loops = Some(listing.loops.map_or((gain, gain), |(least, most)| (least.min(gain), most.max(gain))));
            return Ok(());
        }
        if route.len() >= LONGEST {
            return Err(too_large());
        }
        route.push(now.clone());
        let onward =
            interpreter.shapes("moves", &Position::standing(&now))?.into_iter().map(|cell| self.step(&now, cell));
        let onward = onward.filter_map(Result::transpose).collect::<Result<Vec<_>, _>>()?;
        if interpreter.holds("end", false, &Position { stuck: onward.is_empty(), ..Position::standing(&now) })? {
            self.follow(route, &now, listing)?;
        }
        onward.into_iter().try_for_each(|next| self.extend(route, next, listing))?;
        route.pop();
        Ok(())
    }

    /// The moment after a move to `cell`, unless that move is illegal.
    fn step(&self, now: &Landing, cell: Cell) -> Result<Option<Landing>, Stop> {
        let interpreter = self.interpreter;
        let during = Position {
            cell,
            before: Some(now),
            steps: now.steps + 1,
            moved: true,
            walled: self.is_walled(now.cell, cell),
            ..Position::standing(now)
        };
        if !interpreter.holds("on", true, &during)? || during.walled && !interpreter.holds("cross", false, &during)? {
            return Ok(None);
        }
        let state = interpreter.rules.written.state.values().map(|[_, next]| interpreter.number(next, &during));
        let next = state.collect::<Result<_, _>>().and_then(|state| {
            Ok(Landing {
                cell,
                state,
                total: interpreter.add(now.total, self.gain(&during)?, cell)?,
                steps: during.steps,
                first: false,
                ..now.clone()
            })
        });
        // An update without a value is no error if the move is illegal whatever that value is.
        let reads_update = |allow| {
            interpreter.mentions(allow, "total")
                || interpreter.rules.written.state.keys().any(|name| interpreter.mentions(allow, name))
        };
        if next.is_err()
            && !interpreter.key("allow").is_some_and(reads_update)
            && !interpreter.holds("allow", true, &during)?
        {
            return Ok(None);
        }
        let next = next?;
        Ok(interpreter.holds("allow", true, &Position { now: Some(&next), ..during })?.then_some(next))
    }

    fn is_walled(&self, from: Cell, to: Cell) -> bool {
        let (board, size) = (self.interpreter.board, self.interpreter.board.size());
        let meets_wall = |steps: &[Offset]| {
            let mut walk = steps
                .iter()
                .scan(from, |cell, &step| Some(board.closed(std::mem::replace(cell, size.step(*cell, step)?), step)));
            walk.any(|closed| closed)
        };
        let Offset { rows, cols } = size.offset(from, to);
        let (down, across) = (Offset::new(rows.signum(), 0), Offset::new(0, cols.signum()));
        match (rows.unsigned_abs() as usize, cols.unsigned_abs() as usize) {
            (0, length) => meets_wall(&vec![across; length]),
            (length, 0) => meets_wall(&vec![down; length]),
            (1, 1) => meets_wall(&[down, across]) && meets_wall(&[across, down]),
            _ => false,
        }
    }
}
