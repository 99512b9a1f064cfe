//! Floods on a partial board. A cell reaches at least what the arcs that are surely there lead to, and at most what
//! those that may be there do. It reaches all that a cell which it reaches does.

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::circuit::{Circuit, Form, Linear};
use super::terms::{Conditional, FALSE, Flood, TRUE, Term};
use crate::lists::Lists;
use crate::referee::ruling::{Ruling, ensure};

/// What is assumed of floods themselves.
#[derive(Default)]
struct Assumed {
    /// The bounds on the total of a flood and a cell.
    totals: FxHashMap<(usize, u32), (i128, i128)>,
    /// The cells that a cell of a flood reaches.
    reached: FxHashMap<(usize, u32), Vec<u32>>,
}

impl Circuit<'_> {
    /// The place of a flood. If an earlier one has the same arcs and weights, under truths that are equal, it is that
    /// one's.
    pub fn flood(&mut self, cells: usize, mut given: [Conditional; 2]) -> Ruling<usize> {
        for list in &mut given {
            list.retain(|item| item.2 != FALSE);
            list.sort_by_key(|item| (item.0, item.1));
        }
        let [arcs, weights] = &given;
        self.work += cells + self.floods.len() + 4 * arcs.len();
        let all_weight = weights.iter().map(|weight| i128::from(weight.1)).sum();
        let mut named = arcs.iter().map(|arc| arc.0.max(arc.1)).chain(weights.iter().map(|weight| weight.0));
        ensure!(named.all(|cell| (cell as usize) < cells), "a network has a cell that is not on the board");
        ensure!(
            all_weight <= i32::MAX.into() && weights.iter().all(|it| it.1 > 0),
            "a network's weights are out of range"
        );
        'known: for (place, known) in self.floods.clone().iter().enumerate() {
            let pairs = || known.given.iter().flatten().zip(given.iter().flatten());
            let is_alike = known.given.iter().map(Vec::len).eq(given.iter().map(Vec::len));
            if is_alike && pairs().all(|(a, b)| (a.0, a.1) == (b.0, b.1)) {
                for (a, b) in pairs().filter(|(a, b)| a.2 != b.2) {
                    if !self.excludes([a.2, !b.2], false)? || !self.excludes([!a.2, b.2], false)? {
                        continue 'known;
                    }
                }
                return Ok(place);
            }
        }
        let by_first = |list: &Conditional| Lists::grouped(cells, list.iter().map(|it| (it.0 as usize, (it.1, it.2))));
        let into = Lists::grouped(cells, arcs.iter().map(|arc| (arc.1 as usize, (arc.0, arc.2))));
        let (out, weights) = (by_first(arcs), by_first(weights));
        self.floods.push(Rc::new(Flood { is_symmetric: out == into, given, out, into, weights, all_weight }));
        Ok(self.floods.len() - 1)
    }

    fn reaching(&self, flood: usize, a: u32, b: u32) -> Form {
        if self.floods[flood].is_symmetric {
            Form::Reaches(flood, a.min(b), a.max(b))
        } else {
            Form::Reaches(flood, a, b)
        }
    }

    pub fn reaches(&mut self, flood: usize, from: u32, to: u32) -> Term {
        if from == to { TRUE } else { self.store(self.reaching(flood, from, to)) }
    }

    /// The same truth; if it bounds a total, as a sum over each weight that may be reached.
    pub fn spelled_out(&mut self, truth: Term) -> Ruling<Term> {
        let Form::AtLeast(sum, bound) = *self.form(truth) else { return Ok(truth) };
        let Some((flood, from)) = self.total(sum) else { return Ok(truth) };
        let own = self.floods[flood].clone();
        let bare = self.flood(own.out.len(), [own.given[0].clone(), Vec::new()])?;
        let reached = |&(to, weight, when): &(u32, u32, Term)| {
            let reaches = self.reaches(bare, from, to);
            (weight.into(), self.all([reaches, when]))
        };
        let sum = Linear::of(own.given[1].iter().map(reached), 0);
        Ok(self.at_least(sum, bound).is(truth.is_plain()))
    }

    /// The flood and the cell, if a sum is just a total.
    fn total(&self, sum: usize) -> Option<(usize, u32)> {
        let [(1, total)] = self.sums[sum][..] else { return None };
        if let Form::Total(flood, cell) = *self.form(total) { Some((flood, cell)) } else { None }
    }

    /// Whether the partial board, on which `truths` are assumed, shows one of them about a flood to be false.
    pub fn break_a_flood(&mut self, truths: &[Term]) -> bool {
        let (truths, mut assumed) = (truths.iter().filter(|&&truth| self.facts(truth).is_opaque), Assumed::default());
        let truths = Vec::from_iter(truths.map(|&truth| (self.form(truth).clone(), truth.is_plain())));
        for (form, holds) in &truths {
            match *form {
                Form::Reaches(flood, a, b) if *holds => {
                    let ways = [(a, b), (b, a)].into_iter().take(1 + usize::from(self.floods[flood].is_symmetric));
                    ways.for_each(|(a, b)| assumed.reached.entry((flood, a)).or_default().push(b));
                }
                Form::AtLeast(sum, _) => assumed.totals.extend(self.total(sum).map(|total| (total, self.bounds[&sum]))),
                _ => {}
            }
        }
        // Those that fail come first: what is surely reached is never much.
        let in_order = [false, true].into_iter().flat_map(|holds| truths.iter().filter(move |truth| truth.1 == holds));
        in_order.into_iter().any(|(form, holds)| match *form {
            Form::Reaches(flood, a, b) if *holds => {
                self.is_cut_off(flood, a, b) || self.floods[flood].is_symmetric && self.is_cut_off(flood, b, a)
            }
            Form::Reaches(flood, a, b) => self.surely_reached(flood, a, &assumed).contains(&b),
            Form::Connected(flood) => *holds && self.is_split(flood),
            Form::AtLeast(sum, bound) if *holds => self.falls_short(sum, 1, bound, &assumed),
            Form::AtLeast(sum, bound) => self.falls_short(sum, -1, 1 - bound, &assumed),
            _ => false,
        })
    }

    /// The cells that are found from `first`, where `onward` lists the next ones after each.
    fn spread(&mut self, first: u32, mut onward: impl FnMut(&mut Self, u32, &mut Vec<u32>)) -> FxHashSet<u32> {
        let (mut found, mut pending) = (FxHashSet::default(), vec![first]);
        while let Some(cell) = pending.pop() {
            self.work += 2;
            if found.insert(cell) {
                onward(self, cell, &mut pending);
            }
        }
        found
    }

    /// The first items of those pairs that are surely there, or if not `surely` that may be.
    fn there(&mut self, pairs: &[(u32, Term)], surely: bool) -> impl Iterator<Item = u32> {
        pairs
            .iter()
            .filter(move |it| if surely { self.reduce(it.1) == TRUE } else { self.reduce(it.1) != FALSE })
            .map(|it| it.0)
    }

    fn surely_reached(&mut self, flood: usize, first: u32, assumed: &Assumed) -> FxHashSet<u32> {
        let own = self.floods[flood].clone();
        self.spread(first, |this, cell, next| {
            next.extend(this.there(&own.out[cell as usize], true));
            next.extend(assumed.reached.get(&(flood, cell)).into_iter().flatten());
        })
    }

    /// Whether no path leads to `to` from `from`. It would run through cells that `from` reaches.
    fn is_cut_off(&mut self, flood: usize, from: u32, to: u32) -> bool {
        let (own, mut is_found) = (self.floods[flood].clone(), false);
        self.spread(to, |this, cell, next| {
            is_found |= cell == from;
            if !is_found && this.find(&this.reaching(flood, from, cell)).is_none_or(|it| this.reduce(it) != FALSE) {
                next.extend(this.there(&own.into[cell as usize], false));
            }
        });
        !is_found
    }

    /// Whether two cells that surely have weight cannot be joined.
    fn is_split(&mut self, flood: usize) -> bool {
        let own = self.floods[flood].clone();
        let sure = Vec::from_iter(own.given[1].iter().filter(|it| self.reduce(it.2) == TRUE).map(|it| it.0));
        let Some(&first) = sure.first() else { return false };
        let part = self.spread(first, |this, cell, next| {
            if this.there(&own.weights[cell as usize], false).next().is_some() {
                [&own.out, &own.into].into_iter().for_each(|arcs| next.extend(this.there(&arcs[cell as usize], false)));
            }
        });
        sure.iter().any(|cell| !part.contains(cell))
    }

    /// Whether `sign` times a sum is less than `wanted`.
    fn falls_short(&mut self, sum: usize, sign: i128, mut wanted: i128, assumed: &Assumed) -> bool {
        let (mut raising, mut lowering) = (Vec::new(), Vec::new());
        for &(weight, term) in self.sums[sum].iter() {
            match (sign * weight, self.form(term)) {
                (weight @ 1.., &Form::Total(flood, cell)) => raising.push((weight, flood, cell)),
                (weight, &Form::Total(flood, cell)) => lowering.push((-weight, flood, cell)),
                (weight, _) => wanted -= weight.max(0),
            }
        }
        let is_pair = raising.len() == 1 && lowering.len() == 1;
        for (weight, flood, cell) in lowering {
            let (own, reached) = (self.floods[flood].clone(), self.surely_reached(flood, cell, assumed));
            // A total is no less than that of a cell which it takes in.
            if wanted > 0
                && is_pair
                && raising.iter().any(|it| (it.0, it.1) == (weight, flood) && reached.contains(&it.2))
            {
                return true;
            }
            let sure =
                reached.iter().map(|&cell| self.there(&own.weights[cell as usize], true).map(i128::from).sum::<i128>());
            let told = reached.iter().filter_map(|&cell| assumed.totals.get(&(flood, cell))).map(|bounds| bounds.0);
            wanted += weight * told.fold(sure.sum(), i128::max);
        }
        for (weight, flood, first) in raising {
            let (own, mut total) = (self.floods[flood].clone(), 0);
            let told = |cell| assumed.totals.get(&(flood, cell)).map_or(own.all_weight, |it| it.1.min(own.all_weight));
            // It stops once the total is enough. A cell whose total is 0 leads to no weight.
            self.spread(first, |this, cell, next| {
                if weight * total < wanted && told(cell) > 0 {
                    total += this.there(&own.weights[cell as usize], false).map(i128::from).sum::<i128>();
                    next.extend(this.there(&own.out[cell as usize], false));
                }
            });
            wanted -= weight * if weight * total < wanted { total.min(told(first)) } else { told(first) };
        }
        wanted > 0
    }
}
