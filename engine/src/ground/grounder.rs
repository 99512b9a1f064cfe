//! A [`ConstraintModel`] in the making, and how formulas become its constraints.

use std::cell::Cell;

use gridproof_models::expr::Eval;
use gridproof_models::generic::{self, Condition, Lazy, Literal};

use gridproof_models::limits;

use rustc_hash::FxHashMap;

use super::decisions::Decisions;
use super::flood::{Floods, Map};
use super::formula::Formula;
use super::known::Known;
use super::model::{Constraint, ConstraintModel, Meaning, Origin};
use crate::context::{Context, Stop};
use crate::options::Budget;

/// The most parts of a formula that is copied.
const SLIM: usize = 32;

/// Whether the requirements are there to stay.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Hold {
    /// They are, so what one says outright may make the model of another smaller.
    Always,
    /// They are, but it takes no [shortcut](Grounder::takes_shortcut) .
    Plainly,
    /// Some may be lifted, to find which are to blame.
    Unless,
}

pub(crate) struct Grounder<'a> {
    pub model: ConstraintModel,
    /// Literals that can hold only where an expression has no value. A search must rule them out.
    pub alarms: Vec<Literal>,
    pub eval: Eval<'a>,
    pub budget: &'a Budget,
    /// The hazards of the expression in hand.
    pub(super) hazards: Vec<Formula>,
    pub(super) origin: Origin,
    /// The address of the viewpoint that the work in hand is for.
    pub(super) home: usize,
    pub(super) known: Known,
    pub(super) floods: Floods,
    hold: Hold,
    has_shortcut: Cell<bool>,
    /// The literals that must hold outright, if the requirements always do.
    pub(super) facts: FxHashMap<Literal, Origin>,
    /// Those that follow from what the rules say of each cell alone. They are filled in wherever else they are read.
    pub(super) givens: Map<Literal, Given>,
    terms: usize,
}

/// Why a literal holds outright: by its origin, perhaps with the help of another such literal.
pub(super) struct Given {
    pub origin: Origin,
    pub cause: Option<Literal>,
    /// Whether it was ever filled in, so that a proof must begin with it.
    pub is_read: Cell<bool>,
}

impl<'a> Grounder<'a> {
    pub(super) fn new(context: Context<'a>, decisions: Decisions, hold: Hold) -> Self {
        let (variables, (meanings, constraints, choices, cliques)) = (decisions.variables(), Default::default());
        Self {
            model: ConstraintModel { decisions, variables, meanings, constraints, choices, cliques },
            alarms: Vec::new(),
            eval: context.eval(),
            budget: context.budget,
            hazards: Vec::new(),
            origin: Origin::Definition,
            home: 0,
            known: Known::default(),
            floods: Floods::default(),
            hold,
            has_shortcut: Cell::new(false),
            facts: FxHashMap::default(),
            givens: Map::default(),
            terms: 0,
        }
    }

    pub(super) fn fits(&self) -> Result<(), Stop> {
        self.budget.tick(64)?;
        limits::within(self.model.variables, limits::VARIABLES, "variables in the linear model")?;
        Ok(limits::within(self.terms, limits::EDGES / 4, "terms in the linear model")?)
    }

    /// Whether a smaller model may be had by an argument that proofs have no step for. If so, it counts as taken.
    pub fn takes_shortcut(&self) -> bool {
        self.has_shortcut.set(self.hold != Hold::Plainly);
        self.has_shortcut.get()
    }

    /// Whether a search of the model should keep a journal, from which a proof can be made.
    pub fn is_provable(&self) -> bool {
        self.budget.proves() && !self.has_shortcut.get()
    }

    pub fn add_for(&mut self, origin: Origin, constraint: generic::Constraint) {
        let origin = std::mem::replace(&mut self.origin, origin);
        self.add(Constraint::Linear(constraint));
        self.origin = origin;
    }

    pub fn add(&mut self, constraint: Constraint) {
        self.terms += constraint.size();
        if let Constraint::Linear(linear) = &constraint
            && let ([], [fact], -1) = (&linear.terms[..], &linear.unless[..], linear.limit)
            && self.hold != Hold::Unless
        {
            self.facts.entry(*fact).or_insert(self.origin);
        }
        self.model.constraints.push((constraint, self.origin));
    }

