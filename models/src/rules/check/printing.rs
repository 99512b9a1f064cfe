//! What the answer prints: numbers, texts, grids and lists.

use super::checker::Checker;
use super::scope::Scope;
use crate::error::Result;
use crate::expr::syntax::{Form, Syntax};
use crate::rules::builtins::Sort;
use crate::rules::query::Print;

impl Checker<'_> {
    pub(super) fn print(&mut self, syntax: &Syntax, scope: Scope) -> Result<Print> {
        self.node(syntax, |this, syntax| match (&*syntax.form, this.sort(syntax)?) {
            (Form::Text(text), _) => Ok(Print::Text(text.clone())),
            (Form::Call(name, arguments), Sort::Text) if name == "if" => {
                let [a, b] = [1, 2].map(|index| this.print(&arguments[index], scope).map(Box::new));
                Ok(Print::If(this.truth(&arguments[0], scope)?, a?, b?))
            }
            (Form::Call(name, _), Sort::Text) if name == "nth" => {
                let either = |test, a, b| Print::If(test, Box::new(a), Box::new(b));
                this.nth(syntax, scope, |this, choice| this.print(choice, scope), either)
            }
            (form, Sort::Text) if !matches!(form.name(), Some("grid" | "list" | "moves")) => {
                Ok(Print::Word(this.word(syntax, scope)?))
            }
            (Form::Call(name, _), Sort::Text) if scope.level.cell => {
                Err(this.error(syntax, format!("`{name}` cannot stand inside a grid or a list")))
            }
            (Form::Call(name, arguments), Sort::Text) if name == "moves" => {
                let letters = if let Form::Text(text) = &*this.resolved(&arguments[1]).form {
                    text.chars().collect()
                } else {
                    Vec::new()
                };
                let refusal = |_| {
                    this.error(&arguments[1], "expected a letter each for up, down, left and right, such as 'UDLR'")
                };
                let letters = letters.try_into().map_err(refusal)?;
                Ok(Print::Moves(this.any_route(&arguments[0], scope)?, letters, syntax.span))
            }
            (Form::Call(name, arguments), Sort::Text)
                if name == "list" && this.sort(&arguments[0])? == Sort::Solutions =>
            {
                let query = this.any_route(&arguments[0], scope)?;
                let pieces = arguments[1].form.children().map(|piece| this.print(piece, scope.member()));
                Ok(Print::Route(query, pieces.collect::<Result<_>>()?))
            }
            (Form::Call(name, arguments), Sort::Text) if name == "list" => {
                this.showing(None, syntax, scope, |this, scope| this.list(&arguments[0], &arguments[1], scope))
            }
            (Form::Call(_, arguments), Sort::Text) => {
                let has_pool =
                    arguments.len() == 3 || arguments.len() == 2 && this.sort(&arguments[0])? == Sort::Solutions;
                let (pool, rest) = arguments.split_at(has_pool.into());
                this.showing(pool.first(), syntax, scope, |this, scope| this.grid(&rest[0], rest.get(1), scope))
            }
            _ => Ok(Print::Number(this.number(syntax, scope)?)),
        })
    }

    /// The piece that `check` makes. In a placement, it is about one of the best solutions in `pool`.
    fn showing(
        &mut self,
        pool: Option<&Syntax>,
        call: &Syntax,
        scope: Scope,
        check: impl FnOnce(&mut Self, Scope) -> Result<Print>,
    ) -> Result<Print> {
        match pool {
            _ if self.verb == "place" => {
                let query = self.best_placement(pool, call, scope)?;
                Ok(Print::Placing(query, Box::new(check(self, scope.placing())?)))
            }
            Some(pool) => {
                Err(self.error(pool, "only a placement can be printed as a grid; `--show` draws any solution"))
            }
            None => check(self, scope),
        }
    }

    fn grid(&mut self, each: &Syntax, gap: Option<&Syntax>, scope: Scope) -> Result<Print> {
        let gap = match gap.map(|gap| (gap, &*self.resolved(gap).form)) {
            None => " ".into(),
            Some((_, Form::Text(text))) => text.clone(),
            Some((gap, _)) => return Err(self.error(gap, "expected the text between two cells in quotes, such as ''")),
        };
        Ok(Print::Grid(Box::new(self.print(each, scope.member())?), gap))
    }

    fn list(&mut self, members: &Syntax, line: &Syntax, scope: Scope) -> Result<Print> {
        let pieces = |this: &mut Self, member| -> Result<Vec<Print>> {
            line.form.children().map(|piece| this.print(piece, member)).collect()
        };
        if self.sort(members)? == Sort::Entries {
            let list = self.entries(members)?;
            return Ok(Print::Entries(list, pieces(self, scope.entry(list))?));
        }
        Ok(Print::Cells(self.cells(members, scope)?, pieces(self, scope.member())?))
    }
}
