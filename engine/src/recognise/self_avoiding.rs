//! Walks that read `visited` only to land on no cell twice.

use gridproof_models::expr::arithmetic::Unary;
use gridproof_models::expr::{Expr, Leaf, Op};
use gridproof_models::id::VarId;
use gridproof_models::outcome::Ask;
use gridproof_models::play::Game;
use gridproof_models::rules::Walk;

/// The walk that may land on a cell again, if that is all that `walk` forbids by `visited`.
pub(crate) fn relaxed(game: &Game, walk: &Walk, ask: Ask) -> Option<Walk> {
    let (space, reads) = (game.queries[ask.query].whole(game.space(ask)), |expr: &Expr| expr.reads.var(VarId::VISITED));
    let relaxed = Walk { allow: without_the_ban(&walk.allow)?, ..walk.clone() };
    let updates = space.tracked.iter().map(|&var| &walk.vars[var].next);
    let stages = game.queries[ask.query].stages.iter().map(|stage| stage.expr());
    let is_plain = ![&relaxed.allow, &walk.cross, &walk.end].into_iter().chain(updates).chain(stages).any(reads);
    let is_stuck = |op: &Op| *op == Op::Leaf(Leaf::Stuck);
    (is_plain && !walk.moves.reads.var(VarId::VISITED) && !walk.end.mentions(is_stuck) && walk.walkers.is_none())
        .then_some(relaxed)
}

/// `test` without `!visited`, if that is among the truths that it joins by `&&`.
fn without_the_ban(test: &Expr) -> Option<Expr> {
    match &*test.op {
        Op::Unary(Unary::Not, visited) if *visited.op == Op::Leaf(Leaf::Visited) => Some(Expr::int(1)),
        Op::If(a, b, no) if no.constant() == Some(0) => match (without_the_ban(a), without_the_ban(b)) {
            (None, None) => None,
            (first, second) => Some(first.unwrap_or(a.clone()).and(second.unwrap_or(b.clone()))),
        },
        _ => None,
    }
}
