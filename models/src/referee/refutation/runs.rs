//! `runs` on a partial line. Its automaton is in one state after each cell, so if no way through the line agrees with
//! what is assumed of the cells and the states, that cannot all hold.

use rustc_hash::FxHashMap;

use super::circuit::{Circuit, Form};
use super::terms::{FALSE, Reader, TRUE, Term};

impl Circuit<'_> {
    /// The place of a reader, unless its runs cannot fit.
    pub fn reader(&mut self, runs: impl Iterator<Item = i64>, cells: Vec<(Term, Term)>) -> Option<usize> {
        let mut pattern = vec![false];
        for run in runs.filter(|&run| run != 0) {
            let run =
                usize::try_from(run).ok().filter(|&run| run <= (cells.len() + 1).saturating_sub(pattern.len()))?;
            pattern.extend(std::iter::repeat_n(true, run).chain([false]));
        }
        Some(self.readers.insert_full(Reader { pattern, cells }).0)
    }

    /// The truth that a line has its runs: the state one past its last cell is 0 just if it does.
    pub fn has_runs(&mut self, reader: usize) -> Term {
        self.store(Form::State(reader, self.readers[reader].cells.len() as u32 + 1, 0))
    }

    /// Whether the partial board, on which `truths` are assumed, leaves no way through the line of the first state
    /// among them.
    pub fn break_a_line(&mut self, truths: &[Term]) -> bool {
        let (mut place, mut told) = (None, FxHashMap::<usize, Vec<_>>::default());
        for &truth in truths {
            if let Form::State(reader, read, state) = *self.form(truth)
                && *place.get_or_insert(reader) == reader
            {
                told.entry(read as usize).or_default().push((state as usize, truth.is_plain()));
            }
        }
        let Some(reader) = place.map(|place| self.readers[place].clone()) else { return false };
        let (mut states, last) = (vec![0], reader.pattern.len() - 1);
        for read in 0..=reader.cells.len() + 1 {
            if let Some(&(is_member, passes)) = reader.cells.get(read.wrapping_sub(1)) {
                let (is_member, passes, before) =
                    (self.reduce(is_member), self.reduce(passes), std::mem::take(&mut states));
                states.extend(before.iter().filter(|_| is_member != TRUE));
                for symbol in
                    [false, true].into_iter().filter(|&symbol| is_member != FALSE && passes != FALSE.is(symbol))
                {
                    states.extend(before.iter().map(|&state| reader.after(state, symbol)));
                }
                states.sort();
                states.dedup();
            } else if read > 0 {
                states.iter_mut().for_each(|state| *state = usize::from(*state != last && *state + 1 != last));
            }
            self.work += 4 * states.len();
            for &(state, holds) in told.get(&read).into_iter().flatten() {
                states.retain(|&own| (own == state) == holds);
            }
        }
        states.is_empty()
    }
}
