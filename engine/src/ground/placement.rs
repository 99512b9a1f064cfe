//! A placement's rules, grounded: constraints for its choices, its requirements and its conflicts.

use gridproof_models::cell_set::CellSet;

use gridproof_models::expr::{Expr, Op, Viewpoint};
use gridproof_models::generic::Literal;
use gridproof_models::rules::Place;

use super::conflicts;
use super::decisions::Decisions;
use super::formula::Formula;
use super::grounder::{Given, Grounder, Hold};
use super::model::{Constraint, Origin};
use crate::context::{Context, Stop};

impl<'a> Grounder<'a> {
    /// Grounds the rules. The model is exact once its `alarms` have been ruled out.
    pub fn of(context: Context<'a>, place: &Place, hold: Hold) -> Result<Self, Stop> {
        let (size, mut this) =
            (context.game.board.size(), Self::new(context, Decisions::new(context.game, &place.decided)?, hold));
        let on = CellSet::of(size, this.model.decisions.pieces().sites.iter().map(|site| site.cell));
        this.model.cliques = conflicts::merged(
            &context.game.cliques(place, &on, context.budget.most_edges())?,
            size.area(),
            context.budget,
        )?;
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
        // Givens come first, so that the other rules are grounded with them filled in.
        let is_local = |rule: &Expr| {
            hold != Hold::Unless && !rule.mentions(|op| !op.is_arithmetic() && !matches!(op, Op::Int(_) | Op::Leaf(_)))
        };
        let (local, others): (Vec<_>, Vec<_>) = place.require.iter().enumerate().partition(|rule| is_local(rule.1));
        this.everywhere(&local)?;
        this.note_givens();
        this.everywhere(&others)?;
        (0..this.model.cliques.len()).try_for_each(|clique| this.all_different(clique))?;
        this.origin = Origin::Definition;

        this.settle().map(|()| this)
    }

    /// States some requirements, each with its place, at every cell.
    fn everywhere(&mut self, requirements: &[(usize, &Expr)]) -> Result<(), Stop> {
        for &(index, requirement) in requirements {
            for cell in
                self.eval.board().size().cells().take(if requirement.reads.is_global() { 1 } else { usize::MAX })
            {
                self.origin = Origin::Requirement(index, cell);
                self.state(requirement, &Viewpoint::at(cell))?;
            }
        }
        Ok(())
    }

    /// Notes the facts so far, and that a piece which is given is not in the other cells of its cliques.
    fn note_givens(&mut self) {
        let given = |origin, cause| Given { origin, cause, is_read: false.into() };
        let (pieces, variables) = (self.model.decisions.pieces(), self.model.decisions.variables());
        let facts = self.facts.iter().filter(|fact| fact.0.variable() < variables);
        self.givens = facts.map(|(&fact, &origin)| (fact, given(origin, None))).collect();
        for (place, clique) in self.model.cliques.iter().enumerate().filter(|_| !self.facts.is_empty()) {
            for &cell in clique {
                let mut choices = pieces.choices(cell.into());
                let Some((piece, fact)) = choices.find(|&(piece, holds)| piece != 0 && self.facts.contains_key(&holds))
                else {
                    continue;
                };
                for struck in
                    clique.iter().filter(|&&other| other != cell).filter_map(|&other| pieces.holds(other, piece))
                {
                    self.givens.entry(!struck).or_insert_with(|| given(Origin::Conflict(place), Some(fact)));
                }
            }
        }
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
    pub fn demand(&mut self, origin: Origin, truth: &Expr, view: &Viewpoint) -> Result<(), Stop> {
        self.origin = origin;
        self.state(truth, view)?;
        self.origin = Origin::Definition;
        self.settle()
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
            _ if self.eval.signature(truth, view).is_some_and(|own| !self.known.demanded.insert(own)) => {
                return Ok(Formula::Known(true));
            }
            _ => {}
        }
        self.own_truth(truth, view)
    }
}
