//! Bounds on counts, in two families such as rows and columns: the best is a minimum-cost flow.
//!
//! Within a family, two counts are of separate variables, or one is of some of the other's. So each family is a tree.
//! Flow runs from the hub down one tree, across by a variable, and up the other.

use gridproof_models::generic::{Channel, Circulation};
use gridproof_models::id::Node;
use gridproof_models::lists::Lists;
use gridproof_models::quadratic::Program;

use super::attempt::{Attempt, pass};
use super::bigraph::Bigraph;
use crate::options::Budget;

/// The most counts that one variable is in.
const DEEPEST: usize = 16;
const CROSSING: &str = "the counts do not fall into two families, as rows and columns do";

/// The first channels are the program's rows, and the others its `variables`.
pub(crate) struct Quotas {
    pub circulation: Circulation,
    /// Those that may be 1.
    pub variables: Vec<usize>,
}

impl Quotas {
    pub fn of(program: &Program, budget: &Budget) -> Attempt<Self> {
        let is_count = |row: &[(u32, i64)]| row.iter().all(|term| term.1 == row[0].1);
        if !program.products.is_empty() || !program.rows.iter().all(is_count) {
            return Err(pass("the rules are not just counts, with a gain for each piece"));
        }
        let may_hold = |variable: &usize| program.allows[*variable][1];
        let counts: Lists<usize> =
            program.rows.iter().map(|row| row.iter().map(|term| term.0 as usize).filter(may_hold)).collect();
        let is_first = families(&counts, program.gains.len(), budget)?;

        // Node `row + 1` is the end of the row's channel that is further from the hub.
        let hub = Node(0);
        let mut channels = vec![Channel { tail: hub, head: hub, least: 0, most: 0, gain: 0 }; counts.len()];
        let (mut innermost, mut order) = (vec![[hub; 2]; program.gains.len()], Vec::from_iter(0..counts.len()));
        order.sort_by_key(|&row| std::cmp::Reverse(counts[row].len()));
        for row in order {
            let (family, own, limit) = (usize::from(!is_first[row]), Node::new(row + 1), program.limits[row]);
            let outer = counts[row].first().map_or(hub, |&variable| innermost[variable][family]);
            counts[row].iter().for_each(|&variable| innermost[variable][family] = own);
            let (tail, head) = if is_first[row] { (outer, own) } else { (own, outer) };
            let (least, most) =
                if program.rows[row][0].1 > 0 { (0, limit) } else { (-limit, program.rows[row].len() as i64) };
            channels[row] = Channel { tail, head, least, most, gain: 0 };
        }
        let variables = Vec::from_iter((0..program.gains.len()).filter(may_hold));
        channels.extend(variables.iter().map(|&variable| {
            let ([tail, head], least) = (innermost[variable], i64::from(!program.allows[variable][0]));
            Channel { tail, head, least, most: 1, gain: program.gains[variable] }
        }));
        Ok(Self { circulation: Circulation { nodes: counts.len() + 1, channels }, variables })
    }
}

/// Whether each count is of the first family. Two that overlap, with neither inside the other, are of different ones.
fn families(counts: &Lists<usize>, variables: usize, budget: &Budget) -> Attempt<Vec<bool>> {
    let members = counts
        .iter()
        .enumerate()
        .flat_map(|(count, own)| own.iter().map(move |&variable| (variable, Node::new(count))));
    let (around, mut shared) = (Lists::grouped(variables, members), vec![0; counts.len()]);
    if around.iter().any(|counts| counts.len() > DEEPEST) {
        return Err(pass(CROSSING));
    }
    let mut crossing = Vec::new();
    for (count, own) in Node::all(counts.len()).zip(counts.iter()) {
        budget.tick(DEEPEST * own.len())?;
        let earlier = || own.iter().flat_map(|&variable| &around[variable]).copied().filter(|&other| other < count);
        earlier().for_each(|other| shared[other] += 1);
        for other in earlier() {
            let is_across =
                (1..own.len().min(counts[other.index()].len())).contains(&std::mem::take(&mut shared[other]));
            crossing.extend(is_across.then_some([other, count]));
        }
    }
    Ok(Bigraph::of(counts.len(), crossing).map_err(|_| pass(CROSSING))?.is_left)
}
