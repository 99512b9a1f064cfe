//! A route that lands on no cell twice, as terms: a variable for each move, start and end.
//!
//! Moves that are joined, and that enter and leave each cell once but for one start and one end, are just such a route.
//! Where every move can be made backwards, two cells need only one variable: the start gives the direction.

use std::collections::BTreeMap;

use indexmap::IndexMap;

use super::problem::{Decision, Problem};
use super::terms::Term;
use crate::expr::arithmetic::Binary;
use crate::expr::{Expr, Op, Viewpoint};
use crate::grid::Cell;
use crate::limits;
use crate::obstacle::Obstacle;
use crate::outcome::Ask;
use crate::play::{Game, Landing};
use crate::rules::query::Pool;
use crate::rules::{Var, Walk};

/// The gain of each move.
type Moves = BTreeMap<(Cell, Cell), i64>;

/// For each cell, the variables that lead into it, and those that lead out.
type Doors = Vec<[Vec<Term>; 2]>;

impl Problem<'_> {
    pub(super) fn of_routes(mut self, game: &Game, walk: &Walk, ask: Ask) -> Result<Self, Obstacle> {
        let (size, query) = (game.board.size(), &game.queries[ask.query]);
        if walk.walkers.is_some() || query.pool != Pool::Solutions {
            return Err(Obstacle::Form("there are several walkers, or the query is about the routes of one cell"));
        }
        let (mut starts, mut moves) = (BTreeMap::new(), Moves::new());
        let on = game.landings(walk, |Landing { from, to, fresh, again }| {
            match (from, fresh) {
                (Some(_), _) if again.is_some() => return Err(Obstacle::Form("a route may land on a cell twice")),
                (Some(from), Some(gain)) if from != to => _ = moves.insert((from, to), gain),
                (None, Some(gain)) => _ = starts.insert(to, gain),
                _ => {}
            }
            Ok(limits::within(moves.len(), limits::VARIABLES, "moves")?)
        })?;
        let tolls = tolls(&moves, size.area());
        let (toll, order) = (|cell: Cell| tolls.as_ref().map_or(0, |tolls| tolls[cell.index()]), self.order);

        let mut decisions: Vec<_> = starts.keys().map(|&cell| Decision::Start(cell)).collect();
        decisions.extend(self.possible_ends(&walk.end, on.iter())?.into_iter().map(Decision::End));
        let is_kept = |&&(from, to): &&(Cell, Cell)| tolls.is_none() || from < to;
        decisions.extend(moves.keys().filter(is_kept).map(|&(from, to)| Decision::Move(from, to)));
        decisions.sort_by_key(|decision| match *decision {
            Decision::Move(from, to) => order.rank(size, from).min(order.rank(size, to)),
            Decision::Start(cell) | Decision::End(cell) => order.rank(size, cell),
            Decision::Mark(..) => unreachable!("a route has no layers"),
        });

        let mut doors: Doors = vec![Default::default(); size.area()];
        let (mut begun, mut ends, mut edges, mut gains) = (Vec::new(), Vec::new(), Vec::new(), Vec::new());
        for decision in decisions {
            let variable = self.decide(decision, 1..=1)?;
            match decision {
                Decision::Start(cell) => {
                    doors[cell.index()][0].push(variable);
                    begun.push(variable);
                    gains.push((starts[&cell].checked_sub(toll(cell)), variable));
                }
                Decision::End(cell) => {
                    doors[cell.index()][1].push(variable);
                    ends.push((cell, variable));
                }
                Decision::Move(from, to) => {
                    doors[from.index()][1].push(variable);
                    doors[to.index()][0].push(variable);
                    edges.push((from, to, variable));
                    gains.push((moves[&(from, to)].checked_sub(toll(to)), variable));
                }
                Decision::Mark(..) => {}
            }
        }
        let visited = Vec::from_iter(doors.into_iter().map(|doors| self.pass_through(doors, tolls.is_some())));
        gains.extend(size.cells().map(|cell| (Some(toll(cell)), visited[cell.index()])));

        let terms = &mut self.unroller.terms;
        let gains = Vec::from_iter(
            gains.into_iter().map(|(gain, is_so)| gain.map_or(Term::UNDEFINED, |gain| terms.scaled(gain, is_so))),
        );
        let sums = [terms.sum(gains), terms.sum(edges.iter().map(|edge| edge.2))];
        let var = |(place, var): (usize, &Var)| match (var.remainder_of, &*var.next.op) {
            (Some(whole), Op::Binary(op, _, divisor)) => {
                let divisor = terms.int(divisor.constant()?);
                Some(terms.binary(*op, sums[whole.index()], divisor))
            }
            _ => sums.get(place).copied(),
        };
        self.unroller.vars = walk.vars.iter().enumerate().map(var).collect();
        self.require_sum(begun, Binary::Equal, Term::ONE);
        self.require_sum(ends.iter().map(|end| end.1), Binary::Equal, Term::ONE);
        self.connect(size.cells().zip(visited.iter().copied()).filter(|node| node.1 != Term::ZERO).collect(), edges);
        self.unroller.marks.push(visited);

        Viewpoint::asking(ask, |asker| {
            let read = |this: &mut Self, expr: &Expr| this.at_the_end(expr, &ends, asker);
            let keep = |this: &mut Self, test: &Expr| read(this, test).map(|truth| this.require(truth));
            keep(&mut self, &walk.end).and_then(|()| self.stages(query, keep, read))
        })?;
        Ok(self)
    }

    /// Those of `cells` where `end` is not false at once, whatever the route.
    fn possible_ends(&self, end: &Expr, cells: impl Iterator<Item = Cell>) -> Result<Vec<Cell>, Obstacle> {
        let test = end.without_vars(true);
        if !test.reads.is_static() {
            return Err(Obstacle::Form("`end` reads `stuck`"));
        }
        let passes = cells.map(|cell| Ok(self.unroller.eval.holds(&test, &Viewpoint::at(cell))?.then_some(cell)));
        passes.filter_map(Result::transpose).collect()
    }

    /// Requires a cell to be entered once and left once, or not at all. Returns the truth that it is.
    fn pass_through(&mut self, doors: [Vec<Term>; 2], either_way: bool) -> Term {
        let terms = &mut self.unroller.terms;
        let [ins, outs] = doors.map(|doors| terms.sum(doors));
        let (used, two) = (terms.sum([ins, outs]), terms.int(2));
        let (is_visited, is_passed) =
            (terms.binary(Binary::Greater, used, Term::ZERO), terms.binary(Binary::Equal, used, two));
        let truths = [terms.choose(is_visited, is_passed, Term::ONE), terms.binary(Binary::Equal, ins, outs)];
        truths.into_iter().take(if either_way { 1 } else { 2 }).for_each(|truth| self.require(truth));
        is_visited
    }

    /// The value of `expr` at whichever of the `ends` the route has.
    fn at_the_end(&mut self, expr: &Expr, ends: &[(Cell, Term)], asker: &Viewpoint) -> Result<Term, Obstacle> {
        let mut cases = IndexMap::<Term, Vec<Term>>::new();
        for &(cell, is_end) in ends {
            cases.entry(self.unroller.number(expr, &asker.member(cell))?).or_default().push(is_end);
        }
        let (terms, is_alike) = (&mut self.unroller.terms, cases.len() == 1);
        let case = |(value, ends)| {
            let is_so = if is_alike { Term::ONE } else { terms.sum(ends) };
            terms.choose(is_so, value, Term::ZERO)
        };
        let cases = Vec::from_iter(cases.into_iter().map(case));
        Ok(terms.sum(cases))
    }
}

/// A toll for each cell, such that each move gains as much as its way back, besides the toll of the cell it enters.
fn tolls(moves: &Moves, cells: usize) -> Option<Vec<i64>> {
    let mut tolls: Vec<Option<i64>> = vec![None; cells];
    for first in (0..cells).map(Cell::new) {
        let mut pending = vec![(first, tolls[first.index()].unwrap_or(0))];
        while let Some((from, toll)) = pending.pop() {
            match tolls[from.index()].replace(toll) {
                Some(known) if known == toll => continue,
                Some(_) => return None,
                None => {}
            }
            for (&(_, to), gain) in moves.range((from, Cell::new(0))..(Cell::new(from.index() + 1), Cell::new(0))) {
                pending.push((to, gain.checked_sub(*moves.get(&(to, from))?)?.checked_add(toll)?));
            }
        }
    }
    tolls.into_iter().collect()
}
