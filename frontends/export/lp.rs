//! The CPLEX LP format, as far as HiGHS and CBC read it alike.
//!
//! They differ over a constant in the objective and over a row with no terms, so both are written with a variable,
//! `one`, that a row holds at 1.

use gridproof_engine::export::{Named, Program};
use gridproof_models::error::{Error, Result};
use gridproof_models::expr::arithmetic::Sense;
use gridproof_models::generic::{Connection, Lazy};

use super::remark::remark;
use super::sum::{Sum, Variable, excess};

/// Solvers compute in floating point, and HiGHS refuses a coefficient this large.
const TOO_LARGE: i128 = 1_000_000_000_000_000;
/// Keeps every line within the 255 characters that the strictest readers take.
const TERMS_A_LINE: usize = 6;

impl Sum {
    fn text(&self) -> Result<String> {
        if self.0.values().map(|weight| weight.abs()).sum::<i128>() >= TOO_LARGE {
            return Err(Error::unsupported(
                "the model has a sum that can reach 10^15, which a solver that reads LP files would round",
            ));
        }
        let term = |(variable, weight): (_, &i128)| {
            format!("{} {} {variable}", if *weight < 0 { '-' } else { '+' }, weight.abs())
        };
        Ok(if self.0.is_empty() { "0 one".into() } else { wrapped(self.0.iter().map(term)) })
    }

    /// The row that says that this is at most 0.
    fn row(mut self) -> Result<String> {
        let limit = -self.0.remove(&Variable::One).unwrap_or(0);
        Ok(format!("{} <= {limit}", self.text()?))
    }
}

fn wrapped(words: impl Iterator<Item = String>) -> String {
    words.collect::<Vec<_>>().chunks(TERMS_A_LINE).map(|line| line.join(" ")).collect::<Vec<_>>().join("\n   ")
}

/// A connection as sums that must be at most 0. Every node that is in consumes a unit of flow; flow springs from one
/// root, and enters only nodes that are in, by arcs that are there. So it can be met exactly when the root reaches them.
fn flow(id: usize, Connection { nodes, out, into, is_rooted, unless }: &Connection) -> Vec<Sum> {
    let plenty = nodes.len() as i128;
    let roots = (0..nodes.len()).fold(Sum::default(), |sum, node| sum.plus(1, Variable::Root(id, node)));
    let mut sums = vec![roots.plus(-1, Variable::One)];
    sums.extend(is_rooted.then(|| Sum::default().plus(1, Variable::One).plus(-1, Variable::Root(id, 0))));
    for (node, &is_in) in nodes.iter().enumerate() {
        let supply = |sign: i128| {
            let spring = Sum::default().plus(sign * plenty, Variable::Root(id, node));
            into[node]
                .iter()
                .enumerate()
                .fold(spring, |sum, (arc, _)| sum.plus(sign, Variable::Flow(id, into.range(node).start + arc)))
        };
        let leaving = out[node].iter().map(|&(head, when)| {
            let place = into[head as usize].iter().position(|&arc| arc == (node as u32, when));
            (Variable::Flow(id, into.range(head as usize).start + place.expect("an arc enters its head")), when)
        });
        let lack = leaving.clone().fold(supply(-1), |sum, (flow, _)| sum.plus(1, flow));
        sums.extend(
            leaving.filter(|arc| arc.1.is_some()).map(|(flow, when)| Sum::default().plus(1, flow).when(-plenty, when)),
        );
        sums.push(supply(1).when(-plenty, is_in));
        sums.push(unless.iter().fold(lack.when(1, is_in), |sum, &literal| sum.when(-1, Some(literal))));
    }
    sums
}

pub(super) fn text(Named { model: program, names, meaning }: &Named<Program>) -> Result<String> {
    let Program { model, sense, constant } = program;
    let choices = || (0..model.variables).map(Variable::Choice);
    let mut text = format!("\\ {}\n", remark(meaning));
    text.extend(choices().zip(names).map(|(variable, name)| format!("\\ {variable}: {}\n", remark(name))));

    // CBC takes a variable for binary only if it has met it before, so the objective names them all.
    let objective = choices().fold(Sum::of(&model.objective), |sum, variable| sum.plus(0, variable));
    let objective = objective.plus((*constant).into(), Variable::One).text()?;
    let sense = if *sense == Sense::Max { "Maximize" } else { "Minimize" };
    text += &format!("{sense}\n total: {objective}\nSubject To\n unit: + 1 one = 1\n");

    let connections = model.lazy.iter().map(|lazy| match lazy {
        Lazy::Connected(connection) => Ok(connection),
        Lazy::Census(_) | Lazy::Partition(_) => {
            Err(Error::unsupported("an LP file cannot hold regions of any form, or the sizes of many groups"))
        }
    });
    let connections = connections.collect::<Result<Vec<_>>>()?;
    let connections = || connections.iter().enumerate();
    let flows = connections().flat_map(|(id, connection)| flow(id, connection));
    for (sum, number) in model.constraints.iter().filter_map(excess).chain(flows).zip(1..) {
        text += &format!(" c{number}: {}\n", sum.row()?);
    }
    let roots = connections().flat_map(|(id, connection)| (0..connection.nodes.len()).map(move |node| (id, node)));
    let binaries = choices().chain(roots.map(|(id, node)| Variable::Root(id, node))).chain([Variable::One]);
    Ok(text + &format!("Binaries\n   {}\nEnd\n", wrapped(binaries.map(|variable| variable.to_string()))))
}
