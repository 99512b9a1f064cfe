//! A [`ConstraintModel`] in the making, and how formulas become its constraints.

use gridproof_models::expr::Eval;
use gridproof_models::generic::{self, Connection, Literal};
use gridproof_models::limits;
use gridproof_models::lists::Lists;
use rustc_hash::{FxHashMap, FxHashSet};

use super::decisions::Decisions;
use super::formula::Formula;
use super::model::{Constraint, ConstraintModel, Origin};
use crate::context::{Context, Stop};
use crate::options::Budget;

pub(crate) struct Grounder<'a> {
    pub model: ConstraintModel,
    /// Literals that can hold only where an expression has no value. A search must rule them out.
    pub alarms: Vec<Literal>,
    pub eval: Eval<'a>,
    pub budget: &'a Budget,
    /// The hazards of the expression in hand.
    pub(super) hazards: Vec<Formula>,
    pub(super) origin: Origin,
    /// The signatures of the truths that were demanded.
    pub(super) demanded: FxHashSet<Vec<i64>>,
    /// What is already asserted, with the literals that lift it; many cells ask for the same.
    asserted: FxHashSet<(Formula, Vec<Literal>)>,
    named: FxHashMap<Formula, Literal>,
    terms: usize,
}

impl<'a> Grounder<'a> {
    pub(super) fn new(context: Context<'a>, decisions: Decisions) -> Self {
        let variables = decisions.variables();
        Self {
            model: ConstraintModel { decisions, variables, constraints: Vec::new(), cliques: Lists::default() },
            alarms: Vec::new(),
            eval: context.eval(),
            budget: context.budget,
            hazards: Vec::new(),
            origin: Origin::Definition,
            demanded: FxHashSet::default(),
            asserted: FxHashSet::default(),
            named: FxHashMap::default(),
            terms: 0,
        }
    }

    pub(super) fn fits(&self) -> Result<(), Stop> {
        self.budget.tick(64)?;
        limits::within(self.model.variables, limits::VARIABLES, "variables in the linear model")?;
        Ok(limits::within(self.terms, limits::EDGES / 4, "terms in the linear model")?)
    }

    pub fn add(&mut self, constraint: Constraint) {
        self.terms += constraint.size();
        self.model.constraints.push((constraint, self.origin));
    }

    /// Makes `formula` hold, unless one of `unless` does.
    pub(super) fn assert(&mut self, formula: Formula, mut unless: Vec<Literal>) {
        match formula {
            Formula::Known(true) => {}
            Formula::Known(false) => self.add(Constraint::clause(unless)),
            Formula::Literal(literal) => self.add(Constraint::clause(unless.into_iter().chain([literal]))),
            Formula::All(parts) => parts.into_iter().for_each(|part| self.assert(part, unless.clone())),
            _ if !self.asserted.insert((formula.clone(), unless.clone())) => {}
            Formula::AtMost(constraint) => self.add(Constraint::Linear(generic::Constraint { unless, ..constraint })),
            Formula::Connected(nodes) => self.add(Constraint::Connected(Connection { nodes, unless })),
            Formula::Any(mut parts) => {
                parts.sort_by_key(|part| !matches!(part, Formula::Literal(_)));
                let last = parts.pop().unwrap_or(Formula::Known(false));
                for part in parts {
                    unless.push(match part {
                        Formula::Literal(literal) => literal,
                        part => {
                            let witness = self.model.variable();
                            self.define(part, !witness);
                            witness
                        }
                    });
                }
                self.assert(last, unless);
            }
        }
    }

    pub(super) fn define(&mut self, formula: Formula, unless: Literal) {
        let origin = std::mem::replace(&mut self.origin, Origin::Definition);
        self.assert(formula, vec![unless]);
        self.origin = origin;
    }

    /// A literal that holds exactly when `formula` does.
    pub(super) fn name(&mut self, formula: Formula) -> Literal {
        if let Formula::Literal(literal) = formula {
            return literal;
        }
        if let Some(&literal) = self.named.get(&formula) {
            return literal;
        }
        let literal = self.model.variable();
        self.named.insert(formula.clone(), literal);
        self.define(formula.clone(), !literal);
        self.define(!formula, literal);
        literal
    }
}
