//! The lazy constraints written out, for a solver that cannot be given cuts as it goes.
//!
//! Reaching is made exact by ranks in binary: a node is reached only from one of lower rank, so no loop can vouch for
//! itself. That takes a number of clauses near-linear in the arcs, for each node that a flood starts from.

use std::collections::BTreeMap;

use gridproof_models::error::{Error, Result};
use gridproof_models::generic::{Arcs, Census, Condition, Connection, Constraint, Lazy, LinearModel, Literal};
use gridproof_models::limits;

/// The most clauses that are written.
const CLAUSES: usize = 20_000_000;

/// The same model without lazy constraints. Its solutions are the old ones, with values for more variables.
pub(crate) fn written_out(mut model: LinearModel) -> Result<LinearModel> {
    for lazy in std::mem::take(&mut model.lazy) {
        let mut writer = Writer(&mut model);
        match &lazy {
            Lazy::Connected(connection) => writer.connection(connection),
            Lazy::Census(census) => writer.census(census)?,
            Lazy::Partition(arcs) => writer.partition(arcs),
        }
        writer.check()?;
    }
    Ok(model)
}

struct Writer<'a>(&'a mut LinearModel);

fn not(condition: Condition) -> Option<Literal> {
    condition.map(|literal| !literal)
}

impl Writer<'_> {
    fn check(&self) -> Result<()> {
        limits::within(self.0.constraints.len(), CLAUSES, "clauses for what is joined to what")
    }

    fn fresh(&mut self, count: usize) -> Vec<Literal> {
        (0..count).map(|_| self.0.variable(0)).collect()
    }

    fn clause(&mut self, literals: impl IntoIterator<Item = Option<Literal>>) {
        self.0.constraints.push(Constraint::clause(literals.into_iter().flatten()));
    }

    /// A number below `nodes` for each node, the lowest bit first.
    fn numbers(&mut self, nodes: usize) -> Vec<Vec<Literal>> {
        (0..nodes).map(|_| self.fresh(nodes.next_power_of_two().ilog2().max(1) as usize)).collect()
    }

    /// A literal that holds only if `a` is less than `b`.
    fn less(&mut self, a: &[Literal], b: &[Literal]) -> Literal {
        let mut lower = None;
        for (&a, &b) in a.iter().zip(b) {
            let less = self.0.variable(0);
            for pair in [[Some(!a), Some(b)], [Some(!a), lower], [Some(b), lower]] {
                self.clause(pair.into_iter().chain([Some(!less)]));
            }
            lower = Some(less);
        }
        lower.expect("a number has a bit")
    }

    /// For each node, literals of which any shows that an arc enters it from a node that is `reached` and of lower
    /// rank.
    fn parents(&mut self, out: &Arcs, reached: &[Condition]) -> Vec<Vec<Option<Literal>>> {
        let (ranks, mut parents) = (self.numbers(out.len()), vec![Vec::new(); out.len()]);
        for (tail, arcs) in out.iter().enumerate() {
            for &(head, when) in arcs {
                let parent = self.less(&ranks[tail], &ranks[head as usize]);
                when.into_iter().chain(reached[tail]).for_each(|needed| self.clause([Some(!parent), Some(needed)]));
                parents[head as usize].push(Some(parent));
            }
        }
        parents
    }

    fn connection(&mut self, Connection { nodes, out, is_rooted, unless, .. }: &Connection) {
        let roots = self.fresh(if *is_rooted { 1 } else { nodes.len() });
        self.0.require(&Vec::from_iter(roots.iter().map(|&root| (1, root))), 0..=1);
        for (node, parents) in self.parents(out, nodes).into_iter().enumerate() {
            self.clause(
                parents
                    .into_iter()
                    .chain([not(nodes[node]), roots.get(node).copied()])
                    .chain(unless.iter().copied().map(Some)),
            );
        }
    }

    /// Each node has a label, and an arc is there just where two are the same.
    fn partition(&mut self, arcs: &Arcs) {
        let labels = self.numbers(arcs.len());
        for (tail, arcs) in arcs.iter().enumerate() {
            for &(head, when) in arcs.iter().filter(|arc| tail < arc.0 as usize) {
                let differs = self.fresh(labels[tail].len());
                for ((&a, &b), &differs) in labels[tail].iter().zip(&labels[head as usize]).zip(&differs) {
                    [[a, !b], [!a, b]]
                        .into_iter()
                        .for_each(|same| self.clause(same.map(Some).into_iter().chain([not(when)])));
                    [[a, b], [!a, !b]]
                        .into_iter()
                        .for_each(|other| self.clause(other.map(Some).into_iter().chain([Some(!differs)])));
                }
                when.into_iter().for_each(|when| self.clause(differs.iter().copied().chain([when]).map(Some)));
            }
        }
    }

    /// The terms of the total of the node `root`.
    fn total(&mut self, census: &Census, root: usize) -> Vec<(i64, Literal)> {
        let reached: Vec<Condition> = self.fresh(census.arcs.len()).into_iter().map(Some).collect();
        self.clause([reached[root]]);
        for (node, parents) in self.parents(&census.arcs, &reached).into_iter().enumerate() {
            census.arcs[node]
                .iter()
                .for_each(|&(head, when)| self.clause([not(reached[node]), not(when), reached[head as usize]]));
            if node != root {
                self.clause(parents.into_iter().chain([not(reached[node])]));
            }
        }
        let weights = census
            .weights
            .iter()
            .zip(&reached)
            .flat_map(|(weights, &node)| weights.iter().map(move |&weight| (weight, node)));
        let counted = |((weight, when), node): ((i64, Condition), Condition)| {
            let counts = self.0.variable(0);
            when.into_iter().chain(node).for_each(|needed| self.clause([Some(!counts), Some(needed)]));
            self.clause([Some(counts), not(when), not(node)]);
            (weight, counts)
        };
        weights.map(counted).collect()
    }

    fn census(&mut self, census: &Census) -> Result<()> {
        let compared = census.less.iter().flat_map(|&(a, b, _)| [a as usize, b as usize]);
        let mut totals =
            BTreeMap::from_iter(census.askers.iter().copied().chain(compared).map(|node| (node, Vec::new())));
        for (&node, total) in &mut totals {
            *total = self.total(census, node);
            self.check()?;
        }
        for &node in &census.askers {
            census
                .levels
                .iter()
                .zip(&census.meets[node])
                .try_for_each(|(&level, &meets)| self.tell(&totals[&node], level, meets))?;
        }
        census.less.iter().try_for_each(|&(a, b, less)| {
            let negated = totals[&(a as usize)].iter().map(|&(weight, counts)| (-weight, counts));
            self.tell(&Vec::from_iter(negated.chain(totals[&(b as usize)].iter().copied())), 1, less)
        })
    }

    /// Makes `truth` say whether `terms` add up to at least `least`.
    fn tell(&mut self, terms: &[(i64, Literal)], least: i64, truth: Literal) -> Result<()> {
        for (sign, limit, lift) in [(-1, -least, !truth), (1, least - 1, truth)] {
            let side = Constraint::at_most(terms.iter().map(|&(weight, literal)| (sign * weight, literal)), limit);
            let side = side.ok_or_else(|| Error::unsupported("the total of a group does not fit in 64 bits"))?;
            self.0.constraints.push(Constraint { unless: vec![lift], ..side });
        }
        Ok(())
    }
}
