//! A walk as a graph of the states that routes can reach.

use std::sync::Arc;

use gridproof_models::grid::Cell;
use gridproof_models::limits;
use gridproof_models::lists::Lists;
use gridproof_models::play::{Gauge, Stepper};
use gridproof_models::rules::Walk;
use gridproof_models::rules::plan::Space;
use gridproof_models::states::{StateIndex, States};
use rustc_hash::FxHashSet;

use crate::context::{Context, Stop};
use crate::options::Spent;

const WHAT: &str = "moves in the graph of the walk";

/// The reachable states, and the moves between them. The starts are its first nodes.
#[derive(Debug)]
pub(crate) struct StateGraph {
    pub states: Arc<States>,
    pub starts: usize,
    /// The head of each move.
    pub moves: Lists<u32>,
    pub ends: Vec<u32>,
    /// What each start, and then each move, brings to the gathered variables.
    brought: Vec<i64>,
    gathered: usize,
}

impl StateGraph {
    pub fn explore(context: Context, walk: &Walk, space: &Space) -> Result<Self, Stop> {
        let (stepper, cells) = (Stepper::new(context.game, walk, space)?, context.game.board.size().area());
        if let Some(steps) = walk.moves.stencil() {
            limits::within(
                steps.pairs(context.game.board.size(), stepper.standing_room()),
                context.budget.most_edges(),
                WHAT,
            )?;
        }
        let mut index =
            Index { states: States::default(), width: space.tracked.len(), numbers: StateIndex::new(cells) };
        let (mut moves, mut ends, mut brought, mut heads) = (Lists::default(), Vec::new(), Vec::new(), Vec::new());
        for cell in stepper.starts()?.iter() {
            index.make_room(context, walk, space)?;
            let vars = stepper.open(cell)?;
            index.node(cell, &stepper.pack(&vars));
            brought.extend(Gauge::brought(space, &vars, 0));
        }
        let starts = index.states.cells.len();
        while let Some(&cell) = index.states.cells.get(moves.len()) {
            let node = moves.len();
            index.make_room(context, walk, space)?;
            limits::within(moves.items().len().max(brought.len() / 2), context.budget.most_edges(), WHAT)?;
            let vars = stepper.unpack(&index.states.values[node * index.width..]);
            stepper.moves(cell, &vars, |to, after| {
                heads.push(index.node(to, &stepper.pack(after)));
                brought.extend(Gauge::brought(space, after, 1));
            })?;
            ends.extend(stepper.may_end(cell, &vars, || Ok(heads.is_empty()))?.then_some(node as u32));
            moves.push(heads.drain(..));
        }
        Ok(Self { states: Arc::new(index.states), starts, moves, ends, brought, gathered: space.gathered.len() })
    }

    pub fn cell(&self, node: u32) -> Cell {
        self.states.cells[node as usize]
    }

    /// What starting at `node` brings.
    pub fn start_brings(&self, node: u32) -> &[i64] {
        &self.brought[node as usize * self.gathered..]
    }

    /// What the move at this place among all moves brings.
    pub fn move_brings(&self, place: u32) -> &[i64] {
        &self.brought[(self.starts + place as usize) * self.gathered..]
    }
}

/// Numbers the states as they turn up.
struct Index {
    states: States,
    width: usize,
    numbers: StateIndex,
}

impl Index {
    /// Holds the states to the limit. A state of many variables takes the memory of several, and counts as those.
    #[inline]
    fn make_room(&self, context: Context, walk: &Walk, space: &Space) -> Result<(), Spent> {
        const VARIABLES_A_STATE: usize = 4;
        context.budget.tick(16)?;
        // Without variables the states are the cells, and the board's own limit holds.
        let held = context.budget.hold(self.states.cells.len() * self.width.div_ceil(VARIABLES_A_STATE));
        held.map_err(|Spent(reason)| Spent(format!("{reason}{}", self.culprit(walk, space))))
    }
    /// The variable that takes most values, in words for a message.
    fn culprit(&self, walk: &Walk, space: &Space) -> String {
        const SAMPLE: usize = 1 << 18;
        let variety =
            |place| FxHashSet::from_iter(self.states.values.iter().skip(place).step_by(self.width).take(SAMPLE)).len();
        let varieties = space.tracked.iter().enumerate().map(|(place, &var)| (variety(place), &walk.vars[var].name));
        varieties
            .max()
            .map_or(String::new(), |(count, name)| format!(" (`{name}` is state, with {count} values or more)"))
    }

    #[inline]
    fn node(&mut self, cell: Cell, values: &[i64]) -> u32 {
        let next = self.states.cells.len() as u32;
        let node = self.numbers.number(cell, values, next);
        if node == next {
            self.states.cells.push(cell);
            self.states.values.extend_from_slice(values);
        }
        node
    }
}
