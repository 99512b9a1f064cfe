//! A constraint model as the linear model that SAT and ILP share. It keeps its variables, and has no objective.

use gridproof_models::generic::{self, LinearModel, Literal};

use crate::ground::model::{Constraint, ConstraintModel, Origin};

pub(crate) fn of(model: &ConstraintModel) -> LinearModel {
    lifted(model, |_| None)
}

/// The origin of each of its constraints.
pub(crate) fn origins(model: &ConstraintModel) -> Vec<Origin> {
    model.constraints.iter().filter(|own| !matches!(own.0, Constraint::Lazy(_))).map(|own| own.1).collect()
}

/// The linear model, but a constraint need not hold where the literal that `lift` gives for its origin does.
pub(crate) fn lifted(model: &ConstraintModel, mut lift: impl FnMut(Origin) -> Option<Literal>) -> LinearModel {
    let mut linear =
        LinearModel { variables: model.variables, choices: model.choices.clone(), ..LinearModel::default() };
    for (constraint, origin) in &model.constraints {
        let mut lifted = |unless: &[Literal]| unless.iter().copied().chain(lift(*origin)).collect();
        match constraint {
            Constraint::AtMostOne(literals) => {
                let row = generic::Constraint::at_most(literals.iter().map(|&literal| (1, literal)), 1);
                let row = row.expect("unit weights cannot overflow");
                linear.constraints.push(generic::Constraint { unless: lifted(&[]), ..row });
            }
            Constraint::Linear(generic::Constraint { terms, limit, unless }) => {
                linear.constraints.push(generic::Constraint {
                    terms: terms.clone(),
                    limit: *limit,
                    unless: lifted(unless),
                });
            }
            // It only ever gives variables their meaning.
            Constraint::Lazy(lazy) => linear.lazy.push((**lazy).clone()),
        }
    }
    linear
}
