//! Gains and rules about pairs that are submodular, perhaps once some variables are flipped: the best is a minimum cut.
//!
//! Each pair comes down to a penalty on one state of its two variables. If in that state one is on the source's side
//! and the other is not, the penalty is the capacity of an arc from the one to the other.

use std::ops::Not;

use gridproof_models::generic::{Literal, Network};
use gridproof_models::id::Node;
use gridproof_models::obstacle::Obstacle;
use gridproof_models::outcome::Prices;
use gridproof_models::quadratic::Program;
use petgraph::unionfind::UnionFind;

use super::attempt::{Attempt, pass};

/// A node for each variable. The first arcs are one for each of the program's rows, and then two for each product.
pub(crate) struct PairCosts {
    pub network: Network,
    /// Whether a variable is 0 on the source's side, and not 1.
    pub is_flipped: Vec<bool>,
}

/// Two literals, and what it costs if both hold.
type Penalty = ([Literal; 2], i64);

fn literal(variable: u32, is_positive: bool) -> Literal {
    if is_positive { Literal::of(variable as usize) } else { !Literal::of(variable as usize) }
}

impl PairCosts {
    pub fn of(program: &Program) -> Attempt<Self> {
        let [least, most] = program.range();
        let (forbidding, mut gains) = ((most - least + 1) as i64, program.gains.clone());
        let mut penalties = Vec::with_capacity(program.rows.len() + 2 * program.products.len());
        for (row, &limit) in program.rows.iter().zip(&program.limits) {
            match *row {
                [(a, v @ (-1 | 1)), (b, w @ (-1 | 1))] if limit == v.max(0) + w.max(0) - 1 => {
                    penalties.push(([literal(a, v > 0), literal(b, w > 0)], forbidding))
                }
                _ => return Err(pass("a requirement is about more than a pair")),
            }
        }
        for &([a, b], factor) in &program.products {
            // A gain for both is a gain for the first, less a penalty if the second is missing. Half of each penalty is
            // put on the opposite state, or flow would have to cross the whole board to even the gains out.
            let (state, half) = ([literal(a, true), literal(b, factor < 0)], factor.abs() / 2);
            gains[a as usize] += factor.max(0) - half;
            gains[b as usize] += factor.signum() * half;
            penalties.extend([(state, factor.abs() - half), (state.map(Not::not), half)]);
        }

        let (nodes, is_flipped) = (gains.len(), flips(gains.len(), &penalties)?);
        let arc = |&([a, b], cost): &Penalty| {
            let [tail, head] = if a.is_positive() != is_flipped[a.variable()] { [a, b] } else { [b, a] };
            (Node::new(tail.variable()), Node::new(head.variable()), cost)
        };
        let (mut arcs, source, sink) =
            (Vec::from_iter(penalties.iter().map(arc)), Node::new(nodes), Node::new(nodes + 1));
        for (node, gain) in Node::all(nodes).zip(gains) {
            let gain = match program.allows[node] {
                [true, true] => gain,
                [_, true] => forbidding,
                _ => -forbidding,
            };
            let towards_source = (gain > 0) != is_flipped[node];
            arcs.extend(
                (gain != 0).then(|| if towards_source { (source, node, gain.abs()) } else { (node, sink, gain.abs()) }),
            );
        }
        if arcs.iter().map(|arc| i128::from(arc.2)).sum::<i128>() >= 1 << 62 {
            return Err(Obstacle::TOO_GREAT.into());
        }
        Ok(Self { network: Network { nodes: nodes + 2, arcs }, is_flipped })
    }
}

/// The prices that a maximum flow `along` the arcs of [`PairCosts`] comes to.
pub(crate) fn prices(program: &Program, along: &[i64]) -> Prices {
    let (rows, rest) = along.split_at(program.rows.len());
    let price = |(&(_, factor), [forth, back]): (&(_, i64), &[i64; 2])| factor.abs() / 2 + forth - back;
    Prices { rows: rows.to_vec(), products: program.products.iter().zip(rest.as_chunks().0).map(price).collect() }
}

/// Which variables to flip, so that each penalty has one literal that is positive and one that is not.
fn flips(variables: usize, penalties: &[Penalty]) -> Attempt<Vec<bool>> {
    if penalties.iter().all(|([a, b], _)| a.is_positive() != b.is_positive()) {
        return Ok(vec![false; variables]);
    }
    // The literals of one set end up with the same sign.
    let (mut alike, key) =
        (UnionFind::new(2 * variables), |own: Literal| 2 * own.variable() as u32 + u32::from(own.is_positive()));
    for &([a, b], _) in penalties {
        alike.union(key(a), key(!b));
        alike.union(key(!a), key(b));
    }
    let sets = alike.into_labeling();
    let is_flipped = |[no, yes]: &[u32; 2]| (no != yes).then_some(no < yes);
    let flips: Option<_> = sets.as_chunks().0.iter().map(is_flipped).collect();
    flips.ok_or_else(|| pass("the pair costs are not submodular, whichever cells are flipped"))
}
