//! Augmenting paths by incremental breadth-first search, after Goldberg, Hed, Kaplan, Tarjan and Werneck.
//!
//! One forest of shortest paths grows from the excesses and another from the lacks, a level at a time. Where they touch
//! there is a path. The nodes that it cuts off are orphans, which look for new parents, so that the forests are kept.

use std::collections::VecDeque;

use super::residual::{Heading, Residual, Way};
use crate::options::{Budget, Spent};

/// Moves excess to lacks until no more can go, and returns true; or gives up once `is_slow(work, paths)`.
/// No excess grows or changes its sign. O(V² E) at worst; does not recurse.
pub(super) fn augment(
    network: &mut impl Residual,
    excess: &mut [i64],
    is_slow: impl Fn(usize, usize) -> bool,
    budget: &Budget,
) -> Result<bool, Spent> {
    let root = |excess: &i64| Place { level: excess.signum() as i32, parent: ROOT, way: 0 };
    let places: Vec<Place> = excess.iter().map(root).collect();
    let rims =
        [1, -1].map(|level| (0..excess.len() as u32).filter(|&node| places[node as usize].level == level).collect());
    let mut forests =
        Forests { network, excess, places, heights: [1; 2], rims, orphans: VecDeque::new(), work: 0, paths: 0, budget };
    let mut heading = Heading::With;
    while !forests.rims[heading as usize].is_empty() {
        let level = heading.sign() * forests.heights[heading as usize];
        forests.heights[heading as usize] += 1;
        for node in std::mem::take(&mut forests.rims[heading as usize]) {
            forests.grow(node as usize, level, heading)?;
            if is_slow(forests.work, forests.paths) {
                return Ok(false);
            }
        }
        heading = heading.opposite();
    }
    Ok(true)
}

const ROOT: u32 = u32::MAX;
const ORPHAN: u32 = u32::MAX - 1;

/// Where a node is in the forests.
#[derive(Clone, Copy)]
struct Place {
    /// Counts up from 1 at an excess, and down from -1 at a lack. It is 0 outside the forests.
    level: i32,
    /// A node, `ROOT` or `ORPHAN`.
    parent: u32,
    /// The id of the way from the parent.
    way: u32,
}

impl Place {
    fn after(way: Way, level: i32) -> Self {
        Self { level, parent: way.tail as u32, way: way.id }
    }

    /// The way to `node` from its parent.
    fn entry(self, node: usize) -> Option<Way> {
        (self.parent != ROOT).then_some(Way { tail: self.parent as usize, head: node, id: self.way })
    }
}

struct Forests<'a, R> {
    network: &'a mut R,
    excess: &'a mut [i64],
    places: Vec<Place>,
    /// For each heading, the number of levels, and the nodes that have come to the last.
    heights: [i32; 2],
    rims: [Vec<u32>; 2],
    orphans: VecDeque<u32>,
    /// The work on paths and orphans, and the number of paths.
    work: usize,
    paths: usize,
    budget: &'a Budget,
}

impl<R: Residual> Forests<'_, R> {
    /// Takes in the free neighbours of `node`, and sends flow through the others, for as long as it is at `level`.
    fn grow(&mut self, node: usize, level: i32, heading: Heading) -> Result<(), Spent> {
        self.budget.tick(self.network.cost(node))?;
        let (mut cursor, mut before) = (0, 0);
        while self.places[node].level == level
            && let Some(way) = self.network.next(node, heading, &mut cursor)
        {
            let met = self.places[way.head].level * heading.sign();
            if met < 0 {
                self.send(way.of_flow(heading))?;
                cursor = before;
            } else if met == 0 {
                self.places[way.head] = Place::after(way, level + heading.sign());
                self.rims[heading as usize].push(way.head as u32);
            }
            before = cursor;
        }
        Ok(())
    }

    /// Sends all that fits from root to root across `bridge`, and mends the forests.
    fn send(&mut self, bridge: Way) -> Result<(), Spent> {
        let (ends, work) = ([(bridge.tail, Heading::With), (bridge.head, Heading::Against)], self.work);
        let mut amount = self.network.room(bridge);
        for (mut node, heading) in ends {
            while let Some(way) = self.places[node].entry(node) {
                (amount, node) = (amount.min(self.network.room(way.of_flow(heading))), way.tail);
                self.work += 1;
            }
            amount = amount.min(self.excess[node].abs());
        }
        self.network.push(bridge, amount);
        for (mut node, heading) in ends {
            while let Some(way) = self.places[node].entry(node) {
                if self.network.push(way.of_flow(heading), amount) {
                    self.cut_off(node);
                }
                node = way.tail;
            }
            self.excess[node] -= amount * i64::from(heading.sign());
            if self.excess[node] == 0 {
                self.cut_off(node);
            }
            while let Some(orphan) = self.orphans.pop_front() {
                self.adopt(orphan as usize, heading)?;
            }
        }
        self.paths += 1;
        self.budget.tick(self.work - work)
    }

    fn cut_off(&mut self, node: usize) {
        self.places[node].parent = ORPHAN;
        self.orphans.push_front(node as u32);
    }

    /// Gives an orphan its lowest parent, or sets it free. Unless it keeps its level, its children are orphans.
    #[inline(always)]
    fn adopt(&mut self, orphan: usize, heading: Heading) -> Result<(), Spent> {
        self.work += self.network.cost(orphan);
        self.budget.tick(self.network.cost(orphan))?;
        let (sign, height) = (heading.sign(), self.heights[heading as usize]);
        let own = sign * self.places[orphan].level;
        let (mut lowest, mut place) = (height, Place { level: 0, parent: ORPHAN, way: 0 });
        for way in self.network.ways(orphan, heading.opposite()) {
            let level = sign * self.places[way.head].level;
            if (1..lowest).contains(&level) {
                (lowest, place) = (level, Place::after(way.reversed(), sign * (level + 1)));
                if level < own {
                    self.places[orphan] = place;
                    return Ok(());
                }
            }
        }
        self.places[orphan] = place;
        if lowest + 1 == height {
            self.rims[heading as usize].push(orphan as u32);
        }
        for Way { head, .. } in self.network.ways(orphan, heading) {
            if self.places[head].parent == orphan as u32 {
                self.places[head].parent = ORPHAN;
                self.orphans.push_back(head as u32);
            }
        }
        Ok(())
    }
}
