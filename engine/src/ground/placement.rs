//! A placement's rules, grounded: constraints for its choices, its requirements and its conflicts.

use gridproof_models::cell_set::CellSet;

use gridproof_models::expr::{Expr, Op, Viewpoint};
use gridproof_models::generic::Literal;
use gridproof_models::rules::Place;

use super::conflicts;
use super::decisions::Decisions;
use super::formula::Formula;
use super::grounder::Grounder;
use super::model::{Constraint, Origin};
use crate::context::{Context, Stop};

/// Whether the requirements are there to stay.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Hold {
    /// They are, so what one says outright may make the model of another smaller.
    Always,
    /// Some may be lifted, to find which are to blame.
    Unless,
}

impl<'a> Grounder<'a> {
    /// Grounds the rules. The model is exact once its `alarms` have been ruled out.
    pub fn of(context: Context<'a>, place: &Place, rules: Hold) -> Result<Self, Stop> {
        let (size, mut this) =
            (context.game.board.size(), Self::new(context, Decisions::new(context.game, &place.decided)?));
        let on = CellSet::of(size, this.model.decisions.pieces().sites.iter().map(|site| site.cell));
        this.model.cliques = conflicts::merged(&conflicts::cliques(context, place, &on)?, size.area(), context.budget)?;
        let layers = this.model.decisions.layers.iter().enumerate();
        for (layer, site) in
            Vec::from_iter(layers.flat_map(|(index, layer)| layer.sites.iter().map(move |&site| (index, site))))
        {
            let choices: Vec<Literal> =
                this.model.decisions.layers[layer].choices(site).map(|choice| choice.1).collect();
            // Two choices are a literal and its negation.
            if choices.len() > 2 {
                this.add(Constraint::AtMostOne(choices.clone()));
                this.model.choices.push(choices.iter().copied());
                this.add(Constraint::clause(choices));
                this.fits()?;
            }
        }
        place.joins().into_iter().for_each(|joins| this.regions(joins));
        for (index, requirement) in place.require.iter().enumerate() {
            for cell in size.cells().take(if requirement.reads.is_global() { 1 } else { usize::MAX }) {
                this.origin = Origin::Requirement(index, cell);
                this.state(requirement, &Viewpoint::at(cell))?;
            }
        }
        (0..this.model.cliques.len()).try_for_each(|clique| this.all_different(clique))?;
        this.origin = Origin::Definition;
        if rules == Hold::Unless {
            this.facts.clear();
        }
        this.settle().map(|()| this)
    }

    /// No two cells of a clique hold the same piece.
    fn all_different(&mut self, clique: usize) -> Result<(), Stop> {
        self.origin = Origin::Conflict(clique);
        let (cells, pieces) = (self.model.cliques[clique].to_vec(), self.model.decisions.pieces().numbers());
        let is_full = cells.len() == pieces.len();
        for piece in pieces {
            let decisions = self.model.decisions.pieces();
            let holders: Vec<Literal> = cells.iter().filter_map(|&cell| decisions.holds(cell, piece)).collect();
            let gaps = cells.iter().filter_map(|&cell| decisions.holds(cell, 0));
            // A full clique with as many cells as pieces has every piece. Said outright, it spares much search.
            let somewhere = is_full.then(|| Constraint::clause(holders.iter().copied().chain(gaps)));
            self.add(Constraint::AtMostOne(holders));
            somewhere.into_iter().for_each(|clause| self.add(clause));
        }
        self.fits()
    }

    /// Makes a truth hold wherever it has a value.
    pub fn demand(&mut self, truth: &Expr, view: &Viewpoint) -> Result<(), Stop> {
        self.state(truth, view).and_then(|()| self.settle())
    }

    /// The same, but what it asks of floods is left to be [settled](Self::settle).
    fn state(&mut self, truth: &Expr, view: &Viewpoint) -> Result<(), Stop> {
        let (formula, _) = self.at_home(view, |this| this.undemanded(truth, view))?;
        let alarm = self.alarm();
        self.assert(formula, alarm.into_iter().collect());
        self.fits()
    }

    /// A truth that must hold, less the parts that were demanded before: all cells of a group ask the same of it.
    fn undemanded(&mut self, truth: &Expr, view: &Viewpoint) -> Result<Formula, Stop> {
        match &*truth.op {
            _ if !truth.reads.picks => {}
            Op::If(condition, a, b) if !condition.reads.picks => {
                return self.undemanded(if self.eval.holds(condition, view)? { a } else { b }, view);
            }
            Op::If(a, b, otherwise) if otherwise.constant() == Some(0) => {
                let a = self.undemanded(a, view)?;
                let b = self.under(&a, true, |this| this.undemanded(b, view))?;
                return Ok(Formula::all([a, b]));
            }
            _ => {
                let mut signature = vec![std::ptr::from_ref::<Op>(&truth.op).addr() as i64];
                if self.sign(truth, view, &mut signature).is_some() && !self.demanded.insert(signature) {
                    return Ok(Formula::Known(true));
                }
            }
        }
        self.own_truth(truth, view) }

    /// Adds all that `expr` takes from the cell at hand, if that is only numbers and groups.
    fn sign(&self, expr: &Expr, view: &Viewpoint, signature: &mut Vec<i64>) -> Option<()> {
        match &*expr.op {
            _ if expr.reads.cells == 0 => {}
            _ if !expr.reads.picks => signature.push(self.eval.int(expr, view).ok()?),
            op if op.is_arithmetic() => op.operands().try_for_each(|operand| self.sign(operand, view, signature))?,
            _ => signature.push(expr.groups()?.of[view.cell.index()].map_or(-1, i64::from)),
        }
        Some(())
    }
}
