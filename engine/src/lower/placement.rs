//! A placement as a linear model: a variable for each cell and piece, and constraints for the rules.

use gridproof_models::cell_set::CellSet;
use gridproof_models::expr::column::truths;
use gridproof_models::expr::{Eval, Expr, Op, Spot};
use gridproof_models::generic::{Connection, Constraint, LinearModel, Literal};
use gridproof_models::grid::Cell;
use gridproof_models::limits;
use gridproof_models::lists::Lists;
use gridproof_models::outcome::Placement;
use gridproof_models::rules::Place;
use rustc_hash::{FxHashMap, FxHashSet};

use super::conflicts;
use super::formula::Formula;
pub(crate) use super::formula::Sum;
use crate::context::{Context, Stop};
use crate::options::Budget;

/// Why a constraint is there.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Origin {
    /// It only gives a variable its meaning.
    Definition,
    /// The requirement with this place in `require`, at a cell.
    Requirement(usize, Cell),
    /// The clique with this place in `cliques`.
    Conflict(usize),
}

#[derive(Debug, Default)]
pub(crate) struct Origins {
    pub constraints: Vec<Origin>,
    pub connections: Vec<Origin>,
}

/// A placement's rules, lowered. The first variables say which of `cells` are placed; with several picks, the next
/// say which piece each holds.
pub(crate) struct Lowering<'a> {
    pub model: LinearModel,
    pub origins: Origins,
    pub cliques: Lists<Cell>,
    /// The cells that may hold a piece.
    pub cells: Vec<Cell>,
    /// The lowest pick, and how many there are.
    pub picks: (i64, usize),
    pub(super) eval: Eval<'a>,
    pub(super) budget: &'a Budget,
    /// The [hazards](super::hazards) of the expression in hand, and the alarms of those before it.
    pub(super) hazards: Vec<Formula>,
    pub(super) alarms: Vec<Literal>,
    slots: Vec<Option<u32>>,
    origin: Origin,
    /// What is already asserted, with the literals that lift it; many cells ask for the same.
    asserted: FxHashSet<(Formula, Vec<Literal>)>,
    /// The signatures of the truths that were demanded.
    demanded: FxHashSet<Vec<i64>>,
    named: FxHashMap<Formula, Literal>,
    terms: usize,
}

impl<'a> Lowering<'a> {
    pub fn of(context: Context<'a>, place: &Place) -> Result<Self, Stop> {
        let (size, picks) = (context.game.board.size(), context.game.picks(place)?);
        let pieces = usize::try_from(picks.end().saturating_sub(*picks.start()).saturating_add(1)).unwrap_or(0);
        let on = truths(
            context.game.env(),
            &place.on,
            &if pieces == 0 { CellSet::empty(size) } else { CellSet::full(size) },
        )?;
        let variables = on.len().saturating_mul(if pieces > 1 { pieces.saturating_add(1) } else { 1 });
        limits::within(variables, limits::VARIABLES, "variables in the linear model")?;
        let mut this = Self {
            model: LinearModel { variables, ..LinearModel::default() },
            origins: Origins::default(),
            cliques: conflicts::merged(&conflicts::cliques(context, place, &on)?, size.area(), context.budget)?,
            cells: on.iter().collect(),
            picks: (*picks.start(), pieces),
            eval: context.eval(),
            budget: context.budget,
            hazards: Vec::new(),
            alarms: Vec::new(),
            slots: vec![None; size.area()],
            origin: Origin::Definition,
            asserted: FxHashSet::default(),
            demanded: FxHashSet::default(),
            named: FxHashMap::default(),
            terms: 0,
        };
        this.cells.iter().zip(0..).for_each(|(cell, slot)| this.slots[cell.index()] = Some(slot));
        for slot in (0..this.cells.len()).filter(|_| pieces > 1) {
            let choices: Vec<Literal> =
                (0..pieces).map(|piece| this.holds(slot, piece)).chain([!Literal::of(slot)]).collect();
            this.one_of(choices.iter().copied());
            this.add(Constraint::clause(choices));
            this.fits()?;
        }
        for (index, requirement) in place.require.iter().enumerate() {
            for cell in size.cells().take(if requirement.reads.is_global() { 1 } else { usize::MAX }) {
                this.origin = Origin::Requirement(index, cell);
                this.demand(requirement, &Spot::at(cell))?;
            }
        }
        for clique in 0..this.cliques.len() {
            this.origin = Origin::Conflict(clique);
            let slots: Vec<usize> = this.cliques[clique].iter().filter_map(|&cell| this.slot(cell)).collect();
            for piece in 0..pieces {
                let holders: Vec<Literal> = slots.iter().map(|&slot| this.holds(slot, piece)).collect();
                this.one_of(holders.iter().copied());
                // A full clique with as many cells as pieces has every piece. Said outright, it spares much search.
                if slots.len() == pieces {
                    this.add(Constraint::clause(
                        holders.into_iter().chain(slots.iter().map(|&slot| !Literal::of(slot))),
                    ));
                }
            }
            this.fits()?;
        }
        this.origin = Origin::Definition;
        this.rule_out_alarms(|eval| {
            let everywhere = |rule| size.cells().try_for_each(|cell| eval.holds(rule, &Spot::at(cell)).map(drop));
            place.require.iter().try_for_each(everywhere)
        })?;
        Ok(this)
    }

    pub(super) fn fits(&self) -> Result<(), Stop> {
        self.budget.tick(64)?;
        limits::within(self.model.variables, limits::VARIABLES, "variables in the linear model")?;
        Ok(limits::within(self.terms, limits::EDGES / 4, "terms in the linear model")?)
    }

