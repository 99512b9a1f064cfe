//! The keys of `[draw]`, each checked in the scope of `require`.

use super::checker::Checker;
use super::scope::Scope;
use crate::error::Result;
use crate::expr::syntax::Syntax;
use crate::expr::{Expr, Set, Shape};
use crate::grid::Offset;
use crate::rules::builtins::{Moment, Sort};
use crate::rules::drawing::{Motif, Says};

impl Checker<'_> {
    /// The value of a key of `[draw]`.
    pub(in crate::rules) fn motif(&mut self, syntax: &Syntax, says: Says) -> Result<Motif> {
        let cell = Scope::cell("draw", Moment::Nowhere);
        let scope = if self.verb == "place" { cell.placing() } else { cell };
        let sort = self.sort(syntax)?;
        let truth = (sort == Sort::Truth).then(|| self.truth(syntax, scope)).transpose()?;
        let only_where = |test: Expr, set| Motif::Toward(Set::new(Shape::If(test, set, Set::offsets([]))));
        Ok(match (says, truth) {
            (_, Some(test)) if test.constant() == Some(0) => Motif::Nothing,
            (Says::Words, _) => Motif::Words(self.print(syntax, scope)?),
            (Says::Where, _) => Motif::Cells(self.truth(syntax, scope)?),
            (Says::Together, _) if sort == Sort::Cells => Motif::Outside(self.cells(syntax, scope)?),
            (Says::Together, _) => Motif::Changes(self.number(syntax, scope)?),
            (Says::Between, Some(test)) => only_where(test, Set::offsets([Offset::HERE])),
            (Says::Joined, Some(test)) => {
                let near = Set::offsets(Offset::SIDES.into_iter().chain([Offset::HERE]));
                only_where(test, Set::new(Shape::Where(near, self.truth(syntax, scope.member())?)))
            }
            (Says::Whither, Some(_)) => {
                let error = self.error(syntax, "expected the step that this points along, found a truth");
                return Err(error.help("write it as in `if(placed, up_left, false)`"));
            }
            (Says::Whither | Says::Joined | Says::Between, None) => Motif::Toward(self.cells(syntax, scope)?),
        })
    }
}
