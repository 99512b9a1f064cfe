//! A weighted sum in binary, held under a limit.
//!
//! Written by hand because RustSAT's allocates in proportion to the *value* of the limit: 16 GB for 10⁹.

use std::collections::VecDeque;

use gridproof_models::generic::Literal;

use super::cnf::Cnf;

/// Returns a literal that makes the sum of `terms` at most `limit`. The weights are positive, and their sum fits.
/// O(1) clauses for each 1 in the binary weights; does not recurse.
pub(super) fn at_most(terms: &[(i64, Literal)], limit: i64, cnf: &mut Cnf) -> Literal {
    let (mut digits, mut column) = (Vec::new(), VecDeque::new());
    for place in 0..i64::BITS - 1 {
        column.extend(terms.iter().filter(|term| term.0 >> place & 1 != 0).map(|term| term.1));
        let mut carries = VecDeque::new();
        while column.len() > 1 {
            let addends: Vec<Literal> = column.drain(..column.len().min(3)).collect();
            let (sum, carry) = add(&addends, cnf);
            column.push_back(sum);
            carries.push_back(carry);
        }
        digits.push(std::mem::replace(&mut column, carries).pop_front());
    }
    // The sum is past the limit if it has a 1 where the limit has a 0, and every 1 of the limit above that.
    let enforcer = cnf.variable();
    let mut above = vec![!enforcer];
    for (place, digit) in digits.into_iter().enumerate().rev() {
        match (digit, limit >> place & 1 != 0) {
            (Some(digit), true) => above.push(!digit),
            (Some(digit), false) => cnf.add(above.iter().copied().chain([!digit])),
            (None, true) => break,
            (None, false) => {}
        }
    }
    enforcer
}

/// The two digits of the sum of two or three bits, by a clause for each line of their truth tables.
fn add(addends: &[Literal], cnf: &mut Cnf) -> (Literal, Literal) {
    let (sum, carry) = (cnf.variable(), cnf.variable());
    let valued = |lit: Literal, bit: u32| if bit & 1 != 0 { lit } else { !lit };
    for line in 0..1u32 << addends.len() {
        for digit in [valued(sum, line.count_ones()), valued(carry, line.count_ones() >> 1)] {
            let another_line = addends.iter().enumerate().map(|(place, &addend)| !valued(addend, line >> place));
            cnf.add(another_line.chain([digit]));
        }
    }
    (sum, carry)
}
