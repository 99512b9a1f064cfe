//! Links and regions: every way to decide them, and what the rules read of them.

use std::collections::BTreeSet;

use gridproof_models::cell_set::CellSet;
use gridproof_models::expr::syntax::Syntax;
use gridproof_models::grid::{Cell, Offset};
use gridproof_models::layer::{Domain, Marks, Site};

use super::interpret::{Interpreter, Position};
use crate::context::Stop;

impl Interpreter<'_> {
    /// Every way to fill the layers after the pieces.
    pub fn drawings(&self) -> Result<Vec<Vec<Marks>>, Stop> {
        let mut drawings = vec![Vec::new()];
        let links =
            self.key("links").map(|most| self.markings(self.number(most, &Position::default())?)).transpose()?;
        let regions =
            self.key("regions").map(|form| self.partitions(form.form.name() == Some("rectangles"))).transpose()?;
        for layer in links.into_iter().chain(regions) {
            self.work(16 * drawings.len() * layer.len())?;
            let longer = |so_far: &Vec<Marks>, marks: &Marks| so_far.iter().chain([marks]).cloned().collect();
            drawings =
                drawings.iter().flat_map(|so_far| layer.iter().map(move |marks| longer(so_far, marks))).collect();
        }
        Ok(drawings)
    }

    /// Every way to put 0 to `most` on each link.
    fn markings(&self, most: i64) -> Result<Vec<Marks>, Stop> {
        let size = self.board.size();
        let mut all = vec![Marks::none(size, Domain::Links)];
        for site in Domain::Links.sites(&CellSet::full(size)) {
            for (index, number) in (0..all.len()).flat_map(|index| (1..=most).map(move |number| (index, number))) {
                self.work(16)?;
                let mut marks = all[index].clone();
                marks.mark(site, number);
                all.push(marks);
            }
        }
        Ok(all)
    }

    /// The markings in which just the neighbours of one region are joined, and each region has the form wanted.
    fn partitions(&self, rectangles: bool) -> Result<Vec<Marks>, Stop> {
        let size = self.board.size();
        let fits = |joins: &Marks, cell: Cell| {
            let region = self.joined(joins, cell);
            let (rows, cols): (BTreeSet<usize>, BTreeSet<usize>) =
                region.iter().map(|&cell| size.position(cell)).unzip();
            size.sides(cell).all(|other| region.contains(&other) == (self.between(joins, cell, other) > 0))
                && (!rectangles || rows.len() * cols.len() == region.len())
        };
        Ok(self.markings(1)?.into_iter().filter(|joins| size.cells().all(|cell| fits(joins, cell))).collect())
    }

    fn between(&self, marks: &Marks, a: Cell, b: Cell) -> i64 {
        let size = self.board.size();
        if size.sides(a).any(|side| side == b) {
            Site::link(size, a, size.offset(a, b)).map_or(0, |site| marks.at(site))
        } else {
            0
        }
    }

    fn joined(&self, marks: &Marks, first: Cell) -> BTreeSet<Cell> {
        let (mut reached, mut pending) = (BTreeSet::new(), vec![first]);
        while let Some(cell) = pending.pop() {
            if reached.insert(cell) {
                pending.extend(self.board.size().sides(cell).filter(|&other| self.between(marks, cell, other) > 0));
            }
        }
        reached
    }

    /// The lines between two cells.
    pub fn lines(&self, position: &Position, a: Cell, b: Cell) -> i64 {
        position.placement.map_or(0, |placement| self.between(&placement.layers[1], a, b))
    }

    fn on(&self, position: &Position, side: Offset) -> i64 {
        self.board.size().step(position.cell, side).map_or(0, |other| self.lines(position, position.cell, other))
    }

    pub fn linked(&self, position: &Position) -> BTreeSet<Cell> {
        self.board.size().sides(position.cell).filter(|&other| self.lines(position, position.cell, other) > 0).collect()
    }

    pub fn region(&self, position: &Position) -> BTreeSet<Cell> {
        let joins = position.placement.and_then(|placement| placement.layers.last());
        joins.map(|joins| self.joined(joins, position.cell)).unwrap_or_default()
    }

    /// `arm(steps)`
    pub fn arm(&self, steps: &Syntax, position: &Position) -> Result<BTreeSet<Cell>, Stop> {
        let (steps, size) = (self.offsets(steps, position)?, self.board.size());
        let sides = Offset::SIDES.into_iter().filter(|side| steps.contains(&(side.rows.into(), side.cols.into())));
        let onward = |cell: Cell, side| size.step(cell, side).filter(|&next| self.lines(position, cell, next) > 0);
        Ok(sides
            .flat_map(|side| std::iter::successors(onward(position.cell, side), move |&cell| onward(cell, side)))
            .collect())
    }

    pub fn ways(&self, position: &Position) -> String {
        let sides = "nsew".chars().zip([Offset::UP, Offset::DOWN, Offset::RIGHT, Offset::LEFT]);
        let ways: String = sides.filter(|side| self.on(position, side.1) > 0).map(|side| side.0).collect();
        if ways.is_empty() { "-".into() } else { ways }
    }

    /// `degree`, `turn`, `straight` or `loop`.
    pub fn of_links(&self, name: &str, position: &Position) -> Result<i64, Stop> {
        let [up, left, right, down] = Offset::SIDES.map(|side| self.on(position, side));
        let (degree, turns) = (up + left + right + down, (up + down, left + right) == (1, 1));
        Ok(match name {
            "degree" => degree,
            "turn" => turns.into(),
            "straight" => (degree == 2 && !turns).into(),
            _ if degree != 0 && degree != 2 => 0,
            _ => {
                let (links, size) = (position.placement.map(|placement| &placement.layers[1]), self.board.size());
                self.work(size.area())?;
                let parts = size.cells().filter_map(|cell| Some(self.joined(links?, cell)));
                (parts.filter(|part| part.len() > 1).collect::<BTreeSet<_>>().len() == 1).into()
            }
        })
    }
}
