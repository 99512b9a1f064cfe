//! A weighted sum in binary, held under a limit.
//!
//! Written by hand because RustSAT's allocates in proportion to the *value* of the limit: 16 GB for 10⁹.

use std::collections::VecDeque;

use gridproof_models::generic::Literal;

use super::cnf::Cnf;
use super::journal::Journal;
use crate::ground::formula::Formula;
use crate::ground::model::{Meaning, Origin};

/// Returns a literal that makes the sum of `terms` at most `limit`. The weights are positive, and their sum fits.
/// O(1) clauses for each 1 in the binary weights; does not recurse.
pub(super) fn at_most(terms: &[(i64, Literal)], limit: i64, cnf: &mut Cnf) -> Literal {
    let (mut digits, mut column, mut leans) = (Vec::new(), VecDeque::new(), Vec::new());
    for place in 0..i64::BITS - 1 {
        column.extend(terms.iter().filter(|term| term.0 >> place & 1 != 0).map(|term| term.1));
        let mut carries = VecDeque::new();
        while column.len() > 1 {
            let addends: Vec<Literal> = column.drain(..column.len().min(3)).collect();
            let (sum, carry) = add(&addends, cnf);
            leans.extend(
                cnf.journal.as_mut().map(|journal| (1 << place, gains_nothing(&addends, [sum, carry], journal))),
            );
            column.push_back(sum);
            carries.push_back(carry);
        }
        digits.push(std::mem::replace(&mut column, carries).pop_front());
    }
    // The sum is past the limit if it has a 1 where the limit has a 0, and every 1 of the limit above that.
    let enforcer = !cnf.variable(|journal| Meaning::AtLeast(journal.sum(terms.iter().copied()), limit + 1));
    leans.push((1, enforcer));
    let mut above = vec![!enforcer];
    for (place, digit) in digits.into_iter().enumerate().rev() {
        match (digit, limit >> place & 1 != 0) {
            (Some(digit), true) => above.push(!digit),
            (Some(digit), false) => cnf.add(above.iter().copied().chain([!digit]), &leans),
            (None, true) => break,
            (None, false) => {}
        }
    }
    enforcer
}

/// The two digits of the sum of two or three bits, by a clause for each line of their truth tables.
fn add(addends: &[Literal], cnf: &mut Cnf) -> (Literal, Literal) {
    let lines = |digit: u32| {
        let line = |line: u32| {
            Formula::all((0..).zip(addends).map(|(place, &it)| Formula::Literal(valued(it, line >> place))))
        };
        Meaning::Formula(Formula::any(
            (0..1u32 << addends.len()).filter(|line| line.count_ones() & digit != 0).map(line),
        ))
    };
    let (sum, carry) = (cnf.variable(|_| lines(1)), cnf.variable(|_| lines(2)));
    for line in 0..1u32 << addends.len() {
        for digit in [valued(sum, line.count_ones()), valued(carry, line.count_ones() >> 1)] {
            let another_line = addends.iter().enumerate().map(|(place, &addend)| !valued(addend, line >> place));
            cnf.add(another_line.chain([digit]), &[]);
        }
    }
    (sum, carry)
}

fn valued(literal: Literal, bit: u32) -> Literal {
    if bit & 1 != 0 { literal } else { !literal }
}

/// The inequality that two digits are no more than their addends, shown for each line of the truth table.
fn gains_nothing(addends: &[Literal], [sum, carry]: [Literal; 2], journal: &mut Journal) -> Literal {
    let holds = journal.at_most(addends.iter().map(|&addend| (-1, addend)).chain([(1, sum), (2, carry)]), 0);
    for count in (0..=addends.len()).rev() {
        for line in 0..1u32 << count {
            let another_line = (0..).zip(&addends[..count]).map(|(place, &addend)| !valued(addend, line >> place));
            journal.note(another_line.chain([holds]), (count == addends.len()).then_some(Origin::Definition), &[]);
        }
    }
    holds
}
