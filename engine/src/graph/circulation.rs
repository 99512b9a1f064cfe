//! A circulation of most gain, by the primal-dual method. petgraph has no minimum-cost flow.
//!
//! The flow always suits the potentials, but at first it is not conserved. Each round, Dijkstra's search moves the
//! potentials until every node on one side of the imbalance has a tight path to the other side, and flow is sent along
//! tight paths. So one round serves many nodes, however their distances differ.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};
use std::iter::successors;

use gridproof_models::generic::{Channel, Circulation};
use gridproof_models::lists::Lists;

use super::radix::RadixHeap;
use crate::options::{Budget, Spent};

/// The best circulation or the lack of any, with the potentials that prove it.
pub(crate) enum Circulated {
    /// Where a channel's `reduced_gain(&potentials)` is positive it is at its `most`, and where negative at its `least`.
    Best { along: Vec<i64>, potentials: Vec<i64> },
    /// Potentials of 0 and 1 such that, with `d = potentials[tail] - potentials[head]`, the sum over channels of
    /// `max(least * d, most * d)` is negative.
    Impossible { potentials: Vec<i64> },
}

/// The circulation with the greatest sum of gain × flow. The sums of `|gain| * most` and of `most` must be below 2⁶⁰.
///
/// A round is about linear in the channels, and sends at least one unit. There are fewest where every cycle passes
/// through the hub, or no gain is positive. Does not recurse.
pub(crate) fn best(circulation: &Circulation, budget: &Budget) -> Result<Circulated, Spent> {
    let mut residual = Residual::of(circulation, budget)?;
    let mut uneven: Vec<usize> = (0..circulation.nodes).collect();
    for round in 0.. {
        uneven.retain(|&node| residual.excess[node] != 0);
        if uneven.is_empty() {
            break;
        }
        residual.sign = if round % 2 == 0 { 1 } else { -1 };
        let (roots, targets): (Vec<_>, Vec<_>) = uneven.iter().partition(|&&node| residual.supply(node) > 0);
        if !residual.tighten(&roots, targets.len(), budget)? {
            let is_high = |&distance: &i64| (distance == UNSEEN) == (residual.sign < 0);
            return Ok(Circulated::Impossible {
                potentials: residual.distance.iter().map(is_high).map(i64::from).collect(),
            });
        }
        residual.serve(&targets, budget)?;
    }
    let along = circulation.channels.iter().zip(residual.room.chunks(2)).map(|(channel, room)| channel.least + room[1]);
    Ok(Circulated::Best { along: along.collect(), potentials: residual.potentials })
}

const UNSEEN: i64 = i64::MAX;
const OFF: (u32, u32) = (u32::MAX, 0);

/// One way along a channel. Way `2 i` goes with channel `i`, and `2 i + 1` against it.
#[derive(Clone, Copy, Default)]
struct Way {
    head: u32,
    id: u32,
    gain: i64,
}

/// A flow that need not be conserved, and potentials under which no way with room gains.
struct Residual {
    leaving: Lists<Way>,
    room: Vec<i64>,
    excess: Vec<i64>,
    potentials: Vec<i64>,
    /// 1 while the roots of the search have an excess. -1 while they have a lack, and all is seen in reverse.
    sign: i64,
    /// How far the potentials have moved apart.
    drift: i64,
    /// The least loss from a root to each node, and the steps in which the search found it.
    distance: Vec<i64>,
    depth: Vec<u32>,
    /// How many of each node's ways have been tried for a path.
    tried: Vec<u32>,
    /// The next node towards the target, and the slot of the way there; or `OFF`.
    onward: Vec<(u32, u32)>,
}

impl Residual {
    fn of(&Circulation { nodes, ref channels }: &Circulation, budget: &Budget) -> Result<Self, Spent> {
        let free = channels.iter().zip(0u32..).filter(|(channel, _)| channel.least < channel.most);
        let ways = free.flat_map(|(&Channel { tail, head, gain, .. }, index)| {
            let with = Way { head: head.0, id: 2 * index, gain };
            [(tail.index(), with), (head.index(), Way { head: tail.0, id: 2 * index + 1, gain: -gain })]
        });
        let leaving = Lists::grouped(nodes, ways);
        let potentials = longest_paths(&leaving, budget)?;
        let (mut room, mut excess) = (Vec::with_capacity(2 * channels.len()), vec![0; nodes]);
        for channel in channels {
            let amount = if channel.reduced_gain(&potentials) > 0 { channel.most } else { channel.least };
            room.extend([channel.most - amount, amount - channel.least]);
            excess[channel.tail] -= amount;
            excess[channel.head] += amount;
        }
        let (distance, depth, tried, onward) = (vec![0; nodes], vec![0; nodes], vec![0; nodes], vec![OFF; nodes]);
        Ok(Self { leaving, room, excess, potentials, sign: 1, drift: 0, distance, depth, tried, onward })
    }

