//! A linear constraint as clauses, by whichever of RustSAT's encodings suits it.

use rustsat::encodings::am1::{self, Encode};
use rustsat::encodings::card::{self, Totalizer};
use rustsat::encodings::pb::{self, GeneralizedTotalizer};
use rustsat::instances::{BasicVarManager, Cnf};
use rustsat::types::Lit;

use super::adder;

/// Up to this many literals, "at most one" is cheapest pair by pair.
const PAIRWISE: usize = 25;
/// Up to this product of terms and limit, a weighted sum is counted in unary, which propagates best.
const UNARY: i64 = 200_000;

const FITS: &str = "the limits on a model keep its encoding within memory";

/// Encodes `terms <= limit`. Returns whether the clauses themselves enforce that, and the literals that do.
pub(crate) fn at_most(
    terms: &[(Lit, i64)],
    limit: i64,
    clauses: &mut Cnf,
    fresh: &mut BasicVarManager,
) -> (bool, Vec<Lit>) {
    let lits = terms.iter().map(|term| term.0);
    if terms.iter().any(|term| term.1 != terms[0].1) {
        if limit.saturating_mul(terms.len() as i64) > UNARY {
            return (false, vec![adder::at_most(terms, limit, clauses, fresh)]);
        }
        let mut sum: GeneralizedTotalizer = terms.iter().map(|&(lit, weight)| (lit, weight as usize)).collect();
        pb::BoundUpper::encode_ub(&mut sum, limit as usize..=limit as usize, clauses, fresh).expect(FITS);
        return (false, pb::BoundUpper::enforce_ub(&sum, limit as usize).expect("the bound was just encoded"));
    }
    let (most, all) = ((limit / terms[0].1) as usize, terms.len());
    match most {
        _ if most + 1 == all => clauses.add_clause(lits.map(|lit| !lit).collect()),
        1 if all <= PAIRWISE => lits.collect::<am1::Pairwise>().encode(clauses, fresh).expect(FITS),
        1 => lits.collect::<am1::Ladder>().encode(clauses, fresh).expect(FITS),
        // A totalizer grows with the number that it counts to.
        _ if most.min(all - most).saturating_mul(all) > 20 * UNARY as usize => {
            return (false, vec![adder::at_most(terms, limit, clauses, fresh)]);
        }
        _ => {
            let mut count: Totalizer = lits.collect();
            card::BoundUpper::encode_ub(&mut count, most..=most, clauses, fresh).expect(FITS);
            return (false, card::BoundUpper::enforce_ub(&count, most).expect("the bound was just encoded"));
        }
    }
    (true, Vec::new())
}
