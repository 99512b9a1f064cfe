//! Sets of cells and of solutions, by a plain walk of the syntax.

use std::collections::BTreeSet;

use gridproof_models::expr::arithmetic::{Binary, Sense};
use gridproof_models::expr::syntax::{Form, Infix, Syntax};
use gridproof_models::expr::{Cause, Fault};
use gridproof_models::grid::Cell;
use gridproof_models::outcome::Solution;

use super::interpret::{BUILT_IN_TOTAL, Interpreter, Position, Sort};
use crate::context::Stop;

type Cells = BTreeSet<Cell>;

/// Some of the listed solutions, and whether routes that go round a loop would belong with them.
type Chosen = (Vec<usize>, bool);

fn loops_matter() -> Stop {
    Stop::unsupported("brute force lists no route that goes round a loop, and this query may need them")
}

impl Interpreter<'_> {
    pub fn after(&self, cell: Cell, (rows, cols): (i64, i64)) -> Option<Cell> {
        let (row, col) = self.board.size().position(cell);
        let within = |position: usize, step: i64, extent: usize| {
            usize::try_from(step.checked_add(position as i64)?).ok().filter(|&to| to < extent)
        };
        Some(self.board.size().cell(within(row, rows, self.board.rows())?, within(col, cols, self.board.cols())?))
    }

    /// The offsets of a shape that is made of nothing else.
    pub fn offsets(&self, syntax: &Syntax, position: &Position) -> Result<BTreeSet<(i64, i64)>, Stop> {
        self.offsets_within(self.board.rows().max(self.board.cols()) as i64, syntax, position)
    }

    /// The same, with figures cut off at `reach`.
    pub fn offsets_within(
        &self,
        reach: i64,
        syntax: &Syntax,
        position: &Position,
    ) -> Result<BTreeSet<(i64, i64)>, Stop> {
        let offsets = |syntax| self.offsets_within(reach, syntax, position);
        let those = |test: &dyn Fn(i64, i64) -> bool| {
            self.work((reach * reach) as usize)?;
            Ok((-reach..=reach)
                .flat_map(|r| (-reach..=reach).map(move |c| (r, c)))
                .filter(|&(r, c)| test(r, c))
                .collect())
        };
        match &*self.resolved(syntax).form {
            Form::Infix(Infix::Union, a, b) => Ok(&offsets(a)? | &offsets(b)?),
            Form::Infix(Infix::Intersection, a, b) => Ok(&offsets(a)? & &offsets(b)?),
            Form::Infix(_, a, b) => Ok(&offsets(a)? - &offsets(b)?),
            Form::Name(name) if name == "sides" => Ok([(-1, 0), (0, -1), (0, 1), (1, 0)].into()),
            Form::Name(name) if name == "corners" => Ok([(-1, -1), (-1, 1), (1, -1), (1, 1)].into()),
            Form::Name(name) if name != "false" => {
                let has = |word| i64::from(name.contains(word));
                Ok([(has("down") - has("up"), has("right") - has("left"))].into())
            }
            Form::Call(name, arguments) if name == "if" || name == "nth" => {
                offsets(self.chosen(name, arguments, position)?)
            }
            Form::Call(name, arguments) if name == "sides" => {
                let (word, sides) = (self.text(&arguments[0], position)?, [(-1, 0), (0, 1), (1, 0), (0, -1)]);
                Ok("nesw".chars().zip(sides).filter(|side| word.contains(side.0)).map(|side| side.1).collect())
            }
            Form::Call(name, arguments) if name == "toward" => {
                let word = self.text(&arguments[0], position)?;
                let count = |letter| word.matches(letter).count() as i64;
                Ok([(count('s') - count('n'), count('e') - count('w'))]
                    .into_iter()
                    .filter(|&step| step != (0, 0))
                    .collect())
            }
            Form::Call(name, arguments) => {
                let (a, b) =
                    (self.number(&arguments[0], position)?, self.number(&arguments[arguments.len() - 1], position)?);
                let sizes = |a: i64, b: i64| (a.unsigned_abs(), b.unsigned_abs());
                match name.as_str() {
                    "square" => those(&|r, c| r.abs().max(c.abs()) <= a),
                    "diamond" => those(&|r, c| r.abs() + c.abs() <= a),
                    "cross" => those(&|r, c| r * c == 0 && r.abs() + c.abs() <= a),
                    "block" => those(&|r, c| (0..a).contains(&r) && (0..b).contains(&c)),
                    "leap" => those(&|r, c| sizes(r, c) == sizes(a, b) || sizes(r, c) == sizes(b, a)),
                    _ => Ok([(a, b)].into()),
                }
            }
            _ => Ok(BTreeSet::new()),
        }
    }

    pub fn cells(&self, syntax: &Syntax, position: &Position) -> Result<Cells, Stop> {
        let syntax = self.resolved(syntax);
        let board = || self.board.size().cells().collect::<Cells>();
        let passing = |cells: Cells, test: &Syntax| {
            let passes = cells.into_iter().map(|cell| Ok(self.truth(test, &position.member(cell))?.then_some(cell)));
            passes.filter_map(Result::transpose).collect::<Result<Cells, Stop>>()
        };
        let is_test = |syntax| self.sort(syntax) == Sort::Truth;
        match &*syntax.form {
            Form::Infix(Infix::Union, a, b) => Ok(&self.cells(a, position)? | &self.cells(b, position)?),
            Form::Infix(Infix::Intersection, a, b) if is_test(b) => passing(self.cells(a, position)?, b),
            Form::Infix(Infix::Intersection, a, b) if is_test(a) => passing(self.cells(b, position)?, a),
            Form::Infix(Infix::Intersection, a, b) => Ok(&self.cells(a, position)? & &self.cells(b, position)?),
            Form::Infix(Infix::Binary(Binary::Subtract), a, b) => {
                Ok(&self.cells(a, position)? - &self.cells(b, position)?)
            }
            _ if is_test(syntax) => passing(board(), syntax),
            _ if let Some(room) = self.room(syntax, position.cell) => Ok(room),
            Form::Name(name) if name == "board" => Ok(board()),
            Form::Name(name) if name == "linked" => Ok(self.linked(position)),
            Form::Name(name) if name == "region" && self.key("piece").is_some() => {
                Ok(self.lying(position.placement, position.cell)?.1)
            }
            Form::Name(name) if name == "region" => Ok(self.region(position)),
            Form::Of(frame, inner) => self.cells(inner, &self.framed(frame, syntax, position)?),
            Form::Call(name, arguments) => match (name.as_str(), &arguments[..]) {
                ("if" | "nth", _) => self.cells(self.chosen(name, arguments, position)?, position),
                ("arm", [steps]) => self.arm(steps, position),
                ("hit", [steps, test]) => {
                    let mut hits = Cells::new();
                    for step in self.offsets(steps, position)? {
                        let passed = self.rays([step], &Syntax::new(Form::Not(test.clone()), test.span), position)?;
                        let beyond = passed.iter().chain([&position.cell]).filter_map(|&cell| self.after(cell, step));
                        hits.extend(beyond.filter(|cell| *cell != position.cell && !passed.contains(cell)));
                    }
                    Ok(hits)
                }
                ("where", [set, test]) => passing(self.cells(set, position)?, test),
                ("argmin" | "argmax", [set, each]) => {
                    let cells = Vec::from_iter(self.cells(set, position)?);
                    Ok(best_of(name, cells, |&cell| self.number(each, &position.member(cell)))?.1.into_iter().collect())
                }
                ("same", [key]) => self.same(key, position),
                ("reach", [sight]) => self.flood(position, |from| self.cells(sight, from)),
                ("group", [key]) => {
                    let beside =
                        |from: &Position| Ok(&self.same(key, from)? & &self.board.size().sides(from.cell).collect());
                    Ok(&self.flood(position, beside)? & &self.same(key, position)?)
                }
                ("rook", [test]) => self.rays([(-1, 0), (0, -1), (0, 1), (1, 0)], test, position),
                ("bishop", [test]) => self.rays([(-1, -1), (-1, 1), (1, -1), (1, 1)], test, position),
                ("ray", [steps, test]) => self.rays(self.offsets(steps, position)?, test, position),
                _ => self.around(syntax, position),
            },
            _ => self.around(syntax, position),
        }
    }

    fn same(&self, key: &Syntax, position: &Position) -> Result<Cells, Stop> {
        let keys = self.board.size().cells().map(|cell| match self.number(key, &position.member(cell)) {
            Err(Stop::Fault(fault)) if fault.cause() == Cause::NoValue => Ok(None),
            key => key.map(Some),
        });
        let keys = keys.collect::<Result<Vec<_>, _>>()?;
        let own = keys[position.cell.index()];
        Ok(self.board.size().cells().filter(|cell| own.is_some() && keys[cell.index()] == own).collect())
    }

    /// The cell of `position`, and what is `seen` from any cell so found.
    fn flood(&self, position: &Position, seen: impl Fn(&Position) -> Result<Cells, Stop>) -> Result<Cells, Stop> {
        let (mut reached, mut pending) = (Cells::new(), Cells::from([position.cell]));
        while let Some(cell) = pending.pop_first() {
            reached.insert(cell);
            self.work(1)?;
            pending.extend(seen(&Position { cell, ..*position })?.difference(&reached));
        }
        Ok(reached)
    }

    fn around(&self, syntax: &Syntax, position: &Position) -> Result<Cells, Stop> {
        Ok(self.offsets(syntax, position)?.into_iter().filter_map(|step| self.after(position.cell, step)).collect())
    }

    fn rays(
        &self,
        steps: impl IntoIterator<Item = (i64, i64)>,
        test: &Syntax,
        position: &Position,
    ) -> Result<Cells, Stop> {
        let mut cells = Cells::new();
        for step in steps.into_iter().filter(|&step| step != (0, 0)) {
            let mut cell = position.cell;
            while let Some(next) = self.after(cell, step)
                && self.truth(test, &position.member(next))?
            {
                cells.insert(next);
                cell = next;
            }
        }
        Ok(cells)
    }

    /// `connected(set, sight)`, where the sight is the sides unless it is given.
    pub fn is_connected(&self, set: &Syntax, sight: Option<&Syntax>, position: &Position) -> Result<bool, Stop> {
        let (mut cells, mut pairs) = (self.cells(set, position)?, BTreeSet::new());
        for &cell in &cells {
            let sides = || Ok(self.board.size().sides(cell).collect());
            let seen = sight.map_or_else(sides, |sight| self.cells(sight, &position.member(cell)))?;
            pairs.extend(seen.into_iter().flat_map(|other| [(cell, other), (other, cell)]));
        }
        let mut pending = Vec::from_iter(cells.pop_first());
        while let Some(cell) = pending.pop() {
            pending.extend(cells.extract_if(.., |&other| pairs.contains(&(cell, other))));
        }
        Ok(cells.is_empty())
    }

    /// The best value, for `min` and `max`, and the solutions that a call over solutions ends with.
    pub fn query(
        &self,
        name: &str,
        arguments: &[Syntax],
        position: &Position,
    ) -> Result<(Option<i64>, Vec<usize>), Stop> {
        let asker = *position;
        let chosen = self.solutions(&arguments[0], &asker)?;
        match (name, arguments.get(1)) {
            ("count", test) => match test
                .map_or(Ok(chosen.clone()), |test| self.narrow("where", chosen, test, &asker).map(|kept| kept.1))?
            {
                (left, true) if !left.is_empty() => Err(loops_matter()),
                (left, _) => Ok((None, left)),
            },
            _ => self.narrow(name, chosen, &arguments[1], &asker).map(|(best, (left, _))| (best, left)),
        }
    }

    /// The routes of the first of some solutions.
    pub fn any_routes(&self, syntax: &Syntax, asker: &Position) -> Result<&[Vec<Cell>], Stop> {
        let first = self.solutions(syntax, asker)?.0.first().copied();
        Ok(self.listing.solutions[first.ok_or_else(|| Fault::new(Cause::Empty, syntax.span, None))?].solution.routes())
    }

    fn solutions(&self, syntax: &Syntax, asker: &Position) -> Result<Chosen, Stop> {
        let all = &self.listing.solutions;
        let those = |test: &dyn Fn(&[Cell]) -> bool| {
            let fits =
                |&index: &usize| if let Solution::Route(route) = &all[index].solution { test(route) } else { true };
            Ok(((0..all.len()).filter(fits).collect(), self.listing.loops.is_some()))
        };
        match &*self.resolved(syntax).form {
            Form::Call(name, arguments) => {
                Ok(self.narrow(name, self.solutions(&arguments[0], asker)?, &arguments[1], asker)?.1)
            }
            Form::Of(frame, inner) => self.solutions(inner, &self.framed(frame, syntax, asker)?),
            Form::Infix(op, a, b) => self.combined(*op, a, b, asker),
            // A route may need a loop to pass the cell.
            Form::Name(name) if name == "passing" && self.listing.loops.is_some() => Err(loops_matter()),
            Form::Name(name) if name == "passing" => those(&|route| route.contains(&asker.cell)),
            Form::Name(name) if name == "starting" => those(&|route| route.first() == Some(&asker.cell)),
            Form::Name(name) if name == "ending" => those(&|route| route.last() == Some(&asker.cell)),
            _ => those(&|_| true),
        }
    }

    fn combined(&self, op: Infix, a: &Syntax, b: &Syntax, asker: &Position) -> Result<Chosen, Stop> {
        if op == Infix::Intersection
            && self.resolved(a).form.name() == Some("passing")
            && let (mut chosen, false) = self.solutions(b, asker)?
        {
            let passes = |index: &usize| matches!(&self.listing.solutions[*index].solution, Solution::Route(route) if route.contains(&asker.cell));
            chosen.retain(passes);
            return Ok((chosen, false));
        }
        let [(a, loops_a), (b, loops_b)] = [self.solutions(a, asker)?, self.solutions(b, asker)?]
            .map(|(chosen, loops)| (BTreeSet::from_iter(chosen), loops));
        let (chosen, has_loops) = match op {
            Infix::Union => (&a | &b, loops_a || loops_b),
            Infix::Intersection => (&a & &b, loops_a && loops_b),
            _ if loops_a => return Err(loops_matter()),
            _ => (&a - &b, false),
        };
        Ok((chosen.into_iter().collect(), has_loops))
    }

    /// Applies `where`, or a `min` or `max` in any of its forms.
    fn narrow(
        &self,
        how: &str,
        (chosen, mut has_loops): Chosen,
        each: &Syntax,
        asker: &Position,
    ) -> Result<(Option<i64>, Chosen), Stop> {
        // Cutting a loop out of a route changes only its total and its steps. That is safe if the query reads
        // neither, or optimises one that no loop improves; if every loop worsens it, no such route is left.
        if has_loops && (self.mentions(each, "total") || self.mentions(each, "steps") || self.mentions(each, "first")) {
            let (least, most) = match (&*self.resolved(each).form, self.listing.loops) {
                (Form::Name(name), _) if name == "steps" => (1, 1),
                (Form::Name(name), Some(gains)) if name == "total" || name == BUILT_IN_TOTAL => gains,
                _ => return Err(loops_matter()),
            };
            let harm = if how.ends_with("min") { least } else { most.saturating_neg() };
            if harm < 0 && !chosen.is_empty() {
                return Err(loops_matter());
            }
            has_loops = harm == 0;
        }
        let read = |&index: &usize| {
            let listed = &self.listing.solutions[index];
            let placement = if let Solution::Placement(placement) = &listed.solution { Some(placement) } else { None };
            let position = Position { asker: Some(asker), placement, ..Position::standing(&listed.last) };
            if how == "where" { self.truth(each, &position).map(i64::from) } else { self.number(each, &position) }
        };
        let (best, left) = best_of(how, chosen, read)?;
        Ok((best, (if how == "where" && best != Some(1) { Vec::new() } else { left }, has_loops)))
    }

    /// Whether `syntax` reads `name`, itself or through a `let`, or `total` through `min` or `max` on their own.
    pub fn mentions(&self, syntax: &Syntax, name: &str) -> bool {
        match &*self.resolved(syntax).form {
            Form::Name(read) => {
                read == name || name == "total" && [BUILT_IN_TOTAL, "min", "max"].contains(&read.as_str())
            }
            form => form.children().any(|child| self.mentions(child, name)),
        }
    }
}

/// The best value among `items` and those that have it: the least if `how` ends in `min`, else the greatest.
fn best_of<T>(how: &str, items: Vec<T>, read: impl Fn(&T) -> Result<i64, Stop>) -> Result<(Option<i64>, Vec<T>), Stop> {
    let values = items.iter().map(read).collect::<Result<Vec<_>, _>>()?;
    let best = if how.ends_with("min") { Sense::Min } else { Sense::Max }.best(values.iter().copied());
    Ok((best, items.into_iter().zip(values).filter(|&(_, value)| Some(value) == best).map(|(item, _)| item).collect()))
}