    fn supply(&self, node: usize) -> i64 {
        self.sign * self.excess[node]
    }

    /// What a unit loses on a way from `node`. It has room if that is positive, and none if it is negative.
    fn loss(&self, node: usize, way: &Way) -> i64 {
        self.sign * (self.potentials[way.head as usize] - self.potentials[node] - way.gain)
    }

    /// Where the room of a way is kept.
    fn slot(&self, way: &Way) -> usize {
        way.id as usize ^ usize::from(self.sign < 0)
    }

    /// Makes the shortest paths from the roots to the targets tight, unless a target is out of reach.
    fn tighten(&mut self, roots: &[usize], targets: usize, budget: &Budget) -> Result<bool, Spent> {
        /// Past this drift a search stops at its first target, which keeps all potentials within 5 × 2⁶⁰.
        const MOST_DRIFT: i64 = 1 << 60;
        self.distance.fill(UNSEEN);
        self.depth.fill(u32::MAX);
        roots.iter().for_each(|&root| (self.distance[root], self.depth[root]) = (0, 0));
        let mut level: VecDeque<u32> = roots.iter().map(|&root| root as u32).collect();
        let (mut farther, mut radius, mut found) = (RadixHeap::new(), 0, 0);
        while found < targets {
            let Some((distance, node)) = level.pop_front().map(|node| (radius, node)).or_else(|| farther.pop()) else {
                return Ok(false);
            };
            let node = node as usize;
            if distance > self.distance[node] {
                continue;
            } else if found > 0 && distance > MOST_DRIFT - self.drift {
                break;
            }
            (radius, found) = (distance, found + usize::from(self.supply(node) < 0));
            budget.tick(self.leaving[node].len())?;
            for way in &self.leaving[node] {
                let (head, loss) = (way.head as usize, self.loss(node, way));
                let is_shorter = (loss as u64) < (self.distance[head] - radius).max(0) as u64;
                if is_shorter && (loss > 0 || self.room[self.slot(way)] > 0) {
                    (self.distance[head], self.depth[head]) = (radius + loss, self.depth[node] + 1);
                    if loss == 0 { level.push_back(way.head) } else { farther.push(radius + loss, way.head) }
                }
            }
        }
        self.drift += radius;
        for (potential, &distance) in self.potentials.iter_mut().zip(&self.distance) {
            *potential -= self.sign * distance.min(radius);
        }
        Ok(true)
    }

    /// Brings each target what it can fetch along tight ways.
    fn serve(&mut self, targets: &[usize], budget: &Budget) -> Result<(), Spent> {
        /// How much deeper a dead end is made to look, so that later searches go round it.
        const DETOUR: u32 = 16;
        self.tried.fill(0);
        // A way that led nowhere may be of use once flow has moved. Only so many are tried again in one round.
        let (mut seen, mut patience) = (Vec::new(), 4 * self.room.len());
        for &target in targets {
            let mut is_in_reach = true;
            while is_in_reach && self.excess[target] != 0 {
                is_in_reach = self.seek(target, &mut seen, budget)?.map(|root| self.send(root, target)).is_some();
                for node in seen.drain(..) {
                    self.onward[node] = OFF;
                    if self.tried[node] as usize == self.leaving[node].len() {
                        self.depth[node] = self.depth[node].saturating_add(DETOUR);
                    }
                    if is_in_reach && patience > 0 {
                        patience = patience.saturating_sub(std::mem::take(&mut self.tried[node]) as usize);
                    }
                }
            }
        }
        Ok(())
    }

