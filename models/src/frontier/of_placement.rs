//! A placement as terms: a variable for each site that may be marked.

use indexmap::IndexMap;

use super::problem::{Decision, Problem};
use super::terms::Term;
use crate::cell_set::CellSet;
use crate::expr::Viewpoint;
use crate::expr::arithmetic::Binary;
use crate::id::LayerId;
use crate::layer::Site;
use crate::limits;
use crate::obstacle::Obstacle;
use crate::outcome::Ask;
use crate::play::Game;
use crate::rules::Place;

impl Problem<'_> {
    pub(super) fn of_placement(mut self, game: &Game, place: &Place, ask: Ask) -> Result<Self, Obstacle> {
        if place.joins().is_some() {
            return Err(Obstacle::Form("the rules cut the board into regions"));
        }
        let (size, mut sites) = (game.board.size(), Vec::new());
        for (layer, id) in place.decided.iter().zip(LayerId::all(place.decided.len())) {
            let (domain, numbers) = (layer.role.domain(), game.range(layer)?);
            let open = game.open(layer, &numbers)?;
            sites.extend(domain.sites(&open).map(|site| (id, site, numbers.clone())));
            self.unroller.marks.push(vec![Term::ZERO; domain.planes() * size.area()]);
        }
        sites.sort_by_key(|(_, site, _)| self.order.rank(size, site.cell));
        for (layer, site, numbers) in sites {
            self.unroller.marks[layer][site.index(size)] = self.decide(Decision::Mark(layer, site), numbers)?;
        }

        for requirement in &place.require {
            size.cells().try_for_each(|cell| self.demand(requirement, &Viewpoint::at(cell)))?;
        }
        self.keep_apart(game, place)?;
        Viewpoint::asking(ask, |asker| {
            let view = &asker.member(asker.cell);
            let query = &game.queries[ask.query];
            self.stages(query, |this, test| this.demand(test, view), |this, score| this.unroller.number(score, view))
        })?;
        Ok(self)
    }

    /// Requires that no two equal pieces are in conflict.
    fn keep_apart(&mut self, game: &Game, place: &Place) -> Result<(), Obstacle> {
        let (size, picks) = (game.board.size(), self.unroller.marks[LayerId::PICKS].clone());
        let open = CellSet::of(size, size.cells().filter(|&cell| picks[Site::from(cell).index(size)] != Term::ZERO));
        let cliques = game.cliques(place, &open, limits::VARIABLES)?;
        for number in game.range(place.pieces())?.take_while(|_| !cliques.is_empty()) {
            self.unroller.spend(cliques.items().len())?;
            let (number, mut rivals) = (self.unroller.terms.int(number), IndexMap::<_, Vec<Term>>::new());
            for clique in cliques.iter() {
                let terms = &mut self.unroller.terms;
                let mut holds =
                    Vec::from_iter(clique.iter().map(|cell| terms.binary(Binary::Equal, picks[cell.index()], number)));
                holds.sort_by_key(|&holds| terms.facts(holds).first);
                match holds[..] {
                    [earlier, later] => rivals.entry(later).or_default().push(earlier),
                    _ => self.require_sum(holds, Binary::AtMost, Term::ONE),
                }
            }
            // A cell need remember only whether any earlier one bars it, and not which.
            for (later, earlier) in rivals {
                let terms = &mut self.unroller.terms;
                let sum = terms.sum(earlier);
                let is_free = terms.binary(Binary::Equal, sum, Term::ZERO);
                let truth = terms.choose(later, is_free, Term::ONE);
                self.require(truth);
            }
        }
        Ok(())
    }
}
