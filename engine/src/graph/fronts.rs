//! The states of a walk that no other dominates, by Martins' algorithm: Dijkstra's, with a front of labels a cell.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use gridproof_models::grid::Cell;
use gridproof_models::outcome::States;
use gridproof_models::play::{Dominance, Stepper, Vars};
use rustc_hash::FxHashMap;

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
    values: Vars,
    parent: Option<u32>,
    is_live: bool,
}

struct Search<'a, P> {
    dominance: &'a Dominance<'a>,
    priority: P,
    candidates: Vec<Candidate>,
    /// For each cell and unordered values, the candidates that none dominates.
    fronts: FxHashMap<(Cell, Vars), Vec<u32>>,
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
    let (candidates, fronts, queue) = Default::default();
    let (mut search, mut done) = (Search { dominance, priority, candidates, fronts, queue }, Expansion::default());
    for start in dominance.starts(stepper)?.iter() {
        budget.tick(search.offer(start, stepper.pack(&stepper.open(start)?), None))?;
    }
    while let Some(Reverse((_, next))) = search.queue.pop() {
        let Candidate { cell, ref values, parent, is_live: true } = search.candidates[next as usize] else { continue };
        let (state, vars, mut work) = (done.parents.len(), stepper.unpack(values), 0);
        done.states.cells.push(cell);
        done.states.values.extend_from_slice(values);
        done.parents.push(parent);
        stepper.moves(cell, &vars, |to, after| work += search.offer(to, stepper.pack(after), Some(state as u32)))?;
        done.ends.extend(stepper.may_end(cell, &vars, || Ok(work == 0))?.then_some(state));
        budget.tick(work).and_then(|()| budget.hold(search.candidates.len()))?;
    }
    Ok(done)
}

impl<P: Fn(Cell, &[i64]) -> [i64; 3]> Search<'_, P> {
    /// Adds a candidate, unless one dominates it. Returns the work that took, which is never 0.
    fn offer(&mut self, cell: Cell, values: Vars, parent: Option<u32>) -> usize {
        let Self { dominance, candidates, .. } = self;
        let front = self.fronts.entry((cell, dominance.unordered(&values))).or_default();
        if !front.iter().rev().any(|&rival| dominance.holds(&candidates[rival as usize].values, &values)) {
            front.retain(|&rival| {
                let rival = &mut candidates[rival as usize];
                rival.is_live = !dominance.holds(&values, &rival.values);
                rival.is_live
            });
            front.push(candidates.len() as u32);
            self.queue.push(Reverse(((self.priority)(cell, &values), candidates.len() as u32)));
            candidates.push(Candidate { cell, values, parent, is_live: true });
        }
        4 + front.len()
    }
}
