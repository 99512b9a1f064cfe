//! The answer: what it prints, and the queries about the solutions in it.

use super::checker::Checker;
use super::scope::Scope;
use crate::error::{Error, Result};
use crate::expr::arithmetic::{Binary, Sense};
use crate::expr::syntax::{Form, Piece, Syntax};
use crate::expr::{Expr, Leaf, Op, Reads, Reply};
use crate::id::{QueryId, VarId};
use crate::outcome::Ask;
use crate::rules::builtins::{OWN, Solutions, Sort};
use crate::rules::query::{Print, Query, Stage, Tally};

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
        let own = |name| Syntax::new(Form::Name(format!("{OWN}{name}")), syntax.span);
        let (pool, total) = (pool.cloned().unwrap_or(own("solutions")), own("total"));
        let mut best = self.solutions(&pool, scope)?;
        best.1.push(Stage::Best(Sense::Max, self.number(&total, scope.placing())?));
        let query = self.query(best, None, &Syntax::new(Form::Call("max".into(), vec![pool, total]), syntax.span))?;
        let query = self.register(Query { breaks_ties: !self.loader.written.keys.contains_key("gain"), ..query }).query;
        Ok(Print::Grid(Some(query), Box::new(self.print(each, scope.placing().member())?)))
    }

    /// Reads the reply to the query that `call` is.
    pub(super) fn ask(&mut self, solutions: Solutions, tally: Option<Tally>, call: &Syntax) -> Result<Op> {
        let query = self.query(solutions, tally, call)?;
        Ok(Op::Leaf(Leaf::Query(self.register(query))))
    }

    fn query(&self, (pool, stages): Solutions, tally: Option<Tally>, call: &Syntax) -> Result<Query> {
        let reads = stages.iter().fold(Reads::default(), |reads, stage| reads | stage.expr().reads);
        let askers = self.contacts(reads).fold(reads.cells >> 1, |askers, level| askers | 1 << level);
        if askers >> Ask::LEVELS != 0 {
            return Err(self.too_far_out(call));
        }
        let (askers, plan, syntax) = (askers as u8, Default::default(), call.clone());
        let query = Query { pool, stages, tally, askers, breaks_ties: false, plan, syntax };
        if self.verb == "blast"
            && query.plain().map(|(sense, of)| (sense, of.var())) != Some((Sense::Max, Some(VarId::TOTAL)))
        {
            return Err(self.error(call, "a blast puzzle asks only for `max`"));
        }
        query.stages.iter().try_for_each(|stage| self.joins_only(stage.expr(), matches!(stage, Stage::Filter(_))))?;
        Ok(query)
    }

    pub(super) fn too_far_out(&self, call: &Syntax) -> Error {
        self.error(call, format!("`here.` can go at most {} levels out of a query", Ask::LEVELS))
    }

    /// The reply to `query`. Equal queries share one.
    fn register(&mut self, query: Query) -> Reply {
        let same =
            |other: &Query| (other.pool, &other.stages, &other.tally) == (query.pool, &query.stages, &query.tally);
        let known = self.queries.iter().position(same);
        let askers = query.askers | u8::from(query.is_local());
        let reply =
            Reply { query: QueryId::new(known.unwrap_or(self.queries.len())), askers, counts: query.tally.is_some() };
        match known {
            Some(known) => self.queries[known].breaks_ties &= query.breaks_ties,
            None => self.queries.push(query),
        }
        reply
    }

    /// Asks for no more of a count than `a op b` needs: its remainder, or how it compares with a constant.
    pub(super) fn loosen_counts(&mut self, op: Binary, a: &mut Expr, b: &mut Expr) {
        let (count, constant) = if op.compares() && a.reads.is_constant() { (b, a) } else { (a, b) };
        let Op::Leaf(Leaf::Query(Reply { query: index, .. })) = *count.op else { return };
        if self.queries[index].tally == Some(Tally::Exact) && constant.reads.is_constant() {
            let tally = match (op, op.compares()) {
                (Binary::Remainder, _) => Tally::Modulo(constant.clone()),
                (_, true) => Tally::Against(constant.clone()),
                _ => return,
            };
            let reply = self.register(Query { tally: Some(tally), ..self.queries[index].clone() });
            *count = Expr::leaf(Leaf::Query(reply), count.span);
        }
    }
}