    /// Makes a truth hold.
    pub fn require(&mut self, truth: &Expr, spot: &Spot) -> Result<(), Stop> {
        self.demand(truth, spot)?;
        self.rule_out_alarms(|eval| eval.holds(truth, spot).map(drop))
    }

    /// Makes a truth hold wherever it has a value.
    fn demand(&mut self, truth: &Expr, spot: &Spot) -> Result<(), Stop> {
        let formula = self.undemanded(truth, spot)?;
        let alarm = self.alarm();
        self.assert(formula, alarm.into_iter().collect());
        self.fits()
    }

    /// A truth that must hold, less the parts that were demanded before: all cells of a group ask the same of it.
    fn undemanded(&mut self, truth: &Expr, spot: &Spot) -> Result<Formula, Stop> {
        match &*truth.op {
            _ if !truth.reads.picks => {}
            Op::If(condition, a, b) if !condition.reads.picks => {
                return self.undemanded(if self.eval.holds(condition, spot)? { a } else { b }, spot);
            }
            Op::If(a, b, otherwise) if otherwise.constant() == Some(0) => {
                let a = self.undemanded(a, spot)?;
                let b = self.under(&a, true, |this| this.undemanded(b, spot))?;
                return Ok(Formula::all([a, b]));
            }
            _ => {
                let mut signature = vec![std::ptr::from_ref::<Op>(&truth.op).addr() as i64];
                if self.sign(truth, spot, &mut signature).is_some() && !self.demanded.insert(signature) {
                    return Ok(Formula::Known(true));
                }
            }
        }
        self.truth(truth, spot)
    }

    /// Adds all that `expr` takes from the cell at hand, if that is only numbers and groups.
    fn sign(&self, expr: &Expr, spot: &Spot, signature: &mut Vec<i64>) -> Option<()> {
        match &*expr.op {
            _ if expr.reads.cells == 0 => {}
            _ if !expr.reads.picks => signature.push(self.eval.int(expr, spot).ok()?),
            Op::Unary(_, a) => self.sign(a, spot, signature)?,
            Op::Binary(_, a, b) => [a, b].into_iter().try_for_each(|part| self.sign(part, spot, signature))?,
            Op::If(a, b, c) => [a, b, c].into_iter().try_for_each(|part| self.sign(part, spot, signature))?,
            _ => signature.push(expr.groups()?.of[spot.cell.index()].map_or(-1, i64::from)),
        }
        Some(())
    }

    pub fn slot(&self, cell: Cell) -> Option<usize> {
        self.slots[cell.index()].map(|slot| slot as usize)
    }

    /// The literal that says the cell in `slot` holds the piece that is `piece` above the lowest.
    pub fn holds(&self, slot: usize, piece: usize) -> Literal {
        Literal::of(if self.picks.1 > 1 { self.cells.len() + slot * self.picks.1 + piece } else { slot })
    }

    /// The number of variables that make up a placement. Those after them only name formulas.
    pub fn primary(&self) -> usize {
        self.cells.len() * if self.picks.1 > 1 { self.picks.1 + 1 } else { 1 }
    }

    pub fn placement(&self, values: &[bool]) -> Placement {
        let mut placement = Placement::of(CellSet::empty(self.eval.board().size()));
        for (slot, &cell) in self.cells.iter().enumerate() {
            if let Some(piece) = (0..self.picks.1).find(|&piece| self.holds(slot, piece).holds(values)) {
                placement.place(cell, self.picks.0 + piece as i64);
            }
        }
        placement
    }

    /// The clause that rules out `placement` and no other.
    pub fn other_than(&self, placement: &Placement) -> Constraint {
        Constraint::clause(self.cells.iter().enumerate().map(|(slot, &cell)| match placement.pick(cell) {
            0 => Literal::of(slot),
            pick => !self.holds(slot, (pick - self.picks.0) as usize),
        }))
    }

    fn one_of(&mut self, literals: impl Iterator<Item = Literal>) {
        self.add(Constraint::at_most(literals.map(|literal| (1, literal)), 1).expect("unit weights cannot overflow"));
    }

    pub fn add(&mut self, constraint: Constraint) {
        self.terms += 1 + constraint.terms.len() + constraint.unless.len();
        self.model.constraints.push(constraint);
        self.origins.constraints.push(self.origin);
    }

    /// Makes `formula` hold, unless one of `unless` does.
    fn assert(&mut self, formula: Formula, mut unless: Vec<Literal>) {
        match formula {
            Formula::Known(true) => {}
            Formula::Known(false) => self.add(Constraint::clause(unless)),
            Formula::Literal(literal) => self.add(Constraint::clause(unless.into_iter().chain([literal]))),
            Formula::All(parts) => parts.into_iter().for_each(|part| self.assert(part, unless.clone())),
            _ if !self.asserted.insert((formula.clone(), unless.clone())) => {}
            Formula::AtMost(constraint) => self.add(Constraint { unless, ..constraint }),
            Formula::Connected(nodes) => {
                self.terms += 4 * nodes.len();
                self.model.connections.push(Connection { nodes, unless });
                self.origins.connections.push(self.origin);
            }
            Formula::Any(mut parts) => {
                parts.sort_by_key(|part| !matches!(part, Formula::Literal(_)));
                let last = parts.pop().unwrap_or(Formula::Known(false));
                for part in parts {
                    unless.push(match part {
                        Formula::Literal(literal) => literal,
                        part => {
                            let witness = self.model.variable(0);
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
        let literal = self.model.variable(0);
        self.named.insert(formula.clone(), literal);
        self.define(formula.clone(), !literal);
        self.define(!formula, literal);
        literal
    }
}
