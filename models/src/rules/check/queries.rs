//! The answer, and the queries about the solutions in it.

use super::checker::Checker;
use super::scope::Scope;
use crate::error::{Error, Result};
use crate::expr::arithmetic::{Binary, Sense};
use crate::expr::syntax::{Form, Piece, Syntax};
use crate::expr::{Expr, Leaf, Op, Reads, Reply};
use crate::id::{QueryId, VarId};
use crate::outcome::Ask;
use crate::rules::builtins::{OWN, Solutions};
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

    /// The query for the placement that `syntax` prints: one of those in `pool` that has the greatest total.
    pub(super) fn best_placement(&mut self, pool: Option<&Syntax>, syntax: &Syntax, scope: Scope) -> Result<QueryId> {
        let own = |name| Syntax::new(Form::Name(format!("{OWN}{name}")), syntax.span);
        let (pool, total) = (pool.cloned().unwrap_or(own("solutions")), own("total"));
        let mut best = self.solutions(&pool, scope)?;
        best.1.push(Stage::Best(Sense::Max, self.number(&total, scope.placing())?));
        let query = self.query(best, None, &Syntax::new(Form::Call("max".into(), vec![pool, total]), syntax.span))?;
        Ok(self.register(Query { breaks_ties: !self.loader.written.keys.contains_key("gain"), ..query }).query)
    }

    /// A query whose finding holds one of the `routes`, if there is any.
    pub(super) fn any_route(&mut self, routes: &Syntax, scope: Scope) -> Result<QueryId> {
        if self.verb != "walk" {
            return Err(self.error(routes, "only routes can be printed like this, and these rules have no [walk]"));
        }
        let solutions = self.solutions(routes, scope)?;
        let query = match self.optimum(&solutions) {
            Some(call) => self.query(solutions, None, &call)?,
            None => self.query(
                solutions,
                Some(Tally::Against(Expr::int(0))),
                &Syntax::new(Form::Call("count".into(), vec![routes.clone()]), routes.span),
            )?,
        };
        Ok(self.register(query).query)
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
        query.stages.iter().try_for_each(|stage| self.joins_only(stage.expr(), stage.is_filter()))?;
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
