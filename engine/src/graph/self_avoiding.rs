//! Paths that are on no site twice, by branch and bound. Exponential time and linear space; does not recurse.
//!
//! Two bounds say what a path can still come to: the best way on if it could repeat sites, and the best that each
//! site which it has not been on could add.

use gridproof_models::clock::Clock;
use gridproof_models::expr::arithmetic::Fold;
use gridproof_models::generic::{PathGraph, WalkGraph};
use gridproof_models::id::Node;
use gridproof_models::labels::{Label, Labels};

use super::labels::{Halt, Objective, label};

/// The best paths so far.
#[derive(Debug, Default)]
pub(crate) struct Best {
    pub length: Option<i64>,
    /// The start of one of them, and the numbers of its arcs.
    pub path: (Node, Vec<usize>),
    /// How many there are, as far as they were counted.
    pub count: i64,
}

/// What to look for. Each node lies on a site, and several may share one.
pub(crate) struct Quest<'a> {
    pub graph: &'a PathGraph,
    pub sites: &'a [u32],
    pub goal: Objective,
    /// Paths as good as the best are counted up to this.
    pub enough: i64,
}

/// A node of the path in hand.
struct Step {
    site: usize,
    /// The places in `order` of the arcs that are still to be tried.
    untried: std::ops::Range<usize>,
    length: i64,
    /// The most that the sites off the path, and then stopping, could add.
    spare: i128,
}

impl Quest<'_> {
    /// Improves `best` until it is the best there is. If it halts, that is the best so far.
    pub fn search(&self, best: &mut Best, clock: &Clock) -> Result<(), Halt> {
        let (PathGraph { arcs, starts, ends }, Objective { sense, fold }) = (self.graph, self.goal);
        let onward = label(&arcs.written(&(0..arcs.len()).collect(), true), ends, self.goal, false, clock)?.labels;
        let (order, (worth, spare)) = (self.promising_first(&onward), self.worths());
        let (mut closings, mut is_taken) = (vec![None; arcs.len()], vec![false; worth.len()]);
        ends.iter().for_each(|&(end, length)| closings[end] = Some(length));
        let gain = |length: i64| i128::from(sense.sign()) * i128::from(length);

        for &(start, length) in starts {
            let (mut path, mut arrival) = (Vec::<Step>::new(), Some((start, length, spare)));
            loop {
                if let Some((node, length, spare)) = arrival.take() {
                    let (site, extend) =
                        (self.sites[node] as usize, |by| fold.apply(length, by).ok_or(Halt::Overflow(node)));
                    let (spare, mut bound) = (spare - worth[site], i128::MAX - 1);
                    if let Label::Length(rest) = onward.get(node) {
                        bound = gain(extend(rest)?);
                    }
                    if fold == Fold::Sum {
                        bound = bound.min(gain(length) + spare);
                    }
                    if best.length.is_none_or(|own| bound + i128::from(best.count < self.enough) > gain(own)) {
                        if let Some(whole) = closings[node].map(extend).transpose()? {
                            if best.length.is_none_or(|own| sense.prefers(whole, own)) {
                                let arcs = path.iter().map(|step| order[step.untried.start - 1]).collect();
                                *best = Best { length: Some(whole), path: (start, arcs), count: 0 };
                            }
                            best.count += i64::from(best.length == Some(whole) && best.count < self.enough);
                        }
                        is_taken[site] = true;
                        path.push(Step { site, untried: arcs.range(node.index()), length, spare });
                    }
                    clock.tick(2)?;
                }
                let Some(step) = path.last_mut() else { break };
                let mut heads = step.untried.by_ref().map(|place| arcs.items()[order[place]]);
                match heads
                    .find(|arc| !is_taken[self.sites[arc.head] as usize] && onward.get(arc.head) != Label::Unreached)
                {
                    Some(arc) => {
                        arrival = Some((
                            arc.head,
                            fold.apply(step.length, arc.length).ok_or(Halt::Overflow(arc.head))?,
                            step.spare,
                        ))
                    }
                    None => is_taken[path.pop().map_or(0, |step| step.site)] = false,
                }
            }
        }
        Ok(())
    }

    /// The numbers of the arcs, with those of each node sorted by how well they could lead on.
    fn promising_first(&self, onward: &Labels) -> Vec<usize> {
        let (arcs, Objective { sense, fold }) = (&self.graph.arcs, self.goal);
        let mut order: Vec<usize> = (0..arcs.items().len()).collect();
        for node in 0..arcs.len() {
            order[arcs.range(node)].sort_by_key(|&number| {
                let arc = arcs.items()[number];
                onward.get(arc.head).extended(fold, arc.length).and_then(Label::length).unwrap_or(arc.length)
                    ^ sense.flip()
            });
        }
        order
    }

    /// The most that coming to each site can gain; and that of all sites, and of stopping, together.
    fn worths(&self) -> (Vec<i128>, i128) {
        let gain = |length: i64| i128::from(self.goal.sense.sign()) * i128::from(length);
        let mut worth = vec![0; self.sites.iter().max().map_or(0, |&last| last as usize + 1)];
        for arc in self.graph.arcs.items() {
            let worth = &mut worth[self.sites[arc.head] as usize];
            *worth = gain(arc.length).max(*worth);
        }
        let spare = worth.iter().sum::<i128>() + self.graph.ends.iter().map(|end| gain(end.1)).max().unwrap_or(0);
        (worth, spare)
    }
}

#[cfg(test)]
mod tests {
    use gridproof_models::expr::arithmetic::Sense;
    use rand::RngExt;

    use super::*;
    use crate::testing::{FOLDS, path_graph, seeded, simple_paths};

    #[test]
    fn finds_and_counts_the_best_of_all_paths() {
        for ((seed, mut rng), fold) in seeded(6000).zip(FOLDS.into_iter().cycle()) {
            let (graph, sense) = (&path_graph(&mut rng), if rng.random() { Sense::Min } else { Sense::Max });
            let sites: Vec<u32> =
                (0..graph.arcs.len() as u32).map(|own| if rng.random_bool(0.2) { own / 2 } else { own }).collect();
            let (enough, mut best) = ([1, 2, i64::MAX][rng.random_range(0..3)], Best::default());
            let quest = Quest { graph, sites: &sites, goal: Objective { sense, fold }, enough };
            quest.search(&mut best, &Clock::default()).unwrap();

            let paths = simple_paths(graph, fold, |node| sites[node]);
            let length = sense.best(paths.iter().map(|path| path.1));
            let count = paths.iter().filter(|path| Some(path.1) == length).count() as i64;
            assert_eq!((best.length, best.count), (length, count.min(enough)), "seed {seed}");
            let onward = best.path.1.iter().map(|&arc| graph.arcs.items()[arc].head);
            let path = [best.path.0].into_iter().chain(onward).collect();
            assert!(length.is_none_or(|length| paths.contains(&(path, length))), "seed {seed}");
        }
    }
}
