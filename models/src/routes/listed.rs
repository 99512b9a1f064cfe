//! The graph of a walk, written out: each state is played by the rules, and each move is kept.

use std::sync::Arc;

use super::index::StateIndex;
use crate::cell_set::CellSet;
use crate::error::{Error, Result};
use crate::grid::Cell;
use crate::id::Node;
use crate::lists::Lists;
use crate::outcome::States;
use crate::play::{Game, Stepper};

/// The states that routes reach, and the moves between them.
#[derive(Debug)]
pub(super) struct Listed {
    pub states: Arc<States>,
    /// The head of each move.
    pub moves: Lists<Node>,
    pub starts: Vec<Node>,
    pub ends: Vec<Node>,
    /// What each start, and then each move, brings to the gathered variables.
    pub brought: Vec<i64>,
}

impl Listed {
    /// Lists the `known` states in their order, and after them every other that a start or a move leads to.
    /// `room` is shown the states and the size of the moves so far, and may refuse to go on.
    pub fn explore(
        game: &Game,
        stepper: &Stepper,
        known: States,
        room: &dyn Fn(&States, usize) -> Result<()>,
    ) -> Result<Self> {
        let (width, fault) = (stepper.tracked.len(), |fault| game.error(&fault));
        let (mut index, mut states) = (StateIndex::new(game.board.size().area()), known);
        for (node, &cell) in states.cells.iter().enumerate() {
            game.clock.tick(4)?;
            if index.number(cell, &states.values[node * width..][..width], node as u32) != node as u32 {
                return Err(Error::input("a state is listed twice"));
            }
        }
        let mut enter = |states: &mut States, cell: Cell, vars: &[i64]| {
            let (values, next) = (stepper.pack(vars), states.cells.len() as u32);
            let node = index.number(cell, &values, next);
            if node == next {
                states.cells.push(cell);
                states.values.extend_from_slice(&values);
            }
            Node(node)
        };
        let (mut moves, mut starts, mut ends, mut brought) = (Lists::default(), Vec::new(), Vec::new(), Vec::new());
        // Walkers set out from a state of their own, where no route has begun.
        let alone = if stepper.walk.walkers.is_none() {
            stepper.starts().map_err(fault)?
        } else {
            starts.push(enter(&mut states, Cell::default(), &stepper.blank()));
            brought.extend(stepper.brought(&stepper.blank(), 0));
            CellSet::empty(game.board.size())
        };
        for cell in alone.iter() {
            game.clock.tick(16)?;
            let vars = stepper.open(cell).map_err(fault)?;
            starts.push(enter(&mut states, cell, &vars));
            brought.extend(stepper.brought(&vars, 0));
            room(&states, 0)?;
        }
        let mut heads = Vec::new();
        while let Some(&cell) = states.cells.get(moves.len()) {
            let vars = stepper.unpack(&states.values[moves.len() * width..]);
            let mut follow = |to, after: &[i64], steps| {
                heads.push(enter(&mut states, to, after));
                brought.extend(stepper.brought(after, steps));
            };
            let (mut is_stuck, mut may_stop) = (true, true);
            if stepper.walkers(&vars) != Some(0) {
                stepper
                    .moves(cell, &vars, |to, after| {
                        is_stuck = false;
                        follow(to, after, 1);
                    })
                    .map_err(fault)?;
                may_stop = stepper.may_end(cell, &vars, || Ok(is_stuck)).map_err(fault)?;
            }
            if may_stop && stepper.has_room(&vars) {
                for start in stepper.on.iter() {
                    game.clock.tick(4)?;
                    stepper.begin(&vars, start).map_err(fault)?.inspect(|after| follow(start, after, 0));
                }
            }
            ends.extend((may_stop && stepper.suffices(&vars)).then_some(Node::new(moves.len())));
            moves.push(heads.drain(..));
            room(&states, moves.items().len().max(brought.len() / 2))?;
        }
        Ok(Self { states: Arc::new(states), moves, starts, ends, brought })
    }
}
