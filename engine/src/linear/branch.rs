//! Branch and bound in integers, for weights so large that a solver's own could miss a difference of 1.
//!
//! The relaxations only steer. A branch is closed by a bound that [`Program::bound`] works out exactly, and a
//! solution counts once it has been checked exactly.

use gridproof_models::generic::LinearModel;
use microlp::Solution;

use super::program::{Halt, Program, Wanted, finish, rounded};

/// The best values, given the solved relaxation of the model's `program`. `found` hears of each improvement.
///
/// Exponential in the columns at worst. It goes depth first with one relaxation in memory, and does not recurse.
pub(super) fn optimum(
    model: &LinearModel,
    program: &Program,
    mut relaxed: Solution,
    is_wanted: Wanted,
    found: &mut dyn FnMut(Vec<bool>),
) -> Result<Option<Vec<bool>>, Halt> {
    let columns: Vec<microlp::Variable> = relaxed.iter().map(|(column, _)| column).collect();
    let (mut best, mut fixed) = (None::<(i64, Vec<bool>)>, vec![None; columns.len()]);
    // The columns that are fixed, each with the value that it has yet to try.
    let mut trail: Vec<(usize, Option<bool>)> = Vec::new();
    let mut is_feasible = true;
    while is_wanted() {
        let mut branch = None;
        if is_feasible {
            let values: Vec<bool> =
                rounded(&relaxed).iter().zip(&fixed).map(|(&value, fixed)| fixed.unwrap_or(value)).collect();
            let gain = model.gain(&values);
            if best.as_ref().is_none_or(|best| gain > best.0) && model.constraints.iter().all(|row| row.holds(&values))
            {
                found(values.clone());
                best = Some((gain, values.clone()));
            }
            let bound = relaxed.duals().and_then(|duals| program.bound(duals, &fixed));
            if bound.zip(best.as_ref()).is_none_or(|(bound, best)| bound > best.0) {
                let doubt = |column: usize| -(relaxed.var_value(columns[column]) - 0.5).abs();
                let free = (0..columns.len()).filter(|&column| fixed[column].is_none());
                branch = free.max_by(|&a, &b| doubt(a).total_cmp(&doubt(b))).map(|column| (column, values[column]));
                trail.extend(branch.map(|(column, value)| (column, Some(!value))));
            }
        }
        while branch.is_none() {
            let Some((column, untried)) = trail.pop() else { return Ok(best.map(|best| best.1)) };
            fixed[column] = None;
            let freed = finish(relaxed.unfix_var(columns[column]).map(|freed| freed.0), is_wanted, &mut |_| {})?;
            relaxed = freed.ok_or_else(|| Halt::Failed("a relaxation lost its solution".into()))?;
            branch = untried.map(|value| (column, value));
            trail.extend(untried.map(|_| (column, None)));
        }
        let (column, value) = branch.expect("the loop above ends with a branch");
        fixed[column] = Some(value);
        let narrowed = finish(relaxed.clone().fix_var(columns[column], f64::from(value)), is_wanted, &mut |_| {})?;
        is_feasible = narrowed.is_some();
        relaxed = narrowed.unwrap_or(relaxed);
    }
    Err(Halt::Stopped)
}
