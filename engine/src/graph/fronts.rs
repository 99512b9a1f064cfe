//! The states of a walk that no other dominates, by Martins' algorithm: Dijkstra's, with a front of labels a cell.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use gridproof_models::grid::Cell;
use gridproof_models::outcome::States;
use gridproof_models::play::{Dominance, Stepper};
use gridproof_models::routes::StateIndex;

use crate::context::Stop;
use crate::options::Budget;

/// States that routes reach, among which one dominates any that a route reaches.
#[derive(Default)]
pub(crate) struct Expansion {
    pub states: States,
    /// For each state, the earlier one that a move leads to it from.
    pub parents: Vec<Option<u32>>,
    /// Those where a route may stop.
    pub ends: Vec<usize>,
}

/// A state that has been found, and may yet be dominated before its turn comes.
struct Candidate {
    cell: Cell,
    parent: Option<u32>,
    is_live: bool,
    /// The next in its front.
    next: Option<u32>,
}

struct Search<'a, P> {
    dominance: &'a Dominance<'a>,
    priority: P,
    candidates: Vec<Candidate>,
    /// Their values, one candidate after another.
    values: Vec<i64>,
    /// For each cell and unordered values, a front: the first of the candidates that none dominates.
    index: StateIndex,
    fronts: Vec<Option<u32>>,
    queue: BinaryHeap<Reverse<([i64; 3], u32)>>,
}

/// Expands states in the order of least `priority`. Any order is right; if no move lowers the priority, and a state
/// comes before those that it dominates, none is expanded in vain. A move costs the size of the front that it meets.
pub(crate) fn expand(
    dominance: &Dominance,
    stepper: &Stepper,
    priority: impl Fn(Cell, &[i64]) -> [i64; 3],
    budget: &Budget,
) -> Result<Expansion, Stop> {
    let (starts, width, (candidates, values, fronts, queue)) =
        (dominance.starts(stepper)?, dominance.order.len(), Default::default());
    let index = StateIndex::new(starts.size().area());
    let (mut search, mut done) =
        (Search { dominance, priority, candidates, values, index, fronts, queue }, Expansion::default());
    for start in starts.iter() {
        budget.tick(search.offer(start, &stepper.pack(&stepper.open(start)?), None))?;
    }
    while let Some(Reverse((_, next))) = search.queue.pop() {
        let Candidate { cell, parent, is_live: true, .. } = search.candidates[next as usize] else { continue };
        let values = &search.values[next as usize * width..][..width];
        let (state, vars, mut work) = (done.parents.len(), stepper.unpack(values), 0);
        done.states.cells.push(cell);
        done.states.values.extend_from_slice(values);
        done.parents.push(parent);
        stepper.moves(cell, &vars, |to, after| work += search.offer(to, &stepper.pack(after), Some(state as u32)))?;
        done.ends.extend(stepper.may_end(cell, &vars, || Ok(work == 0))?.then_some(state));
        budget.tick(work).and_then(|()| budget.hold(search.candidates.len()))?;
    }
    Ok(done)
}

impl<P: Fn(Cell, &[i64]) -> [i64; 3]> Search<'_, P> {
    /// Adds a candidate, unless one dominates it. Returns the work that took, which is never 0.
    fn offer(&mut self, cell: Cell, own: &[i64], parent: Option<u32>) -> usize {
        let Self { dominance, candidates, values, .. } = self;
        let front = self.index.number(cell, &dominance.unordered(own), self.fronts.len() as u32) as usize;
        self.fronts.resize(self.fronts.len().max(front + 1), None);
        let (mut next, mut before, mut work) = (self.fronts[front], None, 4);
        while let Some(rival) = next.map(|rival| rival as usize) {
            let theirs = &values[rival * own.len()..][..own.len()];
            // Then it has dominated none so far either, for in a front no state dominates another.
            if dominance.holds(theirs, own) {
                return work;
            }
            (next, work) = (candidates[rival].next, work + 1);
            candidates[rival].is_live = !dominance.holds(own, theirs);
            match before {
                _ if candidates[rival].is_live => before = Some(rival),
                Some(before) => candidates[before].next = next,
                None => self.fronts[front] = next,
            }
        }
        let new = candidates.len() as u32;
        candidates.push(Candidate { cell, parent, is_live: true, next: self.fronts[front].replace(new) });
        values.extend_from_slice(own);
        self.queue.push(Reverse(((self.priority)(cell, own), new)));
        work
    }
}
