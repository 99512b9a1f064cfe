//! Blasts, by the tree of a search.
//!
//! A state is the cells that are cleared, and the gain so far. A blast is *lossless* if it wastes nothing that could
//! still score. Making one never hurts: it scores all that it takes from later blasts, and only opens more. So some
//! best plan makes every lossless blast as soon as it can. Such a plan cannot beat the reply if no listed state does,
//! and each other blast from a listed state either loses too much for that, or leads to the cells of a listed state
//! with no more gain. Each blast clears more, so the induction ends.

use fixedbitset::FixedBitSet;
use rustc_hash::FxHashMap;

use super::ruling::{Referee, Ruling, ensure, flaw};
use crate::grid::Cell;
use crate::lists::Lists;
use crate::outcome::Value;
use crate::play::Field;
use crate::rules::Blast;

/// What a blast in each cell does. Only gain that could ever score is counted.
struct Effects<'a> {
    field: &'a Field,
    gains: Vec<i64>,
    rims: Lists<Cell>,
    wastes: Lists<Cell>,
    /// For each cell with a gain, the blasts that waste it.
    wasters: Lists<Cell>,
}

#[derive(Clone)]
struct State {
    cleared: FixedBitSet,
    gain: i64,
    /// The gain of the cells that are not cleared.
    left: i64,
}

impl Effects<'_> {
    /// What a blast would waste, if it can be set off.
    fn loss(&self, state: &State, cell: Cell) -> Option<i64> {
        let wasted = self.wastes[cell.index()].iter().filter(|other| !state.cleared[other.index()]);
        (self.field.from.contains(cell) || state.cleared[cell.index()])
            .then(|| wasted.map(|it| self.gains[it.index()]).sum())
    }

    /// The state after the `first` blast if there is one, and then all that are lossless. Before it, only `ready` were.
    fn after(&self, mut state: State, mut first: Option<Cell>, mut ready: Vec<Cell>) -> State {
        while let Some(cell) =
            first.take().or_else(|| std::iter::from_fn(|| ready.pop()).find(|&it| self.loss(&state, it) == Some(0)))
        {
            for (cells, scores) in [(&self.rims[cell.index()], true), (&self.wastes[cell.index()], false)] {
                for &other in cells.iter().filter(|other| !state.cleared.put(other.index())) {
                    state.left -= self.gains[other.index()];
                    state.gain += if scores { self.gains[other.index()] } else { 0 };
                    ready.extend(self.wasters[other.index()].iter().chain([&other]));
                }
            }
        }
        state
    }
}

impl Referee<'_> {
    pub(super) fn tree(self, blast: &Blast, field: &Field, tree: &[(u32, Cell)], value: &Value) -> Ruling {
        let (&Value::Int(best), size, clock) = (value, self.game.board.size(), &self.game.clock) else {
            return flaw("the reply is no number");
        };
        let effects = self.effects(blast, field)?;
        let untouched =
            State { cleared: FixedBitSet::with_capacity(size.area()), gain: 0, left: effects.gains.iter().sum() };
        let mut states = vec![effects.after(untouched, None, field.from.iter().collect())];
        for &(parent, cell) in tree {
            let Some(before) = states.get(parent as usize).filter(|state| effects.loss(state, cell).is_some()) else {
                return flaw("a blast of the tree cannot be set off");
            };
            states.push(effects.after(before.clone(), Some(cell), Vec::new()));
            clock.tick(size.area())?;
        }
        let mut gains = FxHashMap::<&FixedBitSet, i64>::default();
        for state in &states {
            ensure!(state.gain <= best, "a plan of the tree scores {}, which is more than {best}", state.gain);
            gains.entry(&state.cleared).and_modify(|gain| *gain = state.gain.max(*gain)).or_insert(state.gain);
        }
        for (state, cell) in states.iter().flat_map(|state| size.cells().map(move |cell| (state, cell))) {
            clock.tick(1 + effects.wastes[cell.index()].len())?;
            if effects.loss(state, cell).is_some_and(|loss| loss > 0 && state.gain + state.left - loss > best) {
                let next = effects.after(state.clone(), Some(cell), Vec::new());
                ensure!(
                    next.gain + next.left <= best || gains.get(&next.cleared).is_some_and(|&gain| gain >= next.gain),
                    "the tree leaves out a blast in {}",
                    self.game.board.name(cell)
                );
            }
        }
        Ok(())
    }

    fn effects<'f>(self, blast: &Blast, field: &'f Field) -> Ruling<Effects<'f>> {
        let (board, on_a_rim) = (self.game.board, self.on_a_rim(blast, field)?);
        let (cells, (mut rims, mut wastes)) = (board.size().cells(), <(Lists<Cell>, Lists<Cell>)>::default());
        for cell in cells.clone() {
            let is_site = field.from.contains(cell) || field.breaks.contains(cell);
            let (rim, wasted) = if is_site { self.game.footprint(blast, field, cell)? } else { Default::default() };
            rims.push(rim);
            wastes.push(wasted);
        }
        let gains = Vec::from_iter(
            cells.clone().map(|cell| if on_a_rim.contains(cell) { field.gain.get(board, cell) } else { 0 }),
        );
        let wasted = wastes.iter().zip(cells).flat_map(|(own, by)| own.iter().map(move |cell| (cell.index(), by)));
        let wasters = Lists::grouped(gains.len(), wasted.filter(|pair| gains[pair.0] > 0));
        Ok(Effects { field, gains, rims, wastes, wasters })
    }
}
