//! A weighted sum in binary, held under a limit.
//!
//! Written by hand because RustSAT's adder allocates in proportion to the *value* of the limit: 16 GB for 10⁹.

use std::collections::VecDeque;

use rustsat::instances::{Cnf, ManageVars};
use rustsat::types::Lit;

/// Returns a literal that makes the sum of `terms` at most `limit`. The weights are positive, and their sum fits.
/// O(1) clauses for each 1 in the binary weights; does not recurse.
pub(super) fn at_most(terms: &[(Lit, i64)], limit: i64, clauses: &mut Cnf, fresh: &mut impl ManageVars) -> Lit {
    let (mut digits, mut column) = (Vec::new(), VecDeque::new());
    for place in 0..i64::BITS - 1 {
        column.extend(terms.iter().filter(|term| term.1 >> place & 1 != 0).map(|term| term.0));
        let mut carries = VecDeque::new();
        while column.len() > 1 {
            let addends: Vec<Lit> = column.drain(..column.len().min(3)).collect();
            let (sum, carry) = add(&addends, clauses, fresh);
            column.push_back(sum);
            carries.push_back(carry);
        }
        digits.push(std::mem::replace(&mut column, carries).pop_front());
    }
    // The sum is past the limit if it has a 1 where the limit has a 0, and every 1 of the limit above that.
    let enforcer = fresh.new_lit();
    let mut above = vec![!enforcer];
    for (place, digit) in digits.into_iter().enumerate().rev() {
        match (digit, limit >> place & 1 != 0) {
            (Some(digit), true) => above.push(!digit),
            (Some(digit), false) => clauses.add_clause(above.iter().copied().chain([!digit]).collect()),
            (None, true) => break,
            (None, false) => {}
        }
    }
    enforcer
}

/// The two digits of the sum of two or three bits, by a clause for each line of their truth tables.
fn add(addends: &[Lit], clauses: &mut Cnf, fresh: &mut impl ManageVars) -> (Lit, Lit) {
    let (sum, carry) = (fresh.new_lit(), fresh.new_lit());
    let valued = |lit: Lit, bit: u32| if bit & 1 != 0 { lit } else { !lit };
    for line in 0..1u32 << addends.len() {
        for digit in [valued(sum, line.count_ones()), valued(carry, line.count_ones() >> 1)] {
            let another_line = addends.iter().enumerate().map(|(place, &addend)| !valued(addend, line >> place));
            clauses.add_clause(another_line.chain([digit]).collect());
        }
    }
    (sum, carry)
}

#[cfg(test)]
mod tests {
    use batsat::{BasicSolver, SolverInterface, lbool};
    use rand::RngExt;
    use rustsat::instances::BasicVarManager;

    use super::*;
    use crate::testing::{assignments, seeded};

    #[test]
    fn the_enforcer_can_hold_just_where_the_sum_is_within_the_limit() {
        for (seed, mut rng) in seeded(60) {
            let (mut clauses, mut fresh, mut solver) = (Cnf::new(), BasicVarManager::default(), BasicSolver::default());
            let terms: Vec<(Lit, i64)> = (0..5).map(|_| (fresh.new_lit(), rng.random_range(1..20))).collect();
            let limit = rng.random_range(0..60);
            let enforcer = at_most(&terms, limit, &mut clauses, &mut fresh);
            let variables: Vec<_> = (0..fresh.n_used()).map(|_| solver.new_var_default()).collect();
            let own = |lit: Lit| batsat::Lit::new(variables[lit.vidx()], lit.is_pos());
            clauses
                .into_iter()
                .for_each(|clause| _ = solver.add_clause_reuse(&mut clause.into_iter().map(own).collect()));
            for values in assignments(5) {
                let given = terms.iter().zip(&values).map(|(term, &value)| if value { term.0 } else { !term.0 });
                let assumed: Vec<_> = given.chain([enforcer]).map(own).collect();
                let sum: i64 = terms.iter().zip(&values).map(|(term, &value)| term.1 * i64::from(value)).sum();
                assert_eq!(solver.solve_limited(&assumed) == lbool::TRUE, sum <= limit, "seed {seed}");
            }
        }
    }
}