    /// A root with supply left and a tight path to `target`. The search always goes on from the least depth.
    fn seek(&mut self, target: usize, seen: &mut Vec<usize>, budget: &Budget) -> Result<Option<usize>, Spent> {
        let (mut node, mut open) = (target, BinaryHeap::new());
        let key = |depth: u32, node: usize| Reverse(u64::from(depth) << 32 | node as u64);
        seen.push(target);
        self.onward[target] = (0, 0);
        'search: while self.supply(node) <= 0 {
            budget.tick(1)?;
            let ways = &self.leaving[node];
            for (tried, way) in ways.iter().enumerate().skip(self.tried[node] as usize) {
                let (head, slot) = (way.head as usize, self.slot(way) ^ 1);
                if self.loss(node, way) == 0 && self.room[slot] > 0 && self.onward[head] == OFF {
                    self.onward[head] = (node as u32, slot as u32);
                    seen.push(head);
                    if self.depth[head] < self.depth[node] {
                        self.tried[node] = tried as u32;
                        open.push(key(self.depth[node], node));
                        node = head;
                        continue 'search;
                    }
                    open.push(key(self.depth[head], head));
                }
            }
            self.tried[node] = ways.len() as u32;
            let Some(Reverse(next)) = open.pop() else { return Ok(None) };
            node = next as u32 as usize;
        }
        Ok(Some(node))
    }

    /// Sends all that fits along the path that was found.
    fn send(&mut self, root: usize, target: usize) {
        let step = |node: u32| (node as usize != target).then(|| self.onward[node as usize]);
        let slots = successors(step(root as u32), |&(node, _)| step(node)).map(|(_, slot)| slot as usize);
        let wanted = self.supply(root).min(-self.supply(target));
        let amount = slots.clone().fold(wanted, |amount, slot| amount.min(self.room[slot]));
        for slot in slots {
            self.room[slot] -= amount;
            self.room[slot ^ 1] += amount;
        }
        self.excess[root] -= self.sign * amount;
        self.excess[target] += self.sign * amount;
    }
}

/// The most gain of a path to each node that does not leave the hub. It is too low on and after any other cycle.
fn longest_paths(leaving: &Lists<Way>, budget: &Budget) -> Result<Vec<i64>, Spent> {
    let is_entry = |way: &&Way| way.id % 2 == 1 && way.head != 0;
    let mut waiting: Vec<u32> = leaving.iter().map(|ways| ways.iter().filter(is_entry).count() as u32).collect();
    let mut ready: Vec<usize> = (0..leaving.len()).filter(|&node| waiting[node] == 0).collect();
    let mut longest = vec![0; leaving.len()];
    while let Some(node) = ready.pop() {
        budget.tick(leaving[node].len())?;
        for way in leaving[node].iter().filter(|way| way.id % 2 == 0 && node != 0) {
            let head = way.head as usize;
            longest[head] = longest[head].max(longest[node] + way.gain);
            waiting[head] -= 1;
            ready.extend((waiting[head] == 0).then_some(head));
        }
    }
    Ok(longest)
}

#[cfg(test)]
mod tests {
    use gridproof_models::id::Node;
    use rand::RngExt;

    use super::*;
    use crate::testing::{seeded, unlimited};

    /// Whether there is a circulation, once the proof either way has been checked.
    fn is_possible(circulation: &Circulation, seed: u64) -> bool {
        match best(circulation, &unlimited()).unwrap() {
            Circulated::Best { along, potentials } => {
                let mut excess = vec![0; circulation.nodes];
                assert_eq!(along.len(), circulation.channels.len(), "seed {seed}");
                for (channel, amount) in circulation.channels.iter().zip(along) {
                    let gain = channel.reduced_gain(&potentials);
                    assert!((channel.least..=channel.most).contains(&amount), "seed {seed}");
                    assert!(gain == 0 || amount == if gain > 0 { channel.most } else { channel.least }, "seed {seed}");
                    excess[channel.tail] -= amount;
                    excess[channel.head] += amount;
                }
                assert!(excess.iter().all(|&excess| excess == 0), "seed {seed}");
                true
            }
            Circulated::Impossible { potentials } => {
                let most_out = |channel: &Channel| {
                    let fall = potentials[channel.tail] - potentials[channel.head];
                    (channel.least * fall).max(channel.most * fall)
                };
                assert!(potentials.iter().all(|potential| (0..=1).contains(potential)), "seed {seed}");
                assert!(circulation.channels.iter().map(most_out).sum::<i64>() < 0, "seed {seed}");
                false
            }
        }
    }

    #[test]
    fn the_potentials_prove_the_outcome() {
        let mut outcomes = [0; 2];
        for (seed, mut rng) in seeded(20_000) {
            let (nodes, count) = (rng.random_range(1..=12), rng.random_range(0..=40));
            let huge = (1 << 60) / (8 * count + 1);
            let (widest, dearest) = [(4, 0), (4, 2), (1, 100), (1000, 1000), (4, huge), (huge, 4)][seed as usize % 6];
            let mut channel = || {
                let [tail, head] = [(); 2].map(|()| Node(rng.random_range(0..nodes)));
                let most = rng.random_range(0..=widest);
                let least = if rng.random_bool(0.2) { rng.random_range(0..=most) } else { 0 };
                Channel { tail, head, least, most, gain: rng.random_range(-dearest..=dearest) }
            };
            let circulation = Circulation { nodes: nodes as usize, channels: (0..count).map(|_| channel()).collect() };
            outcomes[usize::from(is_possible(&circulation, seed))] += 1;
        }
        assert!(outcomes.iter().all(|&count| count > 2000), "{outcomes:?}");
    }
}
