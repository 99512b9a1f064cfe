//! DIMACS CNF, and WCNF with its `p` line, which old and new solvers read alike. Variables count from 1.

use std::fmt::Write;

use gridproof_engine::Options;
use gridproof_engine::export::{self, Named, Program};
use gridproof_models::error::{Error, Result};
use gridproof_models::expr::arithmetic::Sense;
use gridproof_models::generic::Literal;

use super::remark::remark;

pub(super) fn plain(named: &Named<Program>, options: &Options) -> Result<String> {
    let (hard, variables) = export::clauses(&named.model.model, options)?;
    let mut text = comments("satisfiable just if the rules have a solution, best or not", &named.names);
    // Not every reader takes an empty clause, so one more variable is false, and stands in it.
    let never = Literal::of(variables);
    let _ = writeln!(text, "p cnf {} {}", variables + 1, hard.len() + 1);
    hard.iter().chain([&[!never][..]]).for_each(|clause| line(&mut text, clause, never));
    Ok(text)
}

pub(super) fn weighted(Named { model: program, names, meaning }: &Named<Program>, options: &Options) -> Result<String> {
    let (hard, variables) = export::clauses(&program.model, options)?;
    let (never, sign) = (Literal::of(variables), -i128::from(program.sense.sign()));
    // The cost is the objective, or for a `max` its negative. Each term is paid for where it is at its worse.
    let (mut soft, mut constant) = (Vec::new(), sign * i128::from(program.constant));
    for &(weight, literal) in program.model.objective.iter().filter(|term| term.0 != 0) {
        let cost = sign * i128::from(weight);
        soft.push((cost.abs(), if cost > 0 { !literal } else { literal }));
        constant += cost.min(0);
    }
    soft.extend((constant > 0).then_some((constant, never)));
    let top = soft.iter().map(|soft| soft.0).sum::<i128>() + 1;
    if top > i64::MAX.into() {
        return Err(Error::unsupported("the costs add up to more than the 63 bits that a WCNF file may have"));
    }
    let optimum = match (program.sense, -constant.min(0)) {
        (Sense::Min, 0) => "the least cost".into(),
        (Sense::Min, less) => format!("the least cost minus {less}"),
        (Sense::Max, most) => format!("{most} minus the least cost"),
    };
    let mut text = comments(&format!("{optimum}: {meaning}"), names);
    let _ = writeln!(text, "p wcnf {} {} {top}", variables + 1, hard.len() + 1 + soft.len());
    let never_holds = [!never];
    let soft = soft.iter().map(|(cost, literal)| (*cost, std::slice::from_ref(literal)));
    for (weight, clause) in hard.iter().chain([&never_holds[..]]).map(|clause| (top, clause)).chain(soft) {
        let _ = write!(text, "{weight} ");
        line(&mut text, clause, never);
    }
    Ok(text)
}

fn comments(meaning: &str, names: &[String]) -> String {
    let names = names.iter().zip(1..).map(|(name, variable)| format!("c {variable}: {}\n", remark(name)));
    [format!("c {}\n", remark(meaning))].into_iter().chain(names).collect()
}

fn line(text: &mut String, clause: &[Literal], never: Literal) {
    for literal in clause.iter().chain(clause.is_empty().then_some(&never)) {
        let _ = write!(text, "{}{} ", if literal.is_positive() { "" } else { "-" }, literal.variable() + 1);
    }
    *text += "0\n";
}
