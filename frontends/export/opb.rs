//! The OPB format of the pseudo-Boolean competitions, in its strictest form: no negated variable, and only `>=`.
//!
//! It has no constant in the objective and no row without terms, so the last variable is held at 1.

use std::collections::BTreeMap;

use gridproof_engine::export::{Named, Program};
use gridproof_models::expr::arithmetic::Sense;
use gridproof_models::generic::{Constraint, Literal};

use super::remark::remark;

/// Weighted literals as weighted variables and a constant.
fn affine(terms: impl Iterator<Item = (i128, Literal)>) -> (BTreeMap<usize, i128>, i128) {
    let (mut weights, mut constant) = (BTreeMap::new(), 0);
    for (weight, literal) in terms {
        *weights.entry(literal.variable()).or_default() += if literal.is_positive() { weight } else { -weight };
        constant += if literal.is_positive() { 0 } else { weight };
    }
    weights.retain(|_, weight| *weight != 0);
    (weights, constant)
}

fn spelled(weights: &BTreeMap<usize, i128>) -> String {
    weights.iter().map(|(variable, weight)| format!("{weight:+} x{} ", variable + 1)).collect()
}

/// A constraint as a row, unless it always holds. A literal that lifts it makes room for all that can be too much.
fn row(constraint: &Constraint, one: usize) -> Option<String> {
    let excess = Some(i128::from(constraint.reach()) - i128::from(constraint.limit)).filter(|&excess| excess > 0)?;
    let terms = constraint.terms.iter().map(|&(weight, literal)| (-i128::from(weight), literal));
    let (mut weights, constant) = affine(terms.chain(constraint.unless.iter().map(|&literal| (excess, literal))));
    let spare = i128::from(weights.is_empty());
    weights.extend((spare == 1).then_some((one, 1)));
    Some(format!("{}>= {} ;\n", spelled(&weights), spare - i128::from(constraint.limit) - constant))
}

pub(super) fn text(Named { model: Program { model, sense, constant }, names, meaning }: &Named<Program>) -> String {
    let (one, sign) = (model.variables, -i128::from(sense.sign()));
    let rows: Vec<String> = model.constraints.iter().filter_map(|constraint| row(constraint, one)).collect();
    let mut text = format!("* #variable= {} #constraint= {}\n", one + 1, rows.len() + 1);
    text += &format!("* {}{}\n", if *sense == Sense::Max { "with its sign turned, " } else { "" }, remark(meaning));
    text.extend(names.iter().zip(1..).map(|(name, variable)| format!("* x{variable}: {}\n", remark(name))));
    let (mut weights, more) =
        affine(model.objective.iter().map(|&(weight, literal)| (sign * i128::from(weight), literal)));
    weights.extend(Some((one, more + sign * i128::from(*constant))).filter(|term| term.1 != 0));
    text.extend((!weights.is_empty()).then(|| format!("min: {};\n", spelled(&weights))));
    text + &format!("+1 x{} >= 1 ;\n", one + 1) + &rows.concat()
}
