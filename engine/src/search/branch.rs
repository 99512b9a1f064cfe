//! Branch and bound in integers: for weights so large that a solver's own could miss a difference of 1, and for proofs.
//!
//! The relaxations only steer. A branch is closed by a bound that [`Rows::bound`] works out exactly, and a
//! solution counts once it has been checked exactly.

use gridproof_models::generic::LinearModel;
use microlp::Solution;

use super::simplex::{Halt, Wanted, finish, rounded};
use crate::encode::rows::Rows;

/// A node of the tree.
pub(crate) struct Branch<'a> {
    /// Its relaxation, unless that has no solution.
    pub relaxed: Option<&'a Solution>,
    pub fixed: &'a [Option<bool>],
    /// The columns that are fixed, in order, each with whether it has yet to try its other value.
    pub path: &'a [(usize, bool)],
}

/// Goes through the tree below a solved relaxation. Wherever `is_open` says so, it splits on the most fractional
/// column.
///
/// Exponential in the columns at worst. It goes depth first with one relaxation in memory, and does not recurse.
pub(crate) fn explore(
    mut relaxed: Solution,
    is_wanted: Wanted,
    is_open: &mut dyn FnMut(Branch) -> Result<bool, Halt>,
) -> Result<(), Halt> {
    let columns: Vec<microlp::Variable> = relaxed.iter().map(|(column, _)| column).collect();
    let (mut fixed, mut path, mut is_feasible) = (vec![None; columns.len()], Vec::new(), true);
    while is_wanted() {
        let mut branch = None;
        if is_open(Branch { relaxed: is_feasible.then_some(&relaxed), fixed: &fixed, path: &path })? && is_feasible {
            let value = |column: usize| relaxed.var_value(columns[column]);
            let free = (0..columns.len()).filter(|&column| fixed[column].is_none());
            branch = free
                .min_by(|&a, &b| (value(a) - 0.5).abs().total_cmp(&(value(b) - 0.5).abs()))
                .map(|it| (it, value(it) > 0.5));
            path.extend(branch.map(|(column, _)| (column, true)));
        }
        while branch.is_none() {
            let Some((column, has_other)) = path.pop() else { return Ok(()) };
            branch = fixed[column].take().filter(|_| has_other).map(|value| (column, !value));
            let freed = finish(relaxed.unfix_var(columns[column]).map(|freed| freed.0), is_wanted, &mut |_| {})?;
            relaxed = freed.ok_or_else(|| Halt::Failed("a relaxation lost its solution".into()))?;
            path.extend(branch.map(|_| (column, false)));
        }
        let (column, value) = branch.expect("the loop above ends with a branch");
        fixed[column] = Some(value);
        let narrowed = finish(relaxed.clone().fix_var(columns[column], f64::from(value)), is_wanted, &mut |_| {})?;
        is_feasible = narrowed.is_some();
        relaxed = narrowed.unwrap_or(relaxed);
    }
    Err(Halt::Stopped)
}

/// The best values, given the solved relaxation of the model's `program`. `found` hears of each improvement.
pub(super) fn optimum(
    model: &LinearModel,
    program: &Rows,
    relaxed: Solution,
    is_wanted: Wanted,
    found: &mut dyn FnMut(Vec<bool>),
) -> Result<Option<Vec<bool>>, Halt> {
    let mut best = None::<(i64, Vec<bool>)>;
    explore(relaxed, is_wanted, &mut |Branch { relaxed, fixed, .. }| {
        let Some(relaxed) = relaxed else { return Ok(false) };
        let values: Vec<bool> =
            rounded(relaxed).iter().zip(fixed).map(|(&value, fixed)| fixed.unwrap_or(value)).collect();
        let gain = model.gain(&values);
        if best.as_ref().is_none_or(|best| gain > best.0) && model.constraints.iter().all(|row| row.holds(&values)) {
            found(values.clone());
            best = Some((gain, values));
        }
        let bound = relaxed.duals().and_then(|duals| program.bound(duals, Rows::FINE, fixed));
        Ok(bound.zip(best.as_ref()).is_none_or(|(bound, best)| bound > best.0))
    })?;
    Ok(best.map(|best| best.1))
}
