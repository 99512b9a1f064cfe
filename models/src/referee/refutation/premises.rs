//! What the rules and a claim say of a placement, as gates.

use std::ops::RangeInclusive;

use super::circuit::Linear;
use super::numbers::Number;
use super::terms::{TRUE, Term};
use super::unroll::Unroller;
use crate::expr::arithmetic::{Binary, Sense};
use crate::expr::{Expr, Set, Viewpoint};
use crate::grid::{Cell, Offset};
use crate::id::LayerId;
use crate::layer::{Placement, Site};
use crate::outcome::Ask;
use crate::referee::ruling::{Objection, Ruling, flaw};
use crate::refutation::Premise;
use crate::rules::Role;
use crate::rules::query::Stage;

/// What is said of a solution, to be shown impossible.
#[derive(Clone, Copy)]
pub(in crate::referee) struct Claim<'a> {
    pub ask: Ask,
    /// It passes these stages of the query: each test, and at each other it has at least the score with that place.
    pub stages: &'a [Stage],
    pub scores: &'a [i64],
    /// Whether it beats the last of those.
    pub beats: bool,
    /// It is none of these; and if `only_shown`, not by the layers that the answer shows alone.
    pub others: &'a [&'a Placement],
    pub only_shown: bool,
    /// For some premises about the answer's grid: truths at its cells, of which one holds.
    pub changes: &'a [(Premise, Vec<(Cell, Expr)>)],
}

fn unknown(premise: Premise) -> Objection {
    Objection::Flaw(format!("neither the rules nor the claim have the premise {premise:?}"))
}

impl Unroller<'_> {
    /// A truth that holds at every solution which meets the claim. `joined` is the sight through the regions' links.
    pub fn premise(
        &mut self,
        premise: Premise,
        claim: Claim,
        cliques: &[Vec<Cell>],
        joined: &Set,
        picks: &RangeInclusive<i64>,
    ) -> Ruling<Term> {
        let (size, place) = (self.eval.board().size(), self.place);
        let truth = match premise {
            Premise::Requirement(rule, cell)
                if let Some(rule) = place.require.get(rule as usize)
                    && (cell as usize) < size.area() =>
            {
                self.truth(rule, &Viewpoint::at(Cell::new(cell as usize)))?
            }
            Premise::Conflict(clique, pick)
                if let Some(cells) = cliques.get(clique as usize)
                    && picks.contains(&pick) =>
            {
                self.apart(cells, pick, picks.size_hint().0)
            }
            Premise::Region(link)
                if let Some(layer) = place.joins()
                    && (link as usize) < 2 * size.area() =>
            {
                let (plane, cell) = (link as usize / size.area(), Cell::new(link as usize % size.area()));
                self.region(layer, Site { plane: plane as u8, cell }, joined)?
            }
            Premise::Stage(stage) if (stage as usize) < claim.stages.len() => {
                Viewpoint::asking(claim.ask, |asker| self.stage(claim, stage as usize, &asker.member(asker.cell)))?
            }
            Premise::Other(other) if let Some(other) = claim.others.get(other as usize) => {
                self.differs(other, claim.only_shown)
            }
            _ if let Some((_, changes)) = claim.changes.iter().find(|own| own.0 == premise) => self.any_of(changes)?,
            _ => return Err(unknown(premise)),
        };
        self.circuit.shallow(truth)
    }

    fn apart(&mut self, cells: &[Cell], pick: i64, picks: usize) -> Term {
        let [holders, gaps] = [pick, 0].map(|number| {
            Vec::from_iter(cells.iter().map(|&cell| self.mark(LayerId::PICKS, Some(cell.into()), number)))
        });
        let twice = self.circuit.at_least(Linear::of(holders.iter().map(|&holds| (1, holds)), 0), 2);
        let somewhere = if cells.len() == picks { self.circuit.any(holders.into_iter().chain(gaps)) } else { TRUE };
        self.circuit.all([!twice, somewhere])
    }

    fn region(&mut self, layer: LayerId, link: Site, joined: &Set) -> Ruling<Term> {
        let size = self.eval.board().size();
        let Some([a, b]) = link.ends(size) else { return flaw("a link leaves the board") };
        let (along, mut ways) = (size.offset(a, b), Vec::new());
        if self.place.decided[layer].role == (Role::Joins { rectangles: true }) {
            // Three cells of a square are in a rectangle only with the fourth.
            for across in [Offset::new(along.cols, along.rows), Offset::new(-along.cols, -along.rows)] {
                let Some(beside) = size.step(a, across) else { continue };
                let (facing, sides) =
                    (self.link(layer, beside, along), [a, b].map(|end| self.link(layer, end, across)));
                ways.extend(sides.map(|side| self.circuit.all([facing, side])));
            }
        } else {
            let flood = self.flood(joined, &Viewpoint::default())?;
            ways.push(self.circuit.reaches(flood, a.index() as u32, b.index() as u32));
        }
        let (is_inside, is_joined) = (self.circuit.any(ways), self.link(layer, a, along));
        Ok(self.circuit.any([!is_inside, is_joined]))
    }

    fn stage(&mut self, claim: Claim, place: usize, view: &Viewpoint) -> Ruling<Term> {
        let Stage::Best(sense, objective) = &claim.stages[place] else {
            return self.truth(claim.stages[place].expr(), view);
        };
        let earlier = claim.stages[..place].iter().filter(|stage| !stage.is_filter()).count();
        let op = if claim.beats && place + 1 == claim.stages.len() { Binary::Greater } else { Binary::AtLeast };
        let score = Number::Sum(self.number(objective, view)?.sum());
        self.circuit.compare(
            if *sense == Sense::Max { op } else { op.mirrored() },
            score,
            Number::known(claim.scores[earlier]),
        )
    }

    fn differs(&mut self, other: &Placement, only_shown: bool) -> Term {
        let (size, mut alike) = (self.eval.board().size(), Vec::new());
        for ((layer, marks), id) in
            self.place.decided.iter().zip(&other.layers).zip(0..).filter(|it| it.0.0.is_shown || !only_shown)
        {
            let sites = (0..layer.role.domain().planes() as u8)
                .flat_map(|plane| size.cells().map(move |cell| Site { plane, cell }));
            alike.extend(sites.map(|site| self.mark(LayerId(id), Some(site), marks.at(site))));
        }
        !self.circuit.all(alike)
    }

    /// A solution need not give the answer's grid a value, as it must its rules. One that does not prints otherwise,
    /// whatever the gates come to.
    fn any_of(&mut self, truths: &[(Cell, Expr)]) -> Ruling<Term> {
        self.forget();
        let was_whole = std::mem::replace(&mut self.is_whole, true);
        let truths = truths.iter().map(|(cell, truth)| self.truth(truth, &Viewpoint::default().member(*cell)));
        let truths = truths.collect::<Ruling<Vec<_>>>()?;
        let is_whole = std::mem::replace(&mut self.is_whole, was_whole);
        is_whole.then(|| self.circuit.any(truths)).ok_or(Objection::Doubt("a cell of the answer may have no value"))
    }
}
