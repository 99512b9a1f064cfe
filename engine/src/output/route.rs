//! The search for a best route that is printed in a given way.
//!
//! An output need not tell where its route starts, which cell a line stands for, or where the next walker sets out.
//! So every reading is played, depth first; most outputs have just one.

use gridproof_models::grid::Cell;
use gridproof_models::outcome::{Finding, Solution};
use gridproof_models::play::{Stepper, Stride, Vars};
use gridproof_models::referee;
use gridproof_models::rules::Walk;
use rustc_hash::FxHashSet;

use crate::context::{Context, Stop};

/// The last cell of a reading.
struct Visit {
    before: Option<usize>,
    cell: Cell,
    /// Whether a walker starts here.
    starts: bool,
    vars: Vars,
    /// How many strides have been taken.
    taken: usize,
}

/// Why no route that takes each list of `strides` is as good as that of `finding`, unless one is.
pub(super) fn flaw(
    context: Context,
    walk: &Walk,
    finding: &Finding,
    strides: &[Vec<Stride>],
) -> Result<Option<String>, Stop> {
    let stepper = Stepper::literal(context.game, walk, finding.ask)?;
    // A list of cells tells more than moves do.
    let leading =
        strides.iter().find(|strides| matches!(strides.first(), Some(Stride::Onto(_)))).unwrap_or(&strides[0]);
    let mut search =
        Search { context, starts: stepper.on.iter().collect(), stepper, strides: leading, visits: Vec::new() };
    let judge = |routes: Vec<Vec<Cell>>| {
        let solution = if walk.walkers.is_some() { Solution::Routes(routes) } else { Solution::Route(routes.concat()) };
        referee::flaw_in(context.game, context.replies, finding, &solution)
    };
    let (mut todo, mut seen, mut furthest, mut flaw) = (vec![None], FxHashSet::default(), None, None);
    while let Some(last) = todo.pop() {
        context.budget.tick(16)?;
        context.budget.hold(search.visits.len())?;
        if search.taken(last) == leading.len() {
            let routes = search.routes(last);
            let is_one = strides.iter().all(|strides| takes(context, &routes, strides));
            let own = if is_one { judge(routes)? } else { Some("the output shows two different routes".into()) };
            let Some(own) = own else { return Ok(None) };
            flaw.get_or_insert(own);
        }
        furthest = if search.taken(last) > search.taken(furthest) { last } else { furthest };
        for visit in search.next(last)? {
            if seen.insert((visit.taken, visit.cell, visit.vars.clone())) {
                todo.push(Some(search.visits.len()));
                search.visits.push(visit);
            }
        }
    }
    if flaw.is_some() {
        return Ok(flaw);
    }
    // The referee words what is wrong with the stride that the furthest reading could not take.
    let (mut routes, from) = (search.routes(furthest), furthest.map(|last| search.visits[last].cell));
    match (search.cells(from, &leading[search.taken(furthest)]).first(), routes.last_mut(), from) {
        (Some(&cell), Some(route), _) if !matches!(leading[search.taken(furthest)], Stride::Anywhere) => {
            route.push(cell)
        }
        (Some(&cell), ..) => routes.push(vec![cell]),
        (None, _, Some(from)) => {
            return Ok(Some(format!("the route leaves the board from {}", context.game.board.name(from))));
        }
        (None, _, None) => {}
    }
    Ok(judge(routes)?.or_else(|| Some("no legal route is printed so".into())))
}

struct Search<'a> {
    context: Context<'a>,
    stepper: Stepper<'a>,
    /// The cells where a walker might start.
    starts: Vec<Cell>,
    strides: &'a [Stride],
    visits: Vec<Visit>,
}

impl Search<'_> {
    fn taken(&self, last: Option<usize>) -> usize {
        last.map_or(0, |last| self.visits[last].taken)
    }

    /// Where a stride may lead.
    fn cells(&self, from: Option<Cell>, stride: &Stride) -> Vec<Cell> {
        match stride {
            Stride::Anywhere => self.starts.clone(),
            Stride::By(step) => {
                from.and_then(|from| self.context.game.board.size().step(from, *step)).into_iter().collect()
            }
            Stride::Onto(cells) => cells.clone(),
        }
    }

    /// The legal ways to go on from a reading.
    fn next(&self, before: Option<usize>) -> Result<Vec<Visit>, Stop> {
        let (last, stepper, taken) = (before.map(|last| &self.visits[last]), &self.stepper, self.taken(before));
        let (stride, from, mut next) = (self.strides.get(taken), last.map(|last| last.cell), Vec::new());
        let mut offer = |cell, starts, taken, vars: Option<Vars>| {
            next.extend(vars.map(|vars| Visit { before, cell, starts, vars, taken }))
        };
        if let (Some(last), Some(stride @ (Stride::By(_) | Stride::Onto(_)))) = (last, stride) {
            for cell in self.cells(from, stride) {
                offer(cell, false, taken + 1, stepper.step(last.cell, &last.vars, cell)?);
            }
        }
        let may_start = match last {
            Some(last) => stepper.has_room(&last.vars) && stepper.ends(last.cell, &last.vars)?,
            None => true,
        };
        let is_between = stride.is_none_or(|stride| matches!(stride, Stride::Anywhere));
        // Among moves, a walker who makes none leaves no word.
        let may_be_silent =
            is_between && stepper.walk.walkers.is_some() && !matches!(self.strides.first(), Some(Stride::Onto(_)));
        let vars = last.map_or_else(|| stepper.blank(), |last| last.vars.clone());
        let told = stride.filter(|stride| !matches!(stride, Stride::By(_))).map(|stride| (stride, taken + 1));
        for (stride, taken) in
            told.into_iter().chain(may_be_silent.then_some((&Stride::Anywhere, taken))).filter(|_| may_start)
        {
            for cell in self.cells(from, stride) {
                offer(cell, true, taken, stepper.begin(&vars, cell)?);
            }
        }
        Ok(next)
    }

    /// The routes of a reading.
    fn routes(&self, last: Option<usize>) -> Vec<Vec<Cell>> {
        let mut visits: Vec<&Visit> =
            std::iter::successors(last, |&at| self.visits[at].before).map(|at| &self.visits[at]).collect();
        visits.reverse();
        visits.chunk_by(|_, next| !next.starts).map(|route| route.iter().map(|visit| visit.cell).collect()).collect()
    }
}

/// Whether these routes are printed as these strides.
fn takes(context: Context, routes: &[Vec<Cell>], strides: &[Stride]) -> bool {
    let (size, cells) = (context.game.board.size(), routes.concat());
    if let Some(Stride::Onto(_)) = strides.first() {
        let is_onto = |(cell, stride): (&Cell, &Stride)| matches!(stride, Stride::Onto(cells) if cells.contains(cell));
        return cells.len() == strides.len() && cells.iter().zip(strides).all(is_onto);
    }
    let moves = routes.iter().flat_map(|route| route.array_windows()).map(|&[from, to]| size.offset(from, to));
    moves.eq(strides.iter().filter_map(|stride| if let Stride::By(step) = stride { Some(*step) } else { None }))
}