    /// Adds a clause that only gives variables their meaning. A literal that is `None` is false.
    pub(super) fn rule(&mut self, literals: impl IntoIterator<Item = impl Into<Option<Literal>>>) {
        let clause = Constraint::clause(literals.into_iter().filter_map(Into::into));
        self.terms += clause.size();
        self.model.constraints.push((clause, Origin::Definition));
    }

    pub(super) fn defer(&mut self, lazy: Lazy) {
        self.add(Constraint::Lazy(Box::new(lazy)));
    }

    /// Makes `formula` hold, unless one of `unless` does.
    pub(super) fn assert(&mut self, formula: Formula, mut unless: Vec<Literal>) {
        match formula {
            Formula::Known(true) => {}
            Formula::Known(false) => self.add(Constraint::clause(unless)),
            Formula::Literal(literal) => self.add(Constraint::clause(unless.into_iter().chain([literal]))),
            Formula::All(parts) => parts.into_iter().for_each(|part| self.assert(part, unless.clone())),
            Formula::Twofold(forms) => forms.into_iter().take(1).for_each(|form| self.assert(form, unless.clone())),
            Formula::Switch(cases) => {
                for (when, then) in cases.into_iter().filter(|case| case.1 != Formula::Known(true)) {
                    let when = self.name(when);
                    self.assert(then, [&unless[..], &[!when]].concat());
                }
            }
            Formula::Any(parts) if parts.iter().all(|part| part.literal().is_some()) => {
                unless.extend(parts.iter().filter_map(Formula::literal));
                self.add(Constraint::clause(unless));
            }
            _ if !self.known.asserted.insert((formula.clone(), unless.clone())) => {}
            Formula::AtMost(constraint) => self.add(Constraint::Linear(generic::Constraint { unless, ..constraint })),

            Formula::Any(mut parts) => {
                parts.sort_by_key(|part| !matches!(part, Formula::Literal(_)));
                let last = parts.pop().unwrap_or(Formula::Known(false));
                for part in parts {
                    unless.push(match part {
                        Formula::Literal(literal) => literal,
                        part => {
                            let witness = self.model.variable(Meaning::Formula(part.clone()));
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
        if let Some(&literal) = self.known.named.get(&formula) {
            return literal;
        }
        let negation = !formula.clone();
        if let Some(&literal) = self.known.named.get(&negation) {
            return !literal;
        }
        let literal = self.model.variable(Meaning::Formula(formula.clone()));
        self.known.named.insert(formula.clone(), literal);
        self.define(formula, !literal);
        self.define(negation, literal);
        literal
    }

    /// Makes `literal` hold exactly when `formula` does.
    pub(super) fn equate(&mut self, literal: Literal, formula: Formula) {
        self.define(formula.clone(), !literal);
        self.define(!formula, literal);
    }

    /// A literal, or its value if that is given.
    pub(super) fn given(&self, literal: Literal) -> Formula {
        let is_given = |literal| self.givens.get(&literal).inspect(|given| given.is_read.set(true)).is_some();
        [true, false]
            .into_iter()
            .find(|&holds| is_given(if holds { literal } else { !literal }))
            .map_or(Formula::Literal(literal), Formula::Known)
    }

    /// The same truth, as a constant or a literal.
    pub(super) fn brief(&mut self, formula: Formula) -> Formula {
        if let Formula::Known(_) = formula { formula } else { Formula::Literal(self.name(formula)) }
    }

    /// The same truth, by a name if it is large. Whatever is about to be copied must be, or nested copies would double.
    pub(super) fn slim(&mut self, formula: Formula) -> Formula {
        if formula.size() > SLIM { self.brief(formula) } else { formula }
    }

    /// The condition that `formula` holds, which it may.
    pub(super) fn condition(&mut self, formula: Formula) -> Condition {
        (formula != Formula::Known(true)).then(|| self.name(formula))
    }
}
