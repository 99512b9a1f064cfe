//! The answer: what it prints, and the queries about the solutions in it.

use super::scope::{Level, Moment, Scope};
use super::{Checker, Sort, at};
use crate::error::Result;
use crate::expr::arithmetic::{Binary, Sense};
use crate::expr::syntax::{Form, Piece, Syntax};
use crate::expr::{Expr, Op, Reply};
use crate::outcome::Ask;
use crate::rules::TOTAL;
use crate::rules::query::{BUILT_IN_SOLUTIONS, BUILT_IN_TOTAL, Pool, Print, Query, Stage, Tally};

impl Checker<'_> {
    /// The pieces of the answer, and the queries that they read.
    pub fn answer(&mut self) -> Result<(Vec<Print>, Vec<Query>)> {
        let scope = Scope { queries: true, ..Scope::board("answer") };
        let pieces = self.loader.written.answer.iter().map(|piece| match piece {
            Piece::Text(text) => Ok(Print::Text(text.clone())),
            Piece::Hole(syntax) => self.print(syntax, scope),
        });
        Ok((pieces.collect::<Result<_>>()?, std::mem::take(&mut self.queries)))
    }

    fn print(&mut self, syntax: &Syntax, scope: Scope) -> Result<Print> {
        self.node(syntax, |this, syntax| match (&*syntax.form, this.sort(syntax)?) {
            (Form::Text(text), _) => Ok(Print::Text(text.clone())),
            (Form::Call(name, arguments), Sort::Text) if name == "if" => {
                let [a, b] = [1, 2].map(|index| this.print(&arguments[index], scope).map(Box::new));
                Ok(Print::If(this.truth(&arguments[0], scope)?, a?, b?))
            }
            (Form::Call(..), Sort::Text) if scope.level.cell => {
                Err(this.error(syntax, "a grid cannot stand inside a grid"))
            }
            (Form::Call(_, arguments), Sort::Text) => this.grid(arguments, syntax, scope),
            _ => Ok(Print::Number(this.number(syntax, scope)?)),
        })
    }

    fn grid(&mut self, arguments: &[Syntax], syntax: &Syntax, scope: Scope) -> Result<Print> {
        let (each, pool) = (&arguments[arguments.len() - 1], arguments.first().filter(|_| arguments.len() == 2));
        if self.verb != "place" {
            return match pool {
                None => Ok(Print::Grid(None, Box::new(self.print(each, scope.member())?))),
                Some(pool) => {
                    Err(self.error(pool, "only a placement can be printed as a grid; `--show` draws any solution"))
                }
            };
        }
        let breaks_ties = !self.loader.written.keys.contains_key("gain");
        let query = Query { breaks_ties, ..self.question(&best_of("max", pool, syntax), scope)? };
        let query = self.register(query).query;
        Ok(Print::Grid(Some(query), Box::new(self.print(each, scope.placing().member())?)))
    }

    /// `min` or `max` on its own.
    pub(super) fn best_total(&mut self, name: &str, syntax: &Syntax, scope: Scope) -> Result<Expr> {
        self.query(&best_of(name, None, syntax), scope)
    }

    /// A call of `min`, `max`, `count` or `sum` over solutions.
    pub(super) fn query(&mut self, syntax: &Syntax, scope: Scope) -> Result<Expr> {
        let query = self.question(syntax, scope)?;
        Ok(at(Op::Query(self.register(query)), syntax))
    }

    fn question(&mut self, syntax: &Syntax, scope: Scope) -> Result<Query> {
        let Form::Call(name, arguments) = &*syntax.form else { return Err(self.mismatch(syntax, Sort::Number)) };
        if !scope.queries {
            return Err(self.out_of_scope(syntax, scope, "only `answer` can ask about the solutions"));
        }
        let (asker, walks) = (scope.sealed(), self.verb == "walk");
        let moment = if walks { Moment::Standing } else { Moment::Nowhere };
        let level = Level { cell: walks, member: false, moment, picks: self.verb == "place", solution: true };
        let member = Scope { level, ..asker.member() };

        let (pool, mut stages) = self.solutions(&arguments[0], member)?;
        match (name.as_str(), &arguments[1..]) {
            ("count", []) => {}
            ("count", [test]) => stages.push(Stage::Filter(self.truth(test, member)?)),
            ("min", [each]) => stages.push(Stage::Best(Sense::Min, self.of_solution(each, member)?)),
            ("max", [each]) => stages.push(Stage::Best(Sense::Max, self.of_solution(each, member)?)),
            _ => {
                let error = self.error(syntax, format!("`{name}` cannot range over solutions like this"));
                return Err(error.help("solutions have `count(S)`, `count(S, test)`, `min(S, e)` and `max(S, e)`"));
            }
        }
        let tally = (name == "count").then_some(Tally::Exact);
        let askers = stages.iter().fold(0, |askers, stage| askers | stage.expr().reads.cells >> 1);
        if askers >> Ask::LEVELS != 0 {
            return Err(self.error(syntax, format!("`here.` can go at most {} levels out of a query", Ask::LEVELS)));
        }
        let (askers, plan, syntax) = (askers as u8, Default::default(), syntax);
        let query = Query { pool, stages, tally, askers, breaks_ties: false, plan, syntax: syntax.clone() };
        if self.verb == "blast"
            && !query.plain().is_some_and(|(sense, of)| sense == Sense::Max && *of.op == Op::Var(TOTAL))
        {
            return Err(self.error(syntax, "a blast puzzle asks only for `max`"));
        }
        query.stages.iter().try_for_each(|stage| self.joins_only(stage.expr(), matches!(stage, Stage::Filter(_))))?;
        Ok(query)
    }

    /// The reply to `query`. Equal queries share one.
    fn register(&mut self, query: Query) -> Reply {
        let same =
            |other: &Query| (other.pool, &other.stages, &other.tally) == (query.pool, &query.stages, &query.tally);
        let known = self.queries.iter().position(same);
        let askers = query.askers | u8::from(query.is_local());
        let reply = Reply { query: known.unwrap_or(self.queries.len()), askers, counts: query.tally.is_some() };
        match known {
            Some(known) => self.queries[known].breaks_ties &= query.breaks_ties,
            None => self.queries.push(query),
        }
        reply
    }

    fn of_solution(&mut self, syntax: &Syntax, member: Scope) -> Result<Expr> {
        match &*syntax.form {
            Form::Name(name) if name == BUILT_IN_TOTAL => {
                Ok(self.placed_total.clone().unwrap_or(at(Op::Var(TOTAL), syntax)))
            }
            _ => self.number(syntax, member),
        }
    }

    fn solutions(&mut self, syntax: &Syntax, member: Scope) -> Result<(Pool, Vec<Stage>)> {
        self.node(syntax, |this, syntax| match &*syntax.form {
            _ if this.sort(syntax)? != Sort::Solutions => Err(this.mismatch(syntax, Sort::Solutions)),
            Form::Name(name) if name == "solutions" || name == BUILT_IN_SOLUTIONS => Ok((Pool::Solutions, Vec::new())),
            Form::Name(_) if this.verb != "walk" => Err(this.out_of_scope(syntax, member, "only routes start and end")),
            Form::Name(name) => {
                this.needs_cell(syntax, *member.asker.unwrap_or(&member))?;
                Ok((if name == "starting" { Pool::Starting } else { Pool::Ending }, Vec::new()))
            }
            Form::Call(name, arguments) if name != "if" => {
                let (pool, mut stages) = this.solutions(&arguments[0], member)?;
                stages.push(match name.as_str() {
                    "where" => Stage::Filter(this.truth(&arguments[1], member)?),
                    "argmin" => Stage::Best(Sense::Min, this.number(&arguments[1], member)?),
                    _ => Stage::Best(Sense::Max, this.number(&arguments[1], member)?),
                });
                Ok((pool, stages))
            }
            _ => {
                let error = this.error(syntax, "sets of solutions cannot be combined or chosen between");
                Err(error.help("narrow one with `where`, `argmin` and `argmax`, as in `where(solutions, a || b)`"))
            }
        })
    }

    /// Asks for no more of a count than `a op b` needs: its remainder, or how it compares with a constant.
    pub(super) fn loosen_counts(&mut self, op: Binary, a: &mut Expr, b: &mut Expr) {
        let (count, constant) = if op.compares() && a.reads.is_constant() { (b, a) } else { (a, b) };
        let Op::Query(Reply { query: index, .. }) = *count.op else { return };
        if self.queries[index].tally == Some(Tally::Exact) && constant.reads.is_constant() {
            let tally = match op {
                Binary::Remainder => Tally::Modulo(constant.clone()),
                _ if op.compares() => Tally::Against(constant.clone()),
                _ => return,
            };
            let reply = self.register(Query { tally: Some(tally), ..self.queries[index].clone() });
            *count = Expr::new(Op::Query(reply), count.span);
        }
    }
}

/// `sense(pool, total)`, as if it were written at `syntax`.
fn best_of(sense: &str, pool: Option<&Syntax>, syntax: &Syntax) -> Syntax {
    let name = |name: &str| Syntax::new(Form::Name(name.into()), syntax.span);
    let pool = pool.cloned().unwrap_or(name(BUILT_IN_SOLUTIONS));
    Syntax::new(Form::Call(sense.into(), vec![pool, name(BUILT_IN_TOTAL)]), syntax.span)
}
