//! The OPB format of the pseudo-Boolean competitions, in its strictest form: no negated variable, and only `>=`.
//!
//! It has no constant in the objective and no row without terms, so the last variable is held at 1.

use gridproof_engine::export::{Named, Program};
use gridproof_models::expr::arithmetic::Sense;

use super::remark::remark;
use super::sum::{Sum, Variable, excess};

/// The terms of `sum` times `sign`, with `one` for the variable that is held at 1.
fn terms(sum: &Sum, sign: i128, one: Variable) -> String {
    let term = |(&variable, weight): (_, &i128)| {
        format!("{:+} {} ", sign * weight, if variable == Variable::One { one } else { variable })
    };
    sum.0.iter().filter(|term| *term.1 != 0).map(term).collect()
}

/// The row that says that `sum` is at most 0.
fn row(mut sum: Sum, one: Variable) -> String {
    let least = sum.0.remove(&Variable::One).unwrap_or(0);
    match &*terms(&sum, -1, one) {
        "" => format!("+1 {one} >= {} ;\n", least + 1),
        terms => format!("{terms}>= {least} ;\n"),
    }
}

pub(super) fn text(Named { model: Program { model, sense, constant }, names, meaning }: &Named<Program>) -> String {
    let one = Variable::Choice(model.variables);
    let rows: Vec<String> = model.constraints.iter().filter_map(excess).map(|sum| row(sum, one)).collect();
    let mut text = format!("* #variable= {} #constraint= {}\n", model.variables + 1, rows.len() + 1);
    text += &format!("* {}{}\n", if *sense == Sense::Max { "with its sign turned, " } else { "" }, remark(meaning));
    text.extend(names.iter().zip(1..).map(|(name, variable)| format!("* x{variable}: {}\n", remark(name))));
    let objective = Sum::of(&model.objective).plus((*constant).into(), Variable::One);
    let objective = terms(&objective, -i128::from(sense.sign()), one);
    text.extend((!objective.is_empty()).then(|| format!("min: {objective};\n")));
    text + &format!("+1 {one} >= 1 ;\n") + &rows.concat()
}
